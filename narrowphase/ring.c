#include "narrowphase/ring.h"

#include <string.h>

// How many times the slack of one point a run of dropped points may stand off the edge that replaces them.
#define MOST_WEAR 4

bool crm_points_are_usable(const vec2 *points, int32_t count) {
    if (!points || count <= 0) return false;
    for (int32_t i = 0; i < count; i++)
        if (!(fabsf(points[i].x) <= MOST_COORDINATE && fabsf(points[i].y) <= MOST_COORDINATE)) return false;
    return true;
}

aabb crm_points_bounds(const vec2 *points, uint32_t count) {
    aabb bounds = {points[0], points[0]};
    for (uint32_t i = 1; i < count; i++) bounds = aabb_union(bounds, (aabb){points[i], points[i]});
    return bounds;
}

void crm_reverse_points(vec2 *points, uint32_t count) {
    for (uint32_t i = 0; i < count / 2; i++) {
        vec2 held = points[i];
        points[i] = points[count - 1 - i];
        points[count - 1 - i] = held;
    }
}

// How far off a coordinate may be: its own rounding, and that of the sums and sines that made it.
static double coordinate_slack(float low, float high, float least) {
    return (double)(FLT_EPSILON * (max_float(-low, high) + 2 * (high - low)) + least);
}

// `lost` is twice the area that dropping earlier points has cut off, which keeps a fine curve from being worn flat.
static bool are_in_line(vec2 a, vec2 b, vec2 c, dvec2 slack, double *lost) {
    aabb span = aabb_union((aabb){a, a}, aabb_union((aabb){b, b}, (aabb){c, c}));
    dvec2 size = widen(sub(span.max, span.min));
    double turn = turn_of(a, b, c), allowed = slack.x * size.y + slack.y * size.x;
    bool in_line = turn == 0 || (fabs(turn) <= allowed && fabs(turn + *lost) <= MOST_WEAR * allowed);
    if (in_line) *lost += turn;
    return in_line;
}

uint32_t crm_tidy_ring(vec2 *points, uint32_t count, float least) {
    aabb bounds = crm_points_bounds(points, count);
    dvec2 slack = {coordinate_slack(bounds.min.x, bounds.max.x, least),
                   coordinate_slack(bounds.min.y, bounds.max.y, least)};
    uint32_t end = 0;
    double lost = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t before = end;
        while (end >= 2 && are_in_line(points[end - 2], points[end - 1], points[i], slack, &lost)) end--;
        if (end == before) lost = 0;
        points[end++] = points[i];
    }
    uint32_t begin = 0;
    lost = 0;
    while (end - begin >= 3) {
        if (are_in_line(points[end - 2], points[end - 1], points[begin], slack, &lost))
            end--;
        else if (are_in_line(points[end - 1], points[begin], points[begin + 1], slack, &lost))
            begin++;
        else
            break;
    }
    memmove(points, points + begin, (end - begin) * sizeof *points);
    return end - begin;
}

double crm_ring_area(const vec2 *points, uint32_t count) {
    double twice = 0;
    for (uint32_t i = 2; i < count; i++) twice += turn_of(points[0], points[i - 1], points[i]);
    return twice / 2;
}

bool crm_ring_is_convex(const vec2 *points, uint32_t count) {
    uint32_t laps = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t next = ring_next(i, count);
        vec2 a = points[i], b = points[next], c = points[ring_next(next, count)];
        if (turn_of(a, b, c) <= 0) return false;
        laps += b.x <= a.x && c.x > b.x;
    }
    return laps == 1;
}
