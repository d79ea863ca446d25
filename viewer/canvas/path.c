#include "viewer/canvas/path.h"

// All in pixels.
#define NEAREST_POINTS 0.05F // any nearer, and rounding decides the direction between them
#define FLATNESS 0.12F       // how far a chord may stray from its arc, unseen
#define FEATHER 0.5F         // each side of an edge

#define LONGEST_MITER 2.0F   // half-widths, which blunts corners sharper than 60 degrees
#define SHARPEST_COSINE 0.5F // of that angle
#define NO_COLOR 0U

enum { MOST_ARC_STEPS = 256 };

static bool coincide(vec2 a, vec2 b) { return fabsf(a.x - b.x) + fabsf(a.y - b.y) < NEAREST_POINTS; }

void path_add(canvas *target, vec2 point) {
    int32_t count = target->path_count;
    if (count == PATH_CAPACITY || (count > 0 && coincide(point, target->path[count - 1]))) return;
    target->path[target->path_count++] = point;
}

void path_from(canvas *target, const vec2 *points, int32_t count) {
    path_begin(target);
    if (count <= 0) return;
    int32_t stride = 1 + count / (PATH_CAPACITY / 2);
    for (int32_t i = 0; i < count - 1; i += stride) path_add(target, to_pixels(target, points[i]));
    path_add(target, to_pixels(target, points[count - 1]));
}

static int32_t arc_steps(float radius, float sweep) {
    // A chord across the angle a strays from its arc by r a^2 / 8.
    return (int32_t)clamp(ceilf(fabsf(sweep) * sqrtf(most(radius, 1) / (8 * FLATNESS))), 1, MOST_ARC_STEPS);
}

void path_arc(canvas *target, vec2 center, vec2 arm, float sweep) {
    int32_t steps = arc_steps(length(arm), sweep);
    vec2 turn = heading(sweep / (float)steps);
    for (int32_t i = 0; i <= steps; i++, arm = turned(arm, turn)) path_add(target, plus(center, arm));
}

static bool path_in_view(const canvas *target, float reach) {
    vec2 low = target->path[0], high = low;
    for (int32_t i = 1; i < target->path_count; i++) {
        low = xy(least(low.x, target->path[i].x), least(low.y, target->path[i].y));
        high = xy(most(high.x, target->path[i].x), most(high.y, target->path[i].y));
    }
    return in_view(target, low, high, reach);
}

// Drops a last point that repeats the first, and winds the path so that its inside is leftward of each edge.
static void close_path(canvas *target) {
    vec2 *path = target->path;
    if (target->path_count > 1 && coincide(path[0], path[target->path_count - 1])) target->path_count--;
    float area = 0;
    for (int32_t i = 2; i < target->path_count; i++)
        area += cross(minus(path[i - 1], path[0]), minus(path[i], path[0]));
    if (area >= 0) return;
    for (int32_t i = 0, j = target->path_count - 1; i < j; i++, j--) {
        vec2 kept = path[i];
        path[i] = path[j];
        path[j] = kept;
    }
}

// The outward normal of the edge from point `i`, round a closed path.
static vec2 edge_normal(const vec2 *points, int32_t count, int32_t i) {
    return leftward(unit(minus(points[i], points[i + 1 < count ? i + 1 : 0])));
}

void path_round(canvas *target, float radius) {
    close_path(target);
    int32_t count = target->path_count;
    if (count == 0) return;
    vec2 *corners = target->miters;
    SDL_memcpy(corners, target->path, (size_t)count * sizeof *corners);
    path_begin(target);
    vec2 before = edge_normal(corners, count, count - 1);
    for (int32_t i = 0; i < count; i++) {
        vec2 after = edge_normal(corners, count, i);
        float sweep = count == 1 ? 2 * PI : atan2f(fabsf(cross(before, after)), dot(before, after));
        path_arc(target, corners[i], times(before, radius), sweep);
        before = after;
    }
}

// Finds how far each point moves when both of its edges move outward by a pixel.
static void find_miters(canvas *target, bool closed) {
    int32_t count = target->path_count;
    vec2 before = edge_normal(target->path, count, closed ? count - 1 : 0);
    for (int32_t i = 0; i < count; i++) {
        vec2 after = closed || i + 1 < count ? edge_normal(target->path, count, i) : before;
        vec2 middle = between(before, after, 0.5F);
        target->miters[i] = times(middle, 1 / most(dot(middle, middle), 1 / (LONGEST_MITER * LONGEST_MITER)));
        before = after;
    }
}

// A copy of the path, moved outward.
typedef struct contour {
    float offset;
    color tint;
} contour;

// Adds the contours and the bands between them. Returns the index of the first contour's first vertex; there is room
// left to fill that contour.
static int add_bands(canvas *target, const contour *contours, int contour_count, bool closed) {
    int count = target->path_count;
    find_miters(target, closed);
    int first = batch_reserve(target, count * contour_count + 1, count * contour_count * 6);
    for (int c = 0; c < contour_count; c++)
        for (int i = 0; i < count; i++)
            batch_vertex(target, along(target->path[i], target->miters[i], contours[c].offset), contours[c].tint);
    for (int inner = first; inner < first + count * (contour_count - 1); inner += count)
        for (int i = closed ? 0 : 1, previous = closed ? count - 1 : 0; i < count; previous = i++)
            batch_quad(target, inner + previous, inner + i, inner + count + i, inner + count + previous);
    return first;
}

static bool ready_to_fill(canvas *target) {
    close_path(target);
    return target->path_count >= 3 && path_in_view(target, LONGEST_MITER);
}

static int add_feather(canvas *target, color fill) {
    const contour edge[] = {{-FEATHER, fill}, {FEATHER, NO_COLOR}};
    return add_bands(target, edge, 2, true);
}

static int add_border(canvas *target, color fill) {
    float width = most(target->border_width, 2 * FEATHER);
    color border = color_mix(fill, target->border, target->border_width / width);
    const contour edge[] = {
        {-width - FEATHER, fill}, {FEATHER - width, border}, {-FEATHER, border}, {FEATHER, NO_COLOR}};
    const contour thin_edge[] = {edge[0], edge[2], edge[3]};
    return width > 2 * FEATHER ? add_bands(target, edge, 4, true) : add_bands(target, thin_edge, 3, true);
}

void path_fill_convex(canvas *target, color fill) {
    if (!ready_to_fill(target)) return;
    int first = target->border_width > 0 ? add_border(target, fill) : add_feather(target, fill);
    for (int i = 2; i < target->path_count; i++) batch_triangle(target, first, first + i - 1, first + i);
}

void path_fill_radial(canvas *target, vec2 focus, color inner, color outer) {
    if (!ready_to_fill(target)) return;
    int first = add_feather(target, outer);
    int middle = target->vertex_count;
    batch_vertex(target, focus, inner);
    for (int i = 0, previous = target->path_count - 1; i < target->path_count; previous = i++)
        batch_triangle(target, middle, first + previous, first + i);
}

// Whether the corner after `a`, in the ring that `next` links, can be cut off.
static bool is_ear(const vec2 *points, const int16_t *next, int a) {
    int b = next[a], c = next[b];
    vec2 ab = minus(points[b], points[a]), bc = minus(points[c], points[b]), ca = minus(points[a], points[c]);
    if (cross(ab, bc) < 0) return false;
    for (int i = next[c]; i != a; i = next[i])
        if (cross(ab, minus(points[i], points[a])) > 0 && cross(bc, minus(points[i], points[b])) > 0 &&
            cross(ca, minus(points[i], points[c])) >= 0)
            return false;
    return true;
}

void path_fill_concave(canvas *target, color fill) {
    if (!ready_to_fill(target)) return;
    int first = add_feather(target, fill);
    int left = target->path_count;
    int16_t next[PATH_CAPACITY] = {0};
    for (int i = 0; i + 1 < left; i++) next[i] = (int16_t)(i + 1);
    for (int a = 0, misses = 0; left > 2; a = next[a]) {
        // An outline that crosses itself runs out of ears; any corner will then do.
        if (misses++ < left && !is_ear(target->path, next, a)) continue;
        batch_triangle(target, first + a, first + next[a], first + next[next[a]]);
        next[a] = next[next[a]];
        left--;
        misses = 0;
    }
}

// Half a disc, from `side` round to its opposite.
static void add_cap(canvas *target, vec2 center, vec2 side, float radius, color ink) {
    int steps = arc_steps(radius, PI);
    vec2 turn = heading(PI / (float)steps);
    int middle = batch_reserve(target, 2 * steps + 3, 9 * steps);
    batch_vertex(target, center, ink);
    for (int i = 0, inner = middle + 1; i <= steps; i++, inner += 2, side = turned(side, turn)) {
        batch_vertex(target, along(center, side, radius - FEATHER), ink);
        batch_vertex(target, along(center, side, radius + FEATHER), NO_COLOR);
        if (i == 0) continue;
        batch_triangle(target, middle, inner - 2, inner);
        batch_quad(target, inner - 2, inner, inner + 1, inner - 1);
    }
}

// Splits in two each corner that is too sharp to mitre, which would otherwise pinch the stroke on both sides.
static void blunt_corners(canvas *target, bool closed) {
    int32_t count = target->path_count;
    vec2 *corners = target->miters;
    SDL_memcpy(corners, target->path, (size_t)count * sizeof *corners);
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        vec2 back = unit(minus(corners[i ? i - 1 : count - 1], corners[i]));
        vec2 on = unit(minus(corners[i + 1 < count ? i + 1 : 0], corners[i]));
        bool is_sharp = (closed || (i > 0 && i + 1 < count)) && dot(back, on) > SHARPEST_COSINE;
        if (is_sharp && kept + count - i < PATH_CAPACITY) {
            // The two points are set apart sideways too, since the edges may lie on one another.
            vec2 side = times(leftward(back), cross(back, on) > 0 ? -NEAREST_POINTS : NEAREST_POINTS);
            target->path[kept++] = plus(corners[i], side);
            target->path[kept++] = minus(corners[i], side);
        } else {
            target->path[kept++] = corners[i];
        }
    }
    target->path_count = kept;
}

void path_stroke(canvas *target, float width, stroke_ends ends, color ink) {
    bool closed = ends == ENDS_JOINED;
    if (closed) close_path(target);
    if (target->path_count < 2 || !path_in_view(target, width * LONGEST_MITER)) return;
    if (target->path_count > 2) blunt_corners(target, closed);
    int32_t last = target->path_count - 1;
    float half = width / 2;
    if (half <= FEATHER) {
        const contour hair[] = {{-2 * FEATHER, NO_COLOR}, {0, color_fade(ink, width)}, {2 * FEATHER, NO_COLOR}};
        add_bands(target, hair, 3, closed);
        return;
    }
    const contour band[] = {
        {-half - FEATHER, NO_COLOR}, {FEATHER - half, ink}, {half - FEATHER, ink}, {half + FEATHER, NO_COLOR}};
    add_bands(target, band, 4, closed);
    if (ends != ENDS_ROUND) return;
    add_cap(target, target->path[0], times(target->miters[0], -1), half, ink);
    add_cap(target, target->path[last], target->miters[last], half, ink);
}
