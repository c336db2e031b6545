/** The preview of a set of targets, over the tokens that they come from. */

import { figure, seriesSymbol } from "../dashboards/figures.js";
import { find, pageData } from "../shared/dom.js";
import { seriesColour } from "../shared/plots.js";
import { gettext } from "../shared/text.js";

/** @typedef {{a: number, b: number, a_radius: number, b_radius: number}} Target */

/** @param {Target} target @param {object} style */
function ellipse({ a, b, a_radius, b_radius }, style) {
  return { type: "circle", x0: a - a_radius, x1: a + a_radius, y0: b - b_radius, y1: b + b_radius, ...style };
}

/** @param {{groups: (Target & {name: string, points: number[][]})[], starters: Target[]}} data */
function drawPlane({ groups, starters }) {
  const traces = groups.map(({ name, points: [x, y] }, index) => ({
    name,
    x,
    y,
    mode: "markers",
    marker: { color: seriesColour(index), symbol: seriesSymbol(index), size: 6, opacity: 0.6 },
  }));
  return figure(find("#plane", HTMLElement), traces, {
    showlegend: true,
    xaxis: { title: { text: gettext("Width A, in resting widths") }, rangemode: "tozero" },
    yaxis: { title: { text: gettext("Height B, in resting widths") }, rangemode: "tozero" },
    shapes: [
      ...starters.map((target) => ellipse(target, { line: { color: "var(--muted)", width: 1, dash: "dot" } })),
      ...groups.map((target, index) => ellipse(target, { line: { color: seriesColour(index) }, fillcolor: `${seriesColour(index)} 12%` })),
    ],
  });
}

if (document.getElementById("figure")) await drawPlane(pageData("figure"));
