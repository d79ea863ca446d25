#include "solver/substeps.h"

// A run with fewer constraints than this takes less time than handing it out.
enum { FEWEST_LANES_TO_SHARE = 48 };

// So few rows are read back while their stores are still under way, and a load that spans two of them would stall.
enum { FEW_ROWS = 16 };

typedef enum pass_kind { PASS_PREPARE, PASS_WARM_START, PASS_SOLVE, PASS_RELAX, PASS_STORE } pass_kind;
typedef enum row_pass { ROWS_START, ROWS_ACCELERATE, ROWS_MOVE } row_pass;

typedef struct solver {
    const solver_group *group;
    task_pool *pool;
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

// Each thread takes the same regions in every pass, so that only the rows on their borders move between caches.
static uint32_t first_region(const solver *with, uint32_t task) { return task * REGIONS / with->tasks; }

// Some runs that threads work on together.
typedef struct shared_runs {
    const solver *with;
    const batch_span *span;
    batch_worker *worker;
    pass_kind pass;
    uint32_t begin, end;
} shared_runs;

static void work_on_share(void *context, uint32_t task) {
    const shared_runs *shared = context;
    for (uint32_t i = shared->begin; i < shared->end; i++) {
        batch_run run = shared->span->runs[i];
        uint32_t begin = shared->span->regions[i].starts[first_region(shared->with, task)];
        uint32_t end = shared->span->regions[i].starts[first_region(shared->with, task + 1)];
        if (begin < end)
            shared->worker(shared->with, shared->pass, (batch_run){run.first + begin, end - begin, run.kind});
    }
}

static void share_span(const solver *with, const batch_span *span, batch_worker *worker, pass_kind pass) {
    // These passes write no rows, so no colour need wait for another.
    uint32_t together = pass == PASS_PREPARE || pass == PASS_STORE ? span->run_count : 1;
    for (uint32_t i = 0; i < span->run_count; i += together) {
        shared_runs shared = {with, span, worker, pass, i, i + together};
        if (together == 1 && span->runs[i].count * with->contacts->lanes < FEWEST_LANES_TO_SHARE)
            worker(with, pass, span->runs[i]);
        else
            crm_pool_for(with->pool, with->tasks, work_on_share, &shared);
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
    return task == with->tasks ? group->end_row
                               : group->first_row + ((uint32_t)(bodies * first_region(with, task) / REGIONS) & ~1U);
}

static void integrate_share(void *context, uint32_t task) {
    const shared_rows *shared = context;
    integrate_rows(shared->with, shared->pass, first_row_of(shared->with, task), first_row_of(shared->with, task + 1));
}

FORCE_INLINE void integrate(const solver *with, row_pass pass) {
    shared_rows shared = {with, pass};
    if (with->tasks > 1)
        crm_pool_for(with->pool, with->tasks, integrate_share, &shared);
    else
        integrate_rows(with, pass, with->group->first_row, with->group->end_row);
}

void crm_solve_group(const solver_group *group, task_pool *pool) {
    instruction_set row_isa = group->end_row - group->first_row <= FEW_ROWS ? narrowed(group->isa) : group->isa;
    solver with = {group,
                   pool,
                   min_index(crm_pool_thread_count(pool), REGIONS),
                   PICK_KERNELS(crm_contact_kernels, group->isa),
                   PICK_KERNELS(crm_joint_kernels, group->isa),
                   PICK_KERNELS(crm_integrator_kernels, row_isa)};
    work_on_constraints(&with, PASS_PREPARE);
    for (uint32_t i = 0; i < group->substeps; i++) {
        integrate(&with, i == 0 ? ROWS_START : ROWS_ACCELERATE);
        if (i == 0) work_on_constraints(&with, PASS_WARM_START);
        work_on_constraints(&with, PASS_SOLVE);
        integrate(&with, ROWS_MOVE);
        work_on_constraints(&with, PASS_RELAX);
    }
    if (trusts_joints(&group->timing)) work_on_span(&with, &group->joints, work_on_joints, PASS_STORE);
    work_on_span(&with, &group->contacts, work_on_contacts, PASS_STORE);
}
