/** Buttons marked `data-print`, or `data-copy` with the selector of the text to copy. */

import { find } from "../shared/dom.js";
import { gettext } from "../shared/text.js";

for (const button of document.querySelectorAll("button")) {
  const { print: prints, copy } = button.dataset;
  if (prints !== undefined) button.onclick = () => print();
  if (!copy) continue;
  button.onclick = async () => {
    const source = find(copy, HTMLElement);
    getSelection()?.selectAllChildren(source); // where the clipboard is refused, the text is ready to be copied by hand
    const copied = await navigator.clipboard?.writeText(source.innerText).then(() => true, () => false);
    if (copied) button.textContent = gettext("Copied");
  };
}
