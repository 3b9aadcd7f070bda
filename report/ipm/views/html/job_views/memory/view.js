import { legend } from "../../scripts/bars.js";
import { chart, columnChart, dot, HALF, line, linearAxis } from "../../scripts/chart.js";
import { card, empty, note, sideBySide, svg, tiles } from "../../scripts/elements.js";
import { formatBytes, formatCount, formatPercent, formatSeconds } from "../../scripts/format.js";
import { greatest, rowsOf } from "../../scripts/rows.js";
import { numbers, table, thinningNote, words } from "../../scripts/table.js";

/** @typedef {{host: string, ranks: number, most: number, bytes: number, limit: Maybe}} Host */
/** @typedef {{time_s: number, resident_bytes: number}} Point */
/** @typedef {{rank: number, rate: Maybe, points: Table<Point & {measured: boolean}>}} Line */
/** @typedef {{name: string, bytes: number}} Limit */
/** @typedef {{lines: Line[], rankCount: number, host: string, sum: Table<Point>, limit: Limit | null, timeLeft: string | null}} Course */
/** @typedef {{spread: Spread, ranks: Table<{rank: number, bytes: number}>, hosts: Table<Host>, course: Course | null}} Memory */

/** @type {Column<Host>[]} */
const HOST_COLUMNS = [
  words("Host", "host"),
  numbers("Ranks", "ranks", formatCount),
  numbers("Largest rank", "most", formatBytes),
  numbers("Sum over ranks", "bytes", formatBytes),
  numbers("Limit", "limit", formatBytes),
  numbers("Share of the limit", (row) => row.limit && row.bytes / row.limit, formatPercent),
];
// A limit that lies further above the memory in use would flatten it.
const FURTHEST_LIMIT = 10;

/** @type {(points: Point[], most: number, marks: import("../../scripts/chart.js").Marks) => Child} */
function timeChart(points, most, marks) {
  const time = linearAxis("Time since MPI started", greatest(points.map((point) => point.time_s)), formatSeconds.tick);
  return chart(HALF, 260, time, linearAxis("Resident memory", 1.08 * most, formatBytes.tick, 6), marks);
}

/** @param {Course} course */
function byRank({ lines, rankCount }) {
  const all = lines.flatMap(({ points }) => rowsOf(points));
  const plot = timeChart(all, greatest(all.map((point) => point.resident_bytes)), (x, y) =>
    lines.map(({ rank, rate, points }) => {
      const rows = rowsOf(points);
      const whose = `Rank ${rank}${rate ? `, growing by ${formatBytes(rate)}/s` : ""}`;
      const dots = rows
        .filter((row) => row.measured)
        .map(({ time_s, resident_bytes }) =>
          dot("", x(time_s), y(resident_bytes), `${whose}: ${formatBytes(resident_bytes)} at ${formatSeconds(time_s)}`),
        );
      const positions = rows.map((row) => [x(row.time_s), y(row.resident_bytes)]);
      return svg("g", { class: rate ? "growing" : "level" }, line("", positions), dots);
    }),
  );
  const which = lines.length < rankCount ? `The largest of each group of ranks, ${lines.length} in all. ` : "";
  return card(
    "Over time, by rank",
    note(which, "Each dot is a reading."),
    plot,
    lines.some(({ rate }) => rate) && legend({ growing: "Keeps growing", level: "Does not" }),
  );
}

/** @param {Course} course */
function againstLimit({ host, sum, limit, timeLeft }) {
  const rows = rowsOf(sum);
  const most = greatest(rows.map((row) => row.resident_bytes));
  const drawn = limit && limit.bytes < FURTHEST_LIMIT * most ? limit.bytes : 0;
  const plot = timeChart(rows, Math.max(most, drawn), (x, y) => [
    line(
      timeLeft ? "growing" : "level",
      rows.map((row) => [x(row.time_s), y(row.resident_bytes)]),
    ),
    drawn > 0 &&
      line(
        "limit",
        rows.map((row) => [x(row.time_s), y(drawn)]),
      ),
  ]);
  const share = limit && ` reaches ${formatPercent(most / limit.bytes)} of ${limit.name}, ${formatBytes(limit.bytes)}`;
  return card(
    `Over time, on ${host}`,
    note(`The sum over its ranks${share ?? ""}.`, timeLeft && ` At this rate, the rest lasts for ${timeLeft}.`),
    plot,
    drawn > 0 && legend({ limit: "Limit" }),
  );
}

/** @type {Draw<Memory | null>} */
export function draw(memory) {
  if (!memory) return card("Peak memory", empty("This profile does not record memory."));
  const { spread, ranks, hosts, course } = memory;
  const stacks = rowsOf(ranks).map(({ rank, bytes }) => ({
    label: String(rank),
    pieces: { send: bytes },
    description: `Rank ${rank}: ${formatBytes(bytes)}`,
  }));
  return [
    course && sideBySide(byRank(course), againstLimit(course)),
    card(
      "Peak memory",
      note("The most resident memory that each rank held at any time in the run; for a killed rank, at any reading."),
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
