/* Makes the calls that script.RANK lists, one a line: WORD FORM COMM PEER COUNT TYPE COUNTS... */
#pragma once

#include <mpi.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

enum { MOST_RANKS = 3, LANES = 3, ROOM = 1 << 14 };

struct step {
  char word[32];
  int form, comm, peer, count, type, counts[MOST_RANKS];
};

#define IS(name) (strcmp(step->word, #name) == 0)

/* What one thread has to itself, so that its results do not depend on timing. Lane 0 is the main thread's. */
struct lane {
  int number, fd;
  FILE *stream, *transcript;
  MPI_Comm alone, ring; /* errors on `alone` return */
  char room[ROOM];
};

extern int rank, ranks;
extern const char *module_folder;

/* Words and lines, which all steps send or write. */
extern char text[ROOM];

/* These add to the transcript. */
void note(struct lane *lane, long value);
void note_bytes(struct lane *lane, const void *data, size_t size);

void obey(struct lane *lane, const struct step *steps, int count);

void prepare_messages(void);
void message_step(struct lane *lane, const struct step *step);
void file_step(struct lane *lane, const struct step *step);
void prepare_signals(void);
void process_step(struct lane *lane, const struct step *step);
