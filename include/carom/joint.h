/// @file
/// Joints.
///
/// A joint holds a frame on body b against a frame on body a. Definitions give anchors and axes in world space, with
/// the bodies posed as they are at creation. A null `body_a` means the world, and b then collides with everything as
/// before. It is an error if the definition is NULL, if `body_b` is null, or if the two bodies are the same.
///
/// A joint has a position along each #carom_axis, and some axes take a limit, a motor or a spring:
///
/// | kind      | linear position                 | takes  | angular position            | takes         |
/// |-----------|---------------------------------|--------|-----------------------------|---------------|
/// | hinge     | the gap between the anchors     |        | b's angle less a's          | all           |
/// | distance  | the length                      | all    | the same                    |               |
/// | slider    | the travel along the axis       | all    | the same                    |               |
/// | wheel     | the travel along the axis       | all    | the same                    | all           |
/// | weld      | the gap between the anchors     | spring | the same                    | spring        |
/// | drive     | the distance to the target      | spring | b's angle less the target's | spring        |
/// | gear      | the distance between origins    |        | b's angle less ratio * a's  | all           |
/// | ratchet   | the distance between origins    |        | b's angle less a's          | motor, spring |
/// | pulley    | a's rope plus ratio * b's       | all    | the same                    |               |
/// | exclusion | the distance between origins    |        | the same                    |               |
///
/// Along the linear axis, positions are in lengths, speeds in lengths a second and loads are forces. Along the angular
/// one they are in radians, in radians a second, and torques. Angles and travel count from the pose at creation, and
/// angles count whole turns. Any edit that could change a sleeper's motion wakes it, and setting a value that is
/// already there wakes nothing.
#ifndef CAROM_JOINT_H
#define CAROM_JOINT_H

#include <carom/types.h>

/// 1e18, the largest number that the API takes. As a cap on a force, a break threshold or a stop, it is never reached.
#define CAROM_UNLIMITED 1e18F

/// The kinds of joint.
typedef enum carom_joint_kind {
    CAROM_HINGE = 0,
    CAROM_DISTANCE = 1,
    CAROM_SLIDER = 2,
    CAROM_WHEEL = 3,
    CAROM_WELD = 4,
    CAROM_DRIVE = 5,
    CAROM_GEAR = 6,
    CAROM_RATCHET = 7,
    CAROM_PULLEY = 8,
    CAROM_EXCLUSION = 9
} carom_joint_kind;

/// Hard stops on a joint's position. Equal bounds lock the axis. For one stop alone, give the other side
/// #CAROM_UNLIMITED, negated for `lower`.
typedef struct carom_limit {
    bool enabled;
    float lower, upper; ///< In lengths or radians, as the joint's position is.
} carom_limit;

/// Drives a joint at a speed, with at most a force or torque. At a speed of zero it is friction.
typedef struct carom_motor {
    bool enabled;
    float speed;     ///< In lengths or radians a second.
    float max_force; ///< A force, or for the angular axis a torque.
} carom_motor;

/// Pulls a joint toward a position. Its stiffness follows the mass that it moves, so that the two bodies, were they
/// joined to nothing else, would swing at `hertz`.
typedef struct carom_spring {
    bool enabled;
    float hertz;         ///< Zero or more; at zero it does nothing. Above 30 it may act as 30.
    float damping_ratio; ///< Zero or more; 1 settles soonest without overshoot.
    float target;        ///< The position at rest. Zero for the linear spring of a weld or a drive.
} carom_spring;

/// How fast a drive moves b against a, and how hard it may push.
typedef struct carom_drive {
    carom_vec2 velocity;         ///< Of the anchor, in a's frame, in lengths a second.
    float angular_velocity;      ///< In radians a second.
    float max_force, max_torque; ///< They cap the springs too. Zero leaves an axis free.
} carom_drive;

/// @name Hinge
/// @{

/// A pin about which two bodies turn.
typedef struct carom_hinge_def {
    uint32_t size;                   ///< Set by carom_hinge_defaults().
    carom_body body_a, body_b;       ///< Null.
    bool collide_connected;          ///< false: the two bodies do not collide.
    carom_vec2 anchor;               ///< (0, 0), in world space.
    float initial_angle;             ///< 0. What its angle reads at creation, in radians, to rebuild a bent ragdoll.
    carom_limit limit;               ///< Not enabled.
    carom_motor motor;               ///< Not enabled.
    carom_spring spring;             ///< Not enabled.
    float break_force, break_torque; ///< #CAROM_UNLIMITED. See carom_joint_break_threshold().
    uint64_t user_data;              ///< 0. The game's own.
} carom_hinge_def;

/// Fills the first `size` bytes of a definition with the defaults. For bindings; C callers use carom_hinge_defaults().
/// Threads: any.
CAROM_API void carom_hinge_def_init(carom_hinge_def *def, size_t size);

/// The default definition. Threads: any.
static inline carom_hinge_def carom_hinge_defaults(void) {
    carom_hinge_def def;
    carom_hinge_def_init(&def, sizeof def);
    return def;
}

/// Makes a hinge. Threads: exclusive.
CAROM_API carom_joint carom_hinge_create(carom_world *world, const carom_hinge_def *def);

/// @}
/// @name Distance
/// @{

/// A rod, a rope or a spring between two anchors. A rope is a limit from zero to its length. With no limit, motor or
/// spring it is a rod: it is given a limit with both bounds at its present length, which must be disabled before a
/// motor or a spring can move it. A spring's `target` is its length at rest, so one that is left at zero draws the
/// anchors together.
typedef struct carom_distance_def {
    uint32_t size;                   ///< Set by carom_distance_defaults().
    carom_body body_a, body_b;       ///< Null.
    bool collide_connected;          ///< true: the two bodies still collide.
    carom_vec2 anchor_a, anchor_b;   ///< (0, 0), in world space.
    carom_limit limit;               ///< Not enabled.
    carom_motor motor;               ///< Not enabled.
    carom_spring spring;             ///< Not enabled.
    float break_force, break_torque; ///< #CAROM_UNLIMITED. See carom_joint_break_threshold().
    uint64_t user_data;              ///< 0. The game's own.
} carom_distance_def;

/// Fills the first `size` bytes of a definition with the defaults. For bindings; C callers use
/// carom_distance_defaults(). Threads: any.
CAROM_API void carom_distance_def_init(carom_distance_def *def, size_t size);

/// The default definition. Threads: any.
static inline carom_distance_def carom_distance_defaults(void) {
    carom_distance_def def;
    carom_distance_def_init(&def, sizeof def);
    return def;
}

/// Makes a distance joint. Threads: exclusive.
CAROM_API carom_joint carom_distance_create(carom_world *world, const carom_distance_def *def);

/// @}
/// @name Slider
/// @{

/// Lets b move along an axis of a, without turning.
typedef struct carom_slider_def {
    uint32_t size;                   ///< Set by carom_slider_defaults().
    carom_body body_a, body_b;       ///< Null.
    bool collide_connected;          ///< false: the two bodies do not collide.
    carom_vec2 anchor;               ///< (0, 0), in world space.
    carom_vec2 axis;                 ///< (1, 0), in world space; of any length but zero. It turns with a.
    carom_limit limit;               ///< Not enabled.
    carom_motor motor;               ///< Not enabled.
    carom_spring spring;             ///< Not enabled.
    float break_force, break_torque; ///< #CAROM_UNLIMITED. See carom_joint_break_threshold().
    uint64_t user_data;              ///< 0. The game's own.
} carom_slider_def;

/// Fills the first `size` bytes of a definition with the defaults. For bindings; C callers use carom_slider_defaults().
/// Threads: any.
CAROM_API void carom_slider_def_init(carom_slider_def *def, size_t size);

/// The default definition. Threads: any.
static inline carom_slider_def carom_slider_defaults(void) {
    carom_slider_def def;
    carom_slider_def_init(&def, sizeof def);
    return def;
}

/// Makes a slider. Threads: exclusive.
CAROM_API carom_joint carom_slider_create(carom_world *world, const carom_slider_def *def);

/// @}
/// @name Wheel
/// @{

/// Lets b turn, and move along an axis of a: a wheel on its suspension.
typedef struct carom_wheel_def {
    uint32_t size;                   ///< Set by carom_wheel_defaults().
    carom_body body_a, body_b;       ///< Null.
    bool collide_connected;          ///< false: the two bodies do not collide.
    carom_vec2 anchor;               ///< (0, 0), in world space: the axle.
    carom_vec2 axis;                 ///< (0, 1), in world space; of any length but zero. It turns with a.
    carom_limit limit;               ///< Not enabled. On the travel.
    carom_motor motor;               ///< Not enabled. On the turning.
    carom_spring spring;             ///< Enabled, at 4 Hz with a damping ratio of 0.7. On the travel.
    float break_force, break_torque; ///< #CAROM_UNLIMITED. See carom_joint_break_threshold().
    uint64_t user_data;              ///< 0. The game's own.
} carom_wheel_def;

/// Fills the first `size` bytes of a definition with the defaults. For bindings; C callers use carom_wheel_defaults().
/// Threads: any.
CAROM_API void carom_wheel_def_init(carom_wheel_def *def, size_t size);

/// The default definition. Threads: any.
static inline carom_wheel_def carom_wheel_defaults(void) {
    carom_wheel_def def;
    carom_wheel_def_init(&def, sizeof def);
    return def;
}

/// Makes a wheel joint. Threads: exclusive.
CAROM_API carom_joint carom_wheel_create(carom_world *world, const carom_wheel_def *def);

/// @}
/// @name Weld
/// @{

/// Holds two bodies together. Each axis is rigid unless its spring is enabled.
typedef struct carom_weld_def {
    uint32_t size;                   ///< Set by carom_weld_defaults().
    carom_body body_a, body_b;       ///< Null.
    bool collide_connected;          ///< false: the two bodies do not collide.
    carom_vec2 anchor;               ///< (0, 0), in world space.
    carom_spring linear_spring;      ///< Not enabled.
    carom_spring angular_spring;     ///< Not enabled.
    float break_force, break_torque; ///< #CAROM_UNLIMITED. See carom_joint_break_threshold().
    uint64_t user_data;              ///< 0. The game's own.
} carom_weld_def;

/// Fills the first `size` bytes of a definition with the defaults. For bindings; C callers use carom_weld_defaults().
/// Threads: any.
CAROM_API void carom_weld_def_init(carom_weld_def *def, size_t size);

/// The default definition. Threads: any.
static inline carom_weld_def carom_weld_defaults(void) {
    carom_weld_def def;
    carom_weld_def_init(&def, sizeof def);
    return def;
}

/// Makes a weld. Threads: exclusive.
CAROM_API carom_joint carom_weld_create(carom_world *world, const carom_weld_def *def);

/// @}
/// @name Drive
/// @{

/// Moves b against a under a cap on force and on torque. An axis whose spring is enabled seeks the target pose, as for
/// dragging with a mouse; one without seeks the velocity, which at zero is top-down friction. The target starts where b
/// is.
typedef struct carom_drive_def {
    uint32_t size;                   ///< Set by carom_drive_defaults().
    carom_body body_a, body_b;       ///< Null.
    bool collide_connected;          ///< true: the two bodies still collide.
    carom_vec2 anchor;               ///< (0, 0), in world space: the point of b that is driven.
    carom_drive drive;               ///< All zero.
    carom_spring linear_spring;      ///< Not enabled.
    carom_spring angular_spring;     ///< Not enabled.
    float break_force, break_torque; ///< #CAROM_UNLIMITED. See carom_joint_break_threshold().
    uint64_t user_data;              ///< 0. The game's own.
} carom_drive_def;

/// Fills the first `size` bytes of a definition with the defaults. For bindings; C callers use carom_drive_defaults().
/// Threads: any.
CAROM_API void carom_drive_def_init(carom_drive_def *def, size_t size);

/// The default definition. Threads: any.
static inline carom_drive_def carom_drive_defaults(void) {
    carom_drive_def def;
    carom_drive_def_init(&def, sizeof def);
    return def;
}

/// Makes a drive. Threads: exclusive.
CAROM_API carom_joint carom_drive_create(carom_world *world, const carom_drive_def *def);

/// @}
/// @name Gear
/// @{

/// Makes b turn `ratio` times as fast as a. It only passes torque, so each body needs its own hinge. A limit is
/// backlash. With no limit, motor or spring it is rigid: it is given a limit with both bounds at zero.
typedef struct carom_gear_def {
    uint32_t size;                   ///< Set by carom_gear_defaults().
    carom_body body_a, body_b;       ///< Null.
    bool collide_connected;          ///< false: the two bodies do not collide.
    float ratio;                     ///< 1, as for a belt. For meshed teeth, minus a's count over b's. Not zero.
    carom_limit limit;               ///< Not enabled.
    carom_motor motor;               ///< Not enabled.
    carom_spring spring;             ///< Not enabled.
    float break_force, break_torque; ///< #CAROM_UNLIMITED. See carom_joint_break_threshold().
    uint64_t user_data;              ///< 0. The game's own.
} carom_gear_def;

/// Fills the first `size` bytes of a definition with the defaults. For bindings; C callers use carom_gear_defaults().
/// Threads: any.
CAROM_API void carom_gear_def_init(carom_gear_def *def, size_t size);

/// The default definition. Threads: any.
static inline carom_gear_def carom_gear_defaults(void) {
    carom_gear_def def;
    carom_gear_def_init(&def, sizeof def);
    return def;
}

/// Makes a gear. The size of its ratio is from 1e-6 to 1e6. Threads: exclusive.
CAROM_API carom_joint carom_gear_create(carom_world *world, const carom_gear_def *def);

/// @}
/// @name Ratchet
/// @{

/// Lets b turn one way against a, and back only as far as the last tooth. It only passes torque, so b needs its own
/// hinge.
typedef struct carom_ratchet_def {
    uint32_t size;                   ///< Set by carom_ratchet_defaults().
    carom_body body_a, body_b;       ///< Null.
    bool collide_connected;          ///< false: the two bodies do not collide.
    float pitch;                     ///< 0, which allows no way back. Radians between teeth; one is at angle zero.
    bool clockwise;                  ///< false: the angle may grow. Otherwise it may fall.
    carom_motor motor;               ///< Not enabled.
    carom_spring spring;             ///< Not enabled.
    float break_force, break_torque; ///< #CAROM_UNLIMITED. See carom_joint_break_threshold().
    uint64_t user_data;              ///< 0. The game's own.
} carom_ratchet_def;

/// Fills the first `size` bytes of a definition with the defaults. For bindings; C callers use
/// carom_ratchet_defaults(). Threads: any.
CAROM_API void carom_ratchet_def_init(carom_ratchet_def *def, size_t size);

/// The default definition. Threads: any.
static inline carom_ratchet_def carom_ratchet_defaults(void) {
    carom_ratchet_def def;
    carom_ratchet_def_init(&def, sizeof def);
    return def;
}

/// Makes a ratchet. Threads: exclusive.
CAROM_API carom_joint carom_ratchet_create(carom_world *world, const carom_ratchet_def *def);

/// @}
/// @name Pulley
/// @{

/// A rope from a, over two points fixed in the world, to b. With no limit, motor or spring it is given a limit from
/// zero to its present length, so it can go slack.
typedef struct carom_pulley_def {
    uint32_t size;                   ///< Set by carom_pulley_defaults().
    carom_body body_a, body_b;       ///< Null.
    bool collide_connected;          ///< true: the two bodies still collide.
    carom_vec2 anchor_a, anchor_b;   ///< (0, 0), in world space.
    carom_vec2 pulley_a, pulley_b;   ///< (0, 0), in world space: what each body hangs from.
    float ratio;                     ///< 1. Positive: how many times b's side counts, as in a block and tackle.
    carom_limit limit;               ///< Not enabled.
    carom_motor motor;               ///< Not enabled.
    carom_spring spring;             ///< Not enabled.
    float break_force, break_torque; ///< #CAROM_UNLIMITED. See carom_joint_break_threshold().
    uint64_t user_data;              ///< 0. The game's own.
} carom_pulley_def;

/// Fills the first `size` bytes of a definition with the defaults. For bindings; C callers use carom_pulley_defaults().
/// Threads: any.
CAROM_API void carom_pulley_def_init(carom_pulley_def *def, size_t size);

/// The default definition. Threads: any.
static inline carom_pulley_def carom_pulley_defaults(void) {
    carom_pulley_def def;
    carom_pulley_def_init(&def, sizeof def);
    return def;
}

/// Makes a pulley. Its ratio is from 1e-6 to 1e6. Threads: exclusive.
CAROM_API carom_joint carom_pulley_create(carom_world *world, const carom_pulley_def *def);

/// @}
/// @name Exclusion
/// @{

/// Keeps two bodies from colliding, and does nothing else. Neither may be null.
typedef struct carom_exclusion_def {
    uint32_t size;             ///< Set by carom_exclusion_defaults().
    carom_body body_a, body_b; ///< Null.
    uint64_t user_data;        ///< 0. The game's own.
} carom_exclusion_def;

/// Fills the first `size` bytes of a definition with the defaults. For bindings; C callers use
/// carom_exclusion_defaults(). Threads: any.
CAROM_API void carom_exclusion_def_init(carom_exclusion_def *def, size_t size);

/// The default definition. Threads: any.
static inline carom_exclusion_def carom_exclusion_defaults(void) {
    carom_exclusion_def def;
    carom_exclusion_def_init(&def, sizeof def);
    return def;
}

/// Makes an exclusion joint. Threads: exclusive.
CAROM_API carom_joint carom_exclusion_create(carom_world *world, const carom_exclusion_def *def);

/// @}
/// @name Any joint
/// @{

/// Destroys it, and wakes its bodies. Threads: exclusive.
CAROM_API carom_status carom_joint_destroy(carom_world *world, carom_joint joint);
/// Whether the handle is of a joint that this world has now. Never an error. Threads: shared.
CAROM_API bool carom_joint_exists(const carom_world *world, carom_joint joint);
/// The joints of a body, enabled or not, in the same order in every run. Threads: shared.
CAROM_API int32_t carom_body_joints(const carom_world *world, carom_body body, carom_joint *joints, int32_t capacity);
/// Its kind. Threads: shared.
CAROM_API carom_joint_kind carom_joint_kind_of(const carom_world *world, carom_joint joint);
/// Its first body, which is the world's ground if it was given as null. Threads: shared.
CAROM_API carom_body carom_joint_body_a(const carom_world *world, carom_joint joint);
/// Its second body. Threads: shared.
CAROM_API carom_body carom_joint_body_b(const carom_world *world, carom_joint joint);
/// The game's own value. Threads: shared.
CAROM_API uint64_t carom_joint_user_data(const carom_world *world, carom_joint joint);
/// Replaces the game's own value. Threads: exclusive.
CAROM_API carom_status carom_joint_set_user_data(carom_world *world, carom_joint joint, uint64_t user_data);
/// False once it has been disabled or has broken. Threads: shared.
CAROM_API bool carom_joint_enabled(const carom_world *world, carom_joint joint);
/// A disabled joint keeps its settings, but costs nothing, holds nothing and lets its bodies collide. Once enabled
/// again it does not unwind the whole turns that they have made, and a gear meshes where it is. Never allocates.
/// Threads: exclusive.
CAROM_API carom_status carom_joint_set_enabled(carom_world *world, carom_joint joint, bool enabled);
/// Whether it lets its two bodies collide while it is enabled. Always true if `body_a` was null, and always false for
/// an exclusion. Threads: shared.
CAROM_API bool carom_joint_collide_connected(const carom_world *world, carom_joint joint);
/// Takes effect at once, for contacts that the bodies already have too. They collide only if all their enabled joints
/// let them. An error if it would change a value that is fixed, as above. Threads: exclusive.
CAROM_API carom_status carom_joint_set_collide_connected(carom_world *world, carom_joint joint, bool collide_connected);

/// @}
/// @name Limits, motors and springs
/// Asking for one that the table at the top of this file does not list is an error.
/// @{

/// Its limit along an axis. Threads: shared.
CAROM_API carom_limit carom_joint_limit(const carom_world *world, carom_joint joint, carom_axis axis);
/// `lower` is at most `upper`. A joint that is outside the new bounds is pushed within them. Threads: exclusive.
CAROM_API carom_status carom_joint_set_limit(carom_world *world, carom_joint joint, carom_axis axis, carom_limit limit);
/// Its motor along an axis. Threads: shared.
CAROM_API carom_motor carom_joint_motor(const carom_world *world, carom_joint joint, carom_axis axis);
/// `max_force` is zero or more. Threads: exclusive.
CAROM_API carom_status carom_joint_set_motor(carom_world *world, carom_joint joint, carom_axis axis, carom_motor motor);
/// Its spring along an axis. Threads: shared.
CAROM_API carom_spring carom_joint_spring(const carom_world *world, carom_joint joint, carom_axis axis);
/// A target that is a length is zero or more. Threads: exclusive.
CAROM_API carom_status carom_joint_set_spring(carom_world *world, carom_joint joint, carom_axis axis,
                                              carom_spring spring);
/// The velocity and the caps of a drive. This call and the next three are errors for any other kind. Threads: shared.
CAROM_API carom_drive carom_joint_drive(const carom_world *world, carom_joint joint);
/// The caps are zero or more. Threads: exclusive.
CAROM_API carom_status carom_joint_set_drive(carom_world *world, carom_joint joint, carom_drive drive);
/// Where a drive's springs pull b's anchor, and the angle to which they turn b. It is in a's frame, or in world space
/// if `body_a` was null. Threads: shared.
CAROM_API carom_pose carom_joint_target(const carom_world *world, carom_joint joint);
/// Body b turns to the new angle the shorter way round. Threads: exclusive.
CAROM_API carom_status carom_joint_set_target(carom_world *world, carom_joint joint, carom_pose target);

/// @}
/// @name Position and frames
/// @{

/// Its position along an axis, in lengths or radians, from where its bodies are now. Threads: shared.
CAROM_API float carom_joint_position(const carom_world *world, carom_joint joint, carom_axis axis);
/// How fast that position is changing, in lengths or radians a second. Threads: shared.
CAROM_API float carom_joint_speed(const carom_world *world, carom_joint joint, carom_axis axis);
/// Its frame on a, in that body's own frame. The x axis is the one along which a slider or a wheel travels.
/// Threads: shared.
CAROM_API carom_pose carom_joint_frame_a(const carom_world *world, carom_joint joint);
/// Its frame on b, in that body's own frame. At an angle of zero the two frames are parallel, but for a gear's.
/// Threads: shared.
CAROM_API carom_pose carom_joint_frame_b(const carom_world *world, carom_joint joint);
/// Moves both frames. The joint's angle changes by at most half a turn. Threads: exclusive.
CAROM_API carom_status carom_joint_set_frames(carom_world *world, carom_joint joint, carom_pose frame_a,
                                              carom_pose frame_b);

/// @}
/// @name Loads and breaking
/// @{

/// The force that it put on b's anchor at the end of its last step, in world space, with its limit, motor and spring.
/// Threads: shared.
CAROM_API carom_vec2 carom_joint_force(const carom_world *world, carom_joint joint);
/// The torque that it put on b, apart from that force. Threads: shared.
CAROM_API float carom_joint_torque(const carom_world *world, carom_joint joint);
/// The force (linear) or torque (angular) above which it breaks: it is then disabled, with a #CAROM_JOINT_BREAK event.
/// Threads: shared.
CAROM_API float carom_joint_break_threshold(const carom_world *world, carom_joint joint, carom_axis axis);
/// Zero or more; #CAROM_UNLIMITED for never. Threads: exclusive.
CAROM_API carom_status carom_joint_set_break_threshold(carom_world *world, carom_joint joint, carom_axis axis,
                                                       float threshold);

/// @}

#endif
