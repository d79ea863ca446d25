#include "physics/landslide.h"

#include "physics/islands.h"

// In piled bodies. Those of a mechanism count for more, since they take a local step for each sub-step. No island that
// is small enough to be replayed can start a landslide alone.
enum { SMALLEST_LANDSLIDE = 64, BODIES_TO_A_PILED_ONE = 128, WEIGHT_IN_A_MECHANISM = 4 };

// In steps. Only a step at full cost can show that its cause remains, so one that follows hard on the last is twice as
// long.
enum { SHORTEST_LANDSLIDE = 30, LONGEST_LANDSLIDE = 240 };

_Static_assert(WEIGHT_IN_A_MECHANISM *LARGEST_REPLAYED_ISLAND < SMALLEST_LANDSLIDE, "one mechanism is no landslide");

void crm_count_piling(step *now, const huddle *group) {
    const collision *problem = &group->problem;
    if (!is_tangle(group->member_count, problem->joint_count)) return;
    for (uint32_t i = 0; i < problem->contact_count; i++)
        if (problem->contacts[i].bounced) return;
    for (uint32_t i = 0; i < problem->body_count; i++) {
        if (group->seats[i].role != ROLE_MEMBER) continue;
        actor *member = actor_in(now, &group->seats[i]);
        if (!member->piled) now->piled_bodies += problem->joint_count ? WEIGHT_IN_A_MECHANISM : 1;
        member->piled = true;
    }
}

bool crm_landslide_has_begun(const step *now) {
    return now->piled_bodies > SMALLEST_LANDSLIDE + row_count(awake_rows(now->world)) / BODIES_TO_A_PILED_ONE;
}

void crm_watch_for_landslide(step *now) {
    world_tally *tally = &now->world->state.tally;
    if (crm_landslide_has_begun(now)) {
        const uint32_t length = tally->landslide_steps ? tally->landslide_memory : 2 * tally->landslide_memory;
        tally->landslide_steps = tally->landslide_memory =
            min_index(max_index(length, SHORTEST_LANDSLIDE), LONGEST_LANDSLIDE);
    } else if (tally->landslide_steps) {
        tally->landslide_steps--;
    } else if (tally->landslide_memory) {
        tally->landslide_memory--;
    }
}
