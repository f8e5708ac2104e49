// The data in the page. Times are nanoseconds. The Go types of the same names are the source.
import { find } from "./dom.js";

/** @typedef {"roots" | "scan" | "copy" | "references" | "wait" | "late" | "other" | "step"} Role */
/** @typedef {{name: string, role: Role}} Phase */
/** @typedef {[phase: number, thread: number, worker: number, depth: number, offset: number, duration: number]} PackedSpan */

/**
 * @typedef {object} Row
 * @property {number} phase
 * @property {string} [logTitle]
 * @property {number} [depth]
 * @property {boolean} [derived]
 * @property {boolean} [isCount]
 * @property {[min: number, avg: number, max: number, diff: number, sum: number]} figures
 * @property {number} workers
 */

/**
 * @typedef {object} Detail
 * @property {Phase[]} [phases]
 * @property {string[]} [threads]
 * @property {PackedSpan[]} [spans]
 * @property {PackedSpan[]} [steps]
 * @property {Row[]} [rows]
 * @property {number} culprit
 * @property {string[]} [notes]
 */

/** @typedef {{label: string, cause: string, reason: string, advice: string, inferred: boolean}} Class */

/**
 * @typedef {object} ChartedPause
 * @property {string} key
 * @property {number} gcId
 * @property {number} at
 * @property {number} duration
 * @property {string} sentence
 * @property {string} heap
 * @property {[at: number, bytes: number][]} [usage]
 * @property {number} class
 * @property {number} detail
 */

/** @typedef {ChartedPause & Class} Pause */

/**
 * @typedef {object} ReportData
 * @property {number} start
 * @property {[from: number, to: number][]} periods
 * @property {Class[]} classes
 * @property {ChartedPause[]} pauses
 * @property {number} packSize
 */

/**
 * Decodes the compressed JSON in an element.
 * @param {HTMLElement} holder
 * @returns {Promise<unknown>}
 */
export function unpack(holder) {
  const binary = atob(JSON.parse(holder.textContent));
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  const packed = new ReadableStream({
    start(stream) {
      stream.enqueue(bytes);
      stream.close();
    },
  });
  return new Response(packed.pipeThrough(new DecompressionStream("gzip"))).json();
}

export function pageData() {
  return unpack(find("#data"));
}
