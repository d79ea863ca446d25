// Finding the few contacts that are closing fast enough to bounce or to make a hit event.
#pragma once
#include "physics/step.h"

// The first or the second point of each of a word of contacts.
typedef struct watched_points {
    float arm_a[MARKS_TO_A_WORD], arm_b[MARKS_TO_A_WORD]; // anchor x normal
    float least_speed[MARKS_TO_A_WORD];
    uint32_t present; // a bit for each
} watched_points;

// All that it takes to tell which of a word of contacts are closing, as their bodies' velocities change.
typedef struct closing_watch {
    uint32_t a[MARKS_TO_A_WORD], b[MARKS_TO_A_WORD]; // byte offsets of rows
    float normal_x[MARKS_TO_A_WORD], normal_y[MARKS_TO_A_WORD];
    watched_points points[2];
} closing_watch;

typedef struct closing_kernels {
    // Takes the edges of at most MARKS_TO_A_WORD contacts, and watches those whose pairs have `flag`.
    void (*watch)(const step *now, const graph_edge *edges, uint32_t count, uint32_t flag, closing_watch *into);
    // A bit for each `among` them that is closing at some point faster than the world's bounce speed; or than the slop,
    // if it kicks. For PAIR_BOUNCY the point must also be near enough to bounce in place.
    uint32_t (*find)(const closing_watch *watched, const body_row *velocities, uint32_t among);
    // A bit for each `among` them that shares a body with the one at `place`.
    uint32_t (*find_neighbours)(const closing_watch *watched, uint32_t place, uint32_t among);
} closing_kernels;

DECLARE_KERNELS(closing_kernels, crm_closing_kernels);

static inline const closing_kernels *closing_kernels_of(const step *now) {
    return PICK_KERNELS(crm_closing_kernels, isa_for_bodies(now));
}

// Sets the scratch's `marks` for those among its edges, once the islands are built. Returns whether there are any.
// `kept` gets a watch for each word of marks, unless it is NULL.
bool crm_mark_closing(step *now, uint32_t flag, closing_watch *kept);

// The velocity of a's surface less that of b's, at one point of a contact.
static inline vec2 closing_velocity(const contact_constraint *contact, uint32_t point, body_row a, body_row b) {
    vec2 anchor = contact->points[point].anchor;
    return sub(velocity_at(a, anchor), velocity_at(b, sub(anchor, contact->offset)));
}

// How fast b closes on a there.
static inline float closing_speed(const contact_constraint *contact, uint32_t point, body_row a, body_row b) {
    return dot(closing_velocity(contact, point, a, b), contact->normal);
}

// The same for a pair, at the velocities that its bodies have now.
static inline float closing_of(const world_state *state, uint32_t index, uint32_t point) {
    const part_pair *pair = &state->pairs.items[index];
    return closing_speed(&state->contacts.items[index], point, state->velocities.items[pair->row_a],
                         state->velocities.items[pair->row_b]);
}
