// How much of a piece lies within a field's region: the piece becomes a polygon, and is clipped to each convex piece of
// the region (Sutherland and Hodgman).
#include "narrowphase/clearance.h"
#include "narrowphase/convex.h"
#include "physics/fields/fields.h"
#include "physics/queries/probe.h"

enum {
    CIRCLE_POINTS = 32, // stand for a circle, to within 0.5% of its radius
    MOST_CURVE_CUTS = 24,
    OUTLINE_ROOM = 128,
};

#define CIRCLE_STEP ((rotation){0.98078528F, 0.19509032F}) // a whole turn over CIRCLE_POINTS
// Of a step round a curve: a turn that rounding has taken past a whole number of steps does not get one more.
#define STEP_ROUNDING 0.01F
// A piece that lies across a cut between two pieces of a region may lose a little to rounding, but breaks no surface.
#define WHOLE_SHARE 0.999F
// Rounding takes a traced corner no farther out than this times the piece's radius.
#define TRACING_EXCESS 1.001F

typedef struct outline {
    uint32_t count;
    vec2 points[OUTLINE_ROOM];
} outline;

static bool is_curved(const piece *shape) { return shape->radius > 0 || shape->kind == PIECE_TAPER; }

// Of a full outline: the one whose loss takes the least area with it.
static void drop_slightest_corner(outline *shape) {
    vec2 *points = shape->points;
    uint32_t slightest = 1;
    float least = FLT_MAX;
    for (uint32_t i = 1; i + 1 < shape->count; i++) {
        float loss = cross(sub(points[i], points[i - 1]), sub(points[i + 1], points[i]));
        if (loss < least) slightest = i;
        least = min_float(loss, least);
    }
    shape->count--;
    for (uint32_t i = slightest; i < shape->count; i++) points[i] = points[i + 1];
}

static inline void add_corner(outline *shape, vec2 point) {
    if (shape->count == OUTLINE_ROOM) drop_slightest_corner(shape);
    shape->points[shape->count++] = point;
}

// It does not turn with the circle, lest its corners give that a favourite angle.
static void trace_circle(float radius, outline *traced) {
    vec2 spoke = {radius, 0};
    for (traced->count = 0; traced->count < CIRCLE_POINTS; traced->count++) {
        traced->points[traced->count] = spoke;
        spoke = rotate(CIRCLE_STEP, spoke);
    }
}

// From the end of one face to the start of the next, in equal steps, so that a symmetric piece floats level.
static void trace_round_corner(const convex *hull, uint32_t corner, rotation turned, outline *traced) {
    vec2 from = hull->vertices[convex_previous(hull, corner)].normal, to = hull->vertices[corner].normal;
    float turn = crm_atan2(cross(from, to), dot(from, to));
    if (turn < 0 && hull->count == 2) turn += 2 * PI; // a cap can be more than half a circle
    uint32_t steps = 1 + (uint32_t)max_float(turn * (CIRCLE_POINTS / (2 * PI)) - STEP_ROUNDING, 0);
    rotation stride = crm_rotation(turn / (float)steps);
    vec2 center = rotate(turned, hull->vertices[corner].point);
    vec2 spoke = scale(rotate(turned, from), convex_radius(hull, corner));
    for (uint32_t i = 0; i <= steps; i++) {
        add_corner(traced, add(center, spoke));
        spoke = rotate(stride, spoke);
    }
}

// About the piece's origin.
static void trace_outline(const placed_piece *subject, outline *traced) {
    const piece *shape = &subject->piece;
    if (shape->kind == PIECE_CIRCLE) {
        trace_circle(shape->radius, traced);
        return;
    }
    piece_vertex room[2];
    convex hull = convex_of(shape, room);
    for (uint32_t i = 0; i < hull.count; i++) {
        if (is_curved(shape))
            trace_round_corner(&hull, i, subject->at.rotation, traced);
        else
            add_corner(traced, rotate(subject->at.rotation, hull.vertices[i].point));
    }
}

static void copy_outline(outline *to, const outline *from) {
    to->count = from->count;
    memcpy(to->points, from->points, from->count * sizeof *from->points);
}

// Where the height is zero.
static vec2 crossing(vec2 from, float from_height, vec2 to, float to_height) {
    return lerp(from, to, from_height / (from_height - to_height));
}

// Keeps what has dot(normal, point) <= offset.
static void clip_outline(outline *shape, vec2 normal, float offset) {
    if (shape->count == 0) return;
    outline kept;
    kept.count = 0;
    vec2 from = shape->points[0];
    float from_height = dot(normal, from) - offset;
    for (uint32_t next = 1; next <= shape->count; next++) {
        const vec2 to = shape->points[next < shape->count ? next : 0];
        const float to_height = dot(normal, to) - offset;
        if (from_height <= 0) {
            add_corner(&kept, from);
            if (to_height > 0) add_corner(&kept, crossing(from, from_height, to, to_height));
        } else if (to_height <= 0) {
            add_corner(&kept, crossing(from, from_height, to, to_height));
        }
        from = to;
        from_height = to_height;
    }
    copy_outline(shape, &kept);
}

// The corner that is farthest out of a region, or NULL if all are within `tolerance` of it.
static const vec2 *farthest_corner(const outline *shape, const placed_piece *region, float tolerance) {
    const vec2 *farthest = NULL;
    float most = tolerance;
    for (const vec2 *corner = shape->points; corner < shape->points + shape->count; corner++) {
        const float distance = piece_clearance(&region->piece, sub(*corner, region->at.position)).distance;
        if (distance > most) farthest = corner;
        most = max_float(distance, most);
    }
    return farthest;
}

// Cuts off the farthest corner along the region's tangent, until none sticks out.
static void clip_to_curve(outline *shape, const placed_piece *region, float tolerance) {
    for (uint32_t cut = 0; cut < MOST_CURVE_CUTS; cut++) {
        const vec2 *farthest = farthest_corner(shape, region, tolerance);
        if (!farthest) return;
        const closest_points closest = crm_point_distance(region, *farthest);
        clip_outline(shape, closest.normal, dot(closest.normal, closest.on_a));
    }
}

// `origin` is the region's, from the outline's. In double precision, a sea of any size has a smooth surface. The
// outline lies within `extent` of its origin, so an edge that is farther off takes nothing.
static void clip_to_edges(outline *shape, float extent, const piece *region, dvec2 origin) {
    for (uint32_t i = 0; i < region->count; i++) {
        const dvec2 point = displace(origin, region->vertices[i].point);
        const vec2 normal = region->vertices[i].normal;
        const float offset = (float)dvec_dot(point, widen(normal)) + region->radius;
        if (offset < extent * TRACING_EXCESS) clip_outline(shape, normal, offset);
    }
}

static float triangle_area(vec2 a, vec2 b, vec2 c) { return 0.5F * cross(sub(b, a), sub(c, a)); }

// Adds to an area and its first moment.
static void add_triangle(vec2 a, vec2 b, vec2 c, float *area, vec2 *moment) {
    float triangle = triangle_area(a, b, c);
    *area += triangle;
    *moment = add_scaled(*moment, add(a, add(b, c)), triangle * (1.0F / 3));
}

static void add_area(const outline *shape, float *area, vec2 *moment) {
    for (uint32_t i = 2; i < shape->count; i++)
        add_triangle(shape->points[0], shape->points[i - 1], shape->points[i], area, moment);
}

static float area_of(const outline *shape) {
    const vec2 *points = shape->points;
    float area = 0;
    for (uint32_t i = 2; i < shape->count; i++) area += triangle_area(points[0], points[i - 1], points[i]);
    return area;
}

// The farthest that a piece reaches from its origin, or a little more.
static float radius_of(const piece *shape) {
    if (shape->kind == PIECE_TAPER) return extent_of(crm_piece_bounds(&(placed_piece){*shape, {{0, 0}, NO_ROTATION}}));
    return crm_piece_reach(shape, (vec2){0, 0}) + shape->radius;
}

// crm_piece_mass would do for all, but takes several times as long over a sharp polygon.
coverage crm_whole_piece(const carom_world *world, const placed_piece *subject) {
    const piece *shape = &subject->piece;
    piece_mass mass = {0, {0, 0}, 0};
    if (is_curved(shape) || shape->count == 2) {
        mass = crm_piece_mass(shape);
    } else {
        vec2 moment = {0, 0};
        for (uint32_t i = 2; i < shape->count; i++)
            add_triangle(shape->vertices[0].point, shape->vertices[i - 1].point, shape->vertices[i].point, &mass.area,
                         &moment);
        if (mass.area >= FLT_MIN) mass.center = scale(moment, 1 / mass.area);
    }
    return (coverage){max_float(mass.area, square(world->scale.touch)), to_parent(subject->at, mass.center), true};
}

coverage crm_field_coverage(const carom_world *world, const field_record *field, const placed_piece *subject,
                            dvec2 about) {
    coverage all = crm_whole_piece(world, subject);
    if (field->piece_count == 0) return all;
    dvec2 origin = displace(about, subject->at.position);
    // A segment has no area to share out, so its middle decides.
    bool thin = subject->piece.count == 2 && !is_curved(&subject->piece);
    float extent = thin ? 0 : radius_of(&subject->piece);
    outline whole;
    whole.count = 0;
    float area = 0;
    vec2 moment = {0, 0};
    for (uint32_t i = 0; i < field->piece_count; i++) {
        dvec2 center;
        piece shape = region_piece(world, field, i, &center);
        dvec2 offset = dvec_sub(center, origin);
        placed_piece region = {shape, {narrow(offset), NO_ROTATION}};
        float distance = crm_point_distance(&region, (vec2){0, 0}).distance;
        if (distance <= -extent) return all;
        if (distance >= extent) continue;
        if (whole.count == 0) trace_outline(subject, &whole);
        outline clipped;
        copy_outline(&clipped, &whole);
        if (shape.kind != PIECE_TAPER) clip_to_edges(&clipped, extent, &shape, offset);
        if (is_curved(&shape)) clip_to_curve(&clipped, &region, world->scale.touch);
        add_area(&clipped, &area, &moment);
    }
    const float whole_area = area_of(&whole);
    if (area < FLT_MIN || whole_area < FLT_MIN) return (coverage){0, all.center, false};
    if (area >= whole_area) return all;
    bool is_whole = area >= WHOLE_SHARE * whole_area;
    return (coverage){all.area * (area / whole_area), add_scaled(subject->at.position, moment, 1 / area), is_whole};
}
