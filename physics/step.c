// The step: the table of contents of the engine.
#include "physics/step.h"

#include "physics/events/events.h"
#include "physics/joints/joints.h"
#include "physics/motion/motion.h"

// Impacts need them too, so they stay until the step is all but over.
static void drop_forces(step *now) { crm_drop_forces(now->world); }

static void break_joints(step *now) { secure(now, crm_break_joints(now->world)); }

typedef struct step_stage {
    void (*run)(step *now);
    step_phase phase; // that the profile counts it in
} step_stage;

// clang-format off
static const step_stage PLANNING[] = {
    {crm_time_kinematic_bodies, PHASE_PAIRS},
    {crm_pair_new_parts,        PHASE_PAIRS},
    {crm_pair_placed_sensors,   PHASE_PAIRS},
    {crm_jolt_kinematic_bodies, PHASE_CONTACTS},
    {crm_review_welds,          PHASE_CONTACTS},
    {crm_update_contacts,       PHASE_CONTACTS},
    {crm_note_passages,         PHASE_CONTACTS},
    {crm_find_clumps,           PHASE_CONTACTS},
    {crm_split_hubs,            PHASE_ISLANDS},
    {crm_build_islands,         PHASE_ISLANDS},
    {crm_bounce_crowds,         PHASE_IMPACTS},
    {crm_note_hits,             PHASE_IMPACTS},
};

static const step_stage MOVING[] = {
    {crm_apply_fields,          PHASE_SOLVE},
    {crm_fly_free_bodies,       PHASE_SOLVE},
    {crm_solve_islands,         PHASE_SOLVE},
    {crm_contain_losses,        PHASE_SOLVE},
    {crm_calm_clumps,           PHASE_SOLVE},
    {crm_move_kinematic_bodies, PHASE_SOLVE},
    {crm_report_solved_hits,    PHASE_SOLVE},
    {crm_play_lone_bounces,     PHASE_IMPACTS},
    {crm_find_pairs,            PHASE_PAIRS},
    {crm_replay_impacts,        PHASE_IMPACTS},
    {drop_forces,               PHASE_IMPACTS},
    {crm_report_bounces,        PHASE_EVENTS},
    {crm_update_touches,        PHASE_EVENTS},
    {crm_resume_touches,        PHASE_EVENTS},
    {break_joints,              PHASE_EVENTS},
    {crm_retire_lost_bodies,    PHASE_EVENTS},
    {crm_put_islands_to_sleep,  PHASE_SLEEP},
};
// clang-format on

static void run_stages(step *now, const step_stage *stages, size_t count) {
    carom_world *world = now->world;
    double (*clock)(void *context) = world->def.clock;
    for (size_t i = 0; i < count; i++) {
        step_phase phase = stages[i].phase;
        stages[i].run(now);
        if (!clock || (i + 1 < count && stages[i + 1].phase == phase)) continue;
        double end = clock(world->def.clock_context);
        world->phase_seconds[phase] += end - now->phase_start;
        world->parallel_seconds[phase] += crm_pool_take_parallel_seconds(world->pool);
        now->phase_start = end;
    }
}

void crm_take_step(step *now) {
    carom_world *world = now->world;
    world_state *state = &world->state;
    if (!secure(now, crm_ready_scratch(world, state->movers.count, state->tally.moving_parts, state->joints.used) &&
                         crm_ready_events(world, now->scratch->ready_pairs)))
        return;
    if (world->def.clock) now->phase_start = world->def.clock(world->def.clock_context);
    run_stages(now, PLANNING, COUNT_OF(PLANNING));
    if (now->failed) return; // nothing has moved yet
    run_stages(now, MOVING, COUNT_OF(MOVING));
    state->tally.time += (double)now->dt;
    state->tally.step_count++;
    state->tally.last_dt = now->dt;
}
