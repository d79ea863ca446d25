// A world of any engine, with the shorthand that scenes and cases build with. Sizes are full widths.
#pragma once
#include "bench/engine.h"
#include "bench/vector.h"

#define FRAME_RATE 60
#define FRAME_TIME (1.0F / FRAME_RATE)
#define GRAVITY 10.0F

typedef struct rig {
    const engine *engine;
    void *world;
    material material; // of the shapes added from now on; density 1 and friction 0.6 at first
} rig;

// A walled rectangle, which may turn with its body.
typedef struct pen {
    engine_body body;
    carom_vec2 size; // of the interior
} pen;

rig open_rig(const engine *chosen, world_spec spec);
size_t close_rig(rig *bench);
void run_frames(const rig *bench, int32_t count);

form circle_form(carom_vec2 center, float radius);
form capsule_form(carom_vec2 a, carom_vec2 b, float radius);
form box_form(carom_vec2 center, float width, float height);
form loop_form(const carom_vec2 *points, int32_t count);
form ball_form(float radius);
form square_form(float side);

void add_shape(const rig *bench, engine_body body, form shape);
engine_body add_body(const rig *bench, body_spec spec, form shape);
engine_body add_static(const rig *bench, carom_vec2 position, form shape);
engine_body add_dynamic(const rig *bench, carom_vec2 position, form shape);
engine_joint add_hinge(const rig *bench, hinge_spec spec);

// A static box whose top is level with `top`.
engine_body add_floor(const rig *bench, carom_vec2 top, float width, float depth);

// Kinematic if it spins, and static otherwise. The walls are one metre thick.
pen add_pen(const rig *bench, carom_vec2 center, carom_vec2 size, float spin);

// Boxes of 1 m that stand on `base`, the middle of the bottom edge. Returns the top one.
engine_body add_pyramid(const rig *bench, carom_vec2 base, int32_t rows);

carom_vec2 position_of(const rig *bench, engine_body body);
body_state state_of(const rig *bench, engine_body body);
carom_vec2 world_point(const rig *bench, engine_body body, carom_vec2 local);
carom_vec2 local_point(const rig *bench, engine_body body, carom_vec2 point);
float kinetic_energy(const rig *bench, engine_body body);
bool pen_holds(const rig *bench, pen walls, engine_body body);
void set_velocity(const rig *bench, engine_body body, carom_vec2 velocity);
