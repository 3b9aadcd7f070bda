import { card, code, empty, note, tiles } from "../../scripts/elements.js";
import { counted, formatCount, formatPercent, formatSeconds } from "../../scripts/format.js";
import { partsBar, partsLegend } from "../../scripts/parts.js";
import { numbers, partColumns, regionColumn, table } from "../../scripts/table.js";

/** @type {Draw<unknown>} */
export function draw(_, region, { regions, regionCount }) {
  const [whole] = regions;
  const summary = tiles({
    "Time per rank": formatSeconds(region.wall_s),
    "Share of the run": formatPercent((region.wall_s * region.ranks) / (whole.wall_s * whole.ranks)),
    "CPU time per rank": formatSeconds(region.cpu_s),
    "Parallel efficiency": formatPercent(region.parallel),
    "Load balance": formatPercent(region.load_balance),
    Communication: formatPercent(region.communication),
    ...(region.threads === null ? {} : { "Thread efficiency": formatPercent(region.threads) }),
  });
  /** @type {Column<Region>[]} */
  const columns = [
    regionColumn("regions"),
    numbers("Ranks", "ranks", formatCount),
    numbers("Entries", "entries", formatCount),
    numbers("Time", (row) => row.wall_s, formatSeconds),
    numbers("Balance", "load_balance", formatPercent),
    ...partColumns(regions),
  ];
  const detailed = regions.filter((row) => row.hasViews).length;
  const marks = [code('MPI_Pcontrol(1, "name")'), " and ", code('MPI_Pcontrol(-1, "name")')];
  return [
    card(region === whole ? "The whole run" : region.name, summary, partsBar(region, region.wall_s), partsLegend()),
    card(
      "Region tree",
      note(
        "Means over the ranks that entered a region, which includes those nested in it. ",
        code("ipm_noregion"),
        " is the time outside all regions. Choose a region to filter the other views.",
      ),
      table(regions, columns, { first: 40, total: regionCount, noun: "region", sortable: false, chosen: region }),
      detailed < regions.length && note(`Only the ${counted(detailed, "longest region")} have views of their own.`),
      regions.length === 1 &&
        empty("The program marks no regions. To see its phases apart, put ", marks, " around them."),
    ),
  ];
}
