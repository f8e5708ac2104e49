// The style sheet's colours for the canvas, and the markers of the diagnoses, other stops and stalls.
import { find, findAll, html, svg } from "./dom.js";

/** @type {Map<string, string>} */
const resolvedColours = new Map();

/** Fires "change" when the colours do. */
export const theme = new EventTarget();

/**
 * Returns the present value of one of the style sheet's colours.
 * @param {string} name
 */
export function colour(name) {
  let value = resolvedColours.get(name);
  if (value === undefined) {
    const probe = document.body.appendChild(html("span", { hidden: true }));
    probe.style.color = `var(--${name})`;
    resolvedColours.set(name, (value = getComputedStyle(probe).color));
    probe.remove();
  }
  return value;
}

/** Follows the system's colour scheme until the reader chooses the other. */
export function watchTheme() {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const changed = () => {
    resolvedColours.clear();
    theme.dispatchEvent(new Event("change"));
  };
  prefersDark.addEventListener("change", changed);
  // Paper is light. The style sheet knows that, but the canvases are drawn before it applies.
  for (const [event, printing] of /** @type {const} */ ([["beforeprint", true], ["afterprint", false]])) {
    addEventListener(event, () => {
      document.documentElement.classList.toggle("printing", printing);
      changed();
    });
  }
  matchMedia("print").addEventListener("change", changed);
  find("#theme").addEventListener("click", () => {
    const { style } = document.documentElement;
    style.colorScheme = style.colorScheme ? "" : prefersDark.matches ? "light" : "dark";
    changed();
  });
}

/**
 * The colour of each role, that of text upon it, and its name in the legend.
 * @type {Record<import("./data.js").Role, {fill: string, text: string, name: string}>}
 */
export const roles = {
  roots: { fill: "green", text: "on-light", name: "Roots" },
  scan: { fill: "sky", text: "on-light", name: "Cards and code roots" },
  copy: { fill: "blue", text: "on-dark", name: "Copying or marking" },
  references: { fill: "purple", text: "on-light", name: "References" },
  other: { fill: "grey", text: "ink", name: "Other" },
  step: { fill: "slate", text: "ink", name: "Step of the pause" },
  wait: { fill: "sand", text: "ink", name: "Waiting" },
  late: { fill: "orange", text: "ink", name: "Late start" },
};

const disc = "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0";

/** @type {Record<string, {fill: string, path: string}>} */
const markers = {
  "scan-and-copy": { fill: "blue", path: disc },
  "serial-copy": { fill: "vermilion", path: "M0-5.2 5.2 0 0 5.2-5.2 0z" },
  "root-scan": { fill: "green", path: "M-3.7-3.7h7.4v7.4h-7.4z" },
  "late-start": { fill: "orange", path: "M0-5 5 4h-10z" },
  "reference-processing": { fill: "purple", path: "M0 5 5-4h-10z" },
  "evacuation-failure": { fill: "wine", path: "M-3-5 0-2 3-5 5-3 2 0 5 3 3 5 0 2-3 5-5 3-2 0-5-3z" },
  "full-gc": { fill: "ink", path: "M-1.8-5h3.6v3.2h3.2v3.6h-3.2v3.2h-3.6v-3.2h-3.2v-3.6h3.2z" },
  "cpu-starved": { fill: "orange", path: "M-4.5-5h9L0 0l4.5 5h-9L0 0z" },
  "fixed-cost": { fill: "slate", path: "M-5-1.8h10v3.6h-10z" },
  "class-unloading": { fill: "sky", path: "M0-5.2 5 -1.6 3.1 4.3-3.1 4.3-5-1.6z" },
  "code-roots": { fill: "green", path: "M-4-5 5 0-4 5z" },
  stop: { fill: "wine", path: "M-3.5-3.5h7v7h-7zM-2-2v4h4v-4z" },
  stall: { fill: "vermilion", path: "M0 5 5-4h-10zM0 1.9-2.4-2.5h4.8z" },
  unknown: { fill: "grey", path: `${disc}M-2 0a2 2 0 1 1 4 0a2 2 0 1 1-4 0` },
};

/** @param {string} reason */
export function markerOf(reason) {
  return markers[reason] ?? markers.unknown;
}

/** @param {string} reason */
function markerIcon(reason) {
  const { fill, path } = markerOf(reason);
  const icon = svg("svg", { class: "marker", viewBox: "-6 -6 12 12", "aria-hidden": true }, svg("path", { d: path }));
  icon.style.fill = `var(--${fill})`;
  return icon;
}

/**
 * Returns a diagnosis with its marker.
 * @param {string} reason
 * @param {string} [name]
 */
export function reasonBadge(reason, name = reason) {
  return html("span", { "data-reason": reason }, markerIcon(reason), name);
}

/** Adds the markers to the diagnoses that the template wrote. */
export function markReasons() {
  for (const badge of findAll("[data-reason]:not(:has(svg))")) badge.prepend(markerIcon(badge.dataset.reason ?? ""));
}
