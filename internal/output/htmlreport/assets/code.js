// The section with the flame graphs: which profile it shows, and how.
import { unpack } from "./data.js";
import { find, findAll, html } from "./dom.js";
import { formatAmount, formatCount, formatShare } from "./format.js";
import { fragment } from "./fragment.js";
import { Icicle } from "./icicle.js";
import { noFrame, ownerNames, Profile, shortName } from "./profile.js";
import { showTops } from "./tops.js";

/** @typedef {import("./profile.js").Branch} Branch */

export class CodeSection {
  #name = "";
  /** @type {Profile | undefined} */
  #profile;
  /** @type {Map<string, Promise<Profile>>} */
  #loaded = new Map();
  /** Whether the fragment names the profile. It need not while that is the first, and untouched. */
  #named = false;

  /** The frame whose callers are shown, and the class that the graph is narrowed to. */
  #callers = noFrame;
  #onlyClass = noFrame;
  /**
   * The frames from the root to the one that has been zoomed to.
   * @type {number[]}
   */
  #path = [];
  #search = /** @type {HTMLInputElement} */ (find("#find"));
  /** @type {ReturnType<Profile["search"]> | undefined} */
  #found;
  #total = 0;
  #updatePending = false;

  /**
   * @param {import("./data.js").CodeData} data with at least one profile
   * @param {import("./selection.js").Selection} [selection] without it, the graph is of all time
   */
  constructor(data, selection) {
    this.data = data;
    this.selection = selection;
    this.icicle = new Icicle({
      zoomTo: (path) => this.#change(() => (this.#path = path)),
      showCallers: (frame) => this.#showCallers(frame),
      showWhole: () => this.#showWhole(),
      describe: (branch) => this.#describe(branch),
    });
    selection?.recording.view.addEventListener("change", () => this.#updateSoon());
    selection?.strip.plot.canvas.addEventListener("focus", () => (this.#named = true));

    for (const button of findAll("[data-profile]")) {
      button.addEventListener("click", async () => {
        await this.#load(button.dataset.profile ?? "");
        selection?.forgetPause();
        this.#showWhole();
      });
    }
    this.#search.addEventListener("input", () => this.#change(() => this.#runSearch(), false));
    find("#whole").addEventListener("click", () => this.#showWhole());
    find("#callers").addEventListener("click", () => this.#showCallers(this.#callers || this.#zoomedFrame()));
    this.#bindTables();
  }

  #bindTables() {
    const frameAt = (/** @type {Event} */ { target }) => Number((target instanceof Element && target.closest("tr")?.querySelector("button:enabled")?.getAttribute("data-frame")) || noFrame);
    for (const table of findAll("#sites, #methods")) {
      table.addEventListener("click", (e) => frameAt(e) && this.#showCallers(frameAt(e)));
      table.addEventListener("pointerover", (e) => this.#light(frameAt(e)));
      table.addEventListener("pointerleave", () => this.#light(noFrame));
    }
    find("#classes").addEventListener("click", (e) => frameAt(e) && this.#change(() => (this.#onlyClass = frameAt(e) === this.#onlyClass ? noFrame : frameAt(e))));
  }

  state() {
    const names = this.#profile?.graph.names ?? [];
    return {
      profile: this.#named && this.#name, before: this.selection?.pauseKey, find: this.#search.value,
      callers: names[this.#callers], class: names[this.#onlyClass], frame: this.#path.join("."),
    };
  }

  /**
   * @param {URLSearchParams} state
   * @param {URLSearchParams} asked
   */
  async restore(state, asked) {
    const { profiles, first } = this.data;
    const named = profiles.find(({ name }) => name === state.get("profile"));
    this.#named = Boolean(named);
    this.#search.value = state.get("find") ?? "";
    const profile = await this.#load(named?.name ?? (first || profiles[0].name));
    const frameNamed = (/** @type {string} */ key) => Math.max(profile.graph.names.indexOf(state.get(key) ?? ""), noFrame);
    [this.#callers, this.#onlyClass] = [frameNamed("callers"), frameNamed("class")];
    this.#path = state.get("frame")?.split(".").map(Number) ?? [];
    this.selection?.showBefore(state.has("before") ? (asked.get("gc") ?? state.get("before")) : null, profile);
    this.#runSearch();
    this.#update();
    this.icicle.scrollToZoom();
  }

  /** @param {string} name */
  async #load(name) {
    const holder = findAll("script.profile")[this.data.profiles.findIndex((p) => p.name === name)];
    const loading = this.#loaded.get(name) ?? unpack(holder).then((graph) => new Profile(/** @type {import("./data.js").Graph} */ (graph)));
    this.#loaded.set(name, loading);
    this.#name = name;
    const profile = await loading;
    if (this.#name !== name || this.#profile === profile) return profile;

    this.#profile = profile;
    this.#runSearch();
    for (const button of findAll("[data-profile]")) button.ariaPressed = String(button.dataset.profile === name);
    for (const room of findAll("#tops > div")) room.style.minHeight = "";
    find("[data-owner=native]").hidden = !profile.graph.owners.includes(ownerNames.indexOf("native"));
    this.icicle.show(profile, profile.callees(profile.fold(profile.sum(-Infinity, Infinity), noFrame).nodes), []);
    this.icicle.makeRoom();
    return profile;
  }

  /**
   * Makes a change for the reader, and shows it.
   * @param {() => unknown} change
   * @param {boolean} [isChoice]
   */
  #change(change, isChoice = true) {
    change();
    this.#named = true;
    this.#update();
    this.icicle.scrollToZoom();
    fragment.changed("code", isChoice);
  }

  #zoomedFrame() {
    return this.icicle.rows[this.icicle.zoomRow]?.[0].branch?.frame ?? noFrame;
  }

  /**
   * Shows the callers of a frame or, if it already does, the whole graph.
   * @param {number} frame
   */
  #showCallers(frame) {
    if (frame !== noFrame) this.#change(() => ([this.#callers, this.#path] = [frame === this.#callers ? noFrame : frame, []]));
  }

  #showWhole() {
    this.#change(() => ([this.#callers, this.#onlyClass, this.#path] = [noFrame, noFrame, []]));
  }

  #runSearch() {
    const text = this.#search.value.trim();
    this.#found = text ? this.#profile?.search(text) : undefined;
    this.#light(noFrame);
  }

  /**
   * Picks out one frame, or else those that the search has found.
   * @param {number} frame
   */
  #light(frame) {
    const found = this.#found?.frames;
    this.icicle.light(frame === noFrame ? found && ((other) => found[other] > 0) : (other) => other === frame);
  }

  /** A wheel moves the selection more often than the screen can show. */
  #updateSoon() {
    if (this.#updatePending) return;
    this.#updatePending = true;
    requestAnimationFrame(() => this.#updatePending && this.#update());
  }

  #update() {
    const profile = this.#profile;
    this.#updatePending = false;
    if (!profile) return;
    const sums = profile.sum(...(this.selection?.steps(profile) ?? /** @type {const} */ ([-Infinity, Infinity])));
    const folded = profile.fold(sums, this.#onlyClass);
    const all = profile.callees(folded.nodes);
    this.#total = profile.weight(all.amount, all.count);
    this.icicle.show(profile, this.#callers === noFrame ? all : profile.callers(folded.nodes, this.#callers), this.#path);
    this.selection?.show(profile, this.#name, this.#found?.stacks);
    showTops(profile, folded, { callers: this.#callers, onlyClass: this.#onlyClass });

    const total = find("#total");
    total.textContent = this.#weigh(all);
    Object.assign(total.dataset, { amount: Math.round(all.amount), count: Math.round(all.count) });
    find("#matched").textContent = this.#sayMatched(profile, sums, folded.sites);
    find("#code-notes").textContent = profile.graph.notes.join(" ");
    this.#sayFocus(profile);
  }

  /**
   * Gives the share of the stacks that the search has found and, if that is another, the share whose site it has found.
   * @param {Profile} profile
   * @param {import("./profile.js").Sums} sums
   * @param {Float64Array} sites
   */
  #sayMatched(profile, { amounts, counts }, sites) {
    const found = this.#found;
    if (!found) return "";
    const { places, stacks, merged } = profile.graph;
    const counted = (/** @type {number} */ stack) => found.stacks[stack] && (this.#onlyClass === noFrame || places[stacks.places[stack]][2] === this.#onlyClass);
    const anywhere = formatShare(profile.weight(amounts, counts).reduce((sum, weight, stack) => (counted(stack) ? sum + weight : sum), 0) / this.#total);
    const asSite = formatShare(sites.reduce((sum, weight, frame) => sum + weight * found.frames[frame], 0) / this.#total);
    return `${merged ? "At least " : ""}${anywhere} of that matches${asSite === anywhere || asSite === "0%" ? "" : `, and ${asSite} in its site`}.`;
  }

  /** @param {Profile} profile */
  #sayFocus({ graph }) {
    const name = (/** @type {number} */ frame) => html("b", { title: graph.names[frame] }, shortName(graph.names[frame]));
    const zoomed = this.icicle.zoomRow > 0 ? this.#zoomedFrame() : noFrame;
    find("#focus").replaceChildren(
      ...(this.#callers === noFrame ? ["Each frame is above those that it calls"] : ["Callers of ", name(this.#callers), `, each below the one that it calls${graph.merged ? ", without the merged stacks" : ""}`]),
      ...(this.#onlyClass === noFrame ? [] : ["; only ", name(this.#onlyClass)]),
      ...(zoomed === noFrame ? [] : ["; zoomed to ", name(zoomed)]), ".");
    find("#callers").ariaPressed = String(this.#callers !== noFrame);
    find("#callers").ariaDisabled = String(this.#callers === noFrame && zoomed === noFrame);
    find("#whole").ariaDisabled = String(this.#callers === noFrame && this.#onlyClass === noFrame && this.#path.length === 0);
  }

  /**
   * Returns "1.2 GiB in 345 samples" or the like.
   * @param {Branch} branch
   */
  #weigh({ amount, count }) {
    const { byCount, unit, noun } = /** @type {Profile} */ (this.#profile).graph;
    const events = formatCount(count, noun);
    if (byCount || count === 0) return events;
    return `${unit ? formatAmount(amount, unit) : formatCount(amount, "exception")} in ${events}`;
  }

  /** @param {Branch} branch */
  #describe(branch) {
    const weightOf = (/** @type {Branch} */ b) => this.#profile?.weight(b.amount, b.count) ?? 0;
    const own = branch.children().reduce((rest, child) => rest - weightOf(child), weightOf(branch));
    return [
      `${this.#weigh(branch)}, or ${formatShare(weightOf(branch) / this.#total)}`,
      ...(this.#callers === noFrame && own > this.#total * 1e-9 ? [`${formatShare(own / this.#total)} in the frame itself`] : []),
    ];
  }
}
