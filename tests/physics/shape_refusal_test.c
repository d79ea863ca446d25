#include "tests/physics/yard.h"
#include "tests/support/outlines.h"
#include "tests/support/ration.h"

#include <stdlib.h>
#include <string.h>

static const carom_vec2 ZERO = {0, 0}, ONE = {1, 1};
static const carom_vec2 SQUARE[] = {{0, 0}, {2, 0}, {2, 2}, {0, 2}, {1, 1}, {3, 1}, {3, 3}};

typedef struct subject {
    carom_world *world;
    error_log log;
    prop map, ball;
    uint64_t hash;
} subject;

static void open_subject(subject *test, carom_allocator allocator) {
    carom_world_def def = yard_def(10, &test->log);
    def.allocator = allocator;
    test->log.count = 0;
    test->world = carom_world_create(&def);
    test->map = add_prop(test->world, CAROM_STATIC, ZERO, carom_tile_map(ZERO, ONE, NULL, 3, 2), NULL);
    test->ball = add_ball(test->world, ZERO, 1, NULL);
    test->hash = carom_world_hash(test->world);
}

// The last call made one error with these words in it, and changed nothing.
static void require_refusal(subject *test, const char *words) {
    REQUIRE(test->log.count == 1, "%d errors in place of \"%s\"", test->log.count, words);
    REQUIRE(strstr(test->log.message, words), "\"%s\" lacks \"%s\"", test->log.message, words);
    REQUIRE(carom_world_hash(test->world) == test->hash, "\"%s\" changed the world", test->log.message);
    test->log.count = 0;
}

static void require_status(subject *test, carom_status status, carom_status expected, const char *words) {
    REQUIRE(status == expected, "status %d for \"%s\"", status, words);
    require_refusal(test, words);
}

START_TEST(bad_geometry_is_refused_in_words_that_say_why) {
    const carom_vec2 line[] = {{0, 0}, {1, 1}, {2, 2}}, same[] = {{1, 1}, {1, 1}, {1, 1}};
    const carom_vec2 bow[] = {{0, 0}, {2, 2}, {2, 0}, {0, 2}}, wild[] = {{0, 0}, {1, INFINITY}, {2, 0}};
    const carom_vec2 star[] = {{0, 10}, {6, -8}, {-10, 3}, {10, 3}, {-6, -8}};
    const carom_vec2 eight[] = {{0, 0}, {2, 1}, {4, 4}, {4, 0}, {2, 1}, {0, 3}};
    const uint8_t tiles[] = {1, 6};
    const struct {
        carom_geometry geometry;
        const char *words;
    } cases[] = {{carom_circle(ZERO, -2), "radius is -2; it must be positive"},
                 {carom_circle(ZERO, 0), "radius is 0"},
                 {carom_circle(ZERO, NAN), "radius"},
                 {carom_circle(ZERO, 1e-20F), "radius"},
                 {carom_circle(ZERO, 1e12F), "radius"},
                 {carom_circle(wild[1], 1), "position"},
                 {carom_rounded(carom_circle(ZERO, 3), -1), "radius is -1"},
                 {carom_rounded(carom_box(ZERO, 1, 1), NAN), "radius"},
                 {carom_placed(carom_box(ZERO, 1, 1), (carom_pose){ZERO, NAN}), "angle"},
                 {carom_box(ZERO, -1, 1), "width is -1"},
                 {carom_box(ZERO, 1, INFINITY), "height"},
                 {carom_capsule(ONE, ONE, 0), "no radius"},
                 {carom_capsule(ZERO, wild[1], 1), "b is"},
                 {carom_capsule(ZERO, ONE, -1), "radius is -1"},
                 {carom_tapered_capsule(ZERO, -1, ONE, 1), "radius_a is -1"},
                 {carom_tapered_capsule(ZERO, 0, ONE, 0), "radius is 0"},
                 {carom_polygon(NULL, 3), "points is NULL"},
                 {carom_polygon(line, 2), "at least 3"},
                 {carom_polygon(line, -1), "count is -1"},
                 {carom_polygon(line, INT32_MAX), "limit"},
                 {carom_polygon(line, 3), "collinear"},
                 {carom_polygon(same, 3), "no area"},
                 {carom_polygon(wild, 3), "points[1]"},
                 {carom_polygon(bow, 4), "crosses itself"},
                 {carom_polygon(star, 5), "crosses itself"},
                 {carom_polygon(eight, 6), "crosses itself"},
                 {carom_polygon_with_holes(SQUARE, (const int32_t[]){4, 3}, 2), "crosses itself"},
                 {carom_polygon_with_holes(SQUARE, (const int32_t[]){4, 2}, 2), "ring_sizes[1] is 2"},
                 {carom_polygon_with_holes(SQUARE, (const int32_t[]){INT32_MAX, INT32_MAX}, 2), "limit"},
                 {carom_polygon_with_holes(SQUARE, NULL, 2), "ring_sizes is NULL"},
                 {carom_polygon_with_holes(SQUARE, (const int32_t[]){4}, -1), "ring_count is -1"},
                 {carom_chain(line, 1, false), "at least 2"},
                 {carom_chain(line, 2, true), "at least 3"},
                 {carom_chain(same, 3, true), "no length"},
                 {carom_chain(wild, 3, false), "points[1]"},
                 {carom_arc(ZERO, 0, 0, 1, 0), "radius is 0"},
                 {carom_arc(ZERO, 1, NAN, 1, 0), "start_angle"},
                 {carom_arc(ZERO, 1, 0, 0, 0), "sweep is 0"},
                 {carom_arc(ZERO, 1, 0, 7, 0), "sweep is 7"},
                 {carom_arc(ZERO, 1, 0, 1, -1), "thickness is -1"},
                 {carom_arc(ZERO, 1, 0, 1, 3), "thickness is 3"},
                 {carom_arc(ZERO, 1, 0, 1, 0), "static or kinematic"},
                 {carom_tile_map(ZERO, ZERO, NULL, 1, 1), "tile_size.x is 0"},
                 {carom_tile_map(ZERO, ONE, NULL, 0, 1), "columns is 0"},
                 {carom_tile_map(ZERO, ONE, NULL, INT32_MAX, INT32_MAX), "limit"},
                 {carom_tile_map(ZERO, ONE, tiles, 2, 1), "tiles[1] is 6"},
                 {carom_tile_map(ZERO, ONE, tiles, 1, 1), "static or kinematic"},
                 {carom_half_plane(ZERO, ZERO), "normal is (0, 0)"},
                 {carom_half_plane(ZERO, wild[1]), "normal"},
                 {carom_half_plane(ZERO, ONE), "static body"},
                 {{.kind = 0}, "kind is 0"},
                 {{.kind = CAROM_CIRCLE, .radius = 1, .reserved = {0, 1}}, "reserved"}};
    subject test;
    open_subject(&test, (carom_allocator){0});
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ck_assert(!carom_shape_create(test.world, test.ball.body, cases[i].geometry, NULL).id);
        require_refusal(&test, cases[i].words);
        ck_assert(carom_shape_set_geometry(test.world, test.ball.shape, cases[i].geometry) != CAROM_OK);
        require_refusal(&test, cases[i].words);
    }
    carom_shape_create(test.world, test.ball.body, carom_polygon(bow, 4), NULL);
    require_status(&test, test.log.last, CAROM_ERROR_GEOMETRY, "carom_shape_create: ");
    ck_assert(carom_body_set_type(test.world, test.map.body, CAROM_DYNAMIC) != CAROM_OK);
    require_refusal(&test, "carom_body_set_type: ");
    carom_world_destroy(test.world);
}
END_TEST

START_TEST(bad_materials_and_tiles_are_refused) {
    subject test;
    open_subject(&test, (carom_allocator){0});
    carom_world *world = test.world;
    carom_shape ball = test.ball.shape, map = test.map.shape;
    const carom_status wrong = CAROM_ERROR_ARGUMENT;
    const float values[] = {-1, NAN, INFINITY};
    for (int i = 0; i < 3; i++) {
        float bad = values[i];
        require_status(&test, carom_shape_set_density(world, ball, bad), wrong, "density");
        require_status(&test, carom_shape_set_friction(world, ball, bad), wrong, "friction");
        require_status(&test, carom_shape_set_restitution(world, ball, bad), wrong, "restitution");
        const carom_surface surfaces[] = {{.rolling_resistance = bad}, {.restitution_falloff = bad},
                                          {.kick_speed = bad},         {.kick_threshold = bad},
                                          {.conveyor_speed = NAN},     {.one_way = {NAN, 0}},
                                          {.reserved = {0, 0, 0, 1}}};
        const carom_mix mixes[] = {
            {.rolling_resistance = bad}, {.restitution_falloff = bad}, {.kick_speed = bad}, {.friction = bad},
            {.conveyor_speed = NAN},     {.restitution = 2},           {.reserved = {1}}};
        for (int field = 0; field < 7; field++) {
            require_status(&test, carom_shape_set_surface(world, ball, surfaces[field]), wrong, "set_surface");
            require_status(&test, carom_world_set_mix(world, 1, 2, &mixes[field]), wrong, "set_mix");
        }
        carom_shape_def def = carom_shape_defaults();
        *(i == 0 ? &def.density : i == 1 ? &def.friction : &def.restitution) = bad;
        ck_assert(!carom_shape_create(world, test.ball.body, carom_circle(ZERO, 1), &def).id);
        require_refusal(&test, "must");
    }
    ck_assert(!carom_shape_create(world, test.ball.body, carom_circle(ZERO, 1), &(carom_shape_def){0}).id);
    require_refusal(&test, "carom_shape_defaults");
    require_status(&test, carom_shape_set_flags(world, ball, 1 << 16), wrong, "flags");
    require_status(&test, carom_shape_set_tile(world, ball, 0, 0, CAROM_TILE_SOLID), wrong, "not a tile map");
    require_status(&test, carom_shape_set_tile(world, map, 3, 0, CAROM_TILE_SOLID), wrong, "column is 3");
    require_status(&test, carom_shape_set_tile(world, map, 0, -1, CAROM_TILE_SOLID), wrong, "row is -1");
    require_status(&test, carom_shape_set_tile(world, map, 0, 0, (carom_tile)6), wrong, "tile is 6");
    carom_world_destroy(world);
}
END_TEST

START_TEST(every_call_refuses_a_stale_handle) {
    subject test;
    open_subject(&test, (carom_allocator){0});
    carom_world *world = test.world;
    carom_shape gone = test.map.shape;
    carom_body_destroy(world, test.map.body);
    add_ball(world, xy(9, 9), 1, NULL);
    ck_assert(!carom_shape_exists(world, gone) && !carom_shape_exists(NULL, test.ball.shape));
    uint64_t hash = carom_world_hash(world);
    const carom_status statuses[] = {carom_shape_destroy(world, gone),
                                     carom_shape_set_geometry(world, gone, carom_circle(ZERO, 1)),
                                     carom_shape_set_tile(world, gone, 0, 0, CAROM_TILE_SOLID),
                                     carom_shape_set_density(world, gone, 1),
                                     carom_shape_set_friction(world, gone, 1),
                                     carom_shape_set_restitution(world, gone, 1),
                                     carom_shape_set_filter(world, gone, (carom_filter){0}),
                                     carom_shape_set_surface(world, gone, (carom_surface){0}),
                                     carom_shape_set_flags(world, gone, 0),
                                     carom_shape_set_user_data(world, gone, 1)};
    for (int i = 0; i < 10; i++) ck_assert_int_eq(statuses[i], CAROM_ERROR_HANDLE);
    ck_assert(!carom_shape_create(world, test.map.body, carom_circle(ZERO, 1), NULL).id);
    ck_assert(!carom_shape_body(world, gone).id && carom_shape_bounds(world, gone).max.x == 0);
    ck_assert(!carom_shape_is_sensor(world, gone) && !carom_shape_tile(world, gone, 0, 0));
    ck_assert(carom_shape_density(world, gone) == 0 && carom_shape_friction(world, gone) == 0);
    ck_assert(carom_shape_restitution(world, gone) == 0 && !carom_shape_filter(world, gone).mask);
    ck_assert(!carom_shape_surface(world, gone).material && !carom_shape_flags(world, gone));
    ck_assert(!carom_shape_user_data(world, gone));
    ck_assert(test.log.count == 22 && carom_world_hash(world) == hash);
    carom_world_destroy(world);
}
END_TEST

static carom_status make_large_edit(const subject *test, int edit) {
    random_source random = {1};
    static carom_vec2 points[2000];
    star_outline(&random, ZERO, edit == 1 ? 30 : 20, 30, points, 2000);
    if (edit <= 1) return carom_shape_set_geometry(test->world, test->ball.shape, carom_polygon(points, 2000));
    if (edit == 2) return carom_world_set_mix(test->world, 1, 2, &(carom_mix){.friction = 1});
    carom_geometry geometry = edit == 3 ? carom_chain(points, 2000, true) : carom_tile_map(ZERO, ONE, NULL, 50, 50);
    return carom_shape_create(test->world, test->map.body, geometry, NULL).id ? CAROM_OK : test->log.last;
}

START_TEST(an_edit_that_runs_out_of_memory_changes_nothing) {
    for (int edit = 0; edit < 5; edit++) {
        carom_status status = CAROM_ERROR_MEMORY;
        for (int allowed = 0; status != CAROM_OK; allowed++) {
            ration memory = UNLIMITED;
            subject test;
            open_subject(&test, rationed(&memory));
            memory.left = allowed;
            status = make_large_edit(&test, edit);
            if (status != CAROM_OK || allowed == 0) require_status(&test, status, CAROM_ERROR_MEMORY, "out of memory");
            memory.left = -1;
            ck_assert_int_eq(carom_world_step(test.world, TICK), CAROM_OK);
            carom_world_destroy(test.world);
            ck_assert_uint_eq(memory.held, 0);
        }
    }
}
END_TEST

TEST_PROGRAM(bad_geometry_is_refused_in_words_that_say_why, bad_materials_and_tiles_are_refused,
             every_call_refuses_a_stale_handle, an_edit_that_runs_out_of_memory_changes_nothing)
