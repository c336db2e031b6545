/** The metronome: a box for each slot, after one that counts in. It runs on the page's clock, so a slow link cannot make it stutter. */

const READ_AT = 0.6; // of a slot: where a box takes the lips' state, allowing for the usual lag

export class Metronome {
  #root;
  #slotS = 1;
  /** @type {number | undefined} */
  #startS;
  /** @type {HTMLElement[]} */
  #boxes = [];

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
  }

  /** @param {import("./types.js").Board} board */
  setUp({ mode, slots, slot_s }) {
    this.#slotS = slot_s;
    this.#boxes = Array.from({ length: mode === "slots" ? slots + 1 : 0 }, () => document.createElement("span"));
    this.#root.replaceChildren(...this.#boxes);
  }

  /** @param {import("./types.js").Switch} state */
  show({ phase, slots_start_s, reading }) {
    const startS = phase === "choosing" && this.#boxes.length ? slots_start_s : undefined;
    if (startS !== this.#startS) {
      this.#startS = startS;
      if (startS) this.#boxes.forEach((box) => delete box.dataset.lips);
      this.#draw();
    }
    if (!startS || !reading) return;
    const slot = (reading.time_s - startS) / this.#slotS;
    const box = slot >= 0 && slot % 1 <= READ_AT && this.#boxes[Math.floor(slot) + 1];
    if (box) box.dataset.lips = reading.is_open ? "open" : "closed";
  }

  #draw() {
    const beats = this.#startS ? (performance.now() / 1000 - this.#startS) / this.#slotS : NaN;
    this.#boxes.forEach((box, index) => {
      const isNow = index ? Math.floor(beats) === index - 1 : beats < 0;
      box.classList.toggle("now", isNow);
      box.style.setProperty("--swept", `${isNow ? 100 * (beats - Math.floor(beats)) : 0}%`);
      if (!index) box.textContent = isNow ? String(Math.ceil(-beats)) : "";
    });
    if (this.#startS) requestAnimationFrame(() => this.#draw());
  }
}
