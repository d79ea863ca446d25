// What the samples that extract.py gathers share with the program that runs them.
#pragma once
#include <carom/carom.h>

typedef struct sample {
    const char *place;
    void (*run)(carom_world *world);
} sample;

// Ends with one whose `run` is NULL.
extern const sample samples[];

// Stands in for carom_world_create(). Any error in the world fails the test, unless the sample handles errors itself.
carom_world *create_watched_world(const carom_world_def *given);
