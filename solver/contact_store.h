// Writing what batches have found back to their constraints. Part of contact_kernel.c.
#pragma once
#include "solver/contact_batch.h"
#include "solver/kept_force.h"

// What outlives the step, for one point of one lane. The last two are the whole contact's, and come with its first.
typedef struct point_result {
    float separation, normal_force, friction_force, rolling_torque;
} point_result;

// Copies a float of a result, and the next with it, to a constraint.
#define COPY_TWO(contact, to, result, from)                                                                            \
    memcpy((char *)(contact) + offsetof(contact_constraint, to),                                                       \
           (const char *)(result) + offsetof(point_result, from), sizeof(float[2]))

FORCE_INLINE void blend(float *found, float stored, float trust) { *found = stored + trust * (*found - stored); }

static void blend_with_stored(point_result results[2][LANES], const graph_edge *edges,
                              const contact_constraint *constraints, float trust) {
    for (uint32_t lane = 0; lane < LANES && edges[lane].tag != NO_INDEX; lane++) {
        const contact_constraint *contact = &constraints[edge_index(edges[lane])];
        blend(&results[0][lane].normal_force, contact->points[0].normal_force, trust);
        blend(&results[0][lane].friction_force, contact->friction_force, trust);
        blend(&results[0][lane].rolling_torque, contact->rolling_torque, trust);
        if (edge_kind(edges[lane]) == CONTACT_TWO_POINTS)
            blend(&results[1][lane].normal_force, contact->points[1].normal_force, trust);
    }
}

// Returns the point's load.
FORCE_INLINE wide spill_point(point_result *results, const wide_point *point, wide friction_force, wide rolling_torque,
                              wide inverse_h) {
    const wide force = wide_min(wide_mul(point->impulse, inverse_h), wide_splat(MOST_KEPT_FORCE));
    wide_store_rows(results, (wide_row){point->separation, force, friction_force, rolling_torque});
    return wide_mul(force, wide_inverse(point->mass));
}

static void store_batch(const contact_batch *batch, const graph_edge *edges, contact_constraint *constraints,
                        const substep *timing, float *loads) {
    const bool two_points = batch->needs.two_points;
    const wide inverse_h = wide_splat(timing->inverse_h);
    const wide torque = batch->needs.has_surface ? kept_force(batch->rolling_impulse, inverse_h) : wide_zero();
    point_result results[2][LANES];
    wide load =
        spill_point(results[0], batch->points, kept_force(batch->tangent_impulse, inverse_h), torque, inverse_h);
    if (two_points)
        load = wide_max(load, spill_point(results[1], &batch->points[1], wide_zero(), wide_zero(), inverse_h));
    wide_store(loads, load);
    if (timing->trust < 1) blend_with_stored(results, edges, constraints, timing->trust);

    UNROLL for (uint32_t lane = 0; lane < LANES; lane++) {
        const graph_edge edge = edges[lane];
        if (edge.tag == NO_INDEX) break;
        contact_constraint *contact = &constraints[edge_index(edge)];
        COPY_TWO(contact, points[0].separation, &results[0][lane], separation);
        COPY_TWO(contact, friction_force, &results[0][lane], friction_force);
        if (two_points && edge_kind(edge) == CONTACT_TWO_POINTS)
            COPY_TWO(contact, points[1].separation, &results[1][lane], separation);
    }
}

static void store(const void *batches, uint32_t count, const graph_edge *edges, contact_constraint *constraints,
                  const substep *timing, float *loads) {
    for (size_t i = 0; i < count; i++) {
        if (i + BATCHES_AHEAD < count) prefetch_constraints(edges + (i + BATCHES_AHEAD) * LANES, constraints, true);
        store_batch((const contact_batch *)batches + i, edges + i * LANES, constraints, timing, loads + i * LANES);
    }
}
