/** Draws each element that has `data-chart`, from the JSON that its `data-from` names. */

import { pageData } from "../shared/dom.js";
import { plot } from "../shared/plots.js";
import { gettext } from "../shared/text.js";
import { instead, plane } from "./shape-charts.js";
import { accuracy, distance, unmeasured, weeks } from "./time-charts.js";

/** @type {Record<string, (data: any) => {traces: object[], layout: object} | null>} */
const FIGURES = {
  probes: (data) => accuracy(data, true),
  practice: (data) => accuracy(data, false),
  distance,
  unmeasured,
  weeks,
  plane,
  instead,
};

for (const element of document.querySelectorAll("div")) {
  const { chart, from = "" } = element.dataset;
  if (!chart) continue;
  const figure = FIGURES[chart](pageData(from));
  if (figure) plot(element, figure.traces, figure.layout, { displayModeBar: false });
  else Object.assign(element, { textContent: gettext("None so far.") }).classList.add("no-chart");
}
