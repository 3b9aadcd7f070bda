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
/** Seconds, with a column for each part. */
type Times = Record<`${string}_s`, Maybe> & { wall_s: number };
type Spread = Record<"low" | "median" | "high" | "mean" | "total" | `${"least" | "most"}${"" | "_rank"}`, number>;

/** A row of `tables.breakdown.by_region`, and its place in the tree. */
type RegionRow = Times &
  Record<"id" | "parent" | "ranks" | "entries", number> &
  Record<
    "load_balance" | "communication" | "parallel" | "threads" | "io_bytes" | "io_mb_per_s" | "flops" | "gflops",
    Maybe
  > &
  Record<`pct_peak${"" | "_calc" | "_calc_mpi"}`, Maybe> & { label: string; open: boolean };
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
