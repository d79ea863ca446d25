// Bodies that a kinematic one leaves no room for.
#include "tests/mechanics/rig.h"

// Nothing can move, so each of the six needs only to be found jammed and then held.
START_TEST(boxes_under_a_press_are_soon_held_and_stay_in_their_well) {
    enum { BOXES = 6 };
    carom_world *world = make_world(GRAVITY, 1);
    carom_body boxes[BOXES];
    add_pen(world, carom_world_ground(world), 2.1F, 20, 1, plain());
    for (int i = 0; i < BOXES; i++)
        boxes[i] =
            add_dynamic(world, vec(i < 3 ? -0.5F : 0.5F, (float)(i % 3) - 9.5F), vec(0, 0), block(0.98F, 1), plain());
    carom_body press = add_body(world, CAROM_KINEMATIC, vec(0, -5.8F), 0, block(2.1F, 2), plain());
    carom_body_set_velocity(world, press, vec(0, -0.87F));
    int impacts = 0;
    for (int i = 0; i < 200; i++) {
        run(world, 1);
        impacts += carom_world_stats(world).impacts;
    }
    REQUIRE(impacts < 200 * BOXES * 16, "it took %d impacts", impacts);
    for (int i = 0; i < BOXES; i++) {
        carom_vec2 at = carom_body_position(world, boxes[i]);
        REQUIRE(fabsf(at.x) < 1.05F && at.y > -10, "box %d left the well", i);
    }
    carom_world_destroy(world);
}
END_TEST

typedef struct crushing {
    carom_world *world;
    carom_body victim, press;
    int most_impacts; // in a step
    float lowest;     // that the victim came
} crushing;

// A press comes down at `speed` on a body that lies on a thin bed, and goes on through both.
static crushing crush(carom_body_type bed_type, carom_geometry victim, float tilt, float speed, float friction) {
    crushing done = {.world = make_world(GRAVITY, 1), .lowest = INFINITY};
    const carom_shape_def surface = material(friction, 0);
    add_body(done.world, bed_type, vec(0, -0.05F), 0, block(200, 0.1F), surface);
    done.victim = add_dynamic(done.world, vec(0, 0.5F), vec(0, 0), victim, surface);
    done.press = add_body(done.world, CAROM_KINEMATIC, vec(0, 1.5F), tilt, block(8, 0.5F), surface);
    carom_body_set_velocity(done.world, done.press, vec(0, -speed));
    while (carom_body_position(done.world, done.press).y > -1) {
        run(done.world, 1);
        const int impacts = carom_world_stats(done.world).impacts;
        if (impacts > done.most_impacts) done.most_impacts = impacts;
        done.lowest = fminf(done.lowest, carom_body_position(done.world, done.victim).y);
    }
    return done;
}

START_TEST(a_body_with_no_way_out_is_held_at_once_and_stays_on_its_bed) {
    for (int trial = 0; trial < 16; trial++) {
        const crushing done =
            crush(CAROM_STATIC, trial % 2 ? disc(0.5F) : block(1, 1), 0, 0.3F * (float)(1 + trial), 0.6F);
        REQUIRE(done.most_impacts <= 3, "trial %d took %d impacts in a step", trial, done.most_impacts);
        REQUIRE_NEAR(done.lowest, 0.5, 0.02);
        carom_world_destroy(done.world);
    }
}
END_TEST

START_TEST(a_kinematic_bed_that_stands_still_keeps_what_is_crushed_on_it) {
    for (int trial = 0; trial < 16; trial++) {
        const crushing done =
            crush(CAROM_KINEMATIC, trial % 2 ? disc(0.5F) : block(1, 1), 0, 0.3F * (float)(1 + trial), 0.6F);
        REQUIRE(done.lowest > 0, "trial %d went through", trial);
        carom_world_destroy(done.world);
    }
}
END_TEST

// To keep clear of both, it must leave at no less than the press's speed over the slope.
START_TEST(a_slippery_ball_is_squeezed_out_of_a_wedge) {
    for (int degrees = 4; degrees < 20; degrees += 3) {
        const float tilt = (float)degrees * DEGREES;
        const crushing done = crush(CAROM_STATIC, disc(0.5F), tilt, 1, 0);
        const float speed = carom_body_velocity(done.world, done.victim).x;
        REQUIRE(speed > 0.98F / tanf(tilt), "at %d degrees it left at %g", degrees, (double)speed);
        carom_world_destroy(done.world);
    }
}
END_TEST

// A small body of any shape, turned any way, above the origin.
static carom_body add_pebble(carom_world *world, random_source *random, carom_shape_def surface) {
    carom_vec2 points[8];
    const carom_geometry geometry = random_geometry(random, 0.5F, points);
    return add_body(world, CAROM_DYNAMIC, vec(0, 0.35F), random_between(random, -3, 3), geometry, surface);
}

static carom_body add_press(carom_world *world, float tilt, float speed, carom_shape_def surface) {
    const carom_body press = add_body(world, CAROM_KINEMATIC, vec(0, 1.2F), tilt, block(200, 0.2F), surface);
    carom_body_set_velocity(world, press, vec(0, -speed));
    return press;
}

START_TEST(a_body_that_keeps_up_with_a_fast_press_is_not_taken_for_crushed) {
    random_source random = {1};
    for (int trial = 0; trial < 2500; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        const float tilt = random_between(&random, 10, 30) * DEGREES;
        add_body(world, CAROM_STATIC, vec(0, -0.5F), -tilt, block(250, 1), material(0, 0));
        const carom_body pebble = add_pebble(world, &random, material(0, 0));
        const carom_body press = add_press(world, 0, 40, material(0, 0));
        run(world, 4);
        REQUIRE(carom_body_position(world, pebble).y < carom_body_position(world, press).y, "trial %d", trial);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_body_that_a_press_goes_through_is_still_stopped_by_a_kinematic_door) {
    random_source random = {2};
    for (int trial = 0; trial < 600; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        const carom_shape_def surface = material(random_between(&random, 0, 0.6F), 0);
        const float door = random_between(&random, 0.3F, 1.2F);
        add_floor(world, surface);
        add_body(world, CAROM_KINEMATIC, vec(door, 0), 0, block(0.05F, 40), surface);
        const carom_body pebble = add_pebble(world, &random, surface);
        const float tilt = random_between(&random, 0.01F, 0.5F);
        const carom_body press = add_press(world, tilt, random_between(&random, 5, 60), surface);
        while (carom_body_position(world, press).y > -2) {
            run(world, 1);
            REQUIRE(carom_body_position(world, pebble).x < door, "trial %d", trial);
        }
        carom_world_destroy(world);
    }
}
END_TEST

// Each bounce adds twice the press's speed, and there would be no end to them.
START_TEST(an_elastic_ball_speeds_up_under_a_press_and_is_still_once_it_is_crushed) {
    random_source random = {3};
    for (int trial = 0; trial < 50; trial++) {
        carom_world *world = make_world(0, 1);
        const float speed = random_between(&random, 2, 6);
        add_floor(world, material(0, 1));
        const carom_body ball = add_dynamic(world, vec(0, 0.5F), vec(0, 0), disc(0.25F), material(0, 1));
        const carom_body press = add_press(world, 0, speed, material(0, 1));
        while (carom_body_position(world, press).y > 0.5F) {
            const float room = carom_body_position(world, press).y - 0.6F;
            const float bounces = fabsf(carom_body_velocity(world, ball).y) / (2 * speed);
            if (room > 0.05F) REQUIRE_NEAR(bounces, roundf(bounces), 1e-3);
            if (room < 0.2F && room > 0.05F) REQUIRE(bounces > 0.5F, "trial %d has lost its bounce", trial);
            run(world, 1);
        }
        const float left = size_of(carom_body_velocity(world, ball));
        REQUIRE(left <= speed, "trial %d is left with %g", trial, (double)left);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(an_elastic_ball_rattles_on_in_a_kinematic_slot_that_carries_it_along) {
    carom_world *world = make_world(0, 1);
    carom_body_def def = carom_body_defaults();
    def.type = CAROM_KINEMATIC;
    def.velocity = vec(3, 0);
    add_pen(world, carom_body_create(world, &def), 0.51F, 2, 1, material(0, 1));
    const carom_body ball = add_dynamic(world, vec(0, 0), vec(33, 0), disc(0.25F), material(0, 1));
    run(world, 30);
    REQUIRE_NEAR(fabsf(carom_body_velocity(world, ball).x - 3), 30, 0.01);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_bouncy_ball_that_is_crushed_in_a_crowd_makes_no_flood_of_hits) {
    carom_world *world = make_world(GRAVITY, 1);
    carom_shape_def rubber = material(0, 0.6F);
    rubber.flags = CAROM_REPORT_HITS;
    add_floor(world, plain());
    for (int i = -20; i <= 20; i++) add_dynamic(world, vec(0.5F * (float)i, 0.25F), vec(0, 0), disc(0.25F), rubber);
    const carom_body punch = add_body(world, CAROM_KINEMATIC, vec(0, 1.5F), 0, block(0.3F, 1), plain());
    carom_body_set_velocity(world, punch, vec(0, -2));
    int most = 0;
    for (int i = 0; i < 20; i++) {
        run(world, 1);
        const int hits = carom_world_events(world).count;
        most = hits > most ? hits : most;
    }
    REQUIRE(most > 0 && most < 40, "%d hits in one step", most);
    carom_world_destroy(world);
}
END_TEST

TEST_PROGRAM(a_bouncy_ball_that_is_crushed_in_a_crowd_makes_no_flood_of_hits,
             boxes_under_a_press_are_soon_held_and_stay_in_their_well,
             a_body_with_no_way_out_is_held_at_once_and_stays_on_its_bed,
             a_kinematic_bed_that_stands_still_keeps_what_is_crushed_on_it, a_slippery_ball_is_squeezed_out_of_a_wedge,
             a_body_that_keeps_up_with_a_fast_press_is_not_taken_for_crushed,
             a_body_that_a_press_goes_through_is_still_stopped_by_a_kinematic_door,
             an_elastic_ball_speeds_up_under_a_press_and_is_still_once_it_is_crushed,
             an_elastic_ball_rattles_on_in_a_kinematic_slot_that_carries_it_along)
