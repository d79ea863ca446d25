// Contacts under Catto's Soft Step. A contact's Jacobians are made once a step and are scalars: the lever arm of each
// body about the normal and about the tangent. Its separation follows from the bodies' motion along them. Its rows are
// solved in turn, but only their speeds are kept up to date meanwhile, and the bodies are pushed once at the end.
#include "solver/contact_prepare.h"
#include "solver/contact_store.h"

static void warm_start(void *batches, uint32_t count, solver_rows rows, const substep *timing) {
    (void)timing;
    for (const contact_batch *batch = batches; count--; batch++) {
        const wide impulses[2] = {batch->points[0].impulse,
                                  batch->needs.two_points ? batch->points[1].impulse : wide_zero()};
        wide_push push = batch->needs.two_points ? normal_push(batch, impulses, 2) : normal_push(batch, impulses, 1);
        if (batch->needs.has_surface) add_twist(&push, batch->rolling_impulse);
        add_friction(&push, batch, batch->tangent_impulse);
        scatter_sides(rows.velocities, batch, pushed(gather_sides(rows.velocities, batch), batch, push));
    }
}

// A point that is apart may close its gap within the sub-step, and no more. One that overlaps is a damped spring, which
// bears any load but opens no faster than the push speed.
FORCE_INLINE wide soft_impulse(const wide_point *point, wide speed, const substep *timing) {
    wide_mask apart = wide_greater(point->separation, wide_zero());
    softness soft = timing->contact;
    wide rate = wide_select(apart, wide_splat(timing->inverse_h), wide_splat(soft.bias_rate * soft.mass_scale));
    wide leak = wide_keep(mask_not(apart), wide_mul(point->impulse, wide_splat(soft.impulse_scale)));
    wide loss = wide_max(wide_add_product(leak, point->mass, wide_mul(point->separation, rate)),
                         wide_mul(point->mass, wide_splat(-timing->push_speed)));
    wide mass = wide_select(apart, point->mass, wide_mul(point->mass, wide_splat(soft.mass_scale)));
    return wide_sub_product(wide_sub(point->impulse, loss), mass, speed);
}

FORCE_INLINE wide relaxed_impulse(const wide_point *point, wide speed, const substep *timing) {
    wide allowed = wide_mul(wide_max(point->separation, wide_zero()), wide_splat(timing->inverse_h));
    return wide_sub_product(wide_sub_product(point->impulse, point->mass, allowed), point->mass, speed);
}

// Returns the change.
FORCE_INLINE wide set_impulse(wide *impulse, wide found) {
    const wide change = wide_sub(found, *impulse);
    *impulse = found;
    return change;
}

FORCE_INLINE void refresh_separations(contact_batch *batch, const body_row *motions, uint32_t point_count) {
    wide_sides moved = gather_sides(motions, batch);
    UNROLL for (uint32_t i = 0; i < point_count; i++) {
        wide_point *point = &batch->points[i];
        point->separation = wide_add(point->first_separation, speed_along(&moved, batch->normal, point->arms));
    }
}

// A batch part-way through a pass.
typedef struct batch_work {
    wide_sides v;    // as it found them
    wide changes[2]; // of the points' impulses
    wide_push push;
} batch_work;

FORCE_INLINE void press(batch_work *work, contact_batch *batch, uint32_t index, bool relaxing, const substep *timing) {
    wide_point *point = &batch->points[index];
    wide speed = speed_along(&work->v, batch->normal, point->arms);
    if (index) speed = wide_add_product(speed, batch->coupling, work->changes[0]);
    const wide wanted = relaxing ? relaxed_impulse(point, speed, timing) : soft_impulse(point, speed, timing);
    work->changes[index] = set_impulse(&point->impulse, wide_max(wanted, wide_zero()));
}

// Returns what that adds to the speed along the tangent.
FORCE_INLINE wide resist_rolling(batch_work *work, contact_batch *batch, wide pressure) {
    const wide_sides v = pushed(work->v, batch, work->push);
    const wide wanted = wide_sub_product(batch->rolling_impulse, batch->rolling_mass, wide_sub(v.b.z, v.a.z));
    const wide change = set_impulse(&batch->rolling_impulse, wide_cap(wanted, wide_mul(batch->rolling_arm, pressure)));
    add_twist(&work->push, change);
    return turning_response(batch, (wide_arms){change, change}, batch->tangent_arms);
}

FORCE_INLINE void resist(batch_work *work, contact_batch *batch, uint32_t point_count, bool has_surface) {
    wide pressure = batch->points[0].impulse;
    if (point_count == 2) pressure = wide_add(pressure, batch->points[1].impulse);
    wide slip = speed_along(&work->v, tangent_of(batch), batch->tangent_arms);
    UNROLL for (uint32_t i = 0; i < point_count; i++) {
        slip = wide_add_product(slip, batch->points[i].slip_rate, work->changes[i]);
    }
    if (has_surface) slip = wide_sub(wide_add(slip, resist_rolling(work, batch, pressure)), batch->conveyor_speed);
    const wide wanted = wide_sub_product(batch->tangent_impulse, batch->tangent_mass, slip);
    add_friction(&work->push, batch,
                 set_impulse(&batch->tangent_impulse, wide_cap(wanted, wide_mul(batch->friction, pressure))));
}

// One batch is a single chain of dependent operations, so two run interleaved when they can.
FORCE_INLINE void solve_together(contact_batch *batches, uint32_t width, uint32_t point_count, bool has_surface,
                                 bool relaxing, solver_rows rows, const substep *timing) {
    batch_work work[2];
    UNROLL for (uint32_t i = 0; i < width; i++) {
        if (relaxing) refresh_separations(&batches[i], rows.motions, point_count);
        work[i].v = gather_sides(rows.velocities, &batches[i]);
    }
    UNROLL for (uint32_t point = 0; point < point_count; point++) {
        UNROLL for (uint32_t i = 0; i < width; i++) press(&work[i], &batches[i], point, relaxing, timing);
    }
    UNROLL for (uint32_t i = 0; i < width; i++) {
        work[i].push = normal_push(&batches[i], work[i].changes, point_count);
        if (relaxing) resist(&work[i], &batches[i], point_count, has_surface);
    }
    UNROLL for (uint32_t i = 0; i < width; i++) {
        scatter_sides(rows.velocities, &batches[i], pushed(work[i].v, &batches[i], work[i].push));
    }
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

static void take_inertias(void *batches, uint32_t count, solver_rows rows) {
    for (contact_batch *batch = batches; count--; batch++) {
        const wide_sides inverse = gather_sides(rows.inverse_masses, batch);
        batch->inverse_a.angular = inverse.a.z;
        batch->inverse_b.angular = inverse.b.z;
    }
}

static void ease(void *batches, uint32_t count, solver_rows rows) {
    for (contact_batch *batch = batches; count--; batch++) {
        const wide_sides sides = gather_sides(rows.motions, batch);
        const wide kept = wide_min(sides.a.w, sides.b.w);
        batch->points[0].impulse = wide_mul(batch->points[0].impulse, kept);
        if (batch->needs.two_points) batch->points[1].impulse = wide_mul(batch->points[1].impulse, kept);
        batch->tangent_impulse = wide_mul(batch->tangent_impulse, kept);
        if (batch->needs.has_surface) batch->rolling_impulse = wide_mul(batch->rolling_impulse, kept);
    }
}

const contact_kernels KERNEL(crm_contact_kernels) = {LANES, sizeof(contact_batch), prepare, warm_start, solve,
                                                     relax, take_inertias,         ease,    store};
