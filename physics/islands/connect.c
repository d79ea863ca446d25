// Finding which bodies the constraints connect. Hanging each body on its lowest neighbour makes a forest, with no
// branch to mispredict, and union-find then joins its trees. A second thread colours the constraints during the first,
// and counts them during the second.
#include "base/claim.h"
#include "physics/islands/islands.h"

#include <string.h>

// Fewer constraints than this are not worth sharing between threads.
enum { EDGES_TO_SHARE = 2048 };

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

// Replaces each body's parent by the number of its tree. Trees are numbered in order of their lowest rows.
static void number_trees(step_scratch *scratch) {
    uint32_t *parents = scratch->parents.items;
    const uint32_t *end = scratch->constrained.items + scratch->constrained.count;
    uint32_t count = 0;
    for (const uint32_t *row = scratch->constrained.items; row < end; row++) {
        const uint32_t parent = parents[*row];
        parents[*row] = count; // which stands if it is a root
        parents[*row] = parents[parent];
        count += parent == *row;
    }
    scratch->tree_count = count;
}

void crm_colour_constraints(step_scratch *scratch) {
    colouring_rows rows = {scratch->island_rows.begin, scratch->island_rows.end, scratch->solver_row_of.items,
                           scratch->actor_of.items};
    uint32_t contacts = scratch->contact_count;
    if (!scratch->edges.count) return;
    crm_colour_edges(scratch->edges.items, contacts, rows, scratch->edge_keys.items);
    crm_colour_edges(scratch->edges.items + contacts, scratch->edges.count - contacts, rows,
                     scratch->edge_keys.items + contacts);
}

static void plant_or_colour(void *context, uint32_t job) {
    step_scratch *scratch = context;
    if (job) {
        crm_colour_constraints(scratch);
        return;
    }
    hook_bodies(scratch);
    if (scratch->edges.count <= FEW_EDGES && are_sparse(scratch->edges.count, row_count(scratch->island_rows)))
        sort_constrained(scratch);
    else
        list_constrained(scratch);
    number_trees(scratch);
}

// By tree: its parent, and later its island.
static uint32_t *tree_links(const step_scratch *scratch) { return scratch->island_order.items; }

static void unite_trees(const step_scratch *scratch) {
    enum { BATCH = 64 };
    const row_range dynamic = scratch->island_rows;
    const uint32_t *trees = scratch->parents.items;
    const graph_edge *edges = scratch->edges.items;
    uint32_t *links = tree_links(scratch);
    for (uint32_t tree = 0; tree < scratch->tree_count; tree++) links[tree] = tree;
    for (uint32_t i = 0, count = scratch->edges.count; i < count;) {
        uint32_t apart[BATCH][2];
        size_t found = 0;
        for (uint32_t stop = min_index(i + BATCH, count); i < stop; i++) {
            graph_edge sides = dynamic_sides(edges[i], dynamic);
            uint32_t a = apart[found][0] = links[trees[sides.a]];
            uint32_t b = apart[found][1] = links[trees[sides.b]];
            found += a != b;
        }
        for (size_t k = 0; k < found; k++) unite(links, apart[k][0], apart[k][1]);
    }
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
        if (family == FAMILY_JOINTS) own->joint_tags |= edges[i].tag;
        if (sides.a == sides.b) {
            own->anchor_count++;
            own->is_hung |= family == FAMILY_JOINTS;
        }
        if (colours[i] < WORD_COLOURS)
            own->colours |= 1U << colours[i];
        else
            own->extra_colours = max_index(own->extra_colours, colours[i] + 1 - WORD_COLOURS);
    }
}

// Each tree is counted as if it were an island.
static void count_trees(step_scratch *scratch) {
    island *trees = scratch->islands.items;
    const uint32_t *parents = scratch->parents.items;
    const uint32_t *end = scratch->constrained.items + scratch->constrained.count;
    for (uint32_t i = 0; i < scratch->tree_count; i++) trees[i] = (island){0};
    for (const uint32_t *row = scratch->constrained.items; row < end; row++) trees[parents[*row]].body_count++;
    count_constraints(scratch, 0, scratch->contact_count, FAMILY_CONTACTS);
    count_constraints(scratch, scratch->contact_count, scratch->edges.count, FAMILY_JOINTS);
}

static void unite_or_count(void *context, uint32_t job) {
    if (job)
        count_trees(context);
    else
        unite_trees(context);
}

// An island never comes later than its first tree, so this works in place.
static void merge_trees(step_scratch *scratch) {
    uint32_t *links = tree_links(scratch);
    island *islands = scratch->islands.items;
    uint32_t count = 0;
    for (uint32_t tree = 0; tree < scratch->tree_count; tree++) {
        if (links[tree] == tree) {
            islands[count] = islands[tree];
            links[tree] = count++;
        } else {
            links[tree] = links[links[tree]];
            add_island(&islands[links[tree]], &islands[tree]);
        }
    }
    scratch->islands.count = count;
}

// Replaces each body's tree by its island, and sorts the bodies by that.
static void list_members(step_scratch *scratch, bool is_shared) {
    const uint32_t *links = tree_links(scratch);
    const uint32_t *rows = scratch->constrained.items;
    uint32_t *parents = scratch->parents.items;
    uint32_t *members = scratch->members.items;
    island *islands = scratch->islands.items;
    uint32_t total = 0;
    for (uint32_t i = 0; i < scratch->islands.count; i++) islands[i].first_member = total += islands[i].body_count;
    if (is_shared) {
        CLAIM_ITEMS(members, total);
        for (size_t i = 0; i < total; i += HEAP_ALIGNMENT / sizeof *parents) CLAIM(&parents[rows[i]]);
    }
    for (size_t i = total; i > 0; i--) {
        const uint32_t row = rows[i - 1];
        const uint32_t index = parents[row] = links[parents[row]];
        members[--islands[index].first_member] = row;
    }
}

void crm_clear_islands(step_scratch *scratch, row_range dynamic, bool same_rows) {
    uint32_t *parents = scratch->parents.items;
    if (same_rows && are_sparse(scratch->constrained.count / 2, row_count(dynamic)))
        for (uint32_t i = 0; i < scratch->constrained.count; i++) parents[scratch->constrained.items[i]] = NO_INDEX;
    else
        memset(parents + dynamic.begin, 0xFF, row_count(dynamic) * sizeof *parents);
    scratch->island_rows = dynamic;
    scratch->islands.count = scratch->constrained.count = 0;
}

bool crm_find_islands(step *now) {
    step_scratch *scratch = now->scratch;
    heap *memory = &now->world->memory;
    task_pool *pool = scratch->edges.count >= EDGES_TO_SHARE ? now->world->pool : NULL;
    uint32_t most = min_index(row_count(scratch->island_rows), 2 * scratch->edges.count);
    if (!array_reserve(memory, &scratch->constrained, most + 1) || !array_reserve(memory, &scratch->members, most))
        return false;
    crm_gather_edges(now);
    crm_pool_for(pool, 2, plant_or_colour, scratch);
    if (!array_reserve(memory, &scratch->islands, scratch->tree_count) ||
        !array_reserve(memory, &scratch->island_order, scratch->tree_count))
        return false;
    crm_pool_for(pool, 2, unite_or_count, scratch);
    merge_trees(scratch);
    list_members(scratch, pool != NULL);
    return true;
}
