#include "physics/paths.h"

path_leg crm_plain_leg(const carom_world *world, uint32_t body, float dt) {
    const world_state *state = &world->state;
    uint32_t row = mover_row(world, body);
    path_leg leg = {.body = body, .duration = dt};
    if (row == STILL_ROW) {
        leg.rotation = static_at(world, body_at(world, body)->row)->rotation;
        return leg;
    }
    body_row motion = state->motions.items[row];
    leg.position = negate(motion.linear);
    leg.rotation = advance_rotation(state->poses.items[row].rotation, -motion.angular);
    leg.spin = motion.angular / dt;
    // Contacts bend a path in ways that its ends do not tell, and a straight line is the safest guess.
    if ((state->movers.items[row].flags & MOVER_CONSTRAINED) || (motion.linear.x == 0 && motion.linear.y == 0)) {
        leg.velocity = (vec2){motion.linear.x / dt, motion.linear.y / dt};
        return leg;
    }
    vec2 last_velocity = state->velocities.items[row].linear;
    leg.acceleration = scale(sub(scale(last_velocity, dt), motion.linear), 2 / square(dt));
    leg.velocity = add_scaled(last_velocity, leg.acceleration, -dt);
    return leg;
}

const path_leg *crm_legs_of(const carom_world *world, uint32_t body, uint32_t *count) {
    const path_leg *legs = world->state.legs.items;
    uint32_t first = 0;
    for (uint32_t end = world->state.legs.count; first < end;) {
        uint32_t middle = first + (end - first) / 2;
        if (legs[middle].body < body)
            first = middle + 1;
        else
            end = middle;
    }
    *count = 0;
    while (first + *count < world->state.legs.count && legs[first + *count].body == body) ++*count;
    return *count ? legs + first : NULL;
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
static bool is_steady_circle(const carom_world *world, const part *subject) {
    return subject->kind == PIECE_CIRCLE && !(subject->flags & PART_HUGE) &&
           world->state.inverse_masses.items[subject->row].spare == 0;
}

static dvec2 steady_center(const carom_world *world, const part *circle, const path_leg *leg, float time) {
    if (circle->row != STILL_ROW)
        return displace(world->state.poses.items[circle->row].center, leg_position(leg, time));
    body_pose pose = pose_of(world, circle->body);
    return pose_point(&pose, circle->center);
}

static swept_piece swept_circle(const carom_world *world, const part *circle, const path_leg *leg, vec2 position,
                                float from) {
    return (swept_piece){piece_of(world, circle), {0, 0},      0, position, leg_velocity(leg, from),
                         leg->acceleration,       NO_ROTATION, 0};
}

// Readies two parts for a sweep. False when they are certainly too far apart.
static bool sweep_sides(const carom_world *world, uint32_t a, const path_leg *leg_a, uint32_t b, const path_leg *leg_b,
                        float from, float range, swept_piece swept[2], part_meeting *meeting) {
    const part *part_a = part_at(world, a);
    const part *part_b = part_at(world, b);
    if (is_steady_circle(world, part_a) && is_steady_circle(world, part_b)) {
        vec2 apart = difference(steady_center(world, part_a, leg_a, from), steady_center(world, part_b, leg_b, from));
        swept[0] = swept_circle(world, part_a, leg_a, apart, from);
        swept[1] = swept_circle(world, part_b, leg_b, (vec2){0, 0}, from);
        return true;
    }
    body_pose pose_a = crm_leg_pose(world, leg_a, from);
    body_pose pose_b = crm_leg_pose(world, leg_b, from);
    if (!crm_parts_meet(world, a, &pose_a, b, &pose_b, range, meeting)) return false;
    swept[0] = swept_along(world, part_a, &meeting->pieces.a, leg_a, &pose_a, meeting->about, from);
    swept[1] = swept_along(world, part_b, &meeting->pieces.b, leg_b, &pose_b, meeting->about, from);
    return true;
}

sweep_result crm_sweep_parts(const carom_world *world, uint32_t a, const path_leg *leg_a, uint32_t b,
                             const path_leg *leg_b, float from, float to, float target) {
    const part *part_a = part_at(world, a);
    const part *part_b = part_at(world, b);
    float range = 0;
    if ((part_a->flags | part_b->flags) & PART_HUGE)
        range = range_of(world, part_a, leg_a, from, to) + range_of(world, part_b, leg_b, from, to) + fabsf(target);
    part_meeting meeting;
    swept_piece swept[2];
    if (!sweep_sides(world, a, leg_a, b, leg_b, from, range, swept, &meeting)) return (sweep_result){SWEEP_CLEAR, to};
    sweep_result result = crm_sweep(&swept[0], &swept[1], to - from, target, world->scale.touch / 2);
    result.time = min_float(result.time + from, to);
    return result;
}
