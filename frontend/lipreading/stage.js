/** What a drill and an experiment share: fetching a question, playing its clip, and its answer buttons. */

import { find } from "../shared/dom.js";
import { postJson, request } from "../shared/http.js";
import { gettext } from "../shared/text.js";

/** @typedef {{label: string, text: string, example: string}} Choice */
/** @typedef {{position: number, show: string, choices: Choice[], clip: string, answer: string}} Question */

const stage = find("#stage", HTMLElement);
const choices = find("#choices", HTMLElement);
const verdict = find("#verdict", HTMLElement);
export const video = find("#clip", HTMLVideoElement);
export const nextButton = find("#next", HTMLButtonElement);

/** At the end of the run there is none, and the page gives way to what follows. @returns {Promise<Question | null>} */
export async function fetchQuestion() {
  const question = await postJson(stage.dataset.next ?? "");
  if (!question) location.reload();
  return question;
}

/** The clip is fetched whole, so that it never stalls while it plays. @param {Question} question */
export async function loadClip({ clip, show, position }) {
  const blob = await (await request(clip)).blob();
  URL.revokeObjectURL(video.src);
  video.src = URL.createObjectURL(blob);
  find("#listen", HTMLElement).hidden = show !== "sound";
  find("#count", HTMLElement).textContent = gettext("%(number)s of %(length)s", { number: position + 1, length: stage.dataset.length ?? "" });
}

/** Plays from the start, and resolves at the end. */
export function play() {
  return new Promise((resolve, reject) => {
    video.onended = resolve;
    video.onerror = () => reject(new Error(gettext("This browser cannot play the clip. Try another browser.")));
    video.currentTime = 0;
    video.play().catch(reject);
  });
}

/** The buttons start disabled. @param {Question} question @param {(label: string) => void} onPick */
export function offer(question, onPick) {
  choices.replaceChildren(
    ...question.choices.map(({ label, text, example }) => {
      const button = Object.assign(document.createElement("button"), { className: "button", value: label, disabled: true });
      button.append(Object.assign(document.createElement("b"), { className: "ipa", textContent: text }), " ", example);
      button.onclick = () => onPick(label);
      return button;
    }),
  );
}

export function answerButtons() {
  return [...choices.querySelectorAll("button")];
}

/** @param {boolean} enabled */
export function enableAnswers(enabled) {
  for (const button of answerButtons()) button.disabled = !enabled;
}

/** @param {string} words @param {string} [tone] a kind of notice */
export function tell(words, tone) {
  Object.assign(verdict, { textContent: words, className: tone === undefined ? "" : `notice ${tone}` });
}

/** @param {string} words */
export function waitForNext(words) {
  Object.assign(nextButton, { textContent: words, hidden: false }).focus();
}

/** @param {unknown} error */
export function showFault(error) {
  enableAnswers(false);
  tell(/** @type {Error} */ (error).message, "error");
  waitForNext(gettext("Go on"));
}
