// Stacked bars and legends.

import { html } from "./elements.js";
import { formatSeconds } from "./format.js";

/** @param {string} style */
export const swatch = (style) => html("i", { class: style });

/** @param {Record<string, string>} names by CSS class */
export function legend(names) {
  const items = Object.entries(names).map(([style, name]) => html("li", {}, swatch(style), name));
  return html("ul", { class: "legend" }, items);
}

/** `full` is the sum that fills the bar. @type {(pieces: Pieces, full: number, description: string) => Child} */
export function bar(pieces, full, description) {
  const spans = Object.entries(pieces)
    .filter(([, value]) => value > 0)
    .map(([style, value]) => html("span", { class: style, style: `width:${(100 * value) / full}%` }));
  return html("div", { class: "bar", role: "img", "aria-label": description, title: description }, spans);
}

export const PART_NAMES = { calc: "CALC", io: "IO", mpi: "MPI", wait: "MPI waiting", lbst: "LBST" };
export const PARTS = /** @type {[Part, string][]} */ (Object.entries(PART_NAMES));

/** Waiting is a part of MPI, and is drawn in place of that much of it. @param {Times} row */
export const piecesOf = ({ calc, io, mpi, wait, lbst }) => ({ calc, io, mpi: mpi - wait, wait, lbst });

/** @param {Times} row */
export const describeParts = (row) =>
  PARTS.filter(([part]) => row[part] > 0)
    .map(([part, name]) => `${name} ${formatSeconds(row[part])}`)
    .join(", ");

/** @type {(row: Times, full: number) => Child} */
export const partsBar = (row, full) => bar(piecesOf(row), full, describeParts(row));
