// What comes of a blow does not depend on where in a step it falls.
#include "tests/mechanics/rig.h"

enum { PHASES = 40 };

// Returns the body to watch.
typedef carom_body scene_builder(carom_world *world);

// The widest difference, over the phases of the step, in the body's velocity after `steps`.
static float spread_of(scene_builder *build, int steps) {
    carom_vec2 velocities[PHASES];
    float spread = 0;
    for (int phase = 0; phase < PHASES; phase++) {
        carom_world *world = make_world(GRAVITY, 1);
        add_floor(world, plain());
        const carom_body body = build(world);
        const float lead = DT * ((float)phase + 0.5F) / PHASES;
        carom_world_step(world, lead);
        run(world, steps - 1);
        carom_world_step(world, DT - lead);
        velocities[phase] = carom_body_velocity(world, body);
        for (int i = 0; i < phase; i++) spread = fmaxf(spread, size_of(minus(velocities[i], velocities[phase])));
        carom_world_destroy(world);
    }
    return spread;
}

static carom_body add_car(carom_world *world, float height, carom_vec2 velocity) {
    const carom_body chassis = add_dynamic(world, vec(0, height + 0.7F), velocity, block(2.4F, 0.3F), plain());
    for (int i = 0; i < 2; i++) {
        const carom_vec2 axle = vec(i ? 0.9F : -0.9F, height + 0.4F);
        const carom_body wheel = add_dynamic(world, axle, velocity, disc(0.4F), plain());
        carom_body_set_angular_velocity(world, wheel, -velocity.x / 0.4F);
        add_hinge(world, chassis, wheel, axle);
    }
    return chassis;
}

static carom_body drive_at_a_bump(carom_world *world) {
    add_fixed(world, carom_circle(vec(2.5F, -0.15F), 0.3F), plain());
    return add_car(world, 0, vec(5, 0));
}

static carom_body drop_a_flail(carom_world *world) {
    const carom_body head = add_dynamic(world, vec(0, 0.8F), vec(0, 0), disc(0.2F), plain());
    const carom_body handle = add_dynamic(world, vec(-0.2F, 1.6F), vec(0, 0), block(0.3F, 1), plain());
    hinge_midway(world, head, handle, carom_hinge_defaults().limit);
    return handle;
}

START_TEST(a_car_leaves_a_bump_at_the_same_speed) { REQUIRE_NEAR(spread_of(drive_at_a_bump, 22), 0, 0.1); }
END_TEST

START_TEST(a_flail_lands_the_same_way) { REQUIRE_NEAR(spread_of(drop_a_flail, 25), 0, 0.1); }
END_TEST

#define THROW 9.0F // metres a second

static carom_body throw_ball(carom_world *world, int phase, float height, carom_shape_def stuff, float density) {
    stuff.density = density;
    return add_dynamic(world, vec(-0.6F - THROW * DT * (float)phase / PHASES, height), vec(THROW, 0), disc(0.2F),
                       stuff);
}

// Blocks of half a metre, upward from the origin. Returns the top weld.
static carom_joint add_post(carom_world *world, int count, float break_force, carom_shape_def stuff) {
    carom_body below = carom_world_ground(world);
    carom_joint top = {0};
    for (int i = 0; i < count; i++) {
        const carom_body above = add_dynamic(world, vec(0, 0.5F * (float)i), vec(0, 0), block(0.5F, 0.5F), stuff);
        carom_weld_def weld = weld_at(below, above, vec(0, 0.5F * (float)i - 0.25F));
        weld.break_force = break_force;
        top = carom_weld_create(world, &weld);
        below = above;
    }
    return top;
}

// The post would stop the ball, and a jerk counts as its impulse over 1/240 s. The welds can bear three quarters of
// that.
START_TEST(a_blow_breaks_a_post_of_welded_blocks) {
    for (int phase = 0; phase < PHASES; phase++) {
        carom_world *world = make_world(0, 1);
        const carom_body ball = throw_ball(world, phase, 1, plain(), 1);
        const carom_joint top = add_post(world, 3, 0.75F * 240 * THROW * carom_body_mass(world, ball), plain());
        run(world, 5);
        REQUIRE(!carom_joint_enabled(world, top), "it holds in phase %d", phase);
        carom_world_destroy(world);
    }
}
END_TEST

// It is five times as heavy as either block.
START_TEST(a_heavy_ball_bounces_off_a_short_welded_post_as_off_a_wall) {
    for (int phase = 0; phase < PHASES; phase++) {
        carom_world *world = make_world(0, 1);
        const carom_body ball = throw_ball(world, phase, 0.5F, material(0, 0.8F), 10);
        add_post(world, 2, CAROM_UNLIMITED, material(0, 0.8F));
        run(world, 10);
        REQUIRE_NEAR(carom_body_velocity(world, ball).x, -0.8F * THROW, 0.03F * THROW);
        carom_world_destroy(world);
    }
}
END_TEST

// Neither is at rest or the heavier, and the step begins with them a hair apart.
START_TEST(a_box_that_meets_a_moving_row_moves_on_with_it) {
    enum { BOXES = 4 };
    for (int phase = 1; phase < PHASES; phase++) {
        carom_world *world = make_world(0, 1);
        const float gap = 0.02F * (float)phase / PHASES;
        carom_body boxes[BOXES];
        for (int i = 1; i < BOXES; i++)
            boxes[i] = add_dynamic(world, vec((float)i, 0), vec(-1, 0), block(1, 1), plain());
        boxes[0] = add_dynamic(world, vec(-gap, 0), vec(THROW, 0), block(1, 1), plain());
        run(world, 20);
        for (int i = 0; i < BOXES; i++)
            REQUIRE_NEAR(carom_body_velocity(world, boxes[i]).x, (THROW - (BOXES - 1)) / BOXES, 0.02);
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(a_car_leaves_a_bump_at_the_same_speed, a_flail_lands_the_same_way, a_blow_breaks_a_post_of_welded_blocks,
             a_heavy_ball_bounces_off_a_short_welded_post_as_off_a_wall, a_box_that_meets_a_moving_row_moves_on_with_it)
