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
 * @property {number} class
 * @property {number} detail
 * @property {number} run
 */

/** @typedef {ChartedPause & Class} Pause */

/** @typedef {{reason: "stop" | "stall", at: number, duration: number, label: string, sentence: string, run: number}} Holdup */
/** @typedef {Pause | Holdup} Mark */

/** @typedef {"level" | "peak" | "context" | "landmark" | "aside"} Style */
/** @typedef {{name: string, unit: string, style: Style, gaps: number[], lengths: number[], values: number[]}} Line */
/** @typedef {{id: string, title: string, limit: number, lines: Line[]}} Track */

/** @typedef {{from: number, to: number}} Stretch */

/**
 * @typedef {object} Axis
 * @property {[seconds: number, nanos: number]} start
 * @property {Stretch[]} periods
 * @property {(Stretch & {kind: "lost" | "partly lost" | "unfinished"})[]} losses
 * @property {(Stretch & {name: string})[]} runs
 * @property {boolean} damaged
 */

/** @typedef {Axis & {classes: Class[], pauses: ChartedPause[], holdups: Holdup[], tracks: Track[], packSize: number}} ReportData */

/** @typedef {{profiles: {name: string, title: string}[], first: string, from: string, to: string, tail: string}} CodeData */

/**
 * @typedef {object} Graph
 * @property {string} unit
 * @property {boolean} byCount
 * @property {string} noun
 * @property {number} step
 * @property {string[]} notes
 * @property {boolean} merged
 * @property {string[]} names
 * @property {number[]} owners
 * @property {number[]} depths
 * @property {number[]} frames
 * @property {[site: number, method: number, type: number, line: number][]} places
 * @property {{nodes: number[], places: number[]}} stacks
 * @property {{steps: number[], stacks: number[], counts: number[], amounts: number[]}} cells
 * @property {[cell: number, further: number, head: number, tail: number, isBatch: number][]} long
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
