// How the four parts moved over the run.

const TIMELINE_PARTS = { calc: "CALC", io: "IO", mpi: "MPI", lbst: "LBST" };

function timeAxis(timeline) {
  return linearAxis("Time since MPI started", timeline.end, formatSeconds.tick, 10);
}

// The bins of one line of shares, as columns. The last ends with the run.
function binsOf(timeline, shares) {
  return rowsOf(shares).map((values, bin) => {
    const [from, to] = [bin * timeline.step, Math.min((bin + 1) * timeline.step, timeline.end)];
    const parts = Object.entries(TIMELINE_PARTS).map(([kind, name]) => `${name} ${formatPercent(values[kind])}`);
    return { from, to, values, description: `${formatSeconds(from)} to ${formatSeconds(to)}: ${parts.join(", ")}` };
  });
}

function meanChart(timeline) {
  const yAxis = linearAxis("Share of the time", 1, (share) => `${Math.round(100 * share)}%`);
  return chart(WIDE, 240, timeAxis(timeline), yAxis, stackedColumns(binsOf(timeline, timeline.mean), { gaps: false }));
}

// A strip for each rank, the first on top.
function stripChart(timeline) {
  const rows = rowsOf(timeline.ranks);
  const slots = slotAxis(
    "Rank",
    rows.map((row) => String(row.rank)),
    32,
  );
  const yAxis = { ...slots, at: (slot) => 1 - slots.at(slot) };
  const height = MARGIN.top + MARGIN.bottom + Math.min(48 * rows.length, 448);
  return chart(WIDE, height, timeAxis(timeline), yAxis, (x, y) =>
    rows.map((row, at) => {
      const bins = binsOf(timeline, timeline.strips[at]).map((bin) => ({
        ...bin,
        description: `Rank ${row.rank}, ${bin.description}`,
      }));
      return stackedColumns(bins, { gaps: false })(x, (share) => y(at + 0.94 - 0.88 * share));
    }),
  );
}

function timelineView({ timeline, isIpm2 }) {
  if (!timeline)
    return card(
      "Over time",
      empty(isIpm2 ? "Logs of IPM 2 and earlier have no timeline." : "This profile has no timeline."),
    );
  const rows = rowsOf(timeline.ranks);
  return [
    card(
      "Over time",
      note(
        `The mean over ranks, in bins of ${formatSeconds.tick(timeline.step)}. MPI includes its waiting; ranks that have ended leave a gap.`,
      ),
      meanChart(timeline),
      legend(TIMELINE_PARTS),
    ),
    rows.length > 1 &&
      card(
        "Over time, by rank",
        thinning(timeline.ranks, "strip is the busiest"),
        stripChart(timeline),
        legend(TIMELINE_PARTS),
      ),
  ];
}
