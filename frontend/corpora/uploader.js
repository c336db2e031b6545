/** Sends files in chunks. It waits out a lost connection, and goes on from whatever the server already has. */

import { RequestError, getJson, postJson } from "../shared/http.js";
import { gettext } from "../shared/text.js";

const REQUESTS_AT_ONCE = 2; // one is sent while the other is written
const RETRY_MS = 2000;
const PASSING_FAULTS = new Set([0, 502, 503, 504]); // no connection, or a proxy that finds no server

/** @typedef {import("./dropped.js").Found} Found */
/** @typedef {Found & {id: number, received: number, complete: boolean, taken: boolean, error?: string}} Upload */
/** @typedef {{chunkBytes: number, maxChunks: number, maxOffers: number}} Limits */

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

  /** One file's fault does not stop the rest: it is noted as its `error`. @param {Upload[]} uploads */
  async send(uploads) {
    const groups = this.#groups(uploads.filter(isPending)).values();
    const lane = async () => {
      for (const group of groups) {
        while (group.some(isPending)) await this.#sendChunks(group.filter(isPending));
      }
    };
    await Promise.all(Array.from({ length: REQUESTS_AT_ONCE }, lane));
  }

  /** Small files share a request; a large one is a group of its own. @param {Upload[]} uploads */
  #groups(uploads) {
    /** @type {Upload[][]} */
    const groups = [];
    let bytes = Infinity;
    for (const upload of uploads) {
      bytes += upload.file.size;
      if (bytes > this.limits.chunkBytes || groups.at(-1)?.length === this.limits.maxChunks) {
        groups.push([]);
        bytes = upload.file.size;
      }
      groups.at(-1)?.push(upload);
    }
    return groups;
  }

  /** Sends the next chunk of each. @param {Upload[]} uploads */
  async #sendChunks(uploads) {
    // Read first, or a file that cannot be read would look like a lost connection.
    const chunks = (await Promise.all(uploads.map((upload) => this.#read(upload)))).flat();
    if (!chunks.length) return;
    const listed = chunks.map(({ upload, data }) => `${upload.id}-${upload.received}-${data.byteLength}`);
    const body = joined(chunks.map(({ data }) => data));
    try {
      const answer = await this.#persist(() => getJson(`${this.url}chunks/?chunks=${listed}`, { method: "PUT", body }));
      chunks.forEach(({ upload }, index) => Object.assign(upload, answer.uploads[index]));
    } catch (error) {
      for (const { upload } of chunks) upload.error = /** @type {Error} */ (error).message;
    }
    this.onProgress();
  }

  /** @param {Upload} upload */
  async #read(upload) {
    try {
      const data = await upload.file.slice(upload.received, upload.received + this.limits.chunkBytes).arrayBuffer();
      return [{ upload, data }];
    } catch {
      upload.error = gettext("It cannot be read. It may have been moved or changed.");
      return [];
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

/** @param {Upload} upload */
function isPending(upload) {
  return !upload.complete && !upload.error;
}

/** @param {ArrayBuffer[]} buffers */
function joined(buffers) {
  const whole = new Uint8Array(buffers.reduce((size, buffer) => size + buffer.byteLength, 0));
  let start = 0;
  for (const buffer of buffers) {
    whole.set(new Uint8Array(buffer), start);
    start += buffer.byteLength;
  }
  return whole;
}
