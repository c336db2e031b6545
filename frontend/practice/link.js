/** The practice socket. It reconnects by itself, unless the server has said why it closed. */

import { gettext } from "../shared/text.js";

const FIRST_RETRY_MS = 300;
const LONGEST_RETRY_MS = 3000;
const SILENCE_MS = 8000; // a link can die without closing
const REFUSALS_BEFORE_ASKING = 2;

/**
 * @typedef {object} Listener
 * @property {() => void} onOpen
 * @property {(message: import("./types.js").Message) => void} onMessage
 * @property {() => void} onDrop the link is trying again
 * @property {(reason: string) => void} onFail it has given up
 */

export class Link {
  /** @type {WebSocket | undefined} */
  #socket;
  #failures = 0;
  #retry = 0;
  #silence = 0;
  #url;
  #listener;

  /** @param {string} path @param {Listener} listener */
  constructor(path, listener) {
    this.#url = `${location.origin.replace(/^http/, "ws")}${path}?lang=${document.documentElement.lang}`;
    this.#listener = listener;
  }

  get isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  open() {
    this.close();
    const socket = (this.#socket = new WebSocket(this.#url));
    this.#expectAnswer();
    socket.onopen = () => this.#listener.onOpen();
    socket.onclose = () => this.#reopen();
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      this.#failures = 0;
      this.#heard();
      if (message.type === "error") this.#fail(message.message);
      else this.#listener.onMessage(message);
    };
  }

  close() {
    clearTimeout(this.#retry);
    this.#heard();
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onclose: null, onmessage: null }).close();
    this.#socket = undefined;
  }

  /** @param {string | ArrayBuffer} message a command or a frame */
  send(message) {
    if (!this.isOpen) return;
    this.#socket?.send(message);
    if (typeof message !== "string") this.#expectAnswer();
  }

  #expectAnswer() {
    this.#silence ||= setTimeout(() => this.#reopen(), SILENCE_MS);
  }

  #heard() {
    clearTimeout(this.#silence);
    this.#silence = 0;
  }

  #reopen() {
    this.close();
    this.#listener.onDrop();
    this.#retry = setTimeout(() => this.open(), Math.min(FIRST_RETRY_MS * 2 ** this.#failures, LONGEST_RETRY_MS));
    if (this.#failures++ >= REFUSALS_BEFORE_ASKING) this.#checkPage();
  }

  /** A refused socket gives no reason, but the page's own address tells a lapsed login from a lost network. */
  async #checkPage() {
    const response = await fetch(location.href, { method: "HEAD" }).catch(() => null);
    if (!this.isOpen && (response?.redirected || response?.status === 404)) {
      this.#fail(gettext("You are logged out, or this page is out of date."));
    }
  }

  /** @param {string} reason */
  #fail(reason) {
    this.close();
    this.#listener.onFail(reason);
  }
}
