/* Two things move a stream's bytes that no call's result shows. The compiler inlines getc_unlocked and putc_unlocked,
 * which then only move a pointer in the buffer; and what ungetc puts back is read twice.
 *
 * So a stream is followed: each call leaves a `mark` of where that pointer stood, and the next sees how far it has
 * moved. After many `plain_calls` with no sign of either, the stream is settled, and its calls take the hot path until
 * there is one. No lock is taken, since the program may hold the stream's. */
#include "modules/posix/stream_call.h"

#include "runtime/modules.h"

enum { CALLS_TO_SETTLE = 1000, GLIBC_IS_WRITING = 0x800 };

/* The pointer's low half, or 0, lies below the number of calls under way. While any is, the pointer says nothing. */
#define ONE_CALL (1ULL << 32)

/* The stream's other users may be moving its pointers, and then the mark makes sure that the values go unused. */
#define UNLOCKED_READS __attribute__((no_sanitize("thread")))

UNLOCKED_READS static bool is_writing(const FILE *stream) { return stream->_flags & GLIBC_IS_WRITING; }

UNLOCKED_READS static uint32_t pointer_of(const FILE *stream) {
  if (stream->_mode > 0) return 0; /* no call on wide characters is inlined */
  return (uintptr_t)(is_writing(stream) ? stream->_IO_write_ptr : stream->_IO_read_ptr);
}

/* A mark outside the buffer's used part is older than something that IPM did not see, such as fflush(NULL). */
UNLOCKED_READS static uint32_t moved_since(uint64_t mark, const FILE *stream) {
  uint32_t start = (uintptr_t)(is_writing(stream) ? stream->_IO_write_base : stream->_IO_read_base);
  uint32_t pointer = pointer_of(stream), moved = pointer - (uint32_t)mark;
  return mark && mark < ONE_CALL && pointer && moved <= pointer - start ? moved : 0;
}

/* Returns the bytes that inlined calls have moved, and whether they were written. */
static uint32_t arrive(struct ipm_descriptor *descriptor, const FILE *stream, bool *were_written) {
  uint64_t mark = descriptor->mark;
  uint32_t moved;
  do {
    moved = moved_since(mark, stream);
    *were_written = is_writing(stream);
  } while (!atomic_compare_exchange_weak(&descriptor->mark, &mark, mark + ONE_CALL));
  return moved;
}

/* The descriptor may have been forgotten meanwhile, and with it this call. */
static void depart(struct ipm_descriptor *descriptor, const FILE *stream) {
  for (uint64_t mark = descriptor->mark; mark >= ONE_CALL;) {
    uint64_t next = (mark / ONE_CALL - 1) * ONE_CALL + pointer_of(stream);
    if (atomic_compare_exchange_weak(&descriptor->mark, &mark, next)) return;
  }
}

static void clear_mark(struct ipm_descriptor *descriptor) { descriptor->mark &= ~(ONE_CALL - 1); }

static uint16_t get(_Atomic uint16_t *number) { return atomic_load_explicit(number, memory_order_relaxed); }
static void set(_Atomic uint16_t *number, uint64_t value) {
  atomic_store_explicit(number, value < UINT16_MAX ? value : UINT16_MAX, memory_order_relaxed);
}

static uint64_t without_put_back(struct ipm_descriptor *descriptor, uint64_t bytes) {
  uint16_t put_back = get(&descriptor->put_back), again = bytes < put_back ? bytes : put_back;
  if (again) set(&descriptor->put_back, put_back - again);
  return bytes - again;
}

static void unsettle(struct ipm_descriptor *descriptor) {
  set(&descriptor->plain_calls, 0);
  if (!get(&descriptor->settled_file)) return;
  clear_mark(descriptor);
  descriptor->settled_file = IPM_FD_UNSEEN;
}

static void count_plain_call(struct ipm_descriptor *descriptor) {
  uint16_t calls = get(&descriptor->plain_calls), file = get(&descriptor->file);
  set(&descriptor->plain_calls, calls + 1);
  if (calls >= CALLS_TO_SETTLE && !get(&descriptor->put_back) && ipm_is_file_id(file)) descriptor->settled_file = file;
}

/* They join the call that refills or empties the buffer. Before any other they count as one call, with no time. */
static void record_inlined(struct ipm_stream_call *its, enum ipm_stream_use use) {
  const struct ipm_call *call = &its->call;
  bool were_written;
  uint64_t bytes = arrive(its->followed, its->stream, &were_written);
  if (!bytes) return;
  unsettle(its->followed);
  if (!were_written) bytes = without_put_back(its->followed, bytes);
  enum ipm_call_id id = were_written ? IPM_CALL_putc : IPM_CALL_getc;
  if (use == IPM_BENEATH_INLINED && id == ipm_call_in(call->call_word))
    its->inlined = bytes;
  else if (bytes)
    ipm_table_add(&call->thread->table, call->site_word, ipm_thread_call_word(call->thread, id), bytes, 0);
}

bool ipm_stream_begin(struct ipm_stream_call *its, enum ipm_call_id id, const FILE *stream, enum ipm_stream_use use,
                      const struct ipm_caller *caller) {
  int fd = ipm_state() == IPM_RECORDING ? descriptor_of(stream) : -1;
  if (!ipm_descriptor_may_be_file(fd)) return false;
  struct ipm_descriptor *descriptor = ipm_descriptor(fd);
  if (!ipm_io_begin(&its->call, id, fd, caller)) {
    if (descriptor) clear_mark(descriptor); /* or what MPI writes to the stream would look inlined */
    return false;
  }
  if (descriptor && use != IPM_PLAIN_USE) unsettle(descriptor);
  its->stream = stream;
  its->followed = descriptor && !get(&descriptor->settled_file) ? descriptor : NULL;
  its->inlined = 0;
  if (its->followed) record_inlined(its, use);
  return true;
}

void ipm_stream_end(struct ipm_stream_call *its) {
  struct ipm_call *call = &its->call;
  if (its->followed) {
    depart(its->followed, its->stream);
    if (ipm_call_table[ipm_call_in(call->call_word)].file_access == IPM_FILE_READ)
      call->bytes = without_put_back(its->followed, call->bytes);
    else
      set(&its->followed->put_back, 0); /* a seek or a write discards it */
    count_plain_call(its->followed);
  }
  call->bytes += its->inlined;
  ipm_call_leave_slowly(call);
}

void ipm_stream_end_put_back(struct ipm_stream_call *its, uint64_t bytes) {
  if (its->followed) {
    depart(its->followed, its->stream);
    set(&its->followed->put_back, get(&its->followed->put_back) + bytes);
  }
  ipm_call_abandon(&its->call);
}

void ipm_stream_catch_up(const FILE *stream, const struct ipm_caller *caller) {
  struct ipm_stream_call its;
  const struct ipm_descriptor *descriptor = ipm_descriptor(descriptor_of(stream));
  bool has_moved = descriptor && moved_since(descriptor->mark, stream);
  if (has_moved && ipm_stream_begin(&its, IPM_CALL_getc, stream, IPM_PLAIN_USE, caller))
    ipm_stream_end_put_back(&its, 0);
}

static void forget_position(int fd) {
  struct ipm_descriptor *descriptor = ipm_descriptor(fd);
  clear_mark(descriptor);
  set(&descriptor->put_back, 0);
}

/* Calls have gone by unseen while nothing was recorded. */
static void forget_positions(void) { ipm_descriptors_visit(0, UINT_MAX, forget_position); }

IPM_MODULE(.on[IPM_RESUME] = forget_positions, .on[IPM_RESTART] = forget_positions);
