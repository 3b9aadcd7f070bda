// Reads the data, and shows the view and region that the address names: #calls/3, or #calls/3/1 as the first finding's evidence.

import { byId, html, jsonIn, refill } from "./elements.js";
import { focus } from "./focus.js";
import { unpacked } from "./packed.js";
import { openAllForPrint } from "./page.js";
import { rowsOf } from "./rows.js";

const LEVELS_IN_A_NAME = 4;

/** @typedef {Omit<Job, "regions"> & {regions: Table<RegionRow>, views: Record<number, Record<string, unknown>>}} PageData */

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

/** @type {PageData} */
const data = await unpacked("data");
/** @type {import("./focus.js").Focus[]} */
const focuses = jsonIn("focuses");
const tree = readRegions(data);
const job = { ...data, regions: [...tree.values()], regionCount: data.regions.total };
const [wholeRun] = job.regions;
const tabs = new Map([...byId("tabs").querySelectorAll("a")].map((tab) => [tab.dataset.view ?? "", tab]));
const filter = /** @type {HTMLSelectElement} */ (byId("region"));
const isByRegion = (/** @type {string} */ name) => tabs.get(name)?.hasAttribute("data-by-region");
/** @type {Map<string, {draw: Draw<unknown>}>} */
const scripts = new Map();
for (const [name, { dataset }] of tabs) if (dataset.script) scripts.set(name, await import(dataset.script));
/** @type {Map<string, [Region, unknown]>} */
const drawnFor = new Map();
const [firstView] = tabs.keys();
let view = firstView;
let region = wholeRun;

/** Views are drawn when first needed, and again when their region or finding changes. @param {string} name */
function draw(name) {
  const scope = isByRegion(name) ? region : wholeRun;
  const [drawnScope, drawnFocus] = drawnFor.get(name) ?? [];
  if (drawnScope === scope && drawnFocus === focus.current) return;
  byId(`view-${name}`)
    .querySelector(".question b")
    ?.replaceChildren(scope.depth ? `Only in the region ${scope.name}.` : "");
  refill(byId(`drawn-${name}`), scripts.get(name)?.draw(data.views[scope.id][name], scope, job));
  drawnFor.set(name, [scope, focus.current]);
}

/** @type {(link: HTMLAnchorElement, name: string | undefined, isCurrent: boolean) => void} */
function point(link, name, isCurrent) {
  link.href = region.id ? `#${name}/${region.id}` : `#${name}`;
  if (isCurrent) link.setAttribute("aria-current", "page");
  else link.removeAttribute("aria-current");
}

/** Only the views of the present group have tabs, and a group of one needs none. */
function showTabs() {
  const group = tabs.get(view)?.dataset.group;
  for (const link of byId("groups").querySelectorAll("a")) point(link, link.dataset.first, link.text === group);
  for (const [name, tab] of tabs) {
    point(tab, name, name === view);
    tab.hidden = tab.dataset.group !== group;
    byId(`view-${name}`).classList.toggle("current", name === view);
  }
  byId("tabs").hidden = [...tabs.values()].filter((tab) => !tab.hidden).length === 1;
}

function navigate() {
  const [name, id, number] = location.hash.slice(1).split("/");
  const before = view;
  const asked = tree.get(parseInt(id, 10));
  view = tabs.has(name) ? name : firstView;
  region = asked?.hasViews ? asked : wholeRun;
  const left = focus.current && focuses.indexOf(focus.current) + 1;
  focus.current = focuses[Number(number) - 1] ?? null;
  for (const [at, its] of focuses.entries()) byId(`evidence-${at + 1}`).hidden = its !== focus.current;
  draw(view);
  showTabs();
  byId("filtered").textContent = region.depth ? `Where a view says so, it shows only the region ${region.name}.` : "";
  filter.value = `${region.id}`;
  byId("filter").hidden = !isByRegion(view) || tree.size === 1;
  if (view !== before) scrollTo(0, 0);
  // The link that was followed is now hidden, so the keyboard needs a new place.
  if (focus.current) {
    const evidence = byId(`evidence-${Number(number)}`);
    byId(`view-${view}`).querySelector(".question")?.after(evidence);
    evidence.focus({ preventScroll: true });
  } else if (left && view === firstView) document.getElementById(`to-evidence-${left}`)?.focus();
}

for (const { id, depth, name, hasViews } of job.regions) {
  if (hasViews) filter.append(html("option", { value: id }, depth ? name : "Whole run"));
}
filter.addEventListener("change", () => location.assign(`#${view}/${filter.value}`));
addEventListener("hashchange", navigate);
addEventListener("beforeprint", () => {
  for (const name of tabs.keys()) draw(name);
  openAllForPrint();
});
navigate();
