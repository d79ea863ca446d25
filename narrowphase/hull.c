// Andrew's monotone chain, in place.
#include "base/float_mode.h"
#include "base/heapsort.h"
#include "narrowphase/ring.h"
#include <carom/outline.h>

static bool is_left_of(const void *earlier, const void *later) {
    const vec2 *a = earlier, *b = later;
    return a->x != b->x ? a->x < b->x : a->y < b->y;
}

static bool is_right_of(const void *earlier, const void *later) { return is_left_of(later, earlier); }

// How much of the chain stays when `next` is added. The first `kept` points always do.
static uint32_t unwind(const vec2 *chain, uint32_t size, uint32_t kept, vec2 next) {
    while (size > kept && turn_of(chain[size - 2], chain[size - 1], next) <= 0) size--;
    return size;
}

// Runs the chain of the first `kept` points on through the rest, and returns its size.
static uint32_t extend_chain(vec2 *points, uint32_t kept, uint32_t count) {
    uint32_t size = kept;
    for (uint32_t i = kept; i < count; i++) {
        vec2 next = points[i];
        size = unwind(points, size, kept, next);
        points[i] = points[size];
        points[size++] = next;
    }
    return size;
}

int32_t carom_convex_hull(carom_vec2 *points, int32_t count) {
    IN_DEFAULT_MODE(int32_t, carom_convex_hull, points, count);
    if (!crm_points_are_usable(points, count)) return 0;
    uint32_t total = (uint32_t)count;
    crm_heapsort(points, total, is_left_of);
    if (same_vec2(points[0], points[total - 1])) return 1;
    uint32_t lower = extend_chain(points, 1, total);
    crm_heapsort(points + lower, total - lower, is_right_of);
    return (int32_t)unwind(points, extend_chain(points, lower, total), lower, points[0]);
}
