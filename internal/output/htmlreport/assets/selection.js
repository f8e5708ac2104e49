// The stretch of time that the flame graphs are of. It is the one that the time chart shows.
import { find } from "./dom.js";
import { formatCount, formatDuration } from "./format.js";
import { Strip } from "./strip.js";

/** @typedef {import("./profile.js").Profile} Profile */

/** Fewer samples say little about what filled the heap. */
const fewestBefore = 20;

export class Selection {
  /**
   * The pause that the stretch leads up to, until the reader moves it. Meanwhile it follows the choice of pause.
   * @type {{key: string, words: string, profile: Profile} | undefined}
   */
  #before;

  /**
   * @param {import("./recording.js").Recording} recording
   * @param {import("./data.js").CodeData} data
   */
  constructor(recording, data) {
    this.recording = recording;
    this.data = data;
    this.strip = new Strip(recording);
    recording.view.bindButtons(find("#code"));
    recording.view.addEventListener("change", () => this.forgetPause());
    recording.follow = (pause) => {
      if (this.#before) this.showBefore(pause.key, this.#before.profile);
      return Boolean(this.#before);
    };
  }

  get pauseKey() {
    return this.#before?.key;
  }

  forgetPause() {
    this.#before = undefined;
  }

  /**
   * Returns the first of a profile's steps that the stretch touches, and the one after the last.
   * At an end of the axis it is open, since an event can be older than its recording.
   * @param {Profile} profile
   * @returns {[from: number, to: number]}
   */
  steps({ graph: { step } }) {
    const { view, axis } = this.recording;
    const [from, to] = [Math.floor(Math.round(axis.timeAt(view.from)) / step), Math.ceil(Math.round(axis.timeAt(view.to)) / step)];
    return [view.from > 0 ? from : -Infinity, view.to < view.length - 0.5 ? to : Infinity];
  }

  /**
   * Selects the time from the collection before a pause up to it, or from an earlier one if that has too few samples.
   * @param {string | null} key of the pause, if any
   * @param {Profile} profile
   */
  showBefore(key, profile) {
    const { recording } = this;
    const { axis, pauses, data } = recording;
    const pause = recording.pauseWith(key);
    this.forgetPause();
    if (!pause) return;

    const { firstSteps, graph } = profile;
    let cell = firstSteps.findLastIndex((step) => step * graph.step < pause.at);
    for (let samples = 0; cell >= 0; cell--) if ((samples += graph.cells.counts[cell]) >= fewestBefore) break;
    const enough = cell < 0 ? -Infinity : (firstSteps[cell] + 1) * graph.step;
    const earlier = pauses.filter((p) => p.run === pause.run && p.gcId !== pause.gcId && p.at + p.duration < pause.at);
    const since = earlier.findLast((p) => p.at + p.duration < enough);
    const from = since ? since.at + since.duration : (data.runs[pause.run]?.from ?? -Infinity);
    recording.view.show(Math.max(axis.placeOf(from), 0), axis.placeOf(pause.at));

    const widened = since !== earlier.at(-1) ? `, to have ${formatCount(fewestBefore, "sample")}` : "";
    const words = `Before ${recording.nameOf(pause)}: since ${since ? `GC(${since.gcId})` : this.data.from ? `${this.data.from}, where this page begins` : "the recording began"}${cell < 0 ? "" : widened}.`;
    this.#before = { key: pause.key, words, profile };
  }

  /**
   * Draws a profile over time, and says what the stretch is.
   * @param {Profile} profile
   * @param {string} name of the profile
   * @param {Uint8Array} [found] the stacks to pick out
   */
  show(profile, name, found) {
    const { axis, view } = this.recording;
    const { step } = profile.graph;
    const [from, to] = this.steps(profile).map((n) => n * step);
    this.strip.show(profile, found);

    const edge = (/** @type {number} */ time, /** @type {string} */ open) => (Number.isFinite(time) ? axis.moment(time) : open);
    const stretch = view.zoomed ? `from ${edge(from, this.data.from || "the start")} to ${edge(to, this.data.to || "the end")}` : "in all";
    find("#when").textContent = `${stretch}. ${this.#before?.words ?? ""} Time counts in steps of ${step < 1e10 ? `${step / 1e6} ms` : formatDuration(step)}.`;

    // These are exact, where the words above are cut to milliseconds of the clock.
    const flag = (/** @type {string} */ option, /** @type {number} */ time, /** @type {string} */ open) => {
      const value = !Number.isFinite(time) ? open : time >= 0 ? `${time / 1e6}ms` : axis.clock(time, 1, true).replace(" UTC", "Z").replace(" ", "T");
      return value ? [option, value] : [];
    };
    find("#command").textContent = ["jfrdump top", name, ...flag("--from", from, this.data.from), ...flag("--to", to, this.data.to), this.data.tail].join(" ");
  }
}
