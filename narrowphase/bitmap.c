// Marching squares. It needs no marks for what it has visited: a ring is traced from the first of its lower edges,
// and walking both ways from any other soon meets an earlier one, in n log n steps for the whole ring.
#include "base/float_mode.h"
#include "narrowphase/ring.h"
#include <carom/outline.h>

enum { MOST_PIXELS_ACROSS = 16384, FORWARD = 1, BACKWARD = -1 };

// In pixels: a line keeps this far from a pixel's centre, so that rounding cannot make two lines touch there.
#define CENTER_CLEARANCE 0.015625F

// A solid pixel, and the way to an empty one beside it.
typedef struct crossing {
    int32_t x, y, dx, dy;
} crossing;

typedef struct tracer {
    carom_bitmap bitmap;
    int32_t threshold;
    vec2 *points;
    int32_t point_capacity;
    carom_ring_counts counts;
} tracer;

static bool is_within(const carom_bitmap *bitmap, int32_t x, int32_t y) {
    return x >= 0 && x < bitmap->width && y >= 0 && y < bitmap->height;
}

static int32_t value_at(const carom_bitmap *bitmap, int32_t x, int32_t y) {
    if (!is_within(bitmap, x, y)) return 0;
    return bitmap->pixels[(ptrdiff_t)x * bitmap->pixel_stride + (ptrdiff_t)y * bitmap->row_stride];
}

static bool is_solid(const tracer *trace, int32_t x, int32_t y) {
    return value_at(&trace->bitmap, x, y) >= trace->threshold;
}

// Pixels that meet at a corner are joined, so that a thin diagonal line stays whole.
static crossing step_along(const tracer *trace, crossing at, int32_t way) {
    int32_t ahead_x = -at.dy * way, ahead_y = at.dx * way;
    int32_t x = at.x + ahead_x, y = at.y + ahead_y;
    if (is_solid(trace, x + at.dx, y + at.dy)) return (crossing){x + at.dx, y + at.dy, -ahead_x, -ahead_y};
    if (is_solid(trace, x, y)) return (crossing){x, y, at.dx, at.dy};
    return (crossing){at.x, at.y, ahead_x, ahead_y};
}

static bool same_crossing(crossing a, crossing b) { return a.x == b.x && a.y == b.y && a.dx == b.dx && a.dy == b.dy; }

static bool is_earlier_lower_edge(crossing at, crossing start) {
    return at.dy < 0 && (at.y != start.y ? at.y < start.y : at.x < start.x);
}

static bool starts_ring(const tracer *trace, crossing start) {
    crossing ahead = start, behind = start;
    do {
        ahead = step_along(trace, ahead, FORWARD);
        behind = step_along(trace, behind, BACKWARD);
        if (is_earlier_lower_edge(ahead, start) || is_earlier_lower_edge(behind, start)) return false;
    } while (!same_crossing(ahead, start));
    return true;
}

static vec2 crossing_point(const tracer *trace, crossing at) {
    float share = 0.5F;
    if (is_within(&trace->bitmap, at.x + at.dx, at.y + at.dy)) {
        int32_t inside = value_at(&trace->bitmap, at.x, at.y);
        int32_t outside = value_at(&trace->bitmap, at.x + at.dx, at.y + at.dy);
        share = ((float)(inside - trace->threshold) + 0.5F) / (float)(inside - outside);
        share = clamp_float(share, CENTER_CLEARANCE, 1 - CENTER_CLEARANCE);
    }
    return add_scaled((vec2){(float)at.x + 0.5F, (float)at.y + 0.5F}, (vec2){(float)at.dx, (float)at.dy}, share);
}

// Writes the ring's corners, and returns how many it has.
static int32_t trace_ring(tracer *trace, crossing start) {
    int32_t first = trace->counts.points;
    vec2 before = crossing_point(trace, step_along(trace, start, BACKWARD)), here = crossing_point(trace, start);
    crossing at = start;
    do {
        at = step_along(trace, at, FORWARD);
        vec2 after = crossing_point(trace, at);
        if (turn_of(before, here, after) != 0) {
            if (trace->counts.points < trace->point_capacity) trace->points[trace->counts.points] = here;
            trace->counts.points++;
        }
        before = here;
        here = after;
    } while (!same_crossing(at, start));
    return trace->counts.points - first;
}

static bool is_buffer(const void *items, int32_t capacity) { return capacity == 0 || (capacity > 0 && items); }

carom_ring_counts carom_trace_bitmap(carom_bitmap bitmap, int32_t threshold, carom_vec2 *points, int32_t point_capacity,
                                     int32_t *ring_sizes, int32_t ring_capacity) {
    IN_DEFAULT_MODE(carom_ring_counts, carom_trace_bitmap, bitmap, threshold, points, point_capacity, ring_sizes,
                    ring_capacity);
    tracer trace = {bitmap, threshold, NULL, point_capacity, {0, 0}};
    trace.points = points;
    if (!bitmap.pixels || bitmap.width > MOST_PIXELS_ACROSS || bitmap.height > MOST_PIXELS_ACROSS || threshold < 1 ||
        !is_buffer(points, point_capacity) || !is_buffer(ring_sizes, ring_capacity))
        return trace.counts;
    for (int32_t y = 0; y < bitmap.height; y++)
        for (int32_t x = 0; x < bitmap.width; x++) {
            crossing start = {x, y, 0, -1};
            if (!is_solid(&trace, x, y) || is_solid(&trace, x, y - 1) || !starts_ring(&trace, start)) continue;
            int32_t size = trace_ring(&trace, start);
            if (trace.counts.rings < ring_capacity) ring_sizes[trace.counts.rings] = size;
            trace.counts.rings++;
        }
    return trace.counts;
}
