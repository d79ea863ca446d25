// The rounds of sweep.c, with a pair in each lane. A round takes all the pairs that are still undecided, so that the
// vectors stay full although some pairs need many rounds and most need one.
#include "narrowphase/hull_lanes.h"
#include "narrowphase/sweep_search.h"

_Static_assert(offsetof(swept_hull, count) == offsetof(swept_hull, turn) + 12 &&
                   offsetof(hull_sweep, last_normal) == offsetof(hull_sweep, pivot) + 24 &&
                   offsetof(hull_sweep, horizon) == offsetof(hull_sweep, duration) + 12,
               "a sweep is read in rows of four words");

enum { LATER_ROW = offsetof(hull_sweep, pivot.acceleration) };

typedef struct wide_search {
    wide duration, target, time, horizon;
    float tolerance;
} wide_search;

// Bits for lanes.
typedef struct round_result {
    uint32_t hit, clear;
} round_result;

FORCE_INLINE wide_mask lies_in_band(const wide_search *own, wide distance) {
    return wide_less_equal(distance, wide_add(own->target, wide_splat(HIT_BAND * own->tolerance)));
}

// As has_arrived.
FORCE_INLINE wide_mask arrives(wide_search *own, wide distance, wide_mask falling) {
    const wide_mask under_way = wide_greater(own->time, wide_zero());
    const wide_mask starts_low = mask_and(mask_not(under_way), wide_less_equal(distance, own->target));
    const wide_mask there = mask_or(starts_low, mask_and(under_way, lies_in_band(own, distance)));
    own->target = wide_select(starts_low, wide_sub(distance, wide_splat(own->tolerance)), own->target);
    return mask_and(there, falling);
}

// As headroom_at.
FORCE_INLINE wide headroom_of(const wide_search *own, wide distance) {
    const wide above = wide_sub(distance, own->target);
    return wide_max(wide_select(lies_in_band(own, distance), wide_mul(above, wide_splat(1 - AIM)),
                                wide_sub(above, wide_splat(AIM * own->tolerance))),
                    wide_splat(max_float(LEAST_HEADROOM * own->tolerance, FLT_MIN)));
}

// The line may be fixed to either hull. From one of them its gap rises as fast as the distance does. Or it may stand
// still, with room for each to turn as it likes, which serves those that spin fast.
FORCE_INLINE wide safe_step(const wide_hull *a, const wide_hull *b, const wide_parting *parting, wide headroom,
                            wide left) {
    const wide spare = wide_sub(headroom, wide_add(deepest_dip(a), deepest_dip(b)));
    const wide coarse =
        wide_keep(wide_greater(spare, wide_zero()), time_to_fall(spare, parting->rate, parting->pull, left));
    return wide_max(
        wide_max(time_above_line(a, headroom, parting->horizon), time_above_line(b, headroom, parting->horizon)),
        coarse);
}

// As take_step, for the lanes that have not `arrived`.
FORCE_INLINE round_result step_on(wide_search *own, wide distance, wide_mask falling, wide_mask arrived, wide step) {
    const wide next = wide_add(own->time, step);
    const wide_mask clear = mask_and(mask_not(arrived), wide_less_equal(wide_sub(own->duration, own->time), step));
    const wide_mask stuck = mask_and(falling, mask_or(wide_equal(next, own->time), lies_in_band(own, distance)));
    const wide_mask hit = mask_or(arrived, mask_and(mask_not(clear), stuck));
    const wide least = wide_add(own->time, wide_max(wide_mul(own->time, wide_splat(FLT_EPSILON)), wide_splat(FLT_MIN)));
    own->time =
        wide_select(hit, own->time, wide_select(clear, own->duration, wide_min(wide_max(next, least), own->duration)));
    own->horizon =
        wide_max(wide_mul(step, wide_splat(HORIZON_CHANGE)), wide_mul(own->horizon, wide_splat(1 / HORIZON_CHANGE)));
    return (round_result){mask_bits(hit), mask_bits(clear)};
}

FORCE_INLINE void place_hulls(void *const *sweeps, size_t offset, wide time, wide_hull *shape) {
    const void *hulls[LANES];
    UNROLL for (uint32_t lane = 0; lane < LANES; lane++) hulls[lane] = (const char *)sweeps[lane] + offset;
    place_hull(hulls, time, shape);
}

// How far a step looks ahead. With no spin that is all that is left.
FORCE_INLINE wide horizon_of(const wide_search *own, wide spin, wide left) {
    const wide widest = wide_div(wide_splat(WIDEST_TURN), wide_max(spin, wide_splat(FLT_MIN)));
    const wide_mask goes_on = mask_and(wide_greater(own->time, wide_zero()), wide_greater(spin, wide_zero()));
    return wide_min(wide_select(goes_on, own->horizon, widest), left);
}

static round_result take_round(void *const *sweeps, float tolerance) {
    const void *const *from = (const void *const *)sweeps;
    const wide_row first = wide_gather(from, offsetof(hull_sweep, pivot));
    const wide_row later = wide_gather(from, LATER_ROW);
    const wide_row progress = wide_gather(from, offsetof(hull_sweep, duration));
    wide_search own = {progress.x, progress.y, progress.z, progress.w, tolerance};
    wide_pivot pivot = {{first.x, first.y}, {first.z, first.w}, {later.x, later.y}};
    pivot.position = wide2_add_scaled(pivot.position,
                                      wide2_add_scaled(pivot.velocity, pivot.acceleration, halved(own.time)), own.time);
    pivot.velocity = wide2_add_scaled(pivot.velocity, pivot.acceleration, own.time);
    wide_hull a;
    wide_hull b;
    place_hulls(sweeps, offsetof(hull_sweep, a), own.time, &a);
    place_hulls(sweeps, offsetof(hull_sweep, b), own.time, &b);

    const wide left = wide_sub(own.duration, own.time);
    own.horizon = horizon_of(&own, wide_max(wide_abs(a.spin), wide_abs(b.spin)), left);
    const wide rounding = wide_add(a.radius, b.radius);
    const wide_line line = separate(&a, &b, pivot.position, wide_add(own.target, wide_splat(tolerance)));
    const wide distance = wide_sub(line.distance, rounding);
    const wide_parting parting = parting_of(&pivot, line.normal, own.horizon);
    const wide noise = wide_mul(wide_splat(DISTANCE_NOISE), wide_add(wide_add(a.reach, b.reach), rounding));
    const wide tie = wide_add(wide_splat(LEAST_HEADROOM * tolerance), noise);
    const wide_mask falling = mask_and(follow_corners(&b, a.spin, line.normal, &parting, tie),
                                       follow_corners(&a, b.spin, reversed(line.normal), &parting, tie));

    // As slipped_through.
    const wide_mask slipped = mask_and(wide_less(wide2_dot((wide_vec2){later.z, later.w}, line.normal), wide_zero()),
                                       lies_in_band(&own, wide_sub(distance, noise)));
    const wide_mask arrived = mask_or(slipped, arrives(&own, distance, falling));
    const round_result result =
        step_on(&own, distance, falling, arrived, safe_step(&a, &b, &parting, headroom_of(&own, distance), left));
    wide_scatter(sweeps, LATER_ROW,
                 (wide_row){later.x, later.y, wide_keep(falling, line.normal.x), wide_keep(falling, line.normal.y)});
    wide_scatter(sweeps, offsetof(hull_sweep, duration), (wide_row){own.duration, own.target, own.time, own.horizon});
    return result;
}

// A vector costs as much as its largest hulls do, so those of a size go together.
static void sort_by_corners(hull_sweep *sweeps, uint32_t count, void **sorted) {
    enum { SIZES = 6 };
    uint8_t sizes[MOST_HULL_SWEEPS];
    uint32_t starts[SIZES + 1] = {0};
    for (uint32_t i = 0; i < count; i++) {
        sizes[i] = (uint8_t)(2 * ((sweeps[i].b.count > 1) + (sweeps[i].b.count > 4)) + (sweeps[i].a.count > 4));
        starts[sizes[i] + 1]++;
    }
    for (uint32_t size = 1; size < SIZES; size++) starts[size] += starts[size - 1];
    for (uint32_t i = 0; i < count; i++) sorted[starts[sizes[i]]++] = &sweeps[i];
}

static void sweep(hull_sweep *sweeps, uint32_t count, float tolerance) {
    static const sweep_outcome outcomes[] = {SWEEP_UNDECIDED, SWEEP_HIT, SWEEP_CLEAR};
    void *open[MOST_HULL_SWEEPS + LANES];
    sort_by_corners(sweeps, count, open);
    for (uint32_t round = 0; round < MOST_ROUNDS && count; round++) {
        uint32_t kept = 0;
        for (uint32_t spare = count; spare % LANES; spare++) open[spare] = open[count - 1];
        for (uint32_t first = 0; first < count; first += LANES) {
            const round_result result = take_round(open + first, tolerance);
            for (uint32_t lane = 0; lane < min_index(count - first, LANES); lane++) {
                const uint32_t ending = (result.hit >> lane & 1) + 2 * (result.clear >> lane & 1);
                ((hull_sweep *)open[first + lane])->outcome = outcomes[ending];
                open[kept] = open[first + lane];
                kept += !ending;
            }
        }
        count = kept;
    }
}

const hull_sweep_kernels KERNEL(crm_hull_sweep_kernels) = {sweep};
