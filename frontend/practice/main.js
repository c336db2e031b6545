/** The practice page: joins the camera, the socket and the screen. */

import { find, pageData } from "../shared/dom.js";
import { gettext } from "../shared/text.js";
import { cameraHelp, listCameras, openCamera, screenKeeper, watchFrames } from "./camera.js";
import { Link } from "./link.js";
import { Screen } from "./screen.js";
import { Sender } from "./sender.js";
import { openTalker } from "./talker.js";
import { showWatchers } from "./watchers.js";

const LAST_VERDICT_MS = 2000;
const FIRST_LOOK_MS = 1500; // a new connection has not seen the face yet, which is no fault of the learner's
const SETTLED_MS = 1500; // seen for this long, the learner is in place and assigned work can start

/** @type {import("./types.js").Exercise} */
const exercise = pageData("practice-data");
const video = find("#video", HTMLVideoElement);
const cameras = find("#camera", HTMLSelectElement);
const screen = new Screen(exercise, video);
const sender = new Sender((frame) => link.send(frame));

/** Whether the learner means to be practising. A new connection waits until it is told so. */
let running = Boolean(exercise.talker);
let aim = "";
let mayStartItself = Boolean(exercise.startsItself);
let unseenMs = Infinity;
let openedMs = 0;
const updateWakeLock = screenKeeper(() => running);

const link = new Link(exercise.socket, {
  onOpen() {
    openedMs = performance.now();
    sender.reset();
    showWatchers([], () => {});
    if (aim) link.send(`aim ${aim}`);
    if (running) setRunning(true);
  },
  onMessage(message) {
    if (message.type === "state") return onState(message);
    if (message.type === "watchers") return showWatchers(message.watchers, (command) => link.send(command));
    if (message.type === "aim") {
      aim = exercise.vowels[message.ipa].group;
      return screen.showAim(message.ipa);
    }
    sender.answered(message);
    if (message.say !== "no_face" || performance.now() - openedMs > FIRST_LOOK_MS) screen.showResult(message);
    if (message.status !== "ok" || unseenMs === Infinity) unseenMs = performance.now();
    if (mayStartItself && performance.now() - unseenMs > SETTLED_MS) setRunning(true);
  },
  onDrop: () => screen.showWaiting(gettext("Connecting again…")),
  onFail: (reason) => stop([gettext("Practice stopped"), reason]),
});

/** @param {import("./types.js").State} state */
function onState(state) {
  screen.showState(state);
  document.querySelector('[name="resting_width"]')?.setAttribute("value", String(state.resting_width ?? ""));
  if (state.refusal) setRunning(false);
  if (state.phase === "done") setTimeout(finish, LAST_VERDICT_MS);
}

/** @param {boolean} wanted */
function setRunning(wanted) {
  running = wanted;
  mayStartItself = false;
  link.send(wanted ? "start" : "pause");
  updateWakeLock();
}

function finish() {
  if (exercise.summary) return location.replace(exercise.summary);
  find("#ending", HTMLElement).hidden = false;
  link.close();
  screen.showWaiting(gettext("All done"));
  setRunning(false);
}

function closeCamera() {
  if (video.srcObject instanceof MediaStream) video.srcObject.getTracks().forEach((track) => track.stop());
}

/** @param {[title: string, cure: string]} problem */
function stop(problem) {
  link.close();
  closeCamera();
  setRunning(false);
  showWatchers([], () => {});
  screen.showProblem(problem);
}

/** Each camera gets a new connection, and so a tracker that has seen no other. @param {string} [deviceId] */
async function begin(deviceId) {
  link.close();
  closeCamera();
  screen.showWaiting(exercise.talker ? gettext("Getting ready…") : gettext("Please allow the camera"));
  try {
    const stream = await (exercise.talker ? openTalker(exercise.talker, () => screen.target) : openCamera(deviceId));
    stream.getVideoTracks()[0].onended = () => stop(cameraHelp("Ended"));
    video.srcObject = stream;
    screen.showWaiting(gettext("Getting ready…"));
    if (!exercise.talker) await listCameras(cameras, stream);
    find("#camera-choice", HTMLElement).hidden = !cameras.length;
    await video.play();
  } catch (error) {
    const { name, message } = /** @type {Error} */ (error);
    return stop(exercise.talker ? [gettext("Practice stopped"), message] : cameraHelp(name));
  }
  link.open();
}

watchFrames(video, (timeS) => {
  if (link.isOpen) sender.offer(video, timeS);
  screen.showFrame();
});
if (!exercise.steps.length) screen.offerAims((group) => link.send(`aim ${(aim = group)}`));
find("#start", HTMLButtonElement).onclick = () => {
  setRunning(true);
  scrollTo(0, 0);
};
find("#pause", HTMLButtonElement).onclick = () => setRunning(false);
find("#retry", HTMLButtonElement).onclick = () => location.reload();
cameras.onchange = () => begin(cameras.value);
document.addEventListener("visibilitychange", () => document.hidden && !exercise.talker && setRunning(false));
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
begin();
