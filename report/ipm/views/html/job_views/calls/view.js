import { bar } from "../../scripts/bars.js";
import { card, empty, html, note, notInTerse, withCode } from "../../scripts/elements.js";
import { formatBytes, formatCount, formatPercent, formatSeconds } from "../../scripts/format.js";
import { piecesOf } from "../../scripts/parts.js";
import { greatest, rowsOf } from "../../scripts/rows.js";
import { numbers, onRank, table, words } from "../../scripts/table.js";

/** @typedef {Record<"count" | "bytes" | "seconds" | "most_s" | "most_rank" | `to_no_rank${"" | "_s"}`, number>} Cost */
/** @typedef {Cost & {call: string, part: string, share: Maybe, wait_s: Maybe}} Call */
/** @typedef {Call & Record<"place" | "path" | "via" | "caller", string>} Site */

/** @type {Column<Call>} */
const CALL = { title: "Call", value: (row) => row.call, cell: (row) => row.call, style: "name" };

/** @type {(rows: Call[], region: Region) => Column<Call>[]} */
function costColumns(rows, region) {
  const longest = greatest(rows.map((row) => row.seconds));
  // A barrier is all waiting, and keeps its own colour.
  const pieces = (/** @type {Call} */ row) =>
    piecesOf((name) => ({ [row.part]: row.seconds, wait: row.part === "mpi" ? row.wait_s : 0 })[name]);
  const real = (/** @type {Call} */ row) => row.count - row.to_no_rank;
  return [
    numbers("Count", "count", formatCount),
    numbers("Mean size", (row) => row.bytes / real(row) || null, formatBytes),
    numbers("Time per call", (row) => (real(row) ? (row.seconds - row.to_no_rank_s) / real(row) : null), formatSeconds),
    numbers("Time per rank", (row) => row.seconds / region.ranks, formatSeconds),
    numbers("Waiting", (row) => Number(row.wait_s) / region.ranks || null, formatSeconds),
    onRank(numbers("Most", "most_s", formatSeconds), "most_rank"),
    numbers("Share", "share", formatPercent),
    { title: "", cell: (row) => bar(pieces(row), longest, formatPercent(row.share)) },
  ];
}

/** @type {(calls: Table<Call>, region: Region) => Child} */
export function callTable(calls, region) {
  const rows = rowsOf(calls);
  const [count, ...costs] = costColumns(rows, region);
  const options = { first: 10, total: calls.total, noun: "call" };
  return table(rows, [CALL, count, numbers("Bytes", (row) => row.bytes || null, formatBytes), ...costs], options);
}

/** @type {Draw<Table<Site>>} */
function siteTable(sites, region, job) {
  const rows = rowsOf(sites);
  if (job.isTerse) return notInTerse("call sites");
  if (!rows.length)
    return empty(job.isIpm2 ? "Logs of IPM 2 and earlier have no call sites." : "No call site was recorded here.");
  const place = words("Site", "place", (/** @type {Site} */ row) => html("code", { title: row.path }, row.place));
  return table(rows, [place, CALL, ...costColumns(rows, region)], {
    total: sites.total,
    noun: "site",
    below: (row) => [row.via && `via ${row.via}`, row.caller && `called from ${row.caller}`].filter(Boolean).join("; "),
  });
}

/** @type {Draw<{calls: Table<Call>, sites: Table<Site>, notes: string[]}>} */
export function draw({ calls, sites, notes }, region, job) {
  if (!calls.total) return card("Calls", empty("No MPI or I/O call was made here."));
  const meaning = note(
    "Counts and bytes are sums over ranks. “Most” is the rank that spent longest, and “Share” is of the region's time.",
    calls.columns.to_no_rank.some(Boolean) && " The mean size and the time per call leave out calls to MPI_PROC_NULL.",
    job.hasThreads && " Calls of all threads count, so shares may add up to more than the main thread's time in calls.",
  );
  return [
    card("Calls", meaning, callTable(calls, region)),
    card(
      "Call sites",
      notes.map((text) => note(withCode(text))),
      siteTable(sites, region, job),
    ),
  ];
}
