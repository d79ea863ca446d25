// The step: the table of contents of the engine.
#include "physics/step.h"

#include "physics/bodies.h"
#include "physics/events.h"
#include "physics/fields.h"
#include "physics/joints.h"
#include "physics/pairs.h"

// Seconds. Contacts are made once a step and would go stale in a longer one, so it is split.
#define LONGEST_STEP 0.034F
// Seconds. Inverses of a shorter one would overflow the solver, and nothing could be seen to move in it.
#define SHORTEST_STEP 1e-9F
#define LONGEST_CALL 10.0

static void end_phase(step *now, step_phase phase) {
    carom_world *world = now->world;
    if (!world->def.clock) return;
    double time = world->def.clock(world->def.clock_context);
    world->phase_seconds[phase] += time - now->phase_start;
    world->parallel_seconds[phase] += crm_pool_take_parallel_seconds(world->pool);
    now->phase_start = time;
}

static void report_outcomes(step *now) {
    crm_refresh_pair_rows(now->world);
    secure(now, crm_update_touches(now->world, now->dt));
    secure(now, crm_break_joints(now->world));
    crm_retire_lost_bodies(now);
}

static void take_step(step *now) {
    carom_world *world = now->world;
    world_state *state = &world->state;
    if (!secure(now, crm_ready_scratch(world, state->movers.count, state->tally.moving_parts, state->joints.used)))
        return;

    if (!secure(now, crm_ready_events(world, now->scratch->ready_pairs))) return;

    crm_time_kinematic_bodies(now);
    crm_pair_new_parts(now);
    end_phase(now, PHASE_PAIRS);
    crm_update_contacts(now);
    crm_find_clumps(now);
    end_phase(now, PHASE_CONTACTS);
    crm_build_islands(now);
    end_phase(now, PHASE_ISLANDS);
    if (now->failed) return; // nothing has moved yet

    world->last_step.work += crm_apply_fields(world, now->dt);
    crm_solve_islands(now);
    crm_contain_losses(now);
    crm_calm_clumps(now);
    crm_move_free_bodies(now);
    crm_report_solved_hits(now);
    end_phase(now, PHASE_SOLVE);
    crm_bounce_lone_balls(now);
    end_phase(now, PHASE_IMPACTS);
    crm_find_pairs(now);
    end_phase(now, PHASE_PAIRS);
    crm_replay_impacts(now);
    crm_report_bounces(now);
    end_phase(now, PHASE_IMPACTS);
    crm_drop_forces(now);
    report_outcomes(now);
    end_phase(now, PHASE_EVENTS);
    crm_put_islands_to_sleep(now);
    end_phase(now, PHASE_SLEEP);

    state->tally.time += (double)now->dt;
    state->tally.step_count++;
    state->tally.last_dt = now->dt;
}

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

// The game's forces last for a whole call, so they are lifted off the bodies and put back before each of its steps.
static bool lift_forces(carom_world *world) {
    step_scratch *scratch = world->scratch;
    mover *movers = world->state.movers.items;
    row_range rows = rows_of(world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_AWAKE);
    scratch->forces.count = 0;
    if (!world->state.tally.has_forces) return true;
    if (!array_reserve(&world->memory, &scratch->forces, rows.end - rows.begin)) return false;
    for (mover *own = movers + rows.begin; own < movers + rows.end; own++) {
        if (!(own->flags & MOVER_PUSHED)) continue;
        array_push(&scratch->forces, (body_force){own->body, own->force, own->torque});
        drop_force(own);
    }
    world->state.tally.has_forces = false;
    return true;
}

static void put_back_forces(carom_world *world) {
    for (uint32_t i = 0; i < world->scratch->forces.count; i++) {
        body_force lifted = world->scratch->forces.items[i];
        if (!body_at(world, lifted.body)->enabled) continue;
        crm_wake_body(world, lifted.body);
        mover *own = &world->state.movers.items[body_at(world, lifted.body)->row];
        own->force = lifted.force;
        own->torque = lifted.torque;
        own->flags |= MOVER_PUSHED;
        world->state.tally.has_forces = true;
    }
}

// Full for a step that holds a whole sub-step or is about as long as those before it.
static float trust_in(world_tally *tally, float dt) {
    tally->usual_dt = max_float(dt, 0.9F * tally->usual_dt);
    return min_float(dt / min_float(tally->usual_dt, 1.0F / 240), 1);
}

typedef struct step_series {
    carom_world *world;
    float dt;
    uint32_t count;
    bool failed;
} step_series;

static void take_steps(void *context) {
    step_series *series = context;
    carom_world *world = series->world;
    if (series->count != 1) series->failed = !lift_forces(world);
    for (uint32_t i = 0; i < series->count && !series->failed; i++) {
        step now = {.world = world, .scratch = world->scratch, .dt = series->dt, .follows = i > 0};
        now.trust = trust_in(&world->state.tally, series->dt);
        if (world->def.clock) now.phase_start = world->def.clock(world->def.clock_context);
        world->last_step = (carom_stats){0};
        if (series->count != 1) put_back_forces(world);
        take_step(&now);
        series->failed = now.failed;
    }
}

// Takes `count` steps of `dt`, each split into as many as it needs.
static carom_status run_steps(api_call *call, carom_world *world, float dt, uint32_t count) {
    uint32_t splits = (uint32_t)ceilf(dt / LONGEST_STEP);
    step_series series = {world, dt / (float)splits, count * splits, false};
    for (uint32_t phase = 0; phase < PHASE_COUNT; phase++)
        world->phase_seconds[phase] = world->parallel_seconds[phase] = 0;
    world->state.rested.count = 0;
    world->busy = true;
    crm_pool_lead(world->pool, take_steps, &series);
    world->busy = false;
    return crm_publish_events(world) && !series.failed ? CAROM_OK : crm_fail_memory(call);
}

carom_status carom_world_step(carom_world *world, float dt) {
    IN_DEFAULT_MODE(carom_status, carom_world_step, world, dt);
    api_call call = CHANGE_CALL(world);
    crm_check_not_negative(&call, "dt", dt);
    if ((double)dt > LONGEST_CALL)
        crm_fail(&call, CAROM_ERROR_LIMIT, "dt is %g; it must be at most %g seconds", (double)dt, LONGEST_CALL);
    if (call.status) return call.status;
    if (dt < SHORTEST_STEP) {
        world->state.events.count = 0; // a game that reads them after every step must not see them twice
        return CAROM_OK;
    }
    world->state.tally.interpolating = false;
    return run_steps(&call, world, dt, 1);
}

carom_status carom_world_advance(carom_world *world, float elapsed, int32_t *steps) {
    IN_DEFAULT_MODE(carom_status, carom_world_advance, world, elapsed, steps);
    api_call call = CHANGE_CALL(world);
    crm_check_not_negative(&call, "elapsed", elapsed);
    if (steps) *steps = 0;
    if (call.status) return call.status;
    world_tally *tally = &world->state.tally;
    double length = (double)world->def.fixed_step;
    double owed = (double)tally->spare_time + (double)elapsed;
    // A frame that is a rounding error short of a step still takes it.
    double whole = floor(owed / length + 1e-4);
    int32_t count = whole < world->def.max_steps ? (int32_t)whole : world->def.max_steps;
    tally->spare_time = clamp_float((float)(owed - whole * length), 0, world->def.fixed_step);
    tally->interpolating = true;
    if (steps) *steps = count;
    return run_steps(&call, world, world->def.fixed_step, (uint32_t)count);
}
