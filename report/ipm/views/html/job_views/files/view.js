import { card, code, empty, html, note, tiles } from "../../scripts/elements.js";
import { counted, formatBytes, formatCount, formatNumber, formatPercent, formatSeconds } from "../../scripts/format.js";
import { rowsOf } from "../../scripts/rows.js";
import { numbers, table, words } from "../../scripts/table.js";
import { callTable } from "../calls/view.js";

/** @import { Call } from "../calls/view.js" */
/** @typedef {Record<"id" | "ranks" | "bytes_read" | "bytes_written" | "seconds", number>} Amounts */
/** @typedef {Amounts & {path: string}} Member */
/** @typedef {Record<"files" | "first_rank" | "read_s" | "write_s" | "meta_s", number>} Details */
/** @typedef {Amounts & Details & Record<"usual_bytes" | "mb_per_s", Maybe> & {family: string}} Family */

/** @type {Column<Family>[]} */
const COLUMNS = [
  words("Path", "family", (row) => code(row.family)),
  numbers("Files", "files", formatCount),
  {
    title: "Ranks",
    value: (row) => row.ranks,
    cell: (row) => (row.ranks === 1 ? `only rank ${row.first_rank}` : formatCount(row.ranks)),
  },
  numbers("Read", "bytes_read", formatBytes),
  numbers("Written", "bytes_written", formatBytes),
  numbers("Usual size", "usual_bytes", formatBytes),
  numbers("Time", "seconds", formatSeconds),
  numbers("Reading", "read_s", formatSeconds),
  numbers("Writing", "write_s", formatSeconds),
  numbers("Metadata", "meta_s", formatSeconds),
  numbers("MB/s per rank", "mb_per_s", formatNumber),
];

/** @type {Column<Member>[]} */
const MEMBER_COLUMNS = [
  words("File", "path", (row) => code(row.path)),
  numbers("Ranks", "ranks", formatCount),
  numbers("Read", "bytes_read", formatBytes),
  numbers("Written", "bytes_written", formatBytes),
  numbers("Time", "seconds", formatSeconds),
];

/** @param {Family} family @param {Member[]} members */
function memberList(family, members) {
  const own = members.filter(({ id }) => id === family.id);
  const all = counted(family.files, "file");
  const title = own.length < family.files ? `The ${own.length} of its ${all} that took longest` : `Its ${all}`;
  const list = table(own, MEMBER_COLUMNS, { sortable: false });
  return own.length > 0 && html("details", { class: "members" }, html("summary", {}, title), list);
}

/** @type {Draw<{families: Table<Family>, members: Table<Member>, calls: Table<Call>}>} */
export function draw({ families, members, calls }, region, job) {
  if (!families.total && !calls.total) return card("Files", empty("No file I/O was recorded here."));
  const summary = tiles({
    "IO time per rank": formatSeconds(region.io_s),
    "Share of the time": formatPercent(Number(region.io_s) / region.wall_s),
    "Bytes per rank": formatBytes(region.io_bytes),
    "MB/s per rank": formatNumber(region.io_mb_per_s),
  });
  const files = rowsOf(members);
  const list = [
    note(
      "Files that differ only in numbers share a row, with * for what differs. Sums over ranks, the longest first. ",
      "The usual size is that of one read or write. Metadata is opens, closes, seeks and syncs.",
    ),
    table(rowsOf(families), COLUMNS, { total: families.total, noun: "path", below: (row) => memberList(row, files) }),
  ];
  const why = job.isIpm2
    ? "Logs of IPM 2 and earlier name no files."
    : "This profile names files for the whole run only.";
  return [
    card("Files", summary, families.total ? list : empty(why)),
    calls.total > 0 && card("I/O calls", callTable(calls, region)),
  ];
}
