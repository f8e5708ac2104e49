// The tables of one pause: its phases in the GC log's terms, and its steps.
import { find, html, svg } from "./dom.js";
import { clamp } from "./format.js";
import { unpackSpans } from "./lanes.js";

/** @typedef {import("./data.js").Detail} Detail */

/** Rows below this share of the pause are folded away at first. */
const minorShare = 0.01;

/**
 * @param {number} nanos
 * @param {number} duration of the pause
 */
function milliseconds(nanos, duration) {
  return (nanos / 1e6).toFixed(duration < 2e6 ? 3 : 2);
}

/**
 * Returns a cell with a bar between two shares of the pause, and perhaps a tick.
 * @param {string} role
 * @param {number} from
 * @param {number} to
 * @param {number} [tick]
 */
function rangeCell(role, from, to, tick) {
  const percent = (/** @type {number} */ share) => `${100 * clamp(share || 0, 0, 1)}%`;
  return html("td", { class: "plot" }, svg("svg", { "data-role": role, "aria-hidden": true },
    svg("rect", { class: "track", width: "100%", height: "100%" }),
    svg("rect", { x: percent(from), width: percent(Math.max(to - from, 0.004)), height: "100%" }),
    ...(tick === undefined ? [] : [svg("rect", { class: "mean", x: percent(tick), y: -1, width: 1.5, height: 11 })])));
}

/**
 * @param {string} name
 * @param {number} depth
 * @param {string} kind the classes
 * @param {(HTMLElement | string)[]} cells
 */
function tableRow(name, depth, kind, cells) {
  return html("tr", { class: kind, "data-phase": name },
    html("th", { scope: "row", "data-depth": Math.min(depth, 4), title: name }, kind === "derived" ? `= ${name}` : name),
    ...cells.map((cell) => (typeof cell === "string" ? html("td", {}, cell) : cell)));
}

/**
 * @param {HTMLElement} fold
 * @param {string} noun for a row
 * @param {HTMLElement[]} rows
 */
function fillFold(fold, noun, rows) {
  const minor = rows.filter((row) => row.classList.contains("minor"));
  find("tbody", fold).replaceChildren(...rows);
  find("label span", fold).textContent = `Show ${minor.length === 1 ? `the ${noun}` : `the ${minor.length} ${noun}s`} under 1% of the pause`;
  find(".scroll", fold).classList.toggle("all-minor", minor.length === rows.length);
}

/**
 * @param {HTMLElement} fold
 * @param {number} duration
 * @param {Detail} detail
 */
export function showPhases(fold, duration, { rows = [], phases = [] }) {
  const logged = rows.some((row) => row.logTitle);
  find("th.words", fold).hidden = !logged;
  let minor = false;
  fillFold(fold, "row", rows.map(({ phase, figures, workers, isCount, derived, depth = 0, logTitle = "" }) => {
    const { name, role } = phases[phase];
    const [min, avg, max] = figures.map((figure) => figure / duration);
    const isLandmark = depth === 0 && role !== "other" && role !== "references";
    if (!isCount) minor = workers > 0 && max < minorShare && !isLandmark; // counts go with their phase
    const texts = figures.map((figure, column) => (isCount ? figure.toFixed(column === 1 ? 1 : 0) : milliseconds(figure, duration)));
    return tableRow(name, depth, derived ? "derived" : minor ? "minor" : "", [
      ...[...texts, String(workers)].map((text) => (workers > 0 ? text : "")),
      isCount || workers === 0 ? "" : rangeCell(role, min, max, avg),
      ...(logged ? [html("td", { class: "words" }, logTitle)] : []),
    ]);
  }));
}

/**
 * @param {HTMLElement} fold
 * @param {number} duration
 * @param {Detail} detail
 */
export function showSteps(fold, duration, detail) {
  const mostSteps = 500;
  const steps = unpackSpans(detail, detail.steps);
  const rows = steps.slice(0, mostSteps).map(({ name, role, depth, from, to }) =>
    tableRow(name, depth, to - from < duration * minorShare ? "minor" : "", [
      milliseconds(from, duration), milliseconds(to - from, duration), rangeCell(role, from / duration, to / duration),
    ]));
  if (steps.length > mostSteps) rows.push(tableRow(`and ${steps.length - mostSteps} more`, 0, "", []));
  fillFold(fold, "step", rows);
}
