// Flops, hardware counters and memory.

function flopsCard(data, region) {
  const rows = [...data.tree.values()].filter((row) => row.flops > 0);
  if (!rows.length) {
    return card(
      "Flops",
      empty(
        "No flops were counted. Declare them with ",
        code("ipm_add_flops(n)"),
        ", or count them with ",
        code("IPM_HPM=PAPI_DP_OPS"),
        ".",
      ),
    );
  }
  const ofPeak = (percent) => formatPercent(percent === null ? null : percent / 100);
  const rate = (value) => formatNumber(value);
  const fastest = data.peak ?? greatest(rows.map((row) => row.gflops));
  const percents = [
    numbers("Of peak", "pct_peak", ofPeak),
    numbers("In CALC + MPI", "pct_peak_calc_mpi", ofPeak),
    numbers("In CALC alone", "pct_peak_calc", ofPeak),
  ];
  return card(
    "Flops",
    tiles({
      "Gflop/s a rank": rate(region.gflops),
      "Gflop/s, all ranks": rate(region.gflops && region.gflops * region.ranks),
      ...(data.peak ? { "Of peak": ofPeak(region.pct_peak), "Peak Gflop/s a rank": rate(data.peak) } : {}),
    }),
    table(
      rows,
      [
        regionColumn("flops"),
        numbers("Time", "wall", formatSeconds),
        numbers("Gflop a rank", (row) => row.flops / 1e9, rate),
        numbers("Gflop/s a rank", "gflops", rate),
        ...(data.peak ? percents : []),
        picture(data.peak ? "Against the peak" : "Rate", (row) =>
          bar({ calc: row.gflops, unused: fastest - row.gflops }, fastest, `${rate(row.gflops)} Gflop/s`),
        ),
      ],
      { first: 40, noun: "region", sortable: false, chosen: region },
    ),
    !data.peak &&
      note(
        "For percents of peak, give ",
        code("ipm report"),
        " a rank's peak with ",
        code("--peak-gflops"),
        ", or a file from ",
        code("ipm calibrate"),
        " with ",
        code("--machine"),
        ".",
      ),
  );
}

function flopsView(data, region) {
  const { counters } = region.detail;
  const columns = [
    words("Counter", "name"),
    numbers("All ranks", "total", formatLarge),
    ...spreadColumns(formatLarge, region.ranks),
  ];
  return [
    flopsCard(data, region),
    card(
      "Counters",
      counters.length
        ? table(counters, columns)
        : empty("No counters were read here. ", code("IPM_HPM"), " names the PAPI events to count."),
    ),
  ];
}

function memoryView({ memory }) {
  if (!memory) return card("Peak memory", empty("This profile does not record memory."));
  const { spread, ranks, hosts } = memory;
  const rows = rowsOf(ranks);
  const slot = (row) => ({
    label: String(row.rank),
    values: { send: row.bytes },
    description: `Rank ${row.rank}: ${formatBytes(row.bytes)}`,
  });
  return [
    card(
      "Peak memory",
      note("The most resident memory that each rank held at any time in the run."),
      tiles({
        [`Least (rank ${spread.leastRank})`]: formatBytes(spread.least),
        Mean: formatBytes(spread.mean),
        [`Most (rank ${spread.mostRank})`]: formatBytes(spread.most),
        "Sum over ranks": formatBytes(memory.total),
      }),
      rows.length > 1 &&
        columnChart(rows, slot, { height: 220, xTitle: "Rank", yTitle: "Peak memory", format: formatBytes.tick }),
      thinning(ranks, "column is the largest"),
    ),
    card(
      "Memory by host",
      note("Ranks peak at different times and share pages, so their sum is an upper bound."),
      table(
        rowsOf(hosts),
        [
          words("Host", "host"),
          numbers("Ranks", "ranks", formatCount),
          numbers("Largest rank", "most", formatBytes),
          numbers("Sum over ranks", "bytes", formatBytes),
        ],
        { first: 8, total: hosts.total, noun: "host" },
      ),
    ),
  ];
}
