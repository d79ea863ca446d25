// Where crowds end: what has just joined one, what has broken off one, and what is too small to be one.
#include "physics/world.h"
#include "tests/mechanics/rig.h"

enum { ROW = 16 };

// Touching boxes of a metre on the floor, to the right of the origin.
static void add_row(carom_world *world, carom_body boxes[ROW]) {
    for (int i = 0; i < ROW; i++)
        boxes[i] = add_dynamic(world, vec((float)i + 0.5F, 0.5F), vec(0, 0), block(1, 1), plain());
}

static bool is_in_a_crowd(const carom_world *world, carom_body body) {
    const uint32_t index = handle_index(&world->state.bodies, HANDLE_BODY, body.id);
    return world->state.movers.items[body_at(world, index)->row].flags & MOVER_CROWDED;
}

START_TEST(a_ball_that_glances_off_a_crowd_does_not_sink_into_the_floor) {
    random_source random = {1};
    for (int trial = 0; trial < 50; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        carom_body boxes[ROW];
        add_floor(world, plain());
        add_row(world, boxes);
        run(world, 10);
        const carom_vec2 start = random_point(&random, vec(-0.35F, 0.6F), vec(-0.4F, 0.7F));
        const carom_body ball =
            add_dynamic(world, start, vec(random_between(&random, 10, 20), -30), disc(0.3F), material(0, 0));
        run(world, 1);
        REQUIRE(carom_body_position(world, ball).y > 0.29F, "trial %d sinks", trial);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(what_breaks_off_a_crowd_stays_one_only_until_it_rests) {
    carom_world *world = make_world(GRAVITY, 1);
    carom_body boxes[ROW];
    add_floor(world, plain());
    add_row(world, boxes);
    const carom_body rider = add_dynamic(world, vec(0.5F, 1.5F), vec(0, 0), block(1, 1), plain());
    run(world, 10);
    carom_body_set_velocity(world, boxes[0], vec(-2, 0));
    carom_body_set_velocity(world, rider, vec(-2, 0));
    run(world, 10);
    ck_assert_int_eq(carom_world_stats(world).islands, 2);
    ck_assert(is_in_a_crowd(world, rider));
    run(world, 60);
    ck_assert(!is_in_a_crowd(world, rider));
    ck_assert(is_in_a_crowd(world, boxes[1]));
    carom_world_destroy(world);
}
END_TEST

// Soft contacts would give most of the blow back.
START_TEST(a_loose_column_that_is_thrown_down_lands_dead) {
    for (int count = 4; count <= 12; count += 4) {
        carom_world *world = make_world(GRAVITY, 1);
        add_floor(world, plain());
        carom_body top = {0};
        for (int i = 0; i < count; i++)
            top = add_dynamic(world, vec(0, 1 + 0.51F * (float)i), vec(0, -10), block(1, 0.5F), plain());
        for (int i = 0; i < 120; i++) {
            run(world, 1);
            ck_assert_float_lt(carom_body_velocity(world, top).y, 0.5F);
        }
        ck_assert_float_eq_tol(carom_body_position(world, top).y, 0.5F * (float)count - 0.25F, 0.02F);
        carom_world_destroy(world);
    }
}
END_TEST

enum { PLANKS = 20 };

// Its planks are a metre long and weigh a quarter of a kilogram.
static void add_bridge(carom_world *world, carom_body planks[PLANKS]) {
    const carom_body ground = carom_world_ground(world);
    for (int i = 0; i < PLANKS; i++) {
        planks[i] = add_dynamic(world, vec((float)i + 0.5F, 0), vec(0, 0), block(1, 0.25F), plain());
        add_hinge(world, i ? planks[i - 1] : ground, planks[i], vec((float)i, 0));
    }
    add_hinge(world, planks[PLANKS - 1], ground, vec(PLANKS, 0));
}

static float widest_gap(const carom_world *world, const carom_body planks[PLANKS]) {
    float widest = 0;
    for (int i = 1; i < PLANKS; i++) {
        const carom_vec2 end = carom_body_world_point(world, planks[i - 1], vec(0.5F, 0));
        widest = fmaxf(widest, size_of(minus(end, carom_body_world_point(world, planks[i], vec(-0.5F, 0)))));
    }
    return widest;
}

START_TEST(a_cannonball_does_not_tear_a_plank_out_of_a_bridge) {
    random_source random = {2};
    for (int trial = 0; trial < 20; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        carom_body planks[PLANKS];
        add_bridge(world, planks);
        run(world, 60);
        carom_shape_def iron = plain();
        iron.density = random_between(&random, 1, 5);
        const carom_vec2 start = random_point(&random, vec(5, 2), vec(15, 3));
        const carom_body ball = add_dynamic(world, start, vec(0, -random_between(&random, 30, 60)), disc(0.5F), iron);
        for (int i = 0; i < 30; i++) {
            run(world, 1);
            REQUIRE(widest_gap(world, planks) < 0.1F, "trial %d tears", trial);
        }
        ck_assert_float_gt(carom_body_position(world, ball).y, -2);
        carom_world_destroy(world);
    }
}
END_TEST

// Each corner ahead is a near miss. One that a ball does meet, sunk d deep, turns it by the root of 2 d / r: a twelfth
// of a radian for a millimetre.
START_TEST(a_fast_ball_rolls_over_a_row_of_crates_without_being_thrown) {
    enum { TRIALS = 30 };
    random_source random = {3};
    float mean_turn = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        carom_body boxes[ROW];
        add_floor(world, plain());
        add_row(world, boxes);
        const carom_body ball =
            add_dynamic(world, vec(random_between(&random, 0.3F, 0.7F), 1.3F), vec(0, 0), disc(0.3F), plain());
        run(world, 30);
        const float speed = random_between(&random, 10, 40);
        carom_body_set_velocity(world, ball, vec(speed, 0));
        carom_body_set_angular_velocity(world, ball, -speed / 0.3F);
        float lift = 0;
        for (int i = 0; i < 20; i++) {
            run(world, 1);
            lift = fmaxf(lift, carom_body_velocity(world, ball).y);
        }
        mean_turn += lift / speed / TRIALS;
        carom_world_destroy(world);
    }
    ck_assert_float_lt(mean_turn, 1.0F / 12);
}
END_TEST

START_TEST(any_shape_skims_a_crowd_untouched) {
    random_source random = {4};
    for (int trial = 0; trial < 200; trial++) {
        carom_world *world = make_world(0, 1);
        carom_body boxes[ROW];
        add_row(world, boxes);
        run(world, 2);
        const carom_vec2 corners[] = {polar(0.3F, -TURN / 4), polar(0.3F, 0.3F), polar(0.3F, 2)};
        const carom_geometry shapes[] = {disc(0.3F), block(0.5F, 0.6F), carom_polygon(corners, 3),
                                         carom_capsule(vec(-0.3F, 0), vec(0.3F, 0), 0.3F)};
        const carom_vec2 start = plus(vec(0, 1.3F), random_point(&random, vec(-1, 0.005F), vec(-2, 0.1F)));
        const carom_vec2 velocity = vec(random_between(&random, 5, 50), 0);
        const carom_body body = add_dynamic(world, start, velocity, shapes[trial % 4], plain());
        run(world, 60);
        REQUIRE(size_of(minus(carom_body_velocity(world, body), velocity)) == 0, "trial %d is deflected", trial);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_blade_that_just_clears_a_crowd_leaves_it_still) {
    random_source random = {5};
    for (int trial = 0; trial < 40; trial++) {
        carom_world *world = make_world(0, 1);
        carom_body boxes[ROW];
        add_row(world, boxes);
        run(world, 2);
        const carom_vec2 hub = plus(vec(0, 3), random_point(&random, vec(5, 0.025F), vec(6, 0.1F)));
        const carom_body blade = add_body(world, CAROM_KINEMATIC, hub, 0, block(4, 0.1F), plain());
        carom_body_set_angular_velocity(world, blade, random_between(&random, 2, 30));
        run(world, 120);
        REQUIRE(energy_of(world, boxes, ROW) == 0, "trial %d is struck", trial);
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(a_blade_that_just_clears_a_crowd_leaves_it_still, any_shape_skims_a_crowd_untouched,
             a_fast_ball_rolls_over_a_row_of_crates_without_being_thrown,
             a_cannonball_does_not_tear_a_plank_out_of_a_bridge,
             a_ball_that_glances_off_a_crowd_does_not_sink_into_the_floor,
             what_breaks_off_a_crowd_stays_one_only_until_it_rests, a_loose_column_that_is_thrown_down_lands_dead)
