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
  const row = (/** @type {number} */ at) => Object.fromEntries(entries.map(([name, values]) => [name, values[at]]));
  return /** @type {Row[]} */ (listOf(entries[0][1].length, row));
}

/** @type {(one: string | Maybe, other: string | Maybe) => number} */
export const compare = (one, other) =>
  typeof one === "string" ? one.localeCompare(`${other}`, "en", { numeric: true }) : (one || 0) - (Number(other) || 0);
