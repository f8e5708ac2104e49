// The stretches of a time axis that were not recorded, or were lost. They must not look calm.
import { clamp, formatDuration } from "./format.js";
import { hatching } from "./surface.js";
import { colour } from "./theme.js";

/** @typedef {import("./axis.js").RecordedAxis} RecordedAxis */
/** @typedef {{from: number, to: number, label: string, isLoss: boolean, isPartial: boolean}} Gap from and to are places on the axis */

/**
 * @param {RecordedAxis} axis
 * @returns {Gap[]}
 */
export function gapsOf(axis) {
  const { periods, runs, damaged } = axis.data;
  const gaps = axis.losses.map(({ from, to, kind, isOpen }) => ({
    from: axis.placeOf(from), to: axis.placeOf(to), isLoss: true, isPartial: kind === "partly lost",
    label: { lost: isOpen ? "the rest is lost" : `${formatDuration(to - from)} lost`, "partly lost": "some events are lost", unfinished: "unfinished: the end is missing" }[kind],
  }));
  let end = Infinity;
  for (const [i, { from, to }] of [...periods, ...axis.losses].sort((a, b) => a.from - b.from).entries()) {
    if (from - end > 1e8) {
      const isLoss = damaged && runs.some((run) => run.from < end && from < run.to);
      const label = `${formatDuration(from - end)} ${isLoss ? "lost or " : ""}not recorded`;
      gaps.push({ from: axis.placeOf(end), to: axis.placeOf(from), label, isLoss, isPartial: false });
    }
    end = i === 0 ? to : Math.max(end, to);
  }
  return gaps;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {import("./plot.js").Plot} plot
 * @param {Gap[]} gaps
 * @param {number} top
 * @param {number} bottom
 */
export function paintGaps(pen, plot, gaps, top, bottom) {
  const hatch = gaps.some((gap) => gap.isLoss) ? hatching(pen, colour("worse")) : "";
  const xOf = (/** @type {number} */ place) => clamp(plot.xOf(place), plot.left, plot.width - plot.right);
  for (const { from, to, label, isLoss, isPartial } of gaps) {
    if (to < plot.view.from || from > plot.view.to) continue;
    const [left, width] = [xOf(from), Math.max(xOf(to) - xOf(from), 2)];
    pen.save();
    pen.globalAlpha = isPartial ? 0.25 : isLoss ? 0.6 : 1;
    pen.fillStyle = isLoss ? hatch : colour("wash");
    pen.fillRect(left, top, width, bottom - top);
    const length = pen.measureText(label).width + 10;
    if (width >= length || (width >= 12 && bottom - top >= length)) {
      pen.translate(left + width / 2, width >= length ? top + 26 : top + length / 2 + 4);
      if (width < length) pen.rotate(-Math.PI / 2);
      pen.globalAlpha = 1;
      pen.fillStyle = colour(isLoss ? "card" : "wash");
      pen.fillRect(-length / 2, -6, length, 12);
      pen.fillStyle = colour(isLoss ? "worse" : "muted");
      pen.textAlign = "center";
      pen.fillText(label, 0, 0);
    }
    pen.restore();
  }
}
