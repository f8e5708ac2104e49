// One profile: its stacks as a tree, and their sums for any stretch of time.

/** @typedef {import("./data.js").Graph} Graph */
/** @typedef {{amounts: Float64Array, counts: Float64Array}} Sums by the number of a stack, a node or a frame */

/**
 * A frame of a flame graph, with what lies below it.
 * @typedef {object} Branch
 * @property {number} frame
 * @property {number} amount
 * @property {number} count
 * @property {() => Branch[]} children
 */

/** The frame of the root, and of a site or a class that is not known. */
export const noFrame = 0;

export const ownerNames = ["nobody", "application", "platform", "native"];

/**
 * @param {number} length
 * @returns {Sums}
 */
function emptySums(length) {
  return { amounts: new Float64Array(length), counts: new Float64Array(length) };
}

export class Profile {
  /** @param {Graph} graph */
  constructor(graph) {
    const { depths, frames, cells } = graph;
    this.graph = graph;
    this.parents = new Int32Array(depths.length);
    /** The node after the last that lies below each. */
    this.ends = new Int32Array(depths.length).fill(depths.length);
    /** Whether no caller of a node has its frame, so that recursion counts once. */
    this.outermost = new Uint8Array(depths.length);
    const path = [0];
    const onPath = new Int32Array(graph.names.length);
    for (let node = 1; node < depths.length; node++) {
      while (path.length > depths[node]) {
        const left = /** @type {number} */ (path.pop());
        this.ends[left] = node;
        onPath[frames[left]]--;
      }
      this.parents[node] = path[path.length - 1];
      this.outermost[node] = Number(onPath[frames[node]]++ === 0);
      path.push(node);
    }

    this.firstSteps = new Float64Array(cells.steps.length);
    this.cellStacks = new Int32Array(cells.steps.length);
    for (let i = 0, step = 0, stack = 0; i < cells.steps.length; i++) {
      this.firstSteps[i] = step += cells.steps[i];
      this.cellStacks[i] = stack = (cells.steps[i] === 0 ? stack : 0) + cells.stacks[i];
    }
    this.isLong = new Uint8Array(cells.steps.length);
    for (const [cell] of graph.long) this.isLong[cell] = 1;
  }

  /**
   * Returns the figure that widths and shares go by.
   * @template T
   * @param {T} amount
   * @param {T} count
   */
  weight(amount, count) {
    return this.graph.byCount ? count : amount;
  }

  /**
   * Sums each stack from one step up to another. A wait counts by the part of it that lies there, as it does for jfrdump top.
   * @param {number} from
   * @param {number} to
   */
  sum(from, to) {
    const { firstSteps, cellStacks, isLong } = this;
    const { amounts, counts } = this.graph.cells;
    const sums = emptySums(this.graph.stacks.nodes.length);
    for (let i = 0; i < firstSteps.length && firstSteps[i] < to; i++) {
      if (firstSteps[i] < from || isLong[i]) continue;
      sums.amounts[cellStacks[i]] += amounts[i];
      sums.counts[cellStacks[i]] += counts[i];
    }
    for (const [i, further, head, tail, isBatch] of this.graph.long) {
      const [first, last] = [firstSteps[i], firstSteps[i] + further];
      if (last < from || first >= to) continue;
      const between = Math.min(last, to) - Math.max(first + 1, from);
      const amount = (first >= from ? head : 0) + (last < to ? tail : 0) + (between > 0 ? ((amounts[i] - head - tail) * between) / (further - 1) : 0);
      const isWhole = first >= from && last < to;
      sums.amounts[cellStacks[i]] += isWhole ? amounts[i] : amount;
      sums.counts[cellStacks[i]] += isBatch && !isWhole ? (counts[i] * amount) / (amounts[i] || 1) : counts[i];
    }
    return sums;
  }

  /**
   * Folds the sums of stacks into those of nodes and of the tables' rows.
   * @param {Sums} sums
   * @param {number} onlyClass unless it is noFrame, the other classes count only for their own table
   */
  fold({ amounts, counts }, onlyClass) {
    const { stacks, places, names, frames } = this.graph;
    const nodes = emptySums(frames.length);
    const [sites, methods, classes, withCallees] = Array.from({ length: 4 }, () => new Float64Array(names.length));
    const ofPlace = new Float64Array(places.length);
    for (let stack = 0; stack < counts.length; stack++) {
      const place = stacks.places[stack];
      const weight = this.weight(amounts, counts)[stack];
      classes[places[place][2]] += weight;
      if (onlyClass !== noFrame && places[place][2] !== onlyClass) continue;
      ofPlace[place] += weight;
      nodes.amounts[stacks.nodes[stack]] += amounts[stack];
      nodes.counts[stacks.nodes[stack]] += counts[stack];
    }
    for (let node = frames.length - 1; node > 0; node--) {
      nodes.amounts[this.parents[node]] += nodes.amounts[node];
      nodes.counts[this.parents[node]] += nodes.counts[node];
      if (this.outermost[node]) withCallees[frames[node]] += this.weight(nodes.amounts, nodes.counts)[node];
    }
    places.forEach(([site, method], place) => {
      sites[site] += ofPlace[place];
      methods[method] += ofPlace[place];
    });
    return { nodes, sites, methods, classes, withCallees, ofPlace };
  }

  /**
   * Returns the tree of calls from a node.
   * @param {Sums} nodes
   * @param {number} [node]
   * @returns {Branch}
   */
  callees(nodes, node = 0) {
    const children = () => {
      const branches = [];
      for (let child = node + 1; child < this.ends[node]; child = this.ends[child]) {
        if (nodes.counts[child] > 0) branches.push(this.callees(nodes, child));
      }
      return branches;
    };
    return { frame: this.graph.frames[node], amount: nodes.amounts[node], count: nodes.counts[node], children };
  }

  /**
   * Returns the tree of a frame's callers. A sample counts once, at the innermost of recursive calls.
   * @param {Sums} nodes
   * @param {number} frame
   */
  callers(nodes, frame) {
    const { frames } = this.graph;
    /** @typedef {{node: number, amount: number, count: number}} Call */
    /** @type {Call[]} */
    const calls = [];
    /** @type {Call[]} */
    const around = [];
    for (let node = frames.indexOf(frame); node >= 0; node = frames.indexOf(frame, node + 1)) {
      const call = { node, amount: nodes.amounts[node], count: nodes.counts[node] };
      while (around.length > 0 && this.ends[around[around.length - 1].node] <= node) around.pop();
      const outer = around.at(-1);
      if (outer) [outer.amount, outer.count] = [outer.amount - call.amount, outer.count - call.count];
      around.push(call);
      calls.push(call);
    }
    /** @type {(own: number, through: Call[]) => Branch} */
    const branch = (own, through) => ({
      frame: own,
      amount: through.reduce((sum, call) => sum + call.amount, 0),
      count: through.reduce((sum, call) => sum + call.count, 0),
      children: () => {
        const above = through.map(({ node, amount, count }) => ({ node: this.parents[node], amount, count })).filter((call) => call.node > 0);
        return [...Map.groupBy(above, (call) => frames[call.node])].map(([caller, theirs]) => branch(caller, theirs));
      },
    });
    return branch(frame, calls.filter((call) => call.count > 1e-6));
  }

  /**
   * Returns the frames whose names have a text in any case, and the stacks that have such a frame.
   * @param {string} text
   */
  search(text) {
    const { names, frames, stacks, places } = this.graph;
    const wanted = text.toLowerCase();
    const found = Uint8Array.from(names, (name) => Number(wanted !== "" && name.toLowerCase().includes(wanted)));
    const below = new Uint8Array(frames.length);
    for (let node = 1; node < frames.length; node++) below[node] = found[frames[node]] | below[this.parents[node]];
    // A stack that was cut short still has its site and its top method.
    const inPlace = places.map(([site, method]) => found[site] | found[method]);
    return { frames: found, stacks: Uint8Array.from(stacks.nodes, (node, stack) => below[node] | inPlace[stacks.places[stack]]) };
  }
}

/**
 * Leaves out of the name of a method or a class its package, its parameters, and the address that a hidden class has.
 * @param {string} name
 */
export function shortName(name) {
  return withoutPackage(name).replace(/(?<=.)\([^()]*\)$/, "").replace(/[.+]0x[\da-f]{8,}(\.\d+)?/, "");
}

/** @param {string} name of a method or a class */
export function withoutPackage(name) {
  return name.replace(/^([a-z_]\w*\.)+(?=[A-Z_$])/, "");
}
