#include "launcher/node.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/compatibility.h"
#include "base/hash.h"
#include "launcher/protocol.h"

static int folder = -1, own_rank;
static off_t first_byte;

static struct flock lock_of(int rank, short type) {
  return (struct flock){.l_type = type, .l_start = first_byte + rank, .l_len = 1};
}

void ipm_node_sign_in(const char *job, int rank) {
  uint64_t release = ipm_hash_bytes(0, IPM_LAUNCHER_KEY, strlen(IPM_LAUNCHER_KEY));
  first_byte = (off_t)(ipm_hash_word(ipm_hash_bytes(release, job, strlen(job)), getuid()) >> 2);
  own_rank = rank;
  struct flock lock = lock_of(rank, F_RDLCK);
  if (folder < 0) folder = open("/dev/shm", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder >= 0 && fcntl(folder, F_OFD_SETLK, &lock) != 0) ipm_node_sign_out();
}

void ipm_node_sign_out(void) {
  if (folder >= 0) close(folder);
  folder = -1;
}

bool ipm_node_has_signed_in(int rank) {
  struct flock lock = lock_of(rank, F_WRLCK);
  return folder >= 0 && (rank == own_rank || (fcntl(folder, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK));
}
