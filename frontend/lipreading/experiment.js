/** An experiment: each item plays twice, then the answer is timed. It goes on by itself until it is paused. */

import { find, pageData } from "../shared/dom.js";
import { postJson } from "../shared/http.js";
import { gettext } from "../shared/text.js";
import * as stage from "./stage.js";

/** @type {{plays: number, gapS: number, limitS: number}} */
const { plays, gapS, limitS } = pageData("timing");
const pause = find("#pause", HTMLButtonElement);
const time = find("#time", HTMLProgressElement);

/** @type {(label: string) => void} */
let onPick = () => {};

/** Lets the answers be read before the first item, which fetching a question does not use up. */
async function prepare() {
  const question = await stage.fetchQuestion();
  if (question) stage.offer(question, (label) => onPick(label));
  return question;
}

async function run() {
  stage.nextButton.hidden = true;
  pause.ariaPressed = "false";
  while (pause.ariaPressed === "false" && !document.hidden) {
    const question = await prepare();
    if (!question) return;
    await stage.loadClip(question);
    for (let play = 1; play <= plays; play++) {
      stage.tell(gettext("Play %(play)s of %(plays)s", { play, plays }));
      await new Promise((resolve) => setTimeout(resolve, 1000 * gapS));
      stage.video.classList.remove("covered");
      await stage.play();
      stage.video.classList.add("covered");
    }
    const answer = await timedAnswer();
    // An item that played to nobody is left unanswered, and so goes unscored.
    if (!document.hidden) await postJson(question.answer, answer);
  }
  stage.tell(gettext("Paused"));
  stage.waitForNext(gettext("Go on"));
}

async function timedAnswer() {
  const startMs = performance.now();
  stage.tell(gettext("Answer now"));
  stage.enableAnswers(true);
  time.value = 1;
  const ticking = setInterval(() => (time.value = 1 - (performance.now() - startMs) / (1000 * limitS)), 50);
  const picked = await new Promise((resolve) => {
    onPick = resolve;
    setTimeout(resolve, 1000 * limitS, "");
  });
  clearInterval(ticking);
  time.value = 0;
  stage.enableAnswers(false);
  return { picked, responseMs: Math.round(performance.now() - startMs) };
}

stage.video.classList.add("covered");
stage.video.oncontextmenu = () => false; // its menu would offer a loop and slow motion
stage.nextButton.onclick = () => run().catch(stage.showFault);
pause.onclick = () => (pause.ariaPressed = String(pause.ariaPressed === "false"));
prepare().catch(stage.showFault);
