// The replay of impacts stays affordable when loose bodies pile up all over the world.
#include "physics/impacts/landslide.h"
#include "tests/mechanics/rig.h"

#include <stdlib.h>

typedef struct dumped_load {
    float impacts; // for each column
    float worst_miss, lowest;
    bool is_sliding; // at the end
} dumped_load;

// Drops columns of eight loose boxes on a floor with no thickness.
static dumped_load drop_columns(int columns, float speed) {
    const int count = 8 * columns;
    carom_world *world = make_world(GRAVITY, 1);
    carom_body *boxes = calloc((size_t)count, sizeof *boxes);
    add_fixed(world, carom_capsule(vec(-50, 0), vec(2 * (float)columns + 50, 0), 0), plain());
    for (int i = 0; i < count; i++) {
        const int row = i / columns;
        boxes[i] = add_dynamic(world, vec(2 * (float)(i % columns), 1 + 0.7F * (float)row), vec(0, -speed),
                               block(0.8F, 0.5F), plain());
    }
    dumped_load load = {.lowest = INFINITY};
    for (int i = 0; i < 120; i++) {
        run(world, 1);
        load.impacts += (float)carom_world_stats(world).impacts / (float)columns;
    }
    for (int i = 0; i < count; i++) {
        const int row = i / columns;
        const carom_vec2 at = carom_body_position(world, boxes[i]);
        const carom_vec2 place = vec(2 * (float)(i % columns), 0.25F + 0.5F * (float)row);
        load.worst_miss = fmaxf(load.worst_miss, size_of(minus(at, place)));
        load.lowest = fminf(load.lowest, at.y);
    }
    load.is_sliding = is_in_landslide(world);
    free(boxes);
    carom_world_destroy(world);
    return load;
}

START_TEST(piles_that_form_by_the_hundred_are_replayed_less_and_lose_nothing) {
    const dumped_load few = drop_columns(4, 4);
    const dumped_load many = drop_columns(100, 4);
    ck_assert_float_lt(many.impacts, few.impacts / 2);
    ck_assert_float_lt(many.worst_miss, 0.05F);
    ck_assert(!many.is_sliding);
    ck_assert_float_gt(drop_columns(100, 30).lowest, 0.24F);
    // A few are replayed in full, and stand at a speed that scatters a landslide.
    ck_assert_float_lt(drop_columns(4, 12).worst_miss, 0.05F);
}
END_TEST

// Dumps balls into a pen, and returns the work of the worst step for each.
static float dump_balls(float restitution) {
    enum { COLUMNS = 12, BALLS = 25 * COLUMNS };
    carom_world *world = make_world(GRAVITY, 1);
    const carom_shape_def rubber = material(0.3F, restitution);
    add_pen(world, carom_world_ground(world), 8, 40, 0.002F, rubber);
    random_source random = {1};
    carom_body balls[BALLS];
    for (int i = 0; i < BALLS; i++) {
        const int row = i / COLUMNS;
        const float x = 0.62F * (float)(i % COLUMNS) - 3.4F + random_between(&random, -0.01F, 0.01F);
        balls[i] = add_dynamic(world, vec(x, 0.62F * (float)row - 17), vec(0, -12), disc(0.29F), rubber);
    }
    float worst = 0;
    for (int i = 0; i < 60; i++) {
        run(world, 1);
        worst = fmaxf(worst, (float)carom_world_stats(world).work / BALLS);
    }
    for (int i = 0; i < BALLS; i++) ck_assert_float_gt(carom_body_position(world, balls[i]).y, -20);
    carom_world_destroy(world);
    return worst;
}

// Bounces start no landslide, since a gas must keep its energy.
START_TEST(a_bouncy_load_that_packs_tight_within_a_step_costs_under_three_dead_ones) {
    const float dead = dump_balls(0);
    for (int i = 1; i < 4; i++) ck_assert_float_lt(dump_balls(0.25F * (float)i), 3 * dead);
}
END_TEST

typedef struct shattering {
    float impacts; // of the first step, for each shard
    carom_vec2 momentum_gained;
    float energy_kept;
} shattering;

// A square of shards, 0.3 across and almost touching, that are thrown in all directions.
static shattering shatter(int side, float speed, carom_geometry shard, int threads) {
    const int count = side * side;
    carom_world_def def = rig_defaults();
    def.gravity = vec(0, 0);
    def.thread_count = threads;
    carom_world *world = carom_world_create(&def);
    carom_body *shards = calloc((size_t)count, sizeof *shards);
    random_source random = {1};
    shattering result = {0};
    float energy = 0;
    for (int i = 0; i < count; i++) {
        const int row = i / side;
        const carom_vec2 velocity = {random_between(&random, -speed, speed), random_between(&random, -speed, speed)};
        shards[i] = add_dynamic(world, vec(0.31F * (float)(i % side), 0.31F * (float)row), velocity, shard, plain());
        result.momentum_gained = minus(result.momentum_gained, velocity);
        energy += size_of(velocity) * size_of(velocity);
    }
    run(world, 1);
    result.impacts = (float)carom_world_stats(world).impacts / (float)count;
    run(world, 30);
    for (int i = 0; i < count; i++) {
        const carom_vec2 velocity = carom_body_velocity(world, shards[i]);
        result.momentum_gained = plus(result.momentum_gained, velocity);
        result.energy_kept += size_of(velocity) * size_of(velocity) / energy;
    }
    free(shards);
    carom_world_destroy(world);
    return result;
}

START_TEST(shards_by_the_hundred_are_a_crowd_at_once_and_keep_their_momentum) {
    for (int i = 0; i < 2; i++) {
        const float speed = i ? 10 : 2;
        const shattering many = shatter(30, speed, disc(0.15F), 1);
        ck_assert_float_lt(many.impacts, shatter(7, speed, disc(0.15F), 1).impacts / 2);
        ck_assert_float_lt(size_of(many.momentum_gained), 0.01F * speed);
        ck_assert_float_lt(many.energy_kept, 0.2F);
        ck_assert_float_eq(shatter(30, speed, disc(0.15F), 2).energy_kept, many.energy_kept);
    }
}
END_TEST

START_TEST(boxes_that_crowd_together_within_a_step_keep_their_momentum) {
    for (int side = 6; side <= 12; side++)
        ck_assert_float_lt(size_of(shatter(side, 50, block(0.3F, 0.3F), 1).momentum_gained), 0.01F);
}
END_TEST

START_TEST(hinged_pairs_that_rush_together_by_the_dozen_are_never_held) {
    enum { SIDE = 10 };
    carom_world *world = make_world(0, 1);
    random_source random = {1};
    carom_body last = {0};
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int row = i / SIDE;
        const carom_vec2 at = vec(0.5F * (float)(i % SIDE) - 2.25F, 0.5F * (float)row - 2.25F);
        const carom_vec2 velocity = {random_between(&random, -20, 20) - 8 * at.x,
                                     random_between(&random, -20, 20) - 8 * at.y};
        const carom_body body = add_dynamic(world, at, velocity, block(0.33F, 0.33F), plain());
        const carom_hinge_def hinge = hinge_at(last, body, vec(at.x - 0.25F, at.y));
        if (i % 2) carom_hinge_create(world, &hinge);
        last = body;
    }
    for (int i = 0; i < 10; i++) {
        run(world, 1);
        ck_assert_int_eq(carom_world_stats(world).held_bodies, 0);
    }
    carom_world_destroy(world);
}
END_TEST

enum { GRAINS_TO_A_MILL = 12 };

typedef struct milling {
    float impacts;  // for each mill and step
    float farthest; // that a grain got from its mill, along either axis
    float widest;   // gap of a hinge
} milling;

// Each mill is a driven paddle in a pen of its own, 4 m square, with grains of every shape.
static milling run_mills(int mills, float density) {
    enum { STEPS = 120 };
    carom_world *world = make_world(GRAVITY, 1);
    carom_body *bodies = calloc((size_t)mills, (GRAINS_TO_A_MILL + 1) * sizeof *bodies);
    random_source random = {1};
    carom_body *next = bodies;
    for (int i = 0; i < mills; i++) {
        carom_body_def pen = carom_body_defaults();
        pen.type = CAROM_STATIC;
        pen.position = vec(6 * (float)i, 0);
        carom_shape_def iron = plain();
        iron.density = density;
        const carom_body housing = carom_body_create(world, &pen);
        const carom_body paddle = *next++ = add_dynamic(world, pen.position, vec(0, 0), block(2.8F, 0.2F), iron);
        carom_hinge_def axle = hinge_at(housing, paddle, pen.position);
        axle.motor = (carom_motor){true, 3, 50 * density};
        carom_hinge_create(world, &axle);
        add_pen(world, housing, 4, 4, 0.5F, plain());
        for (int grain = 0; grain < GRAINS_TO_A_MILL; grain++) {
            carom_vec2 points[8];
            const carom_vec2 place = vec(0.4F * (float)(grain % 6) - 1, grain < 6 ? 1 : 1.5F);
            *next++ = add_dynamic(world, plus(pen.position, place), vec(0, 0), random_geometry(&random, 0.35F, points),
                                  plain());
        }
    }
    milling result = {0};
    for (int frame = 0; frame < STEPS; frame++) {
        run(world, 1);
        result.impacts += (float)carom_world_stats(world).impacts / (float)(mills * STEPS);
        for (int i = 0; i < next - bodies; i++) {
            const int mill = i / (GRAINS_TO_A_MILL + 1);
            const carom_vec2 at = minus(carom_body_position(world, bodies[i]), vec(6 * (float)mill, 0));
            float *worst = i % (GRAINS_TO_A_MILL + 1) ? &result.farthest : &result.widest;
            *worst = fmaxf(*worst, fmaxf(fabsf(at.x), fabsf(at.y)));
        }
    }
    free(bodies);
    carom_world_destroy(world);
    return result;
}

START_TEST(a_heavy_paddle_among_grains_is_replayed_no_more_than_a_light_one) {
    const milling light = run_mills(1, 1);
    const milling heavy = run_mills(1, 100);
    ck_assert_float_lt(heavy.impacts, 1.5F * light.impacts);
    ck_assert_float_lt(fmaxf(heavy.widest, light.widest), 0.005F);
}
END_TEST

START_TEST(paddles_that_carry_piles_by_the_dozen_are_replayed_less_and_lose_nothing) {
    const milling many = run_mills(40, 1);
    ck_assert_float_lt(many.impacts, run_mills(1, 1).impacts / 1.5F);
    ck_assert_float_lt(many.farthest, 2);
    ck_assert_float_lt(many.widest, 0.005F);
}
END_TEST

typedef struct tumble {
    float impacts; // for each chain
    int sliding_steps, landslides;
    float lowest;
} tumble;

// Throws short chains at a floor with no thickness, and again every 20 steps. A chain of one link hangs on a hinge, and
// gets a loose ball on top.
static tumble throw_chains(int chains, int links) {
    carom_world *world = make_world(GRAVITY, 1);
    carom_body *heads = calloc((size_t)chains, sizeof *heads);
    add_fixed(world, carom_capsule(vec(-500, 0), vec(500, 0), 0), plain());
    for (int i = 0; i < chains; i++) {
        carom_hinge_def hinge = carom_hinge_defaults();
        hinge.body_b = carom_world_ground(world);
        for (int link = 0; link < links; link++) {
            hinge.anchor = vec(6 * (float)i + 0.6F * (float)link, 1);
            hinge.limit = (carom_limit){true, -0.2F, 0.2F};
            hinge.body_a = hinge.body_b;
            hinge.body_b = add_dynamic(world, plus(hinge.anchor, vec(0.3F, 0)), vec(0, 0), block(0.6F, 0.2F), plain());
            if (link > 0 || links == 1) carom_hinge_create(world, &hinge);
        }
        heads[i] = links > 1 ? hinge.body_b
                             : add_dynamic(world, plus(hinge.anchor, vec(0.3F, 1)), vec(0, 0), disc(0.2F), plain());
    }
    tumble result = {.lowest = INFINITY};
    for (int frame = 0; frame < 600; frame++) {
        const bool was_sliding = is_in_landslide(world);
        for (int i = 0; i < chains && frame % 20 == 0; i++)
            carom_body_set_velocity(world, heads[i], vec(0, frame % 40 ? 6 : -8));
        run(world, 1);
        result.impacts += (float)carom_world_stats(world).impacts / (float)chains;
        result.sliding_steps += is_in_landslide(world);
        result.landslides += is_in_landslide(world) && !was_sliding;
        for (int i = 0; i < chains; i++) result.lowest = fminf(result.lowest, carom_body_position(world, heads[i]).y);
    }
    free(heads);
    carom_world_destroy(world);
    return result;
}

START_TEST(linkages_that_land_by_the_dozen_are_replayed_less_and_seldom_tried_again) {
    for (int links = 2; links <= 6; links += 4) {
        const tumble one = throw_chains(1, links);
        const tumble many = throw_chains(40, links);
        ck_assert_int_eq(one.sliding_steps, 0);
        ck_assert_float_lt(many.impacts, one.impacts / 2);
        ck_assert_int_le(many.landslides, 6); // 30, 60, 120, 240 and 240 steps would do
        ck_assert_float_gt(many.lowest, 0.05F);
    }
}
END_TEST

START_TEST(levers_with_one_ball_each_start_no_landslide) {
    const tumble many = throw_chains(60, 1);
    ck_assert_float_gt(many.impacts, 1);
    ck_assert_int_eq(many.sliding_steps, 0);
}
END_TEST

// Pairs of bouncy balls are steered into each other at every step. Returns the impacts of the last.
static int steer_pairs(int pairs, float *least_gap) {
    carom_world *world = make_world(0, 1);
    carom_body *balls = calloc(2 * (size_t)pairs, sizeof *balls);
    for (int i = 0; i < 2 * pairs; i++) {
        const int row = i / 2;
        balls[i] =
            add_dynamic(world, vec(i % 2 ? 0.6F : -0.6F, 2 * (float)row), vec(0, 0), disc(0.5F), material(0, 0.3F));
    }
    *least_gap = INFINITY;
    for (int tick = 0; tick < 30; tick++) {
        for (int i = 0; i < 2 * pairs; i++) carom_body_set_velocity(world, balls[i], vec(i % 2 ? -2.0F : 2.0F, 0));
        run(world, 1);
        for (int i = 1; i < 2 * pairs; i += 2)
            *least_gap = fminf(*least_gap, 2 * carom_body_position(world, balls[i]).x - 1);
    }
    const int impacts = carom_world_stats(world).impacts;
    free(balls);
    carom_world_destroy(world);
    return impacts;
}

START_TEST(the_bounces_of_a_few_steered_bodies_are_played_in_full_and_those_of_a_horde_are_not) {
    float least_gap;
    ck_assert_int_eq(steer_pairs(8, &least_gap), 8);
    ck_assert_float_gt(least_gap, -0.001F);
    ck_assert_int_lt(steer_pairs(300, &least_gap), 30);
    ck_assert_float_gt(least_gap, -0.01F);
}

START_TEST(bouncy_piles_that_form_by_the_dozen_start_a_landslide_and_bouncing_pairs_do_not) {
    for (int height = 1; height <= 4; height += 3) {
        carom_world *world = make_world(GRAVITY, 1);
        add_floor(world, plain());
        for (int i = 0; i < 60 * (height + 1); i++) {
            const int row = i / 60;
            const float drop = row == height ? 0.5F : 0;
            add_dynamic(world, vec((float)(i % 60) - 30, 0.25F + 0.5F * (float)row + drop), vec(0, 0), disc(0.25F),
                        material(0.5F, 0.5F));
        }
        bool has_slid = false;
        for (int i = 0; i < 22; i++) {
            run(world, 1);
            has_slid |= is_in_landslide(world);
        }
        ck_assert(has_slid == (height > 1));
        carom_world_destroy(world);
    }
}

TEST_PROGRAM(the_bounces_of_a_few_steered_bodies_are_played_in_full_and_those_of_a_horde_are_not,
             bouncy_piles_that_form_by_the_dozen_start_a_landslide_and_bouncing_pairs_do_not,
             hinged_pairs_that_rush_together_by_the_dozen_are_never_held,
             boxes_that_crowd_together_within_a_step_keep_their_momentum,
             shards_by_the_hundred_are_a_crowd_at_once_and_keep_their_momentum,
             piles_that_form_by_the_hundred_are_replayed_less_and_lose_nothing,
             a_bouncy_load_that_packs_tight_within_a_step_costs_under_three_dead_ones,
             a_heavy_paddle_among_grains_is_replayed_no_more_than_a_light_one,
             paddles_that_carry_piles_by_the_dozen_are_replayed_less_and_lose_nothing,
             linkages_that_land_by_the_dozen_are_replayed_less_and_seldom_tried_again,
             levers_with_one_ball_each_start_no_landslide)
