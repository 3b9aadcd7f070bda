#include "base/messages.h"

#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/base.h"

static struct stat original;
static bool original_is_known;

__attribute__((constructor)) static void note_standard_error(void) {
  IPM_KEEP_ERRNO();
  if (!original_is_known && fstat(STDERR_FILENO, &original) != 0) original.st_ino = 0;
  original_is_known = true;
}

static bool standard_error_is_safe(void) {
  struct stat now;
  note_standard_error(); /* another library's constructor may start MPI before ours has run */
  return fstat(STDERR_FILENO, &now) == 0 && now.st_dev == original.st_dev && now.st_ino == original.st_ino;
}

/* A closed pipe or a file at its size limit answers with a signal that would end the program. */
static void write_without_signals(const char *text, size_t length) {
  static const int deadly[] = {SIGPIPE, SIGXFSZ};
  sigset_t blocked, mask, before;
  sigemptyset(&blocked);
  for (size_t at = 0; at < IPM_LENGTH(deadly); at++) sigaddset(&blocked, deadly[at]);
  pthread_sigmask(SIG_BLOCK, &blocked, &mask);
  sigpending(&before);
  while (length) {
    ssize_t written = write(STDERR_FILENO, text, length);
    if (written < 0 && errno == EINTR) continue;
    if (written <= 0) break;
    text += written;
    length -= written;
  }
  for (size_t at = 0; at < IPM_LENGTH(deadly); at++)
    if (sigismember(&before, deadly[at])) sigdelset(&blocked, deadly[at]);
  if (length) sigtimedwait(&blocked, NULL, &(struct timespec){0, 0});
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

void ipm_say(char *text) {
  IPM_KEEP_ERRNO();
  for (char *at = text; *at; at++)
    if (((unsigned char)*at < ' ' && *at != '\n') || *at == 0x7f) *at = '?';
  if (standard_error_is_safe()) write_without_signals(text, strlen(text));
}

void ipm_warn(const char *format, ...) {
  char line[3 * PATH_MAX] = "IPM: ";
  size_t start = strlen(line);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line + start, sizeof line - start - 1, format, arguments);
  va_end(arguments);
  stpcpy(strchr(line, '\0'), "\n");
  ipm_say(line);
}

bool ipm_launched_as_rank_zero(void) {
  static const char names[][24] = {"PMIX_RANK", "PMI_RANK", "OMPI_COMM_WORLD_RANK", "SLURM_PROCID"};
  for (size_t at = 0; at < IPM_LENGTH(names); at++) {
    const char *rank = getenv(names[at]);
    if (rank) return strcmp(rank, "0") == 0;
  }
  return true;
}
