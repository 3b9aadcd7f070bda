/* Steps of file I/O. FORM numbers one of the lane's files, COUNT is a size, and PEER an offset or a second file. */
#include <errno.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/uio.h>
#include <unistd.h>

#include "interpreter.h"

/* A call that succeeds must leave errno as it would without the profiler, too. */
#define TRY(name, call)         \
  if (IS(name)) {               \
    errno = EDOM;               \
    long result = (long)(call); \
    int error = errno;          \
    note(lane, result);         \
    note(lane, error);          \
  }

static void on_descriptor(struct lane *lane, const struct step *step, const char *name, const char *other) {
  int fd = lane->fd, size = step->count, at = step->peer;
  char *room = lane->room;
  struct iovec from[] = {{text, size / 2}, {text + size / 2, size - size / 2}}, to[] = {{room, size}};
  TRY(open, (lane->fd = open(name, step->type ? O_RDONLY : O_RDWR | O_CREAT, 0600)) >= 0)
  TRY(close, close(fd))
  TRY(dup, (lane->fd = dup(fd), close(fd)))
  TRY(write, write(fd, text, size))
  TRY(writev, writev(fd, from, 2))
  TRY(pwrite, pwrite(fd, text, size, at))
  TRY(read, read(fd, room, size))
  TRY(readv, readv(fd, to, 1))
  TRY(pread, pread(fd, room, size, at))
  TRY(lseek, lseek(fd, at, SEEK_SET))
  TRY(ftruncate, ftruncate(fd, at))
  TRY(unlink, unlink(name))
  TRY(rename, rename(name, other))
  if (IS(sendfile)) {
    int target = open(other, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    TRY(sendfile, sendfile(target, fd, NULL, size))
    close(target);
  }
}

static int put_inlined(FILE *stream, int size) {
  for (int at = 0; at < size; at++) putc_unlocked(text[at], stream);
  return size;
}

static int get_inlined(FILE *stream, char *room, int size) {
  int taken = 0;
  for (int next; taken < size && (next = getc_unlocked(stream)) != EOF;) room[taken++] = (char)next;
  return taken;
}

static void on_stream(struct lane *lane, const struct step *step, const char *name) {
  FILE *stream = lane->stream;
  int size = step->count;
  char *room = lane->room;
  TRY(fopen, (lane->stream = fopen(name, step->type ? "r" : "w+")) != NULL)
  TRY(fclose, fclose(stream))
  TRY(fwrite, fwrite(text, 1, size, stream))
  TRY(fprintf, fprintf(stream, "%.*s", size, text))
  TRY(fputc, fputc(text[0], stream))
  TRY(putc, put_inlined(stream, size))
  TRY(fflush, fflush(stream))
  TRY(fseek, fseek(stream, step->peer, SEEK_SET))
  TRY(fread, fread(room, 3, size / 3, stream))
  TRY(fgets, fgets(room, size + 1, stream) != NULL)
  TRY(fscanf, fscanf(stream, "%20s", room))
  TRY(fgetc, fgetc(stream))
  TRY(ungetc, ungetc(fgetc(stream), stream))
  TRY(getc, get_inlined(stream, room, size))
}

static void through_mpi(struct lane *lane, const struct step *step, const char *name) {
  MPI_File file;
  note(lane, MPI_File_open(MPI_COMM_SELF, name, MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file));
  note(lane, MPI_File_write_at(file, step->peer, text, step->count, MPI_BYTE, MPI_STATUS_IGNORE));
  note(lane, MPI_File_read_at(file, step->peer, lane->room, step->count, MPI_BYTE, MPI_STATUS_IGNORE));
  note(lane, MPI_File_close(&file));
}

void file_step(struct lane *lane, const struct step *step) {
  char name[32], other[32];
  snprintf(name, sizeof name, "f%d.%d.%d", rank, lane->number, step->form);
  snprintf(other, sizeof other, "f%d.%d.%d", rank, lane->number, step->peer);
  on_descriptor(lane, step, name, other);
  on_stream(lane, step, name);
  if (IS(File)) through_mpi(lane, step, name);
  if (IS(close) || IS(fclose) || IS(File)) note_bytes(lane, lane->room, ROOM);
}
