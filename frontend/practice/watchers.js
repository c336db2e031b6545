/** Therapists who ask to watch, or are watching. The line stays on screen for as long as they can see. */

import { find } from "../shared/dom.js";
import { gettext } from "../shared/text.js";

/** @param {import("./types.js").Watchers["watchers"]} watchers @param {(command: string) => void} send */
export function showWatchers(watchers, send) {
  /** @param {string} textContent @param {string} command @param {string} [style] */
  const button = (textContent, command, style = "") =>
    Object.assign(document.createElement("button"), { className: `button ${style}`, textContent, onclick: () => send(command) });

  const lines = watchers.map(({ number, name, allowed }) => {
    const line = Object.assign(document.createElement("div"), { className: `notice watcher ${allowed ? "success" : "warning"}` });
    const words = document.createElement("p");
    if (allowed) {
      words.textContent = gettext("%(name)s is watching the outline of your lips.", { name });
      line.append(words, button(gettext("Stop sharing"), `deny ${number}`));
    } else {
      words.textContent = gettext("%(name)s asks to watch the outline of your lips. They will not see your face.", { name });
      line.append(words, button(gettext("Allow"), `allow ${number}`, "primary"), button(gettext("Not now"), `deny ${number}`));
    }
    return line;
  });
  find("#watchers", HTMLElement).replaceChildren(...lines);
}
