/** Marking the inner lips on one frame after another, by mouse, touch or keyboard. No method's contour is shown. */

import { find, pageData } from "../shared/dom.js";
import { postJson } from "../shared/http.js";
import { gettext } from "../shared/text.js";
import { FEWEST_POINTS, distance, withPoint } from "./outline.js";

/** @typedef {import("./outline.js").Point} Point */

const GRAB_PX = 12; // on the screen, around a point
const [FINE_STEP, COARSE_STEP] = [2, 20]; // picture pixels per arrow key, without and with Shift

const board = find("#board", SVGSVGElement);
const picture = find("#picture", HTMLImageElement);
const hint = find("#hint", HTMLElement);
const failure = find("#failure", HTMLElement);
const buttons = Object.fromEntries(
  ["save", "closed", "skip", "undo", "previous", "brighten"].map((id) => [id, find(`#${id}`, HTMLButtonElement)]),
);

let mark = pageData("mark");
/** @type {Point[]} */
let outline = [];
/** @type {Point[][]} */
let earlier = [];
/** @type {Point} */
let pen = [0, 0];
let dragged = -1;
let busy = true;

/** @param {any} next */
function open(next) {
  mark = next;
  [outline, earlier, busy] = [mark.outline, [], true];
  pen = [mark.size[0] / 2, mark.size[1] / 2];
  picture.src = mark.picture;
  board.setAttribute("viewBox", `0 0 ${mark.size.join(" ")}`);
  find("#progress", HTMLProgressElement).value = mark.done / mark.total;
  find("#count", HTMLElement).textContent = gettext("%(done)s of %(total)s done", mark);
  find("#source", HTMLElement).textContent = mark.source;
  history.replaceState(null, "", mark.url);
  draw();
}

/** @param {string} name @param {Record<string, number>} attributes */
function shape(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  return element;
}

function draw() {
  const xs = outline.map(([x]) => x);
  const middle = (Math.min(...xs) + Math.max(...xs)) / 2;
  const guide = outline.length < 2 ? [] : [shape("line", { x1: middle, x2: middle, y1: 0, y2: mark.size[1] })];
  find("#points", SVGGElement).replaceChildren(...guide, ...outline.map(([cx, cy]) => shape("circle", { cx, cy, r: 5 })));
  find("#outline", SVGPolygonElement).setAttribute("points", outline.length < FEWEST_POINTS ? "" : outline.join(" "));
  find("#pen", SVGPathElement).setAttribute("transform", `translate(${pen})`);
  picture.classList.toggle("loading", busy);
  for (const button of [buttons.closed, buttons.skip]) button.disabled = busy;
  buttons.save.disabled = busy || outline.length < FEWEST_POINTS;
  buttons.undo.disabled = busy || !earlier.length;
  buttons.previous.disabled = busy || !mark.previousUrl;
  const text = (!outline.length && mark.note) || instruction();
  if (hint.textContent !== text) hint.textContent = text;
}

function instruction() {
  return (
    [
      gettext("Mark one end of the visible opening. On round lips that is not the mouth's corner."),
      gettext("Mark the other end."),
      gettext("On the dashed line, mark the upper lip's inner edge."),
      gettext("On the dashed line, mark the lower lip's inner edge."),
    ][outline.length] ?? gettext("Drag a point to move it, add more to follow the edge, or save.")
  );
}

/** @param {Point[]} changed */
function change(changed) {
  earlier.push(outline);
  outline = changed;
}

/** Take up the point under the pen, or else place one there. @returns {number} its index */
function grab() {
  const reach = GRAB_PX / (board.getScreenCTM()?.a ?? 1);
  const distances = outline.map((point) => distance(point, pen));
  const least = Math.min(...distances);
  // The top and bottom of nearly closed lips lie within reach of each other, so the first points are always new.
  if (outline.length >= FEWEST_POINTS && least < reach) {
    change([...outline]);
    return distances.indexOf(least);
  }
  change(withPoint(outline, pen));
  return outline.indexOf(pen);
}

/** @param {number} x @param {number} y */
function movePen(x, y) {
  pen = [Math.max(0, Math.min(x, mark.size[0])), Math.max(0, Math.min(y, mark.size[1]))];
  if (dragged >= 0) outline[dragged] = pen;
}

/** @param {PointerEvent} event */
function onPointer(event) {
  if (busy) return;
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(board.getScreenCTM()?.inverse());
  board.classList.remove("by-keyboard");
  if (event.type !== "pointermove") dragged = -1;
  movePen(x, y);
  if (event.type === "pointerdown" && event.button === 0) {
    dragged = grab();
    board.setPointerCapture(event.pointerId);
  }
  draw();
}

/** @param {"outline" | "closed" | "skipped"} answer */
async function send(answer) {
  [busy, failure.hidden] = [true, true];
  draw();
  try {
    const reply = await postJson(mark.url, { answer, outline, view: mark.view });
    if (reply.next) open(reply.next);
    else location.assign(reply.finishedUrl);
  } catch (error) {
    fail(/** @type {Error} */ (error).message);
  }
}

/** @param {string} message */
function fail(message) {
  Object.assign(failure, { textContent: message, hidden: false });
  busy = false;
  draw();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || !(event.target instanceof Element)) return;
  if ([" ", "Enter"].includes(event.key) && event.target.closest("button, a, summary")) return;
  const arrow = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  const button = { enter: "save", c: "closed", s: "skip", backspace: "undo", p: "previous", b: "brighten" }[event.key.toLowerCase()];
  if (!arrow && !button && event.key !== " ") return;
  event.preventDefault();
  if (busy || (event.repeat && !arrow)) return;
  if (arrow) {
    const step = event.shiftKey ? COARSE_STEP : FINE_STEP;
    board.classList.add("by-keyboard");
    movePen(pen[0] + arrow[0] * step, pen[1] + arrow[1] * step);
  } else if (button) {
    buttons[button].click();
  } else if (dragged >= 0) {
    dragged = -1;
  } else {
    const count = outline.length;
    const index = grab();
    if (outline.length === count) dragged = index; // a point that was there is carried until the next press
  }
  draw();
}

for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
  board.addEventListener(type, onPointer);
}
document.addEventListener("keydown", onKey);
picture.addEventListener("load", () => {
  [busy, dragged] = [false, -1];
  draw();
  board.focus({ preventScroll: true });
});
picture.addEventListener("error", () => fail(gettext("This frame cannot be shown. Skip it, or reload the page.")));
buttons.save.addEventListener("click", () => send("outline"));
buttons.closed.addEventListener("click", () => send("closed"));
buttons.skip.addEventListener("click", () => send("skipped"));
buttons.previous.addEventListener("click", () => location.assign(mark.previousUrl));
buttons.brighten.addEventListener("click", () => (buttons.brighten.ariaPressed = String(picture.classList.toggle("bright"))));
buttons.undo.addEventListener("click", () => {
  [outline, dragged] = [earlier.pop() ?? outline, -1];
  draw();
});
open(mark);
