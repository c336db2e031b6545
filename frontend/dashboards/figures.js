/** What the corpus pages' figures share. */

import { plot } from "../shared/plots.js";
import { gettext } from "../shared/text.js";

export const RAW = "var(--series-2)";
export const CORRECTED = "var(--series-1)";
/** Seven shapes against eight colours, so that no two of a language's vowels look the same. */
const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "x", "triangle-down", "star"];

/** @param {number} index */
export function seriesSymbol(index) {
  return SYMBOLS[index % SYMBOLS.length];
}

/**
 * Like `plot`. On a page of synthetic data the figure itself says so, since it can be saved as a picture.
 * @param {HTMLElement} element @param {object[]} traces @param {Record<string, any>} layout @param {object} [config]
 */
export function figure(element, traces, layout, config) {
  const corner = { xref: "paper", yref: "paper", x: 1, y: 1, xanchor: "right", yanchor: "top", showarrow: false };
  const mark = { ...corner, text: gettext("Synthetic data"), bgcolor: "var(--warning-soft)", font: { size: 12, color: "var(--warning)" } };
  const annotations = [...(layout.annotations ?? []), ...(element.closest("[data-synthetic]") ? [mark] : [])];
  return plot(element, traces, { ...layout, annotations }, config);
}

/**
 * Clicking a point opens its frame. A point's `customdata` is its recording's id and its time.
 * @param {any} chart what `figure` gave @param {string} address the page of a recording with the id 0 @param {string} method
 */
export function openFrameOnClick(chart, address, method) {
  chart.classList.add("clickable");
  chart.on("plotly_click", (/** @type {any} */ { points }) => {
    const [recording, time] = points[0].customdata ?? [];
    if (recording) location.assign(`${address.replace(/0\/$/, `${recording}/`)}?${new URLSearchParams({ method, t: time })}`);
  });
}
