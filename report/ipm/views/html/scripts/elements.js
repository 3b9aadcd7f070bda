// Builds the page's elements. Text is only ever added as text, so labels and paths cannot become markup.

/** @type {<Made extends Element>(element: Made, attributes: Attributes, children: Child) => Made} */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.replace(/^on/, ""), value);
    else if (value !== undefined) element.setAttribute(name, `${value}`);
  }
  if (Array.isArray(children)) for (const child of children) fill(element, {}, child);
  else if (children) element.append(children);
  return element;
}

/** @type {(element: Element, ...children: Child[]) => void} */
export function refill(element, ...children) {
  element.replaceChildren();
  fill(element, {}, children);
}

/** @typedef {HTMLElementTagNameMap} Tags */
/** @type {<Tag extends keyof Tags>(tag: Tag, attributes?: Attributes, ...children: Child[]) => Tags[Tag]} */
export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** An element that the page's template always has. @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {<Data>(id: string) => Data} */
export const jsonIn = (id) => JSON.parse(byId(id).textContent);

/** @type {(tag: keyof Tags, style?: string) => (...children: Child[]) => HTMLElement} */
function maker(tag, style) {
  return (...children) => html(tag, { class: style }, children);
}

export const note = maker("p", "note");
export const empty = maker("p", "empty");
export const code = maker("code");
/** For screen readers alone. */
export const unseen = maker("span", "unseen");
export const div = maker("div");
export const sideBySide = maker("div", "columns");
export const controls = maker("div", "controls");

/** @type {(title: string, ...children: Child[]) => Child} */
export const card = (title, ...children) => html("div", { class: "card" }, html("h2", {}, title), children);

/** @param {Record<string, string>} values */
export function tiles(values) {
  const pairs = Object.entries(values).map(([name, value]) => div(html("dt", {}, name), html("dd", {}, value)));
  return html("dl", { class: "tiles" }, pairs);
}

/** Buttons that each draw their own content beneath them. @param {Record<string, () => Child>} choices */
export function switcher(choices) {
  const content = div();
  const choose = (/** @type {string} */ chosen) => {
    for (const button of buttons) button.setAttribute("aria-pressed", `${button.textContent === chosen}`);
    refill(content, choices[chosen]());
  };
  const buttons = Object.keys(choices).map((name) => html("button", { onclick: () => choose(name) }, name));
  choose(Object.keys(choices)[0]);
  return [buttons.length > 1 && controls(buttons), content];
}

/** What stands in backticks is set as code. @param {string} text */
export const withCode = (text) => text.split("`").map((piece, at) => (at % 2 ? code(piece) : piece));

/** @param {string} what */
export const notInTerse = (what) => empty(`A terse profile has no ${what}. Run again with `, code("IPM_LOG=full"), ".");
