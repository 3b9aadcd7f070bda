// The list of single jobs, each with its details.

import { code, html, note, tiles } from "../scripts/elements.js";
import { formatBytes, formatCount, formatNumber, formatSeconds } from "../scripts/format.js";
import { PARTS } from "../scripts/parts.js";
import { numbers, table, words } from "../scripts/table.js";
import { hoursIn, usageColumns } from "./usage.js";

/** As sacct shows it. @param {SingleJob} job */
export const idOf = (job) => `${job.array_task ?? job.job_id}${job.step === null ? "" : `.${job.step}`}`;

/** @param {SingleJob} job */
function details(job) {
  const parts = PARTS.filter(({ name }) => hoursIn(job, name) > 0);
  const facts = {
    Account: job.account,
    Partition: job.partition,
    State: job.state,
    Hosts: formatCount(job.hosts),
    Cores: formatCount(job.cores),
    GPUs: job.gpus && formatCount(job.gpus),
    "Wall time": formatSeconds(job.wall_s),
    "Largest rank": job.rank_memory_bytes && formatBytes(job.rank_memory_bytes),
    "MPI library": job.library,
    ...Object.fromEntries(parts.map(({ name, label }) => [label, `${formatNumber(hoursIn(job, name))} core-hours`])),
  };
  const known = Object.entries(facts).flatMap(([name, value]) => (value && value !== "unknown" ? [[name, value]] : []));
  const headline = job.finding ?? (job.diagnosed ? "No single cause stands out" : "Not diagnosed");
  return html(
    "details",
    { class: "job" },
    html("summary", {}, headline, job.partial && " (partial profile)"),
    job.finding_text && html("p", { class: "finding" }, job.finding_text),
    job.absent && html("p", {}, job.absent),
    tiles(Object.fromEntries(known)),
    html("p", {}, "Command: ", code(job.command)),
    html("p", {}, "For its own page, give ", code("ipm report"), " the profile ", code(job.path)),
  );
}

/** `count` also has the jobs that the page leaves out. @type {(jobs: SingleJob[], count: number) => Child} */
export function jobTable(jobs, count) {
  /** @type {Column<SingleJob>[]} */
  const columns = [
    { title: "Job", value: idOf, cell: idOf, style: "text" },
    words("Application", "program"),
    words("User", "owner"),
    { title: "Started, UTC", value: (job) => job.start ?? "", cell: (job) => job.start ?? "unknown" },
    numbers("Ranks", "ranks", formatCount),
    ...usageColumns(jobs),
  ];
  const kept = `The page has room for ${formatCount(jobs.length)} of these ${formatCount(count)} jobs, the most wasteful; `;
  return [
    jobs.length > 0 && table(jobs, columns, { noun: "job", below: details }),
    jobs.length < count && note(kept, code("ipm workload sql"), " has all."),
  ];
}
