/** Translated strings. `makemessages -d djangojs` finds the calls by these names. */

/** @typedef {Record<string, string | number>} Values Fills the text's `%(name)s` placeholders. */

/** @param {string} text @param {Values} [values] */
export function gettext(text, values = {}) {
  return fill(django.gettext(text), values);
}

/** `%(count)s` is filled too. @param {string} singular @param {string} plural @param {number} count @param {Values} [values] */
export function ngettext(singular, plural, count, values = {}) {
  return fill(django.ngettext(singular, plural, count), { count, ...values });
}

/** @param {string} text @param {Values} values */
function fill(text, values) {
  return text.replace(/%\((\w+)\)s/g, (placeholder, name) => String(values[name] ?? placeholder));
}
