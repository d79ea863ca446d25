// Filling batches from their constraints. Part of contact_kernel.c.
#pragma once
#include "solver/contact_batch.h"

FORCE_INLINE wide mass_along(const contact_batch *batch, wide_vec2 axis, wide_arms arms) {
    const wide_vec2 both = {wide_splat(1), wide_splat(1)};
    wide least = wide_mul(sliding_response(batch, both, both), wide_splat(LOCKED_RESPONSE));
    wide inverse = wide_add(sliding_response(batch, axis, axis), turning_response(batch, arms, arms));
    return wide_inverse(wide_keep(wide_greater(inverse, least), inverse));
}

FORCE_INLINE wide_arms arms_about(wide_vec2 anchor, wide_vec2 offset, wide_vec2 axis) {
    return (wide_arms){wide2_cross(anchor, axis), wide2_cross(wide2_sub(anchor, offset), axis)};
}

FORCE_INLINE void prepare_point(contact_batch *batch, wide_point *point, wide_row stored, wide_vec2 offset, wide h) {
    point->arms = arms_about((wide_vec2){stored.x, stored.y}, offset, batch->normal);
    point->mass = mass_along(batch, batch->normal, point->arms);
    point->separation = point->first_separation = stored.z;
    point->impulse = wide_mul(stored.w, h);
}

FORCE_INLINE void couple_rows(contact_batch *batch) {
    wide_point *points = batch->points;
    const wide across = sliding_response(batch, batch->normal, tangent_of(batch));
    points[0].slip_rate = wide_add(across, turning_response(batch, points[0].arms, batch->tangent_arms));
    if (!batch->needs.two_points) return;
    points[1].slip_rate = wide_add(across, turning_response(batch, points[1].arms, batch->tangent_arms));
    batch->coupling = wide_add(sliding_response(batch, batch->normal, batch->normal),
                               turning_response(batch, points[0].arms, points[1].arms));
}

// As is_at_dead_centre. Such points are left out.
FORCE_INLINE void drop_dead_centres(contact_batch *batch) {
    const wide_vec2 linear = {wide_add(batch->inverse_a.x, batch->inverse_b.x),
                              wide_add(batch->inverse_a.y, batch->inverse_b.y)};
    const wide sliding = wide_add(linear.x, linear.y);
    const wide turning = wide_add(batch->inverse_a.angular, batch->inverse_b.angular);
    const wide_mask locked = mask_and(wide_equal(wide_min(linear.x, linear.y), wide_zero()),
                                      wide_greater(wide_max(sliding, turning), wide_zero()));
    if (!UNLIKELY(mask_any(locked))) return;
    for (wide_point *point = batch->points; point <= batch->points + batch->needs.two_points; point++) {
        const wide_arms depth = {point->separation, point->separation};
        const wide across = wide_add(turning_response(batch, batch->tangent_arms, batch->tangent_arms),
                                     turning_response(batch, depth, depth));
        const wide along = wide_add(sliding_response(batch, batch->normal, batch->normal),
                                    turning_response(batch, point->arms, point->arms));
        const wide least = wide_mul(wide_splat(DEAD_CENTRE), wide_add(sliding, across));
        const wide_mask dead = mask_and(locked, wide_less(along, least));
        point->mass = wide_keep(mask_not(dead), point->mass);
        point->impulse = wide_keep(mask_not(dead), point->impulse);
    }
}

FORCE_INLINE void set_inverse_masses(contact_batch *batch, wide_sides inverse) {
    batch->inverse_a = (wide_mass){inverse.a.x, inverse.a.y, inverse.a.z};
    batch->inverse_b = (wide_mass){inverse.b.x, inverse.b.y, inverse.b.z};
}

FORCE_INLINE wide_row scale_row(wide_row row, wide factor) {
    return (wide_row){wide_mul(row.x, factor), wide_mul(row.y, factor), wide_mul(row.z, factor), row.w};
}

// The inverse masses that a contact is weighed with. It pushes with the true ones.
static wide_sides split_masses(wide_sides inverse, const graph_edge *edges, const float *by_row) {
    float splits[2][LANES];
    for (uint32_t lane = 0; lane < LANES; lane++) {
        splits[0][lane] = by_row[edges[lane].a];
        splits[1][lane] = by_row[edges[lane].b];
    }
    return (wide_sides){scale_row(inverse.a, wide_load(splits[0])), scale_row(inverse.b, wide_load(splits[1]))};
}

_Static_assert(CONTACT_TWO_POINTS == 0 && CONTACT_ONE_POINT == 1, "a kind is a bit, which an empty lane has too");

static void prepare_batch(contact_batch *batch, const graph_edge *edges, const contact_constraint *constraints,
                          const solver_rows *rows, wide h) {
    static const contact_constraint nothing = {{0, 0}, 0, 0, {{{0, 0}, 0, 0}, {{0, 0}, 0, 0}}, {0, 0}, 0, 0, 0, 0, {0}};
    const void *sources[LANES];
    uint32_t kinds[LANES];
    uint32_t common_kind = CONTACT_ONE_POINT;
    uint32_t conveyor_bits = 0;
    UNROLL for (uint32_t lane = 0; lane < LANES; lane++) {
        const graph_edge edge = edges[lane];
        const contact_constraint *source = edge.tag == NO_INDEX ? &nothing : &constraints[edge_index(edge)];
        sources[lane] = source;
        kinds[lane] = edge_kind(edge);
        common_kind &= edge_kind(edge);
        conveyor_bits |= bits_of_float(source->conveyor_speed);
        batch->a[lane] = edge.a * (uint32_t)sizeof(body_row);
        batch->b[lane] = edge.b * (uint32_t)sizeof(body_row);
    }
    wide_sides inverse = gather_sides(rows->inverse_masses, batch);
    set_inverse_masses(batch, rows->splits ? split_masses(inverse, edges, rows->splits) : inverse);

    wide_row head = wide_gather(sources, offsetof(contact_constraint, normal));
    wide_row tail = wide_gather(sources, offsetof(contact_constraint, offset));
    wide_row first = wide_gather(sources, offsetof(contact_constraint, points));
    wide_vec2 offset = {tail.x, tail.y};
    wide_vec2 middle = {first.x, first.y};
    batch->normal = (wide_vec2){head.x, head.y};
    prepare_point(batch, &batch->points[0], first, offset, h);

    batch->needs.two_points = common_kind != CONTACT_ONE_POINT;
    if (batch->needs.two_points) {
        wide_row second = wide_gather(sources, offsetof(contact_constraint, points) + sizeof(contact_point));
        wide_mask present = wide_less_bits(wide_load(kinds), wide_splat_bits(CONTACT_ONE_POINT));
        prepare_point(batch, &batch->points[1], second, offset, h);
        batch->points[1].mass = wide_keep(present, batch->points[1].mass);
        wide_vec2 between = wide2_scale(wide2_add(middle, (wide_vec2){second.x, second.y}), wide_splat(0.5F));
        middle = wide2_select(present, between, middle);
    }

    wide_vec2 tangent = tangent_of(batch);
    batch->tangent_arms = arms_about(middle, offset, tangent);
    batch->tangent_mass = mass_along(batch, tangent, batch->tangent_arms);
    // Without the sign that a zero may have, which a lane's neighbours could otherwise change.
    batch->tangent_impulse = wide_add_product(wide_zero(), tail.z, h);
    couple_rows(batch);
    drop_dead_centres(batch);
    batch->friction = head.z;
    if (rows->splits) set_inverse_masses(batch, inverse);

    batch->needs.has_surface = conveyor_bits || mask_any(wide_greater(head.w, wide_zero()));
    if (!batch->needs.has_surface) return;
    batch->conveyor_speed = wide_gather(sources, offsetof(contact_constraint, conveyor_speed)).x;
    batch->rolling_arm = head.w;
    batch->rolling_mass = wide_inverse(wide_add(inverse.a.z, inverse.b.z));
    batch->rolling_impulse = wide_mul(tail.w, h);
}

static void prepare(void *batches, uint32_t count, const graph_edge *edges, const contact_constraint *constraints,
                    solver_rows rows, const substep *timing) {
    for (size_t i = 0; i < count; i++) {
        if (i + BATCHES_AHEAD < count) prefetch_constraints(edges + (i + BATCHES_AHEAD) * LANES, constraints, false);
        prepare_batch((contact_batch *)batches + i, edges + i * LANES, constraints, &rows, wide_splat(timing->h));
    }
}
