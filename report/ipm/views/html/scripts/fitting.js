// A table that is too wide for its place is stacked: each row becomes a block, and each cell gets its column's title.

/** @param {HTMLTableElement} table */
function labelCells(table) {
  const titles = [...(table.tHead?.lastElementChild?.children ?? [])];
  for (const row of table.querySelectorAll(":scope > tbody > tr:not(.below)"))
    for (const [at, cell] of [...row.children].entries())
      cell.setAttribute("data-label", titles[at]?.getAttribute("data-label") ?? titles[at]?.textContent ?? "");
}

export function fitTables() {
  const shown = [...document.querySelectorAll("table")].filter((table) => table.parentElement?.offsetWidth);
  for (const table of shown) table.classList.remove("stacked");
  // Tables inside others come later, and have their room only once those are stacked.
  for (const table of shown) {
    const place = /** @type {HTMLElement} */ (table.parentElement);
    if (place.scrollWidth <= place.clientWidth + 1) continue;
    labelCells(table);
    table.classList.add("stacked");
  }
}
