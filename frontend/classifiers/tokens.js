/** The 3D view of a chosen token's points. It is drawn on a plain canvas, and so needs no WebGL. */

import { find } from "../shared/dom.js";
import { getJson } from "../shared/http.js";
import { cssValue } from "../shared/plots.js";

const VIEW_MM = 80; // across the canvas
const NEAR_MM = 25; // points this far before or behind the centre are drawn largest and smallest
const DEGREES_PER_PX = 0.5;

const canvas = find("#cloud", HTMLCanvasElement);
const note = find("#cloud-note", HTMLElement);
const [turn, tilt] = ["#turn", "#tilt"].map((id) => find(id, HTMLInputElement));
const buttons = [...document.querySelectorAll("[data-cloud]")];
/** @type {number[][]} */
let points = [];

/** @param {number} along @param {number} depth @param {HTMLInputElement} angle */
function turned(along, depth, angle) {
  const radians = (angle.valueAsNumber * Math.PI) / 180;
  return [along * Math.cos(radians) - depth * Math.sin(radians), along * Math.sin(radians) + depth * Math.cos(radians)];
}

function draw() {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const pxPerMm = canvas.width / VIEW_MM;
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.fillStyle = cssValue("--accent");
  for (const [x, y, z] of points) {
    const [across, behind] = turned(x, z, turn);
    const [down, depth] = turned(y, behind, tilt);
    const nearness = Math.min(Math.max(0.5 - depth / NEAR_MM / 2, 0), 1);
    pen.globalAlpha = 0.3 + 0.7 * nearness;
    pen.beginPath();
    pen.arc(canvas.width / 2 + across * pxPerMm, canvas.height / 2 + down * pxPerMm, 2 + 6 * nearness, 0, 2 * Math.PI);
    pen.fill();
  }
}

/** @param {Element} chosen */
async function show(chosen) {
  for (const button of buttons) button.ariaPressed = String(button === chosen);
  const cloud = await getJson(String(chosen.getAttribute("data-cloud"))).catch((error) => ({ points: [], note: error.message }));
  if (chosen.ariaPressed !== "true") return;
  points = cloud.points;
  note.textContent = cloud.note;
  draw();
}

for (const button of buttons) {
  button.addEventListener("click", () => {
    show(button);
    canvas.scrollIntoView({ block: "nearest" });
  });
}
for (const angle of [turn, tilt]) angle.addEventListener("input", draw);
canvas.addEventListener("pointermove", ({ buttons: held, movementX, movementY }) => {
  if (!held) return;
  turn.valueAsNumber += movementX * DEGREES_PER_PX;
  tilt.valueAsNumber += movementY * DEGREES_PER_PX;
  draw();
});
await show(buttons[0]);
