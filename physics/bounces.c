#include "physics/bounces.h"

#include "physics/contact_rules.h"
#include "physics/events.h"
#include "physics/gaps.h"
#include "physics/harvest.h"
#include "physics/impact_rules.h"
#include "physics/motion.h"
#include "physics/pairs.h"
#include "physics/shapes.h"
#include "solver/bounce.h"

enum { MOST_LEGS_OF_A_BOUNCE = 4, PAIRS_TO_A_TASK = 512, BOUNCES_TO_A_TASK = BODIES_TO_A_CALL / 2 };

// Planning

static bool may_bounce_alone(const carom_world *world, uint32_t index, uint32_t row) {
    if (row == STILL_ROW) return true;
    body_row inverse_mass = world->state.inverse_masses.items[row];
    // With no reach it is a circle about its centre of mass.
    return range_has(rows_of(world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_AWAKE), row) && inverse_mass.spare == 0 &&
           inverse_mass.linear.x == inverse_mass.linear.y && inverse_mass.linear.x > 0 &&
           !(world->state.movers.items[row].flags & (MOVER_CONSTRAINED | MOVER_LOST | MOVER_BURIED)) &&
           part_at(world, index)->kind == PIECE_CIRCLE;
}

static bool is_candidate(const carom_world *world, const part_pair *pair) {
    return (pair->flags & (PAIR_BOUNCY | PAIR_SOLID | PAIR_ARC | PAIR_ONE_WAY | PAIR_PRE_SOLVE)) == PAIR_BOUNCY &&
           may_bounce_alone(world, pair->a, pair->row_a) && may_bounce_alone(world, pair->b, pair->row_b);
}

// Fills in a side, and returns the ball that it is at the bounce, whose arm is yet to be set.
static ball open_side(const step *now, const path_leg *leg, float time, bounce_side *side) {
    const world_state *state = &now->world->state;
    float last_spin = state->velocities.items[side->row].angular;
    side->spin_up = 2 * (last_spin - leg->spin) / now->dt;
    side->first = (body_row){leg->velocity, last_spin - side->spin_up * now->dt, 0};
    body_row inverse_mass = state->inverse_masses.items[side->row];
    return (ball){{leg_velocity(leg, time), side->first.angular + side->spin_up * time, 0},
                  inverse_mass.linear.x,
                  inverse_mass.angular,
                  0};
}

// Whether they part briskly, and their forces do not bring them back within the step.
static bool parts_for_good(const step *now, bounce *planned) {
    for (bounce_side *side = planned->sides; side < planned->sides + 2; side++) {
        side->last = side->row == STILL_ROW
                         ? side->parting
                         : velocity_after_flight(now->world, side->row, side->parting, now->dt - planned->time);
        if (!velocity_in_range(now->world, side->parting) || !velocity_in_range(now->world, side->last)) return false;
    }
    float opening = dot(sub(planned->sides[1].parting.linear, planned->sides[0].parting.linear), planned->normal);
    float at_last = dot(sub(planned->sides[1].last.linear, planned->sides[0].last.linear), planned->normal);
    return opening > leaning_speed(now->world) && at_last > 0;
}

// False if the pair does not meet, or does anything but bounce once.
static bool plan_bounce(const step *now, const part_pair *pair, bounce *planned) {
    const carom_world *world = now->world;
    const path_leg legs[2] = {crm_leg_of_part(world, pair->a, now->dt), crm_leg_of_part(world, pair->b, now->dt)};
    sweep_result hit = crm_sweep_parts(world, pair->a, &legs[0], pair->b, &legs[1], 0, now->dt, 0);
    if (hit.outcome != SWEEP_HIT || !(hit.time < now->dt)) return false;

    body_pose poses[2] = {pose_of_part(world, part_at(world, pair->a)), pose_of_part(world, part_at(world, pair->b))};
    for (size_t i = 0; i < 2; i++) poses[i].center = displace(poses[i].center, leg_position(&legs[i], hit.time));
    manifold found;
    dvec2 about = crm_collide_pair(world, pair, &poses[0], &poses[1], world->scale.slop, &found);
    if (found.count != 1 || found.gap > world->scale.touch) return false;

    bounce_side *sides = planned->sides;
    ball balls[2];
    for (size_t i = 0; i < 2; i++) {
        sides[i].part = i ? pair->b : pair->a;
        sides[i].row = i ? pair->row_b : pair->row_a;
        balls[i] = open_side(now, &legs[i], hit.time, &sides[i]);
        balls[i].arm = cross(sub(found.points[0].point, difference(poses[i].center, about)), turn_right(found.normal));
    }
    carom_mix mix = crm_mix_traits(world, part_at(world, pair->a)->traits, part_at(world, pair->b)->traits);
    float speed = dot(sub(balls[0].velocity.linear, balls[1].velocity.linear), found.normal);
    if (speed <= bounce_speed_of(world, &mix) || mix.rolling_resistance > 0) return false;

    planned->time = hit.time;
    planned->point = narrow(displace(about, found.points[0].point));
    planned->normal = found.normal;
    planned->speed = speed;
    planned->impulse = bounce_balls(&balls[0], &balls[1], found.normal, &mix, world->scale.bounce_speed);
    planned->reports = pair->flags & (PAIR_REPORTS | PAIR_REPORTS_HITS);
    for (size_t i = 0; i < 2; i++) sides[i].parting = balls[i].velocity;
    return parts_for_good(now, planned);
}

// A bounce goes in the slot that its key was handed in at. The key has the pair's index, and then that slot.
static void hand_in_bounces(key_harvest *harvest, const bounce *planned, uint32_t count) {
    step_scratch *scratch = harvest->now->scratch;
    uint32_t slot = crm_counter_add(&harvest->count, count);
    for (uint32_t i = 0; i < count && slot < harvest->capacity; i++, slot++) {
        scratch->keys.items[slot] = (uint64_t)planned[i].pair << 32 | slot;
        scratch->bounces.items[slot] = planned[i];
    }
}

static void plan_bounces(step *now, void *context, uint32_t begin, uint32_t end) {
    const carom_world *world = now->world;
    const part_pair *pairs = world->state.pairs.items;
    bounce planned[BOUNCES_TO_A_TASK];
    uint32_t count = 0;
    while (begin < end) {
        pair_list list;
        list.count = 0;
        begin = gap_kernels_of(now)->screen(now, begin, end, &list);
        for (uint32_t i = 0; i < list.count; i++) {
            prefetch_listed(world, &list, i);
            const part_pair *pair = &pairs[list.indices[i]];
            if (!is_candidate(world, pair) || !plan_bounce(now, pair, &planned[count])) continue;
            planned[count++].pair = list.indices[i];
            if (count < BOUNCES_TO_A_TASK) continue;
            hand_in_bounces(context, planned, count);
            count = 0;
        }
    }
    if (count) hand_in_bounces(context, planned, count);
}

// Leaves their keys sorted, and returns how many there are.
static uint32_t gather_bounces(step *now) {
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

// A ball with two bounces takes that of the earlier pair, and the replay sorts out which came first.
static void choose_bounces(step *now, uint32_t count) {
    step_scratch *scratch = now->scratch;
    world_state *state = &now->world->state;
    mover *movers = state->movers.items;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = (uint32_t)scratch->keys.items[i];
        bounce_side *sides = scratch->bounces.items[slot].sides;
        if ((movers[sides[0].row].flags | movers[sides[1].row].flags) & MOVER_BOUNCED) continue;
        array_push(&scratch->played, slot);
        for (bounce_side *side = sides; side < sides + 2; side++) {
            if (side->row == STILL_ROW) continue;
            movers[side->row].flags |= MOVER_BOUNCED;
            side->first_leg = state->legs.count;
            state->legs.count += 2;
        }
    }
}

// Playing

// Publishes a ball's two legs, and returns the change to its path.
static path_change bend_path(const step *now, const bounce *played, const bounce_side *side) {
    const world_state *state = &now->world->state;
    path_leg *legs = state->legs.items + side->first_leg;
    path_leg before = crm_leg_of_mover(now->world, side->row, now->dt);
    float remaining = now->dt - played->time;
    path_leg after = {before.body,
                      played->time,
                      remaining,
                      leg_position(&before, played->time),
                      side->parting.linear,
                      scale(sub(side->last.linear, side->parting.linear), 1 / remaining),
                      advance_rotation(before.rotation, before.spin * played->time),
                      (side->parting.angular + side->last.angular) / 2};
    vec2 end = leg_position(&after, now->dt);
    vec2 on_the_chord = lerp(before.position, end, played->time / now->dt);
    float bow = (length(before.acceleration) + length(after.acceleration)) * square(now->dt) / 8;
    path_change change = {
        side->row,
        {end, (after.spin - before.spin) * remaining, length(sub(after.position, on_the_chord)) + bow},
        side->last};
    before.duration = played->time;
    before.position = sub(before.position, end);
    after.position = sub(after.position, end);
    legs[0] = before;
    legs[1] = after;
    return change;
}

// Gives a pair that has bounced a gap which its new motions cannot close, so that the replay passes it over. The next
// step takes those motions off again, which leaves no more than how far it has parted along its normal.
static void excuse_pair(const step *now, const bounce *played) {
    const world_state *state = &now->world->state;
    part_pair *pair = &state->pairs.items[played->pair];
    body_row a = state->motions.items[pair->row_a];
    body_row b = state->motions.items[pair->row_b];
    vec2 closing = sub(a.linear, b.linear);
    pair->axis = played->normal;
    pair->gap = pair->flags & PAIR_AWKWARD ? length(closing) : max_float(dot(closing, played->normal), 0);
    pair->gap += a.spare + b.spare + now->world->scale.touch;
}

static void prefetch_bounce(const world_state *state, const bounce *coming) {
    PREFETCH(&state->pairs.items[coming->pair].gap);
    for (size_t i = 0; i < 2; i++) {
        prefetch_mover(state, coming->sides[i].row);
        PREFETCH(&state->motions.items[coming->sides[i].row]);
    }
}

static void play_bounces(step *now, void *context, uint32_t begin, uint32_t end) {
    (void)context;
    const step_scratch *scratch = now->scratch;
    for (; begin < end; begin += BOUNCES_TO_A_TASK) {
        path_change changes[BODIES_TO_A_CALL];
        uint32_t count = 0;
        uint32_t stop = min_index(begin + BOUNCES_TO_A_TASK, end);
        for (uint32_t i = begin; i < stop; i++) {
            const bounce *played = &scratch->bounces.items[scratch->played.items[i]];
            if (i + PAIRS_AHEAD < end)
                prefetch_bounce(&now->world->state, &scratch->bounces.items[scratch->played.items[i + PAIRS_AHEAD]]);
            for (const bounce_side *side = played->sides; side < played->sides + 2; side++) {
                if (side->row == STILL_ROW) continue;
                changes[count++] = bend_path(now, played, side);
                now->world->state.movers.items[side->row].first_leg = side->first_leg;
                scratch->actor_of.items[side->row] = scratch->played.items[i];
            }
        }
        crm_change_paths(now, changes, count);
        for (uint32_t i = begin; i < stop; i++) excuse_pair(now, &scratch->bounces.items[scratch->played.items[i]]);
    }
}

void crm_bounce_lone_balls(step *now) {
    carom_world *world = now->world;
    step_scratch *scratch = now->scratch;
    scratch->played.count = world->state.legs.count = 0;
    if (!now->loose_bounce.value) return;
    uint32_t count = gather_bounces(now);
    if (!secure(now, array_reserve(&world->memory, &scratch->played, count) &&
                         array_reserve(&world->memory, &world->state.legs, MOST_LEGS_OF_A_BOUNCE * count)))
        return;
    choose_bounces(now, count);
    crm_split_work((task_split){now, 0, scratch->played.count, BOUNCES_TO_A_TASK, play_bounces, NULL});
    world->last_step.impacts += (int32_t)scratch->played.count;
    world->last_step.work += scratch->played.count;
}

// Afterwards

bounce *crm_bounce_of(const step *now, uint32_t row) {
    return &now->scratch->bounces.items[now->scratch->actor_of.items[row]];
}

void crm_report_bounce(step *now, bounce *played) {
    carom_world *world = now->world;
    if (!played->reports) return;
    played->reports = false;
    uint32_t a = played->sides[0].part;
    uint32_t b = played->sides[1].part;
    uint32_t pair = pair_between(world, a, b, false);
    if (pair == NO_INDEX) return; // the search has thinned out a crowd
    secure(now, crm_begin_touch(world, pair, played->point, played->normal));
    if (world->state.pairs.items[pair].flags & PAIR_REPORTS_HITS)
        secure(now, crm_report_hit(world, a, b, played->point, played->normal, played->speed, played->impulse));
}

void crm_report_bounces(step *now) {
    const step_scratch *scratch = now->scratch;
    if (!now->world->state.tally.makes_events) return;
    for (uint32_t i = 0; i < scratch->played.count; i++)
        crm_report_bounce(now, &scratch->bounces.items[scratch->played.items[i]]);
}
