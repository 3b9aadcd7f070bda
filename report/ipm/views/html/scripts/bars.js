// Stacked bars and legends.

import { html } from "./elements.js";

/** @param {string} style */
export const swatch = (style) => html("i", { class: style });

/** @type {(names: Record<string, string>, key?: (style: string) => Child) => Element} */
export function legend(names, key = swatch) {
  const items = Object.entries(names).map(([style, name]) => html("li", {}, key(style), name));
  return html("ul", { class: "legend" }, items);
}

/** `full` is the sum that fills the bar. @type {(pieces: Pieces, full: number, description: string) => Element} */
export function bar(pieces, full, description) {
  const spans = Object.entries(pieces)
    .filter(([, value]) => value > 0)
    .map(([style, value]) => html("span", { class: style, style: `flex-basis:${(100 * value) / full}%` }));
  return html("div", { class: "bar", role: "img", "aria-label": description, title: description }, spans);
}
