// Charts with axes, in SVG.

import { html, refill, svg } from "./elements.js";
import { greatest, listOf, sum } from "./rows.js";

/** @typedef {(value: number) => number} Scale */
/** @typedef {{title: string, at: Scale, ticks: [number, string][]}} Axis `at` maps values onto 0 to 1. */
/** @typedef {(x: Scale, y: Scale) => Child} Marks draws values, given the scales that turn them into positions. */

const LETTER_PX = 7;
export const WIDE = 1118;
export const HALF = 531;
export const MARGIN = { left: 76, right: 24, top: 12, bottom: 44 };

/** @type {(title: string, most: number, format: Format, mostTicks?: number) => Axis} */
export function linearAxis(title, most, format, mostTicks = 5) {
  const end = most || 1;
  const unit = 10 ** Math.floor(Math.log10(end / mostTicks));
  const step = unit * ([1, 2, 5].find((times) => end / (unit * times) <= mostTicks) ?? 10);
  const ticks = listOf(Math.floor(end / step + 1e-9) + 1, (at) => at * step);
  return { title, at: (value) => value / end, ticks: ticks.map((value) => [value, format(value)]) };
}

/** @type {(title: string, values: number[], base: number, format: Format) => Axis} */
export function logAxis(title, values, base, format) {
  /** @type {Scale} */
  const log = (value) => Math.log2(value) / Math.log2(base);
  const low = Math.floor(log(Math.min(...values)));
  const span = Math.max(Math.ceil(log(Math.max(...values))) - low, 1);
  const stride = Math.ceil(span / 7);
  const ticks = listOf(Math.floor(span / stride) + 1, (at) => base ** (low + at * stride));
  return { title, at: (value) => (log(value) - low) / span, ticks: ticks.map((value) => [value, format(value)]) };
}

/** Slots side by side: slot 3 runs from 3 to 4. @type {(title: string, labels: string[], mostTicks: number) => Axis} */
export function slotAxis(title, labels, mostTicks) {
  const stride = 2 ** Math.max(Math.ceil(Math.log2(labels.length / mostTicks)), 0);
  const slots = listOf(Math.ceil(labels.length / stride), (at) => at * stride);
  return { title, at: (value) => value / labels.length, ticks: slots.map((slot) => [slot + 0.5, labels[slot]]) };
}

/** In a narrower place it is drawn again at that width, so that its text keeps its size.
 * @type {(width: number, height: number, xAxis: Axis, yAxis: Axis, marks: Marks) => Child} */
export function chart(width, height, xAxis, yAxis, marks) {
  const place = html("div", { class: "plotted" }, plot(width, height, xAxis, yAxis, marks));
  let drawnWidth = width;
  function fit() {
    const wanted = place.clientWidth && place.clientWidth < 0.9 * width ? place.clientWidth : width;
    if (wanted !== drawnWidth) refill(place, plot(wanted, height, xAxis, yAxis, marks));
    drawnWidth = wanted;
  }
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(place);
  return place;
}

/** Without the labels that would run into the one before. @type {(ticks: Axis["ticks"], x: Scale) => Axis["ticks"]} */
function spaced(ticks, x) {
  const room = LETTER_PX * (1 + greatest(ticks.map(([, label]) => label.length)));
  let last = -Infinity;
  return ticks.filter(([value]) => {
    const fits = x(value) - last >= room;
    if (fits) last = x(value);
    return fits;
  });
}

/** @type {typeof chart} */
function plot(width, height, xAxis, yAxis, marks) {
  const [{ left, top }, right, bottom] = [MARGIN, width - MARGIN.right, height - MARGIN.bottom];
  /** @type {Scale[]} */
  const [x, y] = [
    (value) => left + xAxis.at(value) * (right - left),
    (value) => bottom - yAxis.at(value) * (bottom - top),
  ];
  const title = { class: "axis-title", "text-anchor": "middle" };
  const description = `${yAxis.title}, against: ${xAxis.title}`;
  return svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description },
    yAxis.ticks.map(([value, label]) => [
      svg("line", { class: "grid", x1: left, x2: right, y1: y(value), y2: y(value) }),
      svg("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, label),
    ]),
    spaced(xAxis.ticks, x).map(([value, label]) => [
      svg("line", { class: "tick", x1: x(value), x2: x(value), y1: bottom, y2: bottom + 4 }),
      svg("text", { x: x(value), y: bottom + 18, "text-anchor": "middle" }, label),
    ]),
    svg("text", { ...title, x: (left + right) / 2, y: height - 6 }, xAxis.title),
    svg("text", { ...title, transform: `translate(12 ${(top + bottom) / 2}) rotate(-90)` }, yAxis.title),
    marks(x, y),
  );
}

/** @typedef {{pieces: Pieces, description: string}} Stack a column, with its pieces from the bottom up. */
/** @type {(columns: (Stack & {from: number, to: number})[], options: {gaps: boolean}) => Marks} */
export function stackedColumns(columns, { gaps }) {
  return (x, y) =>
    columns.map(({ from, to, pieces, description }) => {
      const slot = x(to) - x(from);
      const width = gaps && slot > 6 ? Math.min(0.84 * slot, 72) : slot;
      const left = x(from) + (slot - width) / 2;
      let top = 0;
      const boxes = Object.entries(pieces)
        .filter(([, value]) => value > 0)
        .map(([style, value]) => {
          top += value;
          return svg("rect", { class: style, x: left, width, y: y(top), height: y(0) - y(value) });
        });
      return svg("g", { "shape-rendering": "crispEdges" }, svg("title", {}, description), boxes);
    });
}

/**
 * Columns side by side. A `flag` is written above its column.
 * @param {(Stack & {label: string, flag?: string})[]} stacks
 * @param {{xTitle: string, yTitle: string, format: Format, width?: number, height?: number, mostTicks?: number}} options
 */
export function columnChart(stacks, { xTitle, yTitle, format, width = WIDE, height = 260, mostTicks = 16 }) {
  const columns = stacks.map((stack, at) => ({ from: at, to: at + 1, ...stack }));
  const tallest = greatest(columns.map(({ pieces }) => sum(Object.values(pieces))));
  const labels = columns.map(({ label }) => label);
  const yAxis = linearAxis(yTitle, 1.1 * tallest, format, 6);
  return chart(width, height, slotAxis(xTitle, labels, mostTicks), yAxis, (x, y) => [
    stackedColumns(columns, { gaps: true })(x, y),
    columns.map(({ from, flag }) => {
      const isLeft = from < columns.length / 2;
      const at = { x: x(from + 0.5) + (isLeft ? -6 : 6), y: y(tallest) - 4, "text-anchor": isLeft ? "start" : "end" };
      return flag && svg("text", { class: "axis-title", ...at }, isLeft ? `▼ ${flag}` : `${flag} ▼`);
    }),
  ]);
}

/** @param {string} style @param {number[][]} positions */
export const line = (style, positions) => svg("polyline", { class: style, points: positions.join(" ") });

/** @type {(style: string, cx: number, cy: number, description: string) => Child} */
export const dot = (style, cx, cy, description) =>
  svg("circle", { class: style, cx, cy, r: 3.5 }, svg("title", {}, description));
