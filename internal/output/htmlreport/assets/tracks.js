// The lower panels of the time chart: figures such as the heap or the CPU load.
import { html } from "./dom.js";
import { formatAmount, formatRound, largestOf, roundAmount } from "./format.js";
import { colour } from "./theme.js";

/** @typedef {import("./axis.js").RecordedAxis} RecordedAxis */
/** @typedef {{from: number, to: number, value: number}} Step from and to are places on the axis, and equal for a reading */
/** @typedef {{name: string, unit: string, style: import("./data.js").Style, steps: Step[]}} Curve */

/**
 * Returns the parts of a line that lie in one piece of the axis each, since nothing is known between those.
 * @param {import("./data.js").Line} line
 * @param {RecordedAxis} axis
 * @returns {Curve[]}
 */
function curvesOf({ name, unit, style, gaps, lengths, values }, axis) {
  let time = 0;
  const steps = values.map((value, i) => {
    const from = axis.placeOf((time += gaps[i]));
    return { from, to: axis.placeOf((time += lengths[i])), value, piece: axis.pieceAt("place", from) };
  });
  return [...Map.groupBy(steps, (step) => step.piece).values()].map((own) => ({ name, unit, style, steps: own }));
}

export class TrackPanel {
  top = 0;

  /**
   * @param {import("./plot.js").Plot} plot
   * @param {RecordedAxis} axis
   * @param {import("./data.js").Track} track
   */
  constructor(plot, axis, { id, title, limit, lines }) {
    this.plot = plot;
    this.id = id;
    this.title = title;
    this.height = id === "heap" ? 64 : 42;
    this.unit = lines[0].unit;
    this.curves = lines.flatMap((line) => curvesOf(line, axis));
    // A limit far above would flatten the figures. A share needs none.
    const most = largestOf(lines, (line) => (line.style === "aside" ? 0 : largestOf(line.values, (value) => value)));
    this.limit = most >= limit / 2 && this.unit !== "fraction" ? limit : 0;
    this.highest = this.unit === "fraction" ? 1 : Infinity;

    const named = new Map(lines.filter((line) => line.name && line.style !== "aside").map((line) => [line.name, line.style]));
    this.caption = [
      html("li", {}, title),
      ...[...named].map(([name, style]) => html("li", { "data-style": style }, name)),
      ...(limit > 0 && this.unit !== "fraction" ? [html("li", this.limit ? { "data-style": "limit" } : {}, `limit ${formatRound(limit, this.unit)}`)] : []),
    ];
  }

  /**
   * Says what each figure was at a place on the axis.
   * @param {number} place
   */
  describe(place) {
    const reach = 12 * this.plot.grain;
    return this.curves.flatMap((curve) => {
      const distance = (/** @type {Step} */ s) => Math.max(s.from - place, place - s.to, 0);
      const near = this.#outline(curve).reduce((a, b) => (distance(b) < distance(a) ? b : a), { from: Infinity, to: Infinity, value: 0 });
      const isReading = near.from === near.to && place >= curve.steps[0].from && place <= curve.steps[curve.steps.length - 1].to && curve.style !== "landmark";
      if (distance(near) > reach && !isReading) return [];
      return [`${curve.name || this.title}: ${formatAmount(near.value, curve.unit)}${distance(near) > reach ? " at the nearest reading" : ""}`];
    });
  }

  /**
   * Returns the steps of a curve across the view. Those within a pixel or two become one: their peak, or their mean over time.
   * @param {Curve} curve
   */
  #outline({ steps, style }) {
    const { view, grain } = this.plot;
    const first = Math.max(steps.findLastIndex((s) => s.to < view.from), 0);
    const shown = steps.slice(first, steps.findIndex((s) => s.from > view.to) + 1 || undefined);
    if (shown.length <= this.plot.width / 2) return shown;
    /** @type {(Step & {weight: number})[]} */
    const merged = [];
    for (const { from, to, value } of shown) {
      const last = merged.at(-1);
      const weight = to - from;
      if (!last || to - last.from > 2.5 * grain) {
        merged.push({ from, to, value, weight });
      } else if (style === "peak" || weight === 0) {
        last.value = Math.max(last.value, value);
        if (weight > 0) last.to = to;
      } else {
        last.value += ((value - last.value) * weight) / (last.weight += weight);
        last.to = to;
      }
    }
    return merged;
  }

  /** @param {CanvasRenderingContext2D} pen */
  draw(pen) {
    const { plot, top, height } = this;
    const { view } = plot;
    const shown = this.curves
      .filter(({ style, steps }) => style !== "aside" && steps[0].from <= view.to && steps[steps.length - 1].to >= view.from)
      .map((curve) => ({ style: curve.style, steps: this.#outline(curve) }));
    const most = largestOf(shown, ({ steps }) => largestOf(steps, (step) => step.value));
    const ceiling = Math.min(most <= this.limit ? this.limit : roundAmount(most, this.unit), this.highest) || 1;
    const yOf = (/** @type {number} */ value) => top + height * (1 - value / ceiling);
    plot.drawLevel(pen, top, most > 0 ? formatRound(ceiling, this.unit) : "", false);
    plot.drawLevel(pen, top + height, "0", true);

    pen.save();
    pen.beginPath();
    pen.rect(plot.left, top - 3, plot.width - plot.left - plot.right, height + 4);
    pen.clip();
    for (const { style, steps } of shown) {
      if (style === "landmark" || (steps.length === 1 && steps[0].from === steps[0].to)) this.#drawDots(pen, steps, yOf, style === "landmark" ? "vermilion" : "muted");
      else this.#drawCurve(pen, steps, yOf, style);
    }
    if (this.limit) {
      pen.fillStyle = colour("worse");
      for (let x = plot.left; x < plot.width; x += 6) pen.fillRect(x, Math.round(yOf(this.limit)), 3, 1);
    }
    pen.restore();
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Step[]} steps
   * @param {(value: number) => number} yOf
   * @param {string} ink
   */
  #drawDots(pen, steps, yOf, ink) {
    const radius = steps.length > this.plot.width / 8 ? 1.5 : 2.5;
    pen.fillStyle = colour(ink);
    for (const { from, value } of steps) {
      pen.beginPath();
      pen.arc(this.plot.xOf(from), yOf(value), radius, 0, 2 * Math.PI);
      pen.fill();
    }
  }

  /**
   * Joins readings by straight lines. Steps are level, and a long stretch between two of them stays blank.
   * @param {CanvasRenderingContext2D} pen
   * @param {Step[]} steps
   * @param {(value: number) => number} yOf
   * @param {import("./data.js").Style} style
   */
  #drawCurve(pen, steps, yOf, style) {
    const { plot } = this;
    const isArea = style !== "context";
    const base = yOf(0);
    let end = -Infinity;
    pen.beginPath();
    for (const { from, to, value } of steps) {
      const [left, right] = [plot.xOf(from), plot.xOf(to)];
      if (end === -Infinity || (to > from && left - end > Math.max(right - left, 1))) {
        if (isArea && end > -Infinity) pen.lineTo(end, base);
        pen.moveTo(left, isArea ? base : yOf(value));
      } else if (to > from) {
        pen.lineTo(end, yOf(value));
      }
      pen.lineTo(left, yOf(value));
      pen.lineTo((end = right), yOf(value));
    }
    if (isArea) {
      pen.lineTo(end, base);
      pen.fillStyle = colour(style === "peak" ? "heap" : "level");
      pen.fill();
    } else {
      pen.strokeStyle = colour("muted");
      pen.lineJoin = "round";
      pen.stroke();
    }
  }
}
