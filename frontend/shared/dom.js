/** Typed access to the page. */

/**
 * The element that matches, which must exist and be of this type.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [root]
 * @returns {T}
 */
export function find(selector, type, root = document) {
  const element = root.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`The page has no ${type.name} at ${selector}`);
  return element;
}

/** What a template passed with `{{ value|json_script:"id" }}`. @param {string} id @returns {any} */
export function pageData(id) {
  return JSON.parse(find(`#${id}`, HTMLScriptElement).text);
}

/** @param {string} name */
export function meta(name) {
  return find(`meta[name="${name}"]`, HTMLMetaElement).content;
}
