// Numbers as people read them, in the same way as in the terminal.

const UNKNOWN = "–";
const isKnown = (value) => Number.isFinite(value);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const greatest = (values) => values.reduce((most, value) => Math.max(most, value), 0);

const threeDigits = new Intl.NumberFormat("en", { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
const fewDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const wholeNumber = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

const formatCount = (value) => (isKnown(value) ? wholeNumber.format(value) : UNKNOWN);
const formatPercent = (share) => (isKnown(share) ? `${(100 * share).toFixed(1)}%` : UNKNOWN);
const counted = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

function formatNumber(value, digits = threeDigits) {
  return !isKnown(value) || value === 0 || value >= 1000 ? formatCount(value) : digits.format(value);
}

// Makes a formatter from units, the largest first. Its `tick` form drops trailing zeros, for axes.
function withUnits(units) {
  const format = (value, digits) => {
    if (!isKnown(value)) return UNKNOWN;
    if (value === 0) return "0";
    const [unit, scale] = units.find(([, size]) => value >= 0.9995 * size) ?? units.at(-1);
    return `${formatNumber(value / scale, unit === "B" ? fewDigits : digits)} ${unit}`.trim();
  };
  return Object.assign((value) => format(value, threeDigits), { tick: (value) => format(value, fewDigits) });
}

const powers = (base, names) => names.map((name, power) => [name, base ** power]).reverse();

const formatSeconds = withUnits([
  ["s", 1],
  ["ms", 1e-3],
  ["µs", 1e-6],
  ["ns", 1e-9],
]);
const formatBytes = withUnits(powers(1000, ["B", "kB", "MB", "GB", "TB", "PB"]));
const formatSizeClass = withUnits(powers(1024, ["B", "KiB", "MiB", "GiB", "TiB"])).tick;
const formatLarge = withUnits(powers(1000, ["", "k", "M", "G", "T", "P", "E"]));
const formatRate = (mbPerSecond) => (isKnown(mbPerSecond) ? `${formatBytes(1e6 * mbPerSecond)}/s` : UNKNOWN);
