// A flame graph that grows downwards. It is one stop for the Tab key, and the arrow keys move within it.

import { html, refill } from "../../scripts/elements.js";
import { formatPercent, formatSeconds } from "../../scripts/format.js";

/** @typedef {"seconds" | "late_s" | "usual_s"} Series */
/** @typedef {Record<Series | "parent", number> & Record<"function" | "category", string>} Stack */

const ROOT = 0;
const ROW_PX = 20;
const NARROWEST = 0.002;
const NARROWEST_LABELLED = 0.025;

/** Each of `stacks` follows its parent, and the first is the root. @type {(stacks: Stack[], series: Series) => Child} */
export function flameGraph(stacks, series) {
  const seconds = stacks.map((stack) => stack[series]);
  /** @type {number[][]} */
  const callees = stacks.map(() => []);
  // In the order of the mean, so that a function keeps its place from rank to rank.
  for (const at of [...stacks.keys()].slice(1).sort((one, other) => stacks[other].seconds - stacks[one].seconds))
    callees[stacks[at].parent].push(at);
  const graph = html("div", { class: "flame", role: "group", "aria-label": "Flame graph" });
  const status = html("p", { class: "flame-status", "aria-hidden": "true" });
  /** @type {Map<number, {box: HTMLElement, depth: number}>} The boxes of one depth come from left to right. */
  const drawn = new Map();
  let current = ROOT;

  const nameOf = (/** @type {number} */ at) => (at === ROOT ? "all" : stacks[at].function);
  const describe = (/** @type {number} */ at) =>
    `${nameOf(at)}: ${formatSeconds(seconds[at])}, ${formatPercent(seconds[at] / seconds[ROOT])}` +
    (at === ROOT ? "" : `, ${stacks[at].category}`);

  /** @param {number} at */
  function choose(at) {
    drawn.get(current)?.box.setAttribute("tabindex", "-1");
    drawn.get(at)?.box.setAttribute("tabindex", "0");
    current = at;
    status.textContent = describe(at);
  }

  /** @type {(at: number, depth: number, left: number, width: number) => void} */
  function addBox(at, depth, left, width) {
    const attributes = {
      class: `category-${at === ROOT ? "other" : stacks[at].category}`,
      style: `top:${depth * ROW_PX}px;left:${100 * left}%;width:${100 * width}%`,
      tabindex: -1,
      "aria-label": describe(at),
      onfocus: () => choose(at),
      onpointerenter: () => refill(status, describe(at)),
      onclick: () => widen(at).focus(),
    };
    drawn.set(at, { box: html("button", attributes, width >= NARROWEST_LABELLED && nameOf(at)), depth });
  }

  /** Gives a box and its callers the full width, and returns that box. @param {number} widest */
  function widen(widest) {
    drawn.clear();
    const callers = [];
    for (let at = widest; at !== ROOT; at = stacks[at].parent) callers.unshift(stacks[at].parent);
    for (const [depth, at] of callers.entries()) addBox(at, depth, 0, 1);
    const waiting = [{ at: widest, depth: callers.length, left: 0, width: 1 }];
    for (let { at, depth, left, width } of waiting) {
      addBox(at, depth, left, width);
      for (const callee of callees[at]) {
        width = seconds[callee] / seconds[widest];
        if (width >= NARROWEST) waiting.push({ at: callee, depth: depth + 1, left, width });
        left += width;
      }
    }
    graph.style.height = `${(waiting[waiting.length - 1].depth + 1) * ROW_PX}px`;
    refill(
      graph,
      [...drawn.values()].map(({ box }) => box),
    );
    choose(widest);
    return /** @type {HTMLElement} */ (drawn.get(widest)?.box);
  }

  /** @param {number} step */
  function beside(step) {
    const row = [...drawn.keys()].filter((at) => drawn.get(at)?.depth === drawn.get(current)?.depth);
    return row[row.indexOf(current) + step];
  }

  /** @type {Record<string, () => number | undefined>} */
  const moves = {
    ArrowUp: () => stacks[current].parent,
    ArrowDown: () => callees[current].find((at) => drawn.has(at)),
    ArrowLeft: () => beside(-1),
    ArrowRight: () => beside(1),
  };
  graph.addEventListener("keydown", (event) => {
    if (event.key === "Escape") widen(ROOT).focus();
    if (!(event.key in moves) || event.altKey) return;
    event.preventDefault();
    drawn.get(moves[event.key]() ?? current)?.box.focus();
  });
  widen(ROOT);
  return [status, graph];
}
