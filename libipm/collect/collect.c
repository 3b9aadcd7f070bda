#include "collect/collect.h"

#include <sys/mman.h>

#include "base/messages.h"
#include "collect/compression.h"
#include "collect/hosts.h"
#include "collect/meeting.h"
#include "collect/merge.h"
#include "collect/part.h"
#include "collect/roll_call.h"
#include "runtime/life_cycle.h"
#include "runtime/process.h"
#include "runtime/threads.h"
#include "store/spool.h"

enum { LEAST_RANKS_FOR_PARALLEL = 1024 };

static struct ipm_party party;

static struct ipm_choices own_choices(struct ipm_identity identity, bool needs_user) {
  if (needs_user) ipm_identity_name_user(&identity);
  const struct ipm_settings *settings = ipm_settings();
  bool is_large = ipm_this_rank->ranks >= LEAST_RANKS_FOR_PARALLEL;
  bool in_parallel = settings->writer == IPM_WRITER_BY_SIZE ? is_large : settings->writer == IPM_PARALLEL_WRITER;
  return (struct ipm_choices){identity, settings->log, settings->report, in_parallel, settings->compresses};
}

/* The sum over this rank's subtree. */
static int sum_up(int own) {
  for (int at = 0, of_child; at < party.tree.child_count; at++)
    if (ipm_tree_receive(&party.tree, &party.tree.children[at], &of_child, sizeof of_child)) own += of_child;
  if (!party.tree.is_root) ipm_tree_send(&party.tree, &party.tree.parent, &own, sizeof own);
  return own;
}

static void hear_choices(void) {
  if (!party.tree.is_root) ipm_tree_receive(&party.tree, &party.tree.parent, &party.choices, sizeof party.choices);
  ipm_tree_tell(&party.tree, &party.choices, sizeof party.choices);
}

/* A file is gzip throughout, or not at all. */
static void agree_on_compression(void) {
  if (!party.choices.compresses) return;
  bool is_ready = ipm_compression_start();
  int failures = sum_up(!is_ready);
  if (party.tree.is_root && failures) {
    ipm_warn(
        "IPM_COMPRESS: %d of %d ranks cannot load libz.so.1, or define its functions themselves, so the profile is "
        "not compressed",
        failures, ipm_this_rank->ranks);
    party.choices.compresses = false;
  }
  hear_choices();
  party.choices.compresses &= is_ready; /* for a rank that has lost its link, and so is in no file */
}

static void warn_of_missing_spools(int own_error) {
  int failures = sum_up(own_error != 0);
  if (party.tree.is_root && failures)
    ipm_warn("%d of %d ranks have no spool, so a crash would lose their part of the profile (IPM_SPOOL=%s: %s)",
             failures, ipm_this_rank->ranks, ipm_settings()->spool,
             own_error ? strerror(own_error) : "not usable on every host");
}

void ipm_collect_join(const struct ipm_channel *channel, bool (*is_present)(int rank), bool is_spawned) {
  static struct ipm_identity identity; /* stays for a later session, whose profile so replaces the earlier one */
  int rank = ipm_this_rank->rank, ranks = ipm_this_rank->ranks, absent_before = 0;
  party.absent.count = 0;
  party.is_spawned = is_spawned;
  if ((is_present && !ipm_roll_call(channel, rank, ranks, is_present, &party.absent)) ||
      !channel->make_private(party.absent)) {
    ipm_collect_start_alone(0);
    return;
  }
  while (absent_before < party.absent.count && party.absent.ranks[absent_before] < rank) absent_before++;
  party.tree = ipm_tree_new(channel, rank - absent_before, ranks - party.absent.count);
  if (party.tree.is_root) ipm_life_take_lead();
  if (!identity.cookie[0]) identity = ipm_identity_new(0);
  party.choices = own_choices(identity, party.tree.is_root);
  hear_choices();
  agree_on_compression();
  warn_of_missing_spools(ipm_life_name_job(&party.choices.identity));
}

void ipm_collect_start_alone(uint64_t launchers_name) {
  if (ipm_this_rank->rank == 0) ipm_life_take_lead();
  bool has_name = ipm_this_rank->job.cookie[0];
  if (!has_name && !launchers_name && ipm_settings()->merges_by_files && ipm_life_leads() && ipm_this_rank->ranks > 1)
    ipm_warn("IPM_MERGE=files: this launcher gives the job no name, so each rank's part will be a profile of its own");
  party.choices = own_choices(has_name ? ipm_this_rank->job : ipm_identity_new(launchers_name), ipm_life_leads());
  int error = ipm_life_name_job(&party.choices.identity);
  if (error && ipm_settings()->merges_by_files && ipm_life_leads())
    ipm_warn("rank 0 has no spool, so a crash would lose its part of the profile (IPM_SPOOL=%s: %s)",
             ipm_settings()->spool, strerror(error));
}

bool ipm_collect_is_joined(void) { return party.tree.channel != NULL; }

void ipm_collect_announce(void) {
  if (ipm_collect_is_joined()) ipm_meeting_announce(&party.tree);
}

/* Returns the folder that holds this rank's records from now on, or NULL. */
static const char *leave_records(const struct ipm_store_header *store, bool spool_will_do) {
  bool is_wanted = party.choices.log != IPM_NONE, is_in_spool = spool_will_do && ipm_spool_exists();
  const char *folder = !is_wanted ? NULL : is_in_spool ? ipm_settings()->spool : ipm_part_write(store);
  ipm_life_finish(is_wanted && (is_in_spool || !folder));
  return folder;
}

/* `ipm run` joins the parts and removes them, so advice would be stale by the time that it is read. */
static void leave_part(const struct ipm_store_header *store) {
  const char *folder = leave_records(store, false);
  if (folder && ipm_life_leads() && party.choices.report != IPM_NONE && !ipm_settings()->is_under_ipm_run)
    ipm_warn("each rank leaves its part of the profile, and `ipm recover %s` joins them", folder);
}

static void give_up(const struct ipm_store_header *store, const char *trouble) {
  const char *folder = leave_records(store, true);
  if (trouble && folder) ipm_warn("%s; `ipm recover %s` joins what the ranks have left", trouble, folder);
  if (trouble && !folder) ipm_warn("%s", trouble);
}

static void merge(const struct ipm_store_header *store) {
  struct ipm_outcome outcome = ipm_merge(&party, store);
  if (outcome.lacks_ranks)
    give_up(store, outcome.trouble);
  else
    ipm_life_finish(!outcome.is_written && party.choices.log != IPM_NONE);
}

static void miss_merge(const struct ipm_store_header *store) {
  give_up(store, "a clean-up callback failed in MPI_Finalize, so this rank missed the merge");
}

/* Another thread may yet finish a call, and a task's sums would then differ from its rows. */
static void with_still_store(void (*action)(const struct ipm_store_header *store)) {
  struct ipm_store_header *copy = ipm_several_threads_have_recorded() ? ipm_store_copy() : NULL;
  action(copy ? copy : ipm_store);
  if (copy) munmap(copy, ipm_get(&copy->used_bytes));
}

/* Its profile needs a name that no other rank's has. */
static void stand_alone(void) {
  bool is_whole_job = ipm_this_rank->ranks == 1;
  party = (struct ipm_party){.tree = ipm_tree_new(NULL, 0, 1), .is_spawned = party.is_spawned};
  party.choices = own_choices(is_whole_job ? ipm_this_rank->job : ipm_identity_new(0), true);
  agree_on_compression();
  ipm_life_name_job(&party.choices.identity);
}

void ipm_collect_end(void) {
  if (ipm_settings()->merges_by_files) {
    with_still_store(leave_part);
    return;
  }
  if (!ipm_collect_is_joined()) stand_alone();
  ipm_meeting_attend(&party.tree);
  ipm_life_count_hosts(ipm_count_hosts(&party.tree, ipm_this_rank->host));
  with_still_store(merge);
  if (ipm_collect_is_joined()) party.tree.channel->close();
  party.tree.channel = NULL;
}

void ipm_collect_end_late(void) {
  party.tree.channel = NULL;
  with_still_store(ipm_settings()->merges_by_files ? leave_part : miss_merge);
}
