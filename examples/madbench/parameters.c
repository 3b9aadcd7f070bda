#include "parameters.h"

#include <limits.h>

#include "../example.h"
#include "sky.h"

static const char USAGE[] = "madbench [--remap pdgemr2d|custom] NPIX NBIN NGANG [BSIZE RMOD WMOD]";
static const char *const REMAPS[] = {[REMAP_PDGEMR2D] = "pdgemr2d", [REMAP_CUSTOM] = "custom", NULL};

enum { MOST_PIXELS = 1000000, DEFAULT_BSIZE = 64 };

/* Takes --remap out of the arguments, wherever it stands. */
static enum remap_method take_remap(struct arguments *arguments) {
  static const char flag[] = "--remap";
  const size_t length = sizeof flag - 1;
  enum remap_method method = REMAP_PDGEMR2D;
  char **kept = arguments->next;
  for (char **word = arguments->next; *word; word++) {
    if (strcmp(*word, flag) == 0) {
      if (!*++word) refuse(arguments, "%s needs a value", flag);
      method = find_word(arguments, "remap", REMAPS, *word);
    } else if (strncmp(*word, flag, length) == 0 && (*word)[length] == '=') {
      method = find_word(arguments, "remap", REMAPS, *word + length + 1);
    } else if (strncmp(*word, "--", 2) == 0) {
      refuse(arguments, "there is no option %s", *word);
    } else {
      *kept++ = *word;
    }
  }
  *kept = NULL;
  return method;
}

static void check(const struct arguments *arguments, const struct parameters *given) {
  if (!given->ngang) refuse(arguments, "NPIX, NBIN and NGANG are all needed");
  if (world_size() % given->ngang)
    refuse(arguments, "NGANG (%d) must divide the number of ranks (%d)", given->ngang, world_size());
  if (given->ngang > given->nbin)
    refuse(arguments, "NGANG (%d) must not exceed NBIN (%d): a gang would have no bin", given->ngang, given->nbin);
  if (given->nbin > given->npix)
    refuse(arguments, "NBIN (%d) must not exceed NPIX (%d): the map cannot fix so many bins", given->nbin, given->npix);
  double share = largest_share(given->npix, given->bsize, world_size() / given->ngang);
  if (share > INT_MAX)
    refuse(arguments, "NPIX (%d) gives a rank %.3g elements of a matrix, more than ScaLAPACK can index: add ranks",
           given->npix, share);
}

struct parameters read_parameters(char **argv) {
  struct arguments arguments = start_arguments(argv, USAGE);
  struct parameters given = {.remap = take_remap(&arguments)};
  given.npix = next_number(&arguments, "NPIX", 0, MOST_PIXELS);
  given.nbin = next_number(&arguments, "NBIN", 0, MOST_BINS);
  given.ngang = next_number(&arguments, "NGANG", 0, INT_MAX);
  given.bsize = next_number(&arguments, "BSIZE", DEFAULT_BSIZE, MOST_PIXELS);
  given.rmod = next_number(&arguments, "RMOD", 1, INT_MAX);
  given.wmod = next_number(&arguments, "WMOD", 1, INT_MAX);
  end_arguments(&arguments);
  /* ScaLAPACK sizes its work space by the block, however small the matrix. */
  if (given.bsize > given.npix) given.bsize = given.npix;
  check(&arguments, &given);
  return given;
}

void print_parameters(const struct parameters *parameters) {
  printf("MADbench on %d ranks: NPIX %d, NBIN %d, NGANG %d, BSIZE %d, RMOD %d, WMOD %d, %s remap\n", world_size(),
         parameters->npix, parameters->nbin, parameters->ngang, parameters->bsize, parameters->rmod, parameters->wmod,
         REMAPS[parameters->remap]);
}
