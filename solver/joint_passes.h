// Passes over batches of any kind of joint, at any width. The headers below hold each kind's equations.
#pragma once
#include "solver/joint_breaking.h"
#include "solver/joint_hinge.h"
#include "solver/joint_tether.h"

static void warm_start(joint_kind kind, void *memory, uint32_t count, solver_rows rows, const substep *timing) {
    (void)timing;
    joint_batch *batches = memory;
    for (uint32_t i = 0; i < count; i++) {
        wide_pair v = gather_pair(&batches[i], rows.velocities);
        if (is_point(kind))
            v = warm_start_point(&batches[i], v);
        else
            catch_up(&batches[i], total_impulse(kind, &batches[i]), &v);
        scatter_pair(&batches[i], rows.velocities, v);
    }
}

FORCE_INLINE void follow(joint_kind kind, joint_batch *batch, solver_rows rows) {
    if (kind == JOINT_HINGE)
        follow_hinge(batch, rows);
    else if (kind == JOINT_TETHER)
        follow_tether(batch, rows);
    else if (is_line(kind))
        follow_line(kind, batch, rows);
    else
        follow_single(kind, batch, rows);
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
        else if (is_line(kind))
            pass_over_line(&batches[i], rows, &local, relax);
        else
            pass_over_single(kind, &batches[i], rows, timing, relax);
    }
}

FORCE_INLINE void relax_batches(joint_kind kind, joint_batch *batches, uint32_t count, solver_rows rows,
                                const substep *timing, bool follows) {
    pass_over(kind, batches, count, rows, timing, follows, true);
    for (uint32_t i = 0; i < count; i++)
        if (batches[i].features & FEATURE_BREAKABLE) break_if_overloaded(kind, &batches[i], rows);
}
