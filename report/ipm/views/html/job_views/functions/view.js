import { bar } from "../../scripts/bars.js";
import { card, code, empty, html, note, switcher, withCode } from "../../scripts/elements.js";
import { formatPercent, formatSeconds } from "../../scripts/format.js";
import { greatest, rowsOf } from "../../scripts/rows.js";
import { numbers, table, words } from "../../scripts/table.js";
import { flameGraph } from "./flame.js";

/** @import { Stack } from "./flame.js" */
/** @typedef {Record<"seconds" | "share" | "late_s" | "usual_s", number> & {category: string}} Sum */
/** @typedef {Record<"sampled" | "late" | "usual", number>} Ranks */
/** @typedef {Sum & {about: string}} Category */
/** @typedef {Sum & {module: string | null}} Module */
/** @typedef {Module & {function: string, named_caller: string | null, line: string}} Code */
/** @typedef {Sum & Record<"line" | "path" | "function", string>} Line */
/**
 * @typedef {{ranks: Ranks, categories: Table<Category>, modules: Table<Module>, functions: Table<Code>,
 *   lines: Table<Line>, stacks: Table<Stack>}} Calc
 */

const FIRST_ROWS = 10;
const fileName = (/** @type {string | null} */ path) => path?.split("/").pop() ?? "none";
const categoryOf = (/** @type {Sum} */ row) => [html("i", { class: `category-${row.category}` }), row.category];
/** @type {Column<Sum>} */
const CATEGORY = { title: "Category", value: (row) => row.category, cell: categoryOf, style: "name" };

/** @type {(rows: Sum[], ranks: Ranks) => Column<Sum>[]} */
function timeColumns(rows, { late, usual }) {
  const longest = greatest(rows.flatMap((row) => [row.seconds, row.late_s, row.usual_s]));
  const barOf = (/** @type {Sum} */ row, /** @type {number} */ seconds, /** @type {string} */ whose) =>
    bar({ [`category-${row.category}`]: seconds }, longest, `${whose}: ${formatSeconds(seconds)}`);
  /** @type {Column<Sum>[]} */
  const mean = [numbers("Per rank", "seconds", formatSeconds), numbers("Share", "share", formatPercent)];
  if (late === usual) return [...mean, { title: "", cell: (row) => barOf(row, row.seconds, "Time"), style: "pair" }];
  const pair = (/** @type {Sum} */ row) => [
    barOf(row, row.late_s, `Rank ${late}`),
    barOf(row, row.usual_s, `Rank ${usual}`),
  ];
  return [
    ...mean,
    numbers(`Rank ${late}`, "late_s", formatSeconds),
    numbers(`Rank ${usual}`, "usual_s", formatSeconds),
    { title: `Rank ${late} over rank ${usual}`, value: (row) => row.late_s - row.usual_s, cell: pair, style: "pair" },
  ];
}

/** @type {<Row extends Sum>(sums: Table<Row>, ranks: Ranks, noun: string, columns: Column<Row>[], below?: (row: Row) => Child) => Child} */
function sumTable(sums, ranks, noun, columns, below) {
  const rows = rowsOf(sums);
  return table(rows, [...columns, ...timeColumns(rows, ranks)], { first: FIRST_ROWS, total: sums.total, noun, below });
}

/** @param {Calc} calc */
function tables({ ranks, functions, lines, modules }) {
  const name = words("Function", "function", (/** @type {Code} */ row) => code(row.function));
  const line = words("Line", "line", (/** @type {Line} */ row) => html("code", { title: row.path }, row.line));
  const module = words("Library or program", "category", (/** @type {Module} */ row) => code(row.module ?? "none"));
  const whereabouts = (/** @type {Code} */ row) =>
    [`in ${fileName(row.module)}`, row.named_caller && `under ${row.named_caller}`, row.line && `most at ${row.line}`]
      .filter(Boolean)
      .join(", ");
  const inside = (/** @type {Line} */ row) => !row.line.includes(row.function) && `most in ${row.function}`;
  return switcher({
    "By function": () => sumTable(functions, ranks, "function", [name, CATEGORY], whereabouts),
    "By line": () => [
      note("The program's own lines. Each includes the time of the libraries that it calls."),
      sumTable(lines, ranks, "line", [line, CATEGORY], inside),
    ],
    "By library": () => sumTable(modules, ranks, "module", [{ ...module, value: (row) => row.module }, CATEGORY]),
  });
}

/** @param {Calc} calc */
function flameGraphs({ ranks, stacks }) {
  const rows = rowsOf(stacks);
  const mean = { "All ranks": () => flameGraph(rows, "seconds") };
  if (ranks.late === ranks.usual) return switcher(mean);
  return switcher({
    ...mean,
    [`Rank ${ranks.late}`]: () => flameGraph(rows, "late_s"),
    [`Rank ${ranks.usual}`]: () => flameGraph(rows, "usual_s"),
  });
}

/** @type {Draw<{notes: string[], calc: Calc | null}>} */
export function draw({ notes, calc }) {
  const sentences = notes.map(withCode);
  if (!calc) return card("Inside CALC", empty(notes.length ? sentences : "No sample fell in this region's CALC."));
  const { late, usual } = calc.ranks;
  const about = words("What it is", "about", (/** @type {Category} */ row) =>
    html("span", { class: "muted" }, row.about),
  );
  return [
    card(
      "Inside CALC",
      note(
        "Sampled CPU time of all threads, outside MPI and I/O calls.",
        late !== usual && ` Rank ${late} has most CALC, and rank ${usual} is a usual one.`,
      ),
      sumTable(calc.categories, calc.ranks, "category", [CATEGORY, { ...about, value: undefined }]),
      sentences.map((sentence) => note(sentence)),
    ),
    card("Where in the code", tables(calc)),
    card(
      "Flame graph",
      note(
        "Each box is a function, as wide as its CPU time per rank, with what it calls beneath it. MPI and I/O calls ",
        "are included. Click a box to widen it. The arrow keys move, Enter widens, and Escape shows all.",
      ),
      flameGraphs(calc),
    ),
  ];
}
