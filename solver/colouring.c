#include "solver/colouring.h"

#include <string.h>

// Colours below this are bits of a word for each row. Two dynamic bodies take the lowest that is free, and a body
// against the level the highest, so that the level has the last word. Any more are handed out in sequence.
enum { WORD_COLOURS = 32, DYNAMIC_COLOURS = (1 << 26) - 1 };

// The order within a colour cannot affect a result. A large one is sorted into regions of rows, so that each thread,
// and each cache, keeps to its own.
enum { REGIONS = 16, FEWEST_EDGES_FOR_REGIONS = 4096 };

static uint32_t region_count(const constraint_graph *graph) {
    return graph->edge_count < FEWEST_EDGES_FOR_REGIONS ? 1 : REGIONS;
}

// Gives each edge a key that sorts by colour, and then by region and kind. Returns the number of colours.
static uint32_t colour_edges(const constraint_graph *graph, colouring_scratch *scratch) {
    uint32_t *taken = scratch->taken.items;
    uint32_t *next_extra = scratch->next_extra.items;
    uint32_t *keys = scratch->keys.items;
    uint32_t first = graph->first_row;
    size_t row_bytes = (graph->spare_row - first) * sizeof *taken;
    uint32_t extras = 0;
    uint32_t regions = region_count(graph);
    uint64_t regions_a_row = ((uint64_t)regions << 32) / (graph->first_anchor - first);
    uint32_t region_stride = graph->kinds_share_batches ? graph->kind_count : 1;
    uint32_t kind_stride = graph->kinds_share_batches ? 1 : regions;
    memset(taken, 0, row_bytes);
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        graph_edge edge = graph->edges[i];
        uint32_t a = edge.a - first;
        uint32_t b = edge.b - first;
        bool anchored = edge.a >= graph->first_anchor || edge.b >= graph->first_anchor;
        uint32_t open = ~(taken[a] | taken[b]) & (anchored ? UINT32_MAX : DYNAMIC_COLOURS);
        uint32_t colour;
        if (open) {
            colour = anchored ? highest_bit(open) : lowest_bit(open);
            taken[a] |= 1U << colour;
            taken[b] |= 1U << colour;
        } else {
            if (!extras) memset(next_extra, 0, row_bytes);
            uint32_t extra = next_extra[a] > next_extra[b] ? next_extra[a] : next_extra[b];
            next_extra[a] = next_extra[b] = extra + 1;
            if (extras <= extra) extras = extra + 1;
            colour = WORD_COLOURS + extra;
        }
        uint32_t region = (uint32_t)((a < b ? a : b) * regions_a_row >> 32);
        keys[i] = colour * regions * graph->kind_count + region * region_stride + edge_kind(edge) * kind_stride;
    }
    return WORD_COLOURS + extras;
}

// Turns the count for each key into the lane that its first edge takes, making the runs and their empty lanes.
static bool lay_out_runs(batch_plan *plan, const constraint_graph *graph, uint32_t lanes, uint32_t *cursors,
                         uint32_t key_count, heap *memory) {
    uint32_t regions = region_count(graph);
    uint32_t keys_to_a_run = regions * (graph->kinds_share_batches ? graph->kind_count : 1);
    for (uint32_t key = 0; key < key_count; key += keys_to_a_run) {
        uint32_t start = plan->lanes.count;
        uint32_t end = start;
        for (uint32_t i = key; i < key + keys_to_a_run; i++) {
            uint32_t count = cursors[i];
            cursors[i] = end;
            end += count;
        }
        if (end == start) continue;
        batch_run run = {start / lanes, (end - start + lanes - 1) / lanes, key / regions % graph->kind_count};
        uint32_t padded = start + run.count * lanes;
        if (!array_reserve(memory, &plan->lanes, padded) || !array_append(memory, &plan->runs, run)) return false;
        for (; end < padded; end++) plan->lanes.items[end] = (graph_edge){NO_INDEX, graph->spare_row, graph->spare_row};
        plan->lanes.count = padded;
    }
    return true;
}

bool crm_plan_batches(batch_plan *plan, const constraint_graph *graph, uint32_t lanes, colouring_scratch *scratch,
                      heap *memory) {
    if (!graph->edge_count) return true;
    uint32_t row_count = graph->spare_row - graph->first_row;
    if (!array_reserve(memory, &scratch->taken, row_count) || !array_reserve(memory, &scratch->next_extra, row_count) ||
        !array_reserve(memory, &scratch->keys, graph->edge_count))
        return false;
    uint32_t key_count = colour_edges(graph, scratch) * region_count(graph) * graph->kind_count;
    if (!array_reserve(memory, &scratch->cursors, key_count)) return false;

    const uint32_t *keys = scratch->keys.items;
    uint32_t *cursors = scratch->cursors.items;
    memset(cursors, 0, key_count * sizeof *cursors);
    for (uint32_t i = 0; i < graph->edge_count; i++) cursors[keys[i]]++;
    if (!lay_out_runs(plan, graph, lanes, cursors, key_count, memory)) return false;
    graph_edge *slots = plan->lanes.items;
    for (uint32_t i = 0; i < graph->edge_count; i++) slots[cursors[keys[i]]++] = graph->edges[i];
    return true;
}
