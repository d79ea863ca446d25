#include "tests/support/outlines.h"

#include <math.h>

void star_outline(random_source *random, carom_vec2 center, float inner, float outer, carom_vec2 *points,
                  int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        float angle = 6.2831853F * ((float)i + random_between(random, 0, 0.4F)) / (float)count;
        float radius = random_between(random, inner, outer);
        points[i] = (carom_vec2){center.x + radius * cosf(angle), center.y + radius * sinf(angle)};
    }
}

double outline_area(const carom_vec2 *points, int32_t count) {
    double twice = 0;
    for (int32_t i = 0, j = count - 1; i < count; j = i++)
        twice += ((double)points[j].x - points[i].x) * ((double)points[j].y + points[i].y);
    return twice / 2;
}

bool rings_contain(const carom_vec2 *points, const int32_t *sizes, int32_t ring_count, carom_vec2 point) {
    bool inside = false;
    for (int32_t ring = 0; ring < ring_count; points += sizes[ring++])
        for (int32_t i = 0, j = sizes[ring] - 1; i < sizes[ring]; j = i++) {
            carom_vec2 a = points[j], b = points[i];
            if ((a.y > point.y) == (b.y > point.y)) continue;
            inside ^= point.x < a.x + ((double)b.x - a.x) * ((double)point.y - a.y) / ((double)b.y - a.y);
        }
    return inside;
}

double segment_distance(carom_vec2 a, carom_vec2 b, carom_vec2 point) {
    double dx = (double)b.x - a.x, dy = (double)b.y - a.y, x = (double)point.x - a.x, y = (double)point.y - a.y;
    double share = dx == 0 && dy == 0 ? 0 : fmin(fmax((x * dx + y * dy) / (dx * dx + dy * dy), 0), 1);
    return hypot(x - share * dx, y - share * dy);
}

double line_distance(const carom_vec2 *points, int32_t count, bool closed, carom_vec2 point) {
    double least = segment_distance(points[closed ? count - 1 : 0], points[0], point);
    for (int32_t i = 1; i < count; i++) least = fmin(least, segment_distance(points[i - 1], points[i], point));
    return least;
}
