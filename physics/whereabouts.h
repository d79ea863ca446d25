// Where a body is during the replay of impacts: on its actor's leg, on the two of its lone bounce, or on the plain one
// that the main solve gave it.
#pragma once
#include "physics/step.h"

static inline uint32_t flags_of_row(const step *now, uint32_t row) { return now->world->state.movers.items[row].flags; }

// NULL if the body in this row has none.
static inline actor *actor_of_row(const step *now, uint32_t row) {
    if (!(flags_of_row(now, row) & MOVER_REPLAYED)) return NULL;
    return &now->scratch->actors.items[now->scratch->actor_of.items[row]];
}

// For a body with MOVER_BOUNCED.
static inline bounce *bounce_of_row(const step *now, uint32_t row) {
    return &now->scratch->bounces.items[now->scratch->actor_of.items[row]];
}

static inline bool is_crowded(const step *now, uint32_t row) {
    const actor *subject = actor_of_row(now, row);
    return subject ? subject->crowded : flags_of_row(now, row) & MOVER_CROWDED;
}

vec2 crm_path_velocity(const step *now, uint32_t row, float time);
// The pose of a body of any type, with its whole turns.
body_pose crm_pose_at(const step *now, uint32_t body, float time);

// Follows a pair from a time to the end of the step, or to that of an actor's leg: its next will be swept in its turn.
sweep_result crm_sweep_pair(const step *now, const part_pair *pair, float from, float target);
