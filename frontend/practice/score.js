/** The row of steps, and the few words that follow each try. */

import { find } from "../shared/dom.js";
import { gettext } from "../shared/text.js";
import { distance } from "./regions.js";

/** @typedef {import("./types.js").State} State */

const NEAR_RADII = 1.5;
const MOST_STEPS_SHOWN = 15;
const WINDOW_STEPS = 7; // of a longer exercise

/** @param {State} state */
export function showSteps({ step, steps, trials }) {
  const items = steps.map((ipa, index) => {
    const hit = trials.some((trial) => trial.step === index && trial.outcome === "hit");
    const past = trials.some((trial) => trial.step === index && trial.outcome === "untold") ? "untold" : "tried";
    const [className, words] = hit ? ["hit", gettext("matched")] : index < step ? [past, gettext("tried")] : ["", ""];
    const item = Object.assign(document.createElement("li"), { className, textContent: ipa });
    item.classList.add("ipa");
    item.append(Object.assign(document.createElement("span"), { className: "visually-hidden", textContent: ` ${words}` }));
    if (index === step) item.ariaCurrent = "step";
    return item;
  });
  const first = Math.max(0, Math.min(step - 3, steps.length - WINDOW_STEPS));
  const textContent = gettext("%(number)s of %(count)s", { number: Math.min(step + 1, steps.length), count: steps.length });
  const count = Object.assign(document.createElement("li"), { className: "count", textContent });
  const shown = steps.length > MOST_STEPS_SHOWN ? [...items.slice(first, first + WINDOW_STEPS), count] : items;
  find("#steps", HTMLOListElement).replaceChildren(...shown);
}

/** The verdict on the last try, or none. @param {State | null} state @param {import("./types.js").Exercise} exercise */
export function showVerdict(state, exercise) {
  const verdict = find("#verdict", HTMLElement);
  verdict.dataset.outcome = state?.trials.at(-1)?.outcome ?? "";
  verdict.textContent = state ? verdictWords(state, exercise) : "";
}

/** @param {State} state @param {import("./types.js").Exercise} exercise */
function verdictWords({ step, steps, trials, targets, level }, { vowels, cues }) {
  const last = trials[trials.length - 1];
  if (last.outcome === "untold") return "";
  if (last.outcome === "hit") return gettext("Shape matched!");
  if (last.outcome === "unmeasured") return gettext("I could not see that one. It does not count.");
  if (level !== "live") return gettext("Not yet. Next time: %(tip)s", { tip: cues[last.cue] });
  if (step > last.step) return gettext("Good effort. Let's move on.");
  const target = targets[vowels[steps[last.step]].group];
  const distances = trials
    .filter((trial) => trial.step === last.step)
    .map((trial) => distance(target, trial.a ?? Infinity, trial.b ?? Infinity));
  const [now, before] = distances.reverse();
  if (now < NEAR_RADII) return gettext("Very close! Once more.");
  return now < before ? gettext("Closer! Once more.") : gettext("Good try. Let's get closer.");
}
