// Rectangles that lie flush take a short cut. The same tiles given as polygons take the long way, and are the oracle.
#include "narrowphase/distance.h"
#include "physics/queries/queries.h"
#include "physics/seams/seams.h"
#include "tests/physics/paving.h"

enum { SIDE = 4 };

typedef struct twin_levels {
    carom_world *of_boxes, *of_polygons;
    uint32_t count;
} twin_levels;

static twin_levels lay_twins(random_source *random, float angle) {
    twin_levels twins = {open_yard(0), open_yard(0), 0};
    const carom_pose pose = {.angle = angle};
    for (int i = 0; i < SIDE * SIDE; i++) {
        if (random_below(random, 3) == 0) continue;
        const int row = i / SIDE;
        const float x = (float)(i % SIDE), y = (float)row;
        const carom_vec2 corners[] = {{x, y}, {x + 1, y}, {x + 1, y + 1}, {x, y + 1}};
        add_prop(twins.of_boxes, CAROM_STATIC, xy(0, 0), carom_placed(carom_box(xy(x + 0.5F, y + 0.5F), 1, 1), pose),
                 NULL);
        add_prop(twins.of_polygons, CAROM_STATIC, xy(0, 0), carom_placed(carom_polygon(corners, 4), pose), NULL);
        twins.count++;
    }
    return twins;
}

static placed_piece tile_of(const carom_world *world, uint32_t index) {
    const body_pose pose = pose_of_part(world, part_at(world, index));
    return place_piece(world, part_at(world, index), &pose, (dvec2){0, 0});
}

static closest_points nearest_tile(const twin_levels *twins, const placed_piece *visitor) {
    closest_points nearest = {.distance = FLT_MAX};
    for (uint32_t i = 0; i < twins->count; i++) {
        const placed_piece tile = tile_of(twins->of_boxes, i);
        const closest_points between = crm_distance(&tile, visitor);
        if (between.distance < nearest.distance) nearest = between;
    }
    return nearest;
}

// A ball, a capsule or a regular polygon, which mostly lies square to the tiles, near one of their corners.
static placed_piece random_visitor(random_source *random, float angle, piece_vertex *room) {
    const uint32_t count = 1 + random_below(random, 5);
    const float size = random_between(random, 0.1F, 0.45F);
    for (uint32_t i = 0; i < count; i++) room[i].point = turned(xy(size, 0), (float)(2 * i + 1) * PI / (float)count);
    if (count > 1) crm_polygon_normals(room, count);
    const float tilt = random_below(random, 2) ? 0 : random_magnitude(random, 1e-3F, 3);
    const float x = (float)random_below(random, SIDE + 1);
    const vec2 corner = {x, (float)random_below(random, SIDE + 1)};
    return (placed_piece){
        {room, count > 1 ? count : 0, count > 2 ? 0 : size / 2, count > 1 ? PIECE_POLYGON : PIECE_CIRCLE},
        {turned(add(corner, random_xy(random, size)), angle), crm_rotation(angle + tilt)}};
}

// Moves it to a gap from the level. False if it is stuck inside.
static bool settle(const twin_levels *twins, placed_piece *visitor, float gap) {
    for (int round = 0; round < 4; round++) {
        const closest_points nearest = nearest_tile(twins, visitor);
        if (fabsf(nearest.distance - gap) < 1e-4F) return true;
        if (nearest.distance == FLT_MAX) break;
        visitor->at.position = add_scaled(visitor->at.position, nearest.normal, gap - nearest.distance);
    }
    return false;
}

static bool bury(const carom_world *world, uint32_t tile, const placed_piece *visitor, manifold *contact) {
    const part_filter filter = solid_filter(UINT64_MAX, NO_INDEX);
    const part_meeting meeting = {.a = tile,
                                  .b = NO_INDEX,
                                  .pieces = {.a = tile_of(world, tile), .b = *visitor, .margin = NEAR_DISTANCE},
                                  .filter = &filter};
    return crm_bury_seams(world, &meeting, contact);
}

// Returns whether the contact was buried.
static bool compare_at(const twin_levels *twins, uint32_t tile, const placed_piece *visitor) {
    const piece_pair pair = {tile_of(twins->of_polygons, tile), *visitor, NEAR_DISTANCE, TOUCH_DISTANCE, 0, false};
    manifold quick = crm_collide(&pair), full = quick;
    const bool is_buried = bury(twins->of_boxes, tile, visitor, &quick);
    bury(twins->of_polygons, tile, visitor, &full);
    REQUIRE(!quick.count == !full.count, "%u points, for %u", quick.count, full.count);
    if (!full.count) return is_buried;
    REQUIRE(length(sub(quick.normal, full.normal)) < 1e-3F, "the normals differ");
    REQUIRE_NEAR(quick.points[nearest_of(&quick)].separation, full.points[nearest_of(&full)].separation, 1e-4F);
    return is_buried;
}

START_TEST(tiles_make_the_same_contacts_as_boxes_and_as_polygons) {
    random_source random = {1};
    int buried = 0;
    for (int level = 0; level < 200; level++) {
        const float angle = level % 2 ? random_between(&random, -3, 3) : 0;
        const twin_levels twins = lay_twins(&random, angle);
        for (int trial = 0; trial < 300; trial++) {
            piece_vertex room[5];
            placed_piece visitor = random_visitor(&random, angle, room);
            if (!settle(&twins, &visitor, random_between(&random, -SLOP / 2, SLOP))) continue;
            for (uint32_t tile = 0; tile < twins.count; tile++) buried += compare_at(&twins, tile, &visitor);
        }
        carom_world_destroy(twins.of_boxes);
        carom_world_destroy(twins.of_polygons);
    }
    ck_assert_int_gt(buried, 2000);
}
END_TEST

TEST_PROGRAM(tiles_make_the_same_contacts_as_boxes_and_as_polygons)
