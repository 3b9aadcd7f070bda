import { bar } from "../../scripts/bars.js";
import { card, code, empty, html, note, notInTerse } from "../../scripts/elements.js";
import { formatCount, formatSeconds } from "../../scripts/format.js";
import { PARTS, partsLegend, piecesOf } from "../../scripts/parts.js";
import { greatest, rowsOf } from "../../scripts/rows.js";
import { numbers, picture, table, words } from "../../scripts/table.js";

/** @typedef {Record<"size" | "made" | "count" | "seconds" | "wait_s" | "least_wait_s" | "most_wait_s", number>} Sums */
/** @typedef {Sums & {name: string, ranks: string, site: string | null, least_wait_rank: Maybe}} Communicator */

/** @type {(rows: Communicator[]) => Column<Communicator>[]} */
function columns(rows) {
  const longest = greatest(rows.map((row) => row.seconds));
  const name = (/** @type {Communicator} */ row) => [
    row.name,
    row.made > 1 && html("small", {}, ` ${formatCount(row.made)} made`),
  ];
  const waitsLeast = (/** @type {Communicator} */ row) =>
    row.least_wait_rank === null
      ? formatSeconds(null)
      : [`rank ${row.least_wait_rank}`, html("small", {}, ` ${formatSeconds(row.least_wait_s)}`)];
  const time = (/** @type {Communicator} */ row) =>
    bar(
      piecesOf((part) => ({ mpi: row.seconds, wait: row.wait_s })[part] ?? null),
      longest,
      `${formatSeconds(row.wait_s)} of ${formatSeconds(row.seconds)} is waiting`,
    );
  return [
    words("Communicator", "name", name),
    numbers("Size", "size", formatCount),
    words("Ranks", "ranks"),
    numbers("Calls", "count", formatCount),
    numbers("Time", "seconds", formatSeconds),
    numbers("Waiting", "wait_s", formatSeconds),
    { title: "Waits least", value: (row) => row.least_wait_rank, cell: waitsLeast },
    numbers("Most on a rank", "most_wait_s", formatSeconds),
    picture("", time),
  ];
}

/** @type {Draw<{communicators: Table<Communicator>, completion_s: number}>} */
export function draw({ communicators, completion_s }, _region, job) {
  if (job.isTerse) return card("Communicators", notInTerse("communicators"));
  const rows = rowsOf(communicators);
  const why = job.isIpm2 ? "Logs of IPM 2 and earlier name no communicators." : "No call named a communicator here.";
  if (!rows.length) return card("Communicators", empty(why));
  const meaning = note(
    "Sums over ranks, barriers included. The rank that waits least is most likely the one that the others wait for.",
    completion_s > 0 &&
      ` Wait and Test calls name no communicator, so their ${formatSeconds(completion_s)} are left out.`,
  );
  const list = table(rows, columns(rows), {
    total: communicators.total,
    noun: "communicator",
    below: (row) => row.site && ["made at ", code(row.site)],
  });
  return card(
    "Communicators",
    meaning,
    partsLegend(PARTS.filter(({ name }) => name === "mpi" || name === "wait")),
    list,
  );
}
