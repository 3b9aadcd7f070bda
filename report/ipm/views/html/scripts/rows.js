// Small helpers for lists of numbers and of rows.

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @param {number[]} values */
export const greatest = (values) => values.reduce((most, value) => Math.max(most, value), 0);

/** @type {<Item>(length: number, item: (at: number) => Item) => Item[]} */
export const listOf = (length, item) => Array.from({ length }, (_, at) => item(at));

/** @template Row @param {Table<Row>} table */
export function rowsOf({ columns }) {
  /** @type {[string, unknown[]][]} */
  const entries = Object.entries(columns);
  const blank = Object.fromEntries(entries.map(([name]) => [name, /** @type {unknown} */ (null)]));
  const rows = listOf(entries[0][1].length, () => ({ ...blank }));
  for (const [name, values] of entries) for (let at = 0; at < rows.length; at++) rows[at][name] = values[at];
  return /** @type {Row[]} */ (rows);
}

const collator = new Intl.Collator("en", { numeric: true });

/** @type {(one: string | Maybe, other: string | Maybe) => number} */
export const compare = (one, other) =>
  typeof one === "string" ? collator.compare(one, `${other}`) : (one || 0) - (Number(other) || 0);
