/** The evaluation report's figures: error histograms, and a Bland-Altman plot for each method. */

import { figure, openFrameOnClick } from "../dashboards/figures.js";
import { find, pageData } from "../shared/dom.js";
import { seriesColour } from "../shared/plots.js";
import { gettext } from "../shared/text.js";

/** @typedef {{name: string, counts: number[], means: number[], differences: number[], frames: number[][], limits: number[]}} Method */

/** @type {{methods: Method[], bins: number[], meanRange: number[], errorRange: number[], recordingUrl: string}} */
const data = pageData("figures");
const DASHES = ["dot", "solid", "dash", "dashdot", "longdash"];

/** The baseline comes first, and has the colour of raw values everywhere else. @param {number} index */
function colour(index) {
  return seriesColour([1, 0][index] ?? index);
}

function drawHistograms() {
  const traces = data.methods.map(({ name, counts }, index) => ({
    name,
    x: data.bins,
    y: counts,
    mode: "lines",
    fill: "tozeroy",
    fillcolor: `${colour(index)} 10%`,
    line: { shape: "hvh", color: colour(index), dash: DASHES[index % DASHES.length] },
  }));
  return figure(find("#histograms", HTMLElement), traces, {
    showlegend: true,
    hovermode: "x",
    xaxis: { title: { text: gettext("Method minus truth (mm)") } },
    yaxis: { title: { text: gettext("Frames") } },
  });
}

/** @param {Method} method @param {number} index */
async function drawAgreement({ name, means, differences, frames, limits }, index) {
  const across = { xref: "paper", x0: 0, x1: 1, type: "line" };
  const points = {
    mode: "markers",
    x: means,
    y: differences,
    customdata: frames,
    marker: { color: colour(index), size: 6, opacity: 0.55 },
    hovertemplate: "%{x:.1f} mm, %{y:+.2f} mm<extra></extra>",
  };
  const chart = await figure(find(`#agreement-${index}`, HTMLElement), [points], {
    hovermode: "closest",
    xaxis: { title: { text: gettext("Mean of method and truth (mm)") }, range: [...data.meanRange] },
    yaxis: { title: { text: gettext("Method minus truth (mm)") }, range: [...data.errorRange] },
    shapes: limits.map((y, line) => ({ ...across, y0: y, y1: y, line: { color: "var(--text)", width: 1, dash: line ? "dash" : "solid" } })),
  });
  openFrameOnClick(chart, data.recordingUrl, name);
}

if (data.bins.length) await Promise.all([drawHistograms(), ...data.methods.map(drawAgreement)]);
