#include "physics/bodies/paths.h"

// Relative to the arm of a piece that turns: how far rounding may misplace it.
#define ARM_ROUNDING (4 * FLT_EPSILON)

const path_leg *crm_legs_of(const carom_world *world, uint32_t row, uint32_t *count) {
    const world_state *state = &world->state;
    const mover_detail *own = &state->details.items[row];
    *count = 0;
    if (!row_is_awake(world, row) || !(state->movers.items[row].flags & MOVER_HAS_LEGS)) return NULL;
    for (uint32_t i = own->first_leg; i < state->legs.count && state->legs.items[i].body == own->body; i++) ++*count;
    return *count ? state->legs.items + own->first_leg : NULL;
}

path_leg crm_plain_leg(const carom_world *world, uint32_t body, float dt) {
    uint32_t row = mover_row(world, body);
    if (row == STILL_ROW) return (path_leg){.body = body, .duration = dt, .rotation = pose_of(world, body).rotation};
    path_leg leg;
    lay_plain_leg(&world->state, row, dt, &leg);
    leg.body = body;
    turn_back(&leg);
    return leg;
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

FORCE_INLINE body_pose pose_on_leg(const carom_world *world, const part *subject, const path_leg *leg, float time) {
    if (subject->row == STILL_ROW) return pose_of(world, subject->body);
    const body_pose *last = &world->state.poses.items[subject->row];
    return (body_pose){displace(last->center, leg_position(leg, time)), last->angle,
                       advance_rotation(leg->rotation, leg->spin * (time - leg->start)), last->local_center};
}

// Makes a sweep of a piece that has been placed with its body at `pose`, in a frame about `about`.
FORCE_INLINE void sweep_along(const carom_world *world, const part *subject, placed_piece placed, const path_leg *leg,
                              const body_pose *pose, dvec2 about, float from, swept_piece *swept) {
    float reach = world->state.inverse_masses.items[subject->row].spare;
    bool turns = leg->spin != 0 && reach != 0;
    vec2 pivot = turns ? difference(pose->center, about) : placed.at.position;
    swept->piece = placed.piece;
    swept->offset = unrotate(placed.at.rotation, sub(placed.at.position, pivot));
    swept->reach = turns ? reach : 0;
    swept->position = pivot;
    swept->velocity = leg_velocity(leg, from);
    swept->acceleration = leg->acceleration;
    swept->rotation = placed.at.rotation;
    swept->spin = turns ? leg->spin : 0;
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
    rotation turned = pose_of(world, obstacle->body).rotation;
    center = (parabola){unrotate(turned, center.start), unrotate(turned, center.velocity),
                        unrotate(turned, center.acceleration)};
    piece shape = piece_of(world, obstacle);
    return crm_sweep_ball(&shape, ball->radius, &center, duration, target, tolerance);
}

// How much deeper a sweep on a long arm aims, or it would stop again and again for a pair that is then found apart. It
// must stay a depth that the pair can reach.
static float blur_of(const carom_world *world, const swept_piece *a, const swept_piece *b, float thickness) {
    const float arm_squared = max_float(length_squared(a->offset), length_squared(b->offset));
    if (arm_squared <= square(LONGEST_ARM * world->scale.unit)) return 0;
    return min_float(ARM_ROUNDING * sqrtf(arm_squared), thickness / 4);
}

static sweep_result sweep_any(const carom_world *world, uint32_t a, const path_leg *leg_a, uint32_t b,
                              const path_leg *leg_b, float from, float to, float target) {
    const part *part_a = part_at(world, a);
    const part *part_b = part_at(world, b);
    const body_pose pose_a = pose_on_leg(world, part_a, leg_a, from);
    const body_pose pose_b = pose_on_leg(world, part_b, leg_b, from);
    float range = 0;
    if (either_is_huge(part_a, part_b))
        range = range_of(world, part_a, leg_a, from, to) + range_of(world, part_b, leg_b, from, to) + fabsf(target);
    part_meeting meeting;
    if (!crm_parts_meet(world, a, &pose_a, b, &pose_b, range, &meeting)) return (sweep_result){SWEEP_CLEAR, to - from};
    swept_piece swept_a;
    swept_piece swept_b;
    sweep_along(world, part_a, meeting.pieces.a, leg_a, &pose_a, meeting.about, from, &swept_a);
    sweep_along(world, part_b, meeting.pieces.b, leg_b, &pose_b, meeting.about, from, &swept_b);
    const float blur = blur_of(world, &swept_a, &swept_b, part_a->thickness + part_b->thickness);
    return crm_sweep(&swept_a, &swept_b, to - from, target - blur, world->scale.touch / 2);
}

sweep_result crm_sweep_parts(const carom_world *world, uint32_t a, const path_leg *leg_a, uint32_t b,
                             const path_leg *leg_b, float from, float to, float target) {
    const part *part_a = part_at(world, a);
    const part *part_b = part_at(world, b);
    bool steady = is_ball(world, part_b) && !either_is_huge(part_a, part_b) &&
                  (is_ball(world, part_a) || (part_a->row == STILL_ROW && part_a->kind != PIECE_ARC));
    sweep_result result = steady ? sweep_ball(world, part_a, leg_a, part_b, leg_b, from, to - from, target)
                                 : sweep_any(world, a, leg_a, b, leg_b, from, to, target);
    result.time = min_float(result.time + from, to);
    return result;
}
