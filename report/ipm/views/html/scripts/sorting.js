// Sorting by a column's heading.

import { html } from "./elements.js";
import { compare } from "./rows.js";

/** Marks the heading, and returns 1 for a rising order. Words rise first, and numbers fall.
 * @type {(header: Element, first: string | Maybe) => number} */
export function nextOrder(header, first) {
  const before = header.getAttribute("aria-sort");
  const isRising = before ? before === "descending" : typeof first === "string";
  for (const other of header.parentElement?.children ?? []) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", isRising ? "ascending" : "descending");
  return isRising ? 1 : -1;
}

/** For a template's table, whose cells of numbers have a `data-value`. @param {HTMLTableElement} table */
export function makeSortable(table) {
  const [body] = table.tBodies;
  for (const [at, header] of [...(table.tHead?.lastElementChild?.children ?? [])].entries()) {
    /** @param {HTMLTableRowElement} row */
    function value(row) {
      const { dataset, textContent } = row.cells[at];
      return dataset.value === undefined ? textContent.trim() : Number(dataset.value);
    }
    function sort() {
      const order = nextOrder(header, value(body.rows[0]));
      body.append(...[...body.rows].sort((one, other) => order * compare(value(one), value(other))));
    }
    const isTitled = header.firstChild instanceof Text && body.rows.length > 1;
    if (isTitled) header.replaceChildren(html("button", { onclick: sort }, header.textContent));
  }
}
