// All that the library asks of the operating system: a crew of threads that sleep until they are woken.
#pragma once
#include "base/atomic.h"
#include "base/heap.h"

typedef struct thread_crew thread_crew;

// Starts as many of `count` threads as it can, which is none in a build without threads. After a wake-up, each calls
// work(context, its index). NULL when memory runs out.
thread_crew *crm_crew_create(heap *memory, uint32_t count, void (*work)(void *context, uint32_t index), void *context);
// Waits for calls to `work` to return.
void crm_crew_destroy(thread_crew *crew, heap *memory);
uint32_t crm_crew_size(const thread_crew *crew);
// Returns at once. A thread that is still at work makes one more call when it is done.
void crm_crew_wake(thread_crew *crew);

// Offers this thread's core to another.
void crm_thread_yield(void);
// How many threads of this process can run at once.
uint32_t crm_core_count(void);

enum {
    // A thread gives another about this many pauses to start on its own work, whose data is in its cache.
    PAUSES_BEFORE_TAKING_OVER = 128,
    // A wait pauses this many times, some microseconds in all, before it starts to offer its core to others.
    PAUSES_BEFORE_YIELDING = 256,
};

// One round of a wait that has paused `*pauses` times so far.
static inline void wait_a_moment(uint32_t *pauses) {
    if (*pauses >= PAUSES_BEFORE_YIELDING) {
        crm_thread_yield();
        return;
    }
    spin_pause();
    ++*pauses;
}
