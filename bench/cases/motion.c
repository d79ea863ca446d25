// Flying, sliding, rolling and swinging.
#include "bench/cases/list.h"

float try_flight(const engine *tested, dice *source) {
    rig bench = open_earth(tested);
    const carom_vec2 velocity = plus(at(5, 9), roll_vector(source, 4));
    const bool is_pair = roll_below(source, 2) == 1;
    const engine_body body =
        add_body(&bench, (body_spec){.velocity = velocity}, is_pair ? square_form(1) : ball_form(0.5F));
    if (is_pair) {
        const engine_body other =
            add_body(&bench, (body_spec){.position = {1, 0}, .velocity = velocity}, square_form(1));
        add_hinge(&bench, (hinge_spec){.a = body, .b = other, .anchor = {0.5F, 0}});
    }
    const float seconds = 2;
    run_frames(&bench, 2 * FRAME_RATE);
    const carom_vec2 right = plus(times(velocity, seconds), at(0, -GRAVITY * seconds * seconds / 2));
    return finish(&bench, 1000 * distance_between(position_of(&bench, body), right));
}

// A body 1 m across, at rest on a slope that falls to the right.
static engine_body set_on_slope(const rig *bench, float slope, form shape) {
    add_body(bench, (body_spec){.kind = STATIC_BODY, .angle = -slope}, box_form(at(20, -1), 60, 2));
    return add_body(bench, (body_spec){.position = turned(at(0, 0.5F), -slope), .angle = -slope}, shape);
}

// Over one second, once the contact has settled.
static float measure_acceleration(const rig *bench, engine_body body) {
    run_frames(bench, FRAME_RATE / 2);
    const float before = magnitude(state_of(bench, body).velocity);
    run_frames(bench, FRAME_RATE);
    return magnitude(state_of(bench, body).velocity) - before;
}

float try_slide(const engine *tested, dice *source) {
    rig bench = open_earth(tested);
    const float slope = roll(source, 25, 45) * DEGREE;
    bench.material.friction = roll(source, 0.1F, 0.35F);
    const float right = GRAVITY * (sinf(slope) - bench.material.friction * cosf(slope));
    return finish(&bench,
                  percent_off(measure_acceleration(&bench, set_on_slope(&bench, slope, square_form(1))), right));
}

float try_roll(const engine *tested, dice *source) {
    rig bench = open_earth(tested);
    const float slope = roll(source, 10, 30) * DEGREE;
    const float right = 2 * GRAVITY * sinf(slope) / 3;
    return finish(&bench,
                  percent_off(measure_acceleration(&bench, set_on_slope(&bench, slope, ball_form(0.5F))), right));
}

float try_creep(const engine *tested, dice *source) {
    rig bench = open_earth(tested);
    const engine_body box = set_on_slope(&bench, roll(source, 15, 27) * DEGREE, square_form(1));
    const carom_vec2 start = position_of(&bench, box);
    run_frames(&bench, 30 * FRAME_RATE);
    return finish(&bench, 1000 * distance_between(position_of(&bench, box), start));
}

float try_pendulum(const engine *tested, dice *source) {
    rig bench = open_earth(tested);
    const float length = roll(source, 1, 2);
    const engine_body pivot = add_static(&bench, at(0, 0), ball_form(0.1F));
    const engine_body bob = add_dynamic(&bench, at(length, 0), ball_form(0.25F));
    add_hinge(&bench, (hinge_spec){.a = pivot, .b = bob});
    run_frames(&bench, 30 * FRAME_RATE);
    const body_state end = state_of(&bench, bob);
    const float energy = kinetic_energy(&bench, bob) + end.mass * GRAVITY * (end.position.y + length);
    return finish(&bench, percent_off(energy, end.mass * GRAVITY * length));
}

static float coasting_error(const engine *tested, carom_vec2 start, float speed, int32_t seconds) {
    rig bench = open_weightless(tested);
    const engine_body ball = add_body(&bench, (body_spec){.position = start, .velocity = {speed, 0}}, ball_form(0.5F));
    run_frames(&bench, seconds * FRAME_RATE);
    return finish(&bench, distance_between(minus(position_of(&bench, ball), start), at(speed * (float)seconds, 0)));
}

float try_speed(const engine *tested, dice *source) {
    const float speed = roll(source, 100, 600);
    return 100 * coasting_error(tested, at(0, 0), speed, 1) / speed;
}

float try_far(const engine *tested, dice *source) {
    return 100 * coasting_error(tested, at(10000, 0), roll(source, 0.01F, 0.05F), 10);
}

float try_seams(const engine *tested, dice *source) {
    enum { TILES = 48 };
    rig bench = open_earth(tested);
    bench.material.friction = 0;
    const bool on_one_body = roll_below(source, 2) == 1;
    const engine_body first = add_floor(&bench, at(0, 0), 1, 1);
    for (int32_t i = 1; i < TILES; i++) {
        if (on_one_body) {
            add_shape(&bench, first, box_form(at((float)i, -0.5F), 1, 1));
        } else {
            add_floor(&bench, at((float)i, 0), 1, 1);
        }
    }
    const form shapes[] = {square_form(0.8F), ball_form(0.4F), capsule_form(at(-0.3F, 0), at(0.3F, 0), 0.4F)};
    const carom_vec2 start = {roll(source, 1, 2), 0.4F};
    const engine_body slider = add_dynamic(&bench, start, shapes[roll_below(source, 3)]);
    run_frames(&bench, FRAME_RATE / 2);

    const float height = position_of(&bench, slider).y;
    const float speed = roll(source, 1, 20);
    set_velocity(&bench, slider, at(speed, 0));
    bool smooth = true;
    for (int32_t frame = 0; frame < 2 * FRAME_RATE; frame++) {
        run_frames(&bench, 1);
        const body_state state = state_of(&bench, slider);
        smooth = smooth && state.position.y - height < 0.003F && percent_off(state.velocity.x, speed) < 0.5F;
    }
    return finish_passing(&bench, smooth);
}
