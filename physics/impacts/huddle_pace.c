// How long a huddle's next local step may be.
#include "narrowphase/arc.h"
#include "physics/impacts/huddle.h"
#include "physics/impacts/impact_rules.h"
#include "physics/impacts/landslide.h"
#include "physics/islands/islands.h"

// As FREE_TURN, for a normal on a driven body such as a flipper, and one along a hollow arc.
#define DRIVEN_TURN 0.015F
#define ARC_TURN 0.08F
// Toward the end of an arc a local step goes this share of what is left, down to so many radians.
#define SHORT_OF_THE_END 0.9F
#define LAST_ARC_TURN 0.01F
// Radians by which a driven body that is spinning up may stray from the steady spin of its leg.
#define DRIVEN_STRAY 0.0002F
// Seconds.
#define LONGEST_LOCAL_STEP (1.0F / 60)
// A local step may be longer than is called for by this share, to spare another.
#define STRETCH 0.01F

// Such a joint is solved exactly, however heavy its load, and so needs no more local steps for that.
static bool has_one_rigid_joint(const huddle *group) {
    const uint32_t springs = FEATURE_SPRING | FEATURE_SPRING << LINEAR_FEATURE_SHIFT;
    return group->problem.joint_count == 1 && !(group->problem.joints[0].joint->features & springs);
}

// The most stiffness that the joints call for. The island's may be far higher, as when a car runs over a pebble, but
// contacts are rigid in a local step of any length.
static float stiffness_for_joints(const step *now, const huddle *group) {
    const collision *problem = &group->problem;
    if (!problem->joint_count || has_one_rigid_joint(group)) return 1;
    float load = 0;
    for (const joint_job *job = problem->joints; job < problem->joints + problem->joint_count; job++) {
        // What hangs is stiffened for the peaks of its swing, which the force of a moment does not tell.
        if (group->seats[job->a].role == ROLE_FIXED || group->seats[job->b].role == ROLE_FIXED) return INFINITY;
        const float lightness =
            lightness_of(problem->inverse_masses[job->a]) + lightness_of(problem->inverse_masses[job->b]);
        load = max_float(load, length(job->joint->force) * lightness);
    }
    return sqrtf(max_float(crm_stress_of_joint(now->world, load), 1));
}

// Local steps a second that a member calls for.
static float member_rate(const step *now, const huddle *group, uint32_t index, float most_stiffness) {
    const actor *subject = actor_in(now, &group->seats[index]);
    float spin = fabsf(group->problem.velocities[index].angular);
    float reach = group->problem.inverse_masses[index].spare;
    bool is_round = reach == 0;
    if (!group->problem.joint_count || !body_has_joint(now->world, group->seats[index].body))
        return is_round ? 0 : spin / FREE_TURN;
    const uint32_t level = now->world->state.movers.items[subject->row].level;
    float rate = (float)crm_substep_count(1, min_float(stiffness_of(level), most_stiffness));
    if (is_round) return rate;
    // A motor may spin it up within the local step. Before its first, only the main solve's result hints at that.
    float spin_up = fabsf(subject->acceleration.angular);
    if (!subject->rerouted)
        spin_up = max_float(spin_up, 8 * fabsf(subject->leg.spin - subject->velocity.angular) / now->dt);
    // While it touches nothing, its centre need only keep to its arc within the touching distance.
    float turn = group->touches->count
                     ? DRIVEN_TURN
                     : clamp_float(sqrtf(8 * now->world->scale.touch / reach), DRIVEN_TURN, FREE_TURN);
    return max_float(rate, spin / turn + sqrtf(spin_up / (8 * DRIVEN_STRAY)));
}

// A body leaves an arc along its last chord, so the chords shorten toward the end that it is making for.
static float arc_turn(const step *now, const huddle *group, uint32_t index) {
    const contact_source *source = &group->sources[index];
    const piece shape = piece_of(now->world, part_at(now->world, now->world->state.pairs.items[source->pair].a));
    const arc curve = arc_of(&shape);
    const rotation turned = group->seats[group->problem.contacts[index].a].pose.rotation;
    const vec2 spoke = unrotate(turned, negate(source->inward));
    const vec2 end = arc_end_direction(&curve, crm_slide_round_arc(group, index) > 0);
    return arc_is_ring(&curve) ? ARC_TURN
                               : clamp_float(SHORT_OF_THE_END * length(sub(end, spoke)), LAST_ARC_TURN, ARC_TURN);
}

// The same for a contact. On a driven body the lever arm changes as the contact slides, as well as the normal as it
// turns.
static float contact_rate(const step *now, const huddle *group, uint32_t index) {
    const collision *problem = &group->problem;
    const collision_contact *contact = &problem->contacts[index];
    const float bend = group->sources[index].bend;
    float rate = bend > 0 ? fabsf(crm_slide_round_arc(group, index)) * bend / arc_turn(now, group, index) : 0;
    float reach = problem->inverse_masses[contact->a].spare;
    if (!problem->joint_count || reach == 0 || contact->rank != RANK_BETWEEN_BODIES ||
        !body_has_joint(now->world, group->seats[contact->a].body))
        return rate;
    const float slide = fabsf(slide_of(problem, contact));
    return max_float(rate, (fabsf(problem->velocities[contact->a].angular) + slide / reach) / DRIVEN_TURN);
}

float crm_local_step_length(const step *now, const huddle *group) {
    const collision *problem = &group->problem;
    float remaining = now->dt - group->time;
    if (actor_in(now, &group->seats[0])->crowded && !problem->joint_count) return remaining;
    const float most_stiffness = stiffness_for_joints(now, group);
    float rate = 1 / LONGEST_LOCAL_STEP;
    for (uint32_t i = 0; i < problem->body_count; i++) {
        if (group->seats[i].role == ROLE_MEMBER) rate = max_float(rate, member_rate(now, group, i, most_stiffness));
        if (group->seats[i].role == ROLE_FIXED)
            rate = max_float(rate, fabsf(problem->velocities[i].angular) / DRIVEN_TURN);
    }
    for (uint32_t i = 0; i < problem->contact_count; i++) rate = max_float(rate, contact_rate(now, group, i));
    // What will be a crowd in the next step gets no more care in this one.
    rate = min_float(rate, crm_is_caught_in_landslide(now, group) ? SUBSTEP_HERTZ : MOST_LOCAL_STEPS / now->dt);
    return remaining / max_float(ceilf(remaining * rate - STRETCH), 1);
}
