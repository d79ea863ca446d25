// Contacts under Catto's Soft Step. A contact's Jacobians are made once a step and are scalars: the lever arm of each
// body about the normal and about the tangent. Its separation follows from the bodies' motion along them.
#include "base/simd.h"
#include "solver/contact.h"

#include <stddef.h>

typedef struct wide_point {
    wide arm_a, arm_b; // anchor x normal
    wide mass;
    wide separation;
    wide impulse;
    wide first_separation;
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
    wide tangent_arm_a, tangent_arm_b, tangent_mass, tangent_impulse, friction;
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
FORCE_INLINE wide speed_along(const wide_sides *v, wide_vec2 axis, wide arm_a, wide arm_b) {
    wide_vec2 relative = {wide_sub(v->b.x, v->a.x), wide_sub(v->b.y, v->a.y)};
    return wide_add(wide2_dot(relative, axis), wide_sub_product(wide_mul(v->b.z, arm_b), v->a.z, arm_a));
}

// v += M^-1 J^T impulse
FORCE_INLINE void push(wide_sides *v, const contact_batch *batch, wide_vec2 axis, wide arm_a, wide arm_b,
                       wide impulse) {
    v->a.x = wide_sub_product(v->a.x, wide_mul(batch->inverse_a.x, axis.x), impulse);
    v->a.y = wide_sub_product(v->a.y, wide_mul(batch->inverse_a.y, axis.y), impulse);
    v->a.z = wide_sub_product(v->a.z, wide_mul(batch->inverse_a.angular, arm_a), impulse);
    v->b.x = wide_add_product(v->b.x, wide_mul(batch->inverse_b.x, axis.x), impulse);
    v->b.y = wide_add_product(v->b.y, wide_mul(batch->inverse_b.y, axis.y), impulse);
    v->b.z = wide_add_product(v->b.z, wide_mul(batch->inverse_b.angular, arm_b), impulse);
}

FORCE_INLINE void twist(wide_sides *v, const contact_batch *batch, wide impulse) {
    v->a.z = wide_sub_product(v->a.z, batch->inverse_a.angular, impulse);
    v->b.z = wide_add_product(v->b.z, batch->inverse_b.angular, impulse);
}

FORCE_INLINE wide_vec2 tangent_of(const contact_batch *batch) {
    return (wide_vec2){batch->normal.y, wide_negate(batch->normal.x)};
}

// 1 / (J M^-1 J^T)
FORCE_INLINE wide mass_along(const contact_batch *batch, wide_vec2 axis, wide arm_a, wide arm_b) {
    wide_vec2 linear = {wide_add(batch->inverse_a.x, batch->inverse_b.x),
                        wide_add(batch->inverse_a.y, batch->inverse_b.y)};
    wide sliding = wide2_dot(linear, (wide_vec2){wide_mul(axis.x, axis.x), wide_mul(axis.y, axis.y)});
    wide turning = wide_add_product(wide_mul(batch->inverse_a.angular, wide_mul(arm_a, arm_a)),
                                    batch->inverse_b.angular, wide_mul(arm_b, arm_b));
    wide least = wide_mul(wide_add(linear.x, linear.y), wide_splat(LOCKED_RESPONSE));
    wide inverse = wide_add(sliding, turning);
    return wide_inverse(wide_keep(wide_greater(inverse, least), inverse));
}

FORCE_INLINE void prepare_point(contact_batch *batch, wide_point *point, wide_row stored, wide_vec2 offset, wide h) {
    wide_vec2 anchor = {stored.x, stored.y};
    point->arm_a = wide2_cross(anchor, batch->normal);
    point->arm_b = wide2_cross(wide2_sub(anchor, offset), batch->normal);
    point->mass = mass_along(batch, batch->normal, point->arm_a, point->arm_b);
    point->separation = point->first_separation = stored.z;
    point->impulse = wide_mul(stored.w, h);
}

static void prepare_batch(contact_batch *batch, const graph_edge *edges, const contact_constraint *constraints,
                          const body_row *inverse_masses, wide h) {
    static const contact_constraint nothing = {{0, 0}, 0, 0, {{{0, 0}, 0, 0}, {{0, 0}, 0, 0}}, {0, 0}, 0, 0, 0, 0, {0}};
    const void *sources[LANES];
    float kinds[LANES];
    bool has_conveyor = false;
    bool two_points = false;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        graph_edge edge = edges[lane];
        const contact_constraint *source = edge.tag == NO_INDEX ? &nothing : &constraints[edge_index(edge)];
        sources[lane] = source;
        kinds[lane] = (float)(int32_t)edge_kind(edge);
        has_conveyor |= source->conveyor_speed != 0;
        two_points |= edge_kind(edge) == CONTACT_TWO_POINTS;
        batch->a[lane] = edge.a * (uint32_t)sizeof(body_row);
        batch->b[lane] = edge.b * (uint32_t)sizeof(body_row);
    }
    wide_sides inverse = gather_sides(inverse_masses, batch);
    batch->inverse_a = (wide_mass){inverse.a.x, inverse.a.y, inverse.a.z};
    batch->inverse_b = (wide_mass){inverse.b.x, inverse.b.y, inverse.b.z};

    wide_row head = wide_gather(sources, offsetof(contact_constraint, normal));
    wide_row tail = wide_gather(sources, offsetof(contact_constraint, offset));
    wide_row first = wide_gather(sources, offsetof(contact_constraint, points));
    wide_vec2 offset = {tail.x, tail.y};
    wide_vec2 middle = {first.x, first.y};
    batch->normal = (wide_vec2){head.x, head.y};
    prepare_point(batch, &batch->points[0], first, offset, h);

    batch->needs.two_points = two_points;
    if (batch->needs.two_points) {
        wide_row second = wide_gather(sources, offsetof(contact_constraint, points) + sizeof(contact_point));
        wide_mask present = wide_equal(wide_load(kinds), wide_splat(CONTACT_TWO_POINTS));
        prepare_point(batch, &batch->points[1], second, offset, h);
        batch->points[1].mass = wide_keep(present, batch->points[1].mass);
        wide_vec2 between = wide2_scale(wide2_add(middle, (wide_vec2){second.x, second.y}), wide_splat(0.5F));
        middle = wide2_select(present, between, middle);
    }

    wide_vec2 tangent = tangent_of(batch);
    batch->tangent_arm_a = wide2_cross(middle, tangent);
    batch->tangent_arm_b = wide2_cross(wide2_sub(middle, offset), tangent);
    batch->tangent_mass = mass_along(batch, tangent, batch->tangent_arm_a, batch->tangent_arm_b);
    batch->tangent_impulse = wide_mul(tail.z, h);
    batch->friction = head.z;

    batch->needs.has_surface = has_conveyor || mask_any(wide_greater(head.w, wide_zero()));
    if (!batch->needs.has_surface) return;
    batch->conveyor_speed = wide_gather(sources, offsetof(contact_constraint, conveyor_speed)).x;
    batch->rolling_arm = head.w;
    batch->rolling_mass = wide_inverse(wide_add(inverse.a.z, inverse.b.z));
    batch->rolling_impulse = wide_mul(tail.w, h);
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

static void prepare(void *batches, uint32_t count, const graph_edge *edges, const contact_constraint *constraints,
                    solver_rows rows, const substep *timing) {
    for (size_t i = 0; i < count; i++) {
        if (i + BATCHES_AHEAD < count) prefetch_constraints(edges + (i + BATCHES_AHEAD) * LANES, constraints, false);
        prepare_batch((contact_batch *)batches + i, edges + i * LANES, constraints, rows.inverse_masses,
                      wide_splat(timing->h));
    }
}

static void warm_start(void *batches, uint32_t count, solver_rows rows, const substep *timing) {
    (void)timing;
    for (const contact_batch *batch = batches; count--; batch++) {
        wide_sides v = gather_sides(rows.velocities, batch);
        const wide_point *points = batch->points;
        push(&v, batch, batch->normal, points[0].arm_a, points[0].arm_b, points[0].impulse);
        if (batch->needs.two_points)
            push(&v, batch, batch->normal, points[1].arm_a, points[1].arm_b, points[1].impulse);
        push(&v, batch, tangent_of(batch), batch->tangent_arm_a, batch->tangent_arm_b, batch->tangent_impulse);
        if (batch->needs.has_surface) twist(&v, batch, batch->rolling_impulse);
        scatter_sides(rows.velocities, batch, v);
    }
}

FORCE_INLINE void set_normal_impulse(wide_sides *v, const contact_batch *batch, wide_point *point, wide impulse) {
    impulse = wide_max(impulse, wide_zero());
    push(v, batch, batch->normal, point->arm_a, point->arm_b, wide_sub(impulse, point->impulse));
    point->impulse = impulse;
}

// A point that is apart may close its gap within the sub-step, and no more. One that overlaps is a damped spring.
FORCE_INLINE void solve_point(wide_sides *v, const contact_batch *batch, wide_point *point, const substep *timing) {
    wide_mask apart = wide_greater(point->separation, wide_zero());
    softness soft = timing->contact;
    wide spring = wide_mul(point->separation, wide_splat(soft.bias_rate * soft.mass_scale));
    wide bias = wide_select(apart, wide_mul(point->separation, wide_splat(timing->inverse_h)),
                            wide_max(spring, wide_splat(-timing->push_speed)));
    wide kept = wide_select(apart, point->impulse, wide_mul(point->impulse, wide_splat(1 - soft.impulse_scale)));
    wide mass = wide_select(apart, point->mass, wide_mul(point->mass, wide_splat(soft.mass_scale)));
    wide speed = speed_along(v, batch->normal, point->arm_a, point->arm_b);
    set_normal_impulse(v, batch, point, wide_sub_product(wide_sub_product(kept, point->mass, bias), mass, speed));
}

FORCE_INLINE void relax_point(wide_sides *v, const contact_batch *batch, wide_point *point, const substep *timing) {
    wide allowed = wide_mul(wide_max(point->separation, wide_zero()), wide_splat(timing->inverse_h));
    wide speed = speed_along(v, batch->normal, point->arm_a, point->arm_b);
    set_normal_impulse(v, batch, point, wide_sub_product(point->impulse, point->mass, wide_add(speed, allowed)));
}

FORCE_INLINE void refresh_separations(contact_batch *batch, const body_row *motions, uint32_t point_count) {
    wide_sides moved = gather_sides(motions, batch);
    UNROLL for (uint32_t i = 0; i < point_count; i++) {
        wide_point *point = &batch->points[i];
        point->separation =
            wide_add(point->first_separation, speed_along(&moved, batch->normal, point->arm_a, point->arm_b));
    }
}

FORCE_INLINE void resist(wide_sides *v, contact_batch *batch, uint32_t point_count, bool has_surface) {
    wide pressure = batch->points[0].impulse;
    if (point_count == 2) pressure = wide_add(pressure, batch->points[1].impulse);
    if (has_surface) {
        wide limit = wide_mul(batch->rolling_arm, pressure);
        wide wanted = wide_sub_product(batch->rolling_impulse, batch->rolling_mass, wide_sub(v->b.z, v->a.z));
        wide impulse = wide_clamp(wanted, wide_negate(limit), limit);
        twist(v, batch, wide_sub(impulse, batch->rolling_impulse));
        batch->rolling_impulse = impulse;
    }
    wide_vec2 tangent = tangent_of(batch);
    wide slip = speed_along(v, tangent, batch->tangent_arm_a, batch->tangent_arm_b);
    if (has_surface) slip = wide_sub(slip, batch->conveyor_speed);
    wide limit = wide_mul(batch->friction, pressure);
    wide wanted = wide_sub_product(batch->tangent_impulse, batch->tangent_mass, slip);
    wide impulse = wide_clamp(wanted, wide_negate(limit), limit);
    push(v, batch, tangent, batch->tangent_arm_a, batch->tangent_arm_b, wide_sub(impulse, batch->tangent_impulse));
    batch->tangent_impulse = impulse;
}

// One batch is a single chain of dependent operations, so two run interleaved when they can.
FORCE_INLINE void solve_together(contact_batch *batches, uint32_t width, uint32_t point_count, bool has_surface,
                                 bool relaxing, solver_rows rows, const substep *timing) {
    wide_sides v[2];
    UNROLL for (uint32_t i = 0; i < width; i++) {
        if (relaxing) refresh_separations(&batches[i], rows.motions, point_count);
        v[i] = gather_sides(rows.velocities, &batches[i]);
    }
    UNROLL for (uint32_t point = 0; point < point_count; point++) {
        UNROLL for (uint32_t i = 0; i < width; i++) {
            if (relaxing)
                relax_point(&v[i], &batches[i], &batches[i].points[point], timing);
            else
                solve_point(&v[i], &batches[i], &batches[i].points[point], timing);
        }
    }
    UNROLL for (uint32_t i = 0; i < width; i++) {
        if (relaxing) resist(&v[i], &batches[i], point_count, has_surface);
    }
    UNROLL for (uint32_t i = 0; i < width; i++) scatter_sides(rows.velocities, &batches[i], v[i]);
}

FORCE_INLINE void solve_run(contact_batch *batch, uint32_t count, bool relaxing, solver_rows rows,
                            const substep *shared_timing) {
    const substep timing = *shared_timing; // a copy, which the stores below cannot alias
    for (const contact_batch *end = batch + count; batch < end;) {
        bool two_points = batch->needs.two_points;
        bool has_surface = relaxing && batch->needs.has_surface;
        bool twinned = batch + 1 < end && batch[1].needs.two_points == two_points && !has_surface &&
                       !(relaxing && batch[1].needs.has_surface);
        if (twinned && two_points)
            solve_together(batch, 2, 2, false, relaxing, rows, &timing);
        else if (twinned)
            solve_together(batch, 2, 1, false, relaxing, rows, &timing);
        else if (two_points)
            solve_together(batch, 1, 2, has_surface, relaxing, rows, &timing);
        else
            solve_together(batch, 1, 1, has_surface, relaxing, rows, &timing);
        batch += twinned ? 2 : 1;
    }
}

static void solve(void *batches, uint32_t count, solver_rows rows, const substep *timing) {
    solve_run(batches, count, false, rows, timing);
}

static void relax(void *batches, uint32_t count, solver_rows rows, const substep *timing) {
    solve_run(batches, count, true, rows, timing);
}

// The numbers of a batch that outlive the step, lane by lane.
typedef struct lane_results {
    float separations[2][LANES], forces[2][LANES], friction_forces[LANES], rolling_torques[LANES];
} lane_results;

FORCE_INLINE void blend(float *force, float found, float trust) {
    *force = trust < 1 ? *force + trust * (found - *force) : found;
}

static void store_batch(const contact_batch *batch, const graph_edge *edges, contact_constraint *constraints,
                        const substep *timing, float *loads) {
    wide inverse_h = wide_splat(timing->inverse_h);
    float trust = timing->trust;
    lane_results results;
    wide load = wide_zero();
    for (uint32_t i = 0; i < (batch->needs.two_points ? 2U : 1U); i++) {
        const wide_point *point = &batch->points[i];
        wide force = wide_mul(point->impulse, inverse_h);
        wide_store(results.separations[i], point->separation);
        wide_store(results.forces[i], force);
        load = wide_max(load, wide_mul(force, wide_inverse(point->mass)));
    }
    wide_store(loads, load);
    wide_store(results.friction_forces, wide_mul(batch->tangent_impulse, inverse_h));
    wide_store(results.rolling_torques,
               batch->needs.has_surface ? wide_mul(batch->rolling_impulse, inverse_h) : wide_zero());

    for (uint32_t lane = 0; lane < LANES && edges[lane].tag != NO_INDEX; lane++) {
        contact_constraint *contact = &constraints[edge_index(edges[lane])];
        contact->points[0].separation = results.separations[0][lane];
        blend(&contact->points[0].normal_force, results.forces[0][lane], trust);
        blend(&contact->friction_force, results.friction_forces[lane], trust);
        blend(&contact->rolling_torque, results.rolling_torques[lane], trust);
        if (!batch->needs.two_points || edge_kind(edges[lane]) != CONTACT_TWO_POINTS) continue;
        contact->points[1].separation = results.separations[1][lane];
        blend(&contact->points[1].normal_force, results.forces[1][lane], trust);
    }
}

static void store(const void *batches, uint32_t count, const graph_edge *edges, contact_constraint *constraints,
                  const substep *timing, float *loads) {
    for (size_t i = 0; i < count; i++) {
        if (i + BATCHES_AHEAD < count) prefetch_constraints(edges + (i + BATCHES_AHEAD) * LANES, constraints, true);
        store_batch((const contact_batch *)batches + i, edges + i * LANES, constraints, timing, loads + i * LANES);
    }
}

const contact_kernels KERNEL(crm_contact_kernels) = {LANES, sizeof(contact_batch), prepare, warm_start, solve, relax,
                                                     store};
