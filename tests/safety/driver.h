// Plays a random game: calls of the whole API, sound and unsound, with the validator after each. It goes in rounds, and
// each is played again (after a restore, on a clone, or on a twin with other vectors, threads and floating-point
// mode) to the same hashes.
#pragma once
#include "tests/safety/choices.h"

typedef struct game_summary {
    uint64_t calls, refusals, events, starved_calls;
    uint32_t most_contacts, most_sleepers, most_impacts;
} game_summary;

// Ends the program if anything is amiss. With CAROM_TRACE in the environment it prints each call.
void play_game(choices source, int32_t twin_threads, game_summary *summary);
