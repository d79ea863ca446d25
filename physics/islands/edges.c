// Listing a step's constraints, as edges between the rows of their bodies. Each task has a stretch of its own, and
// compares what it finds with what the last step left there.
#include "physics/islands/islands.h"
#include "physics/joints/joints.h"

#include <string.h>

// A hub that is this many times heavier than each body jointed to it is not shaken by them.
#define STEADY_HUB 1.5F
// One that is this light is shaken even with no load.
#define FLIMSY_HUB 0.25F

// No more than these are not worth sharing between threads.
enum { FEW_LISTS = 4 };

typedef struct listing {
    step *now;
    shared_flag changed;
} listing;

static uint32_t list_contacts(const carom_world *world, uint32_t first, graph_edge *edges) {
    enum { WORD = 64 };
    const part_pair *pairs = world->state.pairs.items;
    const row_range dynamic = rows_of(world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_AWAKE);
    const uint32_t end = min_index(first + EDGES_TO_A_LIST, world->state.tally.awake_pairs);
    size_t count = 0;
    for (; first < end; first += WORD) {
        uint64_t solid = 0;
        UNROLL for (size_t i = min_index(first + WORD, end); i > first; i--) solid =
            2 * solid + (pairs[i - 1].flags & PAIR_SOLID) / PAIR_SOLID;
        for (; solid; solid &= solid - 1) {
            uint32_t index = first + lowest_bit64(solid);
            const part_pair *pair = &pairs[index];
            uint32_t kind = pair->point_count == 2 ? CONTACT_TWO_POINTS : CONTACT_ONE_POINT;
            edges[count] = (graph_edge){edge_tag(index, kind), pair->row_a, pair->row_b};
            if (either_of(range_has(dynamic, pair->row_a), range_has(dynamic, pair->row_b))) count++;
        }
    }
    return (uint32_t)count;
}

// Whether it holds the angle of a link in a chain.
static bool is_in_frame(const world_state *state, const joint_constraint *joint, uint32_t a, uint32_t b) {
    const uint32_t features = joint->features;
    if (!(features & (FEATURE_A_IS_LINK | FEATURE_B_IS_LINK)) || !(features & (FEATURE_LIMIT | FEATURE_MOTOR)))
        return false;
    const float give = max_float(features & FEATURE_A_IS_LINK ? state->inverse_masses.items[a].angular : 0,
                                 features & FEATURE_B_IS_LINK ? state->inverse_masses.items[b].angular : 0);
    return holds_angle(joint, give);
}

// Whether it has a hub whose mass is under this share of its other body's.
static bool has_light_hub(const world_state *state, const joint_constraint *joint, uint32_t a, uint32_t b,
                          float share) {
    if (!(joint->features & (FEATURE_A_IS_HUB | FEATURE_B_IS_HUB))) return false;
    const float mass_a = state->details.items[a].mass;
    const float mass_b = state->details.items[b].mass;
    return ((joint->features & FEATURE_A_IS_HUB) && mass_a > 0 && mass_a < share * mass_b) ||
           ((joint->features & FEATURE_B_IS_HUB) && mass_b > 0 && mass_b < share * mass_a);
}

static uint32_t list_joints(const carom_world *world, uint32_t first, graph_edge *edges) {
    const world_state *state = &world->state;
    uint32_t count = min_index(EDGES_TO_A_LIST, state->tally.active_joints - first);
    for (uint32_t i = 0; i < count; i++) {
        joint_link link = state->joint_links.items[first + i];
        const joint_constraint *joint = &state->joint_constraints.items[first + i];
        edges[i] = (graph_edge){edge_tag(first + i, (uint32_t)joint->kind), mover_row(world, link.body_a),
                                mover_row(world, link.body_b)};
        if ((joint->features & SPLIT_FEATURES) || is_in_frame(state, joint, edges[i].a, edges[i].b))
            edges[i].tag |= EDGE_OF_A_FRAME;
        if (!has_light_hub(state, joint, edges[i].a, edges[i].b, STEADY_HUB)) continue;
        edges[i].tag |= EDGE_OF_A_LIGHT_HUB;
        if (has_light_hub(state, joint, edges[i].a, edges[i].b, FLIMSY_HUB)) edges[i].tag |= EDGE_OF_A_FRAME;
    }
    return count;
}

static void make_list(void *context, uint32_t list) {
    listing *job = context;
    step_scratch *scratch = job->now->scratch;
    graph_edge edges[EDGES_TO_A_LIST];
    uint32_t count = list < scratch->contact_lists
                         ? list_contacts(job->now->world, list * EDGES_TO_A_LIST, edges)
                         : list_joints(job->now->world, (list - scratch->contact_lists) * EDGES_TO_A_LIST, edges);
    graph_edge *kept = scratch->listed_edges.items + (size_t)list * EDGES_TO_A_LIST;
    size_t size = count * sizeof *edges;
    if (!shared_load32(&job->changed.value) && count == scratch->listed_counts.items[list] &&
        memcmp(kept, edges, size) == 0)
        return;
    raise_flag(&job->changed);
    memcpy(kept, edges, size);
    scratch->listed_counts.items[list] = count;
}

static uint32_t lists_for(uint32_t count) { return (count + EDGES_TO_A_LIST - 1) / EDGES_TO_A_LIST; }

bool crm_list_constraints(step *now, bool *changed) {
    carom_world *world = now->world;
    step_scratch *scratch = now->scratch;
    const world_tally *tally = &world->state.tally;
    uint32_t contact_lists = lists_for(tally->awake_pairs);
    uint32_t lists = contact_lists + lists_for(tally->active_joints);
    bool same_lists =
        scratch->has_plan && contact_lists == scratch->contact_lists && lists == scratch->listed_counts.count;
    if (!array_reserve(&world->memory, &scratch->listed_edges, lists * EDGES_TO_A_LIST) ||
        !array_reserve(&world->memory, &scratch->listed_counts, lists))
        return false;
    scratch->contact_lists = contact_lists;
    scratch->listed_counts.count = lists;
    listing job = {now, {!same_lists}};
    crm_pool_for(lists > FEW_LISTS ? world->pool : NULL, lists, make_list, &job);
    *changed = job.changed.value;

    if (!*changed) return true;
    scratch->edges.count = 0;
    uint32_t total = scratch->contact_count = 0;
    for (uint32_t list = 0; list < lists; list++) {
        total += scratch->listed_counts.items[list];
        if (list < contact_lists) scratch->contact_count = total;
    }
    if (!array_reserve(&world->memory, &scratch->edges, total) ||
        !array_reserve(&world->memory, &scratch->edge_keys, total))
        return false;
    scratch->edges.count = total;
    return true;
}

static void gather_lists(step *now, void *context, uint32_t begin, uint32_t end) {
    (void)context;
    const step_scratch *scratch = now->scratch;
    const uint32_t *counts = scratch->listed_counts.items;
    uint32_t done = 0;
    for (uint32_t list = 0; list < end; done += counts[list++])
        if (list >= begin && counts[list])
            memcpy(scratch->edges.items + done, scratch->listed_edges.items + (size_t)list * EDGES_TO_A_LIST,
                   counts[list] * sizeof(graph_edge));
}

void crm_gather_edges(step *now) {
    enum { MOST_TASKS = 16 };
    const uint32_t lists = now->scratch->listed_counts.count;
    crm_split_work((task_split){now, 0, lists, max_index(FEW_LISTS, lists / MOST_TASKS), gather_lists, NULL});
}
