// The narrowphase of a step: brings each awake pair's gap and contact up to date, doing as little as it can. A pair
// that is certainly apart only has its gap lowered. One that has settled in a crowd keeps its manifold, with the
// separations that the solver left, until it has drifted (Erin Catto's contact recycling). The rest go to the vector
// kernels.
#include "physics/bodies.h"
#include "physics/pairs.h"
#include "physics/refresh.h"

enum { PAIRS_TO_A_TASK = 512 };

// The share of a pair's thickness that it may drift on one manifold. Lever arms are off by as much.
#define RECYCLING_DRIFT 0.02F
// How much farther than in the last step a pair is expected to close in this one, at most.
#define CLOSING_HEADROOM 1.25F

typedef struct contact_findings {
    shared_counter sleepers, bounces, hits, pre_solves;
} contact_findings;

static void post(shared_counter *counter, bool found) {
    if (found) crm_counter_add(counter, 1);
}

static void post_findings(contact_findings *findings, admission_tally tally) {
    post(&findings->sleepers, tally.has_sleeper);
    post(&findings->bounces, tally.has_bounce);
    post(&findings->hits, tally.has_hit);
}

// Accounts for the last step's motion. Returns the margin for a new manifold, or zero if the pair needs none.
FORCE_INLINE float review(const carom_world *world, part_pair *pair, admission_tally *tally) {
    float closing = closing_bound(world->state.motions.items, pair);
    float margin = world->scale.near + CLOSING_HEADROOM * max_float(closing, 0);
    uint32_t flags = pair->flags;
    pair->gap -= closing;
    pair->drift += closing;
    if (flags & PAIR_STALE) return margin;
    if (!(flags & PAIR_SETTLED)) return pair->gap > margin && !(flags & (PAIR_SOLID | PAIR_PASSING)) ? 0 : margin;
    if (pair->drift > RECYCLING_DRIFT * pair->thickness) return margin;
    tally->has_sleeper |= (int)row_is_sleeper(world, pair->row_a) | row_is_sleeper(world, pair->row_b);
    tally->has_hit |= (flags & PAIR_REPORTS_HITS) != 0;
    tally->has_bounce |= (flags & PAIR_BOUNCY) != 0;
    return 0;
}

static void update_run(step *now, void *context, uint32_t begin, uint32_t end) {
    const carom_world *world = now->world;
    contact_findings *findings = context;
    admission_tally tally = {0};
    uint32_t indices[PAIRS_TO_A_REFRESH];
    float margins[PAIRS_TO_A_REFRESH];
    uint32_t count = 0;
    for (uint32_t index = begin; index < end; index++) {
        part_pair *pair = &world->state.pairs.items[index];
        if (index + PAIRS_AHEAD < end) prefetch_pair(world, pair + PAIRS_AHEAD);
        if (pair->flags & (PAIR_SENSOR | PAIR_VETOED | PAIR_PRE_SOLVE)) {
            post(&findings->pre_solves, pair->flags & PAIR_PRE_SOLVE);
            continue;
        }
        float margin = review(world, pair, &tally);
        if (margin == 0) continue;
        indices[count] = index;
        margins[count++] = margin;
        if (count < PAIRS_TO_A_REFRESH) continue;
        crm_refresh_contacts(now, indices, margins, count, &tally);
        count = 0;
    }
    crm_refresh_contacts(now, indices, margins, count, &tally);
    post_findings(findings, tally);
}

static void update_pre_solved(step *now, contact_findings *findings, uint32_t begin, uint32_t end) {
    admission_tally tally = {0};
    for (uint32_t index = begin; index < end; index++) {
        part_pair *pair = &now->world->state.pairs.items[index];
        float margin = pair->flags & PAIR_PRE_SOLVE ? review(now->world, pair, &tally) : 0;
        if (margin > 0) crm_refresh_contacts(now, &index, &margin, 1, &tally);
    }
    post_findings(findings, tally);
}

// A sleeper wakes for a dynamic body, for a kinematic one that moves, and for one that has appeared inside it.
static bool disturbs(const carom_world *world, const part_pair *pair, uint32_t row) {
    return row_is_dynamic(world, row) || !is_still(world->state.velocities.items[row]) ||
           pair->gap < -world->scale.near;
}

static void wake_touched_sleepers(carom_world *world, uint32_t begin, uint32_t end) {
    const mover *movers = world->state.movers.items;
    for (uint32_t index = begin; index < end; index++) {
        const part_pair *pair = &world->state.pairs.items[index];
        if (!(pair->flags & PAIR_SOLID)) continue;
        if (row_is_sleeper(world, pair->row_a) && disturbs(world, pair, pair->row_b))
            crm_wake_later(world, movers[pair->row_a].body);
        if (row_is_sleeper(world, pair->row_b) && disturbs(world, pair, pair->row_a))
            crm_wake_later(world, movers[pair->row_b].body);
    }
    crm_wake_pending(world);
}

void crm_update_contacts(step *now) {
    carom_world *world = now->world;
    const world_tally *tally = &world->state.tally;
    contact_findings findings = {{0}, {0}, {0}, {0}};
    now->scratch->hits.count = 0;
    crm_refresh_pair_rows(world);
    // Waking an island adds its pairs to the awake ones, and they may wake another.
    for (uint32_t done = 0, end = tally->awake_pairs; done < end; done = end, end = tally->awake_pairs) {
        findings.sleepers.value = findings.pre_solves.value = 0;
        crm_split_work((task_split){now, done, end, PAIRS_TO_A_TASK, update_run, &findings});
        if (findings.pre_solves.value) update_pre_solved(now, &findings, done, end);
        if (findings.sleepers.value) wake_touched_sleepers(world, done, end);
        crm_refresh_pair_rows(world);
    }
    if (findings.bounces.value) crm_bounce_crowds(now);
    if (findings.hits.value) crm_note_hits(now);
    world->last_step.work += tally->awake_pairs;
}
