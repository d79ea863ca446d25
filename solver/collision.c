#include "solver/collision.h"

enum { MOST_ITERATIONS = 32, ITERATIONS_FOR_A_BLOW = 192, JOINT_ITERATIONS = 3, MOST_BOUNCES = 48 };

// An iteration that changes speeds by less than this share of the first one's change ends the solve.
#define CONVERGED 1e-3F
// Between these ratios of one iteration's change to the last one's, a solve is getting there, but slowly.
#define SLOW 0.6F
#define STALLED 0.9995F
// Two points whose coupling is this near to total act as one.
#define TOO_ALIKE 0.9995F
// A ratio of masses.
#define HEAVY 4.0F

// The velocities and masses that a solve works on.
typedef struct moving_bodies {
    body_row *velocities;
    const body_row *inverse_masses;
} moving_bodies;

static float speed_along(const collision_contact *contact, const body_row *velocities, vec2 axis, float arm_a,
                         float arm_b) {
    body_row a = velocities[contact->a];
    body_row b = velocities[contact->b];
    return dot(sub(b.linear, a.linear), axis) + (b.angular * arm_b - a.angular * arm_a);
}

float crm_opening_speed(const collision_contact *contact, uint32_t point, const body_row *velocities) {
    return speed_along(contact, velocities, contact->normal, contact->points[point].arm_a,
                       contact->points[point].arm_b);
}

static void push_body(moving_bodies bodies, uint32_t body, vec2 axis, float arm, float impulse) {
    body_row *velocity = &bodies.velocities[body];
    body_row inverse = bodies.inverse_masses[body];
    velocity->linear.x += inverse.linear.x * axis.x * impulse;
    velocity->linear.y += inverse.linear.y * axis.y * impulse;
    velocity->angular += inverse.angular * arm * impulse;
}

static void push(const collision_contact *contact, moving_bodies bodies, vec2 axis, float arm_a, float arm_b,
                 float impulse) {
    push_body(bodies, contact->a, axis, arm_a, -impulse);
    push_body(bodies, contact->b, axis, arm_b, impulse);
}

// J1 M^-1 J2^T for two rows along one axis, from the products of their arms. Zero where a lock leaves only rounding.
static float response(const collision_contact *contact, const body_row *inverse_masses, vec2 axis, float arms_a,
                      float arms_b) {
    body_row a = inverse_masses[contact->a];
    body_row b = inverse_masses[contact->b];
    vec2 linear = add(a.linear, b.linear);
    float sum = linear.x * square(axis.x) + linear.y * square(axis.y) + (a.angular * arms_a + b.angular * arms_b);
    return fabsf(sum) > LOCKED_RESPONSE * (linear.x + linear.y) ? sum : 0;
}

// Readies the contacts for a solve from nothing.
static void weigh_contacts(collision *problem, const body_row *inverse_masses) {
    for (collision_contact *contact = problem->contacts; contact < problem->contacts + problem->contact_count;
         contact++) {
        collision_point *points = contact->points;
        for (collision_point *point = points; point < points + contact->point_count; point++) {
            point->inverse_mass =
                response(contact, inverse_masses, contact->normal, square(point->arm_a), square(point->arm_b));
            point->impulse = 0;
        }
        if (contact->point_count == 2)
            contact->coupling = response(contact, inverse_masses, contact->normal, points[0].arm_a * points[1].arm_a,
                                         points[0].arm_b * points[1].arm_b);
        contact->tangent_impulse = contact->rolling_impulse = 0;
    }
}

// These return the largest change of speed that they make.
static float set_impulse(collision_contact *contact, collision_point *point, moving_bodies bodies, float impulse) {
    float change = impulse - point->impulse;
    point->impulse = impulse;
    point->last_change = change;
    push(contact, bodies, contact->normal, point->arm_a, point->arm_b, change);
    return fabsf(change) * point->inverse_mass;
}

static float excess_speed(const collision_contact *contact, uint32_t point, moving_bodies bodies) {
    return crm_opening_speed(contact, point, bodies.velocities) - contact->points[point].least_speed;
}

// Both points at once, if both push. Solved in turn they would tip a box that lands flat.
static bool solve_both_points(collision_contact *contact, moving_bodies bodies, float *change) {
    collision_point *points = contact->points;
    float coupling = contact->coupling;
    if (!(points[0].inverse_mass > 0 && points[1].inverse_mass > 0)) return false;
    // Scaled by the first inverse mass, so that products of them stay in range for any mass.
    float unit = 1 / points[0].inverse_mass;
    float second = points[1].inverse_mass * unit;
    coupling *= unit;
    if (square(coupling) >= TOO_ALIKE * second) return false;
    float excess[2] = {excess_speed(contact, 0, bodies), excess_speed(contact, 1, bodies)};
    float mass = unit / (second - square(coupling));
    float impulses[2] = {points[0].impulse - mass * (second * excess[0] - coupling * excess[1]),
                         points[1].impulse - mass * (excess[1] - coupling * excess[0])};
    if (impulses[0] < 0 || impulses[1] < 0) return false;
    *change = set_impulse(contact, &points[0], bodies, impulses[0]);
    *change += set_impulse(contact, &points[1], bodies, impulses[1]);
    return true;
}

static float solve_normal(collision_contact *contact, moving_bodies bodies) {
    float change = 0;
    if (contact->point_count == 2 && contact->points[0].active && contact->points[1].active &&
        solve_both_points(contact, bodies, &change))
        return change;
    for (uint32_t i = 0; i < contact->point_count; i++) {
        collision_point *point = &contact->points[i];
        if (!point->active || !(point->inverse_mass > 0)) continue;
        float impulse = max_float(point->impulse - excess_speed(contact, i, bodies) / point->inverse_mass, 0);
        change += set_impulse(contact, point, bodies, impulse);
    }
    return change;
}

static float pressure_of(const collision_contact *contact) {
    return contact->points[0].impulse + (contact->point_count == 2 ? contact->points[1].impulse : 0);
}

static void resist_rolling(collision_contact *contact, moving_bodies bodies, float limit) {
    float inverse = bodies.inverse_masses[contact->a].angular + bodies.inverse_masses[contact->b].angular;
    if (!(inverse > 0)) return;
    float spin = bodies.velocities[contact->b].angular - bodies.velocities[contact->a].angular;
    float impulse = clamp_float(contact->rolling_impulse - spin / inverse, -limit, limit);
    push(contact, bodies, (vec2){0, 0}, 1, 1, impulse - contact->rolling_impulse);
    contact->rolling_impulse = impulse;
}

static float solve_friction(collision_contact *contact, moving_bodies bodies) {
    if (!contact->point_count) return 0;
    if (contact->rolling_arm > 0) resist_rolling(contact, bodies, contact->rolling_arm * pressure_of(contact));
    if (contact->mix.friction == 0) return 0;
    vec2 tangent = turn_right(contact->normal);
    float arm_a = contact->tangent_arm_a;
    float arm_b = contact->tangent_arm_b;
    float inverse = response(contact, bodies.inverse_masses, tangent, square(arm_a), square(arm_b));
    if (!(inverse > 0)) return 0;
    float slip = speed_along(contact, bodies.velocities, tangent, arm_a, arm_b) - contact->mix.conveyor_speed;
    float limit = contact->mix.friction * pressure_of(contact);
    float impulse = clamp_float(contact->tangent_impulse - slip / inverse, -limit, limit);
    float change = impulse - contact->tangent_impulse;
    contact->tangent_impulse = impulse;
    push(contact, bodies, tangent, arm_a, arm_b, change);
    return fabsf(change) * inverse;
}

static float solve_contacts(collision *problem, moving_bodies bodies, bool with_friction) {
    problem->solves += problem->contact_count;
    float change = 0;
    uint32_t left = problem->contact_count;
    for (uint32_t rank = 0; left; rank++) {
        for (collision_contact *contact = problem->contacts; contact < problem->contacts + problem->contact_count;
             contact++) {
            if (contact->rank != rank) continue;
            left--;
            change = max_float(change, solve_normal(contact, bodies));
            if (with_friction) change = max_float(change, solve_friction(contact, bodies));
        }
    }
    return change;
}

typedef void joint_pass(joint_kind kind, void *batches, uint32_t count, solver_rows rows, const substep *timing);

static solver_rows rows_of(collision *problem) {
    return (solver_rows){problem->velocities, problem->motions, problem->inverse_masses};
}

static void *batch_of(const collision *problem, uint32_t joint) {
    return (char *)problem->joint_batches + (size_t)joint * crm_joint_kernels_scalar.batch_size;
}

static void pass_joints(collision *problem, joint_pass *pass, const substep *timing) {
    for (uint32_t i = 0; i < problem->joint_count; i++)
        pass(problem->joints[i].joint->kind, batch_of(problem, i), 1, rows_of(problem), timing);
}

// The joints work on copies: the force of a moment is no start for the next step.
static void prepare_joints(collision *problem, const substep *timing, bool impact) {
    for (uint32_t i = 0; problem->joint_count && i < problem->body_count; i++)
        problem->motions[i] = (body_row){{0, 0}, 0, 0};
    for (uint32_t i = 0; i < problem->joint_count; i++) {
        joint_job job = problem->joints[i];
        problem->joint_copies[i] = *job.joint;
        job.joint = &problem->joint_copies[i];
        crm_joint_kernels_scalar.prepare(problem->joint_copies[i].kind, batch_of(problem, i), &job, rows_of(problem),
                                         timing, impact);
    }
}

static void note_overloads(collision *problem, const substep *timing) {
    for (uint32_t i = 0; i < problem->joint_count; i++) {
        if (!(problem->joint_copies[i].features & FEATURE_BREAKABLE)) continue;
        float load;
        crm_joint_kernels_scalar.store(problem->joint_copies[i].kind, batch_of(problem, i), 1, timing, &load);
        problem->joints[i].joint->features |= problem->joint_copies[i].features & FEATURE_OVERLOADED;
    }
}

// One point is solved exactly by one pass, if friction cannot disturb it: if there is none, or if the normal runs
// through the centres of two bodies that have no lock.
static bool is_simple(const collision *problem) {
    const collision_contact *contact = problem->contacts;
    if (problem->joint_count || problem->contact_count != 1 || contact->point_count != 1) return false;
    body_row a = problem->inverse_masses[contact->a];
    body_row b = problem->inverse_masses[contact->b];
    float turning = a.angular * square(contact->points[0].arm_a) + b.angular * square(contact->points[0].arm_b);
    bool central = turning <= 1e-8F * (a.linear.x + b.linear.x) && a.linear.x + b.linear.x == a.linear.y + b.linear.y;
    return contact->rolling_arm == 0 && (contact->mix.friction == 0 || central);
}

// A heavy body that presses a light one against something firm gains the same small share of the impulse that it needs
// at each iteration. Once that share is steady, this adds the rest of the series at a stroke (Aitken's extrapolation).
static void leap_ahead(collision *problem, moving_bodies bodies, float ratio) {
    for (collision_contact *contact = problem->contacts; contact < problem->contacts + problem->contact_count;
         contact++)
        for (collision_point *point = contact->points; point < contact->points + contact->point_count; point++)
            if (point->active)
                set_impulse(contact, point, bodies,
                            max_float(point->impulse + point->last_change * ratio / (1 - ratio), 0));
}

static void iterate_up_to(collision *problem, joint_pass *pass, const substep *timing, uint32_t most) {
    moving_bodies bodies = {problem->velocities, problem->inverse_masses};
    uint32_t least = problem->joint_count > 1 ? JOINT_ITERATIONS : 1;
    float largest = 0;
    float last_change = 0;
    float last_ratio = 0;
    for (uint32_t i = 1; i <= most; i++) {
        pass_joints(problem, pass, timing);
        float change = solve_contacts(problem, bodies, true);
        largest = max_float(largest, change);
        if ((i >= least && change <= CONVERGED * largest) || problem->simple) break;
        float ratio = last_change > 0 ? change / last_change : 0;
        bool steady = ratio > SLOW && ratio < STALLED && fabsf(ratio - last_ratio) < 0.1F * (1 - ratio);
        bool leaps = steady && i + 4 <= most;
        if (leaps) leap_ahead(problem, bodies, ratio);
        last_change = leaps ? 0 : change;
        last_ratio = ratio;
    }
}

static void iterate(collision *problem, joint_pass *pass, const substep *timing) {
    iterate_up_to(problem, pass, timing, MOST_ITERATIONS);
}

// Whether a body has struck a far lighter one. The blow is slow to pass down a stack, and whatever is left of it the
// soft contacts of the next step would give back as a bounce.
static bool has_heavy_blow(const collision *problem) {
    for (const collision_contact *contact = problem->contacts; contact < problem->contacts + problem->contact_count;
         contact++) {
        float a = problem->inverse_masses[contact->a].linear.y;
        float b = problem->inverse_masses[contact->b].linear.y;
        float least = min_float(a, b);
        if (contact->hit_speed > problem->restitution_speed && least > 0 && max_float(a, b) > HEAVY * least)
            return true;
    }
    return false;
}

static float closing_speed_of(const collision *problem, const collision_contact *contact) {
    float speed = 0;
    for (uint32_t i = 0; i < contact->point_count; i++)
        if (contact->points[i].separation <= problem->touch)
            speed = max_float(speed, -crm_opening_speed(contact, i, problem->velocities));
    return speed;
}

// Makes the touching points of a contact stop closing, or takes the contact out of the solve.
static void engage(const collision *problem, collision_contact *contact, bool engaged) {
    for (collision_point *point = contact->points; point < contact->points + contact->point_count; point++) {
        point->active = engaged && point->separation <= problem->touch;
        point->least_speed = 0;
    }
}

static void tally_impulses(collision *problem, const collision_contact *but) {
    for (collision_contact *contact = problem->contacts; contact < problem->contacts + problem->contact_count;
         contact++) {
        if (contact == but || !contact->point_count) continue;
        contact->hit_impulse += pressure_of(contact);
        contact->points[0].impulse = contact->points[1].impulse = 0;
        contact->tangent_impulse = contact->rolling_impulse = 0;
    }
}

static void rebound(collision *problem, collision_contact *contact, float speed) {
    moving_bodies bodies = {problem->velocities, problem->inverse_masses};
    // The impulse that stopped it took away `speed`, so a kick is a share of that impulse too.
    float share = parting_speed(&contact->mix, problem->restitution_speed, speed) / speed;
    for (collision_point *point = contact->points; point < contact->points + contact->point_count; point++)
        set_impulse(contact, point, bodies, point->impulse * (1 + share));
}

// Poisson's rule, which cannot gain energy: the pair is stopped, and then given a share of that impulse again. Joints
// and contacts that cannot bounce take part throughout. Other bouncy contacts wait their turn, so that an impact passes
// along a touching row pair by pair.
static void bounce(collision *problem, collision_contact *contact, float speed, const substep *timing) {
    for (collision_contact *other = problem->contacts; other < problem->contacts + problem->contact_count; other++)
        engage(problem, other, other == contact || other->bounce_speed == INFINITY);
    iterate(problem, crm_joint_kernels_scalar.relax, timing);
    tally_impulses(problem, contact);
    rebound(problem, contact, speed);
    engage(problem, contact, false);
    if (!problem->simple || contact->mix.friction > 0) iterate(problem, crm_joint_kernels_scalar.relax, timing);
    tally_impulses(problem, NULL);
    contact->hit_speed = max_float(contact->hit_speed, speed);
    contact->bounced = true;
}

// The contact that is closing fastest, of those that would bounce.
static collision_contact *next_to_bounce(collision *problem, float *speed) {
    collision_contact *hardest = NULL;
    *speed = 0;
    for (collision_contact *contact = problem->contacts; contact < problem->contacts + problem->contact_count;
         contact++) {
        float closing = contact->bounce_speed == INFINITY ? 0 : closing_speed_of(problem, contact);
        if (closing <= contact->bounce_speed || closing <= *speed) continue;
        hardest = contact;
        *speed = closing;
    }
    return hardest;
}

void crm_solve_impacts(collision *problem, const substep *timing) {
    collision_contact *end = problem->contacts + problem->contact_count;
    problem->simple = is_simple(problem);
    weigh_contacts(problem, problem->inverse_masses);
    prepare_joints(problem, timing, true);
    pass_joints(problem, crm_joint_kernels_scalar.relax, timing);
    for (collision_contact *contact = problem->contacts; contact < end; contact++)
        contact->hit_speed = closing_speed_of(problem, contact);
    for (uint32_t round = 0; round < MOST_BOUNCES; round++) {
        float speed;
        collision_contact *contact = next_to_bounce(problem, &speed);
        if (!contact) break;
        bounce(problem, contact, speed, timing);
        if (problem->simple) return;
        note_overloads(problem, timing);
        prepare_joints(problem, timing, true);
    }
    for (collision_contact *contact = problem->contacts; contact < end; contact++) engage(problem, contact, true);
    iterate_up_to(problem, crm_joint_kernels_scalar.relax, timing,
                  has_heavy_blow(problem) ? ITERATIONS_FOR_A_BLOW : MOST_ITERATIONS);
    tally_impulses(problem, NULL);
    note_overloads(problem, timing);
}

bool crm_find_leaning(collision *problem, float opening_speed) {
    bool any = false;
    for (collision_contact *contact = problem->contacts; contact < problem->contacts + problem->contact_count;
         contact++) {
        for (uint32_t i = 0; i < contact->point_count; i++) {
            collision_point *point = &contact->points[i];
            float speed = crm_opening_speed(contact, i, problem->velocities);
            bool touching = point->separation <= problem->touch;
            // A point that is yet to land and will bounce is left to be found when it does.
            point->active = touching || -speed <= contact->bounce_speed;
            contact->leaning |= touching && speed <= opening_speed;
        }
        any |= contact->leaning;
    }
    return any;
}

// Lets each point close what gap it will have after the bodies move by `motions`, within one more step.
static void allow_gaps(collision *problem, const body_row *motions, float inverse_h) {
    for (collision_contact *contact = problem->contacts; contact < problem->contacts + problem->contact_count;
         contact++) {
        for (uint32_t i = 0; i < contact->point_count; i++) {
            collision_point *point = &contact->points[i];
            float gap = point->separation + (motions ? crm_opening_speed(contact, i, motions) : 0);
            point->least_speed = gap > problem->touch ? -gap * inverse_h : 0;
        }
    }
}

void crm_solve_leaning(collision *problem, const substep *timing) {
    weigh_contacts(problem, problem->inverse_masses);
    allow_gaps(problem, NULL, timing->inverse_h);
    prepare_joints(problem, timing, false);
    pass_joints(problem, crm_joint_kernels_scalar.warm_start, timing);
    iterate(problem, crm_joint_kernels_scalar.solve, timing);
    for (collision_contact *contact = problem->contacts; contact < problem->contacts + problem->contact_count;
         contact++)
        contact->leaning |= contact->point_count && pressure_of(contact) > 0;
}

void crm_relax_leaning(collision *problem, const substep *timing) {
    for (uint32_t i = 0; i < problem->body_count; i++) {
        body_row velocity = problem->velocities[i];
        problem->motions[i] = (body_row){scale(velocity.linear, timing->h), velocity.angular * timing->h, 0};
    }
    allow_gaps(problem, problem->motions, timing->inverse_h);
    iterate(problem, crm_joint_kernels_scalar.relax, timing);
}

void crm_solve_paths(collision *problem, body_row *paths, const body_row *inverse_masses) {
    weigh_contacts(problem, inverse_masses);
    float largest = 0;
    for (uint32_t i = 0; i < MOST_ITERATIONS / 4; i++) {
        float change = solve_contacts(problem, (moving_bodies){paths, inverse_masses}, false);
        largest = max_float(largest, change);
        if (change <= CONVERGED * largest) break;
    }
}
