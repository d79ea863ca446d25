// Finding the lone bounces.
#include "physics/bounces/bounce_kernel.h"
#include "physics/contacts/contact_rules.h"
#include "physics/harvest.h"
#include "physics/impacts/balls.h"
#include "physics/impacts/sweeps.h"
#include "physics/impacts/whereabouts.h"
#include "physics/shapes/shapes.h"

enum { PAIRS_TO_A_TASK = 512, HITS_TO_A_BATCH = 8, MOMENTS = 1 << (64 - 2 * HANDLE_INDEX_BITS - 1) };

FORCE_INLINE bool may_bounce_alone(const carom_world *world, uint32_t row) {
    body_row inverse_mass = world->state.inverse_masses.items[row];
    return (row == STILL_ROW) |
           (range_has(rows_of(world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_AWAKE), row) &
            (inverse_mass.linear.x == inverse_mass.linear.y) & (inverse_mass.linear.x > 0) &
            !(world->state.movers.items[row].flags & (MOVER_CONSTRAINED | MOVER_LOST | MOVER_BURIED)));
}

static bool is_candidate(const carom_world *world, const part_pair *pair) {
    return (pair->flags & (PAIR_BOUNCY | PAIR_SOLID | PAIR_ARC | PAIR_ONE_WAY | PAIR_PRE_SOLVE)) == PAIR_BOUNCY &&
           both_of(may_bounce_alone(world, pair->row_a), may_bounce_alone(world, pair->row_b));
}

static void take_meeting(const carom_world *world, const part_pair *pair, const ball_meeting *met, first_touch *found) {
    found->time = met->time;
    found->normal = met->normal;
    found->arms[0] = scale(met->normal, part_at(world, pair->a)->radius + met->gap / 2);
    found->arms[1] = scale(met->normal, -part_at(world, pair->b)->radius - met->gap / 2);
}

static vec2 point_of(const step *now, const part_pair *pair, const first_touch *touch) {
    dvec2 center = crm_mover_pose_at(now, center_row_a(pair), touch->time).center;
    return narrow(displace(center, touch->arms[pair->row_a == STILL_ROW]));
}

// Touches whose bounces are yet to be worked out.
typedef struct touch_batch {
    uint32_t count;
    mixing last_mix;
    first_touch touches[TOUCHES_TO_A_CALL];
    bounce planned[TOUCHES_TO_A_CALL];
} touch_batch;

// A bounce goes in the place that its key was handed in at. The key has its moment, its pair and that place.
static void hand_in_bounces(key_harvest *harvest, touch_batch *batch) {
    const step *now = harvest->now;
    uint32_t kept = bounce_kernels_for(now, batch->count)->strike(now, batch->touches, batch->planned, batch->count);
    batch->count = 0;
    uint32_t place = crm_counter_add(&harvest->count, count_bits(kept));
    for (; kept && place < harvest->capacity; kept &= kept - 1, place++) {
        bounce *planned = &batch->planned[lowest_bit(kept)];
        const part_pair *pair = &now->world->state.pairs.items[planned->pair];
        if (planned->reports) planned->point = point_of(now, pair, &batch->touches[lowest_bit(kept)]);
        now->scratch->bounces.items[place] = *planned;
        uint64_t moment = (uint32_t)(planned->time / now->dt * MOMENTS);
        now->scratch->keys.items[place] = (moment * STORE_MOST_ITEMS + planned->pair) * STORE_MOST_ITEMS + place;
    }
}

// Keeps the batch's next touch, which has been filled in for a pair, if that may have a lone bounce.
static void keep_touch(key_harvest *harvest, uint32_t index, touch_batch *batch) {
    const step *now = harvest->now;
    const carom_world *world = now->world;
    const part_pair *pair = &world->state.pairs.items[index];
    first_touch *touch = &batch->touches[batch->count];
    const carom_mix *mix =
        recall_mix(world, &batch->last_mix, part_at(world, pair->a)->traits, part_at(world, pair->b)->traits);
    if (!(touch->time < now->dt) || mix->rolling_resistance > 0) return;
    touch->bounce_speed = bounce_speed_of(world, mix);
    touch->mix = *mix;
    bounce *planned = &batch->planned[batch->count++];
    planned->pair = index;
    planned->reports = pair->flags & (PAIR_REPORTS | PAIR_REPORTS_HITS);
    planned->sides[0].part = pair->a;
    planned->sides[0].row = pair->row_a;
    planned->sides[1].part = pair->b;
    planned->sides[1].row = pair->row_b;
    if (batch->count == TOUCHES_TO_A_CALL) hand_in_bounces(harvest, batch);
}

// Pairs of one class, at the moments when their sweeps hit.
typedef struct hit_batch {
    uint32_t count;
    const pair_sweep *hits[HITS_TO_A_BATCH];
    part_meeting meetings[HITS_TO_A_BATCH];
    piece_pair pieces[HITS_TO_A_BATCH];
    vec2 centers[HITS_TO_A_BATCH][2]; // of mass, in a meeting's frame
} hit_batch;

static void add_hit(const step *now, const pair_sweep *hit, hit_batch *hits) {
    const part_pair *pair = &now->world->state.pairs.items[hit->pair];
    const body_pose a = pose_of_part_at(now, pair->a, hit->result.time);
    const body_pose b = pose_of_part_at(now, pair->b, hit->result.time);
    part_meeting *meeting = &hits->meetings[hits->count];
    if (!crm_parts_meet(now->world, pair->a, &a, pair->b, &b, now->world->scale.slop, meeting)) return;
    hits->hits[hits->count] = hit;
    hits->pieces[hits->count] = meeting->pieces;
    hits->centers[hits->count][0] = difference(a.center, meeting->about);
    hits->centers[hits->count++][1] = difference(b.center, meeting->about);
}

// A pair that overlaps is left to the replay, which knows how much deeper it may go before it meets again.
static bool touches_once(const carom_world *world, const part_pair *pair, const piece_pair *pieces,
                         const manifold *contact) {
    const rotation turns[2] = {pieces->a.at.rotation, pieces->b.at.rotation};
    return contact->count && !slips_past(pair, contact) && fabsf(contact->gap) <= world->scale.touch &&
           !touches_twice(contact, world->scale.touch) &&
           !crm_lands_flat_at_a_seam(world, pair, turns, contact->normal);
}

static void measure_hits(key_harvest *harvest, pair_class kind, hit_batch *hits, touch_batch *batch) {
    const step *now = harvest->now;
    manifold contacts[HITS_TO_A_BATCH];
    if (kind == PAIR_OTHER)
        for (uint32_t i = 0; i < hits->count; i++) contacts[i] = crm_collide(&hits->pieces[i]);
    else
        PICK_KERNELS(crm_manifold_kernels, isa_for(now, hits->count))
            ->collide(kind, hits->pieces, hits->count, contacts);
    for (uint32_t i = 0; i < hits->count; i++) {
        const part_pair *pair = &now->world->state.pairs.items[hits->hits[i]->pair];
        crm_correct_manifold(now->world, pair, &hits->meetings[i], &contacts[i]);
        if (!touches_once(now->world, pair, &hits->pieces[i], &contacts[i])) continue;
        const vec2 point = contacts[i].points[nearest_of(&contacts[i])].point;
        first_touch *found = &batch->touches[batch->count];
        found->time = hits->hits[i]->result.time;
        found->normal = contacts[i].normal;
        for (size_t side = 0; side < 2; side++) found->arms[side] = sub(point, hits->centers[i][side]);
        keep_touch(harvest, hits->hits[i]->pair, batch);
    }
    hits->count = 0;
}

// A bit for its class, or none if it will have no lone bounce.
static uint8_t judge_sweep(const step *now, const pair_sweep *sweep) {
    const carom_world *world = now->world;
    part_pair *pair = &world->state.pairs.items[sweep->pair];
    if (sweep->result.outcome == SWEEP_CLEAR) pair->drift = SWEPT_CLEAR;
    if (sweep->result.outcome != SWEEP_HIT || !(sweep->result.time < now->dt) || moves_several_parts(world, pair))
        return 0;
    return (uint8_t)(1U << class_of_whole_parts(world, pair));
}

static void plan_swept(key_harvest *harvest, pair_sweep *sweeps, uint32_t count, touch_batch *batch) {
    const step *now = harvest->now;
    uint8_t classes[PAIRS_TO_A_LIST];
    uint32_t present = 0;
    crm_sweep_pairs(now, sweeps, count);
    for (uint32_t i = 0; i < count; i++) present |= classes[i] = judge_sweep(now, &sweeps[i]);
    hit_batch hits;
    hits.count = 0;
    for (; present; present &= present - 1) {
        const pair_class kind = (pair_class)lowest_bit(present);
        for (uint32_t i = 0; i < count; i++) {
            if (classes[i] >> kind & 1) add_hit(now, &sweeps[i], &hits);
            if (hits.count == HITS_TO_A_BATCH) measure_hits(harvest, kind, &hits, batch);
        }
        if (hits.count) measure_hits(harvest, kind, &hits, batch);
    }
}

// Returns where it stopped.
static uint32_t plan_list(key_harvest *harvest, uint32_t begin, uint32_t end, touch_batch *batch) {
    const step *now = harvest->now;
    part_pair *pairs = now->world->state.pairs.items;
    pair_list list;
    ball_meeting meetings[PAIRS_TO_A_LIST];
    pair_sweep sweeps[PAIRS_TO_A_LIST];
    uint32_t swept = 0;
    begin = list_suspects(now, begin, end, &list, meetings);
    for (uint32_t i = 0; i < list.count; i++) {
        const uint32_t index = list.indices[i];
        prefetch_listed(now->world, &list, i);
        if (!is_candidate(now->world, &pairs[index])) continue;
        if (meetings[i].time < 0) {
            sweeps[swept++] = (pair_sweep){.pair = index};
            continue;
        }
        take_meeting(now->world, &pairs[index], &meetings[i], &batch->touches[batch->count]);
        keep_touch(harvest, index, batch);
    }
    if (swept) plan_swept(harvest, sweeps, swept, batch);
    return begin;
}

static void plan_bounces(step *now, void *context, uint32_t begin, uint32_t end) {
    (void)now;
    touch_batch batch;
    batch.count = 0;
    batch.last_mix = NO_MIX;
    while (begin < end) begin = plan_list(context, begin, end, &batch);
    if (batch.count) hand_in_bounces(context, &batch);
}

uint32_t crm_plan_bounces(step *now) {
    step_scratch *scratch = now->scratch;
    heap *memory = &now->world->memory;
    for (;;) {
        key_harvest harvest = {now, {0}, min_index(scratch->keys.capacity, scratch->bounces.capacity)};
        crm_split_work(
            (task_split){now, 0, now->world->state.tally.awake_pairs, PAIRS_TO_A_TASK, plan_bounces, &harvest});
        uint32_t count = harvest.count.value;
        if (count <= harvest.capacity) return sort_keys(now, count) ? count : 0;
        scratch->keys.count = 0;
        if (!secure(now,
                    array_reserve(memory, &scratch->keys, count) && array_reserve(memory, &scratch->bounces, count)))
            return 0;
    }
}
