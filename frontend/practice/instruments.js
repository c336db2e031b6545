/** The A and B gauges, and the A-B plane. */

import { find } from "../shared/dom.js";
import { gettext } from "../shared/text.js";
import { radii, svgElement } from "./regions.js";

/** @typedef {import("./types.js").Target} Target */

// The range shown, in resting widths, and the plane's size in its own units.
const MOST_A = 1.25;
const MOST_B = 0.9;
const PLANE = { width: 300, height: 216 };
const TRAIL_FRAMES = 10;

/** @param {number} share */
const clamp = (share) => Math.min(1, Math.max(0, share));

export class Gauge {
  /** @type {number | null} */
  restingWidthMm = null;
  #root;
  #band;
  #needle;
  #reading;
  #most;
  #axis;

  /** @param {"a" | "b"} axis */
  constructor(axis) {
    this.#root = find(`#gauge-${axis}`, HTMLElement);
    this.#band = find(".band", HTMLElement, this.#root);
    this.#needle = find(".needle", HTMLElement, this.#root);
    this.#reading = find(".reading", HTMLElement, this.#root);
    this.#axis = axis;
    this.#most = axis === "a" ? MOST_A : MOST_B;
  }

  /** @param {number | undefined} value @param {Target | undefined} target */
  show(value, target) {
    const centre = target?.axes?.includes(this.#axis) === false ? undefined : target?.[this.#axis];
    const radius = target?.[`${this.#axis}_radius`] ?? 0;
    const percent = (/** @type {number} */ length) => `${100 * clamp(length / this.#most)}%`;
    this.#band.hidden = centre === undefined;
    if (centre !== undefined) Object.assign(this.#band.style, { left: percent(centre - radius), width: percent(2 * radius) });
    this.#needle.hidden = value === undefined;
    if (value !== undefined) this.#needle.style.left = percent(value);
    const inside = value !== undefined && centre !== undefined && Math.abs(value - centre) <= radius;
    this.#root.classList.toggle("inside", inside);
    const length = Math.round((value ?? NaN) * (this.restingWidthMm ?? NaN));
    const words = Number.isNaN(length) ? "–" : gettext("%(length)s mm", { length });
    if (words !== this.#reading.textContent) this.#reading.textContent = words;
  }
}

export class Plane {
  #svg = find("#plane", SVGSVGElement);
  #dot = find(".dot", SVGCircleElement, this.#svg);
  #trail = find(".trail", SVGPolylineElement, this.#svg);
  #regions = find(".targets", SVGSVGElement, this.#svg);
  /** @type {number[][]} */
  #points = [];

  /** @param {Record<string, Target>} targets @param {(group: string) => string} label @param {string} wanted */
  showTargets(targets, label, wanted) {
    const regions = Object.entries(targets).map(([group, target]) => {
      const [[x, y], [aRadius, bRadius]] = [place(target.a, target.b), radii(target)];
      const region = svgElement("g", { "data-group": group, class: group === wanted ? "wanted" : "" });
      const size = { rx: (aRadius / MOST_A) * PLANE.width, ry: (bRadius / MOST_B) * PLANE.height };
      region.append(svgElement("ellipse", { cx: x, cy: y, ...size }), svgElement("text", { x, y, class: "ipa" }, label(group)));
      return region;
    });
    this.#regions.replaceChildren(...regions);
  }

  /** @param {[number, number] | undefined} shape @param {string} matched */
  show(shape, matched) {
    this.#points = shape ? [...this.#points.slice(-TRAIL_FRAMES), place(...shape)] : [];
    this.#trail.setAttribute("points", this.#points.join(" "));
    this.#dot.setAttribute("visibility", shape ? "visible" : "hidden");
    if (shape) [this.#dot.cx.baseVal.value, this.#dot.cy.baseVal.value] = place(...shape);
    for (const region of this.#regions.children) region.classList.toggle("matched", region.getAttribute("data-group") === matched);
  }
}

/** @param {number} a @param {number} b */
function place(a, b) {
  return [clamp(a / MOST_A) * PLANE.width, (1 - clamp(b / MOST_B)) * PLANE.height];
}
