// Dead blows through rows and stacks, which must pass on at once and throw nothing.
#include "tests/mechanics/rig.h"

// Of boxes 0.8 high, a little out of line, from y = 0. Returns the top one.
static carom_body add_stack(carom_world *world, random_source *random, int count) {
    carom_body top = {0};
    for (int i = 0; i < count; i++) {
        const carom_vec2 place = vec(random_between(random, -0.08F, 0.08F), 0.4F + 0.8F * (float)i);
        top = add_dynamic(world, place, vec(0, 0), block(1, 0.8F), plain());
    }
    return top;
}

// Friction tilts a slider on its soft contacts, so that one corner of its face arrives a hair before the other.
START_TEST(a_crate_that_slides_into_another_lifts_neither) {
    random_source random = {1};
    for (int trial = 0; trial < 300; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        add_floor(world, plain());
        const float height = random_between(&random, 0.6F, 1.2F);
        const float length = height * random_between(&random, 0.75F, 2);
        const float side = random_between(&random, 0.7F, 1);
        const carom_body slider = add_dynamic(world, vec(-2, height / 2), vec(0, 0), block(length, height), plain());
        const carom_body struck = add_dynamic(world, vec(0, side / 2), vec(0, 0), block(side, side), plain());
        run(world, 10);
        carom_body_set_velocity(world, slider, vec(random_between(&random, 5, 9), 0));
        for (int i = 0; i < 30; i++) {
            run(world, 1);
            const float tipping = side / 2 * fabsf(carom_body_angular_velocity(world, struck));
            const float lift = carom_body_velocity(world, struck).y - tipping;
            REQUIRE(lift < 0.2F, "trial %d lifts it at %g m/s", trial, (double)lift);
        }
        REQUIRE(carom_body_position(world, struck).x > 0.05F, "trial %d missed", trial);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_row_with_hairline_gaps_is_shunted_at_the_speed_of_the_pusher) {
    enum { LONGEST = 5 };
    random_source random = {2};
    for (int trial = 0; trial < 200; trial++) {
        carom_world *world = make_world(0, 1);
        const int count = 2 + trial % (LONGEST - 1);
        carom_body row[LONGEST];
        float x = 0;
        for (int i = 0; i < count; i++) {
            row[i] = add_dynamic(world, vec(x, 0), vec(0, 0), trial % 3 ? block(1, 1) : disc(0.5F), material(0, 0));
            x += 1 + random_between(&random, 0, 0.015F);
        }
        const float speed = random_between(&random, 1, 6);
        const carom_vec2 start = vec(-random_between(&random, 1.1F, 1.3F), 0);
        const carom_body pusher = add_body(world, CAROM_KINEMATIC, start, 0, block(1, 2), material(0, 0));
        carom_body_set_velocity(world, pusher, vec(speed, 0));
        run(world, 40);
        for (int i = 0; i < count; i++) REQUIRE_NEAR(carom_body_velocity(world, row[i]).x / speed, 1, 0.02);
        carom_world_destroy(world);
    }
}
END_TEST

// Some boxes start a little inside each other, and are a hair askew once they have parted.
START_TEST(a_stack_that_is_dropped_lands_where_it_fell) {
    enum { TALLEST = 6 };
    random_source random = {3};
    for (int trial = 0; trial < 100; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        add_floor(world, plain());
        const int count = 2 + trial % (TALLEST - 1);
        carom_body boxes[TALLEST];
        float places[TALLEST];
        float y = random_between(&random, 1, 3.5F);
        for (int i = 0; i < count; i++) {
            places[i] = random_between(&random, -0.1F, 0.1F);
            boxes[i] = add_dynamic(world, vec(places[i], y), vec(0, 0), block(1, 0.8F), plain());
            y += 0.8F + random_between(&random, -0.004F, 0.008F);
        }
        run(world, 90);
        for (int i = 0; i < count; i++) REQUIRE_NEAR(carom_body_position(world, boxes[i]).x, places[i], 0.02);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_row_that_is_kicked_moves_off_as_one) {
    enum { LONGEST = 6 };
    for (int trial = 0; trial < 2 * (LONGEST - 1); trial++) {
        carom_world *world = make_sleepy_world();
        add_floor(world, material(0, 0));
        const int count = 2 + trial / 2;
        carom_body row[LONGEST];
        for (int i = 0; i < count; i++)
            row[i] = add_dynamic(world, vec((float)i, 0.5F), vec(0, 0), block(1, 1), material(0, 0));
        run(world, trial % 2 ? 120 : 15);
        carom_body_apply_impulse(world, row[0], vec(8, 0));
        run(world, 10);
        for (int i = 0; i < count; i++) REQUIRE_NEAR(carom_body_velocity(world, row[i]).x * (float)count, 8, 0.16);
        carom_world_destroy(world);
    }
}
END_TEST

// Runs some steps, and requires that the top of a stack keeps its height over the lift that it is on.
static void ride(carom_world *world, carom_body lift, carom_body top, int steps) {
    const float height = carom_body_position(world, top).y - carom_body_position(world, lift).y;
    for (int i = 0; i < steps; i++) {
        run(world, 1);
        REQUIRE_NEAR(carom_body_position(world, top).y - carom_body_position(world, lift).y, height, 0.005);
    }
}

START_TEST(a_stack_does_not_jump_when_its_lift_starts_up_or_stops_going_down) {
    random_source random = {4};
    for (int trial = 0; trial < 20; trial++) {
        carom_world *world = make_sleepy_world();
        const carom_body lift = add_body(world, CAROM_KINEMATIC, vec(0, -0.2F), 0, block(3, 0.4F), plain());
        const carom_body top = add_stack(world, &random, 2 + trial % 4);
        run(world, trial % 3 ? 120 : 20);
        const float speed = random_between(&random, 1, 4);
        if (trial % 2) {
            carom_body_set_velocity(world, lift, vec(0, speed));
        } else {
            carom_body_move_to(world, lift, (carom_pose){vec(0, -0.2F - 2 * speed), 0}, 2);
            run(world, 100);
        }
        ride(world, lift, top, 60);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_heavy_crate_lands_squarely_on_a_stack_that_is_asleep) {
    enum { HEIGHT = 5 };
    random_source random = {5};
    for (int trial = 0; trial < 60; trial++) {
        carom_world *world = make_sleepy_world();
        add_floor(world, plain());
        add_stack(world, &random, HEIGHT);
        run(world, 150);
        carom_shape_def heavy = plain();
        heavy.density = random_between(&random, 3, 20);
        const carom_vec2 start = vec(0, 0.8F * HEIGHT + random_between(&random, 0.6F, 3));
        const carom_body crate = add_dynamic(world, start, vec(0, 0), block(1, 0.8F), heavy);
        run(world, 150);
        REQUIRE_NEAR(carom_body_position(world, crate).x, 0, 0.02);
        carom_world_destroy(world);
    }
}
END_TEST

// The stop is found only once the main solve has been run through it. One that comes at the very end of a step may
// still show.
START_TEST(a_stack_seldom_hops_when_a_motor_lowers_its_lift_onto_a_stop) {
    enum { TRIALS = 60 };
    random_source random = {6};
    int hops = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        carom_slider_def rail = carom_slider_defaults();
        rail.body_a = carom_world_ground(world);
        rail.body_b = add_dynamic(world, vec(0, -0.5F), vec(0, 0), block(3, 1), plain());
        rail.axis = vec(0, 1);
        rail.limit = (carom_limit){true, -random_between(&random, 2, 3), 0};
        rail.motor = (carom_motor){true, -random_between(&random, 2, 3), 1e5F};
        carom_slider_create(world, &rail);
        const carom_body top = add_stack(world, &random, 4);
        run(world, 40);
        float highest = 0;
        for (int i = 0; i < 70; i++) {
            run(world, 1);
            highest = fmaxf(highest, carom_body_position(world, top).y - carom_body_position(world, rail.body_b).y);
        }
        hops += highest > 0.5F + 3.5F * 0.8F + 0.005F;
        carom_world_destroy(world);
    }
    ck_assert_int_le(hops, TRIALS / 5);
}
END_TEST

START_TEST(a_stack_does_not_jump_when_its_deck_starts_to_tilt) {
    random_source random = {7};
    for (int trial = 0; trial < 10; trial++) {
        carom_world *world = make_sleepy_world();
        const carom_body deck = add_body(world, CAROM_KINEMATIC, vec(-3, -0.2F), 0, block(8, 0.4F), plain());
        const carom_body top = add_stack(world, &random, 2);
        run(world, trial % 2 ? 120 : 20);
        carom_body_set_angular_velocity(world, deck, random_between(&random, 0.3F, 0.8F));
        for (int i = 0; i < 10; i++) {
            run(world, 1);
            const carom_vec2 up = polar(1, carom_body_angle(world, deck) + TURN / 4);
            REQUIRE_NEAR(inner(minus(carom_body_position(world, top), carom_body_position(world, deck)), up), 1.4,
                         0.005);
        }
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(a_stack_does_not_jump_when_its_deck_starts_to_tilt,
             a_stack_seldom_hops_when_a_motor_lowers_its_lift_onto_a_stop,
             a_heavy_crate_lands_squarely_on_a_stack_that_is_asleep, a_row_that_is_kicked_moves_off_as_one,
             a_stack_does_not_jump_when_its_lift_starts_up_or_stops_going_down,
             a_stack_that_is_dropped_lands_where_it_fell, a_crate_that_slides_into_another_lifts_neither,
             a_row_with_hairline_gaps_is_shunted_at_the_speed_of_the_pusher)
