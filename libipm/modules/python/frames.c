#include "modules/python/frames.h"

#include <pthread.h>

#include "base/lock.h"
#include "modules/python/layout.h"
#include "modules/python/lines.h"

enum { WORD = sizeof(uintptr_t), LONGEST_WALK = 1024, MOST_STATES = 4096, INNER_LIBRARY_FRAMES = 3 };
enum { MOST_MARKS = 12, FIRST_LINE_TO_SERIAL = 24 };

/* A thread that is making a call has whole frames, which keep their code alive, so those are read with no guard.
 *
 * One that a signal has interrupted may be pushing or popping its innermost frame, and the pointer to that may be
 * anything. So the kernel does the reading until a code object turns up. From there on the memory is the interpreter's,
 * and it is enough to test each page: the thread that could free it is this one. */
struct guard {
  bool has_met_code;
  struct ipm_reader reader;
  uintptr_t readable_pages[32];
};

static bool is_readable(struct guard *guard, uintptr_t address) {
  uintptr_t page = address / IPM_SMALLEST_PAGE,
            *known = &guard->readable_pages[page % IPM_LENGTH(guard->readable_pages)];
  if (*known != page && ipm_page_is_readable(address)) *known = page;
  return page && *known == page;
}

typedef uintptr_t __attribute__((aligned(1), may_alias)) any_word;

/* 0 if it cannot be read. */
static uintptr_t guarded_word(struct guard *guard, uintptr_t address) {
  uintptr_t word = 0;
  if (!guard->has_met_code)
    IPM_PEEK(&guard->reader, address, &word);
  else if (is_readable(guard, address) && is_readable(guard, address + WORD - 1))
    word = *(const any_word *)address;
  return word;
}

IPM_INLINE uintptr_t word_at(struct guard *guard, uintptr_t address) {
  return guard ? guarded_word(guard, address) : *(const any_word *)address;
}

/* A code object may be freed, and another made at its address. These are the addresses of words that tell them apart;
 * each can be read as long as those before it are unchanged.
 *
 * From 3.12 on, code has a serial number. Before, there are its first line, its name, the last 24 characters of its
 * path, and the size and both ends of its table of lines. A shorter text's words reach into its object's head. */
IPM_INLINE size_t list_marks(struct guard *guard, uintptr_t code, uintptr_t marks[MOST_MARKS]) {
  const struct ipm_python *python = &ipm_python;
  size_t count = 0;
  if (python->minor >= 12) {
    marks[count++] = code + python->code.first_line + FIRST_LINE_TO_SERIAL;
    return count;
  }
  marks[count++] = code + python->code.first_line;
  uintptr_t name = word_at(guard, marks[count++] = code + python->code.name);
  marks[count++] = name + python->text.hash;

  uintptr_t path = word_at(guard, marks[count++] = code + python->code.file);
  uintptr_t length = word_at(guard, marks[count++] = path + python->object.size);
  uint32_t flags = word_at(guard, path + python->text.flags);
  uintptr_t end = path + (flags & python->text.ascii_bit ? python->text.ascii_data : python->text.other_data);
  end = flags & python->text.compact_bit ? end + length * (flags / python->text.width_unit % 8) : path + 4UL * WORD;
  for (size_t back = 1; back <= 3; back++) marks[count++] = end - back * WORD;

  uintptr_t table = word_at(guard, marks[count++] = code + python->code.lines);
  uintptr_t size = word_at(guard, marks[count++] = table + python->object.size);
  marks[count++] = table + python->bytes_data - (size < WORD ? WORD : 0);
  marks[count++] = table + python->bytes_data + size - WORD;
  return count;
}

IPM_INLINE uint64_t key_of(struct guard *guard, uintptr_t frame, uintptr_t code) {
  uintptr_t marks[MOST_MARKS], instruction = word_at(guard, frame + ipm_python.frame.instruction);
  uint64_t key = ipm_hash_word(code * IPM_GOLDEN, instruction & ipm_python.instruction_mask);
  for (size_t at = 0, count = list_marks(guard, code, marks); at < count; at++)
    key = ipm_hash_word(key, word_at(guard, marks[at]));
  return key | 1;
}

IPM_INLINE uintptr_t code_of(struct guard *guard, uintptr_t frame) {
  enum { REFERENCE_TAGS = 3 };
  return word_at(guard, frame + ipm_python.frame.code) & ~(uintptr_t)REFERENCE_TAGS;
}

/* The interpreter puts such a frame wherever C has called it. */
IPM_INLINE bool is_entry(struct guard *guard, uintptr_t frame) {
  enum { FIRST_OWNER_WITHOUT_CODE = 3 };
  return ipm_python.frame.owner && (uint8_t)word_at(guard, frame + ipm_python.frame.owner) >= FIRST_OWNER_WITHOUT_CODE;
}

/* As lines.h has it, or 0 if this is no frame. */
IPM_INLINE uint64_t line_of(struct guard *guard, uintptr_t frame) {
  const struct ipm_python *python = &ipm_python;
  if (is_entry(guard, frame)) return IPM_NO_LINE;
  uintptr_t code = code_of(guard, frame);
  if (IPM_UNLIKELY(!code || word_at(guard, code + python->object.type) != python->code_type)) return 0;
  if (guard) guard->has_met_code = true;
  uint64_t key = key_of(guard, frame, code), line = ipm_map_get(&ipm_python_lines, key);
  return IPM_LIKELY(line) ? line : ipm_python_learn_line(key, frame, code);
}

static IPM_THREAD_LOCAL bool is_first_thread;

__attribute__((constructor)) static void note_first_thread(void) { is_first_thread = true; }

/* As Python ends, its first thread frees the states of all others, though never their frames. So what was read from a
 * state holds if the end has still not begun. */
IPM_INLINE bool state_is_alive(void) {
  if (IPM_LIKELY(is_first_thread)) return true;
  atomic_signal_fence(memory_order_seq_cst);
  return !__atomic_load_n((const uintptr_t *)ipm_python.finalising, __ATOMIC_ACQUIRE);
}

IPM_INLINE uintptr_t innermost_frame(struct guard *guard, uintptr_t state) {
  const struct ipm_python *python = &ipm_python;
  if (IPM_UNLIKELY(!state || !state_is_alive())) return 0;
  if (python->state.c_frame) {
    state = word_at(guard, state + python->state.c_frame);
    if (IPM_UNLIKELY(!state || !state_is_alive())) return 0;
  }
  uintptr_t frame = word_at(guard, state + python->state.frame);
  return state_is_alive() ? frame : 0;
}

/* By its path's address, length and last characters, which are quicker to read than a line is to look up. */
IPM_INLINE bool lies_in_library(uintptr_t frame) {
  static struct ipm_map libraries;
  const struct ipm_python *python = &ipm_python;
  uintptr_t path = word_at(NULL, code_of(NULL, frame) + python->code.file);
  uintptr_t length = word_at(NULL, path + python->object.size);
  if (!(word_at(NULL, path + python->text.flags) & python->text.compact_bit)) return false;
  uint64_t key =
      ipm_hash_word(path * IPM_GOLDEN + length, word_at(NULL, path + python->text.ascii_data + length - WORD)) | 1;
  if (IPM_LIKELY(ipm_map_get(&libraries, key))) return true;
  if (!(line_of(NULL, frame) & IPM_LIBRARY_LINE)) return false;
  IPM_LOCKED();
  while (!ipm_map_put(&libraries, key, true)) ipm_map_clear(&libraries);
  return true;
}

/* The outermost of the libraries' frames that follow each other from this one on. */
static uintptr_t last_in_libraries(uintptr_t frame) {
  for (uintptr_t outer = frame; (outer = word_at(NULL, outer + ipm_python.frame.previous));) {
    if (is_entry(NULL, outer)) continue;
    if (!lies_in_library(outer)) break;
    frame = outer;
  }
  return frame;
}

/* Of the libraries' frames before the user's first, the inner ones stay, and the one that the user called. All of them
 * would make a new site of every nested import. */
size_t ipm_python_list_for_site(uint64_t frames[IPM_SCRIPT_SITE_DEPTH], size_t least) {
  uintptr_t frame = innermost_frame(NULL, ipm_python.state_of_this_thread());
  size_t count = 0;
  bool has_own = false;
  if (least >= IPM_SCRIPT_SITE_DEPTH) least = IPM_SCRIPT_SITE_DEPTH - 1;
  for (int step = 0; frame && step < LONGEST_WALK; step++, frame = word_at(NULL, frame + ipm_python.frame.previous)) {
    bool has_inner = !has_own && count >= INNER_LIBRARY_FRAMES && count >= least;
    if (has_inner && !is_entry(NULL, frame) && lies_in_library(frame)) frame = last_in_libraries(frame);
    uint64_t line = line_of(NULL, frame);
    if (!line || line == IPM_LOST_LINE) break;
    if (line == IPM_NO_LINE) continue;
    has_own |= !(line & IPM_LIBRARY_LINE);
    if (!has_own && count > INNER_LIBRARY_FRAMES && count >= least) count--;
    frames[count++] = line & ~IPM_LIBRARY_LINE;
    if (has_own && count >= least) break;
  }
  return count;
}

/* The code of functions and classes is among the constants of the code that defines them. For 3.10 and 3.11. */
static bool defines(uintptr_t outer, uintptr_t code, int levels) { /* NOLINT(misc-no-recursion): `levels` bounds it */
  const struct ipm_python *python = &ipm_python;
  if (outer == code) return true;
  if (!levels || word_at(NULL, outer + python->object.type) != python->code_type) return false;
  uintptr_t size_at = word_at(NULL, outer + python->code.constants) + python->object.size;
  for (size_t number = word_at(NULL, size_at); number; number--)
    if (defines(word_at(NULL, size_at + number * WORD), code, levels - 1)) return true;
  return false;
}

/* The first thread's outermost frame keeps the main script's code alive to the end, so that needs no marks. */
static bool runs_main_script(uintptr_t frame) {
  enum { LEVELS = 4 };
  const struct ipm_python *python = &ipm_python;
  if (!python->code.constants || !is_first_thread) return false;
  uintptr_t code = code_of(NULL, frame);
  for (uintptr_t outer; (outer = word_at(NULL, frame + python->frame.previous));) frame = outer;
  uintptr_t script = code_of(NULL, frame);
  return word_at(NULL, code + python->code.file) == word_at(NULL, script + python->code.file) &&
         defines(script, code, LEVELS);
}

/* Before 3.15, a thread's state is the value of a key, and glibc has those of the first keys in the thread's own
 * descriptor. Python clears that word before it frees the state. 0 unless just one word there has the state. */
static uintptr_t word_with_state(uintptr_t state) {
  enum { END_OF_FIRST_KEYS = 1296 };
  uintptr_t descriptor = (uintptr_t)pthread_self(), found = 0;
  if (ipm_python.minor >= 15) return 0;
  for (uintptr_t at = descriptor; at < descriptor + END_OF_FIRST_KEYS; at += WORD) {
    if (word_at(NULL, at) != state) continue;
    if (found) return 0;
    found = at;
  }
  return found;
}

/* A path's flags are no mark, so a later path of the same length must not be able to take fewer bytes. */
static bool marks_stay_readable(uintptr_t code) {
  const struct ipm_python *python = &ipm_python;
  return python->minor >= 12 ||
         (word_at(NULL, word_at(NULL, code + python->code.file) + python->text.flags) & python->text.ascii_bit);
}

static bool is_own(uint64_t line) { return line > IPM_LOST_LINE && !(line & IPM_LIBRARY_LINE); }

/* The user's first frame, or the outermost if there is none. 0 if the way there is not to be cached. */
static uintptr_t last_to_note(uintptr_t frame) {
  enum { MOST_FRAMES = 12 };
  for (int step = 0; frame && step < MOST_FRAMES; step++) {
    uint64_t line = line_of(NULL, frame);
    if (!line || line == IPM_LOST_LINE) break;
    if (!is_entry(NULL, frame) && !marks_stay_readable(code_of(NULL, frame)) && !runs_main_script(frame)) break;
    uintptr_t outer = word_at(NULL, frame + ipm_python.frame.previous);
    if (!outer || is_own(line)) return frame;
    frame = outer;
  }
  return 0;
}

static uintptr_t note(struct ipm_walk_place *place, struct ipm_walk *walk, uintptr_t address) {
  uintptr_t word = word_at(NULL, address);
  ipm_walk_note_in_parts(place, walk, address, word);
  return word;
}

/* An entry frame's code is None, or else a stub that lasts as long as the interpreter. */
static void note_frame(struct ipm_walk_place *place, struct ipm_walk *walk, uintptr_t frame) {
  const struct ipm_python *python = &ipm_python;
  note(place, walk, frame + python->frame.instruction);
  note(place, walk, frame + python->frame.code);
  if (is_entry(NULL, frame)) return;
  uintptr_t marks[MOST_MARKS];
  size_t count = runs_main_script(frame) ? 0 : list_marks(NULL, code_of(NULL, frame), marks);
  for (size_t at = 0; at < count; at++) note(place, walk, marks[at]);
}

/* Only Python itself is sure to start once, to keep its first thread's state, and to run one script. */
bool ipm_python_extend_walk(struct ipm_walk_place *place, struct ipm_walk *walk) {
  const struct ipm_python *python = &ipm_python;
  if (!python->runs_script) return false;
  uintptr_t state = python->state_of_this_thread(), frame = innermost_frame(NULL, state), last = last_to_note(frame);
  if (!last) return false;
  if (!is_first_thread) {
    uintptr_t own = word_with_state(state);
    if (!own) return false;
    note(place, walk, own);
    ipm_walk_note_in_parts(place, walk, python->finalising, 0);
  }
  if (python->state.c_frame) state = state_is_alive() ? note(place, walk, state + python->state.c_frame) : 0;
  if (!state || !state_is_alive()) return false;
  ipm_walk_note_in_parts(place, walk, state + python->state.frame, frame);
  for (; frame != last; frame = note(place, walk, frame + python->frame.previous)) note_frame(place, walk, frame);
  note_frame(place, walk, last);
  if (!is_own(line_of(NULL, last))) note(place, walk, last + python->frame.previous);
  return true;
}

/* From 3.15 on the state is a thread-local variable, and a library may have to allocate in order to reach that. */
static uintptr_t state_in_handler(struct guard *guard) {
  const struct ipm_python *python = &ipm_python;
  if (python->minor < 15 || python->is_program) return python->state_of_this_thread();
  int steps = 0;
  for (uintptr_t interpreter = word_at(guard, python->runtime + python->interpreters.first);
       interpreter && steps++ < MOST_STATES; interpreter = word_at(guard, interpreter + python->interpreters.next))
    for (uintptr_t state = word_at(guard, interpreter + python->interpreters.threads); state && steps++ < MOST_STATES;
         state = word_at(guard, state + python->state.next))
      if (word_at(guard, state + python->state.thread) == (uintptr_t)pthread_self()) return state;
  return 0;
}

size_t ipm_python_list_for_sample(uint64_t *frames, size_t room) {
  struct guard guard = {0};
  size_t count = 0;
  uintptr_t frame = innermost_frame(&guard, state_in_handler(&guard));
  for (int step = 0; frame && step < LONGEST_WALK && count + 1 < room; step++) {
    uint64_t line = line_of(&guard, frame) & ~IPM_LIBRARY_LINE;
    if (!line) break;
    if (line == IPM_LOST_LINE) line = ipm_frame_word(IPM_FRAME_UNKNOWN, 0);
    bool is_recursion = count && ipm_frame_tag_in(frames[count - 1]) == ipm_frame_tag_in(line);
    if (line != IPM_NO_LINE && !is_recursion) frames[count++] = line;
    frame = word_at(&guard, frame + ipm_python.frame.previous);
  }
  if (frame && count) frames[count++] = ipm_frame_word(IPM_FRAME_GAP, 0);
  return count;
}
