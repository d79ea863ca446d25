#include "physics/character/character_resistance.h"

#include "physics/joints/joints.h"
#include "physics/pairs/pair_walks.h"

// A cosine. Two faces that are within 6 degrees of square to a push stay together under it.
#define SQUARE_ON 0.995F

typedef struct resistance {
    const carom_world *world;
    vec2 way;
    float most; // a sum would depend on the order of the pairs
} resistance;

static void note_resistance(void *context, uint32_t index, uint32_t other) {
    resistance *found = context;
    const carom_world *world = found->world;
    const part_pair *pair = &world->state.pairs.items[index];
    if (!(pair->flags & PAIR_SOLID) || pair->point_count < 2 || !row_is_dynamic(world, part_at(world, other)->row))
        return;
    const contact_constraint *contact = &world->state.contacts.items[index];
    const vec2 outward = pair->b == other ? contact->normal : negate(contact->normal);
    if (dot(outward, found->way) > SQUARE_ON) found->most = max_float(found->most, contact_force(contact));
}

static float resistance_of_joints(const carom_world *world, uint32_t body, vec2 way) {
    float sum = 0;
    for (uint32_t joint = body_at(world, body)->first_joint; joint != NO_INDEX;
         joint = next_joint_of(world, body, joint)) {
        if (!joint_is_active(world, joint)) continue;
        const float on_b = dot(world->state.joint_constraints.items[joint_at(world, joint)->row].force, way);
        sum += side_of(world, joint, body) ? -on_b : on_b;
    }
    return sum;
}

float crm_resistance_beyond(const carom_world *world, uint32_t body, vec2 way) {
    resistance found = {world, way, 0};
    crm_visit_pairs_in(world, parts_of_body(body), note_resistance, &found);
    return found.most + max_float(resistance_of_joints(world, body, way), 0);
}
