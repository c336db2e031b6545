/** An experiment's chart of recognition by view, and its table of confusions. */

import { find, pageData } from "../shared/dom.js";
import { plot } from "../shared/plots.js";
import { gettext } from "../shared/text.js";

/** @typedef {{show: string, name: string, rate: number, interval: [number, number], confusions: number[][]}} View */

/** @type {{labels: string[], views: View[]}} */
const { labels, views } = pageData("results");
const chosen = find("#view", HTMLSelectElement);

function drawRates() {
  const bars = {
    type: "bar",
    x: views.map(({ name }) => name),
    y: views.map(({ rate }) => rate),
    width: Math.min(0.6, views.length / 8),
    marker: { color: "var(--accent) 60%" },
    error_y: {
      array: views.map(({ rate, interval }) => interval[1] - rate),
      arrayminus: views.map(({ rate, interval }) => rate - interval[0]),
      color: "var(--text)",
    },
    hovertemplate: "%{y:.1%}<extra></extra>",
  };
  const guessing = { type: "line", xref: "paper", x0: 0, x1: 1, y0: 1 / labels.length, y1: 1 / labels.length };
  const line = { line: { dash: "dash", color: "var(--muted)", width: 1.5 }, name: gettext("Guessing"), showlegend: true };
  const yaxis = { fixedrange: true, range: [0, 1.02], tickformat: ".0%", title: { text: gettext("Recognised") } };
  const layout = { xaxis: { fixedrange: true }, yaxis, shapes: [{ ...guessing, ...line }], showlegend: true };
  return plot(find("#rates-chart", HTMLElement), [{ ...bars, showlegend: false }], layout);
}

function drawConfusions() {
  const counted = views.filter(({ show }) => !chosen.value || show === chosen.value);
  const table = find("#matrix", HTMLTableElement);
  /** @param {string} textContent @param {string} scope */
  const heading = (textContent, scope) => Object.assign(document.createElement("th"), { textContent, scope });
  table.replaceChildren();
  const columns = [gettext("Said ↓ Picked →"), ...labels, gettext("None")];
  table.createTHead().insertRow().append(...columns.map((text) => heading(text, "col")));
  const body = table.createTBody();
  labels.forEach((label, said) => {
    const counts = counted[0].confusions[said].map((_, picked) => counted.reduce((sum, view) => sum + view.confusions[said][picked], 0));
    const total = counts.reduce((sum, count) => sum + count);
    const row = body.insertRow();
    row.append(heading(label, "row"));
    counts.forEach((count, picked) => {
      const cell = Object.assign(row.insertCell(), { textContent: count || "", className: picked === said ? "diagonal" : "" });
      cell.style.setProperty("--share", String(count && count / total));
    });
  });
}

chosen.onchange = drawConfusions;
drawConfusions();
drawRates();
