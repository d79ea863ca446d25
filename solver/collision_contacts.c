#include "solver/collision_contacts.h"

#include "base/compiler.h"

// Two points whose coupling is this near to total act as one.
#define TOO_ALIKE 0.9995F

FORCE_INLINE float speed_along(body_row a, body_row b, vec2 axis, float arm_a, float arm_b) {
    return dot(sub(b.linear, a.linear), axis) + (b.angular * arm_b - a.angular * arm_a);
}

float crm_opening_speed(const collision_contact *contact, uint32_t point, const body_row *velocities) {
    return speed_along(velocities[contact->a], velocities[contact->b], contact->normal, contact->points[point].arm_a,
                       contact->points[point].arm_b);
}

// J1 M^-1 J2^T for two rows along one axis, from the products of their arms. Zero where a lock leaves only rounding.
static float response(body_row a, body_row b, vec2 axis, float arms_a, float arms_b) {
    vec2 linear = add(a.linear, b.linear);
    float sum = linear.x * square(axis.x) + linear.y * square(axis.y) + (a.angular * arms_a + b.angular * arms_b);
    return fabsf(sum) > LOCKED_RESPONSE * (linear.x + linear.y) ? sum : 0;
}

// The inverse of the two points' matrix. It is scaled by the first mass, so that products stay in range for any.
static void couple_points(collision_contact *contact, body_row a, body_row b) {
    const collision_point *points = contact->points;
    contact->coupling =
        response(a, b, contact->normal, points[0].arm_a * points[1].arm_a, points[0].arm_b * points[1].arm_b);
    float coupling = points[0].mass * contact->coupling;
    float second = points[0].mass * points[1].inverse_mass;
    float mass = square(coupling) < TOO_ALIKE * second ? points[0].mass / (second - square(coupling)) : 0;
    contact->block = (point_block){mass * second, -mass * coupling, mass};
}

void crm_order_contacts(collision *problem, const collision_contact *bouncing) {
    problem->order_count = 0;
    // A blow goes first, so that the answer does not depend on which of the bodies was gathered first.
    const collision_contact *leader = bouncing && bouncing->rank == RANK_BETWEEN_BODIES ? bouncing : NULL;
    if (leader) problem->order[problem->order_count++] = (uint8_t)(leader - problem->contacts);
    for (uint32_t rank = 0, left = problem->contact_count; left; rank++) {
        for (uint32_t i = 0; i < problem->contact_count; i++) {
            const collision_contact *contact = &problem->contacts[i];
            if (contact->rank != rank) continue;
            left--;
            const bool waits = bouncing && contact != bouncing && contact->bounce_speed != INFINITY;
            if (!waits && contact != leader) problem->order[problem->order_count++] = (uint8_t)i;
        }
    }
}

void crm_weigh_contacts(collision *problem, const body_row *inverse_masses) {
    crm_order_contacts(problem, NULL);
    for (collision_contact *contact = problem->contacts; contact < problem->contacts + problem->contact_count;
         contact++) {
        const body_row a = inverse_masses[contact->a];
        const body_row b = inverse_masses[contact->b];
        const vec2 linear = add(a.linear, b.linear);
        const float skew = (linear.x - linear.y) * (contact->normal.x * contact->normal.y); // which only a lock makes
        for (collision_point *point = contact->points; point < contact->points + contact->point_count; point++) {
            point->slip_rate = skew + (a.angular * point->arm_a * contact->tangent_arm_a +
                                       b.angular * point->arm_b * contact->tangent_arm_b);
            point->inverse_mass = response(a, b, contact->normal, square(point->arm_a), square(point->arm_b));
            const vec2 across = {contact->tangent_arm_a, contact->tangent_arm_b};
            if (is_at_dead_centre(a, b, point->inverse_mass, across, point->separation)) point->inverse_mass = 0;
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

// J^T impulse, summed over a contact's rows: what b gets, and what a gets the opposite of.
typedef struct contact_push {
    float normal, tangent;
    float turn_a, turn_b;
} contact_push;

FORCE_INLINE contact_push press(collision_point *point, float impulse) {
    const float change = point->last_change = impulse - point->impulse;
    point->impulse = impulse;
    return (contact_push){change, 0, point->arm_a * change, point->arm_b * change};
}

FORCE_INLINE contact_push press_too(contact_push push, collision_point *point, float impulse) {
    const contact_push more = press(point, impulse);
    return (contact_push){push.normal + more.normal, 0, push.turn_a + more.turn_a, push.turn_b + more.turn_b};
}

FORCE_INLINE void rub(contact_push *push, collision_contact *contact, float impulse) {
    const float limit = contact->mix.friction * pressure_of(contact);
    impulse = clamp_float(impulse, -limit, limit);
    push->tangent = impulse - contact->tangent_impulse;
    push->turn_a += contact->tangent_arm_a * push->tangent;
    push->turn_b += contact->tangent_arm_b * push->tangent;
    contact->tangent_impulse = impulse;
}

FORCE_INLINE void push_body(body_row *velocity, const body_row *inverse, vec2 impulse, float turn) {
    velocity->linear.x += inverse->linear.x * impulse.x;
    velocity->linear.y += inverse->linear.y * impulse.y;
    velocity->angular += inverse->angular * turn;
}

FORCE_INLINE void apply(const collision_contact *contact, moving_bodies bodies, contact_push push) {
    const vec2 impulse = add_scaled(scale(contact->normal, push.normal), turn_right(contact->normal), push.tangent);
    push_body(&bodies.velocities[contact->a], &bodies.inverse_masses[contact->a], negate(impulse), -push.turn_a);
    push_body(&bodies.velocities[contact->b], &bodies.inverse_masses[contact->b], impulse, push.turn_b);
}

void crm_set_impulse(const collision_contact *contact, collision_point *point, moving_bodies bodies, float impulse) {
    apply(contact, bodies, press(point, impulse));
}

void crm_repeat_changes(collision_contact *contact, moving_bodies bodies, float times) {
    contact_push push = {0, 0, 0, 0};
    for (collision_point *point = contact->points; point < contact->points + contact->point_count; point++)
        if (point->active) push = press_too(push, point, max_float(point->impulse + point->last_change * times, 0));
    rub(&push, contact, contact->tangent_impulse + contact->last_tangent_change * times);
    apply(contact, bodies, push);
}

// A contact part-way through a pass. As in the main solver, only the speeds of its rows are kept up to date, and the
// bodies are pushed once at the end.
typedef struct contact_work {
    contact_push push;
    float slip;
    float change; // the largest of speed that it has made
} contact_work;

FORCE_INLINE float excess_speed(body_row a, body_row b, vec2 normal, const collision_point *point) {
    return speed_along(a, b, normal, point->arm_a, point->arm_b) - point->least_speed;
}

FORCE_INLINE float impulse_against(const collision_point *point, float excess) {
    return point->active ? max_float(point->impulse - point->mass * excess, 0) : point->impulse;
}

FORCE_INLINE contact_work solve_one_point(collision_contact *contact, body_row a, body_row b) {
    collision_point *point = contact->points;
    const contact_push push = press(point, impulse_against(point, excess_speed(a, b, contact->normal, point)));
    return (contact_work){push, point->slip_rate * push.normal, fabsf(push.normal) * point->inverse_mass};
}

// They go at once if both push. Solved in turn they would tip a box that lands flat.
FORCE_INLINE contact_work solve_two_points(collision_contact *contact, body_row a, body_row b) {
    collision_point *points = contact->points;
    const vec2 excess = {excess_speed(a, b, contact->normal, &points[0]),
                         excess_speed(a, b, contact->normal, &points[1])};
    float first = points[0].impulse - dot((vec2){contact->block.first, contact->block.both}, excess);
    float second = points[1].impulse - dot((vec2){contact->block.both, contact->block.second}, excess);
    if (!(points[0].active && points[1].active && contact->block.second > 0 && min_float(first, second) >= 0)) {
        first = impulse_against(&points[0], excess.x);
        second = impulse_against(&points[1], excess.y + contact->coupling * (first - points[0].impulse));
    }
    const contact_push push = press_too(press(&points[0], first), &points[1], second);
    const vec2 changes = {points[0].last_change, points[1].last_change};
    return (contact_work){push, points[0].slip_rate * changes.x + points[1].slip_rate * changes.y,
                          fabsf(changes.x) * points[0].inverse_mass + fabsf(changes.y) * points[1].inverse_mass};
}

// `spin` is b's against a's, before the push.
FORCE_INLINE void resist_rolling(contact_work *work, collision_contact *contact, moving_bodies bodies, float spin) {
    const float a = bodies.inverse_masses[contact->a].angular;
    const float b = bodies.inverse_masses[contact->b].angular;
    if (!(a + b > 0)) return;
    const float limit = contact->rolling_arm * pressure_of(contact);
    spin += a * work->push.turn_a + b * work->push.turn_b;
    const float impulse = clamp_float(contact->rolling_impulse - spin / (a + b), -limit, limit);
    const float change = impulse - contact->rolling_impulse;
    contact->rolling_impulse = impulse;
    work->push.turn_a += change;
    work->push.turn_b += change;
    work->slip += (a * contact->tangent_arm_a + b * contact->tangent_arm_b) * change;
}

FORCE_INLINE float solve_contact(collision_contact *contact, moving_bodies bodies, bool with_friction) {
    const body_row a = bodies.velocities[contact->a];
    const body_row b = bodies.velocities[contact->b];
    contact_work work = contact->point_count == 1 ? solve_one_point(contact, a, b) : solve_two_points(contact, a, b);
    if (with_friction) {
        if (contact->rolling_arm > 0) resist_rolling(&work, contact, bodies, b.angular - a.angular);
        const float slip =
            speed_along(a, b, turn_right(contact->normal), contact->tangent_arm_a, contact->tangent_arm_b) -
            contact->mix.conveyor_speed;
        rub(&work.push, contact, contact->tangent_impulse - contact->tangent_mass * (slip + work.slip));
        contact->last_tangent_change = work.push.tangent;
        work.change = max_float(work.change, fabsf(work.push.tangent) * contact->tangent_inverse_mass);
    }
    apply(contact, bodies, work.push);
    return work.change;
}

float crm_solve_contacts(collision *problem, moving_bodies bodies, bool with_friction) {
    problem->solves += problem->order_count;
    float change = 0;
    for (uint32_t i = 0; i < problem->order_count; i++)
        change = max_float(change, solve_contact(&problem->contacts[problem->order[i]], bodies, with_friction));
    return change;
}
