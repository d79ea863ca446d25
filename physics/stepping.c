// The calls that move time on, and how they cut it into steps.
#include "physics/bodies/bodies.h"
#include "physics/bodies/lists.h"
#include "physics/bodies/moved.h"
#include "physics/bodies/shown_motions.h"
#include "physics/events/echoes.h"
#include "physics/events/events.h"
#include "physics/islands/islands.h"
#include "physics/motion/motion.h"
#include "physics/split_steps.h"

// Seconds. Inverses of a shorter one would overflow the solver, and nothing could be seen to move in it.
#define SHORTEST_STEP 1e-9F
#define LONGEST_CALL 10.0
// What is left of a long step's memory after each shorter one.
#define USUAL_STEP_DECAY 0.9F
// A frame that is this share of a step short of one, by rounding, still takes it.
#define NEARLY_A_STEP 1e-4

// The game's forces last for a whole call, so they are lifted off the bodies and put back before each of its steps.
static bool lift_forces(carom_world *world) {
    step_scratch *scratch = world->scratch;
    row_range rows = rows_of(world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_AWAKE);
    scratch->forces.count = 0;
    if (!world->state.tally.has_forces) return true;
    if (!array_reserve(&world->memory, &scratch->forces, row_count(rows))) return false;
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        if (!(world->state.movers.items[row].flags & MOVER_PUSHED)) continue;
        const mover_detail *own = &world->state.details.items[row];
        array_push(&scratch->forces, (body_force){own->body, own->force, own->torque});
        drop_force(&world->state, row);
    }
    world->state.tally.has_forces = false;
    return true;
}

static void put_back_forces(carom_world *world) {
    for (uint32_t i = 0; i < world->scratch->forces.count; i++) {
        body_force lifted = world->scratch->forces.items[i];
        if (!body_at(world, lifted.body)->enabled) continue;
        crm_wake_body(world, lifted.body);
        const uint32_t row = body_at(world, lifted.body)->row;
        world->state.details.items[row].force = lifted.force;
        world->state.details.items[row].torque = lifted.torque;
        world->state.movers.items[row].flags |= MOVER_PUSHED;
        world->state.tally.has_forces = true;
    }
}

// Full for a step that holds a whole sub-step or is about as long as those before it.
static float trust_in(world_tally *tally, float dt) {
    tally->usual_dt = max_float(dt, USUAL_STEP_DECAY * tally->usual_dt);
    return min_float(dt / min_float(tally->usual_dt, 1 / SUBSTEP_HERTZ), 1);
}

typedef struct step_series {
    carom_world *world;
    float dt; // of a whole step
    uint32_t count, splits;
    uint32_t taken;
    bool failed;
} step_series;

static bool holds_forces(const step_series *series) { return series->count * series->splits != 1; }

static void take_piece(step_series *series, bool follows) {
    carom_world *world = series->world;
    const float dt = series->dt / (float)series->splits;
    step now = {.world = world, .scratch = world->scratch, .dt = dt, .follows = follows};
    now.trust = trust_in(&world->state.tally, dt);
    world->state.tally.last_step = (carom_stats){0};
    if (follows) crm_list_moving_bodies(world);
    if (holds_forces(series)) put_back_forces(world);
    crm_take_step(&now);
    series->failed = now.failed;
}

static void take_whole_step(step_series *series) {
    carom_world *world = series->world;
    const bool is_last = series->taken + 1 == series->count;
    const uint64_t pieces_before = world->state.tally.step_count;
    crm_clear_early_motions(world);
    world->state.shown_motions.count = 0;
    world->state.tally.whole_dt = series->dt;
    for (uint32_t i = 0; i < series->splits && !series->failed; i++) {
        if (is_last && i > 0) crm_note_early_motions(world);
        take_piece(series, series->taken > 0 || i > 0);
    }
    series->taken += world->state.tally.step_count > pieces_before;
}

static void take_steps(void *context) {
    step_series *series = context;
    carom_world *world = series->world;
    series->failed = (series->splits > 1 && !crm_reserve_early_motions(world, mover_count(world))) ||
                     (world->state.tally.interpolating && !crm_reserve_shown_motions(world, mover_count(world))) ||
                     (holds_forces(series) && !lift_forces(world));
    while (series->taken < series->count && !series->failed) take_whole_step(series);
    if (series->failed) crm_drop_forces(world); // or the game's next would be added to them
}

// Takes `count` steps of `dt`, each split into as many pieces as it needs. `taken` may be NULL.
static carom_status run_steps(api_call *call, carom_world *world, float dt, uint32_t count, int32_t *taken) {
    step_series series = {.world = world, .dt = dt, .count = count, .splits = (uint32_t)ceilf(dt / LONGEST_STEP)};
    for (uint32_t phase = 0; phase < PHASE_COUNT; phase++)
        world->phase_seconds[phase] = world->parallel_seconds[phase] = 0;
    if (count) crm_clear_moved(world);
    world->busy = true;
    crm_pool_lead(world->pool, take_steps, &series);
    world->busy = false;
    if (taken) *taken = (int32_t)series.taken;
    if (!count) {
        world->state.events.count = 0; // only a step can tell which of an edit's ends stand
        return series.failed ? crm_fail_memory(call) : CAROM_OK;
    }
    crm_confirm_ends(world); // a step that fails may not have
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
    return run_steps(&call, world, dt, 1, NULL);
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
    double whole = floor(owed / length + NEARLY_A_STEP);
    int32_t count = whole < world->def.max_steps ? (int32_t)whole : world->def.max_steps;
    tally->spare_time = clamp_float((float)(owed - whole * length), 0, world->def.fixed_step);
    tally->interpolating = true;
    return run_steps(&call, world, world->def.fixed_step, (uint32_t)count, steps);
}
