// Many short loops in a row, with the least that can pass between threads. Every thread runs the same script, and so
// needs no word of what comes next; it only waits for the others to finish each loop. As in the pool, a thread that is
// late or descheduled between loops holds nobody up.
#pragma once
#include "base/pool.h"

enum { MOST_IN_LOCKSTEP = 16 };

// One thread's run of a script.
typedef struct marcher marcher;

// What it reads outside its loops must not change while it runs.
typedef void lockstep_script(const void *context, marcher *own);

// Runs a script whose loops all have `width` items, which is at most MOST_IN_LOCKSTEP.
void crm_lockstep(task_pool *pool, uint32_t width, lockstep_script *script, const void *context);

// Returns when task(context, i) has been run, once and by any thread, for each i below the width.
void crm_march(marcher *own, pool_task *task, void *context);
