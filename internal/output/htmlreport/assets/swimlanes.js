// The swimlanes of one pause: their labels, hovering and keys, and the controls above them.
import { find, findAll, hideTip, html, showTip, speak } from "./dom.js";
import { clamp, formatDuration, formatTime } from "./format.js";
import { parseRange } from "./fragment.js";
import { gapsBetween, isWork, Layout, rulerHeight, spanAt } from "./lanes.js";
import { boxOf, paintLanes } from "./paint.js";
import { Plot } from "./plot.js";
import { colour, roles } from "./theme.js";
import { Viewport } from "./viewport.js";

/** @typedef {import("./data.js").Detail} Detail */
/** @typedef {import("./lanes.js").Lane} Lane */
/** @typedef {import("./lanes.js").Span} Span */
/** @typedef {{label: string, duration: number}} Outline */

class Swimlanes {
  /** @type {Outline} */
  pause = { label: "", duration: 0 };
  layout = new Layout(this.pause, { culprit: -1 }, false);
  spotlight = "";
  /**
   * The span under the pointer, or the one that the keys have reached.
   * @type {{lane: Lane, span: Span} | undefined}
   */
  #cursor;

  /**
   * @param {HTMLElement} root
   * @param {Viewport} view
   * @param {() => number | undefined} commonFocus gives the time to zoom about if no span is chosen
   */
  constructor(root, view, commonFocus) {
    this.root = root;
    this.commonFocus = commonFocus;
    this.plot = new Plot(root, view, this);
  }

  /**
   * @param {Outline} pause
   * @param {Detail} detail
   * @param {boolean} byThread
   */
  show(pause, detail, byThread) {
    const layout = (this.layout = new Layout(pause, detail, byThread));
    this.pause = pause;
    this.#cursor = undefined;
    this.plot.canvas.style.height = `${layout.height}px`;

    const rows = layout.lanes.map(({ name, top, height, edges, spans, isWorker, isCulprit }) => ({
      name, top, height, line: height > 24 ? edges[1] - top : height - 1,
      kind: `${isWorker ? "lane" : ""} ${isCulprit ? "culprit" : ""} ${height < 14 ? "thin" : ""}`,
      total: isWorker ? formatDuration(spans.filter(isWork).reduce((sum, s) => sum + s.to - s.from, 0)) : "",
    }));
    rows.push({ name: "", top: 0, height: rulerHeight, line: 16, kind: "", total: layout.spans.length > 0 ? "work" : "" });
    if (layout.busy) {
      const { top, height } = layout.busy;
      rows.push({ name: "at work", top, height: height + 6, line: height, kind: "", total: `0 to ${layout.workers}` });
    }
    rows.sort((a, b) => a.top - b.top);
    for (const [column, text] of /** @type {const} */ ([[".names", "name"], [".totals", "total"]])) {
      find(column, this.root).replaceChildren(...rows.map((row) => {
        const label = html("p", { class: row.kind, title: row[text] }, row[text]);
        label.style.height = `${row.height}px`;
        label.style.lineHeight = `${row.line}px`;
        return label;
      }));
    }
    if (layout.omitted > 0) find(".names", this.root).append(html("p", {}, `and ${layout.omitted} more`));
    this.plot.redraw();
  }

  /** @param {CanvasRenderingContext2D} pen */
  draw(pen) {
    paintLanes(pen, this.plot, this.layout, this.pause.duration, this.spotlight);
    if (!this.#cursor) return;
    const { left, top, width, height } = boxOf(this.plot, this.#cursor.lane, this.#cursor.span);
    pen.strokeStyle = colour("ink");
    pen.lineWidth = 1.5;
    if (width > 0) pen.strokeRect(left - 0.5, top - 0.5, width + 0.5, height + 1);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {PointerEvent} event
   */
  hover(x, y, event) {
    const { plot, layout } = this;
    const time = plot.timeAt(x);
    const lane = layout.lanes.find((l) => y >= l.top && y < l.top + l.height);
    const span = lane && spanAt(lane, time, 2 * plot.grain, y);
    if (span !== this.#cursor?.span) plot.redraw();
    this.#cursor = lane && span && { lane, span };

    const covers = (/** @type {{from: number, to: number}} */ s) => s.from <= time && time < s.to;
    const gap = lane?.isWorker ? gapsBetween(lane.spans, this.pause.duration).find(covers) : undefined;
    if (span) {
      this.#tell(event.clientX, event.clientY, span.name, span, whereabouts(span));
    } else if (lane && gap) {
      this.#tell(event.clientX, event.clientY, "No event", gap, [lane.name]);
    } else if (!lane && y > rulerHeight && time < this.pause.duration) {
      const busy = layout.spans.filter((s) => isWork(s) && covers(s)).length;
      showTip(event.clientX, event.clientY, [html("b", {}, `${busy} of ${layout.workers} at work`)], [`at ${formatTime(time, plot.grain)}`]);
    } else {
      hideTip();
    }
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {string} name
   * @param {{from: number, to: number}} stretch
   * @param {string[]} lines
   */
  #tell(x, y, name, { from, to }, lines) {
    const share = (100 * (to - from)) / Math.max(this.pause.duration, 1);
    const step = (to - from) / 100;
    const times = `${formatTime(from, step, to)} to ${formatTime(to, step)}, ${share < 0.1 ? "under 0.1" : share.toFixed(1)}% of the pause`;
    showTip(x, y, [html("b", {}, name), ` ${formatDuration(to - from)}`], [times, ...lines]);
  }

  /**
   * Shows what is there to a finger, which cannot hover.
   * @param {number} x
   * @param {number} y
   * @param {PointerEvent} event
   */
  click(x, y, event) {
    this.hover(x, y, event);
  }

  leave() {
    this.#cursor = undefined;
  }

  focus() {
    const { from, to } = this.plot.view;
    const span = this.#cursor?.span;
    return span ? clamp((span.from + span.to) / 2, from, to) : this.commonFocus();
  }

  /** @param {string} key */
  press(key) {
    const { plot } = this;
    const next = this.#reach(key);
    if (!next) return false;
    const { lane, span } = (this.#cursor = next);
    const margin = (span.to - span.from) / 10;
    if (key === "Enter") plot.view.show(span.from - margin, span.to + margin);
    plot.view.reveal(span.from, span.to);
    plot.redraw();

    const box = boxOf(plot, lane, span);
    const y = () => plot.canvas.getBoundingClientRect().top + box.top + box.height;
    scrollBy(0, y() - clamp(y(), 40, innerHeight - 40));
    this.#tell(plot.canvas.getBoundingClientRect().left + Math.max(box.left, 0), y() - 8, span.name, span, whereabouts(span));
    speak(find("#tip").innerText);
    return true;
  }

  /**
   * Returns the span that a key leads to. The first key leads to the longest.
   * @param {string} key
   */
  #reach(key) {
    if (!["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Home", "End", "Enter"].includes(key)) return undefined;
    const { lanes } = this.layout;
    /** @type {(lane: Lane, cost: (span: Span) => number) => {lane: Lane, span: Span}} */
    const cheapest = (lane, cost) => ({ lane, span: lane.spans.reduce((a, b) => (cost(b) < cost(a) ? b : a)) });
    if (!this.#cursor) {
      return cheapest(lanes.find((l) => l.isCulprit) ?? lanes.find((l) => l.isWorker) ?? lanes[0], (s) => s.from - s.to);
    }
    const { lane, span } = this.#cursor;
    if (key === "ArrowUp" || key === "ArrowDown") {
      const time = this.focus() ?? 0;
      const beside = lanes[lanes.indexOf(lane) + (key === "ArrowUp" ? -1 : 1)];
      return beside ? cheapest(beside, (s) => Math.max(s.from - time, time - s.to, 0)) : this.#cursor;
    }
    const at = lane.spans.indexOf(span);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: Infinity }[key] ?? at;
    return { lane, span: lane.spans[clamp(to, 0, lane.spans.length - 1)] };
  }
}

/** @param {Span} span */
function whereabouts({ worker, thread }) {
  return worker < 0 ? [] : [`worker ${worker}${thread && ` on ${thread}`}`];
}

/** A Board is the swimlanes within an element, on one time scale and with one set of controls. */
export class Board {
  #byThread = false;
  #view = new Viewport(100);
  /** @type {({pause: Outline, detail: Detail} | null)[]} */
  #shown = [];
  /** Set while the board itself moves the view. */
  #resetting = false;

  /**
   * @param {HTMLElement} root
   * @param {(isChoice: boolean) => void} changed is told what the reader does
   */
  constructor(root, changed) {
    const view = this.#view;
    this.root = root;
    this.charts = findAll(".lanes", root).map((lanes) => new Swimlanes(lanes, view, () => this.#commonFocus()));
    view.bindButtons(root, () => this.#commonFocus());
    view.addEventListener("choose", () => changed(true));
    view.addEventListener("change", () => {
      const step = view.span / 100;
      find(".range", root).textContent = view.zoomed ? `${formatDuration(view.span)} from ${formatTime(view.from, step)}` : "";
      if (!this.#resetting) changed(false);
    });
    for (const button of findAll("[data-lanes]", root)) {
      button.addEventListener("click", () => {
        this.#byThread = button.dataset.lanes === "thread";
        this.#lay();
        changed(true);
      });
    }
  }

  /** Returns the middle of what is on show of the shorter of two pauses, so that zooming keeps both in view. */
  #commonFocus() {
    const { from, to } = this.#view;
    const end = Math.min(to, ...this.#shown.map((shown) => shown?.pause.duration ?? Infinity));
    return from < end ? (from + end) / 2 : undefined;
  }

  state() {
    const { from, to, zoomed } = this.#view;
    return { lanes: this.#byThread && "thread", ns: zoomed && `${Math.round(from)}-${Math.round(to)}` };
  }

  /**
   * @param {string | null} lanes
   * @param {string | null} ns
   */
  restore(lanes, ns) {
    const range = parseRange(ns, "-");
    this.#byThread = lanes === "thread";
    this.#lay();
    if (range) this.#view.show(...range);
  }

  /** @param {({pause: Outline, detail: Detail} | null)[]} pauses one for each chart, or null to hide it */
  show(pauses) {
    this.#shown = pauses;
    this.#lay();
    this.#resetting = true;
    this.#view.reset(Math.max(...pauses.map((shown) => shown?.pause.duration ?? 0)));
    this.#resetting = false;
  }

  /**
   * Fades all phases but one, or none if the name is empty.
   * @param {string} name
   */
  spotlight(name) {
    for (const chart of this.charts) {
      chart.spotlight = chart.layout.lanes.some((lane) => lane.spans.some((s) => s.name === name)) ? name : "";
      chart.plot.redraw();
    }
  }

  #lay() {
    this.#shown.forEach((shown, i) => {
      this.charts[i].root.hidden = !shown;
      if (shown) this.charts[i].show(shown.pause, shown.detail, this.#byThread);
    });
    const layouts = this.charts.filter((_, i) => this.#shown[i]).map((chart) => chart.layout);
    const lanes = layouts.flatMap((layout) => layout.lanes);
    const hasWorkers = layouts.some((layout) => layout.workers > 0);
    for (const button of findAll("[data-lanes]", this.root)) {
      button.ariaPressed = String((button.dataset.lanes === "thread") === this.#byThread);
      button.hidden = !hasWorkers;
    }
    const used = new Set(lanes.flatMap((lane) => lane.spans.map((s) => String(s.role))));
    const entries = Object.entries(roles).filter(([role]) => used.has(role) && used.size > 1);
    find(".legend", this.root).replaceChildren(
      ...entries.map(([role, { name }]) => html("li", { "data-role": role }, name)),
      ...(hasWorkers ? [html("li", { "data-role": "gap" }, "No worker event")] : []),
      ...(lanes.some((lane) => lane.isCulprit) ? [html("li", { class: "named" }, "the verdict’s worker")] : []),
    );
  }
}
