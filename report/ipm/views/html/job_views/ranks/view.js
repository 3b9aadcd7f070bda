import { swatch } from "../../scripts/bars.js";
import { columnChart } from "../../scripts/chart.js";
import { card, note, switcher } from "../../scripts/elements.js";
import { formatCount, formatNumber, formatSeconds } from "../../scripts/format.js";
import { PARTS, partsLegend, stackOf } from "../../scripts/parts.js";
import { compare, rowsOf } from "../../scripts/rows.js";
import {
  MOST_RANK_ROWS,
  numbers,
  partColumns,
  spreadColumns,
  table,
  thinningNote,
  words,
} from "../../scripts/table.js";

/** @typedef {Times & {rank: number, host: string, useful_s: number}} Rank */
/** @typedef {Times & {ranks: number, host: string}} Host */
/** @typedef {Record<string, Spread | undefined>} Spreads */

const USEFUL = PARTS.flatMap((part) => (part.isUseful ? part.label : [])).join(" + ");

/** @type {Column<Times>} */
const WAITING = numbers(
  "All waiting",
  (row) => (row.wait_s === null ? null : row.wait_s + Number(row.lbst_s)),
  formatSeconds,
);

/** @type {(spreads: Spreads, ranks: number) => Child} */
function spreadTable(spreads, ranks) {
  const others = Object.entries({ wall: "Wall time", cpu: "CPU time" }).map(([name, label]) => ({
    name,
    label,
    style: "",
  }));
  const rows = [...PARTS, ...others].flatMap((part) => {
    const spread = spreads[`${part.name}_s`];
    return spread ? { ...part, ...spread } : [];
  });
  /** @type {Column<(typeof rows)[0]>[]} */
  const columns = [
    { title: "Part", cell: (row) => [swatch(row.style), row.label], style: "text" },
    ...spreadColumns(formatSeconds, ranks),
    numbers("Most / mean", (row) => row.most / row.mean, formatNumber),
  ];
  return table(rows, columns, { sortable: false });
}

/** @param {Rank[]} rows */
function rankTable(rows) {
  const options = { first: MOST_RANK_ROWS, noun: "rank" };
  return table(
    rows,
    [numbers("Rank", "rank", String), words("Host", "host"), ...partColumns(rows).toSpliced(-1, 0, WAITING)],
    options,
  );
}

/** @param {Table<Host>} hosts */
function hostTable(hosts) {
  const rows = rowsOf(hosts);
  const options = { first: 8, total: hosts.total, noun: "host" };
  return table(rows, [words("Host", "host"), numbers("Ranks", "ranks", formatCount), ...partColumns(rows)], options);
}

/** @param {Rank[]} rows */
const busiestFirst = (rows) => rows.toSorted((one, other) => other.useful_s - one.useful_s);

/** @type {(rows: Rank[], xTitle: string) => Child} */
function rankChart(rows, xTitle) {
  const [busiest] = busiestFirst(rows);
  const stacks = rows.map((row) => {
    const { pieces, description } = stackOf(row);
    const flag = row === busiest ? `rank ${row.rank} is the busiest` : "";
    return { label: `${row.rank}`, pieces, flag, description: `Rank ${row.rank} on ${row.host}: ${description}` };
  });
  return columnChart(stacks, { xTitle, yTitle: "Time", format: formatSeconds.tick });
}

/** @param {Table<Rank>} ranks */
function byRank(ranks) {
  const rows = rowsOf(ranks);
  const byHost = rows.toSorted((one, other) => compare(one.host, other.host));
  if (ranks.total <= MOST_RANK_ROWS) return [partsLegend(), rankTable(byHost)];
  const thinned = thinningNote(ranks, "column is the busiest");
  const choices = switcher({
    "In rank order": () => rankChart(rows, "Rank"),
    "Busiest first": () => rankChart(busiestFirst(rows), `Rank, by ${USEFUL}`),
    "By host": () => rankChart(byHost, "Rank, by host"),
    ...(thinned ? {} : { Table: () => rankTable(byHost) }),
  });
  return [thinned, choices, partsLegend()];
}

/** @type {Draw<{ranks: Table<Rank>, outliers?: Table<Rank>, hosts: Table<Host>, spreads: Spreads}>} */
export function draw({ ranks, outliers, hosts, spreads }) {
  return [
    card("Time by rank", byRank(ranks)),
    ranks.total > 1 && card("Spread across ranks", spreadTable(spreads, ranks.total)),
    ranks.total > MOST_RANK_ROWS &&
      outliers &&
      card(
        "The five busiest and five least busy ranks",
        note(`By ${USEFUL}. The others wait for the busiest.`),
        rankTable(rowsOf(outliers)),
      ),
    hosts.total > 1 &&
      card("Time by host", note("The mean of each host's ranks, the busiest host first."), hostTable(hosts)),
  ];
}
