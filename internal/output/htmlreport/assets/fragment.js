// The URL's fragment, which says what the page shows, and the browser's history of it.

/**
 * A part of the page that has a state.
 * @typedef {object} Linkable
 * @property {() => Record<string, string | false | undefined>} state leaves out what is as at first
 * @property {(state: URLSearchParams, asked: URLSearchParams) => void | Promise<void>} restore is also told what a link that was clicked asks for
 */

/** What a link clears when it sets a key. All else stays, such as the zoom when a pause is picked from a list. */
const clearedBy = new Map([
  ["gc", ["ns", "stop"]],
  ["profile", ["t", "find", "callers", "frame", "class", "before"]],
  ["stop", ["before"]],
  ["track", ["t", "before"]],
  ["t", ["before"]],
]);

/** The section that a fragment leads to is that of the first of these keys that it has. */
const sectionsByKey = [
  ["profile", "code"], ["track", "overview"], ["stop", "overview"], ["kind", "typical"], ["gc", "pause"], ["t", "overview"],
];

/** @param {URLSearchParams} state */
function sectionOf(state) {
  return state.get("at") ?? sectionsByKey.find(([key]) => state.has(key))?.[1] ?? "";
}

/**
 * Scrolls to a section, unless enough of it is on show, and then to any part of it that has been pointed out.
 * @param {string} id
 */
function bringIntoView(id) {
  const section = document.getElementById(id);
  if (!section) return;
  const { top, height } = section.getBoundingClientRect();
  if (top < 0 || top + Math.min(height, 480) > innerHeight) section.scrollIntoView();
  section.querySelector(".pointed")?.scrollIntoView({ block: "nearest" });
}

class Fragment {
  /** @type {Linkable[]} */
  #parts = [];
  /** The section that the reader last changed. */
  #section = "";
  /** While the page follows the fragment, its changes are not the reader's. */
  #following = 1;
  /** Whether the next write adds to the history. The first after a link does, so that Back returns to what was linked. */
  #keepsEntry = true;
  #timer = 0;
  /** @type {number[]} */
  #writes = [];

  /**
   * Shows what the fragment names, and keeps the two alike from then on.
   * @param {Linkable[]} parts in the order in which to restore them
   */
  async start(parts) {
    this.#parts = parts;
    addEventListener("popstate", (e) => this.#follow(!e.state)); // the browser scrolls to where an entry was left
    addEventListener("click", (e) => this.#click(e));
    await this.#follow(true);
    this.#following--;
  }

  /**
   * Notes a change by the reader. A choice gets an entry of its own in the history; a step of zooming or typing does not.
   * @param {string} section
   * @param {boolean} [isChoice]
   */
  changed(section, isChoice = false) {
    if (this.#following > 0) return;
    this.#section = section;
    this.#keepsEntry ||= isChoice;
    // Browsers refuse a flood of changes to the URL, as from a wheel or a key that is held down.
    const isCalm = performance.now() - (this.#writes.at(isChoice ? -20 : -1) ?? -Infinity) > (isChoice ? 10_000 : 350);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#write(), isCalm ? 0 : 350);
  }

  /** Has the next write replace the entry of a choice that was just made by mistake. */
  takeBackChoice() {
    if (performance.now() - (this.#writes.at(-1) ?? -Infinity) < 1000) this.#keepsEntry = false;
  }

  #state() {
    const entries = this.#parts.flatMap((part) => Object.entries(part.state()));
    return new URLSearchParams(entries.flatMap(([key, value]) => (value ? [[key, value]] : [])));
  }

  #write() {
    const state = this.#state();
    if (state.size > 0 && sectionOf(state) !== this.#section && document.querySelectorAll("section").length > 1) state.set("at", this.#section);
    if (String(state) === location.hash.slice(1)) return;
    this.#writes = [...this.#writes.slice(-20), performance.now()];
    history[this.#keepsEntry ? "pushState" : "replaceState"]("seen", "", `#${state}`);
    this.#keepsEntry = false;
  }

  /** @param {MouseEvent} e */
  async #click(e) {
    const target = e.target instanceof Element ? e.target.closest("a")?.getAttribute("href") : undefined;
    if (!target?.startsWith("#") || e.ctrlKey || e.metaKey || e.shiftKey) return;
    e.preventDefault();
    const asked = new URLSearchParams(target.slice(1));
    const state = this.#state();
    for (const key of ["track", ...[...asked.keys()].flatMap((name) => clearedBy.get(name) ?? [])]) state.delete(key);
    for (const [key, value] of asked) state.set(key, value);
    await this.#restore(state, asked);
    this.#section = sectionOf(asked);
    this.#write();
    this.#keepsEntry = true;
    bringIntoView(this.#section);
  }

  /** @param {boolean} scrolls */
  async #follow(scrolls) {
    const state = new URLSearchParams(location.hash.slice(1));
    history.replaceState("seen", "");
    await this.#restore(state, new URLSearchParams());
    this.#section = sectionOf(state);
    if (scrolls) bringIntoView(this.#section);
  }

  /**
   * @param {URLSearchParams} state
   * @param {URLSearchParams} asked
   */
  async #restore(state, asked) {
    clearTimeout(this.#timer);
    this.#keepsEntry = true;
    this.#following++;
    try {
      for (const part of this.#parts) await part.restore(state, asked);
    } finally {
      this.#following--;
    }
  }
}

export const fragment = new Fragment();

/**
 * Reads two rising numbers, or returns undefined.
 * @param {string | null} text
 * @param {string} separator
 * @returns {[from: number, to: number] | undefined}
 */
export function parseRange(text, separator) {
  const [from, to] = (text ?? "").split(separator).map(Number);
  return from < to && Number.isFinite(to - from) ? [from, to] : undefined;
}
