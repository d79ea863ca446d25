// All that the library asks of the operating system: a crew of threads that sleep until they are woken.
#pragma once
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
