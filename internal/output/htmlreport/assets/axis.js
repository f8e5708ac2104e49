// The time axis of a recording, with long stretches that were not recorded cut short.
import { clamp, formatTime, multiples, timeStep } from "./format.js";

/** @typedef {import("./data.js").Stretch} Stretch */

const day = 86400e9;

/** The share of the axis that stands for a stretch of any length, or of none that is known. */
const cutShare = 1 / 40;

export class RecordedAxis {
  /**
   * The stretches on show, each with the place on the axis where it begins.
   * @type {(Stretch & {place: number})[]}
   */
  pieces = [];

  /**
   * @param {import("./data.js").Axis} data
   * @param {Stretch[]} events that must be on the axis too
   */
  constructor(data, events) {
    this.data = data;
    const byStart = (/** @type {Stretch} */ a, /** @type {Stretch} */ b) => a.from - b.from;
    let recorded = 0;
    let end = -Infinity;
    for (const { from, to } of [...data.periods, ...events].sort(byStart)) {
      recorded += Math.max(to - Math.max(from, end), 0);
      end = Math.max(end, to);
    }
    const cut = Math.max(recorded, 1) * cutShare;
    // A loss gets room even if nothing says how long it is.
    this.losses = data.losses.map((loss) => ({ ...loss, isOpen: loss.to === loss.from, to: loss.to > loss.from ? loss.to : loss.from + cut }));
    for (const { from, to } of [...data.periods, ...events, ...this.losses].sort(byStart)) {
      const last = this.pieces.at(-1);
      if (last && from - last.to <= cut) last.to = Math.max(last.to, to);
      else this.pieces.push({ from, to, place: last ? last.place + last.to - last.from + cut : 0 });
    }
    if (this.pieces.length === 0) this.pieces.push({ from: 0, to: 1, place: 0 });
    this.length = this.placeOf(Infinity);
    /** Times into a joined file mean little, and can be negative. */
    this.showsClock = data.runs.length > 1 || this.pieces[0].from < -1e9;
  }

  /**
   * Returns the last piece that begins at or before a time or a place, or else the first.
   * @param {"from" | "place"} key
   * @param {number} value
   */
  pieceAt(key, value) {
    let [low, high] = [0, this.pieces.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.pieces[middle][key] <= value) low = middle;
      else high = middle;
    }
    return this.pieces[low];
  }

  /** @param {number} time */
  placeOf(time) {
    const piece = this.pieceAt("from", time);
    return piece.place + Math.min(time, piece.to) - piece.from;
  }

  /** @param {number} place */
  timeAt(place) {
    const piece = this.pieceAt("place", place);
    return clamp(piece.from + place - piece.place, piece.from, piece.to);
  }

  /** The time from midnight in UTC to the start of the first chunk. */
  get #sinceMidnight() {
    const [seconds, nanos] = this.data.start;
    return (seconds % 86400) * 1e9 + nanos;
  }

  /**
   * Formats a time by the clock, cut to the digits that tell it from one a step away. The date is left out if it can be.
   * @param {number} time
   * @param {number} step
   * @param {boolean} [withDate]
   */
  clock(time, step, withDate = false) {
    const [seconds, nanos] = this.data.start;
    const since = Math.round(nanos + time);
    const whole = Math.floor(since / 1e9);
    const [date, hours] = new Date((seconds + whole) * 1000).toISOString().slice(0, -5).split("T");
    const decimals = clamp(Math.ceil(Math.log10(1e9 / step) - 1e-9), 0, 9);
    const text = decimals > 0 ? `${hours}.${String(since - whole * 1e9).padStart(9, "0").slice(0, decimals)}` : hours;
    if (withDate) return `${date} ${text} UTC`;
    return Math.floor((this.#sinceMidnight + time) / day) === 0 ? `${text}Z` : `${date} ${text}Z`;
  }

  /**
   * Formats a time as --from takes it, cut to milliseconds so that a window from it includes what began then.
   * @param {number} time
   */
  moment(time) {
    return this.showsClock || time < 0 ? this.clock(time, 1e6) : formatTime(Math.floor(time / 1e6) * 1e6, 1e6);
  }

  /**
   * Returns the ticks between two places, given the time in one pixel.
   * @param {number} from
   * @param {number} to
   * @param {number} grain
   */
  ticks(from, to, grain) {
    const step = timeStep(Math.min(grain * (this.showsClock ? 110 : 80), (to - from) / 6));
    const zero = this.showsClock ? -this.#sinceMidnight : 0;
    return this.pieces.flatMap((piece) => {
      const shift = piece.from - piece.place;
      const [first, last] = [Math.max(piece.from, from + shift, this.showsClock ? -Infinity : 0), Math.min(piece.to, to + shift)];
      return multiples(first - zero, last - zero, step).map((tick) => (
        { time: tick + zero - shift, label: this.showsClock ? this.clock(tick + zero, step) : formatTime(tick, step, last) }
      ));
    });
  }
}
