#include "solver/substeps.h"

#include "base/lockstep.h"

// A run with fewer constraints than this is left to one thread, with any like it that follow.
enum { FEWEST_LANES_TO_SHARE = 48 };

// So few rows are read back while their stores are still under way, and a load that spans two of them would stall.
enum { FEW_ROWS = 16 };

typedef enum pass_kind { PASS_PREPARE, PASS_WARM_START, PASS_SOLVE, PASS_RELAX, PASS_STORE } pass_kind;
typedef enum row_pass { ROWS_START, ROWS_ACCELERATE, ROWS_MOVE } row_pass;

typedef struct solver {
    const solver_group *group;
    marcher *own;   // NULL on one thread
    uint32_t tasks; // to a loop
    const contact_kernels *contacts;
    const joint_kernels *joints;
    const integrator_kernels *integrator;
} solver;

typedef void batch_worker(const solver *, pass_kind, batch_run);

static inline void work_on_contacts(const solver *with, pass_kind pass, batch_run run) {
    const solver_group *group = with->group;
    const contact_kernels *kernels = with->contacts;
    const batch_span *span = &group->contacts;
    void *batches = (char *)span->batches + (size_t)(run.first - span->first_batch) * kernels->batch_size;
    size_t lane = (size_t)run.first * kernels->lanes;
    switch (pass) {
    case PASS_PREPARE:
        kernels->prepare(batches, run.count, span->lanes + lane, group->contact_constraints, group->rows,
                         &group->timing);
        break;
    case PASS_WARM_START: kernels->warm_start(batches, run.count, group->rows, &group->timing); break;
    case PASS_SOLVE: kernels->solve(batches, run.count, group->rows, &group->timing); break;
    case PASS_RELAX: kernels->relax(batches, run.count, group->rows, &group->timing); break;
    case PASS_STORE:
        kernels->store(batches, run.count, span->lanes + lane, group->contact_constraints, &group->timing,
                       span->loads + lane);
        break;
    }
}

static void prepare_joints(const solver *with, batch_run run, char *batches) {
    const solver_group *group = with->group;
    const joint_kernels *kernels = with->joints;
    const graph_edge *edge = group->joints.lanes + (size_t)run.first * kernels->lanes;
    for (uint32_t i = 0; i < run.count; i++, batches += kernels->batch_size) {
        joint_job jobs[MOST_LANES];
        for (uint32_t lane = 0; lane < kernels->lanes; lane++, edge++) {
            joint_constraint *joint = edge->tag == NO_INDEX ? NULL : &group->joint_constraints[edge_index(*edge)];
            jobs[lane] = (joint_job){joint, group->poses[edge->a].to, group->poses[edge->b].to, edge->a, edge->b};
        }
        kernels->prepare((joint_kind)run.kind, batches, jobs, group->rows, &group->timing, false);
    }
}

static inline void work_on_joints(const solver *with, pass_kind pass, batch_run run) {
    const solver_group *group = with->group;
    const joint_kernels *kernels = with->joints;
    const batch_span *span = &group->joints;
    char *batches = (char *)span->batches + (size_t)(run.first - span->first_batch) * kernels->batch_size;
    joint_kind kind = (joint_kind)run.kind;
    switch (pass) {
    case PASS_PREPARE: prepare_joints(with, run, batches); break;
    case PASS_WARM_START: kernels->warm_start(kind, batches, run.count, group->rows, &group->timing); break;
    case PASS_SOLVE: kernels->solve(kind, batches, run.count, group->rows, &group->timing); break;
    case PASS_RELAX: kernels->relax(kind, batches, run.count, group->rows, &group->timing); break;
    case PASS_STORE:
        kernels->store(kind, batches, run.count, &group->timing, span->loads + (size_t)run.first * kernels->lanes);
        break;
    }
}

// Some runs that threads work on together.
typedef struct shared_runs {
    const solver *with;
    const batch_span *span;
    batch_worker *worker;
    pass_kind pass;
    uint32_t begin, end;
} shared_runs;

// A run is in order of rows, so a thread has nearly the same ones in every pass, and few move between caches.
static void work_on_share(void *context, uint32_t task) {
    const shared_runs *shared = context;
    for (uint32_t i = shared->begin; i < shared->end; i++) {
        batch_run run = shared->span->runs[i];
        uint32_t begin = run.count * task / shared->with->tasks;
        uint32_t end = run.count * (task + 1) / shared->with->tasks;
        if (begin < end)
            shared->worker(shared->with, shared->pass, (batch_run){run.first + begin, end - begin, run.kind});
    }
}

static void work_alone(void *context, uint32_t task) {
    const shared_runs *shared = context;
    for (uint32_t i = shared->begin; i < shared->end && !task; i++)
        shared->worker(shared->with, shared->pass, shared->span->runs[i]);
}

static bool is_short(const solver *with, batch_run run) {
    return run.count * with->contacts->lanes < FEWEST_LANES_TO_SHARE;
}

static void share_span(const solver *with, const batch_span *span, batch_worker *worker, pass_kind pass) {
    shared_runs shared = {with, span, worker, pass, 0, span->run_count};
    // These passes write no rows, so no colour need wait for another.
    if (pass == PASS_PREPARE || pass == PASS_STORE) {
        if (span->run_count) crm_march(with->own, work_on_share, &shared);
        return;
    }
    for (; shared.begin < span->run_count; shared.begin = shared.end) {
        shared.end = shared.begin;
        while (shared.end < span->run_count && is_short(with, span->runs[shared.end])) shared.end++;
        bool alone = shared.end > shared.begin;
        shared.end += !alone;
        crm_march(with->own, alone ? work_alone : work_on_share, &shared);
    }
}

FORCE_INLINE void work_on_span(const solver *with, const batch_span *span, batch_worker *worker, pass_kind pass) {
    if (with->tasks > 1)
        share_span(with, span, worker, pass);
    else
        for (uint32_t i = 0; i < span->run_count; i++) worker(with, pass, span->runs[i]);
}

// Contacts come second, so that they have the last word.
FORCE_INLINE void work_on_constraints(const solver *with, pass_kind pass) {
    work_on_span(with, &with->group->joints, work_on_joints, pass);
    work_on_span(with, &with->group->contacts, work_on_contacts, pass);
}

typedef struct shared_rows {
    const solver *with;
    row_pass pass;
} shared_rows;

FORCE_INLINE void integrate_rows(const solver *with, row_pass pass, uint32_t begin, uint32_t end) {
    const solver_group *group = with->group;
    if (pass == ROWS_MOVE)
        with->integrator->move(&group->rows, begin, end, group->timing.h);
    else
        with->integrator->accelerate(&group->rows, &group->forces, begin, end, pass == ROWS_START);
}

static uint32_t first_row_of(const solver *with, uint32_t task) {
    const solver_group *group = with->group;
    uint64_t bodies = group->first_anchor - group->first_row;
    return task == with->tasks ? group->end_row : group->first_row + ((uint32_t)(bodies * task / with->tasks) & ~1U);
}

static void integrate_share(void *context, uint32_t task) {
    const shared_rows *shared = context;
    integrate_rows(shared->with, shared->pass, first_row_of(shared->with, task), first_row_of(shared->with, task + 1));
}

FORCE_INLINE void integrate(const solver *with, row_pass pass) {
    shared_rows shared = {with, pass};
    if (with->tasks > 1)
        crm_march(with->own, integrate_share, &shared);
    else
        integrate_rows(with, pass, with->group->first_row, with->group->end_row);
}

static void take_substeps(const solver *with) {
    const solver_group *group = with->group;
    work_on_constraints(with, PASS_PREPARE);
    for (uint32_t i = 0; i < group->substeps; i++) {
        integrate(with, i == 0 ? ROWS_START : ROWS_ACCELERATE);
        if (i == 0) work_on_constraints(with, PASS_WARM_START);
        work_on_constraints(with, PASS_SOLVE);
        integrate(with, ROWS_MOVE);
        work_on_constraints(with, PASS_RELAX);
    }
    if (trusts_joints(&group->timing)) work_on_span(with, &group->joints, work_on_joints, PASS_STORE);
    work_on_span(with, &group->contacts, work_on_contacts, PASS_STORE);
}

static void take_substeps_in_lockstep(const void *context, marcher *own) {
    solver with = *(const solver *)context;
    with.own = own;
    take_substeps(&with);
}

void crm_solve_group(const solver_group *group, task_pool *pool) {
    instruction_set row_isa = group->end_row - group->first_row <= FEW_ROWS ? narrowed(group->isa) : group->isa;
    solver with = {.group = group,
                   .tasks = min_index(crm_pool_thread_count(pool), MOST_IN_LOCKSTEP),
                   .contacts = PICK_KERNELS(crm_contact_kernels, group->isa),
                   .joints = PICK_KERNELS(crm_joint_kernels, group->isa),
                   .integrator = PICK_KERNELS(crm_integrator_kernels, row_isa)};
    if (with.tasks == 1) {
        take_substeps(&with);
        return;
    }
    crm_lockstep(pool, with.tasks, take_substeps_in_lockstep, &with);
}
