// Core-hours: their sums, and the columns that show them.

import { bar } from "../scripts/bars.js";
import { formatNumber, formatPercent } from "../scripts/format.js";
import { PARTS, piecesOf } from "../scripts/parts.js";
import { greatest } from "../scripts/rows.js";
import { numbers, picture } from "../scripts/table.js";

/** Spelled out, since a loop over the names is slow on a large store. @param {Usage[]} rows */
export function total(rows) {
  const sums = { jobs: 0, core: 0, calc: 0, mpi: 0, io: 0, lbst: 0, idle: 0, unseen: 0, waste: 0 };
  for (const { jobs, core, calc, mpi, io, lbst, idle, unseen, waste } of rows) {
    sums.jobs += jobs;
    sums.core += core;
    sums.calc += calc;
    sums.mpi += mpi;
    sums.io += io;
    sums.lbst += lbst;
    sums.idle += idle;
    sums.unseen += unseen;
    sums.waste += waste;
  }
  return sums;
}

/** @type {(rows: JobSum[], key: Key) => (Usage & {name: string})[]} */
export function totalsBy(rows, key) {
  /** @type {Map<string, JobSum[]>} */
  const groups = new Map();
  for (const row of rows) groups.get(row[key])?.push(row) ?? groups.set(row[key], [row]);
  return [...groups].map(([name, members]) => ({ name, ...total(members) }));
}

/** @param {Usage} usage @param {string} part */
export const hoursIn = (usage, part) => usage[/** @type {Hours} */ (part)];

/** @param {Usage} usage @param {number} full */
export function usageBar(usage, full) {
  const drawn = PARTS.filter(({ name }) => hoursIn(usage, name) > 0);
  const shares = drawn.map(({ name, label }) => `${label} ${formatPercent(hoursIn(usage, name) / usage.core)}`);
  return bar(
    piecesOf((name) => hoursIn(usage, name)),
    full,
    shares.join(", ") || "No time",
  );
}

/** @type {(rows: Usage[]) => Column<Usage>[]} */
export function usageColumns(rows) {
  const most = greatest(rows.map((row) => row.core));
  return [
    numbers("Core-hours", "core", formatNumber),
    numbers("Wasted", "waste", formatNumber),
    numbers("Share wasted", (row) => row.waste / row.core, formatPercent),
    picture("", (row) => usageBar(row, most)),
  ];
}
