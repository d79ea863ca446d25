// Bodies that are a little too large for their place. Nothing can open such an overlap, so they must come to rest in
// it.
#include "tests/mechanics/rig.h"

static carom_world *open_yard(void) {
    carom_world *world = make_sleepy_world();
    add_floor(world, plain());
    return world;
}

static void require_rest(carom_world *world, int trial) {
    run(world, 180);
    int impacts = 0;
    for (int i = 0; i < 180; i++) {
        run(world, 1);
        impacts += carom_world_stats(world).impacts;
    }
    REQUIRE(impacts == 0, "trial %d has %d impacts", trial, impacts);
    REQUIRE(carom_world_stats(world).awake_bodies == 0, "trial %d is awake", trial);
    carom_world_destroy(world);
}

START_TEST(a_crate_that_is_too_wide_for_its_cage_rests) {
    for (int trial = 0; trial < 8; trial++) {
        carom_world *world = open_yard();
        const carom_vec2 middle = vec(0, 1.2F);
        const carom_shape_def bars = plain();
        const carom_body cage = add_dynamic(world, middle, vec(0, 0), carom_box(vec(0, -0.6F), 1.4F, 0.2F), bars);
        for (int side = -1; side <= 1; side += 2)
            carom_shape_create(world, cage, carom_box(vec(0.6F * (float)side, 0.1F), 0.2F, 1.2F), &bars);
        carom_shape_create(world, cage, carom_box(vec(0, 0.6F), 1, 0.2F), &bars);
        add_dynamic(world, middle, vec(0, 0), block(1.05F + 0.015F * (float)trial, 0.7F), plain());
        require_rest(world, trial);
    }
}
END_TEST

// The shaft is static or kinematic, and the crate is loose or on a slider.
START_TEST(so_does_one_that_is_too_wide_for_a_shaft_whatever_the_excess) {
    for (int trial = 0; trial < 60; trial++) {
        carom_world *world = open_yard();
        const carom_body_type type = trial % 3 ? CAROM_STATIC : CAROM_KINEMATIC;
        for (int side = -1; side <= 1; side += 2)
            add_body(world, type, vec(0.75F * (float)side, 3), 0, block(0.5F, 5), plain());
        carom_slider_def guide = carom_slider_defaults();
        guide.anchor = vec(0, 2);
        guide.axis = vec(0, 1);
        guide.body_b = add_dynamic(world, guide.anchor, vec(0, 0), block(1.02F + 0.001F * (float)trial, 0.8F), plain());
        if (trial % 3 == 1) carom_slider_create(world, &guide);
        require_rest(world, trial);
    }
}
END_TEST

// The wheel's stop keeps it from getting clear of a block that is welded to the same plank.
START_TEST(so_does_a_mechanism_that_is_jammed_against_itself) {
    random_source random = {1};
    for (int trial = 0; trial < 40; trial++) {
        carom_world *world = open_yard();
        const carom_body plank = add_dynamic(world, vec(0, 1), vec(0, 0), block(1.5F, 0.2F), plain());
        const float size = random_between(&random, 0.15F, 0.4F);
        const carom_vec2 corner = vec(0, 1.1F);
        add_weld(world, plank, add_dynamic(world, plus(corner, vec(-size, size)), vec(0, 0), disc(size), plain()),
                 corner);
        const float travel = 0.05F;
        carom_wheel_def axle = carom_wheel_defaults();
        axle.body_a = plank;
        axle.anchor = plus(corner, vec(size - travel - random_between(&random, 0.005F, 0.04F), size));
        axle.body_b = add_dynamic(world, axle.anchor, vec(0, 0), disc(size), plain());
        axle.axis = vec(1, 0);
        axle.limit = (carom_limit){true, -travel, travel};
        carom_wheel_create(world, &axle);
        require_rest(world, trial);
    }
}
END_TEST

// A rail presses on the flipper's round end by `overlap`.
static carom_vec2 shot_beside_a_rail(float overlap) {
    carom_world *world = make_table();
    add_body(world, CAROM_STATIC, vec(overlap - 0.022F, 0), 0, disc(0.01F), material(0, 0));
    carom_shape_def rubber = material(0, 0.6F);
    rubber.density = 25;
    const carom_body flipper = add_dynamic(world, vec(0, 0), vec(0, 0),
                                           carom_tapered_capsule(vec(0, 0), 0.012F, vec(0.07F, 0), 0.006F), rubber);
    carom_hinge_def pivot = hinge_at((carom_body){0}, flipper, vec(0, 0));
    pivot.limit = (carom_limit){true, 0, 0.9F};
    pivot.motor = (carom_motor){true, -20, 0.1F};
    const carom_joint coil = carom_hinge_create(world, &pivot);
    run(world, 60);
    rubber.density = 140;
    const carom_body ball = add_dynamic(world, vec(0.05F, 0.035F), vec(0, -0.5F), disc(BALL_RADIUS), rubber);
    carom_joint_set_motor(world, coil, CAROM_ANGULAR, (carom_motor){true, 40, 0.1F});
    run(world, 6);
    const carom_vec2 shot = carom_body_velocity(world, ball);
    carom_world_destroy(world);
    return shot;
}

// The rail has no friction and pushes through the pivot, so it should change nothing.
START_TEST(a_flipper_that_is_jammed_against_its_rail_still_shoots_true) {
    const carom_vec2 unhindered = shot_beside_a_rail(-0.001F);
    for (int i = 1; i <= 10; i++) {
        const carom_vec2 shot = shot_beside_a_rail(0.0002F * (float)i);
        REQUIRE(size_of(minus(shot, unhindered)) < 0.05F * size_of(unhindered),
                "overlap %d gives (%g, %g) for (%g, %g)", i, (double)shot.x, (double)shot.y, (double)unhindered.x,
                (double)unhindered.y);
    }
}
END_TEST

TEST_PROGRAM(a_flipper_that_is_jammed_against_its_rail_still_shoots_true, a_crate_that_is_too_wide_for_its_cage_rests,
             so_does_one_that_is_too_wide_for_a_shaft_whatever_the_excess,
             so_does_a_mechanism_that_is_jammed_against_itself)
