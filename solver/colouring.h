// Colouring the graph of constraints. No two constraints of a colour share a row, so neither lanes nor threads can
// change the answer.
#pragma once
#include "base/array.h"

enum { EDGE_KIND_SHIFT = 28 };

// A constraint between two rows.
typedef struct graph_edge {
    uint32_t tag; // its index, with its kind above EDGE_KIND_SHIFT; NO_INDEX in an empty lane
    uint32_t a, b;
} graph_edge;

typedef ARRAY(graph_edge) edge_array;

static inline uint32_t edge_tag(uint32_t index, uint32_t kind) { return index | kind << EDGE_KIND_SHIFT; }
static inline uint32_t edge_index(graph_edge edge) { return edge.tag & ((1U << EDGE_KIND_SHIFT) - 1); }
static inline uint32_t edge_kind(graph_edge edge) { return edge.tag >> EDGE_KIND_SHIFT; }

// Batches of one colour and one kind. Their edges are the lanes from `first` batches in.
typedef struct batch_run {
    uint32_t first, count;
    uint32_t kind;
} batch_run;

// The constraints of one family, contacts or joints, in the order that they are solved.
typedef struct batch_plan {
    edge_array lanes;
    ARRAY(batch_run) runs;
} batch_plan;

// Some constraints and the rows that they join: those of dynamic bodies, then one for each static or kinematic side,
// and last one for empty lanes.
typedef struct constraint_graph {
    const graph_edge *edges;
    uint32_t edge_count;
    uint32_t first_row, first_anchor, spare_row;
    uint32_t kind_count;
    bool kinds_share_batches;
} constraint_graph;

typedef struct colouring_scratch {
    index_array taken, next_extra; // by row
    index_array keys;              // by edge
    index_array cursors;           // by key
} colouring_scratch;

// Adds the graph's batches to the plan. False when memory runs out.
bool crm_plan_batches(batch_plan *plan, const constraint_graph *graph, uint32_t lanes, colouring_scratch *scratch,
                      heap *memory);
