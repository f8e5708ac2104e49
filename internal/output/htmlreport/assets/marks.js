// The top panel of the time chart: each pause, other stop and stall as a marker at its length.
import { html } from "./dom.js";
import { formatTime, largestOf, multiples, roundStep } from "./format.js";
import { colour, markerOf, reasonBadge } from "./theme.js";

/** @typedef {import("./data.js").Mark} Mark */
/** @typedef {{mark: Mark, x: number, y: number}} Point */

/** @param {Mark} mark */
function isFaint(mark) {
  return "detail" in mark && mark.detail < 0;
}

export class MarkPanel {
  id = "stops";
  height = 170;
  top = 0;
  /**
   * The marks as last drawn.
   * @type {Point[]}
   */
  #points = [];

  /**
   * @param {import("./plot.js").Plot} plot
   * @param {import("./axis.js").RecordedAxis} axis
   * @param {Mark[]} pauses
   * @param {Mark[]} holdups
   */
  constructor(plot, axis, pauses, holdups) {
    this.plot = plot;
    this.marks = [...holdups, ...pauses];
    this.places = this.marks.map((mark) => axis.placeOf(mark.at));
    this.longest = largestOf(this.marks, (mark) => mark.duration);
    // A few giants would flatten all other pauses.
    const usual = (pauses.length > 0 ? pauses : holdups).map((mark) => mark.duration).sort((a, b) => a - b);
    this.logarithmic = this.logarithmicAtFirst = this.longest > 50 * usual[usual.length >> 1];

    const kinds = new Set(holdups.map((mark) => mark.reason));
    this.caption = [
      html("li", {}, pauses.length > 0 ? "GC pauses" : "Stops"),
      ...[["stop", "other stops"], ["stall", "allocation stalls"]].filter(([kind]) => kinds.has(kind)).map(([kind, name]) => html("li", {}, reasonBadge(kind, name))),
    ];
  }

  /**
   * Returns the mark whose marker is at a point or, failing that, whose stem is. In a crowd it favours pauses with detail.
   * @param {number} x
   * @param {number} y
   */
  nearest(x, y) {
    const reach = 14;
    let best;
    let least = Infinity;
    for (const point of this.#points) {
      const across = Math.abs(point.x - x);
      if (across > reach || y < point.y - reach) continue;
      const handicap = "detail" in point.mark && point.mark.detail >= 0 ? 0 : 3;
      const distance = Math.min(Math.hypot(across, point.y - y), reach + across + (y - point.y) / 100) + handicap;
      if (distance < least) [best, least] = [point, distance];
    }
    return best;
  }

  /** @param {CanvasRenderingContext2D} pen */
  draw(pen) {
    const { plot, marks, places } = this;
    const shown = marks.map((_, i) => i).filter((i) => places[i] >= plot.view.from && places[i] <= plot.view.to + plot.grain);
    const yOf = this.#drawScale(pen, shown.map((i) => marks[i].duration));
    this.#points = shown.map((i) => ({ mark: marks[i], x: plot.xOf(places[i]), y: yOf(marks[i].duration) }));

    const base = this.top + this.height;
    const crowding = shown.length / plot.width;
    const size = crowding > 2 ? 0.5 : crowding > 0.2 ? 0.75 : 1;
    for (const faint of [true, false]) {
      const points = this.#points.filter((point) => isFaint(point.mark) === faint);
      // The rarest diagnosis goes on top.
      for (const [reason, group] of [...Map.groupBy(points, (point) => point.mark.reason)].sort((a, b) => b[1].length - a[1].length)) {
        pen.fillStyle = colour(markerOf(reason).fill);
        pen.globalAlpha = 0.4;
        if (crowding <= 0.2) for (const { x, y } of group) pen.fillRect(x - 0.5, y + 4, 1, Math.max(base - y - 4, 0));
        pen.globalAlpha = faint ? 0.3 : 1;
        if (faint && crowding > 2) for (const { x, y } of uncovered(group)) pen.fillRect(Math.round(x) - 1, Math.round(y) - 1, 2, 2);
        else drawMarkers(pen, reason, uncovered(group), size);
      }
    }
    pen.globalAlpha = 1;
  }

  /**
   * Rings a mark, and draws a line from it through the other panels.
   * @param {CanvasRenderingContext2D} pen
   * @param {Mark | undefined} mark
   * @param {number} bottom
   */
  drawChosen(pen, mark, bottom) {
    const chosen = this.#points.find((point) => point.mark === mark);
    if (!chosen) return;
    pen.fillStyle = pen.strokeStyle = colour("ink");
    pen.globalAlpha = 0.6;
    pen.fillRect(chosen.x - 0.5, chosen.y, 1, bottom - chosen.y);
    pen.globalAlpha = 1;
    pen.fillStyle = colour("card");
    pen.beginPath();
    pen.arc(chosen.x, chosen.y, 8, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
    drawMarkers(pen, chosen.mark.reason, [chosen], 1);
  }

  /**
   * Draws a scale that fits the durations, and returns it.
   * @param {CanvasRenderingContext2D} pen
   * @param {number[]} durations
   * @returns {(duration: number) => number}
   */
  #drawScale(pen, durations) {
    const longest = largestOf(durations, (d) => d) || this.longest || 1;
    const base = this.top + this.height;
    const room = this.height - 8;
    if (this.logarithmic) {
      const low = Math.floor(Math.log10(durations.reduce((least, d) => (d > 0 ? Math.min(least, d) : least), longest)));
      const high = Math.max(Math.log10(longest), low + 1);
      const yOf = (/** @type {number} */ d) => base - (room * Math.max(Math.log10(d) - low, 0)) / (high - low);
      for (const power of multiples(low, high, 1)) this.plot.drawLevel(pen, yOf(10 ** power), formatTime(10 ** power, 10 ** power), power === low);
      return yOf;
    }
    const step = roundStep((longest * 30) / room);
    const yOf = (/** @type {number} */ d) => base - (room * d) / longest;
    for (const d of multiples(0, longest, step)) this.plot.drawLevel(pen, yOf(d), formatTime(d, step, longest), d === 0);
    return yOf;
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
