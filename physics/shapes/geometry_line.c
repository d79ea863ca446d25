// Capsules and chains. A long diagonal one has a box far larger than itself, which would pair it with everything in
// that box, so on a static body it is cut into slices.
#include "physics/shapes/geometry_cutter.h"

enum { MOST_SLICES = 16 };

// The least that a slice's box measures each way, in length units and in radii of the line together.
#define SLICE_BREADTH 4.0F

static uint32_t slice_count(const cutter *cut, dvec2 a, dvec2 b) {
    if (!cut->site || cut->site->type != CAROM_STATIC) return 1;
    vec2 span = rotate(compose(cut->site->rotation, cut->turn), difference(b, a));
    float breadth = SLICE_BREADTH * (cut->call->world->scale.unit + cut->geometry->radius);
    return (uint32_t)clamp_float(min_float(fabsf(span.x), fabsf(span.y)) / breadth, 1, MOST_SLICES);
}

static void add_line(cutter *cut, dvec2 a, dvec2 b, uint32_t number) {
    uint32_t slices = slice_count(cut, a, b);
    dvec2 ends[] = {a, a};
    for (uint32_t i = 1; i <= slices; i++) {
        ends[0] = ends[1];
        ends[1] = i < slices ? dvec_lerp(a, b, (double)i / slices) : b;
        if (cut->list->count) crm_cut_note_overlap(cut, ends[0], ends[0]);
        crm_cut_add_polygon(cut, ends, 2, number);
    }
}

static bool are_apart(const cutter *cut, dvec2 a, dvec2 b) { return dvec_length(dvec_sub(b, a)) >= (double)cut->least; }

void crm_cut_capsule(cutter *cut) {
    const float *values = cut->geometry->values;
    dvec2 a = {values[0], values[1]}, b = {values[2], values[3]};
    crm_check_point(cut->call, "a", a);
    crm_check_point(cut->call, "b", b);
    if (cut->call->status) return;
    if (are_apart(cut, a, b)) {
        uint32_t slices = slice_count(cut, a, b);
        if (crm_cut_reserve(cut, slices, 2 * slices)) add_line(cut, a, b, 0);
    } else if (cut->geometry->radius < cut->least) {
        crm_fail(cut->call, CAROM_ERROR_GEOMETRY, "a and b are both (%g, %g), and there is no radius", a.x, a.y);
    } else if (crm_cut_reserve(cut, 1, 0)) {
        crm_cut_add(cut, PIECE_CIRCLE, a, 0, 0);
    }
}

// Goes along the edges of a chain, passing over repeated points, and returns how many pieces they make.
static uint32_t walk_chain(cutter *cut, bool adding) {
    const carom_geometry *chain = cut->geometry;
    uint32_t count = (uint32_t)chain->count, pieces = 0;
    dvec2 from = widen(chain->points[0]);
    for (uint32_t edge = 0; edge < (chain->kind == CAROM_LOOP ? count : count - 1); edge++) {
        dvec2 to = widen(chain->points[ring_next(edge, count)]);
        if (!are_apart(cut, from, to)) continue;
        pieces += slice_count(cut, from, to);
        if (adding) add_line(cut, from, to, edge);
        from = to;
    }
    if (adding && !are_apart(cut, from, widen(chain->points[0]))) crm_cut_note_overlap(cut, from, from);
    return pieces;
}

void crm_cut_chain(cutter *cut) {
    if (!crm_cut_check_points(cut, cut->geometry->count, cut->geometry->kind == CAROM_LOOP ? 3 : 2)) return;
    uint32_t pieces = walk_chain(cut, false);
    if (!pieces) crm_fail(cut->call, CAROM_ERROR_GEOMETRY, "the chain's points are all the same, so it has no length");
    if (crm_cut_reserve(cut, pieces, 2 * pieces)) walk_chain(cut, true);
}
