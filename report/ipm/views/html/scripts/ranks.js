// Balance across ranks and hosts.

const MOST_RANK_ROWS = 16;

function spreadColumns(format, ranks) {
  const end = (title, key) => ({
    ...numbers(title, key, format),
    cell: (row) => onRank(format(row[key]), row[`${key}Rank`]),
  });
  const quantiles = [
    numbers("5th percentile", "low", format),
    numbers("Median", "median", format),
    numbers("95th percentile", "high", format),
  ];
  return [
    end("Least", "least"),
    ...(ranks > MOST_RANK_ROWS ? quantiles : []),
    end("Most", "most"),
    numbers("Mean", "mean", format),
  ];
}

function spreadTable(spread, ranks) {
  const rows = Object.entries({ ...PART_NAMES, wall: "Wall time", cpu: "CPU time" })
    .filter(([kind]) => spread[kind]?.most > 0)
    .map(([kind, name]) => ({ kind, name, ...spread[kind] }));
  return table(
    rows,
    [
      words("Part", "name", (row) => [swatch(row.kind), row.name]),
      ...spreadColumns(formatSeconds, ranks),
      numbers(
        "Most / mean",
        (row) => row.most / row.mean,
        (value) => formatNumber(value),
      ),
    ],
    { sortable: false },
  );
}

function rankTable(rows) {
  return table(rows, [numbers("Rank", "rank", String), words("Host", "host"), ...partColumns(rows)], {
    first: MOST_RANK_ROWS,
    noun: "rank",
  });
}

const work = (row) => row.calc + row.io;
const sorted = (rows, order) => [...rows].sort(order);
const busiestFirst = (rows) => sorted(rows, (one, other) => work(other) - work(one));

function rankChart(rows, xTitle) {
  const [busiest] = busiestFirst(rows);
  const slot = (row) => ({
    label: String(row.rank),
    values: pieces(row),
    flag: row === busiest && `rank ${row.rank} is the busiest`,
    description: `Rank ${row.rank} on ${row.host}: ${describeParts(row)}`,
  });
  return columnChart(rows, slot, { xTitle, yTitle: "Time", format: formatSeconds.tick });
}

function byRank(ranks) {
  const rows = rowsOf(ranks);
  const byHost = sorted(rows, (one, other) => compare(one.host, other.host));
  if (ranks.total <= MOST_RANK_ROWS) return [legend(PART_NAMES), rankTable(byHost)];
  const thinned = thinning(ranks, "column is the busiest");
  return [
    thinned,
    switcher({
      "In rank order": () => rankChart(rows, "Rank"),
      "Busiest first": () => rankChart(busiestFirst(rows), "Rank, by CALC + IO"),
      "By host": () => rankChart(byHost, "Rank, by host"),
      ...(thinned ? {} : { Table: () => rankTable(byHost) }),
    }),
    legend(PART_NAMES),
  ];
}

function hostTable(hosts) {
  const rows = rowsOf(hosts);
  const columns = [words("Host", "host"), numbers("Ranks", "ranks", formatCount), ...partColumns(rows)];
  return table(rows, columns, { first: 8, total: hosts.total, noun: "host" });
}

function ranksView(data, region) {
  const { ranks, spread, outliers, hosts } = region.detail.balance;
  return [
    card("Time by rank", byRank(ranks)),
    ranks.total > 1 && card("Spread across ranks", spreadTable(spread, ranks.total)),
    ranks.total > MOST_RANK_ROWS &&
      card(
        "The five busiest and five least busy ranks",
        note("By CALC + IO. The others wait for the busiest."),
        rankTable(rowsOf(outliers)),
      ),
    hosts.total > 1 &&
      card("Time by host", note("The mean of each host's ranks, the busiest host first."), hostTable(hosts)),
  ];
}
