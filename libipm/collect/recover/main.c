/* ipm-recover: the one reader of spool files. `ipm recover`, `ipm top` and `ipm run` call it. It is C so that it
 * shares the library's writer, and so that a scheduler's epilog can run it on nodes without Python. */
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/paths.h"
#include "collect/recover/failure.h"
#include "collect/recover/partial_profile.h"

static const char USAGE[] =
    "usage: ipm-recover [--job COOKIE] [--ended EPOCH_SECONDS] SPOOL...\n"
    "       ipm-recover --list SPOOL...\n"
    "       ipm-recover --gather [--job COOKIE] SPOOL DEST\n\n"
    "Prints the partial profile of the newest job in the spool folders, or of the one named.\n"
    "--list prints the jobs' cookies, oldest first. --gather moves the files of dead ranks to DEST.";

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
  if (failures) FAIL("%zu spool files stay where they were", failures);
}

static void recover(struct spool_files all, const char *cookie, double ended, const char *folder) {
  struct spool_files chosen = {0};
  size_t jobs = 0;
  for (size_t at = 0; at < all.count; at += job_at(all, at).count, jobs++)
    if (!cookie || strcmp(cookie, all.files[at].cookie) == 0) chosen = job_at(all, at);
  if (!jobs) FAIL("%s holds no spool files; a job that ends cleanly leaves none", folder);
  if (!chosen.count) FAIL("%s holds no spool files of job %s", folder, cookie);
  if (jobs > 1 && !cookie)
    fprintf(stderr, "%s holds %zu jobs; this is the newest, %s, and --job picks another\n", folder, jobs,
            chosen.files[0].cookie);
  write_recovered_profile(chosen, (uint64_t)(ended * 1e9));
}

int main(int argc, char **argv) {
  static const struct option options[] = {
      {"job", required_argument, NULL, 'j'}, {"ended", required_argument, NULL, 'e'}, {"list", no_argument, NULL, 'l'},
      {"gather", no_argument, NULL, 'g'},    {"help", no_argument, NULL, 'h'},        {0}};
  const char *cookie = NULL;
  double ended = 0;
  int action = 'r';
  for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
    char *rest = "";
    if (option == '?') return 2;
    if (option == 'h') return puts(USAGE), 0;
    if (option == 'j') cookie = optarg;
    if (option == 'e') ended = strtod(optarg, &rest);
    if (option == 'l' || option == 'g') action = option;
    if (*rest || !(ended >= 0 && ended < 1e10)) FAIL("--ended needs seconds since 1970, not %s", optarg);
  }
  int folders = argc - optind;
  if (folders < 1 || (action == 'g' && folders != 2)) return fprintf(stderr, "%s\n", USAGE), 2;
  /* On most nodes of most jobs nothing is left to gather. */
  if (action == 'g' && access(argv[optind], F_OK) != 0 && errno == ENOENT) return 0;

  struct spool_files all = find_spool_files(argv + optind, action == 'g' ? 1 : folders);
  if (action == 'l') list_jobs(all);
  if (action == 'g') gather(all, cookie, argv[optind + 1]);
  if (action == 'r') recover(all, cookie, ended, argv[optind]);
  free_spool_files(all);
  return 0;
}
