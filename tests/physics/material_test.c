#include "tests/physics/yard.h"

static carom_shape_def made_of(carom_surface surface, float friction, float restitution) {
    carom_shape_def def = carom_shape_defaults();
    def.surface = surface;
    def.friction = friction;
    def.restitution = restitution;
    return def;
}

static prop add_floor_of(carom_world *world, carom_shape_def def) {
    return add_block(world, CAROM_STATIC, xy(0, -1), 200, 2, &def);
}

// How fast a box that was sliding along the floor slows down.
static float deceleration(carom_world *world, carom_body box) {
    carom_body_set_velocity(world, box, xy(10, 0));
    run_ticks(world, 30);
    return (10 - carom_body_velocity(world, box).x) / (30 * TICK);
}

// How fast a ball leaves a floor that it strikes at `speed`, with no gravity.
static float rebound(carom_shape_def floor, carom_shape_def ball, float speed) {
    carom_world *world = open_yard(0);
    add_floor_of(world, floor);
    carom_body body = add_ball(world, xy(0, 0.5F + 0.11F * speed), 0.5F, &ball).body;
    carom_body_set_velocity(world, body, xy(0, -speed));
    run_ticks(world, 20);
    float leaving = carom_body_velocity(world, body).y;
    carom_world_destroy(world);
    return leaving;
}

START_TEST(a_pair_has_the_geometric_mean_of_friction_and_the_larger_restitution) {
    carom_world *world = open_yard(10);
    carom_shape_def light = made_of((carom_surface){0}, 0.1F, 0);
    add_floor_of(world, made_of((carom_surface){0}, 0.9F, 0));
    prop box = add_block(world, CAROM_DYNAMIC, xy(0, 0.25F), 2, 0.5F, &light);
    REQUIRE_NEAR(deceleration(world, box.body), 3, 0.03);
    carom_shape_set_friction(world, box.shape, 0.4F);
    REQUIRE_NEAR(deceleration(world, box.body), 6, 0.06);
    carom_world_destroy(world);
    REQUIRE_NEAR(rebound(made_of((carom_surface){0}, 0, 0.3F), made_of((carom_surface){0}, 0, 0.7F), 5), 3.5, 0.035);
}
END_TEST

// A torque of c N r on a rolling disc slows it at c g / (1 + 1/2).
START_TEST(rolling_resistance_slows_a_disc_steadily_and_then_holds_it) {
    for (int i = 1; i <= 4; i++) {
        float radius = 0.25F * (float)i, resistance = 0.03F * (float)i;
        carom_world *world = open_yard(10);
        add_floor_of(world, made_of((carom_surface){.rolling_resistance = resistance}, 0.6F, 0));
        carom_body disc = add_ball(world, xy(0, radius), radius, NULL).body;
        carom_body_set_velocity(world, disc, xy(1, 0));
        carom_body_set_angular_velocity(world, disc, -1 / radius);
        float slowing = resistance * 10 / 1.5F;
        run_ticks(world, 60);
        REQUIRE_NEAR(1 - carom_body_velocity(world, disc).x, slowing, 0.02F * slowing);
        run_ticks(world, 400);
        REQUIRE_NEAR(carom_body_position(world, disc).x, 0.5F / slowing, 0.015F / slowing);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_conveyor_brings_a_box_up_to_its_speed_by_friction) {
    for (int i = 0; i < 3; i++) {
        float speed = i == 1 ? -3 : 3;
        carom_world *world = open_yard(10);
        prop belt = add_floor_of(world, carom_shape_defaults());
        prop box = add_block(world, CAROM_DYNAMIC, xy(0, 0.25F), 1, 0.5F, NULL);
        run_ticks(world, 120);
        // A belt round the box itself drives it the same way, as a wheel turning clockwise would.
        carom_shape_set_surface(world, i == 2 ? box.shape : belt.shape, (carom_surface){.conveyor_speed = speed});
        run_ticks(world, 15);
        REQUIRE_NEAR(carom_body_velocity(world, box.body).x, speed / 2, 0.03);
        run_ticks(world, 120);
        REQUIRE_NEAR(carom_body_velocity(world, box.body).x, speed, 0.01);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(restitution_falls_off_with_the_speed_of_the_impact) {
    carom_shape_def rubber = made_of((carom_surface){.restitution_falloff = 0.1F}, 0, 0.9F);
    for (int i = 1; i <= 20; i++) {
        float speed = (float)i, expected = speed * 0.9F / (1 + 0.1F * speed);
        REQUIRE_NEAR(rebound(rubber, carom_shape_defaults(), speed), expected, 0.01F * expected);
        REQUIRE_NEAR(rebound(carom_shape_defaults(), rubber, speed), expected, 0.01F * expected);
    }
}
END_TEST

START_TEST(a_bumper_kicks_only_above_its_threshold) {
    for (int i = 0; i < 20; i++) {
        float speed = 0.75F + 0.5F * (float)i, restitution = i % 2 ? 0.5F : 0;
        carom_shape_def bumper = made_of((carom_surface){.kick_speed = 4, .kick_threshold = 2}, 0, restitution);
        REQUIRE_NEAR(rebound(bumper, carom_shape_defaults(), speed), restitution * speed + (speed > 2 ? 4.F : 0), 0.04);
    }
}
END_TEST

START_TEST(an_override_replaces_the_mix_of_two_materials_until_it_is_removed) {
    carom_world *world = open_yard(10);
    carom_shape_def def = made_of((carom_surface){.material = 7}, 0.6F, 0);
    add_floor_of(world, made_of((carom_surface){.material = 3}, 0.6F, 0));
    carom_body box = add_block(world, CAROM_DYNAMIC, xy(0, 0.25F), 2, 0.5F, &def).body;
    carom_body plain = add_block(world, CAROM_DYNAMIC, xy(-50, 0.25F), 2, 0.5F, NULL).body;
    run_ticks(world, 120);
    carom_world_set_mix(world, 1, 2, &(carom_mix){.friction = 0.9F});
    ck_assert(carom_body_asleep(world, box));
    carom_world_set_mix(world, 7, 3, &(carom_mix){.friction = 0.1F});
    ck_assert(!carom_body_asleep(world, box) && carom_body_asleep(world, plain));
    REQUIRE_NEAR(deceleration(world, box), 1, 0.01);
    REQUIRE_NEAR(deceleration(world, plain), 6, 0.06);
    carom_world_set_mix(world, 2, 1, NULL);
    carom_world_set_mix(world, 5, 5, &(carom_mix){.friction = 0.5F});
    carom_world_set_mix(world, 3, 7, &(carom_mix){.friction = 0.2F});
    REQUIRE_NEAR(deceleration(world, box), 2, 0.02);
    carom_world_set_mix(world, 3, 7, NULL);
    carom_world_set_mix(world, 3, 7, NULL);
    REQUIRE_NEAR(deceleration(world, box), 6, 0.06);
    carom_world_destroy(world);
}
END_TEST

// The row leaves together, so each ball gets its share of the first one's kick.
START_TEST(a_bumper_kicks_a_body_in_a_crowd_that_is_too_slow_to_bounce) {
    enum { BALLS = 14 };
    const float approach = 0.1F;
    const float kick = 0.25F;
    carom_world *world = open_yard(0);
    carom_shape_def bumper = carom_shape_defaults();
    bumper.surface.kick_speed = kick;
    bumper.surface.kick_threshold = approach / 2;
    add_block(world, CAROM_STATIC, xy(-0.5F, 0), 1, 4, &bumper);
    carom_body balls[BALLS];
    for (int i = 0; i < BALLS; i++) balls[i] = add_ball(world, xy(0.5F + (float)i, 0), 0.5F, NULL).body;
    run_ticks(world, 3);
    carom_body_set_velocity(world, balls[0], xy(-approach, 0));
    run_ticks(world, 1);
    float sum = 0;
    for (int i = 0; i < BALLS; i++) sum += carom_body_velocity(world, balls[i]).x;
    REQUIRE_NEAR(sum, kick, 1e-3);
    carom_world_destroy(world);
}
END_TEST

TEST_PROGRAM(a_bumper_kicks_a_body_in_a_crowd_that_is_too_slow_to_bounce,
             a_pair_has_the_geometric_mean_of_friction_and_the_larger_restitution,
             rolling_resistance_slows_a_disc_steadily_and_then_holds_it,
             a_conveyor_brings_a_box_up_to_its_speed_by_friction, restitution_falls_off_with_the_speed_of_the_impact,
             a_bumper_kicks_only_above_its_threshold, an_override_replaces_the_mix_of_two_materials_until_it_is_removed)
