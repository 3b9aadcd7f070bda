import { chart, linearAxis, MARGIN, slotAxis, stackedColumns, WIDE } from "../../scripts/chart.js";
import { card, empty, note } from "../../scripts/elements.js";
import { formatPercent, formatSeconds } from "../../scripts/format.js";
import { PARTS, partsLegend, piecesOf } from "../../scripts/parts.js";
import { rowsOf } from "../../scripts/rows.js";
import { thinningNote } from "../../scripts/table.js";

/** @typedef {Table<Record<string, number>>} Shares each part's share of each bin */
/** @typedef {{step: number, end: number, mean: Shares, ranks: Table<{rank: number}>, strips: Shares[]}} Timeline */

const WHOLE_PARTS = PARTS.filter((part) => !part.within);

/** @param {Timeline} timeline */
const timeAxis = ({ end }) => linearAxis("Time since MPI started", end, formatSeconds.tick, 10);

/** A column per bin. The last ends with the run. @param {Timeline} timeline @param {Shares} shares */
function bins({ step, end }, shares, whose = "") {
  const columns = rowsOf(shares).map((share, bin) => {
    const [from, to] = [bin * step, Math.min((bin + 1) * step, end)];
    const parts = WHOLE_PARTS.map(({ name, label }) => `${label} ${formatPercent(share[name])}`);
    const description = `${whose}${formatSeconds(from)} to ${formatSeconds(to)}: ${parts.join(", ")}`;
    return { from, to, pieces: piecesOf((name) => share[name]), description };
  });
  return stackedColumns(columns, { gaps: false });
}

/** A strip per rank, the first on top. @param {Timeline} timeline */
function stripChart(timeline) {
  const ranks = timeline.ranks.columns.rank.map(String);
  const slots = slotAxis("Rank", ranks, 32);
  const height = MARGIN.top + MARGIN.bottom + Math.min(48 * ranks.length, 448);
  return chart(WIDE, height, timeAxis(timeline), { ...slots, at: (slot) => 1 - slots.at(slot) }, (x, y) =>
    ranks.map((rank, at) =>
      bins(timeline, timeline.strips[at], `Rank ${rank}, `)(x, (share) => y(at + 0.94 - 0.88 * share)),
    ),
  );
}

/** @type {Draw<Timeline | null>} */
export function draw(timeline, _, { isIpm2 }) {
  const why = isIpm2 ? "Logs of IPM 2 and earlier have no timeline." : "This profile has no timeline.";
  if (!timeline) return card("Over time", empty(why));
  const shareAxis = linearAxis("Share of the time", 1, (share) => `${Math.round(100 * Number(share))}%`);
  const mean = chart(WIDE, 240, timeAxis(timeline), shareAxis, bins(timeline, timeline.mean));
  const meaning = `The mean over ranks, in bins of ${formatSeconds.tick(timeline.step)}. MPI includes its waiting; `;
  const thinned = thinningNote(timeline.ranks, "strip is the busiest");
  return [
    card("Over time", note(meaning, "ranks that have ended leave a gap."), mean, partsLegend(WHOLE_PARTS)),
    timeline.strips.length > 1 && card("Over time, by rank", thinned, stripChart(timeline), partsLegend(WHOLE_PARTS)),
  ];
}
