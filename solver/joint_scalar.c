#include "solver/joint_scalar.h"

#include "solver/joint_passes.h"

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
        catch_up(batch, total_impulse(kind, batch), &v);
    }
    scatter_pair(batch, rows.velocities, v);
}

void crm_hold_joints(joint_kind kind, void *batches, uint32_t count, solver_rows rows, const substep *timing) {
    relax_batches(kind, batches, count, rows, timing, false);
}

static bool is_stopped(const axis_batch *axis, uint32_t features) {
    return (features & FEATURE_LIMIT) && axis->stop != 0 && !is_locked(axis);
}

bool crm_is_stopped_lever(const void *memory) {
    const joint_batch *batch = memory;
    return (is_stopped(&batch->angular, angular_features(batch)) ||
            is_stopped(&batch->linear, linear_features(batch))) &&
           is_lever(batch, wide_splat_bits(batch->features));
}
