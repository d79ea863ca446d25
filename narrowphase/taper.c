// A taper against a polygon or a taper. Their signed distance is the greatest separation along any axis, and that axis
// is a face's normal or joins two corners.
#include "narrowphase/curved.h"

// Relative to the coordinates: the rounding error in a separation.
static const float CORNER_PREFERENCE = 4 * FLT_EPSILON;

typedef struct convex_pair {
    const convex *taper, *other;
    transform other_at;
} convex_pair;

static void keep_wider(clearance *best, vec2 normal, float separation) {
    if (separation > best->distance) *best = (clearance){normal, separation};
}

static void try_flank(const convex_pair *pair, vec2 normal, clearance *best) {
    float lowest = dot(normal, pair->other_at.position) -
                   convex_extent(pair->other, negate(unrotate(pair->other_at.rotation, normal)));
    keep_wider(best, normal, lowest - convex_extent(pair->taper, normal));
}

// The line from one of the taper's centres, given in the other's frame, to a corner, if it is normal to both surfaces.
static void try_corners(const convex_pair *pair, const vec2 centers[2], uint32_t end, uint32_t corner,
                        clearance *best) {
    const float *radii = pair->taper->radii;
    vec2 point = pair->other->vertices[corner].point;
    clearance apart = circle_clearance(sub(point, centers[end]), radii[end], (vec2){0, 1});
    vec2 back = negate(apart.normal);
    if (dot(apart.normal, sub(centers[1 - end], centers[end])) > radii[end] - radii[1 - end]) return;
    if (vertex_extent(pair->other, corner, back) < convex_extent(pair->other, back)) return;
    float separation = apart.distance - convex_radius(pair->other, corner);
    // Beside a face the two separations agree to second order, so rounding error must not choose between them.
    float noise = CORNER_PREFERENCE * (fabsf(apart.distance) + radii[end] + fabsf(point.x) + fabsf(point.y));
    if (separation + noise > best->distance)
        *best = (clearance){rotate(pair->other_at.rotation, apart.normal), separation};
}

static clearance separating_axis(const convex_pair *pair) {
    const convex *other = pair->other;
    clearance best = {{0, 1}, -FLT_MAX};
    vec2 centers[2];
    for (uint32_t i = 0; i < 2; i++) {
        try_flank(pair, pair->taper->vertices[i].normal, &best);
        centers[i] = to_local(pair->other_at, pair->taper->vertices[i].point);
    }
    for (uint32_t face = 0; face < other->count; face++) {
        float separation = min_float(face_height(other, face, centers[0]) - pair->taper->radii[0],
                                     face_height(other, face, centers[1]) - pair->taper->radii[1]);
        keep_wider(&best, negate(rotate(pair->other_at.rotation, other->vertices[face].normal)), separation);
    }
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t face = convex_face_under(other, centers[i]);
        const uint32_t corners[2] = {face, convex_next(other, face)};
        for (uint32_t k = 0; k < 2; k++) {
            try_corners(pair, centers, i, corners[k], &best);
        }
    }
    return best;
}

// The part of a surface that faces along the contact normal: the outermost points of an edge's two circles, with x
// along the normal and y to its left, the lesser y first.
typedef struct profile {
    vec2 ends[2];
    uint32_t indices[2];
} profile;

// `side` is 1 for the piece that the normal leaves and -1 for the one that it enters.
static profile profile_of(const convex *shape, transform at, vec2 normal, float side) {
    uint32_t face = convex_face_toward(shape, scale(unrotate(at.rotation, normal), side));
    uint32_t next = convex_next(shape, face);
    profile result = {.indices = {side > 0 ? face : next, side > 0 ? next : face}};
    for (uint32_t i = 0; i < 2; i++) {
        vec2 center = to_parent(at, shape->vertices[result.indices[i]].point);
        float radius = convex_radius(shape, result.indices[i]);
        result.ends[i] = (vec2){dot(normal, center) + side * radius, cross(normal, center)};
    }
    return result;
}

static float profile_height(const profile *surface, float place) {
    vec2 run = sub(surface->ends[1], surface->ends[0]);
    return surface->ends[0].x + run.x * clamp_float((place - surface->ends[0].y) / max_float(run.y, FLT_MIN), 0, 1);
}

static bool faces_normal(const profile *surface) {
    vec2 run = sub(surface->ends[1], surface->ends[0]);
    return fabsf(run.x) <= OPPOSED_SLOPE * run.y;
}

static manifold_point point_at(vec2 normal, float place, float height, float separation, uint32_t id) {
    return (manifold_point){add_scaled(scale(turn_left(normal), place), normal, height + 0.5F * separation), separation,
                            id};
}

manifold crm_taper_manifold(const convex *taper, const convex *other, transform other_at, float margin,
                            float tolerance) {
    convex_pair pair = {taper, other, other_at};
    clearance axis = separating_axis(&pair);
    manifold result = {.normal = axis.normal, .gap = axis.distance, .count = 1};
    profile below = profile_of(taper, (transform){{0, 0}, NO_ROTATION}, axis.normal, 1);
    profile above = profile_of(other, other_at, axis.normal, -1);
    const float places[2] = {max_float(below.ends[0].y, above.ends[0].y), min_float(below.ends[1].y, above.ends[1].y)};
    float heights[2];
    float separations[2];
    for (uint32_t i = 0; i < 2; i++) {
        heights[i] = profile_height(&below, places[i]);
        separations[i] = max_float(profile_height(&above, places[i]) - heights[i], axis.distance);
    }
    uint32_t deepest = separations[1] < separations[0];
    uint32_t farthest = 1 - deepest;
    float top = max_float(below.ends[0].x, below.ends[1].x);
    bool opposed = faces_normal(&below) && faces_normal(&above);
    if (places[1] - places[0] > tolerance && (opposed || separations[farthest] <= margin)) {
        result.count = 2;
        result.points[deepest] = point_at(axis.normal, places[deepest], top, axis.distance, below.indices[deepest]);
        result.points[farthest] =
            point_at(axis.normal, places[farthest], heights[farthest], separations[farthest], below.indices[farthest]);
        return result;
    }
    // A point is named by the end of the taper that it lies toward. One that stands on its cap shows either flank.
    uint32_t end = faces_normal(&below) ? deepest : below.ends[1].x > below.ends[0].x;
    result.points[0] = point_at(axis.normal, places[deepest], top, axis.distance, below.indices[end]);
    return result;
}
