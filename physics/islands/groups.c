// Packing islands into groups, and giving their bodies rows for the solver. Islands share no rows, so how they are
// grouped cannot change a result.
#include "physics/islands/islands.h"

// In constraints times stiffness: the most that one thread is left to solve alone, and what a group for one of several
// should have.
enum { WORK_TO_SHARE = 1536, SHARED_GROUP_SIZE = 1024 };
// Constraints. Fewer would leave too many lanes empty.
enum { SMALLEST_SHARED_GROUP = 96 };

static uint32_t round_up_to_even(uint32_t count) { return count + (count & 1); }

// Islands of one grade take the same sub-steps. It is a level of stiffness, above three bits.
enum { GRADE_BRACED = 1, GRADE_FOOTED = 2, GRADE_LADEN = 4 };
enum { GRADES_TO_A_LEVEL = 8, GRADES = GRADES_TO_A_LEVEL * (STIFFEST_LEVEL + 1) };

// Solving joints one after another feeds a flutter, most of all where three meet. At the usual rate of sub-steps it can
// grow if they hold their angles; or under load, if they close several loops or meet on a light body.
static bool needs_bracing(const island *subject) {
    if ((subject->joint_tags & EDGE_OF_A_FRAME) && subject->joint_count > 2) return true;
    return subject->level &&
           (subject->joint_count > subject->body_count + 1 || (subject->joint_tags & EDGE_OF_A_LIGHT_HUB));
}

// A large island is allowed so much give that the replay would lift its lowest bodies out of the level in every step.
// In a small mechanism, a stiffer level would overpower the joints.
static bool needs_footing(const island *subject) {
    enum { LARGE_ISLAND = 256 };
    return constraint_count(subject) > LARGE_ISLAND && subject->level < FOOTING_LEVEL;
}

// A light platform flutters between its joint and heavy cargo, unless the contacts forget their impulses as soon as the
// joint does.
static bool is_laden(const island *subject) { return subject->level && subject->is_hung && subject->contact_count; }

static uint32_t grade_of(const island *subject) {
    // A lone constraint leaves most of a vector empty. In half as many grades it is likelier to share one.
    if (constraint_count(subject) == 1) return GRADES_TO_A_LEVEL * round_up_to_even(subject->level);
    return GRADES_TO_A_LEVEL * (uint32_t)subject->level + (needs_bracing(subject) ? GRADE_BRACED : 0U) +
           (needs_footing(subject) ? GRADE_FOOTED : 0U) + (is_laden(subject) ? GRADE_LADEN : 0U);
}

// By rising stiffness, and otherwise in order.
static void order_islands(step_scratch *scratch) {
    const island *islands = scratch->islands.items;
    uint32_t starts[GRADES + 1] = {0};
    for (uint32_t i = 0; i < scratch->islands.count; i++) starts[grade_of(&islands[i]) + 1]++;
    for (uint32_t grade = 1; grade < GRADES; grade++) starts[grade] += starts[grade - 1];
    for (uint32_t i = 0; i < scratch->islands.count; i++)
        scratch->island_order.items[starts[grade_of(&islands[i])]++] = i;
}

static float total_work(const step_scratch *scratch) {
    float work = 0;
    for (const island *own = scratch->islands.items; own < scratch->islands.items + scratch->islands.count; own++)
        work += (float)constraint_count(own) * stiffness_of(own->level);
    return work;
}

// How many constraints to put in each group of a grade that has `total` to share among threads. The groups take about
// as long as each other, and are as many for each thread.
static uint32_t shared_group_size(uint32_t total, uint32_t grade, uint32_t threads) {
    const float work = (float)total * stiffness_of(grade / GRADES_TO_A_LEVEL);
    if (work < SHARED_GROUP_SIZE / 2.0F) return total;
    const uint32_t groups = threads * (1 + (uint32_t)(work / (float)(threads * SHARED_GROUP_SIZE)));
    return max_index(total / groups + 1, SMALLEST_SHARED_GROUP);
}

static void choose_group_sizes(const step_scratch *scratch, uint32_t threads, uint32_t *sizes) {
    uint32_t totals[GRADES] = {0};
    for (const island *own = scratch->islands.items; own < scratch->islands.items + scratch->islands.count; own++)
        if (constraint_count(own) <= GIANT_GROUP) totals[grade_of(own)] += constraint_count(own);
    for (uint32_t grade = 0; grade < GRADES; grade++) sizes[grade] = shared_group_size(totals[grade], grade, threads);
}

// Starts a group after `before`, and adds islands until it has its size, if there are `sizes` by grade.
static island_group next_group(step_scratch *scratch, const island_group *before, const uint32_t *sizes) {
    const uint32_t *order = scratch->island_order.items;
    uint32_t first_row = round_up_to_even(before->spare_row + 1);
    const uint32_t grade = grade_of(&scratch->islands.items[order[before->end_island]]);
    uint32_t end = before->end_island;
    island sum = {0};
    for (; end < scratch->islands.count; end++) {
        island *own = &scratch->islands.items[order[end]];
        if (grade_of(own) != grade || (sum.body_count && constraint_count(&sum) + constraint_count(own) > GROUP_SIZE))
            break;
        if (sizes && sum.body_count && constraint_count(&sum) >= sizes[grade]) break;
        own->group = scratch->groups.count;
        own->first_row = first_row + sum.body_count;
        add_island(&sum, own);
    }
    return (island_group){.first_island = before->end_island,
                          .end_island = end,
                          .first_row = first_row,
                          .first_anchor = first_row + sum.body_count,
                          .spare_row = first_row + sum.body_count + sum.anchor_count,
                          .colours = sum.colours,
                          .extra_colours = sum.extra_colours,
                          .shares = {{.count = sum.contact_count}, {.count = sum.joint_count}},
                          .level = (uint16_t)(grade / GRADES_TO_A_LEVEL),
                          .is_braced = grade & GRADE_BRACED,
                          .is_footed = grade & GRADE_FOOTED,
                          .is_laden = grade & GRADE_LADEN};
}

static void deal_keys(step_scratch *scratch, island_group *group) {
    uint32_t regions = region_count(group);
    group->first_key = scratch->key_count;
    group->keys_to_a_region = 1 + (WORD_COLOURS + group->extra_colours) * keys_to_a_colour(scratch);
    group->regions_a_row = regions > 1 ? ((uint64_t)regions << 32) / (group->first_anchor - group->first_row) : 0;
    scratch->key_count += regions * group->keys_to_a_region;
}

static void assign_rows(step *now, void *context, uint32_t begin, uint32_t end) {
    (void)context;
    const step_scratch *scratch = now->scratch;
    const island *islands = scratch->islands.items;
    const island_group *groups = scratch->groups.items;
    uint32_t *first_keys = scratch->actor_of.items;
    const uint32_t *members = scratch->members.items;
    const uint32_t *parents = scratch->parents.items;
    uint32_t *solver_row_of = scratch->solver_row_of.items;
    uint32_t *mover_rows = scratch->mover_rows.items;
    uint32_t *island_of = scratch->island_of.items;
    for (uint32_t member = begin; member < end; member++) {
        uint32_t row = members[member];
        uint32_t index = parents[row];
        uint32_t solver_row = islands[index].first_row + (member - islands[index].first_member);
        const island_group *group = &groups[islands[index].group];
        uint32_t region = (uint32_t)((solver_row - group->first_row) * group->regions_a_row >> 32);
        first_keys[row] = group->first_key + region * group->keys_to_a_region;
        solver_row_of[row] = solver_row;
        mover_rows[solver_row] = row;
        island_of[solver_row] = index;
    }
}

bool crm_group_islands(step *now) {
    enum { BODIES_TO_A_TASK = 512 };
    step_scratch *scratch = now->scratch;
    heap *memory = &now->world->memory;
    scratch->groups.count = scratch->key_count = 0;
    order_islands(scratch);
    uint32_t sizes[GRADES];
    const bool is_shared = scratch->shares_groups = now->world->pool && total_work(scratch) > WORK_TO_SHARE;
    if (is_shared) choose_group_sizes(scratch, crm_pool_thread_count(now->world->pool), sizes);
    island_group group = {.spare_row = NO_INDEX};
    while (group.end_island < scratch->islands.count) {
        group = next_group(scratch, &group, is_shared ? sizes : NULL);
        deal_keys(scratch, &group);
        if (!array_append(memory, &scratch->groups, group)) return false;
    }
    if (!crm_reserve_solver_rows(scratch, memory, round_up_to_even(group.spare_row + 1)) ||
        !array_reserve(memory, &scratch->piles, scratch->islands.count))
        return false;
    crm_split_work((task_split){now, 0, scratch->constrained.count, BODIES_TO_A_TASK, assign_rows, NULL});
    return true;
}
