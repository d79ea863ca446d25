// Ending and making pairs after a search of the whole grid. A new pair takes the index of one that ends, which spares
// moving another there, and threads then fill in the new ones together.
#include "physics/harvest.h"
#include "physics/pairs/pairing.h"
#include "physics/pairs/pairs.h"

enum {
    KEYS_TO_A_TASK = 64,
    KEYS_TO_AN_INTAKE = 32 * KEYS_TO_A_TASK,
    PAIRS_TO_A_TASK = 32 * PAIRS_TO_A_WORD,
    PAIRS_TO_A_ROUND = 64 * PAIRS_TO_A_TASK,
};

// The pairs are taken a round at a time, from the last. That needs no memory, which matters since a pair that outlived
// its boxes could never be found again.
typedef struct turnover {
    bool by_boxes;
    uint32_t waiting; // the scratch's `keys` before this have no index yet; `spare_keys` holds those of the rest
    uint32_t endings[PAIRS_TO_A_ROUND / PAIRS_TO_A_WORD]; // a bit for each pair of the round
} turnover;

static uint32_t *word_of(turnover *job, uint32_t pair) {
    return &job->endings[pair % PAIRS_TO_A_ROUND / PAIRS_TO_A_WORD];
}

static uint32_t find_unseen(part_pair *pairs, uint32_t count) {
    uint32_t ended = 0;
    for (uint32_t i = 0; i < count; i++) {
        ended |= (uint32_t) !(pairs[i].flags & PAIR_SEEN) << i;
        pairs[i].flags &= (uint16_t)~PAIR_SEEN;
    }
    return ended;
}

static void find_endings(step *now, void *context, uint32_t begin, uint32_t end) {
    turnover *job = context;
    const pairing_kernels *kernels = PICK_KERNELS(crm_pairing_kernels, isa_for_bodies(now));
    for (; begin < end; begin += PAIRS_TO_A_WORD) {
        part_pair *pairs = now->world->state.pairs.items + begin;
        uint32_t count = min_index(end - begin, PAIRS_TO_A_WORD);
        *word_of(job, begin) =
            job->by_boxes ? kernels->find_parted(now->world, pairs, count) : find_unseen(pairs, count);
    }
}

// Some of the scratch's `keys`, which have their indices.
typedef struct intake {
    carom_world *world;
    const uint64_t *keys, *indices;
    const uint64_t *old_keys; // of the pairs that had those indices, or NULL
    uint32_t count, slices;
    shared_counter reporting;
} intake;

// The first task puts them all in the map, and each of the rest fills in a slice.
static void take_in_slice(void *context, uint32_t task) {
    intake *job = context;
    if (!task) {
        crm_index_pairs(job->world, job->old_keys, job->keys, job->indices, job->count);
        return;
    }
    const uint32_t begin = (uint32_t)((uint64_t)job->count * (task - 1) / job->slices);
    const uint32_t end = (uint32_t)((uint64_t)job->count * task / job->slices);
    const uint32_t reporting = crm_fill_pairs(job->world, job->keys + begin, job->indices + begin, end - begin);
    if (reporting) crm_counter_add(&job->reporting, reporting);
}

static void take_in(const step *now, uint32_t begin, uint32_t end, const uint64_t *old_keys) {
    carom_world *world = now->world;
    task_pool *pool = end - begin > 2 * KEYS_TO_A_TASK ? world->pool : NULL;
    intake job = {.world = world,
                  .keys = now->scratch->keys.items + begin,
                  .indices = now->scratch->spare_keys.items + begin,
                  .old_keys = old_keys,
                  .count = end - begin,
                  .slices = pool ? (end - begin) / KEYS_TO_A_TASK : 1};
    crm_pool_for(pool, 1 + job.slices, take_in_slice, &job);
    world->state.tally.reporting_pairs += job.reporting.value;
}

static void replace_pairs(const step *now, uint32_t begin, uint32_t end) {
    uint64_t old_keys[KEYS_TO_AN_INTAKE];
    for (; begin < end; begin += KEYS_TO_AN_INTAKE) {
        const uint32_t count = min_index(end - begin, KEYS_TO_AN_INTAKE);
        crm_vacate_pairs(now->world, now->scratch->spare_keys.items + begin, count, old_keys);
        take_in(now, begin, begin + count, old_keys);
    }
}

// Gives the last pairs that end to the last keys, and removes those for which none is left.
static void turn_round(step *now, turnover *job, uint32_t begin, uint32_t end) {
    carom_world *world = now->world;
    uint64_t *indices = now->scratch->spare_keys.items;
    crm_split_work((task_split){now, begin, end, PAIRS_TO_A_TASK, find_endings, job});
    uint32_t endings = 0;
    for (uint32_t first = begin; first < end; first += PAIRS_TO_A_WORD) endings += count_bits(*word_of(job, first));
    const uint32_t waited = job->waiting;
    while (end > begin) {
        end = (end - 1) / PAIRS_TO_A_WORD * PAIRS_TO_A_WORD;
        for (uint32_t ended = *word_of(job, end); ended; ended ^= 1U << highest_bit(ended), endings--) {
            if (endings > job->waiting)
                crm_remove_pair(world, end + highest_bit(ended));
            else
                indices[--job->waiting] = end + highest_bit(ended);
        }
    }
    replace_pairs(now, job->waiting, waited);
}

// Growing the list is a hitch. With more pairs than parts a pile is forming, and room is made for all of it at once.
static uint32_t pairs_to_expect(const world_state *state, uint32_t fresh) {
    enum { PAIRS_TO_A_PILED_PART = 3 };
    const uint32_t total = state->pairs.count + fresh;
    const uint32_t parts = state->grid.count;
    const bool is_piling = total > state->pairs.capacity && total > parts && total < 2 * parts;
    return is_piling ? min_index(PAIRS_TO_A_PILED_PART * parts, max_index(total, STORE_MOST_ITEMS)) : total;
}

static void append_the_rest(step *now, turnover *job) {
    carom_world *world = now->world;
    if (!job->waiting || !secure(now, crm_reserve_pairs(world, pairs_to_expect(&world->state, job->waiting)))) return;
    crm_append_pairs(world, now->scratch->spare_keys.items, job->waiting);
    take_in(now, 0, job->waiting, NULL);
    job->waiting = 0;
}

bool crm_turn_pairs_over(step *now, uint32_t fresh, bool by_boxes) {
    carom_world *world = now->world;
    const bool sorted = sort_keys(now, fresh);
    uint64_t *keys = now->scratch->keys.items;
    fresh = sorted ? crm_drop_repeats(keys, fresh) : 0; // a clump's sample may draw a pair twice
    turnover job;
    job.by_boxes = by_boxes;
    job.waiting = fresh;
    for (uint32_t end = world->state.tally.awake_pairs, begin; end > 0; end = begin) {
        begin = (end - 1) / PAIRS_TO_A_ROUND * PAIRS_TO_A_ROUND;
        turn_round(now, &job, begin, end);
    }
    append_the_rest(now, &job);
    for (uint32_t i = job.waiting; i < fresh && world->def.filter_pair; i++)
        crm_filter_pair(world, map_get(&world->state.pair_index, keys[i]));
    return sorted && !job.waiting;
}
