// The page of jfrdump report: which pause is selected, and the URL fragment that says so.
import { PauseChart } from "./chart.js";
import { pageData, unpack } from "./data.js";
import { find, findAll, html, speak } from "./dom.js";
import { formatDuration, formatStart } from "./format.js";
import { Board } from "./swimlanes.js";
import { showPhases, showSteps } from "./tables.js";
import { markReasons, reasonBadge, watchTheme } from "./theme.js";

/** @typedef {import("./data.js").Detail} Detail */
/** @typedef {import("./data.js").Pause} Pause */
/** @typedef {import("./data.js").ReportData} ReportData */

/** Scrolls just far enough to show the selected pause's verdict and first lanes. */
function bringPauseIntoView() {
  const { top, height } = find("#pause").getBoundingClientRect();
  const hidden = top + Math.min(height, 300) - innerHeight;
  if (hidden > 0) scrollBy({ top: hidden, behavior: matchMedia("(prefers-reduced-motion)").matches ? "instant" : "smooth" });
}

class ReportPage {
  /** Whether the fragment is to follow the page. It is left alone while the page follows it. */
  #tracking = false;
  #fragmentTimer = 0;
  #fragmentWritten = -Infinity;

  /** @param {ReportData} data */
  constructor(data) {
    this.data = data;
    /** @type {Pause[]} */
    this.pauses = data.pauses.map((pause) => Object.assign(pause, data.classes[pause.class]));
    this.chart = new PauseChart(find("#chart"), this.pauses, data.periods, (pause, byPointer) => this.#choose(pause, byPointer));
    this.selected = this.chart.byLength[0];
    this.board = new Board(find("#pause-detail"));

    find("#earlier").addEventListener("click", () => this.chart.press("ArrowLeft"));
    find("#later").addEventListener("click", () => this.chart.press("ArrowRight"));
    for (const table of findAll("#pause-detail table")) {
      table.addEventListener("pointerover", ({ target }) =>
        this.board.spotlight((target instanceof Element && target.closest("tr")?.dataset.phase) || ""));
      table.addEventListener("pointerleave", () => this.board.spotlight(""));
    }
    this.board.view.addEventListener("change", () => this.#writeFragment());
    addEventListener("hashchange", () => this.followFragment());
  }

  async followFragment() {
    const fragment = new URLSearchParams(location.hash.slice(1));
    const key = fragment.get("gc");
    const named = this.pauses.find((pause) => pause.key === key);
    this.#tracking = false;
    this.board.byThread = fragment.get("lanes") === "thread";
    await this.#select(named ?? this.chart.byLength[0]);
    const [from, to] = (fragment.get("ns") ?? "").split("-").map(Number);
    if (named && from < to && Number.isFinite(to)) this.board.view.show(from, to);
    if (key !== null && !named) find("#pause-notes").prepend(html("p", { class: "note" }, `This report has no GC(${key}), so it shows the longest pause.`));
    if (named) bringPauseIntoView();
    this.#tracking = true;
  }

  #writeFragment() {
    clearTimeout(this.#fragmentTimer);
    if (!this.#tracking) return;
    // Browsers refuse a flood of changes to the URL, as from a wheel.
    const wait = this.#fragmentWritten + 350 - performance.now();
    if (wait > 0) {
      this.#fragmentTimer = setTimeout(() => this.#writeFragment(), wait);
      return;
    }
    this.#fragmentWritten = performance.now();
    const { view, byThread } = this.board;
    const zoom = view.zoomed && this.selected.detail >= 0 ? `&ns=${Math.round(view.from)}-${Math.round(view.to)}` : "";
    history.replaceState(null, "", `#gc=${this.selected.key}${byThread ? "&lanes=thread" : ""}${zoom}`);
  }

  /**
   * @param {Pause} pause
   * @param {boolean} byPointer
   */
  async #choose(pause, byPointer) {
    await this.#select(pause);
    this.#writeFragment();
    if (byPointer) bringPauseIntoView();
    speak(`GC ${pause.gcId}, ${formatDuration(pause.duration)}, ${pause.reason}. ${pause.sentence}`);
  }

  /** @param {Pause} pause */
  async #select(pause) {
    const { packSize } = this.data;
    this.selected = pause;
    this.chart.select(pause);
    const pack = pause.detail < 0 ? [] : /** @type {Detail[]} */ (await unpack(findAll(".pack")[Math.floor(pause.detail / packSize)]));
    if (this.selected !== pause) return;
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
    const clock = new Date(this.data.start + pause.at / 1e6).toISOString().replace("T", " ").replace("Z", " UTC");
    const facts = [pause.cause, `at ${formatStart(pause.at)} (${clock})`, pause.heap && `heap from ${pause.heap}`, pause.inferred && "bounds inferred"];
    find("#pause-title").replaceChildren(
      html("span", {}, `GC(${pause.gcId}) ${pause.label}, ${formatDuration(pause.duration)}`), " ",
      reasonBadge(pause.reason), " ", html("small", {}, facts.filter(Boolean).join(" · ")));
    find("#pause-sentence").textContent = pause.sentence;
    find("#pause-advice").textContent = pause.advice;

    const notes = (detail?.notes ?? []).map((note) => html("p", { class: "note" }, note));
    if (!detail) {
      notes.push(html("p", { class: "note" }, "To keep the report small, this pause has only its verdict. For its swimlanes and table, run ",
        html("code", {}, `jfrdump gc --id ${pause.gcId}`), " on the recording, or make a report of less time with ",
        html("code", {}, "--from"), " and ", html("code", {}, "--to"), "."));
    }
    find("#pause-notes").replaceChildren(...notes);

    find("#earlier").ariaDisabled = String(pause === this.pauses[0]);
    find("#later").ariaDisabled = String(pause === this.pauses.at(-1));
    for (const link of findAll("#longest a")) link.ariaCurrent = String(link.getAttribute("href") === `#gc=${pause.key}`);
  }
}

watchTheme();
markReasons();
const reportData = /** @type {ReportData} */ (await pageData());
if (reportData.pauses.length > 0) await new ReportPage(reportData).followFragment();
document.body.dataset.ready = "";
