// Colouring the graph of constraints. No two constraints of a colour share a row, so neither lanes nor threads can
// change the answer.
#pragma once
#include "base/array.h"

enum { EDGE_KIND_SHIFT = 27 };
// In the tag of a joint that holds the angle of a link in a chain or is on a split or flimsy hub, and in that of one
// from a hub to a body about as heavy, or heavier.
#define EDGE_OF_A_FRAME (1U << 31)
#define EDGE_OF_A_LIGHT_HUB (1U << 30)

// A constraint between two rows.
typedef struct graph_edge {
    uint32_t tag; // its index, with its kind above EDGE_KIND_SHIFT; NO_INDEX in an empty lane
    uint32_t a, b;
} graph_edge;

typedef ARRAY(graph_edge) edge_array;

static inline uint32_t edge_tag(uint32_t index, uint32_t kind) { return index | kind << EDGE_KIND_SHIFT; }
static inline uint32_t edge_index(graph_edge edge) { return edge.tag & ((1U << EDGE_KIND_SHIFT) - 1); }
static inline uint32_t edge_kind(graph_edge edge) {
    return (edge.tag & ~(EDGE_OF_A_FRAME | EDGE_OF_A_LIGHT_HUB)) >> EDGE_KIND_SHIFT;
}

// The order within a colour cannot affect a result. In a large group it is by regions of rows, so that each thread, and
// each cache, keeps to its own.
enum { REGIONS = 16 };

// Batches of one colour and one kind. Their edges are the lanes from `first` batches in.
typedef struct batch_run {
    uint32_t first, count;
    uint16_t kind;
    bool is_anchored; // its colour is
} batch_run;

// The constraints of one family, contacts or joints, in the order that they are solved.
typedef struct batch_plan {
    edge_array lanes;
    ARRAY(batch_run) runs;
    ARRAY(float) loads; // by lane
} batch_plan;

// Nearly every edge has a colour below the second. From the first up to that, all edges have one dynamic side only.
enum { FIRST_ANCHORED_COLOUR = 26, WORD_COLOURS = 32 };

static inline bool is_anchored_colour(uint32_t colour) {
    return colour >= FIRST_ANCHORED_COLOUR && colour < WORD_COLOURS;
}

// Whether going by the edges is quicker than going through the rows.
static inline bool are_sparse(uint32_t edges, uint32_t rows) { return edges < rows / 32; }

// The rows of the dynamic bodies, and two words of working memory for each.
typedef struct colouring_rows {
    uint32_t begin, end;
    uint32_t *taken, *next_extra;
} colouring_rows;

// Each edge has a dynamic body on one side at least. Its colour follows from the edges before it in its own island.
void crm_colour_edges(const graph_edge *edges, uint32_t count, colouring_rows rows, uint32_t *colours);
