// Sliding along hollow arcs, which a local step takes as flat.
#include "physics/impacts/huddle.h"
#include "solver/collision_contacts.h"

// The cosine of the widest angle between a normal and the way to an arc's middle, for a contact on its hollow side.
#define HOLLOW_COSINE 0.7F

// An arc is always a pair's first part.
void crm_find_bend(const carom_world *world, const huddle *group, const collision_contact *contact,
                   contact_source *source) {
    const part_pair *pair = &world->state.pairs.items[source->pair];
    const dvec2 middle = pose_point(&group->seats[contact->a].pose, part_at(world, pair->a)->center);
    const vec2 to_middle = difference(middle, group->seats[contact->b].pose.center);
    // On a hollow side the normal points at the arc's middle; at a round end it points elsewhere.
    const float radius = dot(to_middle, contact->normal);
    const float distance = length(to_middle);
    if (radius <= HOLLOW_COSINE * distance || radius <= world->scale.slop) return;
    source->bend = 1 / distance;
    source->inward = scale(to_middle, source->bend);
}

float crm_slide_round_arc(const huddle *group, uint32_t index) {
    const collision_contact *contact = &group->problem.contacts[index];
    const contact_source *source = &group->sources[index];
    const body_row *velocities = group->problem.velocities;
    const vec2 to_b = difference(group->seats[contact->b].pose.center, group->seats[contact->a].pose.center);
    const vec2 to_middle = add_scaled(to_b, source->inward, 1 / source->bend);
    const vec2 relative = sub(velocities[contact->b].linear, velocities[contact->a].linear);
    return dot(relative, turn_right(source->inward)) + velocities[contact->a].angular * dot(to_middle, source->inward);
}

// A body is turned once, however many of its corners touch.
static bool is_first_for(uint32_t body, uint64_t *done) {
    const bool is_first = !(*done >> body & 1U);
    *done |= UINT64_C(1) << body;
    return is_first;
}

static void add_slide(huddle *group, uint32_t index, float speed) {
    const uint32_t body = group->problem.contacts[index].b;
    body_row inverse_mass = group->problem.inverse_masses[body];
    body_row *velocity = &group->problem.velocities[body];
    if (inverse_mass.linear.x > 0 && inverse_mass.linear.y > 0)
        velocity->linear = add_scaled(velocity->linear, turn_right(group->sources[index].inward), speed);
}

// Twice the energy that the solve has cost a body where it met the level more slowly than `grazing_speed`: each impulse
// times its speed of approach. At a seam, a wall may have borne what an arc would.
static float lost_by_grazing(const collision *problem, uint32_t body, const body_row *before, float grazing_speed) {
    float lost = 0;
    for (uint32_t i = 0; i < problem->contact_count; i++) {
        const collision_contact *contact = &problem->contacts[i];
        if ((contact->a != body && contact->b != body) || contact->rank == RANK_BETWEEN_BODIES) continue;
        if (contact->bounced) continue;
        const float closing = -crm_opening_speed(contact, 0, before);
        if (fabsf(closing) < grazing_speed) lost += contact->hit_impulse * closing;
    }
    return lost;
}

// A hollow arc turns a sliding body's velocity without slowing it. The solve only takes away the speed into the
// surface, so the body gets back along its path what that cost it. One that has been stopped dead is owed nothing.
void crm_turn_with_arcs(huddle *group, const body_row *before) {
    const collision *problem = &group->problem;
    uint64_t turned = 0;
    for (uint32_t i = 0; i < problem->contact_count; i++) {
        const uint32_t body = problem->contacts[i].b;
        if (group->sources[i].bend == 0 || !is_first_for(body, &turned)) continue;
        const float slide = crm_slide_round_arc(group, i);
        const float grazing_speed = min_float(group->sources[i].grazing_speed, GRAZING_AN_ARC * fabsf(slide));
        const float owed =
            lost_by_grazing(problem, body, before, grazing_speed) * problem->inverse_masses[body].linear.x;
        add_slide(group, i, copysignf(sqrtf(max_float(square(slide) + owed, 0)), slide) - slide);
    }
}

// Along a chord the forces do a little more or less work than along the tangent that the solve knows.
void crm_lean_into_arcs(huddle *group, const body_row *first, float h) {
    collision *problem = &group->problem;
    uint64_t leant = 0;
    for (uint32_t i = 0; i < problem->contact_count; i++) {
        const collision_contact *contact = &problem->contacts[i];
        const contact_source *source = &group->sources[i];
        if (source->bend == 0 || !contact->leaning || !is_first_for(contact->b, &leant)) continue;
        const float gained = dot(sub(problem->velocities[contact->b].linear, first[contact->b].linear), source->inward);
        add_slide(group, i, gained * crm_slide_round_arc(group, i) * source->bend * h / 2);
    }
}

// The main solve knows nothing of the force that turns a body. Here it comes as a graze at the start of each local
// step.
void crm_note_arc_forces(const step *now, const huddle *group, float h) {
    for (uint32_t i = 0; i < group->problem.contact_count; i++) {
        const collision_contact *contact = &group->problem.contacts[i];
        const contact_source *source = &group->sources[i];
        if (source->bend == 0 || !contact->leaning || contact->hit_speed > source->grazing_speed) continue;
        contact_constraint *kept = &now->world->state.contacts.items[source->pair];
        const uint32_t count = now->world->state.pairs.items[source->pair].point_count;
        // Any more than stops the body itself is another's blow, which the next step would repeat as it warm-starts.
        const float lightness = lightness_of(group->problem.inverse_masses[contact->b]);
        const float graze = contact->hit_impulse * lightness > contact->hit_speed ? contact->hit_speed / lightness
                                                                                  : contact->hit_impulse;
        const float force = min_float((graze + pressure_of(contact)) / h, MOST_KEPT_FORCE);
        for (uint32_t point = 0; point < count; point++) kept->points[point].normal_force = force / (float)count;
    }
}
