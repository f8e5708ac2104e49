// The time axis of a recording, with long stretches that were not recorded cut short.
import { formatTime, multiples, timeStep } from "./format.js";

export class RecordedAxis {
  /**
   * The stretches on show, each with the place on the axis where it begins.
   * @type {{from: number, to: number, place: number}[]}
   */
  pieces = [];

  /** @param {[from: number, to: number][]} periods at least one, in any order */
  constructor(periods) {
    let recorded = 0;
    let end = -Infinity;
    periods = periods.toSorted((a, b) => a[0] - b[0]);
    for (const [from, to] of periods) {
      recorded += Math.max(to - Math.max(from, end), 0);
      end = Math.max(end, to);
    }
    const cut = Math.max(recorded, 1) / 40;
    for (const [from, to] of periods) {
      const last = this.pieces.at(-1);
      if (last && from - last.to <= cut) last.to = Math.max(last.to, to);
      else this.pieces.push({ from, to, place: last ? last.place + last.to - last.from + cut : 0 });
    }
    this.length = this.placeOf(end);
  }

  /** @param {number} time */
  placeOf(time) {
    const piece = this.pieces.findLast((p) => p.from <= time) ?? this.pieces[0];
    return piece.place + Math.min(time, piece.to) - piece.from;
  }

  /**
   * Returns the ticks between two places, at least a given time apart.
   * @param {number} from
   * @param {number} to
   * @param {number} apart
   */
  ticks(from, to, apart) {
    const step = timeStep(apart);
    return this.pieces.flatMap((piece) => {
      const shift = piece.from - piece.place;
      const last = Math.min(piece.to, to + shift);
      return multiples(Math.max(piece.from, from + shift), last, step).map((time) => ({ time: time - shift, label: formatTime(time, step, last) }));
    });
  }
}
