// A constraint is a stiff spring, so it gives under load, and a sub-step can carry only so stiff a spring. An island
// whose load makes it give too much gets stiffer springs and more sub-steps, from a budget.
#include "physics/islands.h"

// At stiffness 1. Both rise in proportion to it, as SUBSTEP_HERTZ does.
#define CONTACT_HERTZ 34.0F
// A hanging chain stops settling at about 78 of this, and flies apart at 85.
#define JOINT_HERTZ 70.0F

#define CONTACT_DAMPING_RATIO 10.0F
#define JOINT_DAMPING_RATIO 2.0F
// Length units a second.
#define PUSH_SPEED 3.0F
// Length units or radians a second. With no such cap, a link that is teleported by a few lengths comes back at
// thousands a second and keeps much of that, and joints that contradict each other pull harder than a sub-step can
// follow.
#define MENDING_SPEED 30.0F

// Length units that a small island's typical constraint may give. A tower of twenty buckles at about twice this.
#define ALLOWED_GIVE 0.0015F
// An island with more constraints than this is allowed more give in proportion: stiffening it costs more, and shows
// less.
#define SMALL_ISLAND 24.0F
// An island under less stress than this needs no stiffening, with room to spare.
#define EASY_STRESS 0.5F
// A step may overrun a whole number of sub-steps by this share of one.
#define SUBSTEP_STRETCH 0.05F
// Seconds over which stress fades once its cause is gone.
#define STRESS_MEMORY 0.7F
#define LINKAGE_MEMORY 3.0F
// Seconds of load that it takes to raise the stress of a heap e times.
#define HEAP_PATIENCE 0.1F
// Loads to expect, in gravities: for each multiple of the lightest body's mass, and for each joint of a span.
#define LOAD_OF_A_RATIO 4.0F
#define LOAD_OF_A_JOINT 6.0F

// Stiffness rises by a level of 2^(1/4) at a time, to 32. The world has this budget, like ISLAND_BUDGET, and a quarter
// of all its constraints besides.
enum { LEVELS_TO_DOUBLE = 4, STEPS_TO_CLIMB = 8, WORLD_BUDGET = 4096 };

float crm_stiffness_of(uint32_t level) {
    static const float fractions[LEVELS_TO_DOUBLE] = {1, 1.1892071F, 1.4142135F, 1.6817929F};
    return fractions[level % LEVELS_TO_DOUBLE] * (float)(1U << (level / LEVELS_TO_DOUBLE));
}

substep crm_make_substep(const carom_world *world, float h, float stiffness) {
    return (substep){h,
                     1 / h,
                     make_softness(CONTACT_HERTZ * stiffness, CONTACT_DAMPING_RATIO, h),
                     make_softness(JOINT_HERTZ * stiffness, JOINT_DAMPING_RATIO, h),
                     PUSH_SPEED * world->scale.unit,
                     MENDING_SPEED,
                     world->scale.unit,
                     1};
}

// Stiffness does not follow the length of the step, so uneven steps leave a resting pile as it is.
uint32_t crm_substep_count(float dt, float stiffness) {
    return (uint32_t)max_float(ceilf((dt * SUBSTEP_HERTZ - SUBSTEP_STRETCH) * stiffness), 1);
}

// Stress is the square of the stiffness that would keep the give under this load within what is allowed.
static float stress_under(const carom_world *world, const island *subject, float load) {
    float allowed = ALLOWED_GIVE * world->scale.unit * max_float((float)constraint_count(subject) / SMALL_ISLAND, 1);
    return min_float(load / square(2 * PI * CONTACT_HERTZ) / allowed, square(crm_stiffness_of(STIFFEST_LEVEL)));
}

// Stiffening a stretched spring gives it energy, and a line of joints, such as a rope bridge, magnifies that.
static bool is_linkage(const island *subject) { return subject->joint_count > 1; }

float crm_next_stress(const step *now, const island *subject) {
    if (!may_stiffen(subject)) return 0;
    float load = sqrtf(subject->now.load_square / (float)constraint_count(subject));
    float stress = stress_under(now->world, subject, load);
    // With one constraint and nothing moving, no earlier load will come back of itself.
    if (constraint_count(subject) == 1 && !subject->now.has_moved) return stress;
    float before = subject->now.stress;
    // A blow is over before any stiffness could answer it, and a churning heap takes one after another.
    if (is_heap(subject)) stress = min_float(stress, max_float(before, 1) * (1 + now->dt / HEAP_PATIENCE));
    float memory = is_linkage(subject) ? LINKAGE_MEMORY : STRESS_MEMORY;
    return max_float(stress, before / (1 + now->dt / memory));
}

// A load shows only once it has had a step to sink, but a heavy body among light ones, or a long span, can be foreseen.
static float foreseen_stress(const carom_world *world, const island *subject) {
    float ratio = subject->now.heaviest / subject->now.lightest;
    float gravities = is_linkage(subject)
                          ? LOAD_OF_A_JOINT * (float)subject->joint_count + LOAD_OF_A_RATIO * JOINT_GIVE * ratio
                          : LOAD_OF_A_RATIO * (ratio - 1);
    return stress_under(world, subject, gravities * length(world->state.tally.gravity));
}

static uint32_t level_for(float stress) {
    uint32_t level = 0;
    while (level < STIFFEST_LEVEL && square(crm_stiffness_of(level)) < stress) level++;
    return level;
}

static uint32_t wanted_level(const step *now, const island *subject) {
    uint32_t level = level_for(subject->now.stress);
    // Any change sets a linkage ringing, which shows in its forces when nothing else touches it.
    if (level < subject->now.last_level && is_linkage(subject) && !subject->contact_count && subject->anchor_count)
        return subject->now.last_level;
    // It comes down only when it is well above its need, so that it does not flutter between two levels.
    if (level < subject->now.last_level)
        return level + 2 < subject->now.last_level || subject->now.stress < EASY_STRESS ? subject->now.last_level - 1U
                                                                                        : subject->now.last_level;
    if (!is_linkage(subject) || !subject->now.has_veteran) return level;
    return min_index(level,
                     subject->now.last_level + (uint32_t)(now->world->state.tally.step_count % STEPS_TO_CLIMB == 0));
}

static uint32_t afford_level(uint32_t level, const island *subject, float *budget) {
    float count = (float)constraint_count(subject);
    while (level && (crm_stiffness_of(level) - 1) * count > min_float(*budget, ISLAND_BUDGET)) level--;
    *budget -= (crm_stiffness_of(level) - 1) * count;
    return level;
}

bool crm_choose_stiffness(step *now) {
    bool changed = false;
    float budget = (float)(WORLD_BUDGET + (uint32_t)(now->scratch->edges.count / 4));
    // A game whose steps are all shorter than a sub-step has paid for more already.
    uint32_t free_level = 0;
    while (free_level < STIFFEST_LEVEL &&
           crm_stiffness_of(free_level + 1) * SUBSTEP_HERTZ * now->world->state.tally.usual_dt <= 1)
        free_level++;
    for (uint32_t i = 0; i < now->scratch->islands.count; i++) {
        island *own = &now->scratch->islands.items[i];
        if (own->now.has_newcomer && own->anchor_count)
            own->now.stress = max_float(own->now.stress, foreseen_stress(now->world, own));
        bool is_easy = own->now.stress <= 1 && !own->now.last_level;
        uint32_t level = max_index(is_easy ? 0 : afford_level(wanted_level(now, own), own, &budget), free_level);
        changed |= level != own->level;
        own->level = (uint16_t)level;
    }
    return changed;
}
