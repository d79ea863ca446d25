// The joint kernels: see solver/joint.h. The headers below hold each kind's equations.
#include "solver/joint_hinge.h"
#include "solver/joint_rows.h"
#include "solver/joint_tether.h"

static void prepare(joint_kind kind, void *memory, const joint_job *jobs, solver_rows rows, const substep *timing,
                    bool impact) {
    joint_batch *batch = memory;
    joint_lanes lanes;
    lanes.timing = timing;
    lanes.impact = impact;
    take_jobs(batch, &lanes, jobs);
    batch->inverse_mass = gather_pair(batch, rows.inverse_masses);
    place_anchors(batch, &lanes);
    credit_locked_axes(batch, timing);
    if (kind == JOINT_HINGE)
        prepare_hinge(batch, &lanes);
    else if (kind == JOINT_TETHER)
        prepare_tether(batch, &lanes);
    else
        prepare_rows(kind, batch, &lanes);
}

FORCE_INLINE bool is_point(joint_kind kind) { return kind == JOINT_HINGE || kind == JOINT_TETHER; }

static void warm_start(joint_kind kind, void *memory, uint32_t count, solver_rows rows, const substep *timing) {
    (void)timing;
    joint_batch *batches = memory;
    for (uint32_t i = 0; i < count; i++) {
        wide_pair v = gather_pair(&batches[i], rows.velocities);
        v = is_point(kind) ? warm_start_point(&batches[i], v) : warm_start_rows(kind, &batches[i], v);
        scatter_pair(&batches[i], rows.velocities, v);
    }
}

FORCE_INLINE void follow(joint_kind kind, joint_batch *batch, solver_rows rows) {
    if (kind == JOINT_HINGE)
        follow_hinge(batch, rows);
    else if (kind == JOINT_TETHER)
        follow_tether(batch, rows);
    else
        follow_rows(kind, batch, rows);
}

// One that `follows` first brings the joints up to date with their bodies' motions.
FORCE_INLINE void pass_over(joint_kind kind, joint_batch *batches, uint32_t count, solver_rows rows,
                            const substep *timing, bool follows, bool relax) {
    // A copy that no store to a batch can alias, so that its numbers are spread over the lanes only once.
    const substep local = *timing;
    uint32_t i = 0;
    if (kind == JOINT_HINGE && LANES > 1)
        for (; i + 2 <= count; i += 2) pass_over_hinges(&batches[i], 2, rows, &local, follows, relax);
    for (; i < count; i++) {
        if (follows) follow(kind, &batches[i], rows);
        if (kind == JOINT_HINGE)
            pass_over_hinges(&batches[i], 1, rows, &local, false, relax);
        else if (kind == JOINT_TETHER)
            pass_over_tether(&batches[i], rows, timing, relax);
        else
            pass_over_rows(kind, &batches[i], rows, timing, relax);
    }
}

static void solve(joint_kind kind, void *batches, uint32_t count, solver_rows rows, const substep *timing) {
    pass_over(kind, batches, count, rows, timing, false, false);
}

FORCE_INLINE wide_body impulse_on_b(joint_kind kind, const joint_batch *batch) {
    return is_point(kind) ? point_and_angular_impulse(batch) : rows_impulse(kind, batch);
}

// A jerk is over within one sub-step, so a step's last force would miss most of them.
static void note_peaks(joint_kind kind, joint_batch *batch) {
    wide_body impulse = impulse_on_b(kind, batch);
    batch->peak_impulse = wide_max(batch->peak_impulse, wide2_length(impulse.linear));
    batch->peak_angular_impulse = wide_max(batch->peak_angular_impulse, wide_abs(impulse.angular));
}

FORCE_INLINE void relax_batches(joint_kind kind, joint_batch *batches, uint32_t count, solver_rows rows,
                                const substep *timing, bool follows) {
    pass_over(kind, batches, count, rows, timing, follows, true);
    for (uint32_t i = 0; i < count; i++)
        if (batches[i].features & FEATURE_BREAKABLE) note_peaks(kind, &batches[i]);
}

static void relax(joint_kind kind, void *batches, uint32_t count, solver_rows rows, const substep *timing) {
    relax_batches(kind, batches, count, rows, timing, true);
}

static void mark_overloads(const joint_batch *batch, const substep *timing) {
    lane_vectors peaks;
    spill_vectors(&peaks, wide2_scale((wide_vec2){batch->peak_impulse, batch->peak_angular_impulse},
                                      wide_splat(timing->inverse_h)));
    for (size_t lane = 0; lane < LANES; lane++) {
        joint_constraint *joint = batch->joints[lane];
        if (joint && joint->features & FEATURE_BREAKABLE &&
            (peaks.x[lane] > joint->break_force || peaks.y[lane] > joint->break_torque))
            joint->features |= FEATURE_OVERLOADED;
    }
}

// The part of a joint's force that rigid constraints bear.
FORCE_INLINE wide rigid_force(joint_kind kind, const joint_batch *batch, wide_vec2 force) {
    if (kind == JOINT_TETHER || kind == JOINT_GEAR) return wide_zero();
    if (kind == JOINT_HINGE) return wide2_length(force);
    wide otherwise = is_line(kind) ? wide_abs(wide2_cross(batch->rows.vector, force)) : wide_zero();
    return wide_select(wide_equal(batch->linear.stop, wide_zero()), otherwise, wide2_length(force));
}

static void store(joint_kind kind, const void *memory, uint32_t count, const substep *timing, float *loads) {
    const joint_batch *batches = memory;
    wide inverse_h = wide_splat(timing->inverse_h);
    for (uint32_t i = 0; i < count; i++) {
        const joint_batch *batch = &batches[i];
        wide_body impulse = impulse_on_b(kind, batch);
        wide_vec2 force = wide2_scale(impulse.linear, inverse_h);
        body_row results[LANES];
        wide_store_rows(results, (wide_row){force.x, force.y, wide_mul(impulse.angular, inverse_h), wide_zero()});
        for (size_t lane = 0; lane < LANES; lane++) {
            joint_constraint *joint = batch->joints[lane];
            if (!joint) continue;
            joint->force = results[lane].linear;
            joint->torque = results[lane].angular;
        }
        if (batch->features & FEATURE_BREAKABLE) mark_overloads(batch, timing);
        wide_store(loads + (size_t)i * LANES, wide_mul(rigid_force(kind, batch, force), pair_lightness(batch)));
    }
}

const joint_kernels KERNEL(crm_joint_kernels) = {LANES, sizeof(joint_batch), prepare, warm_start, solve, relax, store};

#if LANES == 1
void crm_follow_joints(joint_kind kind, void *batches, uint32_t count, solver_rows rows, const substep *timing) {
    (void)timing;
    for (uint32_t i = 0; i < count; i++) follow(kind, (joint_batch *)batches + i, rows);
}

void crm_reaim_joints(joint_kind kind, void *memory, uint32_t count, solver_rows rows, const substep *timing) {
    crm_follow_joints(kind, memory, count, rows, timing);
    if (!is_point(kind)) {
        warm_start(kind, memory, count, rows, timing);
        return;
    }
    for (joint_batch *batch = memory; count--; batch++) {
        wide_pair v = gather_pair(batch, rows.velocities);
        pay_what_is_owed(batch, &v);
        scatter_pair(batch, rows.velocities, v);
    }
}

joint_impulses crm_joint_impulses(joint_kind kind, const void *memory) {
    const joint_batch *batch = memory;
    if (is_point(kind)) {
        const wide_body impulse = point_and_angular_impulse(batch);
        return (joint_impulses){.point = {impulse.linear.x, impulse.linear.y}, .angular = impulse.angular};
    }
    return (joint_impulses){.across = is_line(kind) ? batch->rows.across_impulse : 0,
                            .angular = batch->angular.impulse,
                            .linear = kind == JOINT_GEAR ? 0 : batch->linear.impulse};
}

void crm_repeat_joint_changes(joint_kind kind, void *memory, solver_rows rows, joint_impulses earlier, float times) {
    joint_batch *batch = memory;
    const joint_impulses now = crm_joint_impulses(kind, batch);
    const float turn = (now.angular - earlier.angular) * times;
    wide_pair v = gather_pair(batch, rows.velocities);
    batch->angular.impulse = now.angular + turn;
    if (is_point(kind)) {
        const vec2 push = scale(sub(now.point, earlier.point), times);
        add_point_impulse(batch, &v, (wide_vec2){push.x, push.y});
        twist(batch, &v, turn, turn);
    } else {
        batch->rows.across_impulse = now.across + (now.across - earlier.across) * times;
        batch->linear.impulse = now.linear + (now.linear - earlier.linear) * times;
        v = warm_start_rows(kind, batch, v);
    }
    scatter_pair(batch, rows.velocities, v);
}

void crm_hold_joints(joint_kind kind, void *batches, uint32_t count, solver_rows rows, const substep *timing) {
    relax_batches(kind, batches, count, rows, timing, false);
}
#endif
