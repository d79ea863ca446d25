#include "physics/landslide.h"

#include "physics/huddle.h"
#include "physics/islands.h"

// In piled bodies. Those of a mechanism count for more, since they take a local step for each sub-step. No island that
// is small enough to be replayed can start a landslide alone.
enum { SMALLEST_LANDSLIDE = 64, BODIES_TO_A_PILED_ONE = 128, WEIGHT_IN_A_MECHANISM = 4 };

// In steps. Only a step at full cost can show that its cause remains, so one that comes soon after the last is twice as
// long.
enum { SHORTEST_LANDSLIDE = 30, LONGEST_LANDSLIDE = 240 };

_Static_assert(LARGEST_REPLAYED_ISLAND < SMALLEST_LANDSLIDE / WEIGHT_IN_A_MECHANISM, "one mechanism is no landslide");

static bool is_cluster(uint32_t bodies, uint32_t joints, bool has_loose_body) {
    return bodies > (joints == 1 && has_loose_body ? 2U : 1U);
}

bool crm_island_is_cluster(const step *now, const island *subject) {
    const uint32_t *rows = now->scratch->members.items + subject->first_member;
    bool has_loose_body = false;
    for (uint32_t i = 0; i < subject->body_count && subject->joint_count; i++)
        has_loose_body |= !body_has_joint(now->world, body_in_row(now->world, rows[i]));
    return is_cluster(subject->body_count, subject->joint_count, has_loose_body);
}

static bool huddle_is_cluster(const step *now, const huddle *group) {
    bool has_loose_body = false;
    for (uint32_t i = 0; i < group->problem.body_count && group->problem.joint_count; i++)
        has_loose_body |= group->seats[i].role == ROLE_MEMBER && !body_has_joint(now->world, group->seats[i].body);
    return is_cluster(group->member_count, group->problem.joint_count, has_loose_body);
}

void crm_count_piling(step *now, const huddle *group) {
    const collision *problem = &group->problem;
    if (!huddle_is_cluster(now, group)) return;
    for (uint32_t i = 0; i < problem->contact_count; i++)
        if (problem->contacts[i].bounced) return;
    for (uint32_t i = 0; i < problem->body_count; i++) {
        if (group->seats[i].role != ROLE_MEMBER) continue;
        actor *member = actor_in(now, &group->seats[i]);
        if (!member->piled) now->piled_bodies += problem->joint_count ? WEIGHT_IN_A_MECHANISM : 1;
        member->piled = true;
    }
}

static bool are_too_many(const step *now, uint32_t piled_bodies) {
    return piled_bodies > SMALLEST_LANDSLIDE + row_count(awake_rows(now->world)) / BODIES_TO_A_PILED_ONE;
}

static bool has_begun(const step *now) { return are_too_many(now, now->piled_bodies); }

// The row of one side of the keys' pairs. NO_INDEX unless both bodies are awake, dynamic and without the `barred`
// flags, and they meet without a bounce.
static uint32_t clashing_row(const carom_world *world, const uint64_t *keys, uint32_t side, uint32_t barred) {
    const part_pair *pair = &world->state.pairs.items[keys[side / 2] >> 32];
    const uint32_t rows[2] = {pair->row_a, pair->row_b};
    for (uint32_t i = 0; i < 2; i++)
        if (!row_is_dynamic(world, rows[i]) || !row_is_awake(world, rows[i]) ||
            (world->state.movers.items[rows[i]].flags & barred))
            return NO_INDEX;
    return pair->flags & PAIR_BOUNCY ? NO_INDEX : rows[side % 2];
}

// With its whole island: to rewind only some of that would undo half of each impulse between them.
static void join_crowd(const step *now, uint32_t row) {
    const step_scratch *scratch = now->scratch;
    mover *movers = now->world->state.movers.items;
    movers[row].flags |= MOVER_CROWDED;
    now->world->state.tally.has_crowds = true;
    if (!(movers[row].flags & MOVER_CONSTRAINED)) return;
    const island *own = &scratch->islands.items[island_of_row(scratch, row)];
    for (uint32_t i = own->first_row; i < own->first_row + own->body_count; i++)
        movers[scratch->mover_rows.items[i]].flags |= MOVER_CROWDED;
}

// The keys are in no order, so nothing here may depend on theirs.
bool crm_foresee_landslide(step *now, const uint64_t *keys, uint32_t count) {
    carom_world *world = now->world;
    if (!are_too_many(now, 2 * count)) return false;
    const uint32_t barred = MOVER_JOINTED | MOVER_BOUNCED;
    uint32_t *clashes = now->scratch->actor_of.items; // which only a body that has bounced has a use for yet
    for (uint32_t side = 0; side < 2 * count; side++) {
        const uint32_t row = clashing_row(world, keys, side, barred);
        if (row != NO_INDEX) clashes[row] = 0;
    }
    uint32_t bodies = 0;
    for (uint32_t side = 0; side < 2 * count; side++) {
        const uint32_t row = clashing_row(world, keys, side, barred | MOVER_CROWDED);
        if (row != NO_INDEX) bodies += !clashes[row]++;
    }
    if (!are_too_many(now, bodies)) return false;
    bool has_crowd = false;
    for (uint32_t side = 0; side < 2 * count; side++) {
        const uint32_t row = clashing_row(world, keys, side, barred);
        if (row == NO_INDEX || clashes[row] < 2) continue;
        join_crowd(now, row);
        has_crowd = true;
    }
    return has_crowd;
}

bool crm_is_caught_in_landslide(const step *now, const huddle *group) {
    return has_begun(now) && huddle_is_cluster(now, group);
}

void crm_watch_for_landslide(step *now) {
    world_tally *tally = &now->world->state.tally;
    if (!has_begun(now)) {
        tally->landslide_timer -= tally->landslide_timer > 0;
        return;
    }
    if (!tally->landslide_timer)
        tally->landslide_length = SHORTEST_LANDSLIDE;
    else if (!is_in_landslide(now->world))
        tally->landslide_length = min_index(2 * tally->landslide_length, LONGEST_LANDSLIDE);
    tally->landslide_timer = 2 * tally->landslide_length;
}
