// The rank, call and line of the finding whose evidence is shown. Tables mark the rows that are about them.

/** @typedef {{rank: Maybe, call: string, place: string, line: string | null}} Focus */
/** @type {{current: Focus | null}} */
export const focus = { current: null };

/** @param {unknown} row */
export function isInFocus(row) {
  const [{ current }, { rank, call, place, line }] = [focus, /** @type {Partial<Focus>} */ (row)];
  if (!current) return false;
  if (line !== undefined) return line === current.line;
  if (call === undefined) return rank !== undefined && rank === current.rank;
  return call === current.call && (place === undefined || place === current.place);
}
