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

TEST_PROGRAM(an_elastic_ball_slows_in_a_field_as_if_it_met_nothing, a_dead_ball_that_is_dragged_does_not_rebound,
             a_damped_weight_balances_an_undamped_one)
