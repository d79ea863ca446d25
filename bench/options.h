// The command line.
#pragma once
#include "bench/scene.h"

enum { MAX_ENGINES = 4, MAX_CHOICES = 64 };

typedef struct options {
    const engine *engines[MAX_ENGINES]; // Carom first, if it is among them
    int32_t engine_count;
    int32_t choices[MAX_CHOICES]; // indices of scenes, or of cases with `accuracy`
    int32_t choice_count;
    double scale;
    uint64_t seed;
    shape_mix shapes;
    int32_t thread_count;
    int32_t steps; // 0 for each scene's own
    int32_t repeats;
    const char *svg_folder; // or NULL
    bool accuracy, profile, json, list, help, version, cpu_time;
} options;

// On a bad argument, says what is wrong on standard error and returns false.
bool parse_options(int argc, char **argv, options *parsed);

void print_usage(void);
