// Sortable tables, and the columns that several views have.

import { code, html, note, refill, unseen } from "./elements.js";
import { isInFocus } from "./focus.js";
import { counted, formatCount, formatSeconds } from "./format.js";
import { PARTS, partsBar } from "./parts.js";
import { compare, greatest } from "./rows.js";
import { nextOrder } from "./sorting.js";

const DEEPEST_INDENT = 10;
const MOST_PRINTED = 100;
const MOST_ROWS_AT_ONCE = 2000;
export const MOST_RANK_ROWS = 16;

/** @template Row @param {string} title @param {KeyOf<Row, Maybe> | ((row: Row) => Maybe)} pick @param {Format} format
 * @returns {Column<Row>} */
export function numbers(title, pick, format) {
  const value = typeof pick === "function" ? pick : (/** @type {Row} */ row) => /** @type {Maybe} */ (row[pick]);
  return { title, value, cell: (row) => format(value(row)) };
}

/** @type {<Row>(title: string, key: KeyOf<Row, string>, cell?: (row: Row) => Child) => Column<Row>} */
export function words(title, key, cell) {
  return { title, value: (row) => `${row[key]}`, cell: cell ?? ((row) => `${row[key]}`), style: "text" };
}

/** @type {<Row>(title: string, cell: (row: Row) => Child) => Column<Row>} */
export const picture = (title, cell) => ({ title, cell, style: "text wide" });

/** Adds to each value the rank that has it. @type {<Row>(column: Column<Row>, rank: KeyOf<Row, number>) => Column<Row>} */
export function onRank(column, rank) {
  return { ...column, cell: (row) => [column.cell(row), html("small", {}, ` rank ${row[rank]}`)] };
}

/** @type {(format: Format, ranks: number) => Column<Spread>[]} */
export function spreadColumns(format, ranks) {
  /** @type {Column<Spread>[]} */
  const [least, most, mean, ...quantiles] = [
    numbers("Least", "least", format),
    numbers("Most", "most", format),
    numbers("Mean", "mean", format),
    numbers("5th percentile", "low", format),
    numbers("Median", "median", format),
    numbers("95th percentile", "high", format),
  ];
  return [onRank(least, "least_rank"), ...(ranks > MOST_RANK_ROWS ? quantiles : []), onRank(most, "most_rank"), mean];
}

/** @type {(rows: Times[]) => Column<Times>[]} */
export function partColumns(rows) {
  const longest = greatest(rows.map((row) => row.wall_s));
  const times = PARTS.map(({ name, label }) =>
    numbers(label, (/** @type {Times} */ row) => row[`${name}_s`], formatSeconds),
  );
  return [...times, picture("Parts", (row) => partsBar(row, longest))];
}

/** Regions as a tree, each linked to its own form of `view`. @type {(view: string) => Column<Region>} */
export function regionColumn(view) {
  const cell = (/** @type {Region} */ row) =>
    html(
      "div",
      { class: "label", title: row.name, style: `padding-left:${12 * Math.min(row.depth, DEEPEST_INDENT)}px` },
      row.hasViews ? html("a", { href: `#${view}/${row.id}` }, row.label) : row.label,
      row.open && row.depth > 0 && html("small", {}, " never left"),
    );
  return { title: "Region", cell, style: "text" };
}

/** Says so where a chart has only one rank of each group. @type {(ranks: Table<{rank: number}>, what: string) => Child} */
export function thinningNote({ columns, total }, what) {
  const kept = columns.rank.length;
  return kept < total && note(`Each ${what} of ${Math.ceil(total / kept)} consecutive ranks.`);
}

/**
 * Shows the `first` rows until asked for all. `below` may give a row a second line, as wide as the table.
 * @template Row @param {Row[]} rows @param {Column<NoInfer<Row>>[]} columns
 * @param {{first?: number, total?: number, noun?: string, sortable?: boolean, chosen?: Region, below?: (row: Row) => Child}} options
 */
export function table(rows, columns, { first = 15, total = 0, noun = "row", sortable = true, chosen, below } = {}) {
  const body = html("tbody");
  let ordered = rows;
  let shown = first;
  const step = Math.max(first, MOST_ROWS_AT_ONCE);

  /** @param {Row} row */
  function lines(row) {
    const cells = columns.map((column) => html("td", { class: column.style }, column.cell(row)));
    const second = below?.(row);
    return [
      html("tr", { class: row === chosen || isInFocus(row) ? "chosen" : undefined }, cells),
      second && html("tr", { class: "below" }, html("td", { class: "text", colspan: columns.length }, second)),
    ];
  }

  const draw = () => refill(body, ordered.filter((row, at) => at < shown || isInFocus(row)).map(lines));

  /** @type {(value: (row: Row) => string | Maybe, header: Element) => void} */
  function sortBy(value, header) {
    const order = nextOrder(header, value(rows[0]));
    ordered = rows.toSorted((one, other) => order * compare(value(one), value(other)));
    draw();
  }

  /** @type {Element[]} */
  const headers = columns.map(({ title, value, style }, at) => {
    const button =
      sortable && rows.length > 1 && value && html("button", { onclick: () => sortBy(value, headers[at]) }, title);
    return html("th", { class: style, scope: "col" }, button || title || unseen("Bar"));
  });

  const count = () => `${formatCount(shown)} of ${counted(rows.length, noun)} shown. `;
  function showMore() {
    shown += step;
    if (shown >= rows.length) more.remove();
    more.firstChild?.replaceWith(count());
    draw();
  }

  /** The button may be gone, so the keyboard goes on from the first new row. */
  function showMoreAndFocus() {
    const before = shown;
    showMore();
    const row = body.querySelectorAll(":scope > tr:not(.below)")[before];
    row.setAttribute("tabindex", "-1");
    if (row instanceof HTMLElement) row.focus();
  }

  const isLong = rows.length > first + step;
  const more = note(
    count(),
    html("button", { class: "more", onclick: showMoreAndFocus }, isLong ? "Show more" : "Show all"),
  );
  if (rows.length <= MOST_PRINTED) more.addEventListener("printing", showMore);
  const kept = `The page keeps the top ${formatCount(rows.length)} of ${counted(total, noun)}; `;
  draw();
  return [
    html("div", { class: "scroll" }, html("table", {}, html("thead", {}, html("tr", {}, headers)), body)),
    rows.length > first && more,
    total > rows.length && note(kept, code("ipm export"), " has the full tables."),
  ];
}
