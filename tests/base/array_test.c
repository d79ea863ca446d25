#include "base/array.h"
#include "tests/support/suite.h"

static index_array count_up_to(heap *memory, uint32_t count) {
    index_array array = {0};
    for (uint32_t i = 0; i < count; i++) REQUIRE(array_append(memory, &array, i), "out of memory");
    return array;
}

static void require_counts_up_to(const index_array *array, uint32_t count) {
    ck_assert_uint_eq(array->count, count);
    for (uint32_t i = 0; i < count; i++) REQUIRE(array->items[i] == i, "item %u is %u", i, array->items[i]);
}

START_TEST(growth_keeps_the_items_aligned_and_allocates_seldom) {
    heap memory = crm_heap_make((carom_allocator){0});
    index_array array = count_up_to(&memory, 100000);
    require_counts_up_to(&array, 100000);
    ck_assert_uint_eq((uintptr_t)array.items % HEAP_ALIGNMENT, 0);
    ck_assert_uint_le(memory.allocations, 23); // 16 * 1.5^22 > 100,000
    array_release(&memory, &array);
    ck_assert(memory.bytes == 0 && array.capacity == 0);
}
END_TEST

START_TEST(tight_growth_wastes_at_most_an_eighth) {
    heap memory = crm_heap_make((carom_allocator){0});
    index_array array = {0};
    for (uint32_t total = 100000; total < 400000; total += 1000) {
        ck_assert(array_reserve_tight(&memory, &array, total));
        ck_assert(array.capacity >= total && array.capacity <= total + total / 8);
    }
    array_release(&memory, &array);
}
END_TEST

static void *refuse(void *context, size_t size, size_t alignment) {
    (void)context, (void)size, (void)alignment;
    return NULL;
}

START_TEST(growth_that_fails_changes_nothing) {
    heap memory = crm_heap_make((carom_allocator){0});
    index_array array = count_up_to(&memory, 100);
    heap exhausted = memory;
    exhausted.allocator.allocate = refuse;
    ck_assert(!array_reserve(&exhausted, &array, 1000));
    uint32_t too_many = NO_INDEX;
    ck_assert(!array_reserve(&memory, &array, too_many));
    ck_assert_ptr_null(crm_heap_allocate(&memory, SIZE_MAX));
    ck_assert_uint_eq(exhausted.bytes, memory.bytes);
    require_counts_up_to(&array, 100);
    array_release(&memory, &array);
}
END_TEST

START_TEST(a_copy_replaces_the_items_without_allocating) {
    heap memory = crm_heap_make((carom_allocator){0});
    index_array source = count_up_to(&memory, 50), target = {0};
    ck_assert(array_reserve(&memory, &target, 50) && array_append(&memory, &target, 7));
    uint64_t allocations = memory.allocations;
    array_copy(&target, &source);
    ck_assert_uint_eq(memory.allocations, allocations);
    array_release(&memory, &source);
    require_counts_up_to(&target, 50);
    array_release(&memory, &target);
}
END_TEST

TEST_PROGRAM(growth_keeps_the_items_aligned_and_allocates_seldom, tight_growth_wastes_at_most_an_eighth,
             growth_that_fails_changes_nothing, a_copy_replaces_the_items_without_allocating)
