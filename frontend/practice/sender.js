/** Sends the crops that the server asks for, no faster than it answers. */

const MOST_IN_FLIGHT = 8; // keeps 30 frames a second up to a round trip of 260 ms
const MOST_ENCODING = 2;
const INTERVAL_S = 1 / 30;
const EARLY_S = 0.02; // browsers deliver a camera's frames unevenly

export class Sender {
  #worker = new Worker(new URL("encoder.js", import.meta.url), { type: "module" });
  /** @type {import("./types.js").Crops} */
  #crops = { mouth: null, face: null };
  #newest = 0;
  #encoded = 0;
  #answered = 0;
  #withFace = 0;
  #dueS = 0;
  #lastS = 0;
  #queue = Promise.resolve();

  /** @param {(message: ArrayBuffer) => void} send */
  constructor(send) {
    this.#worker.onmessage = ({ data: { number, message } }) => {
      this.#encoded = Math.max(this.#encoded, number);
      if (message && number > this.#answered) send(message);
    };
  }

  /** Forget the frames in flight, for a new connection. */
  reset() {
    this.#answered = this.#encoded = this.#newest;
    this.#crops = { mouth: null, face: null };
  }

  /** An answer also accounts for the frames before it, which the server may have dropped.
   * @param {import("./types.js").Result} result */
  answered({ number, crop }) {
    this.#answered = number;
    this.#crops = crop;
  }

  /** @param {HTMLVideoElement} video @param {number} timeS */
  offer(video, timeS) {
    const busy = this.#newest - this.#answered >= MOST_IN_FLIGHT || this.#newest - this.#encoded >= MOST_ENCODING;
    if (busy || timeS < this.#dueS - EARLY_S || timeS <= this.#lastS) return;
    this.#dueS = Math.max(this.#dueS, timeS - EARLY_S) + INTERVAL_S;
    this.#lastS = timeS;
    const number = ++this.#newest;
    const crops = { mouth: this.#crops.mouth, face: this.#answered >= this.#withFace ? this.#crops.face : null };
    if (crops.face) this.#withFace = number;
    const grabbing = createImageBitmap(video).catch(() => null);
    this.#queue = this.#queue.then(async () => {
      const picture = await grabbing;
      this.#worker.postMessage({ picture, number, timeS, crops }, picture ? [picture] : []);
    });
  }
}
