// A canvas that follows its size, the pixel ratio and the theme.
import { theme } from "./theme.js";

export class Surface {
  width = 0;
  height = 0;
  #paint;
  #pending = false;

  /**
   * @param {HTMLElement} canvas
   * @param {(pen: CanvasRenderingContext2D) => void} paint
   */
  constructor(canvas, paint) {
    this.canvas = /** @type {HTMLCanvasElement} */ (canvas);
    this.#paint = paint;
    theme.addEventListener("change", () => this.#draw()); // at once, since no frame comes before printing
    addEventListener("resize", () => this.redraw()); // also when only the pixel ratio changes
    new ResizeObserver(() => {
      if (canvas.clientWidth !== this.width || canvas.clientHeight !== this.height) this.#draw();
    }).observe(canvas);
  }

  redraw() {
    if (this.#pending) return;
    this.#pending = true;
    requestAnimationFrame(() => {
      this.#pending = false;
      this.#draw();
    });
  }

  #draw() {
    const { canvas } = this;
    const pen = canvas.getContext("2d");
    this.width = canvas.clientWidth;
    this.height = canvas.clientHeight;
    if (!pen || this.width === 0 || this.height === 0) return;
    const tallestCanvas = 16384;
    const scale = Math.min(matchMedia("print").matches ? 2 : devicePixelRatio, tallestCanvas / this.height);
    canvas.width = Math.round(this.width * scale);
    canvas.height = Math.round(this.height * scale);
    pen.scale(scale, scale);
    pen.font = `11px ${getComputedStyle(canvas).fontFamily}`;
    pen.textBaseline = "middle";
    this.#paint(pen);
  }
}

/**
 * Returns a fill of diagonal lines.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} ink
 */
export function hatching(pen, ink) {
  const side = 6;
  const tile = new OffscreenCanvas(side * 2, side * 2);
  const tilePen = /** @type {OffscreenCanvasRenderingContext2D} */ (tile.getContext("2d"));
  tilePen.scale(2, 2);
  tilePen.fillStyle = tilePen.strokeStyle = ink;
  tilePen.globalAlpha = 0.08;
  tilePen.fillRect(0, 0, side, side);
  tilePen.globalAlpha = 0.55;
  tilePen.stroke(new Path2D("M-1 7 7-1M-1 1 1-1M5 7 7 5"));
  const pattern = pen.createPattern(tile, "repeat");
  pattern?.setTransform(new DOMMatrix().scale(0.5));
  return pattern ?? ink;
}
