// Reads the data, and shows the view and region that the address names: #calls/3.

const BY_REGION = {
  regions: regionsView,
  ranks: ranksView,
  calls: callsView,
  messages: messagesView,
  traffic: trafficView,
  files: filesView,
  flops: flopsView,
};
const WHOLE_RUN = { memory: memoryView, timeline: timelineView };

async function unpack(stored) {
  if (typeof stored !== "string") return stored;
  const bytes = Uint8Array.from(atob(stored), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const data = await unpack(JSON.parse(document.getElementById("data").textContent));
data.tree = readRegions(data);

const tabs = new Map([...document.querySelectorAll("nav a")].map((tab) => [tab.dataset.view, tab]));
const filter = document.getElementById("region");
const sectionOf = (view) => document.getElementById(`view-${view}`);
const drawnFor = new Map();
let view = "overview";
let region = data.tree.get(0);

// Views are drawn when first needed, and again when their region changes.
function draw(name) {
  const scope = name in BY_REGION ? region : data.tree.get(0);
  const drawer = BY_REGION[name] ?? WHOLE_RUN[name];
  if (!drawer || drawnFor.get(name) === scope) return;
  const title = tabs.get(name).textContent + (scope.depth ? `: ${scope.name}` : "");
  refill(sectionOf(name), html("h2", { class: "view-title" }, title), drawer(data, scope));
  drawnFor.set(name, scope);
}

function navigate() {
  const [name, id] = location.hash.slice(1).split("/");
  const before = view;
  const asked = data.tree.get(parseInt(id));
  view = tabs.has(name) ? name : "overview";
  region = asked?.detail ? asked : data.tree.get(0);
  draw(view);
  for (const [other, tab] of tabs) {
    tab.href = region.id ? `#${other}/${region.id}` : `#${other}`;
    if (other === view) tab.setAttribute("aria-current", "page");
    else tab.removeAttribute("aria-current");
    sectionOf(other).classList.toggle("current", other === view);
  }
  filter.value = region.id;
  filter.parentNode.hidden = !(view in BY_REGION) || data.tree.size === 1;
  if (view !== before) scrollTo(0, 0);
}

refill(
  filter,
  [...data.tree.values()]
    .filter((row) => row.detail)
    .map((row) => html("option", { value: row.id }, row.depth ? row.name : "Whole run")),
);
filter.addEventListener("change", () => (location.hash = `${view}/${filter.value}`));
document.body.append(hatching());
addEventListener("hashchange", navigate);
addEventListener("beforeprint", () => {
  for (const name of tabs.keys()) draw(name);
  for (const details of document.querySelectorAll("details")) details.open = true;
});
navigate();
