// Everyday events in a small game must not cost what hundreds of steps do. These count impacts, never time.
#include "tests/mechanics/rig.h"

static int most_impacts_in(carom_world *world, int steps) {
    int most = 0;
    for (int i = 0; i < steps; i++) {
        run(world, 1);
        const int impacts = carom_world_stats(world).impacts;
        if (impacts > most) most = impacts;
    }
    return most;
}

static carom_body add_car(carom_world *world, float speed) {
    carom_shape_def heavy = plain();
    heavy.density = 3;
    const carom_body chassis = add_dynamic(world, vec(0, 0.95F), vec(speed, 0), block(3, 0.6F), heavy);
    for (int side = -1; side <= 1; side += 2) {
        carom_wheel_def def = carom_wheel_defaults();
        def.anchor = vec((float)side, 0.45F);
        def.body_a = chassis;
        def.body_b = add_dynamic(world, def.anchor, vec(speed, 0), disc(0.45F), heavy);
        def.motor = (carom_motor){true, -speed / 0.45F, 40};
        carom_wheel_create(world, &def);
    }
    return chassis;
}

// Its joints bear little more than its weight, which takes four local steps to a step. Each may have a few landings.
START_TEST(a_car_that_runs_over_litter_is_not_replayed_at_the_stiffness_that_the_litter_needs) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        random_source random = {seed};
        carom_world *world = make_world(GRAVITY, 1);
        add_floor(world, plain());
        const carom_body chassis = add_car(world, random_between(&random, 2, 5));
        for (int i = 0; i < 3; i++) {
            const float height = random_between(&random, 0.04F, 0.08F);
            add_dynamic(world, vec(2 + (float)i, height / 2), vec(0, 0), block(0.25F, height), plain());
        }
        const int most = most_impacts_in(world, 200);
        REQUIRE(most <= 24, "seed %d: %d impacts in a step", (int)seed, most);
        ck_assert_float_gt(carom_body_position(world, chassis).x, 5);
        carom_world_destroy(world);
    }
}
END_TEST

// A landing changes its spin as abruptly as a stop would.
START_TEST(a_seesaw_is_replayed_finely_only_when_it_meets_a_stop) {
    random_source random = {1};
    for (int trial = 0; trial < 100; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        const carom_body plank = add_dynamic(world, vec(0, 0), vec(0, 0), block(4, 0.2F), plain());
        carom_hinge_def pivot = hinge_at(carom_world_ground(world), plank, vec(0, 0));
        const float reach = random_between(&random, 0.1F, 0.4F);
        pivot.limit = (carom_limit){true, -reach, reach};
        carom_hinge_create(world, &pivot);
        add_dynamic(world, vec(random_between(&random, 0.8F, 1.8F), 0.35F), vec(0, 0), block(0.5F, 0.5F), plain());
        carom_shape_def heavy = plain();
        heavy.density = random_between(&random, 2, 20);
        add_dynamic(world, vec(-1.3F, random_between(&random, 1, 2.5F)), vec(0, 0), disc(0.3F), heavy);
        const int most = most_impacts_in(world, 60);
        REQUIRE(most <= 16, "trial %d: %d impacts in a step", trial, most);
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(a_car_that_runs_over_litter_is_not_replayed_at_the_stiffness_that_the_litter_needs,
             a_seesaw_is_replayed_finely_only_when_it_meets_a_stop)
