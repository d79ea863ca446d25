/// @file
/// One value describes geometry for shapes and for queries.
///
/// The functions here only fill that value in. The call that takes it checks it, and it borrows its points and tiles
/// until that call returns. For a shape it is in the body's frame, and for a query in world space. Points and sizes
/// are in lengths, and angles in radians.
#ifndef CAROM_GEOMETRY_H
#define CAROM_GEOMETRY_H

#include <carom/types.h>

/// The values of carom_geometry::kind.
typedef enum carom_geometry_kind {
    CAROM_CIRCLE = 1,
    CAROM_CAPSULE = 2,
    CAROM_BOX = 3,
    CAROM_POLYGON = 4,
    CAROM_CHAIN = 5,
    CAROM_LOOP = 6, ///< A closed chain.
    CAROM_TAPERED_CAPSULE = 7,
    CAROM_ARC = 8,
    CAROM_TILE_MAP = 9,
    CAROM_HALF_PLANE = 10
} carom_geometry_kind;

/// A description of a shape. Make one with the functions below.
typedef struct carom_geometry {
    int32_t kind;      ///< A #carom_geometry_kind.
    carom_vec2 offset; ///< Where the rest is, after it is turned by `angle`.
    float angle;       ///< In radians, about `offset`.
    float radius;      ///< How far the surface stands off the points: a circle's or capsule's radius, or rounding.
    /// A capsule's ends (ax, ay, bx, by), then a tapered one's two radii; a box's or a tile's width and height; an
    /// arc's radius, start angle and sweep; a half-plane's normal.
    float values[7];
    int32_t count;             ///< Of `points`; or a tile map's columns.
    int32_t ring_count;        ///< Of `ring_sizes`, or 0 for a polygon without holes; or a tile map's rows.
    const carom_vec2 *points;  ///< Borrowed.
    const int32_t *ring_sizes; ///< Borrowed.
    const uint8_t *tiles;      ///< Borrowed.
    uint64_t reserved[3];      ///< Zero.
} carom_geometry;

/// A disc with a positive radius. Threads: any.
CAROM_API carom_geometry carom_circle(carom_vec2 center, float radius);

/// All within `radius` of the segment from a to b. Radius 0 is a thin, two-sided segment. Threads: any.
CAROM_API carom_geometry carom_capsule(carom_vec2 a, carom_vec2 b, float radius);

/// The hull of two circles, such as a pinball flipper. Threads: any.
CAROM_API carom_geometry carom_tapered_capsule(carom_vec2 a, float radius_a, carom_vec2 b, float radius_b);

/// A rectangle of these full sizes. Threads: any.
CAROM_API carom_geometry carom_box(carom_vec2 center, float width, float height);

/// A solid outline in either winding, convex or not. Repeated points and points on an edge are tidied away; an outline
/// that crosses itself or has no area is an error. A concave one is split into convex parts with no seams.
/// Threads: any.
CAROM_API carom_geometry carom_polygon(const carom_vec2 *points, int32_t count);

/// The same with holes. `points` holds `ring_count` rings one after another: the outline, and then each hole.
/// Threads: any.
CAROM_API carom_geometry carom_polygon_with_holes(const carom_vec2 *points, const int32_t *ring_sizes,
                                                  int32_t ring_count);

/// A thin, two-sided line that acts as one surface, and is hollow if closed. Part i is the edge from point i.
/// Threads: any.
CAROM_API carom_geometry carom_chain(const carom_vec2 *points, int32_t count, bool closed);

/// A true circular arc with round ends, solid from inside and outside, for static and kinematic bodies. `radius` is
/// that of its centre line, and `thickness` its full width, which may be 0. A negative `sweep` runs clockwise.
/// Threads: any.
CAROM_API carom_geometry carom_arc(carom_vec2 center, float radius, float start_angle, float sweep, float thickness);

/// A grid of tiles that acts as one surface, for static and kinematic bodies. `corner` is its least x and y.
/// `tiles[row * columns + column]` is a #carom_tile, and that index is the tile's part. NULL means all empty.
/// Threads: any.
CAROM_API carom_geometry carom_tile_map(carom_vec2 corner, carom_vec2 tile_size, const uint8_t *tiles, int32_t columns,
                                        int32_t rows);

/// What a tile holds. A slope is the half of the tile on one side of a diagonal, named for its square corner.
typedef enum carom_tile {
    CAROM_TILE_EMPTY = 0,
    CAROM_TILE_SOLID = 1,
    CAROM_TILE_SLOPE_MIN_X_MIN_Y = 2,
    CAROM_TILE_SLOPE_MAX_X_MIN_Y = 3,
    CAROM_TILE_SLOPE_MAX_X_MAX_Y = 4,
    CAROM_TILE_SLOPE_MIN_X_MAX_Y = 5
} carom_tile;

/// Everything behind a line, for static bodies. `normal` points out of it. Threads: any.
CAROM_API carom_geometry carom_half_plane(carom_vec2 point, carom_vec2 normal);

/// The same geometry grown by `radius` all round, with rounded corners. Threads: any.
CAROM_API carom_geometry carom_rounded(carom_geometry geometry, float radius);

/// The same geometry turned about (0, 0) by the pose's angle, and then moved to its position. Threads: any.
CAROM_API carom_geometry carom_placed(carom_geometry geometry, carom_pose pose);

#endif
