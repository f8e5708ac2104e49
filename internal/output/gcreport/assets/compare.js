// The page of jfrdump compare: a typical pause of each side.
import { pageData } from "./data.js";
import { find, findAll, html } from "./dom.js";
import { formatDuration } from "./format.js";
import { Board } from "./swimlanes.js";
import { reasonBadge, watchTheme } from "./theme.js";

/** @typedef {import("./data.js").Class & {gcId: number, duration: number, sentence: string, detail: import("./data.js").Detail}} Typical */
/** @typedef {{sides: [base: Typical, next: Typical]}} Pair */

/** @param {Pair[]} pairs at least one */
function showPairs(pairs) {
  const board = new Board(find("#typical"));
  const buttons = findAll("[data-pair]");
  const show = (/** @type {number} */ chosen) => {
    const { sides } = pairs[chosen];
    buttons.forEach((button, i) => (button.ariaPressed = String(i === chosen)));
    findAll(".side").forEach((side, i) => {
      const { gcId, label, duration, reason, cause, sentence } = sides[i];
      find(".title", side).replaceChildren(html("span", {}, `GC(${gcId}) ${label}, ${formatDuration(duration)}`), " ", reasonBadge(reason), " ", html("small", {}, cause));
      find(".advice", side).textContent = sentence;
    });
    board.show(sides.map((pause) => ({ pause, detail: pause.detail })));
  };
  buttons.forEach((button, i) => button.addEventListener("click", () => show(i)));
  show(0);
}

watchTheme();
const typicalPairs = /** @type {Pair[]} */ (await pageData());
if (typicalPairs.length > 0) showPairs(typicalPairs);
document.body.dataset.ready = "";
