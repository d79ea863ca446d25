#include "tests/broadphase/grid_fixture.h"
#include "tests/support/suite.h"

#include <stdlib.h>

static uint64_t fill_and_empty(layout kind, instruction_set isa) {
    static const uint32_t rounds[][2] = {{4, 50}, {50, 90}, {150, 80}, {2000, 90}, {2000, 0}, {2000, 0}};
    grid_fixture f;
    start_grid(&f, kind, isa);
    uint64_t digest = 0;
    for (size_t i = 0; i < COUNT_OF(rounds); i++) {
        digest = digest * 31 + churn_grid(&f, kind, rounds[i][0], rounds[i][1]);
        crm_grid_rebuild(&f.grid, NULL);
        check_pairs(&f.grid, &f.expected, NULL, NULL, NULL);
    }
    finish_grid(&f);
    return digest;
}

START_TEST(every_instruction_set_matches_brute_force_and_visits_in_the_same_order) {
    check_instruction_sets(fill_and_empty);
}
END_TEST

START_TEST(a_rebuild_sees_boxes_that_were_overwritten) {
    grid_fixture f;
    start_grid(&f, 10, crm_cpu_widest());
    for (uint32_t i = 0; i < 700; i++) add_box(&f, random_box(&f.random, LAYOUT_PILE), i);
    for (uint32_t round = 0; round < 60; round++) {
        layout kind = (layout)(round / 4 % LAYOUT_COUNT);
        // A few boxes at a time outgrow the levels without a new plan; all at once they force one.
        for (uint32_t i = 0; i < f.grid.count; i += round % 4 == 3 ? 1 : 150)
            f.grid.boxes.items[i] = f.expected.boxes[i] = random_box(&f.random, kind);
        crm_grid_rebuild(&f.grid, NULL);
        check_pairs(&f.grid, &f.expected, NULL, NULL, NULL);
        check_searches((subject){.grid = &f.grid}, &f.expected, &f.random, kind);
    }
    finish_grid(&f);
}
END_TEST

START_TEST(strangers_among_boxes_of_one_tag_find_all_their_pairs) {
    for (layout kind = 0; kind < LAYOUT_COUNT; kind++) {
        grid_fixture f;
        start_grid(&f, 20 + kind, crm_cpu_widest());
        for (uint32_t i = 0; i < 2000; i++) add_box(&f, random_box(&f.random, kind), i % 25 ? 0 : 1 + i % 7);
        crm_grid_rebuild(&f.grid, NULL);
        check_pairs(&f.grid, &f.expected, NULL, NULL, NULL);
        finish_grid(&f);
    }
}
END_TEST

static void check_against_hash(layout moving_kind, uint32_t moving_count, layout fixed_kind, uint32_t fixed_count) {
    grid_fixture f;
    start_grid(&f, moving_count + fixed_kind, crm_cpu_widest());
    reference fixed = {0};
    spatial_hash hash = {0};
    REQUIRE(crm_hash_reserve(&hash, &f.memory, fixed_count), "out of memory");
    for (uint32_t i = 0; i < fixed_count; i++) {
        fixed.boxes[i] = random_box(&f.random, fixed_kind);
        fixed.present[i] = true;
        crm_hash_insert(&hash, fixed.boxes[i], MOST_IDS + i);
    }
    for (uint32_t i = 0; i < moving_count; i++) add_box(&f, random_box(&f.random, moving_kind), i);
    crm_grid_rebuild(&f.grid, NULL);
    check_pairs(&f.grid, &f.expected, &hash, &fixed, NULL);
    crm_hash_release(&hash, &f.memory);
    finish_grid(&f);
}

START_TEST(pairs_with_a_hash_match_brute_force_whichever_is_larger) {
    for (layout kind = 0; kind < LAYOUT_COUNT; kind++) {
        check_against_hash(kind, 1000, kind, 0);
        check_against_hash(kind, 1000, kind, 5);
        check_against_hash(kind, 1500, kind, 100);
        check_against_hash(kind, 20, kind, MOST_IDS);
        check_against_hash(kind, 500, kind, MOST_IDS);
        check_against_hash(kind, 400, LAYOUT_MIXED, 1000);
        check_against_hash(LAYOUT_MIXED, 400, kind, 1000);
    }
}
END_TEST

// The ids of the hash's boxes start at MOST_IDS, and those of the grid's are their proxies.
static void check_new_pairs(const moving_grid *grid, const spatial_hash *hash, const aabb *earlier) {
    pair_list all = sorted_pairs(grid, hash, NULL, 1000000);
    pair_list some = sorted_new_pairs(grid, hash, earlier, NULL, 1000000);
    uint32_t next = 0;
    for (const id_pair *pair = all.pairs; pair < all.pairs + all.count.value; pair++) {
        bool reported = next < some.count.value && some.pairs[next].a == pair->a && some.pairs[next].b == pair->b;
        aabb other = pair->b < MOST_IDS ? earlier[pair->b] : crm_hash_box(hash, pair->b - MOST_IDS);
        REQUIRE(reported || aabb_overlaps(earlier[pair->a], other), "%u and %u are new", pair->a, pair->b);
        next += reported;
    }
    ck_assert_uint_eq(next, some.count.value);
    ck_assert_uint_le(some.count.value, all.count.value * 3 / 4);
    free(all.pairs);
    free(some.pairs);
}

START_TEST(only_pairs_that_overlapped_earlier_are_left_out) {
    enum { MOVING = 900, FIXED = 600 };
    static const layout kinds[] = {LAYOUT_PILE, LAYOUT_MIXED, LAYOUT_LATTICE};
    for (size_t round = 0; round < 2 * COUNT_OF(kinds); round++) {
        layout kind = kinds[round / 2];
        grid_fixture f;
        start_grid(&f, round, round % 2 ? crm_cpu_widest() : ISA_SCALAR);
        spatial_hash hash = {0};
        REQUIRE(crm_hash_reserve(&hash, &f.memory, FIXED), "out of memory");
        for (uint32_t i = 0; i < FIXED; i++) crm_hash_insert(&hash, random_box(&f.random, kind), MOST_IDS + i);
        aabb earlier[MOVING];
        for (uint32_t i = 0; i < MOVING; i++) {
            earlier[i] = random_box(&f.random, kind);
            add_box(&f, i % 8 ? earlier[i] : random_box(&f.random, kind), i / 2);
        }
        crm_grid_rebuild(&f.grid, NULL);
        check_new_pairs(&f.grid, &hash, earlier);
        crm_hash_release(&hash, &f.memory);
        finish_grid(&f);
    }
}
END_TEST

START_TEST(a_copy_with_other_capacity_behaves_like_its_source) {
    grid_fixture source;
    grid_fixture copy;
    start_grid(&source, 30, crm_cpu_widest());
    start_grid(&copy, 31, ISA_SCALAR);
    for (layout kind = 0; kind < LAYOUT_COUNT; kind++) {
        churn_grid(&source, kind, 100 + 200 * kind, kind % 2 ? 20 : 90);
        churn_grid(&copy, LAYOUT_MIXED, 300, 50);
        REQUIRE(crm_grid_reserve_copy(&copy.grid, &copy.memory, &source.grid), "out of memory");
        check_searches((subject){.grid = &copy.grid}, &copy.expected, &copy.random, LAYOUT_MIXED);
        crm_grid_copy(&copy.grid, &source.grid);
        copy.expected = source.expected;
        copy.random = source.random;
        ck_assert_int_eq(copy.grid.isa, ISA_SCALAR);
        ck_assert_uint_eq(crm_grid_size(&copy.grid), crm_grid_size(&source.grid));
        REQUIRE(churn_grid(&copy, kind, 400, 80) == churn_grid(&source, kind, 400, 80),
                "the visits came in another order");
    }
    finish_grid(&source);
    finish_grid(&copy);
}
END_TEST

START_TEST(a_proxy_takes_under_sixty_bytes_with_its_tail) {
    grid_fixture f;
    start_grid(&f, 0, crm_cpu_widest());
    REQUIRE(crm_grid_reserve(&f.grid, &f.memory, 100000), "out of memory");
    uint64_t allocations = f.memory.allocations;
    for (uint32_t i = 0; i < 100000; i++) add_box(&f, random_box(&f.random, LAYOUT_GAS), i);
    ck_assert_uint_eq(f.memory.allocations, allocations);
    ck_assert_uint_lt(f.memory.bytes, 60 * f.grid.count);
    finish_grid(&f);
}
END_TEST

static uint32_t fullest_bucket(const moving_grid *grid) {
    uint32_t fullest = 0;
    for (uint32_t i = 1; i < grid->starts.count; i++)
        fullest = max_index(fullest, grid->starts.items[i] - grid->starts.items[i - 1]);
    return fullest;
}

START_TEST(cells_shrink_at_once_when_scattered_boxes_gather_in_clumps) {
    grid_fixture f;
    start_grid(&f, 0, crm_cpu_widest());
    add_box(&f, box_around((vec2){0, 0}, (vec2){1e4F, 1e4F}), 0);
    for (uint32_t i = 1; i < 5000; i++) add_box(&f, random_box(&f.random, LAYOUT_GAS), i);
    crm_grid_rebuild(&f.grid, NULL);
    ck_assert_uint_le(fullest_bucket(&f.grid), 16);
    for (uint32_t i = 1; i < 5000; i++) f.grid.boxes.items[i] = random_box(&f.random, LAYOUT_CLUMPS);
    crm_grid_rebuild(&f.grid, NULL);
    ck_assert_uint_le(fullest_bucket(&f.grid), 16);
    finish_grid(&f);
}
END_TEST

static void cover_corners(void *context, aabb cell, uint32_t level) {
    (void)level;
    reference *uncovered = context;
    for (uint32_t id = 0; id < MOST_IDS; id++)
        if (aabb_contains(cell, (aabb){uncovered->boxes[id].min, uncovered->boxes[id].min}))
            uncovered->present[id] = false;
}

START_TEST(the_overlay_covers_the_corner_of_every_box) {
    grid_fixture f;
    start_grid(&f, 0, crm_cpu_widest());
    churn_grid(&f, LAYOUT_PILE, 500, 80);
    crm_grid_cells(&f.grid, box_around((vec2){0, 0}, (vec2){1e3F, 1e3F}), cover_corners, &f.expected);
    for (uint32_t id = 0; id < MOST_IDS; id++) REQUIRE(!f.expected.present[id], "no cell holds id %u", id);
    finish_grid(&f);
}
END_TEST

static bool count_visit(void *context, uint32_t id) {
    ((uint8_t *)context)[id]++;
    return true;
}

START_TEST(a_moved_box_finds_those_that_it_meets_or_leaves) {
    enum { BOXES = 600 };
    for (uint32_t trial = 0; trial < 2 * LAYOUT_COUNT; trial++) {
        const layout kind = (layout)(trial / 2);
        grid_fixture f;
        start_grid(&f, 50 + trial, trial % 2 ? crm_cpu_widest() : ISA_SCALAR);
        for (uint32_t i = 0; i < BOXES; i++) add_box(&f, random_box(&f.random, kind), i);
        crm_grid_rebuild(&f.grid, NULL);
        const aabb *boxes = f.expected.boxes;
        for (uint32_t i = 0; i < 100; i++) {
            aabb from = boxes[i];
            vec2 shift = scale(sub(from.max, from.min), random_between(&f.random, -1, 1));
            aabb to = i % 2 ? (aabb){add(from.min, shift), add(from.max, shift)} : random_box(&f.random, kind);
            uint8_t visits[BOXES] = {0};
            crm_grid_query_changes(&f.grid, from, to, count_visit, visits);
            for (uint32_t id = 0; id < BOXES; id++)
                REQUIRE(visits[id] == (aabb_overlaps(from, boxes[id]) != aabb_overlaps(to, boxes[id])), "box %u", id);
        }
        finish_grid(&f);
    }
}
END_TEST

TEST_PROGRAM(a_moved_box_finds_those_that_it_meets_or_leaves, strangers_among_boxes_of_one_tag_find_all_their_pairs,
             every_instruction_set_matches_brute_force_and_visits_in_the_same_order,
             a_rebuild_sees_boxes_that_were_overwritten, pairs_with_a_hash_match_brute_force_whichever_is_larger,
             only_pairs_that_overlapped_earlier_are_left_out, a_copy_with_other_capacity_behaves_like_its_source,
             a_proxy_takes_under_sixty_bytes_with_its_tail, cells_shrink_at_once_when_scattered_boxes_gather_in_clumps,
             the_overlay_covers_the_corner_of_every_box)
