#include "modules/mpi/backend/start_and_end.h"

#include <pthread.h>
#include <stdarg.h>

#include "modules/mpi/backend/channel.h"
#include "modules/mpi/backend/clean_up.h"
#include "modules/mpi/backend/requests.h"

/* What the program has open of MPI. The wall time runs while it has anything. */
static bool world_is_open;
static int open_sessions;
static pthread_mutex_t opening_mutex = PTHREAD_MUTEX_INITIALIZER;

static bool is_running(void) { return ipm_is_running(ipm_state()); }

static void report_start(const struct ipm_channel *channel, bool is_spawned, uint64_t since) {
  static char library[MPI_MAX_LIBRARY_VERSION_STRING + 8192]; /* the MPI that runs may be newer than its header */
  int length;
  REAL(MPI_Get_library_version)(library, &length);
  library[strcspn(library, ",\n")] = '\0';
  for (char *tab = library; (tab = strchr(tab, '\t'));) *tab = ' ';
  ipm_mpi_started(&(struct ipm_mpi_world){own_world_rank, world_size, library, is_spawned}, channel, since);
}

/* A forked child that finalises MPI is no rank, and is not running. */
static void end(bool may_start_again) {
  if (!is_running()) return;
  IPM_KEEP_ERRNO();
  ipm_mpi_ending(may_start_again);
  ranks_end();
  ipm_handles_drain(&known_types, NULL);
}

static void end_for_good(void) { end(false); }

static void start_world(uint64_t since) {
  IPM_KEEP_ERRNO();
  MPI_Group world;
  MPI_Comm parent;
  int level = MPI_THREAD_MULTIPLE;
  pthread_mutex_lock(&opening_mutex);
  REAL(MPI_Query_thread)(&level);
  if (!open_sessions) threads_may_contend = level == MPI_THREAD_MULTIPLE;
  if (!is_running() && REAL(MPI_Comm_group)(MPI_COMM_WORLD, &world) == MPI_SUCCESS) ranks_start(world);
  renew_comm(MPI_COMM_WORLD);
  renew_comm(MPI_COMM_SELF);
  end_inside_finalize(end_for_good);
  REAL(MPI_Comm_get_parent)(&parent);
  if (!channel_is_open()) report_start(open_channel(MPI_COMM_WORLD, false), parent != MPI_COMM_NULL, since);
  world_is_open = true;
  pthread_mutex_unlock(&opening_mutex);
}

/* The value of `real_call`, which starts MPI; `start` is what IPM does if it succeeds. */
#define STARTING(name, real_call, start)                         \
  __extension__({                                                \
    uint64_t since = ipm_mpi_before_start();                     \
    int error = (real_call);                                     \
    if (since && error == MPI_SUCCESS) (start)(since);           \
    if (since) ipm_mpi_after_start(IPM_CALL_##name, IPM_CALLER); \
    error;                                                       \
  })

int wrap_MPI_Init(int *argc, char ***argv) { return STARTING(MPI_Init, REAL(MPI_Init)(argc, argv), start_world); }

int wrap_MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
  return STARTING(MPI_Init_thread, REAL(MPI_Init_thread)(argc, argv, required, provided), start_world);
}

/* A call that ends MPI counts first, since the profile is written before it returns. It has no time, but what MPI calls
 * inside it must still be told from the program's callbacks. */
static bool enter_end(struct ipm_call *call, enum ipm_call_id id, struct ipm_caller caller) {
  if (!is_running()) return false;
  ipm_call_count(id, caller);
  if (!ipm_call_enter(call, id, caller)) return false;
  call->mode |= IPM_MUTED;
  ipm_set(&call->thread->now.call_word, call->call_word);
  ipm_thread_does(call->thread, IPM_IN_CALL);
  return true;
}

static int leave_end(struct ipm_call *call, int error) {
  ipm_thread_does(call->thread, IPM_IN_PROFILER);
  ipm_call_finish_untimed(call);
  return error;
}

static void close_own_session(void);

int wrap_MPI_Finalize(void) {
  struct ipm_call call;
  if (!enter_end(&call, IPM_CALL_MPI_Finalize, IPM_CALLER)) return REAL(MPI_Finalize)();
  if (open_sessions) end(false); /* while a session is open, MPICH puts off the callbacks */
  close_own_session();
  ipm_mpi_finalizing();
  is_finalizing = true;
  int error = REAL(MPI_Finalize)();
  world_is_open = is_finalizing = false;
  if (error == MPI_SUCCESS) ipm_mpi_finalized();
  return leave_end(&call, error);
}

int wrap_MPI_Pcontrol(int level, ...) {
  va_list rest;
  va_start(rest, level);
  struct ipm_maybe_label labels[2] = {{NULL, 0}, {NULL, 0}};
  for (size_t at = 0; at < IPM_LENGTH(labels); at++) labels[at].text = va_arg(rest, const char *);
  va_end(rest);
  ipm_pcontrol_obey(level, labels, IPM_CALLER);
  ipm_pcontrol_leave_no_label();
  return MPI_SUCCESS;
}

#ifdef HAS_SESSIONS

static MPI_Session own_session; /* keeps the world's group and the private communicator alive */
static bool has_own_session;

static void close_own_session(void) {
  if (!has_own_session) return;
  end(false);
  REAL(MPI_Session_finalize)(&own_session);
  has_own_session = false;
}

static void start_first_session(uint64_t since) {
  MPI_Group world;
  has_own_session = REAL(MPI_Session_init)(MPI_INFO_NULL, MPI_ERRORS_RETURN, &own_session) == MPI_SUCCESS;
  if (!has_own_session || REAL(MPI_Group_from_session_pset)(own_session, "mpi://WORLD", &world) != MPI_SUCCESS) return;
  ranks_start(world);
  report_start(NULL, false, since);
}

static void start_session(uint64_t since) {
  IPM_KEEP_ERRNO();
  pthread_mutex_lock(&opening_mutex);
  open_sessions++;
  threads_may_contend = true;
  if (!is_running()) start_first_session(since);
  pthread_mutex_unlock(&opening_mutex);
}

int wrap_MPI_Session_init(MPI_Info info, MPI_Errhandler errhandler, MPI_Session *session) {
  return STARTING(MPI_Session_init, REAL(MPI_Session_init)(info, errhandler, session), start_session);
}

void join_through(MPI_Comm comm) {
  static atomic_flag is_joining = ATOMIC_FLAG_INIT;
  const struct ranks *ranks = known_comm(comm);
  if (!has_own_session || !ranks || ranks->size != world_size || channel_is_open()) return;
  if (atomic_flag_test_and_set(&is_joining)) return;
  IPM_KEEP_ERRNO();
  report_start(open_channel(comm, true), false, 0);
  atomic_flag_clear(&is_joining);
}

int wrap_MPI_Session_finalize(MPI_Session *session) {
  struct ipm_call call;
  if (!enter_end(&call, IPM_CALL_MPI_Session_finalize, IPM_CALLER)) return REAL(MPI_Session_finalize)(session);
  int error = REAL(MPI_Session_finalize)(session);
  IPM_KEEP_ERRNO();
  pthread_mutex_lock(&opening_mutex);
  if (error == MPI_SUCCESS && --open_sessions == 0 && !world_is_open) {
    end(true);
    close_own_session();
  }
  pthread_mutex_unlock(&opening_mutex);
  return leave_end(&call, error);
}

#else

static void close_own_session(void) {}

#endif
