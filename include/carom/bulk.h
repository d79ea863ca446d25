/// @file
/// Many bodies or rays in one call, over the game's own arrays.
///
/// Each array is a pointer to its first item and a stride: the bytes from one item to the next, so that items may be
/// members of larger structs. Use `sizeof` the item for a plain array. An input with a stride of 0 gives the same item
/// every time. A call that changes the world is all or nothing: if any item is bad, the error names it and nothing
/// changes.
#ifndef CAROM_BULK_H
#define CAROM_BULK_H

#include <carom/body.h>
#include <carom/query.h>
#include <carom/shape.h>

/// How a body moves.
typedef struct carom_velocity {
    carom_vec2 linear; ///< Of its centre of mass, in lengths a second.
    float angular;     ///< In radians a second.
} carom_velocity;

/// What pushes a body.
typedef struct carom_force {
    carom_vec2 linear; ///< At its centre of mass.
    float torque;      ///< Anticlockwise.
} carom_force;

/// The points `origin + fraction * delta`, for fractions from 0 to 1.
typedef struct carom_ray {
    carom_vec2 origin, delta;
} carom_ray;

/// Makes `count` bodies, each with one shape unless `geometries` is NULL. NULL definitions mean the defaults. If memory
/// runs out, the handles are all null. Threads: exclusive.
CAROM_API carom_status carom_bodies_create(carom_world *world, int32_t count, const carom_body_def *defs,
                                           size_t def_stride, const carom_geometry *geometries, size_t geometry_stride,
                                           const carom_shape_def *shape_defs, size_t shape_def_stride,
                                           carom_body *bodies, size_t body_stride);

/// As carom_body_set_enabled(). Threads: exclusive.
CAROM_API carom_status carom_bodies_set_enabled(carom_world *world, int32_t count, const carom_body *bodies,
                                                size_t body_stride, bool enabled);

/// As carom_body_pose(). A bad handle reads as zeros, and the others are still read. Threads: shared.
CAROM_API carom_status carom_bodies_poses(const carom_world *world, int32_t count, const carom_body *bodies,
                                          size_t body_stride, carom_pose *poses, size_t pose_stride);
/// The same for carom_body_interpolated_pose(). Threads: shared.
CAROM_API carom_status carom_bodies_interpolated_poses(const carom_world *world, int32_t count,
                                                       const carom_body *bodies, size_t body_stride, carom_pose *poses,
                                                       size_t pose_stride);
/// The same for carom_body_velocity() and carom_body_angular_velocity(). Threads: shared.
CAROM_API carom_status carom_bodies_velocities(const carom_world *world, int32_t count, const carom_body *bodies,
                                               size_t body_stride, carom_velocity *velocities, size_t velocity_stride);

/// As carom_body_set_velocity() and carom_body_set_angular_velocity(). Threads: exclusive.
CAROM_API carom_status carom_bodies_set_velocities(carom_world *world, int32_t count, const carom_body *bodies,
                                                   size_t body_stride, const carom_velocity *velocities,
                                                   size_t velocity_stride);
/// As carom_body_apply_force() and carom_body_apply_torque(). Threads: exclusive.
CAROM_API carom_status carom_bodies_apply_forces(carom_world *world, int32_t count, const carom_body *bodies,
                                                 size_t body_stride, const carom_force *forces, size_t force_stride);

/// As carom_world_cast_ray(), with one filter for all. A ray that misses gets a zeroed hit, whose shape is null, and so
/// does a bad one. Returns how many hit. Threads: shared.
CAROM_API int32_t carom_world_cast_rays(const carom_world *world, int32_t count, const carom_ray *rays,
                                        size_t ray_stride, const carom_query_filter *filter, carom_hit *hits,
                                        size_t hit_stride);

#endif
