import { bar } from "../../scripts/bars.js";
import { card, code, empty, note, tiles } from "../../scripts/elements.js";
import { formatLarge, formatNumber, formatPercent, formatSeconds } from "../../scripts/format.js";
import { greatest } from "../../scripts/rows.js";
import { numbers, picture, regionColumn, spreadColumns, table, words } from "../../scripts/table.js";

/** @type {Format} */
const ofPeak = (percent) => formatPercent(percent && percent / 100);

/** @type {Column<Region>[]} */
const PERCENTS = [
  numbers("Of peak", "pct_peak", ofPeak),
  numbers("In CALC + MPI", "pct_peak_calc_mpi", ofPeak),
  numbers("In CALC alone", "pct_peak_calc", ofPeak),
];

/** @type {(region: Region, job: Job) => Child} */
function flops(region, { regions, peak }) {
  const rows = regions.filter((row) => row.flops);
  const ways = [code("ipm_add_flops(n)"), ", or count them with ", code("IPM_HPM=PAPI_DP_OPS")];
  if (!rows.length) return empty("No flops were counted. Declare them with ", ways, ".");
  const fastest = peak ?? greatest(rows.map((row) => row.gflops ?? 0));
  const rateBar = (/** @type {number} */ rate) =>
    bar({ rate, unused: fastest - rate }, fastest, `${formatNumber(rate)} Gflop/s`);
  /** @type {Column<Region>[]} */
  const columns = [
    regionColumn("flops"),
    numbers("Time", (row) => row.wall_s, formatSeconds),
    numbers("Gflop per rank", (row) => Number(row.flops) / 1e9, formatNumber),
    numbers("Gflop/s per rank", "gflops", formatNumber),
    ...(peak ? PERCENTS : []),
    picture(peak ? "Against the peak" : "Rate", (row) => rateBar(row.gflops ?? 0)),
  ];
  const options = [code("--peak-gflops"), ", or a file from ", code("ipm calibrate"), " with ", code("--machine")];
  return [
    tiles({
      "Gflop/s per rank": formatNumber(region.gflops),
      "Gflop/s, all ranks": formatNumber(region.gflops && region.gflops * region.ranks),
      ...(peak ? { "Of peak": ofPeak(region.pct_peak), "Peak Gflop/s per rank": formatNumber(peak) } : {}),
    }),
    table(rows, columns, { first: 40, noun: "region", sortable: false, chosen: region }),
    !peak && note("For percents of peak, give ", code("ipm report"), " a rank's peak with ", options, "."),
  ];
}

/** @type {Draw<(Spread & {name: string})[]>} */
export function draw(counters, region, job) {
  const spread = spreadColumns(formatLarge, region.ranks);
  const list = counters.length
    ? table(counters, [words("Counter", "name"), numbers("All ranks", "total", formatLarge), ...spread])
    : empty("No counters were read here. ", code("IPM_HPM"), " names the PAPI events to count.");
  return [card("Flops", flops(region, job)), card("Counters", list)];
}
