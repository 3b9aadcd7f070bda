/* ipm-recover: the one reader of spool files. `ipm recover`, `ipm top` and `ipm run` call it. It is C so that it
 * shares the library's writer, and so that a scheduler's epilog can run it on nodes without Python. */
#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/paths.h"
#include "collect/recover/partial_profile.h"
#include "collect/recover/settings_listing.h"

static const char USAGE[] =
    "usage: ipm-recover [--job COOKIE] [--ended EPOCH_SECONDS] SPOOL...\n"
    "       ipm-recover --list SPOOL...\n"
    "       ipm-recover --gather [--job COOKIE] SPOOL DEST\n"
    "       ipm-recover --copy SPOOL DEST\n"
    "       ipm-recover --name [--job COOKIE] SPOOL...\n"
    "       ipm-recover --settings [--since EPOCH_SECONDS]\n\n"
    "Prints the profile of the newest job whose spools or parts are in the folders, or of the one named.\n"
    "--list prints the jobs' cookies, oldest first. --gather moves the files of dead ranks to DEST.\n"
    "For `ipm`, --copy copies the files of living ranks too, --name prints the profile's usual file name,\n"
    "and --settings how the library reads IPM_*.";

static void list_jobs(struct spool_files all) {
  for (size_t at = 0; at < all.count; at += job_at(all, at).count) puts(all.files[at].cookie);
}

static void gather(struct spool_files all, const char *cookie, const char *folder) {
  size_t failures = 0;
  for (const struct spool_file *file = all.files; file && file < all.files + all.count; file++) {
    if ((cookie && strcmp(cookie, file->cookie) != 0) || rank_is_alive(file)) continue;
    if (ipm_make_folders(folder) && move_spool_file(file, folder)) continue;
    fprintf(stderr, "cannot move %s to %s: %s\n", file->path, folder, strerror(errno));
    failures++;
  }
  if (failures) errx(2, "%zu spool files stay where they were", failures);
}

static void copy(struct spool_files all, const char *folder) {
  char living[PATH_MAX];
  if (snprintf(living, sizeof living, "%s/" LIVING_FOLDER, folder) >= PATH_MAX) errx(2, "%s is too long", folder);
  for (const struct spool_file *file = all.files; file && file < all.files + all.count; file++) {
    const char *target = rank_is_alive(file) ? living : folder;
    if (!ipm_make_folders(target) || !copy_spool_file(file, target))
      errx(2, "cannot copy %s to %s: %s", file->path, target, strerror(errno));
  }
}

static struct spool_files choose_job(struct spool_files all, const char *cookie, const char *folder) {
  struct spool_files chosen = {0};
  size_t jobs = 0;
  for (size_t at = 0; at < all.count; at += job_at(all, at).count, jobs++)
    if (!cookie || strcmp(cookie, all.files[at].cookie) == 0) chosen = job_at(all, at);
  if (!jobs)
    errx(2, "%s holds no spool files; a job that ends cleanly leaves none, and `ipm top --job ID` sees other nodes",
         folder);
  if (!chosen.count) errx(2, "%s holds no spool files of job %s", folder, cookie);
  if (jobs > 1 && !cookie)
    fprintf(stderr, "%s holds %zu jobs; this is the newest, %s, and --job picks another\n", folder, jobs,
            chosen.files[0].cookie);
  return chosen;
}

enum action { RECOVER, LIST, GATHER, COPY, NAME, SETTINGS, HELP };

struct request {
  int action;
  const char *cookie;
  double time; /* of --ended or --since */
};

static struct request read_options(int argc, char **argv) {
  static struct request request;
  static const struct option options[] = {{"job", required_argument, NULL, 'j'},
                                          {"ended", required_argument, NULL, 't'},
                                          {"since", required_argument, NULL, 't'},
                                          {"list", no_argument, &request.action, LIST},
                                          {"gather", no_argument, &request.action, GATHER},
                                          {"copy", no_argument, &request.action, COPY},
                                          {"name", no_argument, &request.action, NAME},
                                          {"settings", no_argument, &request.action, SETTINGS},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
  for (int option, at; (option = getopt_long(argc, argv, "h", options, &at)) != -1;) {
    char *rest = "";
    if (option == '?') exit(2);
    if (option == 'h') return (struct request){.action = HELP};
    if (option == 'j') request.cookie = optarg;
    if (option == 't') request.time = strtod(optarg, &rest);
    if (*rest || !(request.time >= 0 && request.time < 1e10))
      errx(2, "--%s needs seconds since 1970, not %s", options[at].name, optarg);
  }
  return request;
}

static bool has_destination(int action) { return action == GATHER || action == COPY; }

static void act_on_spools(struct request request, char **folders, int count) {
  /* On most nodes of most jobs nothing is left to gather. */
  bool is_transfer = has_destination(request.action);
  if (is_transfer && access(folders[0], F_OK) != 0 && errno == ENOENT) return;
  struct spool_files all = find_spool_files(folders, is_transfer ? 1 : count, !is_transfer);
  if (request.action == LIST) list_jobs(all);
  if (request.action == GATHER) gather(all, request.cookie, folders[1]);
  if (request.action == COPY) copy(all, folders[1]);
  if (request.action == NAME) print_profile_name(choose_job(all, request.cookie, folders[0]));
  if (request.action == RECOVER)
    write_recovered_profile(choose_job(all, request.cookie, folders[0]), (uint64_t)(request.time * 1e9));
  free_spool_files(all);
}

int main(int argc, char **argv) {
  struct request request = read_options(argc, argv);
  int folders = argc - optind;
  if (request.action == HELP) {
    puts(USAGE);
  } else if (request.action == SETTINGS) {
    list_settings(request.time > 0 ? (time_t)request.time : time(NULL));
  } else if (folders < 1 || (has_destination(request.action) && folders != 2)) {
    fprintf(stderr, "%s\n", USAGE);
    return 2;
  } else {
    act_on_spools(request, argv + optind, folders);
  }
  return 0;
}
