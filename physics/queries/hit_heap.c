#include "physics/queries/hit_heap.h"

// Within a shape, a tie goes to a start inside, as it does for the closest hit.
static bool is_farther(const carom_hit *a, const carom_hit *b) {
    if (a->fraction != b->fraction) return a->fraction > b->fraction;
    if (a->shape.id != b->shape.id) return a->shape.id > b->shape.id;
    return a->overlapped != b->overlapped ? b->overlapped : a->part > b->part;
}

static void sift_down(carom_hit *hits, uint32_t count, uint32_t at, carom_hit hit) {
    for (uint32_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        if (child + 1 < count && is_farther(&hits[child + 1], &hits[child])) child++;
        if (!is_farther(&hits[child], &hit)) break;
        hits[at] = hits[child];
    }
    hits[at] = hit;
}

static void sift_up(carom_hit *hits, uint32_t at, carom_hit hit) {
    for (; at > 0 && is_farther(&hit, &hits[(at - 1) / 2]); at = (at - 1) / 2) hits[at] = hits[(at - 1) / 2];
    hits[at] = hit;
}

void crm_offer_hit(hit_heap *nearest, carom_hit hit, bool shape_was_offered) {
    uint32_t rival = shape_was_offered ? 0 : nearest->count;
    while (rival < nearest->count && nearest->hits[rival].shape.id != hit.shape.id) rival++;
    if (rival == nearest->count && nearest->count < nearest->capacity) {
        sift_up(nearest->hits, nearest->count++, hit);
        return;
    }
    if (rival == nearest->count) rival = 0;
    if (nearest->count && is_farther(&nearest->hits[rival], &hit)) sift_down(nearest->hits, nearest->count, rival, hit);
}

void crm_sort_hits(hit_heap *nearest) {
    for (uint32_t count = nearest->count; count > 1; count--) {
        carom_hit last = nearest->hits[count - 1];
        nearest->hits[count - 1] = nearest->hits[0];
        sift_down(nearest->hits, count - 1, 0, last);
    }
}
