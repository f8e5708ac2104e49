// The spans of one pause, sorted into lanes and laid out from top to bottom.
import { clamp, largestOf } from "./format.js";

/** @typedef {import("./data.js").Detail} Detail */
/** @typedef {import("./data.js").Phase & {thread: string, worker: number, depth: number, from: number, to: number}} Span */

/**
 * @typedef {object} Lane
 * @property {string} name
 * @property {Span[]} spans by start, parents first
 * @property {number} top
 * @property {number} height
 * @property {number[]} edges of its rows, one row to a depth, from the top of the canvas
 * @property {boolean} isWorker
 * @property {boolean} isCulprit
 */

export const rulerHeight = 20;
const busyHeight = 30;
const mostLanes = 1024;

/**
 * @param {Detail} detail
 * @param {import("./data.js").PackedSpan[]} [packed]
 * @returns {Span[]}
 */
export function unpackSpans({ phases = [], threads = [] }, packed = []) {
  return packed.map(([phase, thread, worker, depth, from, duration]) => (
    { ...phases[phase], thread: threads[thread], worker, depth, from, to: from + duration }
  ));
}

/**
 * Reports whether a span is an outermost stretch of work, as opposed to waiting.
 * @param {Span} span
 */
export function isWork(span) {
  return span.depth === 0 && span.role !== "wait" && span.role !== "late";
}

/**
 * Returns the stretches of a pause that none of the spans covers.
 * @param {Span[]} spans
 * @param {number} duration
 */
export function gapsBetween(spans, duration) {
  const gaps = [];
  let now = 0;
  for (const { from, to } of spans.filter((s) => s.role !== "late").sort((a, b) => a.from - b.from)) {
    if (from > now) gaps.push({ from: now, to: from });
    now = Math.max(now, to);
  }
  return now < duration ? [...gaps, { from: now, to: duration }] : gaps;
}

export class Layout {
  /** @type {Lane[]} */
  lanes = [];
  height = rulerHeight;
  /**
   * The strip that counts the workers at work, if there are several.
   * @type {{top: number, height: number} | undefined}
   */
  busy;

  /**
   * @param {{label: string, duration: number}} pause
   * @param {Detail} detail
   * @param {boolean} byThread
   */
  constructor(pause, detail, byThread) {
    this.spans = unpackSpans(detail, detail.spans);
    this.gaps = this.spans.length > 0 ? gapsBetween(this.spans, pause.duration) : [];
    const groups = [...Map.groupBy(this.spans, (s) => (byThread ? s.thread || "(no thread)" : `worker ${s.worker}`))];
    const collator = new Intl.Collator("en", { numeric: true });
    groups.sort(([a], [b]) => collator.compare(a, b));
    this.workers = new Set(this.spans.map((s) => s.worker)).size;
    this.omitted = Math.max(groups.length - mostLanes, 0);

    /** @type {Span} */
    const whole = { name: pause.label, role: "step", thread: "", worker: -1, depth: 0, from: 0, to: pause.duration };
    const steps = unpackSpans(detail, detail.steps).map((s) => ({ ...s, worker: -1, depth: s.depth + 1 }));
    if (steps.length > 0 || groups.length === 0) {
      // With workers' lanes the ruler already shows the whole.
      const spans = groups.length > 0 ? steps.map((s) => ({ ...s, depth: s.depth - 1 })) : [whole, ...steps];
      const rows = Math.min(largestOf(spans, (s) => s.depth), 5) + 1;
      this.#add("steps", spans, Array(rows).fill(groups.length > 0 ? 15 : 22), 5, false);
    }
    if (this.workers > 1) {
      this.busy = { top: this.height, height: busyHeight - 6 };
      this.height += busyHeight;
    }

    const nested = Math.min(largestOf(this.spans, (s) => s.depth), 3);
    const [outer, inner, space] = groups.length <= 8 ? [20, 13, 5] : groups.length <= 24 ? [14, 4, 3] : [7, 2, 1];
    const rows = [nested > 0 ? outer : outer + Math.min(inner, 4), ...Array(nested).fill(inner)];
    for (const [name, spans] of groups.slice(0, mostLanes)) {
      spans.sort((a, b) => a.from - b.from || a.depth - b.depth);
      this.#add(name, spans, rows, space, true).isCulprit = !byThread && detail.culprit >= 0 && spans[0].worker === detail.culprit;
    }
  }

  /**
   * @param {string} name
   * @param {Span[]} spans
   * @param {number[]} rows their heights
   * @param {number} space
   * @param {boolean} isWorker
   */
  #add(name, spans, rows, space, isWorker) {
    const top = this.height;
    const edges = [top, ...rows.map((height) => (this.height += height))];
    this.height += space;
    const lane = { name, spans, top, height: this.height - top, edges, isWorker, isCulprit: false };
    this.lanes.push(lane);
    return lane;
  }
}

/**
 * Returns the row of a span. The last row takes all that are deeper.
 * @param {Lane} lane
 * @param {Span} span
 */
export function rowOf(lane, span) {
  return clamp(span.depth, 0, lane.edges.length - 2);
}

/**
 * Returns the span of a lane at a time and height, allowing some slack in time.
 * Where a nested row is empty, the span above counts.
 * @param {Lane} lane
 * @param {number} time
 * @param {number} slack
 * @param {number} y
 */
export function spanAt(lane, time, slack, y) {
  let best;
  let least = Infinity;
  for (const span of lane.spans) {
    const row = rowOf(lane, span);
    const distance = Math.max(span.from - time, time - span.to, 0) / slack;
    if (distance > 1 || lane.edges[row] > y) continue;
    const rank = distance - 2 * row + (span.role === "late" ? 1 : 0);
    if (rank <= least) [best, least] = [span, rank];
  }
  return best;
}
