/** The recording page: the picture, its contours, the curves and the labels, all at one frame. */

import { find, pageData } from "../shared/dom.js";
import { getJson } from "../shared/http.js";
import { gettext } from "../shared/text.js";
import { LuminancePanel } from "./luminance.js";
import { Player } from "./player.js";
import { Timeline } from "./timeline.js";

const LONG_STEP = 10; // frames, with Shift
const data = pageData("recording");
const screen = data.isStill ? find("#screen", HTMLImageElement) : find("#screen", HTMLVideoElement);
const player = new Player(screen, data);
const stage = find("#stage", HTMLElement);
const failure = find("#failure", HTMLElement);
const curves = timeline("#curves");
const overview = timeline("#overview");
const luminance = new LuminancePanel(data.luminanceUrl);
/** @type {[number, number, string, boolean][]} */
let labels = [];

/** @param {string} selector */
function timeline(selector) {
  const element = document.querySelector(selector);
  return element instanceof HTMLElement ? new Timeline(element, (time) => player.seek(time)) : undefined;
}

/** @param {string} selector @param {string} text */
function write(selector, text) {
  const element = document.querySelector(selector);
  if (element && element.textContent !== text) element.textContent = text;
}

/** @param {string} message */
function showFailure(message) {
  stage.classList.remove("waiting");
  Object.assign(failure, { textContent: message, hidden: false });
}

async function showPart() {
  const { part } = player;
  if (!part) return;
  failure.hidden = true;
  stage.classList.add("waiting");
  find("#contours", SVGSVGElement).setAttribute("viewBox", `0 0 ${part.size.join(" ")}`);
  curves?.drawPart(part);
  curves?.drawLabels((labels = []));
  const found = await getJson(`${data.labelsUrl}?part=${part.index}`).catch((error) => showFailure(error.message));
  if (!found || part !== player.part) return;
  curves?.drawLabels((labels = found.labels));
  showFrame();
}

function showFrame() {
  const { part, offset, time, playing } = player;
  if (!part) return;
  for (const [name, contours] of Object.entries(part.contours)) {
    find(`#contours .${name}`, SVGPolygonElement).setAttribute("points", contours[offset]?.join(" ") ?? "");
  }
  for (const [name, values] of Object.entries(part.values)) write(`#${name}`, values[offset]?.toFixed(1) ?? "–");
  const label = labels.find(([start, end]) => start <= time && time < end)?.[2];
  write("#position", gettext("Frame %(frame)s at %(time)s s", { frame: part.firstFrame + offset, time: time.toFixed(3) }));
  write("#note", [part.notes[offset], label].filter(Boolean).join(" · "));
  write("#play span", playing ? gettext("Pause") : gettext("Play"));
  stage.classList.toggle("playing", playing);
  find("#readout", HTMLElement).ariaLive = playing ? "off" : "polite";
  curves?.moveCursor(time);
  overview?.moveCursor(time);
  for (const field of document.querySelectorAll("input[name=t]")) field.setAttribute("value", String(time));
  luminance.showSoon(playing ? undefined : time);
}

function togglePlay() {
  if (player.playing) player.pause();
  else player.play();
}

/** @param {1 | -1} direction */
function stepToVowel(direction) {
  if (!player.part) return;
  player.pause();
  const { time, part } = player;
  const vowels = labels.filter(([start, end, , isVowel]) => isVowel && (direction > 0 ? start > time : end <= time));
  const vowel = vowels.at(direction > 0 ? 0 : -1);
  player.seek(vowel ? (vowel[0] + vowel[1]) / 2 : part.span[direction > 0 ? 1 : 0] + direction * 1e-3);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const takesKey = event.key === " " ? "select, input, button, summary" : "select, input:not([type=checkbox])";
  if (event.altKey || event.ctrlKey || event.metaKey || target.closest(takesKey)) return;
  const frames = event.shiftKey ? LONG_STEP : 1;
  const action = {
    ArrowLeft: () => player.step(-frames),
    ArrowRight: () => player.step(frames),
    "[": () => stepToVowel(-1),
    "]": () => stepToVowel(1),
    " ": togglePlay,
    Home: () => player.seek(0),
    End: () => player.seek(data.parts * data.partS),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

function connectVideoControls() {
  const speed = find("#speed", HTMLSelectElement);
  const video = /** @type {HTMLVideoElement} */ (screen);
  speed.addEventListener("change", () => (video.defaultPlaybackRate = video.playbackRate = Number(speed.value)));
  find("#play", HTMLButtonElement).addEventListener("click", togglePlay);
  find("#back", HTMLButtonElement).addEventListener("click", () => player.step(-1));
  find("#forward", HTMLButtonElement).addEventListener("click", () => player.step(1));
  document.addEventListener("keydown", onKey);
}

const whole = find("#whole", HTMLInputElement);
const outlines = find("#outlines", HTMLInputElement);
whole.addEventListener("change", () => player.setView(whole.checked ? "whole" : "face"));
outlines.addEventListener("change", () => stage.classList.toggle("bare", !outlines.checked));
screen.addEventListener(data.isStill ? "load" : "loadeddata", () => stage.classList.remove("waiting"));
player.addEventListener("part", showPart);
player.addEventListener("frame", showFrame);
player.addEventListener("failure", (event) => showFailure(/** @type {CustomEvent} */ (event).detail));
if (!data.isStill) connectVideoControls();
overview?.drawOverview(data.overview);
await player.seek(data.startS);
