/** The webcam: opening it, choosing among several, and saying what to do when it will not open. */

import { gettext } from "../shared/text.js";

const CHOICE_KEY = "lipweb.camera";
const PICTURE = { width: { ideal: 1280 }, height: { ideal: 720 }, frameRate: { ideal: 30 } };

/** @param {string} [deviceId] by default, the camera chosen last time or else the one that faces the user */
export function openCamera(deviceId) {
  if (!isSecureContext) return Promise.reject(new DOMException("", "InsecurePage"));
  if (deviceId) localStorage.setItem(CHOICE_KEY, deviceId);
  const remembered = localStorage.getItem(CHOICE_KEY);
  /** @param {MediaTrackConstraints} which */
  const open = (which) => navigator.mediaDevices.getUserMedia({ video: { ...PICTURE, ...which } });
  if (!remembered) return open({ facingMode: "user" });
  return open({ deviceId: { exact: remembered } }).catch((error) => {
    if (error.name === "NotAllowedError") throw error;
    localStorage.removeItem(CHOICE_KEY); // unplugged, or busy
    return open({ facingMode: "user" });
  });
}

/** Lists the cameras, with the one in use selected. @param {HTMLSelectElement} select @param {MediaStream} stream */
export async function listCameras(select, stream) {
  const inUse = stream.getVideoTracks()[0]?.getSettings().deviceId;
  const cameras = (await navigator.mediaDevices.enumerateDevices()).filter((device) => device.kind === "videoinput");
  const options = cameras.map(({ label, deviceId }, index) => {
    return new Option(label || gettext("Camera %(number)s", { number: index + 1 }), deviceId, false, deviceId === inUse);
  });
  select.replaceChildren(...options);
}

/** @param {string} errorName @returns {[title: string, cure: string]} */
export function cameraHelp(errorName) {
  switch (errorName) {
    case "InsecurePage":
      return [
        gettext("The camera needs a secure page"),
        gettext("Browsers give the camera only to https:// addresses and to localhost. Ask whoever runs lipweb for its https:// address."),
      ];
    case "NotAllowedError":
    case "SecurityError":
      return [
        gettext("The camera is blocked"),
        gettext("Press the sign beside the address at the top of the browser. Allow the camera. Then try again."),
      ];
    case "NotFoundError":
      return [gettext("No camera was found"), gettext("Plug in a webcam, then try again.")];
    case "Ended":
      return [gettext("The camera stopped"), gettext("Check that it is plugged in, then try again. Your finished tries are saved.")];
    default:
      return [gettext("The camera did not start"), gettext("Close other programs that use the camera, such as a video call. Then try again.")];
  }
}

/**
 * Calls back for each new picture, with its time in seconds. A hidden page gets no calls.
 * @param {HTMLVideoElement} video @param {(timeS: number) => void} onFrame
 */
export function watchFrames(video, onFrame) {
  const schedule = video.requestVideoFrameCallback?.bind(video) ?? requestAnimationFrame;
  /** @param {number} nowMs */
  const tick = (nowMs) => {
    schedule(tick);
    if (video.readyState >= video.HAVE_CURRENT_DATA) onFrame(nowMs / 1000);
  };
  schedule(tick);
}

/** Keeps the screen on while `wanted()`: a learner touches nothing for minutes. Call the result when that changes.
 * @param {() => boolean} wanted */
export function screenKeeper(wanted) {
  /** @type {WakeLockSentinel | undefined} */
  let lock;
  let queue = Promise.resolve();
  const settle = async () => {
    const held = lock?.released === false;
    if (held && !wanted()) await lock?.release();
    // A browser refuses on low battery, and drops the lock whenever the page is hidden.
    if (!held && wanted() && !document.hidden) lock = await navigator.wakeLock?.request("screen").catch(() => undefined);
  };
  const update = () => (queue = queue.then(settle));
  document.addEventListener("visibilitychange", update);
  return update;
}
