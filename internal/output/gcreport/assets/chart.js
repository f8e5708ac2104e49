// The chart of pauses over time, above the heap in use.
import { RecordedAxis } from "./axis.js";
import { find, hideTip, html, showTip } from "./dom.js";
import { clamp, formatBytes, formatDuration, formatStart, formatTime, largestOf, multiples, roundStep } from "./format.js";
import { Plot } from "./plot.js";
import { colour, markerOf, reasonBadge } from "./theme.js";
import { Viewport } from "./viewport.js";

/** @typedef {import("./data.js").Pause} Pause */
/** @typedef {{pause: Pause, x: number, y: number}} Point */
/** @typedef {{place: number, bytes: number, after: boolean}} Reading */

const chartTop = 10;
const chartAxisHeight = 20;

export class PauseChart {
  /** @type {Pause | undefined} */
  #selected;
  /** Marks the pause under the pointer, without the cost of drawing them all again. */
  #ring = find("#ring");
  /**
   * The pauses as last drawn.
   * @type {Point[]}
   */
  #points = [];

  /**
   * @param {HTMLElement} root
   * @param {Pause[]} pauses at least one, in time order
   * @param {[from: number, to: number][]} periods
   * @param {(pause: Pause, byPointer: boolean) => void} choose
   */
  constructor(root, pauses, periods, choose) {
    this.pauses = pauses;
    this.choose = choose;
    this.byLength = pauses.toSorted((a, b) => b.duration - a.duration);
    this.axis = new RecordedAxis([...periods, ...pauses.map((p) => /** @type {[number, number]} */ ([p.at, p.at + p.duration]))]);
    this.places = pauses.map((p) => this.axis.placeOf(p.at));
    /** @type {Reading[]} */
    this.readings = pauses
      .flatMap((p) => (p.usage ?? []).map(([at, bytes], i) => ({ place: this.axis.placeOf(at), bytes, after: i > 0 })))
      .sort((a, b) => a.place - b.place);

    this.view = new Viewport(1e6);
    this.plot = new Plot(root, this.view, this);
    this.plot.left = 58;
    this.plot.right = 8;
    this.view.addEventListener("change", () => this.leave());
    this.view.bindButtons(root, () => this.focus());
    this.view.reset(this.axis.length);

    // A few giants would flatten all other pauses.
    this.logarithmic = this.byLength[0].duration > 50 * this.byLength[pauses.length >> 1].duration;
    const toggle = find("#log", root);
    toggle.ariaPressed = String(this.logarithmic);
    toggle.addEventListener("click", () => {
      toggle.ariaPressed = String((this.logarithmic = !this.logarithmic));
      this.plot.redraw();
    });
  }

  /** @param {Pause} pause */
  select(pause) {
    this.#selected = pause;
    const place = this.axis.placeOf(pause.at);
    this.view.reveal(place, place);
    this.plot.redraw();
  }

  focus() {
    const place = this.#selected && this.axis.placeOf(this.#selected.at);
    return place !== undefined && place >= this.view.from && place <= this.view.to ? place : undefined;
  }

  /** @param {string} key */
  press(key) {
    const order = key === "ArrowUp" || key === "ArrowDown" ? this.byLength : this.pauses;
    const at = this.#selected ? order.indexOf(this.#selected) : 0;
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: order.length - 1 }[key];
    if (to !== undefined) this.choose(order[clamp(to, 0, order.length - 1)], false);
    return to !== undefined;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {PointerEvent} event
   */
  hover(x, y, event) {
    const point = this.#nearest(x, y);
    this.#ring.hidden = !point;
    this.plot.canvas.style.cursor = point ? "pointer" : "";
    if (!point) {
      hideTip();
      return;
    }
    const { pause } = point;
    this.#ring.style.left = `${this.plot.canvas.offsetLeft + point.x}px`;
    this.#ring.style.top = `${this.plot.canvas.offsetTop + point.y}px`;
    showTip(event.clientX, event.clientY, [html("b", {}, formatDuration(pause.duration)), " ", reasonBadge(pause.reason)], [
      `GC(${pause.gcId}) ${pause.label} at ${formatStart(pause.at)}`,
      ...(pause.heap ? [`Heap from ${pause.heap}`] : []),
      ...(pause.detail < 0 ? ["Verdict only: its detail was not kept"] : []),
    ]);
  }

  leave() {
    this.#ring.hidden = true;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  click(x, y) {
    const point = this.#nearest(x, y);
    if (point) this.choose(point.pause, true);
  }

  /**
   * Returns the pause whose marker is at a point or, failing that, whose stem is.
   * In a crowd it favours those with detail.
   * @param {number} x
   * @param {number} y
   */
  #nearest(x, y) {
    const reach = 14;
    let best;
    let least = Infinity;
    for (const point of this.#points) {
      const across = Math.abs(point.x - x);
      if (across > reach || y < point.y - reach) continue;
      const distance = Math.min(Math.hypot(across, point.y - y), reach + across + (y - point.y) / 100) + (point.pause.detail < 0 ? 3 : 0);
      if (distance < least) [best, least] = [point, distance];
    }
    return best;
  }

  /** @param {CanvasRenderingContext2D} pen */
  draw(pen) {
    const { plot, view } = this;
    const bottom = plot.height - chartAxisHeight;
    const heapTop = this.readings.length > 0 ? Math.round(bottom * 0.76) : bottom;
    const base = heapTop < bottom ? heapTop - 16 : bottom;
    plot.drawTicks(pen, this.axis.ticks(view.from, view.to, 80 * plot.grain), { top: chartTop, bottom, labels: bottom + 12 });

    const shown = this.pauses.map((_, i) => i).filter((i) => this.places[i] >= view.from && this.places[i] <= view.to + plot.grain);
    const yOf = this.#drawScale(pen, shown.map((i) => this.pauses[i].duration), base);
    this.#points = shown.map((i) => ({ pause: this.pauses[i], x: plot.xOf(this.places[i]), y: yOf(this.pauses[i].duration) }));
    if (heapTop < bottom) this.#drawHeap(pen, heapTop, bottom);
    this.#drawCuts(pen, bottom);
    this.#drawPauses(pen, base, bottom);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} y
   * @param {string} label
   * @param {string} line the colour
   */
  #drawLevel(pen, y, label, line) {
    const { left, right, width } = this.plot;
    pen.fillStyle = colour(line);
    pen.fillRect(left, Math.round(y), width - left - right, 1);
    pen.fillStyle = colour("muted");
    pen.textAlign = "right";
    pen.fillText(label, left - 8, Math.round(y));
  }

  /**
   * Draws a scale that fits the durations, and returns it.
   * @param {CanvasRenderingContext2D} pen
   * @param {number[]} durations
   * @param {number} base
   * @returns {(duration: number) => number}
   */
  #drawScale(pen, durations, base) {
    const longest = largestOf(durations, (d) => d) || this.byLength[0].duration || 1;
    const room = base - chartTop;
    if (this.logarithmic) {
      const low = Math.floor(Math.log10(durations.reduce((least, d) => (d > 0 ? Math.min(least, d) : least), longest)));
      const high = Math.max(Math.log10(longest), low + 1);
      const yOf = (/** @type {number} */ d) => base - (room * Math.max(Math.log10(d) - low, 0)) / (high - low);
      for (const power of multiples(low, high, 1)) this.#drawLevel(pen, yOf(10 ** power), formatTime(10 ** power, 10 ** power), power === low ? "line" : "grid");
      return yOf;
    }
    const step = roundStep((longest * 30) / room);
    const yOf = (/** @type {number} */ d) => base - (room * d) / (longest * 1.03);
    for (const d of multiples(0, longest * 1.03, step)) this.#drawLevel(pen, yOf(d), formatTime(d, step, longest), d === 0 ? "line" : "grid");
    return yOf;
  }

  /**
   * Draws the heap in use as an area, with a line through what each collection left.
   * @param {CanvasRenderingContext2D} pen
   * @param {number} top
   * @param {number} bottom
   */
  #drawHeap(pen, top, bottom) {
    const { plot, readings, view } = this;
    const most = largestOf(readings, (r) => r.bytes);
    const step = 2 ** Math.floor(Math.log2(most) - 2);
    const ceiling = Math.ceil(most / step) * step;
    const yOf = (/** @type {Reading} */ r) => bottom - ((bottom - top) * r.bytes) / ceiling;
    this.#drawLevel(pen, top, formatBytes(ceiling), "grid");
    this.#drawLevel(pen, bottom, "0", "line");
    pen.fillText("heap", plot.left - 8, (top + bottom) / 2);

    pen.save();
    pen.beginPath();
    pen.rect(plot.left, top, plot.width - plot.left - plot.right, bottom - top);
    pen.clip();
    for (const { from, to, place } of this.axis.pieces) {
      if (place > view.to || place + to - from < view.from) continue;
      const own = readings.filter((r) => r.place >= place && r.place <= place + to - from);
      const outline = this.#trace(own, yOf);
      if (outline.length === 0) continue;
      pen.beginPath();
      pen.moveTo(outline[0][0], bottom);
      for (const [x, y] of outline) pen.lineTo(x, y);
      pen.lineTo(outline[outline.length - 1][0], bottom);
      pen.fillStyle = colour("heap");
      pen.fill();
      pen.beginPath();
      for (const [x, y] of this.#trace(own.filter((r) => r.after), yOf)) pen.lineTo(x, y);
      pen.strokeStyle = colour("muted");
      pen.lineJoin = "round";
      pen.stroke();
    }
    pen.restore();
  }

  /**
   * Returns the corners of a line through readings, across the view. If they are dense, it follows their peaks.
   * @param {Reading[]} readings
   * @param {(reading: Reading) => number} yOf
   */
  #trace(readings, yOf) {
    const { plot, view } = this;
    const first = Math.max(readings.findLastIndex((r) => r.place < view.from), 0);
    const shown = readings.slice(first, readings.findIndex((r) => r.place > view.to) + 1 || undefined);
    const dense = shown.length > plot.width / 2;
    /** @type {[x: number, y: number][]} */
    const corners = [];
    for (const reading of shown) {
      const last = corners.at(-1);
      const x = plot.xOf(reading.place);
      if (dense && last && x - last[0] < 2) last[1] = Math.min(last[1], yOf(reading));
      else corners.push([x, yOf(reading)]);
    }
    return corners;
  }

  /**
   * Shades the stretches that were not recorded.
   * @param {CanvasRenderingContext2D} pen
   * @param {number} bottom
   */
  #drawCuts(pen, bottom) {
    const { plot, axis } = this;
    const xOf = (/** @type {number} */ place) => clamp(plot.xOf(place), plot.left, plot.width - plot.right);
    axis.pieces.slice(1).forEach((next, i) => {
      const { from, to, place } = axis.pieces[i];
      const [left, right] = [xOf(place + to - from), xOf(next.place)];
      pen.fillStyle = colour("wash");
      pen.fillRect(left, chartTop, right - left, bottom - chartTop + 1);
      if (right - left < 12) return;
      pen.save();
      pen.translate((left + right) / 2, bottom / 2);
      pen.rotate(-Math.PI / 2);
      pen.fillStyle = colour("muted");
      pen.textAlign = "center";
      pen.fillText(`${formatDuration(next.from - to)} not recorded`, 0, 0);
      pen.restore();
    });
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} base
   * @param {number} bottom
   */
  #drawPauses(pen, base, bottom) {
    const crowding = this.#points.length / this.plot.width;
    const size = crowding > 2 ? 0.5 : crowding > 0.2 ? 0.75 : 1;
    for (const detailed of [false, true]) {
      const points = this.#points.filter((point) => (point.pause.detail >= 0) === detailed);
      // The rarest diagnosis goes on top.
      for (const [reason, group] of [...Map.groupBy(points, (point) => point.pause.reason)].sort((a, b) => b[1].length - a[1].length)) {
        pen.fillStyle = colour(markerOf(reason).fill);
        pen.globalAlpha = 0.4;
        if (crowding <= 0.2) for (const { x, y } of group) pen.fillRect(x - 0.5, y + 4, 1, Math.max(base - y - 4, 0));
        pen.globalAlpha = detailed ? 1 : 0.3;
        if (!detailed && crowding > 2) for (const { x, y } of uncovered(group)) pen.fillRect(Math.round(x) - 1, Math.round(y) - 1, 2, 2);
        else drawMarkers(pen, reason, uncovered(group), size);
      }
    }

    const selected = this.#points.find((point) => point.pause === this.#selected);
    if (!selected) return;
    pen.globalAlpha = 1;
    pen.fillStyle = pen.strokeStyle = colour("ink");
    pen.fillRect(selected.x - 0.5, selected.y, 1, bottom - selected.y);
    pen.fillStyle = colour("card");
    pen.beginPath();
    pen.arc(selected.x, selected.y, 8, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
    drawMarkers(pen, selected.pause.reason, [selected], 1);
  }
}

/**
 * Leaves out each point that another would hide.
 * @param {Point[]} points
 */
function uncovered(points) {
  return [...new Map(points.map((point) => [((point.x >> 1) << 12) + (point.y >> 1), point])).values()];
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} reason
 * @param {Point[]} points
 * @param {number} size
 */
function drawMarkers(pen, reason, points, size) {
  const { fill, path } = markerOf(reason);
  const shape = new Path2D(path);
  const scale = pen.getTransform().a;
  pen.fillStyle = colour(fill);
  for (const { x, y } of points) {
    pen.setTransform(scale * size, 0, 0, scale * size, scale * x, scale * y);
    pen.fill(shape);
  }
  pen.setTransform(scale, 0, 0, scale, 0, 0);
}
