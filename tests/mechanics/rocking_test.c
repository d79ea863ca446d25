// Contacts that travel within a step: those of bodies that rock, or that ride on something which turns.
#include "tests/mechanics/rig.h"

// The most that the energy of a body rises above its lowest so far, as a height.
static double worst_gain(carom_world *world, carom_body body, int steps) {
    double lowest = INFINITY;
    double gain = 0;
    for (int i = 0; i < steps; i++) {
        run(world, 1);
        const double height = energy_of(world, &body, 1) / (carom_body_mass(world, body) * GRAVITY);
        lowest = fmin(lowest, height);
        gain = fmax(gain, height - lowest);
    }
    return gain;
}

// Its mass is 1, and its centre of mass is `drop` below its middle when it is upright.
static carom_body add_weighted_wheel(carom_world *world, float radius, float drop, float inertia, float angle) {
    const carom_body wheel = add_body(world, CAROM_DYNAMIC, vec(0, radius), angle, disc(radius), material(1, 0));
    carom_body_set_mass(world, wheel, 1, inertia, vec(0, -drop));
    return wheel;
}

START_TEST(a_weighted_wheel_rocks_at_its_period_and_never_harder) {
    random_source random = {1};
    for (int trial = 0; trial < 12; trial++) {
        const float radius = random_between(&random, 0.3F, 2);
        const float drop = radius * random_between(&random, 0.1F, 0.6F);
        const float inertia = radius * radius * random_between(&random, 0.2F, 0.5F);
        carom_world *world = make_world(GRAVITY, 1);
        add_floor(world, material(1, 0));
        const carom_body wheel = add_weighted_wheel(world, radius, drop, inertia, 0.1F);
        const double period = TURN * sqrtf((inertia + powf(radius - drop, 2)) / (GRAVITY * drop));
        int swings = 0;
        for (int i = 0; i < (int)(10 * period / DT); i++) {
            const float before = carom_body_angle(world, wheel);
            run(world, 1);
            swings += before * carom_body_angle(world, wheel) < 0;
            REQUIRE(fabsf(carom_body_angle(world, wheel)) <= 0.1001F, "trial %d rocks harder", trial);
        }
        ck_assert_int_eq(swings, 20);
        carom_world_destroy(world);
    }
}

START_TEST(a_weighted_wheel_gains_no_energy_in_a_bowl) {
    random_source random = {2};
    for (int trial = 0; trial < 12; trial++) {
        const float bowl = random_between(&random, 2, 5);
        carom_world *world = make_world(GRAVITY, 1);
        add_fixed(world, carom_arc(vec(0, bowl), bowl, 0, -TURN / 2, 0), material((float)(trial % 2), 0));
        const carom_body wheel = add_weighted_wheel(world, 0.5F, 0.2F, 0.08F, random_between(&random, 0.3F, 1.5F));
        REQUIRE(worst_gain(world, wheel, 3000) < 0.005, "trial %d gained energy", trial);
        carom_world_destroy(world);
    }
}

START_TEST(a_crate_on_anything_round_settles_and_sleeps) {
    for (int trial = 0; trial < 12; trial++) {
        const float radius = (float)(4 << trial % 3);
        const carom_vec2 middle = vec(0, -radius);
        const carom_vec2 below = vec(0, -3 * radius);
        const carom_geometry hills[] = {carom_circle(middle, radius), carom_arc(middle, radius, 1, 1.2F, 0),
                                        carom_capsule(middle, below, radius),
                                        carom_tapered_capsule(middle, radius, below, 1.5F * radius)};
        carom_world *world = make_sleepy_world();
        add_fixed(world, hills[trial / 3], plain());
        const carom_body crate = add_body(world, CAROM_DYNAMIC, vec(0, 0.5F), 0.1F, block(1, 0.8F), plain());
        run(world, 3600);
        REQUIRE(carom_body_asleep(world, crate), "trial %d is still rocking", trial);
        REQUIRE_NEAR(carom_body_position(world, crate).y, 0.4, 0.005);
        carom_world_destroy(world);
    }
}

START_TEST(a_heap_of_crates_comes_to_rest_on_a_hill) {
    enum { CRATES = 15 };
    carom_world *world = make_sleepy_world();
    add_fixed(world, carom_circle(vec(0, -30), 30), plain());
    carom_body raft = add_body(world, CAROM_DYNAMIC, vec(0, 0.25F), 0, block(6, 0.5F), plain());
    add_pyramid(world, vec(0, 0.5F), 5, 0.5F, NULL);
    carom_body_set_angular_velocity(world, raft, 0.2F);
    run(world, 3600);
    ck_assert_int_eq(carom_world_stats(world).sleeping_bodies, CRATES + 1);
    carom_world_destroy(world);
}

START_TEST(a_crate_keeps_its_place_on_a_swaying_deck) {
    for (int pace = 1; pace <= 2; pace++) {
        carom_world *world = make_world(GRAVITY, 1);
        const carom_body deck = add_body(world, CAROM_KINEMATIC, vec(0, 0), 0, carom_box(vec(0, -0.5F), 8, 1), plain());
        const carom_body crate = add_body(world, CAROM_DYNAMIC, vec(2, 0.25F), 0, block(0.5F, 0.5F), plain());
        for (int i = 1; i <= 3600; i++) {
            const float time = (float)i * DT;
            const float angle = 0.15F * fminf(time / 2, 1) * sinf((float)pace * time);
            carom_body_move_to(world, deck, (carom_pose){{0, 0}, angle}, DT);
            run(world, 1);
        }
        REQUIRE_NEAR(carom_body_local_point(world, deck, carom_body_position(world, crate)).x, 2, 0.005);
        carom_world_destroy(world);
    }
}

START_TEST(a_crate_does_not_sink_into_the_wall_of_a_centrifuge) {
    carom_world *world = make_world(0, 1);
    const carom_body drum = add_body(world, CAROM_KINEMATIC, vec(0, 0), 0, carom_box(vec(0, -3.5F), 4, 1), plain());
    const carom_body crate = add_dynamic(world, vec(0, -2.75F), vec(5.5F, 0), block(0.5F, 0.5F), plain());
    carom_body_set_angular_velocity(world, drum, 2);
    carom_body_set_angular_velocity(world, crate, 2);
    run(world, 300);
    REQUIRE_NEAR(carom_body_local_point(world, drum, carom_body_position(world, crate)).y, -2.75, 0.001);
    carom_world_destroy(world);
}

// It leaves where its weight no longer turns it, at two thirds of its height over the peg's middle.
START_TEST(a_marble_slides_off_a_peg_at_the_right_speed) {
    enum { TRIALS = 40 };
    random_source random = {5};
    float error = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        carom_world *world = make_world(GRAVITY, TABLE_UNIT);
        const float radius = random_between(&random, 0.03F, 0.1F);
        const float reach = radius + BALL_RADIUS;
        const carom_vec2 start = polar(reach, TURN / 4 - random_between(&random, 0.05F, 0.3F));
        add_fixed(world, disc(radius), material(0, 0));
        const carom_body marble = add_dynamic(world, start, vec(0, 0), disc(BALL_RADIUS), material(0, 0));
        run(world, 60);
        const float height = 2 * start.y / 3;
        error += fabsf(carom_body_velocity(world, marble).x / (sqrtf(GRAVITY * height) * height / reach) - 1);
        carom_world_destroy(world);
    }
    REQUIRE_NEAR(error / TRIALS, 0, 0.03);
}
END_TEST

START_TEST(a_motor_drum_keeps_its_load) {
    enum { LOAD = 16 };
    for (int spin = 2; spin <= 10; spin++) {
        carom_world *world = make_world(GRAVITY, 1);
        const carom_body drum = carom_body_create(world, NULL);
        add_pen(world, drum, 3, 3, 0.2F, plain());
        const carom_motor motor = {true, (float)spin, 10 * carom_body_inertia(world, drum)};
        carom_joint_set_motor(world, add_hinge(world, (carom_body){0}, drum, vec(0, 0)), CAROM_ANGULAR, motor);
        carom_body load[LOAD];
        for (int i = 0; i < LOAD; i++) {
            const int row = i / 4;
            const carom_vec2 place = times(vec((float)(i % 4) - 1.5F, (float)row - 1.5F), 0.55F);
            load[i] = add_dynamic(world, place, vec(0, 0), i % 2 ? disc(0.22F) : block(0.45F, 0.45F), plain());
        }
        run(world, 900);
        for (int i = 0; i < LOAD; i++) {
            const carom_vec2 place = carom_body_local_point(world, drum, carom_body_position(world, load[i]));
            REQUIRE(fmaxf(fabsf(place.x), fabsf(place.y)) < 1.4F, "body %d is out at %d rad/s", i, spin);
        }
        carom_world_destroy(world);
    }
}
END_TEST

// A standing pole is flung over its foot. Returns where it is half a second later.
static carom_vec2 end_of_vault(float height, float spin, int pieces) {
    carom_world *world = make_world(GRAVITY, 1);
    add_floor(world, plain());
    const carom_vec2 end = vec(0, height / 2 - 0.05F);
    const carom_body pole =
        add_dynamic(world, vec(0, height / 2), vec(0, 0), carom_capsule(times(end, -1), end, 0.05F), plain());
    for (int i = 0; i < 5 * pieces; i++) carom_world_step(world, DT / (float)pieces);
    carom_body_set_velocity(world, pole, vec(spin * height / 2, 0));
    carom_body_set_angular_velocity(world, pole, -spin);
    for (int i = 0; i < 30 * pieces; i++) carom_world_step(world, DT / (float)pieces);
    const carom_vec2 place = carom_body_position(world, pole);
    carom_world_destroy(world);
    return place;
}

START_TEST(a_pole_that_tumbles_over_its_foot_ends_where_short_steps_put_it) {
    random_source random = {2};
    for (int trial = 0; trial < 20; trial++) {
        const float height = random_between(&random, 0.3F, 0.9F);
        const float spin = random_between(&random, 7, 9);
        const float error = size_of(minus(end_of_vault(height, spin, 1), end_of_vault(height, spin, 32)));
        REQUIRE(error < 0.03F, "%g m out for %g m at %g rad/s", (double)error, (double)height, (double)spin);
    }
}
END_TEST

TEST_PROGRAM(a_pole_that_tumbles_over_its_foot_ends_where_short_steps_put_it, a_motor_drum_keeps_its_load,
             a_marble_slides_off_a_peg_at_the_right_speed, a_crate_keeps_its_place_on_a_swaying_deck,
             a_crate_does_not_sink_into_the_wall_of_a_centrifuge, a_weighted_wheel_rocks_at_its_period_and_never_harder,
             a_weighted_wheel_gains_no_energy_in_a_bowl, a_crate_on_anything_round_settles_and_sleeps,
             a_heap_of_crates_comes_to_rest_on_a_hill)
