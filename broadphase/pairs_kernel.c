// Pairing a level of the grid with itself. The inner loops only note which lanes of a block overlapped, and turn many
// notes into pairs at once, so that no branch depends on an overlap.
#include "broadphase/lanes.h"

#include <string.h>

enum { MOST_NOTES = 256 };

// From the high bits to the low: a slot, where a block starts in the notebook's stretch, and a bit for each of the
// block that overlaps the slot.
typedef uint64_t note;

enum { NOTE_BLOCK_SHIFT = 16, NOTE_SLOT_SHIFT = 32, NOTE_LANES = (1U << LANES) - 1, LONGEST_STRETCH = UINT16_MAX + 1 };

typedef struct notebook {
    const moving_grid *grid;
    pair_batch *batch;
    uint32_t first; // slot of its stretch
    size_t count;
    note notes[MOST_NOTES];
} notebook;

// Drops the pairs of proxies with equal tags, and returns how many are left.
static uint32_t drop_kin(id_pair *pairs, const bool *kin, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        pairs[kept] = pairs[i];
        kept += !kin[i];
    }
    return kept;
}

// The proxies of a note's slot and of its first lane.
FORCE_INLINE id_pair proxies_of(const uint32_t *proxies, uint32_t first, note next) {
    const uint32_t block = first + ((uint32_t)next >> NOTE_BLOCK_SHIFT);
    return (id_pair){proxies[next >> NOTE_SLOT_SHIFT], proxies[block + lowest_bit((uint32_t)next)]};
}

// Several times as many prefetches as loads can be under way at once.
static void prefetch_labels(const notebook *book) {
    for (size_t i = 0; i < book->count; i++) {
        const id_pair noted = proxies_of(book->grid->proxies.items, book->first, book->notes[i]);
        PREFETCH(&book->grid->labels.items[noted.a]);
        PREFETCH(&book->grid->labels.items[noted.b]);
    }
}

// Each round takes one lane from every note. No address that it writes to waits for a read of the proxies.
static void pair_notes(notebook *book) {
    const uint32_t *proxies = book->grid->proxies.items;
    const proxy_label *labels = book->grid->labels.items;
    pair_batch *batch = book->batch;
    const uint32_t first = book->first;
    if (is_uncached(book->grid)) prefetch_labels(book);
    while (book->count) {
        uint32_t count = (uint32_t)book->count;
        if (batch->count + count > PAIR_BATCH) flush_pairs(batch);
        id_pair *pairs = batch->pairs + batch->count;
        bool kin[MOST_NOTES];
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            note next = book->notes[i];
            const id_pair noted = proxies_of(proxies, first, next);
            proxy_label a = labels[noted.a];
            proxy_label b = labels[noted.b];
            pairs[i].a = a.id;
            kin[i] = a.tag == b.tag;
            pairs[i].b = b.id;
            next &= next - 1;
            book->notes[kept] = next;
            kept += (next & NOTE_LANES) != 0;
        }
        batch->count += memchr(kin, true, count) ? drop_kin(pairs, kin, count) : count;
        book->count = kept;
    }
}

// The boxes of a list of proxies. Lanes beyond its end repeat the last.
FORCE_INLINE wide_box gather_boxes(const aabb *boxes, const uint32_t *proxies, uint32_t count) {
    const void *rows[LANES];
    UNROLL for (uint32_t i = 0; i < LANES; i++) rows[i] = &boxes[proxies[min_index(i, count - 1)]];
    return box_of_rows(wide_gather(rows, 0));
}

// At most a vector of consecutive slots, held in the lanes.
typedef struct slot_block {
    wide_box boxes, earlier_boxes;
    const aabb *earlier; // by proxy, or NULL
    uint32_t first, lanes;
} slot_block;

// Tests each slot of a run against the block. One that is `inside` the block pairs only with the lanes before it.
FORCE_INLINE void note_short_run(notebook *book, const slot_block *block, slot_run run, bool inside) {
    const edge_arrays edges = edges_of(book->grid);
    const uint32_t *proxies = book->grid->proxies.items;
    size_t count = book->count;
    note heading = (note)run.begin << NOTE_SLOT_SHIFT | (note)(block->first - book->first) << NOTE_BLOCK_SHIFT;
    uint32_t wanted = inside ? 1 : block->lanes;
    for (size_t slot = run.begin; slot < run.end; slot++) {
        uint32_t lanes = overlapping_lanes(block->boxes, splat_slot(edges, slot)) & wanted;
        if (block->earlier) lanes &= ~overlapping_lanes(block->earlier_boxes, splat_box(block->earlier[proxies[slot]]));
        book->notes[count] = heading | lanes;
        count += lanes != 0;
        heading += (note)1 << NOTE_SLOT_SHIFT;
        if (inside) wanted = 2 * wanted + 1;
    }
    book->count = count;
}

FORCE_INLINE void note_run(notebook *book, const slot_block *block, slot_run run) {
    while (run.end - run.begin > MOST_NOTES - book->count) {
        uint32_t end = run.begin + (uint32_t)(MOST_NOTES - book->count);
        note_short_run(book, block, (slot_run){run.begin, end}, false);
        pair_notes(book);
        run.begin = end;
    }
    note_short_run(book, block, run, false);
}

// Neighbours in the sorted order have nearly the same slots ahead of them, so a block is tested against all that lie
// ahead of any of its lanes. Those that a lane should not see cannot overlap it while the block spans under an eighth
// of the table. Returns how many slots it took.
FORCE_INLINE uint32_t note_block(notebook *book, const cell_level *level, const aabb *earlier, uint32_t first,
                                 uint32_t count) {
    const moving_grid *grid = book->grid;
    block_span span = span_of_block(grid, level, first, count);
    while (span.last - span.first >= (level->size + 7) / 8) span = span_of_block(grid, level, first, count /= 2);
    slot_block block = {
        .boxes = load_slots(edges_of(grid), first), .earlier = earlier, .first = first, .lanes = (1U << count) - 1};
    if (earlier) block.earlier_boxes = gather_boxes(earlier, grid->proxies.items + first, count);
    slot_run runs[4];
    runs_ahead(grid, level, span, runs);

    if (book->count + LANES > MOST_NOTES) pair_notes(book);
    // With a constant length the usual case unrolls.
    if (count == LANES)
        note_short_run(book, &block, (slot_run){first + 1, first + LANES}, true);
    else
        note_short_run(book, &block, (slot_run){first + 1, first + count}, true);
    note_run(book, &block, runs[0]);
    note_run(book, &block, runs[2]);
    if (runs[1].begin < runs[1].end || runs[3].begin < runs[3].end) {
        note_run(book, &block, runs[1]);
        note_run(book, &block, runs[3]);
    }
    return count;
}

static void pair_within(const moving_grid *grid, const cell_level *level, slot_run slots, pair_batch *batch) {
    notebook book;
    book.grid = grid;
    book.batch = batch;
    book.count = 0;
    const aabb *earlier = batch->request->earlier_boxes;
    for (uint32_t slot = slots.begin; slot < slots.end;) {
        book.first = slot;
        for (const uint32_t end = slot + min_index(slots.end - slot, LONGEST_STRETCH); slot < end;) {
            uint32_t count = min_index(end - slot, LANES);
            // Each case gets loops of its own.
            slot +=
                earlier ? note_block(&book, level, earlier, slot, count) : note_block(&book, level, NULL, slot, count);
        }
        pair_notes(&book);
    }
}

const pair_kernels KERNEL(crm_pair_kernels) = {pair_within};
