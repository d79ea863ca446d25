// Cuts the part near a point out of a huge piece. All of it works in the piece's own axes, with that point as origin.
#include "base/compiler.h"
#include "narrowphase/arc.h"

// In half widths. At this radius a float's rounding, R / 2^24, equals what a tangent misses by, 1 / 2R.
static const double FLAT_RADIUS = 2896;
// In half widths: the corners of the window, whichever way it is turned.
static const double WINDOW_RADIUS = 1.4143;
// In half widths: far enough that a cut is never the nearest surface to anything in the window.
static const double CUT_DISTANCE = 3;

typedef struct cutter {
    dvec2 center; // of the window, in the piece's frame
    double half_width;
    piece_vertex *room;
    vec2 *middle; // of a part that is cut out as a rectangle
    float *distance;
} cutter;

typedef struct precise_clearance {
    dvec2 normal;
    double distance;
} precise_clearance;

typedef struct clipped_vertex {
    dvec2 point;
    vec2 normal;
} clipped_vertex;

typedef struct clipped_polygon {
    clipped_vertex vertices[WINDOW_VERTICES];
    uint32_t count;
} clipped_polygon;

static double least(double a, double b) { return a < b ? a : b; }
static double greatest(double a, double b) { return a > b ? a : b; }
static dvec2 seen(const cutter *cut, vec2 point) { return dvec_sub(widen(point), cut->center); }

static precise_clearance clearance_of_circle(dvec2 center, double radius) {
    double span = dvec_length(center);
    return (precise_clearance){span > 0 ? (dvec2){-center.x / span, -center.y / span} : (dvec2){0, 1}, span - radius};
}

// The stored normal is a float, whose error kilometres of edge would magnify.
static dvec2 precise_normal(const convex *hull, uint32_t face) {
    uint32_t next = convex_next(hull, face);
    dvec2 edge = dvec_sub(widen(hull->vertices[next].point), widen(hull->vertices[face].point));
    double squared = dvec_dot(edge, edge);
    if (!(squared > 0)) return widen(hull->vertices[face].normal);
    double lean = (double)convex_radius(hull, face) - (double)convex_radius(hull, next);
    double upright = sqrt(greatest(squared - lean * lean, 0));
    return (dvec2){(edge.x * lean + edge.y * upright) / squared, (edge.y * lean - edge.x * upright) / squared};
}

static precise_clearance clearance_of_convex(const cutter *cut, const convex *hull) {
    precise_clearance best = {{0, 1}, -DBL_MAX};
    uint32_t face = 0;
    for (uint32_t i = 0; i < hull->count; i++) {
        dvec2 normal = precise_normal(hull, i);
        double height = -dvec_dot(normal, seen(cut, hull->vertices[i].point)) - (double)convex_radius(hull, i);
        if (height <= best.distance) continue;
        best = (precise_clearance){normal, height};
        face = i;
    }
    uint32_t next = convex_next(hull, face);
    dvec2 start = seen(cut, hull->vertices[face].point);
    dvec2 end = seen(cut, hull->vertices[next].point);
    if (hull->count > 2 && best.distance <= -(double)hull->radii[0]) return best;
    if (hull->count == 1 || dvec_cross(best.normal, start) > 0) {
        return clearance_of_circle(start, (double)convex_radius(hull, face));
    }
    return dvec_cross(best.normal, end) < 0 ? clearance_of_circle(end, (double)convex_radius(hull, next)) : best;
}

// Deeper in, the cuts are farther out, so that the way out stays the same.
static double cut_distance(const cutter *cut, double distance) {
    return CUT_DISTANCE * cut->half_width + 2 * greatest(-distance, 0);
}

// The rectangle whose faces are at these depths beyond the centre, in order from the one with this normal.
FORCE_INLINE piece rectangle(const cutter *cut, vec2 normal, const double depths[4], float rounding) {
    const vec2 left = turn_left(normal);
    const vec2 out = scale(normal, (float)((depths[0] + depths[2]) / 2));
    const vec2 along = scale(left, (float)((depths[1] + depths[3]) / 2));
    *cut->middle =
        add(scale(normal, (float)((depths[0] - depths[2]) / 2)), scale(left, (float)((depths[1] - depths[3]) / 2)));
    cut->room[0] = (piece_vertex){sub(out, along), normal};
    cut->room[1] = (piece_vertex){add(out, along), left};
    cut->room[2] = (piece_vertex){sub(along, out), negate(normal)};
    cut->room[3] = (piece_vertex){negate(add(out, along)), negate(left)};
    return (piece){cut->room, 4, rounding, PIECE_BOX};
}

// A box under the tangent at the nearest point.
static piece tangent_box(const cutter *cut, precise_clearance near) {
    const double half = cut_distance(cut, near.distance);
    return rectangle(cut, narrow(near.normal), (const double[]){-near.distance, half, near.distance + 2 * half, half},
                     0);
}

// The part of a capsule or a taper within `half` of the window along its flank. False when that is all of it.
static bool shorten(const cutter *cut, dvec2 start, dvec2 end, const float radii[2], double half, piece *part) {
    dvec2 axis = dvec_sub(end, start);
    double squared = dvec_dot(axis, axis);
    double growth = (double)radii[1] - (double)radii[0];
    double flank_squared = squared - growth * growth;
    if (flank_squared <= 4 * half * half) return false;
    double share = half / sqrt(flank_squared);
    double nearest = least(greatest(-dvec_dot(start, axis) / squared, share), 1 - share);
    vec2 from = narrow(dvec_add_scaled(start, axis, nearest - share));
    vec2 to = narrow(dvec_add_scaled(start, axis, nearest + share));
    if (growth != 0) {
        crm_taper_records(cut->room, from, (float)((double)radii[0] + growth * (nearest - share)), to,
                          (float)((double)radii[0] + growth * (nearest + share)));
        *part = (piece){cut->room, 2, 0, PIECE_TAPER};
        return true;
    }
    cut->room[0].point = from;
    cut->room[1].point = to;
    crm_polygon_normals(cut->room, 2);
    *part = (piece){cut->room, 2, radii[0], PIECE_BOX};
    return true;
}

// Keeps what is behind one edge (Sutherland and Hodgman). False when the result has too many vertices.
static bool clip(clipped_polygon *polygon, dvec2 start, dvec2 end, vec2 normal) {
    dvec2 edge = dvec_sub(end, start);
    clipped_polygon kept;
    kept.count = 0;
    for (uint32_t i = 0; i < polygon->count; i++) {
        clipped_vertex from = polygon->vertices[i];
        dvec2 to = polygon->vertices[i + 1 < polygon->count ? i + 1 : 0].point;
        double from_depth = dvec_cross(edge, dvec_sub(from.point, start));
        double to_depth = dvec_cross(edge, dvec_sub(to, start));
        bool inside = from_depth >= 0;
        bool crosses = inside != (to_depth >= 0);
        if (kept.count + inside + crosses > WINDOW_VERTICES) return false;
        if (inside) kept.vertices[kept.count++] = from;
        if (!crosses) continue;
        dvec2 crossing = dvec_add_scaled(from.point, dvec_sub(to, from.point), from_depth / (from_depth - to_depth));
        kept.vertices[kept.count++] = (clipped_vertex){crossing, inside ? normal : from.normal};
    }
    for (uint32_t i = 0; i < kept.count; i++) polygon->vertices[i] = kept.vertices[i];
    polygon->count = kept.count;
    return true;
}

// The part of a polygon in a square. False when that is all of it, or too intricate.
static bool crop(const cutter *cut, const convex *hull, double half, piece *part) {
    clipped_polygon polygon = {
        {{{-half, -half}, {0, -1}}, {{half, -half}, {1, 0}}, {{half, half}, {0, 1}}, {{-half, half}, {-1, 0}}}, 4};
    bool whole = true;
    for (uint32_t i = 0; i < hull->count; i++) {
        dvec2 start = seen(cut, hull->vertices[i].point);
        dvec2 end = seen(cut, hull->vertices[convex_next(hull, i)].point);
        bool misses_square = dvec_cross(start, end) >= half * (fabs(end.x - start.x) + fabs(end.y - start.y));
        if (!misses_square && !clip(&polygon, start, end, hull->vertices[i].normal)) return false;
        whole = whole && fabs(start.x) <= half && fabs(start.y) <= half;
    }
    if (whole || polygon.count < 3) return false;
    for (uint32_t i = 0; i < polygon.count; i++) {
        cut->room[i] = (piece_vertex){narrow(polygon.vertices[i].point), polygon.vertices[i].normal};
    }
    *part = (piece){cut->room, polygon.count, hull->radii[0], PIECE_POLYGON};
    return true;
}

typedef enum cut_outcome { CUT_NOTHING, CUT_PART, CUT_WHOLE } cut_outcome;

static cut_outcome missed_by(const cutter *cut, double distance) {
    *cut->distance = (float)distance;
    return CUT_NOTHING;
}

// How far the centre is behind a face of a polygon. The face is read abreast of the centre, where the rounding of its
// normal has no arm.
static double depth_behind(const cutter *cut, piece_vertex start, vec2 end) {
    const dvec2 normal = widen(start.normal);
    const dvec2 from = seen(cut, start.point);
    const dvec2 edge = dvec_sub(widen(end), widen(start.point));
    const double before = -dvec_cross(normal, from);
    const double span = dvec_cross(normal, edge);
    const double share = before <= 0 ? 0 : before >= span ? 1 : before / span;
    return dvec_dot(normal, from) + share * dvec_dot(normal, edge);
}

// For all four. Most rectangles lie along their own axes, and their normals are then exact.
static void find_depths(const cutter *cut, const piece_vertex *corners, double depths[4]) {
    if (corners[0].normal.x != 0 && corners[0].normal.y != 0) {
        for (uint32_t i = 0; i < 4; i++) depths[i] = depth_behind(cut, corners[i], corners[(i + 1) % 4].point);
        return;
    }
    const dvec2 normal = widen(corners[0].normal);
    const dvec2 first = seen(cut, corners[1].point);
    const dvec2 second = seen(cut, corners[3].point);
    depths[0] = dvec_dot(normal, first);
    depths[1] = dvec_cross(normal, first);
    depths[2] = -dvec_dot(normal, second);
    depths[3] = -dvec_cross(normal, second);
}

// A rectangle needs no clipping: its far faces are only brought in.
static cut_outcome cut_rectangle(const cutter *cut, const piece *shape, piece *part) {
    const piece_vertex *corners = shape->vertices;
    double depths[4];
    find_depths(cut, corners, depths);
    const dvec2 beyond = {-least(depths[0], depths[2]), -least(depths[1], depths[3])};
    const double rounding = (double)shape->radius;
    const double distance =
        (least(beyond.x, beyond.y) > 0 ? dvec_length(beyond) : greatest(beyond.x, beyond.y)) - rounding;
    if (distance > WINDOW_RADIUS * cut->half_width) return missed_by(cut, distance);
    const double half = cut_distance(cut, distance) + rounding;
    for (uint32_t i = 0; i < 4; i++) depths[i] = least(depths[i], half);
    *part = rectangle(cut, corners[0].normal, depths, shape->radius);
    return CUT_PART;
}

static cut_outcome cut_convex(const cutter *cut, const piece *shape, piece *part) {
    piece_vertex room[2];
    convex hull = convex_of(shape, room);
    precise_clearance near = clearance_of_convex(cut, &hull);
    if (near.distance > WINDOW_RADIUS * cut->half_width) return missed_by(cut, near.distance);
    convex core = {hull.vertices, hull.count, {0, 0}};
    double rounding = hull.radii[0] == hull.radii[1] ? (double)hull.radii[0]
                                                     : clearance_of_convex(cut, &core).distance - near.distance;
    if (rounding > FLAT_RADIUS * cut->half_width) {
        *part = tangent_box(cut, near);
        return CUT_PART;
    }
    if (hull.count == 1) return CUT_WHOLE;
    double half = cut_distance(cut, near.distance) + rounding;
    if (hull.count > 2) return crop(cut, &hull, half, part) ? CUT_PART : CUT_WHOLE;
    dvec2 start = seen(cut, hull.vertices[0].point);
    return shorten(cut, start, seen(cut, hull.vertices[1].point), hull.radii, half, part) ? CUT_PART : CUT_WHOLE;
}

static cut_outcome cut_arc(const cutter *cut, const piece *shape, piece *part) {
    arc curve = arc_of(shape);
    double radius = (double)curve.radius;
    double within = WINDOW_RADIUS * cut->half_width + (double)curve.rounding;
    precise_clearance near = clearance_of_circle(seen(cut, (vec2){0, 0}), radius);
    if (fabs(near.distance) > within) return missed_by(cut, fabs(near.distance) - (double)curve.rounding);

    vec2 direction = narrow(near.normal);
    uint32_t end = arc_nearer_end(&curve, direction);
    dvec2 tip = seen(cut, arc_end(&curve, end));
    double to_tip = dvec_length(tip);
    bool spanned = arc_spans(&curve, direction);
    if (!spanned && to_tip > within) return missed_by(cut, to_tip - (double)curve.rounding);
    double half = CUT_DISTANCE * cut->half_width + (double)curve.rounding;
    if (radius <= FLAT_RADIUS * cut->half_width + (double)curve.rounding) return CUT_WHOLE;

    // A capsule along the tangent at the nearest point, which stops where the arc does.
    dvec2 outward = spanned ? near.normal : widen(arc_end_direction(&curve, end));
    dvec2 tangent = {-outward.y, outward.x};
    dvec2 foot = dvec_scale(outward, spanned ? -near.distance : dvec_dot(tip, outward));
    for (uint32_t i = 0; i < 2; i++) {
        dvec2 stop = seen(cut, arc_end(&curve, i));
        bool stops = !arc_is_ring(&curve) && dvec_dot(stop, stop) < half * half + within * within;
        // Across the mouth of an arc that nearly closes, the ends are the other way round.
        if (stops && curve.half.c < 0 && i != end) return CUT_WHOLE;
        cut->room[i].point = narrow(dvec_add_scaled(foot, tangent,
                                                    stops ? dvec_dot(stop, tangent)
                                                    : i   ? 2 * half
                                                          : -2 * half));
    }
    crm_polygon_normals(cut->room, 2);
    *part = (piece){cut->room, 2, curve.rounding, PIECE_BOX};
    return CUT_PART;
}

static cut_outcome cut_plane(const cutter *cut, const piece *shape, piece *part) {
    dvec2 normal = widen(shape->vertices[0].normal);
    precise_clearance near = {normal, -dvec_dot(normal, seen(cut, shape->vertices[0].point)) - (double)shape->radius};
    if (near.distance > WINDOW_RADIUS * cut->half_width) return missed_by(cut, near.distance);
    *part = tangent_box(cut, near);
    return CUT_PART;
}

bool crm_piece_window(const piece *shape, dvec2 origin, rotation turned, float half_width, piece_window *window) {
    // A float rotation is not quite of unit length, so its transpose is not quite its inverse.
    dvec2 axis = {(double)turned.c, (double)turned.s};
    const double shrink = 1 / dvec_dot(axis, axis);
    vec2 middle = {0, 0};
    cutter cut = {{-dvec_dot(axis, origin) * shrink, -dvec_cross(axis, origin) * shrink},
                  (double)half_width,
                  window->room,
                  &middle,
                  &window->distance};
    piece *part = &window->placed.piece;
    const bool is_rectangle =
        shape->kind == PIECE_BOX && shape->count == 4 && (double)shape->radius <= FLAT_RADIUS * cut.half_width;
    const cut_outcome outcome = is_rectangle                 ? cut_rectangle(&cut, shape, part)
                                : shape->kind == PIECE_PLANE ? cut_plane(&cut, shape, part)
                                : shape->kind == PIECE_ARC   ? cut_arc(&cut, shape, part)
                                                             : cut_convex(&cut, shape, part);
    if (outcome != CUT_PART) *part = *shape;
    window->placed.at = (transform){outcome == CUT_PART ? rotate(turned, middle) : narrow(origin), turned};
    return outcome != CUT_NOTHING;
}
