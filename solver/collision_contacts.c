#include "solver/collision_contacts.h"

#include "base/compiler.h"

// Two points whose coupling is this near to total act as one.
#define TOO_ALIKE 0.9995F

// A contact's two bodies, in a copy that can stay in registers.
typedef struct contact_sides {
    body_row a, b, inverse_a, inverse_b;
} contact_sides;

FORCE_INLINE contact_sides open_sides(const collision_contact *contact, moving_bodies bodies) {
    const body_row *a = &bodies.velocities[contact->a];
    const body_row *b = &bodies.velocities[contact->b];
    return (contact_sides){{a->linear, a->angular, 0},
                           {b->linear, b->angular, 0},
                           bodies.inverse_masses[contact->a],
                           bodies.inverse_masses[contact->b]};
}

FORCE_INLINE void close_sides(const collision_contact *contact, const contact_sides *sides, moving_bodies bodies) {
    bodies.velocities[contact->a].linear = sides->a.linear;
    bodies.velocities[contact->a].angular = sides->a.angular;
    bodies.velocities[contact->b].linear = sides->b.linear;
    bodies.velocities[contact->b].angular = sides->b.angular;
}

FORCE_INLINE float speed_along(body_row a, body_row b, vec2 axis, float arm_a, float arm_b) {
    return dot(sub(b.linear, a.linear), axis) + (b.angular * arm_b - a.angular * arm_a);
}

float crm_opening_speed(const collision_contact *contact, uint32_t point, const body_row *velocities) {
    return speed_along(velocities[contact->a], velocities[contact->b], contact->normal, contact->points[point].arm_a,
                       contact->points[point].arm_b);
}

FORCE_INLINE void push_body(body_row *velocity, body_row inverse, vec2 axis, float arm, float impulse) {
    velocity->linear.x += inverse.linear.x * axis.x * impulse;
    velocity->linear.y += inverse.linear.y * axis.y * impulse;
    velocity->angular += inverse.angular * arm * impulse;
}

FORCE_INLINE void push(contact_sides *sides, vec2 axis, float arm_a, float arm_b, float impulse) {
    push_body(&sides->a, sides->inverse_a, axis, arm_a, -impulse);
    push_body(&sides->b, sides->inverse_b, axis, arm_b, impulse);
}

// J1 M^-1 J2^T for two rows along one axis, from the products of their arms. Zero where a lock leaves only rounding.
static float response(body_row a, body_row b, vec2 axis, float arms_a, float arms_b) {
    vec2 linear = add(a.linear, b.linear);
    float sum = linear.x * square(axis.x) + linear.y * square(axis.y) + (a.angular * arms_a + b.angular * arms_b);
    return fabsf(sum) > LOCKED_RESPONSE * (linear.x + linear.y) ? sum : 0;
}

static float inverse_or_zero(float value) { return value >= FLT_MIN ? 1 / value : 0; }

// The inverse of the two points' matrix. It is scaled by the first mass, so that products stay in range for any.
static void couple_points(collision_contact *contact, body_row a, body_row b) {
    const collision_point *points = contact->points;
    float coupling = points[0].mass * response(a, b, contact->normal, points[0].arm_a * points[1].arm_a,
                                               points[0].arm_b * points[1].arm_b);
    float second = points[0].mass * points[1].inverse_mass;
    float mass = square(coupling) < TOO_ALIKE * second ? points[0].mass / (second - square(coupling)) : 0;
    contact->block = (point_block){mass * second, -mass * coupling, mass};
}

void crm_order_contacts(collision *problem, const collision_contact *bouncing) {
    problem->order_count = 0;
    for (uint32_t rank = 0, left = problem->contact_count; left; rank++) {
        for (uint32_t i = 0; i < problem->contact_count; i++) {
            const collision_contact *contact = &problem->contacts[i];
            if (contact->rank != rank) continue;
            left--;
            const bool waits = bouncing && contact != bouncing && contact->bounce_speed != INFINITY;
            if (contact->point_count && !waits) problem->order[problem->order_count++] = (uint8_t)i;
        }
    }
}

void crm_weigh_contacts(collision *problem, const body_row *inverse_masses) {
    crm_order_contacts(problem, NULL);
    for (collision_contact *contact = problem->contacts; contact < problem->contacts + problem->contact_count;
         contact++) {
        const body_row a = inverse_masses[contact->a];
        const body_row b = inverse_masses[contact->b];
        for (collision_point *point = contact->points; point < contact->points + contact->point_count; point++) {
            point->inverse_mass = response(a, b, contact->normal, square(point->arm_a), square(point->arm_b));
            point->mass = inverse_or_zero(point->inverse_mass);
            point->impulse = 0;
        }
        if (contact->point_count == 2) couple_points(contact, a, b);
        contact->tangent_inverse_mass =
            response(a, b, turn_right(contact->normal), square(contact->tangent_arm_a), square(contact->tangent_arm_b));
        contact->tangent_mass = inverse_or_zero(contact->tangent_inverse_mass);
        contact->tangent_impulse = contact->rolling_impulse = 0;
    }
}

// These return the largest change of speed that they make.
FORCE_INLINE float set_impulse(contact_sides *sides, vec2 normal, collision_point *point, float impulse) {
    float change = impulse - point->impulse;
    point->impulse = impulse;
    point->last_change = change;
    push(sides, normal, point->arm_a, point->arm_b, change);
    return fabsf(change) * point->inverse_mass;
}

void crm_set_impulse(const collision_contact *contact, collision_point *point, moving_bodies bodies, float impulse) {
    contact_sides sides = open_sides(contact, bodies);
    set_impulse(&sides, contact->normal, point, impulse);
    close_sides(contact, &sides, bodies);
}

FORCE_INLINE float excess_speed(const contact_sides *sides, vec2 normal, const collision_point *point) {
    return speed_along(sides->a, sides->b, normal, point->arm_a, point->arm_b) - point->least_speed;
}

FORCE_INLINE float solve_point(contact_sides *sides, vec2 normal, collision_point *point) {
    if (!point->active) return 0;
    float impulse = point->impulse - point->mass * excess_speed(sides, normal, point);
    return set_impulse(sides, normal, point, max_float(impulse, 0));
}

// Two points go at once if both push. Solved in turn they would tip a box that lands flat.
FORCE_INLINE float solve_normal(collision_contact *contact, contact_sides *sides) {
    const vec2 normal = contact->normal;
    collision_point *points = contact->points;
    if (contact->point_count == 1) return solve_point(sides, normal, points);
    if (points[0].active && points[1].active && contact->block.second > 0) {
        vec2 excess = {excess_speed(sides, normal, &points[0]), excess_speed(sides, normal, &points[1])};
        float first = points[0].impulse - dot((vec2){contact->block.first, contact->block.both}, excess);
        float second = points[1].impulse - dot((vec2){contact->block.both, contact->block.second}, excess);
        if (min_float(first, second) >= 0) {
            float change = set_impulse(sides, normal, &points[0], first);
            return change + set_impulse(sides, normal, &points[1], second);
        }
    }
    float change = solve_point(sides, normal, &points[0]);
    return change + solve_point(sides, normal, &points[1]);
}

FORCE_INLINE void resist_rolling(collision_contact *contact, contact_sides *sides, float limit) {
    float inverse = sides->inverse_a.angular + sides->inverse_b.angular;
    if (!(inverse > 0)) return;
    float impulse =
        clamp_float(contact->rolling_impulse - (sides->b.angular - sides->a.angular) / inverse, -limit, limit);
    push(sides, (vec2){0, 0}, 1, 1, impulse - contact->rolling_impulse);
    contact->rolling_impulse = impulse;
}

FORCE_INLINE float solve_friction(collision_contact *contact, contact_sides *sides) {
    if (contact->rolling_arm > 0) resist_rolling(contact, sides, contact->rolling_arm * pressure_of(contact));
    vec2 tangent = turn_right(contact->normal);
    float slip = speed_along(sides->a, sides->b, tangent, contact->tangent_arm_a, contact->tangent_arm_b) -
                 contact->mix.conveyor_speed;
    float limit = contact->mix.friction * pressure_of(contact);
    float impulse = clamp_float(contact->tangent_impulse - contact->tangent_mass * slip, -limit, limit);
    float change = impulse - contact->tangent_impulse;
    contact->tangent_impulse = impulse;
    contact->last_tangent_change = change;
    push(sides, tangent, contact->tangent_arm_a, contact->tangent_arm_b, change);
    return fabsf(change) * contact->tangent_inverse_mass;
}

void crm_repeat_changes(collision_contact *contact, moving_bodies bodies, float times) {
    contact_sides sides = open_sides(contact, bodies);
    for (collision_point *point = contact->points; point < contact->points + contact->point_count; point++)
        if (point->active)
            set_impulse(&sides, contact->normal, point, max_float(point->impulse + point->last_change * times, 0));
    const float limit = contact->mix.friction * pressure_of(contact);
    const float friction = clamp_float(contact->tangent_impulse + contact->last_tangent_change * times, -limit, limit);
    push(&sides, turn_right(contact->normal), contact->tangent_arm_a, contact->tangent_arm_b,
         friction - contact->tangent_impulse);
    contact->tangent_impulse = friction;
    close_sides(contact, &sides, bodies);
}

float crm_solve_contacts(collision *problem, moving_bodies bodies, bool with_friction) {
    problem->solves += problem->order_count;
    float change = 0;
    for (uint32_t i = 0; i < problem->order_count; i++) {
        collision_contact *contact = &problem->contacts[problem->order[i]];
        contact_sides sides = open_sides(contact, bodies);
        change = max_float(change, solve_normal(contact, &sides));
        if (with_friction) change = max_float(change, solve_friction(contact, &sides));
        close_sides(contact, &sides, bodies);
    }
    return change;
}
