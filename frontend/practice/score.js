/** The row of steps, and the few words that follow each try. */

import { find } from "../shared/dom.js";
import { gettext } from "../shared/text.js";

/** @typedef {import("./types.js").State} State */

const NEAR_RADII = 1.5;

/** @param {string[]} steps @param {State} state */
export function showSteps(steps, { step, trials }) {
  const items = steps.map((ipa, index) => {
    const hit = trials.some((trial) => trial.step === index && trial.outcome === "hit");
    const [className, words] = hit ? ["hit", gettext("matched")] : index < step ? ["tried", gettext("tried")] : ["", ""];
    const item = Object.assign(document.createElement("li"), { className, textContent: ipa });
    item.classList.add("ipa");
    item.append(Object.assign(document.createElement("span"), { className: "visually-hidden", textContent: ` ${words}` }));
    if (index === step) item.ariaCurrent = "step";
    return item;
  });
  find("#steps", HTMLOListElement).replaceChildren(...items);
}

/** The verdict on the last try, or none. @param {State | null} state @param {import("./types.js").Exercise} exercise */
export function showVerdict(state, exercise) {
  const verdict = find("#verdict", HTMLElement);
  verdict.dataset.outcome = state?.trials.at(-1)?.outcome ?? "";
  verdict.textContent = state ? verdictWords(state, exercise) : "";
}

/** @param {State} state @param {import("./types.js").Exercise} exercise */
function verdictWords({ step, trials, targets }, { steps, vowels }) {
  const last = trials[trials.length - 1];
  if (last.outcome === "hit") return gettext("Shape matched!");
  if (last.outcome === "unmeasured") return gettext("I could not see that one. It does not count.");
  if (step > last.step) return gettext("Good effort. Let's move on.");
  const { a, b, a_radius, b_radius } = targets[vowels[steps[last.step]].group];
  const distances = trials
    .filter((trial) => trial.step === last.step)
    .map((trial) => Math.hypot(((trial.a ?? Infinity) - a) / a_radius, ((trial.b ?? Infinity) - b) / b_radius));
  const [now, before] = distances.reverse();
  if (now < NEAR_RADII) return gettext("Very close! Once more.");
  return now < before ? gettext("Closer! Once more.") : gettext("Good try. Let's get closer.");
}
