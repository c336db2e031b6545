/** The drop zone on a corpus's Files page. */

import { find, pageData } from "../shared/dom.js";
import { request } from "../shared/http.js";
import { gettext, ngettext } from "../shared/text.js";
import { chosenFiles, droppedFiles } from "./dropped.js";
import { Uploader } from "./uploader.js";

const FAILURES_SHOWN = 5;
const FILE_COST_BYTES = 50_000; // handling a file takes about as long as sending this much

const zone = find("#drop-zone", HTMLElement);
const progress = find("#upload-progress", HTMLElement);
const uploader = new Uploader(zone.dataset.uploads ?? "", pageData("upload-limits"), showProgress);
const megabytes = new Intl.NumberFormat(document.documentElement.lang, { style: "unit", unit: "megabyte", maximumFractionDigits: 0 });
/** @type {import("./uploader.js").Upload[]} */
let uploads = [];

for (const input of zone.querySelectorAll("input")) {
  input.addEventListener("change", () => {
    if (input.files?.length) add(chosenFiles(input.files));
    input.value = "";
  });
}
// The whole page takes a drop, since a miss would make the browser leave it to show the file.
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  zone.classList.add("over");
});
document.addEventListener("dragleave", () => zone.classList.remove("over"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  zone.classList.remove("over");
  if (event.dataTransfer && !isBusy()) add(droppedFiles(event.dataTransfer));
});
addEventListener("beforeunload", (event) => isBusy() && event.preventDefault());

/** @param {import("./dropped.js").Found[] | Promise<import("./dropped.js").Found[]>} files */
async function add(files) {
  uploads = [];
  say("");
  setBusy(true);
  const done = await send(files).catch((error) => say(error.message, "error"));
  setBusy(false);
  if (done) location.reload();
}

/** @param {Parameters<typeof add>[0]} files @returns {Promise<boolean | void>} whether all went well */
async function send(files) {
  uploads = await uploader.begin(await files);
  if (!uploads.length) return say(gettext("There is nothing new here: the corpus has these files already."));
  if (!mayReplace(uploads.filter((upload) => upload.taken))) return check({ discard: "" });
  await uploader.send(uploads);
  const failures = uploads.filter((upload) => upload.error);
  await check({});
  if (!failures.length) return true;
  const heading = ngettext("%(count)s file was not sent.", "%(count)s files were not sent.", failures.length);
  const lines = failures.slice(0, FAILURES_SHOWN).map(({ path, error }) => `${path}: ${error}`);
  say([heading, ...lines, gettext("Add the same files again to go on.")].join("\n"), "error");
}

/** @param {Record<string, string>} fields */
async function check(fields) {
  await request(zone.dataset.check ?? "", { method: "POST", body: new URLSearchParams(fields) });
  return true;
}

/** @param {import("./uploader.js").Upload[]} taken */
function mayReplace(taken) {
  if (!taken.length) return true;
  return confirm(
    ngettext(
      "The corpus already has %(path)s. A label file will be replaced; a recording will not. Go on?",
      "The corpus already has %(count)s of these names, such as %(path)s. Label files will be replaced; recordings will not. Go on?",
      taken.length,
      { path: taken[0].path },
    ),
  );
}

function showProgress() {
  let [received, size, done] = [0, 0, 0];
  for (const upload of uploads) {
    received += upload.received;
    size += upload.file.size;
    done += Number(upload.complete);
  }
  const bar = find("progress", HTMLProgressElement, progress);
  bar.value = (received + done * FILE_COST_BYTES) / (size + uploads.length * FILE_COST_BYTES || 1);
  let text = gettext("Sent %(done)s of %(files)s files, %(received)s of %(size)s", {
    done,
    files: uploads.length,
    received: megabytes.format(received / 2 ** 20),
    size: megabytes.format(size / 2 ** 20),
  });
  if (!uploads.length) text = gettext("Listing the files…");
  if (uploader.offline) text = gettext("The connection is lost. The upload goes on when it is back.");
  find("p", HTMLElement, progress).textContent = text;
}

function isBusy() {
  return zone.ariaBusy === "true";
}

/** @param {boolean} busy */
function setBusy(busy) {
  zone.ariaBusy = String(busy);
  find("#choosers", HTMLElement).hidden = busy;
  progress.hidden = !busy;
  showProgress();
}

/** @param {string} text @param {string} [tone] */
function say(text, tone = "") {
  Object.assign(find("#upload-message", HTMLElement), { textContent: text, className: `notice ${tone}`, hidden: !text });
}
