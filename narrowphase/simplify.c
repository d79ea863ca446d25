// Douglas and Peucker's simplification, in place.
#include "base/float_mode.h"
#include "narrowphase/ring.h"
#include <carom/outline.h>

// Past FREE_DEPTH a stretch is split within its middle half, so no line takes quadratic time or overflows the stack.
enum { FREE_DEPTH = 32, MOST_DEPTH = 128 };

// Where a stretch that is still to be judged ends.
typedef struct stretch {
    uint32_t end, depth;
} stretch;

typedef struct farthest {
    uint32_t index;
    double distance;
} farthest;

// Of the points from `begin` up to `end`, the farthest from the segment between a and b.
static farthest farthest_from(const vec2 *points, uint32_t begin, uint32_t end, vec2 a, vec2 b) {
    dvec2 along = dvec_sub(widen(b), widen(a));
    double span = dvec_dot(along, along);
    farthest best = {begin, 0};
    for (uint32_t i = begin; i < end; i++) {
        dvec2 offset = dvec_sub(widen(points[i]), widen(a));
        double reach = dvec_dot(offset, along);
        double distance = reach <= 0      ? dvec_length(offset)
                          : reach >= span ? dvec_length(dvec_sub(offset, along))
                                          : fabs(dvec_cross(offset, along)) / sqrt(span);
        if (distance > best.distance) best = (farthest){i, distance};
    }
    return best;
}

// Turns a ring to start at a corner, and stacks the stretches between three corners that it will keep.
static uint32_t open_ring(vec2 *points, uint32_t count, stretch *stack) {
    uint32_t start = farthest_from(points, 0, count, points[0], points[0]).index;
    crm_reverse_points(points, start);
    crm_reverse_points(points + start, count - start);
    crm_reverse_points(points, count);
    farthest second = farthest_from(points, 0, count, points[0], points[0]);
    farthest third = farthest_from(points, 0, count, points[0], points[second.index]);
    uint32_t size = 0;
    stack[size++] = (stretch){count, 0};
    if (second.distance > 0) stack[size++] = (stretch){max_index(second.index, third.index), 0};
    if (third.distance > 0) stack[size++] = (stretch){min_index(second.index, third.index), 0};
    return size;
}

int32_t carom_simplify_outline(carom_vec2 *points, int32_t count, bool closed, float tolerance) {
    IN_DEFAULT_MODE(int32_t, carom_simplify_outline, points, count, closed, tolerance);
    if (!crm_points_are_usable(points, count) || !(tolerance >= 0 && tolerance <= FLT_MAX)) return 0;
    if (count < 3) return count;
    uint32_t total = (uint32_t)count;
    stretch stack[MOST_DEPTH] = {{total - 1, 0}};
    uint32_t size = closed ? open_ring(points, total, stack) : 1;
    uint32_t kept = 1;
    for (uint32_t begin = 0; size;) {
        stretch *top = &stack[size - 1];
        vec2 a = points[kept - 1], b = points[top->end % total];
        farthest split = farthest_from(points, begin + 1, top->end, a, b);
        if (split.distance <= (double)tolerance) {
            if (top->end < total) points[kept++] = b;
            begin = top->end;
            size--;
            continue;
        }
        uint32_t quarter = (top->end - begin) / 4;
        if (++top->depth > FREE_DEPTH) split = farthest_from(points, begin + 1 + quarter, top->end - quarter, a, b);
        stack[size++] = (stretch){split.index, top->depth};
    }
    return (int32_t)kept;
}
