import { columnChart } from "../../scripts/chart.js";
import { card, empty, note, tiles } from "../../scripts/elements.js";
import { formatBytes, formatCount } from "../../scripts/format.js";
import { rowsOf } from "../../scripts/rows.js";
import { numbers, table, thinningNote, words } from "../../scripts/table.js";

/** @typedef {{host: string, ranks: number, most: number, bytes: number}} Host */
/** @typedef {{spread: Spread, ranks: Table<{rank: number, bytes: number}>, hosts: Table<Host>}} Memory */

/** @type {Column<Host>[]} */
const HOST_COLUMNS = [
  words("Host", "host"),
  numbers("Ranks", "ranks", formatCount),
  numbers("Largest rank", "most", formatBytes),
  numbers("Sum over ranks", "bytes", formatBytes),
];

/** @type {Draw<Memory | null>} */
export function draw(memory) {
  if (!memory) return card("Peak memory", empty("This profile does not record memory."));
  const { spread, ranks, hosts } = memory;
  const stacks = rowsOf(ranks).map(({ rank, bytes }) => ({
    label: String(rank),
    pieces: { send: bytes },
    description: `Rank ${rank}: ${formatBytes(bytes)}`,
  }));
  return [
    card(
      "Peak memory",
      note("The most resident memory that each rank held at any time in the run."),
      tiles({
        [`Least (rank ${spread.least_rank})`]: formatBytes(spread.least),
        Mean: formatBytes(spread.mean),
        [`Most (rank ${spread.most_rank})`]: formatBytes(spread.most),
        "Sum over ranks": formatBytes(spread.total),
      }),
      stacks.length > 1 &&
        columnChart(stacks, { height: 220, xTitle: "Rank", yTitle: "Peak memory", format: formatBytes.tick }),
      thinningNote(ranks, "column is the largest"),
    ),
    card(
      "Memory by host",
      note("Ranks peak at different times and share pages, so their sum is an upper bound."),
      table(rowsOf(hosts), HOST_COLUMNS, { first: 8, total: hosts.total, noun: "host" }),
    ),
  ];
}
