/** The one message under the mirror. Its sign says the same as its words, for those who do not read. */

import { find } from "../shared/dom.js";
import { gettext } from "../shared/text.js";

const LIPS = "M3 12c3-4 6-6 9-4 3-2 6 0 9 4-3 4-6 5.5-9 5.5S6 16 3 12zm0 0h18";
const EYE = "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zm10-2.5a2.5 2.5 0 1 0 .01 0z";
const APART = "M12 10V2M8 6l4-4 4 4M12 14v8m-4-4 4 4 4-4";
/** @type {Record<string, string>} */
const SIGNS = {
  open: APART,
  part: APART,
  widest: APART,
  close: "M12 1v8M8 5l4 4 4-4M12 23v-8m-4 4 4-4 4 4",
  round: "M1 12h8M5 8l4 4-4 4M23 12h-8m4-4-4 4 4 4",
  spread: "M10 12H2m4-4-4 4 4 4M14 12h8m-4-4 4 4-4 4",
  hold: "M12 3a9 9 0 1 0 .01 0zm0 6a3 3 0 1 0 .01 0z",
  ready: "m4 13 5 5L20 7",
};

/** Why the mouth is not seen, as something to do about it. @param {string} status */
export function unseenHelp(status) {
  /** @type {Record<string, string>} */
  const help = {
    no_face: gettext("I can't see you. Face the camera."),
    too_small: gettext("You are far away. Come closer."),
    too_dark: gettext("It is dark. Turn toward a light."),
    turned_away: gettext("Look straight at the camera."),
    unsteady: gettext("Keep your head still."),
  };
  return help[status] ?? gettext("I can't see your mouth.");
}

export class CueBox {
  #root = find("#cue", HTMLElement);
  #words = find("p", HTMLElement, this.#root);
  #sign = find("path", SVGPathElement, this.#root);
  #progress = find("progress", HTMLProgressElement, this.#root);
  #cues;

  /** @param {Record<string, string>} cues */
  constructor(cues) {
    this.#cues = cues;
  }

  /** @param {string} say a cue, or a status @param {number} progress */
  show(say, progress) {
    if (say in this.#cues) this.#set(say, this.#cues[say], SIGNS[say] ?? LIPS);
    else this.tell(unseenHelp(say));
    this.#progress.value = progress;
  }

  /** Something that is not about the learner's shape, and must never look like "wrong". @param {string} words */
  tell(words) {
    this.#set("unseen", words, EYE);
    this.#progress.value = 0;
  }

  /** @param {string} kind @param {string} words @param {string} sign */
  #set(kind, words, sign) {
    if (this.#words.textContent === words) return; // or a screen reader would repeat it
    this.#root.dataset.kind = kind;
    this.#words.textContent = words;
    this.#sign.setAttribute("d", sign);
  }
}
