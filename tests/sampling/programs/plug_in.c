#include "burn.h"

void work(double seconds) { burn(seconds); }
