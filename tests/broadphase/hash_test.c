#include "base/stamps.h"
#include "broadphase/chart.h"
#include "tests/broadphase/reference.h"
#include "tests/support/suite.h"

#include <string.h>

typedef struct fixture {
    heap memory;
    spatial_hash hash;
    reference expected;
    random_source random;
} fixture;

static void start(fixture *f, uint64_t seed) {
    *f = (fixture){.memory = crm_heap_make((carom_allocator){0}), .hash.isa = crm_cpu_widest(), .random = {seed}};
}

static void finish(fixture *f) {
    crm_hash_release(&f->hash, &f->memory);
    REQUIRE(f->memory.bytes == 0, "memory leaked");
}

static uint32_t insert(fixture *f, aabb box, uint32_t id) {
    REQUIRE(crm_hash_reserve(&f->hash, &f->memory, crm_hash_count(&f->hash) + 1), "out of memory");
    return crm_hash_insert(&f->hash, box, id);
}

// Edits random ids until about `fill` percent of the first `ids` are present, searching as it goes.
static uint64_t churn(fixture *f, layout kind, uint32_t ids, uint32_t fill) {
    uint64_t digest = 0;
    reference *expected = &f->expected;
    for (uint32_t edit = 0; edit < 3 * ids; edit++) {
        uint32_t id = random_below(&f->random, ids);
        if (expected->present[id] && edit % 4 == 3 && fill) {
            const aabb box = expected->boxes[id];
            const vec2 shift = scale(sub(box.max, box.min), random_between(&f->random, -0.5F, 0.5F));
            expected->boxes[id] =
                aabb_union((aabb){add(box.min, shift), add(box.max, shift)}, box_around(box.max, (vec2){0, 0}));
            expected->handles[id] = crm_hash_move(&f->hash, expected->handles[id], expected->boxes[id]);
            continue;
        }
        if (expected->present[id]) {
            aabb kept = crm_hash_box(&f->hash, expected->handles[id]);
            REQUIRE(aabb_contains(kept, expected->boxes[id]) && aabb_contains(expected->boxes[id], kept),
                    "an entry changed");
            crm_hash_remove(&f->hash, expected->handles[id]);
        }
        expected->present[id] = random_below(&f->random, 100) < fill;
        expected->boxes[id] = random_box(&f->random, kind);
        if (expected->present[id]) expected->handles[id] = insert(f, expected->boxes[id], id);
        if (edit % (1 + ids / 20) == 0)
            digest = digest * 31 + check_searches((subject){.hash = &f->hash}, expected, &f->random, kind);
    }
    return digest;
}

START_TEST(searches_match_brute_force_as_the_hash_fills_and_empties) {
    for (layout kind = 0; kind < LAYOUT_COUNT; kind++) {
        fixture f;
        start(&f, kind);
        churn(&f, kind, 5, 50);
        churn(&f, kind, 60, 80);
        churn(&f, kind, MOST_IDS, 95);
        churn(&f, kind, MOST_IDS, 0);
        churn(&f, kind, MOST_IDS, 0);
        churn(&f, kind, 500, 50);
        finish(&f);
    }
}
END_TEST

START_TEST(searches_match_brute_force_when_the_sizes_keep_changing) {
    fixture f;
    start(&f, 20);
    for (uint32_t round = 0; round < 40; round++) {
        layout kind = (layout)random_below(&f.random, LAYOUT_COUNT);
        churn(&f, kind, 1 + random_below(&f.random, round % 4 ? 300 : MOST_IDS), 70);
    }
    finish(&f);
}
END_TEST

START_TEST(searches_that_follow_the_chart_match_brute_force) {
    static const layout kinds[] = {LAYOUT_OUTLINE, LAYOUT_ISLANDS};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        fixture f;
        start(&f, 30 + i);
        churn(&f, kinds[i], MOST_IDS, 95);
        ck_assert_uint_gt(count_bits(f.hash.chart.levels & f.hash.occupied), i);
        for (uint32_t search = 0; search < 3000; search++)
            check_searches((subject){.hash = &f.hash}, &f.expected, &f.random, kinds[i]);
        finish(&f);
    }
}
END_TEST

static uint64_t cast_bundles(layout kind, instruction_set isa) {
    static const uint32_t sizes[] = {5, 20, 300, MOST_IDS};
    fixture f;
    start(&f, 40 + kind);
    f.hash.isa = isa;
    uint64_t digest = 0;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        digest = digest * 31 + churn(&f, kind, sizes[i], 90);
        for (uint32_t round = 0; round < 4; round++) check_bundle(&f.hash, &f.expected, &f.random, kind);
    }
    finish(&f);
    return digest;
}

START_TEST(every_instruction_set_casts_alike_and_its_bundles_match_brute_force) {
    check_instruction_sets(cast_bundles);
}
END_TEST

START_TEST(a_copy_with_other_capacity_behaves_like_its_source) {
    fixture source;
    fixture copy;
    start(&source, 30);
    start(&copy, 31);
    for (layout kind = 0; kind < LAYOUT_COUNT; kind++) {
        churn(&source, kind, 100 + 150 * kind, 70);
        churn(&copy, LAYOUT_MIXED, 600, 50);
        REQUIRE(crm_hash_reserve_copy(&copy.hash, &copy.memory, &source.hash), "out of memory");
        check_searches((subject){.hash = &copy.hash}, &copy.expected, &copy.random, LAYOUT_MIXED);
        crm_hash_copy(&copy.hash, &source.hash);
        copy.expected = source.expected;
        copy.random = source.random;
        ck_assert_uint_eq(crm_hash_size(&copy.hash), crm_hash_size(&source.hash));
        REQUIRE(churn(&copy, kind, 400, 80) == churn(&source, kind, 400, 80), "the visits came in another order");
    }
    finish(&source);
    finish(&copy);
}
END_TEST

static void copy_hash(fixture *to, const fixture *from) {
    REQUIRE(crm_hash_reserve_copy(&to->hash, &to->memory, &from->hash), "out of memory");
    crm_hash_copy(&to->hash, &from->hash);
    to->expected = from->expected;
}

static bool have_the_same_items(const spatial_hash *a, const spatial_hash *b) {
    return a->entries.count == b->entries.count && a->buckets.count == b->buckets.count &&
           (!a->entries.count ||
            memcmp(a->entries.items, b->entries.items, a->entries.count * sizeof(hash_entry)) == 0) &&
           (!a->buckets.count || memcmp(a->buckets.items, b->buckets.items, a->buckets.count * sizeof(uint32_t)) == 0);
}

START_TEST(copies_that_skip_unchanged_pages_miss_nothing_however_the_hashes_have_diverged) {
    enum { HASHES = 3 };
    static fixture all[HASHES];
    random_source random = {7};
    for (uint32_t i = 0; i < HASHES; i++) {
        start(&all[i], 50 + i);
        all[i].hash.clock = crm_first_stamp(i);
    }
    for (uint32_t round = 0; round < 300; round++) {
        const layout kind = round % 3 ? LAYOUT_OUTLINE : (layout)random_below(&random, LAYOUT_COUNT);
        const uint32_t ids = 1 + random_below(&random, round % 10 ? 4 : MOST_IDS);
        churn(&all[random_below(&random, HASHES)], kind, ids, round % 70 == 60 ? 0 : 80);
        const uint32_t from = random_below(&random, HASHES);
        fixture *to = &all[(from + 1 + random_below(&random, HASHES - 1)) % HASHES];
        copy_hash(to, &all[from]);
        REQUIRE(have_the_same_items(&to->hash, &all[from].hash), "round %u", round);
    }
    for (uint32_t i = 0; i < HASHES; i++) finish(&all[i]);
}
END_TEST

static uint32_t longest_list(const spatial_hash *hash) {
    uint32_t longest = 0;
    for (uint32_t i = 0; i < hash->entries.count; i++) {
        if (hash->entries.items[i].previous != NO_INDEX) continue;
        uint32_t length = 0;
        for (uint32_t entry = i; entry != NO_INDEX; entry = hash->entries.items[entry].next) length++;
        longest = max_index(longest, length);
    }
    return longest;
}

static void insert_lattice(fixture *f, uint32_t count, uint32_t columns, vec2 pitch, vec2 half_extent) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / columns;
        insert(f, box_around((vec2){pitch.x * (float)(i % columns), pitch.y * (float)row}, half_extent), i);
    }
}

START_TEST(lists_stay_short_for_clumps_giants_and_long_thin_boxes) {
    fixture f;
    start(&f, 0);
    insert(&f, box_around((vec2){0, 0}, (vec2){1e4F, 1e4F}), 0);
    insert_lattice(&f, 70000, 300, (vec2){50, 50}, (vec2){0.5F, 0.5F});
    ck_assert_uint_le(longest_list(&f.hash), 16);
    insert_lattice(&f, 2500, 50, (vec2){0.02F, 0.02F}, (vec2){0.005F, 0.005F});
    ck_assert_uint_le(longest_list(&f.hash), 16);
    insert_lattice(&f, 10000, 1, (vec2){0, 0.1F}, (vec2){500, 0.01F});
    insert_lattice(&f, 10000, 10000, (vec2){0.1F, 0}, (vec2){0.01F, 500});
    ck_assert_uint_le(longest_list(&f.hash), 16);
    ck_assert_uint_le(f.memory.bytes, 46 * crm_hash_count(&f.hash));
    finish(&f);
}
END_TEST

// The boxes of a circle's edges.
static void insert_ring(fixture *f, vec2 center, float radius, uint32_t edges) {
    vec2 last = add(center, (vec2){radius, 0});
    for (uint32_t i = 1; i <= edges; i++) {
        const rotation spoke = crm_rotation(2 * PI * (float)i / (float)edges);
        const vec2 next = add_scaled(center, (vec2){spoke.c, spoke.s}, radius);
        insert(f, aabb_union((aabb){last, last}, (aabb){next, next}), i);
        last = next;
    }
}

START_TEST(the_edges_of_outlines_share_one_level_whatever_their_slopes) {
    for (uint64_t seed = 0; seed < 10; seed++) {
        fixture f;
        start(&f, seed);
        for (uint32_t ring = 0; ring < 40; ring++) {
            const vec2 center = random_point(&f.random, (vec2){0, 0}, (vec2){1000, 1000});
            insert_ring(&f, center, ring ? random_between(&f.random, 8, 20) : 20, 100);
        }
        ck_assert_uint_eq(count_bits(f.hash.occupied), 1);
        finish(&f);
    }
}
END_TEST

START_TEST(platforms_do_not_share_the_cells_of_a_long_floor) {
    for (uint64_t seed = 0; seed < 10; seed++) {
        fixture f;
        start(&f, seed);
        const uint32_t ground = insert(&f, (aabb){{0, -2}, {1000, 0}}, 0);
        for (uint32_t i = 1; i <= 500; i++) {
            const vec2 center = random_point(&f.random, (vec2){0, 0}, (vec2){1000, 200});
            insert(&f, box_around(center, random_point(&f.random, (vec2){1, 0.25F}, (vec2){7, 0.5F})), i);
        }
        ck_assert_uint_le(f.hash.levels[f.hash.entries.items[ground].level].count, 10);
        finish(&f);
    }
}
END_TEST

START_TEST(the_chart_shows_the_inside_of_a_ring_open_though_another_lies_far_off) {
    for (uint32_t is_far = 0; is_far < 2; is_far++) {
        fixture f;
        start(&f, 0);
        insert_ring(&f, (vec2){is_far ? 1e5F : 0, 0}, 1, 40);
        // Twice, so that the last plan has seen all of it.
        for (uint32_t copy = 0; copy < 2; copy++) insert_ring(&f, (vec2){0, 0}, 100, 2000);
        ck_assert_uint_ne(f.hash.chart.levels, 0);
        uint32_t open = 0;
        for (uint32_t i = 0; i < 100; i++) {
            const rotation spoke = crm_rotation(2 * PI * (float)i / 100);
            const box_cast outward = {{20 * spoke.c, 20 * spoke.s}, {100 * spoke.c, 100 * spoke.s}, {0, 0}, 1};
            const aabb around = box_around(outward.origin, (vec2){2, 2});
            const double until = crm_open_until(&f.hash, &outward, 0, 1);
            ck_assert_double_le(until, 0.8);
            open += until > 0.6 && crm_is_open(&f.hash, &around);
        }
        ck_assert_uint_ge(open, 90);
        finish(&f);
    }
}
END_TEST

static float count_visit(void *context, uint32_t id) {
    (void)id;
    ++*(uint32_t *)context;
    return 1;
}

START_TEST(a_ray_from_1e30_away_meets_its_whole_row) {
    fixture f;
    start(&f, 0);
    insert_lattice(&f, 2500, 50, (vec2){2, 2}, (vec2){0.5F, 0.5F});
    uint32_t visits = 0;
    crm_hash_cast(&f.hash, &(box_cast){{-1e30F, 20}, {2e30F, 0}, {0, 0}, 1}, count_visit, &visits);
    ck_assert_uint_eq(visits, 50);
    finish(&f);
}
END_TEST

static void count_cell_at_origin(void *context, aabb cell, uint32_t level) {
    (void)level;
    *(uint32_t *)context += aabb_contains(cell, (aabb){{-0.5F, -0.5F}, {-0.5F, -0.5F}});
}

START_TEST(the_overlay_shows_the_cell_of_a_corner_once) {
    fixture f;
    start(&f, 0);
    insert_lattice(&f, 400, 20, (vec2){0.5F, 0.5F}, (vec2){0.5F, 0.5F});
    uint32_t cells = 0;
    crm_hash_cells(&f.hash, box_around((vec2){0, 0}, (vec2){3, 3}), count_cell_at_origin, &cells);
    crm_hash_cells(&f.hash, box_around((vec2){90, 0}, (vec2){3, 3}), count_cell_at_origin, &cells);
    ck_assert_uint_eq(cells, 1);
    finish(&f);
}
END_TEST

TEST_PROGRAM(searches_match_brute_force_as_the_hash_fills_and_empties,
             searches_match_brute_force_when_the_sizes_keep_changing, searches_that_follow_the_chart_match_brute_force,
             every_instruction_set_casts_alike_and_its_bundles_match_brute_force,
             a_copy_with_other_capacity_behaves_like_its_source,
             copies_that_skip_unchanged_pages_miss_nothing_however_the_hashes_have_diverged,
             lists_stay_short_for_clumps_giants_and_long_thin_boxes,
             the_edges_of_outlines_share_one_level_whatever_their_slopes,
             platforms_do_not_share_the_cells_of_a_long_floor,
             the_chart_shows_the_inside_of_a_ring_open_though_another_lies_far_off,
             a_ray_from_1e30_away_meets_its_whole_row, the_overlay_shows_the_cell_of_a_corner_once)
