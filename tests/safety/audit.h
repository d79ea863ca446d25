// Checks of what a world tells the game: its events, and its answers to queries.
#pragma once
#include "tests/safety/choices.h"

#include <carom/types.h>

enum { LEDGER_ROOM = 4096 };

// The begins that have had no end. It may be copied along with a snapshot.
typedef struct ledger {
    uint32_t count;
    uint64_t total_events;
    uint64_t open[LEDGER_ROOM]; // a digest of the kind and the two shapes
} ledger;

// Takes in the events of a step, and returns a digest of them.
uint64_t audit_events(ledger *book, const carom_world *world);
// Compares a ray, an overlap and a search for the nearest shape with trying every part in the world.
void audit_queries(const carom_world *world, choices *source);
