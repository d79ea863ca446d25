// Exact mass properties, as sums over triangles and circular sectors.
#include "narrowphase/arc.h"

// The integrals of 1, x and |x|^2 over a region.
typedef struct moments {
    double area;
    dvec2 first;
    double second;
} moments;

// The signed triangle of the origin, a and b.
static void add_triangle(moments *sum, dvec2 a, dvec2 b) {
    double area = 0.5 * dvec_cross(a, b);
    sum->area += area;
    sum->first.x += area * (a.x + b.x) / 3;
    sum->first.y += area * (a.y + b.y) / 3;
    sum->second += area * (dvec_dot(a, a) + dvec_dot(a, b) + dvec_dot(b, b)) / 6;
}

// The sector from direction `from` to direction `to`, which is `angle` further on. Swapping them and negating the angle
// takes it away.
static void add_sector(moments *sum, dvec2 center, double radius, vec2 from, vec2 to, float angle) {
    double area = 0.5 * (double)angle * radius * radius;
    dvec2 chord = widen(turn_right(sub(to, from)));
    double third_cube = radius * radius * radius / 3;
    dvec2 first = dvec_scale(chord, third_cube);
    sum->area += area;
    sum->first.x += area * center.x + first.x;
    sum->first.y += area * center.y + first.y;
    sum->second += area * (0.5 * radius * radius + dvec_dot(center, center)) + 2 * dvec_dot(center, first);
}

static dvec2 relative(vec2 point, vec2 origin) { return displace(widen(point), negate(origin)); }

static moments sharp_moments(const convex *hull, vec2 origin) {
    moments sum = {0};
    for (uint32_t i = 0; i < hull->count; i++)
        add_triangle(&sum, relative(hull->vertices[i].point, origin),
                     relative(hull->vertices[convex_next(hull, i)].point, origin));
    return sum;
}

static moments rounded_moments(const convex *hull, vec2 origin) {
    moments sum = {0};
    for (uint32_t i = 0; i < hull->count; i++) {
        uint32_t next = convex_next(hull, i);
        vec2 normal = hull->vertices[i].normal;
        vec2 next_normal = hull->vertices[next].normal;
        dvec2 start = relative(hull->vertices[i].point, origin);
        dvec2 end = relative(hull->vertices[next].point, origin);
        dvec2 outer_start = displace(start, scale(normal, convex_radius(hull, i)));
        dvec2 outer_end = displace(end, scale(normal, convex_radius(hull, next)));
        add_triangle(&sum, start, outer_start);
        add_triangle(&sum, outer_start, outer_end);
        add_triangle(&sum, outer_end, end);

        float turn = crm_atan2(cross(normal, next_normal), dot(normal, next_normal));
        if (turn < 0 && hull->count == 2) turn += 2 * PI; // a cap can be more than half a circle
        add_sector(&sum, end, (double)convex_radius(hull, next), normal, next_normal, turn);
    }
    return sum;
}

// Where an arc's round ends overlap each other, the overlap counts twice.
static moments arc_moments(const arc *curve, float sweep) {
    moments sum = {0};
    vec2 start = arc_end_direction(curve, 0);
    vec2 end = arc_end_direction(curve, 1);
    double radius = (double)curve->radius;
    double rounding = (double)curve->rounding;
    add_sector(&sum, (dvec2){0, 0}, radius + rounding, start, end, sweep);
    if (radius > rounding) add_sector(&sum, (dvec2){0, 0}, radius - rounding, end, start, -sweep);
    if (arc_is_ring(curve)) return sum;
    add_sector(&sum, widen(arc_end(curve, 0)), rounding, negate(start), start, PI);
    add_sector(&sum, widen(arc_end(curve, 1)), rounding, end, negate(end), PI);
    return sum;
}

static piece_mass mass_of(moments sum, vec2 origin) {
    if (!(sum.area > 0)) return (piece_mass){0, origin, 0};
    dvec2 center = {sum.first.x / sum.area, sum.first.y / sum.area};
    float inertia = (float)(sum.second - sum.area * dvec_dot(center, center));
    return (piece_mass){(float)sum.area, narrow(displace(center, origin)), max_float(inertia, 0)};
}

piece_mass crm_piece_mass(const piece *shape) {
    if (shape->kind == PIECE_CIRCLE) {
        float area = PI * square(shape->radius);
        return (piece_mass){area, {0, 0}, 0.5F * area * square(shape->radius)};
    }
    if (shape->kind == PIECE_ARC) {
        float radius;
        float start_angle;
        float sweep;
        crm_arc_span(shape, &radius, &start_angle, &sweep);
        arc curve = arc_of(shape);
        return mass_of(arc_moments(&curve, sweep), (vec2){0, 0});
    }
    piece_vertex room[2];
    convex hull = convex_of(shape, room);
    // A point of the piece itself keeps the sums well conditioned, and is the centre of a bare segment.
    vec2 origin = lerp(hull.vertices[0].point, hull.vertices[hull.count / 2].point, 0.5F);
    const bool is_sharp = hull.radii[0] == 0 && hull.radii[1] == 0;
    return mass_of(is_sharp ? sharp_moments(&hull, origin) : rounded_moments(&hull, origin), origin);
}
