// Reads the data, and shows the view and region that the address names: #calls/3.

import { byId, html, jsonIn, refill } from "./elements.js";
import { rowsOf } from "./rows.js";

const LEVELS_IN_A_NAME = 4;

/** @typedef {Omit<Job, "regions"> & {regions: Table<RegionRow>, views: Record<number, Record<string, unknown>>}} PageData */

/** Large data is stored as a string: gzip, in base 64. @type {(stored: PageData | string) => Promise<PageData>} */
async function unpack(stored) {
  if (typeof stored !== "string") return stored;
  const bytes = Uint8Array.from(atob(stored), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** The regions by id, in the tree's order. @param {PageData} data */
function readRegions(data) {
  /** @type {Map<number, Region>} */
  const regions = new Map();
  for (const row of rowsOf(data.regions)) {
    const parent = regions.get(row.parent);
    const labels = [...(parent?.depth ? parent.path : []), row.label];
    const path = labels.length > LEVELS_IN_A_NAME ? ["…", ...labels.slice(-LEVELS_IN_A_NAME)] : labels;
    const depth = parent ? parent.depth + 1 : 0;
    regions.set(row.id, { ...row, depth, path, name: path.join("/"), hasViews: row.id in data.views });
  }
  return regions;
}

const data = await unpack(jsonIn("data"));
const tree = readRegions(data);
const job = { ...data, regions: [...tree.values()], regionCount: data.regions.total };
const [wholeRun] = job.regions;
const tabs = new Map([...byId("tabs").querySelectorAll("a")].map((tab) => [tab.dataset.view ?? "", tab]));
const filter = /** @type {HTMLSelectElement} */ (byId("region"));
const isByRegion = (/** @type {string} */ name) => tabs.get(name)?.hasAttribute("data-by-region");
/** @type {Map<string, {draw: Draw<unknown>}>} */
const scripts = new Map();
for (const [name, { dataset }] of tabs) if (dataset.script) scripts.set(name, await import(dataset.script));
/** @type {Map<string, Region>} */
const drawnFor = new Map();
const [firstView] = tabs.keys();
let view = firstView;
let region = wholeRun;

/** Views are drawn when first needed, and again when their region changes. @param {string} name */
function draw(name) {
  const scope = isByRegion(name) ? region : wholeRun;
  if (drawnFor.get(name) === scope) return;
  byId(`view-${name}`)
    .querySelector(".view-title span")
    ?.replaceChildren(scope.depth ? `: ${scope.name}` : "");
  refill(byId(`drawn-${name}`), scripts.get(name)?.draw(data.views[scope.id][name], scope, job));
  drawnFor.set(name, scope);
}

function navigate() {
  const [name, id] = location.hash.slice(1).split("/");
  const before = view;
  const asked = tree.get(parseInt(id, 10));
  view = tabs.has(name) ? name : firstView;
  region = asked?.hasViews ? asked : wholeRun;
  draw(view);
  for (const [other, tab] of tabs) {
    tab.href = region.id ? `#${other}/${region.id}` : `#${other}`;
    if (other === view) tab.setAttribute("aria-current", "page");
    else tab.removeAttribute("aria-current");
    byId(`view-${other}`).classList.toggle("current", other === view);
  }
  filter.value = `${region.id}`;
  byId("filter").hidden = !isByRegion(view) || tree.size === 1;
  if (view !== before) scrollTo(0, 0);
}

for (const { id, depth, name, hasViews } of job.regions) {
  if (hasViews) filter.append(html("option", { value: id }, depth ? name : "Whole run"));
}
filter.addEventListener("change", () => location.assign(`#${view}/${filter.value}`));
addEventListener("hashchange", navigate);
addEventListener("beforeprint", () => {
  for (const name of tabs.keys()) draw(name);
  for (const details of document.querySelectorAll("details")) details.open = true;
});
navigate();
