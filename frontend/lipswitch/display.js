/** What the lip switch shows: the phrase, the one thing to do next, and the board. */

import { unseenHelp } from "../practice/cue.js";
import { find } from "../shared/dom.js";
import { gettext } from "../shared/text.js";
import { Metronome } from "./metronome.js";

/** @typedef {import("./types.js").Switch} Switch */

const LONG_PHRASE = 28; // characters, above which the type is smaller
const SLOW_CALIBRATION_MS = 25_000;

export class Display {
  #root = find("#switch", HTMLElement);
  #phrase = find("#phrase", HTMLElement);
  #say = find("#say", HTMLElement);
  #note = find("#note", HTMLElement);
  #lips = find("#lips", HTMLElement);
  #hold = find("#hold", HTMLProgressElement);
  #list = find("#board", HTMLElement);
  #metronome = new Metronome(find("#metronome", HTMLElement));
  /** @type {import("./types.js").Board | undefined} */
  #board;
  #said = "";
  #phaseMs = 0;

  /** @param {import("./types.js").Board} board */
  setUp(board) {
    this.#board = board;
    this.#metronome.setUp(board);
    this.#list.replaceChildren(...board.places.map(listed));
    this.#list.classList.toggle("crowded", board.places.length > 16);
    for (const step of this.#root.querySelectorAll("li[data-mode]")) {
      step.toggleAttribute("hidden", step.getAttribute("data-mode") !== board.mode);
    }
  }

  /** @param {boolean} running */
  setRunning(running) {
    this.#root.classList.toggle("running", running);
    delete this.#root.dataset.phase;
  }

  /** @param {string} words */
  tell(words) {
    write(this.#say, words);
  }

  /** Returns the phrase that this result sends, if any. @param {import("./types.js").Result} result */
  show({ status, switch: state }) {
    if (status !== "ok") this.tell(unseenHelp(status));
    else this.tell(state ? this.#instruction(state) : gettext("I can see your mouth"));
    if (!state) return undefined;
    const phrase = this.#board?.places.find(({ number }) => number === state.place)?.phrase ?? "";
    if (state.ending === "sent") this.#said = phrase;
    if (state.phase === "choosing") this.#said = "";
    this.#showPhase(state);
    this.#showPhrase(state, phrase);
    this.#metronome.show(state);
    this.#hold.value = state.phase === "calibrating" ? state.count / (this.#board?.openings ?? 1) : state.hold;
    write(this.#lips, state.reading ? (state.reading.is_open ? gettext("Open") : gettext("Closed")) : "");
    return state.ending === "sent" ? phrase : undefined;
  }

  /** @param {Switch} state */
  #showPhase({ phase, ending }) {
    if (phase !== this.#root.dataset.phase) {
      this.#root.dataset.phase = phase;
      this.#phaseMs = performance.now();
      write(this.#note, phase === "confirming" ? gettext("To cancel, open quickly or wait.") : endingNote(ending));
    }
    if (phase === "calibrating" && performance.now() - this.#phaseMs > SLOW_CALIBRATION_MS) {
      write(this.#note, gettext("Stay open for a second, then closed for a second. More light or a closer camera helps."));
    }
  }

  /** A phrase that waits for its confirmation is marked as a question, for anyone who is watching.
   * @param {Switch} state @param {string} phrase */
  #showPhrase({ phase, place, count }, phrase) {
    const words = phase === "confirming" ? gettext("Say “%(phrase)s”?", { phrase }) : this.#said;
    write(this.#phrase, words);
    this.#phrase.classList.toggle("long", words.length > LONG_PHRASE);
    this.#phrase.classList.toggle("sent", phase !== "confirming" && words !== "");
    const current = phase === "confirming" ? place : phase === "choosing" ? count - 1 : null;
    for (const item of this.#list.children) item.classList.toggle("current", item.getAttribute("data-place") === String(current));
  }

  /** @param {Switch} state */
  #instruction({ phase, hold, ready, count, slots_start_s }) {
    if (phase === "calibrating") return gettext("Slowly open and close your lips, a few times. A little is enough.");
    if (phase === "choosing" && this.#board?.mode === "count") {
      return count ? gettext("%(count)s. Stay closed to choose it.", { count }) : gettext("Open and close, to count");
    }
    if (phase === "choosing") return performance.now() / 1000 < slots_start_s ? gettext("Stay closed. Get ready.") : gettext("Follow your code");
    if (hold === 1) return gettext("Now close");
    if (hold) return gettext("Hold it still");
    if (!ready) return gettext("Close your lips");
    return phase === "confirming" ? gettext("Hold open to say it") : gettext("Hold open to start");
  }
}

/** @param {Switch["ending"]} ending */
function endingNote(ending) {
  const notes = {
    sent: "",
    cancelled: gettext("Cancelled. Nothing was said."),
    unclear: gettext("That was not clear. Nothing was said."),
    empty: gettext("No phrase is there. Nothing was said."),
    lost: gettext("I lost sight of your mouth. Nothing was said."),
  };
  return ending ? notes[ending] : "";
}

/** @param {import("./types.js").Place} place */
function listed({ number, phrase, code }) {
  const sign = Object.assign(document.createElement("span"), { className: "code" });
  if (code) {
    sign.append(...code.map((isOpen) => Object.assign(document.createElement("i"), { className: isOpen ? "open" : "" })));
    Object.assign(sign, { role: "img", ariaLabel: code.map((isOpen) => (isOpen ? gettext("Open") : gettext("Closed"))).join(", ") });
  } else sign.append(Object.assign(document.createElement("b"), { textContent: String(number + 1) }));
  const item = document.createElement("li");
  item.dataset.place = String(number);
  item.append(sign, Object.assign(document.createElement("span"), { textContent: phrase }));
  return item;
}

/** Writing the same words again would make a screen reader repeat them. @param {HTMLElement} element @param {string} words */
function write(element, words) {
  if (element.textContent !== words) element.textContent = words;
}
