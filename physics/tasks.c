// Sharing a loop of the step among threads.
#include "physics/step.h"

static void run_task(void *context, uint32_t task) {
    const task_split *split = context;
    uint32_t begin = split->begin + task * split->size;
    split->work(split->now, split->context, begin, min_index(begin + split->size, split->end));
}

void crm_split_work(task_split split) {
    uint32_t count = split.end - split.begin;
    if (split.now->world->pool && count > 2 * split.size)
        crm_pool_for(split.now->world->pool, (count + split.size - 1) / split.size, run_task, &split);
    else if (count)
        split.work(split.now, split.context, split.begin, split.end);
}
