// The kinematic body that follows a character, among loose bodies and other characters.
#include "tests/physics/player.h"
#include "tests/support/joints.h"

static player spawn_with_body(carom_world *world, carom_vec2 position, bool boxy) {
    player hero = spawn(position, boxy, 0);
    hero.character.body = add_prop(world, CAROM_KINEMATIC, position, hero.character.geometry, NULL).body;
    return hero;
}

static carom_world *open_pen(float half_width) {
    const carom_vec2 pen[] = {{-half_width, 0}, {half_width, 0}, {half_width, 30}, {-half_width, 30}};
    carom_world *world = open_yard(10);
    add_prop(world, CAROM_STATIC, xy(0, 0), carom_chain(pen, 4, true), NULL);
    return world;
}

// Now and then it picks another speed, or jumps.
static void wander(carom_world *world, player *hero, float *speed, random_source *random) {
    if (random_between(random, 0, 50) < 1) *speed = random_between(random, -5, 5);
    if (random_between(random, 0, 60) < 1 && hero->character.grounded) hero->rise = random_between(random, 3, 7);
    steer(world, hero, *speed);
}

START_TEST(it_clambers_over_crates_without_kicking_them) {
    enum { CRATES = 7 };
    random_source random = {1};
    for (int trial = 0; trial < 30; trial++) {
        carom_world *world = open_pen(8);
        carom_body crates[CRATES];
        for (int i = 0; i < CRATES; i++) {
            const float height = random_between(&random, 0.1F, 0.5F);
            const carom_vec2 place = xy(2 * (float)i - 6, height / 2);
            crates[i] = add_block(world, CAROM_DYNAMIC, place, random_between(&random, 0.5F, 1.2F), height, NULL).body;
        }
        player hero = spawn_with_body(world, xy(1, 2), trial % 2);
        float speed = 0;
        for (int tick = 0; tick < 900; tick++) {
            wander(world, &hero, &speed, &random);
            carom_world_step(world, TICK);
        }
        // It has neither weight nor a push.
        for (int i = 0; i < CRATES; i++) REQUIRE_NEAR(carom_body_position(world, crates[i]).x, 2 * i - 6, 0.01);
        carom_world_destroy(world);
    }
}

START_TEST(it_runs_over_rounded_crates_without_kicking_them) {
    random_source random = {8};
    for (int trial = 0; trial < 100; trial++) {
        const float height = random_between(&random, 0.1F, 0.29F);
        const float radius = random_between(&random, 0.01F, 0.045F);
        const float speed = random_between(&random, 2, 6);
        carom_world *world = open_pen(8);
        const carom_geometry rounded = carom_rounded(carom_box(xy(0, 0), 0.6F, height - 2 * radius), radius);
        const carom_body crate = add_prop(world, CAROM_DYNAMIC, xy(0, height / 2), rounded, NULL).body;
        player hero = spawn_with_body(world, xy(-1.5F, STANDING), trial % 2);
        play(world, &hero, speed, (int)(3 / speed / TICK));
        REQUIRE(place_of(&hero).x > 1, "it was stopped in trial %d", trial);
        REQUIRE_NEAR(carom_body_position(world, crate).x, 0, 0.01);
        carom_world_destroy(world);
    }
}

// It weighs as much as 14 of them, and falls by their height at most.
START_TEST(a_ball_that_it_steps_on_does_not_carry_it_off) {
    random_source random = {4};
    for (int trial = 0; trial < 100; trial++) {
        carom_world *world = open_pen(40);
        const float radius = random_between(&random, 0.08F, 0.3F);
        const carom_body ball = add_ball(world, xy(0, radius), radius, NULL).body;
        carom_body_set_mass(world, ball, 5, 2.5F * radius * radius, xy(0, 0));
        player hero = spawn_with_body(world, xy(random_between(&random, -3, -2), STANDING), false);
        hero.character.weight = 700;
        hero.character.push_force = 1400;
        play(world, &hero, 4, 120);
        REQUIRE(place_of(&hero).x > 0 && fabsf(carom_body_velocity(world, ball).x) < 10, "in trial %d", trial);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(two_that_walk_into_each_other_stand_still_even_on_a_lift) {
    random_source random = {2};
    for (int trial = 0; trial < 24; trial++) {
        carom_world *world = open_yard(10);
        const carom_body lift = add_block(world, CAROM_KINEMATIC, xy(0, -1), 20, 2, NULL).body;
        player left = spawn_with_body(world, xy(-2, STANDING), trial % 2);
        player right = spawn_with_body(world, xy(2, STANDING), trial % 2);
        const float left_speed = random_between(&random, 2, 9);
        const float right_speed = random_between(&random, -9, -2);
        for (int tick = 0; tick < 120; tick++) {
            if (tick == 2 && trial % 3) carom_body_set_velocity(world, lift, random_xy(&random, 6));
            steer(world, &left, left_speed);
            steer(world, &right, right_speed);
            carom_world_step(world, TICK);
            const float apart =
                carom_body_position(world, right.character.body).x - carom_body_position(world, left.character.body).x;
            REQUIRE(apart > 0.5F, "trial %d overlaps", trial);
            if (tick > 60) REQUIRE_NEAR(apart, 0.51, 1e-3);
        }
        carom_world_destroy(world);
    }
}

START_TEST(a_stack_of_three_rides_a_lift_whichever_moves_first) {
    enum { STACK = 3 };
    random_source random = {4};
    for (int trial = 0; trial < 48; trial++) {
        carom_world *world = open_yard(10);
        const carom_body lift = add_block(world, CAROM_KINEMATIC, xy(0, -1), 20, 2, NULL).body;
        player stack[STACK];
        for (int i = 0; i < STACK; i++) stack[i] = spawn_with_body(world, xy(0, STANDING + 1.51F * (float)i), true);
        for (int tick = 0; tick < 90; tick++) {
            if (tick == 10) carom_body_set_velocity(world, lift, random_xy(&random, 6));
            for (int i = 0; i < STACK; i++)
                steer(world, &stack[(trial % 2 ? trial + i : trial + STACK - i) % STACK], 0);
            carom_world_step(world, TICK);
            for (int i = 0; i < STACK; i++) REQUIRE(!stack[i].character.squeezed, "trial %d has one squeezed", trial);
        }
        const carom_vec2 floor = carom_body_position(world, lift);
        for (int i = 0; i < STACK; i++) {
            const carom_vec2 place = carom_body_position(world, stack[i].character.body);
            REQUIRE(stack[i].character.grounded, "trial %d has one in the air", trial);
            REQUIRE_NEAR(place.x, floor.x, 0.01);
            REQUIRE_NEAR(place.y, floor.y + 1 + STANDING + 1.51F * (float)i, 0.01);
        }
        carom_world_destroy(world);
    }
}

START_TEST(a_lift_squeezes_one_whose_rider_cannot_rise) {
    for (int first = 0; first < 2; first++) {
        carom_world *world = open_yard(10);
        const carom_body lift = add_block(world, CAROM_KINEMATIC, xy(0, -1), 20, 2, NULL).body;
        add_block(world, CAROM_STATIC, xy(0, 4), 20, 1, NULL);
        player stack[2];
        for (int i = 0; i < 2; i++) stack[i] = spawn_with_body(world, xy(0, STANDING + 1.51F * (float)i), true);
        carom_body_set_velocity(world, lift, xy(0, 1));
        for (int tick = 0; tick < 45; tick++) {
            for (int i = 0; i < 2; i++) steer(world, &stack[i ^ first], 0);
            carom_world_step(world, TICK);
            REQUIRE(stack[1].character.position.y - stack[0].character.position.y > 1.45, "they overlap at tick %d",
                    tick);
        }
        ck_assert(stack[0].character.squeezed);
        carom_world_destroy(world);
    }
}

START_TEST(a_jostling_crowd_never_overlaps_and_none_is_squeezed) {
    enum { CROWD = 5 };
    random_source random = {3};
    for (int trial = 0; trial < 12; trial++) {
        carom_world *world = open_pen(3);
        player crowd[CROWD];
        carom_shape shapes[CROWD];
        float speeds[CROWD] = {0};
        for (int i = 0; i < CROWD; i++) {
            crowd[i] = spawn_with_body(world, xy((float)i - 2, STANDING), trial % 2);
            carom_body_shapes(world, crowd[i].character.body, &shapes[i], 1);
        }
        for (int tick = 0; tick < 600; tick++) {
            for (int i = 0; i < CROWD; i++) wander(world, &crowd[i], &speeds[i], &random);
            carom_world_step(world, TICK);
            for (int i = 0; i < CROWD; i++) {
                REQUIRE(!crowd[i].character.squeezed, "trial %d has one squeezed", trial);
                for (int k = 0; k < i; k++)
                    REQUIRE(carom_shape_distance(world, shapes[i], shapes[k]).distance > 0, "trial %d overlaps", trial);
            }
        }
        carom_world_destroy(world);
    }
}

START_TEST(it_does_not_shake_a_plank_bridge_apart) {
    enum { PLANKS = 12 };
    random_source random = {3};
    for (int trial = 0; trial < 20; trial++) {
        carom_world *world = open_pen(6.1F);
        carom_body planks[PLANKS + 1] = {{0}};
        for (int i = 1; i <= PLANKS; i++) {
            planks[i] = add_block(world, CAROM_DYNAMIC, xy((float)i - 6.5F, 5), 1, 0.2F, NULL).body;
            add_hinge(world, planks[i - 1], planks[i], xy((float)i - 7, 5));
        }
        add_hinge(world, planks[0], planks[PLANKS], xy(6, 5));
        player hero = spawn_with_body(world, xy(0, 6), trial % 2);
        hero.character.weight = 4;
        float speed = 0;
        for (int tick = 0; tick < 900; tick++) {
            wander(world, &hero, &speed, &random);
            carom_world_step(world, TICK);
            for (int i = 1; i <= PLANKS; i++) REQUIRE_NEAR(carom_body_velocity(world, planks[i]).y, 0, 7);
        }
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(its_body_and_its_weight_are_where_it_is_however_far_from_the_origin) {
    random_source random = {7};
    for (int trial = 0; trial < 12; trial++) {
        const float far = random_magnitude(&random, 1e4F, 1e7F);
        carom_world *world = open_yard(10);
        add_block(world, CAROM_STATIC, xy(far, -1), 20, 2, NULL);
        const carom_body post = add_block(world, CAROM_DYNAMIC, xy(far, 0.25F), 0.6F, 0.5F, NULL).body;
        player hero = spawn_with_body(world, xy(far, 0.5F + STANDING), false);
        hero.character.weight = 10;
        for (int i = 0; i < 60; i++) {
            play(world, &hero, 0.25F, 1);
            REQUIRE_NEAR(carom_body_precise_position(world, hero.character.body).x, hero.character.position.x, 1e-4);
        }
        REQUIRE_NEAR(carom_body_angle(world, post), 0, 0.01);
        carom_world_destroy(world);
    }
}

TEST_PROGRAM(it_runs_over_rounded_crates_without_kicking_them,
             its_body_and_its_weight_are_where_it_is_however_far_from_the_origin,
             it_does_not_shake_a_plank_bridge_apart, a_ball_that_it_steps_on_does_not_carry_it_off,
             it_clambers_over_crates_without_kicking_them, two_that_walk_into_each_other_stand_still_even_on_a_lift,
             a_stack_of_three_rides_a_lift_whichever_moves_first, a_lift_squeezes_one_whose_rider_cannot_rise,
             a_jostling_crowd_never_overlaps_and_none_is_squeezed)
