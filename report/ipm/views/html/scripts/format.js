// Numbers as text, by the digits and units of ipm.base.text, which the page carries.

import { jsonIn } from "./elements.js";

/** @typedef {[name: string, size: number][]} Units */
/** @type {{digits: number, units: Record<string, Units>, unknown: string, signs: Record<string, string>}} */
const { digits, units, unknown, signs } = jsonIn("number-rule");
/** @type {Intl.NumberFormat[]} */
const byDecimals = [];

/** Rounds as Python does: the exact value, with ties to even. @param {number} value @param {number} decimals */
function fixed(value, decimals) {
  const places = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  byDecimals[decimals] ??= new Intl.NumberFormat("en", { ...places, roundingMode: "halfEven" });
  return byDecimals[decimals].format(value && /** @type {`${number}`} */ (value.toPrecision(100)));
}

/** @type {(format: (value: number) => string) => Format} */
const orUnknown = (format) => (value) => (value !== null && Number.isFinite(value) ? format(value) : signs[unknown]);

export const formatCount = orUnknown((value) => fixed(value, 0));
export const formatPercent = orUnknown((share) => `${fixed(100 * share, 1).replaceAll(",", "")}%`);
export const formatNumber = orUnknown((value) => {
  if (!value) return "0";
  const scientific = value.toExponential(digits - 1);
  const decimals = digits - 1 - Number(scientific.split("e")[1]);
  return decimals < 9 ? fixed(value, Math.max(decimals, 0)) : scientific.replace(/e-(\d)$/, "e-0$1");
});

/** The `tick` form of the result, for axes, has no trailing zeros. @param {Units} list */
function withUnits(list) {
  const format = orUnknown((value) => {
    const least = 1 - 0.5 / 10 ** digits;
    const [unit, scale] = list.find(([, size]) => Math.abs(value || 1) >= least * size) ?? list[list.length - 1];
    return `${unit === "B" ? fixed(value, 0) : formatNumber(value / scale)} ${signs[unit] ?? unit}`.trim();
  });
  const tick = orUnknown((value) => (value ? format(value).replace(/\.0+\b|(?<=\.\d+)0+\b/, "") : "0"));
  return Object.assign(format, { tick });
}

export const formatSeconds = withUnits(units.seconds);
export const formatBytes = withUnits(units.bytes);
export const formatSizeClass = withUnits(units.size_class).tick;
export const formatLarge = withUnits([..."EPTGMk", ""].map((name, at) => [name, 1000 ** (6 - at)]));
export const formatRate = orUnknown((mbPerSecond) => `${formatBytes(1e6 * mbPerSecond)}/s`);

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
