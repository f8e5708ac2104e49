// The section about the selected pause.
import { unpack } from "./data.js";
import { find, findAll, html } from "./dom.js";
import { formatDuration } from "./format.js";
import { fragment } from "./fragment.js";
import { Board } from "./swimlanes.js";
import { showPhases, showSteps } from "./tables.js";
import { reasonBadge } from "./theme.js";

/** @typedef {import("./data.js").Detail} Detail */
/** @typedef {import("./data.js").Pause} Pause */

export class PauseSection {
  /** Whether the fragment names the pause. It need not while that is the longest, and untouched. */
  #named = false;

  /**
   * @param {import("./recording.js").Recording} recording with at least one pause
   * @param {(pause: Pause) => void} choose
   */
  constructor(recording, choose) {
    this.recording = recording;
    this.board = new Board(find("#pause-detail"), (isChoice) => {
      this.#named = true;
      fragment.changed("pause", isChoice);
    });
    for (const [button, step] of /** @type {const} */ ([["#earlier", -1], ["#later", 1]])) {
      find(button).addEventListener("click", () => {
        const next = recording.pauses[recording.pauses.indexOf(this.#selected) + step];
        if (next) choose(next);
      });
    }
    for (const table of findAll("#pause-detail table")) {
      table.addEventListener("pointerover", ({ target }) =>
        this.board.spotlight((target instanceof Element && target.closest("tr")?.dataset.phase) || ""));
      table.addEventListener("pointerleave", () => this.board.spotlight(""));
    }
  }

  get #selected() {
    return this.recording.selected ?? this.recording.byLength[0];
  }

  state() {
    const { lanes, ns } = this.board.state();
    return this.#named ? { gc: this.#selected.key, lanes, ns: this.#selected.detail >= 0 && ns } : {};
  }

  /** @param {URLSearchParams} state */
  async restore(state) {
    const key = state.get("gc");
    const named = this.recording.pauseWith(key);
    await this.select(named ?? this.recording.byLength[0]);
    this.board.restore(state.get("lanes"), named ? state.get("ns") : null);
    this.#named = Boolean(named) || state.has("lanes");
    if (key !== null && !named) find("#pause-notes").prepend(html("p", { class: "note" }, `This report has no GC(${key}), so it shows the longest pause.`));
  }

  /** @param {Pause} pause */
  async select(pause) {
    const { recording } = this;
    const { packSize } = recording.data;
    recording.selected = pause;
    this.#named = true;
    const pack = pause.detail < 0 ? [] : /** @type {Detail[]} */ (await unpack(findAll(".pack")[Math.floor(pause.detail / packSize)]));
    if (recording.selected !== pause) return;
    const detail = pack.at(pause.detail % packSize);

    this.#describe(pause, detail);
    find("#pause").hidden = false;
    find("#pause-detail").hidden = !detail;
    if (detail) {
      this.board.show([{ pause, detail }]);
      showPhases(find("#pause-phases"), pause.duration, detail);
      showSteps(find("#pause-steps"), pause.duration, detail);
    }
  }

  /**
   * @param {Pause} pause
   * @param {Detail} [detail]
   */
  #describe(pause, detail) {
    const { recording } = this;
    const { axis, pauses } = recording;
    const clock = axis.clock(pause.at, 1e6, true);
    const when = axis.showsClock || pause.at < 0 ? clock : `${axis.moment(pause.at)} (${clock})`;
    const facts = [pause.cause, `at ${when}`, pause.heap && `heap from ${pause.heap}`, pause.inferred && "bounds inferred"];
    find("#pause-title").replaceChildren(
      html("span", {}, `${recording.nameOf(pause)}, ${formatDuration(pause.duration)}`), " ",
      reasonBadge(pause.reason), " ", html("small", {}, facts.filter(Boolean).join(" · ")));
    find("#pause-sentence").textContent = pause.sentence;
    find("#pause-advice").textContent = pause.advice;
    find("#pause-links").replaceChildren(...recording.linksBefore(pause));

    const notes = (detail?.notes ?? []).map((note) => html("p", { class: "note" }, note));
    if (!detail) {
      notes.push(html("p", { class: "note" }, "To keep the report small, this pause has only its verdict. For its swimlanes and table, run ",
        html("code", {}, `jfrdump gc --id ${pause.gcId}`), " on the recording, or make a report of less time with ",
        html("code", {}, "--from"), " and ", html("code", {}, "--to"), "."));
    }
    find("#pause-notes").replaceChildren(...notes);

    find("#earlier").ariaDisabled = String(pause === pauses[0]);
    find("#later").ariaDisabled = String(pause === pauses.at(-1));
  }
}
