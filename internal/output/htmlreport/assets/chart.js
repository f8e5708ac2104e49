// The time chart: stops above figures such as the heap, in panels on one axis.
import { find, hideTip, html, showTip } from "./dom.js";
import { clamp, formatDuration } from "./format.js";
import { gapsOf, paintGaps } from "./gaps.js";
import { MarkPanel } from "./marks.js";
import { Plot } from "./plot.js";
import { colour, reasonBadge } from "./theme.js";
import { TrackPanel } from "./tracks.js";

/** @typedef {import("./data.js").Mark} Mark */
/** @typedef {import("./recording.js").Recording} Recording */

const captionHeight = 26;
const runsHeight = 20;
const chartAxisHeight = 20;

export class TimeChart {
  /**
   * The mark with a ring around it.
   * @type {Mark | undefined}
   */
  chosen;
  /** These follow the pointer, without the cost of drawing everything again. */
  #ring = find("#ring");
  #rule = find("#rule");

  /**
   * @param {Recording} recording
   * @param {(mark: Mark, isChoice: boolean) => void} choose
   */
  constructor(recording, choose) {
    const { axis, view, pauses, holdups, data } = recording;
    const root = find("#tracks");
    this.recording = recording;
    this.choose = choose;
    this.gaps = gapsOf(axis);
    this.plot = new Plot(root, view, this);
    this.plot.left = 66;
    this.plot.right = 8;
    this.marks = pauses.length + holdups.length > 0 ? new MarkPanel(this.plot, axis, pauses, holdups) : undefined;
    this.tracks = data.tracks.map((track) => new TrackPanel(this.plot, axis, track));
    this.panels = [...(this.marks ? [this.marks] : []), ...this.tracks];

    let bottom = (this.top = data.runs.length > 1 ? runsHeight : 0);
    for (const panel of this.panels) {
      const caption = root.appendChild(html("ul", { class: "legend caption", "data-track": panel.id }, ...panel.caption));
      caption.style.top = `${bottom + 7}px`;
      panel.top = bottom + captionHeight;
      bottom = panel.top + panel.height;
    }
    this.bottom = Math.max(bottom, runsHeight);
    this.plot.canvas.style.height = `${this.bottom + chartAxisHeight}px`;
    view.addEventListener("change", () => this.leave());
  }

  focus() {
    const { view, axis } = this.recording;
    const place = this.chosen && axis.placeOf(this.chosen.at);
    return place !== undefined && place >= view.from && place <= view.to ? place : undefined;
  }

  /** @param {string} key */
  press(key) {
    const { pauses, byLength, selected } = this.recording;
    const order = key === "ArrowUp" || key === "ArrowDown" ? byLength : pauses;
    const at = selected ? order.indexOf(selected) : 0;
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: order.length - 1 }[key];
    if (to === undefined || order.length === 0) return false;
    this.choose(order[clamp(to, 0, order.length - 1)], false);
    return true;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #markAt(x, y) {
    return this.marks && y <= this.marks.top + this.marks.height + 6 ? this.marks.nearest(x, y) : undefined;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {PointerEvent} event
   */
  hover(x, y, event) {
    const { plot, recording } = this;
    const point = this.#markAt(x, y);
    const place = plot.timeAt(x);
    const lines = [
      ...this.gaps.filter((gap) => gap.from <= place && place <= gap.to).map((gap) => gap.label),
      ...(this.tracks.find((track) => y > track.top - captionHeight && y <= track.top + track.height)?.describe(place) ?? []),
    ];
    this.#ring.hidden = !point;
    this.#rule.hidden = Boolean(point) || x < plot.left || x > plot.width - plot.right;
    this.#rule.style.left = this.#ring.style.left = `${point?.x ?? x}px`;
    plot.canvas.style.cursor = point ? "pointer" : "";
    if (point) {
      const { mark } = point;
      this.#ring.style.top = `${point.y}px`;
      showTip(event.clientX, event.clientY, [html("b", {}, formatDuration(mark.duration)), " ", reasonBadge(mark.reason)], [
        `${recording.nameOf(mark)} at ${recording.axis.moment(mark.at)}`,
        ...("gcId" in mark ? [mark.heap && `Heap from ${mark.heap}`, mark.detail < 0 ? "Verdict only: its detail was not kept" : ""] : [mark.sentence]).filter(Boolean),
      ]);
    } else if (lines.length > 0 && !this.#rule.hidden) {
      showTip(event.clientX, event.clientY, [html("b", {}, recording.axis.moment(recording.axis.timeAt(place)))], lines);
    } else {
      hideTip();
    }
  }

  leave() {
    this.#ring.hidden = this.#rule.hidden = true;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {PointerEvent} event
   */
  click(x, y, event) {
    const point = this.#markAt(x, y);
    if (point) this.choose(point.mark, true);
    else this.hover(x, y, event);
  }

  /** @param {CanvasRenderingContext2D} pen */
  draw(pen) {
    const { plot, bottom } = this;
    const { axis, view } = this.recording;
    const top = this.top + captionHeight - 4;
    plot.drawTicks(pen, axis.ticks(view.from, view.to, plot.grain), { top, bottom, labels: bottom + 12 });
    paintGaps(pen, plot, this.gaps, top, bottom);
    this.#drawRuns(pen);
    for (const panel of this.panels) panel.draw(pen);
    this.marks?.drawChosen(pen, this.chosen, bottom);
  }

  /**
   * Names each JVM above its part of the axis, if there are several.
   * @param {CanvasRenderingContext2D} pen
   */
  #drawRuns(pen) {
    const { plot } = this;
    const { axis, data } = this.recording;
    pen.textAlign = "center";
    for (const { name, from, to } of data.runs.filter((run) => run.name)) {
      const [left, right] = [from, to].map((time) => clamp(plot.xOf(axis.placeOf(time)), plot.left, plot.width - plot.right));
      pen.fillStyle = colour("nobody");
      pen.fillRect(left, 2, right - left, runsHeight - 4);
      pen.fillStyle = colour("ink");
      if (pen.measureText(name).width < right - left) pen.fillText(name, (left + right) / 2, runsHeight / 2 + 0.5);
    }
  }
}
