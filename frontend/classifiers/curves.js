/** Learning curves, as one run's report and the comparison of runs both draw them. */

import { figure, seriesSymbol } from "../dashboards/figures.js";
import { seriesColour } from "../shared/plots.js";
import { gettext } from "../shared/text.js";

/** @typedef {{training_tokens: number, accuracy: number, balanced_accuracy: number}} Point */

export const SHARE_AXIS = { range: [0, 1.03], tickformat: ".0%" };

/** @param {HTMLElement} element @param {{name: string, curve: Point[], score: keyof Point}[]} lines @param {string} title */
export function drawCurves(element, lines, title) {
  const traces = lines.map(({ name, curve, score }, index) => ({
    name,
    x: curve.map((point) => point.training_tokens),
    y: curve.map((point) => point[score]),
    mode: "lines+markers",
    marker: { color: seriesColour(index), symbol: seriesSymbol(index), size: 8 },
  }));
  return figure(element, traces, {
    showlegend: true,
    xaxis: { title: { text: gettext("Tokens trained on") }, rangemode: "tozero" },
    yaxis: { ...SHARE_AXIS, hoverformat: ".1%", title: { text: title } },
  });
}
