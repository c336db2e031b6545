/** Replays a trial's contour over its target, and points the forms beside it at that trial. */

import { distance } from "../practice/regions.js";
import { find } from "../shared/dom.js";
import { getJson } from "../shared/http.js";
import { gettext } from "../shared/text.js";
import { Lips } from "./lips.js";

/** @typedef {{target: import("../practice/types.js").Target, frames: {time_s: number, shape: [number, number], contour: number[]}[]}} Replay */

const lips = new Lips();
const scrub = find("#scrub", HTMLInputElement);
const reading = find("#reading", HTMLElement);
const rows = [...find("#trials tbody", HTMLTableSectionElement).rows];
/** @type {Replay | undefined} */
let replay;
let timer = 0;

/** @param {number} index */
function showFrame(index) {
  clearTimeout(timer);
  if (!replay?.frames[index]) return;
  const { time_s, shape, contour } = replay.frames[index];
  const inside = distance(replay.target, ...shape) <= 1;
  const [a, b] = shape.map((share) => Math.round(100 * share));
  scrub.value = String(index);
  lips.show(contour, inside);
  const place = inside ? gettext("inside the target") : gettext("outside the target");
  reading.textContent = gettext("%(time)s s · A %(a)s% · B %(b)s% · %(place)s", { time: time_s.toFixed(1), a, b, place });
}

function play(index = 0) {
  showFrame(index);
  const [frame, next] = replay?.frames.slice(index, index + 2) ?? [];
  if (next) timer = setTimeout(() => play(index + 1), 1000 * (next.time_s - frame.time_s));
}

/** @param {HTMLTableRowElement} row */
async function choose(row) {
  const { replay: url = "", overrule = "", adopt } = row.dataset;
  for (const other of rows) other.ariaCurrent = other === row ? "true" : null;
  find("#playing", HTMLElement).textContent = gettext("Trial %(name)s", { name: find("span", HTMLElement, row).innerText });
  find("#overrule", HTMLFormElement).action = overrule;
  Object.assign(find("#adopt", HTMLFormElement), { action: adopt ?? "", hidden: !adopt });
  replay = undefined;
  lips.show([], false);
  const loaded = await getJson(url).catch((error) => void (reading.textContent = error.message));
  if (!loaded || !row.ariaCurrent) return;
  replay = loaded;
  lips.showTarget(loaded.target);
  scrub.max = String(Math.max(0, loaded.frames.length - 1));
  reading.textContent = gettext("The mouth was not seen in this trial.");
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) showFrame(Number(scrub.max));
  else play();
}

for (const row of rows) {
  find("button", HTMLButtonElement, row).onclick = () => {
    choose(row);
    find("#player", HTMLElement).scrollIntoView({ block: "nearest" });
  };
}
find("#play", HTMLButtonElement).onclick = () => play();
scrub.oninput = () => showFrame(Number(scrub.value));
choose(rows.find((row) => `#${row.id}` === location.hash) ?? rows[0]);
