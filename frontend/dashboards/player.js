/** Plays a recording a few seconds at a time, and always knows which frame is on show. */

import { getJson } from "../shared/http.js";
import { gettext } from "../shared/text.js";

/**
 * One part of a recording. The lists have an entry per frame; points are x, y, x, y... in the picture's pixels.
 * @typedef {object} Part
 * @property {number} index
 * @property {number[]} span its start and end, in seconds
 * @property {string} picture the address of its video, or of the still
 * @property {number[]} size
 * @property {number} firstFrame
 * @property {number[]} times
 * @property {string[]} notes each frame's state, or why it has none
 * @property {Record<string, (number | null)[]>} values
 * @property {Record<"raw" | "corrected", number[][]>} contours
 */

/** A seek to a frame's exact time can show the frame before it. */
const INSIDE_FRAME_S = 0.002;

/** Sends `part` when another part is loaded, `frame` when another frame is shown, and `failure` with a message. */
export class Player extends EventTarget {
  /** @type {Part | undefined} */
  part;
  /** The frame on show, counted within the part. */
  offset = 0;
  view = "face";
  #request = 0;
  #loading = false;

  /**
   * @param {HTMLVideoElement | HTMLImageElement} screen
   * @param {{partUrl: string, partS: number, parts: number}} recording
   */
  constructor(screen, recording) {
    super();
    this.screen = screen;
    this.recording = recording;
    this.video = screen instanceof HTMLVideoElement ? screen : undefined;
    screen.addEventListener("error", () => this.#explainFailure());
    this.video?.addEventListener("ended", () => this.playing && this.#playOn());
    this.video?.addEventListener("loadedmetadata", () => this.#position());
    this.#followVideo();
  }

  playing = false;

  get time() {
    return this.part?.times[this.offset] ?? this.part?.span[0] ?? 0;
  }

  /** Show the frame nearest to a time. @param {number} time */
  async seek(time) {
    const index = Math.max(0, Math.min(Math.floor(time / this.recording.partS), this.recording.parts - 1));
    if (await this.#load(index)) this.#show(nearest(this.part?.times ?? [], time));
  }

  /** @param {number} frames */
  async step(frames) {
    this.pause();
    if (!this.part || this.#loading) return;
    const { index, times } = this.part;
    const wanted = this.offset + frames;
    if (wanted < 0 && index > 0) {
      if (await this.#load(index - 1)) this.#show(this.part.times.length + wanted);
    } else if (wanted >= times.length && index + 1 < this.recording.parts) {
      if (await this.#load(index + 1)) this.#show(wanted - times.length);
    } else {
      this.#show(wanted);
    }
  }

  async play() {
    if (!this.part || !this.video) return;
    const { index, times } = this.part;
    if (index + 1 === this.recording.parts && this.offset + 1 >= times.length) await this.seek(0);
    this.playing = true;
    this.dispatchEvent(new Event("frame"));
    if (this.offset + 1 >= this.part.times.length) await this.#playOn();
    else this.#position();
  }

  pause() {
    if (!this.playing) return;
    this.playing = false;
    this.#show(this.offset);
  }

  /** @param {string} view "face" or "whole" */
  async setView(view) {
    const { time } = this;
    this.view = view;
    this.part = undefined;
    await this.seek(time);
  }

  /** Whether the part is now loaded, and no later request has overtaken it. @param {number} index */
  async #load(index) {
    const request = ++this.#request;
    this.#loading = this.part?.index !== index;
    if (!this.#loading) return true;
    const part = await this.#fetchPart(index).catch((error) => this.#fail(error.message));
    if (request !== this.#request) return false;
    this.#loading = false;
    if (!part) return false;
    this.part = part;
    this.screen.src = part.picture;
    this.dispatchEvent(new Event("part"));
    return true;
  }

  /** @param {number} index @returns {Promise<Part>} */
  #fetchPart(index) {
    return getJson(`${this.recording.partUrl}&part=${index}&view=${this.view}`);
  }

  /** @param {number} offset */
  #show(offset) {
    this.offset = Math.max(0, Math.min(offset, (this.part?.times.length ?? 0) - 1));
    this.#position();
    this.dispatchEvent(new Event("frame"));
  }

  /** Bring the video to the present frame. */
  #position() {
    if (!this.video?.readyState || !this.part) return;
    if (!this.playing) this.video.pause();
    this.video.currentTime = this.time - (this.part.times[0] ?? this.time) + INSIDE_FRAME_S;
    if (!this.playing) return;
    this.video.play().catch(() => undefined); // it is refused only when a pause or another part overtakes it
    this.#prepare(this.part.index + 1);
  }

  /** Have the server convert a part ahead of time. If that fails, so will playing it, which reports the fault. @param {number} index */
  #prepare(index) {
    if (index >= this.recording.parts) return;
    this.#fetchPart(index)
      .then((part) => fetch(part.picture, { method: "HEAD" }))
      .catch(() => undefined);
  }

  async #playOn() {
    if (!this.part) return;
    if (this.part.index + 1 < this.recording.parts) {
      if (await this.#load(this.part.index + 1)) this.#show(0);
    } else {
      this.offset = this.part.times.length - 1;
      this.pause();
    }
  }

  #followVideo() {
    this.video?.requestVideoFrameCallback((_, { mediaTime }) => {
      if (this.playing && this.part) {
        this.offset = nearest(this.part.times, this.part.times[0] + mediaTime);
        this.dispatchEvent(new Event("frame"));
      }
      this.#followVideo();
    });
  }

  async #explainFailure() {
    const error = await getJson(this.screen.src).catch((reason) => reason);
    this.#fail(error.status === undefined ? gettext("This browser cannot play H.264 video. Try another.") : error.message);
  }

  /** @param {string} message */
  #fail(message) {
    this.pause();
    this.dispatchEvent(new CustomEvent("failure", { detail: message }));
  }
}

/** @param {number[]} times @param {number} time */
function nearest(times, time) {
  return times.reduce((best, value, index) => (Math.abs(value - time) < Math.abs(times[best] - time) ? index : best), 0);
}
