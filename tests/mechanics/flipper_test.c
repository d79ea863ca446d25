// Flippers and paddles at 60 Hz.
#include "tests/mechanics/rig.h"

#define FLIPPER_LENGTH 0.07F
#define PIVOT_RADIUS 0.0116F
#define TIP_RADIUS 0.007F
#define STROKE (55 * DEGREES)

// To a frame, for 4,020 Hz and for 120,000.
enum { FINE_STEPS = 67, CONVERGED_STEPS = 2000 };

typedef struct flipper {
    carom_body body;
    carom_joint hinge; // null if it is kinematic
} flipper;

// It lies along +x from the origin, and turns anticlockwise.
static flipper add_flipper(carom_world *world, bool kinematic, carom_shape_def rubber) {
    carom_geometry bat = carom_tapered_capsule(vec(0, 0), PIVOT_RADIUS, vec(FLIPPER_LENGTH, 0), TIP_RADIUS);
    rubber.density = 45;
    flipper made = {add_body(world, kinematic ? CAROM_KINEMATIC : CAROM_DYNAMIC, vec(0, 0), 0, bat, rubber), {0}};
    if (kinematic) return made;
    carom_hinge_def def = hinge_at((carom_body){0}, made.body, vec(0, 0));
    def.limit = (carom_limit){true, 0, STROKE};
    made.hinge = carom_hinge_create(world, &def);
    return made;
}

static carom_body add_ball(carom_world *world, float along, float gap, carom_vec2 velocity) {
    float slope = (PIVOT_RADIUS - TIP_RADIUS) / FLIPPER_LENGTH;
    float height = (PIVOT_RADIUS - slope * along + BALL_RADIUS + gap) / sqrtf(1 - slope * slope);
    carom_shape_def steel = material(0.3F, 0);
    steel.density = 140;
    return add_dynamic(world, vec(along, height), velocity, disc(BALL_RADIUS), steel);
}

typedef struct shot {
    bool kinematic;
    float spin, torque, restitution;
    float along, gap;
    carom_vec2 velocity;
} shot;

typedef struct outcome {
    carom_vec2 velocity;
    float farthest_turn;
    bool passed;
} outcome;

static outcome play(shot given, int steps_a_frame) {
    carom_world *world = make_table();
    flipper bat = add_flipper(world, given.kinematic, material(0.6F, given.restitution));
    carom_body ball = add_ball(world, given.along, given.gap, given.velocity);
    if (given.kinematic)
        carom_body_set_angular_velocity(world, bat.body, given.spin);
    else
        carom_joint_set_motor(world, bat.hinge, CAROM_ANGULAR, (carom_motor){true, given.spin, given.torque});
    outcome result = {{0, 0}, 0, false};
    for (int frame = 0; frame < (given.kinematic ? 2 : 6); frame++) {
        for (int i = 0; i < steps_a_frame; i++) carom_world_step(world, DT / (float)steps_a_frame);
        carom_vec2 seen = carom_body_local_point(world, bat.body, carom_body_position(world, ball));
        result.passed |= seen.y < 0 && seen.x > 0 && size_of(seen) < FLIPPER_LENGTH;
        result.farthest_turn = fmaxf(result.farthest_turn, carom_body_angle(world, bat.body));
    }
    result.velocity = carom_body_velocity(world, ball);
    carom_world_destroy(world);
    return result;
}

static shot random_shot(random_source *random, int trial) {
    shot made = {.kinematic = trial % 2};
    made.spin = random_between(random, 30, 60);
    made.torque = random_between(random, 0.4F, 2);
    made.restitution = trial % 8 < 2 ? 0 : random_between(random, 0.2F, 0.8F);
    made.along = random_between(random, 0.025F, 0.065F);
    if (trial % 3 == 0) return made;
    float speed = trial % 3 == 1 ? random_between(random, 0.05F, 0.8F) : random_between(random, 2, 10);
    made.velocity = polar(speed, -TURN / 4 + random_between(random, -0.2F, 0.2F));
    made.gap = random_between(random, 0.05F, 0.6F) * (speed + 1) * DT;
    return made;
}

static bool agree(carom_vec2 a, carom_vec2 b) {
    float turned = remainderf(atan2f(a.y, a.x) - atan2f(b.y, b.x), TURN);
    return fabsf(size_of(a) / size_of(b) - 1) <= 0.03F && fabsf(turned) <= 2 * DEGREES;
}

// A fast ball can knock a flipper back onto its stop and hit it again just there, where a hair decides the result. Such
// a shot has no one answer to agree with: the fine one itself changes when the ball starts 50 microseconds away.
static bool is_on_a_knife_edge(shot given, carom_vec2 fine) {
    for (int side = -1; side <= 1; side += 2) {
        shot nudged = given;
        nudged.gap = fmaxf(given.gap + (float)side * 50e-6F * size_of(given.velocity), 0);
        if (!agree(play(nudged, FINE_STEPS).velocity, fine)) return true;
    }
    return false;
}

START_TEST(a_flipper_shoots_as_it_does_at_4000_hertz) {
    random_source random = {1};
    int disagreements = 0;
    for (int trial = 0; trial < 600; trial++) {
        shot given = random_shot(&random, trial);
        outcome coarse = play(given, 1);
        outcome fine = play(given, FINE_STEPS);
        REQUIRE(!coarse.passed, "trial %d passed through", trial);
        REQUIRE(given.kinematic || coarse.farthest_turn < STROKE + 0.5F * DEGREES, "trial %d passed its stop", trial);
        if (agree(coarse.velocity, fine.velocity)) continue;
        disagreements++;
        // The run at 4,000 Hz has errors of its own, and is no reference where a far finer one disagrees with it.
        REQUIRE(!agree(fine.velocity, play(given, CONVERGED_STEPS).velocity) ||
                    is_on_a_knife_edge(given, fine.velocity),
                "trial %d left at %g, not %g", trial, (double)size_of(coarse.velocity), (double)size_of(fine.velocity));
    }
    REQUIRE(disagreements <= 6, "%d shots disagreed", disagreements);
}
END_TEST

START_TEST(a_ball_meets_the_inertia_of_a_hinged_bar) {
    random_source random = {2};
    for (int trial = 0; trial < 50; trial++) {
        carom_world *world = make_world(0, 1);
        float along = random_between(&random, 0.5F, 1.9F);
        float speed = random_between(&random, 2, 40);
        carom_body bar = add_dynamic(world, vec(1, 0), vec(0, 0), block(2, 0.1F), material(0, 0));
        add_hinge(world, (carom_body){0}, bar, vec(0, 0));
        float gap = speed * DT * random_between(&random, 0.97F, 0.99F);
        carom_body ball = add_dynamic(world, vec(along, 0.25F + gap), vec(0, -speed), disc(0.2F), material(0, 0.8F));
        run(world, 1);
        float mass = carom_body_mass(world, ball);
        float felt = (carom_body_inertia(world, bar) + carom_body_mass(world, bar)) / (along * along);
        REQUIRE_NEAR(carom_body_velocity(world, ball).y, -speed * (mass - 0.8F * felt) / (mass + felt), 0.01F * speed);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_light_bar_on_its_stop_is_as_firm_as_a_wall) {
    random_source random = {4};
    for (int trial = 0; trial < 100; trial++) {
        carom_world *world = make_table();
        carom_shape_def light = material(0, 0.5F);
        light.density = expf(random_between(&random, 1, 6));
        carom_hinge_def def = carom_hinge_defaults();
        def.body_b = add_dynamic(world, vec(0.02F, 0), vec(0, 0), block(0.04F, 0.002F), light);
        def.limit = (carom_limit){true, 0, 1};
        carom_hinge_create(world, &def);
        carom_shape_def steel = material(0, 0);
        steel.density = 140;
        float speed = random_between(&random, 1, 5);
        carom_vec2 start = vec(random_between(&random, 0.005F, 0.038F), 0.0145F + 0.9F * speed * DT);
        carom_body ball = add_dynamic(world, start, vec(0, -speed), disc(BALL_RADIUS), steel);
        run(world, 2);
        REQUIRE_NEAR(carom_body_velocity(world, ball).y, 0.5F * speed, 0.005F * speed);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_cradled_ball_lies_still) {
    carom_world *world = make_world(0.75F, TABLE_UNIT);
    flipper bat = add_flipper(world, false, material(0.8F, 0.8F));
    add_fixed(world, carom_capsule(vec(-0.016F, 0.012F), vec(-0.08F, 0.07F), 0.002F), material(0.2F, 0.25F));
    carom_joint_set_motor(world, bat.hinge, CAROM_ANGULAR, (carom_motor){true, 40, 0.5F});
    run(world, 10);
    carom_body ball = add_ball(world, 0.002F, 0.03F, vec(0, 0));
    run(world, 600);
    carom_vec2 rest = carom_body_position(world, ball);
    REQUIRE_NEAR(size_of(rest), 0, 0.05);
    for (int i = 0; i < 600; i++) {
        run(world, 1);
        REQUIRE_NEAR(size_of(minus(carom_body_position(world, ball), rest)), 0, 0.0001);
    }
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_paddle_drives_a_ball_ahead_at_its_own_speed) {
    random_source random = {3};
    for (int trial = 0; trial < 200; trial++) {
        carom_world *world = make_world(0, 1);
        float speed = trial % 2 ? 60 : random_between(&random, 1, 200);
        float radius = random_between(&random, 0.05F, 0.5F);
        carom_body paddle = add_body(world, CAROM_KINEMATIC, vec(0, 0), 0, block(0.2F, 2), plain());
        carom_body_set_velocity(world, paddle, vec(speed, 0));
        carom_vec2 start = vec(0.1F + radius + random_between(&random, 0, 3) * speed * DT, 0);
        start.y = random_between(&random, -0.9F, 0.9F);
        carom_body ball = add_dynamic(world, start, vec(0, 0), disc(radius), plain());
        run(world, 20);
        REQUIRE_NEAR(carom_body_velocity(world, ball).x, speed, 0.001F * speed);
        REQUIRE_NEAR(carom_body_position(world, ball).x - carom_body_position(world, paddle).x, 0.1F + radius, 0.01);
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(a_flipper_shoots_as_it_does_at_4000_hertz, a_ball_meets_the_inertia_of_a_hinged_bar,
             a_light_bar_on_its_stop_is_as_firm_as_a_wall, a_cradled_ball_lies_still,
             a_paddle_drives_a_ball_ahead_at_its_own_speed)
