/** The charts of the summary and progress pages. */

import { pageData } from "../shared/dom.js";
import { plot, seriesColour } from "../shared/plots.js";
import { gettext } from "../shared/text.js";
import { regionShape } from "./regions.js";

/** @typedef {{hits: number, misses: number, scored: number}} Counts */
/** @typedef {{target: import("./types.js").Target, vowels: string[], shapes: {ipa: string, a: number, b: number, outcome: string}[]}} Group */

const DAY_MS = 24 * 3600 * 1000;
const LEAST_DAYS_SHOWN = 7;
const FIXED = { fixedrange: true }; // so that a finger on a chart scrolls the page
const NO_TOOLS = { displayModeBar: false };

/** @param {HTMLElement} element @param {(Counts & {day: string})[]} days */
function drawDays(element, days) {
  const scored = days.filter((day) => day.scored);
  const lastMs = Date.parse(days[days.length - 1].day);
  const firstMs = Math.min(Date.parse(days[0].day), lastMs - (LEAST_DAYS_SHOWN - 1) * DAY_MS);
  const trace = {
    x: scored.map(({ day }) => day),
    y: scored.map(({ hits, scored }) => hits / scored),
    hovertext: scored.map(({ hits, scored }) => gettext("%(hits)s of %(scored)s", { hits, scored })),
    hoverinfo: "x+text",
    mode: "lines+markers",
    marker: { size: scored.length > 40 ? 5 : 11 },
  };
  const range = [firstMs - DAY_MS / 2, lastMs + DAY_MS / 2].map((ms) => new Date(ms).toISOString());
  const xaxis = { ...FIXED, type: "date", range, tickformat: { fr: "%d/%m", ja: "%-m/%-d" }[document.documentElement.lang] ?? "%e %b", nticks: 7, showgrid: false };
  const yaxis = { ...FIXED, range: [-0.06, 1.06], dtick: 0.25, tickformat: ".0%", title: { text: gettext("Share matched") } };
  return plot(element, [trace], { xaxis, yaxis }, NO_TOOLS);
}

/** @param {HTMLElement} element @param {(Counts & {ipa: string, example: string})[]} vowels */
function drawVowels(element, vowels) {
  const bars = { type: "bar", orientation: "h", y: vowels.map(({ ipa, example }) => `/${ipa}/ ${example} `), width: Math.min(0.65, vowels.length / 7) };
  const striped = { color: "var(--series-2) 25%", pattern: { shape: "/", fgcolor: "var(--series-2)", solidity: 0.15 } };
  const traces = [
    { ...bars, name: gettext("Matched"), x: vowels.map(({ hits }) => hits), marker: { color: "var(--accent)" } },
    { ...bars, name: gettext("Not yet"), x: vowels.map(({ misses }) => misses), marker: striped },
  ];
  const most = Math.max(...vowels.map(({ scored }) => scored));
  const xaxis = { ...FIXED, title: { text: gettext("Tries") }, ...(most < 8 && { dtick: 1 }) };
  const yaxis = { ...FIXED, range: [vowels.length - 0.5, -0.5] };
  return plot(element, traces, { barmode: "stack", legend: { traceorder: "normal" }, xaxis, yaxis }, NO_TOOLS);
}

/** @param {HTMLElement} element @param {Record<string, Group>} plane */
function drawPlane(element, plane) {
  const groups = Object.values(plane).map((group, index) => {
    return { ...group, colour: seriesColour(index), name: group.vowels.map((ipa) => `/${ipa}/`).join(" ") };
  });
  const traces = groups.map(({ shapes, colour, name }) => ({
    name,
    mode: "markers",
    x: shapes.map(({ a }) => a),
    y: shapes.map(({ b }) => b),
    text: shapes.map(({ ipa }) => `/${ipa}/`),
    hovertemplate: "%{text} %{x:.0%}, %{y:.0%}<extra></extra>",
    marker: { color: colour, size: 9, line: { width: 2, color: colour }, symbol: shapes.map(({ outcome }) => (outcome === "hit" ? "circle" : "circle-open")) },
  }));
  const shapes = groups.map(({ target, colour, name }) => ({
    ...regionShape(target, colour),
    label: { text: name, textposition: "top center", font: { color: colour } },
  }));
  const held = groups.flatMap((group) => group.shapes);
  /** @param {string} text @param {number} most */
  const axis = (text, most) => ({ ...FIXED, title: { text }, tickformat: ".0%", range: [0, most + 0.05] });
  const xaxis = axis(gettext("Width (A)"), Math.max(1.15, ...held.map(({ a }) => a)));
  const yaxis = axis(gettext("Opening (B)"), Math.max(0.75, ...held.map(({ b }) => b)));
  return plot(element, traces, { shapes, xaxis, yaxis, showlegend: false }, NO_TOOLS);
}

const data = pageData("charts-data");
for (const [name, draw] of Object.entries({ days: drawDays, vowels: drawVowels, plane: drawPlane })) {
  const element = document.getElementById(`${name}-chart`);
  if (element) draw(element, data[name]);
}
