/** The model mouth: two ellipses, the outer and the inner edge of the lips, after Czap. */

import { find } from "../shared/dom.js";

// In hundredths of a resting width.
const REST = { a: 72, b: 0 };
const LIP_SIDE = 14;
const LIP_HEIGHT = 15;
const CYCLE_MS = 4200;
const OPENING_MS = 500;

export class ModelMouth {
  /** While the learner holds a shape, so does the model. */
  held = false;
  #edges;
  /** @type {import("./types.js").Target | undefined} */
  #shown;

  /** @param {SVGElement} svg */
  constructor(svg) {
    this.#edges = [
      { ellipse: find(".lips", SVGEllipseElement, svg), side: LIP_SIDE, height: LIP_HEIGHT },
      { ellipse: find(".opening", SVGEllipseElement, svg), side: 0, height: 0.8 },
    ];
    this.#pose(REST);
  }

  /** Moves from rest to the target and holds it, over and over. With none, it rests.
   * @param {import("./types.js").Target | undefined} target */
  show(target) {
    if (target === this.#shown) return;
    this.#shown = target;
    const shape = target ? { a: 100 * target.a, b: 100 * target.b } : REST;
    let startMs = performance.now();
    const still = !target || matchMedia("(prefers-reduced-motion: reduce)").matches;
    const tick = () => {
      if (this.#shown !== target) return;
      if (this.held) startMs = performance.now() - OPENING_MS;
      const share = still ? 1 : reached((performance.now() - startMs) % CYCLE_MS);
      this.#pose({ a: REST.a + share * (shape.a - REST.a), b: share * shape.b });
      if (!still) requestAnimationFrame(tick);
    };
    tick();
  }

  /** @param {{a: number, b: number}} shape */
  #pose({ a, b }) {
    for (const { ellipse, side, height } of this.#edges) {
      ellipse.rx.baseVal.value = a / 2 + side;
      ellipse.ry.baseVal.value = b / 2 + height;
    }
  }
}

/** Half a second to open, a long hold, and a quick return. @param {number} timeMs */
function reached(timeMs) {
  const share = Math.min(1, timeMs / OPENING_MS, (CYCLE_MS - timeMs) / 300);
  return share * share * (3 - 2 * share);
}
