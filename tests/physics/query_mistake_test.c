// Bad input to queries, events, bulk calls, fields and characters gets one error and changes nothing.
#include "tests/physics/yard.h"
#include <string.h>

static error_log errors;
static carom_world *world;
static uint64_t world_hash;
static prop ball, gone;
static carom_field field;
static const carom_vec2 O = {0, 0};
static const float BAD_NUMBERS[] = {NAN, INFINITY, -INFINITY, 3e38F};

static void open_world(void) {
    carom_world_def def = yard_def(10, &errors);
    world = carom_world_create(&def);
    add_floor(world);
    ball = add_ball(world, O, 1, NULL);
    gone = add_ball(world, O, 1, NULL);
    carom_body_destroy(world, gone.body);
    field = carom_field_create(world, NULL);
    errors.count = 0;
    world_hash = carom_world_hash(world);
}

static void require_refusal(bool said_so, const char *text) {
    size_t name = strcspn(text, "(");
    REQUIRE(said_so && errors.count == 1, "%s made %d errors", text, errors.count);
    REQUIRE(strncmp(errors.message, text, name) == 0, "%s said: %s", text, errors.message);
    REQUIRE(carom_world_hash(world) == world_hash, "%s changed the world", text);
    errors.count = 0;
}

#define FAILS(call) require_refusal((call) != CAROM_OK, #call)
#define GIVES_ZERO(call) require_refusal(!(call), #call)

START_TEST(queries_refuse_bad_numbers) {
    open_world();
    carom_geometry disc = carom_circle(O, 1);
    for (size_t i = 0; i < 8; i++) {
        float number = BAD_NUMBERS[i / 2];
        carom_vec2 bad = i % 2 ? xy(number, 0) : xy(0, number);
        GIVES_ZERO(carom_world_cast_ray(world, bad, O, NULL, NULL));
        GIVES_ZERO(carom_world_cast_ray(world, O, bad, NULL, NULL));
        GIVES_ZERO(carom_world_cast_ray_any(world, O, bad, NULL, NULL));
        GIVES_ZERO(carom_world_cast_ray_all(world, bad, O, NULL, NULL, 0));
        GIVES_ZERO(carom_world_cast_shape(world, disc, bad, NULL, NULL));
        GIVES_ZERO(carom_world_cast_shape(world, carom_circle(bad, 1), O, NULL, NULL));
        GIVES_ZERO(carom_world_overlap_point(world, bad, NULL, NULL, 0));
        GIVES_ZERO(carom_world_overlap_box(world, (carom_aabb){bad, O}, NULL, NULL, 0));
        GIVES_ZERO(carom_world_overlap_box(world, (carom_aabb){O, bad}, NULL, NULL, 0));
        GIVES_ZERO(carom_world_overlap_shape(world, carom_circle(O, number), NULL, NULL, 0));
        GIVES_ZERO(carom_world_nearest(world, bad, 1, NULL, NULL));
        GIVES_ZERO(carom_world_nearest(world, O, -fabsf(number), NULL, NULL));
    }
    GIVES_ZERO(carom_world_overlap_box(world, (carom_aabb){{1, 1}, {-1, -1}}, NULL, NULL, 0));
    carom_world_destroy(world);
}

START_TEST(queries_refuse_bad_handles_buffers_filters_and_geometry) {
    open_world();
    carom_query_filter blank = {0};
    carom_hit hit = {.fraction = 1};
    carom_pose poses[2];
    GIVES_ZERO(carom_world_cast_ray(world, O, O, &blank, &hit));
    ck_assert(hit.fraction == 0 && strstr(errors.message, "carom_query_defaults"));
    GIVES_ZERO(carom_world_overlap_shape(world, carom_circle(O, 1), &blank, NULL, 0));
    GIVES_ZERO(carom_world_cast_rays(world, 1, &(carom_ray){O, O}, 0, &blank, &hit, sizeof hit));
    GIVES_ZERO(carom_world_overlap_shape(world, (carom_geometry){0}, NULL, NULL, 0));
    GIVES_ZERO(carom_world_overlap_shape(world, carom_half_plane(O, xy(0, 1)), NULL, NULL, 0));
    GIVES_ZERO(carom_world_cast_shape(world, carom_tile_map(O, xy(1, 1), NULL, 2, 2), O, NULL, NULL));
    GIVES_ZERO(carom_shape_distance(world, ball.shape, gone.shape).shape.id);
    GIVES_ZERO(carom_shape_distance(world, (carom_shape){ball.body.id}, ball.shape).shape.id);
    GIVES_ZERO(carom_body_shapes(world, gone.body, NULL, 0));
    GIVES_ZERO(carom_body_contacts(world, gone.body, NULL, 0));
    GIVES_ZERO(carom_shape_overlaps(world, gone.shape, NULL, 0));
    GIVES_ZERO(carom_shape_overlaps(world, ball.shape, NULL, 0));
    FAILS(carom_bodies_poses(world, 2, &ball.body, 0, poses, 0));
    for (int32_t count = -1; count <= 1; count += 2) {
        GIVES_ZERO(carom_world_cast_ray_all(world, O, O, NULL, NULL, count));
        GIVES_ZERO(carom_world_overlap_point(world, O, NULL, NULL, count));
        GIVES_ZERO(carom_world_bodies(world, NULL, count));
        GIVES_ZERO(carom_body_shapes(world, ball.body, NULL, count));
        GIVES_ZERO(carom_body_contacts(world, ball.body, NULL, count));
        GIVES_ZERO(carom_world_cast_rays(world, count, NULL, 0, NULL, &hit, sizeof hit));
        FAILS(carom_bodies_set_enabled(world, count, NULL, 0, true));
        FAILS(carom_bodies_interpolated_poses(world, count, NULL, 0, poses, sizeof *poses));
        FAILS(carom_bodies_velocities(world, count, &ball.body, 0, NULL, 0));
        FAILS(carom_bodies_set_velocities(world, count, &ball.body, 0, NULL, 0));
        FAILS(carom_bodies_apply_forces(world, count, &ball.body, 0, NULL, 0));
    }
    FAILS(carom_bodies_create(world, -1, NULL, 0, NULL, 0, NULL, 0, NULL, 0));
    carom_shape plane = add_prop(world, CAROM_STATIC, O, carom_half_plane(O, xy(0, 1)), NULL).shape;
    carom_shape empty = add_prop(world, CAROM_STATIC, O, carom_tile_map(O, xy(1, 1), NULL, 2, 2), NULL).shape;
    world_hash = carom_world_hash(world);
    GIVES_ZERO(carom_shape_distance(world, plane, plane).shape.id);
    GIVES_ZERO(carom_shape_distance(world, ball.shape, empty).shape.id);
    carom_world_destroy(world);
}

START_TEST(fields_and_explosions_refuse_bad_input) {
    open_world();
    carom_field_def def;
    carom_explosion_def blast;
    float *const numbers[] = {&def.drag,      &def.angular_drag,  &def.form_drag, &def.fluid_density, &def.pull_radius,
                              &def.gravity.x, &def.pull_center.y, &def.pull,      &def.flow.x};
    for (size_t i = 0; i < 9 * 4 + 5; i++) {
        def = carom_field_defaults();
        *numbers[i % 9] = i < 9 * 4 ? BAD_NUMBERS[i / 9] : -1;
        GIVES_ZERO(carom_field_create(world, &def).id);
        FAILS(carom_field_set(world, field, &def));
    }
    float *const blast_numbers[] = {&blast.radius, &blast.center.x, &blast.impulse};
    for (size_t i = 0; i < 3 * 4 + 1; i++) {
        blast = carom_explosion_defaults();
        *blast_numbers[i % 3] = i < 3 * 4 ? BAD_NUMBERS[i / 3] : 0;
        FAILS(carom_world_explode(world, &blast));
    }
    def = carom_field_defaults();
    def.region = carom_arc(O, 1, 0, 1, 0);
    FAILS(carom_field_set(world, field, &def));
    def.region = carom_box(O, -1, 1);
    FAILS(carom_field_set(world, field, &def));
    FAILS(carom_field_set(world, field, &(carom_field_def){0}));
    FAILS(carom_world_explode(world, &(carom_explosion_def){0}));
    FAILS(carom_field_set(world, (carom_field){0}, NULL));
    FAILS(carom_field_destroy(world, (carom_field){ball.body.id}));
    carom_world_destroy(world);
}

START_TEST(a_character_refuses_bad_input) {
    open_world();
    carom_character hero;
    float *const numbers[] = {&hero.max_slope, &hero.step_height, &hero.snap_distance,  &hero.push_force,
                              &hero.weight,    &hero.up.y,        &hero.geometry.radius};
    for (size_t i = 0; i < 7 * 4 + 5; i++) {
        hero = carom_character_defaults();
        *numbers[i % 7] = i < 7 * 4 ? BAD_NUMBERS[i / 7] : -1;
        FAILS(carom_character_move(world, &hero, xy(1, 0), TICK));
        ck_assert(hero.position.x == 0);
    }
    for (size_t i = 0; i < 4; i++) {
        hero = carom_character_defaults();
        FAILS(carom_character_move(world, &hero, xy(BAD_NUMBERS[i], 0), TICK));
        FAILS(carom_character_move(world, &hero, O, BAD_NUMBERS[i]));
        hero.position.y = BAD_NUMBERS[i];
        FAILS(carom_character_move(world, &hero, O, TICK));
    }
    const carom_vec2 dart[] = {{0, 0}, {1, -1}, {0, 1}, {-1, -1}};
    for (int mistake = 0; mistake < 7; mistake++) {
        hero = carom_character_defaults();
        if (mistake == 0) hero.up = O;
        if (mistake == 1) hero.body = gone.body;
        if (mistake == 2) hero.body = ball.body;
        if (mistake == 3) hero.geometry = carom_polygon(dart, 4);
        if (mistake == 4) hero.size = 0;
        FAILS(carom_character_move(world, mistake == 5 ? NULL : &hero, O, mistake == 6 ? 0 : TICK));
    }
    carom_world_destroy(world);
}

START_TEST(a_null_world_is_an_error) {
    carom_character hero = carom_character_defaults();
    carom_geometry disc = carom_circle(O, 1);
    carom_query_filter filter = carom_query_defaults();
    ck_assert(!carom_world_cast_ray(NULL, O, O, &filter, NULL) && !carom_world_cast_ray_any(NULL, O, O, NULL, NULL));
    ck_assert(!carom_world_cast_ray_all(NULL, O, O, NULL, NULL, 0) &&
              !carom_world_cast_shape(NULL, disc, O, NULL, NULL));
    ck_assert(!carom_world_overlap_point(NULL, O, NULL, NULL, 0) &&
              !carom_world_overlap_shape(NULL, disc, NULL, NULL, 0));
    ck_assert(!carom_world_overlap_box(NULL, (carom_aabb){O, O}, NULL, NULL, 0) && !carom_world_bodies(NULL, NULL, 0));
    ck_assert(!carom_world_nearest(NULL, O, 1, NULL, NULL) &&
              !carom_shape_distance(NULL, ball.shape, ball.shape).body.id);
    ck_assert(!carom_body_shapes(NULL, ball.body, NULL, 0) && !carom_body_contacts(NULL, ball.body, NULL, 0));
    ck_assert(!carom_shape_overlaps(NULL, ball.shape, NULL, 0) && !carom_world_events(NULL).count);
    ck_assert(!carom_field_create(NULL, NULL).id && !carom_field_exists(NULL, field));
    ck_assert(carom_field_set(NULL, field, NULL) && carom_field_destroy(NULL, field) &&
              carom_world_explode(NULL, NULL));
    ck_assert(carom_character_move(NULL, &hero, O, TICK) && !carom_world_cast_rays(NULL, 0, NULL, 0, NULL, NULL, 0));
    ck_assert(carom_bodies_create(NULL, 1, NULL, 0, &disc, 0, NULL, 0, NULL, 0));
    ck_assert(carom_bodies_set_enabled(NULL, 0, NULL, 0, true) && carom_bodies_poses(NULL, 0, NULL, 0, NULL, 0));
    ck_assert(carom_bodies_set_velocities(NULL, 0, NULL, 0, NULL, 0) &&
              carom_bodies_apply_forces(NULL, 0, NULL, 0, NULL, 0));
}

TEST_PROGRAM(queries_refuse_bad_numbers, queries_refuse_bad_handles_buffers_filters_and_geometry,
             fields_and_explosions_refuse_bad_input, a_character_refuses_bad_input, a_null_world_is_an_error)
