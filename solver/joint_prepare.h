// Filling the part of a batch that every kind of joint has. Part of joint_passes.h.
#pragma once
#include "solver/joint_batch.h"

static const joint_constraint empty_joint = {.ratio = 1};
static const body_pose empty_pose = {.rotation = {1, 0}};

// A row of each lane's joint, starting at `member`.
#define GATHER_JOINTS(lanes, member) wide_gather((lanes)->joints, offsetof(joint_constraint, member))

FORCE_INLINE void take_jobs(joint_batch *batch, joint_lanes *lanes, const joint_job *jobs) {
    uint32_t features = 0;
    for (size_t lane = 0; lane < LANES; lane++) {
        const joint_job *job = &jobs[lane];
        const joint_constraint *joint = job->joint ? job->joint : &empty_joint;
        lanes->joints[lane] = joint;
        lanes->poses_a[lane] = job->joint ? job->pose_a : &empty_pose;
        lanes->poses_b[lane] = job->joint ? job->pose_b : &empty_pose;
        batch->joints[lane] = job->joint;
        batch->offsets_a[lane] = job->a * (uint32_t)sizeof(body_row);
        batch->offsets_b[lane] = job->b * (uint32_t)sizeof(body_row);
        features |= joint->features;
    }
    uint32_t need_time = (FEATURE_MOTOR | FEATURE_SPRING) * (1U + (1U << LINEAR_FEATURE_SHIFT));
    batch->features = lanes->impact ? features & ~need_time : features;
}

// Returns the share of the new inverse mass that is true.
FORCE_INLINE wide split_mass(wide_body *inverse_mass, const joint_lanes *lanes, uint32_t side) {
    float splits[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        splits[lane] = split_of_side(((const joint_constraint *)lanes->joints[lane])->features, side);
    const wide split = wide_load(splits);
    *inverse_mass = (wide_body){wide2_scale(inverse_mass->linear, split), wide_mul(inverse_mass->angular, split)};
    return wide_div(wide_splat(1), split);
}

// A pose's rotation in x and y, and its local centre in z and w.
FORCE_INLINE wide_row gather_orientations(const void *const *poses) {
    return wide_gather(poses, offsetof(body_pose, rotation));
}

FORCE_INLINE wide_vec2 arm_to(const void *const *poses, wide_vec2 anchor) {
    wide_row pose = gather_orientations(poses);
    return wide2_rotate((wide_vec2){pose.x, pose.y}, wide2_sub(anchor, (wide_vec2){pose.z, pose.w}));
}

// A vector for each lane, where scalar code can reach it.
typedef struct lane_vectors {
    float x[LANES], y[LANES];
} lane_vectors;

FORCE_INLINE void spill_vectors(lane_vectors *to, wide_vec2 a) {
    wide_store(to->x, a.x);
    wide_store(to->y, a.y);
}
FORCE_INLINE wide_vec2 load_vectors(const lane_vectors *from) {
    return (wide_vec2){wide_load(from->x), wide_load(from->y)};
}
FORCE_INLINE void set_lane(lane_vectors *to, size_t lane, vec2 a) {
    to->x[lane] = a.x;
    to->y[lane] = a.y;
}

// In doubles, since an anchor on the ground may have an arm of many kilometres.
FORCE_INLINE dvec2 lane_anchor(const void *const *poses, const lane_vectors *arms, size_t lane) {
    return displace(((const body_pose *)poses[lane])->center, (vec2){arms->x[lane], arms->y[lane]});
}

FORCE_INLINE void place_anchors(joint_batch *batch, const joint_lanes *lanes) {
    wide_row anchors = GATHER_JOINTS(lanes, anchor_a);
    wide_vec2 arm_a = arm_to(lanes->poses_a, (wide_vec2){anchors.x, anchors.y});
    wide_vec2 arm_b = arm_to(lanes->poses_b, (wide_vec2){anchors.z, anchors.w});
    lane_vectors arms_a, arms_b, gaps;
    spill_vectors(&arms_a, arm_a);
    spill_vectors(&arms_b, arm_b);
    for (size_t lane = 0; lane < LANES; lane++)
        set_lane(&gaps, lane,
                 difference(lane_anchor(lanes->poses_b, &arms_b, lane), lane_anchor(lanes->poses_a, &arms_a, lane)));
    batch->now = batch->start = (anchor_layout){arm_a, arm_b, load_vectors(&gaps)};
}

// The largest error that a joint heeds in full. `unit` is the length unit, or 1 for an angle.
FORCE_INLINE wide mendable_error(const substep *timing, float unit) {
    return wide_splat(timing->mending_speed * unit / timing->joint.bias_rate);
}

// The part of an error, of either sign, that is left for later steps.
FORCE_INLINE wide deferred_error(wide error, const substep *timing, float unit) {
    return wide_keep(wide_less(wide_abs(error), wide_splat(HOPELESS_SIZE * unit)),
                     wide_sub(error, wide_cap(error, mendable_error(timing, unit))));
}

FORCE_INLINE void credit_locked_axes(joint_batch *batch, const substep *timing) {
    const wide_pair *inverse = &batch->inverse_mass;
    wide_vec2 sum = wide2_add(inverse->a.linear, inverse->b.linear);
    wide free_axis = wide_max(sum.x, sum.y);
    // With both axes locked only turning is left. An arm of one length unit keeps the rounding in an arm that should be
    // zero from jamming it.
    wide turning = wide_add_product(arms_lightness(batch), wide_add(inverse->a.angular, inverse->b.angular),
                                    wide_splat(square(timing->length_unit)));
    wide credit =
        wide_mul(wide_select(wide_greater(free_axis, wide_zero()), free_axis, turning), wide_splat(LOCKED_SHARE));
    batch->locked_credit = (wide_vec2){wide_keep(wide_equal(sum.x, wide_zero()), credit),
                                       wide_keep(wide_equal(sum.y, wide_zero()), credit)};
}

// The impulse on b that the last step's force and torque would give in a sub-step.
FORCE_INLINE wide_body carried_impulse(const joint_lanes *lanes) {
    wide_row load = GATHER_JOINTS(lanes, force);
    wide h = wide_splat(lanes->impact ? 0 : lanes->timing->h);
    return (wide_body){wide2_scale((wide_vec2){load.x, load.y}, h), wide_mul(load.z, h)};
}

// Each joint's `vector`, in world space.
FORCE_INLINE wide_vec2 world_vector(const joint_lanes *lanes) {
    wide_row pose = gather_orientations(lanes->poses_a);
    wide_row row = GATHER_JOINTS(lanes, vector);
    return wide2_rotate((wide_vec2){pose.x, pose.y}, (wide_vec2){row.x, row.y});
}
