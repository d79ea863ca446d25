// What a series of step times comes to.
#pragma once
#include <stdint.h>

typedef struct time_summary {
    double mean, worst;
    // The 99th percentile of a step's time over the median of the five steps on each side of it. A load that grows
    // smoothly leaves it near 1; hitches raise it.
    double hitch;
} time_summary;

// `count` is at least 1.
time_summary summarize_times(const double *times, int32_t count);

// Lowers each of `least` to the same step's time in another run. A zero is no time yet.
void keep_least_times(double *least, const double *times, int32_t count);
