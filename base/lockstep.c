#include "base/lockstep.h"

#include "base/thread.h"

// Counts of loops, for the items with one number. Others watch `finished`, but seldom look at `begun`.
typedef struct item_progress {
    padded_word begun, finished;
} item_progress;

typedef struct lockstep {
    item_progress items[MOST_IN_LOCKSTEP];
    uint32_t width;
    lockstep_script *script;
    const void *context;
} lockstep;

struct marcher {
    item_progress *items;
    uint32_t width, item;
    uint32_t loop;
    uint32_t absent; // a bit for each item that it took over in the last loop
};

// False if another thread has.
static bool run_item(const marcher *own, uint32_t item, pool_task *task, void *context) {
    item_progress *progress = &own->items[item];
    if (shared_load32(&progress->begun.value) != own->loop ||
        !shared_replace32(&progress->begun.value, own->loop, own->loop + 1))
        return false;
    task(context, item);
    shared_store32(&progress->finished.value, own->loop + 1);
    return true;
}

static bool is_finished(const marcher *own, uint32_t item) {
    return shared_load32(&own->items[item].finished.value) > own->loop;
}

void crm_march(marcher *own, pool_task *task, void *context) {
    run_item(own, own->item, task, context);
    uint32_t taken = 0;
    uint32_t pauses = 0;
    for (uint32_t i = 1; i < own->width; i++) {
        const uint32_t item = (own->item + i) % own->width;
        while (!(own->absent >> item & 1) && pauses < PAUSES_BEFORE_TAKING_OVER && !is_finished(own, item))
            wait_a_moment(&pauses);
        if (!is_finished(own, item) && run_item(own, item, task, context)) taken |= 1U << item;
    }
    for (uint32_t item = 0; item < own->width; item++)
        while (!is_finished(own, item)) wait_a_moment(&pauses);
    own->absent = taken;
    own->loop++;
}

static void run_script(void *context, uint32_t item) {
    lockstep *team = context;
    marcher own = {.items = team->items, .width = team->width, .item = item};
    team->script(team->context, &own);
}

void crm_lockstep(task_pool *pool, uint32_t width, lockstep_script *script, const void *context) {
    lockstep team;
    team.width = width;
    team.script = script;
    team.context = context;
    for (uint32_t i = 0; i < width; i++) team.items[i].begun.value = team.items[i].finished.value = 0;
    crm_pool_for(pool, width, run_script, &team);
}
