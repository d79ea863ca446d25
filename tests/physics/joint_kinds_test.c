// Every kind of joint but the hinge, and every kind of spring, against mechanics.
#include "tests/physics/joint_rig.h"

enum { TRIALS = 12 };

static const carom_body no_body = {0};
static const vec2 origin = {0, 0};

// A body of a random mass, from grams to tonnes, with the inertia of something about a unit across.
static carom_body add_any_mass(carom_world *world, random_source *random, vec2 position) {
    float mass = expf(random_between(random, -6, 8));
    return add_mass(world, position, mass, mass * random_between(random, 0.05F, 0.5F));
}

// Where a damped oscillator that is let go at 1 is after `seconds`.
static float oscillator(carom_spring spring, float seconds) {
    float omega = 2 * PI * spring.hertz;
    float decay = spring.damping_ratio * omega;
    float swing = omega * sqrtf(1 - square(spring.damping_ratio));
    return expf(-decay * seconds) * (cosf(swing * seconds) + decay / swing * sinf(swing * seconds));
}

START_TEST(every_axis_with_a_spring_swings_as_a_damped_oscillator) {
    static const struct {
        carom_joint_kind kind;
        carom_axis axis;
    } cases[] = {{CAROM_HINGE, CAROM_ANGULAR}, {CAROM_DISTANCE, CAROM_LINEAR}, {CAROM_SLIDER, CAROM_LINEAR},
                 {CAROM_WHEEL, CAROM_LINEAR},  {CAROM_WHEEL, CAROM_ANGULAR},   {CAROM_WELD, CAROM_ANGULAR},
                 {CAROM_GEAR, CAROM_ANGULAR},  {CAROM_PULLEY, CAROM_LINEAR}};
    random_source random = {1};
    for (size_t trial = 0; trial < TRIALS * sizeof cases / sizeof *cases; trial++) {
        carom_joint_kind kind = cases[trial / TRIALS].kind;
        carom_axis axis = cases[trial / TRIALS].axis;
        carom_world *world = joint_world(0);
        carom_body a = trial % 2 ? add_mass(world, (vec2){0, 2}, 3, 1) : no_body;
        carom_joint joint = add_joint(world, kind, a, add_any_mass(world, &random, origin));
        if (kind != CAROM_WELD) carom_joint_set_limit(world, joint, axis, (carom_limit){false, 0, 0});
        const float amplitude = 0.05F;
        carom_spring spring = {true, random_between(&random, 0.5F, 2), 0,
                               carom_joint_position(world, joint, axis) - amplitude};
        if (trial % 3) spring.damping_ratio = random_between(&random, 0, 0.9F);
        carom_joint_set_spring(world, joint, axis, spring);
        for (int frame = 1; frame <= 180; frame++) {
            run_frames(world, 1);
            float swing = (carom_joint_position(world, joint, axis) - spring.target) / amplitude;
            float expected = oscillator(spring, (float)frame * FRAME);
            // A sub-stepped swing leads the true one by half a sub-step, which is 0.026 radians at 2 Hz.
            REQUIRE(fabsf(swing - expected) < 0.04F, "trial %d, frame %d: %g, not %g", (int)trial, frame, (double)swing,
                    (double)expected);
        }
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_spring_sags_by_gravity_over_its_frequency_squared_up_to_30_hertz) {
    static const carom_joint_kind kinds[] = {CAROM_WHEEL, CAROM_WELD, CAROM_DRIVE};
    static const float frequencies[] = {1, 3, 15, 29, 250, CAROM_UNLIMITED};
    for (int i = 0; i < 3; i++) {
        for (size_t k = 0; k < sizeof frequencies / sizeof *frequencies; k++) {
            float hertz = frequencies[k];
            carom_world *world = joint_world(GRAVITY);
            carom_body body = add_crate(world, origin);
            carom_joint joint = add_joint(world, kinds[i], no_body, body);
            carom_joint_set_spring(world, joint, CAROM_LINEAR, (carom_spring){true, hertz, 0.8F, 0});
            run_frames(world, 240);
            float sag = GRAVITY / square(2 * PI * min_float(hertz, 30));
            REQUIRE_NEAR(carom_body_position(world, body).y, -sag, (hertz < 30 ? 0.01F : 0.05F) * sag);
            REQUIRE_NEAR(carom_joint_force(world, joint).y, GRAVITY, 0.1);
            carom_world_destroy(world);
        }
    }
}
END_TEST

START_TEST(an_undamped_spring_on_the_corner_of_a_body_gains_no_energy) {
    carom_world *world = joint_world(0);
    carom_distance_def def = carom_distance_defaults();
    def.body_b = add_crate(world, (vec2){3, 0});
    def.anchor_b = (vec2){2.5F, 0.5F};
    def.spring = (carom_spring){true, 1, 0, 2};
    carom_joint joint = carom_distance_create(world, &def);
    float stiffness = square(2 * PI);
    float start = 0.5F * stiffness * square(linear_position(world, joint) - 2);
    for (int frame = 0; frame < 3600; frame++) {
        run_frames(world, 1);
        float energy =
            mechanical_energy(world, def.body_b) + 0.5F * stiffness * square(linear_position(world, joint) - 2);
        REQUIRE(energy < 1.05F * start && energy > 0.5F * start, "%g of %g at frame %d", (double)energy, (double)start,
                frame);
    }
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_web_of_springs_comes_to_rest_at_any_stiffness) {
    enum { COUNT = 16 };
    for (int power = 1; power <= 5; power++) {
        carom_world *world = joint_world(GRAVITY);
        carom_body bodies[COUNT];
        carom_distance_def def = carom_distance_defaults();
        for (int i = 0; i < COUNT; i++) {
            def.anchor_b = unit_at(PI / 2 + (float)i * PI / 8);
            def.body_b = bodies[i] = add_mass(world, def.anchor_b, 1, 0.1F);
            for (int k = 0; k < i; k++) {
                def.body_a = bodies[k];
                def.anchor_a = carom_body_position(world, bodies[k]);
                def.spring = (carom_spring){true, powf(4, (float)power), 0.1F, length(sub(def.anchor_b, def.anchor_a))};
                carom_distance_create(world, &def);
            }
        }
        add_hinge(world, no_body, bodies[0], (vec2){0, 1});
        run_frames(world, 600);
        for (int i = 0; i < COUNT; i++) REQUIRE_NEAR(length(carom_body_velocity(world, bodies[i])), 0, 0.01);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_rod_keeps_its_length_and_pulls_three_weights_at_the_bottom_of_a_level_swing) {
    random_source random = {2};
    for (int trial = 0; trial < TRIALS; trial++) {
        carom_world *world = joint_world(GRAVITY);
        carom_distance_def def = carom_distance_defaults();
        def.anchor_b = (vec2){random_between(&random, 1, 5), 0};
        def.body_b = add_any_mass(world, &random, def.anchor_b);
        carom_joint rod = carom_distance_create(world, &def);
        ck_assert_float_eq(carom_joint_limit(world, rod, CAROM_LINEAR).lower, def.anchor_b.x);
        float weight = GRAVITY * carom_body_mass(world, def.body_b);
        float most = 0;
        for (int frame = 0; frame < 600; frame++) {
            run_frames(world, 1);
            REQUIRE_NEAR(linear_position(world, rod), def.anchor_b.x, 2e-3);
            most = max_float(most, length(carom_joint_force(world, rod)));
        }
        REQUIRE_NEAR(most / weight, 3, 0.06);
        REQUIRE_NEAR(mechanical_energy(world, def.body_b) / (weight * def.anchor_b.x), 0, 0.01);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_rope_lets_a_body_fall_freely_until_it_is_taut) {
    carom_world *world = joint_world(GRAVITY);
    carom_distance_def def = carom_distance_defaults();
    def.anchor_b = (vec2){0, 1};
    def.body_b = add_crate(world, def.anchor_b);
    def.limit = (carom_limit){true, 0, 5};
    carom_joint rope = carom_distance_create(world, &def);
    run_frames(world, 60);
    REQUIRE_NEAR(carom_body_velocity(world, def.body_b).y, -GRAVITY, 1e-3);
    for (int frame = 0; frame < 60; frame++) {
        run_frames(world, 1);
        REQUIRE(linear_position(world, rope) < 5.002F, "the rope stretched");
    }
    REQUIRE_NEAR(carom_body_position(world, def.body_b).y, -5, 1e-3);
    REQUIRE_NEAR(carom_joint_force(world, rope).y, GRAVITY, 0.1);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_winch_lifts_only_what_its_motor_can) {
    for (int strong = 0; strong < 2; strong++) {
        carom_world *world = joint_world(GRAVITY);
        carom_joint winch = add_joint(world, CAROM_DISTANCE, no_body, add_crate(world, origin));
        carom_joint_set_limit(world, winch, CAROM_LINEAR, (carom_limit){true, 0, 100});
        carom_joint_set_motor(world, winch, CAROM_LINEAR, (carom_motor){true, -0.5F, strong ? 12 : 8});
        run_frames(world, 60);
        REQUIRE_NEAR(carom_joint_speed(world, winch, CAROM_LINEAR), strong ? -0.5 : 2, 1e-3);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_slider_runs_down_its_axis_to_its_stop_without_turning) {
    random_source random = {3};
    for (int trial = 0; trial < TRIALS; trial++) {
        carom_world *world = joint_world(GRAVITY);
        float slope = random_between(&random, 0.3F, 1.5F);
        carom_slider_def def = carom_slider_defaults();
        def.body_b = add_any_mass(world, &random, origin);
        def.anchor = unit_at(random_between(&random, 0, 6));
        def.axis = scale(unit_at(-slope), 7);
        def.limit = (carom_limit){true, -1, 6};
        carom_joint slider = carom_slider_create(world, &def);
        float weight = GRAVITY * carom_body_mass(world, def.body_b);
        run_frames(world, 60);
        REQUIRE_NEAR(carom_joint_speed(world, slider, CAROM_LINEAR), GRAVITY * sinf(slope), 0.01);
        REQUIRE_NEAR(length(carom_joint_force(world, slider)) / weight, cosf(slope), 0.01);
        for (int frame = 0; frame < 120; frame++) {
            run_frames(world, 1);
            REQUIRE(linear_position(world, slider) < 6.002F, "it passed its stop");
            REQUIRE_NEAR(angular_position(world, slider), 0, 2e-3);
        }
        REQUIRE_NEAR(length(sub(carom_body_position(world, def.body_b), scale(unit_at(-slope), 6))), 0, 2e-3);
        REQUIRE_NEAR(carom_joint_force(world, slider).y / weight, 1, 0.01);
        REQUIRE_NEAR(carom_joint_torque(world, slider) / weight, -def.anchor.x, 0.01);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_bead_on_a_turning_rod_flies_out_as_the_hyperbolic_cosine) {
    carom_world *world = joint_world(0);
    carom_body rod = add_mass(world, origin, 1, 1);
    carom_body_set_type(world, rod, CAROM_KINEMATIC);
    carom_body_set_angular_velocity(world, rod, 2);
    carom_body bead = add_crate(world, (vec2){1, 0});
    carom_joint slider = add_joint(world, CAROM_SLIDER, rod, bead);
    run_frames(world, 60);
    REQUIRE_NEAR(1 + linear_position(world, slider), cosh(2), 0.01 * cosh(2));
    REQUIRE_NEAR(carom_joint_speed(world, slider, CAROM_LINEAR), 2 * sinh(2), 0.02 * sinh(2));
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_car_rolls_at_the_speed_of_its_wheels) {
    carom_world *world = joint_world(GRAVITY);
    carom_shape_create(world, carom_world_ground(world), carom_box((vec2){0, -1}, 200, 2), NULL);
    carom_wheel_def def = carom_wheel_defaults();
    def.body_a = add_mass(world, (vec2){0, 1}, 4, 3);
    def.motor = (carom_motor){true, -10, 3};
    carom_joint axles[2];
    for (int i = 0; i < 2; i++) {
        def.anchor = (vec2){i ? 1 : -1, 0.5F};
        def.body_b = add_mass(world, def.anchor, 1, 0.125F);
        carom_shape_create(world, def.body_b, carom_circle(origin, 0.5F), NULL);
        axles[i] = carom_wheel_create(world, &def);
    }
    run_frames(world, 360);
    REQUIRE_NEAR(carom_body_velocity(world, def.body_a).x, 5, 0.05);
    for (int i = 0; i < 2; i++) REQUIRE_NEAR(carom_joint_force(world, axles[i]).y, -2 * GRAVITY, 0.4);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_weld_bears_the_weight_and_the_moment_of_a_beam) {
    random_source random = {4};
    for (int trial = 0; trial < TRIALS; trial++) {
        carom_world *world = joint_world(GRAVITY);
        float arm = random_between(&random, 0.2F, 4);
        carom_weld_def def = weld_at((carom_body){0}, add_any_mass(world, &random, (vec2){arm, 0}), (vec2){0, 0});
        def.linear_spring = (carom_spring){trial % 2, 8, 1, 0};
        carom_joint weld = carom_weld_create(world, &def);
        run_frames(world, 240);
        float weight = GRAVITY * carom_body_mass(world, def.body_b);
        REQUIRE_NEAR(angular_position(world, weld), 0, 2e-3);
        REQUIRE_NEAR(carom_joint_force(world, weld).y / weight, 1, 0.01);
        REQUIRE_NEAR(carom_joint_torque(world, weld) / weight, arm, 0.01F * arm);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(welded_bodies_share_their_angular_momentum_as_one) {
    carom_world *world = joint_world(0);
    carom_body a = add_mass(world, (vec2){-1, 0}, 1, 0.5F);
    carom_body b = add_mass(world, (vec2){1, 0}, 1, 0.5F);
    add_joint(world, CAROM_WELD, a, b);
    carom_body_set_angular_velocity(world, a, 12);
    run_frames(world, 300);
    REQUIRE_NEAR(carom_body_angular_velocity(world, b), 12 * 0.5 / 3, 0.01);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_drive_at_rest_is_friction) {
    random_source random = {5};
    for (int trial = 0; trial < TRIALS; trial++) {
        carom_world *world = joint_world(0);
        carom_drive_def def = carom_drive_defaults();
        def.body_b = add_any_mass(world, &random, origin);
        def.drive.max_force = 4 * carom_body_mass(world, def.body_b);
        def.drive.max_torque = 2 * carom_body_inertia(world, def.body_b);
        carom_drive_create(world, &def);
        vec2 heading = unit_at(random_between(&random, 0, 6));
        carom_body_set_velocity(world, def.body_b, scale(heading, 6));
        carom_body_set_angular_velocity(world, def.body_b, 2);
        run_frames(world, 120);
        REQUIRE_NEAR(length(sub(carom_body_position(world, def.body_b), scale(heading, 4.5F))), 0, 0.02);
        REQUIRE_NEAR(carom_body_angle(world, def.body_b), 1, 0.01);
        REQUIRE_NEAR(length(carom_body_velocity(world, def.body_b)), 0, 1e-5);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(friction_off_centre_opposes_the_slip) {
    carom_world *world = joint_world(0);
    carom_drive_def def = carom_drive_defaults();
    def.body_b = add_crate(world, origin);
    def.anchor = (vec2){0.5F, 0.5F};
    def.drive.max_force = 1;
    carom_joint drive = carom_drive_create(world, &def);
    carom_body_set_velocity(world, def.body_b, (vec2){20, 0});
    run_frames(world, 10);
    vec2 slip = carom_body_velocity_at(world, def.body_b, carom_body_world_point(world, def.body_b, def.anchor));
    REQUIRE_NEAR(length(add(carom_joint_force(world, drive), normalize_or(slip, origin))), 0, 0.01);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_drive_reaches_a_velocity_in_the_frame_of_its_first_body) {
    carom_world *world = joint_world(GRAVITY);
    carom_body base = add_mass(world, (vec2){5, 5}, 1, 1);
    carom_body_set_type(world, base, CAROM_STATIC);
    carom_body_set_angle(world, base, PI / 2);
    carom_drive_def def = carom_drive_defaults();
    def.body_a = base;
    def.body_b = add_crate(world, origin);
    carom_joint drive = carom_drive_create(world, &def);
    carom_joint_set_drive(world, drive, (carom_drive){{3, 0}, -2, 50, 50});
    run_frames(world, 30);
    REQUIRE_NEAR(length(sub(carom_body_velocity(world, def.body_b), (vec2){0, 3})), 0, 1e-3);
    REQUIRE_NEAR(carom_body_angular_velocity(world, def.body_b), -2, 1e-3);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_drive_drags_a_body_to_its_target_within_its_caps_and_the_shorter_way_round) {
    carom_world *world = joint_world(0);
    carom_drive_def def = carom_drive_defaults();
    def.body_b = add_crate(world, origin);
    carom_body_set_angle(world, def.body_b, 3);
    def.anchor = (vec2){0.4F, 0.3F};
    def.drive = (carom_drive){.max_force = 30, .max_torque = 20};
    def.linear_spring = def.angular_spring = (carom_spring){true, 5, 1, 0};
    carom_joint drive = carom_drive_create(world, &def);
    REQUIRE_NEAR(carom_joint_target(world, drive).angle, 3, 1e-6);
    carom_pose target = {{4, -3}, -3};
    carom_joint_set_target(world, drive, target);
    REQUIRE_NEAR(angular_position(world, drive), 6 - 2 * PI, 1e-5);
    for (int frame = 0; frame < 600; frame++) {
        run_frames(world, 1);
        REQUIRE(length(carom_joint_force(world, drive)) < 30.01F && fabsf(carom_joint_torque(world, drive)) < 20.01F,
                "it passed a cap");
    }
    vec2 anchor = carom_body_world_point(world, def.body_b, carom_joint_frame_b(world, drive).position);
    REQUIRE_NEAR(length(sub(anchor, target.position)), 0, 1e-3);
    REQUIRE_NEAR(carom_body_angle(world, def.body_b), -3, 1e-3);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_gear_keeps_its_ratio_and_reflects_inertia_by_its_square) {
    random_source random = {6};
    for (int trial = 0; trial < TRIALS; trial++) {
        carom_world *world = joint_world(0);
        carom_gear_def def = carom_gear_defaults();
        def.body_a = add_any_mass(world, &random, origin);
        def.body_b = add_any_mass(world, &random, (vec2){2, 0});
        def.ratio = random_between(&random, 0.2F, 5) * (trial % 2 ? -1.0F : 1.0F);
        carom_joint gear = carom_gear_create(world, &def);
        float inertia =
            carom_body_inertia(world, def.body_a) + square(def.ratio) * carom_body_inertia(world, def.body_b);
        for (int frame = 0; frame < 180; frame++) {
            carom_body_apply_torque(world, def.body_a, 5 * inertia);
            run_frames(world, 1);
        }
        REQUIRE_NEAR(carom_body_angular_velocity(world, def.body_a), 15, 0.15);
        REQUIRE_NEAR(carom_body_angular_velocity(world, def.body_b) / def.ratio, 15, 0.15);
        REQUIRE_NEAR(carom_joint_torque(world, gear) / (def.ratio * carom_body_inertia(world, def.body_b)), 5, 0.1);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_ratchet_turns_freely_one_way_and_falls_back_to_its_last_tooth) {
    random_source random = {7};
    for (int trial = 0; trial < TRIALS; trial++) {
        carom_world *world = joint_world(0);
        carom_ratchet_def def = carom_ratchet_defaults();
        def.body_b = add_crate(world, origin);
        def.clockwise = trial % 2;
        def.pitch = trial % 3 ? random_between(&random, 0.1F, 1) : 0;
        carom_joint ratchet = carom_ratchet_create(world, &def);
        float sense = def.clockwise ? -1 : 1;
        carom_body_set_angular_velocity(world, def.body_b, 10 * sense);
        run_frames(world, 60);
        REQUIRE_NEAR(angular_position(world, ratchet), 10 * sense, 1e-3);
        carom_body_set_angular_velocity(world, def.body_b, -10 * sense);
        run_frames(world, 60);
        REQUIRE_NEAR(sense * angular_position(world, ratchet), def.pitch > 0 ? floorf(10 / def.pitch) * def.pitch : 10,
                     1e-3);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_ratchets_motor_winds_it_only_the_way_that_it_turns) {
    for (int sense = -1; sense <= 1; sense += 2) {
        carom_world *world = joint_world(0);
        carom_ratchet_def def = carom_ratchet_defaults();
        def.body_b = add_crate(world, origin);
        def.motor = (carom_motor){true, 2 * (float)sense, 100};
        carom_joint ratchet = carom_ratchet_create(world, &def);
        run_frames(world, 60);
        REQUIRE_NEAR(angular_position(world, ratchet), sense > 0 ? 2 : 0, 0.02);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_pulley_accelerates_as_atwoods_machine) {
    random_source random = {8};
    for (int trial = 0; trial < TRIALS; trial++) {
        carom_world *world = joint_world(GRAVITY);
        float mass_a = random_between(&random, 1, 10);
        float mass_b = random_between(&random, 1, 10);
        carom_pulley_def def = carom_pulley_defaults();
        def.ratio = random_between(&random, 0.5F, 3);
        def.anchor_b = (vec2){3, 0};
        def.body_a = add_mass(world, origin, mass_a, 1);
        def.body_b = add_mass(world, def.anchor_b, mass_b, 1);
        def.pulley_a = (vec2){0, 30};
        def.pulley_b = (vec2){3, 30};
        carom_joint pulley = carom_pulley_create(world, &def);
        if (trial % 2) carom_world_shift_origin(world, (carom_dvec2){500, -70});
        run_frames(world, 60);
        float tension = GRAVITY * (1 + def.ratio) / (1 / mass_a + square(def.ratio) / mass_b);
        REQUIRE_NEAR(carom_body_velocity(world, def.body_a).y, tension / mass_a - GRAVITY, 0.02);
        REQUIRE_NEAR(carom_joint_force(world, pulley).y, def.ratio * tension, 0.01F * tension);
        REQUIRE_NEAR(linear_position(world, pulley), 30 * (1 + def.ratio), 2e-3);
        REQUIRE_NEAR(carom_joint_speed(world, pulley, CAROM_LINEAR), 0, 1e-3);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_target_is_in_world_space_after_the_origin_has_shifted) {
    carom_world *world = joint_world(0);
    carom_world_shift_origin(world, (carom_dvec2){100, -20});
    carom_drive_def def = carom_drive_defaults();
    def.body_b = add_crate(world, origin);
    def.drive.max_force = 1000;
    def.linear_spring = (carom_spring){true, 5, 1, 0};
    const carom_joint mouse = carom_drive_create(world, &def);
    carom_joint_set_target(world, mouse, (carom_pose){{0, 3}, 0});
    carom_world_shift_origin(world, (carom_dvec2){2, 0});
    run_frames(world, 60);
    REQUIRE_NEAR(length(sub(carom_joint_target(world, mouse).position, (vec2){-2, 3})), 0, 1e-4);
    REQUIRE_NEAR(length(sub(carom_body_position(world, def.body_b), (vec2){-2, 3})), 0, 1e-3);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_rod_of_no_length_is_a_pin) {
    carom_world *world = joint_world(GRAVITY);
    carom_distance_def def = carom_distance_defaults();
    def.body_b = add_crate(world, (vec2){1, 0});
    carom_joint rod = carom_distance_create(world, &def);
    run_frames(world, 300);
    REQUIRE_NEAR(linear_position(world, rod), 0, 1e-3);
    REQUIRE_NEAR(mechanical_energy(world, def.body_b), 0, 0.2);
    carom_world_destroy(world);
}
END_TEST

START_TEST(no_joint_gives_energy_to_bodies_with_locked_axes) {
    random_source random = {9};
    for (uint32_t trial = 0; trial < CAROM_EXCLUSION * 8 * 8 * 2; trial++) {
        carom_world *world = joint_world(0);
        carom_body bodies[2] = {add_crate(world, origin)};
        bodies[1] =
            add_crate(world, trial / 64 % 2 ? origin : scale(unit_at(PI / 4 * (float)random_below(&random, 8)), 2));
        float start = 0;
        for (uint32_t i = 0; i < 2; i++) {
            carom_body_set_velocity(world, bodies[i], unit_at(random_between(&random, 0, 6)));
            carom_body_set_angular_velocity(world, bodies[i], random_between(&random, -3, 3));
            carom_body_set_flags(world, bodies[i], trial >> 3 * i & 7);
            start += mechanical_energy(world, bodies[i]);
        }
        add_joint(world, CAROM_EXCLUSION, bodies[0], bodies[1]);
        add_joint(world, (carom_joint_kind)(trial / 128), bodies[0], bodies[1]);
        run_frames(world, 60);
        float end = mechanical_energy(world, bodies[0]) + mechanical_energy(world, bodies[1]);
        REQUIRE(end <= 1.05F * start && carom_world_stats(world).disabled_bodies == 0, "trial %u went from %g to %g",
                trial, (double)start, (double)end);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(no_spring_gives_energy_to_bodies_of_any_mass_and_inertia) {
    static const carom_joint_kind kinds[] = {CAROM_HINGE, CAROM_SLIDER, CAROM_WHEEL,
                                             CAROM_WELD,  CAROM_DRIVE,  CAROM_GEAR};
    random_source random = {10};
    for (int trial = 0; trial < 900; trial++) {
        carom_world *world = joint_world(0);
        float typical = expf(random_between(&random, -15, 15));
        carom_body bodies[2];
        float start = 0;
        for (int i = 0; i < 2; i++) {
            float mass = typical * expf(random_between(&random, -5, 5));
            bodies[i] =
                add_mass(world, (vec2){(float)(2 * i), (float)i}, mass, mass * expf(random_between(&random, -9, 3)));
            carom_body_set_angular_velocity(world, bodies[i], random_between(&random, -10, 10));
            start += mechanical_energy(world, bodies[i]);
        }
        carom_joint_kind kind = kinds[trial / 2 % 6];
        carom_joint joint = add_joint(world, kind, trial % 2 ? no_body : bodies[0], bodies[1]);
        carom_spring spring = {true, expf(random_between(&random, -3, 12)), 0, 0};
        spring.damping_ratio = expf(random_between(&random, -10, 10));
        carom_joint_set_spring(world, joint, kind == CAROM_HINGE || kind == CAROM_GEAR ? CAROM_ANGULAR : CAROM_LINEAR,
                               spring);
        run_frames(world, 120);
        float end = mechanical_energy(world, bodies[0]) + mechanical_energy(world, bodies[1]);
        REQUIRE(end < 1.2F * start && carom_world_stats(world).disabled_bodies == 0, "trial %d went from %g to %g",
                trial, (double)start, (double)end);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_lock_that_agrees_with_a_joint_leaves_it_free) {
    carom_world *world = joint_world(GRAVITY);
    carom_body lift = add_crate(world, origin);
    carom_body_set_flags(world, lift, CAROM_LOCK_X | CAROM_LOCK_ROTATION);
    carom_slider_def def = carom_slider_defaults();
    def.body_b = lift;
    def.axis = unit_at(PI / 2);
    carom_slider_create(world, &def);
    carom_body wheel = add_crate(world, (vec2){5, 0});
    carom_body_set_flags(world, wheel, CAROM_LOCK_X | CAROM_LOCK_Y);
    add_hinge(world, no_body, wheel, (vec2){5.0000005F, 0});
    carom_body_set_angular_velocity(world, wheel, 4);
    run_frames(world, 60);
    REQUIRE_NEAR(carom_body_velocity(world, lift).y, -GRAVITY, 1e-3);
    REQUIRE_NEAR(carom_body_angular_velocity(world, wheel), 4, 1e-3);
    carom_world_destroy(world);
}
END_TEST

// Flung at its one stop it goes no farther, and flung the other way it keeps its speed.
START_TEST(a_limit_may_be_unlimited_on_either_side) {
    static const carom_joint_kind kinds[] = {CAROM_HINGE, CAROM_SLIDER, CAROM_DISTANCE};
    for (int trial = 0; trial < 12; trial++) {
        const carom_joint_kind kind = kinds[trial / 4];
        const bool has_upper = trial & 1;
        const float speed = trial & 2 ? 2 : -2;
        const carom_axis axis = kind == CAROM_HINGE ? CAROM_ANGULAR : CAROM_LINEAR;
        carom_world *world = joint_world(0);
        carom_body crate = add_crate(world, (vec2){kind == CAROM_DISTANCE ? 10 : 0, 0});
        carom_joint joint = add_joint(world, kind, carom_world_ground(world), crate);
        const float start = carom_joint_position(world, joint, axis);
        carom_joint_set_limit(world, joint, axis,
                              has_upper ? (carom_limit){true, -CAROM_UNLIMITED, start + 1}
                                        : (carom_limit){true, start - 1, CAROM_UNLIMITED});
        if (kind == CAROM_HINGE)
            carom_body_set_angular_velocity(world, crate, speed);
        else
            carom_body_set_velocity(world, crate, (vec2){speed, 0});
        run_frames(world, 240);
        const float travel = has_upper == (speed > 0) ? copysignf(1, speed) : 4 * speed;
        REQUIRE_NEAR(carom_joint_position(world, joint, axis) - start, travel, 0.01);
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(a_limit_may_be_unlimited_on_either_side, a_target_is_in_world_space_after_the_origin_has_shifted,
             a_ratchets_motor_winds_it_only_the_way_that_it_turns,
             every_axis_with_a_spring_swings_as_a_damped_oscillator,
             a_spring_sags_by_gravity_over_its_frequency_squared_up_to_30_hertz,
             an_undamped_spring_on_the_corner_of_a_body_gains_no_energy,
             a_web_of_springs_comes_to_rest_at_any_stiffness,
             a_rod_keeps_its_length_and_pulls_three_weights_at_the_bottom_of_a_level_swing,
             a_rope_lets_a_body_fall_freely_until_it_is_taut, a_winch_lifts_only_what_its_motor_can,
             a_slider_runs_down_its_axis_to_its_stop_without_turning,
             a_bead_on_a_turning_rod_flies_out_as_the_hyperbolic_cosine, a_car_rolls_at_the_speed_of_its_wheels,
             a_weld_bears_the_weight_and_the_moment_of_a_beam, welded_bodies_share_their_angular_momentum_as_one,
             a_drive_at_rest_is_friction, friction_off_centre_opposes_the_slip,
             a_drive_reaches_a_velocity_in_the_frame_of_its_first_body,
             a_drive_drags_a_body_to_its_target_within_its_caps_and_the_shorter_way_round,
             a_gear_keeps_its_ratio_and_reflects_inertia_by_its_square,
             a_ratchet_turns_freely_one_way_and_falls_back_to_its_last_tooth, a_pulley_accelerates_as_atwoods_machine,
             a_rod_of_no_length_is_a_pin, no_joint_gives_energy_to_bodies_with_locked_axes,
             no_spring_gives_energy_to_bodies_of_any_mass_and_inertia, a_lock_that_agrees_with_a_joint_leaves_it_free)
