#include "modules/mpi/backend/start_and_end.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>

#include "modules/mpi/backend/merge.h"
#include "modules/mpi/backend/wrapper.h"
#include "modules/mpi/pcontrol.h"
#include "runtime/life_cycle.h"

static bool is_begun, world_is_open, awaits_exit;
static int open_sessions;

/* These calls lie outside the wall time, but what MPI calls inside them must still be told apart. */
static void enter_untimed(struct ipm_call *call) {
  ipm_set(&call->thread->now.call_word, call->call_word);
  ipm_thread_does(call->thread, IPM_IN_CALL);
}

static void leave_untimed(struct ipm_call *call) {
  ipm_thread_does(call->thread, IPM_IN_PROFILER);
  ipm_call_finish_untimed(call);
}

static void describe(MPI_Group world) {
  static char library[MPI_MAX_LIBRARY_VERSION_STRING + 8192]; /* the MPI that runs may be newer than its header */
  int rank = 0, ranks = 1, length;
  REAL(MPI_Group_rank)(world, &rank);
  REAL(MPI_Group_size)(world, &ranks);
  REAL(MPI_Get_library_version)(library, &length);
  library[strcspn(library, ",\n")] = '\0';
  for (char *tab = library; (tab = strchr(tab, '\t'));) *tab = ' ';
  ipm_job_describe(rank, ranks, library);
  ranks_start(world);
}

static void begin(uint64_t started) {
  ipm_job_begin(ipm_growth(started, ipm_ticks()));
  is_begun = true;
  awaits_exit = false;
}

static void stop_recording(void) {
  ipm_job_end();
  ranks_end();
  ipm_handles_drain(&known_types, NULL);
  is_begun = false;
}

/* A forked child that finalises MPI is no rank. */
static void end(void) {
  if (!is_begun || ipm_state() == IPM_OFF) return;
  IPM_KEEP_ERRNO();
  stop_recording();
  merge_and_write();
}

static int copy_nothing(MPI_Comm comm, int key, void *extra, void *value, void *copy, int *is_copied) {
  (void)comm, (void)key, (void)extra, (void)value, (void)copy;
  *is_copied = 0;
  return MPI_SUCCESS;
}

static int end_on_delete(MPI_Comm comm, int key, void *value, void *extra) {
  (void)comm, (void)key, (void)value, (void)extra;
  end();
  return MPI_SUCCESS;
}

/* MPI_Finalize deletes MPI_COMM_SELF's attributes last to first while MPI still works, so this one ends the
 * profile after the program's own callbacks. */
static void end_inside_finalize(void) {
  int key;
  if (REAL(MPI_Comm_create_keyval)(copy_nothing, end_on_delete, &key, NULL) != MPI_SUCCESS) return;
  REAL(MPI_Comm_set_attr)(MPI_COMM_SELF, key, NULL);
  REAL(MPI_Comm_free_keyval)(&key);
}

static void start_world(uint64_t started) {
  IPM_KEEP_ERRNO();
  MPI_Group world;
  MPI_Comm parent, private;
  int level = MPI_THREAD_MULTIPLE;
  REAL(MPI_Query_thread)(&level);
  if (!is_begun && REAL(MPI_Comm_group)(MPI_COMM_WORLD, &world) == MPI_SUCCESS) describe(world);
  if (!open_sessions) threads_may_contend = level == MPI_THREAD_MULTIPLE;
  REAL(MPI_Comm_get_parent)(&parent);
  if (!merge_is_joined() && REAL(MPI_Comm_dup)(MPI_COMM_WORLD, &private) == MPI_SUCCESS)
    merge_join(private, parent != MPI_COMM_NULL);
  end_inside_finalize();
  renew_comm(MPI_COMM_WORLD);
  renew_comm(MPI_COMM_SELF);
  world_is_open = true;
  if (!is_begun) begin(started);
}

/* After a session's end has written a profile, a new start goes on recording. */
static bool enter_start(struct ipm_call *call, enum ipm_call_id id, struct ipm_caller caller) {
  if (ipm_state() == IPM_FINISHED) ipm_job_reopen();
  if (!ipm_call_enter(call, id, caller)) return false;
  IPM_KEEP_ERRNO();
  ipm_job_prepare();
  enter_untimed(call);
  return true;
}

static int leave_init(struct ipm_call *call, uint64_t started, int error) {
  if (error == MPI_SUCCESS) start_world(started);
  call->mode &= ~IPM_MUTED;
  leave_untimed(call);
  return error;
}

int wrap_MPI_Init(int *argc, char ***argv) {
  struct ipm_call call;
  if (!enter_start(&call, IPM_CALL_MPI_Init, IPM_CALLER)) return REAL(MPI_Init)(argc, argv);
  uint64_t started = ipm_ticks();
  return leave_init(&call, started, REAL(MPI_Init)(argc, argv));
}

int wrap_MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
  struct ipm_call call;
  if (!enter_start(&call, IPM_CALL_MPI_Init_thread, IPM_CALLER))
    return REAL(MPI_Init_thread)(argc, argv, required, provided);
  uint64_t started = ipm_ticks();
  return leave_init(&call, started, REAL(MPI_Init_thread)(argc, argv, required, provided));
}

static void close_own_session(void);

int wrap_MPI_Finalize(void) {
  struct ipm_call call;
  ipm_call_count(IPM_CALL_MPI_Finalize, IPM_CALLER); /* first, since the profile is written before it returns */
  if (!ipm_call_enter(&call, IPM_CALL_MPI_Finalize, IPM_CALLER)) return REAL(MPI_Finalize)();
  call.mode |= IPM_MUTED;
  enter_untimed(&call);
  /* While a session is open, MPICH puts off the callbacks. */
  if (open_sessions) end();
  close_own_session();
  int error = REAL(MPI_Finalize)();
  world_is_open = false;
  leave_untimed(&call);
  return error;
}

IPM_LEAVES_NO_LABEL int wrap_MPI_Pcontrol(int level, ...) {
  va_list rest;
  va_start(rest, level);
  struct ipm_maybe_label labels[2] = {{NULL, 0}, {NULL, 0}};
  for (size_t at = 0; at < IPM_LENGTH(labels); at++) labels[at].text = va_arg(rest, const char *);
  va_end(rest);
  ipm_pcontrol_obey(level, labels, IPM_CALLER);
  return MPI_SUCCESS;
}

#ifdef HAS_SESSIONS

static pthread_mutex_t sessions_mutex = PTHREAD_MUTEX_INITIALIZER;
static MPI_Session own_session; /* keeps the world's group and the private communicator alive */
static bool has_own_session;

static void close_own_session(void) {
  if (!has_own_session) return;
  end();
  REAL(MPI_Session_finalize)(&own_session);
  has_own_session = false;
}

static void write_alone(void) {
  if (awaits_exit && ipm_state() == IPM_FINISHED) merge_and_write();
}

static void start_first_session(uint64_t started) {
  MPI_Group world;
  has_own_session = REAL(MPI_Session_init)(MPI_INFO_NULL, MPI_ERRORS_RETURN, &own_session) == MPI_SUCCESS;
  if (!has_own_session || REAL(MPI_Group_from_session_pset)(own_session, "mpi://WORLD", &world) != MPI_SUCCESS) return;
  describe(world);
  begin(started);
}

int wrap_MPI_Session_init(MPI_Info info, MPI_Errhandler errhandler, MPI_Session *session) {
  struct ipm_call call;
  if (!enter_start(&call, IPM_CALL_MPI_Session_init, IPM_CALLER))
    return REAL(MPI_Session_init)(info, errhandler, session);
  uint64_t started = ipm_ticks();
  int error = REAL(MPI_Session_init)(info, errhandler, session);
  if (error == MPI_SUCCESS) {
    IPM_KEEP_ERRNO();
    pthread_mutex_lock(&sessions_mutex);
    open_sessions++;
    threads_may_contend = true;
    if (!is_begun) start_first_session(started);
    pthread_mutex_unlock(&sessions_mutex);
  }
  leave_untimed(&call);
  return error;
}

void join_through(MPI_Comm comm) {
  static atomic_flag is_joining = ATOMIC_FLAG_INIT;
  const struct ranks *ranks = known_comm(comm);
  if (!has_own_session || !ranks || ranks->size != ipm_this_rank->ranks || merge_is_joined()) return;
  if (atomic_flag_test_and_set(&is_joining)) return;
  IPM_KEEP_ERRNO();
  MPI_Group world;
  MPI_Comm private;
  if (REAL(MPI_Group_from_session_pset)(own_session, "mpi://WORLD", &world) == MPI_SUCCESS) {
    if (REAL(MPI_Comm_create_from_group)(world, "org.ipm.merge", MPI_INFO_NULL, MPI_ERRORS_RETURN, &private) ==
        MPI_SUCCESS)
      merge_join(private, false);
    REAL(MPI_Group_free)(&world);
  }
  atomic_flag_clear(&is_joining);
}

/* A rank that never met the others waits with its profile until it exits, in case it meets them later. */
static void end_last_session(void) {
  static bool exit_is_hooked;
  IPM_KEEP_ERRNO();
  awaits_exit = is_begun && !merge_is_joined();
  if (awaits_exit) stop_recording();
  if (awaits_exit && !exit_is_hooked) exit_is_hooked = atexit(write_alone) == 0;
  close_own_session();
}

int wrap_MPI_Session_finalize(MPI_Session *session) {
  struct ipm_call call;
  ipm_call_count(IPM_CALL_MPI_Session_finalize, IPM_CALLER);
  if (!ipm_call_enter(&call, IPM_CALL_MPI_Session_finalize, IPM_CALLER)) return REAL(MPI_Session_finalize)(session);
  call.mode |= IPM_MUTED;
  enter_untimed(&call);
  int error = REAL(MPI_Session_finalize)(session);
  pthread_mutex_lock(&sessions_mutex);
  if (error == MPI_SUCCESS && --open_sessions == 0 && !world_is_open) end_last_session();
  pthread_mutex_unlock(&sessions_mutex);
  leave_untimed(&call);
  return error;
}

#else

static void close_own_session(void) {}

#endif
