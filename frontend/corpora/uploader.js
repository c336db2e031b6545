/** Sends files in chunks. It waits out a lost connection, and goes on from whatever the server already has. */

import { RequestError, getJson, postJson } from "../shared/http.js";

const FILES_AT_ONCE = 3; // hides the round trip on small files
const RETRY_MS = 2000;
const PASSING_FAULTS = new Set([0, 502, 503, 504]); // no connection, or a proxy that finds no server

/** @typedef {import("./dropped.js").Found} Found */
/** @typedef {Found & {id: number, received: number, complete: boolean, taken: boolean}} Upload */
/** @typedef {{chunkBytes: number, maxOffers: number}} Limits */

export class Uploader {
  offline = false;

  /** @param {string} url @param {Limits} limits @param {() => void} onProgress */
  constructor(url, limits, onProgress) {
    this.url = url;
    this.limits = limits;
    this.onProgress = onProgress;
  }

  /** The files that the corpus does not have yet. @param {Found[]} files @returns {Promise<Upload[]>} */
  async begin(files) {
    const uploads = [];
    for (let start = 0; start < files.length; start += this.limits.maxOffers) {
      const batch = files.slice(start, start + this.limits.maxOffers);
      const offers = batch.map(({ path, file }) => [path, file.size, file.lastModified]);
      const answer = await this.#persist(() => postJson(this.url, offers));
      uploads.push(...batch.flatMap((found, i) => (answer.uploads[i] ? [{ ...found, ...answer.uploads[i] }] : [])));
    }
    return uploads;
  }

  /** One file's fault does not stop the rest. @param {Upload[]} uploads @returns {Promise<[Upload, Error][]>} */
  async send(uploads) {
    /** @type {[Upload, Error][]} */
    const failures = [];
    const queue = uploads.values();
    const lane = async () => {
      for (const upload of queue) await this.#sendOne(upload).catch((error) => failures.push([upload, error]));
    };
    await Promise.all(Array.from({ length: FILES_AT_ONCE }, lane));
    return failures;
  }

  /** @param {Upload} upload */
  async #sendOne(upload) {
    while (!upload.complete) {
      // Read first, or a file that cannot be read would look like a lost connection.
      const body = await upload.file.slice(upload.received, upload.received + this.limits.chunkBytes).arrayBuffer();
      const url = `${this.url}${upload.id}/${upload.received}/`;
      Object.assign(upload, await this.#persist(() => getJson(url, { method: "PUT", body })));
      this.onProgress();
    }
  }

  /** @template T @param {() => Promise<T>} attempt @returns {Promise<T>} */
  async #persist(attempt) {
    for (;;) {
      try {
        const answer = await attempt();
        this.offline = false;
        return answer;
      } catch (error) {
        if (!(error instanceof RequestError && PASSING_FAULTS.has(error.status))) throw error;
        this.offline = true;
        this.onProgress();
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }
}
