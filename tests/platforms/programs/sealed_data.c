/* A library that makes a page of its own pointers unreadable as it is loaded; or, with AS_PROGRAM, nothing. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#ifdef AS_PROGRAM

int main(void) { return puts("ran") < 0; }

#else

enum { LARGEST_PAGE = 65536 };

extern void absent(void) __attribute__((weak));

_Alignas(LARGEST_PAGE) void (*pointers[LARGEST_PAGE / sizeof(void *)])(void) = {abort, absent};

__attribute__((constructor)) static void seal(void) {
  if (mprotect(pointers, sizeof pointers, PROT_NONE) != 0) abort();
}

#endif
