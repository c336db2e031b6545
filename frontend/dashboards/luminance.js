/** Liu's figure 9 for the frame on show. It is fetched only while the panel is in sight and the video is at rest. */

import { find } from "../shared/dom.js";
import { getJson } from "../shared/http.js";
import { gettext } from "../shared/text.js";
import { CORRECTED, RAW, figure } from "./figures.js";

const SETTLE_MS = 120; // so that holding an arrow key asks for one frame, not for each

export class LuminancePanel {
  /** @type {number | undefined} */
  #time;
  #timer = 0;
  #inSight = false;

  /** @param {string} url */
  constructor(url) {
    this.url = url;
    this.panel = document.querySelector("#luminance");
    if (!this.panel) return;
    new IntersectionObserver((changes) => {
      this.#inSight = changes[changes.length - 1].isIntersecting;
      if (this.panel?.classList.contains("stale")) this.#fetchSoon();
    }).observe(find(".plot", HTMLElement, this.panel));
  }

  /** @param {number | undefined} time nothing while the video plays */
  showSoon(time) {
    if (time === this.#time) return;
    this.#time = time;
    this.panel?.classList.add("stale");
    this.#fetchSoon();
  }

  #fetchSoon() {
    clearTimeout(this.#timer);
    if (this.#inSight && this.#time !== undefined) this.#timer = setTimeout(() => this.#fetch(), SETTLE_MS);
  }

  async #fetch() {
    const time = this.#time;
    const { curves, note } = await getJson(`${this.url}&t=${time}`).catch((error) => ({ note: error.message }));
    if (time !== this.#time || !this.panel) return;
    find(".note", HTMLElement, this.panel).textContent = note;
    await figure(find(".plot", HTMLElement, this.panel), curves ? traces(curves) : [], layout(curves));
    this.panel.classList.toggle("stale", time !== this.#time);
  }
}

/** @param {any} curves */
function traces(curves) {
  /** @param {string} name @param {number[]} x @param {(number | null)[]} y @param {string} yaxis @param {object} line */
  const curve = (name, x, y, yaxis, line) => ({ name, x, y, yaxis, line, mode: "lines" });
  const all = [
    curve(gettext("Luminance"), curves.y_mm, curves.luminance, "y2", { color: "var(--border-strong)", width: 1 }),
    curve(gettext("Smoothed"), curves.y_mm, curves.smoothed, "y2", { color: "var(--series-3)" }),
    curve(gettext("Derivative"), curves.y_mm, curves.derivative, "y", { color: "var(--series-5)" }),
    curve(gettext("Template"), curves.template_y_mm, curves.template, "y", { color: "var(--series-4)", width: 4, dash: "dot" }),
    curve(gettext("Correlation"), curves.correlation_y_mm, curves.correlation, "y3", { color: "var(--series-6)", dash: "dash" }),
  ];
  return all.filter(({ x }) => x.length);
}

/** Upright lines, with one entry in the legend. @param {string} name @param {(number | null)[]} places @param {object} line */
function rules(name, places, line) {
  const shape = { type: "line", yref: "paper", y0: 0, y1: 1, name, legendgroup: name, line };
  return places.filter((x) => x !== null).map((x, index) => ({ ...shape, x0: x, x1: x, showlegend: index === 0 }));
}

/** @param {any} curves */
function layout(curves) {
  return {
    shapes: curves && [
      ...rules(gettext("Lower lip, raw"), curves.landmarks_mm, { color: RAW, width: 1.5, dash: "dot" }),
      ...rules(gettext("Search start"), [curves.start_mm], { color: "var(--text)", width: 1, dash: "dashdot" }),
      ...rules(gettext("Lower lip, found"), [curves.inner_lower_mm, curves.outer_lower_mm], { color: CORRECTED, width: 2 }),
    ],
    hovermode: "closest",
    legend: { tracegroupgap: 0 },
    xaxis: { title: { text: gettext("Down from mid-lips (mm)") }, zeroline: false },
    yaxis: { title: { text: gettext("Derivative") }, domain: [0, 0.52] },
    yaxis2: { title: { text: gettext("Grey level") }, domain: [0.58, 1] },
    yaxis3: { overlaying: "y", visible: false },
  };
}
