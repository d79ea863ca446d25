// A character that is carried or pushed.
#include "tests/physics/player.h"

START_TEST(it_stays_on_a_lift_that_reverses) {
    random_source random = {5};
    carom_shape_def one_way = one_way_def();
    for (int trial = 0; trial < 16; trial++) {
        carom_vec2 velocity = trial < 4 ? xy(0, 3) : random_xy(&random, 10);
        carom_world *world = open_yard(10);
        carom_body lift =
            add_block(world, CAROM_KINEMATIC, xy(0, -0.1F), 2, 0.2F, trial % 4 < 2 ? NULL : &one_way).body;
        player hero = spawn(xy(0.3F, STANDING), trial % 2, 0);
        hero.character.body = add_prop(world, CAROM_KINEMATIC, xy(9, 9), hero.character.geometry, NULL).body;
        for (int i = 0; i < 300; i++) {
            if (i % 50 == 0) velocity = xy(-velocity.x, -velocity.y);
            carom_body_set_velocity(world, lift, velocity);
            play(world, &hero, 0, 1);
            REQUIRE(hero.character.grounded && hero.character.ground.body.id == lift.id, "it fell off");
            REQUIRE_NEAR(hero.character.ground.velocity.y, velocity.y, 1e-5);
            carom_vec2 seat = carom_body_local_point(world, lift, carom_body_position(world, hero.character.body));
            REQUIRE_NEAR(seat.x, 0.3, 1e-3);
            REQUIRE_NEAR(seat.y, 0.1 + STANDING, 1e-3);
        }
        carom_world_destroy(world);
    }
}

START_TEST(a_conveyor_carries_it_as_far_as_a_wall) {
    carom_world *world = open_yard(10);
    carom_shape_def belt = carom_shape_defaults();
    belt.surface.conveyor_speed = 2;
    carom_shape_create(world, carom_world_ground(world), carom_box(xy(0, -1), 20, 2), &belt);
    carom_shape_create(world, carom_world_ground(world), carom_box(xy(4, 1), 2, 2), NULL);
    player hero = spawn(xy(0, STANDING), false, 0);
    play(world, &hero, 0, 61);
    REQUIRE_NEAR(hero.character.position.x, 2, 1e-3);
    play(world, &hero, 0, 60);
    REQUIRE_NEAR(hero.character.position.x, 3 - FLANK, 1e-3);
    carom_world_destroy(world);
}

START_TEST(a_rising_one_way_platform_picks_it_up) {
    carom_world *world = open_yard(10);
    carom_shape_def one_way = one_way_def();
    add_floor(world);
    carom_body lift = add_block(world, CAROM_KINEMATIC, xy(0, -0.53F), 2, 0.2F, &one_way).body;
    carom_body_set_velocity(world, lift, xy(0, 3));
    player hero = spawn(xy(0, STANDING), false, 0);
    play(world, &hero, 0, 61);
    REQUIRE_NEAR(hero.character.position.y, 3 - 0.43 + STANDING, 1e-3);
    carom_world_destroy(world);
}

START_TEST(a_moving_wall_shoves_it_but_never_through_a_fixed_one) {
    carom_world *world = open_yard(10);
    add_floor(world);
    add_prop(world, CAROM_STATIC, xy(3, 0), carom_capsule(xy(0, 0), xy(0, 9), 0), NULL);
    carom_body ram = add_block(world, CAROM_KINEMATIC, xy(-3, 2), 4, 4, NULL).body;
    carom_body_set_velocity(world, ram, xy(3, 0));
    player hero = spawn(xy(0, STANDING), false, 0);
    play(world, &hero, 0, 61);
    REQUIRE_NEAR(hero.character.position.x, 2 + FLANK, 1e-3);
    ck_assert(!hero.character.squeezed);
    play(world, &hero, 0, 20);
    ck_assert(hero.character.squeezed);
    REQUIRE_NEAR(hero.character.position.x, 3 - FLANK, 0.011);
    carom_world_destroy(world);
}

START_TEST(a_thin_wall_pushes_it_at_any_speed_and_squeezes_it_at_the_end) {
    random_source random = {1};
    for (int trial = 0; trial < 60; trial++) {
        carom_world *world = open_yard(10);
        add_floor(world);
        add_block(world, CAROM_STATIC, xy(20.5F, 2), 1, 4, NULL);
        const carom_body wall =
            add_block(world, CAROM_KINEMATIC, xy(random_between(&random, -4, -3), 2), 0.1F, 4, NULL).body;
        carom_body_set_velocity(world, wall, xy(random_between(&random, 5, 100), 0));
        player hero = spawn(xy(0, STANDING), trial % 2, 0);
        play(world, &hero, 0, 1);
        while (!hero.character.squeezed) {
            const float front = carom_body_position(world, wall).x + 0.05F;
            play(world, &hero, 0, 1);
            REQUIRE(place_of(&hero).x > front + 0.24F || (hero.character.squeezed && front > 19.4F), "in trial %d",
                    trial);
            REQUIRE(place_of(&hero).x < 19.76F, "it is in the fixed wall in trial %d", trial);
        }
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_platform_that_is_nudged_carries_it_but_not_one_that_is_sent_away) {
    carom_world *world = open_yard(10);
    const carom_body platform = add_block(world, CAROM_KINEMATIC, xy(0, -0.25F), 4, 0.5F, NULL).body;
    player hero = spawn(xy(0, STANDING), false, 0);
    for (int i = 0; i <= 10; i++) {
        carom_body_set_position(world, platform, xy(0.2F * (float)i, -0.25F));
        play(world, &hero, 0, 1);
    }
    carom_body_set_position(world, platform, xy(50, -0.25F));
    play(world, &hero, 0, 1);
    REQUIRE_NEAR(place_of(&hero).x, 2, 1e-4);
    ck_assert(!hero.character.grounded);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_whirling_paddle_never_passes_through_it) {
    random_source random = {2};
    for (int trial = 0; trial < 60; trial++) {
        carom_world *world = open_yard(0);
        const carom_body paddle = add_block(world, CAROM_KINEMATIC, xy(0, 0), 12, 0.2F, NULL).body;
        carom_body_set_angular_velocity(world, paddle, random_between(&random, 4, 20));
        player hero = spawn(xy(0, random_between(&random, 1.5F, 4)), trial % 2, 0);
        for (int tick = 0; tick < 60; tick++) {
            carom_character_move(world, &hero.character, xy(0, 0), TICK);
            const carom_vec2 seen = carom_body_local_point(world, paddle, place_of(&hero));
            if (hypotf(seen.x, seen.y) > 5.5F) break;
            REQUIRE(seen.y > 0, "it is behind the paddle in trial %d", trial);
            carom_world_step(world, TICK);
        }
        carom_world_destroy(world);
    }
}
END_TEST

// A fast body anywhere in the world widens the search for those that may have run through a character.
static void add_distant_runner(carom_world *world) {
    carom_body_set_velocity(world, add_block(world, CAROM_KINEMATIC, xy(500, 500), 1, 1, NULL).body, xy(100, 0));
}

START_TEST(a_spinning_wheel_that_it_is_clear_of_leaves_it_alone) {
    const carom_geometry wheels[] = {carom_circle(xy(0, 0), 2), carom_rounded(carom_box(xy(0, 0), 1.4F, 1.4F), 1)};
    random_source random = {3};
    for (int trial = 0; trial < 200; trial++) {
        const float dt = random_between(&random, 0.01F, 0.2F);
        const float start = 2 + FLANK + (trial & 8 ? random_between(&random, 0, 2) : 0.01F);
        carom_world *world = open_yard(0);
        const carom_body wheel = add_prop(world, CAROM_KINEMATIC, xy(0, 0), wheels[trial / 2 % 2], NULL).body;
        carom_body_set_angular_velocity(world, wheel, random_between(&random, -60, 60));
        if (trial & 4) add_distant_runner(world);
        player hero = spawn(xy(start, 0), trial % 2, 0);
        for (int i = 0; i < 10; i++) {
            carom_character_move(world, &hero.character, xy(0, 0), dt);
            carom_world_step(world, dt);
        }
        REQUIRE_NEAR(place_of(&hero).x, start, 1e-6);
        REQUIRE_NEAR(place_of(&hero).y, 0, 1e-6);
        carom_world_destroy(world);
    }
}
END_TEST

// Where a character is, in the frame of a paddle, after one long step has turned that from level.
static carom_vec2 place_on_swung_paddle(float angle, bool has_runner) {
    const float dt = 0.2F;
    carom_world *world = open_yard(0);
    const carom_body paddle = add_prop(world, CAROM_KINEMATIC, xy(0, 0), carom_box(xy(4, 0), 8, 0.2F), NULL).body;
    carom_body_set_angular_velocity(world, paddle, angle / dt);
    if (has_runner) add_distant_runner(world);
    player hero = spawn(xy(3, 1), false, 0);
    carom_character_move(world, &hero.character, xy(0, 0), dt);
    carom_world_step(world, dt);
    carom_character_move(world, &hero.character, xy(0, 0), dt);
    const carom_vec2 seen = carom_body_local_point(world, paddle, place_of(&hero));
    carom_world_destroy(world);
    return seen;
}

START_TEST(a_paddle_sweeps_it_round_in_a_split_step_whatever_moves_elsewhere) {
    for (int trial = 0; trial < 20; trial++) {
        const float angle = 0.5F + 0.25F * (float)trial;
        const carom_vec2 alone = place_on_swung_paddle(angle, false);
        const carom_vec2 in_company = place_on_swung_paddle(angle, true);
        REQUIRE(alone.x > 0 && alone.x < 8, "it is off the paddle in trial %d", trial);
        REQUIRE_NEAR(alone.y, 0.1F + FLANK + 0.5F * fabsf(cosf(angle)), 0.01);
        REQUIRE(alone.x == in_company.x && alone.y == in_company.y, "the runner moved it in trial %d", trial);
    }
}
END_TEST

START_TEST(it_does_not_pop_out_of_a_ball_that_has_rolled_into_it) {
    carom_world *world = open_yard(10);
    add_floor(world);
    player hero = spawn(xy(0, STANDING), false, 0);
    add_ball(world, xy(0.3F, 0.8F), 0.8F, NULL);
    play(world, &hero, 0, 2);
    hero.rise = 6;
    for (int tick = 0; tick < 30; tick++) {
        const float before = place_of(&hero).y;
        play(world, &hero, 0, 1);
        REQUIRE(place_of(&hero).y - before < 12 * TICK, "it pops at tick %d", tick);
    }
    carom_world_destroy(world);
}
END_TEST

START_TEST(it_stays_on_a_fast_lift_when_a_frame_takes_several_steps) {
    carom_world *world = open_yard(10);
    const carom_body lift = add_block(world, CAROM_KINEMATIC, xy(0, -0.25F), 4, 0.5F, NULL).body;
    player hero = spawn(xy(0, STANDING), false, 0);
    for (int frame = 0; frame < 20; frame++) {
        carom_character_move(world, &hero.character, xy(0, -0.1F), 4 * TICK);
        REQUIRE_NEAR(place_of(&hero).y - carom_body_position(world, lift).y, 0.25F + STANDING, 0.01);
        carom_body_set_velocity(world, lift, xy(0, 60 - 2 * (float)frame));
        run_ticks(world, 4);
    }
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_thin_wall_pushes_it_when_steps_are_split) {
    for (int trial = 0; trial < 20; trial++) {
        carom_world *world = open_yard(10);
        add_floor(world);
        const carom_body wall = add_block(world, CAROM_KINEMATIC, xy(-1, 2), 0.1F, 4, NULL).body;
        player hero = spawn(xy(0, STANDING), trial % 2, 0);
        steer(world, &hero, 0);
        carom_body_move_to(world, wall, (carom_pose){{6, 2}, 0}, 0.02F + 0.03F * (float)trial);
        for (int i = 0; i < 5; i++) {
            carom_world_step(world, 0.2F);
            carom_character_move(world, &hero.character, xy(0, -0.4F), 0.2F);
        }
        REQUIRE_NEAR(place_of(&hero).x, 6.05F + FLANK, 1e-3);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_platform_carries_it_through_a_dash_that_ends_within_a_split_step) {
    carom_world *world = open_yard(10);
    const carom_body platform = add_block(world, CAROM_KINEMATIC, xy(0, -0.25F), 2, 0.5F, NULL).body;
    player hero = spawn(xy(0, STANDING), false, 0);
    steer(world, &hero, 0);
    carom_body_move_to(world, platform, (carom_pose){{3, -0.25F}, 0}, 0.1F);
    carom_world_step(world, 0.2F);
    steer(world, &hero, 0);
    REQUIRE_NEAR(place_of(&hero).x, 3, 1e-3);
    carom_world_destroy(world);
}
END_TEST

START_TEST(it_keeps_its_place_on_a_platform_when_the_origin_shifts) {
    const carom_dvec2 origin = {16.1, -4.3};
    carom_world *world = open_yard(10);
    const carom_body platform = add_block(world, CAROM_KINEMATIC, xy(0, -0.25F), 4, 0.5F, NULL).body;
    carom_body_set_velocity(world, platform, xy(10, 3));
    player hero = spawn(xy(0, STANDING), false, 0);
    for (int i = 0; i < 20; i++) {
        play(world, &hero, 0, 1 + i % 3);
        carom_world_shift_origin(world, origin);
        hero.character.position.x -= origin.x;
        hero.character.position.y -= origin.y;
    }
    steer(world, &hero, 0);
    const carom_vec2 seat = carom_body_local_point(world, platform, place_of(&hero));
    REQUIRE_NEAR(seat.x, 0, 1e-3);
    REQUIRE_NEAR(seat.y, 0.25F + STANDING, 1e-3);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_wall_or_a_belt_takes_it_up_a_low_step_but_not_a_high_one) {
    random_source random = {5};
    for (int trial = 0; trial < 120; trial++) {
        const bool is_pushed = trial % 2, is_low = trial % 3;
        const float height = is_low ? random_between(&random, 0.01F, 0.29F) : random_between(&random, 0.33F, 0.6F);
        const float speed = random_magnitude(&random, 0.5F, 15);
        carom_world *world = open_yard(10);
        carom_shape_def ground = carom_shape_defaults();
        ground.surface.conveyor_speed = is_pushed ? 0 : speed;
        add_block(world, CAROM_STATIC, xy(0, -1), 40, 2, &ground);
        add_block(world, CAROM_STATIC, xy(6, height / 2), 10, height, &ground);
        const carom_body wall = add_block(world, CAROM_KINEMATIC, xy(-2, 2), 2, 4, NULL).body;
        if (is_pushed) carom_body_set_velocity(world, wall, xy(speed, 0));
        player hero = spawn(xy(0, STANDING), trial / 2 % 2, 0);
        for (int tick = 0; (float)tick * TICK * speed < 3 && !hero.character.squeezed; tick++) play(world, &hero, 0, 1);
        REQUIRE(hero.character.squeezed == (is_pushed && !is_low), "in trial %d", trial);
        REQUIRE((place_of(&hero).x > 1) == is_low, "in trial %d", trial);
        if (is_low) REQUIRE_NEAR(place_of(&hero).y, height + STANDING, 1e-3);
        carom_world_destroy(world);
    }
}

START_TEST(a_fast_wall_pushes_it_up_a_slope_without_squeezing_it) {
    random_source random = {6};
    for (int trial = 0; trial < 100; trial++) {
        const float slope = random_between(&random, 0.6F, 0.85F), speed = random_between(&random, 8, 30);
        carom_world *world = open_yard(10);
        add_floor(world);
        add_prop(world, CAROM_STATIC, xy(2, 0), carom_half_plane(xy(0, 0), tilted(xy(0, 1), slope)), NULL);
        const carom_body wall = add_block(world, CAROM_KINEMATIC, xy(-1, 5), 0.1F, 20, NULL).body;
        carom_body_set_velocity(world, wall, xy(speed, 0));
        player hero = spawn(xy(0, STANDING), trial % 2, 0);
        while (place_of(&hero).x < 5) {
            const float front = carom_body_position(world, wall).x + 0.05F;
            play(world, &hero, 0, 1);
            REQUIRE(!hero.character.squeezed && place_of(&hero).x > front + 0.24F, "in trial %d", trial);
        }
        carom_world_destroy(world);
    }
}

START_TEST(it_pushes_a_light_door_against_its_brake_at_over_half_its_pace_if_its_force_can) {
    for (int trial = 0; trial < 4; trial++) {
        carom_world *world = open_yard(10);
        add_floor(world);
        const carom_body door = add_block(world, CAROM_DYNAMIC, xy(1, 0.6F), 1, 1, NULL).body;
        carom_slider_def rail = carom_slider_defaults();
        rail.body_a = trial % 2 ? door : carom_world_ground(world);
        rail.body_b = trial % 2 ? carom_world_ground(world) : door;
        rail.anchor = xy(1, 0.6F);
        rail.motor = (carom_motor){true, 0, 130};
        carom_slider_create(world, &rail);
        player hero = spawn(xy(0, STANDING), false, 0);
        hero.character.push_force = trial < 2 ? 1000 : 100;
        play(world, &hero, 2, 300);
        const float travel = carom_body_position(world, door).x - 1;
        REQUIRE(trial < 2 ? travel > 5 && travel < 10 : travel < 0.01F, "trial %d went %g", trial, (double)travel);
        carom_world_destroy(world);
    }
}

START_TEST(it_turns_a_lever_away_from_itself_and_with_no_more_than_its_own_torque) {
    for (int trial = 0; trial < 2; trial++) {
        carom_world *world = open_yard(0);
        add_floor(world);
        carom_hinge_def pin = carom_hinge_defaults();
        pin.body_b = add_block(world, CAROM_DYNAMIC, xy(1, 4.1F), 0.1F, 7, NULL).body;
        pin.anchor = xy(1, 2.6F);
        pin.motor = (carom_motor){true, 0, trial ? 250 : 5};
        carom_hinge_create(world, &pin);
        player hero = spawn(xy(0, STANDING), false, 0);
        hero.character.push_force = 100;
        for (int frame = 0; frame < 120; frame++) {
            play(world, &hero, 2, 1);
            REQUIRE(carom_body_angle(world, pin.body_b) > -0.01F, "trial %d, frame %d", trial, frame);
        }
        const float angle = carom_body_angle(world, pin.body_b);
        REQUIRE(trial ? angle < 0.01F : angle > 0.3F, "trial %d turned by %g", trial, (double)angle);
        carom_world_destroy(world);
    }
}

START_TEST(it_does_not_fling_a_crate_that_a_slanted_rope_holds) {
    carom_world *world = open_yard(10);
    add_floor(world);
    carom_distance_def rope = carom_distance_defaults();
    rope.body_a = carom_world_ground(world);
    rope.body_b = add_block(world, CAROM_DYNAMIC, xy(2, 0.5F), 1, 1, NULL).body;
    rope.collide_connected = true;
    rope.anchor_a = xy(0, 1.5F);
    rope.anchor_b = xy(1.5F, 0.5F);
    rope.spring = (carom_spring){.enabled = true};
    rope.limit = (carom_limit){true, 0, 3};
    carom_distance_create(world, &rope);
    player hero = spawn(xy(0.5F, STANDING), false, 0);
    hero.character.push_force = 500;
    for (int frame = 0; frame < 360; frame++) {
        play(world, &hero, 1, 1);
        const carom_vec2 velocity = carom_body_velocity(world, rope.body_b);
        REQUIRE(hypotf(velocity.x, velocity.y) < 1.5F, "frame %d", frame);
    }
    REQUIRE(carom_body_position(world, rope.body_b).x > 3, "the rope is slack");
    carom_world_destroy(world);
}

TEST_PROGRAM(it_does_not_fling_a_crate_that_a_slanted_rope_holds,
             it_turns_a_lever_away_from_itself_and_with_no_more_than_its_own_torque,
             it_pushes_a_light_door_against_its_brake_at_over_half_its_pace_if_its_force_can,
             a_fast_wall_pushes_it_up_a_slope_without_squeezing_it,
             a_wall_or_a_belt_takes_it_up_a_low_step_but_not_a_high_one, a_thin_wall_pushes_it_when_steps_are_split,
             a_platform_carries_it_through_a_dash_that_ends_within_a_split_step,
             it_keeps_its_place_on_a_platform_when_the_origin_shifts,
             it_stays_on_a_fast_lift_when_a_frame_takes_several_steps, a_whirling_paddle_never_passes_through_it,
             a_spinning_wheel_that_it_is_clear_of_leaves_it_alone,
             a_paddle_sweeps_it_round_in_a_split_step_whatever_moves_elsewhere,
             it_does_not_pop_out_of_a_ball_that_has_rolled_into_it, it_stays_on_a_lift_that_reverses,
             a_conveyor_carries_it_as_far_as_a_wall, a_rising_one_way_platform_picks_it_up,
             a_moving_wall_shoves_it_but_never_through_a_fixed_one,
             a_thin_wall_pushes_it_at_any_speed_and_squeezes_it_at_the_end,
             a_platform_that_is_nudged_carries_it_but_not_one_that_is_sent_away)
