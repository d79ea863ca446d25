/// @file
/// Asking what is where.
///
/// Queries are exact, see every edit at once, and leave out disabled bodies. A NULL filter means the defaults. Geometry
/// is in world space, and may be of any kind but a tile map or a half-plane; those and malformed geometry are
/// errors. After an error a query finds nothing.
#ifndef CAROM_QUERY_H
#define CAROM_QUERY_H

#include <carom/geometry.h>
#include <carom/types.h>

/// Which shapes a query considers. Start from carom_query_defaults().
typedef struct carom_query_filter {
    uint32_t size;          ///< Set by carom_query_defaults().
    uint64_t mask;          ///< All bits: the categories to consider.
    carom_body ignore_body; ///< None. A stale handle ignores nothing.
    bool include_sensors;   ///< false.
    bool skip_overlapping;  ///< false: a cast that starts inside a shape hits it at fraction 0.
    uint8_t reserved[2];    ///< Zero.
    /// 0. As for a shape: those that share a negative group with the query are left out, as all of a ragdoll might be,
    /// and a positive one, considered.
    int32_t group;
    /// 0, which asks no shape's mask. Otherwise only shapes whose masks have one of these bits are considered.
    uint64_t category;
    carom_shape only_shape; ///< None. Leaves out every other shape, to test against this one.
} carom_query_filter;

/// Fills the first `size` bytes of a filter with the defaults. For bindings; C callers use carom_query_defaults().
/// Threads: any.
CAROM_API void carom_query_def_init(carom_query_filter *def, size_t size);

/// The default filter. Threads: any.
static inline carom_query_filter carom_query_defaults(void) {
    carom_query_filter def;
    carom_query_def_init(&def, sizeof def);
    return def;
}

/// @name Casts
/// A cast covers `fraction * delta` for fractions from 0 to 1. A ray's delta may be zero, or up to 1e30 on each axis.
/// `hit` may be NULL, and a miss zeroes it.
/// @{

/// Where a cast met a shape.
typedef struct carom_hit {
    carom_shape shape;
    int32_t part; ///< Which edge, tile or piece of the shape.
    carom_body body;
    carom_vec2 point;     ///< On the shape; or, for a ray that starts inside it, the ray's origin.
    carom_vec2 normal;    ///< Out of the shape, and of unit length.
    float fraction;       ///< Of the delta, from 0 to 1.
    bool overlapped;      ///< The cast started inside the shape.
    uint64_t body_data;   ///< The body's user data.
    uint64_t shape_data;  ///< The shape's user data.
    uint64_t category;    ///< That of the shape's filter.
    uint64_t reserved[2]; ///< Zero.
} carom_hit;

/// The closest hit. Threads: shared.
CAROM_API bool carom_world_cast_ray(const carom_world *world, carom_vec2 origin, carom_vec2 delta,
                                    const carom_query_filter *filter, carom_hit *hit);
/// The first hit found, which is quicker: for lines of sight. Threads: shared.
CAROM_API bool carom_world_cast_ray_any(const carom_world *world, carom_vec2 origin, carom_vec2 delta,
                                        const carom_query_filter *filter, carom_hit *hit);
/// The first hit on each shape, nearest first. Returns how many shapes are hit, and keeps the nearest `capacity`.
/// Threads: shared.
CAROM_API int32_t carom_world_cast_ray_all(const carom_world *world, carom_vec2 origin, carom_vec2 delta,
                                           const carom_query_filter *filter, carom_hit *hits, int32_t capacity);
/// The closest hit of geometry that moves without turning. It stops up to 0.0004 length units short, and may slide
/// along or leave a surface that it starts that close to. Threads: shared.
CAROM_API bool carom_world_cast_shape(const carom_world *world, carom_geometry geometry, carom_vec2 delta,
                                      const carom_query_filter *filter, carom_hit *hit);
/// Its first hit on each shape, as carom_world_cast_ray_all() lists them. Threads: shared.
CAROM_API int32_t carom_world_cast_shape_all(const carom_world *world, carom_geometry geometry, carom_vec2 delta,
                                             const carom_query_filter *filter, carom_hit *hits, int32_t capacity);

/// @}
/// @name Overlaps
/// Each shape is given once, however many of its parts overlap. Touching counts.
/// @{

/// The shapes that contain a point. Threads: shared.
CAROM_API int32_t carom_world_overlap_point(const carom_world *world, carom_vec2 point,
                                            const carom_query_filter *filter, carom_shape *shapes, int32_t capacity);
/// The shapes that overlap a box: the shapes themselves, not their bounds. Threads: shared.
CAROM_API int32_t carom_world_overlap_box(const carom_world *world, carom_aabb box, const carom_query_filter *filter,
                                          carom_shape *shapes, int32_t capacity);
/// The shapes that overlap any geometry. Threads: shared.
CAROM_API int32_t carom_world_overlap_shape(const carom_world *world, carom_geometry geometry,
                                            const carom_query_filter *filter, carom_shape *shapes, int32_t capacity);

/// @}
/// @name Distances
/// @{

/// How near a shape comes to a point or to another shape.
typedef struct carom_proximity {
    carom_shape shape;
    int32_t part; ///< Its nearest edge, tile or piece.
    carom_body body;
    carom_vec2 point;  ///< On the shape.
    carom_vec2 normal; ///< Out of the shape: the other's nearest point is `distance` along it from `point`.
    /// In lengths. Negative when they overlap, and then the depth within that one part.
    float distance;
    uint64_t body_data;   ///< The body's user data.
    uint64_t shape_data;  ///< The shape's user data.
    uint64_t category;    ///< That of the shape's filter.
    uint64_t reserved[2]; ///< Zero.
} carom_proximity;

/// The nearest shape within `max_distance` lengths of a point, which may be any finite float from zero up. `nearest`
/// may be NULL, and finding none zeroes it. Threads: shared.
CAROM_API bool carom_world_nearest(const carom_world *world, carom_vec2 point, float max_distance,
                                   const carom_query_filter *filter, carom_proximity *nearest);
/// How near shape a comes to shape b, whether or not they are enabled or collide. Two half-planes are an error, and so
/// is a tile map with no tiles. Threads: shared.
CAROM_API carom_proximity carom_shape_distance(const carom_world *world, carom_shape a, carom_shape b);

/// @}
/// @name Lists
/// @{

/// Every body but the ground, enabled or not, in the same order in every run. Threads: shared.
CAROM_API int32_t carom_world_bodies(const carom_world *world, carom_body *bodies, int32_t capacity);
/// Every shape of a body, in the same order in every run. Threads: shared.
CAROM_API int32_t carom_body_shapes(const carom_world *world, carom_body body, carom_shape *shapes, int32_t capacity);

/// @}

#endif
