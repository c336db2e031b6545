/** A contour over its target, with no picture behind it. The drawing's unit is a hundredth of the resting width. */

import { find } from "../shared/dom.js";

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
    this.#contour.setAttribute("points", contour.map((value) => value / 10).join(" "));
    this.#contour.classList.toggle("inside", inside);
  }
}
