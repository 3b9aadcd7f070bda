// File I/O.

function fileTable(files) {
  const seconds = (row) => row.reading + row.writing + row.metadata;
  const moved = (row) => row.read + row.written;
  const ranks = (row) => (row.ranks === 1 ? `only rank ${row.firstRank}` : formatCount(row.ranks));
  return table(
    rowsOf(files),
    [
      words("Path", "path", (row) => code(row.path)),
      { ...numbers("Ranks", "ranks"), cell: ranks },
      numbers("Read", "read", formatBytes),
      numbers("Written", "written", formatBytes),
      numbers("Mean size", (row) => moved(row) / row.accesses, formatBytes),
      numbers("Reading", "reading", formatSeconds),
      numbers("Writing", "writing", formatSeconds),
      numbers("Metadata", "metadata", formatSeconds),
      numbers(
        "MB/s a rank",
        (row) => moved(row) / 1e6 / seconds(row) || null,
        (rate) => formatNumber(rate),
      ),
    ],
    { total: files.total, noun: "file" },
  );
}

function filesView(data, region) {
  const { files, calls } = region.detail;
  const ioCalls = rowsOf(calls).filter((row) => row.part === "io");
  if (!files.total && !ioCalls.length) return card("Files", empty("No file I/O was recorded here."));
  const why = data.isIpm2
    ? "Logs of IPM 2 and earlier name no files."
    : "This profile names files for the whole run only.";
  return [
    card(
      "Files",
      tiles({
        "IO time a rank": formatSeconds(region.io),
        "Share of the time": formatPercent(region.io / region.wall),
        "Moved a rank": formatBytes(region.ioBytes),
        "MB/s a rank": formatNumber(region.ioRate),
      }),
      files.total
        ? [
            note("Sums over ranks, the file that took longest first. Metadata is opens, closes, seeks and syncs."),
            fileTable(files),
          ]
        : empty(why),
    ),
    ioCalls.length > 0 && card("I/O calls", callTable(data, region, ioCalls)),
  ];
}
