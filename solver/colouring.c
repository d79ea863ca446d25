#include "solver/colouring.h"

#include <string.h>

// Colours below WORD_COLOURS are bits of a word for each row. Two dynamic bodies take the lowest that is free, and a
// body against the level the highest, so that the level has the last word. Any more are handed out in sequence.
enum { DYNAMIC_COLOURS = (1 << 26) - 1 };

void crm_colour_edges(const graph_edge *edges, uint32_t count, colouring_rows rows, uint32_t *colours) {
    if (!count) return;
    uint32_t row_count = rows.end - rows.begin;
    bool has_extras = false;
    memset(rows.taken, 0, row_count * sizeof *rows.taken);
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
