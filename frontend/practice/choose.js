/** An exercise starts with the targets shown in the list, even if the page was not reloaded for them. */

import { find } from "../shared/dom.js";

const targets = document.querySelector("#targets");
if (targets instanceof HTMLSelectElement) {
  targets.onchange = () => {
    const form = find("form.choices", HTMLFormElement);
    const address = new URL(form.action);
    address.searchParams.set("targets", targets.value);
    form.action = address.href;
  };
}
