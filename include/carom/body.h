/// @file
/// Rigid bodies.
///
/// A body's position is that of its origin. Its velocity is that of its centre of mass, which for a kinematic body is
/// its origin. Points and vectors are in world space unless they are called local. Any edit that could change a
/// sleeper's motion wakes it, and setting a value that is already there wakes nothing.
///
/// It is an error to change the pose or the type of the world's ground or to disable it, and to make a body move at
/// over 1e7 length units a second or turn at over 1e6 radians a second.
#ifndef CAROM_BODY_H
#define CAROM_BODY_H

#include <carom/types.h>

/// What moves a body.
typedef enum carom_body_type {
    CAROM_STATIC = 0,    ///< Nothing. It costs a step nothing.
    CAROM_KINEMATIC = 1, ///< Its velocity alone. It pushes dynamic bodies and passes through the others.
    CAROM_DYNAMIC = 2    ///< Gravity, forces, contacts and joints.
} carom_body_type;

/// Options of a body, to be or-ed together.
typedef enum carom_body_flag {
    CAROM_LOCK_X = 1,        ///< A dynamic body does not move along the world's x axis.
    CAROM_LOCK_Y = 2,        ///< Nor along its y axis.
    CAROM_LOCK_ROTATION = 4, ///< Nor turn.
    CAROM_NEVER_SLEEP = 8,   ///< It stays awake, with all that it touches.
    CAROM_REPORT_SLEEP = 16  ///< It makes #CAROM_BODY_SLEEP and #CAROM_BODY_WAKE events.
} carom_body_flag;

/// How to make a body. Start from carom_body_defaults().
typedef struct carom_body_def {
    uint32_t size;          ///< Set by carom_body_defaults().
    carom_body_type type;   ///< #CAROM_DYNAMIC.
    carom_vec2 position;    ///< (0, 0).
    float angle;            ///< 0, in radians.
    carom_vec2 velocity;    ///< (0, 0), in lengths a second. Ignored for a static body.
    float angular_velocity; ///< 0, in radians a second. Ignored for a static body.
    uint64_t user_data;     ///< 0. The game's own; events carry it.
    float linear_damping;   ///< 0. Velocity decays as exp(-damping * seconds), and below 1e-15 is zero.
    float angular_damping;  ///< 0. The same for spin.
    float gravity_scale;    ///< 1.
    uint32_t flags;         ///< 0. See #carom_body_flag.
    bool enabled;           ///< true.
    uint8_t reserved[7];    ///< Zero.
} carom_body_def;

/// Fills the first `size` bytes of a definition with the defaults. For bindings; C callers use carom_body_defaults().
/// Threads: any.
CAROM_API void carom_body_def_init(carom_body_def *def, size_t size);

/// The default definition. Threads: any.
static inline carom_body_def carom_body_defaults(void) {
    carom_body_def def;
    carom_body_def_init(&def, sizeof def);
    return def;
}

/// Makes a body with no shapes. A NULL definition means the defaults. Threads: exclusive.
CAROM_API carom_body carom_body_create(carom_world *world, const carom_body_def *def);
/// Destroys it with its shapes and joints. An error for the world's ground. Threads: exclusive.
CAROM_API carom_status carom_body_destroy(carom_world *world, carom_body body);
/// Whether the handle is of a body that this world has now. Never an error. Threads: shared.
CAROM_API bool carom_body_exists(const carom_world *world, carom_body body);

/// @name State
/// @{

/// Its type. Threads: shared.
CAROM_API carom_body_type carom_body_type_of(const carom_world *world, carom_body body);
/// Becoming static drops its velocity. A body with an arc, a tile map or a half-plane cannot become dynamic.
/// Threads: exclusive.
CAROM_API carom_status carom_body_set_type(carom_world *world, carom_body body, carom_body_type type);
/// Whether it takes part in the simulation. Threads: shared.
CAROM_API bool carom_body_enabled(const carom_world *world, carom_body body);
/// A disabled body keeps its state, but costs nothing, touches nothing and is seen by no query, and its joints are
/// idle. Never allocates, and takes a constant time for each shape. Threads: exclusive.
CAROM_API carom_status carom_body_set_enabled(carom_world *world, carom_body body, bool enabled);
/// Whether it is an enabled dynamic body that has come to rest or been put to sleep. Threads: shared.
CAROM_API bool carom_body_asleep(const carom_world *world, carom_body body);
/// Wakes it or puts it to sleep, together with the dynamic bodies that it touches or is jointed to, and theirs in turn.
/// Sleep drops their velocities and forces and holds them where they are, even in mid-air, until something wakes them.
/// For a body that starts asleep, call this once it has its shapes and joints and the level round it is made.
///
/// It does nothing, and is no error, if the body is not dynamic or is disabled, or if the world does not allow sleep.
/// Nor do the bodies sleep if one has #CAROM_NEVER_SLEEP, touches or is jointed to a kinematic body that is moving, or
/// is deep inside many others. Takes time in proportion to the bodies that it wakes or puts to sleep. Waking never
/// allocates. Threads: exclusive.
CAROM_API carom_status carom_body_set_asleep(carom_world *world, carom_body body, bool asleep);
/// Its #carom_body_flag bits. Threads: shared.
CAROM_API uint32_t carom_body_flags(const carom_world *world, carom_body body);
/// Locking an axis drops the velocity along it. Unknown bits are an error. Threads: exclusive.
CAROM_API carom_status carom_body_set_flags(carom_world *world, carom_body body, uint32_t flags);
/// The game's own value. Threads: shared.
CAROM_API uint64_t carom_body_user_data(const carom_world *world, carom_body body);
/// Replaces the game's own value. Threads: exclusive.
CAROM_API carom_status carom_body_set_user_data(carom_world *world, carom_body body, uint64_t user_data);

/// @}
/// @name Pose
/// Setting a pose is a teleport: the body meets nothing on its way.
/// @{

/// Of its origin, in lengths. Threads: shared.
CAROM_API carom_vec2 carom_body_position(const carom_world *world, carom_body body);
/// In lengths. Keeps its angle. Threads: exclusive.
CAROM_API carom_status carom_body_set_position(carom_world *world, carom_body body, carom_vec2 position);
/// Of its origin, in lengths, with all the precision that the world keeps. Threads: shared.
CAROM_API carom_dvec2 carom_body_precise_position(const carom_world *world, carom_body body);
/// In lengths. Keeps its angle. Threads: exclusive.
CAROM_API carom_status carom_body_set_precise_position(carom_world *world, carom_body body, carom_dvec2 position);
/// In radians, from -pi to pi. Threads: shared.
CAROM_API float carom_body_angle(const carom_world *world, carom_body body);
/// In radians. Turns it about its origin, the shorter way round as its joints count turns. Threads: exclusive.
CAROM_API carom_status carom_body_set_angle(carom_world *world, carom_body body, float angle);
/// Its position and angle. Threads: shared.
CAROM_API carom_pose carom_body_pose(const carom_world *world, carom_body body);
/// Sets both at once. Threads: exclusive.
CAROM_API carom_status carom_body_set_pose(carom_world *world, carom_body body, carom_pose pose);
/// Where to draw it: between its last two poses, by the time that carom_world_advance() has left over. After
/// carom_world_step() or a teleport, its pose. No other edit makes it jump. Threads: shared.
CAROM_API carom_pose carom_body_interpolated_pose(const carom_world *world, carom_body body);
/// Gives a kinematic body the velocity that takes it to `target` in `duration` seconds, which is positive, pushing what
/// is in its way. It stops there unless it is given another velocity or target first. Until the step after it arrives
/// its velocity reads as it was, and it takes that along if it is made dynamic. An error for any other type of body.
/// Threads: exclusive.
CAROM_API carom_status carom_body_move_to(carom_world *world, carom_body body, carom_pose target, float duration);
/// A point of the body's frame, in world space. Threads: shared.
CAROM_API carom_vec2 carom_body_world_point(const carom_world *world, carom_body body, carom_vec2 local_point);
/// A point of world space, in the body's frame. Threads: shared.
CAROM_API carom_vec2 carom_body_local_point(const carom_world *world, carom_body body, carom_vec2 point);
/// A direction of the body's frame, in world space. Threads: shared.
CAROM_API carom_vec2 carom_body_world_vector(const carom_world *world, carom_body body, carom_vec2 local_vector);
/// A direction of world space, in the body's frame. Threads: shared.
CAROM_API carom_vec2 carom_body_local_vector(const carom_world *world, carom_body body, carom_vec2 vector);

/// @}
/// @name Motion
/// @{

/// Of its centre of mass, in lengths a second. Threads: shared.
CAROM_API carom_vec2 carom_body_velocity(const carom_world *world, carom_body body);
/// In lengths a second. Anything but zero is an error for a static body. Threads: exclusive.
CAROM_API carom_status carom_body_set_velocity(carom_world *world, carom_body body, carom_vec2 velocity);
/// In radians a second. Threads: shared.
CAROM_API float carom_body_angular_velocity(const carom_world *world, carom_body body);
/// In radians a second. Anything but zero is an error for a static body. Threads: exclusive.
CAROM_API carom_status carom_body_set_angular_velocity(carom_world *world, carom_body body, float angular_velocity);
/// The velocity of the bit of the body that is at `point`, in lengths a second. Threads: shared.
CAROM_API carom_vec2 carom_body_velocity_at(const carom_world *world, carom_body body, carom_vec2 point);
/// Of translation and spin together, as a force times a length; zero unless it is dynamic. Threads: shared.
CAROM_API float carom_body_kinetic_energy(const carom_world *world, carom_body body);
/// Per second. See carom_body_def::linear_damping. Threads: shared.
CAROM_API float carom_body_damping(const carom_world *world, carom_body body, carom_axis axis);
/// Per second, and zero or more. Threads: exclusive.
CAROM_API carom_status carom_body_set_damping(carom_world *world, carom_body body, carom_axis axis, float damping);
/// What gravity, the world's or a field's, is multiplied by. Threads: shared.
CAROM_API float carom_body_gravity_scale(const carom_world *world, carom_body body);
/// May be zero or negative. Threads: exclusive.
CAROM_API carom_status carom_body_set_gravity_scale(carom_world *world, carom_body body, float gravity_scale);

/// @}
/// @name Forces and impulses
/// A force acts through the next step or advance, and an impulse at once. They do nothing to a body that is not
/// dynamic, and a force does nothing to a disabled one.
/// @{

/// At its centre of mass, as a mass times a length over a second squared. Threads: exclusive.
CAROM_API carom_status carom_body_apply_force(carom_world *world, carom_body body, carom_vec2 force);
/// At a point, which may also turn it. Threads: exclusive.
CAROM_API carom_status carom_body_apply_force_at(carom_world *world, carom_body body, carom_vec2 force,
                                                 carom_vec2 point);
/// With the force and the point in the body's frame, as for a thruster. Threads: exclusive.
CAROM_API carom_status carom_body_apply_local_force(carom_world *world, carom_body body, carom_vec2 local_force,
                                                    carom_vec2 local_point);
/// Anticlockwise, as a force times a length. Threads: exclusive.
CAROM_API carom_status carom_body_apply_torque(carom_world *world, carom_body body, float torque);
/// At its centre of mass, as a force times a second. Threads: exclusive.
CAROM_API carom_status carom_body_apply_impulse(carom_world *world, carom_body body, carom_vec2 impulse);
/// At a point, which may also turn it. Threads: exclusive.
CAROM_API carom_status carom_body_apply_impulse_at(carom_world *world, carom_body body, carom_vec2 impulse,
                                                   carom_vec2 point);
/// Anticlockwise, as a torque times a second. Threads: exclusive.
CAROM_API carom_status carom_body_apply_angular_impulse(carom_world *world, carom_body body, float impulse);

/// @}
/// @name Mass
/// A dynamic body's mass comes from its solid shapes and their density, unless it is given outright. With no shape, no
/// area or no density, it has a mass of 1 and the inertia of a disc one length unit across. Other bodies read zero.
/// @{

/// In the game's unit of mass. Threads: shared.
CAROM_API float carom_body_mass(const carom_world *world, carom_body body);
/// About its centre of mass, as a mass times a length squared. Threads: shared.
CAROM_API float carom_body_inertia(const carom_world *world, carom_body body);
/// Its centre of mass, in its own frame, in lengths. Threads: shared.
CAROM_API carom_vec2 carom_body_local_center(const carom_world *world, carom_body body);
/// Gives the mass outright, whatever shapes the body has or gets. The mass and the inertia are positive.
/// Threads: exclusive.
CAROM_API carom_status carom_body_set_mass(carom_world *world, carom_body body, float mass, float inertia,
                                           carom_vec2 local_center);
/// Goes back to the mass of its shapes. Threads: exclusive.
CAROM_API carom_status carom_body_reset_mass(carom_world *world, carom_body body);

/// @}

#endif
