// Putting bodies to sleep and waking them by a call.
#include "tests/physics/yard.h"
#include "tests/support/joints.h"

#include <stdlib.h>
#include <string.h>

enum { HEIGHT = 4 };

static carom_body add_crate(carom_world *world, float x, float y) {
    return add_block(world, CAROM_DYNAMIC, xy(x, y), 1, 1, NULL).body;
}

static int32_t count_sleepers(const carom_world *world) { return carom_world_stats(world).sleeping_bodies; }

// Its crates are a little apart, as an editor leaves them, and each is put to sleep as it is made.
static void add_sleeping_stack(carom_world *world, carom_body crates[HEIGHT]) {
    for (int i = 0; i < HEIGHT; i++) {
        crates[i] = add_crate(world, 0, 0.503F + 1.003F * (float)i);
        carom_body_set_asleep(world, crates[i], true);
    }
    ck_assert_int_eq(count_sleepers(world), HEIGHT);
}

START_TEST(a_stack_that_starts_asleep_costs_nothing_and_stands_when_woken) {
    carom_world *world = open_yard(10);
    add_floor(world);
    carom_body crates[HEIGHT];
    add_sleeping_stack(world, crates);
    for (int i = 0; i < 10; i++) {
        run_ticks(world, 1);
        ck_assert(carom_world_stats(world).work == 0 && count_sleepers(world) == HEIGHT);
    }
    REQUIRE_NEAR(carom_body_position(world, crates[0]).y, 0.503F, 0);
    const uint64_t allocations = carom_world_stats(world).allocations;
    carom_body_set_asleep(world, crates[HEIGHT - 1], false);
    ck_assert(count_sleepers(world) == 0 && carom_world_stats(world).allocations == allocations);
    run_ticks(world, 120);
    for (int i = 0; i < HEIGHT; i++) REQUIRE_NEAR(carom_body_position(world, crates[i]).y, 0.5 + i, 0.01);
    ck_assert_int_eq(count_sleepers(world), HEIGHT);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_stack_that_starts_asleep_falls_freely_however_its_floor_goes) {
    enum { DESTROYED, DISABLED, TELEPORTED, RESHAPED, FILTERED, LOWERED, WAYS };
    for (int trial = 0; trial < 2 * WAYS; trial++) {
        const int way = trial / 2;
        carom_world *world = open_yard(10);
        const prop floor = add_block(world, way == LOWERED ? CAROM_KINEMATIC : CAROM_STATIC, xy(0, -1), 20, 2, NULL);
        carom_body crates[HEIGHT];
        add_sleeping_stack(world, crates);
        run_ticks(world, trial % 2 * 60);
        ck_assert_int_eq(count_sleepers(world), HEIGHT);
        if (way == DESTROYED) carom_body_destroy(world, floor.body);
        if (way == DISABLED) carom_body_set_enabled(world, floor.body, false);
        if (way == TELEPORTED) carom_body_set_position(world, floor.body, xy(100, 0));
        if (way == RESHAPED) carom_shape_set_geometry(world, floor.shape, carom_box(xy(100, 0), 1, 1));
        if (way == FILTERED) carom_shape_set_filter(world, floor.shape, (carom_filter){0, 0, 0});
        if (way == LOWERED) carom_body_set_velocity(world, floor.body, xy(0, -20));
        run_ticks(world, 60);
        for (int i = 0; i < HEIGHT; i++) REQUIRE_NEAR(carom_body_velocity(world, crates[i]).y, -10, 0.01);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_shot_gives_its_momentum_to_a_pyramid_that_started_asleep_and_sinks_none_of_it) {
    for (int base = 1; base < 14; base += 3) {
        carom_world *world = open_yard(10);
        carom_shape_def ice = carom_shape_defaults();
        ice.friction = 0;
        add_block(world, CAROM_STATIC, xy(0, -1), 200, 2, &ice);
        carom_body bodies[100];
        int count = 0;
        for (int row = 0; row < base; row++)
            for (int i = 0; i < base - row; i++)
                bodies[count++] = add_crate(world, (float)i + 0.5F * (float)row, 0.5F + (float)row);
        carom_body_set_asleep(world, bodies[0], true);
        ck_assert_int_eq(count_sleepers(world), count);
        const carom_body shot = bodies[count++] = add_ball(world, xy(-3, (float)base - 0.5F), 0.2F, NULL).body;
        carom_body_set_velocity(world, shot, xy(80, base > 1 ? -1 : 0));
        run_ticks(world, 20);
        ck_assert_int_eq(count_sleepers(world), 0);
        double momentum = 0;
        for (int i = 0; i < count; i++) {
            momentum += carom_body_mass(world, bodies[i]) * carom_body_velocity(world, bodies[i]).x;
            REQUIRE(carom_body_position(world, bodies[i]).y > (i < count - 1 ? 0.48F : 0.18F), "%d has sunk", i);
        }
        REQUIRE_NEAR(momentum, 80 * carom_body_mass(world, shot), 0.05);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_body_sleeps_in_mid_air_and_falls_from_rest_when_woken) {
    carom_world *world = open_yard(10);
    const carom_body crate = add_crate(world, 0, 0);
    run_ticks(world, 30);
    carom_body_apply_force(world, crate, xy(100, 0));
    carom_body_set_asleep(world, crate, true);
    ck_assert_int_eq(carom_world_moved_bodies(world, NULL, 0), 1);
    run_ticks(world, 30);
    REQUIRE_NEAR(carom_body_position(world, crate).y, -1.25, 1e-4);
    carom_body_set_asleep(world, crate, false);
    run_ticks(world, 30);
    REQUIRE_NEAR(carom_body_position(world, crate).y, -2.5, 1e-4);
    REQUIRE_NEAR(carom_body_position(world, crate).x, 0, 0);
    carom_world_destroy(world);
}
END_TEST

static bool refuse(void *context, const carom_side *a, const carom_side *b) {
    (void)context, (void)a, (void)b;
    return false;
}

START_TEST(sleep_spreads_by_touches_and_joints_and_by_nothing_else) {
    for (int ticks = 0; ticks < 2; ticks++) {
        carom_world_def def = yard_def(0, NULL);
        def.filter_pair = refuse;
        carom_world *world = carom_world_create(&def);
        add_floor(world);
        const carom_body first = add_crate(world, 0, 0.5F);
        const carom_body touched = add_crate(world, 1, 0.5F);
        const carom_body joined = add_crate(world, 5, 5);
        add_hinge(world, touched, joined, xy(3, 3));
        carom_joint_set_enabled(world, add_hinge(world, first, add_crate(world, -5, 0.5F), xy(0, 0)), false);
        add_ball(world, xy(-0.9F, 1.4F), 0.5F, NULL); // whose box overlaps the first's
        carom_shape_def ghostly = carom_shape_defaults();
        ghostly.flags = CAROM_CALL_FILTER;
        add_ball(world, xy(0, 0.5F), 0.2F, &ghostly);
        ghostly = carom_shape_defaults();
        ghostly.is_sensor = true;
        add_ball(world, xy(1, 0.5F), 0.2F, &ghostly);
        run_ticks(world, ticks);
        carom_body_set_asleep(world, first, true);
        run_ticks(world, 5);
        ck_assert(count_sleepers(world) == 3 && carom_body_asleep(world, touched) && carom_body_asleep(world, joined));
        carom_body_set_asleep(world, joined, false);
        ck_assert_int_eq(count_sleepers(world), 0);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(what_cannot_sleep_is_left_as_it_is) {
    enum { FORBIDDEN, NEVER, RIDING, TOWED, CLUMPED, KINEMATIC, DISABLED, REASONS };
    for (int reason = 0; reason < REASONS; reason++) {
        carom_world_def def = yard_def(10, NULL);
        def.allow_sleep = reason != FORBIDDEN;
        carom_world *world = carom_world_create(&def);
        const carom_body crate = add_crate(world, 0, 0);
        const carom_body below = add_crate(world, 0, -1);
        const carom_body lift = add_block(world, CAROM_KINEMATIC, xy(0, reason == RIDING ? -2 : -9), 1, 1, NULL).body;
        carom_body_set_velocity(world, lift, xy(1, 0));
        carom_body_set_velocity(world, crate, xy(1, 0));
        if (reason == NEVER) carom_body_set_flags(world, below, CAROM_NEVER_SLEEP);
        if (reason == TOWED) add_hinge(world, lift, below, xy(0, -5));
        for (int i = 0; i < 1000 && reason == CLUMPED; i++) add_crate(world, 0, -1);
        if (reason == KINEMATIC) carom_body_set_type(world, crate, CAROM_KINEMATIC);
        if (reason == DISABLED) carom_body_set_enabled(world, crate, false);
        const uint64_t hash = carom_world_hash(world);
        carom_body_set_asleep(world, crate, true);
        REQUIRE(carom_world_hash(world) == hash && !carom_body_asleep(world, crate), "reason %d", reason);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_body_that_starts_asleep_reports_what_it_touches_and_is_in) {
    carom_world *world = open_yard(10);
    add_floor(world);
    carom_shape_def def = carom_shape_defaults();
    def.is_sensor = true;
    const prop plate = add_prop(world, CAROM_STATIC, xy(0, 0), carom_circle(xy(0, 0), 2), &def);
    def = carom_shape_defaults();
    def.flags = CAROM_REPORT_CONTACTS;
    const carom_body crate = add_block(world, CAROM_DYNAMIC, xy(0, 0.5F), 1, 1, &def).body;
    carom_body_set_flags(world, crate, CAROM_REPORT_SLEEP);
    carom_body_set_asleep(world, crate, true);
    carom_body_set_asleep(world, crate, true);
    event_tally seen = tally_ticks(world, 5);
    ck_assert(seen.of[CAROM_BODY_SLEEP] == 1 && seen.of[CAROM_CONTACT_BEGIN] == 1 && seen.of[CAROM_SENSOR_BEGIN] == 1);
    ck_assert(carom_body_contacts(world, crate, NULL, 0) == 1 &&
              carom_shape_overlaps(world, plate.shape, NULL, 0) == 1);

    carom_body_set_asleep(world, crate, false);
    seen = tally_ticks(world, 5);
    ck_assert(seen.of[CAROM_BODY_WAKE] == 1 && !seen.of[CAROM_CONTACT_BEGIN] && !seen.of[CAROM_CONTACT_END]);

    // Just clear of both, though their boxes still overlap its own.
    carom_body_set_position(world, crate, xy(2.51F, 0.51F));
    carom_body_set_asleep(world, crate, true);
    seen = tally_ticks(world, 5);
    ck_assert(seen.of[CAROM_BODY_SLEEP] == 1 && seen.of[CAROM_CONTACT_END] == 1 && seen.of[CAROM_SENSOR_END] == 1);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_snapshot_and_the_hash_know_that_a_stack_started_asleep) {
    carom_world *world = open_yard(10);
    const prop floor = add_floor(world);
    carom_body crates[HEIGHT];
    add_sleeping_stack(world, crates);
    const uint64_t hash = carom_world_hash(world);
    carom_snapshot *snapshot = carom_snapshot_create(world);
    carom_world_save(world, snapshot);
    carom_body_set_asleep(world, crates[0], false);
    ck_assert(carom_world_hash(world) != hash);
    run_ticks(world, 10);
    carom_world_restore(world, snapshot);
    ck_assert(carom_world_hash(world) == hash && count_sleepers(world) == HEIGHT);
    carom_body_destroy(world, floor.body);
    ck_assert_int_eq(count_sleepers(world), 0);
    carom_snapshot_destroy(snapshot);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_sleeper_does_not_wake_when_a_block_goes_that_only_clipped_its_corner) {
    carom_world *world = open_yard(10);
    add_floor(world);
    const carom_body crate = add_crate(world, 0, 0.5F);
    const prop block = add_block(world, CAROM_STATIC, xy(0.9995F, 1.499F), 1, 1, NULL);
    run_ticks(world, 60);
    ck_assert(carom_body_asleep(world, crate));
    carom_body_destroy(world, block.body);
    ck_assert(carom_body_asleep(world, crate));
    carom_world_destroy(world);
}
END_TEST

enum { SIDE = 12, CELLS = SIDE * SIDE };

// Takes a crate and all that are connected to it off the board. Corners touch too.
static void clear_patch(bool filled[CELLS], int cell) {
    int waiting[CELLS] = {cell};
    filled[cell] = false;
    for (int count = 1; count > 0;) {
        const int from = waiting[--count];
        for (int to = 0; to < CELLS; to++) {
            if (!filled[to] || abs(to % SIDE - from % SIDE) > 1 || abs(to / SIDE - from / SIDE) > 1) continue;
            filled[to] = false;
            waiting[count++] = to;
        }
    }
}

START_TEST(crates_that_are_put_to_sleep_one_by_one_wake_with_just_those_that_they_are_connected_to) {
    random_source random = {1};
    for (int trial = 0; trial < 20; trial++) {
        carom_world *world = open_yard(0);
        carom_body crates[CELLS];
        bool filled[CELLS] = {false};
        bool asleep[CELLS];
        for (int i = 0; i < 40 + 5 * trial; i++) {
            const int cell = (int)random_between(&random, 0, CELLS - 0.5F), row = cell / SIDE;
            if (filled[cell]) continue;
            filled[cell] = true;
            crates[cell] = add_crate(world, (float)(cell % SIDE), (float)row);
            carom_body_set_asleep(world, crates[cell], true);
        }
        memcpy(asleep, filled, sizeof asleep);
        for (int cell = 0; cell < CELLS; cell++) {
            if (!asleep[cell]) continue;
            carom_body_set_asleep(world, crates[cell], false);
            clear_patch(asleep, cell);
            for (int i = 0; i < CELLS; i++) ck_assert(!filled[i] || carom_body_asleep(world, crates[i]) == asleep[i]);
        }
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(a_stack_that_starts_asleep_costs_nothing_and_stands_when_woken,
             a_stack_that_starts_asleep_falls_freely_however_its_floor_goes,
             a_shot_gives_its_momentum_to_a_pyramid_that_started_asleep_and_sinks_none_of_it,
             a_body_sleeps_in_mid_air_and_falls_from_rest_when_woken,
             sleep_spreads_by_touches_and_joints_and_by_nothing_else, what_cannot_sleep_is_left_as_it_is,
             a_body_that_starts_asleep_reports_what_it_touches_and_is_in,
             a_snapshot_and_the_hash_know_that_a_stack_started_asleep,
             a_sleeper_does_not_wake_when_a_block_goes_that_only_clipped_its_corner,
             crates_that_are_put_to_sleep_one_by_one_wake_with_just_those_that_they_are_connected_to)
