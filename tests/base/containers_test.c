// Stores, handles, maps, interning and sorting, against plain arrays.
#include "base/handle.h"
#include "base/intern.h"
#include "base/sort.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <stdlib.h>

static heap new_heap(void) { return crm_heap_make((carom_allocator){0}); }

static void copy_store(store *to, heap *memory, const store *from) {
    REQUIRE(crm_store_reserve_copy(to, memory, from), "out of memory");
    crm_store_copy(to, from);
}

START_TEST(a_copy_of_a_store_skips_the_pages_that_have_not_changed) {
    enum { COUNT = 4096, FAR = 3000, MARK = 77 };
    heap memory = new_heap();
    store live = crm_store_make(sizeof(uint64_t), 1);
    store saved = crm_store_make(sizeof(uint64_t), 0);
    REQUIRE(crm_store_reserve(&live, &memory, 1, COUNT), "out of memory");
    crm_store_take(&live, COUNT);
    copy_store(&saved, &memory, &live);

    // A mark made behind the store's back survives exactly when its page is not copied.
    ((uint64_t *)saved.items)[FAR] = MARK;
    *(uint64_t *)store_edit(&live, 5) = 1;
    copy_store(&saved, &memory, &live);
    REQUIRE(((uint64_t *)saved.items)[5] == 1 && ((uint64_t *)saved.items)[FAR] == MARK,
            "a save copied the wrong pages");
    *(uint64_t *)store_edit(&live, 5) = 2;
    copy_store(&live, &memory, &saved);
    REQUIRE(((uint64_t *)live.items)[5] == 1 && ((uint64_t *)live.items)[FAR] == 0, "a restore copied the wrong pages");
    crm_store_release(&live, &memory);
    crm_store_release(&saved, &memory);
    REQUIRE(memory.bytes == 0, "it leaked");
}
END_TEST

START_TEST(stores_made_millions_of_authors_apart_do_not_mistake_each_others_pages) {
    heap memory = new_heap();
    for (uint32_t bit = 0; bit < 32; bit++) {
        store stores[] = {crm_store_make(sizeof(uint64_t), 0), crm_store_make(sizeof(uint64_t), 1U << bit)};
        for (uint64_t i = 0; i < 2; i++) {
            REQUIRE(crm_store_reserve(&stores[i], &memory, 1, 1), "out of memory");
            *(uint64_t *)store_edit(&stores[i], crm_store_take(&stores[i], 1)) = i;
        }
        copy_store(&stores[0], &memory, &stores[1]);
        REQUIRE(*(uint64_t *)stores[0].items == 1, "the page of author 2^%u was skipped", bit);
        for (int i = 0; i < 2; i++) crm_store_release(&stores[i], &memory);
    }
}
END_TEST

START_TEST(runs_of_a_store_never_overlap_and_are_reused) {
    enum { RUNS = 50 };
    heap memory = new_heap();
    store records = crm_store_make(sizeof(uint32_t), 1);
    random_source random = {1};
    uint32_t firsts[RUNS] = {0};
    uint32_t lengths[RUNS] = {0};
    for (int round = 0; round < 20000; round++) {
        uint32_t run = random_below(&random, RUNS);
        for (uint32_t i = 0; i < lengths[run]; i++)
            REQUIRE(((uint32_t *)records.items)[firsts[run] + i] == run, "runs overlap");
        if (lengths[run]) crm_store_give(&records, firsts[run], lengths[run]);
        lengths[run] = 1 + random_below(&random, 100);
        REQUIRE(crm_store_reserve(&records, &memory, 1, lengths[run]), "out of memory");
        firsts[run] = crm_store_take(&records, lengths[run]);
        for (uint32_t i = 0; i < lengths[run]; i++) ((uint32_t *)records.items)[firsts[run] + i] = run;
    }
    REQUIRE(records.count < 4 * RUNS * 100, "it grew to %u items", records.count);
    crm_store_release(&records, &memory);
}
END_TEST

START_TEST(a_slot_retires_before_its_generation_wraps) {
    heap memory = new_heap();
    store records = crm_store_make(2 * sizeof(uint32_t), 1);
    REQUIRE(crm_store_reserve(&records, &memory, 2, 1), "out of memory");
    uint32_t slot = slot_take(&records);
    uint64_t first = handle_id(7, slot, slot_generation(&records, slot));
    ((uint32_t *)store_edit(&records, slot))[1] = (1U << HANDLE_GENERATION_BITS) - 1;
    uint64_t last = handle_id(7, slot, slot_generation(&records, slot));
    REQUIRE(last < (uint64_t)1 << 53 && handle_index(&records, 7, last) == slot, "the last handle is wrong");
    slot_give(&records, slot);
    REQUIRE(slot_take(&records) != slot, "the slot was used again");
    REQUIRE(handle_index(&records, 7, first) == NO_INDEX && handle_index(&records, 7, last) == NO_INDEX,
            "a stale handle works");
    crm_store_release(&records, &memory);
}
END_TEST

START_TEST(a_map_and_its_copies_agree_with_an_array) {
    enum { KEYS = 700 };
    heap memory = new_heap();
    index_map map = {0};
    index_map copy = {0};
    random_source random = {2};
    uint32_t values[KEYS];
    for (uint32_t key = 0; key < KEYS; key++) values[key] = NO_INDEX;
    REQUIRE(crm_map_reserve(&copy, &memory, 100), "out of memory");
    for (uint32_t round = 0; round < 20000; round++) {
        uint32_t key = random_below(&random, KEYS);
        if (values[key] != NO_INDEX && random_below(&random, 2)) {
            crm_map_remove(&map, unordered_key(key, key % 5));
            values[key] = NO_INDEX;
        } else {
            REQUIRE(crm_map_reserve(&map, &memory, map.count + 1), "out of memory");
            map_set(&map, unordered_key(key % 5, key), values[key] = round);
        }
        if (round % 50) continue;
        REQUIRE(crm_map_reserve_copy(&copy, &memory, &map), "out of memory");
        crm_map_copy(&copy, &map);
        uint64_t keys[KEYS];
        uint32_t found[KEYS];
        for (key = 0; key < KEYS; key++) keys[key] = unordered_key(key, key % 5);
        crm_map_get_all(&copy, keys, KEYS, found);
        for (key = 0; key < KEYS; key++)
            REQUIRE(map_get(&copy, keys[key]) == values[key] && found[key] == values[key], "key %u", key);
    }
    crm_map_release(&map, &memory);
    crm_map_release(&copy, &memory);
}
END_TEST

START_TEST(equal_values_are_kept_once_until_their_last_user_goes) {
    heap memory = new_heap();
    intern_table table = crm_intern_make(sizeof(uint64_t), 1);
    uint32_t indices[30];
    for (uint64_t i = 0; i < 30; i++) {
        uint64_t value = i % 3;
        REQUIRE(crm_intern_reserve(&table, &memory, 1), "out of memory");
        indices[i] = crm_intern_add(&table, &value);
    }
    for (uint64_t i = 0; i < 30; i++) {
        REQUIRE(table.records.used == (i < 27 ? 3 : 30 - i), "%u values are kept", table.records.used);
        REQUIRE(*(const uint64_t *)intern_value(&table, indices[i], sizeof i) == i % 3, "a value changed");
        crm_intern_drop(&table, indices[i]);
    }
    crm_intern_release(&table, &memory);
}
END_TEST

static int compare_keys(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

START_TEST(keys_bunched_at_every_scale_are_sorted) {
    enum { COUNT = 20000 };
    random_source random = {4};
    uint64_t *keys = malloc(3 * sizeof *keys * COUNT);
    uint64_t *expected = keys + COUNT;
    for (uint32_t i = 0; i < COUNT; i++) {
        uint64_t bits = random_bits(&random);
        keys[i] = expected[i] = i % 100 ? bits >> random_below(&random, 64) : UINT64_MAX;
    }
    qsort(expected, COUNT, sizeof *expected, compare_keys);
    crm_sort_keys(keys, expected + COUNT, COUNT);
    for (uint32_t i = 0; i < COUNT; i++) REQUIRE(keys[i] == expected[i], "key %u", i);
    free(keys);
}
END_TEST

START_TEST(the_sort_and_the_queue_agree_with_qsort) {
    enum { MOST = 300 };
    random_source random = {3};
    for (uint32_t count = 0; count <= MOST; count++) {
        uint64_t keys[MOST];
        uint64_t spare[MOST];
        uint64_t expected[MOST];
        uint64_t queued[MOST];
        key_array queue = {queued, 0, MOST};
        uint64_t mask = random_bits(&random);
        const uint64_t sieve = random_bits(&random);
        mask &= sieve >> random_below(&random, 64);
        for (uint32_t i = 0; i < count; i++) {
            keys[i] = expected[i] = random_bits(&random) & mask;
            crm_queue_push(&queue, keys[i]);
        }
        qsort(expected, count, sizeof *expected, compare_keys);
        crm_sort_keys(keys, spare, count);
        for (uint32_t i = 0; i < count; i++)
            REQUIRE(keys[i] == expected[i] && crm_queue_pop(&queue) == expected[i], "key %u of %u", i, count);
        uint32_t kept = crm_drop_repeats(keys, count);
        for (uint32_t i = count; i-- > 0;)
            if (!i || expected[i] != expected[i - 1]) REQUIRE(kept && keys[--kept] == expected[i], "a key is dropped");
        REQUIRE(!kept, "a repeat is kept");
    }
}
END_TEST

TEST_PROGRAM(keys_bunched_at_every_scale_are_sorted,
             stores_made_millions_of_authors_apart_do_not_mistake_each_others_pages,
             a_copy_of_a_store_skips_the_pages_that_have_not_changed, runs_of_a_store_never_overlap_and_are_reused,
             a_slot_retires_before_its_generation_wraps, a_map_and_its_copies_agree_with_an_array,
             equal_values_are_kept_once_until_their_last_user_goes, the_sort_and_the_queue_agree_with_qsort)
