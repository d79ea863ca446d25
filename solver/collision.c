#include "solver/collision_iterate.h"
#include "solver/collision_merge.h"

#include <string.h>

// An elastic column of n that lands takes n (n + 1) / 2 bounces.
enum { MOST_ITERATIONS = 32, ITERATIONS_FOR_A_BLOW = 192, MOST_BOUNCES = 144 };

// In touching distances.
#define HARMLESS_DEPTH 5.0F

// A pass over several joints has found them unsettled if it changes a speed by this many touching distances a second
// in a local step, or by this share of the speed of approach in a bounce.
#define UNSETTLED_RATE 50.0F
#define UNSETTLED_SHARE 3e-5F

// A ratio of masses.
#define HEAVY 4.0F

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

static bool iterate(collision *problem, joint_pass *pass, const substep *timing) {
    return crm_iterate(problem, pass, timing,
                       (iteration_plan){MOST_ITERATIONS, UNSETTLED_RATE * problem->touch, false});
}

static bool iterate_impact(collision *problem, const substep *timing, iteration_plan plan) {
    return crm_iterate(problem, crm_hold_joints, timing, plan);
}

static iteration_plan plan_of_dead_blow(uint32_t most) { return (iteration_plan){most, INFINITY, true}; }

// A bounce gives back a share of the impulse that stopped it, and so loses twice what that falls short by. Along a row
// of welds the last of it comes in hundreds of changes, each too small for the contact to tell from none.
static iteration_plan plan_of_bounce(const collision *problem, float speed) {
    const uint32_t most = problem->joint_count > 1 ? ITERATIONS_FOR_A_BLOW : MOST_ITERATIONS;
    return (iteration_plan){most, UNSETTLED_SHARE * speed, true};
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

float crm_closing_speed(const collision *problem, const collision_contact *contact, const body_row *velocities) {
    float speed = 0;
    for (uint32_t i = 0; i < contact->point_count; i++)
        if (contact->points[i].separation <= problem->touch)
            speed = max_float(speed, -crm_opening_speed(contact, i, velocities));
    return speed;
}

// Makes the touching points of a contact stop closing, or takes the contact out of the solve.
static void engage(const collision *problem, collision_contact *contact, bool engaged) {
    for (collision_point *point = contact->points; point < contact->points + contact->point_count; point++) {
        point->active = engaged && point->separation <= problem->touch;
        point->least_speed = 0;
    }
}

static void engage_in_order(collision *problem) {
    for (uint32_t i = 0; i < problem->order_count; i++) engage(problem, &problem->contacts[problem->order[i]], true);
}

static void tally_impulses(collision *problem, const collision_contact *but) {
    for (uint32_t i = 0; i < problem->order_count; i++) {
        collision_contact *contact = &problem->contacts[problem->order[i]];
        if (contact == but) continue;
        contact->hit_impulse += pressure_of(contact);
        contact->points[0].impulse = contact->points[1].impulse = 0;
        contact->tangent_impulse = contact->rolling_impulse = 0;
    }
}

// A solve that has not converged may have thrown a heavy body back. Its contacts then do work, which rigid ones cannot,
// so they all give up the share of their impulses that leaves none.
static void take_back_rebound(collision *problem, const body_row *before) {
    float work = 0;
    float slope = 0;
    for (uint32_t i = 0; i < problem->order_count; i++) {
        const collision_contact *contact = &problem->contacts[problem->order[i]];
        for (uint32_t point = 0; point < contact->point_count; point++) {
            const float opening = crm_opening_speed(contact, point, problem->velocities);
            work += contact->points[point].impulse * opening;
            slope += contact->points[point].impulse * (opening - crm_opening_speed(contact, point, before));
        }
    }
    if (!(work > 0 && work < slope)) return;
    const float share = work / slope;
    for (uint32_t i = 0; i < problem->body_count; i++)
        problem->velocities[i] = lerp_rows(problem->velocities[i], before[i], share);
    for (uint32_t i = 0; i < problem->order_count; i++) {
        collision_contact *contact = &problem->contacts[problem->order[i]];
        for (uint32_t point = 0; point < 2; point++) contact->points[point].impulse *= 1 - share;
        contact->tangent_impulse *= 1 - share;
        contact->rolling_impulse *= 1 - share;
    }
}

static void stop_blow(collision *problem, const substep *timing, iteration_plan plan) {
    body_row before[COLLISION_BODIES];
    memcpy(before, problem->velocities, problem->body_count * sizeof *before);
    if (!iterate_impact(problem, timing, plan) && !problem->joint_count) take_back_rebound(problem, before);
}

static void rebound(collision *problem, collision_contact *contact, float speed) {
    moving_bodies bodies = {problem->velocities, problem->inverse_masses};
    // The impulse that stopped it took away `speed`, so a kick is a share of that impulse too.
    float share = crm_parting_speed(&contact->mix, problem->restitution_speed, speed) / speed;
    for (collision_point *point = contact->points; point < contact->points + contact->point_count; point++)
        crm_set_impulse(contact, point, bodies, point->impulse * (1 + share));
}

static struck_body struck_side(const collision *problem, uint32_t body, float normal_arm, float tangent_arm) {
    body_row inverse = problem->inverse_masses[body];
    return (struck_body){problem->velocities[body], inverse.linear.x, inverse.angular, normal_arm, tangent_arm};
}

// Two bodies with no lock, which touch at one point, bounce in closed form if no other contact takes part. False if
// they do not.
static bool bounce_in_closed_form(collision *problem, collision_contact *contact) {
    if (problem->joint_count || contact->rolling_arm > 0) return false;
    size_t nearest = contact->point_count == 2 && contact->points[1].separation < contact->points[0].separation;
    const collision_point *point = &contact->points[nearest];
    vec2 linear_a = problem->inverse_masses[contact->a].linear;
    vec2 linear_b = problem->inverse_masses[contact->b].linear;
    if (point->separation > problem->touch || linear_a.x != linear_a.y || linear_b.x != linear_b.y ||
        !(linear_a.x + linear_b.x > 0) ||
        (contact->point_count == 2 && contact->points[!nearest].separation <= problem->touch))
        return false;
    struck_body a = struck_side(problem, contact->a, point->arm_a, contact->tangent_arm_a);
    struck_body b = struck_side(problem, contact->b, point->arm_b, contact->tangent_arm_b);
    float speed = -crm_opening_speed(contact, (uint32_t)nearest, problem->velocities);
    if (!(speed > contact->bounce_speed)) return false;
    float impulse = crm_bounce_at_point(&a, &b, contact->normal, &contact->mix, problem->restitution_speed);
    if (!(impulse > 0)) return false;
    problem->velocities[contact->a] = a.velocity;
    problem->velocities[contact->b] = b.velocity;
    contact->hit_speed = max_float(contact->hit_speed, speed);
    contact->hit_impulse += impulse;
    contact->bounced = true;
    return true;
}

// Poisson's rule, which cannot gain energy: the pair is stopped, and then given a share of that impulse again. Joints
// and contacts that cannot bounce take part throughout. Other bouncy contacts wait their turn, so that an impact passes
// along a touching row pair by pair.
static void bounce(collision *problem, collision_contact *contact, float speed, const substep *timing) {
    crm_order_contacts(problem, contact);
    if (problem->order_count == 1 && bounce_in_closed_form(problem, contact)) return;
    engage_in_order(problem);
    const iteration_plan plan = plan_of_bounce(problem, speed);
    stop_blow(problem, timing, plan);
    tally_impulses(problem, contact);
    rebound(problem, contact, speed);
    engage(problem, contact, false);
    if (!problem->simple || contact->mix.friction > 0) iterate_impact(problem, timing, plan);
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
        float closing =
            contact->bounce_speed == INFINITY ? 0 : crm_closing_speed(problem, contact, problem->velocities);
        if (closing <= contact->bounce_speed || closing <= *speed) continue;
        hardest = contact;
        *speed = closing;
    }
    return hardest;
}

static void solve_merged_impacts(collision *problem, const substep *timing) {
    collision_contact *end = problem->contacts + problem->contact_count;
    problem->simple = is_simple(problem);
    if (problem->contact_count == 1 && bounce_in_closed_form(problem, problem->contacts)) return;
    crm_weigh_contacts(problem, problem->inverse_masses);
    crm_prepare_joints(problem, timing, true);
    crm_pass_joints(problem, crm_hold_joints, timing);
    for (collision_contact *contact = problem->contacts; contact < end; contact++)
        contact->hit_speed = crm_closing_speed(problem, contact, problem->velocities);
    uint32_t round = 0;
    for (; round < MOST_BOUNCES; round++) {
        float speed;
        collision_contact *contact = next_to_bounce(problem, &speed);
        if (!contact) break;
        bounce(problem, contact, speed, timing);
        if (problem->simple || problem->has_broken) return;
        crm_prepare_joints(problem, timing, true);
    }
    if (round) crm_order_contacts(problem, NULL);
    engage_in_order(problem);
    if (has_heavy_blow(problem))
        stop_blow(problem, timing, plan_of_dead_blow(ITERATIONS_FOR_A_BLOW));
    else
        iterate_impact(problem, timing, plan_of_dead_blow(MOST_ITERATIONS));
    tally_impulses(problem, NULL);
}

static bool may_break(const collision *problem) {
    uint32_t features = 0;
    for (uint32_t i = 0; i < problem->joint_count; i++) features |= problem->joints[i].joint->features;
    return features & FEATURE_BREAKABLE;
}

// A joint that breaks has taken nothing from the blow, so all begins again without it.
static void solve_until_joints_hold(collision *problem, const substep *timing) {
    collision_state start;
    crm_save_collision(problem, &start);
    for (solve_merged_impacts(problem, timing); problem->has_broken; solve_merged_impacts(problem, timing)) {
        crm_restore_collision(problem, &start);
        problem->has_broken = false;
    }
}

void crm_solve_impacts(collision *problem, const substep *timing) {
    contact_merger merger;
    const bool has_merged = problem->contact_count > 1 && crm_merge_contacts(problem, &merger);
    problem->has_broken = false;
    if (may_break(problem))
        solve_until_joints_hold(problem, timing);
    else
        solve_merged_impacts(problem, timing);
    if (has_merged) crm_unmerge_contacts(problem, &merger);
}

bool crm_find_leaning(collision *problem, float opening_speed) {
    bool any = false;
    for (collision_contact *contact = problem->contacts; contact < problem->contacts + problem->contact_count;
         contact++) {
        for (uint32_t i = 0; i < contact->point_count; i++) {
            collision_point *point = &contact->points[i];
            float speed = crm_opening_speed(contact, i, problem->velocities);
            bool touching = point->separation <= problem->touch;
            // A point that is yet to land is left to be found when it does, if it will bounce or slaps down on the
            // level. A local step would ease it in with no hit.
            const bool slaps = contact->rank != RANK_BETWEEN_BODIES && -speed > problem->restitution_speed;
            point->active = touching || (-speed <= contact->bounce_speed && !slaps);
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

// A strong motor that is blocked gains only a little of its impulse at each iteration, and until it has it all, it
// drives one body into another. This leaves it with what it has, so that the contacts can be met.
static void stall_joints(collision *problem, const substep *timing) {
    crm_prepare_joints(problem, timing, true);
    iterate(problem, crm_hold_joints, timing);
}

// Only a solve with the joints can move their bodies back out of what they have been driven into.
static void mend_overlaps(collision *problem, const substep *timing) {
    for (collision_contact *contact = problem->contacts; contact < problem->contacts + problem->contact_count;
         contact++) {
        for (collision_point *point = contact->points; point < contact->points + contact->point_count; point++) {
            const float excess = -point->separation - HARMLESS_DEPTH * problem->touch;
            if (excess > 0) point->least_speed = min_float(excess * timing->joint.bias_rate, timing->push_speed);
        }
    }
}

void crm_solve_leaning(collision *problem, const substep *timing) {
    crm_weigh_contacts(problem, problem->inverse_masses);
    allow_gaps(problem, NULL, timing->inverse_h);
    crm_prepare_joints(problem, timing, false);
    crm_pass_joints(problem, crm_joint_kernels_scalar.warm_start, timing);
    problem->has_stalled = !iterate(problem, crm_joint_kernels_scalar.solve, timing) && problem->joint_count;
    if (problem->has_stalled) {
        mend_overlaps(problem, timing);
        stall_joints(problem, timing);
    }
    for (collision_contact *contact = problem->contacts; contact < problem->contacts + problem->contact_count;
         contact++)
        contact->leaning |= pressure_of(contact) > 0;
}

static void move_at(collision *problem, const body_row *velocities, float time) {
    for (uint32_t i = 0; i < problem->body_count; i++)
        problem->motions[i] = (body_row){scale(velocities[i].linear, time), velocities[i].angular * time, 0};
}

// The bodies move as under a steady force, so the joints' impulses must act half-way. Left where the step began, they
// would spin a linkage up at every step.
void crm_relax_leaning(collision *problem, const body_row *paths, const substep *timing) {
    move_at(problem, paths, timing->h / 2);
    crm_pass_joints(problem, crm_reaim_joints, timing);
    move_at(problem, paths, timing->h);
    allow_gaps(problem, problem->motions, timing->inverse_h);
    crm_pass_joints(problem, crm_follow_joints, timing);
    if (problem->has_stalled || !iterate(problem, crm_hold_joints, timing)) stall_joints(problem, timing);
}

void crm_solve_paths(collision *problem, body_row *paths, const body_row *inverse_masses, bool thorough) {
    crm_weigh_contacts(problem, inverse_masses);
    const uint32_t most = thorough ? ITERATIONS_FOR_A_BLOW : MOST_ITERATIONS / 4;
    float largest = 0;
    for (uint32_t i = 0; i < most; i++) {
        float change = crm_solve_contacts(problem, (moving_bodies){paths, inverse_masses}, false);
        largest = max_float(largest, change);
        if (crm_has_converged(problem, change, largest)) break;
    }
}
