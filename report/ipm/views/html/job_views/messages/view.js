import { legend } from "../../scripts/bars.js";
import { chart, columnChart, dot, HALF, line, logAxis } from "../../scripts/chart.js";
import { card, code, div, empty, html, note, notInTerse, refill, sideBySide, tiles } from "../../scripts/elements.js";
import { focus } from "../../scripts/focus.js";
import { counted, formatBytes, formatLarge, formatRate, formatSeconds, formatSizeClass } from "../../scripts/format.js";
import { greatest, listOf, rowsOf, sum } from "../../scripts/rows.js";

/** @typedef {{call: string, family: string, size: number, count: number, seconds: number}} Size */
/** @typedef {{size: number, least: number, mean: number}} Point */
/** @typedef {{latency?: Maybe, bandwidth?: Maybe}} Model in seconds and MB/s */
/** @typedef {{points: Table<Point>, latency: Maybe, bandwidth: Maybe, pingPong: Maybe}} Transfers */

const FAMILY_NAMES = { send: "Sends", receive: "Receives", collective: "Collectives", "one-sided": "One-sided" };

/** Every class from the smallest to the largest, the empty ones too. @param {number[]} sizes */
function sizeClasses(sizes) {
  const classes = sizes.includes(0) ? [0] : [];
  const positive = sizes.filter((size) => size > 0);
  for (let size = Math.min(...positive); size <= greatest(positive); size *= 2) classes.push(size);
  return classes;
}

/** @type {(rows: Size[], key: "count" | "seconds", yTitle: string, format: Format) => Child} */
function sizeChart(rows, key, yTitle, format) {
  const stacks = sizeClasses(rows.map((row) => row.size)).map((size) => {
    const inClass = rows.filter((row) => row.size === size);
    const amount = (/** @type {string} */ family) => sum(inClass.map((row) => (row.family === family ? row[key] : 0)));
    const range = size ? `${formatSizeClass(size)} to under ${formatSizeClass(2 * size)}` : "No bytes";
    return {
      label: formatSizeClass(size),
      pieces: Object.fromEntries(Object.keys(FAMILY_NAMES).map((family) => [family, amount(family)])),
      description: [range, ...inClass.map((row) => `${row.call}: ${format(row[key])}`)].join("\n"),
    };
  });
  const xTitle = "Size, rounded down to a power of two";
  return columnChart(stacks, { width: HALF, height: 230, xTitle, yTitle, format, mostTicks: 8 });
}

/** @param {Size[]} rows */
function distribution(rows) {
  const charts = div();
  function drawCharts() {
    const chosen = rows.filter((row) => !choice.value || row.call === choice.value);
    const families = Object.entries(FAMILY_NAMES).filter(([family]) => chosen.some((row) => row.family === family));
    const counts = sizeChart(chosen, "count", "Calls, all ranks", formatLarge.tick);
    const times = sizeChart(chosen, "seconds", "Time, all ranks", formatSeconds.tick);
    const only = choice.value && note(`Only ${choice.value}.`);
    refill(charts, only, sideBySide(counts, times), legend(Object.fromEntries(families)));
  }
  const calls = [...new Set(rows.map((row) => row.call))].sort().map((call) => new Option(call, call));
  const choice = html("select", { onchange: drawCharts }, new Option("All calls", ""), calls);
  if (rows.some((row) => row.call === focus.current?.call)) choice.value = `${focus.current?.call}`;
  drawCharts();
  return [html("label", { class: "controls" }, "Call", choice), charts];
}

/** @type {(points: Point[], models: (Model & {style: string})[]) => Child} */
function transferChart(points, models) {
  const sizes = points.map((point) => point.size);
  const steps = listOf(41, (at) => sizes[0] * (greatest(sizes) / sizes[0]) ** (at / 40));
  const curves = models.map(({ latency, bandwidth }) =>
    steps.map((size) => [size, Number(latency) + size / (1e6 * Number(bandwidth))]),
  );
  const dots = points.flatMap(({ size, mean, least }) =>
    Object.entries({ mean, least }).flatMap(([style, time]) => (time > 0 ? { style, size, time } : [])),
  );
  const times = [...dots.map(({ time }) => time), ...curves.flat().map(([, time]) => time)];
  const xAxis = logAxis("Message size", sizes, 2, formatSizeClass);
  return chart(HALF, 250, xAxis, logAxis("Time per call", times, 10, formatSeconds.tick), (x, y) => [
    models.map(({ style }, at) =>
      line(
        style,
        curves[at].map(([size, time]) => [x(size), y(time)]),
      ),
    ),
    dots.map(({ style, size, time }) =>
      dot(style, x(size), y(time), `${formatBytes(size)}: ${style} ${formatSeconds(time)}`),
    ),
  ]);
}

/** @type {(title: string, transfers: Transfers, latency?: Maybe, bandwidth?: Maybe) => Child} */
function transferCard(title, transfers, latency = null, bandwidth = null) {
  const points = rowsOf(transfers.points);
  if (!points.length) return card(title, empty(`No blocking send or receive was timed ${title.toLowerCase()}.`));
  const models = [
    { style: "fit", name: "Fit to the least times", ...transfers },
    { style: "machine", name: "The machine, calibrated", latency, bandwidth },
  ].filter((model) => model.bandwidth);
  return card(
    title,
    tiles({
      "Ping-pong latency": formatSeconds(transfers.pingPong),
      "Fitted bandwidth": formatRate(transfers.bandwidth),
      ...(latency ? { "Machine's latency": formatSeconds(latency), "Machine's bandwidth": formatRate(bandwidth) } : {}),
    }),
    transferChart(points, models),
    legend({ least: "Least", mean: "Mean", ...Object.fromEntries(models.map((model) => [model.style, model.name])) }),
    note(
      "From blocking sends and receives. A mean far above the least time is waiting. Buffering can make a call ",
      "quicker than its message.",
      !transfers.pingPong && [
        " No two ranks play ping-pong here, so the latency is unknown; ",
        code("ipm calibrate"),
        " measures it.",
      ],
      !transfers.bandwidth && " These sizes do not show the bandwidth.",
    ),
  );
}

/** @type {Draw<{sizes: Table<Size>, within: Transfers, between: Transfers, toNoRank: number}>} */
export function draw({ sizes, within, between, toNoRank }, _, { isTerse, machine, hostNames }) {
  const rows = rowsOf(sizes);
  if (isTerse) return card("Message sizes", notInTerse("message sizes"));
  const leftOut = toNoRank > 0 && note(`Left out: ${counted(toNoRank, "call")} to MPI_PROC_NULL, which is no rank.`);
  if (!rows.length) return card("Message sizes", empty("No MPI call moved data here."), leftOut);
  return [
    card("Message sizes", distribution(rows), leftOut),
    sideBySide(
      transferCard("Within nodes", within, machine?.latency_s, machine?.bandwidth_mb_per_s),
      hostNames.length === 1
        ? card("Between nodes", empty("The job ran on one node."))
        : transferCard("Between nodes", between, machine?.off_node_latency_s, machine?.off_node_bandwidth_mb_per_s),
    ),
  ];
}
