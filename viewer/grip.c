#include "viewer/grip.h"
#include <carom/carom.h>
#include <stdlib.h>

// The user data that marks our joints.
#define GRIP_MARK 0x6772697067726970U
// Views a second squared: enough to whip a body across the screen, or to lift a heap with it.
#define GRIP_ACCELERATION 60.0F

enum { MOST_PICKED = 16 };

carom_body grip_pick(const carom_world *world, vec2 point, float slack) {
    carom_shape shapes[MOST_PICKED];
    int32_t count = carom_world_overlap_point(world, point, NULL, shapes, MOST_PICKED);
    for (int32_t i = 0; i < count && i < MOST_PICKED; i++) {
        carom_body body = carom_shape_body(world, shapes[i]);
        if (carom_body_type_of(world, body) == CAROM_DYNAMIC) return body;
    }
    carom_proximity nearest;
    carom_world_nearest(world, point, slack, NULL, &nearest);
    return nearest.body;
}

bool grip_take(grip *hand, const carom_world *world, carom_body body, vec2 point) {
    if (!carom_body_exists(world, body) || carom_body_type_of(world, body) != CAROM_DYNAMIC) return false;
    *hand = (grip){body, carom_body_local_point(world, body, point), point, {0}, true};
    return true;
}

void grip_release(grip *hand) { *hand = (grip){.used = hand->used}; }

// Returns whether the grip's own joint is there. A handle alone cannot tell: after a restore the world issues it again.
static bool destroy_strays(const grip *hand, carom_world *world) {
    carom_body ground = carom_world_ground(world);
    int32_t count = carom_body_joints(world, ground, NULL, 0);
    carom_joint *joints = count ? calloc((size_t)count, sizeof *joints) : NULL;
    if (!joints) return false;
    carom_body_joints(world, ground, joints, count);
    bool found = false;
    for (int32_t i = 0; i < count; i++) {
        if (carom_joint_user_data(world, joints[i]) != GRIP_MARK) continue;
        if (joints[i].id == hand->joint.id && carom_joint_body_b(world, joints[i]).id == hand->body.id)
            found = true;
        else
            carom_joint_destroy(world, joints[i]);
    }
    free(joints);
    return found;
}

static carom_joint create_drive(const grip *hand, carom_world *world, float reach) {
    carom_drive_def def = carom_drive_defaults();
    def.body_b = hand->body;
    def.anchor = carom_body_world_point(world, hand->body, hand->local_point);
    def.linear_spring = (carom_spring){.enabled = true, .hertz = 8, .damping_ratio = 0.9F};
    def.drive.max_force = carom_body_mass(world, hand->body) * GRIP_ACCELERATION * reach;
    // A little friction against turning, so that a body held by a corner settles.
    def.drive.max_torque = 10 * carom_body_inertia(world, hand->body);
    def.user_data = GRIP_MARK;
    return carom_drive_create(world, &def);
}

void grip_apply(grip *hand, carom_world *world, float reach) {
    if (!hand->used) return;
    if (!carom_body_exists(world, hand->body) || !carom_body_enabled(world, hand->body)) grip_release(hand);
    bool jointed = destroy_strays(hand, world);
    if (!hand->body.id) return;
    if (!jointed) hand->joint = create_drive(hand, world, reach);
    carom_joint_set_target(world, hand->joint, (carom_pose){hand->target, 0});
}
