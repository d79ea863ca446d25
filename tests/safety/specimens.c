#include "tests/safety/specimens.h"

#include "base/compiler.h"
#include "base/math.h"

#include <string.h>

void fill_star(carom_vec2 *points, int32_t count, float outer, float inner) {
    for (int32_t i = 0; i < count; i++) {
        rotation turn = crm_rotation(2 * PI * (float)i / (float)count);
        points[i] = scale((vec2){turn.c, turn.s}, i % 2 ? inner : outer);
    }
}

static vec2 choose_vec2(choices *source, float most) {
    float x = choose_number(source, -most, most);
    return (vec2){x, choose_number(source, -most, most)};
}

// A star or a convex ring, at times with a few points thrown anywhere.
static int32_t choose_outline(choices *source, vec2 *points, float size) {
    int32_t count = one_in(source, 100) ? SPECIMEN_POINTS - 4 : 3 + (int32_t)choose(source, 8);
    fill_star(points, count, size, count < 20 && one_in(source, 2) ? size / 2 : size);
    while (one_in(source, 4)) {
        vec2 *stray = &points[choose(source, (uint32_t)count)];
        *stray = choose_vec2(source, 1);
    }
    return count;
}

static carom_geometry choose_plain(choices *source, specimen_room *room) {
    float size = choose_number(source, 0.1F, 0.9F);
    float other = choose_number(source, 0.1F, 0.9F);
    vec2 zero = {0, 0};
    switch (choose(source, 16)) {
    case 0:
    case 1:
    case 2:
    case 3: return carom_circle(zero, size);
    case 4:
    case 5: return carom_capsule((vec2){-size, 0}, choose_vec2(source, 1), other < 0.3F ? 0 : other / 2);
    case 6: return carom_tapered_capsule((vec2){-size, 0}, other / 2, choose_vec2(source, 1), size / 4);
    case 7: return carom_polygon(room->points, choose_outline(source, room->points, size));
    case 8:
        room->ring_sizes[0] = choose_outline(source, room->points, 2 * size);
        room->ring_sizes[1] = 4;
        fill_star(room->points + room->ring_sizes[0], 4, other / 4, other / 4);
        return carom_polygon_with_holes(room->points, room->ring_sizes, 2);
    case 9: return carom_chain(room->points, choose_outline(source, room->points, 3 * size), other > 0.5F);
    case 10: return carom_arc(zero, 3 * size, 7 * other, choose_number(source, -2 * PI, 2 * PI), other / 4);
    case 11:
        for (int i = 0; i < SPECIMEN_TILES; i++) room->tiles[i] = (uint8_t)(choose(source, 9) % 6);
        return carom_tile_map((vec2){-2, -3}, (vec2){size, other}, size > 0.2F ? room->tiles : NULL, 6, 5);
    case 12: return carom_half_plane((vec2){0, -3}, one_in(source, 2) ? choose_vec2(source, 1) : (vec2){0, 1});
    default: return carom_box(zero, 2 * size, 2 * other);
    }
}

carom_geometry choose_geometry(choices *source, specimen_room *room) {
    carom_geometry geometry = choose_plain(source, room);
    if (one_in(source, 6)) geometry = carom_rounded(geometry, choose_number(source, 0, 0.2F));
    if (!one_in(source, 3)) return geometry;
    vec2 position = choose_vec2(source, 2);
    return carom_placed(geometry, (carom_pose){position, choose_number(source, -PI, PI)});
}

carom_geometry flawed_geometry(uint32_t flaw, specimen_room *room) {
    static const vec2 outlines[] = {{0, 0}, {1, 0}, {1, 1},   {0, 1}, // sound
                                    {0, 0}, {2, 2}, {2, 0},   {0, 1}, // crosses itself
                                    {0, 0}, {1, 1}, {2, 2},   {3, 3}, // has no area
                                    {0, 0}, {1, 0}, {NAN, 1}, {0, 1}};
    memcpy(room->points, outlines, sizeof outlines);
    memset(room->tiles, 200, sizeof room->tiles);
    room->ring_sizes[0] = 4;
    room->ring_sizes[1] = -4;
    const vec2 *points = room->points;
    vec2 zero = {0, 0};
    vec2 one = {1, 1};
    carom_geometry box = carom_box(zero, 1, 1);
    const carom_geometry flawed[] = {
        {.kind = 0},
        {.kind = 99, .radius = 1},
        {.kind = CAROM_CIRCLE, .radius = 1, .reserved = {0, 1}},
        carom_circle(zero, 0),
        carom_circle(zero, NAN),
        carom_circle((vec2){INFINITY, 0}, 1),
        carom_capsule(zero, (vec2){0, NAN}, 1),
        carom_capsule(zero, one, -1),
        carom_tapered_capsule(zero, 1, one, -1),
        carom_box(zero, -1, 1),
        carom_box(zero, 1, INFINITY),
        carom_polygon(NULL, 4),
        carom_polygon(points, -4),
        carom_polygon(points, 2),
        carom_polygon(points + 4, 4),
        carom_polygon(points + 8, 4),
        carom_polygon(points + 12, 4),
        carom_polygon_with_holes(points, NULL, 2),
        carom_polygon_with_holes(points, room->ring_sizes, 2),
        carom_chain(points + 12, 4, false),
        carom_chain(points, 1, false),
        carom_chain(points, INT32_MAX, true),
        carom_arc(zero, 1, 0, 7, 0),
        carom_arc(zero, 1, 0, 1, 3),
        carom_tile_map(zero, one, room->tiles, 6, 5),
        carom_tile_map(zero, one, NULL, -6, 5),
        carom_tile_map(zero, one, NULL, INT32_MAX, INT32_MAX),
        carom_half_plane(zero, zero),
        carom_rounded(box, -1),
        carom_placed(box, (carom_pose){zero, NAN}),
    };
    _Static_assert(COUNT_OF(flawed) == GEOMETRY_FLAWS, "each flaw is counted");
    return flawed[flaw];
}
