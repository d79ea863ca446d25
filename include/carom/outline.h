/// @file
/// Tools that prepare geometry. They need no world, allocate nothing, and give the same bits everywhere.
///
/// With no world to report to, each returns zero and writes nothing when it is given a NULL pointer, a negative size
/// or tolerance, or a coordinate that is not finite or is beyond 1e9.
#ifndef CAROM_OUTLINE_H
#define CAROM_OUTLINE_H

#include <carom/geometry.h>
#include <carom/types.h>

/// Reorders the points so that the corners of their convex hull come first, anticlockwise, and returns how many those
/// are: fewer than three when the points lie on one line. Threads: any.
CAROM_API int32_t carom_convex_hull(carom_vec2 *points, int32_t count);

/// Drops points from a line, in place, so that none of them is farther than `tolerance` from what is left, and returns
/// how many are left. An open line keeps its ends, and a closed one with any area keeps at least three points. A
/// tolerance wider than the gaps in an outline can make it cross itself. Threads: any.
CAROM_API int32_t carom_simplify_outline(carom_vec2 *points, int32_t count, bool closed, float tolerance);

/// One channel of an image. Pixel (x, y) covers the square from (x, y) to (x + 1, y + 1).
typedef struct carom_bitmap {
    const uint8_t *pixels; ///< The value of pixel (0, 0).
    int32_t width, height; ///< In pixels, up to 16,384 each.
    int32_t pixel_stride;  ///< Bytes from a pixel to the next in x: 1 for a mask, 4 for the alpha of RGBA.
    int32_t row_stride;    ///< Bytes from a pixel to the next in y. Negative turns the image upside down.
} carom_bitmap;

/// How much a traced bitmap came to.
typedef struct carom_ring_counts {
    int32_t points; ///< In all the rings together.
    int32_t rings;  ///< Outlines and holes.
} carom_ring_counts;

/// Traces round the pixels whose value is at least `threshold`, from 1 to 255, by marching squares. Grey values place
/// the line between pixels. The rings lie one after another in `points`, and never touch. Outlines run anticlockwise
/// and holes clockwise. carom_polygon_with_holes() takes them all as one shape, and carom_chain() any one of them. It
/// fills each buffer as far as it goes, and returns the totals. Threads: any.
CAROM_API carom_ring_counts carom_trace_bitmap(carom_bitmap bitmap, int32_t threshold, carom_vec2 *points,
                                               int32_t point_capacity, int32_t *ring_sizes, int32_t ring_capacity);

/// Follows the cubic Bezier curve of four control points to within `tolerance`, which is positive, with arcs of the
/// given thickness that share a tangent where they meet. A stretch that is all but straight becomes a capsule. They
/// come in order along the curve. It writes at most `capacity` of them, and returns the total, which is at most 512.
/// Threads: any.
CAROM_API int32_t carom_fit_bezier(const carom_vec2 control[4], float thickness, float tolerance,
                                   carom_geometry *geometries, int32_t capacity);

#endif
