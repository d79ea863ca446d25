// When a load is dumped, or ragdolls fall by the dozen, each landing would replay a whole pile or linkage. Too many in
// one step start a landslide, during which all such islands are crowds.
#pragma once
#include "physics/step.h"

typedef struct huddle huddle;

// The timer runs for twice a landslide's length, and the second half watches for the next.
static inline bool is_in_landslide(const carom_world *world) {
    return world->state.tally.landslide_timer > world->state.tally.landslide_length;
}

// A cluster is any two bodies or more, but for a lever and its one ball: a pile, a linkage, or a mechanism with a pile
// on it.
bool crm_island_is_cluster(const step *now, const island *subject);

// Looks ahead at a step's first impacts, whose pairs are the high halves of the keys. If those would start a landslide,
// as when something shatters, the bodies that are in several become a crowd. True if any did.
bool crm_foresee_landslide(step *now, const uint64_t *keys, uint32_t count);
// Notes the members of a huddle that has been played, if a landslide would have spared it.
void crm_count_piling(step *now, const huddle *group);
// Whether this step has had enough of them already, and this huddle is another.
bool crm_is_caught_in_landslide(const step *now, const huddle *group);
// When the game changes a body's velocity. If it steers a horde, it undoes their bounces, and they all come again in
// each step. So past the first few, a body whose impact is undone joins a crowd.
void crm_note_steering(carom_world *world, uint32_t row, vec2 change);
// Starts or ends one, after the replay.
void crm_watch_for_landslide(step *now);
