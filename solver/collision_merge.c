#include "solver/collision_merge.h"

#include <string.h>

// In touching distances: how far apart the planes of two contacts may be and still be one.
#define PLANE_THICKNESS 10.0F

static bool touches(const collision *problem, const collision_contact *contact) {
    for (uint32_t i = 0; i < contact->point_count; i++)
        if (contact->points[i].separation <= problem->touch) return true;
    return false;
}

static bool is_level(const collision *problem, uint32_t body) {
    return is_still(problem->inverse_masses[body]) && is_still(problem->velocities[body]);
}

static bool act_as_one(const collision *problem, uint32_t a, uint32_t b) {
    return a == b || (is_level(problem, a) && is_level(problem, b));
}

static bool is_reversed(const collision_contact *contact, const collision_contact *other) {
    return dot(contact->normal, other->normal) < 0;
}

static bool same_material(const collision_contact *a, const collision_contact *b) {
    return a->mix.friction == b->mix.friction && a->mix.restitution == b->mix.restitution &&
           a->mix.restitution_falloff == b->mix.restitution_falloff && a->mix.conveyor_speed == b->mix.conveyor_speed &&
           a->mix.kick_speed == b->mix.kick_speed && a->mix.kick_threshold == b->mix.kick_threshold &&
           a->rolling_arm == b->rolling_arm;
}

bool crm_are_alike(const collision *problem, const collision_contact *contact, const collision_contact *other) {
    const bool reversed = is_reversed(contact, other);
    return act_as_one(problem, contact->a, reversed ? other->b : other->a) &&
           act_as_one(problem, contact->b, reversed ? other->a : other->b) && touches(problem, contact) &&
           touches(problem, other) && same_material(contact, other);
}

static bool touches_throughout(const collision *problem, const collision_contact *contact) {
    return max_float(contact->points[0].separation, contact->points[contact->point_count - 1].separation) <=
           problem->touch;
}

// The arm of a tangent is how far the plane is from a body's centre.
bool crm_lie_in_one_plane(const collision *problem, const collision_contact *contact, const collision_contact *other) {
    const bool of_a = !is_level(problem, contact->a);
    const float ours = of_a ? contact->tangent_arm_a : contact->tangent_arm_b;
    const float theirs = is_reversed(contact, other) ? -(of_a ? other->tangent_arm_b : other->tangent_arm_a)
                                                     : (of_a ? other->tangent_arm_a : other->tangent_arm_b);
    return fabsf(ours - theirs) <= PLANE_THICKNESS * problem->touch && touches_throughout(problem, contact) &&
           touches_throughout(problem, other);
}

void crm_absorb_contact(const collision *problem, collision_contact *contact, const collision_contact *other) {
    const bool along_a = !is_level(problem, contact->a);
    collision_point ends[2] = {contact->points[0], contact->points[0]};
    float low = INFINITY;
    float high = -INFINITY;
    for (uint32_t i = 0; i < contact->point_count + other->point_count; i++) {
        const bool is_own = i < contact->point_count;
        collision_point point = is_own ? contact->points[i] : other->points[i - contact->point_count];
        if (point.separation > problem->touch) continue;
        if (!is_own && is_reversed(contact, other))
            point = (collision_point){.arm_a = -point.arm_b, .arm_b = -point.arm_a, .separation = point.separation};
        const float place = along_a ? point.arm_a : point.arm_b;
        if (place < low) ends[0] = point;
        if (place > high) ends[1] = point;
        low = min_float(low, place);
        high = max_float(high, place);
    }
    memcpy(contact->points, ends, sizeof ends);
    contact->point_count = high - low > problem->touch ? 2 : 1;
}

static bool may_merge(const collision *problem, const collision_contact *contact, const collision_contact *other) {
    return are_parallel(contact, other, PARALLEL) && crm_are_alike(problem, contact, other);
}

bool crm_merge_contacts(collision *problem, contact_merger *merger) {
    collision_contact *contacts = problem->contacts;
    merger->count = problem->contact_count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < merger->count; i++) {
        uint32_t leader = 0;
        while (leader < kept && !may_merge(problem, &contacts[leader], &contacts[i])) leader++;
        merger->leaders[i] = (uint8_t)leader;
        if (leader == kept) {
            if (kept++ < i) contacts[leader] = contacts[i];
            continue;
        }
        if (kept == i) memcpy(merger->originals, contacts, merger->count * sizeof *contacts);
        crm_absorb_contact(problem, &contacts[leader], &contacts[i]);
    }
    problem->contact_count = kept;
    return kept < merger->count;
}

void crm_unmerge_contacts(collision *problem, const contact_merger *merger) {
    uint8_t untold[COLLISION_CONTACTS] = {0};
    for (uint32_t i = 0; i < merger->count; i++) untold[merger->leaders[i]]++;
    // No leader comes after its followers.
    for (uint32_t i = merger->count; i-- > 0;) {
        collision_contact *leader = &problem->contacts[merger->leaders[i]];
        collision_contact restored = merger->originals[i];
        // A face hits all that it lands on, and a point only one thing.
        const float others = (float)--untold[merger->leaders[i]];
        restored.hit_impulse = leader->point_count == 2 || others == 0 ? leader->hit_impulse / (others + 1) : 0;
        leader->hit_impulse -= restored.hit_impulse;
        restored.hit_speed = leader->hit_speed;
        restored.bounced = leader->bounced;
        for (collision_point *point = restored.points; point < restored.points + restored.point_count; point++)
            point->active = point->separation <= problem->touch;
        problem->contacts[i] = restored;
    }
    problem->contact_count = merger->count;
    problem->simple = false;
}
