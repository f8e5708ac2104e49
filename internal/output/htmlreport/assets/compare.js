// The page of jfrdump compare: a typical pause of each side.
import { pageData } from "./data.js";
import { find, findAll, html } from "./dom.js";
import { formatDuration } from "./format.js";
import { fragment } from "./fragment.js";
import { startPage } from "./page.js";
import { Board } from "./swimlanes.js";
import { reasonBadge } from "./theme.js";

/** @typedef {import("./data.js").Class & {gcId: number, duration: number, sentence: string, file: string, detail: import("./data.js").Detail}} Typical */
/** @typedef {{name: string, sides: (Typical | null)[], remarks: string[]}} Pair */

class TypicalSection {
  #board = new Board(find("#typical"), (isChoice) => fragment.changed("typical", isChoice));
  #buttons = findAll("[data-pair]");

  /** @param {Pair[]} pairs at least one */
  constructor(pairs) {
    this.pairs = pairs;
    this.shown = pairs[0];
    this.#buttons.forEach((button, i) => button.addEventListener("click", () => {
      this.#show(pairs[i]);
      fragment.changed("typical", true);
    }));
  }

  state() {
    return { kind: this.shown.name, ...this.#board.state() };
  }

  /** @param {URLSearchParams} state */
  restore(state) {
    this.#show(this.pairs.find((pair) => pair.name === state.get("kind")) ?? this.pairs[0]);
    this.#board.restore(state.get("lanes"), state.get("ns"));
  }

  /** @param {Pair} pair */
  #show(pair) {
    this.shown = pair;
    this.#buttons.forEach((button, i) => (button.ariaPressed = String(this.pairs[i] === pair)));
    findAll(".side").forEach((side, i) => {
      const pause = pair.sides[i];
      find(".title", side).replaceChildren(...(pause ? [
        html("span", {}, `GC(${pause.gcId}) ${pause.label}, ${formatDuration(pause.duration)}`), " ", reasonBadge(pause.reason), " ",
        html("small", {}, [pause.cause, `from ${pause.file}`].filter(Boolean).join(" · ")),
      ] : []));
      find(".advice", side).replaceChildren(html("span", { class: "remark" }, pair.remarks[i]), " ", pause?.sentence ?? "");
    });
    this.#board.show(pair.sides.map((pause) => pause && { pause, detail: pause.detail }));
  }
}

const typicalPairs = /** @type {Pair[]} */ (await pageData());
await startPage(typicalPairs.length > 0 ? [new TypicalSection(typicalPairs)] : []);
