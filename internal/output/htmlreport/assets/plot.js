// A canvas with a time axis: its ticks, and zooming by pointer, wheel and keys.
import { find, hideTip } from "./dom.js";
import { clamp } from "./format.js";
import { Surface } from "./surface.js";
import { colour } from "./theme.js";

/** @typedef {import("./viewport.js").Viewport} Viewport */

/**
 * What a chart does with its plot. Points are in CSS pixels from the canvas's corner.
 * @typedef {object} Painter
 * @property {(pen: CanvasRenderingContext2D) => void} draw
 * @property {(x: number, y: number, event: PointerEvent) => void} hover
 * @property {() => void} leave
 * @property {(x: number, y: number, event: PointerEvent) => void} click
 * @property {(key: string) => boolean} press reports whether it used the key
 * @property {() => number | undefined} focus gives the time that keys zoom about
 */

const shortestDrag = 5;

export class Plot extends Surface {
  /** The margins beside the time axis. */
  left = 0;
  right = 0;
  /** @type {{from: number, to: number, pans: boolean} | undefined} */
  #drag;

  /**
   * @param {HTMLElement} within holds the canvas
   * @param {Viewport} view
   * @param {Painter} painter
   */
  constructor(within, view, painter) {
    super(find("canvas", within), (pen) => this.#drawAll(pen));
    const { canvas } = this;
    this.view = view;
    this.painter = painter;
    view.addEventListener("change", () => this.redraw());

    canvas.addEventListener("pointerdown", (e) => this.#press(e));
    canvas.addEventListener("pointermove", (e) => this.#move(e));
    canvas.addEventListener("pointerup", (e) => this.#release(e));
    canvas.addEventListener("pointercancel", () => this.#leave());
    canvas.addEventListener("pointerleave", (e) => e.pointerType === "touch" || this.#leave());
    canvas.addEventListener("blur", () => this.#leave());
    canvas.addEventListener("dblclick", () => view.choose(0, view.length));
    canvas.addEventListener("wheel", (e) => this.#wheel(e), { passive: false });
    canvas.addEventListener("keydown", (e) => this.#key(e));
  }

  /** The time in one pixel. */
  get grain() {
    return this.view.span / Math.max(this.width - this.left - this.right, 1);
  }

  /** @param {number} time */
  xOf(time) {
    return this.left + (time - this.view.from) / this.grain;
  }

  /** @param {number} x */
  timeAt(x) {
    return this.view.from + (x - this.left) * this.grain;
  }

  /** @param {CanvasRenderingContext2D} pen */
  #drawAll(pen) {
    this.painter.draw(pen);
    if (this.#drag && !this.#drag.pans) {
      pen.globalAlpha = 0.18;
      pen.fillStyle = colour("accent");
      pen.fillRect(this.#drag.from, 0, this.#drag.to - this.#drag.from, this.height);
    }
  }

  /**
   * Draws a grid line and a label for each tick. A label that would touch the last one is left out.
   * @param {CanvasRenderingContext2D} pen
   * @param {{time: number, label: string}[]} ticks
   * @param {{top: number, bottom: number, labels: number}} heights
   */
  drawTicks(pen, ticks, { top, bottom, labels }) {
    let free = -Infinity;
    pen.textAlign = "left";
    for (const { time, label } of ticks) {
      const x = Math.min(Math.round(this.xOf(time)), this.width - 1);
      pen.fillStyle = colour("grid");
      pen.fillRect(x, top, 1, bottom - top);
      const { width } = pen.measureText(label);
      const start = clamp(x - width / 2, 0, this.width - width);
      if (start < free) continue;
      pen.fillStyle = colour("muted");
      pen.fillText(label, start, labels);
      free = start + width + 8;
    }
  }

  /**
   * Draws a level of a scale, with its label in the left margin.
   * @param {CanvasRenderingContext2D} pen
   * @param {number} y
   * @param {string} label
   * @param {boolean} isBase
   */
  drawLevel(pen, y, label, isBase) {
    pen.fillStyle = colour(isBase ? "line" : "grid");
    pen.fillRect(this.left, Math.round(y), this.width - this.left - this.right, 1);
    pen.fillStyle = colour("muted");
    pen.textAlign = "right";
    pen.fillText(label, this.left - 8, Math.round(y));
  }

  /** @param {PointerEvent} e */
  #press(e) {
    if (e.button !== 0) return;
    this.canvas.setPointerCapture(e.pointerId);
    this.#drag = { from: e.offsetX, to: e.offsetX, pans: e.shiftKey };
  }

  /** @param {PointerEvent} e */
  #move(e) {
    const drag = this.#drag;
    if (!drag) {
      this.painter.hover(e.offsetX, e.offsetY, e);
      return;
    }
    if (drag.pans) this.view.pan((drag.to - e.offsetX) * this.grain);
    drag.to = drag.pans ? e.offsetX : clamp(e.offsetX, 0, this.width);
    hideTip();
    this.redraw();
  }

  /** @param {PointerEvent} e */
  #release(e) {
    const drag = this.#drag;
    this.#leave();
    if (!drag || drag.pans) return;
    if (Math.abs(drag.to - drag.from) < shortestDrag) this.painter.click(e.offsetX, e.offsetY, e);
    else this.view.choose(this.timeAt(Math.min(drag.from, drag.to)), this.timeAt(Math.max(drag.from, drag.to)));
  }

  #leave() {
    this.#drag = undefined;
    this.painter.leave();
    hideTip();
    this.redraw();
  }

  /**
   * Leaves a plain wheel to scroll the page. A touchpad's pinch comes as Ctrl and the wheel.
   * @param {WheelEvent} e
   */
  #wheel(e) {
    if (e.ctrlKey || e.metaKey) this.view.zoom(Math.exp(clamp(e.deltaY, -40, 40) / 100), this.timeAt(e.offsetX));
    else if (this.view.zoomed && Math.abs(e.deltaX) > Math.abs(e.deltaY)) this.view.pan(e.deltaX * this.grain);
    else return;
    hideTip();
    e.preventDefault();
  }

  /** @param {KeyboardEvent} e */
  #key(e) {
    const { view, painter } = this;
    if (e.ctrlKey || e.metaKey || e.altKey) return;
    hideTip();
    if (e.key === "+" || e.key === "=") view.zoom(0.5, painter.focus());
    else if (e.key === "-") view.zoom(2, painter.focus());
    else if (e.key === "0" || e.key === "Escape") view.reset();
    else if (e.shiftKey && e.key === "ArrowLeft") view.pan(-view.span / 5);
    else if (e.shiftKey && e.key === "ArrowRight") view.pan(view.span / 5);
    else if (!painter.press(e.key)) return;
    e.preventDefault();
  }
}
