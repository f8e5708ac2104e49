// The part of a time axis that is on show.
import { findAll } from "./dom.js";
import { clamp } from "./format.js";

/** A Viewport fires "change" when it moves, and then "choose" if that was in one deliberate step. Several plots may share one. */
export class Viewport extends EventTarget {
  from = 0;
  to = 1;
  length = 1;

  /** @param {number} narrowest */
  constructor(narrowest) {
    super();
    this.narrowest = narrowest;
  }

  get span() {
    return this.to - this.from;
  }

  get zoomed() {
    return this.span < this.length - 0.5;
  }

  /**
   * Shows all of an axis that runs from 0 to length.
   * @param {number} length
   */
  reset(length = this.length) {
    this.length = Math.max(length, 1);
    this.show(0, this.length);
  }

  /**
   * Shows a range, or the nearest that the axis has.
   * @param {number} from
   * @param {number} to
   */
  show(from, to) {
    const span = Math.min(Math.max(to - from, this.narrowest), this.length);
    this.from = clamp((from + to - span) / 2, 0, this.length - span);
    this.to = this.from + span;
    this.dispatchEvent(new Event("change"));
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  choose(from, to) {
    this.show(from, to);
    this.dispatchEvent(new Event("choose"));
  }

  /**
   * @param {number} factor below 1 to zoom in
   * @param {number} [fixed] the time that stays in place
   */
  zoom(factor, fixed = (this.from + this.to) / 2) {
    factor = Math.max(factor, this.narrowest / this.span);
    this.show(fixed - (fixed - this.from) * factor, fixed + (this.to - fixed) * factor);
  }

  /** @param {number} by */
  pan(by) {
    this.show(this.from + by, this.to + by);
  }

  /**
   * Pans to a range if none of it is on show.
   * @param {number} from
   * @param {number} to
   */
  reveal(from, to) {
    if (to < this.from || from > this.to) this.pan(from - this.from - this.span / 2);
  }

  /**
   * Wires the zoom buttons within an element.
   * @param {HTMLElement} within
   * @param {() => number | undefined} [focus] gives the time to zoom about
   */
  bindButtons(within, focus) {
    for (const button of findAll("[data-zoom]", within)) {
      const action = button.dataset.zoom;
      button.addEventListener("click", () => (action === "reset" ? this.choose(0, this.length) : this.zoom(action === "in" ? 0.5 : 2, focus?.())));
      this.addEventListener("change", () => (button.ariaDisabled = String(action !== "in" && !this.zoomed)));
    }
  }
}
