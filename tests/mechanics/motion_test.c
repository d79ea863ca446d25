// Bodies in flight and on slopes, against the formulas of mechanics.
#include "tests/mechanics/rig.h"

static carom_vec2 parabola(carom_vec2 start, carom_vec2 velocity, float time) {
    return plus(plus(start, times(velocity, time)), vec(0, -GRAVITY * time * time / 2));
}

START_TEST(a_thrown_ball_follows_its_parabola) {
    random_source random = {1};
    for (int trial = 0; trial < 20; trial++) {
        carom_vec2 velocity = trial ? polar(random_between(&random, 0, 30), (float)trial) : vec(5, 9);
        carom_world *world = make_world(GRAVITY, 1);
        carom_body ball = add_dynamic(world, vec(0, 0), velocity, disc(0.5F), plain());
        run(world, 120);
        REQUIRE_NEAR(size_of(minus(carom_body_position(world, ball), parabola(vec(0, 0), velocity, 2))), 0, 0.001);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(two_hinged_boxes_follow_the_parabola_too) {
    for (int trial = 0; trial < 6; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        carom_body left = add_dynamic(world, vec(-0.5F, 0), vec(5, 9), block(1, 0.4F), plain());
        carom_body right = add_dynamic(world, vec(0.5F, 0), vec(5, 9), block(1, 0.4F), plain());
        add_hinge(world, left, right, vec(0, 0));
        carom_body_set_angular_velocity(world, right, 2 * (float)trial);
        run(world, 120);
        carom_vec2 middle = times(plus(carom_body_position(world, left), carom_body_position(world, right)), 0.5F);
        REQUIRE_NEAR(size_of(minus(middle, parabola(vec(0, 0), vec(5, 9), 2))), 0, 0.001);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_jump_is_as_high_beside_a_frictionless_wall) {
    carom_world *world = make_world(GRAVITY, 1);
    add_fixed(world, carom_box(vec(-1.5F, 0), 2, 100), material(0, 0));
    carom_body ball = add_dynamic(world, vec(0, 0), vec(0, 9), disc(0.5F), material(0, 0));
    run(world, 120);
    REQUIRE_NEAR(size_of(minus(carom_body_position(world, ball), parabola(vec(0, 0), vec(0, 9), 2))), 0, 0.001);
    carom_world_destroy(world);
}
END_TEST

// A shape half a metre from its centre to its base, at rest on a slope that falls toward -x.
static carom_body put_on_slope(carom_world *world, float angle, carom_geometry geometry, float friction) {
    add_body(world, CAROM_STATIC, polar(-1, angle + TURN / 4), angle, block(200, 2), material(friction, 0));
    return add_body(world, CAROM_DYNAMIC, polar(0.5F, angle + TURN / 4), angle, geometry, material(friction, 0));
}

static float acceleration_on_slope(float angle, carom_geometry geometry, float friction) {
    carom_world *world = make_world(GRAVITY, 1);
    carom_body body = put_on_slope(world, angle, geometry, friction);
    run(world, 30);
    float before = size_of(carom_body_velocity(world, body));
    run(world, 120);
    float acceleration = (size_of(carom_body_velocity(world, body)) - before) / 2;
    carom_world_destroy(world);
    return acceleration;
}

START_TEST(a_box_slides_at_the_acceleration_that_friction_leaves) {
    for (int degrees = 20; degrees <= 60; degrees += 10) {
        float angle = (float)degrees * DEGREES;
        float expected = GRAVITY * (sinf(angle) - 0.25F * cosf(angle));
        REQUIRE_NEAR(acceleration_on_slope(angle, block(1, 1), 0.25F), expected, 0.01F * expected);
    }
}
END_TEST

START_TEST(a_disc_rolls_at_two_thirds_of_a_slide) {
    for (int degrees = 5; degrees <= 50; degrees += 15) {
        float expected = 2 * GRAVITY * sinf((float)degrees * DEGREES) / 3;
        REQUIRE_NEAR(acceleration_on_slope((float)degrees * DEGREES, disc(0.5F), 0.6F), expected, 0.01F * expected);
    }
}
END_TEST

START_TEST(a_box_that_friction_holds_does_not_creep) {
    for (int degrees = 5; degrees <= 29; degrees += 4) {
        carom_world *world = make_world(GRAVITY, 1);
        carom_body box = put_on_slope(world, (float)degrees * DEGREES, block(1, 1), 0.6F);
        carom_vec2 start = carom_body_position(world, box);
        run(world, 1800);
        REQUIRE_NEAR(size_of(minus(carom_body_position(world, box), start)), 0, 0.002);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_disc_does_not_fall_asleep_as_it_sets_off_down_a_gentle_slope) {
    for (int trial = 1; trial <= 8; trial++) {
        carom_world *world = make_sleepy_world();
        float slope = 0.002F * (float)trial;
        add_body(world, CAROM_STATIC, vec(0, -0.5F), -slope, block(20, 1), plain());
        carom_body ball = add_dynamic(world, vec(0, 0.5F), vec(0, 0), disc(0.5F), plain());
        run(world, 300);
        float speed = 2.0F / 3 * GRAVITY * sinf(slope) * 5;
        REQUIRE_NEAR(carom_body_velocity(world, ball).x, speed, 0.01F * speed);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_wheel_on_an_axle_sleeps_only_if_its_rim_is_slow) {
    for (int trial = 0; trial < 20; trial++) {
        random_source random = {(uint64_t)trial};
        const bool is_slow = trial % 2;
        const float radius = random_magnitude(&random, 0.3F, 5);
        const float spin = (is_slow ? 0.03F : 0.05F) / radius;
        carom_world *world = make_sleepy_world();
        const carom_body wheel = add_dynamic(world, vec(0, 0), vec(0, 0), disc(radius), plain());
        add_hinge(world, (carom_body){0}, wheel, vec(0, 0));
        carom_body_set_angular_velocity(world, wheel, spin);
        run(world, 120);
        REQUIRE_NEAR(carom_body_angular_velocity(world, wheel), is_slow ? 0 : spin, 0.01F * spin);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_seesaw_that_is_a_little_out_of_balance_does_not_fall_asleep_as_it_tips) {
    for (int trial = 0; trial < 20; trial++) {
        random_source random = {(uint64_t)trial};
        const float length = random_between(&random, 2, 10);
        const float arm = length * random_magnitude(&random, 0.0003F, 0.001F);
        carom_world *world = make_sleepy_world();
        const carom_body plank = add_dynamic(world, vec(0, 0), vec(0, 0), block(length, 0.2F), plain());
        add_hinge(world, (carom_body){0}, plank, vec(arm, 0));
        run(world, 180);
        const float spin = 3 * carom_body_mass(world, plank) * GRAVITY * arm / carom_body_inertia(world, plank);
        REQUIRE_NEAR(carom_body_angular_velocity(world, plank), spin, 0.01F * spin);
        carom_world_destroy(world);
    }
}
END_TEST

// They are near enough to be one island. Returns the last.
static carom_body add_row_of_discs(carom_world *world, int count, carom_vec2 velocity) {
    carom_body last = {0};
    for (int i = 0; i < count; i++)
        last = add_dynamic(world, vec(1.01F * (float)i, 0.5F), velocity, disc(0.5F), plain());
    return last;
}

START_TEST(a_row_of_discs_does_not_fall_asleep_as_a_weak_pull_sets_it_rolling) {
    for (int count = 2; count <= 32; count *= 4) {
        carom_world *world = make_sleepy_world();
        carom_world_set_gravity(world, vec(0.03F, -GRAVITY));
        add_fixed(world, carom_box(vec(0, -0.5F), 100, 1), plain());
        const carom_body last = add_row_of_discs(world, count, vec(0, 0));
        run(world, 300);
        const float speed = 2.0F / 3 * 0.03F * 5;
        REQUIRE_NEAR(carom_body_velocity(world, last).x, speed, 0.01F * speed);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(bodies_adrift_side_by_side_sleep_only_if_they_have_no_speed_and_gain_none) {
    for (int trial = 0; trial < 8; trial++) {
        const float speed = trial & 1 ? 0.01F : 0;
        const float pull = trial & 2 ? 0.003F : 0;
        const int count = trial & 4 ? 20 : 2;
        carom_world *world = make_sleepy_world();
        carom_world_set_gravity(world, vec(0, pull));
        const carom_body last = add_row_of_discs(world, count, vec(0, speed));
        run(world, 600);
        REQUIRE_NEAR(carom_body_position(world, last).y, 0.5F + speed * 10 + pull * 10 * 10 / 2, 1e-3);
        ck_assert(carom_body_asleep(world, last) == (speed == 0 && pull == 0));
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(damped_ones_sleep_once_they_have_little_way_left_to_go) {
    carom_world *world = make_sleepy_world();
    carom_world_set_gravity(world, vec(0, 0));
    carom_body pair[2];
    for (int i = 0; i < 2; i++) {
        pair[i] = add_dynamic(world, vec(1.01F * (float)i, 0), vec(0, 1), disc(0.5F), plain());
        carom_body_set_damping(world, pair[i], CAROM_LINEAR, 1);
    }
    run(world, 330); // a lone one is still moving after this
    ck_assert(carom_body_asleep(world, pair[0]));
    REQUIRE_NEAR(carom_body_position(world, pair[0]).y, 1, 0.025);
    carom_world_destroy(world);
}
END_TEST

START_TEST(nothing_caps_a_speed) {
    for (int hertz = 30; hertz <= 60; hertz += 30) {
        carom_world *world = make_world(0, 1);
        carom_body ball = add_dynamic(world, vec(0, 0), vec(300, 0), disc(0.5F), plain());
        carom_body_set_angular_velocity(world, ball, 500);
        for (int i = 0; i < hertz; i++) carom_world_step(world, 1 / (float)hertz);
        REQUIRE_NEAR(carom_body_position(world, ball).x, 300, 0.001);
        REQUIRE_NEAR(carom_body_angle(world, ball), remainder(500, 2 * 3.141592653589793), 0.001);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_slow_ball_moves_far_from_the_origin) {
    carom_world *world = make_world(0, 1);
    carom_body ball = add_dynamic(world, vec(10000, -10000), vec(0.02F, 0), disc(0.5F), plain());
    run(world, 600);
    REQUIRE_NEAR(carom_body_precise_position(world, ball).x, 10000.2, 1e-5);
    carom_world_destroy(world);
}
END_TEST

START_TEST(damping_decays_exponentially_toward_a_terminal_speed) {
    carom_world *world = make_world(GRAVITY, 1);
    carom_body ball = add_dynamic(world, vec(0, 0), vec(8, 0), disc(0.5F), plain());
    carom_body_set_angular_velocity(world, ball, 6);
    carom_body_set_damping(world, ball, CAROM_LINEAR, 2);
    carom_body_set_damping(world, ball, CAROM_ANGULAR, 0.5F);
    carom_body_set_gravity_scale(world, ball, 0.5F);
    run(world, 60);
    REQUIRE_NEAR(carom_body_velocity(world, ball).x, 8 * exp(-2), 1e-4);
    REQUIRE_NEAR(carom_body_position(world, ball).x, 4 * (1 - exp(-2)), 1e-4);
    REQUIRE_NEAR(carom_body_velocity(world, ball).y, -2.5 * (1 - exp(-2)), 1e-4);
    REQUIRE_NEAR(carom_body_angular_velocity(world, ball), 6 * exp(-0.5), 1e-4);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_force_lasts_for_one_call_however_long) {
    carom_world *world = make_world(0, 1);
    carom_body box = add_dynamic(world, vec(0, 0), vec(0, 0), block(2, 1), plain());
    carom_body_apply_force_at(world, box, vec(4, 0), vec(0, -0.5F));
    carom_world_step(world, 0.5F);
    run(world, 10);
    REQUIRE_NEAR(carom_body_velocity(world, box).x, 4.0 / 2 * 0.5, 1e-5);
    REQUIRE_NEAR(carom_body_angular_velocity(world, box), 2 / (2 * 5.0 / 12) * 0.5, 1e-5);
    carom_world_destroy(world);
}
END_TEST

START_TEST(an_impulse_gives_momentum_and_spin_at_once) {
    carom_world *world = make_world(0, 1);
    carom_body box = add_dynamic(world, vec(3, 0), vec(0, 0), block(2, 1), plain());
    carom_body_set_mass(world, box, 5, 4, vec(0.5F, 0));
    carom_body_apply_impulse_at(world, box, vec(0, 10), vec(4.5F, 0));
    carom_body_apply_angular_impulse(world, box, 2);
    REQUIRE_NEAR(carom_body_position(world, box).x, 3, 1e-6);
    REQUIRE_NEAR(carom_body_velocity(world, box).y, 2, 1e-6);
    REQUIRE_NEAR(carom_body_angular_velocity(world, box), 3, 1e-6);
    REQUIRE_NEAR(carom_body_velocity_at(world, box, vec(4.5F, 0)).y, 5, 1e-5);
    REQUIRE_NEAR(carom_body_kinetic_energy(world, box), 10 + 18, 1e-4);
    carom_body_reset_mass(world, box);
    REQUIRE_NEAR(carom_body_mass(world, box), 2, 1e-6);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_locked_body_keeps_to_its_axis_through_a_hit) {
    for (int speed = 1; speed <= 61; speed += 20) {
        carom_world *world = make_world(GRAVITY, 1);
        carom_body box = add_dynamic(world, vec(0, 0), vec(0, 0), block(1, 1), material(0, 0));
        carom_body_set_flags(world, box, CAROM_LOCK_Y | CAROM_LOCK_ROTATION);
        carom_body ram = add_dynamic(world, vec(-1.5F, 0.3F), vec((float)speed, 0), block(1, 1), material(0, 0));
        carom_body_set_flags(world, ram, CAROM_LOCK_Y | CAROM_LOCK_ROTATION);
        run(world, 60);
        REQUIRE_NEAR(carom_body_position(world, box).y, 0, 0);
        REQUIRE_NEAR(carom_body_angle(world, box), 0, 0);
        REQUIRE_NEAR(carom_body_velocity(world, box).x, speed / 2.0, 0.01 * speed);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_kinematic_body_reaches_its_target_and_stops) {
    carom_world *world = make_world(GRAVITY, 1);
    carom_body lift = add_body(world, CAROM_KINEMATIC, vec(0, 0), 0, block(4, 0.2F), plain());
    carom_body crate = add_dynamic(world, vec(0, 0.6F), vec(0, 0), block(1, 1), plain());
    carom_body_move_to(world, lift, (carom_pose){{0, 2}, 0}, 1.237F);
    run(world, 180);
    REQUIRE_NEAR(carom_body_position(world, lift).y, 2, 1e-4);
    REQUIRE_NEAR(size_of(carom_body_velocity(world, lift)), 0, 0);
    REQUIRE_NEAR(carom_body_position(world, crate).y, 2.6, 0.005);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_body_keeps_its_state_through_changes_of_type_and_disabling) {
    carom_world *world = make_world(GRAVITY, 1);
    carom_body box = add_dynamic(world, vec(1, 2), vec(3, 0), carom_box(vec(1, 0), 2, 1), plain());
    carom_body_set_enabled(world, box, false);
    run(world, 10);
    carom_body_set_enabled(world, box, true);
    carom_body_set_type(world, box, CAROM_KINEMATIC);
    run(world, 60);
    REQUIRE_NEAR(size_of(minus(carom_body_position(world, box), vec(4, 2))), 0, 1e-5);
    carom_body_set_type(world, box, CAROM_STATIC);
    run(world, 10);
    REQUIRE_NEAR(carom_body_mass(world, box), 0, 0);
    carom_body_set_type(world, box, CAROM_DYNAMIC);
    run(world, 60);
    REQUIRE_NEAR(size_of(minus(carom_body_position(world, box), vec(4, -3))), 0, 1e-4);
    REQUIRE_NEAR(carom_body_mass(world, box), 2, 1e-6);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_damped_body_comes_to_a_dead_stop_before_its_speed_is_subnormal) {
    carom_world *world = make_world(0, 1);
    carom_body body = add_dynamic(world, vec(0, 0), vec(3, -2), block(1, 1), plain());
    carom_body_set_angular_velocity(world, body, 1);
    carom_body_set_damping(world, body, CAROM_LINEAR, 10);
    carom_body_set_damping(world, body, CAROM_ANGULAR, 10);
    run(world, 120);
    REQUIRE_NEAR(carom_body_velocity(world, body).x, 3 * exp(-20.0), 1e-10);
    run(world, 120); // e^-40 is 4e-18
    REQUIRE_NEAR(size_of(carom_body_velocity(world, body)), 0, 0);
    REQUIRE_NEAR(carom_body_angular_velocity(world, body), 0, 0);
    carom_world_destroy(world);
}
END_TEST

// Left to itself, the rounding in so many turns comes to over a hundred times this tolerance.
START_TEST(a_rotation_keeps_to_its_angle_however_the_spin_varies) {
    for (int trial = 0; trial < 2; trial++) {
        carom_world *world = make_world(0, 1);
        carom_body body = add_dynamic(world, vec(0, 0), vec(0, 0), block(1, 1), plain());
        carom_body_set_angular_velocity(world, body, 100);
        carom_body_set_damping(world, body, CAROM_ANGULAR, trial ? 0.001F : 0);
        run(world, 100000);
        carom_vec2 expected = polar(1, carom_body_angle(world, body));
        REQUIRE_NEAR(size_of(minus(carom_body_world_point(world, body, vec(1, 0)), expected)), 0, 5e-5);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_kinematic_body_that_has_just_arrived_is_not_sent_on_by_a_change_along_another_axis) {
    for (int spins = 0; spins < 2; spins++) {
        carom_world *world = make_world(0, 1);
        const carom_body door = add_body(world, CAROM_KINEMATIC, vec(0, 0), 0, block(1, 1), plain());
        carom_body_move_to(world, door, (carom_pose){{5, 0}, 1}, 30 * DT);
        run(world, 30);
        if (spins)
            carom_body_set_angular_velocity(world, door, 1);
        else
            carom_body_set_velocity(world, door, vec(1, 0));
        run(world, 60);
        REQUIRE_NEAR(carom_body_position(world, door).x, 6 - spins, 1e-4);
        REQUIRE_NEAR(carom_body_angle(world, door), 1 + spins, 1e-4);
        carom_world_destroy(world);
    }
}

START_TEST(a_kinematic_body_reaches_a_target_that_is_due_in_a_sliver_of_a_step) {
    carom_world *world = make_world(0, 1);
    const carom_body door = add_body(world, CAROM_KINEMATIC, vec(0, 0), 0, block(1, 1), plain());
    carom_body_move_to(world, door, (carom_pose){{1, 0}, 0}, 1e-6F);
    run(world, 3);
    REQUIRE_NEAR(carom_body_position(world, door).x, 1, 1e-4);
    carom_world_destroy(world);
}

TEST_PROGRAM(a_kinematic_body_that_has_just_arrived_is_not_sent_on_by_a_change_along_another_axis,
             a_kinematic_body_reaches_a_target_that_is_due_in_a_sliver_of_a_step,
             a_wheel_on_an_axle_sleeps_only_if_its_rim_is_slow,
             a_seesaw_that_is_a_little_out_of_balance_does_not_fall_asleep_as_it_tips,
             a_row_of_discs_does_not_fall_asleep_as_a_weak_pull_sets_it_rolling,
             bodies_adrift_side_by_side_sleep_only_if_they_have_no_speed_and_gain_none,
             damped_ones_sleep_once_they_have_little_way_left_to_go,
             a_damped_body_comes_to_a_dead_stop_before_its_speed_is_subnormal,
             a_rotation_keeps_to_its_angle_however_the_spin_varies, a_thrown_ball_follows_its_parabola,
             two_hinged_boxes_follow_the_parabola_too, a_jump_is_as_high_beside_a_frictionless_wall,
             a_box_slides_at_the_acceleration_that_friction_leaves, a_disc_rolls_at_two_thirds_of_a_slide,
             a_box_that_friction_holds_does_not_creep, a_disc_does_not_fall_asleep_as_it_sets_off_down_a_gentle_slope,
             nothing_caps_a_speed, a_slow_ball_moves_far_from_the_origin,
             damping_decays_exponentially_toward_a_terminal_speed, a_force_lasts_for_one_call_however_long,
             an_impulse_gives_momentum_and_spin_at_once, a_locked_body_keeps_to_its_axis_through_a_hit,
             a_kinematic_body_reaches_its_target_and_stops,
             a_body_keeps_its_state_through_changes_of_type_and_disabling)
