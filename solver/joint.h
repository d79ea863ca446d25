// Joint constraints, solved a vector at a time in batches of one kind.
#pragma once
#include "base/cpu.h"
#include "solver/integrator.h"
#include "solver/rows.h"

// How a joint is solved. Several kinds of the API share one of these.
typedef enum joint_kind {
    JOINT_HINGE,    // a rigid point, and an angular axis
    JOINT_TETHER,   // a sprung or driven point, and an angular axis, each under a cap
    JOINT_SLIDER,   // a line with a linear axis, and no turning
    JOINT_WHEEL,    // a line with a linear axis, and an angular axis
    JOINT_DISTANCE, // a linear axis from anchor to anchor
    JOINT_PULLEY,   // a linear axis along a rope
    JOINT_GEAR,     // an angular axis
    JOINT_KIND_COUNT
} joint_kind;

// What acts along an axis. A joint's `features` has these for its angular axis, and shifted for its linear one.
enum joint_feature {
    FEATURE_LIMIT = 1,
    FEATURE_MOTOR = 2,
    FEATURE_SPRING = 4,
    AXIS_FEATURES = 7,
    LINEAR_FEATURE_SHIFT = 3,
    FEATURE_RATCHET = 64,
    FEATURE_BREAKABLE = 128,
    FEATURE_OVERLOADED = 256, // `relax` has found it past a break threshold, and it holds nothing
    FEATURE_A_IS_LINK = 512,  // that body is jointed to some third one too
    FEATURE_A_IS_HUB = 1024,  // it is a link with three joints or more
    FEATURE_A_IS_BUSY = 2048, // it has five or more
    ROLE_FEATURES_OF_A = FEATURE_A_IS_LINK | FEATURE_A_IS_HUB | FEATURE_A_IS_BUSY,
    B_ROLE_SHIFT = 3,
    FEATURE_B_IS_LINK = FEATURE_A_IS_LINK << B_ROLE_SHIFT,
    FEATURE_B_IS_HUB = FEATURE_A_IS_HUB << B_ROLE_SHIFT,
    FEATURE_LONG_ARM = 32768, // of a batch only: see joint_swing.h
    SPLIT_SHIFT = 16,         // above it, a byte for each side: see split_of_side
};

// Stands for a bound that is not there.
#define NO_BOUND 1e30F

// Length units or radians. No allowance is made for an error or an arm this large, so that its body is lost and
// reported, rather than left to drag at its neighbours for hours.
#define HOPELESS_SIZE 1e5F

// One axis, in two rows of 16 bytes. What is switched off has values that do nothing.
typedef struct joint_axis {
    float lower, upper, speed, max_force;
    float hertz, damping_ratio, target;
    float cap; // of a tether: the most that all of these may give together
} joint_axis;

// Its axis has one bound, at zero, which stands for the last tooth passed.
typedef struct joint_ratchet {
    double pawl; // that tooth's angle, times `sense`
    float pitch;
    float sense; // 1 if the angle may grow, and -1 if it may fall
} joint_ratchet;

// A joint's settings and its forces from step to step, in rows of 16 bytes of which a plain hinge needs three. Forces,
// not impulses, carry over, so that steps and sub-steps may change length.
typedef struct joint_constraint {
    vec2 anchor_a, anchor_b; // in each body's frame
    vec2 force;              // on b's anchor, in world space
    float torque;            // on b
    float ratio;             // of a gear or a pulley; otherwise 1
    joint_kind kind;
    uint32_t features;
    double reference_angle; // see joint_angle
    union {
        joint_axis angular;
        dvec2 pulleys[2];
    };
    union {
        joint_axis linear;
        joint_ratchet ratchet;
    };
    vec2 vector; // in a's frame: a line's direction, or a tether's velocity
    float break_force, break_torque;
} joint_constraint;

#define SPLIT_FEATURES (UINT32_MAX << SPLIT_SHIFT)

// How many times lighter than it is a joint takes its body a or b to be. The byte is cut from a float, and has eight
// steps to each doubling.
enum { SPLIT_PRECISION = 20 };

static inline float split_of_side(uint32_t features, uint32_t side) {
    return float_of_bits(bits_of_float(1) + ((features >> (SPLIT_SHIFT + 8 * side) & UINT8_MAX) << SPLIT_PRECISION));
}

// `split` is 1 or more.
static inline void set_split(joint_constraint *joint, uint32_t side, float split) {
    const uint32_t shift = SPLIT_SHIFT + 8 * side;
    const uint32_t steps = min_index((bits_of_float(split) - bits_of_float(1)) >> SPLIT_PRECISION, UINT8_MAX);
    joint->features = (joint->features & ~((uint32_t)UINT8_MAX << shift)) | steps << shift;
}

// Where a body is.
typedef struct body_pose {
    dvec2 center;
    double angle; // counts whole turns
    rotation rotation;
    vec2 local_center; // the centre of mass in the body's frame
} body_pose;

// How many radians of b one of a's is worth.
static inline double turning_ratio(const joint_constraint *joint) {
    return joint->kind == JOINT_GEAR ? (double)joint->ratio : 1;
}

// A joint's angular position, in whole turns.
static inline double joint_angle(const joint_constraint *joint, const body_pose *a, const body_pose *b) {
    return b->angle - turning_ratio(joint) * a->angle - joint->reference_angle;
}

// Joints keep either all of a step's forces or none. With none they give no loads, and cannot break.
static inline bool trusts_joints(const substep *timing) { return timing->trust > 0.25F; }

// One lane of a batch. A NULL joint marks an empty lane, whose rows are valid all the same.
typedef struct joint_job {
    joint_constraint *joint;
    const body_pose *pose_a, *pose_b;
    uint32_t a, b; // rows
} joint_job;

typedef void joint_pass(joint_kind kind, void *batches, uint32_t count, solver_rows rows, const substep *timing);

// Each function but `prepare` takes a run of batches of one kind. No two lanes of a call share a row, but for the row
// that the empty lanes use.
//
// Only the first sub-step calls `warm_start`. In each later one the integrator repeats every body's change of velocity
// from the sub-step before, which applies the same impulses along the directions that they had then. `solve` makes up
// the difference to their new directions.
typedef struct joint_kernels {
    uint32_t lanes;
    uint32_t batch_size; // bytes; the same for every kind. A batch is aligned like a vector
    // Fills one batch from `lanes` jobs. For an impact, which takes no time, impulses start from zero, motors and
    // springs do nothing, a limit acts only if the joint is at it, and only crm_hold_joints is then called.
    // Returns whether any lane has an arm that is long enough to need `watch_swings`.
    bool (*prepare)(joint_kind kind, void *batch, const joint_job *jobs, solver_rows rows, const substep *timing,
                    bool impact);
    joint_pass *warm_start;
    // Softly, correcting errors of position. It may be called several times in a row to iterate.
    joint_pass *solve;
    // After the bodies have moved: without the correction.
    joint_pass *relax;
    // These three come just before `solve`: see joint_swing.h. The first returns false only if the second, which raises
    // the inertias of rows, has nothing to do. The third tells the batches of those.
    bool (*watch_swings)(joint_kind kind, const void *batches, uint32_t count);
    void (*slow_swings)(joint_kind kind, const void *batches, uint32_t count, solver_rows rows,
                        const substep_forces *forces);
    void (*take_inertias)(joint_kind kind, void *batches, uint32_t count, solver_rows rows);
    // Adds the work that each joint's motors and springs have just done, if any, to the `spare` of both rows' motions.
    void (*note_supply)(joint_kind kind, const void *batches, uint32_t count, solver_rows rows);
    // After crm_take_back_rebounds: scales each joint's impulses by the lesser `spare` of its two rows' motions.
    void (*ease)(joint_kind kind, void *batches, uint32_t count, solver_rows rows);
    // Writes forces back to the joints. `loads` gets a number for each lane: the acceleration that the force of its
    // rigid constraints would give the two bodies alone.
    void (*store)(joint_kind kind, const void *batches, uint32_t count, const substep *timing, float *loads);
} joint_kernels;

DECLARE_KERNELS(joint_kernels, crm_joint_kernels);
