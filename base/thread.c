#define _GNU_SOURCE // for sched_getaffinity, and for POSIX under strict C11
#include "base/thread.h"

#if defined(CRM_NO_THREADS)

struct thread_crew {
    uint32_t size;
};

thread_crew *crm_crew_create(heap *memory, uint32_t count, void (*work)(void *context, uint32_t index), void *context) {
    (void)count, (void)work, (void)context;
    thread_crew *crew = crm_heap_allocate(memory, sizeof *crew);
    if (crew) crew->size = 0;
    return crew;
}
void crm_crew_destroy(thread_crew *crew, heap *memory) { crm_heap_release(memory, crew, sizeof *crew); }
void crm_crew_wake(thread_crew *crew) { (void)crew; }
void crm_thread_yield(void) {}
uint32_t crm_core_count(void) { return 1; }

#else

typedef struct crew_member crew_member;
static void serve(crew_member *member);

// Each system supplies threads that run `serve`, and a monitor: a lock with one condition to wait on.
#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>

typedef uintptr_t system_thread;
typedef struct monitor {
    SRWLOCK lock;
    CONDITION_VARIABLE changed;
} monitor;

static bool monitor_open(monitor *gate) {
    InitializeSRWLock(&gate->lock);
    InitializeConditionVariable(&gate->changed);
    return true;
}
static void monitor_close(monitor *gate) { (void)gate; }
static void monitor_lock(monitor *gate) { AcquireSRWLockExclusive(&gate->lock); }
static void monitor_unlock(monitor *gate) { ReleaseSRWLockExclusive(&gate->lock); }
static void monitor_wait(monitor *gate) { SleepConditionVariableSRW(&gate->changed, &gate->lock, INFINITE, 0); }
static void monitor_notify(monitor *gate) { WakeAllConditionVariable(&gate->changed); }

static unsigned __stdcall thread_main(void *member) {
    serve(member);
    return 0;
}
static bool thread_start(system_thread *thread, crew_member *member) {
    *thread = _beginthreadex(NULL, 0, thread_main, member, 0, NULL);
    return *thread != 0;
}
static void thread_join(system_thread thread) {
    WaitForSingleObject((HANDLE)thread, INFINITE);
    CloseHandle((HANDLE)thread);
}

void crm_thread_yield(void) { SwitchToThread(); }

uint32_t crm_core_count(void) {
    SYSTEM_INFO info;
    GetSystemInfo(&info);
    return info.dwNumberOfProcessors;
}

#else
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

typedef pthread_t system_thread;
typedef struct monitor {
    pthread_mutex_t lock;
    pthread_cond_t changed;
} monitor;

static bool monitor_open(monitor *gate) {
    if (pthread_mutex_init(&gate->lock, NULL) != 0) return false;
    if (pthread_cond_init(&gate->changed, NULL) == 0) return true;
    pthread_mutex_destroy(&gate->lock);
    return false;
}
static void monitor_close(monitor *gate) {
    pthread_cond_destroy(&gate->changed);
    pthread_mutex_destroy(&gate->lock);
}
static void monitor_lock(monitor *gate) { pthread_mutex_lock(&gate->lock); }
static void monitor_unlock(monitor *gate) { pthread_mutex_unlock(&gate->lock); }
static void monitor_wait(monitor *gate) { pthread_cond_wait(&gate->changed, &gate->lock); }
static void monitor_notify(monitor *gate) { pthread_cond_broadcast(&gate->changed); }

static void *thread_main(void *member) {
    serve(member);
    return NULL;
}
// The new thread blocks signals, so that the game's handlers run on the game's threads. Faults stay unblocked for the
// sake of crash reporters.
static bool thread_start(system_thread *thread, crew_member *member) {
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    sigdelset(&blocked, SIGILL);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    bool started = pthread_create(thread, NULL, thread_main, member) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}
static void thread_join(system_thread thread) { pthread_join(thread, NULL); }

void crm_thread_yield(void) { sched_yield(); }

uint32_t crm_core_count(void) {
#if defined(__linux__)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return (uint32_t)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
}
#endif

struct crew_member {
    thread_crew *crew;
    system_thread thread;
};

struct thread_crew {
    void (*work)(void *context, uint32_t index);
    void *context;
    uint32_t size, capacity;
    monitor gate; // guards the next two
    uint64_t wake_ups;
    bool dismissed;
    crew_member members[];
};

// Sleeps until there has been a wake-up since the one last seen. False when the thread should end instead.
static bool await_wake_up(thread_crew *crew, uint64_t *seen) {
    monitor_lock(&crew->gate);
    while (crew->wake_ups == *seen && !crew->dismissed) monitor_wait(&crew->gate);
    *seen = crew->wake_ups;
    bool wanted = !crew->dismissed;
    monitor_unlock(&crew->gate);
    return wanted;
}

static void serve(crew_member *member) {
    thread_crew *crew = member->crew;
    uint64_t seen = 0;
    while (await_wake_up(crew, &seen)) crew->work(crew->context, (uint32_t)(member - crew->members));
}

static size_t crew_bytes(uint32_t capacity) { return sizeof(thread_crew) + capacity * sizeof(crew_member); }

thread_crew *crm_crew_create(heap *memory, uint32_t count, void (*work)(void *context, uint32_t index), void *context) {
    thread_crew *crew = crm_heap_allocate(memory, crew_bytes(count));
    if (!crew) return NULL;
    *crew = (thread_crew){.work = work, .context = context, .capacity = count};
    if (!monitor_open(&crew->gate)) {
        crm_heap_release(memory, crew, crew_bytes(count));
        return NULL;
    }
    for (; crew->size < count; crew->size++) {
        crew_member *member = &crew->members[crew->size];
        member->crew = crew;
        if (!thread_start(&member->thread, member)) break;
    }
    return crew;
}

void crm_crew_destroy(thread_crew *crew, heap *memory) {
    monitor_lock(&crew->gate);
    crew->dismissed = true;
    monitor_unlock(&crew->gate);
    monitor_notify(&crew->gate);
    for (uint32_t i = 0; i < crew->size; i++) thread_join(crew->members[i].thread);
    monitor_close(&crew->gate);
    crm_heap_release(memory, crew, crew_bytes(crew->capacity));
}

void crm_crew_wake(thread_crew *crew) {
    monitor_lock(&crew->gate);
    crew->wake_ups++;
    monitor_unlock(&crew->gate);
    monitor_notify(&crew->gate);
}

#endif

uint32_t crm_crew_size(const thread_crew *crew) { return crew->size; }
