// Putting bodies to sleep and waking them at the game's word.
//
// The islands of the last step know nothing of the edits since, and new bodies have no pairs yet. So a call finds its
// island afresh, by joints and by distance, changing nothing. Only when it has all the room that it needs does it do
// for those bodies what the next step would have: their pairs, and their begins and ends.
#include "narrowphase/distance.h"
#include "physics/bodies/bodies.h"
#include "physics/bodies/shown_motions.h"
#include "physics/events/events.h"
#include "physics/events/touches.h"
#include "physics/joints/joints.h"
#include "physics/motion/tangles.h"
#include "physics/pairs/pair_walks.h"
#include "physics/pairs/proxies.h"
#include "physics/split_steps.h"

// A part that is deep in this many others is in a clump, whose pairs would grow as its square.
enum { CLUMP_OVERLAPS = 8 };

// Its bodies are listed in the world's `waking`, with the leader of each ring of sleepers that they touch.
typedef struct island_search {
    carom_world *world;
    uint32_t index, overlaps;   // the part in hand, and how many it is deep in
    uint64_t new_pairs, begins; // at most
    bool stays_awake;
} island_search;

// It is the same from either side. INFINITY where they are not near.
static float distance_between(const carom_world *world, uint32_t one, uint32_t other) {
    const uint32_t a = min_index(one, other);
    const uint32_t b = max_index(one, other);
    const body_pose pose_a = pose_of_part(world, part_at(world, a));
    const body_pose pose_b = pose_of_part(world, part_at(world, b));
    part_meeting meeting;
    if (!crm_parts_meet(world, a, &pose_a, b, &pose_b, world->scale.near, &meeting)) return INFINITY;
    return crm_distance(&meeting.pieces.a, &meeting.pieces.b).distance;
}

static uint32_t *leader_link(carom_world *world, uint32_t body) {
    return &world->state.movers.items[mover_row(world, body)].leader;
}

static uint32_t *ring_link(carom_world *world, uint32_t body) {
    return &world->state.details.items[mover_row(world, body)].next_sleeper;
}

// The body that stands for a sleeper's ring. Halves the way there for the next search.
static uint32_t leader_of(carom_world *world, uint32_t body) {
    while (*leader_link(world, body) != body) {
        uint32_t *link = leader_link(world, body);
        *link = *leader_link(world, *link);
        body = *link;
    }
    return body;
}

// Takes in a body that one of the island touches or is jointed to.
static void reach_body(island_search *search, uint32_t body) {
    carom_world *world = search->world;
    const world_state *state = &world->state;
    const uint32_t row = mover_row(world, body);
    if (!row_is_dynamic(world, row)) {
        search->stays_awake |= !is_still(state->velocities.items[row]);
        return;
    }
    search->stays_awake |=
        (state->movers.items[row].flags & MOVER_BURIED) || (settings_of(world, body).flags & CAROM_NEVER_SLEEP);
    crm_wake_later(world, row_is_sleeper(world, row) ? leader_of(world, body) : body);
}

static bool survey_neighbour(void *context, uint32_t other) {
    island_search *search = context;
    carom_world *world = search->world;
    if (!crm_parts_may_pair(world, search->index, other)) return true;
    const part *own = part_at(world, search->index);
    const part *theirs = part_at(world, other);
    const uint32_t index = pair_between(world, search->index, other, false);
    const part_pair pair =
        index != NO_INDEX ? world->state.pairs.items[index] : crm_foresee_pair(world, search->index, other);
    const float distance = distance_between(world, search->index, other);
    const bool is_near = distance <= world->scale.near || (pair.flags & PAIR_SOLID);
    const bool joins = is_near && !(pair.flags & PAIR_SENSOR) && !is_let_through(&pair);
    const bool is_dynamic = row_is_dynamic(world, theirs->row);
    const bool is_met_twice = joins && is_dynamic && theirs->place == PLACE_AWAKE;
    const uint32_t lobes = is_met_twice && other < search->index ? 0 : lobe_count(own->kind, theirs->kind);
    if (index == NO_INDEX) search->new_pairs += lobes;
    if (is_near && (pair.flags & PAIR_REPORTS)) search->begins += lobes;
    if (!joins) return true;
    reach_body(search, theirs->body);
    search->overlaps += is_dynamic && distance <= -min_float(own->thickness, theirs->thickness);
    search->stays_awake |= search->overlaps >= CLUMP_OVERLAPS;
    return !search->stays_awake;
}

static void survey_body(island_search *search, uint32_t body) {
    const carom_world *world = search->world;
    for (uint32_t joint = body_at(world, body)->first_joint; joint != NO_INDEX;
         joint = next_joint_of(world, body, joint))
        if (joint_is_active(world, joint)) reach_body(search, partner_of(world, joint, body));
    FOR_EACH_PART(world, body, index) {
        search->index = index;
        search->overlaps = 0;
        if (!search->stays_awake) crm_query_partners(world, index, survey_neighbour, search);
    }
}

// Leaves those that are awake first in the list, and returns how many they are.
static uint32_t find_island(island_search *search, uint32_t body) {
    carom_world *world = search->world;
    uint32_t *bodies = world->waking.items;
    uint32_t awake = 0;
    reach_body(search, body);
    for (uint32_t i = 0; i < world->waking.count && !search->stays_awake; i++) {
        const uint32_t member = bodies[i];
        if (!row_is_awake(world, mover_row(world, member))) continue;
        bodies[i] = bodies[awake];
        bodies[awake++] = member;
        survey_body(search, member);
    }
    for (uint32_t i = 0; i < world->waking.count; i++)
        world->state.movers.items[mover_row(world, bodies[i])].flags &= (uint16_t)~MOVER_WAKING;
    return awake;
}

static bool reserve_for(const island_search *search, uint32_t awake) {
    carom_world *world = search->world;
    world_state *state = &world->state;
    if (search->new_pairs > STORE_MOST_ITEMS || search->begins > STORE_MOST_ITEMS) return false;
    const uint32_t begins = (uint32_t)search->begins;
    return crm_reserve_pairs(world, state->pairs.count + (uint32_t)search->new_pairs) &&
           crm_reserve_events(world, 2 * begins + min_index(awake, state->tally.sleep_reporters)) &&
           (!begins || crm_map_reserve(&state->touches, &world->memory, state->touches.count + begins));
}

// For new and old bodies alike: the list may be incomplete, and no step would mend that for a sleeper.
static bool add_missing_pair(void *context, uint32_t other) {
    const island_search *search = context;
    crm_ensure_pair(search->world, search->index, other, &NO_VERDICT);
    return true;
}

static void stop_body(carom_world *world, uint32_t body) {
    world_state *state = &world->state;
    const uint32_t row = mover_row(world, body);
    crm_keep_shown_motion(world, body);
    crm_forget_motion(world, body);
    drop_force(state, row);
    state->movers.items[row].flags &= (uint16_t) ~(MOVER_UNPAIRED | MOVER_RECENTRED);
    crm_put_to_sleep(world, body);
}

static void settle_pair(void *context, uint32_t index, uint32_t other) {
    (void)other;
    carom_world *world = context;
    part_pair *pair = &world->state.pairs.items[index];
    pair->flags |= PAIR_STALE; // its gap is yet to be lowered by a motion that is now forgotten
    if (!(pair->flags & (PAIR_SOLID | PAIR_SENSOR | PAIR_VETOED | PAIR_PASSING)) &&
        distance_between(world, pair->a, pair->b) <= world->scale.near)
        pair->drift = PRESUMED_SOLID;
    if (has_awake_part(world, index)) return;
    crm_begin_sleeping_touch(world, index);
    crm_set_pair_awake(world, index, false);
}

static void end_if_parted(void *context, uint32_t index, uint32_t other) {
    (void)other;
    if (!has_awake_part(context, index)) crm_end_sleeping_touch(context, index);
}

static void visit_pairs_of_first(carom_world *world, uint32_t count, pair_visitor *visit) {
    for (uint32_t i = 0; i < count; i++)
        FOR_EACH_PART(world, world->waking.items[i], index) crm_visit_pairs_of(world, index, visit, world);
}

// Each body that was awake starts as a ring of its own. Two rings become one when a member of each swaps its link.
static void join_rings(carom_world *world, uint32_t awake) {
    const index_array bodies = world->waking;
    const uint32_t leader = bodies.items[bodies.count - 1];
    for (uint32_t i = 0; i < awake; i++) *ring_link(world, bodies.items[i]) = bodies.items[i];
    for (uint32_t i = bodies.count; i-- > 0;) {
        const uint32_t body = bodies.items[i];
        const uint32_t next = *ring_link(world, body);
        *ring_link(world, body) = *ring_link(world, leader);
        *ring_link(world, leader) = next;
        *leader_link(world, body) = leader;
    }
}

static void put_island_to_sleep(island_search *search, uint32_t awake) {
    carom_world *world = search->world;
    const index_array bodies = world->waking;
    for (uint32_t i = 0; i < awake && search->new_pairs; i++) FOR_EACH_PART(world, bodies.items[i], index) {
            search->index = index;
            crm_query_partners(world, index, add_missing_pair, search);
        }
    for (uint32_t i = 0; i < awake; i++) stop_body(world, bodies.items[i]);
    join_rings(world, awake);
    visit_pairs_of_first(world, awake, settle_pair);
    if (world->state.touches.count) visit_pairs_of_first(world, awake, end_if_parted);
}

carom_status carom_body_set_asleep(carom_world *world, carom_body body, bool asleep) {
    IN_DEFAULT_MODE(carom_status, carom_body_set_asleep, world, body, asleep);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    if (call.status) return call.status;
    const uint32_t row = mover_row(world, index);
    if (!world->def.allow_sleep || !row_is_dynamic(world, row) || row_is_sleeper(world, row) == asleep) return CAROM_OK;
    if (!asleep) {
        crm_wake_body(world, index);
        return CAROM_OK;
    }
    island_search search = {.world = world};
    const uint32_t awake = find_island(&search, index);
    const bool sleeps = !search.stays_awake && reserve_for(&search, awake);
    if (sleeps) put_island_to_sleep(&search, awake);
    world->waking.count = 0;
    return sleeps || search.stays_awake ? CAROM_OK : crm_fail_memory(&call);
}
