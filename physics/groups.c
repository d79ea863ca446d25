// Packing islands into groups, and laying each group out for the solver. Islands share no rows, so how they are grouped
// cannot change a result.
#include "physics/islands.h"

// Constraints. This many fill the vectors, and their batches fit a core's own cache.
enum { GROUP_SIZE = 2048, SHARED_GROUP_SIZE = 1024 };

static uint32_t round_up_to_even(uint32_t count) { return count + (count & 1); }

// By rising stiffness, and otherwise in order.
static void order_islands(step_scratch *scratch) {
    scratch->island_order.count = 0;
    for (uint32_t level = 0; scratch->island_order.count < scratch->islands.count; level++)
        for (uint32_t i = 0; i < scratch->islands.count; i++)
            if (scratch->islands.items[i].level == level) array_push(&scratch->island_order, i);
}

// Starts a group after `before`, with as many islands as fit. Its edges are yet to be filled in.
static island_group next_group(step_scratch *scratch, const island_group *before, uint32_t *edge, uint32_t size) {
    island_group group = {.first_island = before->end_island, .end_island = before->end_island};
    group.first_row = group.first_anchor = round_up_to_even(before->spare_row + 1);
    group.level = scratch->islands.items[scratch->island_order.items[group.first_island]].level;
    uint32_t contacts = 0;
    uint32_t joints = 0;
    uint32_t anchors = 0;
    for (; group.end_island < scratch->islands.count; group.end_island++) {
        island *own = &scratch->islands.items[scratch->island_order.items[group.end_island]];
        uint32_t taken = contacts + joints;
        if (own->level != group.level || (taken && taken + constraint_count(own) > size)) break;
        own->group = scratch->groups.count;
        own->first_row = group.first_anchor;
        group.first_anchor += own->body_count;
        contacts += own->contact_count;
        joints += own->joint_count;
        anchors += own->anchor_count;
    }
    group.next_anchor = group.first_anchor;
    group.spare_row = group.first_anchor + anchors;
    group.first_contact = group.end_contact = *edge;
    group.first_joint = group.end_joint = *edge + contacts;
    *edge += contacts + joints;
    return group;
}

// Returns the number of solver rows, or NO_INDEX when memory runs out.
static uint32_t form_groups(step *now) {
    step_scratch *scratch = now->scratch;
    island_group group = {.spare_row = NO_INDEX};
    uint32_t edge = 0;
    while (group.end_island < scratch->islands.count) {
        group = next_group(scratch, &group, &edge, now->world->pool ? SHARED_GROUP_SIZE : GROUP_SIZE);
        if (!array_append(&now->world->memory, &scratch->groups, group)) return NO_INDEX;
    }
    return round_up_to_even(group.spare_row + 1);
}

static void assign_rows(step_scratch *scratch) {
    for (uint32_t i = 0; i < scratch->islands.count; i++) scratch->islands.items[i].body_count = 0;
    for (uint32_t row = scratch->island_rows.begin; row < scratch->island_rows.end; row++) {
        uint32_t index = scratch->parents.items[row];

        if (index == NO_INDEX) continue;
        island *own = &scratch->islands.items[index];
        uint32_t solver_row = own->first_row + own->body_count++;
        scratch->solver_row_of.items[row] = solver_row;
        scratch->mover_rows.items[solver_row] = row;
        scratch->island_of.items[solver_row] = index;
    }
}

static uint32_t add_anchor(step_scratch *scratch, island_group *group, uint32_t island_index, uint32_t row) {
    scratch->mover_rows.items[group->next_anchor] = row;
    scratch->island_of.items[group->next_anchor] = island_index;
    return group->next_anchor++;
}

static void deal_edges(step_scratch *scratch, uint32_t contact_count) {
    row_range dynamic = scratch->island_rows;
    const uint32_t *solver_row_of = scratch->solver_row_of.items;
    for (uint32_t i = 0; i < scratch->edges.count; i++) {
        graph_edge edge = scratch->edges.items[i];
        bool moves_a = range_has(dynamic, edge.a);
        uint32_t index = scratch->parents.items[moves_a ? edge.a : edge.b];
        island_group *group = &scratch->groups.items[scratch->islands.items[index].group];
        edge.a = moves_a ? solver_row_of[edge.a] : add_anchor(scratch, group, index, edge.a);
        edge.b = range_has(dynamic, edge.b) ? solver_row_of[edge.b] : add_anchor(scratch, group, index, edge.b);
        scratch->grouped_edges.items[i < contact_count ? group->end_contact++ : group->end_joint++] = edge;
    }
}

static bool plan_family(step *now, batch_plan *plan, const constraint_graph *graph, uint32_t runs[2],
                        uint32_t batches[2]) {
    uint32_t lanes = PICK_KERNELS(crm_contact_kernels, now->world->isa)->lanes;
    runs[0] = plan->runs.count;
    batches[0] = plan->lanes.count / lanes;
    bool planned = crm_plan_batches(plan, graph, lanes, &now->scratch->colouring, &now->world->memory);
    runs[1] = plan->runs.count;
    batches[1] = plan->lanes.count / lanes;
    return planned;
}

static bool plan_group(step *now, island_group *group) {
    step_scratch *scratch = now->scratch;
    const graph_edge *edges = scratch->grouped_edges.items;
    constraint_graph contacts = {edges + group->first_contact,
                                 group->end_contact - group->first_contact,
                                 group->first_row,
                                 group->first_anchor,
                                 group->spare_row,
                                 CONTACT_KIND_COUNT,
                                 true};
    constraint_graph joints = {edges + group->first_joint,
                               group->end_joint - group->first_joint,
                               group->first_row,
                               group->first_anchor,
                               group->spare_row,
                               JOINT_KIND_COUNT,
                               false};
    return plan_family(now, &scratch->contact_plan, &contacts, group->contact_runs, group->contact_batches) &&
           plan_family(now, &scratch->joint_plan, &joints, group->joint_runs, group->joint_batches);
}

static bool plan_groups(step *now) {
    carom_world *world = now->world;
    step_scratch *scratch = now->scratch;
    size_t contact_size = PICK_KERNELS(crm_contact_kernels, world->isa)->batch_size;
    size_t joint_size = PICK_KERNELS(crm_joint_kernels, world->isa)->batch_size;
    size_t end = 0;
    uint32_t anchor_poses = 0;
    for (uint32_t i = 0; i < scratch->groups.count; i++) {
        island_group *group = &scratch->groups.items[i];
        if (!plan_group(now, group)) return false;
        group->first_anchor_pose = anchor_poses;
        anchor_poses += min_index(group->end_joint - group->first_joint, group->spare_row - group->first_anchor);
        // One thread solves the groups in turn, and so can keep them all in the same warm memory.
        size_t start = world->pool ? end : 0;
        group->contact_memory = start;
        group->joint_memory =
            start + whole_lines((group->contact_batches[1] - group->contact_batches[0]) * contact_size);
        size_t own_end =
            group->joint_memory + whole_lines((group->joint_batches[1] - group->joint_batches[0]) * joint_size);
        if (own_end > end) end = own_end;
    }
    return array_reserve(&world->memory, &scratch->batches, end) &&
           array_reserve(&world->memory, &scratch->anchor_poses, anchor_poses) &&
           array_reserve(&world->memory, &scratch->contact_loads, scratch->contact_plan.lanes.count) &&
           array_reserve(&world->memory, &scratch->joint_loads, scratch->joint_plan.lanes.count);
}

void crm_group_islands(step *now, uint32_t contact_count) {
    step_scratch *scratch = now->scratch;
    heap *memory = &now->world->memory;
    scratch->groups.count = scratch->island_order.count = 0;
    scratch->contact_plan.lanes.count = scratch->contact_plan.runs.count = 0;
    scratch->joint_plan.lanes.count = scratch->joint_plan.runs.count = 0;
    if (!secure(now, array_reserve(memory, &scratch->island_order, scratch->islands.count) &&
                         array_reserve(memory, &scratch->grouped_edges, scratch->edges.count)))
        return;
    order_islands(scratch);
    uint32_t row_count = form_groups(now);
    if (!secure(now, row_count != NO_INDEX && crm_reserve_solver_rows(scratch, memory, row_count))) return;
    assign_rows(scratch);
    deal_edges(scratch, contact_count);
    secure(now, plan_groups(now));
}
