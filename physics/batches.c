// Laying the constraints out for the solver: one counting sort, by group, family and colour, into runs of whole
// batches. Threads take a slice of the edges each and count for themselves, so the order is the same for any number of
// them.
#include "physics/islands.h"

#include <string.h>

enum { FEWEST_EDGES_IN_A_SLICE = 2048, MOST_SLICES = 8 };

// Marks a side that is yet to be given an anchor, and is still a mover's row.
#define UNANCHORED 0x80000000U

typedef struct edge_range {
    uint32_t begin, end;
} edge_range;

typedef struct edge_sort {
    step_scratch *scratch;
    heap *memory;
    uint32_t lanes, slices, key_count;
    bool shared; // among threads
} edge_sort;

static uint32_t kind_count(constraint_family family) {
    return family == FAMILY_CONTACTS ? CONTACT_KIND_COUNT : JOINT_KIND_COUNT;
}

// Contacts of both kinds share batches, and joints do not. Returns the number of keys.
static uint32_t deal_keys(step_scratch *scratch) {
    uint32_t key = 0;
    for (uint32_t i = 0; i < scratch->groups.count; i++) {
        island_group *group = &scratch->groups.items[i];
        uint32_t bodies = group->first_anchor - group->first_row;
        uint32_t regions = is_giant(group) ? REGIONS : 1;
        group->anchor_key = key;
        key += regions;
        for (constraint_family family = 0; family < FAMILY_COUNT; family++) {
            group_share *share = &group->shares[family];

            share->first_key = key;
            share->colour_stride = regions * kind_count(family);
            share->region_stride = family == FAMILY_CONTACTS ? kind_count(family) : 1;
            share->kind_stride = family == FAMILY_CONTACTS ? 1 : regions;
            share->regions_a_row = regions > 1 ? ((uint64_t)regions << 32) / bodies : 0;
            if (share->count) key += (WORD_COLOURS + group->extra_colours) * share->colour_stride;
        }
    }
    return key;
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
    return sort->scratch->cursors.items + (size_t)slice * sort->key_count;
}

static uint32_t region_of(const group_share *share, uint32_t body) {
    return (uint32_t)(body * share->regions_a_row >> 32);
}

// Turns mover rows into solver rows and colours into keys, and counts those.
static void count_edges(const step_scratch *scratch, edge_range range, constraint_family family, uint32_t *counts) {
    const row_range dynamic = scratch->island_rows;
    const uint32_t *solver_row_of = scratch->solver_row_of.items;
    graph_edge *edges = scratch->edges.items;
    uint32_t *keys = scratch->edge_keys.items;
    const uint32_t *island_of = scratch->island_of.items;
    const island *islands = scratch->islands.items;
    const island_group *groups = scratch->groups.items;
    for (uint32_t i = range.begin; i < range.end; i++) {
        graph_edge edge = edges[i];
        uint32_t a = range_has(dynamic, edge.a) ? solver_row_of[edge.a] : edge.a | UNANCHORED;
        uint32_t b = range_has(dynamic, edge.b) ? solver_row_of[edge.b] : edge.b | UNANCHORED;
        uint32_t low = min_index(a, b);
        const island_group *group = &groups[islands[island_of[low]].group];
        const group_share *share = &group->shares[family];
        uint32_t region = region_of(share, low - group->first_row);
        uint32_t key = share->first_key + keys[i] * share->colour_stride + region * share->region_stride +
                       edge_kind(edge) * share->kind_stride;
        edges[i].a = a;
        edges[i].b = b;
        keys[i] = key;
        counts[key]++;
        if ((a | b) & UNANCHORED) counts[group->anchor_key + region]++;
    }
}

static void count_slice(void *context, uint32_t slice) {
    const edge_sort *sort = context;
    memset(cursors_of(sort, slice), 0, sort->key_count * sizeof(uint32_t));
    for (constraint_family family = 0; family < FAMILY_COUNT; family++)
        count_edges(sort->scratch, edges_of(sort, slice, family), family, cursors_of(sort, slice));
}

// Turns the counts of some keys into where each slice's first goes, from `start` on. Returns where they end.
static uint32_t start_cursors(const edge_sort *sort, uint32_t first_key, uint32_t key_count, uint32_t start) {
    const size_t stride = sort->key_count;
    uint32_t *first = sort->scratch->cursors.items + first_key;
    const uint32_t *end = first + stride * sort->slices;
    for (uint32_t key = 0; key < key_count; key++) {
        for (uint32_t *cursor = first; cursor < end; cursor += stride) {
            uint32_t count = cursor[key];
            cursor[key] = start;
            start += count;
        }
    }
    return start;
}

// For the newest run, from the first slice's cursors.
static bool note_regions(const edge_sort *sort, batch_plan *plan, const uint32_t *cursors, uint32_t stride) {
    batch_run run = plan->runs.items[plan->runs.count - 1];
    run_regions regions;
    for (size_t i = 0; i < REGIONS; i++)
        regions.starts[i] = (cursors[i * stride] + sort->lanes / 2) / sort->lanes - run.first;
    regions.starts[REGIONS] = run.count;
    return array_append(sort->memory, &plan->regions, regions);
}

// Makes the runs of one colour of a group's share, with their empty lanes.
static bool lay_out_colour(const edge_sort *sort, const island_group *group, constraint_family family,
                           uint32_t colour) {
    batch_plan *plan = &sort->scratch->plans[family];
    const group_share *share = &group->shares[family];
    uint32_t lanes = sort->lanes;
    uint32_t keys_to_a_run = family == FAMILY_CONTACTS ? share->colour_stride : share->kind_stride;
    for (uint32_t key = 0, kind = 0; key < share->colour_stride; key += keys_to_a_run, kind++) {
        uint32_t start = plan->lanes.count;
        uint32_t first_key = share->first_key + colour * share->colour_stride + key;
        uint32_t end = start_cursors(sort, first_key, keys_to_a_run, start);
        if (end == start) continue;
        batch_run run = {start / lanes, (end - start + lanes - 1) / lanes, kind};
        uint32_t padded = start + run.count * lanes;
        if (!array_reserve(sort->memory, &plan->lanes, padded) || !array_append(sort->memory, &plan->runs, run))
            return false;
        for (; end < padded; end++) plan->lanes.items[end] = (graph_edge){NO_INDEX, group->spare_row, group->spare_row};
        plan->lanes.count = padded;
        if (sort->shared && is_giant(group) &&
            !note_regions(sort, plan, sort->scratch->cursors.items + first_key, share->region_stride))
            return false;
    }
    return true;
}

static bool lay_out_share(const edge_sort *sort, island_group *group, constraint_family family) {
    const batch_plan *plan = &sort->scratch->plans[family];
    group_share *share = &group->shares[family];
    if (!share->count) return true;
    share->first_regions = plan->regions.count;
    share->runs[0] = plan->runs.count;
    share->batches[0] = plan->lanes.count / sort->lanes;
    for (uint32_t colours = group->colours; colours; colours &= colours - 1)
        if (!lay_out_colour(sort, group, family, lowest_bit(colours))) return false;
    for (uint32_t extra = 0; extra < group->extra_colours; extra++)
        if (!lay_out_colour(sort, group, family, WORD_COLOURS + extra)) return false;
    share->runs[1] = plan->runs.count;
    share->batches[1] = plan->lanes.count / sort->lanes;
    return true;
}

static bool lay_out_groups(step *now, const edge_sort *sort) {
    carom_world *world = now->world;
    step_scratch *scratch = now->scratch;
    const contact_kernels *contacts = PICK_KERNELS(crm_contact_kernels, world->isa);
    const size_t batch_sizes[FAMILY_COUNT] = {contacts->batch_size,
                                              PICK_KERNELS(crm_joint_kernels, world->isa)->batch_size};
    size_t bytes = 0;
    uint32_t anchor_poses = 0;
    for (uint32_t i = 0; i < scratch->groups.count; i++) {
        island_group *group = &scratch->groups.items[i];
        start_cursors(sort, group->anchor_key, is_giant(group) ? REGIONS : 1, group->first_anchor);
        group->first_anchor_pose = anchor_poses;
        anchor_poses += min_index(group->shares[FAMILY_JOINTS].count, group->spare_row - group->first_anchor);
        // One thread solves the groups in turn, and so can keep them all in the same warm memory.
        size_t end = world->pool ? bytes : 0;
        for (constraint_family family = 0; family < FAMILY_COUNT; family++) {
            group_share *share = &group->shares[family];
            if (!lay_out_share(sort, group, family)) return false;
            share->memory = end;
            end += whole_lines((share->batches[1] - share->batches[0]) * batch_sizes[family]);
        }
        if (end > bytes) bytes = end;
    }
    for (batch_plan *plan = scratch->plans; plan < scratch->plans + FAMILY_COUNT; plan++)
        if (!array_reserve(&world->memory, &plan->loads, plan->lanes.count)) return false;
    return array_reserve(&world->memory, &scratch->batches, bytes) &&
           array_reserve(&world->memory, &scratch->anchor_poses, anchor_poses);
}

static graph_edge with_anchor(const step_scratch *scratch, graph_edge edge, uint32_t *cursors) {
    uint32_t *loose = edge.a & UNANCHORED ? &edge.a : &edge.b;
    uint32_t row = min_index(edge.a, edge.b);
    uint32_t index = scratch->island_of.items[row];
    const island_group *group = &scratch->groups.items[scratch->islands.items[index].group];
    uint32_t anchor = cursors[group->anchor_key + region_of(group->shares, row - group->first_row)]++;
    scratch->mover_rows.items[anchor] = *loose - UNANCHORED;
    scratch->island_of.items[anchor] = index;
    *loose = anchor;
    return edge;
}

static void place_slice(void *context, uint32_t slice) {
    const edge_sort *sort = context;
    const step_scratch *scratch = sort->scratch;
    const graph_edge *edges = scratch->edges.items;
    const uint32_t *keys = scratch->edge_keys.items;
    uint32_t *cursors = cursors_of(sort, slice);
    for (constraint_family family = 0; family < FAMILY_COUNT; family++) {
        graph_edge *lanes = scratch->plans[family].lanes.items;
        edge_range range = edges_of(sort, slice, family);
        for (uint32_t i = range.begin; i < range.end; i++) {
            uint32_t lane = cursors[keys[i]]++;
            if ((edges[i].a | edges[i].b) & UNANCHORED)
                lanes[lane] = with_anchor(scratch, edges[i], cursors);
            else
                lanes[lane] = edges[i];
        }
    }
}

bool crm_plan_batches(step *now) {
    step_scratch *scratch = now->scratch;
    task_pool *pool = now->world->pool;
    for (batch_plan *plan = scratch->plans; plan < scratch->plans + FAMILY_COUNT; plan++)
        plan->lanes.count = plan->runs.count = plan->regions.count = 0;
    if (!scratch->edges.count) return true;
    uint32_t most_slices = min_index(crm_pool_thread_count(pool), MOST_SLICES);
    edge_sort sort = {scratch,
                      &now->world->memory,
                      PICK_KERNELS(crm_contact_kernels, now->world->isa)->lanes,
                      min_index(max_index(scratch->edges.count / FEWEST_EDGES_IN_A_SLICE, 1), most_slices),
                      deal_keys(scratch),
                      pool != NULL};
    if (!array_reserve(&now->world->memory, &scratch->cursors, (uint64_t)sort.slices * sort.key_count)) return false;
    crm_pool_for(pool, sort.slices, count_slice, &sort);
    if (!lay_out_groups(now, &sort)) return false;
    crm_pool_for(pool, sort.slices, place_slice, &sort);
    return true;
}
