-- The tables that docs/workload.md describes, from the store's files.
-- What many views need is a table, since DuckDB would work it out again for each use.

-- The components of a heterogeneous job are one family. Slurm uses an id again, so the start is part of the key.
CREATE TABLE charged AS
    SELECT own.*, own.cpus * own.elapsed_s / 3600 AS charged_hours,
           own.leader || ' ' || CASE WHEN own.shown_id LIKE '%+%' THEN coalesce(first.start, own.start) ELSE own.start END AS family
    FROM stored_charges own ASOF LEFT JOIN (FROM stored_charges WHERE shown_id LIKE '%+0') first
        ON own.leader = first.job_id AND own.start + INTERVAL 1 MINUTE >= first.start;

CREATE TABLE families AS
    SELECT family, sum(charged_hours) AS charged_hours, sum(cpus) AS all_cpus, bool_and(finish IS NOT NULL) AS has_ended
    FROM charged GROUP BY family;

-- A run belongs only to a job of its owner. Clocks differ, and a job that was queued again has several starts.
CREATE VIEW matched AS
    SELECT job, family, state, charged.allocation, charged.partition, wall_s, absent IS NULL AS is_whole,
           epoch(stored.start) AS began, coalesce(idle_hours, 0) AS idle,
           greatest(core_hours - coalesce(idle_hours + unseen_hours, 0), 0) AS held
    FROM stored JOIN charged USING (job_id, username)
    WHERE stored.start >= charged.start - INTERVAL 10 MINUTE
      AND stored.start <= coalesce(finish, stored.start) + INTERVAL 10 MINUTE
    QUALIFY row_number() OVER (PARTITION BY job ORDER BY stored.start < charged.start, abs(epoch(stored.start - charged.start))) = 1;

-- While a job's runs go on, its cores that none of them holds are idle. Absent ranks may have been on any of those.
CREATE VIEW uses AS
    SELECT family, count(*) AS runs, sum(held) AS all_held, any_value(charged_hours) AS charge,
           least(any_value(all_cpus) * least(sum(wall_s), max(began + wall_s) - min(began)) / 3600, charge) - all_held AS spare,
           greatest(CASE WHEN bool_and(is_whole) THEN spare ELSE least(spare, sum(idle)) END, 0) AS all_idle
    FROM matched JOIN families USING (family) WHERE has_ended GROUP BY family;

-- The runs share the charge. What they cannot account for is unseen, and what they claim beyond it is cut.
CREATE TABLE shares AS
    SELECT job, family, state, allocation, partition,
           CASE WHEN all_held > 0 THEN held / all_held ELSE 1 / runs END AS weight,
           weight * charge AS share, weight * all_idle AS idle_share,
           CASE WHEN charge < all_held THEN charge / all_held ELSE 1 END AS cut
    FROM matched LEFT JOIN uses USING (family);

CREATE VIEW settled AS
    SELECT stored.* REPLACE (
               CASE WHEN family IS NOT NULL THEN shares.allocation
                    WHEN user_wrote_at >= (SELECT min(start) FROM stored_charges) THEN 'unknown'
                    ELSE stored.allocation END AS allocation,
               coalesce(shares.partition, stored.partition) AS partition),
           family, state, coalesce(share, core_hours) AS share, coalesce(idle_share, idle_hours, 0) AS idle,
           coalesce(cut, 1) AS cut, coalesce(cut, 1) * (core_hours - coalesce(idle_hours + unseen_hours, 0)) AS held
    FROM stored LEFT JOIN shares USING (job);

-- A job of format 1 has no account, so all its time outside CALC is waste.
CREATE VIEW jobs AS
    SELECT job, job_id, application, username, allocation, month, start, ranks, hosts, cores, wall_s,
           share AS core_hours, cut * calc_hours AS calc_hours, cut * mpi_hours AS mpi_hours,
           cut * io_hours AS io_hours, cut * lbst_hours AS lbst_hours,
           partial, diagnosed, finding, finding_text, finding_s, command, ipm_version, path,
           idle + cut * coalesce(settled.waste_hours - settled.idle_hours, settled.mpi_hours + settled.io_hours + settled.lbst_hours)
               AS waste_hours,
           recorded_ranks, absent,
           cut * coalesce(settled.useful_hours, settled.calc_hours) AS useful_hours,
           idle AS idle_hours, greatest(share - held - idle, 0) AS unseen_hours,
           state, partition, step, array_task, gpus, memory_bytes, rank_memory_bytes, mpi
    FROM settled;

CREATE VIEW sizes AS
    SELECT job, entry.call, entry.size, entry.count, entry.bytes, entry.seconds,
           cut * entry.seconds * coalesce(used_cores, cores - ranks + recorded) / recorded / 3600 AS core_hours
    FROM (SELECT job, cut, cores, used_cores, ranks, coalesce(recorded_ranks, ranks) AS recorded, unnest(calls) AS entry
          FROM settled);

CREATE VIEW calls AS
    SELECT job, call, sum(count) AS count, sum(bytes) AS bytes, sum(seconds) AS seconds, sum(core_hours) AS core_hours
    FROM sizes GROUP BY job, call;

CREATE VIEW causes AS
    SELECT job, entry.cause, cut * entry.hours AS core_hours
    FROM (SELECT job, cut, unnest(causes) AS entry FROM settled) WHERE entry.cause <> 'idle_cores'
    UNION ALL SELECT job, 'idle_cores', idle FROM settled WHERE idle > 0;

CREATE VIEW libraries AS
    SELECT job, entry.library, cut * entry.own_hours AS own_hours, cut * entry.call_hours AS call_hours
    FROM (SELECT job, cut, unnest(libraries) AS entry FROM settled);

CREATE VIEW charges AS
    SELECT job_id, shown_id, username, allocation, partition, state, strftime(start, '%Y-%m') AS month, start, finish,
           elapsed_s, cpus, gpus, charged.charged_hours, billing * elapsed_s / 3600 AS billing_hours,
           coalesce(least(seen / nullif(families.charged_hours, 0), (seen > 0)::INT) * charged.charged_hours, 0) AS profiled_hours
    FROM charged JOIN families USING (family)
        LEFT JOIN (SELECT family, sum(held + idle) AS seen FROM settled GROUP BY 1) USING (family);
