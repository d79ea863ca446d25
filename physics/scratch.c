// Reserving and releasing the working memory of a step.
#include "physics/islands/islands.h"
#include "physics/pairs/pairing.h"
#include "physics/pairs/pairs.h"

// Working memory for up to this many constraints is reserved ahead of need, so that a small game does not allocate at
// its first impact or its first pile. Beyond it, arrays grow as they fill: sized for the worst, they would outweigh the
// world.
enum { AHEAD_OF_NEED = 4096, PARTIAL_BATCHES = 64, SPARE_ITEMS = 64, PAIRS_TO_A_PART = 6 };

// Under gravity piles will form, so up to this many pairs are listed and indexed without growing, which is a hitch.
enum { PILED_AHEAD_OF_NEED = 32768 };

bool crm_reserve_solver_rows(step_scratch *scratch, heap *memory, uint32_t rows) {
    return array_reserve(memory, &scratch->mover_rows, rows) && array_reserve(memory, &scratch->island_of, rows) &&
           array_reserve(memory, &scratch->anchored_sides, rows) && array_reserve(memory, &scratch->poses, rows) &&
           array_reserve(memory, &scratch->start_velocities, rows) &&
           array_reserve(memory, &scratch->velocities, rows) && array_reserve(memory, &scratch->motions, rows) &&
           array_reserve(memory, &scratch->inverse_masses, rows) && array_reserve(memory, &scratch->gains, rows) &&
           array_reserve(memory, &scratch->decays, rows) && array_reserve(memory, &scratch->unconstrained, rows) &&
           array_reserve(memory, &scratch->mobilities, rows) && array_reserve(memory, &scratch->splits, rows) &&
           array_reserve(memory, &scratch->pull_squares, rows);
}

static bool reserve_plan(batch_plan *plan, heap *memory, uint32_t constraints) {
    return !constraints || (array_reserve(memory, &plan->lanes, constraints + PARTIAL_BATCHES * MOST_LANES) &&
                            array_reserve(memory, &plan->runs, PARTIAL_BATCHES + constraints / 64) &&
                            array_reserve(memory, &plan->loads, plan->lanes.capacity));
}

static bool reserve_for_solving(carom_world *world, uint32_t bodies, uint32_t pairs, uint32_t joints) {
    step_scratch *scratch = world->scratch;
    heap *memory = &world->memory;
    const contact_kernels *contacts = PICK_KERNELS(crm_contact_kernels, world->isa_for_few);
    uint32_t edges = pairs + joints;
    uint32_t islands = min_index(bodies, edges) + 1;
    uint32_t rows = min_index(bodies, 2 * edges) + min_index(edges, 2 * bodies) + SPARE_ITEMS;
    uint64_t bytes = (uint64_t)(pairs / contacts->lanes + min_index(pairs, PARTIAL_BATCHES)) * contacts->batch_size +
                     (uint64_t)(joints / contacts->lanes + min_index(joints, PARTIAL_BATCHES)) *
                         PICK_KERNELS(crm_joint_kernels, world->isa_for_few)->batch_size;
    uint32_t lists = edges / EDGES_TO_A_LIST + FAMILY_COUNT;
    uint32_t groups = 8 + edges / 256;
    return crm_reserve_solver_rows(scratch, memory, rows) && array_reserve(memory, &scratch->edges, edges) &&
           array_reserve(memory, &scratch->edge_keys, edges) &&
           array_reserve_tight(memory, &scratch->listed_edges, lists * EDGES_TO_A_LIST) &&
           array_reserve(memory, &scratch->listed_counts, lists) &&
           array_reserve(memory, &scratch->constrained, rows) && array_reserve(memory, &scratch->members, rows) &&
           array_reserve(memory, &scratch->islands, islands) &&
           array_reserve(memory, &scratch->island_order, islands) && array_reserve(memory, &scratch->piles, islands) &&
           array_reserve(memory, &scratch->anchor_poses, joints ? min_index(edges, 2 * bodies) : 0) &&
           array_reserve(memory, &scratch->groups, groups) &&
           reserve_plan(&scratch->plans[FAMILY_CONTACTS], memory, pairs) &&
           reserve_plan(&scratch->plans[FAMILY_JOINTS], memory, joints) &&
           array_reserve_tight(memory, &scratch->batches, bytes) &&
           array_reserve(memory, &scratch->cursors,
                         groups * (1 + WORD_COLOURS * (CONTACT_KIND_COUNT + (joints ? JOINT_KIND_COUNT : 0U))));
}

static bool reserve_for_impacts(carom_world *world, uint32_t bodies, uint32_t pairs) {
    step_scratch *scratch = world->scratch;
    heap *memory = &world->memory;
    uint32_t actors = min_index(bodies, pairs) + 1;
    uint32_t legs = 2 * actors + min_index(bodies, 8) * SPARE_ITEMS;
    return array_reserve(memory, &scratch->keys, pairs + actors) &&
           array_reserve(memory, &scratch->spare_keys, pairs + actors) &&
           array_reserve(memory, &scratch->marks, pairs / MARKS_TO_A_WORD + 1) &&
           array_reserve(memory, &scratch->hits, pairs) && array_reserve(memory, &scratch->actors, actors) &&
           array_reserve(memory, &scratch->bounces, actors) && array_reserve(memory, &scratch->played, actors) &&
           array_reserve(memory, &scratch->earlier_boxes, pairs) &&
           array_reserve(memory, &scratch->moves, pairs / MOVED_PART_COST + 1) &&
           array_reserve(memory, &scratch->queue, max_index(8 * actors, 2 * pairs) + 4 * SPARE_ITEMS) &&
           array_reserve(memory, &scratch->touches, min_index(pairs, 4 * SPARE_ITEMS)) &&
           array_reserve(memory, &scratch->legs, legs) &&
           array_reserve(memory, &world->state.legs, legs + 2 * actors) &&
           array_reserve(memory, &scratch->neighbours, KEPT_NEIGHBOURS + 4 * SPARE_ITEMS) &&
           crm_reserve_chains(&scratch->chains, memory, pairs) &&
           array_reserve(memory, &world->state.fidgets, world->def.allow_sleep ? min_index(bodies, pairs) / 4 : 0) &&
           array_reserve(memory, &scratch->forces, min_index(bodies, SPARE_ITEMS));
}

// A field may be made at any time, so this is looked at before every step.
static bool reserve_drags(carom_world *world, uint32_t bodies) {
    return !world->state.fields.used || array_reserve(&world->memory, &world->scratch->drags, bodies + 1);
}

bool crm_reserve_scratch(carom_world *world, uint32_t bodies, uint32_t pairs, uint32_t joints) {
    step_scratch *scratch = world->scratch;
    heap *memory = &world->memory;
    forget_plan(scratch); // growing an array drops what it holds
    return array_reserve_tight(memory, &scratch->parents, bodies + 1) &&
           array_reserve_tight(memory, &scratch->solver_row_of, bodies + 1) &&
           array_reserve_tight(memory, &scratch->actor_of, bodies + 1) && reserve_drags(world, bodies) &&
           reserve_for_solving(world, bodies, pairs, joints) && reserve_for_impacts(world, bodies, pairs);
}

// For at least `pairs`.
static bool reserve_pair_list(carom_world *world, uint32_t parts, uint32_t pairs) {
    world_state *state = &world->state;
    const bool has_gravity = length_squared(state->tally.gravity) > 0;
    const uint32_t piled = has_gravity ? min_index(PAIRS_TO_A_PART * parts, PILED_AHEAD_OF_NEED) : 0;
    return array_reserve_tight(&world->memory, &state->pairs, piled) &&
           array_reserve_tight(&world->memory, &state->contacts, piled) &&
           crm_reserve_pairs(world, max_index(piled, pairs));
}

bool crm_ready_scratch(carom_world *world, uint32_t bodies, uint32_t parts, uint32_t joints) {
    step_scratch *scratch = world->scratch;
    uint32_t pairs =
        min_index(max_index(PAIRS_TO_A_PART * parts + SPARE_ITEMS, world->state.pairs.count), AHEAD_OF_NEED);
    joints = min_index(joints, AHEAD_OF_NEED);
    if (bodies <= scratch->ready_bodies && pairs <= scratch->ready_pairs && joints <= scratch->ready_joints)
        return reserve_drags(world, bodies);
    if (!crm_reserve_scratch(world, bodies, pairs, joints) || !reserve_pair_list(world, parts, pairs)) return false;
    scratch->ready_bodies = bodies;
    scratch->ready_pairs = pairs;
    scratch->ready_joints = joints;
    return true;
}

void crm_release_scratch(carom_world *world) {
    step_scratch *scratch = world->scratch;
    heap *memory = &world->memory;
#define RELEASE_SCRATCH(type, name) array_release(memory, &scratch->name);
    SCRATCH_ARRAYS(RELEASE_SCRATCH)
    array_release(memory, &scratch->keys);
    array_release(memory, &scratch->queue);
    array_release(memory, &scratch->touches);
    array_release(memory, &scratch->chains.heads);
    array_release(memory, &scratch->chains.next);
    for (batch_plan *plan = scratch->plans; plan < scratch->plans + FAMILY_COUNT; plan++) {
        array_release(memory, &plan->lanes);
        array_release(memory, &plan->runs);
        array_release(memory, &plan->loads);
    }
}
