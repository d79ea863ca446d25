#include "tests/physics/paving.h"

carom_world *open_wakeful_yard(carom_vec2 gravity, float unit) {
    carom_world_def def = yard_def(0, NULL);
    def.gravity = gravity;
    def.length_unit = unit;
    def.allow_sleep = false;
    return carom_world_create(&def);
}

carom_geometry tile_for(paving kind, int i, float size, random_source *random) {
    carom_vec2 center = xy(((float)i + 0.5F) * size, -size / 2);
    if (kind == TILES_AND_SEGMENTS && i % 2)
        return carom_capsule(xy((float)i * size, 0), xy((float)(i + 1) * size, 0), 0);
    if (kind == OVERLAPPING_TILES) return carom_box(center, 1.3F * size, size);
    if (kind != SLOPPY_TILES) return carom_box(center, size, size);
    center.y += random_between(random, -0.0002F, 0.0002F);
    return carom_box(center, size + random_between(random, -0.001F, 0.001F), size);
}

carom_geometry whole_floor(paving kind, int count, float size) {
    static carom_vec2 points[2 * MOST_TILES + 2];
    static uint8_t tiles[3 * MOST_TILES];
    float radius = kind == THICK_CHAIN ? 0.1F : 0;
    for (int i = 0; i <= count; i++) {
        // Too slight to be felt, but enough that the outline keeps each point and is cut there.
        points[i] = xy((float)i * size, kind == SPLIT_OUTLINE ? -2e-5F * (float)(i % 2) : -radius);
        points[2 * count + 1 - i] = xy((float)i * size, -size * (float)(1 + i % 3));
    }
    for (int i = 0; i < 3 * count; i++) tiles[i] = CAROM_TILE_SOLID;
    if (kind == TILE_MAP) return carom_tile_map(xy(0, -3 * size), xy(size, size), tiles, count, 3);
    if (kind == SPLIT_OUTLINE) return carom_polygon(points, 2 * count + 2);
    return carom_rounded(carom_chain(points, count + 1, false), radius);
}

void pave(carom_world *world, paving kind, int count, float size, float angle, random_source *random) {
    carom_shape_def def = slippery();
    carom_body body = bare_body(world, kind == TILES_ON_A_KINEMATIC_BODY ? CAROM_KINEMATIC : CAROM_STATIC, xy(0, 0));
    carom_body_set_angle(world, body, angle);
    if (kind >= THIN_CHAIN) carom_shape_create(world, body, whole_floor(kind, count, size), &def);
    for (int i = 0; i < count && kind < THIN_CHAIN; i++) {
        carom_geometry tile = tile_for(kind, i, size, random);
        if (kind == TILES_ON_MANY_BODIES) {
            body = bare_body(world, CAROM_STATIC, turned(tile.offset, angle));
            carom_body_set_angle(world, body, angle);
            tile.offset = xy(0, 0);
        }
        carom_shape_create(world, body, tile, &def);
    }
}

carom_body add_rider(carom_world *world, rider_kind kind, float size, carom_vec2 foot, float angle) {
    float half = size / 2;
    const carom_vec2 sled[] = {{-size, -half}, {size, -half}, {size, half}, {half, 0}, {-half, 0}, {-size, half}};
    const carom_geometry geometries[] = {
        carom_box(xy(0, 0), size, size), carom_circle(xy(0, 0), half), carom_capsule(xy(-half, 0), xy(half, 0), half),
        carom_capsule(xy(0, -half / 2), xy(0, half / 2), half / 2), carom_polygon(sled, 6)};
    carom_shape_def def = slippery();
    carom_body body = add_prop(world, CAROM_DYNAMIC, xy(0, 0), geometries[kind], &def).body;
    carom_body_set_pose(world, body, (carom_pose){turned(xy(foot.x, foot.y + half), angle), angle});
    if (kind == UPRIGHT_CAPSULE) carom_body_set_flags(world, body, CAROM_LOCK_ROTATION);
    return body;
}
