/** Plotly charts in the site's colours. Plotly's script is fetched when the first chart is drawn. */

import { meta } from "./dom.js";

const SERIES_COLOURS = 8; // --series-1 to --series-8 in base.css
/** Keys whose strings Plotly would read as markup. */
const TEXT_KEYS = new Set(["name", "text", "hovertext", "ticktext", "customdata", "label", "labels", "x", "y", "categoryarray"]);
const CONFIG = {
  responsive: true,
  displaylogo: false,
  showSendToCloud: false,
  modeBarButtons: [["zoom2d", "pan2d", "resetScale2d", "toImage"]],
};

/** @type {Promise<unknown> | undefined} */
let loading;
/** @type {Map<HTMLElement, () => Promise<any>>} */
const redraws = new Map();

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  for (const [element, redraw] of redraws) {
    if (element.isConnected) redraw();
    else redraws.delete(element);
  }
});

/**
 * Draw or update a chart, and keep it in step with light and dark.
 *
 * Any colour may be a site colour, as in `"var(--accent)"`, or with an opacity, `"var(--series-2) 20%"`.
 * Names, labels and other text are shown as typed; only `hovertemplate` takes markup, and "\n" breaks a line.
 * @param {HTMLElement} element
 * @param {object[]} traces
 * @param {object} [layout]
 * @param {object} [config]
 * @returns {Promise<any>} the element, which now has Plotly's `on`
 */
export async function plot(element, traces, layout = {}, config = {}) {
  const draw = () =>
    Plotly.react(element, prepare(traces), prepare({ template: template(), ...layout }), { ...CONFIG, ...config });
  redraws.set(element, draw);
  await (loading ??= loadPlotly());
  return draw();
}

/** The colour of the nth series, counting from 0. @param {number} index */
export function seriesColour(index) {
  return `var(--series-${(index % SERIES_COLOURS) + 1})`;
}

/** The present value of a site colour, for canvases and direct Plotly calls. @param {string} name such as "--accent" */
export function cssValue(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}

/** Makes users' text safe inside a `hovertemplate`. @param {string} text */
export function plainText(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll("\n", "<br>");
}

function loadPlotly() {
  return new Promise((resolve, reject) => {
    document.head.append(
      Object.assign(document.createElement("script"), { src: meta("plotly-url"), onload: resolve, onerror: reject }),
    );
  });
}

/** A copy with text escaped and colours looked up. @param {any} value @param {string} [key] @returns {any} */
function prepare(value, key = "") {
  if (typeof value === "string") return TEXT_KEYS.has(key) ? plainText(value) : resolveColour(value);
  if (Array.isArray(value)) return value.map((item) => prepare(item, key));
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, prepare(item, name)]));
}

/** @param {string} value */
function resolveColour(value) {
  const [, name, percent] = /^var\((--[\w-]+)\)(?: (\d+)%)?$/.exec(value) ?? [];
  if (!name) return value;
  if (!percent) return cssValue(name);
  const channels = [1, 3, 5].map((start) => parseInt(cssValue(name).slice(start, start + 2), 16));
  return `rgba(${channels},${Number(percent) / 100})`;
}

function template() {
  const axis = {
    gridcolor: "var(--border)",
    linecolor: "var(--border)",
    zerolinecolor: "var(--border-strong)",
    tickfont: { color: "var(--muted)" },
    title: { standoff: 10 },
    automargin: true,
  };
  return {
    layout: {
      font: { family: "var(--font)", size: 13, color: "var(--text)" },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      colorway: Array.from({ length: SERIES_COLOURS }, (_, index) => seriesColour(index)),
      margin: { t: 28, r: 12, b: 44, l: 48 },
      legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
      hoverlabel: { bgcolor: "var(--surface)", bordercolor: "var(--border-strong)", font: { color: "var(--text)" } },
      modebar: { bgcolor: "rgba(0,0,0,0)", color: "var(--muted)", activecolor: "var(--accent)" },
      xaxis: axis,
      yaxis: axis,
    },
  };
}
