// A mechanism may be slower than a body at rest for a long while, and must still get where its forces take it.
#include "tests/mechanics/rig.h"

enum { TRIALS = 20 };

static carom_slider_def slider_of(carom_body body, carom_vec2 axis) {
    carom_slider_def def = carom_slider_defaults();
    def.body_b = body;
    def.axis = axis;
    return def;
}

static void run_until_asleep(carom_world *world, carom_body body, int seconds) {
    for (int i = 0; i < seconds && !carom_body_asleep(world, body); i++) run(world, 60);
    ck_assert(carom_body_asleep(world, body));
}

// A counterweight would leave it as little of its weight.
START_TEST(a_nearly_balanced_lift_does_not_fall_asleep_as_it_turns_back) {
    for (int trial = 0; trial < TRIALS; trial++) {
        random_source random = {(uint64_t)trial};
        carom_world *world = make_sleepy_world();
        const carom_body lift = add_dynamic(world, vec(0, 0), vec(0, 0), block(2, 0.3F), plain());
        carom_slider_def shaft = slider_of(lift, vec(0, 1));
        shaft.limit = (carom_limit){true, 0, 10};
        carom_slider_create(world, &shaft);
        carom_body_set_gravity_scale(world, lift, random_magnitude(&random, 0.002F, 0.02F));
        carom_body_set_velocity(world, lift, vec(0, random_between(&random, 0.1F, 0.3F)));
        run_until_asleep(world, lift, 40);
        REQUIRE_NEAR(carom_body_position(world, lift).y, 0, 0.005);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_door_on_a_soft_spring_shuts_before_it_falls_asleep) {
    for (int trial = 0; trial < TRIALS; trial++) {
        random_source random = {(uint64_t)trial};
        carom_world *world = make_sleepy_world();
        const carom_body door = add_dynamic(world, vec(0, 0), vec(0, 0), block(1, 2), plain());
        carom_slider_def rail = slider_of(door, vec(1, 0));
        rail.spring.enabled = true;
        rail.spring.hertz = random_magnitude(&random, 0.1F, 1);
        rail.spring.damping_ratio = random_between(&random, 1, 2);
        rail.spring.target = 1;
        carom_slider_create(world, &rail);
        run_until_asleep(world, door, 60);
        REQUIRE_NEAR(carom_body_position(world, door).x, 1, 0.01);
        carom_world_destroy(world);
    }
}
END_TEST

// Mending a joint gives its body no spin.
START_TEST(a_wheel_does_not_fall_asleep_while_a_new_limit_is_turning_it) {
    for (int trial = 0; trial < TRIALS; trial++) {
        random_source random = {(uint64_t)trial};
        carom_world *world = make_sleepy_world();
        const carom_body wheel =
            add_dynamic(world, vec(0, 0), vec(0, 0), trial % 2 ? block(2, 0.5F) : disc(0.5F), plain());
        const carom_joint axle = add_hinge(world, (carom_body){0}, wheel, vec(0, 0));
        const float angle = random_between(&random, -40, 40);
        carom_joint_set_limit(world, axle, CAROM_ANGULAR, (carom_limit){true, angle, angle});
        run_until_asleep(world, wheel, 20);
        REQUIRE_NEAR(carom_joint_position(world, axle, CAROM_ANGULAR), angle, 0.01);
        carom_world_destroy(world);
    }
}

TEST_PROGRAM(a_wheel_does_not_fall_asleep_while_a_new_limit_is_turning_it,
             a_nearly_balanced_lift_does_not_fall_asleep_as_it_turns_back,
             a_door_on_a_soft_spring_shuts_before_it_falls_asleep)
