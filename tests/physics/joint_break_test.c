// Joints that break, and joints that are mended.
#include "tests/physics/joint_rig.h"

static const carom_body no_body = {0};
static const vec2 origin = {0, 0};

START_TEST(ropes_snap_whenever_in_the_step_they_are_jerked) {
    enum { ROPES = 40 };
    carom_world *world = joint_world(GRAVITY);
    carom_joint ropes[ROPES];
    for (int i = 0; i < ROPES; i++) {
        carom_distance_def def = carom_distance_defaults();
        def.anchor_a = def.anchor_b = (vec2){2 * (float)i, 0};
        def.body_b = add_crate(world, def.anchor_b);
        def.limit = (carom_limit){true, 0, 2 + 0.01F * (float)i};
        def.break_force = i % 5 ? 20 * GRAVITY : 1e6F;
        ropes[i] = carom_distance_create(world, &def);
    }
    run_frames(world, 60);
    for (int i = 0; i < ROPES; i++) REQUIRE(carom_joint_enabled(world, ropes[i]) == (i % 5 == 0), "rope %d", i);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_bullet_breaks_a_weld) {
    carom_world *world = joint_world(0);
    carom_joint weld = add_joint(world, CAROM_WELD, no_body, add_crate(world, origin));
    carom_joint_set_break_threshold(world, weld, CAROM_LINEAR, 500);
    carom_body bullet = add_mass(world, (vec2){0, -10}, 0.2F, 0.001F);
    carom_shape_create(world, bullet, carom_circle(origin, 0.05F), NULL);
    carom_body_set_velocity(world, bullet, (vec2){0, 100});
    run_frames(world, 20);
    ck_assert(!carom_joint_enabled(world, weld));
    carom_world_destroy(world);
}
END_TEST

static carom_body fire_cannonball(carom_world *world, vec2 place, vec2 velocity) {
    const carom_body ball = add_mass(world, place, 40, 2);
    carom_shape_create(world, ball, carom_circle(origin, 0.3F), NULL);
    carom_body_set_velocity(world, ball, velocity);
    return ball;
}

// Alone, its impact is replayed. At the end of a long row it is part of a crowd.
START_TEST(a_weak_weld_does_not_stop_a_cannonball) {
    enum { ROW = 15 };
    random_source random = {1};
    for (int trial = 0; trial < 40; trial++) {
        carom_world *world = joint_world(0);
        const int count = trial % 2 ? ROW : 1;
        carom_body crates[ROW];
        for (int i = 0; i < count; i++) {
            crates[i] = add_crate(world, (vec2){(float)-i, 0});
            carom_joint_set_break_threshold(world, add_joint(world, CAROM_WELD, no_body, crates[i]), CAROM_LINEAR, 10);
        }
        const float speed = random_between(&random, 2, 30);
        const carom_body ball = fire_cannonball(world, (vec2){random_between(&random, 1, 2), 0}, (vec2){-speed, 0});
        run_frames(world, 60);
        float momentum = 40 * carom_body_velocity(world, ball).x;
        for (int i = 0; i < count; i++) momentum += carom_body_velocity(world, crates[i]).x;
        REQUIRE_NEAR(momentum, -40 * speed, 0.4F * speed);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(every_kind_that_a_kick_breaks_takes_next_to_nothing_from_it) {
    for (carom_joint_kind kind = CAROM_HINGE; kind < CAROM_EXCLUSION; kind++) {
        carom_world *world = joint_world(0);
        const carom_body crate = add_crate(world, (vec2){1, -2});
        const carom_joint joint = add_joint(world, kind, no_body, crate);
        if (kind == CAROM_DRIVE) carom_joint_set_drive(world, joint, (carom_drive){.max_force = 1e4F});
        carom_joint_set_break_threshold(world, joint, CAROM_LINEAR, 0.01F);
        carom_joint_set_break_threshold(world, joint, CAROM_ANGULAR, 0.01F);
        carom_body_set_velocity(world, crate, (vec2){3, -4});
        carom_body_set_angular_velocity(world, crate, -2);
        run_frames(world, 2);
        REQUIRE(!carom_joint_enabled(world, joint), "kind %d holds", kind);
        REQUIRE_NEAR(length(sub(carom_body_velocity(world, crate), (vec2){3, -4})), 0, 1e-3);
        REQUIRE_NEAR(carom_body_angular_velocity(world, crate), -2, 1e-3);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_piece_that_has_tumbled_and_is_put_back_stays_there) {
    random_source random = {3};
    for (int trial = 0; trial < 40; trial++) {
        carom_world *world = joint_world(0);
        const carom_body crate = add_crate(world, origin);
        const carom_joint joint = add_joint(world, trial % 2 ? CAROM_WELD : CAROM_HINGE, no_body, crate);
        if (trial % 4 == 0) carom_joint_set_limit(world, joint, CAROM_ANGULAR, (carom_limit){true, -0.2F, 4});
        if (trial % 4 == 2) carom_joint_set_spring(world, joint, CAROM_ANGULAR, (carom_spring){true, 2, 1, 0});
        carom_joint_set_enabled(world, joint, false);
        carom_body_set_angular_velocity(world, crate, random_between(&random, -30, 30));
        run_frames(world, 60);
        carom_body_set_angle(world, crate, 0);
        carom_body_set_angular_velocity(world, crate, 0);
        carom_joint_set_enabled(world, joint, true);
        run_frames(world, 2);
        REQUIRE_NEAR(angular_position(world, joint), 0, 1e-4);
        carom_world_destroy(world);
    }
}
END_TEST

// One is short of half a turn, and the other past it.
START_TEST(two_limbs_that_are_set_upright_are_not_a_turn_apart) {
    for (int first = 0; first < 2; first++) {
        carom_world *world = joint_world(0);
        const carom_body limbs[2] = {add_crate(world, origin), add_crate(world, origin)};
        const carom_joint joint = add_joint(world, CAROM_HINGE, limbs[0], limbs[1]);
        carom_joint_set_limit(world, joint, CAROM_ANGULAR, (carom_limit){true, -1, 1});
        carom_body_set_angular_velocity(world, limbs[0], 3);
        carom_body_set_angular_velocity(world, limbs[1], 3.5F);
        run_frames(world, 60);
        carom_body_set_angle(world, limbs[first], 0);
        carom_body_set_angle(world, limbs[!first], 0);
        REQUIRE_NEAR(angular_position(world, joint), 0, 1e-4);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_gear_that_has_slipped_meshes_where_it_is) {
    carom_world *world = joint_world(0);
    const carom_body input = add_crate(world, origin);
    const carom_body output = add_crate(world, (vec2){3, 0});
    const carom_joint gear = add_joint(world, CAROM_GEAR, input, output);
    carom_joint_set_enabled(world, gear, false);
    carom_body_set_angular_velocity(world, input, 3);
    run_frames(world, 100);
    carom_body_set_angular_velocity(world, input, 0);
    carom_joint_set_enabled(world, gear, true);
    run_frames(world, 30);
    REQUIRE_NEAR(carom_body_angle(world, output), 0, 1e-4);
    carom_world_destroy(world);
}
END_TEST

START_TEST(geared_wheels_that_are_put_back_as_they_began_stay_so) {
    for (int frames = 60; frames < 300; frames += 7) {
        carom_world *world = joint_world(0);
        carom_gear_def def = carom_gear_defaults();
        def.body_a = add_crate(world, origin);
        def.body_b = add_crate(world, (vec2){3, 0});
        def.ratio = -2;
        carom_gear_create(world, &def);
        carom_body_set_angular_velocity(world, def.body_a, 10);
        run_frames(world, frames);
        for (int side = 0; side < 2; side++) {
            carom_body_set_angle(world, side ? def.body_b : def.body_a, 0);
            carom_body_set_angular_velocity(world, side ? def.body_b : def.body_a, 0);
        }
        run_frames(world, 30);
        REQUIRE_NEAR(carom_body_angle(world, def.body_b), 0, 1e-3);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_crank_that_the_game_turns_bit_by_bit_drives_its_gear) {
    carom_world *world = joint_world(0);
    const carom_body crank = add_crate(world, origin);
    const carom_body wheel = add_crate(world, (vec2){3, 0});
    carom_body_set_type(world, crank, CAROM_KINEMATIC);
    carom_gear_def def = carom_gear_defaults();
    def.body_a = crank;
    def.body_b = wheel;
    def.ratio = -1;
    carom_gear_create(world, &def);
    for (int i = 1; i <= 40; i++) {
        carom_body_set_angle(world, crank, 0.05F * (float)i);
        run_frames(world, 10);
    }
    REQUIRE_NEAR(carom_body_angle(world, wheel), -2, 1e-2);
    carom_world_destroy(world);
}
END_TEST

// At some thresholds the weld bears the blow, but not the bounce. At others it bears a rope's jerk for a while.
START_TEST(a_weld_that_breaks_adds_no_energy_at_any_threshold) {
    for (int trial = 0; trial < 120; trial++) {
        carom_world *world = joint_world(0);
        const carom_body plate = add_mass(world, origin, 1, 1);
        carom_shape_def bouncy = carom_shape_defaults();
        bouncy.restitution = 0.8F;
        carom_shape_create(world, plate, carom_box(origin, 0.2F, 2), &bouncy);
        const float threshold = 1e3F * powf(1.05F, (float)trial);
        carom_joint_set_break_threshold(world, add_joint(world, CAROM_WELD, no_body, plate), CAROM_LINEAR, threshold);
        const carom_body ball = fire_cannonball(world, (vec2){1, 0}, (vec2){trial % 2 ? 10 : -10, 0});
        carom_distance_def rope = carom_distance_defaults();
        rope.body_a = plate;
        rope.body_b = ball;
        rope.anchor_b = (vec2){1, 0};
        rope.limit = (carom_limit){true, 0, 2};
        if (trial % 2) carom_distance_create(world, &rope);
        for (int frame = 0; frame < 15; frame++) {
            run_frames(world, 1);
            const float energy = carom_body_kinetic_energy(world, plate) + carom_body_kinetic_energy(world, ball);
            REQUIRE(energy < 2001 && fabsf(carom_body_velocity(world, plate).x) < 20, "at %g N", (double)threshold);
        }
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_winch_that_is_turned_whole_keeps_its_count) {
    carom_world *world = joint_world(0);
    const carom_body frame = add_crate(world, origin);
    const carom_body drum = add_crate(world, origin);
    const carom_joint winch = add_joint(world, CAROM_HINGE, frame, drum);
    carom_joint_set_limit(world, winch, CAROM_ANGULAR, (carom_limit){true, 0, 12});
    carom_body_set_angle(world, frame, 1);
    carom_body_set_angle(world, drum, 1);
    REQUIRE_NEAR(angular_position(world, winch), 0, 1e-5);
    carom_world_destroy(world);
}
END_TEST

TEST_PROGRAM(a_weld_that_breaks_adds_no_energy_at_any_threshold, a_winch_that_is_turned_whole_keeps_its_count,
             geared_wheels_that_are_put_back_as_they_began_stay_so,
             a_crank_that_the_game_turns_bit_by_bit_drives_its_gear, ropes_snap_whenever_in_the_step_they_are_jerked,
             a_bullet_breaks_a_weld, a_weak_weld_does_not_stop_a_cannonball,
             every_kind_that_a_kick_breaks_takes_next_to_nothing_from_it,
             a_piece_that_has_tumbled_and_is_put_back_stays_there, two_limbs_that_are_set_upright_are_not_a_turn_apart,
             a_gear_that_has_slipped_meshes_where_it_is)
