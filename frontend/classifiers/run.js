/** One run's figures: its learning curve and, for a network, how training went. */

import { figure } from "../dashboards/figures.js";
import { find, pageData } from "../shared/dom.js";
import { gettext } from "../shared/text.js";
import { drawCurves, SHARE_AXIS } from "./curves.js";

/** @type {{curve: import("./curves.js").Point[], history: number[][]}} */
const { curve, history } = pageData("figures");

function drawHistory() {
  const x = history.map((_, index) => index + 1);
  const traces = [
    { name: gettext("Accuracy"), x, y: history.map(([, accuracy]) => accuracy), mode: "lines" },
    { name: gettext("Loss"), x, y: history.map(([loss]) => loss), mode: "lines", yaxis: "y2", line: { dash: "dot" } },
  ];
  return figure(find("#history", HTMLElement), traces, {
    xaxis: { title: { text: gettext("Epoch") } },
    yaxis: SHARE_AXIS,
    yaxis2: { overlaying: "y", side: "right", rangemode: "tozero", showgrid: false, tickmode: "auto", title: { text: gettext("Loss") } },
  });
}

find("#print", HTMLElement).addEventListener("click", () => print());
await drawCurves(
  find("#curve", HTMLElement),
  [
    { name: gettext("Accuracy"), curve, score: "accuracy" },
    { name: gettext("Balanced accuracy"), curve, score: "balanced_accuracy" },
  ],
  gettext("On the tested tokens"),
);
if (history.length) await drawHistory();
