// Finding the lone bounces, and working out what each does to the velocities.
#include "physics/balls.h"
#include "physics/contact_rules.h"
#include "physics/harvest.h"
#include "physics/impact_rules.h"
#include "physics/motion.h"
#include "physics/shapes.h"
#include "physics/whereabouts.h"
#include "solver/bounce.h"

enum { PAIRS_TO_A_TASK = 512, BOUNCES_TO_A_BATCH = 64, MOMENTS = 1 << (64 - 2 * HANDLE_INDEX_BITS - 1) };

// The one point at which a pair touches.
typedef struct first_touch {
    float time;
    vec2 normal;
    vec2 arms[2]; // from each centre of mass
} first_touch;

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

static first_touch touch_of_balls(const carom_world *world, const part_pair *pair, const ball_meeting *met) {
    return (first_touch){met->time,
                         met->normal,
                         {scale(met->normal, part_at(world, pair->a)->radius + met->gap / 2),
                          scale(met->normal, -part_at(world, pair->b)->radius - met->gap / 2)}};
}

// False if the pair does not meet, or does so with a face.
static bool find_touch(const step *now, part_pair *pair, first_touch *found) {
    const carom_world *world = now->world;
    sweep_result hit = crm_sweep_pair(now, pair, 0, 0);
    if (hit.outcome == SWEEP_CLEAR) pair->drift = SWEPT_CLEAR;
    if (hit.outcome != SWEEP_HIT || !(hit.time < now->dt)) return false;
    const body_pose a = crm_pose_at(now, part_at(world, pair->a)->body, hit.time);
    const body_pose b = crm_pose_at(now, part_at(world, pair->b)->body, hit.time);
    manifold contact;
    dvec2 about = crm_collide_pair(world, pair, &a, &b, world->scale.slop, &contact);
    if (!contact.count || contact.gap > world->scale.touch || touches_twice(&contact, world->scale.touch)) return false;
    vec2 point = contact.points[nearest_of(&contact)].point;
    found->time = hit.time;
    found->normal = contact.normal;
    found->arms[0] = sub(point, difference(a.center, about));
    found->arms[1] = sub(point, difference(b.center, about));
    return true;
}

// Fills in how a side began the step, and returns it as it is at the touch.
FORCE_INLINE struck_body open_side(const step *now, const first_touch *touch, vec2 arm, bounce_side *side) {
    const world_state *state = &now->world->state;
    const float rate = 1 / now->dt;
    body_row last = state->velocities.items[side->row];
    body_row motion = state->motions.items[side->row];
    body_row inverse_mass = state->inverse_masses.items[side->row];
    vec2 gain = scale(add_scaled(last.linear, motion.linear, -rate), 2);
    float spin_gain = 2 * (last.angular - motion.angular * rate);
    float left = 1 - touch->time * rate;
    side->first.linear = sub(last.linear, gain);
    side->first.angular = last.angular - spin_gain;
    side->first.spare = 0;
    side->spin_up = spin_gain * rate;
    // A ball's normal runs through its centre, whatever rounding says.
    return (struck_body){{add_scaled(last.linear, gain, -left), last.angular - spin_gain * left, 0},
                         inverse_mass.linear.x,
                         inverse_mass.angular,
                         (float)(inverse_mass.spare > 0) * cross(arm, touch->normal),
                         cross(arm, turn_right(touch->normal))};
}

// False if it leaves the range of speeds.
FORCE_INLINE bool close_side(const step *now, const struck_body *struck, float time, bounce_side *side) {
    body_row last = velocity_after_flight(now->world, side->row, struck->velocity, now->dt - time);
    float moves = (float)(side->row != STILL_ROW);
    side->parting = struck->velocity;
    side->last = (body_row){scale(last.linear, moves), last.angular * moves, 0};
    return both_of(velocity_in_range(now->world, struck->velocity), velocity_in_range(now->world, last));
}

static vec2 point_of(const step *now, const part_pair *pair, const first_touch *touch) {
    size_t side = pair->row_a == STILL_ROW;
    body_pose pose = crm_pose_at(now, part_at(now->world, side ? pair->b : pair->a)->body, touch->time);
    return narrow(displace(pose.center, touch->arms[side]));
}

// False if the pair does anything but bounce and part briskly.
static bool plan_bounce(const step *now, const part_pair *pair, const first_touch *touch, mixing *memo,
                        bounce *planned) {
    const carom_world *world = now->world;
    const carom_mix *mix = recall_mix(world, memo, part_at(world, pair->a)->traits, part_at(world, pair->b)->traits);
    bounce_side *sides = planned->sides;
    sides[0].part = pair->a;
    sides[0].row = pair->row_a;
    sides[1].part = pair->b;
    sides[1].row = pair->row_b;
    struck_body a = open_side(now, touch, touch->arms[0], &sides[0]);
    struck_body b = open_side(now, touch, touch->arms[1], &sides[1]);
    planned->speed = -speeds_at_point(&a, &b, touch->normal).x;
    if (planned->speed <= bounce_speed_of(world, mix) || mix->rolling_resistance > 0) return false;
    planned->impulse = bounce_at_point(&a, &b, touch->normal, mix, world->scale.bounce_speed);
    bool in_range = both_of(close_side(now, &a, touch->time, &sides[0]), close_side(now, &b, touch->time, &sides[1]));
    if (!both_of(in_range, speeds_at_point(&a, &b, touch->normal).x > leaning_speed(world))) return false;
    planned->time = touch->time;
    planned->normal = touch->normal;
    const body_row *inverse_masses = world->state.inverse_masses.items;
    // Convex surfaces that do not turn can only be brought back together by their forces.
    planned->is_final = (inverse_masses[pair->row_a].spare + inverse_masses[pair->row_b].spare == 0) &
                        (dot(sub(sides[1].last.linear, sides[0].last.linear), touch->normal) > 0);
    planned->reports = pair->flags & (PAIR_REPORTS | PAIR_REPORTS_HITS);
    if (planned->reports) planned->point = point_of(now, pair, touch);
    return true;
}

// A bounce goes in the place that its key was handed in at. The key has its moment, its pair and that place.
static void hand_in_bounces(key_harvest *harvest, const bounce *planned, uint32_t count) {
    step_scratch *scratch = harvest->now->scratch;
    uint32_t place = crm_counter_add(&harvest->count, count);
    if (place + count > harvest->capacity) return;
    memcpy(scratch->bounces.items + place, planned, count * sizeof *planned);
    for (uint32_t i = 0; i < count; i++, place++) {
        uint64_t moment = (uint32_t)(planned[i].time / harvest->now->dt * MOMENTS);
        scratch->keys.items[place] = (moment * STORE_MOST_ITEMS + planned[i].pair) * STORE_MOST_ITEMS + place;
    }
}

static void plan_bounces(step *now, void *context, uint32_t begin, uint32_t end) {
    const carom_world *world = now->world;
    mixing memo = NO_MIX;
    bounce planned[BOUNCES_TO_A_BATCH];
    uint32_t count = 0;
    while (begin < end) {
        pair_list list;
        ball_meeting meetings[PAIRS_TO_A_LIST];
        begin = list_suspects(now, begin, end, &list, meetings);
        for (uint32_t i = 0; i < list.count; i++) {
            prefetch_listed(world, &list, i);
            part_pair *pair = &world->state.pairs.items[list.indices[i]];
            if (!is_candidate(world, pair)) continue;
            first_touch touch;
            if (meetings[i].time >= 0)
                touch = touch_of_balls(world, pair, &meetings[i]);
            else if (!find_touch(now, pair, &touch))
                continue;
            if (!(touch.time < now->dt) || !plan_bounce(now, pair, &touch, &memo, &planned[count])) continue;
            planned[count++].pair = list.indices[i];
            if (count < BOUNCES_TO_A_BATCH) continue;
            hand_in_bounces(context, planned, count);
            count = 0;
        }
    }
    if (count) hand_in_bounces(context, planned, count);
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
