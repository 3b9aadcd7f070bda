// The types that several scripts use. The data of one view is described in that view's script.

type Child = Node | string | false | null | undefined | Child[];
type Attributes = Record<string, string | number | undefined | (() => void)>;

/** A number, or null where it is unknown. */
type Maybe = number | null;
type Format = (value: Maybe) => string;

/** Rows, stored by column. `total` also counts the rows that the page leaves out. */
type Table<Row> = { columns: { [Name in keyof Row]: Row[Name][] }; total: number };
type KeyOf<Row, Value> = { [Name in keyof Row]: Row[Name] extends Value ? Name : never }[keyof Row];
/** A column shows `cell`, and sorts by `value`. */
type Column<Row> = { title: string; cell: (row: Row) => Child; value?: (row: Row) => string | Maybe; style?: string };

/** The pieces of a bar or column, by the CSS class that colours them. */
type Pieces = Record<string, number>;
/** Seconds: `wall_s`, and a column for each part. */
type Times = Record<`${string}_s`, number>;
type Spread = Record<"least" | "low" | "median" | "high" | "most" | "mean" | "leastRank" | "mostRank", number>;

type RegionRow = Times &
  Record<"id" | "parent" | "ranks" | "entries" | "flops", number> &
  Record<"cpu" | "balance" | "communication" | "parallel" | "ioBytes" | "ioRate" | "gflops", Maybe> &
  Record<"pct_peak" | "pct_peak_calc_mpi" | "pct_peak_calc", Maybe> & { label: string; open: boolean };
type Region = RegionRow & { depth: number; path: string[]; name: string; hasViews: boolean };

type Machine = Record<`${"" | "off_node_"}${"latency_s" | "bandwidth_mb_per_s"}`, Maybe>;
/** What every view may know of the job. The whole run is the first of its regions. */
type Job = Record<"isTerse" | "isIpm2" | "hasThreads", boolean> & {
  hostNames: string[];
  peak: Maybe;
  machine: Machine | null;
  regions: Region[];
  regionCount: number;
};
/** Draws a view from its own data. */
type Draw<Data> = (data: Data, region: Region, job: Job) => Child;
