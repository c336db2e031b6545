/** Small behaviours that any page gets by markup alone. */

import { applyFiltersOnChange } from "./filters.js";

/** @param {EventTarget | null} [except] */
function closeMenus(except) {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!(except instanceof Node && menu.contains(except))) menu.removeAttribute("open");
  }
}

document.addEventListener("click", (event) => closeMenus(event.target));
document.addEventListener("keydown", (event) => event.key === "Escape" && closeMenus());

document.addEventListener("submit", (event) => {
  const question = event.target instanceof HTMLFormElement && event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

for (const input of document.querySelectorAll("input[data-time-zone]")) {
  input.setAttribute("value", Intl.DateTimeFormat().resolvedOptions().timeZone);
}

applyFiltersOnChange();
