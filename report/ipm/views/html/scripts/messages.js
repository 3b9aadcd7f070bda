// Message sizes, and time against size.

const FAMILY_NAMES = { send: "Sends", receive: "Receives", collective: "Collectives", "one-sided": "One-sided" };

// Every class from the smallest to the largest, the empty ones too.
function sizeClasses(rows) {
  const sizes = rows.map((row) => row.size);
  const classes = sizes.includes(0) ? [0] : [];
  const positive = sizes.filter((size) => size > 0);
  for (let size = Math.min(...positive); size <= greatest(positive); size *= 2) classes.push(size);
  return classes;
}

function sizeChart(rows, key, yTitle, format) {
  const slot = (size) => {
    const inClass = rows.filter((row) => row.size === size);
    const amount = (family) => sum(inClass.filter((row) => row.family === family).map((row) => row[key]));
    const range = size ? `${formatSizeClass(size)} to under ${formatSizeClass(2 * size)}` : "No bytes";
    return {
      label: formatSizeClass(size),
      values: Object.fromEntries(Object.keys(FAMILY_NAMES).map((family) => [family, amount(family)])),
      description: [range, ...inClass.map((row) => `${row.call}: ${format(row[key])}`)].join("\n"),
    };
  };
  const xTitle = "Size, rounded down to a power of two";
  return columnChart(sizeClasses(rows), slot, { width: HALF, height: 230, xTitle, yTitle, format, mostTicks: 8 });
}

function distribution(rows) {
  const charts = html("div");
  const draw = (call) => {
    const chosen = rows.filter((row) => !call || row.call === call);
    const families = Object.entries(FAMILY_NAMES).filter(([family]) => chosen.some((row) => row.family === family));
    refill(
      charts,
      sideBySide(
        sizeChart(chosen, "count", "Calls, all ranks", formatLarge.tick),
        sizeChart(chosen, "seconds", "Time, all ranks", formatSeconds.tick),
      ),
      legend(Object.fromEntries(families)),
    );
  };
  const calls = [...new Set(rows.map((row) => row.call))].sort();
  const choice = html(
    "select",
    { onchange: (event) => draw(event.target.value) },
    html("option", { value: "" }, "All calls"),
    calls.map((call) => html("option", { value: call }, call)),
  );
  draw("");
  return [html("label", { class: "controls" }, "Call", choice), charts];
}

function transferChart(points, models) {
  const sizes = points.map((point) => point.size);
  const [smallest, largest] = [sizes[0], sizes.at(-1)];
  const steps = Array.from({ length: 41 }, (_, at) => smallest * (largest / smallest) ** (at / 40));
  const time = (model, size) => model.latency + (model.bandwidth ? size / (1e6 * model.bandwidth) : 0);
  const times = [
    ...points.flatMap((point) => [point.least, point.mean]),
    ...models.flatMap((model) => [time(model, smallest), time(model, largest)]),
  ];
  const xAxis = logAxis("Message size", sizes, 2, formatSizeClass);
  const yAxis = logAxis(
    "Time a call",
    times.filter((seconds) => seconds > 0),
    10,
    formatSeconds.tick,
  );
  return chart(HALF, 250, xAxis, yAxis, (x, y) => [
    models.map((model) =>
      svg("polyline", { class: model.kind, points: steps.map((size) => [x(size), y(time(model, size))]).join(" ") }),
    ),
    points.map((point) =>
      ["mean", "least"]
        .filter((kind) => point[kind] > 0)
        .map((kind) =>
          svg(
            "circle",
            { class: kind, cx: x(point.size), cy: y(point[kind]), r: 3.5 },
            svg("title", {}, `${formatBytes(point.size)}: ${kind} ${formatSeconds(point[kind])}`),
          ),
        ),
    ),
  ]);
}

function transferCard(title, transfers, latency, bandwidth) {
  const points = rowsOf(transfers.points);
  if (!points.length) return card(title, empty(`No blocking send or receive was timed ${title.toLowerCase()}.`));
  const models = [
    { kind: "curve", name: "Fit to the least times", ...transfers },
    { kind: "machine", name: "The machine, calibrated", latency, bandwidth },
  ].filter((model) => model.bandwidth);
  return card(
    title,
    tiles({
      "Fitted latency": formatSeconds(transfers.latency),
      "Fitted bandwidth": formatRate(transfers.bandwidth),
      ...(latency ? { "Machine's latency": formatSeconds(latency), "Machine's bandwidth": formatRate(bandwidth) } : {}),
    }),
    transferChart(points, models),
    legend({ least: "Least", mean: "Mean", ...Object.fromEntries(models.map((model) => [model.kind, model.name])) }),
    note(
      "From blocking sends and receives. A mean far above the least time is waiting. Buffering can make a call ",
      "quicker than its message.",
      !(transfers.latency && transfers.bandwidth) && " These times do not show both terms.",
    ),
  );
}

function messagesView(data, region) {
  const { sizes, within, between } = region.detail;
  const rows = rowsOf(sizes);
  if (data.isTerse) return card("Message sizes", tersely("message sizes"));
  if (!rows.length) return card("Message sizes", empty("No MPI call moved data here."));
  const machine = data.machine ?? {};
  const isOneNode = data.hostNames.length === 1;
  return [
    card("Message sizes", distribution(rows)),
    sideBySide(
      transferCard("Within nodes", within, machine.latency_s, machine.bandwidth_mb_per_s),
      isOneNode
        ? card("Between nodes", empty("The job ran on one node."))
        : transferCard("Between nodes", between, machine.off_node_latency_s, machine.off_node_bandwidth_mb_per_s),
    ),
  ];
}
