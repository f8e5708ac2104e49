// What the sections of a report share: the pauses, the time axis, the stretch on show and the selected pause.
import { RecordedAxis } from "./axis.js";
import { html } from "./dom.js";
import { Viewport } from "./viewport.js";

/** @typedef {import("./data.js").Pause} Pause */

export class Recording {
  view = new Viewport(1e6);
  /** @type {Pause | undefined} */
  selected;
  /**
   * Moves the view to a pause, if it is tied to pauses, and reports whether it is.
   * @type {(pause: Pause) => boolean}
   */
  follow = () => false;

  /**
   * @param {import("./data.js").ReportData} data
   * @param {boolean} hasAllocations whether the page has a flame graph of them
   */
  constructor(data, hasAllocations) {
    this.data = data;
    this.hasAllocations = hasAllocations;
    /** @type {Pause[]} */
    this.pauses = data.pauses.map((pause) => Object.assign(pause, data.classes[pause.class]));
    this.byLength = this.pauses.toSorted((a, b) => b.duration - a.duration);
    this.holdups = data.holdups;
    this.axis = new RecordedAxis(data, [...this.pauses, ...this.holdups].map(({ at, duration }) => ({ from: at, to: at + duration })));
  }

  /** @param {string | null} key */
  pauseWith(key) {
    return this.pauses.find((pause) => pause.key === key);
  }

  /**
   * Returns "GC(13) young" or the like, and which JVM that is of if there are several.
   * @param {import("./data.js").Mark} mark
   */
  nameOf(mark) {
    const run = this.data.runs[mark.run]?.name;
    return `${"gcId" in mark ? `GC(${mark.gcId}) ` : ""}${mark.label}${run ? ` of ${run}` : ""}`;
  }

  /**
   * Returns the link from a pause to the code that led to it, if the page has that.
   * @param {Pause} pause
   */
  linksBefore(pause) {
    return this.hasAllocations ? [html("a", { href: `#profile=alloc&before=${pause.key}`, class: "before" }, "What allocated before it")] : [];
  }
}
