/** Figures over days and weeks. Each kind of session has its own mark, so that colour is never the only sign. */

import { gettext } from "../shared/text.js";

/** @typedef {{day: string, probe: string, hits: number, scored: number, tried: number, gap: number | null, interval: number[]}} Day */
/** @typedef {{days: Day[], retest: number[] | null, changes: string[], goals: {probes?: number, practice?: number}}} History */

const DAY_MS = 24 * 3600 * 1000;
export const FIXED = { fixedrange: true }; // so that a finger on a chart scrolls the page
const SHARE_AXIS = { ...FIXED, range: [-0.05, 1.05], dtick: 0.25, tickformat: ".0%" };
const KINDS = [
  { probe: "", name: gettext("Practice"), color: "var(--series-3)", symbol: "circle-open", size: 7 },
  { probe: "baseline", name: gettext("Baseline"), color: "var(--series-2)", symbol: "square", size: 9 },
  { probe: "progress", name: gettext("Progress"), color: "var(--accent)", symbol: "diamond", size: 11 },
  { probe: "maintenance", name: gettext("Maintenance"), color: "var(--series-6)", symbol: "triangle-up", size: 11 },
];

/** @param {string} text @param {string} textposition */
const label = (text, textposition) => ({ text, textposition, font: { size: 11, color: "var(--muted)" } });

/** One trace for each kind among the days. @param {Day[]} days @param {(days: Day[], colour: string) => object} fill */
function byKind(days, fill) {
  return KINDS.flatMap(({ probe, name, ...marker }) => {
    const own = days.filter((day) => day.probe === probe);
    const look = { name, mode: "lines+markers", marker, line: { color: marker.color, width: probe ? 2 : 1 } };
    return own.length ? [{ ...look, x: own.map(({ day }) => day), ...fill(own, marker.color) }] : [];
  });
}

/** All of a vowel's charts span the same days, and mark where its target changed. @param {History} history @param {object[]} [shapes] */
function timeLayout({ days, changes }, shapes = []) {
  const times = [...days.map(({ day }) => day), ...changes].map(Date.parse);
  const lastMs = Math.max(...times) + DAY_MS;
  const range = [Math.min(Math.min(...times) - DAY_MS, lastMs - 7 * DAY_MS), lastMs].map((ms) => new Date(ms).toISOString());
  const marks = changes.map((day, index) => ({
    ...{ type: "line", x0: day, x1: day, yref: "paper", y0: 0, y1: 1, line: { color: "var(--muted)", width: 1.5, dash: "dash" } },
    ...(index === changes.length - 1 && { label: { ...label(gettext("Target changed"), "end"), textangle: 0, xanchor: "right", yanchor: "top" } }),
  }));
  const xaxis = { ...FIXED, type: "date", range, tickformat: "%e %b", nticks: 7, showgrid: false };
  const legend = { font: { size: 11 }, x: 1, xanchor: "right" };
  return { xaxis, legend, margin: { l: 40, b: 28 }, showlegend: true, shapes: [...shapes, ...marks] };
}

/** @param {History} history @param {boolean} onProbes */
export function accuracy(history, onProbes) {
  const days = history.days.filter(({ probe, scored }) => scored && Boolean(probe) === onProbes);
  if (!days.length) return null;
  const traces = byKind(days, (own, colour) => ({
    y: own.map(({ hits, scored }) => hits / scored),
    error_y: {
      array: own.map(({ hits, scored, interval }) => interval[1] - hits / scored),
      arrayminus: own.map(({ hits, scored, interval }) => hits / scored - interval[0]),
      ...{ color: `${colour} 40%`, thickness: 1.5, width: 0 },
    },
    hovertext: own.map(({ hits, scored }) => gettext("%(hits)s of %(scored)s", { hits, scored })),
    hoverinfo: "x+text",
  }));
  const goal = history.goals[onProbes ? "probes" : "practice"];
  const line = { type: "line", xref: "paper", x0: 0, x1: 1, y0: goal, y1: goal, line: { color: "var(--success)", width: 1.5, dash: "dot" } };
  return { traces, layout: { ...timeLayout(history, goal ? [{ ...line, label: label(gettext("Goal"), "start") }] : []), yaxis: SHARE_AXIS } };
}

/** @param {History} history */
export function distance(history) {
  const days = history.days.filter(({ gap }) => gap !== null);
  if (!days.length) return null;
  const traces = byKind(days, (own) => ({ y: own.map(({ gap }) => gap), mode: "markers", hovertemplate: "%{x}: %{y:.1%}<extra></extra>" }));
  const [y0, y1] = history.retest ?? [];
  // The band is measured to today's target, so it starts where that did.
  const since = history.changes.at(-1);
  const span = since ? { x0: since, x1: new Date(Date.now() + 2 * DAY_MS).toISOString() } : { xref: "paper", x0: 0, x1: 1 };
  const band = { type: "rect", layer: "below", ...span, y0, y1, fillcolor: "var(--series-2) 14%", line: { width: 0 } };
  const shapes = history.retest ? [{ ...band, label: label(gettext("Retest variation"), "top left") }] : [];
  return { traces, layout: { ...timeLayout(history, shapes), yaxis: { ...FIXED, rangemode: "tozero", tickformat: ".0%" } } };
}

/** @param {History} history */
export function unmeasured(history) {
  const traces = byKind(history.days, (own) => ({
    mode: "markers",
    y: own.map(({ scored, tried }) => 1 - scored / tried),
    hovertext: own.map(({ scored, tried }) => gettext("%(hits)s of %(scored)s", { hits: tried - scored, scored: tried })),
    hoverinfo: "x+text",
  }));
  return { traces, layout: { ...timeLayout({ ...history, changes: [] }), yaxis: SHARE_AXIS } };
}

/** Minutes above, trials below. @param {{week: string, trials: number, seconds: number}[]} rows */
export function weeks(rows) {
  if (!rows.some(({ trials }) => trials)) return null;
  const bars = { type: "bar", x: rows.map(({ week }) => week), width: 5 * DAY_MS, hoverinfo: "x+y" };
  const traces = [
    { ...bars, y: rows.map(({ seconds }) => Math.round(seconds / 6) / 10), marker: { color: "var(--accent)" } },
    { ...bars, y: rows.map(({ trials }) => trials), marker: { color: "var(--series-3)" }, yaxis: "y2" },
  ];
  const ticks = { tick0: rows[0].week, dtick: Math.ceil(rows.length / 5) * 7 * DAY_MS };
  const layout = {
    xaxis: { ...FIXED, type: "date", tickformat: "%e %b", anchor: "y2", showgrid: false, ...ticks },
    yaxis: { ...FIXED, domain: [0.55, 1], title: { text: gettext("Minutes") }, nticks: 4, rangemode: "nonnegative" },
    yaxis2: { ...FIXED, domain: [0, 0.45], title: { text: gettext("Trials") }, nticks: 4 },
    margin: { t: 8, b: 28 },
    showlegend: false,
  };
  return { traces, layout };
}
