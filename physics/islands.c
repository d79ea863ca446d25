// Finding islands, by union-find over the constraints. They and their plan follow from the constraints and their
// stiffness alone, and so stand for as long as those do.
#include "physics/islands.h"

#include <string.h>

// Fewer constraints or islands than these are not worth sharing between threads.
enum { EDGES_TO_SHARE = 2048, ISLANDS_TO_A_TASK = 64 };

// The bodies of no more constraints than this may be sorted on the stack.
enum { FEW_EDGES = 512 };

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

// The dynamic sides of an edge, which are the same if it has only one.
FORCE_INLINE graph_edge dynamic_sides(graph_edge edge, row_range dynamic) {
    return (graph_edge){edge.tag, range_has(dynamic, edge.a) ? edge.a : edge.b,
                        range_has(dynamic, edge.b) ? edge.b : edge.a};
}

// Hangs each body on its lowest neighbour, which does most of the uniting without a branch to mispredict.
static void hook_bodies(step_scratch *scratch) {
    row_range dynamic = scratch->island_rows;
    uint32_t *parents = scratch->parents.items;
    const graph_edge *end = scratch->edges.items + scratch->edges.count;
    for (const graph_edge *edge = scratch->edges.items; edge < end; edge++) {
        graph_edge sides = dynamic_sides(*edge, dynamic);
        uint32_t low = min_index(sides.a, sides.b);
        parents[sides.a] = min_index(parents[sides.a], low);
        parents[sides.b] = min_index(parents[sides.b], low);
    }
}

static void sort_constrained(step_scratch *scratch) {
    uint64_t rows[2 * FEW_EDGES];
    uint64_t spare[2 * FEW_EDGES];
    for (size_t i = 0; i < scratch->edges.count; i++) {
        graph_edge sides = dynamic_sides(scratch->edges.items[i], scratch->island_rows);
        rows[2 * i] = sides.a;
        rows[2 * i + 1] = sides.b;
    }
    crm_sort_keys(rows, spare, 2 * scratch->edges.count);
    scratch->constrained.count = crm_drop_repeats(rows, 2 * scratch->edges.count);
    for (uint32_t i = 0; i < scratch->constrained.count; i++) scratch->constrained.items[i] = (uint32_t)rows[i];
}

static void list_constrained(step_scratch *scratch) {
    enum { BLOCK = 16 };
    const uint32_t *parents = scratch->parents.items;
    uint32_t *rows = scratch->constrained.items;
    size_t count = 0;
    for (uint32_t row = scratch->island_rows.begin, end = scratch->island_rows.end; row < end;) {
        uint32_t stop = min_index(row + BLOCK, end);
        uint32_t all = stop - row == BLOCK ? NO_INDEX : 0;
        for (size_t i = 0; i < BLOCK && stop - row == BLOCK; i++) all &= parents[row + i];
        if (all == NO_INDEX) row = stop;
        for (; row < stop; row++) {
            rows[count] = row;
            count += parents[row] != NO_INDEX;
        }
    }
    scratch->constrained.count = (uint32_t)count;
}

// Makes each body's parent its root, and returns how many roots there are.
static uint32_t flatten(step_scratch *scratch) {
    uint32_t *parents = scratch->parents.items;
    const uint32_t *end = scratch->constrained.items + scratch->constrained.count;
    uint32_t roots = 0;
    for (const uint32_t *row = scratch->constrained.items; row < end; row++) {
        parents[*row] = parents[parents[*row]];
        roots += parents[*row] == *row;
    }
    return roots;
}

static void unite_the_rest(step_scratch *scratch) {
    enum { BATCH = 64 };
    row_range dynamic = scratch->island_rows;
    uint32_t *parents = scratch->parents.items;
    const graph_edge *edges = scratch->edges.items;
    for (uint32_t i = 0, count = scratch->edges.count; i < count;) {
        uint32_t apart[BATCH][2];
        size_t found = 0;
        for (uint32_t stop = min_index(i + BATCH, count); i < stop; i++) {
            graph_edge sides = dynamic_sides(edges[i], dynamic);
            uint32_t a = apart[found][0] = parents[parents[sides.a]];
            uint32_t b = apart[found][1] = parents[parents[sides.b]];
            found += a != b;
        }
        for (size_t k = 0; k < found; k++) unite(parents, apart[k][0], apart[k][1]);
    }
}

static void colour_constraints(step_scratch *scratch) {
    colouring_rows rows = {scratch->island_rows.begin, scratch->island_rows.end, scratch->solver_row_of.items,
                           scratch->actor_of.items};
    uint32_t contacts = scratch->contact_count;
    if (!scratch->edges.count) return;
    crm_colour_edges(scratch->edges.items, contacts, rows, scratch->edge_keys.items);
    crm_colour_edges(scratch->edges.items + contacts, scratch->edges.count - contacts, rows,
                     scratch->edge_keys.items + contacts);
}

// Neither job needs the other.
static void join_or_colour(void *context, uint32_t job) {
    step_scratch *scratch = context;
    if (job) {
        colour_constraints(scratch);
        return;
    }
    hook_bodies(scratch);
    if (scratch->edges.count <= FEW_EDGES && are_sparse(scratch->edges.count, row_count(scratch->island_rows)))
        sort_constrained(scratch);
    else
        list_constrained(scratch);
    flatten(scratch);
    unite_the_rest(scratch);
    scratch->root_count = flatten(scratch);
}

// Replaces each body's root by its island, and sorts the bodies by that.
static void number_islands(step_scratch *scratch) {
    uint32_t *parents = scratch->parents.items;
    island *islands = scratch->islands.items;
    const uint32_t *end = scratch->constrained.items + scratch->constrained.count;
    uint32_t count = 0;
    for (uint32_t i = 0; i < scratch->root_count; i++) islands[i] = (island){0};
    for (const uint32_t *row = scratch->constrained.items; row < end; row++) {
        uint32_t root = parents[*row];
        parents[*row] = count; // which stands if it is the root
        uint32_t index = parents[*row] = parents[root];
        count += root == *row;
        islands[index].body_count++;
    }
    scratch->islands.count = count;
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++) islands[i].first_member = total += islands[i].body_count;
    for (const uint32_t *row = end; row > scratch->constrained.items; row--)
        scratch->members.items[--islands[parents[row[-1]]].first_member] = row[-1];
}

static void count_constraints(step_scratch *scratch, uint32_t begin, uint32_t end, constraint_family family) {
    row_range dynamic = scratch->island_rows;
    const uint32_t *parents = scratch->parents.items;
    const uint32_t *colours = scratch->edge_keys.items;
    const graph_edge *edges = scratch->edges.items;
    island *islands = scratch->islands.items;
    for (uint32_t i = begin; i < end; i++) {
        graph_edge sides = dynamic_sides(edges[i], dynamic);
        island *own = &islands[parents[sides.a]];
        ++*(family == FAMILY_CONTACTS ? &own->contact_count : &own->joint_count);
        if (sides.a == sides.b) own->anchor_count++;
        if (colours[i] < WORD_COLOURS)
            own->colours |= 1U << colours[i];
        else
            own->extra_colours = max_index(own->extra_colours, colours[i] + 1 - WORD_COLOURS);
    }
}

// Leaves the bodies of these rows in no island.
static void clear_islands(step_scratch *scratch, row_range dynamic, bool same_rows) {
    uint32_t *parents = scratch->parents.items;
    if (same_rows && are_sparse(scratch->constrained.count / 2, row_count(dynamic)))
        for (uint32_t i = 0; i < scratch->constrained.count; i++) parents[scratch->constrained.items[i]] = NO_INDEX;
    else
        memset(parents + dynamic.begin, 0xFF, row_count(dynamic) * sizeof *parents);
    scratch->island_rows = dynamic;
    scratch->islands.count = scratch->constrained.count = 0;
}

static bool find_islands(step *now) {
    step_scratch *scratch = now->scratch;
    heap *memory = &now->world->memory;
    uint32_t most = min_index(row_count(scratch->island_rows), 2 * scratch->edges.count);
    if (!array_reserve(memory, &scratch->constrained, most + 1) || !array_reserve(memory, &scratch->members, most))
        return false;
    crm_gather_edges(scratch);
    crm_pool_for(scratch->edges.count >= EDGES_TO_SHARE ? now->world->pool : NULL, 2, join_or_colour, scratch);
    if (!array_reserve(memory, &scratch->islands, scratch->root_count)) return false;
    number_islands(scratch);
    count_constraints(scratch, 0, scratch->contact_count, FAMILY_CONTACTS);
    count_constraints(scratch, scratch->contact_count, scratch->edges.count, FAMILY_JOINTS);
    return true;
}

// What an island's bodies bring to it from their last step. A heap goes by their mean, weighted by mass: otherwise each
// pebble that came from a hard landing of its own would stiffen the whole of it.
static island_condition survey_island(const step *now, const island *subject) {
    const uint32_t *rows = now->scratch->members.items + subject->first_member;
    island_condition found = {.lightest = FLT_MAX};
    double mass = 0;
    double stress = 0;
    double level = 0;
    for (uint32_t i = 0; i < subject->body_count; i++) {
        const mover *member = &now->world->state.movers.items[rows[i]];
        float own_mass = now->world->state.details.items[rows[i]].mass;
        bool is_veteran = member->flags & MOVER_CONSTRAINED;
        found.stress = max_float(found.stress, member->stress);
        found.last_level = (uint16_t)max_index(found.last_level, member->level);
        found.lightest = min_float(found.lightest, own_mass);
        found.heaviest = max_float(found.heaviest, own_mass);
        found.has_newcomer |= !is_veteran;
        found.has_veteran |= is_veteran;
        found.has_moved |= member->timer == 0;
        if (!is_heap(subject) || !is_veteran) continue;
        mass += (double)own_mass;
        stress += (double)own_mass * (double)member->stress;
        level += (double)own_mass * member->level;
    }
    if (mass > 0) {
        found.stress = (float)(stress / mass);
        found.last_level = (uint16_t)floor(level / mass + 0.5);
    }
    return found;
}

// One that is too large to stiffen needs no survey.
static void survey_islands(step *now, void *context, uint32_t begin, uint32_t end) {
    (void)context;
    for (island *own = now->scratch->islands.items + begin; own < now->scratch->islands.items + end; own++)
        own->now = may_stiffen(own) ? survey_island(now, own) : (island_condition){.lightest = FLT_MAX};
}

static bool plan_islands(step *now) {
    step_scratch *scratch = now->scratch;
    row_range dynamic = rows_of(now->world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_AWAKE);
    bool changed;
    if (!crm_list_constraints(now, &changed)) return false;
    bool same_rows = scratch->island_rows.begin == dynamic.begin && scratch->island_rows.end == dynamic.end;
    changed |= !same_rows;
    if (changed) {
        clear_islands(scratch, dynamic, same_rows);
        if (!find_islands(now)) return false;
    }
    crm_split_work((task_split){now, 0, scratch->islands.count, ISLANDS_TO_A_TASK, survey_islands, NULL});
    if (!crm_choose_stiffness(now) && !changed) return true;
    if (!changed) colour_constraints(scratch);
    return crm_group_islands(now) && crm_plan_batches(now);
}

void crm_build_islands(step *now) {
    carom_world *world = now->world;
    step_scratch *scratch = now->scratch;
    scratch->has_plan = secure(now, plan_islands(now));
    if (!scratch->has_plan) {
        forget_plan(scratch);
        return;
    }
    world->last_step.contacts = (int32_t)scratch->contact_count;
    world->last_step.islands = (int32_t)scratch->islands.count;
    world->last_step.work += scratch->edges.count;
}

uint32_t crm_island_of(const carom_world *world, uint32_t row) {
    const step_scratch *scratch = world->scratch;
    uint32_t index = island_of_row(scratch, row);
    return index == NO_INDEX ? NO_INDEX : scratch->members.items[scratch->islands.items[index].first_member];
}
