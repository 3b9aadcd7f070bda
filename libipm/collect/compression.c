#include "collect/compression.h"

#include <dlfcn.h>

/* zlib's z_stream and constants, which have been the same since 1.0. Its header is then no need of the build. */
static struct stream {
  const char *next_in;
  unsigned avail_in;
  unsigned long total_in;
  char *next_out;
  unsigned avail_out;
  unsigned long total_out;
  void *message, *state, *allocate, *release, *opaque;
  int data_type;
  unsigned long checksum, reserved;
} stream;
enum { GO_ON = 0, FINISH = 4, DEFLATED = 8, LEVEL = 6, GZIP_WINDOW = 16 + 15, MEMORY_LEVEL = 8, DEFAULT_STRATEGY = 0 };

static int (*deflate)(struct stream *, int flush), (*reset)(struct stream *);
static struct ipm_sink sink;

/* zlib calls these by name, so a function of the program's with the same name would be called in their place. */
static bool is_overridden(void *zlib) {
  static const char names[][18] = {"adler32",    "adler32_z",    "crc32",           "crc32_z",
                                   "deflateEnd", "deflateReset", "deflateResetKeep"};
  for (size_t at = 0; at < IPM_LENGTH(names); at++) {
    void *first = dlsym(RTLD_DEFAULT, names[at]);
    if (first && first != dlsym(zlib, names[at])) return true;
  }
  return false;
}

bool ipm_compression_start(void) {
  if (stream.state) return true;
  IPM_KEEP_ERRNO();
  void *zlib = dlopen("libz.so.1", RTLD_NOW | RTLD_LOCAL);
  bool is_usable = zlib && !is_overridden(zlib);
  dlerror(); /* or the program's next look would find our failure */
  if (!is_usable) return false;
  int (*init)(struct stream *, int, int, int, int, int, const char *version, int stream_bytes);
  *(void **)&init = dlsym(zlib, "deflateInit2_");
  *(void **)&deflate = dlsym(zlib, "deflate");
  *(void **)&reset = dlsym(zlib, "deflateReset");
  return init && deflate && reset &&
         init(&stream, LEVEL, DEFLATED, GZIP_WINDOW, MEMORY_LEVEL, DEFAULT_STRATEGY, "1", sizeof stream) == 0;
}

static void drain(int flush) {
  static char packed[IPM_XML_CHUNK_BYTES];
  do {
    stream.next_out = packed;
    stream.avail_out = sizeof packed;
    deflate(&stream, flush);
    sink.deliver(sink.receiver, packed, sizeof packed - stream.avail_out);
  } while (!stream.avail_out);
}

static void compress(void *unused, const char *bytes, size_t length) {
  (void)unused;
  stream.next_in = bytes;
  stream.avail_in = length;
  drain(GO_ON);
}

struct ipm_sink ipm_compression_begin(struct ipm_sink to) {
  sink = to;
  reset(&stream);
  return (struct ipm_sink){compress, NULL};
}

void ipm_compression_end(void) { drain(FINISH); }
