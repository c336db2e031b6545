/** The therapist's live view of one patient. */

import { Gauge, Plane } from "../practice/instruments.js";
import { Link } from "../practice/link.js";
import { distance } from "../practice/regions.js";
import { showSteps } from "../practice/score.js";
import { Lips } from "../review/lips.js";
import { find, pageData } from "../shared/dom.js";
import { gettext } from "../shared/text.js";

/** @typedef {import("../practice/types.js").State & {groups: Record<string, string>, aim: string}} State */
/** @typedef {{type: "view", source: string, answer: "asking" | "denied" | "allowed", state?: State, frame?: import("../practice/types.js").Result}} View */

const SILENCE_MS = 4000; // the patient's page answers every ask, so after this long it is gone

/** @type {{socket: string, examples: Record<string, string>, cues: Record<string, string>}} */
const { socket, examples, cues } = pageData("watch-data");
const [lips, plane, gauges] = [new Lips(), new Plane(), [new Gauge("a"), new Gauge("b")]];
/** @param {string} selector */
const part = (selector) => find(selector, HTMLElement);

/** @type {import("../practice/types.js").Target | undefined} */
let target;
/** Of the patient's pages, the one that is followed. */
let followed = { source: "", answer: "", heardMs: -Infinity };

const link = new Link(socket, {
  onOpen() {},
  /** @param {any} message */
  onMessage(message) {
    if (message.type === "view") onView(message);
    else if (performance.now() - followed.heardMs > SILENCE_MS) wait(gettext("The patient is not practising now"));
  },
  onDrop: () => wait(gettext("Connecting again…")),
  onFail: wait,
});

/** @param {string} words */
function wait(words) {
  [part("#waiting").hidden, part("#watching").hidden] = [false, true];
  if (part("#waiting h2").textContent !== words) part("#waiting h2").textContent = words;
}

/** @param {View} view */
function onView({ source, answer, state, frame }) {
  const isBusy = followed.answer === "allowed" && performance.now() - followed.heardMs < SILENCE_MS;
  if (isBusy && source !== followed.source) return;
  followed = { source, answer, heardMs: performance.now() };
  if (answer === "asking") return wait(gettext("Waiting for the patient to allow it"));
  if (answer === "denied") return wait(gettext("The patient said not now"));
  [part("#waiting").hidden, part("#watching").hidden] = [true, false];
  if (state) showState(state);
  if (frame) showFrame(frame);
}

/** @param {State} state */
function showState(state) {
  const { phase, step, steps, targets, groups, aim } = state;
  const wanted = phase === "free" ? aim : phase === "trial" ? groups[steps[step]] : "";
  /** @type {Record<string, string>} */
  const doing = {
    waiting: gettext("Camera check, or paused"),
    break: gettext("Resting. Next: /%(ipa)s/", { ipa: steps[step] }),
    trial: `/${steps[step]}/ ${examples[steps[step]] ?? ""}`,
    free: gettext("Mirror"),
    done: gettext("Finished"),
  };
  part("#doing").textContent = doing[phase] ?? gettext("Calibrating");
  lips.showTarget((target = targets[wanted]));
  plane.showTargets(targets, (group) => Object.keys(groups).filter((ipa) => groups[ipa] === group).join(" "), wanted);
  for (const gauge of gauges) gauge.restingWidthMm = state.resting_width_mm;
  showSteps(state);
  showPicks(state);
}

/** @param {State} state */
function showPicks({ groups, level }) {
  part("#probe-note").hidden = level !== "none";
  const vowels = level === "none" ? [] : Object.keys(groups);
  part("#pick-title").hidden = !vowels.length;
  if (part("#picks").dataset.vowels === vowels.join()) return; // or a button would lose the focus
  part("#picks").dataset.vowels = vowels.join();
  const buttons = vowels.map((ipa) => {
    const look = { className: "button ipa", textContent: `/${ipa}/ ${examples[ipa] ?? ""}` };
    return Object.assign(document.createElement("button"), look, { onclick: () => link.send(`pick ${ipa}`) });
  });
  part("#picks").replaceChildren(...buttons);
}

/** @param {import("../practice/types.js").Result} frame */
function showFrame({ seen, say, matched }) {
  lips.show(seen?.contour ?? [], Boolean(seen && target && distance(target, ...seen.shape) <= 1));
  plane.show(seen?.shape, matched);
  gauges.forEach((gauge, axis) => gauge.show(seen?.shape[axis], target));
  part("#told").textContent = say in cues ? `“${cues[say]}”` : gettext("The camera cannot see the mouth.");
}

link.open();
