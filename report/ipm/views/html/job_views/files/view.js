import { card, code, empty, note, tiles } from "../../scripts/elements.js";
import { formatBytes, formatCount, formatNumber, formatPercent, formatSeconds } from "../../scripts/format.js";
import { rowsOf } from "../../scripts/rows.js";
import { numbers, table, words } from "../../scripts/table.js";
import { callTable } from "../calls/view.js";

/** @import { Call } from "../calls/view.js" */
/** @typedef {"ranks" | "first_rank" | "reads" | "writes" | "bytes_read" | "bytes_written" | "seconds"} Amount */
/** @typedef {Record<Amount | "read_s" | "write_s" | "meta_s", number> & {path: string}} File */

const moved = (/** @type {File} */ row) => row.bytes_read + row.bytes_written;

/** @type {Column<File>[]} */
const COLUMNS = [
  words("Path", "path", (row) => code(row.path)),
  {
    title: "Ranks",
    value: (row) => row.ranks,
    cell: (row) => (row.ranks === 1 ? `only rank ${row.first_rank}` : formatCount(row.ranks)),
  },
  numbers("Read", "bytes_read", formatBytes),
  numbers("Written", "bytes_written", formatBytes),
  numbers("Mean size", (row) => moved(row) / (row.reads + row.writes), formatBytes),
  numbers("Reading", "read_s", formatSeconds),
  numbers("Writing", "write_s", formatSeconds),
  numbers("Metadata", "meta_s", formatSeconds),
  numbers("MB/s per rank", (row) => moved(row) / 1e6 / row.seconds || null, formatNumber),
];

/** @type {Draw<{files: Table<File>, calls: Table<Call>}>} */
export function draw({ files, calls }, region, job) {
  if (!files.total && !calls.total) return card("Files", empty("No file I/O was recorded here."));
  const summary = tiles({
    "IO time per rank": formatSeconds(region.io_s),
    "Share of the time": formatPercent(Number(region.io_s) / region.wall_s),
    "Bytes per rank": formatBytes(region.io_bytes),
    "MB/s per rank": formatNumber(region.io_mb_per_s),
  });
  const list = [
    note("Sums over ranks, the file that took longest first. Metadata is opens, closes, seeks and syncs."),
    table(rowsOf(files), COLUMNS, { total: files.total, noun: "file" }),
  ];
  const why = job.isIpm2
    ? "Logs of IPM 2 and earlier name no files."
    : "This profile names files for the whole run only.";
  return [
    card("Files", summary, files.total ? list : empty(why)),
    calls.total > 0 && card("I/O calls", callTable(calls, region)),
  ];
}
