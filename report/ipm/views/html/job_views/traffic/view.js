import { bar, legend } from "../../scripts/bars.js";
import { card, code, div, empty, html, note, notInTerse, switcher, tiles } from "../../scripts/elements.js";
import { formatBytes, formatCount, formatPercent } from "../../scripts/format.js";
import { rowsOf } from "../../scripts/rows.js";
import { numbers, table } from "../../scripts/table.js";
import { TrafficMap } from "./map.js";

/** @import { Matrix } from "./map.js" */
/** @typedef {Record<"source" | "dest" | "bytes" | "count", number>} Link */
/** @typedef {Record<"alltoall" | "bytes" | "count" | "within" | "between", number> &
 *   {pattern: string, shuffled: boolean, heaviest: Table<Link>, ranks: Matrix, nodes: Matrix | null}} Traffic */

/** @type {(matrix: Matrix, noun: string, nameOf: (index: number) => string) => Child} */
function trafficMap(matrix, noun, nameOf) {
  const joined = `To keep the page small, the finest zoom joins ${matrix.block} ${noun}s per side. `;
  return [
    new TrafficMap(matrix, noun, nameOf).element,
    matrix.block > 1 && note(joined, code("ipm export --table traffic"), " has every pair."),
  ];
}

/** @param {Traffic} traffic */
function nodeShares({ within, between }) {
  const total = within + between;
  if (!total) return null;
  const share = (/** @type {number} */ bytes) => `${formatBytes(bytes)} (${formatPercent(bytes / total)})`;
  return [
    html("h3", {}, "Within and between nodes"),
    legend({ receive: `Within: ${share(within)}`, send: `Between: ${share(between)}` }),
    bar({ receive: within, send: between }, total, `${formatPercent(between / total)} of the bytes leave their node`),
    between > 0 && note(code("ipm place"), " looks for a placement that keeps more bytes within nodes."),
  ];
}

/** @type {Column<Link>[]} */
const LINK_COLUMNS = [
  numbers("From rank", "source", String),
  numbers("To rank", "dest", String),
  numbers("Bytes", "bytes", formatBytes),
  numbers("Messages", "count", formatCount),
  numbers("Mean size", (row) => row.bytes / row.count, formatBytes),
];

/** @type {Draw<Traffic>} */
export function draw(traffic, _, job) {
  const title = "Who sends to whom";
  const pattern = traffic.pattern === "none" ? "to itself" : traffic.pattern.replaceAll(" x ", " × ");
  const collectives = note(
    "The map holds point-to-point, one-sided and neighbourhood traffic, but no other collectives.",
    traffic.alltoall > 0 && ` Alltoall calls sent ${formatBytes(traffic.alltoall)} besides.`,
    traffic.shuffled && " The ranks are not numbered along the grid.",
  );
  if (!traffic.count) {
    if (job.isTerse && job.isIpm2) return card(title, notInTerse("peers"));
    const nothing = empty("No rank sent a message to a single peer here.");
    return card(title, traffic.alltoall > 0 && tiles({ Pattern: pattern }), nothing, collectives);
  }
  const { ranks, nodes } = traffic;
  const maps = switcher({
    "By rank": () => trafficMap(ranks, "rank", (rank) => `rank ${rank}`),
    ...(nodes && { "By node": () => trafficMap(nodes, "node", (node) => job.hostNames[node] ?? `node ${node}`) }),
  });
  const facts = div(
    tiles({ Pattern: pattern, Sent: formatBytes(traffic.bytes), Messages: formatCount(traffic.count) }),
    collectives,
    nodeShares(traffic),
    html("h3", {}, "Heaviest pairs"),
    table(rowsOf(traffic.heaviest), LINK_COLUMNS, { sortable: false }),
  );
  return card(title, html("div", { class: "map-layout" }, div(maps), facts));
}
