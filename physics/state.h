// All that a snapshot holds: flat arrays, and no pointers between them.
#pragma once
#include "base/intern.h"
#include "broadphase/grid.h"
#include "broadphase/hash.h"
#include "physics/fields/field_records.h"
#include "physics/records.h"
#include <carom/world.h>

// The kinematic and dynamic bodies and the disabled ones of both types, as dense lists that lie end to end. The order
// keeps both awake lists together, and those are all that a step walks.
typedef enum mover_list {
    LIST_KINEMATIC_ASLEEP,
    LIST_KINEMATIC_AWAKE,
    LIST_DYNAMIC_AWAKE,
    LIST_DYNAMIC_ASLEEP,
    LIST_DISABLED,
    LIST_COUNT
} mover_list;

// Before them all is a row that never moves and has no inverse mass. It stands in for every static body.
enum { STILL_ROW = 0 };

// The static sensors that the game has put over other bodies since the last step, which pairs and tests them itself so
// that no sleeper need wake. A part may since have gone. Any more than these have those bodies do it.
typedef struct placed_sensors {
    uint32_t count, parts[64];
} placed_sensors;

// Plain numbers, copied whole.
typedef struct world_tally {
    vec2 gravity;
    dvec2 last_shift; // of the origin
    uint32_t shift_count;
    double time;
    uint64_t step_count;
    float last_dt;
    float whole_dt;                       // the same, or that of the step which it was split from
    float early_range;                    // a bound on how far the `early_motions` took any kinematic surface
    float whole_early_range;              // and any at all
    float usual_dt;                       // the longest of late
    float spare_time;                     // seconds that carom_world_advance has yet to simulate
    float longest_lead;                   // of a character on its body, or more: see crm_sensed_lead
    bool interpolating;                   // the last call was an advance, not a step
    bool rows_changed;                    // since the pairs' rows were refreshed
    bool has_unpaired;                    // some mover has MOVER_UNPAIRED or MOVER_RECENTRED
    bool makes_events;                    // some shape has been a sensor or has reported contacts or hits
    bool has_gates;                       // some shape has been one-way, or has asked for a callback
    bool has_forces;                      // the game has given some mover MOVER_PUSHED
    bool has_doubtful_ends;               // among the pending events: see echoes.h
    bool must_rebuild;                    // the pairs are incomplete until the grid is rebuilt and searched
    bool crowd_capped;                    // the last search left out some pairs of deeply overlapping bodies
    bool hubs_changed;                    // so their masses must be split afresh
    bool has_crowds;                      // some mover may have MOVER_CROWDED
    bool has_buried;                      // some mover may have MOVER_BURIED
    uint32_t list_starts[LIST_COUNT + 1]; // rows
    uint32_t static_count;                // of `statics`, in which the enabled ones come first
    uint32_t enabled_statics;
    uint32_t static_parts, moving_parts; // that the hashes have room for, enabled or not
    uint32_t static_sensors;             // parts, in `static_hash`
    uint32_t awake_pairs;                // they come first, before the pairs in which nothing is awake
    uint32_t active_joints;              // they come first: enabled, on enabled bodies, one of them dynamic and awake
    uint32_t breakable_joints;           // with FEATURE_BREAKABLE
    uint32_t reporting_pairs;            // awake or not, with PAIR_REPORTS or PAIR_BEGUN
    uint32_t sleep_reporters;            // bodies with CAROM_REPORT_SLEEP
    uint32_t regrown_proxies;            // since the grid was rebuilt
    uint32_t box_age;                    // steps that the boxes have lasted since then
    uint32_t snug_steps;                 // to go: see search.c
    uint32_t weld_timer;                 // zero until the world has had a weld: see welds.c
    uint32_t landslide_timer, landslide_length; // steps: see landslide.h
    uint32_t overruled_bodies;                  // since the last step: see crm_note_steering
    uint64_t static_categories;                 // has every bit of any part's in `static_hash`, and may have more
    aabb field_bounds;                          // holds every field
    mass_memo mass_memos[MASS_MEMOS];
    placed_sensors placed;
    carom_stats last_step; // only what that step counted
} world_tally;

// The members of the state by type, so that making, copying and releasing it cannot miss one.
#define STATE_STORES(X)                                                                                                \
    X(body_record, bodies)                                                                                             \
    X(static_body, statics)                                                                                            \
    X(shape_record, shapes)                                                                                            \
    X(part, parts)                                                                                                     \
    X(field_record, fields)                                                                                            \
    X(field_piece, field_pieces)                                                                                       \
    X(piece_vertex, field_vertices)                                                                                    \
    X(piece_vertex, vertices)                                                                                          \
    X(joint_record, joints)

#define STATE_INTERNS(X)                                                                                               \
    X(body_settings, settings)                                                                                         \
    X(shape_traits, traits)

// Indexed by row. A motion is how far the last step took the centre; its `spare` bounds how far that moved the surface
// by turning. An inverse mass's `spare` is the body's reach (see crm_piece_reach).
#define STATE_MOVER_ARRAYS(X)                                                                                          \
    X(body_pose, poses)                                                                                                \
    X(body_row, velocities)                                                                                            \
    X(body_row, motions)                                                                                               \
    X(body_row, inverse_masses)                                                                                        \
    X(mover, movers)                                                                                                   \
    X(mover_detail, details)

#define STATE_ARRAYS(X)                                                                                                \
    STATE_MOVER_ARRAYS(X)                                                                                              \
    X(proxy_bounds, proxies)                                                                                           \
    X(part_pair, pairs)                                                                                                \
    X(contact_constraint, contacts)                                                                                    \
    X(joint_link, joint_links)                                                                                         \
    X(joint_constraint, joint_constraints)                                                                             \
    X(early_motion, early_motions)                                                                                     \
    X(shown_motion, shown_motions)                                                                                     \
    X(fidget, fidgets)                                                                                                 \
    X(carom_mix, mixes)                                                                                                \
    X(uint64_t, mix_keys)          /* of the `mixes` in `mix_index` */                                                 \
    X(carom_event, events)         /* what the game is reading */                                                      \
    X(carom_event, pending_events) /* what it will read after this step, or the next */                                \
    X(uint32_t, moved)             /* bodies: see moved.h */                                                           \
    X(path_leg, legs)              /* of the last step; a body's lie together, in order of time */

#define STATE_MAPS(X)                                                                                                  \
    X(pair_index)  /* by pair_key */                                                                                   \
    X(passages)    /* likewise: see passages.h */                                                                      \
    X(mix_index)   /* by the unordered_key of two materials */                                                         \
    X(early_index) /* of the `early_motions`, by the handle of a body */                                               \
    X(touches)     /* by the unordered_key of two shapes: how many of their pairs have PAIR_BEGUN */                   \
    X(exclusions)  /* by the unordered_key of two bodies: how many joints keep them from colliding */

#define DECLARE_STORE(type, name) store name;
#define DECLARE_INTERN(type, name) intern_table name;
#define DECLARE_ARRAY(type, name) ARRAY(type) name; // NOLINT(bugprone-macro-parentheses): it is a declaration
#define DECLARE_MAP(name) index_map name;

typedef struct world_state {
    world_tally tally;
    STATE_STORES(DECLARE_STORE)
    STATE_INTERNS(DECLARE_INTERN)
    STATE_ARRAYS(DECLARE_ARRAY)
    STATE_MAPS(DECLARE_MAP)
    // Boxes of parts. Sleepers are kept apart from the level, so that their coming and going never has it planned
    // again.
    spatial_hash static_hash, sleeper_hash;
    moving_grid grid;
    spatial_hash field_hash;
} world_state;

// States that will be copied to one another need different `author`s.
void crm_state_init(world_state *state, uint32_t author);
// Picks the kernels of its searches, and suits the level's cells to bodies of about one `unit`.
void crm_state_use(world_state *state, instruction_set isa, float unit);
void crm_state_release(world_state *state, heap *memory);
// Makes room for a copy, leaving `to` as it was.
bool crm_state_reserve_copy(world_state *to, heap *memory, const world_state *from);
void crm_state_copy(world_state *to, const world_state *from);
size_t crm_state_size(const world_state *state);
