// A constraint is a stiff spring, so it gives under load, and a sub-step can carry only so stiff a spring. An island
// whose load makes it give too much gets stiffer springs and more sub-steps, from a budget.
#include "physics/islands/islands.h"

// At stiffness 1. A hanging chain stops settling at about 78, and flies apart at 85.
#define JOINT_HERTZ 70.0F

// More of it in a stiffened island would let a heavy body knock a pile down.
#define CONTACT_DAMPING_RATIO 10.0F
#define JOINT_DAMPING_RATIO 2.0F
// With less damping a joint forgets more of its impulse in each sub-step, and a flutter lives on what is remembered.
#define BRACED_DAMPING_RATIO 0.5F
// Length units a second, at stiffness 1. It falls as that rises: along a stack the speeds add up, and a stiff one would
// throw its top into the air.
#define PUSH_SPEED 3.0F
// Length units or radians a second. With no such cap, a link that is teleported by a few lengths comes back at
// thousands a second and keeps much of that, and joints that contradict each other pull harder than a sub-step can
// follow.
#define MENDING_SPEED 30.0F

// An island under less stress than this needs no stiffening, with room to spare.
#define EASY_STRESS 0.5F
// Of the budget. The rest is for islands that are slow to come down.
#define PLANNED_SHARE 0.7F
// A step may overrun a whole number of sub-steps by this share of one.
#define SUBSTEP_STRETCH 0.05F

// The world has this budget, like ISLAND_BUDGET, and a quarter of all its constraints besides.
enum { WORLD_BUDGET = 4096 };

// Stiffening a stretched spring gives it energy, and a line of joints, such as a rope bridge, magnifies that. So a
// linkage takes several steps over each level, unless it is the contacts that are giving.
enum { STEPS_TO_CLIMB = 8 };

substep crm_make_substep(const carom_world *world, float h, float stiffness) {
    return (substep){h,
                     1 / h,
                     make_softness(CONTACT_HERTZ * stiffness, CONTACT_DAMPING_RATIO, h),
                     make_softness(JOINT_HERTZ * stiffness, JOINT_DAMPING_RATIO, h),
                     PUSH_SPEED * world->scale.unit / stiffness,
                     MENDING_SPEED,
                     world->scale.unit,
                     1};
}

softness crm_braced_softness(float h, float stiffness) {
    return make_softness(JOINT_HERTZ * stiffness, BRACED_DAMPING_RATIO, h);
}

softness crm_laden_softness(float h, float stiffness) {
    return make_softness(CONTACT_HERTZ * stiffness, JOINT_DAMPING_RATIO, h);
}

// Stiffness does not follow the length of the step, so uneven steps leave a resting pile as it is.
uint32_t crm_substep_count(float dt, float stiffness) {
    return (uint32_t)max_float(ceilf((dt * SUBSTEP_HERTZ - SUBSTEP_STRETCH) * stiffness), 1);
}

static uint32_t level_for(float stress) {
    uint32_t level = 0;
    while (level < STIFFEST_LEVEL && square(stiffness_of(level)) < stress) level++;
    return level;
}

static uint32_t wanted_level(const step *now, const island *subject, uint32_t level) {
    // Any change sets a linkage ringing, which shows in its forces when it is the joints that bear the load.
    if (level < subject->now.last_level && is_linkage(subject) && subject->is_hung && !subject->now.was_squeezed)
        return subject->now.last_level;
    // It comes down only when it is well above its need, so that it does not flutter between two levels.
    if (level < subject->now.last_level)
        return level + 2 < subject->now.last_level || subject->now.stress < EASY_STRESS ? subject->now.last_level - 1U
                                                                                        : subject->now.last_level;
    if (!is_linkage(subject) || !subject->now.has_veteran) return level;
    const bool climbs = subject->now.was_squeezed || now->world->state.tally.step_count % STEPS_TO_CLIMB == 0;
    return min_index(level, subject->now.last_level + (uint32_t)climbs);
}

static float cost_of(uint32_t level, uint32_t constraints) { return (stiffness_of(level) - 1) * (float)constraints; }

static uint32_t within_budget(uint32_t level, const island *subject, float budget) {
    while (level && cost_of(level, constraint_count(subject)) > min_float(budget, ISLAND_BUDGET)) level--;
    return level;
}

// A linkage that is in use climbs too slowly to get ahead of a load. What joins it mostly bears nothing, and to stiffen
// the joints for a pebble or a bead would set them ringing.
static bool needs_foresight(const island *subject) {
    return subject->now.has_newcomer && subject->anchor_count && !(is_linkage(subject) && subject->now.has_veteran);
}

// Finds the level that each island needs. Returns by how many all must fall short to be within the budget, so that
// each gives as many times more than is allowed.
static uint32_t find_needs(const step *now, float budget) {
    uint32_t counts[STIFFEST_LEVEL + 1] = {0};
    uint32_t highest = 0;
    const island *end = now->scratch->islands.items + now->scratch->islands.count;
    for (island *own = now->scratch->islands.items; own < end; own++) {
        if (needs_foresight(own)) own->now.stress = max_float(own->now.stress, crm_foreseen_stress(now->world, own));
        if (own->now.stress <= 1) continue;
        own->now.needed_level = (uint16_t)within_budget(level_for(own->now.stress), own, ISLAND_BUDGET);
        counts[own->now.needed_level] += constraint_count(own);
        highest = max_index(highest, own->now.needed_level);
    }
    for (uint32_t shortfall = 0;; shortfall++) {
        float cost = 0;
        for (uint32_t level = shortfall + 1; level <= highest; level++)
            cost += cost_of(level - shortfall, counts[level]);
        if (cost <= budget) return shortfall;
    }
}

bool crm_choose_stiffness(step *now) {
    bool changed = false;
    float budget = (float)(WORLD_BUDGET + (uint32_t)(now->scratch->edges.count / 4));
    // A game whose steps are all shorter than a sub-step has paid for more already.
    uint32_t free_level = 0;
    while (free_level < STIFFEST_LEVEL &&
           stiffness_of(free_level + 1) * SUBSTEP_HERTZ * now->world->state.tally.usual_dt <= 1)
        free_level++;
    const uint32_t shortfall = find_needs(now, PLANNED_SHARE * budget);
    for (uint32_t i = 0; i < now->scratch->islands.count; i++) {
        island *own = &now->scratch->islands.items[i];
        uint32_t level = max_index(own->now.needed_level, shortfall) - shortfall;
        if (level || own->now.last_level) {
            level = within_budget(wanted_level(now, own, level), own, budget);
            budget -= cost_of(level, constraint_count(own));
        }
        level = max_index(level, free_level);
        changed |= level != own->level;
        own->level = (uint16_t)level;
    }
    return changed;
}
