// The list of joints, with the active ones first, and each body's own list of them.
#include "physics/bodies/bodies.h"
#include "physics/joints/joint_edits.h"
#include "physics/joints/welds.h"
#include "physics/shapes/part_edits.h"

bool crm_reserve_joints(carom_world *world, uint32_t total) {
    world_state *state = &world->state;
    uint32_t count = state->joint_links.count;
    return total <= count || (crm_store_reserve(&state->joints, &world->memory, total - count, 1) &&
                              array_reserve_tight(&world->memory, &state->joint_links, total) &&
                              array_reserve_tight(&world->memory, &state->joint_constraints, total));
}

static void swap_rows(carom_world *world, uint32_t first, uint32_t second) {
    if (first == second) return;
    joint_link *links = world->state.joint_links.items;
    joint_constraint *constraints = world->state.joint_constraints.items;
    joint_link link = links[first];
    joint_constraint constraint = constraints[first];
    links[first] = links[second];
    constraints[first] = constraints[second];
    links[second] = link;
    constraints[second] = constraint;
    edit_joint(world, links[first].joint)->row = first;
    edit_joint(world, links[second].joint)->row = second;
}

static bool holds(const joint_record *record) { return record->enabled && record->kind != CAROM_EXCLUSION; }

static bool bodies_are_enabled(const carom_world *world, const joint_record *record) {
    return body_at(world, record->bodies[0])->enabled && body_at(world, record->bodies[1])->enabled;
}

static bool should_be_active(const carom_world *world, const joint_record *record) {
    row_range solved = rows_of(world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_AWAKE);
    return holds(record) && bodies_are_enabled(world, record) &&
           (range_has(solved, mover_row(world, record->bodies[0])) ||
            range_has(solved, mover_row(world, record->bodies[1])));
}

static void sort_joint(carom_world *world, uint32_t joint) {
    const joint_record *record = joint_at(world, joint);
    bool active = should_be_active(world, record);
    if (active == joint_is_active(world, joint)) return;
    uint32_t *count = &world->state.tally.active_joints;
    if (active) crm_note_hub_change(world, joint);
    swap_rows(world, record->row, active ? (*count)++ : --*count);
}

void crm_sort_joints_of(carom_world *world, uint32_t body) {
    for (uint32_t joint = body_at(world, body)->first_joint; joint != NO_INDEX;
         joint = next_joint_of(world, body, joint))
        sort_joint(world, joint);
}

static void wake_if_dynamic(carom_world *world, uint32_t body) {
    if (body_at(world, body)->type == CAROM_DYNAMIC) crm_wake_body(world, body);
}

void crm_wake_joint(carom_world *world, uint32_t joint) {
    const joint_record *record = joint_at(world, joint);
    if (!holds(record) || !bodies_are_enabled(world, record)) return;
    crm_note_hub_change(world, joint);
    crm_note_weld_change(world, joint);
    wake_if_dynamic(world, record->bodies[0]);
    wake_if_dynamic(world, record->bodies[1]);
}

void crm_wake_jointed(carom_world *world, uint32_t body) {
    for (uint32_t joint = body_at(world, body)->first_joint; joint != NO_INDEX;
         joint = next_joint_of(world, body, joint)) {
        if (holds(joint_at(world, joint))) wake_if_dynamic(world, partner_of(world, joint, body));
    }
}

// Counts a joint into or out of those that keep its bodies apart. True if it is the first or the last.
static bool count_exclusion(carom_world *world, const joint_record *record, bool enabled) {
    if (!record->excludes) return false;
    index_map *exclusions = &world->state.exclusions;
    uint64_t key = unordered_key(record->bodies[0], record->bodies[1]);
    uint32_t before = map_get(exclusions, key);
    if (before == NO_INDEX) before = 0;
    uint32_t after = enabled ? before + 1 : before - 1;
    if (after)
        map_set(exclusions, key, after);
    else
        crm_map_remove(exclusions, key);
    return !before || !after;
}

// It counts no farther than the smaller has.
static bool has_fewer_parts(const carom_world *world, uint32_t body, uint32_t other) {
    uint32_t shapes[2] = {body_at(world, body)->first_shape, body_at(world, other)->first_shape};
    uint32_t counts[2] = {0, 0};
    for (;;) {
        const bool side = counts[0] >= counts[1];
        if (shapes[side] == NO_INDEX) return !side;
        counts[side] += shape_at(world, shapes[side])->part_count;
        shapes[side] = shape_at(world, shapes[side])->next;
    }
}

// Every pair between the two bodies has a part of each, so it is enough to visit those of the one that moves more, or
// else of the smaller.
static uint32_t body_to_rejudge(const carom_world *world, uint32_t a, uint32_t b) {
    const uint32_t type_a = body_at(world, a)->type;
    const uint32_t type_b = body_at(world, b)->type;
    return (type_a == type_b ? has_fewer_parts(world, a, b) : type_a > type_b) ? a : b;
}

static void rejudge_pairs(carom_world *world, const joint_record *record) {
    const uint32_t body = body_to_rejudge(world, record->bodies[0], record->bodies[1]);
    if (body_at(world, body)->type == CAROM_STATIC || !bodies_are_enabled(world, record)) return;
    FOR_EACH_PART(world, body, index) {
        if (part_at(world, index)->place != PLACE_NOWHERE) crm_part_rejudge(world, index);
    }
}

static void unload(carom_world *world, uint32_t joint) {
    joint_constraint *constraint = edit_constraint(world, joint);
    constraint->force = (vec2){0, 0};
    constraint->torque = 0;
    constraint->features &= ~(uint32_t)FEATURE_OVERLOADED;
}

void crm_unload_joints_of(carom_world *world, uint32_t body) {
    for (uint32_t joint = body_at(world, body)->first_joint; joint != NO_INDEX;
         joint = next_joint_of(world, body, joint))
        unload(world, joint);
}

void crm_fit_inertias(carom_world *world, uint32_t joint) {
    for (int side = 0; side < 2; side++) crm_fit_inertia_to_joint(world, joint_at(world, joint)->bodies[side], joint);
}

void crm_enable_joint(carom_world *world, uint32_t joint, bool enabled) {
    if (joint_at(world, joint)->enabled == enabled) return;
    if (!enabled) crm_wake_joint(world, joint);
    edit_joint(world, joint)->enabled = enabled;
    unload(world, joint);
    release_pawl(edit_constraint(world, joint));
    crm_fit_inertias(world, joint);
    if (enabled) crm_wake_joint(world, joint);
    sort_joint(world, joint);
    for (int side = 0; side < 2 && !enabled; side++) crm_note_hub_loss(world, joint_at(world, joint)->bodies[side]);
    if (count_exclusion(world, joint_at(world, joint), enabled)) rejudge_pairs(world, joint_at(world, joint));
}

// With this many joints in all, since any that is disabled now may later want its key.
static bool reserve_exclusions(carom_world *world, uint32_t total) {
    return crm_map_reserve(&world->state.exclusions, &world->memory, total);
}

bool crm_set_joint_excludes(carom_world *world, uint32_t joint, bool excludes) {
    if (excludes && !reserve_exclusions(world, world->state.joint_links.count)) return false;
    joint_record *record = edit_joint(world, joint);
    record->excludes = true; // while it is counted in or out
    const bool decides = record->enabled && count_exclusion(world, record, excludes);
    record->excludes = excludes;
    if (decides) rejudge_pairs(world, record);
    return true;
}

// Whether it is a link, a hub or a busy one, in the features of a body a.
static uint32_t role_of(const carom_world *world, uint32_t body) {
    enum { HUB_JOINTS = 3, BUSY_JOINTS = 5 };
    const uint32_t first = body_at(world, body)->first_joint;
    bool is_link = false;
    uint32_t count = 0;
    for (uint32_t joint = first; joint != NO_INDEX && !(is_link && count >= BUSY_JOINTS);
         joint = next_joint_of(world, body, joint), count++)
        is_link |= partner_of(world, joint, body) != partner_of(world, first, body);
    if (!is_link) return 0;
    return FEATURE_A_IS_LINK | (count >= HUB_JOINTS ? FEATURE_A_IS_HUB : 0U) |
           (count >= BUSY_JOINTS ? FEATURE_A_IS_BUSY : 0U);
}

bool crm_is_link(const carom_world *world, uint32_t body) { return role_of(world, body) != 0; }

// Tells a body's joints its role, after one has come or gone.
static void mark_role(carom_world *world, uint32_t body) {
    const uint32_t first = body_at(world, body)->first_joint;
    const uint32_t role = role_of(world, body);
    for (uint32_t joint = first; joint != NO_INDEX; joint = next_joint_of(world, body, joint)) {
        const uint32_t shift = B_ROLE_SHIFT * side_of(world, joint, body);
        uint32_t *features = &edit_constraint(world, joint)->features;
        const uint32_t marked = (*features & ~((uint32_t)ROLE_FEATURES_OF_A << shift)) | role << shift;
        if (joint != first && marked == *features) return; // as the rest are
        *features = marked;
        crm_note_hub_change(world, joint);
    }
}

static void link_end(carom_world *world, uint32_t joint, uint32_t side) {
    joint_record *record = edit_joint(world, joint);
    uint32_t body = record->bodies[side];
    uint32_t next = body_at(world, body)->first_joint;
    record->next[side] = next;
    record->previous[side] = NO_INDEX;
    if (next != NO_INDEX) edit_joint(world, next)->previous[side_of(world, next, body)] = joint;
    edit_body(world, body)->first_joint = joint;
    mark_role(world, body);
}

static void unlink_end(carom_world *world, uint32_t joint, uint32_t side) {
    const joint_record *record = joint_at(world, joint);
    uint32_t body = record->bodies[side];
    uint32_t next = record->next[side];
    uint32_t previous = record->previous[side];
    if (next != NO_INDEX) edit_joint(world, next)->previous[side_of(world, next, body)] = previous;
    if (previous != NO_INDEX)
        edit_joint(world, previous)->next[side_of(world, previous, body)] = next;
    else
        edit_body(world, body)->first_joint = next;
    mark_role(world, body);
}

uint32_t crm_add_joint(carom_world *world, const joint_record *record, const joint_constraint *constraint) {
    world_state *state = &world->state;
    uint32_t row = state->joint_links.count;
    if (!crm_reserve_joints(world, row + 1) || (record->excludes && !reserve_exclusions(world, row + 1)))
        return NO_INDEX;
    uint32_t joint = slot_take(&state->joints);
    joint_record *slot = edit_joint(world, joint);
    uint32_t generation = slot->generation;
    *slot = *record;
    slot->row = row;
    slot->generation = generation;
    array_push(&state->joint_links, (joint_link){joint, record->bodies[0], record->bodies[1]});
    array_push(&state->joint_constraints, *constraint);
    link_end(world, joint, 0);
    link_end(world, joint, 1);
    crm_review_idleness(world, joint);
    return joint;
}

void crm_remove_joint(carom_world *world, uint32_t joint) {
    world_state *state = &world->state;
    crm_enable_joint(world, joint, false);
    crm_set_break_thresholds(world, joint, CAROM_UNLIMITED, CAROM_UNLIMITED);
    unlink_end(world, joint, 0);
    unlink_end(world, joint, 1);
    swap_rows(world, joint_at(world, joint)->row, state->joint_links.count - 1);
    state->joint_links.count--;
    state->joint_constraints.count--;
    slot_give(&state->joints, joint);
}

void crm_destroy_joints_of(carom_world *world, uint32_t body) {
    crm_wake_jointed(world, body);
    crm_note_welds_of(world, body);
    for (uint32_t joint; (joint = body_at(world, body)->first_joint) != NO_INDEX;) {
        // The body's pairs go with it, so it is neither woken nor judged afresh.
        joint_record *record = edit_joint(world, joint);
        if (record->enabled) count_exclusion(world, record, false);
        record->enabled = false;
        crm_fit_inertia_to_joint(world, partner_of(world, joint, body), joint);
        sort_joint(world, joint);
        crm_remove_joint(world, joint);
    }
}

void crm_shift_joints(carom_world *world, dvec2 origin) {
    for (uint32_t row = 0; row < world->state.joint_constraints.count; row++) {
        joint_constraint *constraint = &world->state.joint_constraints.items[row];
        if (constraint->kind != JOINT_PULLEY) continue;
        for (int side = 0; side < 2; side++) constraint->pulleys[side] = dvec_sub(constraint->pulleys[side], origin);
    }
}
