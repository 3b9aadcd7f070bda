/* This rank's scratch file, which holds its share of one matrix for each bin. */
#ifndef STORE_H
#define STORE_H

#include "matrix.h"

/* One rank in `read_turns` reads at a time, and one in `write_turns` writes. */
struct store {
  int file, read_turns, write_turns;
  char name[64];
};

/* The file is made in the current folder, and vanishes when the job ends, however it ends. */
struct store open_store(int read_turns, int write_turns);
void close_store(const struct store *store);

/* Collective over all ranks. */
void write_matrix(const struct store *store, int bin, const struct matrix *matrix);
void read_matrix(const struct store *store, int bin, const struct matrix *matrix);

#endif
