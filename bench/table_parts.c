#include "bench/table_parts.h"

#define BALL_MASS 0.08F
#define FLIPPER_DENSITY 30.0F // kg/m², which makes 45 g
#define RETURN_SPEED 11.0F    // rad/s: back down in 90 ms
#define RETURN_TORQUE (0.06F * COIL_TORQUE)

engine_body add_pinball(const rig *bench, body_spec spec) {
    rig steel = *bench;
    steel.material.density = BALL_MASS / (HALF_TURN * BALL_RADIUS * BALL_RADIUS);
    spec.spins_fast = true;
    return add_body(&steel, spec, ball_form(BALL_RADIUS));
}

flipper add_flipper(const rig *bench, engine_body table, carom_vec2 pivot, float side) {
    rig plastic = *bench;
    plastic.material.density = FLIPPER_DENSITY;
    const body_spec spec = {.position = pivot, .angle = -side * FLIPPER_DROOP, .spins_fast = true};
    const engine_body body =
        add_body(&plastic, spec, capsule_form(at(0, 0), at(side * FLIPPER_LENGTH, 0), FLIPPER_RADIUS));
    const hinge_spec hinge = {.a = table,
                              .b = body,
                              .anchor = pivot,
                              .lower = fminf(0, side * FLIPPER_STROKE),
                              .upper = fmaxf(0, side * FLIPPER_STROKE),
                              .speed = -side * RETURN_SPEED,
                              .max_torque = RETURN_TORQUE};
    return (flipper){body, add_hinge(bench, hinge), side};
}

void raise_flipper(const rig *bench, flipper bat, float speed) {
    bench->engine->set_motor(bench->world, bat.hinge, bat.side * speed, COIL_TORQUE);
}

void release_flipper(const rig *bench, flipper bat) {
    bench->engine->set_motor(bench->world, bat.hinge, -bat.side * RETURN_SPEED, RETURN_TORQUE);
}
