// One step, its phases, and their working memory. Nothing here that outlives a step can affect a result, so none of it
// is in a snapshot.
#pragma once
#include "base/sort.h"
#include "physics/actors.h"
#include "physics/bounces.h"
#include "physics/world.h"
#include "solver/substeps.h"

// How an island fares in this step.
typedef struct island_condition {
    float stress;             // the largest of its bodies', and after the solve its own
    float load_square;        // summed over its constraints
    float lightest, heaviest; // masses
    uint16_t last_level;
    uint16_t flags;                 // for its bodies, after the solve
    bool has_newcomer, has_veteran; // a body that had no constraint in the last step, and one that had
    bool restless;                  // something keeps it awake, however slow it is
    bool undone;                    // see crm_contain_losses
} island_condition;

// Bodies that constraints join, and that are solved with the same sub-steps.
typedef struct island {
    uint32_t body_count, contact_count, joint_count, anchor_count;
    uint32_t first_mover; // its lowest row
    uint32_t first_row;   // of its bodies, which lie together in the solver's rows
    uint32_t group;
    uint16_t level; // of stiffness
    island_condition now;
} island;

// Islands of one stiffness, enough to fill the vectors and few enough to stay in the cache.
typedef struct island_group {
    uint32_t first_island, end_island;           // in `island_order`
    uint32_t first_row, first_anchor, spare_row; // see constraint_graph
    uint32_t first_contact, end_contact, first_joint, end_joint;
    uint32_t next_anchor;
    uint32_t first_anchor_pose;
    uint32_t contact_runs[2], joint_runs[2];       // ranges in the plans
    uint32_t contact_batches[2], joint_batches[2]; // likewise
    size_t contact_memory, joint_memory;           // where its batches start
    uint16_t level;
} island_group;

// A pair that was closing at the start of the step.
typedef struct pair_note {
    uint32_t pair;
    float speed;
} pair_note;

typedef struct body_force {
    uint32_t body;
    vec2 force;
    float torque;
} body_force;

#define SCRATCH_ARRAYS(X)                                                                                              \
    /* By mover row. */                                                                                                \
    X(uint32_t, parents)                                                                                               \
    X(uint32_t, solver_row_of)                                                                                         \
    X(uint32_t, actor_of) /* or its bounce */                                                                          \
    /* By solver row. */                                                                                               \
    X(uint32_t, mover_rows)                                                                                            \
    X(uint32_t, island_of)                                                                                             \
    X(pose_reference, poses)                                                                                           \
    X(body_row, start_velocities)                                                                                      \
    X(body_row, velocities)                                                                                            \
    X(body_row, motions)                                                                                               \
    X(body_row, inverse_masses)                                                                                        \
    X(body_row, gains)                                                                                                 \
    X(body_row, decays)                                                                                                \
    X(body_row, unconstrained)                                                                                         \
    /* The constraints by group, between solver rows. */                                                               \
    X(graph_edge, grouped_edges)                                                                                       \
    X(body_pose, anchor_poses)                                                                                         \
    X(island, islands)                                                                                                 \
    X(uint32_t, island_order)                                                                                          \
    X(island_group, groups)                                                                                            \
    X(float, contact_loads)                                                                                            \
    X(float, joint_loads)                                                                                              \
    X(unsigned char, batches)                                                                                          \
    X(aabb, earlier_boxes) /* by proxy */                                                                              \
    X(pair_note, hits)                                                                                                 \
    X(uint64_t, spare_keys)                                                                                            \
    X(body_force, forces)                                                                                              \
    X(bounce, bounces)                                                                                                 \
    X(uint32_t, played) /* the bounces that were, in order */                                                          \
    X(actor, actors)                                                                                                   \
    X(actor_leg, legs)

struct step_scratch {
    SCRATCH_ARRAYS(DECLARE_ARRAY)
    edge_array edges, last_edges; // contacts and then joints, between mover rows
    bool has_plan;                // the islands, groups and plans are those of `edges`
    uint32_t planned_contacts;
    key_array keys, queue;
    index_array neighbours;
    row_range island_rows; // the rows for which `parents` holds an island or NO_INDEX
    batch_plan contact_plan, joint_plan;
    colouring_scratch colouring;
    uint32_t ready_bodies, ready_pairs, ready_joints; // the sizes last reserved for
};

static inline void forget_plan(step_scratch *scratch) {
    scratch->has_plan = false;
    scratch->island_rows = (row_range){0, 0};
}

// Sizes the working memory for a world with these totals.
bool crm_reserve_scratch(carom_world *world, uint32_t bodies, uint32_t pairs, uint32_t joints);
// The same before a step, with a guess at the pairs from the number of parts that move.
bool crm_ready_scratch(carom_world *world, uint32_t bodies, uint32_t parts, uint32_t joints);
bool crm_reserve_solver_rows(step_scratch *scratch, heap *memory, uint32_t rows);
void crm_release_scratch(carom_world *world);

typedef struct step {
    carom_world *world;
    step_scratch *scratch;
    float dt;
    float trust;              // see substep
    bool follows;             // another step of the same call
    bool failed;              // memory ran out
    shared_flag lost;         // some body has MOVER_LOST
    shared_flag rested;       // some body is ready to sleep
    shared_flag erratic;      // some body has MOVER_ERRATIC
    shared_flag unsettled;    // some body has moved far enough to matter
    shared_flag loose_bounce; // see review_findings
    float replay_time;        // seconds into the step
    uint32_t passed_over;     // neighbours that the huddle in hand has left out as buried
    double phase_start;
} step;

// Notes a failure to allocate, and passes on whether all is well.
static inline bool secure(step *now, bool reserved) {
    now->failed |= !reserved;
    return reserved;
}

// Splits a range among tasks of `size` items each.
typedef struct task_split {
    step *now;
    uint32_t begin, end, size;
    void (*work)(step *now, void *context, uint32_t begin, uint32_t end);
    void *context;
} task_split;

void crm_split_work(task_split split);

// The phases, in order.
void crm_time_kinematic_bodies(step *now);
void crm_pair_new_parts(step *now);
void crm_update_contacts(step *now);
void crm_find_clumps(step *now);
void crm_build_islands(step *now);
void crm_solve_islands(step *now);
void crm_contain_losses(step *now);
void crm_calm_clumps(step *now);
void crm_move_free_bodies(step *now);
void crm_report_solved_hits(step *now);
void crm_bounce_lone_balls(step *now);
void crm_find_pairs(step *now);
void crm_replay_impacts(step *now);
void crm_report_bounces(step *now);
void crm_drop_forces(step *now);
void crm_retire_lost_bodies(step *now);
void crm_put_islands_to_sleep(step *now);
