// One step, its phases, and their working memory. The plan of the islands outlives a step, but only as a cache, so
// nothing here is in a snapshot.
#pragma once
#include "base/sort.h"
#include "physics/bounces/bounces.h"
#include "physics/impacts/actors.h"
#include "physics/impacts/neighbours.h"
#include "physics/impacts/pair_chains.h"
#include "physics/world.h"
#include "solver/substeps.h"

typedef enum constraint_family { FAMILY_CONTACTS, FAMILY_JOINTS, FAMILY_COUNT } constraint_family;

// How an island fares in this step.
typedef struct island_condition {
    float stress;                     // the largest of its bodies', and after the solve its own
    float load_squares[FAMILY_COUNT]; // summed over its constraints
    float thin_squares;               // what thin bodies add to that sum, since they may give less
    float lightest, heaviest;         // masses
    vec2 carriage;                    // the velocity of an anchor that moves
    float jam_force;                  // above which a deep contact is a tangle
    uint16_t last_level, needed_level;
    uint16_t bounces;               // so far, if it is a small crowd
    uint16_t flags;                 // for its bodies, after the solve
    uint8_t overlaps;               // the overlap_kind bits of its contacts
    bool has_newcomer, has_veteran; // a body that had no constraint in the last step; one that had, or slept jointed
    bool has_moved;                 // some body was not at rest in it
    bool was_crowded;               // some body has MOVER_CROWDED
    bool was_squeezed;              // some body has MOVER_SQUEEZED
    bool is_prised;                 // see crm_must_be_prised
    bool may_hide_a_jam;            // see tangles.h
    bool is_strained;               // it may hide one, and some contact has the load of one
    bool is_jammed, has_new_tangle; // see tangles.c
    bool is_under_way;              // it is slow, but not coming to rest
    bool restless;                  // something keeps it awake, however slow it is
    bool is_worked_on;              // by a belt, a jam or its anchors; known only in a group with piles
    bool undone;                    // see crm_contain_losses
} island_condition;

// Bodies that constraints join, and that are solved with the same sub-steps.
typedef struct island {
    uint32_t body_count, contact_count, joint_count, anchor_count;
    uint32_t first_member; // its bodies lie together in `members`, in order of row,
    uint32_t first_row;    // and likewise in the solver's rows
    uint32_t group;
    uint32_t colours, extra_colours; // a bit for each in use below WORD_COLOURS, and how many there are beyond
    uint16_t level;                  // of stiffness
    bool is_hung;                    // a joint holds it to a body that is not dynamic
    uint32_t joint_tags;             // of all its joints together, for their flags
    island_condition now;
} island;

// A group's constraints of one family.
typedef struct group_share {
    uint32_t count;
    uint32_t runs[2], batches[2]; // ranges in the family's plan
    size_t memory;                // where its batches start
} group_share;

// Islands of one stiffness, enough to fill the vectors and few enough to stay in the cache. Its rows are those of its
// dynamic bodies, then an anchor for each static or kinematic side of a constraint, and last one for empty lanes.
typedef struct island_group {
    uint32_t first_island, end_island; // in `island_order`
    uint32_t first_row, first_anchor, spare_row;
    uint32_t first_anchor_pose;
    uint32_t colours, extra_colours;
    // The keys that sort its constraints: a stretch for each region of its rows. See keys_to_a_colour.
    uint32_t first_key, keys_to_a_region;
    uint64_t regions_a_row; // in 32 fractional bits
    group_share shares[FAMILY_COUNT];
    instruction_set isa;
    uint16_t level;
    bool is_braced; // its joints could shake it apart at the usual rate of sub-steps
    bool is_footed; // see FOOTING_LEVEL
    bool is_laden;  // its contacts have no more damping than joints
} island_group;

static inline uint32_t group_size(const island_group *group) {
    return group->shares[FAMILY_CONTACTS].count + group->shares[FAMILY_JOINTS].count;
}

static inline uint32_t lanes_of(const island_group *group) {
    return PICK_KERNELS(crm_contact_kernels, group->isa)->lanes;
}

// Threads share a group with more constraints than this, colour by colour. Each smaller one goes to a single thread.
enum { GIANT_GROUP = 3072 };

static inline bool is_giant(const island_group *group) { return group_size(group) > GIANT_GROUP; }

// A point of a pair that was closing at the start of the step.
typedef struct pair_note {
    uint32_t pair, point;
    float speed;
} pair_note;

// Two parts that touch in a huddle.
typedef struct part_touch {
    uint32_t pair;
    uint32_t contact; // that acts for it, or NO_INDEX if it does not push
    float gap;
    float bare_gap;     // see pair_measure
    vec2 point, normal; // if it pushes
    bool is_buried;     // it has no point that is as near as its gap
} part_touch;

typedef ARRAY(part_touch) touch_array;

// A part that has outgrown its box.
typedef struct box_move {
    aabb from, to;
    uint32_t part, proxy;
} box_move;

// Shares of a body's inverse mass and inertia.
typedef struct mobility {
    float linear, angular;
} mobility;

// A field's drag is a steady force, worked out for the velocity that a body began the step with. After an impact the
// body's acceleration is less by these rates, times how far it is from that velocity. Form drag adds to the rate if it
// is faster through the flow.
typedef struct drag_note {
    body_row velocity;
    float linear_rate, angular_rate; // per second
    float form_drag;                 // per length
    vec2 flow;
} drag_note;

typedef struct body_force {
    uint32_t body;
    vec2 force;
    float torque;
} body_force;

#define SCRATCH_ARRAYS(X)                                                                                              \
    /* By mover row. The second and third first serve the colouring. */                                                \
    X(uint32_t, parents)                                                                                               \
    X(uint32_t, solver_row_of)                                                                                         \
    X(uint32_t, actor_of) /* or its bounce; and while the batches are planned, its region's first key */               \
    X(drag_note, drags)   /* with MOVER_FIELDED */                                                                     \
    /* Mover rows that have constraints: in order, and by island. */                                                   \
    X(uint32_t, constrained)                                                                                           \
    X(uint32_t, members)                                                                                               \
    /* By solver row. */                                                                                               \
    X(uint32_t, mover_rows)                                                                                            \
    X(uint32_t, island_of)                                                                                             \
    X(uint32_t, anchored_sides) /* of anchors: twice a joint's index and one more for b, or NO_INDEX */                \
    X(pose_reference, poses)                                                                                           \
    X(body_row, start_velocities)                                                                                      \
    X(body_row, velocities)                                                                                            \
    X(body_row, motions)                                                                                               \
    X(body_row, inverse_masses)                                                                                        \
    X(body_row, gains)                                                                                                 \
    X(body_row, decays)                                                                                                \
    X(body_row, unconstrained)                                                                                         \
    X(float, splits) /* which first sum the pulls */                                                                   \
    X(float, pull_squares)                                                                                             \
    X(mobility, mobilities)                                                                                            \
    /* The constraints as each task listed them, and how many it did. */                                               \
    X(graph_edge, listed_edges)                                                                                        \
    X(uint32_t, listed_counts)                                                                                         \
    /* The same with no gaps, contacts first. Their colours become their keys. */                                      \
    X(graph_edge, edges)                                                                                               \
    X(uint32_t, edge_keys)                                                                                             \
    X(uint32_t, cursors) /* by task and key */                                                                         \
    X(body_pose, anchor_poses)                                                                                         \
    X(island, islands)                                                                                                 \
    X(uint32_t, island_order) /* it first serves the union of trees */                                                 \
    X(pile, piles)            /* a group's start at its `first_island` */                                              \
    X(island_group, groups)                                                                                            \
    X(unsigned char, batches)                                                                                          \
    X(aabb, earlier_boxes) /* by proxy */                                                                              \
    X(box_move, moves)                                                                                                 \
    X(uint32_t, marks) /* a bit for each pair, or for each edge */                                                     \
    X(pair_note, hits)                                                                                                 \
    X(uint64_t, spare_keys)                                                                                            \
    X(body_force, forces)                                                                                              \
    X(bounce, bounces)                                                                                                 \
    X(uint32_t, played) /* the bounces that were, in order */                                                          \
    X(paired_part, neighbours)                                                                                         \
    X(actor, actors)                                                                                                   \
    X(actor_leg, legs)

struct step_scratch {
    SCRATCH_ARRAYS(DECLARE_ARRAY)
    bool has_plan;      // the islands, groups and plans are those of `listed_edges`
    bool shares_groups; // among threads
    size_t seat_memory; // bytes from one thread's `batches` to the next's; zero if each group has its own
    uint32_t contact_lists, contact_count, tree_count, key_count;
    key_array keys, queue;
    touch_array touches;
    neighbourhood neighbourhoods[NEIGHBOURHOODS];
    pair_chains chains;
    row_range island_rows; // the rows for which `parents` holds an island or NO_INDEX
    batch_plan plans[FAMILY_COUNT];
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
    bool has_added_mass;      // the scratch has `mobilities`
    shared_flag lost;         // some body has MOVER_LOST
    shared_flag rested;       // some body is ready to sleep
    shared_flag crowded;      // some island is a crowd
    shared_flag erratic;      // some body has MOVER_ERRATIC
    shared_flag unsettled;    // some body has moved far enough to matter, or some point is left to the replay
    shared_flag solid_bounce; // for these three, see contact_tally
    shared_flag solid_hit;
    shared_flag loose_bounce;
    float replay_time;        // seconds into the step
    uint32_t neighbours_seen; // for the huddle in hand
    uint32_t piled_bodies;    // that the replay has seen pile up
    double phase_start;
} step;

// Notes a failure to allocate, and passes on whether all is well.
static inline bool secure(step *now, bool reserved) {
    now->failed |= !reserved;
    return reserved;
}

// For a kernel that takes this many items. One alone costs less without a vector, and every build gives the same bits.
static inline instruction_set isa_for(const step *now, uint32_t count) {
    enum { MOST_OF_A_FEW = 8 };
    return count > MOST_OF_A_FEW ? now->world->isa : count > 1 ? now->world->isa_for_few : ISA_SCALAR;
}

// The same for one that goes over the awake bodies or their pairs.
static inline instruction_set isa_for_bodies(const step *now) {
    enum { FEW_BODIES = 32 };
    return row_count(awake_rows(now->world)) > FEW_BODIES ? now->world->isa : now->world->isa_for_few;
}

// Where a loop that ends at `end` stops prefetching the rows of bodies, which is at once unless they are likely to be
// in another core's cache or in none.
static inline uint32_t prefetch_limit(const carom_world *world, uint32_t end) {
    return world->pool || is_uncached(&world->state.grid) ? end : 0;
}

enum { MARKS_TO_A_WORD = 32 };

static inline bool reserve_marks(step *now, uint32_t count) {
    return secure(now, array_reserve(&now->world->memory, &now->scratch->marks, count / MARKS_TO_A_WORD + 1));
}

// Splits a range among tasks of `size` items each.
typedef struct task_split {
    step *now;
    uint32_t begin, end, size;
    void (*work)(step *now, void *context, uint32_t begin, uint32_t end);
    void *context;
} task_split;

void crm_split_work(task_split split);

void crm_take_step(step *now);

// Its stages, in order.
void crm_time_kinematic_bodies(step *now);
void crm_pair_new_parts(step *now);
void crm_pair_placed_sensors(step *now);
void crm_jolt_kinematic_bodies(step *now);
void crm_review_welds(step *now);
void crm_update_contacts(step *now);
void crm_note_passages(step *now);
void crm_find_clumps(step *now);
void crm_split_hubs(step *now);
void crm_build_islands(step *now);
void crm_bounce_crowds(step *now);
void crm_note_hits(step *now);
void crm_apply_fields(step *now);
// For a body that an impact may have woken since.
void crm_apply_fields_if_woken(step *now, uint32_t row);
void crm_fly_free_bodies(step *now);
void crm_solve_islands(step *now);
void crm_contain_losses(step *now);
void crm_calm_clumps(step *now);
void crm_move_kinematic_bodies(step *now);
void crm_report_solved_hits(step *now);
void crm_play_lone_bounces(step *now);
void crm_find_pairs(step *now);
void crm_replay_impacts(step *now);
void crm_report_bounces(step *now);
void crm_update_touches(step *now);
void crm_resume_touches(step *now);
void crm_retire_lost_bodies(step *now);
void crm_put_islands_to_sleep(step *now);
