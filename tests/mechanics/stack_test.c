// Stacks stand, loads hold, and piles sleep and wake when they should.
#include "tests/mechanics/rig.h"

static carom_body add_column(carom_world *world, int count, float size, random_source *random, float offset) {
    carom_body top = {0};
    for (int i = 0; i < count; i++) {
        float x = random ? random_between(random, -offset, offset) : 0;
        top = add_dynamic(world, vec(x, size * ((float)i + 0.5F)), vec(0, 0), block(size, size), plain());
    }
    return top;
}

START_TEST(a_column_of_ten_stands_for_a_minute) {
    carom_world *world = make_world(GRAVITY, 1);
    add_floor(world, plain());
    carom_body top = add_column(world, 10, 1, NULL, 0);
    run(world, 3600);
    REQUIRE_NEAR(size_of(minus(carom_body_position(world, top), vec(0, 9.5F))), 0, 0.06);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_column_is_asleep_within_five_seconds) {
    random_source random = {1};
    for (int count = 1; count <= 20; count++) {
        carom_world *world = make_sleepy_world();
        add_floor(world, plain());
        carom_body top = add_column(world, count, 1, &random, 0.01F);
        run(world, 300);
        REQUIRE(carom_body_asleep(world, top), "a column of %d is awake", count);
        carom_world_destroy(world);
    }
}
END_TEST

// The top box hops off, falls and lands on a corner. Each landing multiplies rounding errors some forty times, so its
// place is taken after the first.
static carom_vec2 top_of_scaled_column(float scale) {
    carom_world *world = make_world(GRAVITY * scale, scale);
    random_source random = {2};
    add_fixed(world, carom_box(vec(0, -scale), 200 * scale, 2 * scale), plain());
    carom_body top = add_column(world, 10, scale, &random, 0.05F * scale);
    carom_body_set_velocity(world, top, vec(scale, 3 * scale));
    run(world, 121);
    carom_vec2 place = times(carom_body_position(world, top), 1 / scale);
    run(world, 179);
    REQUIRE_NEAR(carom_body_position(world, top).y / scale, 0.5, 0.001);
    carom_world_destroy(world);
    return place;
}

START_TEST(a_column_moves_the_same_at_any_scale) {
    const float scales[] = {0.001F, 0.05F, 50, 100, 4000};
    for (size_t i = 0; i < sizeof scales / sizeof *scales; i++)
        REQUIRE_NEAR(size_of(minus(top_of_scaled_column(scales[i]), top_of_scaled_column(1))), 0, 0.005);
}
END_TEST

static carom_vec2 top_of_pyramid_at(carom_vec2 base, float floor_size) {
    carom_world *world = make_world(GRAVITY, 1);
    carom_body bodies[55];
    add_fixed(world, carom_box(plus(base, vec(0, -floor_size / 2)), floor_size, floor_size), plain());
    add_pyramid(world, base, 10, 1, bodies);
    run(world, 600);
    carom_dvec2 top = carom_body_precise_position(world, bodies[54]);
    carom_world_destroy(world);
    return vec((float)(top.x - (double)base.x), (float)(top.y - (double)base.y));
}

START_TEST(a_pyramid_settles_the_same_far_away_and_on_a_huge_floor) {
    carom_vec2 near = top_of_pyramid_at(vec(0, 0), 40);
    REQUIRE_NEAR(size_of(minus(near, vec(0, 9.5F))), 0, 0.02);
    REQUIRE_NEAR(size_of(minus(top_of_pyramid_at(vec(10000, -10000), 40), near)), 0, 0.001);
    REQUIRE_NEAR(size_of(minus(top_of_pyramid_at(vec(0, 0), 20000), near)), 0, 0.001);
}
END_TEST

START_TEST(a_tower_of_twenty_stands) {
    random_source random = {3};
    for (int trial = 0; trial < 12; trial++) {
        bool small = trial % 3 == 2;
        float size = small ? 0.05F : 1;
        carom_world *world = make_world(GRAVITY, size);
        add_floor(world, plain());
        carom_body top = add_column(world, small ? 5 : 20, size, &random, 0.01F * size);
        carom_vec2 start = carom_body_position(world, top);
        run(world, 1800);
        REQUIRE_NEAR(size_of(minus(carom_body_position(world, top), start)), 0, 0.1F * size);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_light_box_bears_a_heavy_one) {
    random_source random = {4};
    for (int trial = 0; trial < 16; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        add_floor(world, plain());
        float size = trial % 2 ? 1 : random_between(&random, 0.5F, 1);
        add_dynamic(world, vec(0, size / 2), vec(0, 0), block(size, size), plain());
        carom_shape_def heavy = plain();
        heavy.density = size * size * (trial < 8 ? 300 : random_between(&random, 20, 1000));
        carom_vec2 start = vec(random_between(&random, -0.1F, 0.1F), size + 0.5F);
        carom_body box = add_dynamic(world, start, vec(0, 0), block(1, 1), heavy);
        for (int i = 0; i < 600; i++) {
            run(world, 1);
            REQUIRE_NEAR(size_of(minus(carom_body_position(world, box), start)), 0, 0.02);
        }
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_dead_crate_dropped_on_a_stack_does_not_bounce) {
    static const float densities[] = {1, 3, 10, 30};
    static const int heights[] = {1, 3, 6};
    for (int trial = 0; trial < 120; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        add_floor(world, plain());
        int count = heights[trial % 3];
        for (int i = 0; i < count; i++) add_dynamic(world, vec(0, (float)i + 0.5F), vec(0, 0), block(1, 1), plain());
        run(world, 30);
        carom_shape_def surface = plain();
        surface.density = densities[trial % 4];
        float drop = 0.2F + 0.0123F * (float)trial;
        carom_body crate = add_dynamic(world, vec(0.1F, (float)count + 0.5F + drop), vec(0, 0), block(1, 1), surface);
        for (int i = 0; i < 60; i++) {
            run(world, 1);
            float share = carom_body_velocity(world, crate).y / sqrtf(2 * GRAVITY * drop);
            REQUIRE(share < 0.1F, "trial %d rebounds at %g of its speed", trial, (double)share);
        }
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(uneven_steps_leave_a_pile_at_rest) {
    random_source random = {5};
    carom_world *world = make_world(GRAVITY, 1);
    carom_body bodies[55];
    add_floor(world, plain());
    add_pyramid(world, vec(0, 0), 10, 1, bodies);
    run(world, 300);
    carom_vec2 rest = carom_body_position(world, bodies[54]);
    for (int i = 0; i < 600; i++) {
        carom_world_step(world, i % 100 == 50 ? 3 : expf(random_between(&random, -12, -2.5F)));
        REQUIRE_NEAR(size_of(minus(carom_body_position(world, bodies[54]), rest)), 0, 0.002);
        REQUIRE_NEAR(size_of(carom_body_velocity(world, bodies[54])), 0, 0.04);
    }
    carom_world_destroy(world);
}
END_TEST

typedef enum removal { DESTROYED, DISABLED, MOVED, FILTERED, GRAVITY_REVERSED, SHAPE_DESTROYED, REMOVAL_COUNT } removal;

static void remove_support(carom_world *world, carom_body floor, carom_shape top, removal how) {
    switch (how) {
    case DESTROYED: carom_body_destroy(world, floor); break;
    case DISABLED: carom_body_set_enabled(world, floor, false); break;
    case MOVED: carom_body_set_position(world, floor, vec(0, -20)); break;
    case FILTERED: carom_shape_set_filter(world, top, (carom_filter){1, 0, 0}); break;
    case GRAVITY_REVERSED: carom_world_set_gravity(world, vec(0, GRAVITY)); break;
    default: carom_shape_destroy(world, top); break;
    }
}

START_TEST(a_sleeping_stack_falls_freely_when_its_support_goes) {
    enum { TALLEST = 12 };
    for (int trial = 0; trial < 2 * TALLEST * REMOVAL_COUNT; trial++) {
        const removal how = (removal)(trial / 2 / TALLEST);
        const int count = 1 + trial / 2 % TALLEST;
        carom_world *world = make_sleepy_world();
        carom_body_def def = carom_body_defaults();
        def.type = trial % 2 ? CAROM_STATIC : CAROM_KINEMATIC;
        carom_body floor = carom_body_create(world, &def);
        carom_shape slab = carom_shape_create(world, floor, carom_box(vec(0, -1), 20, 2), NULL);
        carom_body boxes[TALLEST];
        for (int i = 0; i < count; i++)
            boxes[i] = add_dynamic(world, vec(0, (float)i + 0.5F), vec(0, 0), block(1, 1), plain());
        run(world, 300);
        REQUIRE(carom_body_asleep(world, boxes[count - 1]), "the stack is awake");
        remove_support(world, floor, slab, how);
        run(world, 6);
        for (int i = 0; i < count; i++)
            REQUIRE_NEAR(carom_body_velocity(world, boxes[i]).y, how == GRAVITY_REVERSED ? 1 : -1, 1e-3);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(setting_what_is_already_there_wakes_nothing) {
    carom_world *world = make_sleepy_world();
    carom_body floor = add_body(world, CAROM_STATIC, vec(0.1F, -1), 0.01F, block(20, 2), plain());
    carom_body box = add_dynamic(world, vec(0.3F, 0.6F), vec(0, 0), carom_box(vec(0.1F, 0), 1, 1), plain());
    run(world, 120);
    uint64_t before = carom_world_hash(world);
    const carom_body bodies[] = {floor, box};
    for (int i = 0; i < 2; i++) {
        carom_body body = bodies[i];
        carom_body_set_position(world, body, carom_body_position(world, body));
        carom_body_set_precise_position(world, body, carom_body_precise_position(world, body));
        carom_body_set_angle(world, body, carom_body_angle(world, body));
        carom_body_set_pose(world, body, carom_body_pose(world, body));
        carom_body_set_velocity(world, body, vec(0, 0));
        carom_body_set_angular_velocity(world, body, 0);
        carom_body_set_enabled(world, body, true);
        carom_body_set_type(world, body, carom_body_type_of(world, body));
        carom_body_set_gravity_scale(world, body, 1);
        carom_body_set_damping(world, body, CAROM_LINEAR, 0);
        carom_body_set_flags(world, body, 0);
        carom_body_reset_mass(world, body);
        carom_body_apply_force(world, body, vec(0, 0));
        carom_body_apply_impulse(world, body, vec(0, 0));
    }
    carom_world_set_gravity(world, carom_world_gravity(world));
    REQUIRE(carom_body_asleep(world, box), "the box woke");
    REQUIRE(carom_world_hash(world) == before, "the state changed");
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_sleeper_wakes_for_what_lands_on_it_or_carries_it) {
    carom_world *world = make_sleepy_world();
    carom_body lift = add_body(world, CAROM_KINEMATIC, vec(0, -1), 0, block(20, 2), plain());
    carom_body top = add_column(world, 3, 1, NULL, 0);
    run(world, 120);
    add_dynamic(world, vec(0, 3.6F), vec(0, 0), block(1, 1), plain());
    run(world, 12);
    REQUIRE(carom_world_stats(world).awake_bodies == 4, "the column slept through it");
    run(world, 120);
    REQUIRE(carom_world_stats(world).sleeping_bodies == 4, "the column did not settle");
    carom_body_set_velocity(world, lift, vec(0, 0.01F));
    run(world, 600);
    REQUIRE_NEAR(carom_body_position(world, top).y, 2.6, 0.01);
    carom_world_destroy(world);
}
END_TEST

// Their boxes nearly coincide, as those of bodies on one spot do.
START_TEST(long_slanted_planks_that_close_up_stay_out_of_each_other) {
    enum { PLANKS = 80 };
    const float thickness = 0.05F;
    const float slant = 0.7854F;
    const carom_vec2 across = polar(1, 3 * slant);
    carom_world *world = make_world(0, 1);
    carom_body planks[PLANKS];
    for (int i = 0; i < PLANKS; i++) {
        int layer = i * 39 % PLANKS; // neighbours are made far apart
        carom_vec2 place = times(across, 2 * thickness * (float)layer);
        planks[layer] = add_body(world, CAROM_DYNAMIC, place, slant, block(30, thickness), plain());
        if (layer % 2) carom_body_set_velocity(world, planks[layer], times(across, -0.2F));
    }
    run(world, 40);
    for (int i = 1; i < PLANKS; i += 2) {
        carom_vec2 apart = minus(carom_body_position(world, planks[i]), carom_body_position(world, planks[i - 1]));
        REQUIRE_NEAR(inner(apart, across), thickness, 0.01);
    }
    carom_world_destroy(world);
}
END_TEST

TEST_PROGRAM(long_slanted_planks_that_close_up_stay_out_of_each_other, a_column_of_ten_stands_for_a_minute,
             a_column_is_asleep_within_five_seconds, a_column_moves_the_same_at_any_scale,
             a_pyramid_settles_the_same_far_away_and_on_a_huge_floor, a_tower_of_twenty_stands,
             a_light_box_bears_a_heavy_one, a_dead_crate_dropped_on_a_stack_does_not_bounce,
             uneven_steps_leave_a_pile_at_rest, a_sleeping_stack_falls_freely_when_its_support_goes,
             setting_what_is_already_there_wakes_nothing, a_sleeper_wakes_for_what_lands_on_it_or_carries_it)
