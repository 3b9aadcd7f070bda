// The parts of the wall time, as the page lists them.

import { bar, legend } from "./bars.js";
import { jsonIn } from "./elements.js";
import { formatSeconds } from "./format.js";

/** @typedef {{name: string, label: string, style: string, isUseful: boolean, within?: string}} Part */
/** @type {Part[]} */
export const PARTS = jsonIn("parts");

export const partsLegend = (parts = PARTS) => legend(Object.fromEntries(parts.map((part) => [part.style, part.label])));

/** A part within another is drawn in place of that much of it. @param {(name: string) => Maybe} amountOf */
export function piecesOf(amountOf) {
  const amounts = Object.fromEntries(PARTS.map(({ name }) => [name, amountOf(name) || 0]));
  for (const { name, within } of PARTS) if (within) amounts[within] -= amounts[name];
  return Object.fromEntries(PARTS.map(({ name, style }) => [style, amounts[name]]));
}

/** @param {Times} row */
export function stackOf(row) {
  const parts = PARTS.filter(({ name }) => Number(row[`${name}_s`]) > 0);
  const description = parts.map(({ name, label }) => `${label} ${formatSeconds(row[`${name}_s`])}`).join(", ");
  return { pieces: piecesOf((name) => row[`${name}_s`]), description };
}

/** @param {Times} row @param {number} full */
export function partsBar(row, full) {
  const { pieces, description } = stackOf(row);
  return bar(pieces, full, description);
}
