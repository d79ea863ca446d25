// Runs the loops of a step on several threads: its own, or those of the game's job system.
#pragma once
#include "base/atomic.h"
#include "base/heap.h"

typedef struct task_pool task_pool;

// The game's job system: calls job(data, i) for each i below count, on any threads and in any order, even one after
// another, and returns when all have returned.
typedef void pool_hook(void *context, void (*job)(void *data, int32_t index), void *data, int32_t count);

// One item of a loop. Which thread runs it must not affect what it computes.
typedef void pool_task(void *context, uint32_t item);

// A pool for `thread_count` threads, the caller's included. With a hook it starts none of its own; without one it
// makes do with as many as will start. NULL when memory runs out. Everywhere below, a NULL pool means one thread.
task_pool *crm_pool_create(heap *memory, uint32_t thread_count, pool_hook *hook, void *hook_context);
void crm_pool_destroy(task_pool *pool, heap *memory);
uint32_t crm_pool_thread_count(const task_pool *pool);

// Calls lead(context) once, with the other threads standing by for its loops, and returns when it has. Every thread
// runs in the IEEE default floating-point mode.
void crm_pool_lead(task_pool *pool, void (*lead)(void *context), void *context);

// Runs task(context, i) for each i below count and returns when all are done. Outside crm_pool_lead it runs them in
// order on the calling thread. Each thread starts on the same share of the items every time, which keeps data in its
// cache, and then takes from the others, so a thread that is late or descheduled between items holds nobody up.
// A task does not call this.
void crm_pool_for(task_pool *pool, uint32_t count, pool_task *task, void *context);

// The same for a task that needs working memory of its own. No two threads have the same seat, which is below the
// thread count.
typedef void seated_task(void *context, uint32_t item, uint32_t seat);
void crm_pool_for_seated(task_pool *pool, uint32_t count, seated_task *task, void *context);

// With a clock, the pool times the loops that it shares out. Taking the sum sets it back to zero.
void crm_pool_set_clock(task_pool *pool, double (*clock)(void *context), void *context);
double crm_pool_take_parallel_seconds(task_pool *pool);

// A counter that tasks may add to together.
typedef struct shared_counter {
    volatile uint32_t value;
} shared_counter;

// Returns the value before the addition.
uint32_t crm_counter_add(shared_counter *counter, uint32_t amount);

// A flag that tasks may raise together.
typedef struct shared_flag {
    volatile uint32_t value;
} shared_flag;

// Only the first to raise it takes its cache line from the other threads.
static inline void raise_flag(shared_flag *flag) {
    if (!shared_load32(&flag->value)) shared_store32(&flag->value, true);
}
