// Islands: the sets of awake dynamic bodies that solid contacts and active joints hold together.
#pragma once
#include "physics/step.h"

// An island with more bodies and joints than this is a crowd, which the replay of impacts does not take whole.
enum { LARGEST_REPLAYED_ISLAND = 12 };

// The most that an island may spend, in constraints times stiffness beyond the least.
enum { ISLAND_BUDGET = 1024, STIFFEST_LEVEL = 20 };

// The least stiffness of a large island's contacts with bodies that are not dynamic. With only one side that moves,
// they need no more sub-steps for it.
enum { FOOTING_LEVEL = 4 };

// Constraints. This many fill the vectors, and their batches fit a core's own cache. A larger group is one island.
enum { GROUP_SIZE = 2048 };

// At stiffness 1. Both rise in proportion to it.
#define SUBSTEP_HERTZ 240.0F
#define CONTACT_HERTZ 34.0F

// How far a joint gives under a load, over how far a contact does.
#define JOINT_GIVE 0.24F

// As a multiple of the least. It rises by a level of 2^(1/4) at a time, to 32.
static inline float stiffness_of(uint32_t level) {
    enum { LEVELS_TO_DOUBLE = 4 };
    static const float fractions[LEVELS_TO_DOUBLE] = {1, 1.1892071F, 1.4142135F, 1.6817929F};
    return fractions[level % LEVELS_TO_DOUBLE] * (float)(1U << (level / LEVELS_TO_DOUBLE));
}

static inline uint32_t constraint_count(const island *subject) { return subject->contact_count + subject->joint_count; }

static inline void add_island(island *sum, const island *more) {
    sum->body_count += more->body_count;
    sum->contact_count += more->contact_count;
    sum->joint_count += more->joint_count;
    sum->anchor_count += more->anchor_count;
    sum->is_hung |= more->is_hung;
    sum->joint_tags |= more->joint_tags;
    sum->colours |= more->colours;
    sum->extra_colours = max_index(sum->extra_colours, more->extra_colours);
}

// A large island with no joints.
static inline bool is_heap(const island *subject) {
    return subject->body_count > LARGEST_REPLAYED_ISLAND && !subject->joint_count;
}

static inline bool is_linkage(const island *subject) { return subject->joint_count > 1; }

// Pairs or joints that one task lists.
enum { EDGES_TO_A_LIST = 512 };

// Lists the solid pairs and the active joints, and sets `changed` unless they are those of the last step. False when
// memory runs out.
bool crm_list_constraints(step *now, bool *changed);
// Makes the scratch's `edges` from that list.
void crm_gather_edges(step *now);

// Leaves the bodies of these rows in no island.
void crm_clear_islands(step_scratch *scratch, row_range dynamic, bool same_rows);
// Finds the islands of the listed constraints, and colours those. False when memory runs out.
bool crm_find_islands(step *now);
// Puts the colour of each edge in `edge_keys`.
void crm_colour_constraints(step_scratch *scratch);

// Decides each island's stiffness, and with it its number of sub-steps. True if any has changed.
bool crm_choose_stiffness(step *now);
// The sub-steps of a step at one stiffness.
substep crm_make_substep(const carom_world *world, float h, float stiffness);
softness crm_braced_softness(float h, float stiffness);
softness crm_laden_softness(float h, float stiffness);
uint32_t crm_substep_count(float dt, float stiffness);

// Of an edge between the solver's rows.
static inline island_condition *condition_at(const step_scratch *scratch, graph_edge edge) {
    return &scratch->islands.items[scratch->island_of.items[edge.a]].now;
}

static inline row_range lanes_in(const batch_span *span, uint32_t lanes) {
    return (row_range){span->first_batch * lanes, (span->first_batch + span->batch_count) * lanes};
}

// Gives a group's problem its splits, once its rows are loaded.
void crm_split_trays(const step_scratch *scratch, const island_group *group, solver_group *problem);
// Gives a group's problem its piles.
void crm_find_piles(const step *now, const island_group *group, solver_group *problem);

// Adds up the squares of the loads of a group that has been solved, island by island. Returns whether any may have
// a jam.
bool crm_sum_loads(const step *now, const solver_group *solved, uint32_t lanes);
// An island's stress after a step, from those.
float crm_next_stress(const step *now, const island *subject, uint32_t substeps);
// A load shows only once it has had a step to sink, but a heavy body among light ones, a long span or a new stack can
// be foreseen.
float crm_foreseen_stress(const carom_world *world, const island *subject);
// The stress of an island that had only one joint, with this load.
float crm_stress_of_joint(const carom_world *world, float load);
// Whether its stress is worth measuring.
static inline bool may_stiffen(const island *subject) { return constraint_count(subject) <= ISLAND_BUDGET; }

// A region's first key counts its anchors. Then come those of each colour: one for each kind of contact, and of joint
// if there are any.
static inline uint32_t keys_to_a_colour(const step_scratch *scratch) {
    return CONTACT_KIND_COUNT + (scratch->edges.count > scratch->contact_count ? JOINT_KIND_COUNT : 0U);
}

static inline uint32_t region_count(const island_group *group) { return is_giant(group) ? REGIONS : 1; }

// Sorts the islands into groups, and gives their bodies rows. False when memory runs out.
bool crm_group_islands(step *now);
// Sorts each group's constraints into batches, using up their colours. False when memory runs out.
bool crm_plan_batches(step *now);

// The index of a mover's island in this step, or NO_INDEX.
static inline uint32_t island_of_row(const step_scratch *scratch, uint32_t row) {
    return range_has(scratch->island_rows, row) ? scratch->parents.items[row] : NO_INDEX;
}

// Whether a body was asleep when the islands were built. It is then in none, but may well rest on something.
static inline bool began_asleep(const step *now, uint32_t row) {
    return row_is_dynamic(now->world, row) && !range_has(now->scratch->island_rows, row);
}

// For a mover that has one.
static inline island *island_with(const step_scratch *scratch, uint32_t row) {
    return &scratch->islands.items[island_of_row(scratch, row)];
}

// With any mass that fields add to it in this step.
static inline body_row felt_inverse_mass(const step *now, uint32_t row) {
    const step_scratch *scratch = now->scratch;
    if (!now->has_added_mass || island_of_row(scratch, row) == NO_INDEX)
        return now->world->state.inverse_masses.items[row];
    return scratch->inverse_masses.items[scratch->solver_row_of.items[row]];
}

// A number that the bodies of one of the last step's islands share, or NO_INDEX. Edits since then may spoil it.
uint32_t crm_island_of(const carom_world *world, uint32_t row);
