#include "solver/substeps.h"

#include "base/lockstep.h"

// A run with fewer constraints than this is left to one thread, with any like it that follow.
enum { FEWEST_LANES_TO_SHARE = 48 };

// So few rows are read back while their stores are still under way, and a load that spans two of them would stall.
enum { FEW_ROWS = 16 };

typedef enum pass_kind {
    PASS_PREPARE,
    PASS_WARM_START,
    PASS_SOLVE,
    PASS_WATCH_SWINGS,
    PASS_SLOW_SWINGS,
    PASS_TAKE_INERTIAS,
    PASS_RELAX,
    PASS_NOTE_SUPPLY,
    PASS_EASE,
    PASS_STORE
} pass_kind;
typedef enum row_pass { ROWS_START, ROWS_ACCELERATE, ROWS_MOVE } row_pass;

// A place in a span's memory for each task, counted in batches.
typedef struct task_places {
    uint32_t of[MOST_IN_LOCKSTEP];
} task_places;

// What passes have found, which decides the passes to come. A thread in lockstep may read it late, and must take the
// same way as the others, so among threads neither changes again once it is set.
typedef struct swing_findings {
    shared_flag has_long_arms;
    volatile uint32_t too_fast_in; // the `substep_number` in which a body may first have swung too fast, or zero
} swing_findings;

typedef struct solver {
    const solver_group *group;
    marcher *own;   // NULL on one thread
    uint32_t tasks; // to a loop
    const contact_kernels *contacts;
    const joint_kernels *joints;
    const integrator_kernels *integrator;
    const task_places *contact_places, *joint_places; // the first, with several tasks
    swing_findings *swings;
    uint32_t substep_number; // from 1
} solver;

// `place` is where the run's batches are in the span's memory, counted in batches.
typedef void batch_worker(const solver *, pass_kind, batch_run, size_t place);

static inline void work_on_contacts(const solver *with, pass_kind pass, batch_run run, size_t place) {
    const solver_group *group = with->group;
    const contact_kernels *kernels = with->contacts;
    const batch_span *span = &group->contacts;
    void *batches = (char *)span->batches + place * kernels->batch_size;
    size_t lane = (size_t)run.first * kernels->lanes;
    switch (pass) {
    case PASS_PREPARE:
        kernels->prepare(batches, run.count, span->lanes + lane, group->contact_constraints, group->rows,
                         &group->timing);
        break;
    case PASS_WARM_START: kernels->warm_start(batches, run.count, group->rows, &group->timing); break;
    case PASS_SOLVE:
        kernels->solve(batches, run.count, group->rows, run.is_anchored ? &group->anchored_timing : &group->timing);
        break;
    case PASS_RELAX: kernels->relax(batches, run.count, group->rows, &group->timing); break;
    case PASS_TAKE_INERTIAS: kernels->take_inertias(batches, run.count, group->rows); break;
    case PASS_WATCH_SWINGS:
    case PASS_SLOW_SWINGS:
    case PASS_NOTE_SUPPLY: break;
    case PASS_EASE: kernels->ease(batches, run.count, group->rows); break;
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
        if (kernels->prepare((joint_kind)run.kind, batches, jobs, group->rows, &group->timing, false))
            raise_flag(&with->swings->has_long_arms);
    }
}

static inline void work_on_joints(const solver *with, pass_kind pass, batch_run run, size_t place) {
    const solver_group *group = with->group;
    const joint_kernels *kernels = with->joints;
    const batch_span *span = &group->joints;
    char *batches = (char *)span->batches + place * kernels->batch_size;
    joint_kind kind = (joint_kind)run.kind;
    switch (pass) {
    case PASS_PREPARE: prepare_joints(with, run, batches); break;
    case PASS_WARM_START: kernels->warm_start(kind, batches, run.count, group->rows, &group->timing); break;
    case PASS_SOLVE: kernels->solve(kind, batches, run.count, group->rows, &group->timing); break;
    case PASS_WATCH_SWINGS:
        if (kernels->watch_swings(kind, batches, run.count))
            shared_store32(&with->swings->too_fast_in, with->substep_number);
        break;
    case PASS_SLOW_SWINGS: kernels->slow_swings(kind, batches, run.count, group->rows, &group->forces); break;
    case PASS_TAKE_INERTIAS: kernels->take_inertias(kind, batches, run.count, group->rows); break;
    case PASS_RELAX: kernels->relax(kind, batches, run.count, group->rows, &group->timing); break;
    case PASS_NOTE_SUPPLY: kernels->note_supply(kind, batches, run.count, group->rows); break;
    case PASS_EASE: kernels->ease(kind, batches, run.count, group->rows); break;
    case PASS_STORE:
        kernels->store(kind, batches, run.count, &group->timing, span->loads + (size_t)run.first * kernels->lanes);
        break;
    }
}

static bool is_short(const solver *with, batch_run run) {
    return run.count * with->contacts->lanes < FEWEST_LANES_TO_SHARE;
}

// A run is in order of rows, so a task has nearly the same ones in every pass, and few move between caches.
static batch_run share_of(const solver *with, batch_run run, uint32_t task) {
    if (is_short(with, run)) return (batch_run){run.first, task ? 0 : run.count, run.kind, run.is_anchored};
    const uint32_t begin = run.count * task / with->tasks;
    return (batch_run){run.first + begin, run.count * (task + 1) / with->tasks - begin, run.kind, run.is_anchored};
}

// Moves each task's place past its shares of some runs.
static void skip_shares(const solver *with, const batch_run *run, const batch_run *end, task_places *places) {
    for (; run < end; run++)
        for (uint32_t task = 0; task < with->tasks; task++) places->of[task] += share_of(with, *run, task).count;
}

// Each task keeps the batches of all its shares together. Were they in order of runs, a core would prefetch past the
// end of each share, and take lines from the core that is writing them.
static task_places first_places(const solver *with, const batch_span *span) {
    task_places sizes = {{0}};
    task_places places = {{0}};
    if (span->run_count) skip_shares(with, span->runs, span->runs + span->run_count, &sizes);
    for (uint32_t task = 1; task < with->tasks; task++) places.of[task] = places.of[task - 1] + sizes.of[task - 1];
    return places;
}

// Some runs that threads work on together.
typedef struct shared_runs {
    const solver *with;
    batch_worker *worker;
    pass_kind pass;
    const batch_run *begin, *end;
    task_places places;
} shared_runs;

static void work_on_shares(void *context, uint32_t task) {
    const shared_runs *shared = context;
    size_t place = shared->places.of[task];
    for (const batch_run *run = shared->begin; run < shared->end; run++) {
        const batch_run share = share_of(shared->with, *run, task);
        if (share.count) shared->worker(shared->with, shared->pass, share, place);
        place += share.count;
    }
}

// Where the runs end that threads may go through from `run` without waiting for each other.
static const batch_run *next_wait(const solver *with, pass_kind pass, const batch_run *run, const batch_run *end) {
    if (pass == PASS_PREPARE || pass == PASS_WATCH_SWINGS || pass == PASS_TAKE_INERTIAS || pass == PASS_STORE)
        return end; // these write no rows
    if (!is_short(with, *run)) return run + 1;
    while (run < end && is_short(with, *run)) run++;
    return run;
}

static void share_span(const solver *with, const batch_span *span, batch_worker *worker, pass_kind pass) {
    const batch_run *end = span->runs + span->run_count;
    shared_runs shared = {with, worker,
                          pass, span->runs,
                          end,  *(span == &with->group->joints ? with->joint_places : with->contact_places)};
    for (; shared.begin < end; shared.begin = shared.end) {
        shared.end = next_wait(with, pass, shared.begin, end);
        crm_march(with->own, work_on_shares, &shared);
        skip_shares(with, shared.begin, shared.end, &shared.places);
    }
}

FORCE_INLINE void work_on_span(const solver *with, const batch_span *span, batch_worker *worker, pass_kind pass) {
    if (with->tasks > 1 && span->run_count)
        share_span(with, span, worker, pass);
    else
        for (uint32_t i = 0; i < span->run_count; i++)
            worker(with, pass, span->runs[i], span->runs[i].first - span->first_batch);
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

static uint32_t end_of_moving_rows(const solver_group *group) {
    return group->anchors_may_move ? group->end_row : (group->first_anchor + 1) & ~1U;
}

// Takes a task's share of some rows, two at a time.
static void integrate_part(const shared_rows *shared, uint32_t task, uint32_t begin, uint32_t end) {
    const uint64_t twos = (end - begin) / 2;
    const uint32_t tasks = shared->with->tasks;
    integrate_rows(shared->with, shared->pass, begin + 2 * (uint32_t)(twos * task / tasks),
                   begin + 2 * (uint32_t)(twos * (task + 1) / tasks));
}

// Anchors are in the order of their bodies, so a task's share of them is roughly those that its constraints use.
static void integrate_share(void *context, uint32_t task) {
    const shared_rows *shared = context;
    const solver_group *group = shared->with->group;
    const uint32_t anchors = group->first_anchor & ~1U;
    integrate_part(shared, task, group->first_row, anchors);
    integrate_part(shared, task, anchors, end_of_moving_rows(group));
}

FORCE_INLINE void integrate(const solver *with, row_pass pass) {
    shared_rows shared = {with, pass};
    if (with->tasks > 1)
        crm_march(with->own, integrate_share, &shared);
    else
        integrate_rows(with, pass, with->group->first_row, end_of_moving_rows(with->group));
}

static void fill_spares(const solver_group *group, float value) {
    for (uint32_t row = group->first_row; row < group->end_row; row++) group->rows.motions[row].spare = value;
}

static void calm_piles(const solver *with, uint32_t substeps_left) {
    const solver_group *group = with->group;
    const rebound_findings found =
        crm_find_rebounds(group->piles, group->pile_count, group->rows, &group->timing, substeps_left);
    if (!found.any) return;
    if (found.in_mechanism) {
        fill_spares(group, 0);
        work_on_span(with, &group->joints, work_on_joints, PASS_NOTE_SUPPLY);
        crm_excuse_supplies(group->piles, group->pile_count, group->rows);
    }
    fill_spares(group, 1);
    if (crm_take_back_rebounds(group->piles, group->pile_count, group->rows)) work_on_constraints(with, PASS_EASE);
}

static bool has_swung_by(const solver *with, uint32_t substep_number) {
    const uint32_t found = shared_load32(&with->swings->too_fast_in);
    return found && found <= substep_number;
}

// See joint_swing.h. These passes leave all other bodies as they are, so it does not matter who shares a group, or that
// threads go on with them once they have begun.
static void slow_swings(const solver *with) {
    const batch_span *joints = &with->group->joints;
    if (!has_swung_by(with, with->substep_number - 1)) work_on_span(with, joints, work_on_joints, PASS_WATCH_SWINGS);
    if (!has_swung_by(with, with->substep_number)) return;
    work_on_span(with, joints, work_on_joints, PASS_SLOW_SWINGS);
    work_on_constraints(with, PASS_TAKE_INERTIAS);
    if (with->tasks == 1) shared_store32(&with->swings->too_fast_in, 0);
}

static void take_substeps(solver *with) {
    const solver_group *group = with->group;
    work_on_constraints(with, PASS_PREPARE);
    const bool has_long_arms = shared_load32(&with->swings->has_long_arms.value);
    for (uint32_t i = 0; i < group->substeps; i++) {
        with->substep_number = i + 1;
        integrate(with, i == 0 ? ROWS_START : ROWS_ACCELERATE);
        if (i == 0) work_on_constraints(with, PASS_WARM_START);
        if (has_long_arms) slow_swings(with);
        work_on_constraints(with, PASS_SOLVE);
        integrate(with, ROWS_MOVE);
        work_on_constraints(with, PASS_RELAX);
        if (group->pile_count) calm_piles(with, group->substeps - 1 - i);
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
    swing_findings swings = {{0}, 0};
    solver with = {.group = group,
                   .swings = &swings,
                   .tasks = min_index(crm_pool_thread_count(pool), MOST_IN_LOCKSTEP),
                   .contacts = PICK_KERNELS(crm_contact_kernels, group->isa),
                   .joints = PICK_KERNELS(crm_joint_kernels, group->isa),
                   .integrator = PICK_KERNELS(crm_integrator_kernels, row_isa)};
    if (with.tasks == 1) {
        take_substeps(&with);
        return;
    }
    const task_places contact_places = first_places(&with, &group->contacts);
    const task_places joint_places = first_places(&with, &group->joints);
    with.contact_places = &contact_places;
    with.joint_places = &joint_places;
    crm_lockstep(pool, with.tasks, take_substeps_in_lockstep, &with);
}
