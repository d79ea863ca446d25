// The leader deals a loop's items into one share per thread, and the loop is over when every item has been reported
// done. No helper has to take part, or even notice, so nothing ever waits for a thread that holds no item.
#include "base/pool.h"

#include "base/float_mode.h"
#include "base/thread.h"

enum {
    // After a lead, a built-in helper yields this many times before it sleeps: enough to span back-to-back steps.
    YIELDS_BEFORE_SLEEPING = 256,
};

// One of its two tasks is NULL.
typedef struct pool_loop {
    pool_task *task;
    seated_task *seated;
    void *context;
} pool_loop;

typedef union share {
    struct {
        volatile uint64_t range; // the unclaimed items: the first in the low half, the end in the high half
        pool_loop loop;          // only a thread that holds one of the share's items may read it
    };
    char padding[SHARING_DISTANCE];
} share;

struct task_pool {
    padded_word helped;   // items that helpers have finished, ever; it wraps around
    padded_word on_duty;  // whether helpers should stand by
    padded_word arrivals; // the game's jobs that have started during this lead
    share *shares;        // one for each seat; the leader's is seat 0
    uint32_t thread_count, share_capacity, core_count;
    thread_crew *crew; // NULL with a hook
    pool_hook *hook;
    void *hook_context;
    void (*lead)(void *context); // NULL outside a lead
    void *lead_context;
    double (*clock)(void *context); // or NULL
    void *clock_context;
    double parallel_seconds;
    bool attended; // some helper took part in the last loop
};

static uint64_t make_range(uint32_t first, uint32_t end) { return (uint64_t)end << 32 | first; }
static bool has_items(const share *part) {
    uint64_t range = shared_load64(&part->range);
    return (uint32_t)range != range >> 32;
}

static void run_item(const pool_loop *loop, uint32_t item, uint32_t seat) {
    if (loop->task)
        loop->task(loop->context, item);
    else
        loop->seated(loop->context, item, seat);
}

// Runs items until a share is empty and returns how many. The owner takes from the front and others from the back,
// so each item tends to stay with one thread from loop to loop.
static uint32_t drain(task_pool *pool, uint32_t from, uint32_t seat) {
    share *part = &pool->shares[from];
    const bool owner = from == seat;
    uint32_t done = 0;
    for (;;) {
        uint64_t range = shared_load64(&part->range);
        uint32_t first = (uint32_t)range, end = (uint32_t)(range >> 32);
        if (first == end) return done;
        // If a later loop has dealt the same range meanwhile, this is simply a claim on that loop.
        if (!shared_replace64(&part->range, range, owner ? make_range(first + 1, end) : make_range(first, end - 1)))
            continue;
        run_item(&part->loop, owner ? first : end - 1, seat);
        done++;
    }
}

// One pass over the shares, starting with the helper's own. False when it found nothing to do.
static bool help_once(task_pool *pool, uint32_t seat) {
    bool worked = false;
    for (uint32_t i = 0; i < pool->thread_count; i++) {
        // A new loop has begun if the helper's own share is full again.
        if (i > 0 && has_items(&pool->shares[seat])) return true;
        uint32_t done = drain(pool, (seat + i) % pool->thread_count, seat);
        if (done) shared_add32(&pool->helped.value, done);
        worked = worked || done;
        // With one item each there is nothing to even out, and a look at another's share would cost it a cache line.
        if (i == 0 && done == 1) break;
    }
    return worked;
}

// Watches only the helper's own share, which keeps the other threads' cache lines to themselves.
static bool await_items(const share *own) {
    for (int i = 0; i < PAUSES_BEFORE_YIELDING; i++) {
        if (has_items(own)) return true;
        spin_pause();
    }
    return false;
}

// Works and waits until the lead is over and `linger` more yields have passed.
static void help(task_pool *pool, uint32_t seat, uint32_t linger) {
    uint64_t host_mode = crm_float_mode_enter();
    // A thread with no core of its own would wait at the cost of one that has work, so it leaves when it is idle.
    bool may_wait = seat < pool->core_count;
    for (uint32_t idle = 0; idle <= linger;) {
        if (help_once(pool, seat)) {
            while (await_items(&pool->shares[seat])) help_once(pool, seat);
        }
        if (!may_wait) break;
        crm_thread_yield();
        idle = shared_load32(&pool->on_duty.value) ? 0 : idle + 1;
    }
    crm_float_mode_leave(host_mode);
}

static void run_lead(void (*lead)(void *context), void *context) {
    uint64_t host_mode = crm_float_mode_enter();
    lead(context);
    crm_float_mode_leave(host_mode);
}

static void crew_work(void *pool, uint32_t index) { help(pool, index + 1, YIELDS_BEFORE_SLEEPING); }

// Seats go by order of arrival rather than by index, so that the first job never waits for one that has not started.
static void hook_job(void *data, int32_t index) {
    (void)index;
    task_pool *pool = data;
    uint32_t seat = shared_add32(&pool->arrivals.value, 1);
    if (seat == 0) {
        run_lead(pool->lead, pool->lead_context);
        shared_store32(&pool->on_duty.value, false);
    } else if (seat < pool->thread_count && shared_load32(&pool->on_duty.value)) {
        help(pool, seat, 0);
    }
}

task_pool *crm_pool_create(heap *memory, uint32_t thread_count, pool_hook *hook, void *hook_context) {
    task_pool *pool = crm_heap_allocate(memory, sizeof *pool);
    if (!pool) return NULL;
    if (thread_count == 0) thread_count = 1;
    *pool = (task_pool){.shares = crm_heap_allocate(memory, thread_count * sizeof(share)),
                        .thread_count = thread_count,
                        .share_capacity = thread_count,
                        .core_count = crm_core_count(),
                        .hook = hook,
                        .hook_context = hook_context};
    if (pool->shares && !hook) pool->crew = crm_crew_create(memory, thread_count - 1, crew_work, pool);
    if (!pool->shares || (!hook && !pool->crew)) {
        crm_pool_destroy(pool, memory);
        return NULL;
    }
    if (pool->crew) pool->thread_count = 1 + crm_crew_size(pool->crew);
    for (uint32_t i = 0; i < thread_count; i++) pool->shares[i].range = 0;
    return pool;
}

void crm_pool_destroy(task_pool *pool, heap *memory) {
    if (!pool) return;
    if (pool->crew) crm_crew_destroy(pool->crew, memory);
    crm_heap_release(memory, pool->shares, pool->share_capacity * sizeof(share));
    crm_heap_release(memory, pool, sizeof *pool);
}

uint32_t crm_pool_thread_count(const task_pool *pool) { return pool ? pool->thread_count : 1; }

void crm_pool_lead(task_pool *pool, void (*lead)(void *context), void *context) {
    if (crm_pool_thread_count(pool) == 1) {
        run_lead(lead, context);
        return;
    }
    pool->lead = lead;
    pool->lead_context = context;
    shared_store32(&pool->arrivals.value, 0);
    if (pool->hook) {
        shared_store32(&pool->on_duty.value, true);
        pool->hook(pool->hook_context, hook_job, pool, (int32_t)pool->thread_count);
    }
    // With the built-in crew the caller leads; it also does if a faulty hook ran no job.
    if (shared_load32(&pool->arrivals.value) == 0) run_lead(lead, context);
    shared_store32(&pool->on_duty.value, false);
    pool->lead = NULL;
}

static void deal(task_pool *pool, uint32_t seats, uint32_t count, pool_loop loop) {
    uint32_t each = count / seats, extra = count % seats, first = 0;
    for (uint32_t seat = 0; seat < seats; seat++) {
        uint32_t end = first + each + (seat < extra);
        share *part = &pool->shares[seat];
        part->loop = loop;
        shared_store64(&part->range, make_range(first, end));
        first = end;
    }
}

static void await_helpers(const task_pool *pool, uint32_t helped) {
    for (uint32_t pauses = 0; shared_load32(&pool->helped.value) != helped;) wait_a_moment(&pauses);
}

static void share_out(task_pool *pool, uint32_t count, pool_loop loop) {
    uint32_t helped_before = shared_load32(&pool->helped.value);
    uint32_t seats = count < pool->thread_count ? count : pool->thread_count;
    deal(pool, seats, count, loop);
    // The built-in crew is woken by a lead's first loop, so a lead without one costs it nothing.
    if (!shared_load32(&pool->on_duty.value)) {
        shared_store32(&pool->on_duty.value, true);
        crm_crew_wake(pool->crew);
    }
    uint32_t done = drain(pool, 0, 0);
    uint32_t patience = pool->attended && count == seats ? PAUSES_BEFORE_TAKING_OVER : 0;
    for (; patience && shared_load32(&pool->helped.value) != helped_before + (count - done); patience--) spin_pause();
    for (uint32_t seat = 1; seat < seats && !patience; seat++) done += drain(pool, seat, 0);
    await_helpers(pool, helped_before + (count - done));
    pool->attended = done < count;
}

FORCE_INLINE void run_loop(task_pool *pool, uint32_t count, pool_loop loop) {
    if (count < 2 || !pool || !pool->lead) {
        for (uint32_t i = 0; i < count; i++) run_item(&loop, i, 0);
        return;
    }
    double start = pool->clock ? pool->clock(pool->clock_context) : 0;
    share_out(pool, count, loop);
    if (pool->clock) pool->parallel_seconds += pool->clock(pool->clock_context) - start;
}

void crm_pool_for(task_pool *pool, uint32_t count, pool_task *task, void *context) {
    run_loop(pool, count, (pool_loop){.task = task, .context = context});
}

void crm_pool_for_seated(task_pool *pool, uint32_t count, seated_task *task, void *context) {
    run_loop(pool, count, (pool_loop){.seated = task, .context = context});
}

void crm_pool_set_clock(task_pool *pool, double (*clock)(void *context), void *context) {
    if (!pool) return;
    pool->clock = clock;
    pool->clock_context = context;
}

double crm_pool_take_parallel_seconds(task_pool *pool) {
    if (!pool) return 0;
    double seconds = pool->parallel_seconds;
    pool->parallel_seconds = 0;
    return seconds;
}

uint32_t crm_counter_add(shared_counter *counter, uint32_t amount) { return shared_add32(&counter->value, amount); }
