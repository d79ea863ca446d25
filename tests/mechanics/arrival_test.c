// The moment of meeting, where it is easily got wrong: at a seam, from a low drop, at an arc's end, and on a body that
// moves.
#include "tests/mechanics/rig.h"

enum { LEVEL_SHAPES = 3 };

// Each is 0.6 high and has a flat side that is 0.6 long.
static carom_geometry level_shape(int kind) {
    if (kind == 0) return carom_capsule(vec(-0.3F, 0), vec(0.3F, 0), 0.3F);
    return kind == 1 ? carom_rounded(block(0.6F, 0.4F), 0.1F) : block(0.6F, 0.6F);
}

// The top is y = 0, with a seam at each whole x.
static void add_seamed_floor(carom_world *world, int kind, carom_shape_def surface) {
    const uint8_t tiles[] = {1, 1, 1, 1, 1, 1};
    const carom_vec2 line[] = {{3, 0}, {2, 0}, {1, 0}, {0, 0}, {-1, 0}, {-2, 0}, {-3, 0}};
    if (kind == 0) add_fixed(world, carom_tile_map(vec(-3, -1), vec(1, 1), tiles, 6, 1), surface);
    if (kind == 1) add_fixed(world, carom_chain(line, 7, false), surface);
    for (int i = 0; i < 6 && kind == 2; i++)
        add_body(world, CAROM_STATIC, vec((float)i - 2.5F, -0.5F), 0, block(1, 1), surface);
}

START_TEST(a_flat_side_that_ends_on_a_seam_bounces_straight_up) {
    for (int trial = 0; trial < 9 * 21; trial++) {
        const int place = trial / 9 - 10;
        carom_world *world = make_world(GRAVITY, 1);
        add_seamed_floor(world, trial % 3, plain());
        const carom_body body = add_dynamic(world, vec(0.3F + 1e-4F * (float)place, 2.3F), vec(0, 0),
                                            level_shape(trial / 3 % LEVEL_SHAPES), material(0.6F, 0.9F));
        run(world, 42);
        const carom_vec2 velocity = carom_body_velocity(world, body);
        REQUIRE_NEAR(velocity.x, 0, 0.01);
        REQUIRE_NEAR(carom_body_angular_velocity(world, body), 0, 0.01);
        REQUIRE_NEAR(carom_body_position(world, body).y - 0.3F + velocity.y * velocity.y / (2 * GRAVITY), 1.62, 0.016);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_body_that_slides_over_seams_bounces_on_time_off_a_wall_that_stands_on_them) {
    random_source random = {1};
    for (int trial = 0; trial < 120; trial++) {
        const float speed = random_between(&random, 0.8F, 2);
        const float wall = random_between(&random, 0.4F, 0.9F) * speed;
        carom_world *world = make_world(GRAVITY, 1);
        add_seamed_floor(world, trial % 3, material(0, 0));
        add_fixed(world, carom_box(vec(wall - 0.7F, 1), 1, 2), material(0, 0));
        const carom_geometry geometry = trial % 2 ? disc(0.3F) : level_shape(2);
        const carom_body body = add_dynamic(world, vec(-1.5F, 0.3F), vec(speed, 0), geometry, material(0, 1));
        run(world, 60);
        REQUIRE_NEAR(carom_body_position(world, body).x, -1.5F + 2 * wall - speed, 0.001);
        carom_world_destroy(world);
    }
}
END_TEST

// It lands at over the threshold of half a length unit a second, but is slower as the step begins. Each hop
// lasts over two steps.
START_TEST(the_lowest_drop_that_should_bounce_does_and_makes_a_hit_each_time) {
    random_source random = {2};
    for (int trial = 0; trial < 90; trial++) {
        const float unit = trial % 3 ? 1 : 0.7F;
        const int rate = trial % 2 ? 60 : 30;
        const float speed = unit * random_between(&random, 0.55F, 1);
        const float height = speed * speed / (2 * GRAVITY);
        carom_world *world = make_world(GRAVITY, unit);
        carom_shape_def surface = material(0.6F, 1);
        surface.flags = CAROM_REPORT_HITS;
        add_fixed(world, carom_box(vec(0, -unit / 2), 10 * unit, unit), surface);
        const carom_body ball = add_dynamic(world, vec(0, height + unit / 2), vec(0, 0), disc(unit / 2), surface);
        int steps_with_hits = 0;
        for (int i = 0; i < rate / 2; i++) {
            carom_world_step(world, 1 / (float)rate);
            steps_with_hits += carom_world_events(world).count > 0;
        }
        const float rise = carom_body_velocity(world, ball).y;
        REQUIRE_NEAR(carom_body_position(world, ball).y - unit / 2 + rise * rise / (2 * GRAVITY), height, height / 20);
        REQUIRE_NEAR(steps_with_hits, GRAVITY / (4 * speed), 1);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_paddle_with_no_restitution_carries_what_it_meets_at_its_own_speed) {
    random_source random = {3};
    for (int trial = 0; trial < 300; trial++) {
        const float speed = random_magnitude(&random, 0.6F, 8);
        carom_world *world = make_world(0, 1);
        const carom_body body = add_dynamic(world, vec(0, random_between(&random, 0.6F, 0.8F)), vec(0, 0),
                                            level_shape(trial % LEVEL_SHAPES), material(0, 0));
        const carom_body paddle = add_body(world, CAROM_KINEMATIC, vec(0, 0), 0, block(4, 0.2F), material(0, 0));
        carom_body_set_velocity(world, paddle, vec(0, speed));
        run(world, 90);
        REQUIRE_NEAR(carom_body_velocity(world, body).y, speed, 0.01F * speed);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_ball_that_bounces_from_within_the_floor_does_not_sink_into_it_again) {
    random_source random = {4};
    for (int trial = 0; trial < 400; trial++) {
        const int rate = trial % 2 ? 60 : 30;
        carom_world *world = make_world(GRAVITY, 1);
        add_floor(world, plain());
        const carom_vec2 place = vec(0, 0.5F - random_magnitude(&random, 0.01F, 0.2F));
        const carom_vec2 velocity = vec(0, -random_magnitude(&random, 0.7F, 6));
        const carom_body ball =
            add_dynamic(world, place, velocity, disc(0.5F), material(0.6F, trial % 4 < 2 ? 0.7F : 1));
        bool was_clear = false;
        for (int i = 0; i < rate; i++) {
            carom_world_step(world, 1 / (float)rate);
            const float gap = carom_body_position(world, ball).y - 0.5F;
            was_clear |= gap > 0;
            REQUIRE(!was_clear || gap > -0.005F, "trial %d sinks by %g", trial, (double)-gap);
        }
        carom_world_destroy(world);
    }
}
END_TEST

// Under a heavy weight a box rocks a little as it crosses each seam.
START_TEST(a_box_that_slides_over_seams_strikes_a_wall_with_its_whole_side) {
    for (int trial = 0; trial < 100; trial++) {
        carom_world *world = make_world(3 * GRAVITY, 1);
        add_seamed_floor(world, 2, material(0, 0));
        add_fixed(world, carom_box(vec(1.5F + 0.01F * (float)trial, 1), 1, 2), material(0, 0));
        const carom_body box = add_dynamic(world, vec(0.3F, 0.5F), vec(2, 0), block(1, 1), material(0, 0.7F));
        run(world, 60);
        REQUIRE_NEAR(carom_body_velocity(world, box).x, -1.4, 0.03);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_ball_leaves_the_end_of_an_arc_along_its_tangent) {
    for (int trial = 0; trial < 90; trial++) {
        const float speed = 1 + 0.1F * (float)trial;
        const float side = trial % 2 ? 1 : -1;
        carom_world *world = make_table();
        add_fixed(world, carom_arc(vec(0, 0), 0.25F, 0, TURN / 2, 0), material(0, 0));
        const carom_body ball = add_dynamic(world, vec(side * (0.25F - BALL_RADIUS), -0.05F), vec(0, speed),
                                            disc(BALL_RADIUS), material(0, 0));
        run(world, 1 + (int)(0.9F / speed / DT));
        const carom_vec2 velocity = carom_body_velocity(world, ball);
        REQUIRE_NEAR(atan2f(velocity.x, -velocity.y), 0, DEGREES);
        carom_world_destroy(world);
    }
}
END_TEST

// Its motor speeds it up steadily, until it has the speed that is asked for.
START_TEST(a_flipper_that_spins_up_with_nothing_near_keeps_to_its_true_angle) {
    const int rates[] = {60, 120, 240};
    const float speed = 55;
    for (int trial = 0; trial < 30; trial++) {
        const int rate = rates[trial % 3];
        const float spin_up = 2000 * powf(1.15F, (float)trial);
        carom_world *world = make_table();
        const carom_body flipper = add_dynamic(world, vec(0.04F, 0), vec(0, 0), block(0.08F, 0.01F), plain());
        const float inertia = carom_body_inertia(world, flipper) + carom_body_mass(world, flipper) * 0.04F * 0.04F;
        carom_hinge_def hinge = hinge_at((carom_body){0}, flipper, vec(0, 0));
        hinge.motor = (carom_motor){true, speed, spin_up * inertia};
        carom_hinge_create(world, &hinge);
        for (int i = 0; i < rate / 60; i++) carom_world_step(world, 1 / (float)rate);
        const float time = fminf(speed / spin_up, DT);
        REQUIRE_NEAR(carom_body_angle(world, flipper), spin_up * time * (DT - time / 2), 0.5F * DEGREES);
        REQUIRE_NEAR(
            size_of(minus(carom_body_position(world, flipper), polar(0.04F, carom_body_angle(world, flipper)))), 0,
            3e-4);
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(a_ball_that_bounces_from_within_the_floor_does_not_sink_into_it_again,
             a_box_that_slides_over_seams_strikes_a_wall_with_its_whole_side,
             a_ball_leaves_the_end_of_an_arc_along_its_tangent,
             a_flipper_that_spins_up_with_nothing_near_keeps_to_its_true_angle,
             a_flat_side_that_ends_on_a_seam_bounces_straight_up,
             a_body_that_slides_over_seams_bounces_on_time_off_a_wall_that_stands_on_them,
             the_lowest_drop_that_should_bounce_does_and_makes_a_hit_each_time,
             a_paddle_with_no_restitution_carries_what_it_meets_at_its_own_speed)
