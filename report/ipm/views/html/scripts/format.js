// Numbers as people read them, in the same way as in the terminal.

const UNKNOWN = "–";
/** @param {Maybe} value @returns {value is number} */
const isKnown = (value) => Number.isFinite(value);

const threeDigits = new Intl.NumberFormat("en", { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
const fewDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const wholeNumber = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

/** @type {Format} */
export const formatCount = (value) => (isKnown(value) ? wholeNumber.format(value) : UNKNOWN);
/** @type {Format} */
export const formatPercent = (share) => (isKnown(share) ? `${(100 * share).toFixed(1)}%` : UNKNOWN);
/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {Maybe} value */
export function formatNumber(value, digits = threeDigits) {
  return !isKnown(value) || value === 0 || value >= 1000 ? formatCount(value) : digits.format(value);
}

// Makes a formatter from units, the largest first. Its `tick` form drops trailing zeros, for axes.
/** @param {[string, number][]} units */
function withUnits(units) {
  /** @type {(value: Maybe, digits: Intl.NumberFormat) => string} */
  const format = (value, digits) => {
    if (!isKnown(value)) return UNKNOWN;
    if (value === 0) return "0";
    const [unit, scale] = units.find(([, size]) => value >= 0.9995 * size) ?? units[units.length - 1];
    return `${formatNumber(value / scale, unit === "B" ? fewDigits : digits)} ${unit}`.trim();
  };
  /** @type {Format[]} */
  const [full, tick] = [(value) => format(value, threeDigits), (value) => format(value, fewDigits)];
  return Object.assign(full, { tick });
}

/** @type {(base: number, names: string[]) => [string, number][]} */
const powers = (base, names) => names.toReversed().map((name, at) => [name, base ** (names.length - 1 - at)]);

export const formatSeconds = withUnits([
  ["s", 1],
  ["ms", 1e-3],
  ["µs", 1e-6],
  ["ns", 1e-9],
]);
export const formatBytes = withUnits(powers(1000, ["B", "kB", "MB", "GB", "TB", "PB"]));
export const formatSizeClass = withUnits(powers(1024, ["B", "KiB", "MiB", "GiB", "TiB"])).tick;
export const formatLarge = withUnits(powers(1000, ["", "k", "M", "G", "T", "P", "E"]));
/** @type {Format} */
export const formatRate = (mbPerSecond) => (isKnown(mbPerSecond) ? `${formatBytes(1e6 * mbPerSecond)}/s` : UNKNOWN);
