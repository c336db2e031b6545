/** Targets as regions of the A-B plane. */

/** @typedef {import("./types.js").Target} Target */

const ENDLESS = 20; // resting widths: so long an ellipse is a straight band within any chart

/** The radii that count. An axis that is not scored has no limit. @param {Target} target */
export function radii({ a_radius, b_radius, axes = "ab" }) {
  return [axes.includes("a") ? a_radius : ENDLESS, axes.includes("b") ? b_radius : ENDLESS];
}

/** 0 at the centre and 1 on the edge. @param {Target} target @param {number} a @param {number} b */
export function distance(target, a, b) {
  const [aRadius, bRadius] = radii(target);
  return Math.hypot((a - target.a) / aRadius, (b - target.b) / bRadius);
}

/** For a Plotly layout's `shapes`. @param {Target} target @param {string} colour */
export function regionShape(target, colour) {
  const [aRadius, bRadius] = radii(target);
  const box = { x0: target.a - aRadius, x1: target.a + aRadius, y0: target.b - bRadius, y1: target.b + bRadius };
  return { type: "circle", layer: "below", ...box, fillcolor: `${colour} 12%`, line: { color: colour, width: 1.5, dash: "dot" } };
}

/** @param {string} name @param {Record<string, string | number>} attributes @param {string} [text] */
export function svgElement(name, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  made.textContent = text;
  return made;
}
