// The tables below a flame graph: its heaviest sites, methods and classes.
import { find, html } from "./dom.js";
import { formatAmount, formatShare } from "./format.js";
import { noFrame, ownerNames, shortName, withoutPackage } from "./profile.js";

/** @typedef {import("./profile.js").Profile} Profile */
/** @typedef {ReturnType<Profile["fold"]>} Folded */

const topRows = 12;

/**
 * Returns the frames with the most weight.
 * @param {Float64Array} weights
 */
function heaviestFrames(weights) {
  /** @type {number[]} */
  const frames = [];
  weights.forEach((weight, frame) => weight > 0 && frames.push(frame));
  return frames.sort((a, b) => weights[b] - weights[a]).slice(0, topRows);
}

/**
 * Returns the line of a site that has the most weight, or 0.
 * @param {Profile} profile
 * @param {Folded} folded
 * @param {number} frame
 */
function heaviestLine({ graph }, { ofPlace }, frame) {
  /** @type {Map<number, number>} */
  const lines = new Map();
  graph.places.forEach(([site, , , line], place) => site === frame && lines.set(line, (lines.get(line) ?? 0) + ofPlace[place]));
  return [...lines].sort((a, b) => b[1] - a[1])[0][0];
}

/**
 * Fills the tables. Each row's button has its frame in its data.
 * @param {Profile} profile
 * @param {Folded} folded
 * @param {{callers: number, onlyClass: number}} chosen
 */
export function showTops(profile, folded, { callers, onlyClass }) {
  const { names, owners, unit, places, merged } = profile.graph;
  const total = profile.weight(folded.nodes.amounts, folded.nodes.counts)[0];
  const allClasses = folded.classes.reduce((sum, weight) => sum + weight, 0);
  const hadFocus = document.activeElement instanceof HTMLElement ? document.activeElement : undefined;
  const focusedTable = hadFocus?.closest("table")?.id;

  /** @type {(id: string, weights: Float64Array, whole: number, pressed: number, unknown: string) => void} */
  const fillTable = (id, weights, whole, pressed, unknown) => {
    const table = find(`#${id}`);
    const frames = heaviestFrames(weights);
    const labelOf = (/** @type {number} */ frame) => {
      const isAmbiguous = frames.some((other) => other !== frame && shortName(names[other]) === shortName(names[frame]));
      return isAmbiguous ? withoutPackage(names[frame]) : shortName(names[frame]);
    };
    const rows = frames.map((frame) => {
      const line = id === "sites" && frame !== noFrame ? heaviestLine(profile, folded, frame) : 0;
      const name = html("button", { type: "button", class: "name", title: names[frame], "data-frame": frame, "aria-pressed": frame !== noFrame && frame === pressed },
        frame === noFrame ? unknown : labelOf(frame), ...(line > 0 ? [html("small", {}, `:${line}`)] : []));
      name.toggleAttribute("disabled", owners[frame] === 0);
      const head = html("th", { scope: "row", "data-owner": ownerNames[owners[frame]] }, name);
      head.style.setProperty("--share", `${(100 * weights[frame]) / whole}%`);
      const figures = [formatAmount(weights[frame], profile.weight(unit, "")), formatShare(weights[frame] / whole)];
      if (id === "methods") figures.push((merged ? "≥ " : "") + formatShare(Math.max(folded.withCallees[frame], weights[frame]) / whole));
      return html("tr", { "data-weight": Math.round(weights[frame]) }, head, ...figures.map((text) => html("td", {}, text)));
    });
    find("tbody", table).replaceChildren(...rows);
    // A table keeps the height that it has had, so that the next one does not move.
    const room = /** @type {HTMLElement} */ (table.parentElement);
    room.style.minHeight = `${room.offsetHeight}px`;
    if (focusedTable === id) /** @type {HTMLElement | null} */ (table.querySelector(`[data-frame="${hadFocus?.dataset.frame}"]`))?.focus({ preventScroll: true });
  };
  /** @type {HTMLElement} */ (find("#classes").parentElement).hidden = places.every((place) => place[2] === noFrame);
  fillTable("sites", folded.sites, total, callers, "(no application frame)");
  fillTable("methods", folded.methods, total, callers, "");
  fillTable("classes", folded.classes, allClasses, onlyClass, "(no class)");
}
