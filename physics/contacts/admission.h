// Deciding which manifolds the main solve takes.
#pragma once
#include "narrowphase/manifold.h"
#include "physics/contacts/closing.h"
#include "physics/contacts/gaps.h"

// Whether a closing point in a crowd bounces before the solve. One that is near and would land within the step does so
// a little early, since the solver would stop it dead.
static inline bool bounces_in_place(const step *now, float separation, float closing) {
    const world_scale *scale = &now->world->scale;
    return separation <= clamp_float(closing * now->dt, scale->slop, scale->near);
}

// Length units a second. A soft contact gives back about a hundredth of a blow, which shows if it is faster than this.
#define ARRIVING_SPEED 0.5F

typedef struct pair_company {
    bool all_crowded, any_crowded; // of its dynamic bodies
    bool in_mechanism;             // one is jointed, outside a crowd
    bool has_met;                  // it was solid, or has been leaning on that surface
    bool was_solid;
} pair_company;

// Leaves to the replay the points of a solid pair that are about to bounce, to land hard, or to jar a mechanism.
void crm_drop_bouncing_points(const step *now, uint32_t index, pair_company company, const carom_mix *mix,
                              contact_tally *tally);

// The same for those of a pair that is apart, if they would deflect a near miss. One that `may_graze` has one point.
void crm_drop_near_miss(const step *now, uint32_t index, bool may_graze);

static inline uint32_t nearest_point(const part_pair *pair, const contact_constraint *contact) {
    return pair->point_count == 2 && contact->points[1].separation < contact->points[0].separation;
}
