// A limit, a motor and a spring along one axis, solved together in closed form. Part of joint_passes.h.
#pragma once
#include "solver/joint_prepare.h"

// A joint this close to a bound is at it, in radians or in length units.
//
// That far past a stop, the stop is rigid and mends nothing, so no load can move a joint that has come to rest on it.
// Farther in, it is a spring like the other constraints. It cannot be rigid and mend as well: under a load that one
// pass does not converge, the two together would shake it ever harder.
#define AT_BOUND 0.001F

// A spring is stiffened no further than this many radians of its swing in a sub-step. Beyond about 1, one pass over a
// web of springs is unstable.
#define MOST_SPRING_PHASE 0.8F
// A damper this strong is as good as rigid.
#define MOST_DAMPING_RATIO 1e6F

// A link that is so many times heavier than the other body is as good a base for a lever as the level is.
#define FIRM_MASS_RATIO 8.0F

// What an axis moves.
typedef struct axis_load {
    wide spring_mass; // sets a spring's stiffness. It must not vary with the pose, or the spring would gain energy
    wide most_inverse_mass; // that the axis can have
    wide hard_depth;        // how far past a stop it is rigid; see AT_BOUND
} axis_load;

// Where an axis is.
typedef struct axis_state {
    wide position, speed, inverse_mass, mass;
} axis_state;

FORCE_INLINE uint32_t angular_features(const joint_batch *batch) { return batch->features & AXIS_FEATURES; }
FORCE_INLINE uint32_t linear_features(const joint_batch *batch) {
    return batch->features >> LINEAR_FEATURE_SHIFT & AXIS_FEATURES;
}

// The force is taken where the spring will be after a share of the sub-step. None of it is symplectic Euler, which
// keeps energy; all of it is implicit Euler, which is stable at any stiffness. The share grows with the stiffness soon
// enough for a body on dozens of springs to stay stable.
FORCE_INLINE wide_spring make_spring(wide hertz, wide damping_ratio, axis_load load, const substep *timing) {
    wide phase = wide_min(wide_mul(hertz, wide_splat(2 * PI * timing->h)), wide_splat(MOST_SPRING_PHASE));
    wide elastic = wide_mul(load.spring_mass, wide_square(phase));
    wide share = wide_min(wide_mul(wide_add(elastic, elastic), load.most_inverse_mass), wide_splat(1));
    wide ratio = wide_min(damping_ratio, wide_splat(MOST_DAMPING_RATIO));
    wide viscous = wide_mul(wide_mul(load.spring_mass, phase), wide_add(ratio, ratio));
    return (wide_spring){wide_mul(elastic, wide_splat(timing->inverse_h)), wide_add_product(viscous, share, elastic)};
}

FORCE_INLINE wide_mask is_locked(const axis_batch *axis) { return wide_equal(axis->lower, axis->upper); }

// The other joints are parts of chains.
FORCE_INLINE wide_mask is_lever(const joint_batch *batch, wide features) {
    const wide a = lightness(batch->inverse_mass.a);
    const wide b = lightness(batch->inverse_mass.b);
    const wide ratio = wide_splat(FIRM_MASS_RATIO);
    const wide_mask by_a = mask_and(wide_has_bits(features, FEATURE_A_IS_LINK), wide_greater(wide_mul(ratio, a), b));
    const wide_mask by_b = mask_and(wide_has_bits(features, FEATURE_B_IS_LINK), wide_greater(wide_mul(ratio, b), a));
    return mask_not(mask_or(by_a, by_b));
}

// `depth` for a lever, and zero for a joint in a chain: rigid stops in a row keep each other ringing.
FORCE_INLINE wide hard_depth_of(const joint_batch *batch, const joint_lanes *lanes, float depth) {
    return wide_keep(is_lever(batch, GATHER_JOINTS(lanes, kind).y), wide_splat(depth));
}

// Reads the joint_axis at `offset` in each joint. Bounds are measured from `limit_origin`, and the target from
// `spring_origin`.
FORCE_INLINE void prepare_axis(axis_batch *axis, const joint_lanes *lanes, size_t offset, uint32_t features,
                               wide limit_origin, wide spring_origin, axis_load load) {
    const substep *timing = lanes->timing;
    wide_row row = wide_gather(lanes->joints, offset);
    axis->lower = wide_sub(row.x, limit_origin);
    axis->upper = wide_sub(row.y, limit_origin);
    axis->speed = row.z;
    axis->max_impulse = wide_mul(row.w, wide_splat(timing->h));
    axis->stop = wide_zero();
    axis->hard_depth = wide_keep(mask_not(is_locked(axis)), load.hard_depth);
    if (features & FEATURE_SPRING) {
        row = wide_gather(lanes->joints, offset + offsetof(joint_axis, hertz));
        axis->spring = make_spring(row.x, row.y, load, timing);
        axis->target = wide_sub(row.z, spring_origin);
        axis->spring_impulse = wide_zero();
    }
}

// An impact takes no time, so a bound that is within `tolerance` comes up to the joint, and the others are out of
// reach. A lock stays one, however far it has been strained.
FORCE_INLINE void close_near_bounds(axis_batch *axis, wide position, float tolerance) {
    wide_mask at_lower = mask_or(is_locked(axis), wide_less(wide_sub(position, axis->lower), wide_splat(tolerance)));
    wide_mask at_upper = mask_or(is_locked(axis), wide_less(wide_sub(axis->upper, position), wide_splat(tolerance)));
    axis->lower = wide_select(at_lower, position, axis->lower);
    axis->upper = wide_select(at_upper, position, axis->upper);
}

// Brings the bounds to within a mendable error of a joint that is far outside them.
FORCE_INLINE void defer_far_bounds(axis_batch *axis, wide position, const substep *timing, float unit) {
    wide error = wide_sub(position, wide_clamp(position, axis->lower, axis->upper));
    wide shift = deferred_error(error, timing, unit);
    axis->lower = wide_add(axis->lower, shift);
    axis->upper = wide_add(axis->upper, shift);
}

// Drops a ratchet's pawl behind the last tooth that it has passed, and returns its angle from that tooth.
static inline double advance_ratchet(joint_ratchet *ratchet, double angle) {
    double sense = ratchet->sense;
    double pitch = ratchet->pitch;
    double tooth = pitch > 0 ? floor(sense * angle / pitch) * pitch : sense * angle;
    if (tooth > ratchet->pawl) ratchet->pawl = tooth;
    return angle - sense * ratchet->pawl;
}

FORCE_INLINE void prepare_angular_axis(joint_batch *batch, const joint_lanes *lanes, wide inertia,
                                       wide inverse_inertia) {
    float angles[LANES], limit_angles[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        const joint_constraint *joint = lanes->joints[lane];
        double angle = joint_angle(joint, lanes->poses_a[lane], lanes->poses_b[lane]);
        angles[lane] = (float)angle;
        if (joint->features & FEATURE_RATCHET) angle = advance_ratchet(&batch->joints[lane]->ratchet, angle);
        limit_angles[lane] = (float)angle;
    }
    batch->angle = wide_zero();
    prepare_axis(&batch->angular, lanes, offsetof(joint_constraint, angular), angular_features(batch),
                 wide_load(limit_angles), wide_load(angles),
                 (axis_load){inertia, inverse_inertia, hard_depth_of(batch, lanes, AT_BOUND)});
    if (lanes->impact)
        close_near_bounds(&batch->angular, wide_zero(), AT_BOUND);
    else
        defer_far_bounds(&batch->angular, wide_zero(), lanes->timing, 1);
}

// The impulse of the motor and the spring, given the speed that the axis would have with no impulse at all. A spring
// acts once in a sub-step, so `relax` leaves its part alone.
FORCE_INLINE wide driving_impulse(axis_batch *axis, uint32_t features, axis_state state, wide free_speed, bool relax) {
    wide needed = wide_mul(state.mass, wide_sub(axis->speed, free_speed));
    wide max_impulse = features & FEATURE_MOTOR ? axis->max_impulse : wide_zero();
    if (!(features & FEATURE_SPRING)) return wide_cap(needed, max_impulse);
    if (relax) return wide_add(axis->spring_impulse, wide_cap(wide_sub(needed, axis->spring_impulse), max_impulse));

    wide damping = axis->spring.damping;
    wide pull = wide_mul(axis->spring.stiffness, wide_sub(axis->target, state.position));
    wide motor = wide_cap(wide_sub(needed, wide_sub_product(pull, damping, axis->speed)), max_impulse);
    wide driven_speed = wide_add_product(free_speed, state.inverse_mass, motor);
    axis->spring_impulse = wide_div(wide_sub_product(pull, damping, driven_speed),
                                    wide_add_product(wide_splat(1), damping, state.inverse_mass));
    return wide_add(axis->spring_impulse, motor);
}

// One bound of a limit, with signs such that positive is away from it.
typedef struct bound_state {
    wide room, free_speed;
    wide impulse, stop;
} bound_state;

// The least impulse that the axis may have. With room left, the joint may close just that much in the sub-step. But
// `relax` slows no joint that has yet to meet its stop, since it would be too slow for whatever it hits on the way.
FORCE_INLINE wide least_impulse(const axis_batch *axis, bound_state bound, wide mass, const substep *timing,
                                bool relax) {
    wide_mask met = mask_or(wide_less_equal(bound.room, wide_zero()), is_locked(axis));
    wide allowed = wide_keep(mask_not(met), wide_mul(bound.room, wide_splat(timing->inverse_h)));
    wide excess = wide_mul(mass, wide_add(bound.free_speed, allowed));
    if (!relax) {
        wide error = wide_add(bound.room, axis->hard_depth);
        wide yield = wide_add_product(wide_mul(wide_mul(mass, error), wide_splat(timing->joint.bias_rate)),
                                      bound.impulse, wide_splat(timing->joint.impulse_scale));
        excess = wide_add(excess, wide_keep(mask_or(wide_less_equal(error, wide_zero()), is_locked(axis)), yield));
    }
    wide_mask acts =
        relax ? mask_or(met, wide_greater(bound.stop, wide_zero())) : wide_less(bound.room, wide_splat(NO_BOUND / 2));
    return wide_negate(wide_select(acts, excess, wide_splat(FLT_MAX)));
}

// An axis moves the joint without disturbing its rigid rows, and unless it has hard stops it is measured that way too.
// Measured as it stands, it would answer a load on those rows while they gave no answer to it, and a chain of such
// joints would flutter ever harder.
FORCE_INLINE wide_mask is_measured_apart(const axis_batch *axis) { return wide_equal(axis->hard_depth, wide_zero()); }

// Takes out of an axis's state a `share` of how far a rigid row has given, and how fast.
FORCE_INLINE axis_state apart_from(const axis_batch *axis, axis_state state, axis_state rigid, wide share) {
    share = wide_keep(is_measured_apart(axis), share);
    state.position = wide_sub_product(state.position, share, rigid.position);
    state.speed = wide_sub_product(state.speed, share, rigid.speed);
    return state;
}

// Whether the joint rests on the rigid part of a stop.
FORCE_INLINE wide_mask is_at_hard_stop(const axis_batch *axis, wide position) {
    wide room = wide_min(wide_sub(position, axis->lower), wide_sub(axis->upper, position));
    return wide_less(wide_abs(room), axis->hard_depth);
}

// Sets the axis's impulse afresh, and returns the change. The limit has the last word, and bounds the sum of all three,
// so no motor is strong enough to push through it and none winds up against it.
FORCE_INLINE wide solve_axis(axis_batch *axis, uint32_t features, axis_state state, const substep *timing, bool relax) {
    wide before = axis->impulse;
    wide free_speed = wide_sub_product(state.speed, state.inverse_mass, before);
    wide driving = driving_impulse(axis, features, state, free_speed, relax);
    wide impulse = driving;
    if (features & FEATURE_LIMIT) {
        bound_state lower = {wide_sub(state.position, axis->lower), free_speed, before, axis->stop};
        bound_state upper = {wide_sub(axis->upper, state.position), wide_negate(free_speed), wide_negate(before),
                             wide_negate(axis->stop)};
        impulse = wide_clamp(driving, least_impulse(axis, lower, state.mass, timing, relax),
                             wide_negate(least_impulse(axis, upper, state.mass, timing, relax)));
        if (!relax) axis->stop = wide_sub(impulse, driving);
    }
    axis->impulse = impulse;
    return wide_sub(impulse, before);
}
