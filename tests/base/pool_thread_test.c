#include "base/atomic.h"
#include "base/compiler.h"
#include "base/lockstep.h"
#include "base/thread.h"
#include "tests/support/suite.h"

#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>

enum { MOST_THREADS = 8, MOST_ITEMS = 70, LOOPS = 300 };

typedef struct hook_call {
    void (*job)(void *data, int32_t index);
    void *data;
    int32_t index;
} hook_call;

static void *run_job(void *argument) {
    const hook_call *call = argument;
    call->job(call->data, call->index);
    return NULL;
}

static void parallel_hook(void *context, void (*job)(void *data, int32_t index), void *data, int32_t count) {
    (void)context;
    pthread_t threads[MOST_THREADS];
    hook_call calls[MOST_THREADS];
    for (int32_t i = 0; i < count; i++) {
        calls[i] = (hook_call){job, data, i};
        REQUIRE(pthread_create(&threads[i], NULL, run_job, &calls[i]) == 0, "a thread did not start");
    }
    for (int32_t i = 0; i < count; i++) pthread_join(threads[i], NULL);
}

static void backwards_hook(void *context, void (*job)(void *data, int32_t index), void *data, int32_t count) {
    (void)context;
    while (count--) job(data, count);
}

static void idle_hook(void *context, void (*job)(void *data, int32_t index), void *data, int32_t count) {
    (void)context, (void)job, (void)data, (void)count;
}

typedef struct tally {
    task_pool *pool;
    uint32_t visits[MOST_ITEMS];
    shared_counter total;
    uint32_t leads, mistakes;
} tally;

static void with_pool(tally *counts, uint32_t threads, pool_hook *hook, uint32_t leads, void (*lead)(void *context)) {
    heap memory = crm_heap_make((carom_allocator){0});
    *counts = (tally){.pool = crm_pool_create(&memory, threads, hook, NULL)};
    ck_assert_uint_eq(crm_pool_thread_count(counts->pool), threads);
    for (uint32_t i = 0; i < leads; i++) crm_pool_lead(counts->pool, lead, counts);
    crm_pool_destroy(counts->pool, &memory);
    ck_assert_uint_eq(memory.bytes, 0);
}

static void visit(void *context, uint32_t item) {
    tally *counts = context;
    counts->visits[item]++;
    crm_counter_add(&counts->total, 1);
}

static void run_loops_of_every_length(void *context) {
    tally *counts = context;
    counts->leads++;
    for (uint32_t loop = 0; loop < LOOPS; loop++) {
        uint32_t count = loop % MOST_ITEMS;
        crm_pool_for(counts->pool, count, visit, counts);
        counts->mistakes += counts->total.value != count;
        counts->total.value = 0;
        for (uint32_t i = 0; i < MOST_ITEMS; i++) {
            counts->mistakes += counts->visits[i] != (i < count);
            counts->visits[i] = 0;
        }
    }
}

static void require_every_item_once(pool_hook *hook) {
    enum { LEADS = 10 };
    for (uint32_t threads = 1; threads <= MOST_THREADS; threads++) {
        tally counts;
        with_pool(&counts, threads, hook, LEADS, run_loops_of_every_length);
        ck_assert_uint_eq(counts.leads, LEADS);
        ck_assert_uint_eq(counts.mistakes, 0);
    }
}

START_TEST(built_in_threads_run_every_item_once) { require_every_item_once(NULL); }
END_TEST

START_TEST(a_job_system_runs_every_item_once) { require_every_item_once(parallel_hook); }
END_TEST

START_TEST(a_job_system_may_run_its_jobs_one_after_another) { require_every_item_once(backwards_hook); }
END_TEST

START_TEST(a_job_system_that_runs_nothing_does_not_lose_the_lead) { require_every_item_once(idle_hook); }
END_TEST

// The counts are plain words, so that ThreadSanitizer sees two threads in one seat.
static void count_by_seat(void *context, uint32_t item, uint32_t seat) {
    (void)item;
    tally *counts = context;
    counts->visits[seat]++;
}

static void run_seated_loops(void *context) {
    tally *counts = context;
    for (uint32_t loop = 0; loop < LOOPS; loop++) crm_pool_for_seated(counts->pool, MOST_ITEMS, count_by_seat, counts);
}

START_TEST(each_thread_has_a_seat_of_its_own) {
    pool_hook *const hooks[] = {NULL, parallel_hook, backwards_hook};
    for (size_t hook = 0; hook < COUNT_OF(hooks); hook++) {
        for (uint32_t threads = 1; threads <= MOST_THREADS; threads++) {
            tally counts;
            with_pool(&counts, threads, hooks[hook], 1, run_seated_loops);
            uint32_t total = 0;
            for (uint32_t seat = 0; seat < threads; seat++) total += counts.visits[seat];
            ck_assert_uint_eq(total, (uintmax_t)LOOPS * MOST_ITEMS);
        }
    }
}
END_TEST

// Plain words, so that ThreadSanitizer sees any loop that starts too soon.
typedef struct relay {
    uint32_t width;
    uint32_t counts[2][MOST_IN_LOCKSTEP]; // each loop reads one row and writes the other
} relay;

typedef struct relay_leg {
    relay *race;
    uint32_t loop;
} relay_leg;

static void pass_on_the_least(void *context, uint32_t item) {
    const relay_leg *leg = context;
    const uint32_t *before = leg->race->counts[leg->loop % 2];
    uint32_t least = before[0];
    for (uint32_t i = 1; i < leg->race->width; i++) least = before[i] < least ? before[i] : least;
    uint32_t *own = &leg->race->counts[1 - leg->loop % 2][item];
    *own = *own > least ? 0 : least + 1; // a second run would spoil it
}

static void run_relay(const void *context, marcher *own) {
    for (relay_leg leg = *(const relay_leg *)context; leg.loop < LOOPS; leg.loop++)
        crm_march(own, pass_on_the_least, &leg);
}

static void hold_relays(void *context) {
    tally *counts = context;
    for (uint32_t width = 1; width <= MOST_IN_LOCKSTEP; width += 3) {
        relay race = {.width = width};
        crm_lockstep(counts->pool, width, run_relay, &(relay_leg){&race, 0});
        for (uint32_t i = 0; i < width; i++) counts->mistakes += race.counts[LOOPS % 2][i] != LOOPS;
    }
}

START_TEST(a_loop_in_lockstep_runs_each_item_once_and_after_the_loop_before) {
    pool_hook *hooks[] = {NULL, parallel_hook, backwards_hook};
    for (size_t i = 0; i < COUNT_OF(hooks); i++) {
        for (uint32_t threads = 1; threads <= MOST_THREADS; threads *= 2) {
            tally counts;
            with_pool(&counts, threads, hooks[i], 3, hold_relays);
            ck_assert_uint_eq(counts.mistakes, 0);
        }
    }
}
END_TEST

static void note_order(void *context, uint32_t item) {
    tally *counts = context;
    counts->mistakes += item != counts->total.value++;
}

START_TEST(a_loop_outside_a_lead_runs_in_order) {
    heap memory = crm_heap_make((carom_allocator){0});
    task_pool *pools[] = {NULL, crm_pool_create(&memory, 4, NULL, NULL)};
    for (size_t i = 0; i < 2; i++) {
        tally counts = {0};
        crm_pool_for(pools[i], 1000, note_order, &counts);
        ck_assert_uint_eq(counts.total.value, 1000);
        ck_assert_uint_eq(counts.mistakes, 0);
        crm_pool_destroy(pools[i], &memory);
    }
}
END_TEST

// Returns only once a second thread is in here too.
static void meet_and_note_rounding(void *context, uint32_t item) {
    tally *counts = context;
    crm_counter_add(&counts->total, 1);
    while (shared_load32(&counts->total.value) < 2) crm_thread_yield();
    volatile float tiny = 1e-10F;
    counts->visits[item] += 1 + tiny == 1;
}

static void hold_a_meeting(void *context) {
    tally *counts = context;
    counts->total.value = 0;
    crm_pool_for(counts->pool, 2, meet_and_note_rounding, counts);
}

START_TEST(helpers_join_every_lead_and_round_to_nearest_whatever_the_host_set) {
    enum { LEADS = 20 };
    pool_hook *hooks[] = {NULL, parallel_hook};
    // On one core a job system's spare jobs leave rather than wait.
    size_t hook_count = crm_core_count() > 1 ? COUNT_OF(hooks) : 1;
    fesetround(FE_UPWARD);
    for (size_t i = 0; i < hook_count; i++) {
        tally counts;
        with_pool(&counts, 2, hooks[i], LEADS, hold_a_meeting);
        ck_assert_uint_eq(counts.visits[0], LEADS);
        ck_assert_uint_eq(counts.visits[1], LEADS);
    }
    volatile float tiny = 1e-10F;
    ck_assert(1 + tiny > 1);
    fesetround(FE_TONEAREST);
}
END_TEST

static void *allocate_from_budget(void *context, size_t size, size_t alignment) {
    int *budget = context;
    return (*budget)-- > 0 ? aligned_alloc(alignment, size) : NULL;
}

static void release_block(void *context, void *block, size_t size) {
    (void)context, (void)size;
    free(block);
}

START_TEST(a_pool_that_runs_out_of_memory_leaks_nothing) {
    bool created = false;
    for (int allowed = 0; !created; allowed++) {
        int budget = allowed;
        heap memory = crm_heap_make((carom_allocator){allocate_from_budget, release_block, &budget});
        task_pool *pool = crm_pool_create(&memory, 3, NULL, NULL);
        created = pool != NULL;
        ck_assert(created == (budget >= 0));
        crm_pool_destroy(pool, &memory);
        ck_assert_uint_eq(memory.bytes, 0);
    }
}
END_TEST

TEST_PROGRAM(a_loop_in_lockstep_runs_each_item_once_and_after_the_loop_before, built_in_threads_run_every_item_once,
             a_job_system_runs_every_item_once, a_job_system_may_run_its_jobs_one_after_another,
             a_job_system_that_runs_nothing_does_not_lose_the_lead, a_loop_outside_a_lead_runs_in_order,
             each_thread_has_a_seat_of_its_own, helpers_join_every_lead_and_round_to_nearest_whatever_the_host_set,
             a_pool_that_runs_out_of_memory_leaks_nothing)
