// The checks that all kinds of geometry share, and the kinds that are a single piece.
#include "physics/shapes/geometry_cutter.h"

// In radians: a sweep may pass a whole turn by this much, since sums of angles round.
#define SWEEP_ROUNDING 1e-5F

static bool check_length(cutter *cut, const char *name, float value) {
    if (value >= 0 && value <= MOST_LENGTH) return !cut->call->status;
    crm_check_not_negative(cut->call, name, value);
    crm_check_between(cut->call, name, (double)value, 0, (double)MOST_LENGTH);
    return false;
}

bool crm_cut_check_size(cutter *cut, const char *name, float size) {
    if (size >= cut->least && size <= MOST_LENGTH) return !cut->call->status;
    crm_check_positive(cut->call, name, size);
    crm_check_between(cut->call, name, (double)size, (double)cut->least, (double)MOST_LENGTH);
    return false;
}

bool crm_cut_check_points(cutter *cut, int64_t count, int32_t fewest) {
    const vec2 *points = cut->geometry->points;
    if (count < fewest)
        crm_fail(cut->call, count < 0 ? CAROM_ERROR_ARGUMENT : CAROM_ERROR_GEOMETRY,
                 "count is %.0f; it takes at least %d points", (double)count, fewest);
    else if (count > MOST_POINTS)
        crm_fail(cut->call, CAROM_ERROR_LIMIT, "count is %.0f; the limit is %d points", (double)count, MOST_POINTS);
    crm_check_pointer(cut->call, "points", points);
    for (int32_t i = 0; i < count && !cut->call->status; i++)
        if (!crm_points_are_usable(points + i, 1))
            crm_fail(cut->call, CAROM_ERROR_ARGUMENT, "points[%d] is (%g, %g); it must be finite and within %g", i,
                     (double)points[i].x, (double)points[i].y, (double)MOST_COORDINATE);
    return !cut->call->status;
}

bool crm_cut_reserve(cutter *cut, uint32_t pieces, uint32_t vertices) {
    if (cut->call->status) return false;
    piece_list *list = cut->list;
    list->pieces = crm_arena_take(&list->scratch, pieces, sizeof *list->pieces);
    list->vertices = crm_arena_take(&list->scratch, vertices, sizeof *list->vertices);
    if (!list->pieces || !list->vertices) crm_fail_memory(cut->call);
    return !cut->call->status;
}

cut_piece *crm_cut_add(cutter *cut, piece_kind kind, dvec2 center, uint32_t vertex_count, uint32_t number) {
    piece_list *list = cut->list;
    cut_piece *added = &list->pieces[list->count++];
    *added = (cut_piece){.center = narrow(cutter_place(cut, center)),
                         .radius = cut->geometry->radius,
                         .first_vertex = list->vertex_count,
                         .number = (int32_t)number,
                         .vertex_count = (uint16_t)vertex_count,
                         .kind = (uint8_t)kind};
    list->vertex_count += vertex_count;
    return added;
}

cut_piece *crm_cut_add_polygon(cutter *cut, const dvec2 *corners, uint32_t count, uint32_t number) {
    dvec2 sum = {0, 0};
    for (uint32_t i = 0; i < count; i++) sum = dvec_add_scaled(sum, corners[i], 1);
    piece_kind kind = count == 2 ? PIECE_BOX : PIECE_POLYGON;
    cut_piece *added = crm_cut_add(cut, kind, dvec_scale(sum, 1.0 / count), count, number);
    piece_vertex *vertices = cut->list->vertices + added->first_vertex;
    for (uint32_t i = 0; i < count; i++) {
        // From the corners as given, so that a short edge keeps its direction however the points round.
        dvec2 edge = dvec_rotate(cut->turn, dvec_sub(corners[ring_next(i, count)], corners[i]));
        vertices[i] = (piece_vertex){difference(cutter_place(cut, corners[i]), widen(added->center)),
                                     turn_right(narrow(dvec_scale(edge, 1 / dvec_length(edge))))};
    }
    return added;
}

static void note_rounding(cutter *cut, dvec2 a, dvec2 b, double times) {
    if (cut->geometry->radius == 0) return;
    float half = (float)dvec_length(dvec_sub(b, a)) / 2;
    const piece_vertex ends[] = {{{-half, 0}, {0, -1}}, {{half, 0}, {0, 1}}};
    piece shared = {ends, 2, cut->geometry->radius, PIECE_POLYGON};
    if (half < cut->least) shared = (piece){NULL, 0, shared.radius, PIECE_CIRCLE};
    piece_mass mass = crm_piece_mass(&shared);
    dvec2 middle = dvec_lerp(a, b, 0.5);
    const double area = times * (double)mass.area;
    cut->overlap.area += area;
    cut->overlap.first = dvec_add_scaled(cut->overlap.first, middle, area);
    cut->overlap.second += times * (double)mass.inertia + area * dvec_dot(middle, middle);
}

void crm_cut_note_overlap(cutter *cut, dvec2 a, dvec2 b) { note_rounding(cut, a, b, 1); }
void crm_cut_note_junction(cutter *cut, dvec2 point) { note_rounding(cut, point, point, -1); }

static piece_mass overlap_mass(const cutter *cut) {
    const area_moments *moments = &cut->overlap;
    if (moments->area == 0) return (piece_mass){0};
    dvec2 center = dvec_scale(moments->first, 1 / moments->area);
    return (piece_mass){(float)moments->area, narrow(cutter_place(cut, center)),
                        (float)(moments->second - moments->area * dvec_dot(center, center))};
}

void crm_box_vertices(piece_vertex vertices[4], vec2 size, rotation turn) {
    vec2 across = {turn.c, turn.s}, up = turn_left(across);
    vec2 corner = rotate(turn, scale(size, 0.5F)), other = rotate(turn, (vec2){size.x / 2, -size.y / 2});
    vertices[0] = (piece_vertex){negate(corner), negate(up)};
    vertices[1] = (piece_vertex){other, across};
    vertices[2] = (piece_vertex){corner, up};
    vertices[3] = (piece_vertex){negate(other), negate(across)};
}

static void cut_circle(cutter *cut) {
    if (crm_cut_check_size(cut, "radius", cut->geometry->radius) && crm_cut_reserve(cut, 1, 0))
        crm_cut_add(cut, PIECE_CIRCLE, (dvec2){0, 0}, 0, 0);
}

static void cut_box(cutter *cut) {
    vec2 size = {cut->geometry->values[0], cut->geometry->values[1]};
    crm_cut_check_size(cut, "width", size.x);
    crm_cut_check_size(cut, "height", size.y);
    if (!crm_cut_reserve(cut, 1, 4)) return;
    crm_cut_add(cut, PIECE_BOX, (dvec2){0, 0}, 4, 0);
    crm_box_vertices(cut->list->vertices, size, cut->turn);
}

static void cut_tapered_capsule(cutter *cut) {
    const float *values = cut->geometry->values;
    const dvec2 ends[] = {{values[0], values[1]}, {values[2], values[3]}};
    crm_check_point(cut->call, "a", ends[0]);
    crm_check_point(cut->call, "b", ends[1]);
    check_length(cut, "radius_a", values[4]);
    check_length(cut, "radius_b", values[5]);
    const float radii[] = {values[4] + cut->geometry->radius, values[5] + cut->geometry->radius};
    bool larger = radii[1] > radii[0];
    crm_cut_check_size(cut, "the larger radius", radii[larger]);
    if (!crm_cut_reserve(cut, 1, 2)) return;
    float protrusion = (float)dvec_length(dvec_sub(ends[1], ends[0])) - (radii[larger] - radii[!larger]);
    if (protrusion <= max_float(cut->least, LEAST_SIZE * radii[larger])) {
        crm_cut_add(cut, PIECE_CIRCLE, ends[larger], 0, 0)->radius = radii[larger];
    } else if (radii[0] == radii[1]) {
        crm_cut_add_polygon(cut, ends, 2, 0)->radius = radii[0];
    } else {
        cut_piece *taper = crm_cut_add(cut, PIECE_TAPER, dvec_lerp(ends[0], ends[1], 0.5), 2, 0);
        taper->radius = 0;
        crm_taper_records(cut->list->vertices, difference(cutter_place(cut, ends[0]), widen(taper->center)), radii[0],
                          difference(cutter_place(cut, ends[1]), widen(taper->center)), radii[1]);
    }
}

static void cut_arc(cutter *cut) {
    const carom_geometry *arc = cut->geometry;
    float radius = arc->values[0], start = arc->values[1], sweep = arc->values[2];
    crm_cut_check_size(cut, "radius", radius);
    crm_check_number(cut->call, "start_angle", start);
    crm_check_between(cut->call, "sweep", (double)sweep, (double)(-2 * PI - SWEEP_ROUNDING),
                      (double)(2 * PI + SWEEP_ROUNDING));
    if (cut->call->status) return;
    if (fabsf(sweep) * radius < cut->least)
        crm_fail(cut->call, CAROM_ERROR_GEOMETRY, "sweep is %g; the arc has no length", (double)sweep);
    else if (arc->radius > radius)
        crm_fail(cut->call, CAROM_ERROR_GEOMETRY, "thickness is %g; it must be at most twice the radius, which is %g",
                 2 * (double)arc->radius, (double)radius);
    if (!crm_cut_reserve(cut, 1, 2)) return;
    crm_cut_add(cut, PIECE_ARC, (dvec2){0, 0}, 2, 0);
    crm_arc_records(cut->list->vertices, radius, start + arc->angle + min_float(sweep, 0),
                    min_float(fabsf(sweep), 2 * PI));
}

static void cut_half_plane(cutter *cut) {
    vec2 given = {cut->geometry->values[0], cut->geometry->values[1]};
    crm_check_vector(cut->call, "normal", given);
    if (!cut->call->status && given.x == 0 && given.y == 0)
        crm_fail(cut->call, CAROM_ERROR_GEOMETRY, "normal is (0, 0); it must have a direction");
    if (!crm_cut_reserve(cut, 1, 1)) return;
    dvec2 normal = dvec_scale(widen(given), 1 / dvec_length(widen(given)));
    crm_cut_add(cut, PIECE_PLANE, dvec_scale(normal, (double)cut->geometry->radius), 1, 0)->radius = 0;
    cut->list->vertices[0] = (piece_vertex){{0, 0}, narrow(dvec_rotate(cut->turn, normal))};
}

static bool check_common(cutter *cut) {
    const carom_geometry *geometry = cut->geometry;
    if (geometry->kind < CAROM_CIRCLE || geometry->kind > CAROM_HALF_PLANE)
        crm_fail(cut->call, CAROM_ERROR_ARGUMENT, "the geometry's kind is %d; make it with a function like carom_box",
                 geometry->kind);
    else if (geometry->reserved[0] | geometry->reserved[1] | geometry->reserved[2])
        crm_fail(cut->call, CAROM_ERROR_ARGUMENT, "the geometry's reserved fields must be zero");
    crm_check_number(cut->call, "the geometry's angle", geometry->angle);
    crm_check_point(cut->call, "the geometry's position", widen(geometry->offset));
    if (geometry->kind == CAROM_ARC) return check_length(cut, "thickness", 2 * geometry->radius);
    return geometry->kind == CAROM_CIRCLE ? !cut->call->status : check_length(cut, "radius", geometry->radius);
}

bool crm_cut_shape(api_call *call, const carom_geometry *geometry, const shape_site *site, heap *memory,
                   piece_list *list) {
    static void (*const cut_kind[])(cutter *) = {[CAROM_CIRCLE] = cut_circle,
                                                 [CAROM_CAPSULE] = crm_cut_capsule,
                                                 [CAROM_BOX] = cut_box,
                                                 [CAROM_POLYGON] = crm_cut_polygon,
                                                 [CAROM_CHAIN] = crm_cut_chain,
                                                 [CAROM_LOOP] = crm_cut_chain,
                                                 [CAROM_TAPERED_CAPSULE] = cut_tapered_capsule,
                                                 [CAROM_ARC] = cut_arc,
                                                 [CAROM_TILE_MAP] = crm_cut_tile_map,
                                                 [CAROM_HALF_PLANE] = cut_half_plane};
    arena_open(&list->scratch, memory);
    list->count = list->vertex_count = 0;
    if (call->status) return false;
    cutter cut = {call, geometry, site, list, NO_ROTATION, LEAST_SIZE * call->world->scale.unit, {0, {0, 0}, 0}};
    if (!check_common(&cut)) return false;
    if (geometry->angle != 0) cut.turn = crm_rotation(geometry->angle);
    cut_kind[geometry->kind](&cut);
    list->overlap = overlap_mass(&cut);
    return !call->status;
}

bool crm_cut_geometry(api_call *call, const carom_geometry *geometry, heap *memory, piece_list *list) {
    return crm_cut_shape(call, geometry, NULL, memory, list);
}
