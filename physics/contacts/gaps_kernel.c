#include "base/claim.h"
#include "narrowphase/manifold.h"
#include "physics/contacts/gaps.h"
#include "physics/record_lanes.h"

// The share of a pair's thickness that it may drift on one manifold. Lever arms are off by as much.
#define RECYCLING_DRIFT 0.02F
// The share of the touching distance that it may outside a crowd, which only a pair at rest keeps within.
#define RESTING_DRIFT 0.25F
// How much farther than in the last step a pair is expected to close in this one, at most.
#define CLOSING_HEADROOM 1.25F

_Static_assert(offsetof(part_pair, row_a) == 8 && offsetof(part_pair, row_b) == 12 &&
                   offsetof(part_pair, drift) == offsetof(part_pair, gap) + 12 &&
                   offsetof(part_pair, flags) == offsetof(part_pair, thickness) + 4,
               "a pair is read in rows of four words");

enum { PAIRS_TO_MARK = 64 };

typedef struct wide_pairs {
    uint32_t places[LANES];
    wide_row stored; // gap, axis and drift
    wide thickness;
    wide flags;  // the word that holds them
    wide travel; // a bound on how far the last motion moved the surfaces against each other
    wide along, swing;
} wide_pairs;

// Whether any of `flags` is set.
FORCE_INLINE wide_mask has(const wide_pairs *pairs, uint32_t flags) {
    return wide_has_bits(pairs->flags, pair_state(flags, 0));
}

FORCE_INLINE wide_mask is_circled(const wide_pairs *pairs) { return wide_equal(pairs->stored.w, wide_splat(CIRCLED)); }

FORCE_INLINE wide_mask unless(wide_mask mask, wide_mask exception) { return mask_and(mask, mask_not(exception)); }

FORCE_INLINE void rows_of_pairs(const part_pair *from, const uint32_t *places, uint32_t rows[2][LANES]) {
    UNROLL for (uint32_t lane = 0; lane < LANES; lane++) {
        rows[0][lane] = from[places[lane]].row_a;
        rows[1][lane] = from[places[lane]].row_b;
    }
}

FORCE_INLINE void gather_pairs(const part_pair *from, const body_row *motions, uint32_t count, wide_pairs *pairs) {
    uint32_t rows[2][LANES];
    fill_lanes(pairs->places, count);
    rows_of_pairs(from, pairs->places, rows);
    wide_row a = WIDE_GATHER(motions, 0, rows[0]);
    wide_row b = WIDE_GATHER(motions, 0, rows[1]);
    wide_row tail = WIDE_GATHER(from, ROW_UP_TO(part_pair, flags), pairs->places);
    wide_vec2 relative = {wide_sub(a.x, b.x), wide_sub(a.y, b.y)};
    pairs->stored = WIDE_GATHER(from, offsetof(part_pair, gap), pairs->places);
    pairs->thickness = tail.z;
    pairs->flags = tail.w;
    pairs->swing = wide_add(a.w, b.w);
    pairs->travel = wide_add(wide2_length(relative), pairs->swing);
    pairs->along = wide2_dot(relative, (wide_vec2){pairs->stored.y, pairs->stored.z});
}

FORCE_INLINE void prefetch_motions(const part_pair *pairs, const body_row *motions, uint32_t first, uint32_t limit) {
    enum { AHEAD = 32 };
    if (first + AHEAD + LANES > limit) return;
    UNROLL for (size_t i = AHEAD; i < AHEAD + LANES; i++) {
        PREFETCH(&motions[pairs[first + i].row_a]);
        PREFETCH(&motions[pairs[first + i].row_b]);
    }
}

// A bound on how much the motion narrowed the gap, given how far it went along the axis, where there is one. A solid
// pair that has lost a point is listed if it has moved at all.
FORCE_INLINE wide closing_bound(const wide_pairs *pairs, wide along) {
    const wide_mask is_spent =
        mask_and(has(pairs, PAIR_SOLID), wide_equal(pairs->stored.w, wide_splat(MANIFOLD_SPENT)));
    const wide_mask has_none = wide_equal(wide_or_bits(pairs->stored.y, pairs->stored.z), wide_zero());
    return wide_select(mask_or(has(pairs, PAIR_ARC | PAIR_STALE), mask_or(has_none, is_spent)), pairs->travel,
                       wide_add(along, pairs->swing));
}

// A word's worth of pairs, and a bit for each that is to be listed.
typedef struct pair_marks {
    uint64_t bits;
    float lengths[PAIRS_TO_MARK];
} pair_marks;

FORCE_INLINE void mark(pair_marks *marks, uint32_t place, uint32_t bits, wide lengths) {
    marks->bits |= (uint64_t)bits << place;
    wide_store(marks->lengths + place, lengths);
}

// Listing many at once leaves one loop to mispredict, instead of one for each vector.
FORCE_INLINE void enlist(pair_list *list, uint32_t first, const pair_marks *marks) {
    size_t count = list->count;
    for (uint64_t bits = marks->bits; bits; bits &= bits - 1, count++) {
        list->indices[count] = first + lowest_bit64(bits);
        list->lengths[count] = marks->lengths[lowest_bit64(bits)];
    }
    list->count = (uint32_t)count;
}

// Whether either row of each pair is in a range.
FORCE_INLINE void compare_rows(const part_pair *from, const wide_pairs *pairs, row_range range, wide_mask *a,
                               wide_mask *b) {
    wide_row head = WIDE_GATHER(from, 0, pairs->places);
    *a = unless(wide_less_bits(head.z, wide_splat_bits(range.end)),
                wide_less_bits(head.z, wide_splat_bits(range.begin)));
    *b = unless(wide_less_bits(head.w, wide_splat_bits(range.end)),
                wide_less_bits(head.w, wide_splat_bits(range.begin)));
}

typedef struct review_job {
    part_pair *pairs;
    const body_row *motions;
    const mover *movers;
    row_range sleepers;
    float near, touch;
    float brisk_motion; // in the last step, at the least speed that bounces
    bool pre_solved, has_crowds, has_joints;
    uint32_t prefetch_limit;
    wide_mask sleeper, bounce, hit, pre_solve, loose_bounce;
} review_job;

FORCE_INLINE wide_mask either_mover_has(const review_job *job, const part_pair *from, const wide_pairs *pairs,
                                        uint32_t flags) {
    uint32_t rows[2][LANES];
    rows_of_pairs(from, pairs->places, rows);
    wide either = wide_or_bits(WIDE_GATHER(job->movers, 0, rows[0]).w, WIDE_GATHER(job->movers, 0, rows[1]).w);
    return wide_has_bits(either, mover_state(flags));
}

// Outside a crowd, admission takes no bouncy pair that is far, or that is apart and brisk, and its manifold would only
// give the screen an axis. Circles are swept for less than that costs.
FORCE_INLINE uint32_t left_to_the_sweep(const review_job *job, const part_pair *from, const wide_pairs *pairs,
                                        wide_mask parting) {
    const uint32_t unusual = pair_state(PAIR_STALE | PAIR_SETTLED | PAIR_SOLID | PAIR_PASSING | PAIR_AWKWARD, 0);
    const wide_mask is_round = mask_or(mask_not(wide_has_bits(pairs->flags, class_bits())), is_circled(pairs));
    const wide least = wide_select(wide_greater(wide_abs(pairs->along), wide_splat(job->brisk_motion)),
                                   wide_splat(2 * job->touch), wide_splat(job->near));
    const wide_mask unwanted = mask_or(parting, mask_and(is_round, wide_greater(pairs->stored.x, least)));
    const wide_mask left = unless(mask_and(has(pairs, PAIR_BOUNCY), unwanted), wide_has_bits(pairs->flags, unusual));
    if (!job->has_crowds || !mask_any(left)) return mask_bits(left);
    return mask_bits(unless(left, either_mover_has(job, from, pairs, MOVER_CROWDED)));
}

// Admission must see a blow that the game has given a bouncy pair or a mechanism, though nothing has moved yet.
FORCE_INLINE wide_mask is_at_rest(const review_job *job, const part_pair *from, const wide_pairs *pairs) {
    wide_mask resting = unless(
        mask_and(has(pairs, PAIR_SOLID), wide_less_equal(pairs->stored.w, wide_splat(RESTING_DRIFT * job->touch))),
        has(pairs, PAIR_SETTLED | PAIR_BOUNCY | PAIR_PRE_SOLVE));
    if (!job->has_joints || !mask_any(resting)) return resting;
    return unless(resting, either_mover_has(job, from, pairs, MOVER_JOINTED));
}

FORCE_INLINE void review_block(review_job *job, pair_marks *marks, uint32_t begin, uint32_t first, uint32_t count) {
    wide_pairs own;
    if (first + CLAIMED_AHEAD + LANES <= job->prefetch_limit) CLAIM_ITEMS(job->pairs + first + CLAIMED_AHEAD, LANES);
    prefetch_motions(job->pairs, job->motions, first, job->prefetch_limit);
    gather_pairs(job->pairs + first, job->motions, count, &own);
    wide_mask pre_solved = has(&own, PAIR_PRE_SOLVE);
    wide_mask taken = job->pre_solved ? pre_solved : mask_not(has(&own, PAIR_SENSOR | PAIR_VETOED | PAIR_PRE_SOLVE));
    const wide_mask circled = is_circled(&own);
    own.swing = wide_keep(mask_not(circled), own.swing);
    // A solid pair's manifold ages as it slides, too.
    wide closing = wide_keep(taken, wide_select(has(&own, PAIR_SOLID), own.travel, closing_bound(&own, own.along)));
    wide margin = wide_add_product(wide_splat(job->near), wide_splat(CLOSING_HEADROOM), wide_max(closing, wide_zero()));
    wide_mask parting = wide_equal(own.stored.w, wide_splat(PARTING));
    own.stored.x = wide_sub(own.stored.x, closing);
    const wide drift = wide_add(wide_max(own.stored.w, wide_zero()), wide_max(closing, wide_zero()));
    own.stored.w = wide_select(circled, own.stored.w, drift);
    WIDE_SCATTER(job->pairs + first, offsetof(part_pair, gap), own.places, own.stored);

    wide_mask settled = has(&own, PAIR_SETTLED);
    wide_mask kept =
        mask_and(settled, wide_less_equal(own.stored.w, wide_mul(wide_splat(RECYCLING_DRIFT), own.thickness)));
    kept = unless(mask_and(taken, mask_or(kept, is_at_rest(job, job->pairs + first, &own))), has(&own, PAIR_STALE));
    wide_mask apart =
        unless(wide_greater(own.stored.x, margin), has(&own, PAIR_STALE | PAIR_SETTLED | PAIR_SOLID | PAIR_PASSING));
    wide_mask listed = unless(taken, mask_or(kept, apart));
    wide_mask bouncy = has(&own, PAIR_BOUNCY);
    uint32_t bits = mask_bits(listed) & first_lanes(count);
    if (bits & mask_bits(bouncy)) bits &= ~left_to_the_sweep(job, job->pairs + first, &own, parting);
    mark(marks, first - begin, bits, margin);

    job->bounce = mask_or(job->bounce, mask_and(kept, bouncy));
    job->hit = mask_or(job->hit, mask_and(kept, has(&own, PAIR_REPORTS_HITS)));
    job->pre_solve = mask_or(job->pre_solve, pre_solved);
    job->loose_bounce = mask_or(job->loose_bounce, unless(mask_and(listed, bouncy), settled));
    if (job->sleepers.begin == job->sleepers.end) return;
    wide_mask a;
    wide_mask b;
    compare_rows(job->pairs + first, &own, job->sleepers, &a, &b);
    job->sleeper = mask_or(job->sleeper, mask_and(kept, mask_or(a, b)));
}

// Runs `block(job, marks, begin, first, count)` over pairs a word at a time, for as long as the list has room for what
// it marks, and leaves `begin` where it stopped.
#define LIST_MARKED_PAIRS(begin, end, list, block, job)                                                                \
    for (uint32_t stop; (begin) < (end) && (list)->count + PAIRS_TO_MARK <= PAIRS_TO_A_LIST; (begin) = stop) {         \
        pair_marks marks;                                                                                              \
        marks.bits = 0;                                                                                                \
        stop = min_index((begin) + PAIRS_TO_MARK, end);                                                                \
        FOR_EACH_BLOCK(begin, stop, block, job, &marks, begin);                                                        \
        enlist(list, begin, &marks);                                                                                   \
    }

static uint32_t review(const step *now, uint32_t begin, uint32_t end, bool pre_solved, pair_list *list,
                       contact_tally *tally) {
    const carom_world *world = now->world;
    wide_mask none = wide_less(wide_zero(), wide_zero());
    review_job job = {world->state.pairs.items,
                      world->state.motions.items,
                      world->state.movers.items,
                      rows_of(world, LIST_DYNAMIC_ASLEEP, LIST_DYNAMIC_ASLEEP),
                      world->scale.near,
                      world->scale.touch,
                      world->scale.bounce_speed * world->state.tally.last_dt,
                      pre_solved,
                      world->state.tally.has_crowds,
                      world->state.joints.used > 0,
                      prefetch_limit(world, end),
                      none,
                      none,
                      none,
                      none,
                      none};
    LIST_MARKED_PAIRS(begin, end, list, review_block, &job);
    tally->has_sleeper |= mask_any(job.sleeper);
    tally->has_bounce |= mask_any(job.bounce);
    tally->has_hit |= mask_any(job.hit);
    tally->has_pre_solve |= mask_any(job.pre_solve);
    tally->has_loose_bounce |= mask_any(job.loose_bounce);
    return begin;
}

typedef struct screen_job {
    const part_pair *pairs;
    const body_row *motions;
    row_range dynamic;
    float touch;
    bool erratic;
    uint32_t prefetch_limit;
} screen_job;

FORCE_INLINE void screen_block(const screen_job *job, pair_marks *marks, uint32_t begin, uint32_t first,
                               uint32_t count) {
    wide_pairs own;
    prefetch_motions(job->pairs, job->motions, first, job->prefetch_limit);
    gather_pairs(job->pairs + first, job->motions, count, &own);
    // A pair that has parted may have swung closer on the way.
    wide closing = closing_bound(&own, wide_max(own.along, wide_zero()));
    // Less closing than the touching distance is no impact, unless the pair has been left to the replay.
    wide least = wide_keep(wide_less(own.stored.w, wide_splat(MANIFOLD_SPENT)), wide_splat(job->touch));
    wide gap = wide_max(wide_keep(mask_not(has(&own, PAIR_STALE)), own.stored.x), least);
    wide_mask closed = wide_greater(job->erratic ? wide_mul(wide_splat(ERRATIC_HEADROOM), own.travel) : closing, gap);
    wide_mask excused = has(&own, PAIR_SENSOR | PAIR_VETOED | PAIR_PASSING);
    if (mask_any(has(&own, PAIR_SETTLED))) {
        wide_mask dynamic_a;
        wide_mask dynamic_b;
        compare_rows(job->pairs + first, &own, job->dynamic, &dynamic_a, &dynamic_b);
        excused = mask_or(excused, mask_and(has(&own, PAIR_SETTLED), mask_and(dynamic_a, dynamic_b)));
    }
    mark(marks, first - begin, mask_bits(unless(closed, excused)) & first_lanes(count), closing);
}

static uint32_t screen(const step *now, uint32_t begin, uint32_t end, pair_list *list) {
    const carom_world *world = now->world;
    screen_job job = {
        world->state.pairs.items, world->state.motions.items, rows_of(world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_ASLEEP),
        world->scale.touch,       now->erratic.value,         prefetch_limit(world, end)};
    LIST_MARKED_PAIRS(begin, end, list, screen_block, &job);
    return begin;
}

FORCE_INLINE void watch_block(const carom_world *world, pair_marks *marks, uint32_t begin, uint32_t first,
                              uint32_t count) {
    const part_pair *pairs = world->state.pairs.items + first;
    const wide slop = wide_splat(world->scale.slop);
    uint32_t flags = 0;
    UNROLL for (uint32_t lane = 0; lane < count; lane++) flags |= pairs[lane].flags;
    if (!(flags & (PAIR_REPORTS | PAIR_BEGUN))) return;
    wide_pairs own;
    gather_pairs(pairs, world->state.motions.items, count, &own);
    // See crm_surely_touches. A solid pair that has not begun may have been pressed, whatever its gap.
    wide widest = wide_add(wide_add_product(own.stored.x, wide_splat(2), own.stored.w), own.travel);
    wide_mask begun = has(&own, PAIR_BEGUN);
    wide_mask solid = has(&own, PAIR_SOLID);
    wide_mask same =
        mask_select(begun, unless(mask_and(solid, wide_less_equal(widest, slop)), has(&own, PAIR_AWKWARD)),
                    unless(wide_greater(wide_sub(own.stored.x, closing_bound(&own, own.along)), slop), solid));
    same = unless(same, has(&own, PAIR_SENSOR | PAIR_STALE | PAIR_PASSING | PAIR_VETOED));
    mark(marks, first - begin, mask_bits(unless(has(&own, PAIR_REPORTS | PAIR_BEGUN), same)) & first_lanes(count),
         slop);
}

static uint32_t watch(const step *now, uint32_t begin, uint32_t end, pair_list *list) {
    LIST_MARKED_PAIRS(begin, end, list, watch_block, now->world);
    return begin;
}

const gap_kernels KERNEL(crm_gap_kernels) = {review, screen, watch};
