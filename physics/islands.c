// Islands are found afresh each step, by union-find over the constraints.
#include "physics/islands.h"

#include <string.h>

// Rem's union with splicing. A parent is never a higher row than its child.
static void unite(uint32_t *parents, uint32_t a, uint32_t b) {
    while (parents[a] != parents[b]) {
        uint32_t high = parents[a] > parents[b] ? a : b;
        uint32_t low = a ^ b ^ high;
        uint32_t next = parents[high];
        parents[high] = parents[low];
        if (next == high) return;
        a = next;
        b = low;
    }
}

// Leaves `solver_row_of` at NO_INDEX only for the bodies that have no constraint.
static void join_bodies(step_scratch *scratch, row_range dynamic) {
    uint32_t *parents = scratch->parents.items;
    uint32_t *solver_row_of = scratch->solver_row_of.items;
    const graph_edge *end = scratch->edges.items + scratch->edges.count;
    for (uint32_t row = dynamic.begin; row < dynamic.end; row++) {
        parents[row] = row;
        solver_row_of[row] = NO_INDEX;
    }
    for (const graph_edge *edge = scratch->edges.items; edge < end; edge++) {
        uint32_t a = range_has(dynamic, edge->a) ? edge->a : edge->b;
        uint32_t b = range_has(dynamic, edge->b) ? edge->b : edge->a;
        solver_row_of[a] = solver_row_of[b] = 0;
        unite(parents, a, b);
    }
}

// Lists the solid pairs and then the active joints, and returns how many of the first there are.
static uint32_t list_constraints(step *now, row_range dynamic) {
    const world_state *state = &now->world->state;
    graph_edge *edges = now->scratch->edges.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < state->tally.awake_pairs; i++) {
        const part_pair *pair = &state->pairs.items[i];
        uint32_t kind = pair->point_count == 2 ? CONTACT_TWO_POINTS : CONTACT_ONE_POINT;
        edges[count] = (graph_edge){edge_tag(i, kind), pair->row_a, pair->row_b};
        count += (uint32_t)(((pair->flags & PAIR_SOLID) != 0) &
                            ((int)range_has(dynamic, pair->row_a) | range_has(dynamic, pair->row_b)));
    }
    uint32_t contact_count = count;
    for (uint32_t i = 0; i < state->tally.active_joints; i++) {
        joint_link link = state->joint_links.items[i];
        edges[count++] = (graph_edge){edge_tag(i, (uint32_t)state->joint_constraints.items[i].kind),
                                      mover_row(now->world, link.body_a), mover_row(now->world, link.body_b)};
    }
    now->scratch->edges.count = count;
    return contact_count;
}

// Replaces each body's parent by its island, or by NO_INDEX. The parent has been replaced already.
static bool number_islands(step *now, row_range dynamic) {
    step_scratch *scratch = now->scratch;
    uint32_t *parents = scratch->parents.items;
    const uint32_t *solver_row_of = scratch->solver_row_of.items;
    scratch->islands.count = 0;
    for (uint32_t row = dynamic.begin; row < dynamic.end; row++) {
        uint32_t parent = parents[row];
        if (solver_row_of[row] == NO_INDEX) {
            parents[row] = NO_INDEX;
            continue;
        }
        if (parent == row && !array_append(&now->world->memory, &scratch->islands, (island){.first_mover = row}))
            return false;
        parents[row] = parent == row ? scratch->islands.count - 1 : parents[parent];
        scratch->islands.items[parents[row]].body_count++;
    }
    return true;
}

static void count_constraints(step_scratch *scratch, row_range dynamic, uint32_t contact_count) {
    const uint32_t *parents = scratch->parents.items;
    const graph_edge *edges = scratch->edges.items;
    island *islands = scratch->islands.items;
    for (uint32_t i = 0, count = scratch->edges.count; i < count; i++) {
        bool moves_a = range_has(dynamic, edges[i].a);
        island *own = &islands[parents[moves_a ? edges[i].a : edges[i].b]];
        ++*(i < contact_count ? &own->contact_count : &own->joint_count);
        if (!moves_a || !range_has(dynamic, edges[i].b)) own->anchor_count++;
    }
}

// What an island's bodies bring to it from their last step. One that is too large to stiffen needs none of it.
static void survey_islands(step *now, row_range dynamic) {
    step_scratch *scratch = now->scratch;
    const mover *movers = now->world->state.movers.items;
    bool any_small = false;
    for (uint32_t i = 0; i < scratch->islands.count; i++) {
        scratch->islands.items[i].now = (island_condition){.lightest = FLT_MAX};
        any_small |= may_stiffen(&scratch->islands.items[i]);
    }
    for (uint32_t row = dynamic.begin; row < dynamic.end && any_small; row++) {
        uint32_t index = scratch->parents.items[row];
        if (index == NO_INDEX || !may_stiffen(&scratch->islands.items[index])) continue;
        island_condition *own = &scratch->islands.items[index].now;
        const mover *member = &movers[row];
        own->stress = max_float(own->stress, member->stress);
        own->lightest = min_float(own->lightest, member->mass);
        own->heaviest = max_float(own->heaviest, member->mass);
        own->has_newcomer |= !(member->flags & MOVER_CONSTRAINED);
        own->has_veteran |= (member->flags & MOVER_CONSTRAINED) != 0;
        if (member->level > own->last_level) own->last_level = member->level;
    }
}

// The islands and their plan follow from the constraints alone, so they stand for as long as those do.
static bool is_as_planned(const step_scratch *scratch, row_range dynamic, uint32_t contact_count) {
    const edge_array *last = &scratch->last_edges;
    return scratch->has_plan && scratch->island_rows.begin == dynamic.begin &&
           scratch->island_rows.end == dynamic.end && scratch->planned_contacts == contact_count &&
           last->count == scratch->edges.count &&
           (!last->count || memcmp(last->items, scratch->edges.items, last->count * sizeof(graph_edge)) == 0);
}

static bool find_islands(step *now, row_range dynamic, uint32_t contact_count) {
    step_scratch *scratch = now->scratch;
    join_bodies(scratch, dynamic);
    if (!secure(now, number_islands(now, dynamic))) return false;
    count_constraints(scratch, dynamic, contact_count);
    return true;
}

void crm_build_islands(step *now) {
    carom_world *world = now->world;
    step_scratch *scratch = now->scratch;
    const world_tally *tally = &world->state.tally;
    row_range dynamic = rows_of(world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_AWAKE);
    uint32_t most = tally->awake_pairs + tally->active_joints;
    edge_array spare = scratch->last_edges;
    scratch->last_edges = scratch->edges;
    scratch->edges = spare;
    scratch->edges.count = 0;
    bool sound = secure(now, array_reserve(&world->memory, &scratch->edges, most) &&
                                 array_reserve(&world->memory, &scratch->last_edges, most));
    uint32_t contact_count = sound ? list_constraints(now, dynamic) : 0;
    bool planned = sound && is_as_planned(scratch, dynamic, contact_count);
    forget_plan(scratch);
    if (!sound || (!planned && !find_islands(now, dynamic, contact_count))) return;
    scratch->island_rows = dynamic;
    survey_islands(now, dynamic);
    if (crm_choose_stiffness(now) || !planned) crm_group_islands(now, contact_count);
    scratch->has_plan = !now->failed;
    scratch->planned_contacts = contact_count;
    world->last_step.contacts = (int32_t)contact_count;
    world->last_step.islands = (int32_t)scratch->islands.count;
    world->last_step.work += scratch->edges.count;
}

uint32_t crm_island_of(const carom_world *world, uint32_t row) {
    const step_scratch *scratch = world->scratch;
    uint32_t index = range_has(scratch->island_rows, row) ? scratch->parents.items[row] : NO_INDEX;
    return index == NO_INDEX ? NO_INDEX : scratch->islands.items[index].first_mover;
}
