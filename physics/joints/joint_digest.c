// The joints' part of the state hash.
#include "base/digest.h"
#include "physics/joints/joints.h"

static uint64_t digest_axis(uint64_t digest, const axis_settings *axis) {
    const float values[] = {axis->limit.enabled,  axis->limit.lower,  axis->limit.upper,
                            axis->motor.enabled,  axis->motor.speed,  axis->motor.max_force,
                            axis->spring.enabled, axis->spring.hertz, axis->spring.damping_ratio,
                            axis->spring.target};
    return digest_floats(digest, values, COUNT_OF(values));
}

static uint64_t digest_record(uint64_t digest, const joint_record *record) {
    digest = digest_bits(digest, (uint64_t)record->bodies[0] << 32 | record->bodies[1]);
    digest = digest_bits(digest, (uint64_t)record->kind << 3 | (uint64_t)record->is_to_world << 2 |
                                     (uint64_t)record->enabled << 1 | record->excludes);
    digest = digest_number(digest_bits(digest, record->reposed_for), record->forgotten_angle);
    digest = digest_floats(digest, record->frame_angles, 2);
    return digest_axis(digest_axis(digest, &record->axes[0]), &record->axes[1]);
}

// Leaves out what is compiled from the record.
static uint64_t digest_constraint(uint64_t digest, const joint_constraint *joint) {
    const float values[] = {joint->torque, joint->ratio, joint->break_force, joint->break_torque};
    digest = digest_floats(digest, values, COUNT_OF(values));
    digest = digest_vec2(digest_vec2(digest, joint->anchor_a), joint->anchor_b);
    digest = digest_vec2(digest_vec2(digest, joint->force), joint->vector);
    if (joint->features & FEATURE_RATCHET)
        digest =
            digest_vec2(digest_number(digest, joint->ratchet.pawl), (vec2){joint->ratchet.pitch, joint->ratchet.sense});
    for (int side = 0; joint->kind == JOINT_PULLEY && side < 2; side++)
        digest = digest_number(digest_number(digest, joint->pulleys[side].x), joint->pulleys[side].y);
    return digest_number(digest, joint->reference_angle);
}

uint64_t crm_digest_joints(const carom_world *world, uint64_t digest) {
    for (uint32_t row = 0; row < world->state.joint_links.count; row++) {
        digest = digest_record(digest, joint_at(world, world->state.joint_links.items[row].joint));
        digest = digest_constraint(digest, &world->state.joint_constraints.items[row]);
    }
    return digest;
}
