// Laying the constraints out for the solver: one counting sort, by group, family and colour, into runs of whole
// batches. Threads take a slice of the edges each and count for themselves, so the order is the same for any number of
// them.
#include "base/claim.h"
#include "physics/islands/islands.h"

#include <string.h>

enum { FEWEST_EDGES_IN_A_SLICE = 2048, MOST_SLICES = 8 };

// A group with no more constraints than this would leave many of the widest batches half empty.
enum { FEW_CONSTRAINTS = 256 };
// Constraints to a colour, on average: the most for which each narrower kind of batch is the quicker.
enum { MOST_FOR_ONE_LANE = 2, MOST_FOR_FOUR_LANES = 5, MOST_FOR_EIGHT_LANES = 16 };

typedef struct edge_range {
    uint32_t begin, end;
} edge_range;

typedef struct edge_sort {
    step_scratch *scratch;
    heap *memory;
    uint32_t slices;
} edge_sort;

static uint32_t first_key_of(constraint_family family) {
    return family == FAMILY_CONTACTS ? 1 : 1 + CONTACT_KIND_COUNT;
}

// The edges of one family in a slice.
static edge_range edges_of(const edge_sort *sort, uint32_t slice, constraint_family family) {
    const step_scratch *scratch = sort->scratch;
    uint64_t first = family == FAMILY_CONTACTS ? 0 : scratch->contact_count;
    uint64_t count = family == FAMILY_CONTACTS ? scratch->contact_count : scratch->edges.count - first;
    return (edge_range){(uint32_t)(first + count * slice / sort->slices),
                        (uint32_t)(first + count * (slice + 1) / sort->slices)};
}

static uint32_t *cursors_of(const edge_sort *sort, uint32_t slice) {
    return sort->scratch->cursors.items + (size_t)slice * sort->scratch->key_count;
}

// Turns colours into keys, and counts those.
static void count_edges(const step_scratch *scratch, edge_range range, constraint_family family, uint32_t *counts) {
    const row_range dynamic = scratch->island_rows;
    const uint32_t *first_keys = scratch->actor_of.items;
    const graph_edge *edges = scratch->edges.items;
    const uint32_t stride = keys_to_a_colour(scratch);
    uint32_t *keys = scratch->edge_keys.items;
    for (size_t i = range.begin; i < range.end; i++) {
        // A row that is not dynamic comes out as the higher.
        uint32_t a = edges[i].a - dynamic.begin;
        uint32_t b = edges[i].b - dynamic.begin;
        uint32_t first = first_keys[dynamic.begin + min_index(a, b)];
        uint32_t key = first + first_key_of(family) + keys[i] * stride + edge_kind(edges[i]);
        keys[i] = key;
        counts[key]++;
        if (max_index(a, b) >= dynamic.end - dynamic.begin) counts[first]++;
    }
}

static void count_slice(void *context, uint32_t slice) {
    const edge_sort *sort = context;
    memset(cursors_of(sort, slice), 0, sort->scratch->key_count * sizeof(uint32_t));
    for (constraint_family family = 0; family < FAMILY_COUNT; family++)
        count_edges(sort->scratch, edges_of(sort, slice, family), family, cursors_of(sort, slice));
}

// Turns the counts of some consecutive keys, in each of a group's regions, into where each slice's first goes, from
// `start` on. Returns where they end.
static uint32_t start_cursors(const edge_sort *sort, const island_group *group, uint32_t key, uint32_t key_count,
                              uint32_t start) {
    const size_t stride = sort->scratch->key_count;
    uint32_t *first = sort->scratch->cursors.items + group->first_key + key;
    for (uint32_t region = region_count(group); region; region--, first += group->keys_to_a_region) {
        for (size_t i = 0; i < key_count; i++) {
            for (size_t slice = 0; slice < sort->slices; slice++) {
                uint32_t count = first[slice * stride + i];
                first[slice * stride + i] = start;
                start += count;
            }
        }
    }
    return start;
}

// Makes the runs of one colour of a group's share, with their empty lanes. Contacts of both kinds share batches, and
// joints do not.
static bool lay_out_colour(const edge_sort *sort, const island_group *group, constraint_family family,
                           uint32_t colour) {
    batch_plan *plan = &sort->scratch->plans[family];
    const uint32_t lanes = lanes_of(group);
    bool together = family == FAMILY_CONTACTS;
    for (uint32_t kind = 0; kind < (together ? 1U : JOINT_KIND_COUNT); kind++) {
        uint32_t start = plan->lanes.count;
        uint32_t key = first_key_of(family) + colour * keys_to_a_colour(sort->scratch) + kind;
        uint32_t end = start_cursors(sort, group, key, together ? CONTACT_KIND_COUNT : 1, start);
        if (end == start) continue;
        batch_run run = {start / lanes, (end - start + lanes - 1) / lanes, (uint16_t)kind, is_anchored_colour(colour)};
        uint32_t padded = start + run.count * lanes;
        if (!array_reserve(sort->memory, &plan->lanes, padded) || !array_append(sort->memory, &plan->runs, run))
            return false;
        for (; end < padded; end++) plan->lanes.items[end] = (graph_edge){NO_INDEX, group->spare_row, group->spare_row};
        plan->lanes.count = padded;
    }
    return true;
}

static bool lay_out_share(const edge_sort *sort, island_group *group, constraint_family family) {
    batch_plan *plan = &sort->scratch->plans[family];
    const uint32_t lanes = lanes_of(group);
    group_share *share = &group->shares[family];
    if (!share->count) return true;
    share->runs[0] = plan->runs.count;
    share->batches[0] = (plan->lanes.count + lanes - 1) / lanes; // the group before may have narrower ones
    if (!array_reserve(sort->memory, &plan->lanes, share->batches[0] * lanes)) return false;
    plan->lanes.count = share->batches[0] * lanes;
    for (uint32_t colours = group->colours; colours; colours &= colours - 1)
        if (!lay_out_colour(sort, group, family, lowest_bit(colours))) return false;
    for (uint32_t extra = 0; extra < group->extra_colours; extra++)
        if (!lay_out_colour(sort, group, family, WORD_COLOURS + extra)) return false;
    share->runs[1] = plan->runs.count;
    share->batches[1] = plan->lanes.count / lanes;
    return true;
}

// Puts a group's batches at `start`, and returns where they end.
static size_t place_batches(island_group *group, size_t start) {
    const size_t sizes[FAMILY_COUNT] = {PICK_KERNELS(crm_contact_kernels, group->isa)->batch_size,
                                        PICK_KERNELS(crm_joint_kernels, group->isa)->batch_size};
    for (constraint_family family = 0; family < FAMILY_COUNT; family++) {
        group_share *share = &group->shares[family];
        share->memory = start;
        start += whole_lines((share->batches[1] - share->batches[0]) * sizes[family]);
    }
    return start;
}

// A thread solves its groups in turn, and so can keep them all in the same warm memory. Where the groups are so few
// that it takes less room, each has its own. A giant is solved after the rest, and reuses theirs.
static bool reserve_batches(carom_world *world, step_scratch *scratch) {
    island_group *groups = scratch->groups.items;
    size_t largest = 0;
    size_t largest_small = 0;
    size_t all_small = 0;
    for (uint32_t i = 0; i < scratch->groups.count; i++) {
        const size_t size = place_batches(&groups[i], 0);
        if (size > largest) largest = size;
        if (is_giant(&groups[i])) continue;
        if (size > largest_small) largest_small = size;
        all_small += size;
    }
    size_t bytes = largest_small * (scratch->shares_groups ? crm_pool_thread_count(world->pool) : 1);
    scratch->seat_memory = largest_small;
    if (all_small < bytes) {
        bytes = scratch->seat_memory = 0;
        for (uint32_t i = 0; i < scratch->groups.count; i++)
            if (!is_giant(&groups[i])) bytes = place_batches(&groups[i], bytes);
    }
    return array_reserve(&world->memory, &scratch->batches, bytes > largest ? bytes : largest);
}

// Each colour waits for the one before, and a narrow batch is through sooner. A body with hundreds of contacts makes as
// many colours.
static instruction_set isa_for_group(const carom_world *world, const island_group *group) {
    const uint32_t size = group_size(group);
    const uint32_t colours = count_bits(group->colours) + group->extra_colours;
    if (world->def.simd != CAROM_SIMD_AUTO) return world->isa;
    if (size <= MOST_FOR_ONE_LANE * colours) return ISA_SCALAR;
    if (size <= MOST_FOR_FOUR_LANES * colours) return narrowed(world->isa);
    return size <= max_index(MOST_FOR_EIGHT_LANES * colours, FEW_CONSTRAINTS) ? world->isa_for_few : world->isa;
}

static bool lay_out_groups(step *now, const edge_sort *sort) {
    carom_world *world = now->world;
    step_scratch *scratch = now->scratch;
    uint32_t anchor_poses = 0;
    for (uint32_t i = 0; i < scratch->groups.count; i++) {
        island_group *group = &scratch->groups.items[i];
        group->isa = isa_for_group(world, group);
        start_cursors(sort, group, 0, 1, group->first_anchor);
        group->first_anchor_pose = anchor_poses;
        if (group->shares[FAMILY_JOINTS].count) anchor_poses += group->spare_row - group->first_anchor;
        for (constraint_family family = 0; family < FAMILY_COUNT; family++)
            if (!lay_out_share(sort, group, family)) return false;
    }
    for (batch_plan *plan = scratch->plans; plan < scratch->plans + FAMILY_COUNT; plan++)
        if (!array_reserve(&world->memory, &plan->loads, plan->lanes.count)) return false;
    return reserve_batches(world, scratch) && array_reserve(&world->memory, &scratch->anchor_poses, anchor_poses);
}

// An edge with one dynamic side gets an anchor for the other.
static graph_edge with_anchor(const step_scratch *scratch, graph_edge edge, constraint_family family,
                              uint32_t *cursors) {
    bool moves_a = range_has(scratch->island_rows, edge.a);
    uint32_t own = moves_a ? edge.a : edge.b;
    uint32_t row = scratch->solver_row_of.items[own];
    uint32_t anchor = cursors[scratch->actor_of.items[own]]++;
    scratch->mover_rows.items[anchor] = moves_a ? edge.b : edge.a;
    scratch->island_of.items[anchor] = scratch->parents.items[own];
    scratch->anchored_sides.items[anchor] = family == FAMILY_JOINTS ? 2 * edge_index(edge) + moves_a : NO_INDEX;
    return (graph_edge){edge.tag, moves_a ? row : anchor, moves_a ? anchor : row};
}

static void place_slice(void *context, uint32_t slice) {
    const edge_sort *sort = context;
    const step_scratch *scratch = sort->scratch;
    const row_range dynamic = scratch->island_rows;
    const uint32_t *solver_row_of = scratch->solver_row_of.items;
    const graph_edge *edges = scratch->edges.items;
    const uint32_t *keys = scratch->edge_keys.items;
    uint32_t *cursors = cursors_of(sort, slice);
    for (constraint_family family = 0; family < FAMILY_COUNT; family++) {
        graph_edge *lanes = scratch->plans[family].lanes.items;
        edge_range range = edges_of(sort, slice, family);
        const size_t limit = sort->slices > 1 ? range.end : 0;
        for (size_t i = range.begin; i < range.end; i++) {
            const graph_edge edge = edges[i];
            if (i + CLAIMED_AHEAD < limit) CLAIM(&lanes[cursors[keys[i + CLAIMED_AHEAD]] + 1]);
            graph_edge *lane = &lanes[cursors[keys[i]]++];
            if (both_of(range_has(dynamic, edge.a), range_has(dynamic, edge.b)))
                *lane = (graph_edge){edge.tag, solver_row_of[edge.a], solver_row_of[edge.b]};
            else
                *lane = with_anchor(scratch, edge, family, cursors);
        }
    }
}

bool crm_plan_batches(step *now) {
    step_scratch *scratch = now->scratch;
    task_pool *pool = now->world->pool;
    for (batch_plan *plan = scratch->plans; plan < scratch->plans + FAMILY_COUNT; plan++)
        plan->lanes.count = plan->runs.count = 0;
    if (!scratch->edges.count) return true;
    uint32_t most_slices = min_index(crm_pool_thread_count(pool), MOST_SLICES);
    edge_sort sort = {scratch, &now->world->memory,
                      min_index(max_index(scratch->edges.count / FEWEST_EDGES_IN_A_SLICE, 1), most_slices)};
    if (!array_reserve(&now->world->memory, &scratch->cursors, (uint64_t)sort.slices * scratch->key_count))
        return false;
    crm_pool_for(pool, sort.slices, count_slice, &sort);
    if (!lay_out_groups(now, &sort)) return false;
    crm_pool_for(pool, sort.slices, place_slice, &sort);
    return true;
}
