#include "bench/statistics.h"

#include "bench/memory.h"

#include <math.h>
#include <stdlib.h>

enum { NEIGHBOURS_A_SIDE = 5 };

static int ascending(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

static double ratio_to_neighbours(const double *times, int32_t count, int32_t index) {
    double near[2 * NEIGHBOURS_A_SIDE];
    size_t found = 0;
    for (int32_t i = index - NEIGHBOURS_A_SIDE; i <= index + NEIGHBOURS_A_SIDE; i++) {
        if (i >= 0 && i < count && i != index) near[found++] = times[i];
    }
    if (found == 0) return 1;
    qsort(near, found, sizeof(double), ascending);
    const double median = (near[(found - 1) / 2] + near[found / 2]) / 2;
    return median > 0 ? times[index] / median : 1;
}

time_summary summarize_times(const double *times, int32_t count) {
    time_summary summary = {0};
    double *ratios = must_have(calloc((size_t)count, sizeof(double)));
    for (int32_t i = 0; i < count; i++) {
        summary.mean += times[i] / count;
        summary.worst = fmax(summary.worst, times[i]);
        ratios[i] = ratio_to_neighbours(times, count, i);
    }
    qsort(ratios, (size_t)count, sizeof(double), ascending);
    summary.hitch = ratios[((int64_t)count * 99 + 99) / 100 - 1]; // by nearest rank
    free(ratios);
    return summary;
}

void keep_least_times(double *least, const double *times, int32_t count) {
    for (int32_t i = 0; i < count; i++) least[i] = least[i] > 0 ? fmin(least[i], times[i]) : times[i];
}
