/** Figures of the shapes that were held. */

import { regionShape } from "../practice/regions.js";
import { gettext } from "../shared/text.js";
import { FIXED } from "./time-charts.js";

/** @typedef {import("../practice/types.js").Target} Target */
/** @typedef {{a: number, b: number, target: Target}} Held */

const MARGIN = 0.06;

/** @param {{then: Held[], now: Held[], target: Target}} data */
export function plane({ then, now, target }) {
  if (!then.length) return null;
  /** @param {Held[]} held @param {string} name @param {string} color @param {string} symbol */
  const dots = (held, name, color, symbol) => ({
    ...{ name, mode: "markers", x: held.map(({ a }) => a), y: held.map(({ b }) => b) },
    marker: { color, symbol, size: 9, line: { width: 1.5, color } },
    hovertemplate: "%{x:.0%}, %{y:.0%}<extra></extra>",
  });
  const traces = [dots(then, gettext("Then"), "var(--series-2)", "square-open"), dots(now, gettext("Now"), "var(--accent)", "circle")];
  const first = then[0].target;
  const hasMoved = Object.entries(first).some(([key, value]) => value !== target[/** @type {keyof Target} */ (key)]);
  const shapes = [...(hasMoved ? [regionShape(first, "var(--series-2)")] : []), regionShape(target, "var(--accent)")];
  /** @param {"a" | "b"} key @param {string} text */
  const axis = (key, text) => {
    const edges = [first, target].flatMap((one) => [one[key] - one[`${key}_radius`], one[key] + one[`${key}_radius`]]);
    const values = [...edges, ...[...then, ...now].map((held) => held[key])];
    return { ...FIXED, title: { text }, tickformat: ".0%", range: [Math.max(0, Math.min(...values) - MARGIN), Math.max(...values) + MARGIN] };
  };
  return { traces, layout: { shapes, xaxis: axis("a", gettext("Width (A)")), yaxis: axis("b", gettext("Opening (B)")) } };
}

/** @param {{instead: {name: string, practice: number, probe: number}[]}} data */
export function instead({ instead: rows }) {
  if (!rows.length) return null;
  const bars = { type: "bar", orientation: "h", y: rows.map(({ name }) => `${name} `), width: Math.min(0.65, rows.length / 5) };
  const striped = { color: "var(--series-3) 25%", pattern: { shape: "/", fgcolor: "var(--series-3)", solidity: 0.15 } };
  const traces = [
    { ...bars, name: gettext("Probes"), x: rows.map(({ probe }) => probe), marker: { color: "var(--accent)" } },
    { ...bars, name: gettext("Practice"), x: rows.map(({ practice }) => practice), marker: striped },
  ];
  const xaxis = { ...FIXED, title: { text: gettext("Trials not matched") } };
  return { traces, layout: { barmode: "stack", legend: { traceorder: "normal" }, xaxis, yaxis: { ...FIXED, range: [rows.length - 0.5, -0.5] } } };
}
