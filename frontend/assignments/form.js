/** The assignment form: keys for IPA symbols, and how long a session will take. */

import { find } from "../shared/dom.js";
import { gettext } from "../shared/text.js";

const form = find("#assignment", HTMLFormElement);
const series = find('[name="series"]', HTMLTextAreaElement, form);

function showLength() {
  const data = new FormData(form);
  const vowels = data.getAll("vowels").length + (series.value.match(/[\p{L}\p{M}]+/gu) ?? []).length;
  const trials = vowels * Number(data.get("repeats"));
  const minutes = Math.max(1, Math.round((trials * (Number(data.get("hold_s")) + Number(form.dataset.secondsBetween))) / 60));
  find("#length", HTMLElement).textContent = trials ? gettext("%(trials)s trials, about %(minutes)s min a day", { trials, minutes }) : "";
}

for (const key of form.querySelectorAll("button")) {
  const { types } = key.dataset;
  if (!types) continue;
  key.onclick = () => {
    series.value += /\S$/.test(series.value) ? ` ${types}` : types;
    showLength();
  };
}
form.oninput = showLength;
showLength();
