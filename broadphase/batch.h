// Pairs on their way to the sink.
#pragma once
#include "broadphase/slots.h"

enum { PAIR_BATCH = 512 };

typedef struct pair_batch {
    const moving_grid *grid;
    const pair_request *request;
    uint32_t count;
    id_pair pairs[PAIR_BATCH];
} pair_batch;

static inline void flush_pairs(pair_batch *batch) {
    if (batch->count) batch->request->sink(batch->request->context, batch->pairs, batch->count);
    batch->count = 0;
}

static inline void add_pair(pair_batch *batch, uint32_t a, uint32_t b) {
    if (batch->count == PAIR_BATCH) flush_pairs(batch);
    batch->pairs[batch->count++] = (id_pair){a, b};
}

// Pairs a slot with a box that has not moved, unless the two overlapped before.
static inline void add_outsider(pair_batch *batch, uint32_t slot, aabb box, uint32_t id) {
    const aabb *earlier = batch->request->earlier_boxes;
    uint32_t proxy = batch->grid->proxies.items[slot];
    if (!earlier || !aabb_overlaps(earlier[proxy], box)) add_pair(batch, batch->grid->labels.items[proxy].id, id);
}
