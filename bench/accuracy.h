// Cases whose right answers come from mechanics, and each engine's error on them.
#pragma once
#include "bench/dice.h"
#include "bench/engine.h"

typedef struct accuracy_case {
    const char *name;
    const char *summary; // the set-up, and what is measured
    const char *unit;    // NULL if a trial only passes (0) or fails (1)
    double limit;        // the most that counts as right, in any trial
    int32_t trials;
    // Draws a set-up from the case's ranges, runs it, and returns the error.
    float (*trial)(const engine *tested, dice *source);
} accuracy_case;

// For a case that passes or fails, both are the percentage of trials that failed.
typedef struct case_error {
    double mean, worst;
} case_error;

int32_t case_count(void);
const accuracy_case *case_at(int32_t index);
int32_t case_index(const char *name); // or -1

// Every engine gets the same trials for a seed. An engine that gives NaN has an infinite error.
case_error measure_case(const accuracy_case *subject, const engine *tested, uint64_t seed);
