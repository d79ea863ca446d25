#include "physics/impacts/sweeps.h"

#include "narrowphase/hull_sweep.h"
#include "physics/impacts/whereabouts.h"

// A pair's sweep is cut where either body changes leg, and each has at most two that are known.
enum { MOST_STRETCHES = 3 };

// Length units. A sweep only makes an appointment, so a part on a long arm may be as rough as the end of a piece that
// is not quite huge.
#define LONGEST_SWEPT_ARM (HUGE_EXTENT / 2)

// The stretches that wait for the kernel, in order of time for each pair.
typedef struct hull_batch {
    uint32_t count;
    hull_sweep hulls[MOST_HULL_SWEEPS];
    pair_sweep *owners[MOST_HULL_SWEEPS];
    float starts[MOST_HULL_SWEEPS], ends[MOST_HULL_SWEEPS];
} hull_batch;

typedef struct swept_side {
    const part *part;
    stretch on;
    path_leg room;
} swept_side;

static float reach_of(const step *now, const part *subject) {
    return now->world->state.inverse_masses.items[subject->row].spare;
}

// A ball on the level has a closed form, and a part that is huge or on a long arm needs doubles.
FORCE_INLINE bool suits_the_kernel(const step *now, const part *a, const part *b) {
    if (!are_small_hulls((piece_kind)a->kind, a->vertex_count, b->vertex_count)) return false;
    const float reach_b = reach_of(now, b);
    const bool is_steady = (a->row == STILL_ROW) & (b->kind == PIECE_CIRCLE) & (reach_b == 0);
    const bool is_long = max_float(reach_of(now, a), reach_b) > LONGEST_SWEPT_ARM * now->world->scale.unit;
    return !(is_steady | is_long | either_is_huge(a, b));
}

FORCE_INLINE void find_stretch(const step *now, swept_side *side, float time) {
    static const path_leg still = {.rotation = {1, 0}};
    const uint32_t row = side->part->row;
    side->on = row == STILL_ROW ? (stretch){&still, now->dt, false} : stretch_at(now, row, time, &side->room);
}

// Returns where its pivot is.
FORCE_INLINE dvec2 lay_hull(const step *now, const swept_side *side, float time, swept_hull *hull) {
    const carom_world *world = now->world;
    const piece shape = piece_of(world, side->part);
    if (side->part->row == STILL_ROW) {
        const body_pose pose = pose_of(world, side->part->body);
        *hull = hull_of(&shape, (vec2){0, 0}, pose.rotation, 0, 0);
        return pose_point(&pose, side->part->center);
    }
    const body_pose *last = &world->state.poses.items[side->part->row];
    const path_leg *leg = side->on.leg;
    const float elapsed = time - (leg == &side->room ? now->dt : leg->start);
    *hull = hull_of(&shape, sub(side->part->center, last->local_center), leg->rotation, leg->spin * elapsed, leg->spin);
    return displace(last->center, leg_position(leg, time));
}

FORCE_INLINE void add_stretch(const step *now, pair_sweep *owner, const swept_side *a, const swept_side *b, float from,
                              float to, hull_batch *batch) {
    const uint32_t place = batch->count++;
    hull_sweep *sweep = &batch->hulls[place];
    const dvec2 pivot_a = lay_hull(now, a, from, &sweep->a);
    const dvec2 pivot_b = lay_hull(now, b, from, &sweep->b);
    sweep->pivot =
        (parabola){difference(pivot_b, pivot_a), sub(leg_velocity(b->on.leg, from), leg_velocity(a->on.leg, from)),
                   sub(b->on.leg->acceleration, a->on.leg->acceleration)};
    sweep->last_normal = (vec2){0, 0};
    sweep->duration = to - from;
    sweep->target = owner->target;
    sweep->time = sweep->horizon = 0;
    batch->owners[place] = owner;
    batch->starts[place] = from;
    batch->ends[place] = to;
}

FORCE_INLINE const path_leg *leg_from_its_start(const step *now, swept_side *side) {
    if (side->on.leg == &side->room && reach_of(now, side->part) > 0) turn_back(&side->room);
    return side->on.leg;
}

FORCE_INLINE void begin_sweep(const step *now, pair_sweep *sweep, hull_batch *batch) {
    const carom_world *world = now->world;
    const part_pair *pair = &world->state.pairs.items[sweep->pair];
    swept_side a;
    swept_side b;
    a.part = part_at(world, pair->a);
    b.part = part_at(world, pair->b);
    const bool waits = suits_the_kernel(now, a.part, b.part);
    sweep->result = (sweep_result){SWEEP_CLEAR, now->dt};
    for (float from = sweep->from; sweep->result.outcome == SWEEP_CLEAR;) {
        find_stretch(now, &a, from);
        find_stretch(now, &b, from);
        const float to = min_float(a.on.end, b.on.end);
        if (!(to > from)) return;
        if (waits)
            add_stretch(now, sweep, &a, &b, from, to, batch);
        else
            sweep->result = crm_sweep_parts(world, pair->a, leg_from_its_start(now, &a), pair->b,
                                            leg_from_its_start(now, &b), from, to, sweep->target);
        if (!((a.on.continues || a.on.end > to) && (b.on.continues || b.on.end > to))) return;
        from = to;
    }
}

// The earliest stretch of a pair has the last word.
static void finish_sweeps(const step *now, hull_batch *batch) {
    PICK_KERNELS(crm_hull_sweep_kernels, isa_for(now, batch->count))
        ->sweep(batch->hulls, batch->count, now->world->scale.touch / 2);
    while (batch->count) {
        const uint32_t i = --batch->count;
        const hull_sweep *done = &batch->hulls[i];
        if (done->outcome != SWEEP_CLEAR)
            batch->owners[i]->result =
                (sweep_result){done->outcome, min_float(batch->starts[i] + done->time, batch->ends[i])};
    }
}

void crm_sweep_pairs(const step *now, pair_sweep *sweeps, uint32_t count) {
    hull_batch batch;
    batch.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        begin_sweep(now, &sweeps[i], &batch);
        if (batch.count + MOST_STRETCHES > MOST_HULL_SWEEPS) finish_sweeps(now, &batch);
    }
    if (batch.count) finish_sweeps(now, &batch);
}
