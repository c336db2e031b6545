/** A form marked `data-filters` applies each choice at once, and the page comes back with the focus where it was. */

const FOCUS_KEY = "lipweb-filter-focus";

export function applyFiltersOnChange() {
  const focused = sessionStorage.getItem(FOCUS_KEY);
  sessionStorage.removeItem(FOCUS_KEY);
  if (focused) document.getElementById(focused)?.focus();
  for (const form of document.querySelectorAll("form[data-filters]")) {
    form.addEventListener("change", ({ target }) => {
      if (!(target instanceof HTMLElement && form instanceof HTMLFormElement)) return;
      sessionStorage.setItem(FOCUS_KEY, target.id);
      form.requestSubmit();
    });
  }
}
