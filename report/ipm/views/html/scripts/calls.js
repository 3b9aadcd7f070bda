// Calls and call sites.

function costColumns(data, region, rows) {
  const longest = greatest(rows.map((row) => row.seconds));
  const wait = (row) => (row.part === "mpi" && !data.isTerse ? row.wait : null);
  const share = (row) => row.seconds / (region.wall * region.ranks);
  const drawn = (row) =>
    bar({ [row.part]: row.seconds - wait(row), wait: wait(row) }, longest, formatPercent(share(row)));
  return [
    numbers("Count", "count", formatCount),
    numbers("Mean size", (row) => row.bytes / row.count || null, formatBytes),
    numbers("Time a call", (row) => row.seconds / row.count, formatSeconds),
    numbers("Time a rank", (row) => row.seconds / region.ranks, formatSeconds),
    numbers("Waiting", (row) => wait(row) / region.ranks || null, formatSeconds),
    { ...numbers("Most", "most"), cell: (row) => onRank(formatSeconds(row.most), row.mostRank) },
    numbers("Share", share, formatPercent),
    { title: "", cell: drawn },
  ];
}

const callColumn = { ...words("Call", "call"), style: "name" };

function callTable(data, region, rows, total) {
  const [count, ...costs] = costColumns(data, region, rows);
  const bytes = numbers("Bytes", (row) => row.bytes || null, formatBytes);
  return table(rows, [callColumn, count, bytes, ...costs], { first: 10, total, noun: "call" });
}

function siteTable(data, region) {
  const { sites } = region.detail;
  const rows = rowsOf(sites);
  if (data.isTerse) return tersely("call sites");
  if (!rows.length)
    return empty(data.isIpm2 ? "Logs of IPM 2 and earlier have no call sites." : "No call site was recorded here.");
  const place = words("Site", "place", (row) => html("code", { title: row.path }, row.place));
  const below = (row) =>
    [row.via && `via ${row.via}`, row.caller && `called from ${row.caller}`].filter(Boolean).join("; ");
  return table(rows, [place, callColumn, ...costColumns(data, region, rows)], {
    total: sites.total,
    noun: "site",
    below,
  });
}

function callsView(data, region) {
  const { calls } = region.detail;
  if (!calls.total) return card("Calls", empty("No MPI or I/O call was made here."));
  return [
    card(
      "Calls",
      note(
        "Counts and bytes are sums over ranks. “Most” is the rank that spent longest, and “Share” is of the region's time.",
        data.hasThreads && " Calls of all threads count, so shares may add up to more than MPI, IO and LBST.",
      ),
      callTable(data, region, rowsOf(calls), calls.total),
    ),
    card("Call sites", siteTable(data, region)),
  ];
}
