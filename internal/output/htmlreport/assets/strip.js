// The strip above a flame graph: the profile's weight over time, and the pauses. A drag in it selects a stretch.
import { find, hideTip, html, showTip } from "./dom.js";
import { clamp, formatAmount, formatDuration } from "./format.js";
import { gapsOf, paintGaps } from "./gaps.js";
import { Plot } from "./plot.js";
import { colour } from "./theme.js";

/** @typedef {import("./profile.js").Profile} Profile */

const stripTop = 8;
const stripBase = 46;

export class Strip {
  /** @type {Profile | undefined} */
  #profile;
  /** @type {Uint8Array | undefined} */
  #found;
  /** The mean time from one of the profile's samples to the next. */
  #usualWait = 0;
  /** The bars as last drawn: the place on the axis where the first begins, the length of each, and their weights. */
  #bars = { start: 0, length: 1, weights: new Float64Array() };

  /** @param {import("./recording.js").Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.gaps = gapsOf(recording.axis);
    this.plot = new Plot(find("#strip"), recording.view, this);
  }

  /**
   * @param {Profile} profile
   * @param {Uint8Array} [found] the stacks to pick out
   */
  show(profile, found) {
    if (profile !== this.#profile) this.#usualWait = this.recording.axis.length / profile.graph.cells.counts.reduce((sum, n) => sum + n, 0);
    this.#profile = profile;
    this.#found = found;
    this.plot.redraw();
  }

  /**
   * Sums a profile into bars across the view, each a whole number of its steps.
   * @param {Profile} profile
   * @param {Uint8Array} [only] the stacks to count
   */
  #sum(profile, only) {
    const { axis, view } = this.recording;
    const { graph, firstSteps, cellStacks, isLong } = profile;
    const { step, cells } = graph;
    // A bar with next to no samples would show chance.
    const length = step * Math.ceil(clamp(this.#usualWait * 8, 5 * this.plot.grain, view.span / 40) / step);
    const zero = -axis.pieces[0].from;
    const start = zero + Math.floor((view.from - zero) / length) * length;
    const weights = new Float64Array(Math.ceil((view.to - start) / length) + 1);
    const barAt = (/** @type {number} */ steps) => (axis.placeOf(steps * step) - start) / length;
    const ofCell = profile.weight(cells.amounts, cells.counts);
    for (let i = 0, bar = 0; i < firstSteps.length; i++) {
      if (i === 0 || firstSteps[i] !== firstSteps[i - 1]) bar = Math.floor(barAt(firstSteps[i] + 0.5));
      if (bar >= 0 && bar < weights.length && !isLong[i] && (!only || only[cellStacks[i]])) weights[bar] += ofCell[i];
    }
    for (const [i, further] of graph.long) {
      if (only && !only[cellStacks[i]]) continue;
      const [from, to] = [barAt(firstSteps[i] + 0.5), barAt(firstSteps[i] + further + 0.5)];
      for (let bar = Math.max(Math.floor(from), 0); bar < Math.min(to, weights.length); bar++) {
        weights[bar] += (ofCell[i] * (Math.min(to, bar + 1) - Math.max(from, bar))) / (to - from || 1);
      }
    }
    return { start, length, weights };
  }

  /** @param {CanvasRenderingContext2D} pen */
  draw(pen) {
    const { plot } = this;
    const { axis, view, pauses } = this.recording;
    plot.drawTicks(pen, axis.ticks(view.from, view.to, plot.grain), { top: stripTop, bottom: stripBase, labels: stripBase + 13 });
    plot.drawLevel(pen, stripBase, "", true);
    if (!this.#profile) return;

    const { start, length, weights } = (this.#bars = this.#sum(this.#profile));
    const most = Math.max(...weights);
    const layers = [{ ink: "level", bars: weights }, ...(this.#found ? [{ ink: "match", bars: this.#sum(this.#profile, this.#found).weights }] : [])];
    for (const { ink, bars } of layers) {
      pen.fillStyle = colour(ink);
      bars.forEach((weight, bar) => {
        const height = weight > 0 ? Math.max(((stripBase - stripTop) * weight) / most, 1) : 0;
        const [left, right] = [bar, bar + 1].map((edge) => Math.round(clamp(plot.xOf(start + edge * length), -1, plot.width + 1)));
        pen.fillRect(left, stripBase - height, right - left - 1, height);
      });
    }

    paintGaps(pen, plot, this.gaps, stripTop, stripBase);
    pen.fillStyle = colour("muted");
    let painted = -Infinity;
    for (const { at, duration } of pauses) {
      const x = plot.xOf(axis.placeOf(at));
      if (x < painted + 1 || x < -duration / plot.grain || x > plot.width + 1) continue;
      pen.fillRect(Math.min((painted = x), plot.width - 1.5), stripBase + 2, Math.max(duration / plot.grain, 1.5), 3);
    }
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {PointerEvent} event
   */
  hover(x, y, event) {
    const { axis, pauses } = this.recording;
    const { start, length, weights } = this.#bars;
    const bar = Math.floor((this.plot.timeAt(x) - start) / length);
    if (!this.#profile || weights[bar] === undefined) {
      hideTip();
      return;
    }
    const weight = formatAmount(weights[bar], this.#profile.weight(this.#profile.graph.unit, ""));
    showTip(event.clientX, event.clientY, [html("b", {}, weight), ` in ${formatDuration(length)} from ${axis.moment(axis.timeAt(start + bar * length))}`],
      y > stripBase && pauses.length > 0 ? ["The marks below the bars are GC pauses."] : ["Drag to select a stretch of time."]);
  }

  /** @type {Strip["hover"]} */
  click(x, y, event) {
    this.hover(x, y, event);
  }

  leave() {}

  press() {
    return false;
  }

  focus() {
    return undefined;
  }
}
