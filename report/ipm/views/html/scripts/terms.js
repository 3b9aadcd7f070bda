// A heading or label that is a term of the page's list explains itself: under the pointer, on focus, and on a tap.

import { byId, html } from "./elements.js";

const MARGIN_PX = 8;
const tooltip = byId("tooltip");
const entries = new Map([...byId("terms").querySelectorAll("dt")].map((it) => [it.textContent, it.nextElementSibling]));
for (const entry of entries.values()) entry?.parentElement?.setAttribute("hidden", "");

export function markTerms() {
  for (const label of document.querySelectorAll("main :is(th, dt, .legend li, .label-term):not([data-read])")) {
    label.setAttribute("data-read", "");
    const button = label.querySelector("button");
    const text = [...(button ?? label).childNodes].find(
      (node) => node instanceof Text && entries.has(node.data.trim()),
    );
    const entry = entries.get(`${text?.textContent}`.trim());
    if (!text || !entry) continue;
    const term = button ?? html("span", { tabindex: label.matches("li") ? -1 : 0 });
    if (!button) {
      text.replaceWith(term);
      term.append(text);
    }
    term.classList.add("term");
    term.setAttribute("aria-describedby", entry.id);
    entry.parentElement?.removeAttribute("hidden");
  }
}

/** @param {Event} event */
function explain({ target }) {
  const term = target instanceof Element && target.closest(".term");
  tooltip.hidden = !term;
  if (!term) return;
  tooltip.textContent = byId(`${term.getAttribute("aria-describedby")}`).textContent;
  const { left, bottom } = term.getBoundingClientRect();
  const furthest = document.documentElement.clientWidth - tooltip.offsetWidth - MARGIN_PX;
  tooltip.style.translate = `${Math.max(Math.min(left, furthest), MARGIN_PX)}px ${bottom + scrollY + 4}px`;
}

addEventListener("pointerover", explain);
addEventListener("focusin", explain);
addEventListener("keydown", ({ key }) => {
  if (key === "Escape") tooltip.hidden = true;
});
