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
    carom_hinge_def axle = carom_hinge_defaults();
    axle.body_a = add_dynamic(world, vec(0, height + 0.7F), velocity, block(2.4F, 0.3F), plain());
    for (int wheel = 0; wheel < 2; wheel++) {
        axle.anchor = vec(wheel ? 0.9F : -0.9F, height + 0.4F);
        axle.body_b = add_dynamic(world, axle.anchor, velocity, disc(0.4F), plain());
        carom_body_set_angular_velocity(world, axle.body_b, -velocity.x / 0.4F);
        carom_hinge_create(world, &axle);
    }
    return axle.body_a;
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

// The post would stop the ball, and a jerk counts as its impulse over 1/240 s. The welds can bear a quarter of that.
START_TEST(a_blow_breaks_a_post_of_welded_blocks) {
    const float speed = 9;
    for (int phase = 0; phase < PHASES; phase++) {
        carom_world *world = make_world(0, 1);
        const carom_vec2 start = vec(-0.6F - speed * DT * (float)phase / PHASES, 1);
        const carom_body ball = add_dynamic(world, start, vec(speed, 0), disc(0.2F), plain());
        carom_weld_def weld = carom_weld_defaults();
        weld.body_b = carom_world_ground(world);
        weld.break_force = 240 * speed * carom_body_mass(world, ball) / 4;
        carom_joint top = {0};
        for (int i = 0; i < 3; i++) {
            weld.body_a = weld.body_b;
            weld.body_b = add_dynamic(world, vec(0, 0.5F * (float)i), vec(0, 0), block(0.5F, 0.5F), plain());
            weld.anchor = vec(0, 0.5F * (float)i - 0.25F);
            top = carom_weld_create(world, &weld);
        }
        run(world, 5);
        REQUIRE(!carom_joint_enabled(world, top), "it holds in phase %d", phase);
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(a_car_leaves_a_bump_at_the_same_speed, a_flail_lands_the_same_way, a_blow_breaks_a_post_of_welded_blocks)
