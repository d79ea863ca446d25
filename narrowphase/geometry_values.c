// The functions that fill in a carom_geometry.
#include "base/float_mode.h"
#include "base/math.h"
#include <carom/geometry.h>

carom_geometry carom_circle(carom_vec2 center, float radius) {
    return (carom_geometry){.kind = CAROM_CIRCLE, .offset = center, .radius = radius};
}

carom_geometry carom_capsule(carom_vec2 a, carom_vec2 b, float radius) {
    return (carom_geometry){.kind = CAROM_CAPSULE, .radius = radius, .values = {a.x, a.y, b.x, b.y}};
}

carom_geometry carom_tapered_capsule(carom_vec2 a, float radius_a, carom_vec2 b, float radius_b) {
    return (carom_geometry){.kind = CAROM_TAPERED_CAPSULE, .values = {a.x, a.y, b.x, b.y, radius_a, radius_b}};
}

carom_geometry carom_box(carom_vec2 center, float width, float height) {
    return (carom_geometry){.kind = CAROM_BOX, .offset = center, .values = {width, height}};
}

carom_geometry carom_polygon(const carom_vec2 *points, int32_t count) {
    return (carom_geometry){.kind = CAROM_POLYGON, .count = count, .points = points};
}

carom_geometry carom_polygon_with_holes(const carom_vec2 *points, const int32_t *ring_sizes, int32_t ring_count) {
    return (carom_geometry){
        .kind = CAROM_POLYGON, .ring_count = ring_count, .points = points, .ring_sizes = ring_sizes};
}

carom_geometry carom_chain(const carom_vec2 *points, int32_t count, bool closed) {
    return (carom_geometry){.kind = closed ? CAROM_LOOP : CAROM_CHAIN, .count = count, .points = points};
}

carom_geometry carom_arc(carom_vec2 center, float radius, float start_angle, float sweep, float thickness) {
    IN_DEFAULT_MODE(carom_geometry, carom_arc, center, radius, start_angle, sweep, thickness);
    return (carom_geometry){
        .kind = CAROM_ARC, .offset = center, .radius = thickness / 2, .values = {radius, start_angle, sweep}};
}

carom_geometry carom_tile_map(carom_vec2 corner, carom_vec2 tile_size, const uint8_t *tiles, int32_t columns,
                              int32_t rows) {
    return (carom_geometry){.kind = CAROM_TILE_MAP,
                            .offset = corner,
                            .values = {tile_size.x, tile_size.y},
                            .count = columns,
                            .ring_count = rows,
                            .tiles = tiles};
}

carom_geometry carom_half_plane(carom_vec2 point, carom_vec2 normal) {
    return (carom_geometry){.kind = CAROM_HALF_PLANE, .offset = point, .values = {normal.x, normal.y}};
}

carom_geometry carom_rounded(carom_geometry geometry, float radius) {
    IN_DEFAULT_MODE(carom_geometry, carom_rounded, geometry, radius);
    // A negative radius must not hide in the sum, or the call that takes the geometry could not refuse it.
    if (geometry.radius >= 0) geometry.radius = radius < 0 ? radius : geometry.radius + radius;
    return geometry;
}

carom_geometry carom_placed(carom_geometry geometry, carom_pose pose) {
    IN_DEFAULT_MODE(carom_geometry, carom_placed, geometry, pose);
    geometry.offset = to_parent((transform){pose.position, crm_rotation(pose.angle)}, geometry.offset);
    geometry.angle += pose.angle;
    return geometry;
}
