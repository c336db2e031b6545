/** Curves over a stretch of time, with a cursor that moves without redrawing them. A click or a drag seeks. */

import { find } from "../shared/dom.js";
import { gettext } from "../shared/text.js";
import { CORRECTED, RAW, figure } from "./figures.js";

/** `.time-area` in dashboards.css lies between the same side margins. */
const MARGIN = { l: 48, r: 12, t: 8, b: 28, autoexpand: false };

export class Timeline {
  span = [0, 1];

  /** @param {HTMLElement} element @param {(time: number) => void} seek */
  constructor(element, seek) {
    this.element = element;
    this.area = find(".time-area", HTMLElement, element);
    this.cursor = find(".cursor", HTMLElement, element);
    /** @param {PointerEvent} event */
    const follow = (event) => {
      if (event.buttons !== 1) return;
      const { left, width } = this.area.getBoundingClientRect();
      const share = Math.max(0, Math.min((event.clientX - left) / width, 0.9999));
      seek(this.span[0] + share * (this.span[1] - this.span[0]));
    };
    this.area.addEventListener("pointerdown", follow);
    this.area.addEventListener("pointermove", follow);
  }

  /** A above B, each raw and corrected. @param {import("./player.js").Part} part */
  drawPart({ span, times, values }) {
    /** @param {string} name @param {string} yaxis */
    const pair = (name, yaxis) => [
      { x: times, y: values[`raw_${name}`], yaxis, mode: "lines", line: { color: RAW, width: 1.5, dash: "dot" } },
      { x: times, y: values[name], yaxis, mode: "lines", line: { color: CORRECTED, width: 2 } },
    ];
    return this.#draw(span, [...pair("a_mm", "y2"), ...pair("b_mm", "y")], {
      yaxis: { ...axis(gettext("B (mm)")), domain: [0, 0.47] },
      yaxis2: { ...axis(gettext("A (mm)")), domain: [0.53, 1] },
    });
  }

  /** The whole recording's greatest aperture, stretch by stretch. @param {{times: number[], b_mm: number[], span: number[]}} overview */
  drawOverview({ span, times, b_mm }) {
    const trace = { x: times, y: b_mm, mode: "lines", line: { color: CORRECTED, width: 1 } };
    return this.#draw(span, [trace], { yaxis: { ...axis("B"), nticks: 2 } });
  }

  /** @param {[number, number, string, boolean][]} labels each one's start, end and text, and whether it is a vowel */
  drawLabels(labels) {
    const boxes = labels.map(([start, end, text, isVowel]) => {
      const box = Object.assign(document.createElement("span"), { textContent: text, title: text });
      box.classList.toggle("vowel", isVowel);
      box.style.left = `${this.#percent(start)}%`;
      box.style.width = `${this.#percent(end) - this.#percent(start)}%`;
      return box;
    });
    find(".tier", HTMLElement, this.element).replaceChildren(...boxes);
  }

  /** @param {number} time */
  moveCursor(time) {
    this.cursor.style.left = `${this.#percent(time)}%`;
  }

  /** @param {number} time */
  #percent(time) {
    return Math.max(0, Math.min(100, (100 * (time - this.span[0])) / (this.span[1] - this.span[0])));
  }

  /** @param {number[]} span @param {object[]} traces @param {object} axes */
  #draw(span, traces, axes) {
    this.span = span;
    const xaxis = { range: [...span], automargin: false, zeroline: false, ticksuffix: " s" };
    const layout = { ...axes, xaxis, margin: MARGIN, showlegend: false };
    return figure(find(".plot", HTMLElement, this.element), traces, layout, { staticPlot: true });
  }
}

/** @param {string} text */
function axis(text) {
  return { title: { text, standoff: 4 }, rangemode: "tozero", automargin: false };
}
