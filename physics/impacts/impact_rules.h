// How deep a pair may go before it counts as an impact, and which of its bodies answers for it.
#pragma once
#include "physics/step.h"

// Shares of a pair's thickness. In a crowd, shallow hits are left to the next step's contacts.
#define DEEPEST_SHARE 0.5F
#define CROWD_ON_LEVEL_SHARE 0.25F

// A step or a local step keeps each contact's normal fixed, which is too coarse if it turns by more radians than this.
#define FREE_TURN 0.1F

// Each bounce off an advancing kinematic surface pumps a body up, ever more often as its room runs out, and the surface
// never tires. So after this many in a step the body bounces no more.
enum { MOST_PUMPS = 8 };

// A contact that opens slower than this stays closed.
static inline float leaning_speed(const carom_world *world) { return 0.25F * world->scale.bounce_speed; }

// One side of a contact. `depth` is how far the contact lies from its centre along the normal, of either sign.
typedef struct turning_side {
    body_row velocity;
    float reach, depth;
} turning_side;

// A contact that is held shut along a fixed normal is left closing once its bodies have turned, as by a Coriolis force.
// This bounds that speed, which is no hit.
static inline float closing_by_turning(turning_side a, turning_side b, vec2 normal, float dt) {
    const float spin =
        max_float(a.reach > 0 ? fabsf(a.velocity.angular) : 0, b.reach > 0 ? fabsf(b.velocity.angular) : 0);
    const float slide = fabsf(cross(sub(b.velocity.linear, a.velocity.linear), normal)) +
                        (fabsf(a.velocity.angular * a.depth) + fabsf(b.velocity.angular * b.depth));
    return 2 * min_float(spin * dt, FREE_TURN) * slide;
}

// The distance at which a pair that is apart makes an impact.
static inline float landing_target(const part_pair *pair, bool crowded_a, bool crowded_b, bool both_dynamic) {
    if (!crowded_a && !crowded_b) return 0;
    // A pair that has settled in a crowd, be it on the level, has its bounces before the solve.
    if ((pair->flags & (PAIR_BOUNCY | PAIR_SETTLED)) == PAIR_BOUNCY && !(crowded_a && crowded_b)) return 0;
    return -(both_dynamic ? DEEPEST_SHARE : CROWD_ON_LEVEL_SHARE) * pair->thickness;
}

// The same for a pair that touches already: a slop deeper than it is, but never so deep that it could slip through.
static inline float sinking_target(const world_scale *scale, const part_pair *pair, float gap, float landing) {
    float deeper = min_float(min_float(gap, 0) - (gap > -2 * scale->slop ? scale->slop : scale->slop / 4), landing);
    // A thin pair keeps its side, and would only stall at a target that it has reached.
    float deepest =
        min_float(-DEEPEST_SHARE * pair->thickness, max_float(min_float(gap, 0) - 2 * scale->touch, -scale->slop));
    // One that is far past that was put there. On its way out of a seamed solid it sinks into buried parts.
    if ((pair->flags & PAIR_AWKWARD) && gap < deepest - 2 * scale->slop) return gap + deepest;
    return max_float(deeper, deepest);
}

// Makes an appointment for the body of a pair that should take the impact.
void crm_book_impact(step *now, uint32_t index, float time);

// Books the first impact of each awake pair, on the paths that the main solve gave.
void crm_find_first_impacts(step *now);
