// Stacks and chains that must bear their load.
#include "bench/cases/list.h"

// Returns the top box. Each is set aside by up to `offset`.
static engine_body stack_boxes(const rig *bench, dice *source, int32_t count, float size, float offset) {
    engine_body top = {0};
    for (int32_t i = 0; i < count; i++) {
        top = add_dynamic(bench, at(roll(source, -offset, offset), size * ((float)i + 0.5F)), square_form(size));
    }
    return top;
}

static float drift_after(const rig *bench, engine_body body, int32_t seconds) {
    const carom_vec2 start = position_of(bench, body);
    run_frames(bench, seconds * FRAME_RATE);
    return distance_between(position_of(bench, body), start);
}

// In hundredths of a box.
static float column_drift(const engine *tested, dice *source, float size) {
    rig bench = open_rig(tested, (world_spec){.gravity = {0, -GRAVITY * size}, .length_unit = size});
    add_floor(&bench, at(roll(source, -5, 5) * size, 0), 60 * size, 2 * size);
    return finish(&bench, 100 * drift_after(&bench, stack_boxes(&bench, source, 10, size, 0), 60) / size);
}

float try_column(const engine *tested, dice *source) { return column_drift(tested, source, 1); }

float try_scale(const engine *tested, dice *source) {
    return column_drift(tested, source, expf(roll(source, logf(0.05F), logf(100))));
}

float try_tower(const engine *tested, dice *source) {
    rig bench = open_earth(tested);
    add_floor(&bench, at(0, 0), 200, 2);
    return finish(&bench, 100 * drift_after(&bench, stack_boxes(&bench, source, 20, 1, 0.01F), 30));
}

float try_support(const engine *tested, dice *source) {
    rig bench = open_rig(tested, (world_spec){.gravity = {0, -GRAVITY}, .sleeping = true});
    const engine_body ground = add_floor(&bench, at(0, 0), 20, 2);
    const int32_t count = 1 + roll_below(source, 5);
    // The stack springs apart a little once it is free, so it is its centre of mass that must fall freely.
    engine_body boxes[5];
    for (int32_t i = 0; i < count; i++) boxes[i] = add_dynamic(&bench, at(0, (float)i + 0.5F), square_form(1));
    run_frames(&bench, 5 * FRAME_RATE);
    tested->remove_body(bench.world, ground);
    run_frames(&bench, 1);
    float fall_speed = 0;
    for (int32_t i = 0; i < count; i++) fall_speed -= state_of(&bench, boxes[i]).velocity.y / (float)count;
    return finish(&bench, percent_off(fall_speed, GRAVITY * FRAME_TIME));
}

float try_heavy(const engine *tested, dice *source) {
    rig bench = open_earth(tested);
    add_floor(&bench, at(0, 0), 200, 2);
    add_dynamic(&bench, at(0, 0.5F), square_form(1));
    bench.material.density = roll(source, 100, 300);
    return finish(&bench, 100 * drift_after(&bench, add_dynamic(&bench, at(0, 1.5F), square_form(1)), 5));
}

enum { LINKS = 20 };
#define LINK_LENGTH 0.5F

// The sum of the gaps at the hinges. Each body's hinges are half a link to its left and right.
static float total_gap(const rig *bench, const engine_body *bodies) {
    float sum = 0;
    for (int32_t i = 0; i <= LINKS; i++) {
        sum += distance_between(world_point(bench, bodies[i], at(LINK_LENGTH / 2, 0)),
                                world_point(bench, bodies[i + 1], at(-LINK_LENGTH / 2, 0)));
    }
    return sum;
}

float try_chain(const engine *tested, dice *source) {
    rig bench = open_earth(tested);
    bench.material.group = 1;
    const float angle = roll(source, -45, 0) * DEGREE;
    const float link_width = 0.1F;
    const float weight_density = roll(source, 50, 150) * link_width / LINK_LENGTH;
    engine_body bodies[LINKS + 2]; // the anchor, the links and the weight
    for (int32_t i = 0; i < LINKS + 2; i++) {
        const bool is_weight = i == LINKS + 1;
        bench.material.density = is_weight ? weight_density : 1;
        const body_spec spec = {.kind = i == 0 ? STATIC_BODY : DYNAMIC_BODY,
                                .position = polar(LINK_LENGTH * (float)i, angle),
                                .angle = angle};
        bodies[i] = add_body(&bench, spec, box_form(at(0, 0), LINK_LENGTH, is_weight ? LINK_LENGTH : link_width));
        if (i == 0) continue;
        const carom_vec2 anchor = polar(LINK_LENGTH * ((float)i - 0.5F), angle);
        add_hinge(&bench, (hinge_spec){.a = bodies[i - 1], .b = bodies[i], .anchor = anchor});
    }
    float worst = 0;
    for (int32_t frame = 0; frame < 10 * FRAME_RATE && !isnan(worst); frame++) {
        run_frames(&bench, 1);
        const float gap = total_gap(&bench, bodies);
        if (!(gap <= worst)) worst = gap;
    }
    return finish(&bench, 100 * worst / (LINKS * LINK_LENGTH));
}
