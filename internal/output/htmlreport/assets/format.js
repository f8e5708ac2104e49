// Figures as text, and the round numbers of an axis.

const second = 1e9;

/** @param {number} size */
function unitOf(size) {
  if (size < 1e3) return { scale: 1, name: "ns" };
  if (size < 999.5e3) return { scale: 1e3, name: "µs" };
  if (size < 999.5e6) return { scale: 1e6, name: "ms" };
  return { scale: second, name: "s" };
}

/**
 * Formats a duration with three significant digits, as the terminal does.
 * @param {number} nanos
 */
export function formatDuration(nanos) {
  if (nanos >= 100 * second) return formatTime(nanos, second);
  const { scale, name } = unitOf(Math.abs(nanos));
  const size = Math.abs(nanos / scale);
  const decimals = scale === 1 || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2;
  return `${(nanos / scale).toFixed(decimals)} ${name}`;
}

/**
 * Formats a point in time with enough digits to tell it from one a step away.
 * @param {number} nanos
 * @param {number} step
 * @param {number} [largest] of the figures that are to share a unit
 * @returns {string}
 */
export function formatTime(nanos, step, largest = Math.abs(nanos)) {
  if (nanos <= 0) return nanos < 0 ? `−${formatTime(-nanos, step, largest)}` : "0";
  const { scale, name } = unitOf(largest);
  const decimals = Math.max(0, Math.ceil(Math.log10(scale / Math.max(step, 1)) - 1e-9));
  if (largest < 100 * second) return `${(nanos / scale).toFixed(decimals)} ${name}`;
  const seconds = Number((nanos / second).toFixed(decimals));
  const hours = seconds >= 3600 ? `${Math.floor(seconds / 3600)}h` : "";
  const minutes = seconds >= 60 ? `${Math.floor(seconds / 60) % 60}m` : "";
  return hours + minutes + (step < 60 * second || !minutes ? `${(seconds % 60).toFixed(decimals)}s` : "");
}

/**
 * Formats a size as the terminal does, or with all the digits that it has up to a number.
 * @param {number} bytes
 * @param {number} [digits]
 */
function formatBytes(bytes, digits) {
  const power = clamp(Math.floor(Math.log2(bytes) / 10), 0, 6);
  const size = bytes / 1024 ** power;
  const text = digits ? Number(size.toPrecision(digits)) : size.toFixed(power > 0 && size < 99.95 ? 1 : 0);
  return `${text} ${["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][power]}`;
}

/** @param {number} share of 1 */
export function formatShare(share) {
  const percent = 100 * (share || 0);
  return percent > 0 && percent < 0.01 ? "<0.01%" : `${percent.toFixed(percent >= 9.95 || percent === 0 ? 0 : percent >= 0.995 ? 1 : 2)}%`;
}

/**
 * @param {number} n
 * @param {string} noun
 */
export function formatCount(n, noun) {
  return `${formatAmount(n, "")} ${noun}${Math.round(n) === 1 ? "" : "s"}`;
}

/**
 * Formats a figure in one of the units of Go's package table.
 * @param {number} amount
 * @param {string} unit
 */
export function formatAmount(amount, unit) {
  if (unit === "nanoseconds") return formatDuration(amount);
  if (unit === "fraction") return formatShare(amount);
  if (unit.startsWith("bytes")) return formatBytes(amount) + unit.slice("bytes".length);
  const text = (unit === "1/s" && amount < 100 ? Number(amount.toPrecision(2)) : Math.round(amount)).toLocaleString("en", { maximumFractionDigits: 6 });
  return unit === "1/s" ? `${text}/s` : text;
}

/**
 * Returns a round figure a little above another, for the top of a scale.
 * @param {number} amount
 * @param {string} unit
 */
export function roundAmount(amount, unit) {
  const scale = unit.startsWith("bytes") ? 1024 ** Math.floor(Math.log2(amount) / 10) : 1;
  const power = scale * 10 ** Math.floor(Math.log10(amount / scale));
  const round = power * ([1, 1.5, 2, 3, 4, 5, 6, 8].find((digits) => digits * power >= amount) ?? 10);
  return unit.startsWith("bytes") && round >= 1000 * scale ? 1024 * scale : round;
}

/**
 * Is like formatAmount, for a figure that has few digits.
 * @param {number} amount
 * @param {string} unit
 */
export function formatRound(amount, unit) {
  if (unit.startsWith("bytes")) return formatBytes(amount, 4) + unit.slice("bytes".length);
  if (unit === "" && amount >= 1e6) return amount.toLocaleString("en", { notation: "compact" });
  return formatAmount(amount, unit).replace(/(\.\d*?)0+(?=\D|$)/, "$1").replace(/\.(?=\D|$)/, "");
}

/**
 * Returns the smallest of 1, 2, 5, 10, 20 and so on that is at least size.
 * @param {number} size
 */
export function roundStep(size) {
  const power = 10 ** Math.floor(Math.log10(Math.max(size, 1)));
  return power * ([1, 2, 5].find((digit) => digit * power >= size) ?? 10);
}

/**
 * Is like roundStep, but follows the clock for long steps.
 * @param {number} nanos
 */
export function timeStep(nanos) {
  if (nanos <= 10 * second) return roundStep(nanos);
  const seconds = [15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200].find((s) => s * second >= nanos);
  return second * (seconds ?? 86400 * roundStep(nanos / second / 86400));
}

/**
 * Returns the multiples of step in a range.
 * @param {number} from
 * @param {number} to
 * @param {number} step
 */
export function multiples(from, to, step) {
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.max(Math.floor(to / step) - first + 1, 0) }, (_, i) => (first + i) * step);
}

/**
 * @param {number} n
 * @param {number} low
 * @param {number} high
 */
export function clamp(n, low, high) {
  return Math.max(low, Math.min(n, high));
}

/**
 * Returns the largest figure of a list, which may be too long to spread into Math.max.
 * @template T
 * @param {T[]} list
 * @param {(item: T) => number} figure
 */
export function largestOf(list, figure) {
  return list.reduce((largest, item) => Math.max(largest, figure(item)), 0);
}
