// One sample call of every function that the library exports, over the members of `arguments`.
#pragma once
#include "tests/safety/arguments.h"

// How a function answers a mistake.
typedef enum call_role {
    CHANGES, // reports it and returns its status; refused within a callback
    CREATES, // reports it and returns nothing; refused within a callback
    COPIES,  // reports it and returns zero; refused within a step's callbacks
    READS,   // reports it and returns zero
    ANSWERS, // returns zero, and reports nothing
} call_role;

typedef struct api_sample {
    const char *name;
    call_role role;
    uint32_t weight;              // how often a random game makes it
    double (*make)(arguments *a); // returns a number from the result
    const char *text;
    field_list fields;
} api_sample;

typedef struct api_table {
    const api_sample *items;
    uint32_t count, total_weight;
} api_table;

api_table api_samples(void);
const api_sample *sample_named(const char *name);
