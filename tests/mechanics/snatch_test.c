// A heavy body that is stopped through a light one, by a rope or a joint's stop, stays stopped; but what springs,
// motors and levers give it is its own.
#include "tests/mechanics/rig.h"

#define SIDE 0.5F
// As a share of the speed of the fall.
#define MOST_REBOUND 0.15

static carom_body add_cube(carom_world *world, float height, float fall_speed, float density) {
    carom_shape_def stuff = plain();
    stuff.density = density;
    return add_dynamic(world, vec(0, height), vec(0, -fall_speed), block(SIDE, SIDE), stuff);
}

static void add_rope(carom_world *world, carom_body a, carom_vec2 from, carom_body b, float slack) {
    carom_distance_def rope = carom_distance_defaults();
    rope.body_a = a;
    rope.body_b = b;
    rope.anchor_a = from;
    rope.anchor_b = carom_body_position(world, b);
    rope.limit = (carom_limit){true, 0, size_of(minus(rope.anchor_b, from)) + slack};
    carom_distance_create(world, &rope);
}

// A cube stands on the floor, and `top` slides up and down over it.
static carom_slider_def leg_under(carom_world *world, carom_body top) {
    add_floor(world, plain());
    carom_slider_def leg = carom_slider_defaults();
    leg.body_a = add_cube(world, SIDE / 2, 0, 1);
    leg.body_b = top;
    leg.anchor = carom_body_position(world, top);
    leg.axis = vec(0, 1);
    return leg;
}

// Destroys the world.
static float fastest_rise(carom_world *world, carom_body body, int steps) {
    float fastest = 0;
    for (int i = 0; i < steps; i++) {
        run(world, 1);
        fastest = fmaxf(fastest, carom_body_velocity(world, body).y);
    }
    carom_world_destroy(world);
    return fastest;
}

typedef struct fall {
    float speed, density;
    float room; // before it is stopped
} fall;

static fall random_fall(random_source *random) {
    fall made = {.speed = random_between(random, 5, 12)};
    made.density = random_magnitude(random, 4, 40);
    made.room = made.speed * DT * random_between(random, 2, 3);
    return made;
}

// Every other chain hangs from a crane that is on its way up.
START_TEST(a_weight_that_snatches_a_chain_taut_does_not_bounce) {
    random_source random = {1};
    for (int trial = 0; trial < 48; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        const float hoist = trial / 12 % 2 ? 3 : 0;
        carom_body last = add_body(world, CAROM_KINEMATIC, vec(0, 1), 0, disc(0.1F), plain());
        carom_body_set_velocity(world, last, vec(0, hoist));
        float end = 0;
        for (int i = 0; i <= trial % 12; i++) {
            const carom_body link = add_cube(world, end - SIDE / 2, -hoist, 1);
            add_hinge(world, last, link, vec(0, end));
            last = link;
            end -= SIDE;
        }
        const fall given = random_fall(&random);
        const carom_body weight = add_cube(world, end - 1.5F, given.speed - hoist, given.density);
        add_rope(world, last, vec(0, end), weight, given.room);
        REQUIRE_NEAR((fastest_rise(world, weight, 20) - hoist) / given.speed, 0, MOST_REBOUND);
    }
}
END_TEST

// Every other leg has a weak spring, and so may do some work.
START_TEST(nor_does_one_whose_leg_bottoms_out) {
    random_source random = {2};
    for (int trial = 0; trial < 48; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        const fall given = random_fall(&random);
        const carom_body weight = add_cube(world, 2, given.speed, given.density);
        carom_slider_def leg = leg_under(world, weight);
        leg.limit = (carom_limit){true, -given.room, CAROM_UNLIMITED};
        leg.spring = (carom_spring){trial % 2, 1, 0.5F, 0};
        carom_slider_create(world, &leg);
        REQUIRE_NEAR(fastest_rise(world, weight, 20) / given.speed, 0, MOST_REBOUND);
    }
}
END_TEST

START_TEST(but_a_spring_gives_back_all_of_its_speed) {
    random_source random = {3};
    for (int trial = 0; trial < 12; trial++) {
        carom_world *world = make_world(0, 1);
        const fall given = random_fall(&random);
        const carom_body weight = add_cube(world, 2, given.speed, given.density);
        carom_slider_def leg = leg_under(world, weight);
        // A spring is tuned to the two bodies' reduced mass. With the foot on the floor this one swings at 2 Hz.
        leg.spring = (carom_spring){true, 2 * sqrtf(1 + given.density), 0, 0};
        carom_slider_create(world, &leg);
        REQUIRE_NEAR(fastest_rise(world, weight, 17) / given.speed, 1, 0.02);
    }
}
END_TEST

START_TEST(and_a_motor_all_of_its_force) {
    const float acceleration = 80;
    const int steps = 6;
    for (int density = 4; density <= 32; density *= 2) {
        carom_world *world = make_world(GRAVITY, 1);
        const carom_body weight = add_cube(world, 2, 0, (float)density);
        carom_slider_def leg = leg_under(world, weight);
        leg.motor = (carom_motor){true, 100, acceleration * carom_body_mass(world, weight)};
        carom_slider_create(world, &leg);
        REQUIRE_NEAR(fastest_rise(world, weight, steps), (acceleration - GRAVITY) * DT * (float)steps, 0.07);
    }
}
END_TEST

// It starts with its rods unloaded, so they stretch, and some of what follows is taken for a rebound.
START_TEST(a_sling_keeps_its_energy) {
    random_source random = {4};
    for (int trial = 0; trial < 24; trial++) {
        carom_world *world = make_world(0, 1);
        const int count = 2 + trial % 3;
        const float spin = random_between(&random, 3, 15);
        carom_body balls[4];
        for (int i = 0; i < count; i++) {
            const float radius = 0.7F * (float)(i + 1);
            carom_shape_def stuff = plain();
            if (i == count - 1) stuff.density = random_magnitude(&random, 2, 20);
            balls[i] = add_dynamic(world, vec(radius, 0), vec(0, spin * radius), disc(0.2F), stuff);
            add_rope(world, i ? balls[i - 1] : (carom_body){0}, vec(radius - 0.7F, 0), balls[i], 0);
        }
        const double first = energy_of(world, balls, count);
        run(world, 300);
        REQUIRE_NEAR(energy_of(world, balls, count) / first, 1, 0.04);
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(a_weight_that_snatches_a_chain_taut_does_not_bounce, nor_does_one_whose_leg_bottoms_out,
             but_a_spring_gives_back_all_of_its_speed, and_a_motor_all_of_its_force, a_sling_keeps_its_energy)
