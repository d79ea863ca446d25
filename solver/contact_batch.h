// A batch of contacts, and the products of its Jacobian. Part of contact_kernel.c.
#pragma once
#include "base/simd.h"
#include "solver/contact.h"

#include <stddef.h>

// One row of the Jacobian.
typedef struct wide_arms {
    wide a, b; // anchor x axis
} wide_arms;

typedef struct wide_point {
    wide_arms arms;
    wide mass;
    wide separation;
    wide impulse;
    wide first_separation;
    wide slip_rate; // what a unit of its impulse adds to the speed along the tangent
} wide_point;

typedef struct wide_mass {
    wide x, y, angular;
} wide_mass;

// Ordered so that a pass touches as few cache lines as it can.
typedef struct contact_batch {
    uint32_t a[LANES], b[LANES]; // byte offsets of rows
    wide_vec2 normal;
    wide_mass inverse_a, inverse_b;
    wide_point points[2];
    wide coupling; // what a unit of impulse at one point adds to the speed at the other
    wide_arms tangent_arms;
    wide tangent_mass, tangent_impulse, friction;
    // What some lane needs. A lane that does not gets the same bits either way.
    struct {
        bool two_points, has_surface;
    } needs;
    wide conveyor_speed, rolling_arm, rolling_mass, rolling_impulse;
} contact_batch;

// The velocities of a batch's two sides; the angular one is z.
typedef struct wide_sides {
    wide_row a, b;
} wide_sides;

FORCE_INLINE wide_sides gather_sides(const body_row *rows, const contact_batch *batch) {
    return (wide_sides){wide_gather_at(rows, batch->a), wide_gather_at(rows, batch->b)};
}

FORCE_INLINE void scatter_sides(body_row *rows, const contact_batch *batch, wide_sides sides) {
    sides.a.w = sides.a.z;
    sides.b.w = sides.b.z;
    wide_scatter_at(rows, batch->a, sides.a);
    wide_scatter_at(rows, batch->b, sides.b);
}

// J v: how fast b leaves a along `axis`.
FORCE_INLINE wide speed_along(const wide_sides *v, wide_vec2 axis, wide_arms arms) {
    wide_vec2 relative = {wide_sub(v->b.x, v->a.x), wide_sub(v->b.y, v->a.y)};
    return wide_add(wide2_dot(relative, axis), wide_sub_product(wide_mul(v->b.z, arms.b), v->a.z, arms.a));
}

// J^T impulse, summed over a contact's rows: what b gets, and what a gets the opposite of.
typedef struct wide_push {
    wide_vec2 linear;
    wide_arms angular;
} wide_push;

FORCE_INLINE wide_arms add_turning(wide_arms sum, wide_arms arms, wide impulse) {
    return (wide_arms){wide_add_product(sum.a, arms.a, impulse), wide_add_product(sum.b, arms.b, impulse)};
}

FORCE_INLINE wide_push normal_push(const contact_batch *batch, const wide *impulses, uint32_t point_count) {
    const wide_point *points = batch->points;
    const wide_arms first = {wide_mul(points->arms.a, impulses[0]), wide_mul(points->arms.b, impulses[0])};
    if (point_count == 1) return (wide_push){wide2_scale(batch->normal, impulses[0]), first};
    return (wide_push){wide2_scale(batch->normal, wide_add(impulses[0], impulses[1])),
                       add_turning(first, points[1].arms, impulses[1])};
}

FORCE_INLINE void add_friction(wide_push *sum, const contact_batch *batch, wide impulse) {
    sum->linear.x = wide_add_product(sum->linear.x, batch->normal.y, impulse);
    sum->linear.y = wide_sub_product(sum->linear.y, batch->normal.x, impulse);
    sum->angular = add_turning(sum->angular, batch->tangent_arms, impulse);
}

FORCE_INLINE void add_twist(wide_push *sum, wide impulse) {
    sum->angular = (wide_arms){wide_add(sum->angular.a, impulse), wide_add(sum->angular.b, impulse)};
}

// v + M^-1 J^T impulse
FORCE_INLINE wide_sides pushed(wide_sides v, const contact_batch *batch, wide_push push) {
    v.a.x = wide_sub_product(v.a.x, batch->inverse_a.x, push.linear.x);
    v.a.y = wide_sub_product(v.a.y, batch->inverse_a.y, push.linear.y);
    v.a.z = wide_sub_product(v.a.z, batch->inverse_a.angular, push.angular.a);
    v.b.x = wide_add_product(v.b.x, batch->inverse_b.x, push.linear.x);
    v.b.y = wide_add_product(v.b.y, batch->inverse_b.y, push.linear.y);
    v.b.z = wide_add_product(v.b.z, batch->inverse_b.angular, push.angular.b);
    return v;
}

FORCE_INLINE wide_vec2 tangent_of(const contact_batch *batch) {
    return (wide_vec2){batch->normal.y, wide_negate(batch->normal.x)};
}

// J M^-1 J^T for two rows comes in two parts: what the bodies yield by sliding, and by turning.
FORCE_INLINE wide sliding_response(const contact_batch *batch, wide_vec2 axis, wide_vec2 other) {
    wide_vec2 linear = {wide_add(batch->inverse_a.x, batch->inverse_b.x),
                        wide_add(batch->inverse_a.y, batch->inverse_b.y)};
    return wide2_dot(linear, (wide_vec2){wide_mul(axis.x, other.x), wide_mul(axis.y, other.y)});
}

FORCE_INLINE wide turning_response(const contact_batch *batch, wide_arms arms, wide_arms other) {
    return wide_add_product(wide_mul(batch->inverse_a.angular, wide_mul(arms.a, other.a)), batch->inverse_b.angular,
                            wide_mul(arms.b, other.b));
}

enum { BATCHES_AHEAD = 16 / LANES };

// A colour's constraints are scattered through the list, too thinly for the processor to guess the next.
FORCE_INLINE void prefetch_constraints(const graph_edge *edges, const contact_constraint *constraints, bool to_write) {
    for (uint32_t lane = 0; lane < LANES && edges[lane].tag != NO_INDEX; lane++) {
        const contact_constraint *next = &constraints[edge_index(edges[lane])];
        if (to_write) {
            CLAIM(&next->points[0].separation);
            CLAIM(&next->rolling_torque);
        } else {
            PREFETCH(next);
            PREFETCH(&next->conveyor_speed);
        }
    }
}
