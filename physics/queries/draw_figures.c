#include "physics/queries/draw_figures.h"
#include "physics/shapes/parts.h"

// Radians to a traced line: 32 make a circle, which strays from it by 0.5% of its radius.
#define TRACE_ANGLE (PI / 16)
// Length units: a mark that is plain to see on a typical body without hiding it.
#define POINT_SIZE 0.04F

// The most points in one polygon figure, which bounds the stack.
enum { MOST_POINTS = 128 };

static vec2 direction_of(float angle) { return rotate(crm_rotation(angle), (vec2){1, 0}); }

void crm_draw_line(const drawing *sheet, vec2 a, vec2 b) {
    if (sheet->def.line && !same_vec2(a, b)) sheet->def.line(sheet->def.context, a, b, &sheet->pen);
}

// From `center + arm`, anticlockwise.
static void trace_turn(const drawing *sheet, vec2 center, vec2 arm, float sweep) {
    if (!sheet->def.line) return;
    uint32_t steps = (uint32_t)clamp_float(ceilf(sweep / TRACE_ANGLE), 1, 2 * PI / TRACE_ANGLE);
    rotation turn = crm_rotation(sweep / (float)steps);
    for (uint32_t i = 0; i < steps; i++) {
        vec2 next = rotate(turn, arm);
        crm_draw_line(sheet, add(center, arm), add(center, next));
        arm = next;
    }
}

void crm_draw_point(const drawing *sheet, vec2 point) {
    float size = POINT_SIZE * sheet->world->scale.unit;
    if (sheet->def.point) {
        sheet->def.point(sheet->def.context, point, size, &sheet->pen);
        return;
    }
    crm_draw_line(sheet, add(point, (vec2){-size, -size}), add(point, (vec2){size, size}));
    crm_draw_line(sheet, add(point, (vec2){-size, size}), add(point, (vec2){size, -size}));
}

static void draw_circle(const drawing *sheet, vec2 center, float radius, vec2 axis) {
    if (sheet->def.circle) {
        sheet->def.circle(sheet->def.context, center, radius, axis, &sheet->pen);
        return;
    }
    trace_turn(sheet, center, scale(axis, radius), 2 * PI);
    crm_draw_line(sheet, center, add_scaled(center, axis, radius));
}

static void draw_capsule(const drawing *sheet, vec2 a, float radius_a, vec2 b, float radius_b) {
    if (sheet->def.capsule) {
        sheet->def.capsule(sheet->def.context, a, radius_a, b, radius_b, &sheet->pen);
        return;
    }
    // The straight sides leave each circle at this angle from the axis.
    float cosine = clamp_float((radius_a - radius_b) / max_float(length(sub(b, a)), FLT_MIN), -1, 1);
    rotation lean = {cosine, sqrtf(1 - cosine * cosine)};
    vec2 axis = normalize_or(sub(b, a), (vec2){1, 0});
    vec2 left = rotate(lean, axis), right = unrotate(lean, axis);
    crm_draw_line(sheet, add_scaled(a, right, radius_a), add_scaled(b, right, radius_b));
    if (radius_a == 0 && radius_b == 0) return;
    trace_turn(sheet, b, scale(right, radius_b), 2 * rotation_angle(lean));
    crm_draw_line(sheet, add_scaled(b, left, radius_b), add_scaled(a, left, radius_a));
    trace_turn(sheet, a, scale(left, radius_a), 2 * (PI - rotation_angle(lean)));
}

static vec2 edge_normal(vec2 from, vec2 to) { return turn_right(normalize_or(sub(to, from), (vec2){1, 0})); }

static void draw_polygon(const drawing *sheet, const vec2 *points, uint32_t count, float radius) {
    if (count < 3) return;
    if (sheet->def.polygon) {
        sheet->def.polygon(sheet->def.context, points, (int32_t)count, radius, &sheet->pen);
        return;
    }
    vec2 before = edge_normal(points[count - 1], points[0]);
    for (uint32_t i = 0; i < count; i++) {
        vec2 next = points[(i + 1) % count];
        vec2 normal = edge_normal(points[i], next);
        trace_turn(sheet, points[i], scale(before, radius), crm_atan2(cross(before, normal), dot(before, normal)));
        crm_draw_line(sheet, add_scaled(points[i], normal, radius), add_scaled(next, normal, radius));
        before = normal;
    }
}

static void draw_arc(const drawing *sheet, vec2 center, float radius, float start_angle, float sweep, float thickness) {
    if (sheet->def.arc) {
        sheet->def.arc(sheet->def.context, center, radius, start_angle, sweep, thickness, &sheet->pen);
        return;
    }
    vec2 start = direction_of(start_angle), end = direction_of(start_angle + sweep);
    float half = thickness / 2;
    trace_turn(sheet, center, scale(start, radius + half), sweep);
    if (half == 0) return;
    trace_turn(sheet, add_scaled(center, end, radius), scale(end, half), PI);
    trace_turn(sheet, center, scale(start, radius - half), sweep);
    trace_turn(sheet, add_scaled(center, start, radius), scale(start, -half), PI);
}

void crm_draw_box(const drawing *sheet, aabb box) {
    const vec2 corners[] = {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
    draw_polygon(sheet, corners, 4, 0);
}

// What of the view lies behind the line through `point`.
static void draw_half_plane(const drawing *sheet, dvec2 point, vec2 normal) {
    aabb view = sheet->def.view;
    const vec2 corners[] = {view.min, {view.max.x, view.min.y}, view.max, {view.min.x, view.max.y}};
    double heights[4];
    for (uint32_t i = 0; i < 4; i++) heights[i] = dvec_dot(dvec_sub(widen(corners[i]), point), widen(normal));

    vec2 kept[8];
    uint32_t count = 0;
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t next = (i + 1) % 4;
        if (heights[i] <= 0) kept[count++] = corners[i];
        if (heights[i] * heights[next] >= 0) continue;
        double share = heights[i] / (heights[i] - heights[next]);
        kept[count++] = narrow(dvec_lerp(widen(corners[i]), widen(corners[next]), share));
    }
    draw_polygon(sheet, kept, count, 0);
}

// A polygon too large for the buffer goes as a fan of smaller ones about its first vertex.
static void draw_convex(const drawing *sheet, const piece *shape, transform at) {
    vec2 points[MOST_POINTS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        if (count == MOST_POINTS) {
            draw_polygon(sheet, points, count, shape->radius);
            points[1] = points[count - 1];
            count = 2;
        }
        points[count++] = to_parent(at, shape->vertices[i].point);
    }
    if (count == 2) draw_capsule(sheet, points[0], shape->radius, points[1], shape->radius);
    draw_polygon(sheet, points, count, shape->radius);
}

static void draw_taper(const drawing *sheet, const piece *shape, transform at) {
    vec2 centers[2];
    float radii[2];
    crm_taper_circles(shape, centers, radii);
    draw_capsule(sheet, to_parent(at, centers[0]), radii[0], to_parent(at, centers[1]), radii[1]);
}

static void draw_bend(const drawing *sheet, const piece *shape, transform at) {
    float radius = 0, start_angle = 0, sweep = 0;
    crm_arc_span(shape, &radius, &start_angle, &sweep);
    draw_arc(sheet, at.position, radius, start_angle + rotation_angle(at.rotation), sweep, 2 * shape->radius);
}

void crm_draw_part(const drawing *sheet, const part *subject, const body_pose *pose) {
    placed_piece placed = place_piece(sheet->world, subject, pose, (dvec2){0, 0});
    const piece *shape = &placed.piece;
    switch (shape->kind) {
    case PIECE_CIRCLE:
        draw_circle(sheet, placed.at.position, shape->radius, (vec2){pose->rotation.c, pose->rotation.s});
        break;
    case PIECE_BOX:
    case PIECE_POLYGON: draw_convex(sheet, shape, placed.at); break;
    case PIECE_TAPER: draw_taper(sheet, shape, placed.at); break;
    case PIECE_ARC: draw_bend(sheet, shape, placed.at); break;
    case PIECE_PLANE: {
        piece_vertex edge = shape->vertices[0];
        vec2 surface = add_scaled(add(subject->center, edge.point), edge.normal, shape->radius);
        draw_half_plane(sheet, pose_point(pose, surface), rotate(pose->rotation, edge.normal));
        break;
    }
    case PIECE_NONE: break;
    }
}
