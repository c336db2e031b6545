/** Dragging a target on the A-B plane. The form holds the numbers; the drawing follows it. */

import { distance, radii, svgElement } from "../practice/regions.js";
import { find, pageData } from "../shared/dom.js";
import { gettext } from "../shared/text.js";

/** @typedef {import("../practice/types.js").Target} Target */

const [MOST_A, MOST_B] = [1.25, 0.9];
const UNITS = 400; // of the drawing, to a resting width
const [WIDTH, HEIGHT] = [MOST_A * UNITS, MOST_B * UNITS];
const TICK = 0.2;
const HANDLE = 12;
const WIDENING = 1.2;

/** @type {{chosen: string, groups: Record<string, {target: Target, vowels: string[]}>, shapes: [number, number][]}} */
const { chosen, groups, shapes } = pageData("plane-data");
const svg = find("#editor", SVGSVGElement);
const form = find("#target-form", HTMLFormElement);
const layer = svgElement("g", {});

/** @param {number} a @param {number} b */
const place = (a, b) => [a * UNITS, HEIGHT - b * UNITS];
/** @param {string} name */
const field = (name) => find(`[name="${name}"]`, HTMLInputElement, form);

/** @returns {Target} */
function read() {
  const [a, b, a_radius, b_radius] = ["a", "b", "a_radius", "b_radius"].map((name) => Number(field(name).value) / 100);
  return { a, b, a_radius, b_radius, axes: find("select", HTMLSelectElement, form).value };
}

/** @param {Record<string, number>} shares */
function write(shares) {
  for (const [name, share] of Object.entries(shares)) {
    const input = field(name);
    input.value = String(Math.min(Number(input.max), Math.max(Number(input.min), Math.round(100 * share))));
  }
  draw();
}

/** @param {Target} target @param {string} className */
function ellipse(target, className) {
  const [[cx, cy], [rx, ry]] = [place(target.a, target.b), radii(target).map((radius) => Math.max(0, radius * UNITS))];
  return svgElement("ellipse", { class: className, cx, cy, rx, ry });
}

function draw() {
  const target = read();
  const [x, y] = place(target.a, target.b);
  // Each handle is on the side that faces the middle of the plane, where it stays within reach.
  const edges = { a: [x + Math.sign(WIDTH / 2 - x + 0.5) * target.a_radius * UNITS, y], b: [x, y + Math.sign(HEIGHT / 2 - y + 0.5) * target.b_radius * UNITS] };
  const handles = Object.entries(edges)
    .filter(([axis]) => target.axes?.includes(axis))
    .map(([axis, [x, y]]) => svgElement("rect", { class: `handle ${axis}`, x: x - HANDLE / 2, y: y - HANDLE / 2, width: HANDLE, height: HANDLE, rx: 3 }));
  layer.replaceChildren(ellipse(target, "region"), svgElement("path", { class: "centre", d: `M${x - 7} ${y}h14m-7-7v14` }), ...handles);
  const inside = shapes.filter(([a, b]) => distance(target, a, b) <= 1).length;
  const words = gettext("%(inside)s of the latest %(count)s held shapes lie inside.", { inside, count: shapes.length });
  find("#inside", HTMLElement).textContent = shapes.length ? words : "";
}

function drawGround() {
  const plane = svgElement("svg", { width: WIDTH, height: HEIGHT }); // which clips what it holds
  plane.append(svgElement("rect", { class: "ground", width: WIDTH, height: HEIGHT, rx: 10 }));
  for (let share = TICK; share < MOST_A; share += TICK) {
    const [[x, y], label] = [place(share, share), `${Math.round(100 * share)}`];
    plane.append(svgElement("line", { x1: x, x2: x, y2: HEIGHT }), svgElement("line", { y1: y, y2: y, x2: WIDTH }));
    svg.append(svgElement("text", { x, y: HEIGHT + 16 }, label));
    if (share < MOST_B) svg.append(svgElement("text", { x: -16, y }, label));
  }
  for (const [group, { target, vowels }] of Object.entries(groups)) {
    const [x, y] = place(target.a, target.b);
    if (group !== chosen) plane.append(ellipse(target, "other"), svgElement("text", { x, y, class: "ipa" }, vowels.join(" ")));
  }
  plane.append(layer, ...shapes.map(([a, b]) => place(a, b)).map(([cx, cy]) => svgElement("circle", { class: "held", cx, cy, r: 3.5 })));
  svg.append(plane, svgElement("text", { x: 18, y: HEIGHT + 16 }, "A, %"), svgElement("text", { x: -18, y: 6 }, "B, %"));
}

/** @param {PointerEvent} event */
function pointed({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM()?.inverse());
  return { a: x / UNITS, b: (HEIGHT - y) / UNITS };
}

svg.onpointerdown = (down) => {
  const classes = /** @type {Element} */ (down.target).classList;
  if (!classes.contains("region") && !classes.contains("handle")) return;
  const [target, from] = [read(), pointed(down)];
  svg.setPointerCapture(down.pointerId);
  svg.onpointermove = (move) => {
    const { a, b } = pointed(move);
    if (classes.contains("region")) write({ a: target.a + a - from.a, b: target.b + b - from.b });
    else write(classes.contains("a") ? { a_radius: Math.abs(a - target.a) } : { b_radius: Math.abs(b - target.b) });
  };
};
svg.onlostpointercapture = () => (svg.onpointermove = null);
form.oninput = draw;
find("#widen", HTMLButtonElement).onclick = () => {
  const { a_radius, b_radius } = read();
  write({ a_radius: Math.max(a_radius * WIDENING, a_radius + 0.01), b_radius: Math.max(b_radius * WIDENING, b_radius + 0.01) });
};
drawGround();
draw();
