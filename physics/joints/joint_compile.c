// From a joint as the game set it to the constraint that the solver reads.
#include "physics/joints/joint_edits.h"

static const carom_limit LOCKED = {true, 0, 0};

// Returns the axis's features.
static uint32_t compile_axis(axis_settings settings, joint_axis *axis) {
    uint32_t features = 0;
    *axis = (joint_axis){.lower = -NO_BOUND, .upper = NO_BOUND};
    if (settings.limit.enabled) {
        features |= FEATURE_LIMIT;
        if (settings.limit.lower > -CAROM_UNLIMITED) axis->lower = settings.limit.lower;
        if (settings.limit.upper < CAROM_UNLIMITED) axis->upper = settings.limit.upper;
    }
    if (settings.motor.enabled) {
        features |= FEATURE_MOTOR;
        axis->speed = settings.motor.speed;
        axis->max_force = settings.motor.max_force;
    }
    if (settings.spring.enabled) {
        features |= FEATURE_SPRING;
        axis->hertz = settings.spring.hertz;
        axis->damping_ratio = settings.spring.damping_ratio;
        axis->target = settings.spring.target;
    }
    return features;
}

// A tether's point with no hertz seeks a velocity, so a spring that has none is given no force either.
static void compile_tether(axis_settings linear, axis_settings angular, joint_constraint *constraint) {
    bool slack = linear.spring.enabled && linear.spring.hertz == 0;
    constraint->linear.cap = slack ? 0 : linear.motor.max_force;
    constraint->angular.cap = angular.motor.max_force;
    constraint->angular.speed = angular.motor.speed;
}

static joint_kind solver_kind(const joint_record *record) {
    const axis_settings *linear = &record->axes[CAROM_LINEAR];
    switch (record->kind) {
    // A rod of no length has no direction, and is a pin.
    case CAROM_DISTANCE: return linear->limit.enabled && linear->limit.upper == 0 ? JOINT_HINGE : JOINT_DISTANCE;
    case CAROM_SLIDER: return JOINT_SLIDER;
    case CAROM_WHEEL: return JOINT_WHEEL;
    case CAROM_WELD: return linear->spring.enabled ? JOINT_TETHER : JOINT_HINGE;
    case CAROM_DRIVE: return JOINT_TETHER;
    case CAROM_GEAR:
    case CAROM_RATCHET: return JOINT_GEAR;
    case CAROM_PULLEY: return JOINT_PULLEY;
    default: return JOINT_HINGE;
    }
}

// Adds what a kind implies to what the game set.
static void complete_axes(carom_joint_kind kind, const joint_constraint *constraint, axis_settings *linear,
                          axis_settings *angular) {
    switch (kind) {
    case CAROM_DISTANCE:
    case CAROM_PULLEY:
        // A rope's anchors may pass through each other.
        if (linear->limit.lower == 0) linear->limit.lower = -CAROM_UNLIMITED;
        break;
    case CAROM_SLIDER: angular->limit = LOCKED; break;
    case CAROM_WELD:
        if (!angular->spring.enabled) angular->limit = LOCKED;
        linear->motor.max_force = angular->motor.max_force = CAROM_UNLIMITED;
        break;
    case CAROM_DRIVE: angular->motor.enabled = !angular->spring.enabled; break;
    case CAROM_RATCHET:
        angular->limit = constraint->ratchet.sense > 0 ? (carom_limit){true, 0, CAROM_UNLIMITED}
                                                       : (carom_limit){true, -CAROM_UNLIMITED, 0};
        break;
    default: break;
    }
}

void crm_compile_joint(const joint_record *record, joint_constraint *constraint) {
    axis_settings linear = record->axes[CAROM_LINEAR];
    axis_settings angular = record->axes[CAROM_ANGULAR];
    complete_axes(record->kind, constraint, &linear, &angular);
    constraint->kind = solver_kind(record);
    constraint->features &= FEATURE_BREAKABLE | FEATURE_OVERLOADED | ROLE_FEATURES_OF_A |
                            ROLE_FEATURES_OF_A << B_ROLE_SHIFT | SPLIT_FEATURES;
    // A ratchet and a pulley keep their own numbers in the place of an axis.
    if (record->kind != CAROM_PULLEY) constraint->features |= compile_axis(angular, &constraint->angular);
    constraint->features |= record->kind == CAROM_RATCHET
                                ? FEATURE_RATCHET
                                : compile_axis(linear, &constraint->linear) << LINEAR_FEATURE_SHIFT;
    // A rod that has become a pin has no axis for its limit or its spring to act along.
    if (constraint->kind == JOINT_HINGE) constraint->features &= ~((uint32_t)AXIS_FEATURES << LINEAR_FEATURE_SHIFT);
    if (constraint->kind == JOINT_TETHER) compile_tether(linear, angular, constraint);
    // The solver skips an axis only when a whole batch can, and must get the same either way.
    if (!(constraint->features & AXIS_FEATURES)) constraint->torque = 0;
}
