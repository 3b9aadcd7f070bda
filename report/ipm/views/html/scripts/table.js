// Sortable tables.

// The data holds tables by column.
function rowsOf({ columns }) {
  const entries = Object.entries(columns);
  return entries[0][1].map((_, at) => Object.fromEntries(entries.map(([name, values]) => [name, values[at]])));
}

// A column sorts by `value` and shows `cell`. `pick` is a row's key, or a function of the row.
function numbers(title, pick, format) {
  const value = typeof pick === "string" ? (row) => row[pick] : pick;
  return { title, value, cell: (row) => format(value(row)) };
}

const words = (title, key, cell = (row) => row[key]) => ({ title, value: (row) => row[key], cell, style: "text" });
const picture = (title, cell) => ({ title, cell, style: "text wide" });
const onRank = (text, rank) => [text, html("small", {}, ` rank ${rank}`)];

function partColumns(rows) {
  const longest = greatest(rows.map((row) => row.wall));
  return [
    ...Object.entries(PART_NAMES).map(([kind, name]) => numbers(name, kind, formatSeconds)),
    picture("Parts", (row) => partsBar(row, longest)),
  ];
}

function compare(one, other) {
  return typeof one === "string" ? one.localeCompare(other, "en", { numeric: true }) : (one || 0) - (other || 0);
}

// Shows the `first` rows until asked for all. `total` counts those that the page does not hold too.
// `below` may give a row a second line, as wide as the table.
function table(rows, columns, { first = 15, total = rows.length, noun = "row", sortable = true, chosen, below } = {}) {
  const body = html("tbody");
  let ordered = rows;
  let shown = first;

  function lines(row) {
    const cells = columns.map((column) => html("td", { class: column.style }, column.cell(row)));
    const second = below?.(row);
    return [
      html("tr", { class: row === chosen ? "chosen" : undefined }, cells),
      second && html("tr", { class: "below" }, html("td", { class: "text", colspan: columns.length }, second)),
    ];
  }

  const draw = () => refill(body, ordered.slice(0, shown).map(lines));

  function sortBy(column, header) {
    const before = header.getAttribute("aria-sort");
    const ascending = before ? before === "descending" : typeof column.value(rows[0]) === "string";
    for (const other of header.parentNode.children) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", ascending ? "ascending" : "descending");
    ordered = [...rows].sort((one, other) => (ascending ? 1 : -1) * compare(column.value(one), column.value(other)));
    draw();
  }

  function heading(column) {
    const sort = (event) => sortBy(column, event.currentTarget.parentNode);
    const title = sortable && column.value ? html("button", { onclick: sort }, column.title) : column.title;
    return html("th", { class: column.style, scope: "col" }, title);
  }

  function showAll() {
    shown = rows.length;
    more.remove();
    draw();
  }

  const more = note(
    `${formatCount(first)} of ${counted(rows.length, noun)} shown. `,
    html("button", { class: "more", onclick: showAll }, "Show all"),
  );
  draw();
  return [
    html("div", { class: "scroll" }, html("table", {}, html("thead", {}, html("tr", {}, columns.map(heading))), body)),
    rows.length > first && more,
    total > rows.length &&
      note(
        `The page keeps the top ${formatCount(rows.length)} of ${counted(total, noun)}; `,
        code("ipm export"),
        " has the full tables.",
      ),
  ];
}
