// The API that is the same for every kind of joint: its life, its bodies, its user data and its switches.
#include "physics/joints/joint_edits.h"

carom_status carom_joint_destroy(carom_world *world, carom_joint joint) {
    IN_DEFAULT_MODE(carom_status, carom_joint_destroy, world, joint);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_joint(&call, "joint", joint);
    if (!call.status) crm_remove_joint(world, index);
    return call.status;
}

bool carom_joint_exists(const carom_world *world, carom_joint joint) {
    return world && handle_index(&world->state.joints, HANDLE_JOINT, joint.id) != NO_INDEX;
}

int32_t carom_body_joints(const carom_world *world, carom_body body, carom_joint *joints, int32_t capacity) {
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    crm_check_buffer(&call, "joints", joints, capacity);
    if (call.status) return 0;
    int32_t count = 0;
    for (uint32_t joint = body_at(world, index)->first_joint; joint != NO_INDEX;
         joint = next_joint_of(world, index, joint)) {
        if (count < capacity) joints[count] = joint_handle(world, joint);
        count++;
    }
    return count;
}

carom_joint_kind carom_joint_kind_of(const carom_world *world, carom_joint joint) {
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_joint(&call, "joint", joint);
    return call.status ? CAROM_HINGE : (carom_joint_kind)joint_at(world, index)->kind;
}

static carom_body body_on_side(api_call call, carom_joint joint, int side) {
    uint32_t index = crm_check_joint(&call, "joint", joint);
    return call.status ? (carom_body){0} : body_handle(call.world, joint_at(call.world, index)->bodies[side]);
}

carom_body carom_joint_body_a(const carom_world *world, carom_joint joint) {
    return body_on_side(READ_CALL(world), joint, 0);
}

carom_body carom_joint_body_b(const carom_world *world, carom_joint joint) {
    return body_on_side(READ_CALL(world), joint, 1);
}

uint64_t carom_joint_user_data(const carom_world *world, carom_joint joint) {
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_joint(&call, "joint", joint);
    return call.status ? 0 : joint_at(world, index)->user_data;
}

carom_status carom_joint_set_user_data(carom_world *world, carom_joint joint, uint64_t user_data) {
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_joint(&call, "joint", joint);
    if (!call.status) edit_joint(world, index)->user_data = user_data;
    return call.status;
}

bool carom_joint_enabled(const carom_world *world, carom_joint joint) {
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_joint(&call, "joint", joint);
    return !call.status && joint_at(world, index)->enabled;
}

carom_status carom_joint_set_enabled(carom_world *world, carom_joint joint, bool enabled) {
    IN_DEFAULT_MODE(carom_status, carom_joint_set_enabled, world, joint, enabled);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_joint(&call, "joint", joint);
    if (call.status) return call.status;
    if (enabled && !joint_at(world, index)->enabled) crm_forget_turns(world, index);
    crm_enable_joint(world, index, enabled);
    return CAROM_OK;
}

bool carom_joint_collide_connected(const carom_world *world, carom_joint joint) {
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_joint(&call, "joint", joint);
    return !call.status && !joint_at(world, index)->excludes;
}

carom_status carom_joint_set_collide_connected(carom_world *world, carom_joint joint, bool collide_connected) {
    IN_DEFAULT_MODE(carom_status, carom_joint_set_collide_connected, world, joint, collide_connected);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_joint(&call, "joint", joint);
    if (call.status || joint_at(world, index)->excludes != collide_connected) return call.status;
    if (joint_at(world, index)->kind == CAROM_EXCLUSION)
        return crm_fail(&call, CAROM_ERROR_ARGUMENT, "joint is an exclusion; disable it to let its bodies collide");
    if (joint_at(world, index)->is_to_world)
        return crm_fail(&call, CAROM_ERROR_ARGUMENT, "joint is to the world, so it has no body_a to pass through");
    return crm_set_joint_excludes(world, index, !collide_connected) ? CAROM_OK : crm_fail_memory(&call);
}
