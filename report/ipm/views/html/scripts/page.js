// What every page does to whatever is on it, also to what is drawn later.

import { fitTables } from "./fitting.js";
import { makeSortable } from "./sorting.js";
import { markTerms } from "./terms.js";

function refresh() {
  markTerms();
  fitTables();
  changes.takeRecords();
}

const changes = new MutationObserver(refresh);
for (const table of document.querySelectorAll("table")) if (table.matches(".sortable")) makeSortable(table);
changes.observe(document.body, { childList: true, subtree: true, attributeFilter: ["open", "aria-current"] });
addEventListener("resize", refresh);
refresh();

/** @type {HTMLDetailsElement[]} */
let opened = [];

/** Whoever draws more for print calls this again. */
export function openAllForPrint() {
  for (const more of document.querySelectorAll("p:has(> .more)")) more.dispatchEvent(new Event("printing"));
  refresh();
  opened = [...document.querySelectorAll("details")].filter((details) => !details.open).concat(opened);
  for (const details of opened) details.open = true;
}

addEventListener("beforeprint", openAllForPrint);
addEventListener("afterprint", () => {
  for (const details of opened.splice(0)) details.open = false;
});
