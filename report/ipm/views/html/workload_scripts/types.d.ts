// The data of the workload page, as ipm.workload.listing makes it.

type Key = "user" | "account" | "application" | "month";
type Hours = "core" | "calc" | "mpi" | "io" | "lbst" | "idle" | "unseen" | "waste";
type Usage = Record<Hours | "jobs", number>;
/** The jobs that have all keys in common. */
type JobSum = Usage & Record<Key, string>;
type SingleJob = JobSum &
  Record<"owner" | "program" | "job_id" | "command" | "path", string> &
  Record<"array_task" | "step" | "start" | "state" | "partition" | "absent", string | null> &
  Record<"finding" | "finding_text" | "library", string | null> &
  Record<"ranks" | "hosts" | "cores" | "wall_s", number> &
  Record<"gpus" | "rank_memory_bytes", Maybe> &
  Record<"partial" | "diagnosed", boolean>;
