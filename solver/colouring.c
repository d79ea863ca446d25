#include "solver/colouring.h"

#include "base/math.h"

#include <string.h>

// Colours below WORD_COLOURS are bits of a word for each row. Two dynamic bodies take the lowest that is free, and a
// body against the level the highest, so that the level has the last word. Any more are handed out in sequence.
enum { DYNAMIC_COLOURS = (1 << FIRST_ANCHORED_COLOUR) - 1 };

static void free_all_colours(const graph_edge *edges, uint32_t count, colouring_rows rows) {
    const uint32_t last = rows.end - rows.begin - 1;
    if (!are_sparse(count, last)) {
        memset(rows.taken, 0, (last + 1) * sizeof *rows.taken);
        return;
    }
    for (const graph_edge *edge = edges; edge < edges + count; edge++)
        rows.taken[min_index(edge->a - rows.begin, last)] = rows.taken[min_index(edge->b - rows.begin, last)] = 0;
}

void crm_colour_edges(const graph_edge *edges, uint32_t count, colouring_rows rows, uint32_t *colours) {
    if (!count) return;
    uint32_t row_count = rows.end - rows.begin;
    bool has_extras = false;
    free_all_colours(edges, count, rows);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t a = edges[i].a - rows.begin;
        uint32_t b = edges[i].b - rows.begin;
        bool anchored = a >= row_count || b >= row_count;
        if (anchored) a = b = a < b ? a : b;
        uint32_t open = ~(rows.taken[a] | rows.taken[b]) & (anchored ? UINT32_MAX : DYNAMIC_COLOURS);
        if (open) {
            uint32_t colour = anchored ? highest_bit(open) : lowest_bit(open);
            rows.taken[a] |= 1U << colour;
            rows.taken[b] |= 1U << colour;
            colours[i] = colour;
            continue;
        }
        if (!has_extras) memset(rows.next_extra, 0, row_count * sizeof *rows.next_extra);
        has_extras = true;
        uint32_t extra = rows.next_extra[a] > rows.next_extra[b] ? rows.next_extra[a] : rows.next_extra[b];
        rows.next_extra[a] = rows.next_extra[b] = extra + 1;
        colours[i] = WORD_COLOURS + extra;
    }
}
