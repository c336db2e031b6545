/** The synthetic talker, as a camera. It answers each prompt, and at first falls short so that a cue shows. */

import { request } from "../shared/http.js";

const FRAME_MS = 1000 / 30;
const POSES = 8; // from rest to a target, one a frame
const SHORT_POSE = 3;
const REACTING_MS = 900;
const FALLING_SHORT_MS = 2000;
const PARTED_A = 0.6; // lips are this wide, in resting widths, almost as soon as they part

/** @typedef {import("./types.js").Target} Target */

/**
 * @param {string} url where its pictures are
 * @param {() => Target | undefined} wanted
 * @returns {Promise<MediaStream>}
 */
export async function openTalker(url, wanted) {
  /** @param {number} a @param {number} b */
  const load = async (a, b) => createImageBitmap(await (await request(`${url}${Math.round(100 * a)}/${Math.round(100 * b)}.jpg`)).blob());
  const rest = await load(0, 0);
  const canvas = Object.assign(document.createElement("canvas"), { width: rest.width, height: rest.height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  /** @type {Target | undefined} */
  let target;
  let poses = [rest];
  let pose = 0;
  let promptedMs = 0;

  /** @param {Target} next */
  const prepare = async (next) => {
    [target, promptedMs] = [next, Infinity];
    const shares = Array.from({ length: POSES }, (_, index) => (index + 1) / POSES);
    poses = [rest, ...(await Promise.all(shares.map((share) => load(PARTED_A + share * (next.a - PARTED_A), share * next.b))))];
    promptedMs = performance.now();
  };
  setInterval(() => {
    const next = wanted();
    if (next && next !== target && pose === 0) prepare(next);
    const tryingMs = next && next === target ? performance.now() - promptedMs - REACTING_MS : -1;
    pose += Math.sign((tryingMs < 0 ? 0 : tryingMs < FALLING_SHORT_MS ? SHORT_POSE : POSES) - pose);
    context.drawImage(poses[pose], 0, 0);
  }, FRAME_MS);
  return canvas.captureStream();
}
