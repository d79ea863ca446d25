// Islands are found afresh each step, by union-find over the constraints.
#include "physics/islands.h"

#include "physics/bodies.h"

// `parents` holds NO_INDEX for a body with no constraint, and a root is the lowest row of its tree.
static uint32_t root_of(uint32_t *parents, uint32_t row) {
    if (parents[row] == NO_INDEX) return parents[row] = row;
    while (parents[row] != row) row = parents[row] = parents[parents[row]];
    return row;
}

static void join_bodies(step_scratch *scratch, row_range dynamic) {
    uint32_t *parents = scratch->parents.items;
    for (uint32_t row = dynamic.begin; row < dynamic.end; row++) parents[row] = NO_INDEX;
    for (uint32_t i = 0; i < scratch->edges.count; i++) {
        graph_edge edge = scratch->edges.items[i];
        uint32_t a = root_of(parents, range_has(dynamic, edge.a) ? edge.a : edge.b);
        uint32_t b = root_of(parents, range_has(dynamic, edge.b) ? edge.b : edge.a);
        parents[max_index(a, b)] = min_index(a, b);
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

// Replaces each body's parent by its island. A parent is always a lower row, and so has been replaced already.
static bool number_islands(step *now, row_range dynamic) {
    step_scratch *scratch = now->scratch;
    const mover *movers = now->world->state.movers.items;
    uint32_t *parents = scratch->parents.items;
    scratch->islands.count = 0;
    for (uint32_t row = dynamic.begin; row < dynamic.end; row++) {
        uint32_t parent = parents[row];
        if (parent == NO_INDEX) continue;
        if (parent == row && !array_append(&now->world->memory, &scratch->islands, (island){.lightest = FLT_MAX}))
            return false;
        parents[row] = parent == row ? scratch->islands.count - 1 : parents[parent];
        island *own = &scratch->islands.items[parents[row]];
        own->body_count++;
        own->stress = max_float(own->stress, movers[row].stress);
        own->lightest = min_float(own->lightest, movers[row].mass);
        own->heaviest = max_float(own->heaviest, movers[row].mass);
        own->has_newcomer |= !(movers[row].flags & MOVER_CONSTRAINED);
        own->has_veteran |= (movers[row].flags & MOVER_CONSTRAINED) != 0;
        if (movers[row].level > own->level) own->level = movers[row].level;
    }
    return true;
}

static void count_constraints(step *now, row_range dynamic, uint32_t contact_count) {
    step_scratch *scratch = now->scratch;
    for (uint32_t i = 0; i < scratch->edges.count; i++) {
        graph_edge edge = scratch->edges.items[i];
        bool moves_a = range_has(dynamic, edge.a);
        island *own = &scratch->islands.items[scratch->parents.items[moves_a ? edge.a : edge.b]];
        own->contact_count += i < contact_count;
        own->joint_count += i >= contact_count;
        if (moves_a && range_has(dynamic, edge.b)) continue;
        own->anchor_count++;
        own->restless |= !is_still(now->world->state.velocities.items[moves_a ? edge.b : edge.a]);
    }
}

void crm_build_islands(step *now) {
    carom_world *world = now->world;
    step_scratch *scratch = now->scratch;
    const world_tally *tally = &world->state.tally;
    row_range dynamic = rows_of(world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_AWAKE);
    scratch->edges.count = 0;
    scratch->island_rows = (row_range){0, 0};
    if (!secure(now, array_reserve(&world->memory, &scratch->edges, tally->awake_pairs + tally->active_joints))) return;
    uint32_t contact_count = list_constraints(now, dynamic);
    join_bodies(scratch, dynamic);
    if (!secure(now, number_islands(now, dynamic))) return;
    scratch->island_rows = dynamic;
    count_constraints(now, dynamic, contact_count);
    crm_choose_stiffness(now);
    crm_group_islands(now, contact_count);
    world->last_step.contacts = (int32_t)contact_count;
    world->last_step.islands = (int32_t)scratch->islands.count;
    world->last_step.work += scratch->edges.count;
}

uint32_t crm_island_of(const carom_world *world, uint32_t row) {
    return range_has(world->scratch->island_rows, row) ? world->scratch->parents.items[row] : NO_INDEX;
}
