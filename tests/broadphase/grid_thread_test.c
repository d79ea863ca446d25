#include "tests/broadphase/grid_fixture.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

typedef struct outcome {
    grid_fixture fixture;
    task_pool *pool;
    pair_list pairs;
    uint64_t visits;
} outcome;

static bool digest_visit(void *context, uint32_t id) {
    uint64_t *digest = context;
    *digest = *digest * 1000003 + id;
    return true;
}

static void rebuild_and_pair(void *context) {
    outcome *result = context;
    moving_grid *grid = &result->fixture.grid;
    crm_grid_rebuild(grid, result->pool);
    result->pairs = sorted_pairs(grid, NULL, result->pool, 1000000);
    crm_grid_query(grid, box_around((vec2){0, 0}, (vec2){1e30F, 1e30F}), digest_visit, &result->visits);
}

// Scattered boxes, a few of every size, and a crowd of mixed sizes. There are enough that a task sorts several bins.
static void run(outcome *result, uint32_t threads, instruction_set isa) {
    grid_fixture *f = &result->fixture;
    start_grid(f, 5, isa);
    for (uint32_t i = 0; i < 70000; i++) {
        float half = random_between(&f->random, 0.1F, 2);
        aabb box = random_box(&f->random, i % 150 ? LAYOUT_GAS : LAYOUT_MIXED);
        add_box(f, i % 91 ? box : box_around((vec2){-900, -400}, (vec2){half, half}), i);
    }
    result->visits = 0;
    result->pool = crm_pool_create(&f->memory, threads, NULL, NULL);
    crm_pool_lead(result->pool, rebuild_and_pair, result);
    crm_pool_destroy(result->pool, &f->memory);
    finish_grid(f);
}

START_TEST(threads_and_lanes_change_neither_the_order_nor_what_the_cap_drops) {
    outcome one;
    run(&one, 1, ISA_SCALAR);
    REQUIRE(!one.pairs.complete, "the crowd was not capped");
    for (uint32_t threads = 2; threads <= 5; threads++) {
        outcome many;
        run(&many, threads, crm_cpu_widest());
        ck_assert_uint_eq(many.visits, one.visits);
        ck_assert_uint_eq(many.pairs.count.value, one.pairs.count.value);
        REQUIRE(!many.pairs.complete, "the cap was not reported");
        REQUIRE(memcmp(many.pairs.pairs, one.pairs.pairs, one.pairs.count.value * sizeof(id_pair)) == 0,
                "the pairs differ");
        free(many.pairs.pairs);
    }
    free(one.pairs.pairs);
}
END_TEST

typedef struct hash_pairing {
    grid_fixture fixture;
    reference fixed;
    spatial_hash hash;
    task_pool *pool;
} hash_pairing;

static void check_with_hash(void *context) {
    hash_pairing *job = context;
    crm_grid_rebuild(&job->fixture.grid, job->pool);
    check_pairs(&job->fixture.grid, &job->fixture.expected, &job->hash, &job->fixed, job->pool);
}

START_TEST(threads_find_every_pair_with_a_hash) {
    hash_pairing job = {0};
    grid_fixture *f = &job.fixture;
    start_grid(f, 6, crm_cpu_widest());
    REQUIRE(crm_hash_reserve(&job.hash, &f->memory, MOST_IDS), "out of memory");
    for (uint32_t i = 0; i < MOST_IDS; i++) {
        add_box(f, random_box(&f->random, i % 4 ? LAYOUT_PILE : LAYOUT_MIXED), i);
        job.fixed.boxes[i] = random_box(&f->random, i % 20 ? LAYOUT_LATTICE : LAYOUT_THIN);
        job.fixed.present[i] = true;
        crm_hash_insert(&job.hash, job.fixed.boxes[i], MOST_IDS + i);
    }
    job.pool = crm_pool_create(&f->memory, 3, NULL, NULL);
    crm_pool_lead(job.pool, check_with_hash, &job);
    crm_pool_destroy(job.pool, &f->memory);
    crm_hash_release(&job.hash, &f->memory);
    finish_grid(f);
}
END_TEST

TEST_PROGRAM(threads_and_lanes_change_neither_the_order_nor_what_the_cap_drops, threads_find_every_pair_with_a_hash)
