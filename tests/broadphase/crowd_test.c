#include "tests/broadphase/grid_fixture.h"
#include "tests/support/suite.h"

#include <stdlib.h>

// Squares from 1 m to `largest`, with centres up to `scatter` from the origin.
static void add_crowd(grid_fixture *f, uint32_t count, float scatter, float largest) {
    for (uint32_t i = 0; i < count; i++) {
        float x = random_between(&f->random, -scatter, scatter);
        float y = random_between(&f->random, -scatter, scatter);
        float half = random_between(&f->random, 1, largest) / 2;
        add_box(f, box_around((vec2){x, y}, (vec2){half, half}), f->grid.count);
    }
}

static uint32_t pairs_of(const pair_list *list, uint32_t id) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count.value; i++) count += list->pairs[i].a == id || list->pairs[i].b == id;
    return count;
}

START_TEST(a_crowd_on_one_spot_makes_few_pairs_and_leaves_nobody_out) {
    static const struct {
        uint32_t count;
        float scatter, largest;
    } crowds[] = {{3000, 0, 1}, {30000, 0, 1}, {3000, 0.2F, 1}, {3000, 0, 4}};
    for (size_t i = 0; i < COUNT_OF(crowds); i++) {
        grid_fixture f;
        start_grid(&f, i, crm_cpu_widest());
        add_crowd(&f, crowds[i].count, crowds[i].scatter, crowds[i].largest);
        crm_grid_rebuild(&f.grid, NULL);
        pair_list list = sorted_pairs(&f.grid, NULL, NULL, 32 * crowds[i].count);
        REQUIRE(!list.complete, "the cap was not reported");
        for (uint32_t id = 0; id < f.grid.count; id += f.grid.count / 50) ck_assert_uint_ge(pairs_of(&list, id), 16);
        for (uint32_t k = 1; k < list.count.value; k++)
            REQUIRE(list.pairs[k].a != list.pairs[k - 1].a || list.pairs[k].b != list.pairs[k - 1].b,
                    "a pair came twice");
        free(list.pairs);
        finish_grid(&f);
    }
}
END_TEST

START_TEST(what_only_touches_a_crowd_or_is_exempt_keeps_every_pair) {
    grid_fixture f;
    start_grid(&f, 0, crm_cpu_widest());
    add_crowd(&f, 500, 0, 1);
    add_box(&f, box_around((vec2){0, 0}, (vec2){0.5F, 0.5F}), TAG_NEVER_CAPPED | 500U);
    add_box(&f, box_around((vec2){0.7F, 0}, (vec2){0.5F, 0.5F}), 501);
    add_box(&f, box_around((vec2){-0.7F, -0.7F}, (vec2){0.5F, 0.5F}), 502);
    add_box(&f, box_around((vec2){0, 0}, (vec2){40, 40}), 503);
    add_box(&f, box_around((vec2){0, 0}, (vec2){0.01F, 0.01F}), 504);
    add_crowd(&f, 500, 0, 1);
    crm_grid_rebuild(&f.grid, NULL);
    pair_list list = sorted_pairs(&f.grid, NULL, NULL, 32000);
    for (uint32_t id = 500; id < 505; id++) {
        uint32_t overlaps = 0;
        for (uint32_t other = 0; other < f.grid.count; other++)
            overlaps += other != id && aabb_overlaps(f.expected.boxes[id], f.expected.boxes[other]);
        ck_assert_uint_eq(pairs_of(&list, id), overlaps);
    }
    free(list.pairs);
    finish_grid(&f);
}
END_TEST

START_TEST(a_tight_pile_with_fat_boxes_under_a_giant_is_not_capped) {
    // Discs of 0.2 m in their densest packing: at rest with boxes of twice their size, and flying fast in two ways.
    static const vec2 half_extents[] = {{0.2F, 0.2F}, {0.75F, 0.2F}, {0.6F, 0.6F}};
    for (size_t kind = 0; kind < COUNT_OF(half_extents); kind++) {
        grid_fixture f;
        start_grid(&f, 0, crm_cpu_widest());
        for (uint32_t i = 0; i < 2000; i++) {
            uint32_t row = i / 50;
            vec2 centre = {0.2F * (float)(i % 50) + 0.1F * (float)(row % 2), 0.1732F * (float)row};
            add_box(&f, box_around(centre, half_extents[kind]), i);
        }
        add_box(&f, box_around((vec2){0, 0}, (vec2){20, 20}), 2000);
        crm_grid_rebuild(&f.grid, NULL);
        check_pairs(&f.grid, &f.expected, NULL, NULL, NULL);
        finish_grid(&f);
    }
}
END_TEST

START_TEST(a_burst_with_one_tag_is_no_crowd_and_keeps_its_pairs_with_others) {
    grid_fixture f;
    start_grid(&f, 0, crm_cpu_widest());
    for (uint32_t i = 0; i < 1000; i++) {
        aabb box = box_around((vec2){random_between(&f.random, 0, 0.1F), 0}, (vec2){0.5F, 0.5F});
        add_box(&f, i % 97 ? box : aabb_grow(box, (float)(i % 5)), i % 97 ? 1 : i);
    }
    for (uint32_t i = 0; i < 100; i++) add_box(&f, box_around((vec2){0.7F, 0}, (vec2){0.5F, 0.5F}), 2);
    for (uint32_t i = 0; i < 1000; i++) add_box(&f, random_box(&f.random, LAYOUT_PILE), 1000 + i);
    crm_grid_rebuild(&f.grid, NULL);
    check_pairs(&f.grid, &f.expected, NULL, NULL, NULL);
    finish_grid(&f);
}
END_TEST

START_TEST(two_bursts_on_one_spot_are_a_crowd) {
    grid_fixture f;
    start_grid(&f, 0, crm_cpu_widest());
    for (uint32_t i = 0; i < 1000; i++) add_box(&f, box_around((vec2){0, 0}, (vec2){0.5F, 0.5F}), i / 500);
    crm_grid_rebuild(&f.grid, NULL);
    pair_list list = sorted_pairs(&f.grid, NULL, NULL, 16 * 1000);
    REQUIRE(!list.complete && list.count.value >= 500, "the bursts were not capped, or not paired");
    for (uint32_t i = 0; i < list.count.value; i++)
        REQUIRE(list.pairs[i].a < 500 && list.pairs[i].b >= 500, "two proxies with one tag were paired");
    free(list.pairs);
    finish_grid(&f);
}
END_TEST

TEST_PROGRAM(a_crowd_on_one_spot_makes_few_pairs_and_leaves_nobody_out,
             what_only_touches_a_crowd_or_is_exempt_keeps_every_pair,
             a_tight_pile_with_fat_boxes_under_a_giant_is_not_capped,
             a_burst_with_one_tag_is_no_crowd_and_keeps_its_pairs_with_others, two_bursts_on_one_spot_are_a_crowd)
