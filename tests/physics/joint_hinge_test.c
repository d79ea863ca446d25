// Hinges, against mechanics.
#include "tests/physics/joint_rig.h"

static const carom_body no_body = {0};
static const vec2 origin = {0, 0};

START_TEST(a_pendulum_released_level_keeps_its_energy) {
    for (int trial = 0; trial < 5; trial++) {
        float radius = 0.01F * powf(2.5F, (float)trial);
        carom_world *world = joint_world(GRAVITY);
        carom_body bob = add_mass(world, (vec2){1.5F, 0}, 2, radius * radius);
        add_hinge(world, no_body, bob, origin);
        run_frames(world, 1800);
        REQUIRE_NEAR(mechanical_energy(world, bob), 0, 0.02F * 2 * GRAVITY * 1.5F);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_pendulum_far_from_the_origin_swings_as_it_does_there) {
    carom_world *world = joint_world(GRAVITY);
    const vec2 far = {10000, -10000};
    carom_body near_bob = add_mass(world, (vec2){1.5F, 0}, 1, 0.05F);
    carom_body far_bob = add_mass(world, add(far, (vec2){1.5F, 0}), 1, 0.05F);
    carom_joint near_hinge = add_hinge(world, no_body, near_bob, origin);
    carom_joint far_hinge = add_hinge(world, no_body, far_bob, far);
    run_frames(world, 600);
    REQUIRE_NEAR(angular_position(world, far_hinge), angular_position(world, near_hinge), 1e-3);
    carom_world_destroy(world);
}
END_TEST

START_TEST(two_hinged_bodies_in_flight_keep_their_parabola_and_their_angular_momentum) {
    random_source random = {1};
    for (int trial = 0; trial < 20; trial++) {
        carom_world *world = joint_world(GRAVITY);
        carom_body bodies[2] = {add_crate(world, (vec2){-0.6F, 0})};
        bodies[1] = add_crate(world, (vec2){0.6F, 0});
        add_hinge(world, bodies[0], bodies[1], origin);
        float spin = random_between(&random, -8, 8);
        for (int i = 0; i < 2; i++) carom_body_set_velocity(world, bodies[i], (vec2){5, 9});
        carom_body_set_angular_velocity(world, bodies[0], spin);
        run_frames(world, 120);
        vec2 a = carom_body_position(world, bodies[0]);
        vec2 b = carom_body_position(world, bodies[1]);
        REQUIRE_NEAR(length(sub(lerp(a, b, 0.5F), (vec2){10, -2})), 0, 1e-3);
        float orbit =
            0.5F * cross(sub(b, a), sub(carom_body_velocity(world, bodies[1]), carom_body_velocity(world, bodies[0])));
        float spins = carom_body_angular_velocity(world, bodies[0]) + carom_body_angular_velocity(world, bodies[1]);
        REQUIRE_NEAR(orbit + spins / 6, spin / 6, 0.02F * fabsf(spin) / 6 + 1e-4F);
        carom_world_destroy(world);
    }
}
END_TEST

// Hangs links of unit mass and length from the origin, and then a weight. `joints` gets one hinge more than `links`.
static void add_chain(carom_world *world, vec2 direction, int links, float weight, carom_joint *joints) {
    carom_body previous = no_body;
    for (int i = 0; i <= links; i++) {
        float mass = i < links ? 1 : weight;
        carom_body link = add_mass(world, scale(direction, (float)i + 0.5F), mass, mass / (i < links ? 12.0F : 8.0F));
        joints[i] = add_hinge(world, previous, link, scale(direction, (float)i));
        previous = link;
    }
}

START_TEST(each_hinge_of_a_hanging_chain_reports_the_weight_below_it) {
    carom_world *world = joint_world(GRAVITY);
    carom_joint joints[11];
    add_chain(world, (vec2){0, -1}, 10, 20, joints);
    run_frames(world, 90);
    for (int frame = 0; frame < 600; frame++) {
        run_frames(world, 1);
        for (int i = 0; i <= 10; i++) {
            float weight = (float)(30 - i) * GRAVITY;
            REQUIRE_NEAR(length(sub(carom_joint_force(world, joints[i]), (vec2){0, weight})), 0, 0.02F * weight);
        }
    }
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_chain_that_swings_a_heavy_weight_stretches_under_one_percent) {
    carom_world *world = joint_world(GRAVITY);
    carom_joint joints[21];
    add_chain(world, (vec2){1, 0}, 20, 150, joints);
    for (int frame = 0; frame < 600; frame++) {
        run_frames(world, 1);
        float stretch = 0;
        for (int i = 0; i <= 20; i++) stretch += linear_position(world, joints[i]);
        REQUIRE_NEAR(stretch / 20, 0, 0.01);
    }
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_motor_meets_the_inertia_about_the_pivot) {
    random_source random = {2};
    for (int trial = 0; trial < 30; trial++) {
        carom_world *world = joint_world(0);
        float arm = random_between(&random, 0, 3);
        float mass = random_between(&random, 0.1F, 50);
        float inertia = mass * random_between(&random, 0.001F, 1);
        float about_pivot = inertia + mass * arm * arm;
        carom_joint hinge =
            add_hinge(world, no_body, add_mass(world, scale(unit_at((float)trial), arm), mass, inertia), origin);
        carom_joint_set_motor(world, hinge, CAROM_ANGULAR, (carom_motor){true, 4, 6 * about_pivot});
        run_frames(world, 1);
        REQUIRE_NEAR(carom_joint_speed(world, hinge, CAROM_ANGULAR), 0.1, 1e-3);
        REQUIRE_NEAR(carom_joint_torque(world, hinge), 6 * about_pivot, 0.01F * about_pivot);
        run_frames(world, 59);
        REQUIRE_NEAR(carom_joint_speed(world, hinge, CAROM_ANGULAR), 4, 1e-3);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(limits_count_whole_turns) {
    carom_world *world = joint_world(0);
    carom_hinge_def def = hinge_at((carom_body){0}, add_crate(world, (vec2){1, 0}), (vec2){0, 0});
    def.limit = (carom_limit){true, -10 * DEGREE, 630 * DEGREE};
    def.motor = (carom_motor){true, 8, 1000};
    carom_joint hinge = carom_hinge_create(world, &def);
    run_frames(world, 120);
    REQUIRE_NEAR(angular_position(world, hinge), 630 * DEGREE, 0.1F * DEGREE);
    carom_joint_set_motor(world, hinge, CAROM_ANGULAR, (carom_motor){true, -8, 1000});
    run_frames(world, 120);
    REQUIRE_NEAR(angular_position(world, hinge), -10 * DEGREE, 0.1F * DEGREE);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_flipper_stops_dead_whatever_drives_it) {
    enum { BY_MOTOR, BY_UNLIMITED_MOTOR, BY_TORQUE, BY_BLOWS, WAYS };
    random_source random = {3};
    for (int trial = 0; trial < 50 * WAYS; trial++) {
        carom_world_def def = joint_world_def(0);
        def.length_unit = 0.03F;
        carom_world *world = carom_world_create(&def);
        carom_body flipper = add_mass(world, (vec2){0.03F, 0}, 0.03F, 1.5e-5F);
        carom_joint hinge = add_hinge(world, no_body, flipper, origin);
        float stroke = random_between(&random, 45, 65) * DEGREE;
        float speed = random_between(&random, 30, 60);
        float torque = random_between(&random, 0.3F, 1);
        int way = trial % WAYS;
        carom_joint_set_limit(world, hinge, CAROM_ANGULAR, (carom_limit){true, 0, stroke});
        carom_joint_set_motor(
            world, hinge, CAROM_ANGULAR,
            (carom_motor){way <= BY_UNLIMITED_MOTOR, speed, way == BY_MOTOR ? torque : CAROM_UNLIMITED});
        for (int frame = 0; frame < 20; frame++) {
            if (way == BY_TORQUE) carom_body_apply_torque(world, flipper, torque);
            if (way == BY_BLOWS) carom_body_apply_angular_impulse(world, flipper, speed * 4.2e-5F);
            run_frames(world, 1);
            REQUIRE(angular_position(world, hinge) < stroke + 0.5F * DEGREE, "trial %d passed its stop by %g degrees",
                    trial, (double)((angular_position(world, hinge) - stroke) / DEGREE));
        }
        if (way == BY_BLOWS)
            run_frames(world, 6); // nothing holds it on its stop, and the pivot needs a moment after a blow
        else
            REQUIRE_NEAR(angular_position(world, hinge), stroke, 0.5F * DEGREE);
        REQUIRE_NEAR(linear_position(world, hinge), 0, 1e-4);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_motor_that_has_strained_at_a_stop_reverses_at_once) {
    carom_world *world = joint_world(0);
    carom_joint hinge = add_hinge(world, no_body, add_crate(world, (vec2){1, 0}), origin);
    carom_joint_set_limit(world, hinge, CAROM_ANGULAR, (carom_limit){true, -1, 0});
    carom_joint_set_motor(world, hinge, CAROM_ANGULAR, (carom_motor){true, 5, CAROM_UNLIMITED});
    run_frames(world, 600);
    carom_joint_set_motor(world, hinge, CAROM_ANGULAR, (carom_motor){true, -3, CAROM_UNLIMITED});
    run_frames(world, 1);
    REQUIRE_NEAR(angular_position(world, hinge), -3 * FRAME, 1e-4);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_joint_keeps_its_speed_until_it_meets_its_stop) {
    carom_world *world = joint_world(0);
    carom_body wheel = add_crate(world, origin);
    carom_joint hinge = add_hinge(world, no_body, wheel, origin);
    carom_joint_set_limit(world, hinge, CAROM_ANGULAR, (carom_limit){true, -1, 0.52F});
    carom_body_set_angular_velocity(world, wheel, 30);
    run_frames(world, 1);
    REQUIRE_NEAR(carom_joint_speed(world, hinge, CAROM_ANGULAR), 30, 1e-3);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_hinge_holds_through_many_radians_a_step) {
    carom_world *world = joint_world(0);
    carom_body arm = add_crate(world, (vec2){1, 0});
    carom_joint hinge = add_hinge(world, no_body, arm, origin);
    carom_joint_set_motor(world, hinge, CAROM_ANGULAR, (carom_motor){true, 100, CAROM_UNLIMITED});
    carom_body wheel = add_crate(world, (vec2){10, 0});
    carom_joint axle = add_hinge(world, no_body, wheel, (vec2){10, 0});
    carom_body_set_angular_velocity(world, wheel, 3000);
    run_frames(world, 60);
    REQUIRE_NEAR(angular_position(world, hinge), 100, 1);
    REQUIRE_NEAR(linear_position(world, hinge), 0, 0.05);
    REQUIRE_NEAR(angular_position(world, axle), 3000, 0.1);
    carom_world_destroy(world);
}
END_TEST

START_TEST(an_initial_angle_shifts_the_limits) {
    carom_world *world = joint_world(GRAVITY);
    carom_hinge_def def = carom_hinge_defaults();
    def.body_b = add_crate(world, (vec2){1, 0});
    def.initial_angle = 7.5F;
    def.limit = (carom_limit){true, 7, 8};
    carom_joint hinge = carom_hinge_create(world, &def);
    REQUIRE_NEAR(angular_position(world, hinge), 7.5, 1e-6);
    run_frames(world, 60);
    REQUIRE_NEAR(carom_body_angle(world, def.body_b), -0.5, 1e-3);
    REQUIRE_NEAR(carom_joint_torque(world, hinge), GRAVITY * cosf(0.5F), 0.1);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_hinge_rides_a_kinematic_body) {
    carom_world *world = joint_world(GRAVITY);
    carom_body carrier = add_mass(world, origin, 1, 1);
    carom_body_set_type(world, carrier, CAROM_KINEMATIC);
    carom_body_set_velocity(world, carrier, (vec2){3, 1});
    carom_body_set_angular_velocity(world, carrier, 2);
    carom_body rider = add_crate(world, (vec2){2, 0});
    add_hinge(world, carrier, rider, (vec2){2, 0});
    run_frames(world, 120);
    REQUIRE_NEAR(length(sub(carom_body_position(world, rider), add_scaled((vec2){6, 2}, unit_at(4), 2))), 0, 2e-3);
    carom_world_destroy(world);
}
END_TEST

TEST_PROGRAM(a_pendulum_released_level_keeps_its_energy, a_pendulum_far_from_the_origin_swings_as_it_does_there,
             two_hinged_bodies_in_flight_keep_their_parabola_and_their_angular_momentum,
             each_hinge_of_a_hanging_chain_reports_the_weight_below_it,
             a_chain_that_swings_a_heavy_weight_stretches_under_one_percent, a_motor_meets_the_inertia_about_the_pivot,
             limits_count_whole_turns, a_flipper_stops_dead_whatever_drives_it,
             a_motor_that_has_strained_at_a_stop_reverses_at_once, a_joint_keeps_its_speed_until_it_meets_its_stop,
             a_hinge_holds_through_many_radians_a_step, an_initial_angle_shifts_the_limits,
             a_hinge_rides_a_kinematic_body)
