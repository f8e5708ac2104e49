// The section with the time chart: its controls, and the line that says what is chosen in it.
import { TimeChart } from "./chart.js";
import { find, findAll, html, speak } from "./dom.js";
import { formatDuration } from "./format.js";
import { fragment, parseRange } from "./fragment.js";
import { PauseSection } from "./pause.js";
import { reasonBadge } from "./theme.js";

/** @typedef {import("./data.js").Mark} Mark */

export class OverviewSection {
  /** The track that a link has pointed out. */
  #track = "";

  /** @param {import("./recording.js").Recording} recording */
  constructor(recording) {
    const { view, axis } = recording;
    this.recording = recording;
    this.chart = new TimeChart(recording, (mark, isChoice) => this.#choose(mark, isChoice));
    this.pause = recording.pauses.length > 0 ? new PauseSection(recording, (pause) => this.#choose(pause, true)) : undefined;

    const { canvas } = this.chart.plot;
    view.bindButtons(find("#chart"), () => this.chart.focus());
    view.addEventListener("change", () => fragment.changed(document.activeElement?.closest("#code") ? "code" : "overview"));
    view.addEventListener("choose", () => fragment.changed(document.activeElement?.closest("#code") ? "code" : "overview", true));
    view.reset(axis.length);

    // The first click of a double-click has chosen a mark, which was not meant.
    /** @type {(Mark | undefined)[]} */
    let before = [];
    canvas.addEventListener("mousedown", (e) => e.detail === 1 && (before = [recording.selected, this.chart.chosen]));
    canvas.addEventListener("dblclick", () => {
      if (before.at(-1) === this.chart.chosen) return;
      for (const mark of before) if (mark) this.#choose(mark, false);
      fragment.takeBackChoice();
    });

    find("#log").hidden = !this.chart.marks;
    find("#log").addEventListener("click", () => {
      this.#setScale(!this.chart.marks?.logarithmic);
      fragment.changed("overview", true);
    });
  }

  /** @param {boolean} logarithmic */
  #setScale(logarithmic) {
    if (this.chart.marks) this.chart.marks.logarithmic = logarithmic;
    find("#log").ariaPressed = String(logarithmic);
    this.chart.plot.redraw();
  }

  state() {
    const { view, axis, holdups } = this.recording;
    const { marks, chosen } = this.chart;
    return {
      ...this.pause?.state(),
      stop: chosen && !("gcId" in chosen) && String(holdups.indexOf(chosen)),
      t: view.zoomed && `${Math.round(axis.timeAt(view.from))}_${Math.round(axis.timeAt(view.to))}`,
      scale: marks && marks.logarithmic !== marks.logarithmicAtFirst && (marks.logarithmic ? "log" : "linear"),
      track: this.#track,
    };
  }

  /**
   * @param {URLSearchParams} state
   * @param {URLSearchParams} asked
   */
  async restore(state, asked) {
    const { view, axis, holdups } = this.recording;
    const range = parseRange(state.get("t"), "_");
    if (range) view.show(axis.placeOf(range[0]), axis.placeOf(range[1]));
    else view.reset();
    this.#setScale(state.has("scale") ? state.get("scale") === "log" : Boolean(this.chart.marks?.logarithmicAtFirst));
    this.#track = state.get("track") ?? "";
    for (const caption of findAll(".caption")) caption.classList.toggle("pointed", caption.dataset.track === this.#track);

    await this.pause?.restore(state);
    const mark = holdups[Number(state.get("stop") ?? NaN)] ?? this.recording.selected;
    if (mark) this.#pick(mark, asked.has("gc") || asked.has("stop"));
  }

  /**
   * @param {Mark} mark
   * @param {boolean} isChoice as opposed to a step with the keys
   */
  async #choose(mark, isChoice) {
    this.#pick(mark, !("gcId" in mark && this.recording.follow(mark)));
    if ("gcId" in mark) await this.pause?.select(mark);
    fragment.changed("gcId" in mark ? "pause" : "overview", isChoice);
    speak(`${this.recording.nameOf(mark)}, ${formatDuration(mark.duration)}, ${mark.reason}. ${mark.sentence}`);
  }

  /**
   * @param {Mark} mark
   * @param {boolean} reveals whether to pan to it
   */
  #pick(mark, reveals) {
    const { recording } = this;
    const place = recording.axis.placeOf(mark.at);
    this.chart.chosen = mark;
    if (reveals) recording.view.reveal(place, place);
    this.chart.plot.redraw();

    const isPause = "gcId" in mark;
    const target = isPause ? `#gc=${mark.key}` : `#stop=${recording.holdups.indexOf(mark)}`;
    find("#picked").hidden = false;
    find("#picked").classList.toggle("pointed", !isPause);
    find("#picked .what").replaceChildren(
      html("b", {}, `${recording.nameOf(mark)}, ${formatDuration(mark.duration)}`), " ", reasonBadge(mark.reason), " ",
      html("small", {}, `at ${recording.axis.moment(mark.at)}${isPause ? "" : `. ${mark.sentence}`}`));
    find("#picked .what").title = mark.sentence;
    find("#picked .links").replaceChildren(...(isPause ? [...recording.linksBefore(mark), html("a", { href: target }, "Why it took that long")] : []));
    for (const link of findAll("#longest a")) link.ariaCurrent = String(link.getAttribute("href") === target);
  }
}
