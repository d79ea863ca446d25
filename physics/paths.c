#include "physics/paths.h"

const path_leg *crm_legs_of(const carom_world *world, uint32_t row, uint32_t *count) {
    const world_state *state = &world->state;
    const mover *own = &state->movers.items[row];
    *count = 0;
    if (!row_is_awake(world, row) || !(own->flags & MOVER_HAS_LEGS)) return NULL;
    for (uint32_t i = own->first_leg; i < state->legs.count && state->legs.items[i].body == own->body; i++) ++*count;
    return *count ? state->legs.items + own->first_leg : NULL;
}

static path_leg static_leg(const carom_world *world, uint32_t body, float dt) {
    return (path_leg){.body = body, .duration = dt, .rotation = static_at(world, body_at(world, body)->row)->rotation};
}

FORCE_INLINE path_leg moving_leg(const carom_world *world, uint32_t body, uint32_t row, float dt, bool turned_back) {
    const world_state *state = &world->state;
    body_row motion = state->motions.items[row];
    rotation last = state->poses.items[row].rotation;
    float rate = 1 / dt;
    path_leg leg = {.body = body,
                    .duration = dt,
                    .position = negate(motion.linear),
                    .velocity = scale(motion.linear, rate),
                    .rotation = turned_back ? advance_rotation(last, -motion.angular) : last,
                    .spin = motion.angular * rate};
    // Contacts bend a path in ways that its ends do not tell, and a straight line is the safest guess.
    if ((state->movers.items[row].flags & MOVER_CONSTRAINED) || (motion.linear.x == 0 && motion.linear.y == 0))
        return leg;
    vec2 last_velocity = state->velocities.items[row].linear;
    leg.acceleration = scale(sub(scale(last_velocity, dt), motion.linear), 2 * square(rate));
    leg.velocity = add_scaled(last_velocity, leg.acceleration, -dt);
    return leg;
}

path_leg crm_plain_leg(const carom_world *world, uint32_t body, float dt) {
    uint32_t row = mover_row(world, body);
    return row == STILL_ROW ? static_leg(world, body, dt) : crm_leg_of_mover(world, row, dt);
}

path_leg crm_leg_of_mover(const carom_world *world, uint32_t row, float dt) {
    return moving_leg(world, world->state.movers.items[row].body, row, dt, true);
}

path_leg crm_leg_of_part(const carom_world *world, uint32_t index, float dt) {
    const part *subject = part_at(world, index);
    if (subject->row == STILL_ROW) return static_leg(world, subject->body, dt);
    return moving_leg(world, subject->body, subject->row, dt,
                      world->state.inverse_masses.items[subject->row].spare > 0);
}

body_pose crm_leg_pose(const carom_world *world, const path_leg *leg, float time) {
    body_pose pose = pose_of(world, leg->body);
    pose.center = displace(pose.center, leg_position(leg, time));
    pose.rotation = advance_rotation(leg->rotation, leg->spin * (time - leg->start));
    return pose;
}

// A bound on how far a part gets from where it is at `from`.
static float range_of(const carom_world *world, const part *subject, const path_leg *leg, float from, float to) {
    float time = to - from;
    float range = time * (length(leg_velocity(leg, from)) + time * length(leg->acceleration) / 2);
    if (leg->spin == 0) return range;
    float reach = world->state.inverse_masses.items[subject->row].spare;
    return range + min_float(fabsf(leg->spin) * time, 2) * reach;
}

static swept_piece swept_along(const carom_world *world, const part *subject, const placed_piece *placed,
                               const path_leg *leg, const body_pose *pose, dvec2 about, float from) {
    swept_piece swept = {.piece = placed->piece,
                         .position = placed->at.position,
                         .velocity = leg_velocity(leg, from),
                         .acceleration = leg->acceleration,
                         .rotation = placed->at.rotation};
    float reach = world->state.inverse_masses.items[subject->row].spare;
    if (leg->spin == 0 || reach == 0) return swept;
    swept.position = difference(pose->center, about);
    swept.offset = unrotate(placed->at.rotation, sub(placed->at.position, swept.position));
    swept.reach = reach;
    swept.spin = leg->spin;
    return swept;
}

// A circle that turning does not move, which is most of what is swept.
static bool is_ball(const carom_world *world, const part *subject) {
    return subject->kind == PIECE_CIRCLE && world->state.inverse_masses.items[subject->row].spare == 0;
}

// Where a part's origin is, if it is a ball or does not turn.
FORCE_INLINE dvec2 steady_center(const carom_world *world, const part *subject, const path_leg *leg, float time) {
    if (subject->row != STILL_ROW)
        return displace(world->state.poses.items[subject->row].center, leg_position(leg, time));
    body_pose pose = pose_of(world, subject->body);
    return pose_point(&pose, subject->center);
}

// `obstacle` is a ball too, or is static.
static sweep_result sweep_ball(const carom_world *world, const part *obstacle, const path_leg *obstacle_leg,
                               const part *ball, const path_leg *leg, float from, float duration, float target) {
    parabola center = {
        difference(steady_center(world, ball, leg, from), steady_center(world, obstacle, obstacle_leg, from)),
        sub(leg_velocity(leg, from), leg_velocity(obstacle_leg, from)),
        sub(leg->acceleration, obstacle_leg->acceleration)};
    float tolerance = world->scale.touch / 2;
    if (obstacle->kind == PIECE_CIRCLE)
        return crm_sweep_balls(obstacle->radius + ball->radius, &center, duration, target, tolerance);
    rotation turned = obstacle_leg->rotation;
    center = (parabola){unrotate(turned, center.start), unrotate(turned, center.velocity),
                        unrotate(turned, center.acceleration)};
    piece shape = piece_of(world, obstacle);
    return crm_sweep_ball(&shape, ball->radius, &center, duration, target, tolerance);
}

static sweep_result sweep_any(const carom_world *world, uint32_t a, const path_leg *leg_a, uint32_t b,
                              const path_leg *leg_b, float from, float to, float target) {
    const part *part_a = part_at(world, a);
    const part *part_b = part_at(world, b);
    float range = 0;
    if ((part_a->flags | part_b->flags) & PART_HUGE)
        range = range_of(world, part_a, leg_a, from, to) + range_of(world, part_b, leg_b, from, to) + fabsf(target);
    body_pose pose_a = crm_leg_pose(world, leg_a, from);
    body_pose pose_b = crm_leg_pose(world, leg_b, from);
    part_meeting meeting;
    if (!crm_parts_meet(world, a, &pose_a, b, &pose_b, range, &meeting)) return (sweep_result){SWEEP_CLEAR, to - from};
    swept_piece swept_a = swept_along(world, part_a, &meeting.pieces.a, leg_a, &pose_a, meeting.about, from);
    swept_piece swept_b = swept_along(world, part_b, &meeting.pieces.b, leg_b, &pose_b, meeting.about, from);
    return crm_sweep(&swept_a, &swept_b, to - from, target, world->scale.touch / 2);
}

sweep_result crm_sweep_parts(const carom_world *world, uint32_t a, const path_leg *leg_a, uint32_t b,
                             const path_leg *leg_b, float from, float to, float target) {
    const part *part_a = part_at(world, a);
    const part *part_b = part_at(world, b);
    bool steady = is_ball(world, part_b) && !((part_a->flags | part_b->flags) & PART_HUGE) &&
                  (is_ball(world, part_a) || (part_a->row == STILL_ROW && part_a->kind != PIECE_ARC));
    sweep_result result = steady ? sweep_ball(world, part_a, leg_a, part_b, leg_b, from, to - from, target)
                                 : sweep_any(world, a, leg_a, b, leg_b, from, to, target);
    result.time = min_float(result.time + from, to);
    return result;
}
