#include "viewer/pinball/mechanisms.h"
#include "viewer/pinball/materials.h"

// In kilograms, metres, seconds and radians.
#define FLIPPER_MASS 0.06F
#define FLIPPER_INERTIA 1e-4F // with its shaft, link and core
#define COIL_TORQUE 0.62F
#define COIL_TORQUE_AT_TOP 0.38F
#define COIL_SPEED 55.0F
#define HOLD_TORQUE 0.2F
#define HOLD_LIFT 0.95F // where the end-of-stroke switch opens
#define RETURN_HERTZ 1.85F
#define RETURN_PRELOAD 1.0F

#define PLUNGER_MASS 0.1F
#define PLUNGER_HERTZ 10.3F
#define PLUNGER_PRELOAD (40 * MM)
#define PLUNGER_PULL_SECONDS 0.9F
#define PLUNGER_PULL_FORCE 80.0F

#define FLAP_MASS 0.005F
#define FLAP_RESTITUTION 0.105F // so that plunges from the softest to the hardest rebound across the top lanes
#define FLAP_SWING (110 * DEGREE)

#define SPINNER_MASS 0.008F
#define SPINNER_INERTIA 1e-6F
#define SPINNER_FRICTION 1.2e-5F
#define SPINNER_DAMPING 0.9F
#define SPINNER_ARM (30 * MM) // the ball's speed over the spin that it gives

static carom_body body_at(carom_world *world, vec2 position, float angle) {
    carom_body_def def = carom_body_defaults();
    def.position = position;
    def.angle = angle;
    return carom_body_create(world, &def);
}

static mechanism hinged(carom_world *world, carom_body body, carom_hinge_def def) {
    def.body_b = body;
    def.anchor = carom_body_position(world, body);
    return (mechanism){body, carom_hinge_create(world, &def)};
}

// Flippers

mechanism flipper_build(carom_world *world, int which) {
    carom_body body =
        body_at(world, twin(layout.twin_pivot, which), which == LEFT ? -FLIPPER_DROOP : PI + FLIPPER_DROOP);
    carom_shape_def rubber = made_of(STUFF_FLIPPER_RUBBER, feature_in_row(FEATURE_LEFT_FLIPPER, which));
    carom_shape_create(world, body,
                       carom_tapered_capsule(xy(0, 0), FLIPPER_BASE_RADIUS, xy(FLIPPER_LENGTH, 0), FLIPPER_TIP_RADIUS),
                       &rubber);
    carom_body_set_mass(world, body, FLIPPER_MASS, FLIPPER_INERTIA, xy(0, 0));
    carom_hinge_def hinge = carom_hinge_defaults();
    hinge.limit = which == LEFT ? (carom_limit){true, 0, FLIPPER_STROKE} : (carom_limit){true, -FLIPPER_STROKE, 0};
    return hinged(world, body, hinge);
}

float flipper_lift(const carom_world *world, mechanism flipper) {
    return fabsf(carom_joint_position(world, flipper.joint, CAROM_ANGULAR)) / FLIPPER_STROKE;
}

void flipper_drive(carom_world *world, mechanism flipper, int which, bool energised) {
    float up = -side_of(which);
    carom_motor coil = {energised, up * COIL_SPEED, HOLD_TORQUE};
    carom_spring spring = {true, RETURN_HERTZ, 0, -up * RETURN_PRELOAD};
    if (energised && flipper_lift(world, flipper) < HOLD_LIFT) {
        // The whole stroke takes about a step, so a spring against the motor makes the torque fall along it.
        float stiffness = (COIL_TORQUE - COIL_TORQUE_AT_TOP) / FLIPPER_STROKE;
        coil.max_force = COIL_TORQUE;
        spring = (carom_spring){true, sqrtf(stiffness / FLIPPER_INERTIA) / (2 * PI), 0, 0};
    }
    carom_joint_set_motor(world, flipper.joint, CAROM_ANGULAR, coil);
    carom_joint_set_spring(world, flipper.joint, CAROM_ANGULAR, spring);
}

// The plunger

mechanism plunger_build(carom_world *world) {
    carom_body body = body_at(world, layout.plunger_tip, 0);
    carom_shape_def tip = made_of(STUFF_FELT, FEATURE_WALL);
    carom_shape_create(world, body, carom_box(xy(0, -BALL_RADIUS), 2 * BALL_RADIUS, 2 * BALL_RADIUS), &tip);
    carom_body_set_mass(world, body, PLUNGER_MASS, PLUNGER_MASS * PLUNGER_PULL * PLUNGER_PULL, xy(0, 0));
    carom_slider_def slider = carom_slider_defaults();
    slider.body_b = body;
    slider.anchor = layout.plunger_tip;
    slider.axis = xy(0, 1);
    slider.limit = (carom_limit){true, -PLUNGER_PULL, 0};
    slider.spring = (carom_spring){true, PLUNGER_HERTZ, 0, PLUNGER_PRELOAD};
    return (mechanism){body, carom_slider_create(world, &slider)};
}

float plunger_draw(const carom_world *world, mechanism plunger) {
    return clamp(-carom_joint_position(world, plunger.joint, CAROM_LINEAR) / PLUNGER_PULL, 0, 1);
}

void plunger_drive(carom_world *world, mechanism plunger, bool pulled) {
    carom_motor grip = {pulled, -PLUNGER_PULL / PLUNGER_PULL_SECONDS, PLUNGER_PULL_FORCE};
    carom_joint_set_motor(world, plunger.joint, CAROM_LINEAR, grip);
}

// The flap

mechanism flap_build(carom_world *world) {
    carom_body body = body_at(world, layout.flap.position, layout.flap.angle);
    carom_shape_def steel = made_of(STUFF_STEEL, FEATURE_FLAP);
    steel.restitution = FLAP_RESTITUTION;
    steel.surface.restitution_falloff = 0;
    carom_shape_create(world, body, carom_capsule(xy(0, 0), xy(FLAP_LENGTH, 0), FLAP_RADIUS), &steel);
    carom_body_set_mass(world, body, FLAP_MASS, FLAP_MASS * FLAP_LENGTH * FLAP_LENGTH / 3, xy(0, 0));
    carom_hinge_def hinge = carom_hinge_defaults();
    hinge.limit = (carom_limit){true, 0, FLAP_SWING};
    hinge.spring = (carom_spring){true, 1.5F, 0.3F, -0.1F};
    return hinged(world, body, hinge);
}

// The spinner

mechanism spinner_build(carom_world *world) {
    carom_body body = body_at(world, twin(layout.twin_orbit_lane, LEFT), 0);
    carom_body_set_mass(world, body, SPINNER_MASS, SPINNER_INERTIA, xy(0, 0));
    carom_body_set_damping(world, body, CAROM_ANGULAR, SPINNER_DAMPING);
    carom_hinge_def hinge = carom_hinge_defaults();
    hinge.motor = (carom_motor){true, 0, SPINNER_FRICTION};
    return hinged(world, body, hinge);
}

void spinner_strike(carom_world *world, mechanism spinner, float speed) {
    float gain = speed / SPINNER_ARM - carom_body_angular_velocity(world, spinner.body);
    carom_body_apply_angular_impulse(world, spinner.body, SPINNER_INERTIA * gain);
}
