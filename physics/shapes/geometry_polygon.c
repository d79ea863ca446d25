// Polygons: tidied, and split into convex pieces when they are not convex already.
#include "narrowphase/decompose.h"
#include "physics/seams/seams.h"
#include "physics/shapes/geometry_cutter.h"

#include <string.h>

// The sine of the greatest bend that is taken out of a face, where it moves the face by less than TOUCH_DISTANCE. A
// contact lies on one face, so a box across so slight a corner would be held up at one end only.
#define FLAT_BEND 0.005
// The same beside a cut, where taking it out opens a crack. But at less than this, rounding decides which of the two
// faces a point is highest above, and a ball over one would be measured from the end of the other and fall through.
#define FLAT_INNER_BEND 1e-4

// In length units: how far under a fine surface its parts end, on a static body. With less, the parts beneath them
// would pair with what lies on it.
#define LEAST_DEPTH 0.3F

// How many points the rings have together, when their sizes are sound.
static int64_t check_ring_sizes(cutter *cut) {
    const carom_geometry *polygon = cut->geometry;
    if (polygon->ring_count == 0 && !polygon->ring_sizes) return polygon->count;
    crm_check_choice(cut->call, "ring_count", polygon->ring_count, 1, MOST_POINTS / 3);
    crm_check_pointer(cut->call, "ring_sizes", polygon->ring_sizes);
    int64_t total = 0;
    for (int32_t i = 0; i < polygon->ring_count && !cut->call->status; i++) {
        if (polygon->ring_sizes[i] < 3)
            crm_fail(cut->call, CAROM_ERROR_GEOMETRY, "ring_sizes[%d] is %d; a ring takes at least 3 points", i,
                     polygon->ring_sizes[i]);
        total += polygon->ring_sizes[i];
    }
    return total;
}

// Copies the rings, tidy and anticlockwise.
static bool read_rings(cutter *cut, ring_set *rings) {
    const carom_geometry *polygon = cut->geometry;
    int64_t total = check_ring_sizes(cut);
    if (cut->call->status || !crm_cut_check_points(cut, total, 3)) return false;
    *rings = (ring_set){.ring_count = max_index((uint32_t)polygon->ring_count, 1)};
    rings->points = crm_arena_take(&cut->list->scratch, (uint64_t)total, sizeof *rings->points);
    rings->sizes = crm_arena_take(&cut->list->scratch, rings->ring_count, sizeof *rings->sizes);
    if (!rings->points || !rings->sizes) {
        crm_fail_memory(cut->call);
        return false;
    }
    const vec2 *given = polygon->points;
    for (uint32_t ring = 0; ring < rings->ring_count; ring++) {
        uint32_t size = (uint32_t)(polygon->ring_sizes ? polygon->ring_sizes[ring] : polygon->count);
        vec2 *points = memcpy(rings->points + rings->point_count, given, size * sizeof *given);
        given += size;
        size = crm_tidy_ring(points, size, cut->least);
        if (size < 3) {
            crm_fail(cut->call, CAROM_ERROR_GEOMETRY, "the points from (%g, %g) on are collinear, and enclose no area",
                     (double)points[0].x, (double)points[0].y);
            return false;
        }
        if (crm_ring_area(points, size) < 0) crm_reverse_points(points, size);
        rings->sizes[ring] = size;
        rings->point_count += size;
    }
    return true;
}

// Whether the corners from `from` to `to` can give way to one edge. `leaving` and `arriving` are its first and last.
static bool is_flat(const cutter *cut, dvec2 from, dvec2 to, dvec2 leaving, dvec2 arriving, bool inner) {
    double bend = dvec_cross(leaving, arriving) / (dvec_length(leaving) * dvec_length(arriving));
    double touch = (double)cut->call->world->scale.touch;
    return dvec_dot(leaving, arriving) > 0 && bend < (inner ? FLAT_INNER_BEND : FLAT_BEND) &&
           bend * dvec_length(dvec_sub(to, from)) / 4 < touch;
}

// Drops the flat corners of a convex polygon, and returns how many are left.
static uint32_t drop_flat_corners(const cutter *cut, dvec2 *corners, bool *inner, uint32_t count) {
    uint32_t kept = 1;
    dvec2 leaving = dvec_sub(corners[1], corners[0]), first = leaving;
    for (uint32_t i = 1; i < count; i++) {
        dvec2 next = corners[ring_next(i, count)], edge = dvec_sub(next, corners[i]);
        bool either = inner[kept - 1] || inner[i];
        if (kept + count - i > 3 && is_flat(cut, corners[kept - 1], next, leaving, edge, either)) {
            inner[kept - 1] = either;
            continue;
        }
        corners[kept] = corners[i];
        inner[kept++] = inner[i];
        leaving = edge;
    }
    bool either = inner[kept - 1] || inner[0];
    if (kept == 3 || !is_flat(cut, corners[kept - 1], corners[1], leaving, first, either)) return kept;
    corners[0] = corners[kept - 1];
    inner[0] = either;
    return kept - 1;
}

static void add_convex(cutter *cut, dvec2 *corners, bool *inner, uint32_t count) {
    count = drop_flat_corners(cut, corners, inner, count);
    cut_piece *added = crm_cut_add_polygon(cut, corners, count, cut->list->count);
    for (uint32_t face = 0; face < count; face++)
        if (inner[face]) added->flags |= covered_flag(face);
}

static void add_convex_ring(cutter *cut, const vec2 *points, uint32_t count) {
    dvec2 *corners = crm_arena_take(&cut->list->scratch, count, sizeof *corners);
    bool *inner = crm_arena_take(&cut->list->scratch, count, sizeof *inner);
    if (!corners || !inner) {
        crm_fail_memory(cut->call);
        return;
    }
    for (uint32_t i = 0; i < count; i++) corners[i] = widen(points[i]);
    memset(inner, 0, count * sizeof *inner);
    if (crm_cut_reserve(cut, 1, count)) add_convex(cut, corners, inner, count);
}

// Whether a convex part is so thin that rounding its corners to floats could turn it inside out.
static bool is_sliver(const dvec2 *corners, uint32_t count) {
    double twice_area = 0;
    aabb span = {{0, 0}, {0, 0}};
    for (uint32_t i = 1; i < count; i++) {
        dvec2 offset = dvec_sub(corners[i], corners[0]);
        twice_area += dvec_cross(dvec_sub(corners[i - 1], corners[0]), offset);
        span = aabb_union(span, (aabb){narrow(offset), narrow(offset)});
    }
    return twice_area <= (double)(FLT_EPSILON * (span.max.x - span.min.x) * (span.max.y - span.min.y));
}

static void add_convex_parts(cutter *cut, const convex_parts *parts) {
    if (!crm_cut_reserve(cut, parts->part_count, parts->corner_count)) return;
    for (uint32_t i = 0, first = 0; i < parts->part_count; first += parts->sizes[i++])
        if (!is_sliver(parts->corners + first, parts->sizes[i]))
            add_convex(cut, parts->corners + first, parts->inner + first, parts->sizes[i]);
    for (uint32_t i = 0; i < parts->cut_count; i++)
        crm_cut_note_overlap(cut, parts->cuts[2 * i], parts->cuts[2 * i + 1]);
    for (uint32_t i = 0; i < parts->junction_count; i++) crm_cut_note_junction(cut, parts->junctions[i]);
    if (!cut->list->count) crm_fail(cut->call, CAROM_ERROR_GEOMETRY, "the outline encloses no area");
}

void crm_cut_polygon(cutter *cut) {
    ring_set rings;
    if (!read_rings(cut, &rings)) return;
    if (rings.ring_count == 1 && rings.point_count <= UINT16_MAX &&
        crm_ring_is_convex(rings.points, rings.point_count)) {
        add_convex_ring(cut, rings.points, rings.point_count);
        return;
    }
    convex_parts parts;
    const bool is_static = cut->site && cut->site->type == CAROM_STATIC;
    const float least_depth = is_static ? LEAST_DEPTH * cut->call->world->scale.unit : 0;
    split_outcome outcome = crm_split_rings(&rings, least_depth, &cut->list->scratch, &parts);
    if (outcome == SPLIT_DONE)
        add_convex_parts(cut, &parts);
    else if (outcome == SPLIT_NO_MEMORY)
        crm_fail_memory(cut->call);
    else
        crm_fail(cut->call, CAROM_ERROR_GEOMETRY, "the outline crosses itself, on an edge from (%g, %g)", parts.fault.x,
                 parts.fault.y);
}
