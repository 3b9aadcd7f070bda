import { callTable } from "./calls.js";
import { card, code, empty, note, tiles } from "./elements.js";
import { formatBytes, formatCount, formatNumber, formatPercent, formatSeconds } from "./format.js";
import { rowsOf } from "./rows.js";
import { numbers, table, words } from "./table.js";

/** @import { Call } from "./calls.js" */
/** @typedef {Record<"ranks" | "firstRank" | "accesses" | "read" | "written", number> &
 *   Record<"reading" | "writing" | "metadata", number> & {path: string}} File */

/** @param {File} row */
const megabytesPerSecond = (row) => (row.read + row.written) / 1e6 / (row.reading + row.writing + row.metadata) || null;

/** @type {Column<File>[]} */
const COLUMNS = [
  words("Path", "path", (row) => code(row.path)),
  {
    title: "Ranks",
    value: (row) => row.ranks,
    cell: (row) => (row.ranks === 1 ? `only rank ${row.firstRank}` : formatCount(row.ranks)),
  },
  numbers("Read", "read", formatBytes),
  numbers("Written", "written", formatBytes),
  numbers("Mean size", (row) => (row.read + row.written) / row.accesses, formatBytes),
  numbers("Reading", "reading", formatSeconds),
  numbers("Writing", "writing", formatSeconds),
  numbers("Metadata", "metadata", formatSeconds),
  numbers("MB/s per rank", megabytesPerSecond, formatNumber),
];

/** @type {Draw<{files: Table<File>, calls: Table<Call>}>} */
export function draw({ files, calls }, region, job) {
  const ioCalls = rowsOf(calls).filter((row) => row.part === "io");
  if (!files.total && !ioCalls.length) return card("Files", empty("No file I/O was recorded here."));
  const summary = tiles({
    "IO time per rank": formatSeconds(region.io_s),
    "Share of the time": formatPercent(region.io_s / region.wall_s),
    "Bytes per rank": formatBytes(region.ioBytes),
    "MB/s per rank": formatNumber(region.ioRate),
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
    ioCalls.length > 0 && card("I/O calls", callTable(ioCalls, 0, region)),
  ];
}
