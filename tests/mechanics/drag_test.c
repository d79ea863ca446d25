// Drag and damping only take speed away, whatever else a body meets.
#include "tests/mechanics/rig.h"

// A ball of 1 m between walls that leave it 0.1 m to either side.
static carom_body add_ball_in_a_slot(carom_world *world, float restitution, float speed) {
    for (int side = -1; side <= 1; side += 2)
        add_fixed(world, carom_box(vec(1.1F * (float)side, 0), 1, 5), material(0, 0));
    return add_dynamic(world, vec(0, 0), vec(speed, 0), disc(0.5F), material(0, restitution));
}

START_TEST(an_elastic_ball_slows_in_a_field_as_if_it_met_nothing) {
    for (int trial = 0; trial < 20; trial++) {
        random_source random = {(uint64_t)trial};
        carom_world *world = make_world(0, 1);
        carom_field_def air = carom_field_defaults();
        air.drag = random_between(&random, 0.3F, 1.5F);
        carom_field_create(world, &air);
        const float speed = random_magnitude(&random, 4, 40);
        const carom_body ball = add_ball_in_a_slot(world, 1, speed);
        run(world, 60);
        REQUIRE_NEAR(fabsf(carom_body_velocity(world, ball).x) / speed / expf(-air.drag), 1, 0.01);
        carom_world_destroy(world);
    }
}

START_TEST(a_dead_ball_that_is_dragged_does_not_rebound) {
    for (int trial = 0; trial < 20; trial++) {
        random_source random = {(uint64_t)trial};
        carom_world *world = make_world(0, 1);
        carom_field_def water = carom_field_defaults();
        *(trial % 2 ? &water.drag : &water.form_drag) = random_between(&random, 0.5F, 3);
        carom_field_create(world, &water);
        const carom_body ball = add_ball_in_a_slot(world, 0, random_magnitude(&random, 4, 40));
        run(world, 30);
        REQUIRE_NEAR(carom_body_position(world, ball).x, 0.1, 0.002);
        carom_world_destroy(world);
    }
}

START_TEST(a_damped_weight_balances_an_undamped_one) {
    for (int trial = 0; trial < 3; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        carom_pulley_def rope = carom_pulley_defaults();
        rope.body_a = add_dynamic(world, vec(0, 0), vec(0, 0), block(1, 1), plain());
        rope.body_b = add_dynamic(world, vec(3, 0), vec(0, 0), block(1, 1), plain());
        rope.anchor_b = vec(3, 0);
        rope.pulley_a = vec(0, 15);
        rope.pulley_b = vec(3, 15);
        const carom_joint pulley = carom_pulley_create(world, &rope);
        carom_body_set_damping(world, rope.body_a, CAROM_LINEAR, 2 * powf(5, (float)trial));
        run(world, 600);
        REQUIRE_NEAR(carom_body_position(world, rope.body_a).y, 0, 0.005);
        REQUIRE_NEAR(carom_joint_force(world, pulley).y, GRAVITY, 1e-3);
        carom_world_destroy(world);
    }
}

START_TEST(damping_and_drag_add_up) {
    for (int trial = 0; trial < 20; trial++) {
        random_source random = {(uint64_t)trial};
        carom_world *world = make_world(GRAVITY, 1);
        carom_field_def oil = carom_field_defaults();
        oil.drag = oil.angular_drag = random_between(&random, 2, 60);
        carom_field_create(world, &oil);
        const float damping = random_between(&random, 2, 60), rate = oil.drag + damping;
        const carom_body ball = add_dynamic(world, vec(0, 0), vec(10, 0), disc(0.5F), plain());
        carom_body_set_damping(world, ball, CAROM_LINEAR, damping);
        carom_body_set_damping(world, ball, CAROM_ANGULAR, damping);
        carom_body_set_angular_velocity(world, ball, 10);
        run(world, 1);
        REQUIRE_NEAR(carom_body_velocity(world, ball).x, 10 * expf(-rate / 60), 0.1);
        REQUIRE_NEAR(carom_body_angular_velocity(world, ball), 10 * expf(-rate / 60), 0.1);
        run(world, 120);
        REQUIRE_NEAR(carom_body_velocity(world, ball).y * rate / GRAVITY, -1, 0.005);
        carom_world_destroy(world);
    }
}

START_TEST(form_drag_slows_a_shuttlecock_from_the_moment_that_it_is_struck) {
    for (int trial = 0; trial < 3; trial++) {
        const float gap = 0.02F + 0.3F * (float)trial, per_length = 0.2F;
        carom_world *world = make_world(0, 1);
        const carom_body shuttlecock = add_dynamic(world, vec(0, 0), vec(0, 0), disc(0.1F), material(0, 1));
        carom_field_def air = carom_field_defaults();
        air.form_drag = per_length * carom_body_mass(world, shuttlecock) / 0.2F;
        carom_field_create(world, &air);
        const carom_body bat = add_dynamic(world, vec(-0.2F - gap, 0), vec(40, 0), block(0.2F, 1), plain());
        carom_body_set_type(world, bat, CAROM_KINEMATIC);
        carom_body_set_velocity(world, bat, vec(40, 0));
        run(world, 1);
        REQUIRE_NEAR(carom_body_velocity(world, shuttlecock).x, 80 / (1 + per_length * 80 * (1.0F / 60 - gap / 40)),
                     0.1);
        carom_world_destroy(world);
    }
}

START_TEST(a_sleeper_that_is_struck_feels_its_fields_at_once) {
    carom_world *world = carom_world_create(NULL);
    carom_field_def weightless = carom_field_defaults();
    weightless.replaces_gravity = true;
    carom_field_create(world, &weightless);
    const carom_body target = add_dynamic(world, vec(0, 0), vec(0, 0), disc(0.5F), material(0, 1));
    run(world, 60);
    REQUIRE(carom_body_asleep(world, target), "the target is awake");
    add_dynamic(world, vec(-3.1F, 0), vec(60, 0), disc(0.5F), material(0, 1));
    run(world, 60);
    REQUIRE_NEAR(carom_body_velocity(world, target).x, 60, 0.01);
    REQUIRE_NEAR(carom_body_velocity(world, target).y, 0, 1e-4);
    carom_world_destroy(world);
}

START_TEST(a_side_wind_does_not_move_a_struck_body_along_a_locked_axis) {
    carom_world *world = make_world(0, 1);
    carom_field_def wind = carom_field_defaults();
    wind.form_drag = 0.5F;
    wind.flow = vec(5, 0);
    carom_field_create(world, &wind);
    const carom_body lift = add_dynamic(world, vec(0, 0), vec(0, 0), block(1, 1), plain());
    carom_body_set_flags(world, lift, CAROM_LOCK_X | CAROM_LOCK_ROTATION);
    add_dynamic(world, vec(0, 1.6F), vec(0, -40), disc(1), plain());
    run(world, 60);
    REQUIRE(carom_body_position(world, lift).y < -1, "the lift was not struck");
    REQUIRE_NEAR(carom_body_position(world, lift).x, 0, 0);
    carom_world_destroy(world);
}

START_TEST(a_dragged_ball_on_a_floor_strikes_with_its_own_mass) {
    carom_world *world = make_world(GRAVITY, 1);
    add_fixed(world, carom_box(vec(0, -1), 200, 1), material(0, 0));
    carom_field_def air = carom_field_defaults();
    air.form_drag = 1.5F;
    air.mask = 1;
    carom_field_create(world, &air);
    carom_shape_def sheltered = material(0, 1);
    sheltered.filter.category = 2;
    const carom_body striker = add_dynamic(world, vec(-1.03F, 0), vec(0, 0), disc(0.5F), material(0, 1));
    const carom_body struck = add_dynamic(world, vec(0, 0), vec(0, 0), disc(0.5F), sheltered);
    run(world, 10);
    carom_body_set_velocity(world, striker, vec(25, 0));
    run(world, 1);
    // Over 3 cm, form drag takes it down by exp(-0.03 * 1.5 / mass).
    REQUIRE_NEAR(carom_body_velocity(world, struck).x, 23.6, 0.8);
    carom_world_destroy(world);
}

TEST_PROGRAM(a_side_wind_does_not_move_a_struck_body_along_a_locked_axis,
             a_dragged_ball_on_a_floor_strikes_with_its_own_mass, damping_and_drag_add_up,
             form_drag_slows_a_shuttlecock_from_the_moment_that_it_is_struck,
             a_sleeper_that_is_struck_feels_its_fields_at_once, an_elastic_ball_slows_in_a_field_as_if_it_met_nothing,
             a_dead_ball_that_is_dragged_does_not_rebound, a_damped_weight_balances_an_undamped_one)
