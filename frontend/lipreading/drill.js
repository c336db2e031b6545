/** A drill: watch as often as you like, answer, and see what it was. */

import { find } from "../shared/dom.js";
import { postJson } from "../shared/http.js";
import { gettext } from "../shared/text.js";
import * as stage from "./stage.js";

const SLOW_RATE = 0.4;

const replay = find("#replay", HTMLButtonElement);
const slow = find("#slow", HTMLButtonElement);

async function ask() {
  stage.nextButton.hidden = replay.disabled = true;
  stage.tell("");
  const question = await stage.fetchQuestion();
  if (!question) return;
  await stage.loadClip(question);
  stage.offer(question, (picked) => answer(question, picked).catch(stage.showFault));
  stage.enableAnswers(true);
  replay.disabled = false;
  replay.focus();
  playClip();
}

function playClip() {
  stage.play().catch((error) => {
    if (error.name === "NotAllowedError") stage.tell(gettext("Press “Again” to play it."), "");
    else if (error.name !== "AbortError") stage.showFault(error);
  });
}

/** @param {import("./stage.js").Question} question @param {string} label */
async function answer(question, label) {
  stage.enableAnswers(false);
  const { outcome, said, picked } = await postJson(question.answer, { picked: label });
  const [saidText, pickedText] = [said, picked].map((one) => question.choices.find((choice) => choice.label === one)?.text ?? one);
  for (const button of stage.answerButtons()) {
    button.classList.toggle("said", button.value === said);
    button.classList.toggle("picked", button.value === picked);
  }
  if (outcome === "right") stage.tell(gettext("Right. It was %(said)s.", { said: saidText }), "success");
  else if (outcome === "wrong") stage.tell(gettext("It was %(said)s. Watch it again.", { said: saidText }), "warning");
  else stage.tell(gettext("Good. It was %(said)s, and %(picked)s looks the same.", { said: saidText, picked: pickedText }), "success");
  stage.waitForNext(gettext("Next"));
  if (outcome === "wrong") playClip();
}

stage.nextButton.onclick = () => ask().catch(stage.showFault);
replay.onclick = playClip;
slow.onclick = () => {
  const isSlow = slow.ariaPressed !== "true";
  slow.ariaPressed = String(isSlow);
  stage.video.playbackRate = stage.video.defaultPlaybackRate = isSlow ? SLOW_RATE : 1;
  replay.click();
};
find("#stage", HTMLElement).onkeydown = ({ key, ctrlKey, metaKey, altKey }) => {
  if (!(ctrlKey || metaKey || altKey)) (key.toLowerCase() === "r" ? replay : stage.answerButtons()[Number(key) - 1])?.click();
};
ask().catch(stage.showFault);
