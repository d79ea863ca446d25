/// @file
/// Handles, statuses and the small value types that every other header uses.
///
/// Conventions that hold throughout the API:
/// - **Units** are seconds, radians (anticlockwise when y is up) and any one unit of length and of mass. Points and
///   sizes are in *lengths*, the game's own unit; a *length unit* is carom_world_def::length_unit of them. A force is a
///   mass times a length over a second squared, a torque is a force times a length, and an impulse is either of those
///   times a second.
/// - **Errors.** A call that changes something returns a #carom_status, a creator returns a null handle, and a getter
///   returns zeros. Each failure also goes to the world's `on_error`. A refused call changes nothing. Any call refuses
///   a NULL world, a bad handle, a number that is not finite or is beyond 1e18, a coordinate or an angle beyond 1e9,
///   and a value outside the range that its comment gives. Any call that changes a world may run out of memory, unless
///   it says that it never allocates. Comments name only the errors beyond these.
/// - **Threads.** Each function says one of three things. *Shared* calls take a `const carom_world *` or a const
///   snapshot, and may run on many threads together and inside callbacks. An *exclusive* call needs its world to
///   itself, and from inside a callback is refused with #CAROM_ERROR_BUSY. *Any* means that it is always safe.
/// - **Handles** are checked, so a stale one never reaches another object. One means nothing in another world, unless
///   that is a clone. A restore hands out again those that were made since its save, so the game must forget them.
/// - **Buffers.** A call that fills a caller's buffer writes at most `capacity` items and returns the total. The buffer
///   may be NULL when its capacity is zero.
/// - **Definitions** are the structs that start with `size`. Get one from its `carom_x_defaults()`; the comment on each
///   member starts with its default, and zero always means zero. A call copies what it needs. Later releases only
///   append members, which take their defaults for a program that was built before them. No other struct grows: new
///   members come out of its `reserved` room, which a game leaves zero and does not read.
#ifndef CAROM_TYPES_H
#define CAROM_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// @cond
#if defined(_WIN32) && defined(CAROM_BUILDING_SHARED)
#define CAROM_EXPORT __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define CAROM_EXPORT __attribute__((visibility("default")))
#else
#define CAROM_EXPORT
#endif

#ifdef __cplusplus
#define CAROM_API extern "C" CAROM_EXPORT
#else
#define CAROM_API CAROM_EXPORT
#endif
/// @endcond

/// A point or a vector.
typedef struct carom_vec2 {
    float x, y;
} carom_vec2;

/// A point in double precision, for worlds too large for floats.
typedef struct carom_dvec2 {
    double x, y;
} carom_dvec2;

/// An axis-aligned box, edges included.
typedef struct carom_aabb {
    carom_vec2 min, max;
} carom_aabb;

/// Where a body's origin is, and how far the body is turned.
typedef struct carom_pose {
    carom_vec2 position; ///< In lengths.
    float angle;         ///< In radians.
} carom_pose;

/// A simulation. Worlds share nothing, so each may live on its own thread.
typedef struct carom_world carom_world;

/// A body of a world. The id is below 2^53, and 0 is the null handle.
typedef struct carom_body {
    uint64_t id;
} carom_body;

/// A shape on a body. The id is below 2^53, and 0 is the null handle.
typedef struct carom_shape {
    uint64_t id;
} carom_shape;

/// A joint between two bodies. The id is below 2^53, and 0 is the null handle.
typedef struct carom_joint {
    uint64_t id;
} carom_joint;

/// A force field. The id is below 2^53, and 0 is the null handle.
typedef struct carom_field {
    uint64_t id;
} carom_field;

/// Sliding or turning.
typedef enum carom_axis { CAROM_LINEAR = 0, CAROM_ANGULAR = 1 } carom_axis;

/// How a call ended.
typedef enum carom_status {
    CAROM_OK = 0,
    CAROM_ERROR_ARGUMENT = 1, ///< A value is not finite or out of range, a pointer NULL, or a definition uninitialised.
    CAROM_ERROR_HANDLE = 2,   ///< A handle is null, stale or made up.
    CAROM_ERROR_GEOMETRY = 3, ///< The points or sizes do not make a shape.
    CAROM_ERROR_MEMORY = 4,   ///< The allocator returned NULL.
    CAROM_ERROR_LIMIT = 5,    ///< A documented limit would be passed.
    CAROM_ERROR_BUSY = 6      ///< The world was changed from inside a callback.
} carom_status;

/// The material of a contact: that of its two shapes, mixed. The members are those of carom_shape_def and
/// carom_surface.
typedef struct carom_mix {
    float friction;            ///< The geometric mean.
    float restitution;         ///< The larger.
    float restitution_falloff; ///< That of the shape with the larger restitution.
    float rolling_resistance;  ///< The larger.
    float conveyor_speed;      ///< The sum.
    float kick_speed;          ///< The larger.
    float kick_threshold;      ///< That of the shape with the larger kick.
    float reserved[5];         ///< Zero.
} carom_mix;

/// Where memory comes from. Leave both functions NULL for the C library's.
/// They are called only from within a call to Carom, and by one thread at a time for each world, unless the game itself
/// overlaps calls that allocate: those for snapshots and clones, and queries with more than a few dozen points.
/// On Linux, Carom asks the kernel for huge pages inside any block of 4 MiB or more.
typedef struct carom_allocator {
    void *(*allocate)(void *context, size_t size, size_t alignment); ///< May return NULL.
    void (*release)(void *context, void *memory, size_t size);       ///< `size` is what was asked for.
    void *context;                                                   ///< Passed to both.
} carom_allocator;

#endif
