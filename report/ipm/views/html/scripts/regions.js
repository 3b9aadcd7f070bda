// The region tree.

const DEEPEST_INDENT = 10;
const LEVELS_IN_A_NAME = 4;

// Rows of the tree by id, in its order, each with its depth and its name.
function readRegions(data) {
  const regions = new Map();
  for (const region of rowsOf(data.regions)) {
    const parent = regions.get(region.parent);
    region.depth = parent ? parent.depth + 1 : 0;
    const path = [...(region.depth > 1 ? parent.path : []), region.label];
    region.path = path.length > LEVELS_IN_A_NAME ? ["…", ...path.slice(-LEVELS_IN_A_NAME)] : path;
    region.name = region.path.join("/");
    region.detail = data.details[region.id];
    regions.set(region.id, region);
  }
  return regions;
}

function regionColumn(view) {
  return words("Region", "label", (row) =>
    html(
      "div",
      { class: "label", title: row.name, style: `padding-left:${12 * Math.min(row.depth, DEEPEST_INDENT)}px` },
      row.detail ? html("a", { href: `#${view}/${row.id}` }, row.label) : row.label,
      row.open && row.depth > 0 && html("small", {}, " never left"),
    ),
  );
}

function regionsView(data, region) {
  const rows = [...data.tree.values()];
  const [whole] = rows;
  const columns = [
    regionColumn("regions"),
    numbers("Ranks", "ranks", formatCount),
    numbers("Entries", "entries", formatCount),
    numbers("Time", "wall", formatSeconds),
    numbers("Balance", "balance", formatPercent),
    ...partColumns(rows),
  ];
  const summary = tiles({
    "Time a rank": formatSeconds(region.wall),
    "Share of the run": formatPercent((region.wall * region.ranks) / (whole.wall * whole.ranks)),
    "CPU time a rank": formatSeconds(region.cpu),
    "Parallel efficiency": formatPercent(region.parallel),
    "Load balance": formatPercent(region.balance),
    Communication: formatPercent(region.communication),
  });
  const detailed = rows.filter((row) => row.detail).length;
  const options = { first: 40, total: data.regions.total, noun: "region", sortable: false, chosen: region };
  return [
    card(region === whole ? "The whole run" : region.name, summary, partsBar(region, region.wall), legend(PART_NAMES)),
    card(
      "Region tree",
      note(
        "Means over the ranks that entered a region, which includes those nested in it. ",
        code("ipm_noregion"),
        " is the time outside all regions. Choose a region to filter the other views.",
      ),
      table(rows, columns, options),
      detailed < rows.length && note(`Only the ${counted(detailed, "longest region")} have views of their own.`),
      rows.length === 1 &&
        empty(
          "The program marks no regions. To see its phases apart, put ",
          code('MPI_Pcontrol(1, "name")'),
          " and ",
          code('MPI_Pcontrol(-1, "name")'),
          " around them.",
        ),
    ),
  ];
}
