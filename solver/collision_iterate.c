#include "solver/collision_iterate.h"

#include <string.h>

enum { JOINT_ITERATIONS = 3 };

// An iteration that changes speeds by less than this share of the first one's change ends the solve.
#define CONVERGED 1e-3F
// So does one that changes them by less than this many touching distances a second.
#define NEGLIGIBLE_RATE 5.0F
// Between these ratios of one iteration's change to the last one's, a solve is getting there, but slowly.
#define SLOW 0.6F
#define STALLED 0.9995F

static solver_rows rows_of(collision *problem) {
    return (solver_rows){problem->velocities, problem->motions, problem->inverse_masses, NULL, NULL};
}

static void *batch_of(const collision *problem, uint32_t joint) {
    return (char *)problem->joint_batches + (size_t)joint * crm_joint_kernels_scalar.batch_size;
}

void crm_pass_joints(collision *problem, joint_pass *pass, const substep *timing) {
    for (uint32_t first = 0, end; first < problem->joint_count; first = end) {
        const joint_kind kind = problem->joints[first].joint->kind;
        for (end = first + 1; end < problem->joint_count && problem->joints[end].joint->kind == kind;) end++;
        pass(kind, batch_of(problem, first), end - first, rows_of(problem), timing);
    }
}

static bool is_in_chain(const collision *problem, joint_job job) {
    return (job.joint->features & FEATURE_A_IS_LINK && !is_still(problem->inverse_masses[job.a])) ||
           (job.joint->features & FEATURE_B_IS_LINK && !is_still(problem->inverse_masses[job.b]));
}

// The joints work on copies: the force of a moment is no start for the next step. Nor is that of a sub-step a start for
// a chain that rings: a few iterations would not take back what it did over a far longer time. A calm chain needs its
// forces, since as few would not find them, and it would drop until the next step caught it with a jerk.
void crm_prepare_joints(collision *problem, const substep *timing, bool impact) {
    for (uint32_t i = 0; i < problem->joint_count; i++) {
        joint_job job = problem->joints[i];
        problem->joint_copies[i] = *job.joint;
        job.joint = &problem->joint_copies[i];
        job.joint->features &= ~SPLIT_FEATURES;
        if (problem->is_ringing && is_in_chain(problem, job)) {
            job.joint->force = (vec2){0, 0};
            job.joint->torque = 0;
        }
        crm_joint_kernels_scalar.prepare(problem->joint_copies[i].kind, batch_of(problem, i), &job, rows_of(problem),
                                         timing, impact);
    }
}

// Marks the joints that have just broken. True if any has in this attempt, whose results are then of no use.
static bool note_breaks(collision *problem) {
    if (problem->has_broken) return true;
    for (uint32_t i = 0; i < problem->joint_count; i++) {
        uint32_t *features = &problem->joints[i].joint->features;
        const uint32_t fresh = problem->joint_copies[i].features & ~*features & FEATURE_OVERLOADED;
        problem->has_broken |= fresh != 0;
        *features |= fresh;
    }
    return problem->has_broken;
}

uint64_t crm_stopped_levers(const collision *problem) {
    uint64_t bodies = 0;
    for (uint32_t i = 0; i < problem->joint_count; i++)
        if (crm_is_stopped_lever(batch_of(problem, i)))
            bodies |= UINT64_C(1) << problem->joints[i].a | UINT64_C(1) << problem->joints[i].b;
    return bodies;
}

static float last_pressing_of(const collision_contact *contact) {
    float sum = 0;
    for (uint32_t i = 0; i < contact->point_count; i++)
        if (contact->points[i].active) sum += contact->points[i].last_change;
    return sum;
}

// What the last iteration added to the normal impulses.
static float last_pressing(const collision *problem) {
    float sum = 0;
    for (uint32_t i = 0; i < problem->order_count; i++) sum += last_pressing_of(&problem->contacts[problem->order[i]]);
    return sum;
}

// How many times a change may be repeated, up to `wanted`, before it has used up a margin.
static float within_margin(float wanted, float margin, float change) {
    return margin + wanted * change < 0 ? margin / -change : wanted;
}

// The same for the last changes of all the impulses. Their series holds only until a point lets go or begins to slip.
// Among points that say the same, one impulse drifts up as another drifts down, and past that they would not balance.
static float length_of_leap(const collision *problem, float wanted) {
    for (uint32_t i = 0; i < problem->order_count; i++) {
        const collision_contact *contact = &problem->contacts[problem->order[i]];
        for (const collision_point *point = contact->points; point < contact->points + contact->point_count; point++)
            if (point->active) wanted = within_margin(wanted, point->impulse, point->last_change);
        const float grip = contact->mix.friction * pressure_of(contact);
        if (!(fabsf(contact->tangent_impulse) < grip)) continue;
        const float gripping = contact->mix.friction * last_pressing_of(contact);
        wanted = within_margin(wanted, grip - contact->tangent_impulse, gripping - contact->last_tangent_change);
        wanted = within_margin(wanted, grip + contact->tangent_impulse, gripping + contact->last_tangent_change);
    }
    return wanted;
}

// The impulses of the joints that would take part in a leap, and the velocities, before an iteration. Those of a local
// step take none: they are mending their errors, and a leap would make a jerk of that.
typedef struct joint_memory {
    uint32_t count;
    joint_impulses impulses[COLLISION_JOINTS];
    body_row velocities[COLLISION_BODIES]; // only for several joints
} joint_memory;

static void remember_joints(const collision *problem, joint_memory *kept) {
    kept->count = problem->joint_count;
    for (uint32_t i = 0; i < kept->count; i++)
        kept->impulses[i] = crm_joint_impulses(problem->joints[i].joint->kind, batch_of(problem, i));
    if (kept->count > 1) memcpy(kept->velocities, problem->velocities, problem->body_count * sizeof *kept->velocities);
}

// a^T M b
static float weighted_product(body_row a, body_row b, body_row inverse_mass) {
    return a.linear.x * b.linear.x * inverse_or_zero(inverse_mass.linear.x) +
           a.linear.y * b.linear.y * inverse_or_zero(inverse_mass.linear.y) +
           a.angular * b.angular * inverse_or_zero(inverse_mass.angular);
}

// Joints in a row converge at rates of their own, so a leap at the contacts' rate may overshoot for them, and the next
// by far more. The solution has the least kinetic energy, as seen from any kinematic body that takes part. This is how
// many times the last iteration can be repeated before that energy starts to rise.
static float leap_to_least_energy(const collision *problem, const body_row *before) {
    vec2 carriage = {0, 0};
    for (uint32_t i = 0; i < problem->body_count; i++)
        if (is_still(problem->inverse_masses[i]) && !is_still(before[i])) carriage = before[i].linear;
    float slope = 0;
    float curvature = 0;
    for (uint32_t i = 0; i < problem->body_count; i++) {
        const body_row after = problem->velocities[i];
        const body_row seen = {sub(after.linear, carriage), after.angular, 0};
        const body_row change = {sub(after.linear, before[i].linear), after.angular - before[i].angular, 0};
        slope += weighted_product(seen, change, problem->inverse_masses[i]);
        curvature += weighted_product(change, change, problem->inverse_masses[i]);
    }
    return slope < 0 ? -slope * inverse_or_zero(curvature) : 0;
}

// A leap stands for 1 / (1 - ratio) iterations, and the ratio must hold through them all. Where the changes circle
// slowly, it passes close to 1 at each of their peaks, and a leap from there would throw the bodies.
static bool is_steady(float ratio, float last_ratio) {
    return ratio > SLOW && ratio < STALLED && fabsf(ratio - last_ratio) < (1 - ratio) * min_float(1 - ratio, 0.1F);
}

// A heavy body that presses a light one against something firm gains the same small share of the impulse that it needs
// at each iteration. Once that share is steady, this adds the rest of the series at a stroke (Aitken's extrapolation).
// The ratio is negative where the iterations swing from side to side.
static void leap_ahead(collision *problem, moving_bodies bodies, const joint_memory *earlier, float ratio) {
    float leap = ratio < 0 ? ratio / (1 - ratio) : length_of_leap(problem, ratio / (1 - ratio));
    if (earlier->count > 1) leap = min_float(leap, leap_to_least_energy(problem, earlier->velocities));
    for (uint32_t i = 0; i < problem->order_count; i++)
        crm_repeat_changes(&problem->contacts[problem->order[i]], bodies, leap);
    for (uint32_t i = 0; i < earlier->count; i++)
        crm_repeat_joint_changes(problem->joints[i].joint->kind, batch_of(problem, i), rows_of(problem),
                                 earlier->impulses[i], leap);
}

bool crm_has_converged(const collision *problem, float change, float largest) {
    return change <= max_float(CONVERGED * largest, NEGLIGIBLE_RATE * problem->touch);
}

void crm_save_collision(const collision *problem, collision_state *kept) {
    memcpy(kept->velocities, problem->velocities, problem->body_count * sizeof *kept->velocities);
    memcpy(kept->contacts, problem->contacts, problem->contact_count * sizeof *kept->contacts);
}

void crm_restore_collision(collision *problem, const collision_state *kept) {
    memcpy(problem->velocities, kept->velocities, problem->body_count * sizeof *kept->velocities);
    memcpy(problem->contacts, kept->contacts, problem->contact_count * sizeof *kept->contacts);
}

// How things stood before a leap. Where friction jams or contacts contradict each other, the series has no sum, and a
// leap only throws bodies about. So one that has not brought the end much nearer is taken back.
typedef struct foothold {
    float change;
    collision_state state;
} foothold;

static void fall_back(collision *problem, const substep *timing, const foothold *kept) {
    crm_restore_collision(problem, &kept->state);
    crm_prepare_joints(problem, timing, true);
}

// Contacts that contradict each other undo each other's work, and will do so until one lets go or slips.
static bool is_deadlocked(const collision *problem, float ratio, float last_ratio, float iterations_left) {
    return problem->is_driven && !problem->joint_count &&
           max_float(fabsf(ratio - 1), fabsf(last_ratio - 1)) < 1 - STALLED &&
           length_of_leap(problem, iterations_left) == iterations_left;
}

// A row of joints passes a load along slowly, and may still be giving way when the contacts see no more change. Returns
// whether the pass found them all but met.
static bool settle_joints(collision *problem, joint_pass *pass, const substep *timing, float unsettled_speed) {
    body_row before[COLLISION_BODIES];
    memcpy(before, problem->velocities, problem->body_count * sizeof *before);
    crm_pass_joints(problem, pass, timing);
    for (uint32_t i = 0; i < problem->body_count; i++)
        if (length_squared(sub(problem->velocities[i].linear, before[i].linear)) > square(unsettled_speed))
            return false;
    return true;
}

bool crm_iterate(collision *problem, joint_pass *pass, const substep *timing, iteration_plan plan) {
    const uint32_t most = plan.most;
    moving_bodies bodies = {problem->velocities, problem->inverse_masses};
    uint32_t least = problem->joint_count > 1 ? JOINT_ITERATIONS : 1;
    float largest = 0;
    float change = 0;
    float last_change = 0;
    float last_ratio = 0;
    float earlier_pressing = 0;
    foothold best;
    best.change = INFINITY;
    for (uint32_t i = 1; i <= most; i++) {
        joint_memory earlier;
        earlier.count = 0;
        if (plan.is_impact && last_ratio > SLOW) remember_joints(problem, &earlier);
        // Only the contacts can fail the solve, so the last pass does not ask.
        bool is_settled = true;
        if (plan.unsettled_speed == INFINITY || problem->joint_count < 2 || i == most)
            crm_pass_joints(problem, pass, timing);
        else
            is_settled = settle_joints(problem, pass, timing, plan.unsettled_speed);
        if (plan.is_impact && note_breaks(problem)) return true;
        change = crm_solve_contacts(problem, bodies, true);
        if (best.change == INFINITY) largest = max_float(largest, change);
        if ((i >= least && is_settled && crm_has_converged(problem, change, largest)) || problem->simple) return true;
        float ratio = last_change > 0 ? change / last_change : 0;
        if (is_deadlocked(problem, ratio, last_ratio, (float)(most - i))) break;
        bool steady = is_steady(ratio, last_ratio);
        bool leaps = steady && i + 4 <= most && change < STALLED * best.change;
        const float pressing = ratio > SLOW ? last_pressing(problem) : 0;
        if (leaps) {
            best.change = change;
            crm_save_collision(problem, &best.state);
            leap_ahead(problem, bodies, &earlier, pressing * earlier_pressing < 0 ? -ratio : ratio);
        }
        last_change = leaps ? 0 : change;
        last_ratio = ratio;
        earlier_pressing = pressing;
    }
    if (change > SLOW * best.change) fall_back(problem, timing, &best);
    return false;
}
