// Scenes far beyond ordinary use. They count work, pairs and bytes, never time.
#include "physics/world.h"
#include "tests/safety/host.h"
#include "tests/safety/specimens.h"
#include "tests/safety/validator.h"
#include "tests/support/joints.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdlib.h>

#define DT (1.0F / 60)

// How much faster than a job its cost may grow, when the job grows tenfold.
#define LINEAR_ENOUGH 1.5

static const carom_vec2 ZERO = {0, 0};
static host game;
static uint64_t most_work;
static int32_t most_pairs;

static carom_world *open_world(float gravity, float length_unit) {
    game = (host){0};
    most_work = 0;
    most_pairs = 0;
    carom_world_def def = hosted_world_def(&game);
    def.gravity.y = -gravity;
    def.length_unit = length_unit;
    return game.world = carom_world_create(&def);
}

// Returns the most bytes that it held.
static double close_world(void) {
    ck_assert_msg(!game.errors, "%s", game.message);
    validate_world(game.world);
    carom_world_destroy(game.world);
    return (double)game.most_bytes;
}

static void add_level(carom_geometry geometry) {
    carom_shape_create(game.world, carom_world_ground(game.world), geometry, NULL);
}

static void add_floor(float width) { add_level(carom_box((carom_vec2){0, -1}, width, 2)); }

static carom_body add_body(float x, float y, carom_geometry geometry) {
    carom_body_def def = carom_body_defaults();
    def.position = (carom_vec2){x, y};
    carom_body body = carom_body_create(game.world, &def);
    carom_shape_create(game.world, body, geometry, NULL);
    return body;
}

static carom_body add_box(float x, float y) { return add_body(x, y, carom_box(ZERO, 1, 1)); }

static void run(int steps) {
    for (int i = 0; i < steps; i++) {
        REQUIRE(carom_world_step(game.world, DT) == CAROM_OK, "%s", game.message);
        carom_stats stats = carom_world_stats(game.world);
        if (stats.work > most_work) most_work = stats.work;
        if (stats.pairs > most_pairs) most_pairs = stats.pairs;
    }
}

static float speed_of(carom_body body) {
    carom_vec2 velocity = carom_body_velocity(game.world, body);
    return hypotf(velocity.x, velocity.y);
}

static float height_of(carom_body body) { return carom_body_position(game.world, body).y; }

// Runs a scene at two sizes.
static void require_linear(void (*scene)(int size), int size) {
    scene(size / 10);
    double small_work = (double)most_work;
    double small_bytes = close_world();
    scene(size);
    ck_assert_double_le((double)most_work, LINEAR_ENOUGH * 10 * small_work);
    ck_assert_double_le(close_world(), LINEAR_ENOUGH * 10 * small_bytes);
}

// Steps

// Returns the top box, which keeps the whole pyramid awake.
static carom_body settle_pyramid(void) {
    open_world(9.81F, 1);
    add_floor(40);
    carom_body top = {0};
    for (int row = 0; row < 8; row++)
        for (int i = 0; i < 8 - row; i++) top = add_box(1.05F * ((float)i + 0.5F * (float)row), 0.5F + (float)row);
    carom_body_set_flags(game.world, top, CAROM_NEVER_SLEEP);
    run(120);
    return top;
}

static void require_rest_through(const float *lengths, uint32_t count, int steps) {
    carom_body top = settle_pyramid();
    carom_vec2 start = carom_body_position(game.world, top);
    random_source random = {5};
    for (int i = 0; i < steps; i++) {
        REQUIRE(carom_world_step(game.world, lengths[random_below(&random, count)]) == CAROM_OK, "refused");
        carom_vec2 now = carom_body_position(game.world, top);
        REQUIRE_NEAR(hypotf(now.x - start.x, now.y - start.y), 0, 0.02);
        REQUIRE_NEAR(speed_of(top), 0, 0.25);
    }
    close_world();
}

START_TEST(uneven_steps_leave_a_pile_at_rest) {
    const float lengths[] = {1e-7F, 1e-4F, 0.001F, 1.0F / 240, 1.0F / 144, DT, DT, 1.0F / 30, 0.05F, 0.1F};
    require_rest_through(lengths, COUNT_OF(lengths), 600);
}
END_TEST

START_TEST(so_do_steps_of_seconds) { require_rest_through((float[]){1, 10, DT}, 3, 6); }
END_TEST

// Lost bodies

static void require_only_loss(carom_body culprit, carom_body bystander) {
    float height = height_of(bystander);
    ck_assert(carom_world_step(game.world, DT) == CAROM_OK);
    carom_events events = carom_world_events(game.world);
    ck_assert(events.count == 1 && events.items->type == CAROM_BODY_LOST && events.items->a.body.id == culprit.id);
    ck_assert(game.errors == 1 && game.status == CAROM_ERROR_LIMIT && !carom_body_enabled(game.world, culprit));
    game.errors = 0;
    ck_assert(speed_of(bystander) < 1 && fabsf(height_of(bystander) - height) < 0.05F);
    run(10);
    close_world();
}

START_TEST(a_body_that_leaves_the_range_is_disabled_and_infects_nothing) {
    for (int manner = 0; manner < 3; manner++) {
        open_world(9.81F, 1);
        add_floor(10);
        carom_body bystander = add_box(0, 0.5F);
        carom_weld_def weld = weld_at(bystander, add_box(0, 1.5F), (carom_vec2){0, 0});
        weld.collide_connected = true;
        if (manner < 2) carom_weld_create(game.world, &weld);
        run(10);
        if (manner == 0) carom_body_apply_force(game.world, weld.body_b, (carom_vec2){0, -1e18F});
        if (manner == 1) carom_body_set_gravity_scale(game.world, weld.body_b, 1e18F);
        if (manner == 2) {
            carom_body_set_position(game.world, weld.body_b, (carom_vec2){1e9F, 0});
            carom_body_set_velocity(game.world, weld.body_b, (carom_vec2){1e6F, 0});
        }
        require_only_loss(weld.body_b, bystander);
    }
}
END_TEST

// Crowds

// Returns how many have their centres in another.
static int32_t count_covered(const carom_body *bodies, int count) {
    int32_t covered = 0;
    for (int i = 0; i < count; i++)
        covered += carom_world_overlap_point(game.world, carom_body_position(game.world, bodies[i]), NULL, NULL, 0) > 1;
    return covered;
}

static void require_to_push_apart(int count, int circles, int steps) {
    enum { MOST = 3000, PAIRS_IN_A_PILE = 3 };
    static carom_body bodies[MOST];
    open_world(0, 1);
    for (int i = 0; i < count; i++) bodies[i] = i < circles ? add_body(0, 0, carom_circle(ZERO, 0.5F)) : add_box(0, 0);
    run(1);
    validate_world(game.world);
    run(steps);
    for (int i = 0; i < count; i++) REQUIRE(speed_of(bodies[i]) < 25, "it burst");
    ck_assert_int_lt(count_covered(bodies, count), count / 100);
    ck_assert_int_lt(most_pairs, 4 * PAIRS_IN_A_PILE * count);
    ck_assert_uint_lt(most_work, 8 * PAIRS_IN_A_PILE * (uint64_t)count);
    ck_assert_double_lt(close_world(), 30e6);
}

START_TEST(three_thousand_bodies_on_one_point_push_apart) { require_to_push_apart(3000, 1500, 300); }
END_TEST

START_TEST(so_do_circles_alone_which_have_no_direction_to_go_in) { require_to_push_apart(500, 500, 180); }
END_TEST

START_TEST(a_clump_in_a_bin_lifts_itself_into_a_pile) {
    enum { COUNT = 400 };
    static const carom_vec2 walls[] = {{-8, 200}, {-8, 0}, {8, 0}, {8, 200}};
    carom_body bodies[COUNT];
    open_world(9.81F, 1);
    add_level(carom_chain(walls, 4, false));
    for (int i = 0; i < COUNT; i++) bodies[i] = add_body(0, 1, carom_circle(ZERO, 0.5F));
    run(420);
    ck_assert_int_lt(count_covered(bodies, COUNT), COUNT / 100);
    close_world();
}
END_TEST

START_TEST(sparks_that_ignore_each_other_are_no_clump) {
    carom_world *world = open_world(0, 1);
    carom_shape_def def = carom_shape_defaults();
    def.filter.mask = 0;
    carom_body spark = {0};
    for (int i = 0; i < 100; i++)
        carom_shape_create(world, spark = carom_body_create(world, NULL), carom_circle(ZERO, 1), &def);
    run(2);
    ck_assert(speed_of(spark) == 0);
    close_world();
}
END_TEST

START_TEST(a_clump_stays_within_its_walls) {
    static const carom_vec2 walls[] = {{-12, 0}, {12, 0}, {12, 24}, {-12, 24}};
    open_world(9.81F, 1);
    add_level(carom_chain(walls, 4, true));
    for (int i = 0; i < 200; i++) add_box(-11, 1);
    run(180);
    ck_assert_int_eq(carom_world_overlap_box(game.world, (carom_aabb){{-11.9F, 0.1F}, {11.9F, 23.9F}}, NULL, NULL, 0),
                     200);
    close_world();
}
END_TEST

static void lay_balls_on_a_plank(int count) {
    open_world(9.81F, 1);
    float width = 1.1F * (float)count;
    add_floor(width + 10);
    carom_body plank = add_body(0, 0.5F, carom_box(ZERO, width, 1));
    carom_body last = {0};
    for (int i = 0; i < count; i++)
        last = add_body(1.1F * (float)i + 0.55F - width / 2, 1.5F, carom_circle(ZERO, 0.5F));
    run(20);
    ck_assert_int_eq(carom_body_contacts(game.world, plank, NULL, 0), count + 1);
    REQUIRE_NEAR(height_of(last), 1.5, 0.02);
}

START_TEST(one_body_may_touch_two_thousand) { require_linear(lay_balls_on_a_plank, 2000); }
END_TEST

static void drop_needles(int count) {
    open_world(9.81F, 1);
    add_level(carom_half_plane(ZERO, (carom_vec2){0, 1}));
    carom_body needle = {0};
    for (int i = 0; i < count; i++) {
        div_t place = div(i, 10);
        needle = add_body(21 * (float)place.quot, 0.02F + 0.05F * (float)place.rem, carom_box(ZERO, 20, 0.04F));
    }
    run(30);
    REQUIRE_NEAR(height_of(needle), 0.38, 10 * SLOP); // each contact beneath it may overlap by that much
}

START_TEST(ten_thousand_long_thin_bodies_cost_in_proportion) { require_linear(drop_needles, 10000); }
END_TEST

// The bounds of each slat overlap those of a hundred others.
static void roll_down_slats(int count) {
    open_world(9.81F, 1);
    for (int i = 0; i < count; i++)
        add_level(carom_capsule((carom_vec2){(float)i, 0}, (carom_vec2){(float)i + 50, 50}, 0));
    for (int i = 0; i < count; i += 10) add_body((float)i + 25.5F, 25, carom_circle(ZERO, 0.2F));
    run(30);
    ck_assert_int_lt(most_pairs, 2 * count);
}

START_TEST(so_do_ten_thousand_long_diagonal_walls) { require_linear(roll_down_slats, 10000); }
END_TEST

static void sleep_and_wake(int count) {
    carom_world *world = open_world(0, 1);
    for (int i = 0; i < count; i++) {
        div_t place = div(i, 1000);
        add_body((float)place.rem, (float)place.quot, carom_circle(ZERO, 0.3F));
    }
    run(32);
    ck_assert_int_eq(carom_world_stats(world).sleeping_bodies, count);
    run(1);
    ck_assert_uint_eq(carom_world_stats(world).work, 0);
    carom_world_set_gravity(world, (carom_vec2){0, -1});
    run(1);
    ck_assert_int_eq(carom_world_stats(world).awake_bodies, count);
}

START_TEST(a_multitude_falls_asleep_and_wakes_at_once) {
    const char *count = getenv("CAROM_MULTITUDE");
    require_linear(sleep_and_wake, count ? (int)strtol(count, NULL, 10) : 50000);
}
END_TEST

// Sizes

START_TEST(a_ray_may_be_1e30_long) {
    carom_world *world = open_world(0, 1);
    for (int i = 0; i < 100; i++) add_box(3 * (float)i, 5);
    add_level(carom_circle((carom_vec2){1e6F, 0}, 1));
    run(1);
    carom_hit hit;
    ck_assert(carom_world_cast_ray(world, ZERO, (carom_vec2){1e30F, 0}, NULL, &hit));
    REQUIRE_NEAR(hit.point.x, 1e6 - 1, 0.1);
    ck_assert(!carom_world_cast_ray(world, ZERO, (carom_vec2){-1e30F, 1e30F}, NULL, &hit));
    ck_assert_int_eq(carom_world_cast_ray_all(world, (carom_vec2){-9, 5}, (carom_vec2){1e30F, 0}, NULL, NULL, 0), 100);
    close_world();
}
END_TEST

START_TEST(bodies_of_a_centimetre_rest_on_a_floor_of_ten_kilometres) {
    enum { COUNT = 60 };
    carom_world *world = open_world(9.81F, 0.01F);
    add_floor(10000);
    carom_body bodies[COUNT];
    for (int i = 0; i < COUNT; i++)
        bodies[i] =
            add_body(166 * (float)i - 4990, 0.03F, i % 2 ? carom_box(ZERO, 0.01F, 0.01F) : carom_circle(ZERO, 0.005F));
    run(90);
    ck_assert_int_eq(carom_world_stats(world).sleeping_bodies, COUNT);
    for (int i = 0; i < COUNT; i++) REQUIRE_NEAR(height_of(bodies[i]), 0.005, 0.0001);
    ck_assert_double_lt(close_world(), 2e6);
}
END_TEST

static void land_on_an_outline(int count) {
    carom_world *world = open_world(9.81F, 1);
    carom_vec2 *points = malloc((size_t)count * sizeof *points);
    ck_assert(points);
    float radius = (float)count / 50;
    fill_star(points, count, radius, radius - 0.05F);
    add_level(carom_polygon(points, count));
    add_level(carom_placed(carom_chain(points, count, true), (carom_pose){{3 * radius, 0}, 0}));
    carom_body cog = add_body(6 * radius, 0, carom_polygon(points, count));
    free(points);
    REQUIRE_NEAR(carom_body_mass(world, cog) / (3.14159265F * radius * (radius - 0.05F)), 1, 1e-3);
    carom_body boxes[] = {add_box(0, radius + 0.6F), add_box(3 * radius, radius + 0.6F)};
    run(30);
    for (int i = 0; i < 2; i++) REQUIRE_NEAR(height_of(boxes[i]), radius + 0.5F, 0.03);
}

START_TEST(an_outline_may_have_ten_thousand_points) { require_linear(land_on_an_outline, 10000); }
END_TEST

// The slivers under a smooth bowl all run to two corners, so that their boxes all overlap.
START_TEST(a_ball_rolls_over_the_seams_of_a_fan_of_slivers) {
    enum { COUNT = 2001 };
    static carom_vec2 points[COUNT + 2] = {[COUNT] = {100, -1}, {-100, -1}};
    carom_world *world = open_world(9.81F, 1);
    for (int i = 0; i < COUNT; i++) {
        float x = 0.1F * (float)i - 100;
        points[i] = (carom_vec2){x, 0.01F * x * x};
    }
    add_level(carom_polygon(points, COUNT + 2));
    carom_body ball = add_body(-10, 1.51F, carom_circle(ZERO, 0.5F));
    run(320);
    ck_assert(carom_body_position(world, ball).x > 0 && height_of(ball) < 1.51F);
    REQUIRE_NEAR(0.75F * square(speed_of(ball)) + 9.81F * height_of(ball), 9.81 * 1.51, 0.3);
    close_world();
}
END_TEST

START_TEST(a_body_may_have_ten_thousand_shapes) {
    carom_world *world = open_world(0, 1);
    carom_body body = carom_body_create(world, NULL);
    uint64_t edits = world->state.parts.clock;
    for (int i = 0; i < 10000; i++) {
        div_t place = div(i, 100);
        carom_shape_create(world, body, carom_box((carom_vec2){(float)place.rem, (float)place.quot}, 1, 1), NULL);
    }
    ck_assert_uint_lt(world->state.parts.clock - edits, 50 * 10000);
    REQUIRE_NEAR(carom_body_mass(world, body), 1e4, 0.01);
    REQUIRE_NEAR(carom_body_local_center(world, body).y, 49.5, 1e-4);
    REQUIRE_NEAR(carom_body_inertia(world, body) / (1e4F * 2e4F / 12), 1, 1e-5);
    carom_body_set_angular_velocity(world, body, 1);
    run(3);
    close_world();
}
END_TEST

START_TEST(shapes_moved_between_two_large_bodies_take_their_mass_along) {
    enum { COUNT = 2000 };
    static carom_shape shapes[COUNT];
    carom_world *world = open_world(0, 1);
    carom_body from = carom_body_create(world, NULL);
    carom_body to = carom_body_create(world, NULL);
    for (int i = 0; i < COUNT; i++)
        shapes[i] = carom_shape_create(world, from, carom_box((carom_vec2){(float)i, 0}, 1, 1), NULL);
    carom_shape_set_density(world, shapes[0], 1e17F); // which leaves no digits of the rest
    for (int i = 0; i < COUNT - 1; i++) {
        carom_shape_destroy(world, shapes[i]);
        carom_shape moved = carom_shape_create(world, to, carom_circle(ZERO, 3), NULL);
        carom_shape_set_geometry(world, moved, carom_box((carom_vec2){(float)i, 0}, 1, 1));
        carom_shape_set_density(world, moved, 2);
        double left = COUNT - 1 - i;
        REQUIRE_NEAR(carom_body_mass(world, from), left, 1e-3);
        REQUIRE_NEAR(carom_body_local_center(world, from).x, (i + COUNT) / 2.0, 1e-3);
        REQUIRE_NEAR((double)carom_body_inertia(world, from) / (left * (left * left + 1) / 12), 1, 1e-5);
        REQUIRE_NEAR(carom_body_mass(world, to), 2 * (i + 1), 1e-3);
    }
    close_world();
}
END_TEST

START_TEST(a_body_with_no_shape_or_no_density_has_a_mass_of_one) {
    carom_world *world = open_world(9.81F, 1);
    carom_body body = carom_body_create(world, NULL);
    ck_assert(carom_body_mass(world, body) == 1);
    carom_shape_set_density(world, carom_shape_create(world, body, carom_circle(ZERO, 3), NULL), 0);
    ck_assert(carom_body_mass(world, body) == 1 && carom_body_inertia(world, body) == 0.125F);
    close_world();
}
END_TEST

TEST_PROGRAM(uneven_steps_leave_a_pile_at_rest, so_do_steps_of_seconds,
             a_body_that_leaves_the_range_is_disabled_and_infects_nothing,
             three_thousand_bodies_on_one_point_push_apart, so_do_circles_alone_which_have_no_direction_to_go_in,
             a_clump_in_a_bin_lifts_itself_into_a_pile, sparks_that_ignore_each_other_are_no_clump,
             a_clump_stays_within_its_walls, one_body_may_touch_two_thousand,
             ten_thousand_long_thin_bodies_cost_in_proportion, so_do_ten_thousand_long_diagonal_walls,
             a_multitude_falls_asleep_and_wakes_at_once, a_ray_may_be_1e30_long,
             bodies_of_a_centimetre_rest_on_a_floor_of_ten_kilometres, an_outline_may_have_ten_thousand_points,
             a_ball_rolls_over_the_seams_of_a_fan_of_slivers, a_body_may_have_ten_thousand_shapes,
             shapes_moved_between_two_large_bodies_take_their_mass_along,
             a_body_with_no_shape_or_no_density_has_a_mass_of_one)
