// Axes and stacked columns, in SVG.

const WIDE = 1118;
const HALF = 531;
const MARGIN = { left: 76, right: 24, top: 12, bottom: 44 };

function roundTicks(most, wanted = 5) {
  const unit = 10 ** Math.floor(Math.log10(most / wanted));
  const step = unit * [1, 2, 5, 10].find((times) => most / (unit * times) <= wanted);
  return Array.from({ length: Math.floor(most / step + 1e-9) + 1 }, (_, at) => at * step);
}

// An axis maps values onto 0 to 1, and names some of them.
function linearAxis(title, most, format, wanted) {
  const end = most || 1;
  return { title, at: (value) => value / end, ticks: roundTicks(end, wanted).map((value) => [value, format(value)]) };
}

function logAxis(title, values, base, format) {
  const log = (value) => Math.log2(value) / Math.log2(base);
  const low = Math.floor(log(Math.min(...values)));
  const span = Math.max(Math.ceil(log(Math.max(...values))) - low, 1);
  const stride = Math.ceil(span / 7);
  const marks = Array.from({ length: Math.floor(span / stride) + 1 }, (_, at) => base ** (low + at * stride));
  return { title, at: (value) => (log(value) - low) / span, ticks: marks.map((value) => [value, format(value)]) };
}

// Slots side by side: slot 3 runs from 3 to 4.
function slotAxis(title, labels, mostTicks) {
  const stride = 2 ** Math.max(Math.ceil(Math.log2(labels.length / mostTicks)), 0);
  const ticks = labels.map((label, slot) => [slot + 0.5, label]).filter((_, slot) => slot % stride === 0);
  return { title, at: (value) => value / labels.length, ticks };
}

// `marks` gets the functions that turn values into x and y.
function chart(width, height, xAxis, yAxis, marks) {
  const right = width - MARGIN.right;
  const bottom = height - MARGIN.bottom;
  const x = (value) => MARGIN.left + xAxis.at(value) * (right - MARGIN.left);
  const y = (value) => bottom - yAxis.at(value) * (bottom - MARGIN.top);
  const title = (text, attributes) =>
    svg("text", { class: "axis-title", "text-anchor": "middle", ...attributes }, text);
  const description = `${yAxis.title}, against: ${xAxis.title}`;
  return svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description },
    yAxis.ticks.map(([value, label]) => [
      svg("line", { class: "grid", x1: MARGIN.left, x2: right, y1: y(value), y2: y(value) }),
      svg("text", { x: MARGIN.left - 6, y: y(value) + 4, "text-anchor": "end" }, label),
    ]),
    xAxis.ticks.map(([value, label]) => [
      svg("line", { class: "tick", x1: x(value), x2: x(value), y1: bottom, y2: bottom + 4 }),
      svg("text", { x: x(value), y: bottom + 18, "text-anchor": "middle" }, label),
    ]),
    title(xAxis.title, { x: (MARGIN.left + right) / 2, y: height - 6 }),
    title(yAxis.title, { transform: `translate(12 ${(MARGIN.top + bottom) / 2}) rotate(-90)` }),
    marks(x, y),
  );
}

// Each column is {from, to, values, description}, with `values` by class name, from the bottom up.
function stackedColumns(columns, { gaps = true } = {}) {
  return (x, y) =>
    columns.map(({ from, to, values, description }) => {
      const slot = x(to) - x(from);
      const width = gaps && slot > 6 ? Math.min(0.84 * slot, 72) : slot;
      let top = 0;
      const boxes = Object.entries(values)
        .filter(([, value]) => value > 0)
        .map(([kind, value]) => {
          top += value;
          return svg("rect", {
            class: kind,
            x: x(from) + (slot - width) / 2,
            width,
            y: y(top),
            height: y(0) - y(value),
          });
        });
      return svg("g", { "shape-rendering": "crispEdges" }, svg("title", {}, description), boxes);
    });
}

// One slot for each of `rows`. `slot` gives a row's label, values and description, and perhaps a flag to put above it.
function columnChart(rows, slot, { width = WIDE, height = 260, xTitle, yTitle, format, mostTicks = 16 }) {
  const columns = rows.map((row, at) => ({ from: at, to: at + 1, ...slot(row) }));
  const tallest = greatest(columns.map(({ values }) => sum(Object.values(values))));
  const xAxis = slotAxis(
    xTitle,
    columns.map(({ label }) => label),
    mostTicks,
  );
  const marks = (x, y) => [
    stackedColumns(columns)(x, y),
    columns
      .filter(({ flag }) => flag)
      .map(({ from, flag }) => {
        const isLeft = from < columns.length / 2;
        const at = { x: x(from + 0.5) + (isLeft ? -6 : 6), y: y(tallest) - 4, "text-anchor": isLeft ? "start" : "end" };
        return svg("text", { class: "axis-title", ...at }, isLeft ? `▼ ${flag}` : `${flag} ▼`);
      }),
  ];
  return chart(width, height, xAxis, linearAxis(yTitle, 1.1 * tallest, format, 6), marks);
}

// Says so where a table holds only one rank of each run of neighbours.
function thinning({ columns, total }, what) {
  const kept = columns.rank.length;
  return kept < total && note(`Each ${what} of ${Math.ceil(total / kept)} consecutive ranks.`);
}

// The SVG form of the hatching that marks waiting.
const hatching = () =>
  svg(
    "svg",
    { width: 0, height: 0, style: "position:absolute", "aria-hidden": true },
    svg(
      "pattern",
      { id: "hatch", width: 6, height: 6, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" },
      svg("rect", { width: 6, height: 6, fill: "var(--wait)" }),
      svg("rect", { width: 2, height: 6, fill: "var(--mpi)" }),
    ),
  );

// Opaque colours from pale to dark, for a share of 0 to 1.
function shade(stops, share) {
  const at = Math.min(Math.max(share, 0), 1) * (stops.length - 1);
  const low = Math.min(Math.floor(at), stops.length - 2);
  return `rgb(${stops[low].map((value, channel) => Math.round(value + (stops[low + 1][channel] - value) * (at - low)))})`;
}

function ramp(stops, least, most) {
  const colours = stops.map((stop) => `rgb(${stop})`);
  return html(
    "div",
    { class: "ramp" },
    least,
    html("span", { style: `background:linear-gradient(to right,${colours})` }),
    most,
  );
}
