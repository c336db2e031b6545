/** The lip switch's page: joins the camera, the socket, the display and the voice. */

import { cameraHelp, listCameras, openCamera, screenKeeper, watchFrames } from "../practice/camera.js";
import { Link } from "../practice/link.js";
import { Mirror } from "../practice/mirror.js";
import { Sender } from "../practice/sender.js";
import { find } from "../shared/dom.js";
import { gettext } from "../shared/text.js";
import { Display } from "./display.js";
import { offerVoices, speak } from "./voice.js";

const CAMERA_RETRY_MS = 3000;

const video = find("#video", HTMLVideoElement);
const cameras = find("#camera", HTMLSelectElement);
const start = find("#start", HTMLButtonElement);
const calibrate = find("#calibrate", HTMLButtonElement);
const display = new Display();
const mirror = new Mirror(find("#mirror", HTMLCanvasElement), video);
const sender = new Sender((frame) => link.send(frame));

/** What the user last asked for. It is said again to each new connection, since they may have no way to press a button. */
let command = "pause";
const updateWakeLock = screenKeeper(() => command !== "pause");

const link = new Link("/ws/switch/", {
  onOpen() {
    sender.reset();
    link.send(command);
  },
  onMessage,
  onDrop: () => display.tell(gettext("Connecting again…")),
  onFail: (reason) => stop([gettext("The lip switch stopped"), reason]),
});

/** @param {any} received */
function onMessage(received) {
  const message = /** @type {import("./types.js").Board | import("./types.js").Result} */ (received);
  if (message.type === "state") {
    calibrate.hidden = !message.calibrated;
    return display.setUp(message);
  }
  sender.answered(message);
  if (message.seen) {
    mirror.see(message.seen);
    start.disabled = calibrate.disabled = false;
  }
  if (message.switch?.phase === "calibrating") calibrate.hidden = false;
  if (command === "calibrate" && message.switch?.phase === "waiting") command = "start";
  const phrase = display.show(message);
  if (phrase) speak(phrase);
}

/** @param {"start" | "calibrate" | "pause"} next */
function order(next) {
  link.send((command = next));
  mirror.zoomed = next !== "pause";
  display.setRunning(mirror.zoomed);
  updateWakeLock();
}

function hangUp() {
  link.close();
  for (const track of /** @type {MediaStream | null} */ (video.srcObject)?.getTracks() ?? []) track.stop();
}

/** @param {[title: string, cure: string]} problem */
function stop([title, cure]) {
  hangUp();
  order("pause");
  find("#switch", HTMLElement).hidden = true;
  find("#problem h2", HTMLElement).textContent = title;
  find("#problem p", HTMLElement).textContent = cure;
  find("#problem", HTMLElement).hidden = false;
}

/** Once started, the switch waits for a lost camera to come back. @param {string} errorName */
function onCameraFault(errorName) {
  if (command === "pause") return stop(cameraHelp(errorName === "Ended" ? "NotFoundError" : errorName));
  display.tell(cameraHelp(errorName)[0]);
  setTimeout(connect, CAMERA_RETRY_MS);
}

/** @param {string} [deviceId] */
async function connect(deviceId) {
  hangUp();
  try {
    const stream = (video.srcObject = await openCamera(deviceId));
    stream.getVideoTracks()[0].onended = () => onCameraFault("Ended");
    await Promise.all([video.play(), listCameras(cameras, stream)]);
  } catch (error) {
    return onCameraFault(/** @type {Error} */ (error).name);
  }
  find("#camera-choice", HTMLElement).hidden = cameras.length < 2;
  link.open();
}

watchFrames(video, (timeS) => {
  if (link.isOpen) sender.offer(video, timeS);
  mirror.draw();
});
offerVoices(find("#voice", HTMLSelectElement), (hasVoice) => {
  find("#voice-choice", HTMLElement).hidden = !hasVoice;
  find("#no-voice", HTMLElement).hidden = hasVoice;
});
start.onclick = () => order("start");
calibrate.onclick = () => order("calibrate");
find("#pause", HTMLButtonElement).onclick = () => order("pause");
cameras.onchange = () => connect(cameras.value);
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
display.tell(gettext("Please allow the camera"));
connect();
