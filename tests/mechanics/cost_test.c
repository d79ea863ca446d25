// A step costs what moves and allocates nothing. These count work and bytes, never time.
#include "physics/world.h"
#include "tests/mechanics/rig.h"

#include <stdlib.h>

typedef struct ledger {
    size_t bytes, allocations;
} ledger;

static void *allocate(void *context, size_t size, size_t alignment) {
    ledger *books = context;
    books->bytes += size;
    books->allocations++;
    return aligned_alloc(alignment, size);
}

static void release(void *context, void *memory, size_t size) {
    ((ledger *)context)->bytes -= size;
    free(memory);
}

static carom_world *counted_world(ledger *books, bool allow_sleep, int threads) {
    carom_world_def def = rig_defaults();
    def.allow_sleep = allow_sleep;
    def.thread_count = threads;
    def.allocator = (carom_allocator){allocate, release, books};
    return carom_world_create(&def);
}

START_TEST(a_warm_step_allocates_nothing) {
    for (int trial = 0; trial < 4; trial++) {
        ledger books = {0};
        carom_world *world = counted_world(&books, trial % 2, 1 + trial / 2);
        build_busy_scene(world, (uint64_t)trial, 100 + 100 * trial);
        run(world, 120);
        size_t before = books.allocations;
        run(world, 600);
        REQUIRE(books.allocations == before, "trial %d made %zu allocations", trial, books.allocations - before);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_reserved_world_allocates_nothing_for_bodies_or_steps) {
    ledger books = {0};
    carom_world *world = counted_world(&books, true, 1);
    add_floor(world, plain());
    carom_world_reserve(world, 2100, 2100, 0, 12000);
    size_t before = books.allocations;
    for (int i = 0; i < 10; i++) add_pyramid(world, vec(21 * (float)i - 90, 0), 20, 1, NULL);
    run(world, 120);
    carom_world_set_gravity(world, vec(1, -GRAVITY));
    carom_world_step(world, 3 * DT); // a long frame
    REQUIRE(books.allocations == before, "%zu allocations", books.allocations - before);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_pool_and_a_ring_of_snapshots_allocate_nothing) {
    ledger books = {0};
    carom_world *world = counted_world(&books, true, 1);
    carom_snapshot *ring[4];
    carom_body pool[60];
    add_pen(world, carom_world_ground(world), 20, 20, 1, plain());
    for (int i = 0; i < 60; i++)
        pool[i] = add_dynamic(world, polar(5, (float)i), vec(0, 0), disc(0.1F), material(0, 0.5F));
    for (int i = 0; i < 4; i++) ring[i] = carom_snapshot_create(world);
    size_t warm = 0;
    for (int i = 0; i < 900; i++) {
        if (i == 300) warm = books.allocations;
        carom_body_set_enabled(world, pool[(i + 20) % 60], false);
        carom_body_set_position(world, pool[i % 60], vec(0, 0));
        carom_body_set_velocity(world, pool[i % 60], polar(60, (float)i));
        carom_body_set_enabled(world, pool[i % 60], true);
        run(world, 1);
        carom_world_save(world, ring[i % 4]);
        if (i % 10 == 9) carom_world_restore(world, ring[(i + 2) % 4]);
    }
    REQUIRE(books.allocations == warm, "%zu allocations", books.allocations - warm);
    carom_world_destroy(world);
    for (int i = 0; i < 4; i++) carom_snapshot_destroy(ring[i]);
    REQUIRE(books.bytes == 0, "%zu bytes leaked", books.bytes);
}
END_TEST

START_TEST(a_rollback_leaves_the_level_alone) {
    carom_world *world = make_world(GRAVITY, 1);
    for (int i = 0; i < 1000; i++) add_body(world, CAROM_STATIC, vec(100 + (float)i * 2, 0), 0, block(1, 1), plain());
    build_busy_scene(world, 1, 30);
    carom_snapshot *snapshot = carom_snapshot_create(world);
    carom_world_save(world, snapshot);
    // Marks made behind the world's back, which a copy in either direction would carry or wipe.
    piece_vertex *vertex = (piece_vertex *)world->state.vertices.items + 2000;
    static_body *place = (static_body *)world->state.statics.items + 500;
    for (int round = 1; round <= 3; round++) {
        vertex->point.x = place->angle = (float)round;
        add_dynamic(world, vec(0, 0), vec(0, 0), disc(0.1F), plain());
        run(world, 5);
        carom_world_restore(world, snapshot);
        vertex = (piece_vertex *)world->state.vertices.items + 2000;
        REQUIRE(vertex->point.x == (float)round && place->angle == (float)round, "the level was copied");
        carom_world_save(world, snapshot);
    }
    carom_snapshot_destroy(snapshot);
    carom_world_destroy(world);
}
END_TEST

START_TEST(and_so_does_one_that_takes_back_an_edit_to_a_far_part_of_it) {
    carom_world *world = make_world(GRAVITY, 1);
    carom_body door = {0};
    for (int i = 0; i < 2000; i++) door = add_body(world, CAROM_STATIC, vec((float)i * 2, 0), 0, block(1, 1), plain());
    carom_snapshot *snapshot = carom_snapshot_create(world);
    carom_world_save(world, snapshot);
    hash_entry *far = &world->state.static_hash.entries.items[700];
    far->box.max.y += 1; // a mark
    const float marked = far->box.max.y;
    carom_body_set_position(world, door, vec(3998, 0.25F));
    carom_world_restore(world, snapshot);
    REQUIRE(far->box.max.y == marked, "the whole hash was copied");
    ck_assert_int_eq(carom_world_overlap_point(world, vec(3998, -0.4F), NULL, NULL, 0), 1);
    carom_snapshot_destroy(snapshot);
    carom_world_destroy(world);
}
END_TEST

typedef enum bystander { NOBODY, STATIC_BODIES, STATIC_SENSORS, SLEEPERS, DISABLED_BODIES, BYSTANDER_COUNT } bystander;

static uint64_t work_beside(bystander kind) {
    ledger books = {0};
    carom_world *world = counted_world(&books, true, 1);
    carom_shape_def surface = plain();
    surface.is_sensor = kind == STATIC_SENSORS;
    for (int i = 0; i < 100000 && kind != NOBODY; i++) {
        int row = i / 400;
        carom_vec2 place = vec(100 + 2 * (float)(i % 400), 2 * (float)row);
        carom_body body =
            add_body(world, kind < SLEEPERS ? CAROM_STATIC : CAROM_DYNAMIC, place, 0, disc(0.5F), surface);
        carom_body_set_gravity_scale(world, body, 0);
        carom_body_set_enabled(world, body, kind != DISABLED_BODIES);
    }
    for (int i = 0; i < 3; i++) carom_world_step(world, 0.2F);
    REQUIRE(carom_world_stats(world).awake_bodies == 0, "the bystanders are awake");
    build_busy_scene(world, 1, 30);
    uint64_t work = 0;
    for (int i = 0; i < 60; i++) {
        run(world, 1);
        work += carom_world_stats(world).work;
    }
    carom_world_destroy(world);
    return work;
}

START_TEST(bodies_out_of_reach_add_no_work) {
    uint64_t alone = work_beside(NOBODY);
    REQUIRE(alone > 60 * 30, "the work is not being counted");
    for (int kind = STATIC_BODIES; kind < BYSTANDER_COUNT; kind++) REQUIRE_NEAR(work_beside((bystander)kind), alone, 0);
}
END_TEST

static carom_stats balls_on_a_floor(float size, uint64_t *work) {
    carom_world *world = make_world(GRAVITY, 1);
    add_fixed(world, carom_box(vec(0, -size / 2), size, size), plain());
    for (int i = 0; i < 100; i++)
        add_dynamic(world, vec((float)i - 50, 1 + (float)(i % 7)), vec(0, 0), disc(0.3F), plain());
    for (int i = 0; i < 200; i++) {
        run(world, 1);
        *work += carom_world_stats(world).work;
    }
    carom_stats stats = carom_world_stats(world);
    carom_world_destroy(world);
    return stats;
}

START_TEST(a_huge_floor_costs_what_a_small_one_does) {
    uint64_t small_work = 0;
    uint64_t huge_work = 0;
    carom_stats small = balls_on_a_floor(120, &small_work);
    carom_stats huge = balls_on_a_floor(20000, &huge_work);
    REQUIRE(huge.contacts == 100, "%d balls are on the floor", huge.contacts);
    REQUIRE_NEAR(huge.bytes, small.bytes, 0.1 * (double)small.bytes);
    REQUIRE_NEAR(huge_work, small_work, 0.1 * (double)small_work);
}
END_TEST

START_TEST(boxes_far_from_an_arc_that_surrounds_them_are_not_collided_with_it) {
    carom_world *world = make_world(0, 1);
    add_fixed(world, carom_arc(vec(0, 0), 50, 0, 6, 0.1F), plain());
    for (int i = 0; i < 20; i++) add_dynamic(world, vec(2 * (float)i - 20, 0), vec(0, 1), block(0.5F, 0.5F), plain());
    run(world, 10);
    ck_assert_uint_ge(world->state.pairs.count, 20);
    for (uint32_t i = 0; i < world->state.pairs.count; i++)
        ck_assert(!(world->state.pairs.items[i].flags & PAIR_STALE));
    carom_world_destroy(world);
}
END_TEST

START_TEST(memory_levels_off_in_a_long_game) {
    ledger books = {0};
    carom_world *world = counted_world(&books, false, 1);
    carom_world_set_gravity(world, vec(0, 0));
    carom_body traveller = add_dynamic(world, vec(0, 0), vec(50, 0), disc(0.5F), plain());
    carom_body last = {0};
    size_t early = 0;
    for (int i = 1; i <= 36000; i++) {
        if (last.id) carom_body_destroy(world, last);
        last =
            add_dynamic(world, plus(carom_body_position(world, traveller), vec(0, 3)), vec(0, 0), disc(0.5F), plain());
        run(world, 1);
        if (i == 3600) early = books.bytes;
    }
    REQUIRE_NEAR(carom_body_position(world, traveller).x, 30000, 0.01);
    REQUIRE_NEAR(books.bytes, early, 0.1 * (double)early);
    carom_world_destroy(world);
    REQUIRE(books.bytes == 0, "%zu bytes leaked", books.bytes);
}
END_TEST

START_TEST(grains_that_cannot_meet_are_left_out_of_the_solver) {
    const float gap = 0.012F;
    for (int trial = 0; trial < 3; trial++) {
        const float radius = trial == 2 ? 0.5F : 0.025F;
        carom_world *world = make_world(0, 1);
        add_dynamic(world, vec(0, 0), vec(trial == 1 ? 0.45F : 0, 0), disc(radius), plain());
        add_dynamic(world, vec(2 * radius + gap, 0), vec(0, 0), disc(radius), plain());
        run(world, 1);
        // Those that are closing may meet, and large ones at that gap are packed.
        ck_assert_int_eq(carom_world_stats(world).contacts, trial > 0);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_lever_that_has_come_to_rest_takes_no_extra_substeps) {
    carom_world *world = make_world(0, 1);
    const carom_body bar = add_dynamic(world, vec(1, 0), vec(0, 40), block(2, 0.2F), plain());
    carom_body_set_angular_velocity(world, bar, 40);
    add_hinge(world, carom_world_ground(world), bar, vec(0, 0));
    const mover *lever = &world->state.movers.items[rows_of(world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_AWAKE).begin];
    run(world, 10);
    const int level = lever->level;
    ck_assert_int_ge(level, 4);
    carom_body_set_velocity(world, bar, vec(0, 0));
    carom_body_set_angular_velocity(world, bar, 0);
    run(world, level + 5);
    ck_assert_int_eq(lever->level, 0);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_body_that_the_game_drives_into_a_wall_at_every_step_is_not_replayed_at_every_step) {
    carom_world *world = make_world(0, 1);
    add_fixed(world, carom_box(vec(2, 0), 2, 100), material(0, 0));
    const carom_body walker = add_dynamic(world, vec(0, 0), vec(0, 0), disc(0.5F), material(0, 0));
    int impacts = 0;
    for (int i = 0; i < 300; i++) {
        carom_body_set_velocity(world, walker, vec(5, 2));
        run(world, 1);
        impacts += carom_world_stats(world).impacts;
        ck_assert_float_lt(carom_body_position(world, walker).x, 0.51F);
    }
    ck_assert_int_le(impacts, 2);
    REQUIRE_NEAR(carom_body_position(world, walker).y, 10, 1e-3);
    carom_world_destroy(world);
}
END_TEST

START_TEST(nor_at_every_tile_of_the_wall) {
    for (int is_round = 0; is_round < 2; is_round++) {
        carom_world *world = make_world(0, 1);
        for (int i = 0; i < 20; i++) add_fixed(world, carom_box(vec(1, (float)i), 1, 1), material(0, 0));
        const carom_body walker =
            add_dynamic(world, vec(0, 0), vec(0, 0), is_round ? disc(0.3F) : block(0.6F, 0.6F), material(0, 0));
        int impacts = 0;
        for (int i = 0; i < 200; i++) {
            carom_body_set_velocity(world, walker, vec(3.5F, 4.5F));
            run(world, 1);
            impacts += carom_world_stats(world).impacts;
        }
        ck_assert_int_eq(impacts, 1);
        REQUIRE_NEAR(carom_body_position(world, walker).y, 15, 0.01);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_box_between_two_kinematic_jaws_is_soon_found_jammed) {
    carom_world *world = make_world(0, 1);
    add_dynamic(world, vec(0, 0), vec(0, 0), block(1, 1), plain());
    for (int side = -1; side <= 1; side += 2) {
        const carom_body jaw = add_body(world, CAROM_KINEMATIC, vec(1.1F * (float)side, 0), 0, block(1, 4), plain());
        carom_body_set_velocity(world, jaw, vec((float)-side, 0));
    }
    int impacts = 0;
    for (int i = 0; i < 30; i++) {
        run(world, 1);
        impacts += carom_world_stats(world).impacts;
    }
    ck_assert_int_lt(impacts, 30 * 16);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_reserved_world_allocates_nothing_for_joints_or_for_bodies_that_all_differ) {
    enum { COUNT = 400 };
    ledger books = {0};
    carom_world *world = counted_world(&books, true, 1);
    carom_world_reserve(world, COUNT + 1, COUNT, COUNT, 5 * COUNT);
    const size_t before = books.allocations;
    carom_body last = {0};
    for (int i = 0; i < COUNT; i++) {
        carom_shape_def own = plain();
        own.filter.group = -1 - i;
        const carom_body link = add_dynamic(world, vec((float)i, 0), vec(0, 0), disc(0.4F), own);
        carom_body_set_mass(world, link, 1 + 0.01F * (float)i, 1, vec(0, 0));
        add_hinge(world, last, link, vec((float)i - 0.5F, 0));
        last = link;
    }
    run(world, 10);
    REQUIRE(books.allocations == before, "%zu allocations", books.allocations - before);
    carom_world_destroy(world);
}

TEST_PROGRAM(a_reserved_world_allocates_nothing_for_joints_or_for_bodies_that_all_differ,
             boxes_far_from_an_arc_that_surrounds_them_are_not_collided_with_it,
             a_body_that_the_game_drives_into_a_wall_at_every_step_is_not_replayed_at_every_step,
             nor_at_every_tile_of_the_wall, a_box_between_two_kinematic_jaws_is_soon_found_jammed,
             grains_that_cannot_meet_are_left_out_of_the_solver, a_lever_that_has_come_to_rest_takes_no_extra_substeps,
             a_warm_step_allocates_nothing, a_reserved_world_allocates_nothing_for_bodies_or_steps,
             a_pool_and_a_ring_of_snapshots_allocate_nothing, a_rollback_leaves_the_level_alone,
             and_so_does_one_that_takes_back_an_edit_to_a_far_part_of_it, bodies_out_of_reach_add_no_work,
             a_huge_floor_costs_what_a_small_one_does, memory_levels_off_in_a_long_game)
