#include "bench/clock.h"

#include <time.h>

static double read_clock(clockid_t which) {
    struct timespec now;
    clock_gettime(which, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double wall_seconds(void) { return read_clock(CLOCK_MONOTONIC); }
double processor_seconds(void) { return read_clock(CLOCK_PROCESS_CPUTIME_ID); }
