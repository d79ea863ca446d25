/// @file
/// Shapes give a body its outline, its mass and its surface.
#ifndef CAROM_SHAPE_H
#define CAROM_SHAPE_H

#include <carom/geometry.h>
#include <carom/types.h>

/// Two shapes collide when each one's mask has a bit of the other's category.
typedef struct carom_filter {
    uint64_t category; ///< 1.
    uint64_t mask;     ///< All bits.
    int32_t group;     ///< 0. Shapes that share a negative group never collide; a positive one, always.
} carom_filter;

/// What a surface does beyond friction and restitution. All zero by default.
typedef struct carom_surface {
    /// The torque that resists rolling, over the normal force and the radius of the rounder shape.
    float rolling_resistance;
    /// How fast the surface runs clockwise round the shape, in lengths a second: a floor's top carries things to +x
    /// when y is up, and to -x when y is down.
    float conveyor_speed;
    /// In seconds a length: an impact at speed v has restitution / (1 + falloff * v).
    float restitution_falloff;
    /// What the surface adds to the rebound of an impact, in lengths a second, as a pinball bumper does.
    float kick_speed;
    /// It kicks only above this speed of approach, in lengths a second.
    float kick_threshold;
    /// Unless zero, the shape stops only what comes against the side that faces this way, in the body's frame.
    /// A body that enters from elsewhere passes until all its shapes are clear.
    carom_vec2 one_way;
    /// The game's number for this material. See carom_world_set_mix().
    uint32_t material;
    uint32_t reserved[4]; ///< Zero.
} carom_surface;

/// Options of a shape, to be or-ed together. It is enough that one shape of a pair has them.
typedef enum carom_shape_flag {
    CAROM_REPORT_CONTACTS = 1, ///< Make #CAROM_CONTACT_BEGIN and #CAROM_CONTACT_END events.
    CAROM_REPORT_HITS = 2,     ///< Make #CAROM_HIT events.
    CAROM_CALL_FILTER = 4,     ///< Ask carom_world_def::filter_pair.
    CAROM_CALL_PRE_SOLVE = 8   ///< Call carom_world_def::pre_solve.
} carom_shape_flag;

/// How to make a shape. Start from carom_shape_defaults().
typedef struct carom_shape_def {
    uint32_t size;       ///< Set by carom_shape_defaults().
    float density;       ///< 1, in mass over area.
    float friction;      ///< 0.6. A pair uses the geometric mean.
    float restitution;   ///< 0, and at most 1. A pair uses the larger.
    carom_filter filter; ///< Collides with everything.
    /// false. A sensor has no mass and stops nothing; it reports the solid shapes of other bodies that overlap it,
    /// unless both bodies are static.
    bool is_sensor;
    uint64_t user_data;    ///< 0. The game's own; events carry it.
    carom_surface surface; ///< Plain.
    uint32_t flags;        ///< 0. See #carom_shape_flag.
    uint32_t reserved;     ///< Zero.
} carom_shape_def;

/// Fills the first `size` bytes of a definition with the defaults. For bindings; C callers use carom_shape_defaults().
/// Threads: any.
CAROM_API void carom_shape_def_init(carom_shape_def *def, size_t size);

/// The default definition. Threads: any.
static inline carom_shape_def carom_shape_defaults(void) {
    carom_shape_def def;
    carom_shape_def_init(&def, sizeof def);
    return def;
}

/// Adds a shape to a body, whose origin and velocity stay as they are. A NULL definition means the defaults. Geometry
/// that is malformed, or is not for that type of body, is an error. Threads: exclusive.
CAROM_API carom_shape carom_shape_create(carom_world *world, carom_body body, carom_geometry geometry,
                                         const carom_shape_def *def);
/// Takes it off its body, whose mass follows, and whose origin and velocity stay as they are. So the new centre of mass
/// moves as the old one did, even if the body spins. Threads: exclusive.
CAROM_API carom_status carom_shape_destroy(carom_world *world, carom_shape shape);
/// Whether the handle is of a shape that this world has now. Never an error. Threads: shared.
CAROM_API bool carom_shape_exists(const carom_world *world, carom_shape shape);
/// The body that it is on. Threads: shared.
CAROM_API carom_body carom_shape_body(const carom_world *world, carom_shape shape);
/// Tight bounds in world space. Threads: shared.
CAROM_API carom_aabb carom_shape_bounds(const carom_world *world, carom_shape shape);
/// Whether it is a sensor. Threads: shared.
CAROM_API bool carom_shape_is_sensor(const carom_world *world, carom_shape shape);

/// In lengths squared, which times its density is the mass that a solid shape gives. Zero for a half-plane. Takes time
/// in proportion to its parts. Threads: shared.
CAROM_API float carom_shape_area(const carom_world *world, carom_shape shape);
/// How many parts it has, as hits and events number them: a chain's edges, a tile map's tiles or a concave polygon's
/// convex pieces, and otherwise 1. Edges of no length at a chain's end do not count. Threads: shared.
CAROM_API int32_t carom_shape_part_count(const carom_world *world, carom_shape shape);
/// One of those parts, numbered from 0, as geometry in the body's frame that would make it again, to within rounding.
/// An edge is a capsule, and a tile a box or a polygon. An empty tile or an edge of no length is all zeros, and no
/// error.
///
/// Only a polygon uses the buffer, for its corners, which are convex and anticlockwise. Its `count` is their total, and
/// its `points` is the buffer, or NULL if they do not all fit. Threads: shared.
CAROM_API carom_geometry carom_shape_part(const carom_world *world, carom_shape shape, int32_t number,
                                          carom_vec2 *points, int32_t capacity);

/// Gives it other geometry, of any kind, under the same handle. The errors are those of carom_shape_create().
/// Threads: exclusive.
CAROM_API carom_status carom_shape_set_geometry(carom_world *world, carom_shape shape, carom_geometry geometry);
/// One tile of a tile map. An error for any other shape, or outside the map. Threads: shared.
CAROM_API carom_tile carom_shape_tile(const carom_world *world, carom_shape shape, int32_t column, int32_t row);
/// Changes one tile of a tile map, in constant time. The errors are the same. Threads: exclusive.
CAROM_API carom_status carom_shape_set_tile(carom_world *world, carom_shape shape, int32_t column, int32_t row,
                                            carom_tile tile);

/// In mass over area. Threads: shared.
CAROM_API float carom_shape_density(const carom_world *world, carom_shape shape);
/// In mass over area, and zero or more. Its body's mass follows, unless that was given outright. Threads: exclusive.
CAROM_API carom_status carom_shape_set_density(carom_world *world, carom_shape shape, float density);
/// Its coefficient of friction. Threads: shared.
CAROM_API float carom_shape_friction(const carom_world *world, carom_shape shape);
/// Zero or more. Threads: exclusive.
CAROM_API carom_status carom_shape_set_friction(carom_world *world, carom_shape shape, float friction);
/// Its coefficient of restitution. Threads: shared.
CAROM_API float carom_shape_restitution(const carom_world *world, carom_shape shape);
/// From 0 to 1. Threads: exclusive.
CAROM_API carom_status carom_shape_set_restitution(carom_world *world, carom_shape shape, float restitution);
/// What it collides with. Threads: shared.
CAROM_API carom_filter carom_shape_filter(const carom_world *world, carom_shape shape);
/// Takes effect at once, for contacts that it already has too. Threads: exclusive.
CAROM_API carom_status carom_shape_set_filter(carom_world *world, carom_shape shape, carom_filter filter);
/// The rest of its material. Threads: shared.
CAROM_API carom_surface carom_shape_surface(const carom_world *world, carom_shape shape);
/// Only the conveyor speed and the one-way direction may be negative. The direction reads back at unit length.
/// Threads: exclusive.
CAROM_API carom_status carom_shape_set_surface(carom_world *world, carom_shape shape, carom_surface surface);
/// Its #carom_shape_flag bits. Threads: shared.
CAROM_API uint32_t carom_shape_flags(const carom_world *world, carom_shape shape);
/// Unknown bits are an error. A contact that has begun gets its end whatever the flags become. Threads: exclusive.
CAROM_API carom_status carom_shape_set_flags(carom_world *world, carom_shape shape, uint32_t flags);
/// Asks the world's `filter_pair` and `pre_solve` afresh about the shape's pairs, and wakes their bodies. Call it when
/// the game's own state, such as a team, has changed what they would answer. Threads: exclusive.
CAROM_API carom_status carom_shape_refilter(carom_world *world, carom_shape shape);
/// The game's own value. Threads: shared.
CAROM_API uint64_t carom_shape_user_data(const carom_world *world, carom_shape shape);
/// Replaces the game's own value. Threads: exclusive.
CAROM_API carom_status carom_shape_set_user_data(carom_world *world, carom_shape shape, uint64_t user_data);

/// Gives contacts between two values of carom_surface::material, in either order, this mix in place of their shapes'.
/// NULL removes the override. A change takes time in proportion to the world's contacts. Threads: exclusive.
CAROM_API carom_status carom_world_set_mix(carom_world *world, uint32_t material_a, uint32_t material_b,
                                           const carom_mix *mix);

#endif
