// Reading a shape's geometry back from its pieces, which are all that is kept of it.
#include "physics/shapes/shapes.h"
#include "physics/shapes/tiles.h"

// The pieces of a shape that have a number, which never falls from one to the next. A chain has none for an edge of no
// length, and several for one that was sliced.
typedef struct piece_run {
    const part *begin, *end;
} piece_run;

static piece_run pieces_of(const carom_world *world, uint32_t shape) {
    const shape_record *record = shape_at(world, shape);
    const part *first = part_at(world, record->first_part);
    return (piece_run){first + is_tile_map(world, shape), first + record->part_count};
}

static int32_t count_numbers(piece_run run) { return (int32_t)run.end[-1].number + 1; }

static const part *first_numbered_from(piece_run run, int32_t number) {
    while (run.begin < run.end) {
        const part *middle = run.begin + (run.end - run.begin) / 2;
        if ((int32_t)middle->number < number)
            run.begin = middle + 1;
        else
            run.end = middle;
    }
    return run.begin;
}

static vec2 corner_of(const carom_world *world, const part *subject, uint32_t index) {
    return add(subject->center, piece_of(world, subject).vertices[index].point);
}

// The reverse of crm_box_vertices.
static carom_geometry read_box(const piece *box, vec2 center) {
    const vec2 across = box->vertices[1].normal;
    const vec2 half = unrotate((rotation){across.x, across.y}, box->vertices[2].point);
    carom_geometry geometry = carom_box(center, 2 * half.x, 2 * half.y);
    geometry.angle = crm_atan2(across.y, across.x);
    geometry.radius = box->radius;
    return geometry;
}

static carom_geometry read_polygon(const carom_world *world, const part *subject, vec2 *points, int32_t capacity) {
    const int32_t count = subject->vertex_count;
    for (int32_t i = 0; i < count && i < capacity; i++) points[i] = corner_of(world, subject, (uint32_t)i);
    return carom_rounded(carom_polygon(count <= capacity ? points : NULL, count), subject->radius);
}

static carom_geometry read_taper(const piece *taper, vec2 center) {
    vec2 ends[2];
    float radii[2];
    crm_taper_circles(taper, ends, radii);
    return carom_tapered_capsule(add(center, ends[0]), radii[0], add(center, ends[1]), radii[1]);
}

static carom_geometry read_arc(const piece *curve, vec2 center) {
    float radius;
    float start_angle;
    float sweep;
    crm_arc_span(curve, &radius, &start_angle, &sweep);
    return carom_arc(center, radius, start_angle, sweep, 2 * curve->radius);
}

// The run has the pieces of one number.
static carom_geometry read_part(const carom_world *world, piece_run run, vec2 *points, int32_t capacity) {
    if (run.begin == run.end || run.begin->kind == PIECE_NONE) return (carom_geometry){0};
    const part *first = run.begin;
    const piece shape = piece_of(world, first);
    switch (shape.kind) {
    case PIECE_CIRCLE: return carom_circle(first->center, shape.radius);
    case PIECE_BOX:
        if (shape.count > 2) return read_box(&shape, first->center);
        return carom_capsule(corner_of(world, first, 0), corner_of(world, run.end - 1, 1), shape.radius);
    case PIECE_TAPER: return read_taper(&shape, first->center);
    case PIECE_ARC: return read_arc(&shape, first->center);
    case PIECE_PLANE: return carom_half_plane(first->center, shape.vertices[0].normal);
    default: return read_polygon(world, first, points, capacity);
    }
}

int32_t carom_shape_part_count(const carom_world *world, carom_shape shape) {
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_shape(&call, "shape", shape);
    return call.status ? 0 : count_numbers(pieces_of(world, index));
}

carom_geometry carom_shape_part(const carom_world *world, carom_shape shape, int32_t number, carom_vec2 *points,
                                int32_t capacity) {
    IN_DEFAULT_MODE(carom_geometry, carom_shape_part, world, shape, number, points, capacity);
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_shape(&call, "shape", shape);
    crm_check_buffer(&call, "points", points, capacity);
    if (call.status) return (carom_geometry){0};
    const piece_run all = pieces_of(world, index);
    crm_check_choice(&call, "number", number, 0, count_numbers(all) - 1);
    if (call.status) return (carom_geometry){0};
    const piece_run own = {first_numbered_from(all, number), first_numbered_from(all, number + 1)};
    return read_part(world, own, points, capacity);
}

float carom_shape_area(const carom_world *world, carom_shape shape) {
    IN_DEFAULT_MODE(float, carom_shape_area, world, shape);
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_shape(&call, "shape", shape);
    if (call.status) return 0;
    double area = -(double)crm_shape_overlap(world, index).area;
    for (piece_run run = pieces_of(world, index); run.begin < run.end; run.begin++) {
        const piece own = piece_of(world, run.begin);
        if (own.kind != PIECE_NONE && own.kind != PIECE_PLANE) area += (double)crm_piece_mass(&own).area;
    }
    return max_float((float)area, 0);
}
