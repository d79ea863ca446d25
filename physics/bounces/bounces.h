// Lone bounces: the commonest impact, of a body in free flight on the level or on another such body, at one point. They
// are played before the search for pairs, all at once, as if nothing else were near. The search then gets their true
// paths, and the replay of impacts takes over the few that meet something else.
#pragma once
#include "physics/bodies/paths.h"

typedef struct bounce_side {
    uint32_t part;
    uint32_t row;           // STILL_ROW for the level
    body_row first;         // its velocity at the start of the step, with its angular acceleration in `spare`;
    body_row parting, last; // just after the bounce, and at the end
    uint32_t first_leg;     // of its two in the state's `legs`
} bounce_side;

typedef struct bounce {
    bounce_side sides[2];
    uint32_t pair; // until the search for pairs
    float time;    // seconds into the step
    float speed;
    vec2 normal, point;
    float impulse;
    bool reports;  // it has events that are yet to be made
    bool is_final; // the pair cannot meet again within the step
} bounce;

typedef struct step step;

// Fills the scratch's `bounces` with one for each pair that would have it if it were alone, and its `keys` with their
// places there, in the low bits and roughly in order of time. Returns how many there are.
uint32_t crm_plan_bounces(step *now);

static inline uint32_t place_of_bounce(uint64_t key) { return (uint32_t)key % STORE_MOST_ITEMS; }

// Makes its events, if it has not.
void crm_report_bounce(step *now, bounce *played);
