// The narrowphase of a step: brings each awake pair's gap and contact up to date, doing as little as it can. A pair
// that is certainly apart only has its gap lowered. One that is at rest, or has settled in a crowd, keeps its manifold,
// with the separations that the solver left, until it has drifted (Erin Catto's contact recycling). The rest go to the
// vector kernels.
#include "physics/bodies/bodies.h"
#include "physics/contacts/gaps.h"
#include "physics/contacts/refresh.h"
#include "physics/pairs/pairs.h"

enum { PAIRS_TO_A_TASK = 512 };

typedef struct contact_job {
    bool pre_solved; // it takes the pairs that call the game, and so runs on the stepping thread
    shared_flag sleepers, pre_solves;
} contact_job;

static void update_run(step *now, void *context, uint32_t begin, uint32_t end) {
    contact_job *job = context;
    contact_tally tally = {0};
    while (begin < end) {
        pair_list list;
        list.count = 0;
        begin = gap_kernels_of(now)->review(now, begin, end, job->pre_solved, &list, &tally);
        crm_refresh_contacts(now, list.indices, list.lengths, list.count, &tally);
    }
    if (tally.has_sleeper) raise_flag(&job->sleepers);
    if (tally.has_bounce) raise_flag(&now->solid_bounce);
    if (tally.has_drop) raise_flag(&now->unsettled);
    if (tally.has_hit) raise_flag(&now->solid_hit);
    if (tally.has_pre_solve) raise_flag(&job->pre_solves);
    if (tally.has_loose_bounce) raise_flag(&now->loose_bounce);
}

// A sleeper wakes for a dynamic body, for a kinematic one that moves, and for one that has appeared inside it.
static bool disturbs(const carom_world *world, const part_pair *pair, uint32_t row) {
    return row_is_dynamic(world, row) || !is_still(world->state.velocities.items[row]) ||
           pair->gap < -world->scale.near;
}

static void wake_touched_sleepers(carom_world *world, uint32_t begin, uint32_t end) {
    for (uint32_t index = begin; index < end; index++) {
        const part_pair *pair = &world->state.pairs.items[index];
        if (!(pair->flags & PAIR_SOLID)) continue;
        if (row_is_sleeper(world, pair->row_a) && disturbs(world, pair, pair->row_b))
            crm_wake_later(world, body_in_row(world, pair->row_a));
        if (row_is_sleeper(world, pair->row_b) && disturbs(world, pair, pair->row_a))
            crm_wake_later(world, body_in_row(world, pair->row_b));
    }
    crm_wake_pending(world);
}

void crm_update_contacts(step *now) {
    carom_world *world = now->world;
    const world_tally *tally = &world->state.tally;
    crm_refresh_pair_rows(world);
    // Waking an island adds its pairs to the awake ones, and they may wake another.
    for (uint32_t done = 0, end = tally->awake_pairs; done < end; done = end, end = tally->awake_pairs) {
        contact_job job = {.pre_solved = false};
        crm_split_work((task_split){now, done, end, PAIRS_TO_A_TASK, update_run, &job});
        job.pre_solved = job.pre_solves.value;
        if (job.pre_solved) update_run(now, &job, done, end);
        if (job.sleepers.value) wake_touched_sleepers(world, done, end);
        crm_refresh_pair_rows(world);
    }
    world->state.tally.last_step.work += tally->awake_pairs;
}
