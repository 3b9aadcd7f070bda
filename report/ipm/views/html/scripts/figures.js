// Draws the figures that templates ask for with `figure(name, ...)`.

import { bar, legend } from "./bars.js";
import { chart, dot, HALF, line } from "./chart.js";
import { div, html, note, svg } from "./elements.js";
import { formatCount, formatPercent } from "./format.js";
import { PARTS, partsLegend, piecesOf } from "./parts.js";
import { greatest, listOf, sum } from "./rows.js";

// One region that speeds up manyfold must not flatten the others.
const HIGHEST_EFFICIENCY = 1.6;

/** A scale that reaches `most`, and whose quarters are round. @param {number} most */
function quarters(most) {
  const power = 10 ** Math.floor(Math.log10(most));
  const end = power * ([1, 1.2, 1.6, 2, 4, 6, 8].find((step) => step * power >= most) ?? 10);
  return listOf(5, (quarter) => Number(((end * quarter) / 4).toPrecision(6)));
}

/** The parts' shares. @param {Record<string, Maybe>} amounts by part */
function shares(amounts, full = 0) {
  const pieces = piecesOf((name) => amounts[name]);
  const total = sum(Object.values(pieces));
  const drawn = PARTS.filter(({ style }) => pieces[style] > 0);
  const texts = drawn.map(({ style, label }) => `${label} ${formatPercent(pieces[style] / total)}`);
  const element = bar(pieces, full || total, texts.join(", "));
  for (const [at, text] of texts.entries()) element.children[at].setAttribute("title", text);
  return element;
}

/** Each piece ends at its step. @type {(styles: string[], ends: number[], most: number, text: string) => Element} */
function steps(styles, ends, most, text) {
  const gains = styles.map((style, at) => [style, ends[at] - greatest(ends.slice(0, at))]);
  return bar(Object.fromEntries(gains), quarters(most)[4], text);
}

/** The labels under bars. @param {number} most @param {string} unit */
function scale(most, unit) {
  const labels = quarters(most).map((value) => html("span", {}, value + unit));
  return html("div", { class: "axis" }, labels);
}

/** @param {{name: string, points: [ranks: number, efficiency: number, run: string][]}[]} curves */
function efficiencies(curves, title = "Ranks") {
  const points = curves.flatMap((curve) => curve.points);
  const counts = [...new Set(points.map(([ranks]) => ranks))].sort((one, other) => one - other);
  const across = (/** @type {number} */ ranks) =>
    Math.log(ranks / counts[0]) / Math.log(greatest(counts) / counts[0]) || 0;
  const highest = greatest(points.map(([, efficiency]) => efficiency));
  const levels = quarters(Math.min(Math.max(highest, 1), HIGHEST_EFFICIENCY));
  const top = levels[4];
  const plot = chart(
    HALF,
    280,
    { title, at: across, ticks: counts.map((ranks) => [ranks, formatCount(ranks)]) },
    {
      title: "Efficiency",
      at: (value) => Math.min(value / top, 1),
      ticks: levels.map((level) => [level, `${Math.round(100 * level)}%`]),
    },
    (x, y) =>
      curves.map(({ name, points }, at) => {
        const dots = points.map(([ranks, value, run]) =>
          dot(value > top ? "beyond" : "", x(ranks), y(value), `${name} in ${run}: ${formatPercent(value)}`),
        );
        return svg(
          "g",
          { class: `curve curve-${at}` },
          line(
            "",
            points.map(([ranks, value]) => [x(ranks), y(value)]),
          ),
          dots,
        );
      }),
  );
  const names = curves.map(({ name }, at) => [`curve curve-${at}`, name.replace(/^(.{37}).{9,}/su, "$1...")]);
  const key = legend(Object.fromEntries(names), (style) =>
    svg("svg", { class: `key ${style}` }, svg("line", { x2: 26, y1: 5, y2: 5 })),
  );
  return div(
    plot,
    key,
    highest > top && note("A hollow point lies above the scale; its region's table has the value."),
  );
}

/** @type {Record<string, (...values: never[]) => Element>} */
const FIGURES = { bar, legend, partsLegend, shares, steps, scale, efficiencies };

for (const place of document.querySelectorAll("[data-figure]")) {
  /** @type {[string, ...never[]]} */
  const [name, ...values] = JSON.parse(`${place.getAttribute("data-figure")}`);
  place.replaceWith(FIGURES[name](...values));
}
