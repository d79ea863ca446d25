#include "tests/physics/joint_rig.h"

static void fail_on_error(void *context, carom_status status, const char *message) {
    (void)context;
    ck_abort_msg("error %d: %s", (int)status, message);
}

carom_world_def joint_world_def(float gravity) {
    carom_world_def def = carom_world_defaults();
    def.gravity = (vec2){0, -gravity};
    def.allow_sleep = false;
    def.on_error = fail_on_error;
    return def;
}

carom_world *joint_world(float gravity) {
    carom_world_def def = joint_world_def(gravity);
    return carom_world_create(&def);
}

void run_frames(carom_world *world, int frames) {
    for (int i = 0; i < frames; i++) carom_world_step(world, FRAME);
}

static carom_body add_body_at(carom_world *world, vec2 position) {
    carom_body_def def = carom_body_defaults();
    def.position = position;
    return carom_body_create(world, &def);
}

carom_body add_mass(carom_world *world, vec2 position, float mass, float inertia) {
    carom_body body = add_body_at(world, position);
    carom_body_set_mass(world, body, mass, inertia, (vec2){0, 0});
    return body;
}

carom_body add_crate(carom_world *world, vec2 position) {
    carom_body body = add_body_at(world, position);
    carom_shape_create(world, body, carom_box((vec2){0, 0}, 1, 1), NULL);
    return body;
}

// Makes a joint from its defaults, after the statement given has edited `def`.
#define RETURN_JOINT(name, ...)                                                                                        \
    do {                                                                                                               \
        carom_##name##_def def = carom_##name##_defaults();                                                            \
        def.body_a = a;                                                                                                \
        def.body_b = b;                                                                                                \
        __VA_ARGS__;                                                                                                   \
        return carom_##name##_create(world, &def);                                                                     \
    } while (0)

carom_joint add_joint(carom_world *world, carom_joint_kind kind, carom_body a, carom_body b) {
    vec2 at_b = carom_body_position(world, b);
    vec2 above = {0, 2};
    vec2 at_a = a.id ? carom_body_position(world, a) : add(at_b, above);
    vec2 between = lerp(at_a, at_b, 0.5F);
    switch (kind) {
    case CAROM_HINGE: return add_hinge(world, a, b, between);
    case CAROM_DISTANCE: RETURN_JOINT(distance, def.anchor_a = at_a, def.anchor_b = at_b);
    case CAROM_SLIDER: RETURN_JOINT(slider, def.anchor = between);
    case CAROM_WHEEL: RETURN_JOINT(wheel, def.anchor = at_b);
    case CAROM_WELD: return add_weld(world, a, b, between);
    case CAROM_DRIVE: RETURN_JOINT(drive, def.anchor = between, def.drive.max_force = def.drive.max_torque = 100);
    case CAROM_GEAR: RETURN_JOINT(gear, def.ratio = -2);
    case CAROM_RATCHET: RETURN_JOINT(ratchet, def.pitch = 0.25F);
    case CAROM_PULLEY:
        RETURN_JOINT(pulley, def.anchor_a = at_a, def.anchor_b = at_b, def.pulley_a = add(at_a, above),
                     def.pulley_b = add(at_b, above));
    default: RETURN_JOINT(exclusion, (void)0);
    }
}

float mechanical_energy(const carom_world *world, carom_body body) {
    vec2 center = carom_body_world_point(world, body, carom_body_local_center(world, body));
    return carom_body_kinetic_energy(world, body) -
           carom_body_mass(world, body) * dot(carom_world_gravity(world), center);
}

float linear_position(const carom_world *world, carom_joint joint) {
    return carom_joint_position(world, joint, CAROM_LINEAR);
}

float angular_position(const carom_world *world, carom_joint joint) {
    return carom_joint_position(world, joint, CAROM_ANGULAR);
}
