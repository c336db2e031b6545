/** The corpus dashboard: the A-B plane before and after correction, and tokens per vowel. */

import { find, pageData } from "../shared/dom.js";
import { plainText, seriesColour } from "../shared/plots.js";
import { gettext } from "../shared/text.js";
import { figure, openFrameOnClick, seriesSymbol } from "./figures.js";

/**
 * @typedef {{a: number[], b: number[], mean: number[], ellipse: number[][]}} Cloud
 * @typedef {{name: string, series: number, frames: number[][], raw: Cloud, corrected: Cloud}} Group
 */

/** @type {{groups: Group[], most: number[], counts: [string, number, number][], recordingUrl: string, method: string}} */
const data = pageData("figures");
const MARGIN = 0.04; // of an axis, so that points at zero are whole
const CROWD = 600; // points, above which they are drawn smaller and fainter

/** @param {Group} group @param {"raw" | "corrected"} side @param {boolean} crowded */
function groupTraces(group, side, crowded) {
  const { a, b, ellipse } = group[side];
  const colour = seriesColour(group.series);
  const shared = { name: group.name, legendgroup: group.name };
  return {
    points: {
      ...shared,
      mode: "markers",
      x: a,
      y: b,
      customdata: group.frames,
      marker: { color: colour, symbol: seriesSymbol(group.series), size: crowded ? 4.5 : 8, opacity: crowded ? 0.25 : 0.7 },
      hovertemplate: `${plainText(group.name)}<br>A %{x:.1f} mm<br>B %{y:.1f} mm<extra></extra>`,
    },
    ellipse: { ...shared, mode: "lines", x: ellipse[0], y: ellipse[1], line: { color: colour, width: 2 }, showlegend: false, hoverinfo: "skip" },
  };
}

/** @param {"raw" | "corrected"} side */
async function drawPlane(side) {
  const crowded = data.groups.reduce((sum, group) => sum + group.frames.length, 0) > CROWD;
  const traces = data.groups.map((group) => groupTraces(group, side, crowded));
  const [aRange, bRange] = data.most.map((most) => [-MARGIN * most, (1 + MARGIN) * most]);
  const chart = await figure(
    find(`#plane-${side}`, HTMLElement),
    [...traces.map(({ points }) => points), ...traces.map(({ ellipse }) => ellipse)],
    {
      xaxis: { title: { text: gettext("Width A (mm)") }, range: aRange },
      yaxis: { title: { text: gettext("Aperture B (mm)") }, range: bRange },
      hovermode: "closest",
      legend: { itemsizing: "constant", tracegroupgap: 0 },
      annotations: data.groups.map((group) => ({
        x: group[side].mean[0],
        y: group[side].mean[1],
        text: group.name,
        showarrow: false,
        font: { family: "var(--font-ipa)", size: 16, weight: 700, color: seriesColour(group.series) },
      })),
    },
  );
  openFrameOnClick(chart, data.recordingUrl, data.method);
}

function drawCounts() {
  const x = data.counts.map(([vowel]) => vowel);
  figure(
    find("#token-counts", HTMLElement),
    [
      { type: "bar", name: gettext("Measured"), x, y: data.counts.map(([, , measured]) => measured) },
      {
        type: "bar",
        name: gettext("Not measured"),
        x,
        y: data.counts.map(([, all, measured]) => all - measured),
        marker: { color: "var(--border-strong)", pattern: { shape: "/" } },
      },
    ],
    {
      barmode: "stack",
      legend: { traceorder: "normal" },
      xaxis: { type: "category", tickangle: 0, tickfont: { family: "var(--font-ipa)", size: 15, color: "var(--text)" } },
      yaxis: { title: { text: gettext("Tokens") } },
    },
  );
}

if (data.counts.length) drawCounts();
if (data.groups.length) await Promise.all([drawPlane("raw"), drawPlane("corrected")]);
