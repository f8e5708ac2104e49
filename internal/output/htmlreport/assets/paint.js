// Painting the swimlanes of one pause.
import { clamp, formatDuration, formatTime, multiples, timeStep } from "./format.js";
import { isWork, rowOf, rulerHeight } from "./lanes.js";
import { hatching } from "./surface.js";
import { colour, roles } from "./theme.js";

/** @typedef {import("./lanes.js").Lane} Lane */
/** @typedef {import("./lanes.js").Layout} Layout */
/** @typedef {import("./lanes.js").Span} Span */
/** @typedef {import("./plot.js").Plot} Plot */

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Plot} plot
 * @param {Layout} layout
 * @param {number} duration of the pause, which may end before the axis does
 * @param {string} spotlight the name of the only phase to paint in full, if any
 */
export function paintLanes(pen, plot, layout, duration, spotlight) {
  const { view, height } = plot;
  pen.fillStyle = colour("wash");
  for (const gap of layout.gaps) {
    const { left, width } = extentOf(plot, gap);
    if (width > 1) pen.fillRect(left, rulerHeight, width, height - rulerHeight);
  }
  const step = timeStep(Math.min(90 * plot.grain, view.span / 5));
  const ticks = multiples(view.from, view.to, step).map((time) => ({ time, label: formatTime(time, step, view.to) }));
  plot.drawTicks(pen, ticks, { top: rulerHeight - 4, bottom: height, labels: 8 });

  if (layout.busy) paintBusy(pen, plot, layout, layout.busy);
  const hatch = hatching(pen, colour(roles.late.fill));
  const end = clamp(plot.xOf(duration), 0, plot.width);
  for (const lane of layout.lanes) {
    pen.fillStyle = colour("grid");
    if (lane.height > 12) pen.fillRect(0, lane.top + lane.height - 3, end, 1);
    paintLane(pen, plot, lane, hatch, spotlight);
  }
  if (duration <= view.to) {
    pen.fillStyle = colour("muted");
    pen.fillRect(Math.min(Math.round(end), plot.width - 1), rulerHeight - 4, 1, height);
  }
}

/**
 * Returns the pixels of a stretch of time, cut near the edges of the canvas. The width is 0 if it is not on show.
 * @param {Plot} plot
 * @param {{from: number, to: number}} stretch
 */
function extentOf(plot, { from, to }) {
  const left = Math.round(clamp(plot.xOf(from), -2, plot.width + 2));
  const right = Math.round(clamp(plot.xOf(to), -2, plot.width + 2));
  return { left, width: to < plot.view.from || from > plot.view.to ? 0 : Math.max(right - left, 1) };
}

/**
 * Returns the rectangle of a span.
 * @param {Plot} plot
 * @param {Lane} lane
 * @param {Span} span
 */
export function boxOf(plot, lane, span) {
  const row = rowOf(lane, span);
  const height = lane.edges[row + 1] - lane.edges[row];
  return { ...extentOf(plot, span), top: lane.edges[row], height: height > 8 ? height - 1 : height };
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Plot} plot
 * @param {Lane} lane
 * @param {CanvasPattern | string} hatch
 * @param {string} spotlight
 */
function paintLane(pen, plot, lane, hatch, spotlight) {
  /**
   * The pixel up to which each row is painted, so that a crowd of brief spans costs one stroke.
   * @type {number[]}
   */
  const painted = [];
  // Late starts go first: in a thread's lane, its work as another worker lies over them.
  for (const span of lane.spans.toSorted((a, b) => Number(b.role === "late") - Number(a.role === "late"))) {
    const { left, top, width, height } = boxOf(plot, lane, span);
    const late = span.role === "late";
    const lit = span.name === spotlight;
    if (width === 0 || (width === 1 && left < painted[top] && !lit)) continue;
    if (!late) painted[top] = left + width;

    const strength = spotlight && !lit ? 0.15 : 1;
    pen.globalAlpha = strength * (span.depth > 0 && !lit ? 0.55 : 1) * (span.to - span.from < plot.grain / 2 && !lit ? 0.6 : 1);
    pen.fillStyle = late ? hatch : colour(roles[span.role].fill);
    pen.fillRect(left, top, width > 3 ? width - 1 : width, height);
    pen.globalAlpha = strength;
    if (height >= 12 && width > 30 && !(late && lane.spans.some((s) => s !== span && s.from < span.to && s.to > span.from))) {
      paintLabel(pen, span, Math.max(left, 0) + 4, top + height / 2 + 0.5, Math.min(left + width, plot.width) - Math.max(left, 0) - 9);
    }
  }
  pen.globalAlpha = 1;
}

/**
 * Writes a span's name and duration, or as much of them as fits.
 * @param {CanvasRenderingContext2D} pen
 * @param {Span} span
 * @param {number} x
 * @param {number} y
 * @param {number} room
 */
function paintLabel(pen, span, x, y, room) {
  const fitting = Math.floor((span.name.length * (room - 16)) / pen.measureText(span.name).width);
  const choices = [`${span.name}  ${formatDuration(span.to - span.from)}`, span.name, fitting >= 5 ? `${span.name.slice(0, fitting).trimEnd()}…` : ""];
  const text = choices.find((choice) => pen.measureText(choice).width <= room);
  if (!text) return;
  pen.fillStyle = colour(span.depth > 0 ? "ink" : roles[span.role].text);
  pen.textAlign = "left";
  pen.fillText(text, x, y);
}

/**
 * Paints how many workers were at work, on average, in each column of pixels.
 * @param {CanvasRenderingContext2D} pen
 * @param {Plot} plot
 * @param {Layout} layout
 * @param {{top: number, height: number}} strip
 */
function paintBusy(pen, plot, layout, { top, height }) {
  // Changes from each column to the next, so that a long span costs no more than a brief one.
  const changes = new Float64Array(plot.width + 2);
  const change = (/** @type {number} */ time, /** @type {number} */ by) => {
    const x = clamp(plot.xOf(time), 0, plot.width);
    changes[Math.floor(x)] += by * (1 - (x % 1));
    changes[Math.floor(x) + 1] += by * (x % 1);
  };
  for (const span of layout.spans.filter(isWork)) {
    change(span.from, 1);
    change(span.to, -1);
  }
  pen.fillStyle = colour("line");
  pen.fillRect(0, top + height, plot.width, 1);
  pen.beginPath();
  pen.moveTo(0, top + height);
  for (let x = 0, busy = 0; x < plot.width; x++) {
    busy += changes[x];
    const y = top + height * (1 - busy / layout.workers);
    pen.lineTo(x, y);
    pen.lineTo(x + 1, y);
  }
  pen.lineTo(plot.width, top + height);
  pen.fillStyle = colour("grey");
  pen.fill();
}
