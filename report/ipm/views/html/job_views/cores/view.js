import { bar, legend } from "../../scripts/bars.js";
import { card, code, empty, html, note } from "../../scripts/elements.js";
import { counted, formatCount, formatNumber, formatSeconds } from "../../scripts/format.js";
import { greatest, rowsOf } from "../../scripts/rows.js";
import { numbers, picture, table, words } from "../../scripts/table.js";

/** @typedef {"sockets" | "cores" | "cpus_per_core" | "given_cores" | "cpu_quota" | "busy_cpus" | "queued_cpus"} Amount */
/** @typedef {Record<Amount | "ranks" | "threads", Maybe> & {host: string}} Host */
/** @typedef {Record<`${"working" | "spinning" | "mpi"}_s`, Maybe> & Record<`${"alive" | "cpu" | "queued" | "asleep"}_s`, number>} Use */
/** @typedef {Use & {rank: number, thread: number, role: string, runtime: string | null, cpus: string | null, runs: number[][]}} Thread */
/** @typedef {{name: string, places: number, threads: Table<Thread>}} Drawn */

const STATES = {
  working: "Working",
  running: "On a CPU, not sampled",
  "in-mpi": "In MPI",
  spinning: "Spinning",
  queued: "Queued for a CPU",
  asleep: "Asleep",
};
/** @type {Record<string, string>} */
const ROLES = { mpi: "MPI's helper", other: "does not compute" };

/** @type {Column<Host>[]} */
const HOST_COLUMNS = [
  words("Host", "host"),
  numbers("Sockets", "sockets", formatCount),
  numbers("Cores", "cores", formatCount),
  numbers("CPUs per core", "cpus_per_core", formatCount),
  numbers("Cores given", "given_cores", formatCount),
  numbers("Quota", "cpu_quota", formatNumber),
  numbers("Ranks", "ranks", formatCount),
  numbers("Compute threads", "threads", formatCount),
  numbers("Running", "busy_cpus", formatNumber),
  numbers("Queued", "queued_cpus", formatNumber),
];

/** @param {Thread} thread @returns {Record<keyof typeof STATES, number>} */
const statesOf = ({ working_s, mpi_s, spinning_s, cpu_s, queued_s, asleep_s }) => ({
  working: working_s ?? 0,
  running: working_s === null ? cpu_s : 0,
  "in-mpi": mpi_s ?? 0,
  spinning: spinning_s ?? 0,
  queued: queued_s,
  asleep: asleep_s,
});

/** A strip of the host's CPUs, filled where the thread may run. @param {Thread} thread @param {number} places */
function affinity({ runs, cpus }, places) {
  const percent = (/** @type {number} */ count) => `${(100 * count) / places}%`;
  const filled = runs.map(([from, to]) => html("span", { style: `left:${percent(from)};width:${percent(to - from)}` }));
  const style = `--place:${percent(places > 64 ? places : 1)}`;
  return html("div", { class: "cpus", role: "img", "aria-label": `CPUs ${cpus ?? "unknown"}`, style }, filled);
}

/** @param {Drawn} host */
function hostCard({ name, places, threads }) {
  const rows = rowsOf(threads);
  const longest = greatest(rows.map((row) => row.alive_s));
  const states = /** @type {(keyof typeof STATES)[]} */ (Object.keys(STATES));
  const seen = states.filter((state) => rows.some((row) => statesOf(row)[state] > longest / 200));
  /** @param {Thread} row */
  function timeBar(row) {
    const seconds = statesOf(row);
    return bar(seconds, longest, seen.map((state) => `${STATES[state]} ${formatSeconds(seconds[state])}`).join(", "));
  }
  /** @type {Column<Thread>[]} */
  const columns = [
    numbers("Rank", "rank", String),
    {
      title: "Thread",
      cell: (row) => [`${row.thread}`, html("small", {}, ` ${ROLES[row.role] ?? row.runtime ?? ""}`)],
      style: "text thread",
    },
    { title: "CPUs", cell: (row) => row.cpus ?? "–", style: "text" },
    { title: "May run on", cell: (row) => affinity(row, places), style: "text" },
    numbers("CPU time", "cpu_s", formatSeconds),
    numbers("Working", "working_s", formatSeconds),
    numbers("Spinning", "spinning_s", formatSeconds),
    numbers("Queued", "queued_s", formatSeconds),
    numbers("Asleep", "asleep_s", formatSeconds),
    picture("Its time", timeBar),
  ];
  return card(
    `Threads on ${name}`,
    note(`Each strip is the job's ${counted(places, "CPU")}, by socket and core, so SMT siblings lie side by side.`),
    table(rows, columns, { first: 16, total: threads.total, noun: "thread" }),
    legend(Object.fromEntries(seen.map((state) => [state, STATES[state]]))),
  );
}

/** @type {Draw<{hosts: Table<Host>, drawn: Drawn[]} | null>} */
export function draw(cores) {
  if (!cores) return card("Cores", empty("This profile does not record cores and threads."));
  const { hosts, drawn } = cores;
  return [
    card(
      "Cores by host",
      note(
        "Running and Queued are the mean numbers of the job's threads that had a CPU, and that waited for one. ",
        "Quota is the cgroup's limit on CPU time, in CPUs.",
      ),
      table(rowsOf(hosts), HOST_COLUMNS, { first: 8, total: hosts.total, noun: "host" }),
    ),
    drawn.map(hostCard),
    drawn.length < hosts.total &&
      note("These are the hosts whose threads queue most; ", code("ipm export --table threads"), " has all."),
  ];
}
