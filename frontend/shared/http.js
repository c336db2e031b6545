/** Requests to the site, with the CSRF token. */

import { meta } from "./dom.js";
import { gettext } from "./text.js";

const LOGGED_OUT = 401;

/** Its message can be shown to the user. `status` is 0 when the server was not reached. */
export class RequestError extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * Like `fetch`, but a failure throws a RequestError, with the `error` of the server's JSON if there is one.
 * @param {string} url
 * @param {RequestInit} [options]
 */
export async function request(url, options = {}) {
  const headers = new Headers(options.headers);
  headers.set("X-CSRFToken", meta("csrf-token"));
  const response = await fetch(url, { ...options, headers }).catch((error) => {
    if (options.signal?.aborted) throw error;
    throw new RequestError(gettext("The server cannot be reached. Check your connection."), 0);
  });
  if (response.redirected && new URL(response.url).searchParams.has("next")) {
    throw new RequestError(gettext("You are logged out. Reload the page and log in."), LOGGED_OUT);
  }
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  throw new RequestError(body.error ?? gettext("Something went wrong. Reload the page and try again."), response.status);
}

/** @param {string} url @param {RequestInit} [options] @returns {Promise<any>} */
export async function getJson(url, options) {
  return (await request(url, options)).json();
}

/** @param {string} url @param {unknown} [value] @returns {Promise<any>} */
export function postJson(url, value = {}) {
  return getJson(url, { method: "POST", body: JSON.stringify(value), headers: { "Content-Type": "application/json" } });
}
