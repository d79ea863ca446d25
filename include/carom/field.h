/// @file
/// Forces that act at a distance: regions of gravity, wind and water, and explosions.
///
/// They act on the solid shapes of dynamic bodies: a field by how much of each lies within its region, and a blast by
/// how wide each is within its reach. Fields that overlap add up.
#ifndef CAROM_FIELD_H
#define CAROM_FIELD_H

#include <carom/geometry.h>
#include <carom/types.h>

/// How to make a field. Start from carom_field_defaults(), which does nothing, and set any mix of effects.
typedef struct carom_field_def {
    uint32_t size; ///< Set by carom_field_defaults().
    /// Zeroed, which means everywhere. Otherwise a circle, capsule, box, polygon or half-plane, in world space.
    carom_geometry region;
    uint64_t mask; ///< All bits: the categories of shape that it acts on.

    carom_vec2 gravity;    ///< (0, 0), in lengths a second squared.
    bool replaces_gravity; ///< false: its gravity and its pull are added to the world's gravity.

    carom_vec2 pull_center; ///< (0, 0). The point that it pulls toward.
    /// 0. The acceleration at `pull_radius`, in lengths a second squared; negative pushes away. It falls with the
    /// square of the distance outside that radius, and evenly to zero inside, as a planet's does.
    float pull;
    float pull_radius; ///< 1, in lengths. Positive.
    bool steady_pull;  ///< false. If true, the pull does not fall outside its radius.

    carom_vec2 flow;    ///< (0, 0). The velocity of the wind or the current, which drag draws bodies toward.
    float drag;         ///< 0. Velocity through the flow decays as exp(-drag * seconds), whatever the mass.
    float angular_drag; ///< 0. The same for spin.
    /// 0, in mass over area: a force of this times the body's width across the flow times its speed squared.
    float form_drag;
    /// 0, in mass over area. A body is buoyed up by the weight of the fluid that it displaces.
    float fluid_density;
} carom_field_def;

/// Fills the first `size` bytes of a definition with the defaults. For bindings; C callers use carom_field_defaults().
/// Threads: any.
CAROM_API void carom_field_def_init(carom_field_def *def, size_t size);

/// The default definition. Threads: any.
static inline carom_field_def carom_field_defaults(void) {
    carom_field_def def;
    carom_field_def_init(&def, sizeof def);
    return def;
}

/// Makes a field, and wakes what it covers. A NULL definition means the defaults. A region that is malformed or of
/// another kind is an error. Threads: exclusive.
CAROM_API carom_field carom_field_create(carom_world *world, const carom_field_def *def);
/// Removes it, and wakes what it covered. Threads: exclusive.
CAROM_API carom_status carom_field_destroy(carom_world *world, carom_field field);
/// Whether the handle is of a field that this world has now. Never an error. Threads: shared.
CAROM_API bool carom_field_exists(const carom_world *world, carom_field field);
/// Gives it another definition, to move it or to change its strength. The same definition again wakes nothing. The
/// errors are those of carom_field_create(). Threads: exclusive.
CAROM_API carom_status carom_field_set(carom_world *world, carom_field field, const carom_field_def *def);

/// A blast. Start from carom_explosion_defaults().
typedef struct carom_explosion_def {
    uint32_t size;     ///< Set by carom_explosion_defaults().
    carom_vec2 center; ///< (0, 0).
    float radius;      ///< 1, in lengths. Positive. The blast fades evenly to nothing at this distance.
    /// 1. The impulse at the centre for each length of a shape's width as seen from there; negative pulls inward.
    float impulse;
    uint64_t mask;    ///< All bits: the categories of shape that it pushes.
    uint64_t shields; ///< 0: the categories of shape that shelter what is behind them.
} carom_explosion_def;

/// Fills the first `size` bytes of a definition with the defaults. For bindings; C callers use
/// carom_explosion_defaults(). Threads: any.
CAROM_API void carom_explosion_def_init(carom_explosion_def *def, size_t size);

/// The default definition. Threads: any.
static inline carom_explosion_def carom_explosion_defaults(void) {
    carom_explosion_def def;
    carom_explosion_def_init(&def, sizeof def);
    return def;
}

/// Pushes each shape in reach away from the centre, at once, at its nearest point. NULL means the defaults.
/// Threads: exclusive.
CAROM_API carom_status carom_world_explode(carom_world *world, const carom_explosion_def *def);

#endif
