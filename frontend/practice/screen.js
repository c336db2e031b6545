/** Everything on the practice screen, kept in step with the server's state and results. */

import { find } from "../shared/dom.js";
import { gettext } from "../shared/text.js";
import { CueBox, unseenHelp } from "./cue.js";
import { Gauge, Plane } from "./instruments.js";
import { Mirror } from "./mirror.js";
import { ModelMouth } from "./model.js";
import { showSteps, showVerdict } from "./score.js";

/** @typedef {import("./types.js").State} State */

const LONGEST_UNDRAWN_S = 0.06;

/** @param {string} selector */
const part = (selector) => find(selector, HTMLElement);

export class Screen {
  /** @type {State | undefined} */
  state;
  /** The vowel that the learner chose in free play. */
  #aim = "";
  #exercise;
  #mirror;
  #cue;
  #model = new ModelMouth(find("#model", SVGElement));
  #gauges = [new Gauge("a"), new Gauge("b")];
  #plane = new Plane();
  #start = find("#start", HTMLButtonElement);

  /** @param {import("./types.js").Exercise} exercise @param {HTMLVideoElement} video */
  constructor(exercise, video) {
    this.#exercise = exercise;
    this.#mirror = new Mirror(find("#mirror", HTMLCanvasElement), video);
    this.#cue = new CueBox(exercise.cues);
  }

  /** The shape that the learner should be making now. */
  get target() {
    return this.#mirror.target;
  }

  /** @param {State} state */
  showState(state) {
    const justScored = this.state && state.trials.length > this.state.trials.length;
    this.state = state;
    part("#screen").dataset.phase = state.phase;
    part("#pause").hidden = state.phase === "waiting" || state.phase === "done";
    this.#mirror.zoomed = state.phase !== "waiting";
    for (const gauge of this.#gauges) gauge.restingWidthMm = state.resting_width_mm;
    showSteps(state);
    showVerdict(justScored ? state : null, this.#exercise);
    this.#showSetup(state);
    this.#showVowel(state);
  }

  /** @param {import("./types.js").Result} result */
  showResult({ seen, say, progress, matched }) {
    const target = this.target;
    if (seen) this.#mirror.see(seen);
    this.#mirror.matched = matched !== "";
    this.#mirror.draw();
    this.#cue.show(say, progress);
    this.#model.held = say === "hold";
    this.#gauges.forEach((gauge, axis) => gauge.show(seen?.shape[axis], target));
    this.#plane.show(seen?.shape, matched);
    this.#start.disabled = false;
    if (this.state?.phase === "free" && !this.#aim) {
      this.#showPrompt(this.#vowelsOf(matched)[0]);
      this.#model.show(this.state.targets[matched]);
    }
  }

  /** Drawing on each result puts the contour on the very frame that it came from. This covers for late results. */
  showFrame() {
    if (performance.now() / 1000 - this.#mirror.drawnS > LONGEST_UNDRAWN_S) this.#mirror.draw();
  }

  /** @param {string} words */
  showWaiting(words) {
    this.#cue.tell(words);
    this.#start.disabled = true;
  }

  /** @param {[title: string, cure: string] | null} problem */
  showProblem(problem) {
    part("#problem").hidden = !problem;
    if (!problem) return;
    [part("#problem h2").textContent, part("#problem p").textContent] = problem;
    this.#start.disabled = true;
  }

  /** The buttons of free play. @param {(group: string) => void} onAim */
  offerAims(onAim) {
    const buttons = Object.entries(this.#exercise.vowels).map(([ipa, { example, group }]) => {
      const button = Object.assign(document.createElement("button"), { className: "button small ipa", ariaPressed: "false" });
      button.textContent = `/${ipa}/ ${example}`;
      button.value = ipa;
      button.onclick = () => {
        this.showAim(this.#aim === ipa ? "" : ipa);
        onAim(this.#aim && group);
      };
      return button;
    });
    part("#aims").replaceChildren(...buttons);
    part("#aims").hidden = false;
  }

  /** The vowel of free play, chosen by the learner or by a therapist who is watching. @param {string} ipa */
  showAim(ipa) {
    this.#aim = ipa;
    for (const button of part("#aims").querySelectorAll("button")) button.ariaPressed = String(button.value === ipa);
    if (this.state) this.#showVowel(this.state);
  }

  /** @param {State} state */
  #showSetup({ refusal, resting_width_mm: calibrated }) {
    part("#setup-title").textContent = calibrated ? gettext("Paused") : gettext("Camera check");
    this.#start.textContent = calibrated ? gettext("Go on") : gettext("Start");
    part("#refusal").hidden = !refusal;
    if (refusal) part("#refusal").textContent = `${gettext("I could not see your lips well enough.")} ${unseenHelp(refusal)}`;
  }

  /** @param {State} state */
  #showVowel({ phase, step, steps, targets }) {
    const ipa = phase === "free" ? this.#aim : phase === "trial" ? steps[step] : "";
    const vowel = this.#exercise.vowels[ipa];
    this.#mirror.target = targets[vowel?.group];
    this.#model.show(phase === "widest" ? Object.values(targets).sort((one, other) => other.b - one.b)[0] : this.target);
    this.#plane.showTargets(targets, (group) => this.#vowelsOf(group).join(" "), vowel?.group);
    this.#showPrompt(ipa);
    // Between tries this tells of the vowel to come, since that is when there is time to read.
    const coming = ipa || steps[step];
    part("#unseen").hidden = !coming;
    if (coming) part("#unseen p").textContent = `/${coming}/ ${this.#exercise.vowels[coming].unseen}`;
  }

  /** @param {string | undefined} ipa */
  #showPrompt(ipa) {
    part("#prompt").hidden = !ipa;
    if (!ipa || part("#prompt b").textContent === `/${ipa}/`) return;
    part("#prompt b").textContent = `/${ipa}/`;
    part("#prompt span").textContent = this.#exercise.vowels[ipa].example;
  }

  /** @param {string} group */
  #vowelsOf(group) {
    return Object.keys(this.#exercise.vowels).filter((ipa) => this.#exercise.vowels[ipa].group === group);
  }
}
