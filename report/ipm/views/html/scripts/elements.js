// Builds the page's elements. Text is only ever added as text, so labels and paths cannot become markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (typeof child === "string" || child instanceof Node) element.append(child);
  }
  return element;
}

function refill(element, ...children) {
  element.replaceChildren();
  fill(element, {}, children);
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const card = (title, ...children) => html("div", { class: "card" }, html("h2", {}, title), children);
const sideBySide = (...cards) => html("div", { class: "columns" }, cards);
const note = (...text) => html("p", { class: "note" }, text);
const empty = (...text) => html("p", { class: "empty" }, text);
const code = (text) => html("code", {}, text);
const swatch = (kind) => html("i", { class: kind });
const legend = (names) =>
  html(
    "ul",
    { class: "legend" },
    Object.entries(names).map(([kind, name]) => html("li", {}, swatch(kind), name)),
  );

const tiles = (values) =>
  html(
    "dl",
    { class: "tiles" },
    Object.entries(values).map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value))),
  );

// Buttons that each draw their own content beneath them.
function switcher(choices) {
  const content = html("div");
  const choose = (chosen) => {
    for (const button of buttons) button.setAttribute("aria-pressed", button.textContent === chosen);
    refill(content, choices[chosen]());
  };
  const buttons = Object.keys(choices).map((name) => html("button", { onclick: () => choose(name) }, name));
  choose(Object.keys(choices)[0]);
  return [buttons.length > 1 && html("div", { class: "controls" }, buttons), content];
}

const PART_NAMES = { calc: "CALC", io: "IO", mpi: "MPI", wait: "MPI waiting", lbst: "LBST" };

// Waiting is a part of MPI, and is drawn in place of that much of it.
const pieces = (row) => ({ calc: row.calc, io: row.io, mpi: row.mpi - row.wait, wait: row.wait, lbst: row.lbst });

const describeParts = (row) =>
  Object.entries(PART_NAMES)
    .filter(([kind]) => row[kind] > 0)
    .map(([kind, name]) => `${name} ${formatSeconds(row[kind])}`)
    .join(", ");

function bar(values, full, description) {
  const spans = Object.entries(values)
    .filter(([, value]) => value > 0)
    .map(([kind, value]) => html("span", { class: kind, style: `width:${(100 * value) / full}%` }));
  return html("div", { class: "bar", role: "img", "aria-label": description, title: description }, spans);
}

const partsBar = (row, full) => bar(pieces(row), full, describeParts(row));

const tersely = (what) => empty(`A terse profile has no ${what}. Run again with `, code("IPM_LOG=full"), ".");
