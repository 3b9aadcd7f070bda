#include "store.h"

#include <fcntl.h>
#include <unistd.h>

#include "../example.h"

enum { TOKEN_TAG = 1 };

enum access { READ, WRITE };

struct store open_store(int read_turns, int write_turns) {
  struct store store = {.read_turns = read_turns, .write_turns = write_turns};
  snprintf(store.name, sizeof store.name, "madbench.%d.%d.tmp", world_rank(), (int)getpid());
  store.file = open(store.name, O_RDWR | O_CREAT | O_EXCL, 0600);
  if (store.file < 0 || unlink(store.name) != 0) fail(store.name, strerror(errno));
  return store;
}

void close_store(const struct store *store) { close(store->file); }

/* A token passes along each group of `turns` consecutive ranks. */
static void transfer(const struct store *store, enum access access, int turns, int bin, const struct matrix *matrix) {
  int rank = world_rank();
  if (rank % turns != 0) MPI_Recv(NULL, 0, MPI_BYTE, rank - 1, TOKEN_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);

  char *bytes = (char *)matrix->values;
  size_t size = local_count(matrix) * sizeof *matrix->values;
  for (size_t done = 0; done < size;) {
    off_t offset = (off_t)(bin * size + done);
    ssize_t moved = access == WRITE ? pwrite(store->file, bytes + done, size - done, offset)
                                    : pread(store->file, bytes + done, size - done, offset);
    if (moved <= 0) fail(store->name, moved < 0 ? strerror(errno) : "it ends too soon");
    done += moved;
  }

  if ((rank + 1) % turns != 0 && rank + 1 < world_size())
    MPI_Send(NULL, 0, MPI_BYTE, rank + 1, TOKEN_TAG, MPI_COMM_WORLD);
}

void write_matrix(const struct store *store, int bin, const struct matrix *matrix) {
  transfer(store, WRITE, store->write_turns, bin, matrix);
}

void read_matrix(const struct store *store, int bin, const struct matrix *matrix) {
  transfer(store, READ, store->read_turns, bin, matrix);
}
