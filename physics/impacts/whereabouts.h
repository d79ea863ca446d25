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

// The leg that a body is on at some time.
typedef struct stretch {
    const path_leg *leg;
    float end;
    bool continues; // with a leg that is known already
} stretch;

// A plain leg goes in `room`, as lay_plain_leg has it.
FORCE_INLINE stretch stretch_at(const step *now, uint32_t row, float time, path_leg *room) {
    const world_state *state = &now->world->state;
    const mover *own = &state->movers.items[row];
    if (own->flags & MOVER_REPLAYED) {
        const path_leg *leg = &actor_of_row(now, row)->leg;
        return (stretch){leg, min_float(leg->start + leg->duration, now->dt), false};
    }
    if (own->flags & MOVER_BOUNCED) {
        const path_leg *legs = state->legs.items + state->details.items[row].first_leg;
        return time < legs[1].start ? (stretch){legs, legs[1].start, true} : (stretch){legs + 1, now->dt, false};
    }
    lay_plain_leg(state, row, now->dt, room);
    return (stretch){room, now->dt, false};
}

vec2 crm_path_velocity(const step *now, uint32_t row, float time);
// With its whole turns.
body_pose crm_mover_pose_at(const step *now, uint32_t row, float time);

// The same for a body of any type, given its mover_row.
static inline body_pose pose_at(const step *now, uint32_t body, uint32_t row, float time) {
    return row == STILL_ROW ? pose_of(now->world, body) : crm_mover_pose_at(now, row, time);
}

static inline body_pose pose_of_part_at(const step *now, uint32_t index, float time) {
    return pose_at(now, part_at(now->world, index)->body, part_at(now->world, index)->row, time);
}
