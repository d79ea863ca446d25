// How much of a piece lies within a field's region: the piece becomes a polygon, and is clipped to each convex piece of
// the region (Sutherland and Hodgman).
#include "narrowphase/convex.h"
#include "physics/fields.h"
#include "physics/probe.h"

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
    for (uint32_t i = 0; i < CIRCLE_POINTS; i++) {
        add_corner(traced, spoke);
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

// Keeps what has dot(normal, point) <= offset.
static void clip_outline(outline *shape, vec2 normal, float offset) {
    outline kept;
    kept.count = 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        vec2 from = shape->points[i];
        vec2 to = shape->points[i + 1 < shape->count ? i + 1 : 0];
        float from_height = dot(normal, from) - offset;
        float to_height = dot(normal, to) - offset;
        if (from_height <= 0) add_corner(&kept, from);
        if ((from_height <= 0) != (to_height <= 0))
            add_corner(&kept, lerp(from, to, from_height / (from_height - to_height)));
    }
    shape->count = kept.count;
    for (uint32_t i = 0; i < kept.count; i++) shape->points[i] = kept.points[i];
}

// Cuts off the farthest corner along the region's tangent, until none sticks out.
static void clip_to_curve(outline *shape, const placed_piece *region, float tolerance) {
    for (uint32_t cut = 0; cut < MOST_CURVE_CUTS; cut++) {
        closest_points farthest = {.distance = tolerance};
        for (uint32_t i = 0; i < shape->count; i++) {
            closest_points closest = crm_point_distance(region, shape->points[i]);
            if (closest.distance > farthest.distance) farthest = closest;
        }
        if (farthest.distance == tolerance) return;
        clip_outline(shape, farthest.normal, dot(farthest.normal, farthest.on_a));
    }
}

// `origin` is the region's, from the outline's. In double precision, a sea of any size has a smooth surface.
static void clip_to_edges(outline *shape, const piece *region, dvec2 origin) {
    for (uint32_t i = 0; i < region->count; i++) {
        dvec2 point = displace(origin, region->vertices[i].point);
        dvec2 normal = widen(region->vertices[i].normal);
        clip_outline(shape, narrow(normal), (float)dvec_dot(point, normal) + region->radius);
    }
}

// Adds to an area and its first moment.
static void add_triangle(vec2 a, vec2 b, vec2 c, float *area, vec2 *moment) {
    float triangle = 0.5F * cross(sub(b, a), sub(c, a));
    *area += triangle;
    *moment = add_scaled(*moment, add(a, add(b, c)), triangle * (1.0F / 3));
}

static void add_area(const outline *shape, float *area, vec2 *moment) {
    for (uint32_t i = 2; i < shape->count; i++)
        add_triangle(shape->points[0], shape->points[i - 1], shape->points[i], area, moment);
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
        outline clipped = whole;
        if (shape.kind != PIECE_TAPER) clip_to_edges(&clipped, &shape, offset);
        if (is_curved(&shape)) clip_to_curve(&clipped, &region, world->scale.touch);
        add_area(&clipped, &area, &moment);
    }
    float whole_area = 0;
    add_area(&whole, &whole_area, &(vec2){0, 0});
    if (area < FLT_MIN || whole_area < FLT_MIN) return (coverage){0, all.center, false};
    if (area >= whole_area) return all;
    bool is_whole = area >= WHOLE_SHARE * whole_area;
    return (coverage){all.area * (area / whole_area), add_scaled(subject->at.position, moment, 1 / area), is_whole};
}
