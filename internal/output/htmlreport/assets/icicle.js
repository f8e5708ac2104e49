// The flame graph, with the outermost frames at the top.
import { find, hideTip, html, showTip, speak } from "./dom.js";
import { clamp, formatCount } from "./format.js";
import { noFrame, ownerNames, shortName } from "./profile.js";
import { Surface } from "./surface.js";
import { colour } from "./theme.js";

/** @typedef {import("./profile.js").Branch} Branch */
/** @typedef {import("./profile.js").Profile} Profile */

/**
 * @typedef {object} Box
 * @property {Branch} [branch] missing if the box stands for several that are too narrow to draw
 * @property {Box} [parent]
 * @property {number} row
 * @property {number} left as a share of the width
 * @property {number} width
 */

/**
 * What the graph tells its section, and asks of it.
 * @typedef {object} Owner
 * @property {(path: number[]) => void} zoomTo is given the frames from the root down
 * @property {(frame: number) => void} showCallers
 * @property {() => void} showWhole
 * @property {(branch: Branch) => string[]} describe
 */

const rowHeight = 18;
const rowsOnPaper = 54;
const narrowest = 1 / 1500;

export class Icicle {
  /** @type {Box[][]} */
  rows = [];
  /** The row of the frame that has been zoomed to. */
  zoomRow = 0;
  /** @type {Profile | undefined} */
  #profile;
  /** @type {((frame: number) => boolean) | undefined} */
  #isLit;
  /**
   * The box under the pointer, or the one that the keys have reached.
   * @type {Box | undefined}
   */
  #cursor;
  #frame = find("#flames");
  #owner;

  /** @param {Owner} owner */
  constructor(owner) {
    this.#owner = owner;
    this.surface = new Surface(find("canvas", this.#frame), (pen) => this.#draw(pen));
    const { canvas } = this.surface;
    this.#frame.addEventListener("scroll", () => this.surface.redraw());
    canvas.addEventListener("pointermove", (e) => this.#point(this.#boxAt(e), e.clientX, e.clientY));
    canvas.addEventListener("pointerleave", () => this.#point(undefined, 0, 0));
    canvas.addEventListener("blur", () => this.#point(undefined, 0, 0));
    canvas.addEventListener("click", (e) => this.#zoomTo(this.#boxAt(e)));
    canvas.addEventListener("keydown", (e) => this.#key(e));
  }

  /**
   * Lays out a tree. Of the path to zoom along it follows as much as has any samples.
   * @param {Profile} profile
   * @param {Branch} root
   * @param {number[]} path
   */
  show(profile, root, path) {
    const weightOf = (/** @type {Branch} */ b) => profile.weight(b.amount, b.count);
    /** @type {Box[][]} */
    const rows = root.count > 0 ? [[{ branch: root, row: 0, left: 0, width: 1 }]] : [];
    for (const frame of rows.length > 0 ? path : []) {
      const [parent] = rows[rows.length - 1];
      const branch = parent.branch?.children().find((child) => child.frame === frame);
      if (!branch) break;
      rows.push([{ branch, parent, row: rows.length, left: 0, width: 1 }]);
    }
    this.zoomRow = Math.max(rows.length - 1, 0);
    for (let above = rows.at(-1) ?? []; above.length > 0; above = rows[rows.length - 1]) {
      rows.push(above.flatMap((parent) => boxesBelow(parent, weightOf)));
    }
    this.rows = rows.filter((row) => row.length > 0);
    this.#frame.style.setProperty("--on-paper", `${clamp(this.rows.length, 1, rowsOnPaper) * rowHeight}px`);
    this.#profile = profile;
    this.#cursor &&= this.rows[this.zoomRow]?.[0];
    find("div", this.#frame).style.height = `${Math.max(this.rows.length * rowHeight, this.#frame.clientHeight)}px`;
    this.surface.redraw();
  }

  /** Gives the graph the height for its rows, other than hairlines. It keeps that for one profile, so that nothing below it moves. */
  makeRoom() {
    const rows = this.rows.findLastIndex((row) => row.reduce((sum, box) => sum + box.width, 0) >= 0.01) + 1;
    const height = clamp(rows, clamp(this.rows.length, 8, 14), Math.max(Math.floor((innerHeight * 0.62) / rowHeight), 16)) * rowHeight;
    this.#frame.style.height = this.surface.canvas.style.height = `${height}px`;
    this.scrollToZoom();
  }

  scrollToZoom() {
    this.#reveal(this.zoomRow);
  }

  /** @param {number} row */
  #reveal(row) {
    this.#frame.scrollTop = clamp(this.#frame.scrollTop, (row + 2) * rowHeight - this.#frame.clientHeight, row * rowHeight);
  }

  /**
   * Picks out some frames, or none.
   * @param {((frame: number) => boolean) | undefined} isLit
   */
  light(isLit) {
    this.#isLit = isLit;
    this.surface.redraw();
  }

  /** @param {MouseEvent} e */
  #boxAt({ offsetX, offsetY }) {
    const share = offsetX / this.surface.width;
    return this.rows[Math.floor((offsetY + this.#frame.scrollTop) / rowHeight)]?.find((box) => box.left <= share && share < box.left + box.width);
  }

  /**
   * @param {Box | undefined} box
   * @param {number} x
   * @param {number} y
   */
  #point(box, x, y) {
    if (box !== this.#cursor) this.surface.redraw();
    this.#cursor = box;
    this.surface.canvas.style.cursor = box ? "pointer" : "";
    if (!box) hideTip();
    else if (box.branch) showTip(x, y, [html("b", {}, this.#nameOf(box.branch.frame))], this.#owner.describe(box.branch));
    else showTip(x, y, [html("b", {}, "Frames too narrow to draw")], ["Zoom to the frame above to see them."]);
  }

  /** @param {number} frame */
  #nameOf(frame) {
    return frame === noFrame ? "all" : (this.#profile?.graph.names[frame] ?? "");
  }

  /** @param {Box | undefined} box */
  #zoomTo(box) {
    if (!box) return;
    const path = [];
    for (let at = box; at.parent; at = at.parent) if (at.branch) path.unshift(at.branch.frame);
    this.#owner.zoomTo(path);
  }

  /** @param {KeyboardEvent} e */
  #key(e) {
    if (e.ctrlKey || e.metaKey || e.altKey) return;
    const cursor = this.#cursor ?? this.rows[this.zoomRow]?.[0];
    if (e.key === "0" || e.key === "Escape") this.#owner.showWhole();
    else if (!cursor) return;
    else if (e.key === "Enter") this.#zoomTo(cursor);
    else if (e.key.toLowerCase() === "c") this.#owner.showCallers(cursor.branch?.frame ?? noFrame);
    else if (e.key.startsWith("Arrow")) this.#step(cursor, e.key);
    else return;
    e.preventDefault();
  }

  /**
   * @param {Box} from
   * @param {string} key
   */
  #step(from, key) {
    const row = this.rows[from.row];
    const beside = row[row.indexOf(from) + (key === "ArrowLeft" ? -1 : 1)];
    const box = (key === "ArrowUp" ? from.parent : key === "ArrowDown" ? this.rows[from.row + 1]?.find((b) => b.parent === from) : beside) ?? from;
    this.#reveal(box.row);
    const { left, top, width } = this.surface.canvas.getBoundingClientRect();
    this.#point(box, left + box.left * width, top + (box.row + 0.5) * rowHeight - this.#frame.scrollTop);
    speak(find("#tip").innerText);
  }

  /** @param {CanvasRenderingContext2D} pen */
  #draw(pen) {
    const { width, height } = this.surface;
    const scrolled = this.#frame.scrollTop;
    const deeper = this.rows.length - Math.round((scrolled + height) / rowHeight);
    Object.assign(find("#deeper"), { hidden: deeper <= 0, textContent: `${formatCount(deeper, "more row")} below` });
    if (this.rows.length === 0) {
      pen.fillStyle = colour("muted");
      pen.textAlign = "center";
      pen.fillText("No samples", width / 2, height / 2);
    }
    for (const row of this.rows.slice(Math.floor(scrolled / rowHeight), Math.ceil((scrolled + height) / rowHeight))) {
      for (const box of row) this.#drawBox(pen, box, box.left * width, box.row * rowHeight - scrolled, box.width * width);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Box} box
   * @param {number} x
   * @param {number} y
   * @param {number} width
   */
  #drawBox(pen, box, x, y, width) {
    const frame = box.branch?.frame ?? noFrame;
    const isLit = this.#isLit?.(frame);
    pen.globalAlpha = isLit ? 1 : box.row < this.zoomRow || this.#isLit ? 0.55 : 1;
    pen.fillStyle = colour(isLit ? "match" : ownerNames[this.#profile?.graph.owners[frame] ?? 0]);
    pen.fillRect(x, y, width > 3 ? width - 1 : width, rowHeight - 1);
    pen.globalAlpha = 1;
    pen.fillStyle = pen.strokeStyle = colour("ink");
    if (box === this.#cursor) pen.strokeRect(x + 0.5, y + 0.5, Math.max(width - 2, 0.5), rowHeight - 2);
    if (!box.branch || width < 30) return;
    const name = shortName(this.#nameOf(frame));
    const fitting = Math.floor((name.length * (width - 9)) / pen.measureText(name).width);
    pen.fillText(fitting >= name.length ? name : `${name.slice(0, Math.max(fitting - 2, 1))}…`, x + 4, y + rowHeight / 2, width - 6);
  }
}

/**
 * Returns the boxes of what a frame calls, widest first.
 * @param {Box} parent
 * @param {(branch: Branch) => number} weightOf
 */
function boxesBelow(parent, weightOf) {
  if (!parent.branch) return [];
  const scale = parent.width / weightOf(parent.branch);
  /** @type {Box[]} */
  const boxes = [];
  let left = parent.left;
  let rest = 0;
  for (const branch of parent.branch.children().sort((a, b) => weightOf(b) - weightOf(a))) {
    const width = weightOf(branch) * scale;
    if (width >= narrowest) {
      boxes.push({ branch, parent, row: parent.row + 1, left, width });
      left += width;
    } else {
      rest += width;
    }
  }
  return rest >= narrowest ? [...boxes, { parent, row: parent.row + 1, left, width: rest }] : boxes;
}
