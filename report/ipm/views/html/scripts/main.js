// Reads the data, and shows the view and region that the address names: #calls/3.

import { draw as calls } from "./calls.js";
import { byId, html, jsonIn, refill } from "./elements.js";
import { draw as files } from "./files.js";
import { draw as flops } from "./flops.js";
import { draw as memory } from "./memory.js";
import { draw as messages } from "./messages.js";
import { draw as ranks } from "./ranks.js";
import { draw as regions } from "./regions.js";
import { rowsOf } from "./rows.js";
import { draw as timeline } from "./timeline.js";
import { draw as traffic } from "./traffic.js";

const LEVELS_IN_A_NAME = 4;
/** @type {Record<string, Draw<never>>} */
const BY_REGION = { regions, ranks, calls, messages, traffic, files, flops };
/** @type {Record<string, Draw<never>>} */
const WHOLE_RUN = { memory, timeline };

/** @typedef {Omit<Job, "regions"> & {regions: Table<RegionRow>, details: Record<number, unknown>}} PageData */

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
    regions.set(row.id, { ...row, depth, path, name: path.join("/"), hasViews: row.id in data.details });
  }
  return regions;
}

const data = await unpack(jsonIn("data"));
const tree = readRegions(data);
const job = { ...data, regions: [...tree.values()], regionCount: data.regions.total };
const [wholeRun] = job.regions;
const tabs = new Map([...byId("tabs").querySelectorAll("a")].map((tab) => [tab.dataset.view ?? "", tab]));
const filter = /** @type {HTMLSelectElement} */ (byId("region"));
/** @type {Map<string, Region>} */
const drawnFor = new Map();
let view = "overview";
let region = wholeRun;

/** Views are drawn when first needed, and again when their region changes. @param {string} name */
function draw(name) {
  const scope = name in BY_REGION ? region : wholeRun;
  const drawer = BY_REGION[name] ?? WHOLE_RUN[name];
  if (!drawer || drawnFor.get(name) === scope) return;
  const title = tabs.get(name)?.textContent + (scope.depth ? `: ${scope.name}` : "");
  const own = /** @type {never} */ (name in BY_REGION ? data.details[scope.id] : data);
  refill(byId(`view-${name}`), html("h2", { class: "view-title" }, title), drawer(own, scope, job));
  drawnFor.set(name, scope);
}

function navigate() {
  const [name, id] = location.hash.slice(1).split("/");
  const before = view;
  const asked = tree.get(parseInt(id, 10));
  view = tabs.has(name) ? name : "overview";
  region = asked?.hasViews ? asked : wholeRun;
  draw(view);
  for (const [other, tab] of tabs) {
    tab.href = region.id ? `#${other}/${region.id}` : `#${other}`;
    if (other === view) tab.setAttribute("aria-current", "page");
    else tab.removeAttribute("aria-current");
    byId(`view-${other}`).classList.toggle("current", other === view);
  }
  filter.value = `${region.id}`;
  byId("filter").hidden = !(view in BY_REGION) || tree.size === 1;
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
