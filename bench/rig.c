#include "bench/rig.h"

rig open_rig(const engine *chosen, world_spec spec) {
    if (spec.length_unit == 0) spec.length_unit = 1;
    if (spec.thread_count == 0) spec.thread_count = 1;
    return (rig){chosen, chosen->open(&spec), {.density = 1, .friction = 0.6F}};
}

size_t close_rig(rig *bench) {
    const size_t peak_bytes = bench->engine->close(bench->world);
    bench->world = NULL;
    return peak_bytes;
}

void run_frames(const rig *bench, int32_t count) {
    for (int32_t i = 0; i < count; i++) bench->engine->step(bench->world, FRAME_TIME);
}

form circle_form(carom_vec2 center, float radius) { return (form){.kind = CIRCLE_FORM, .a = center, .radius = radius}; }

form capsule_form(carom_vec2 a, carom_vec2 b, float radius) {
    return (form){.kind = CAPSULE_FORM, .a = a, .b = b, .radius = radius};
}

form box_form(carom_vec2 center, float width, float height) {
    return (form){.kind = BOX_FORM, .a = center, .b = {width, height}};
}

form loop_form(const carom_vec2 *points, int32_t count) {
    return (form){.kind = LOOP_FORM, .points = points, .count = count};
}

form ball_form(float radius) { return circle_form(at(0, 0), radius); }
form square_form(float side) { return box_form(at(0, 0), side, side); }

void add_shape(const rig *bench, engine_body body, form shape) {
    bench->engine->add_shape(bench->world, body, &shape, &bench->material);
}

engine_body add_body(const rig *bench, body_spec spec, form shape) {
    const engine_body body = bench->engine->add_body(bench->world, &spec);
    add_shape(bench, body, shape);
    return body;
}

engine_body add_static(const rig *bench, carom_vec2 position, form shape) {
    return add_body(bench, (body_spec){.kind = STATIC_BODY, .position = position}, shape);
}

engine_body add_dynamic(const rig *bench, carom_vec2 position, form shape) {
    return add_body(bench, (body_spec){.position = position}, shape);
}

engine_joint add_hinge(const rig *bench, hinge_spec spec) { return bench->engine->add_hinge(bench->world, &spec); }

engine_body add_floor(const rig *bench, carom_vec2 top, float width, float depth) {
    return add_static(bench, top, box_form(at(0, -depth / 2), width, depth));
}

pen add_pen(const rig *bench, carom_vec2 center, carom_vec2 size, float spin) {
    const body_spec spec = {.kind = spin == 0 ? STATIC_BODY : KINEMATIC_BODY, .position = center, .spin = spin};
    const carom_vec2 reach = {(size.x + 1) / 2, (size.y + 1) / 2};
    const engine_body body = add_body(bench, spec, box_form(at(0, -reach.y), size.x + 2, 1));
    add_shape(bench, body, box_form(at(0, reach.y), size.x + 2, 1));
    add_shape(bench, body, box_form(at(-reach.x, 0), 1, size.y + 2));
    add_shape(bench, body, box_form(at(reach.x, 0), 1, size.y + 2));
    return (pen){body, size};
}

engine_body add_pyramid(const rig *bench, carom_vec2 base, int32_t rows) {
    engine_body last = {0};
    for (int32_t row = 0; row < rows; row++) {
        const int32_t width = rows - row;
        for (int32_t i = 0; i < width; i++) {
            const carom_vec2 offset = {(float)i - (float)(width - 1) / 2, (float)row + 0.5F};
            last = add_dynamic(bench, plus(base, offset), square_form(1));
        }
    }
    return last;
}

carom_vec2 position_of(const rig *bench, engine_body body) { return bench->engine->position(bench->world, body); }
body_state state_of(const rig *bench, engine_body body) { return bench->engine->inspect(bench->world, body); }

carom_vec2 world_point(const rig *bench, engine_body body, carom_vec2 local) {
    const body_state state = state_of(bench, body);
    return plus(state.position, turned(local, state.angle));
}

carom_vec2 local_point(const rig *bench, engine_body body, carom_vec2 point) {
    const body_state state = state_of(bench, body);
    return turned(minus(point, state.position), -state.angle);
}

float kinetic_energy(const rig *bench, engine_body body) {
    const body_state state = state_of(bench, body);
    const float speed = magnitude(state.velocity);
    return (state.mass * speed * speed + state.inertia * state.spin * state.spin) / 2;
}

bool pen_holds(const rig *bench, pen walls, engine_body body) {
    const carom_vec2 local = local_point(bench, walls.body, position_of(bench, body));
    // A body pressed into a wall is not lost until it is out on the far side.
    return fabsf(local.x) < walls.size.x / 2 + 1 && fabsf(local.y) < walls.size.y / 2 + 1;
}

void set_velocity(const rig *bench, engine_body body, carom_vec2 velocity) {
    bench->engine->set_velocity(bench->world, body, velocity);
}
