/** Runs side by side. */

import { figure, seriesSymbol } from "../dashboards/figures.js";
import { find, pageData } from "../shared/dom.js";
import { seriesColour } from "../shared/plots.js";
import { gettext } from "../shared/text.js";
import { drawCurves, SHARE_AXIS } from "./curves.js";

/** @type {{name: string, split: string, curve: import("./curves.js").Point[], balanced_accuracy: number, balanced_accuracy_interval: number[]}[]} */
const runs = pageData("figures");

const points = runs.map(({ name, split, balanced_accuracy: score, balanced_accuracy_interval: [low, high] }, index) => ({
  x: [score],
  y: [`${name}\n${split.replaceAll(", ", ",\n")}`],
  mode: "markers",
  marker: { color: seriesColour(index), symbol: seriesSymbol(index), size: 10 },
  error_x: { array: [high - score], arrayminus: [score - low], color: seriesColour(index) },
  hovertemplate: "%{x:.1%}<extra></extra>",
}));

find("#print", HTMLElement).addEventListener("click", () => print());
await figure(find("#accuracies", HTMLElement), points, { showlegend: false, xaxis: SHARE_AXIS, yaxis: { autorange: "reversed" } });
await drawCurves(
  find("#curves", HTMLElement),
  runs.map(({ name, curve }) => ({ name, curve, score: "balanced_accuracy" })),
  gettext("Balanced accuracy"),
);
