#include "physics/impacts/landslide.h"

#include "physics/impacts/huddle.h"
#include "physics/impacts/whereabouts.h"
#include "physics/islands/islands.h"

// In piled bodies. Those of a mechanism count for more, since they take a local step for each sub-step. No island that
// is small enough to be replayed can start a landslide alone.
enum { SMALLEST_LANDSLIDE = 64, BODIES_TO_A_PILED_ONE = 128, WEIGHT_IN_A_MECHANISM = 4 };

// In steps. Only a step at full cost can show that its cause remains, so one that comes soon after the last is twice as
// long.
enum { SHORTEST_LANDSLIDE = 30, LONGEST_LANDSLIDE = 240 };

// Bodies whose impacts the game may undo before a step, and still have replayed in it.
enum { MOST_OVERRULED = 16 };

_Static_assert(LARGEST_REPLAYED_ISLAND < SMALLEST_LANDSLIDE / WEIGHT_IN_A_MECHANISM, "one mechanism is no landslide");

static bool is_cluster(uint32_t bodies, uint32_t joints, bool has_loose_body) {
    return bodies > (joints == 1 && has_loose_body ? 2U : 1U);
}

bool crm_island_is_cluster(const step *now, const island *subject) {
    const uint32_t *rows = now->scratch->members.items + subject->first_member;
    bool has_loose_body = false;
    for (uint32_t i = 0; i < subject->body_count && subject->joint_count == 1 && !has_loose_body; i++)
        has_loose_body = !body_has_joint(now->world, body_in_row(now->world, rows[i]));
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
    // Two that bounce will part. More are a pile, bouncy or not.
    for (uint32_t i = 0; i < problem->contact_count && group->member_count <= 2; i++)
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

// Whether a landslide could make it a crowd's.
static bool may_slide(const step *now, uint32_t row) {
    if (!row_is_dynamic(now->world, row) || !row_is_awake(now->world, row)) return false;
    const uint32_t flags = flags_of_row(now, row);
    return !(flags & MOVER_BOUNCED) &&
           (!(flags & MOVER_JOINTED) || crm_island_is_cluster(now, island_with(now->scratch, row)));
}

// The pair of a key, unless it bounces or has a body that no landslide takes.
static const part_pair *clash_of(const step *now, uint64_t key) {
    const part_pair *pair = &now->world->state.pairs.items[key >> 32];
    return !(pair->flags & PAIR_BOUNCY) && may_slide(now, pair->row_a) && may_slide(now, pair->row_b) ? pair : NULL;
}

// Returns what it adds to the piled bodies.
static uint32_t count_clash(const step *now, uint32_t *clashes, uint32_t row) {
    if (clashes[row]++) return 0;
    return flags_of_row(now, row) & MOVER_JOINTED ? WEIGHT_IN_A_MECHANISM : 1;
}

static void mark_crowded(carom_world *world, uint32_t row) {
    mover *own = &world->state.movers.items[row];
    own->flags = (uint16_t)((own->flags | MOVER_CROWDED) & ~MOVER_ERRATIC);
    world->state.tally.has_crowds = true;
}

// With its whole island: to rewind only some of that would undo half of each impulse between them.
static void join_crowd(const step *now, uint32_t row) {
    mark_crowded(now->world, row);
    if (!(flags_of_row(now, row) & MOVER_CONSTRAINED)) return;
    const island *own = island_with(now->scratch, row);
    for (uint32_t i = own->first_row; i < own->first_row + own->body_count; i++)
        mark_crowded(now->world, now->scratch->mover_rows.items[i]);
}

// The keys are in no order, so nothing here may depend on theirs.
bool crm_foresee_landslide(step *now, const uint64_t *keys, uint32_t count) {
    if (!are_too_many(now, 2 * WEIGHT_IN_A_MECHANISM * count)) return false;
    uint32_t *clashes = now->scratch->actor_of.items; // by row; only a body that has bounced has a use for it yet
    for (uint32_t i = 0; i < count; i++) {
        const part_pair *pair = clash_of(now, keys[i]);
        if (pair) clashes[pair->row_a] = clashes[pair->row_b] = 0;
    }
    uint32_t piled_bodies = 0;
    for (uint32_t i = 0; i < count; i++) {
        const part_pair *pair = clash_of(now, keys[i]);
        if (!pair || ((flags_of_row(now, pair->row_a) | flags_of_row(now, pair->row_b)) & MOVER_CROWDED)) continue;
        piled_bodies += count_clash(now, clashes, pair->row_a);
        piled_bodies += count_clash(now, clashes, pair->row_b);
    }
    if (!are_too_many(now, piled_bodies)) return false;
    bool has_crowd = false;
    for (uint32_t i = 0; i < count; i++) {
        const part_pair *pair = clash_of(now, keys[i]);
        if (!pair) continue;
        if (clashes[pair->row_a] > 1) join_crowd(now, pair->row_a);
        if (clashes[pair->row_b] > 1) join_crowd(now, pair->row_b);
        has_crowd |= clashes[pair->row_a] > 1 || clashes[pair->row_b] > 1;
    }
    return has_crowd;
}

void crm_note_steering(carom_world *world, uint32_t row, vec2 change) {
    if (!(world->state.movers.items[row].flags & MOVER_HAS_LEGS) || length(change) <= world->scale.bounce_speed) return;
    if (world->state.tally.overruled_bodies < MOST_OVERRULED)
        world->state.tally.overruled_bodies++;
    else
        mark_crowded(world, row);
}

bool crm_is_caught_in_landslide(const step *now, const huddle *group) {
    return has_begun(now) && huddle_is_cluster(now, group);
}

void crm_watch_for_landslide(step *now) {
    world_tally *tally = &now->world->state.tally;
    tally->overruled_bodies = 0;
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
