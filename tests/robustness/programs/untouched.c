/* Shows what a profiler might disturb. A test compares it with a run that has none. */
#include <locale.h>
#include <signal.h>
#include <sys/stat.h>

#include "scenario.h"

static void show_signals(void) {
  sigset_t mask, pending;
  sigprocmask(SIG_BLOCK, NULL, &mask);
  sigpending(&pending);
  for (int number = 1; number <= SIGRTMAX; number++) {
    struct sigaction action = {0};
    sigaction(number, NULL, &action);
    const char *handler = action.sa_handler == SIG_DFL   ? "default"
                          : action.sa_handler == SIG_IGN ? "ignored"
                                                         : "caught";
    printf("%d:%s,%x,%d,%d ", number, handler, action.sa_flags, sigismember(&mask, number),
           sigismember(&pending, number));
  }
}

static void show(const char *when) {
  char folder[4096];
  int variables = 0;
  mode_t mask = umask(0);
  umask(mask);
  for (char **variable = environ; *variable; variable++)
    variables += strncmp(*variable, "IPM_", 4) != 0 && strncmp(*variable, "LD_PRELOAD=", 11) != 0;
  printf("%s: umask %o, in %s, %d variables, %.1f\nsignals: ", when, mask, getcwd(folder, sizeof folder), variables,
         .5);
  show_signals();
  printf("\ndescriptors:");
  for (int fd = 0; fd < 1024; fd++)
    if (fcntl(fd, F_GETFD) >= 0) printf(" %d:%d", fd, fcntl(fd, F_GETFD));
  printf("\n");
}

#define SHOW_ERRNO(call) (errno = EDOM, (void)!(call), printf("errno %d after %s\n", errno, #call))

static void state(void) {
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGPIPE);
  sigprocmask(SIG_BLOCK, &blocked, NULL);
  raise(SIGPIPE);
  show("before");
  start_mpi();
  show("started");
  send_to_self(5000);
  show("grown");
  MPI_Finalize();
  show("ended");
  exit(7);
}

static void errors(void) {
  char text[8];
  int fd, number;
  FILE *stream;
  start_mpi();
  SHOW_ERRNO(open("no/such/file", O_RDONLY));
  SHOW_ERRNO(open((const char *)sizeof(int), O_RDONLY));
  SHOW_ERRNO(fd = open("data", O_WRONLY | O_CREAT, 0666));
  SHOW_ERRNO(write(fd, "12 3", 4));
  SHOW_ERRNO(read(fd, text, 1));
  SHOW_ERRNO(lseek(fd, -9, SEEK_SET));
  SHOW_ERRNO(close(fd));
  SHOW_ERRNO(close(fd));
  SHOW_ERRNO(write(1 << 21, text, 1));
  SHOW_ERRNO(stream = fopen("data", "r"));
  SHOW_ERRNO(fscanf(stream, "%d", &number));
  SHOW_ERRNO(fputc('x', stream));
  SHOW_ERRNO(fread(text, 4, 2, stream));
  SHOW_ERRNO(fclose(stream));
  SHOW_ERRNO(MPI_Pcontrol(1, "region"));
  SHOW_ERRNO(MPI_Pcontrol(-1, (const char *)4096));
  errno = EDOM;
  send_to_self(5000); /* enough for the table and the spool to grow */
  printf("errno %d after many rows\n", errno);
  MPI_Finalize();
}

static void reuse_standard_error(void) {
  close(STDERR_FILENO);
  REQUIRE(create("data") == STDERR_FILENO && write(STDERR_FILENO, "mine", 4) == 4);
}

static void stderr_reused_before_init(void) {
  reuse_standard_error();
  start_mpi();
  MPI_Finalize();
}

static void stderr_reused_after_init(void) {
  start_mpi();
  reuse_standard_error();
  MPI_Finalize();
}

static void stderr_reused_for_a_pipe(void) {
  int ends[2];
  char byte;
  start_mpi();
  REQUIRE(pipe2(ends, O_NONBLOCK) == 0 && dup2(ends[1], STDERR_FILENO) == STDERR_FILENO);
  MPI_Finalize();
  REQUIRE(read(ends[0], &byte, 1) < 0);
}

static void stderr_closed(void) {
  start_mpi();
  close(STDERR_FILENO);
  MPI_Finalize();
}

static void decimal_comma(void) {
  REQUIRE(setlocale(LC_ALL, "de_DE") != NULL);
  start_mpi();
  send_to_self(3);
  MPI_Finalize();
  printf("%.1f\n", .5);
}

int main(int argc, char **argv) {
  SCENARIO(state);
  SCENARIO(errors);
  SCENARIO(stderr_reused_before_init);
  SCENARIO(stderr_reused_after_init);
  SCENARIO(stderr_reused_for_a_pipe);
  SCENARIO(stderr_closed);
  SCENARIO(decimal_comma);
  return 2;
}
