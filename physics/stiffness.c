// A constraint is a stiff spring, so it gives under load, and a sub-step can carry only so stiff a spring. An island
// whose load makes it give too much gets stiffer springs and more sub-steps, from a budget.
#include "physics/islands.h"

// At stiffness 1. All three rise in proportion to it.
#define SUBSTEP_HERTZ 240.0F
#define CONTACT_HERTZ 30.0F
#define JOINT_HERTZ 60.0F

#define CONTACT_DAMPING_RATIO 10.0F
#define JOINT_DAMPING_RATIO 2.0F
// Length units a second.
#define PUSH_SPEED 3.0F

// Length units that a small island's typical constraint may give. A tower of twenty buckles at about twice this.
#define ALLOWED_GIVE 0.0015F
// An island with more constraints than this is allowed more give in proportion: stiffening it costs more, and shows
// less.
#define SMALL_ISLAND 24.0F
// Stress halves in about this many seconds once its cause is gone.
#define STRESS_MEMORY 0.5F
// An island keeps its stiffness until it needs under this share of it, so that it does not flutter between two.
#define HYSTERESIS 0.35F

// Budgets, in constraints times stiffness beyond 1: for one island, and for the world before it adds a quarter of all
// its constraints.
enum { STIFFEST = 32, ISLAND_BUDGET = 1024, WORLD_BUDGET = 4096 };

substep crm_make_substep(const carom_world *world, float h, float stiffness) {
    return (substep){h,
                     1 / h,
                     make_softness(CONTACT_HERTZ * stiffness, CONTACT_DAMPING_RATIO, h),
                     make_softness(JOINT_HERTZ * stiffness, JOINT_DAMPING_RATIO, h),
                     PUSH_SPEED * world->scale.unit,
                     world->scale.unit};
}

// Stiffness does not follow the length of the step, so uneven steps leave a resting pile as it is.
uint32_t crm_substep_count(float dt, uint32_t stiffness) {
    return (uint32_t)max_float(ceilf((dt * SUBSTEP_HERTZ - 0.05F) * (float)stiffness), 1);
}

bool crm_may_stiffen(const island *subject) { return constraint_count(subject) <= ISLAND_BUDGET; }

// Stress is the square of the stiffness that would keep the give within what is allowed.
float crm_next_stress(const step *now, const island *subject) {
    if (!crm_may_stiffen(subject)) return 0;
    float count = (float)constraint_count(subject);
    float give = sqrtf(subject->load_square / count) / square(2 * PI * CONTACT_HERTZ);
    float allowed = ALLOWED_GIVE * now->world->scale.unit * max_float(count / SMALL_ISLAND, 1);
    float stress = min_float(give / allowed, STIFFEST * STIFFEST);
    return max_float(stress, subject->stress / (1 + 0.7F * now->dt / STRESS_MEMORY));
}

void crm_choose_stiffness(step *now) {
    uint32_t budget = WORLD_BUDGET + now->scratch->edges.count / 4;
    for (uint32_t i = 0; i < now->scratch->islands.count; i++) {
        island *own = &now->scratch->islands.items[i];
        uint32_t count = constraint_count(own);
        uint32_t affordable = min_index(budget, ISLAND_BUDGET) / count + 1;
        uint32_t stiffness = 1;
        while (2 * stiffness <= min_index(affordable, STIFFEST)) {
            float enough = (float)stiffness * (stiffness < own->stiffness ? 2 * HYSTERESIS : 1);
            if (own->stress <= square(enough)) break;
            stiffness *= 2;
        }
        own->stiffness = (uint16_t)stiffness;
        budget -= (stiffness - 1) * count;
    }
}
