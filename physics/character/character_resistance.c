#include "physics/character/character_resistance.h"

#include "physics/joints/joints.h"
#include "physics/pairs/pair_walks.h"

// A cosine. Two faces that are within 6 degrees of square to a push stay together under it.
#define SQUARE_ON 0.995F

typedef struct flat_search {
    const carom_world *world;
    vec2 way;
    float most; // a sum would depend on the order of the pairs
} flat_search;

static void note_resistance(void *context, uint32_t index, uint32_t other) {
    flat_search *found = context;
    const carom_world *world = found->world;
    const part_pair *pair = &world->state.pairs.items[index];
    if (!(pair->flags & PAIR_SOLID) || pair->point_count < 2 || !row_is_dynamic(world, part_at(world, other)->row))
        return;
    const contact_constraint *contact = &world->state.contacts.items[index];
    const vec2 outward = pair->b == other ? contact->normal : negate(contact->normal);
    if (dot(outward, found->way) > SQUARE_ON) found->most = max_float(found->most, contact_force(contact));
}

// Their share is borne at their anchors. Anywhere else it would turn a lever, and grow with the hinge's answer to that.
static resistance resistance_of_joints(const carom_world *world, uint32_t body, vec2 way) {
    const body_pose pose = pose_of(world, body);
    float net = 0, holding = 0, moment = 0;
    for (uint32_t joint = body_at(world, body)->first_joint; joint != NO_INDEX;
         joint = next_joint_of(world, body, joint)) {
        if (!joint_is_active(world, joint)) continue;
        const joint_constraint *held = constraint_of(world, joint);
        const bool is_b = side_of(world, joint, body);
        const float against = is_b ? -dot(held->force, way) : dot(held->force, way);
        const bool is_line = held->kind == JOINT_DISTANCE || held->kind == JOINT_PULLEY;
        if (is_line && against > 0 && against < SQUARE_ON * length(held->force)) continue;
        net += against;
        if (against <= 0) continue;
        holding += against;
        moment +=
            against * cross(difference(pose_point(&pose, is_b ? held->anchor_b : held->anchor_a), pose.center), way);
    }
    return net > 0 ? (resistance){net, moment / holding} : (resistance){0, 0};
}

resistance crm_resistance_beyond(const carom_world *world, uint32_t body, vec2 way) {
    flat_search found = {world, way, 0};
    crm_visit_pairs_in(world, parts_of_body(body), note_resistance, &found);
    const resistance joints = resistance_of_joints(world, body, way);
    const float force = found.most + joints.force;
    return (resistance){force, force > 0 ? joints.arm * (joints.force / force) : 0};
}
