#include "tests/safety/ensure.h"

#include <stdio.h>
#include <stdlib.h>

void report_fault(const char *condition, const char *file, int line) {
    fflush(stdout);
    fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, condition);
    abort();
}
