// The joint kernels: see solver/joint.h.
#include "solver/joint_passes.h"
#include "solver/joint_rebound.h"
#include "solver/joint_swing.h"
#include "solver/kept_force.h"

static bool prepare(joint_kind kind, void *memory, const joint_job *jobs, solver_rows rows, const substep *timing,
                    bool impact) {
    joint_batch *batch = memory;
    joint_lanes lanes;
    lanes.timing = timing;
    lanes.impact = impact;
    take_jobs(batch, &lanes, jobs);
    batch->inverse_mass = gather_pair(batch, rows.inverse_masses);
    if (batch->features & SPLIT_FEATURES) {
        batch->share_a = split_mass(&batch->inverse_mass.a, &lanes, 0);
        batch->share_b = split_mass(&batch->inverse_mass.b, &lanes, 1);
    }
    if (batch->features & FEATURE_BREAKABLE) prepare_to_break(batch, &lanes);
    place_anchors(batch, &lanes);
    credit_locked_axes(batch, timing);
    if (kind == JOINT_HINGE)
        prepare_hinge(batch, &lanes);
    else if (kind == JOINT_TETHER)
        prepare_tether(batch, &lanes);
    else if (is_line(kind))
        prepare_line(kind, batch, &lanes);
    else
        prepare_single(kind, batch, &lanes);
    return note_long_arms(kind, batch, timing);
}

static void solve(joint_kind kind, void *batches, uint32_t count, solver_rows rows, const substep *timing) {
    pass_over(kind, batches, count, rows, timing, false, false);
}

static void relax(joint_kind kind, void *batches, uint32_t count, solver_rows rows, const substep *timing) {
    relax_batches(kind, batches, count, rows, timing, true);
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
        wide_store_rows(results,
                        (wide_row){kept_force(impulse.linear.x, inverse_h), kept_force(impulse.linear.y, inverse_h),
                                   kept_force(impulse.angular, inverse_h), wide_zero()});
        for (size_t lane = 0; lane < LANES; lane++) {
            joint_constraint *joint = batch->joints[lane];
            if (!joint) continue;
            joint->force = results[lane].linear;
            joint->torque = results[lane].angular;
        }
        wide_store(loads + (size_t)i * LANES, wide_mul(rigid_force(kind, batch, force), pair_lightness(batch)));
    }
}

const joint_kernels KERNEL(crm_joint_kernels) = {
    LANES,        sizeof(joint_batch), prepare,       warm_start,  solve, relax,
    watch_swings, slow_swings,         take_inertias, note_supply, ease,  store};
