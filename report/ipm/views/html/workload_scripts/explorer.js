// Totals and jobs, for the filter that the address names: #user=ada&month=2025-03.

import { byId, card, empty, html, note, refill, sideBySide, tiles } from "../scripts/elements.js";
import { counted, formatCount, formatNumber, formatPercent } from "../scripts/format.js";
import { unpacked } from "../scripts/packed.js";
import { PARTS, partsLegend } from "../scripts/parts.js";
import { compare, rowsOf } from "../scripts/rows.js";
import { numbers, table } from "../scripts/table.js";
import { idOf, jobTable } from "./jobs.js";
import { hoursIn, total, totalsBy, usageBar, usageColumns } from "./usage.js";

/** @type {Record<Key, string>} */
const TITLES = { month: "Month", application: "Application", user: "User", account: "Account" };
const KEYS = /** @type {Key[]} */ (Object.keys(TITLES));
const SEARCH = "search";

/** @type {{sums: Table<JobSum>, jobs: Table<SingleJob>}} */
const data = await unpacked("data");
const [allSums, allJobs] = [rowsOf(data.sums), rowsOf(data.jobs)];
const OTHERS = "(others)";
const hasOthers = allSums.some((row) => KEYS.some((key) => row[key] === OTHERS));
const filter = () => new URLSearchParams(location.hash.slice(1));

/** The present address, with one part changed. @param {string} key @param {string} value */
function addressWith(key, value) {
  const wanted = filter();
  if (value) wanted.set(key, value);
  else wanted.delete(key);
  return `#${wanted}`;
}

/** A search for what only single jobs have, such as an id, sums just the jobs that it finds. */
function chosen() {
  const wanted = filter();
  const keys = KEYS.filter((key) => wanted.has(key)).map((key) => /** @type {const} */ ([key, wanted.get(key)]));
  const words = (wanted.get(SEARCH) ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const passes = (/** @type {JobSum} */ row) => keys.every(([key, value]) => row[key] === value);
  const has = (/** @type {unknown[]} */ ...texts) => words.every((it) => texts.join(" ").toLowerCase().includes(it));
  const isNamed = (/** @type {JobSum} */ row) => has(row.user, row.account, row.application, row.month);
  const [sums, jobs] = [allSums.filter(passes), allJobs.filter(passes)];
  const isById = jobs.some((job) => words.some((word) => word === idOf(job) || word === job.job_id.split(".")[0]));
  if (!isById && sums.some(isNamed))
    return { sums: sums.filter(isNamed), jobs: jobs.filter(isNamed), isOfListed: false };
  const found = jobs.filter((it) => has(idOf(it), it.job_id, it.owner, it.account, it.program, it.command, it.finding));
  return { sums: found, jobs: found, isOfListed: words.length > 0 };
}

/** @type {(sums: JobSum[], key: Key) => Child} */
function totalsCard(sums, key) {
  const rows = totalsBy(sums, key);
  const isUnknown = (/** @type {{name: string}} */ row) => Number(row.name === "unknown");
  if (key === "month") rows.sort((one, other) => isUnknown(one) - isUnknown(other) || compare(other.name, one.name));
  else rows.sort((one, other) => other.core - one.core);
  /** @type {Column<(typeof rows)[0]>[]} */
  const columns = [
    {
      title: TITLES[key],
      value: (row) => row.name,
      cell: (row) => html("a", { href: addressWith(key, row.name) }, row.name),
      style: "text",
    },
    numbers("Jobs", "jobs", formatCount),
    ...usageColumns(rows),
  ];
  const list = table(rows, columns, { first: key === "month" ? 12 : 10, noun: key });
  return html("section", { class: "card", id: `${key}s` }, html("h2", {}, `By ${key}`), list);
}

/** @param {boolean} isOfListed */
function statement(isOfListed) {
  const parts = [...filter()].flatMap(([key, value]) => {
    if (key === SEARCH) return `matching “${value}”`;
    return key in TITLES ? `${key} ${value}` : [];
  });
  const scope =
    isOfListed && allJobs.length < total(allSums).jobs && " The search covers the jobs that the page lists.";
  return (
    parts.length > 0 && [
      `Only jobs with ${parts.join(", ")}.`,
      scope,
      " ",
      html("a", { href: "#all" }, "Show all jobs"),
    ]
  );
}

const widerLink = () =>
  filter().has("month") && note(html("a", { href: addressWith("month", "") }, "See the jobs of all months"));

function draw() {
  const { sums, jobs, isOfListed } = chosen();
  const all = total(sums);
  refill(byId("filtered"), statement(isOfListed));
  if (!sums.length) {
    refill(byId("total"), empty("No job matches."));
    return refill(byId("explored"));
  }
  const parts = PARTS.filter(({ name }) => hoursIn(all, name) > 0);
  refill(
    byId("total"),
    tiles({
      "Core-hours": formatNumber(all.core),
      Wasted: formatPercent(all.waste / all.core),
      Jobs: formatCount(all.jobs),
      ...Object.fromEntries(parts.map(({ name, label }) => [label, formatPercent(hoursIn(all, name) / all.core)])),
    }),
    html("div", { class: "whole" }, usageBar(all, all.core)),
    partsLegend(parts),
    note(
      "Choose a name below to see only its jobs.",
      hasOthers && ` To keep the page small, the smallest share the name ${OTHERS}.`,
    ),
  );
  const open = KEYS.filter(
    (key) => !filter().has(key) && (key !== "account" || sums.some((it) => it.account !== "unknown")),
  );
  const totals = sideBySide(open.map((key) => totalsCard(sums, key)));
  const list = html(
    "div",
    { id: "jobs" },
    card(`${counted(all.jobs, "job")}, the most wasteful first`, jobTable(jobs, all.jobs), !jobs.length && widerLink()),
  );
  // Once something is chosen, its jobs are what the reader came for.
  refill(byId("explored"), statement(false) ? [list, totals] : [totals, list]);
}

/** @param {Key} key */
function menu(key) {
  const values = [...new Set(allSums.map((row) => row[key]))].sort(compare);
  const options = (key === "month" ? values.reverse() : values).map((value) => new Option(value, value));
  const select = html("select", {}, new Option("All", ""), options);
  select.addEventListener("change", () => location.assign(addressWith(key, select.value)));
  return select;
}

const search = html("input", { type: "search", placeholder: "Name, job id or command" });
search.addEventListener("input", () => {
  history.replaceState(null, "", addressWith(SEARCH, search.value.trim()));
  draw();
});
/** @type {Map<string, HTMLInputElement | HTMLSelectElement>} */
const controls = new Map([[SEARCH, search]]);
for (const key of KEYS) controls.set(key, menu(key));
refill(
  byId("filters"),
  [...controls].map(([key, control]) => html("label", {}, TITLES[/** @type {Key} */ (key)] ?? "Search", control)),
);

function navigate() {
  for (const [key, control] of controls) control.value = filter().get(key) ?? "";
  draw();
}

addEventListener("hashchange", () => {
  const wasInControls = byId("filters").contains(document.activeElement);
  navigate();
  // The link that was followed is gone, so the keyboard goes on from the statement of the filter.
  if (wasInControls) return;
  byId("explorer").focus();
  byId("explorer").scrollIntoView();
});
navigate();
if (statement(false)) byId("explorer").scrollIntoView();
