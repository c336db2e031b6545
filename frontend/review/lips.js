/** A contour over its target, with no picture behind it. The drawing's unit is a hundredth of the resting width. */

import { find } from "../shared/dom.js";

const LEAST_SEEN = 20; // thousandths of a resting width: closed lips have no opening, so a line stands for them
const CLOSED = [-300, 0, 300, 0];

export class Lips {
  #svg = find("#lips", SVGSVGElement);
  #wanted = find(".wanted", SVGEllipseElement, this.#svg);
  #contour = find(".contour", SVGPolygonElement, this.#svg);

  /** @param {import("../practice/types.js").Target | undefined} target */
  showTarget(target) {
    this.#wanted.rx.baseVal.value = 50 * (target?.a ?? 0);
    this.#wanted.ry.baseVal.value = 50 * (target?.b ?? 0);
  }

  /** @param {number[]} contour x and y in turn, in thousandths @param {boolean} inside */
  show(contour, inside) {
    const isClosed = contour.length > 0 && Math.max(...contour) < LEAST_SEEN;
    this.#contour.classList.toggle("closed", isClosed);
    this.#contour.setAttribute("points", (isClosed ? CLOSED : contour).map((value) => value / 10).join(" "));
    this.#contour.classList.toggle("inside", inside);
  }
}
