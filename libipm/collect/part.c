#include "collect/part.h"

#include "profile/destination.h"

const char *ipm_part_write(const struct ipm_store_header *store) {
  static struct ipm_destination destination;
  size_t bytes = ipm_get(&store->used_bytes);
  struct ipm_store_header header = ipm_store_header_for(bytes, 0);
  header.checksum = ipm_checksum(store + 1, bytes - sizeof header);
  destination = (struct ipm_destination){.is_part = true};
  while (ipm_destination_open(&destination)) {
    ipm_destination_write(&destination, (const char *)&header, sizeof header);
    ipm_destination_write(&destination, (const char *)(store + 1), bytes - sizeof header);
    if (!ipm_destination_close(&destination)) continue;
    *strrchr(destination.path, '/') = '\0';
    return destination.path;
  }
  return NULL;
}
