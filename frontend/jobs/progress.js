/** Keeps job cards up to date, and reloads the page once they have all finished. */

import { find } from "../shared/dom.js";
import { getJson } from "../shared/http.js";

const POLL_MS = 800;

/** Whether a reload would lose something that the user has typed or begun. */
let touched = false;
document.addEventListener("input", () => (touched = true));

/** @param {HTMLElement} card */
async function follow(card) {
  const text = find("[data-job-text]", HTMLElement, card);
  const bar = find("progress", HTMLProgressElement, card);
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (document.hidden) continue;
    try {
      const status = await getJson(card.dataset.jobStatus ?? "");
      text.innerHTML = status.html; // rendered and escaped by the server
      bar.value = status.finished ? 1 : status.fraction;
      if (status.finished) return;
    } catch (error) {
      text.textContent = /** @type {Error} */ (error).message;
    }
  }
}

const cards = [...document.querySelectorAll("[data-job-status]")].filter((card) => card instanceof HTMLElement);
await Promise.all(cards.map(follow));
if (!touched && !document.querySelector("[aria-busy=true]")) location.reload();
