// Who sends to whom.

function trafficMap(map, noun, nameOf) {
  return [
    new TrafficMap(map, noun, nameOf).element,
    map.block > 1 &&
      note(
        `To keep the page small, the finest zoom joins ${map.block} ${noun}s a side. `,
        code("ipm export --table traffic"),
        " has every pair.",
      ),
  ];
}

function nodeShares({ within, between }) {
  const total = within + between;
  const share = (bytes) => `${formatBytes(bytes)} (${formatPercent(bytes / total)})`;
  return (
    total > 0 && [
      html("h3", {}, "Within and between nodes"),
      legend({ receive: `Within: ${share(within)}`, send: `Between: ${share(between)}` }),
      bar({ receive: within, send: between }, total, `${formatPercent(between / total)} of the bytes leave their node`),
      between > 0 && note(code("ipm place"), " looks for a placement that keeps more bytes within nodes."),
    ]
  );
}

function heaviestLinks(heaviest) {
  return [
    html("h3", {}, "Heaviest pairs"),
    table(
      rowsOf(heaviest),
      [
        numbers("From rank", "source", String),
        numbers("To rank", "dest", String),
        numbers("Bytes", "bytes", formatBytes),
        numbers("Messages", "count", formatCount),
        numbers("Mean size", (row) => row.bytes / row.count, formatBytes),
      ],
      { sortable: false },
    ),
  ];
}

function trafficView(data, region) {
  const { traffic } = region.detail;
  const title = "Who sends to whom";
  const pattern = traffic.pattern === "none" ? "to itself" : traffic.pattern.replaceAll(" x ", " × ");
  const collectives = note(
    "The map holds point-to-point, one-sided and neighbourhood traffic, but no other collectives.",
    traffic.alltoall > 0 && ` Alltoall calls sent ${formatBytes(traffic.alltoall)} besides.`,
    traffic.shuffled && " The ranks are not numbered along the grid.",
  );
  if (!traffic.count) {
    if (data.isTerse && data.isIpm2) return card(title, tersely("peers"));
    return card(
      title,
      traffic.alltoall > 0 && tiles({ Pattern: pattern }),
      empty("No rank sent a message to a single peer here."),
      collectives,
    );
  }
  const maps = { "By rank": () => trafficMap(traffic.ranks, "rank", (rank) => `rank ${rank}`) };
  if (traffic.nodes)
    maps["By node"] = () => trafficMap(traffic.nodes, "node", (node) => data.hostNames[node] ?? `node ${node}`);
  return card(
    title,
    html(
      "div",
      { class: "map-layout" },
      html("div", {}, switcher(maps)),
      html(
        "div",
        {},
        tiles({ Pattern: pattern, Sent: formatBytes(traffic.bytes), Messages: formatCount(traffic.count) }),
        collectives,
        nodeShares(traffic),
        heaviestLinks(traffic.heaviest),
      ),
    ),
  );
}
