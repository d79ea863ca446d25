// Bounces and blows at the scale of metres.
#include "bench/cases/list.h"

#define DROPPED_RADIUS 0.25F

static engine_body drop_ball(rig *bench, float height, float restitution) {
    bench->material.restitution = restitution;
    add_floor(bench, at(0, 0), 20, 2);
    return add_dynamic(bench, at(0, height + DROPPED_RADIUS), ball_form(DROPPED_RADIUS));
}

float try_bounce(const engine *tested, dice *source) {
    rig bench = open_earth(tested);
    const float height = roll(source, 1, 5);
    const float restitution = roll(source, 0.4F, 0.95F);
    const engine_body ball = drop_ball(&bench, height, restitution);
    float peak = 0;
    bool has_bounced = false;
    for (int32_t frame = 0; frame < 3 * FRAME_RATE; frame++) {
        run_frames(&bench, 1);
        const body_state state = state_of(&bench, ball);
        has_bounced = has_bounced || state.velocity.y > 0;
        if (has_bounced) peak = fmaxf(peak, state.position.y - DROPPED_RADIUS);
    }
    return finish(&bench, percent_off(peak, restitution * restitution * height));
}

float try_elastic(const engine *tested, dice *source) {
    rig bench = open_earth(tested);
    const float height = roll(source, 1, 5);
    const engine_body ball = drop_ball(&bench, height, 1);
    run_frames(&bench, 60 * FRAME_RATE);
    // A step can end in the middle of a bounce, with the ball at rest for the moment.
    float reach = 0;
    for (int32_t frame = 0; frame < 3; frame++) {
        const body_state state = state_of(&bench, ball);
        reach = fmaxf(reach, state.position.y - DROPPED_RADIUS + state.velocity.y * state.velocity.y / (2 * GRAVITY));
        run_frames(&bench, 1);
    }
    return finish(&bench, percent_off(reach, height));
}

float try_cradle(const engine *tested, dice *source) {
    rig bench = open_weightless(tested);
    bench.material = (material){.density = 1, .restitution = 1};
    const float spacing = roll_below(source, 2) ? 1 : 1.001F;
    const carom_vec2 velocity = {roll(source, 2, 10), 0};
    const body_spec striker = {.position = run_up(source, at(-1, 0), velocity), .velocity = velocity};
    add_body(&bench, striker, ball_form(0.5F));
    engine_body last = {0};
    for (int32_t i = 0; i < 4; i++) last = add_dynamic(&bench, at(spacing * (float)i, 0), ball_form(0.5F));
    run_frames(&bench, FRAME_RATE);
    return finish(&bench, percent_off(state_of(&bench, last).velocity.x, velocity.x));
}

float try_paddle(const engine *tested, dice *source) {
    rig bench = open_weightless(tested);
    const carom_vec2 velocity = {roll(source, 30, 90), 0};
    const body_spec spec = {
        .kind = KINEMATIC_BODY, .position = run_up(source, at(-0.35F, 0), velocity), .velocity = velocity};
    const engine_body paddle = add_body(&bench, spec, box_form(at(0, 0), 0.2F, 2));
    const body_spec resting = {.position = {0, roll(source, -0.7F, 0.7F)}, .is_bullet = true};
    const engine_body ball = add_body(&bench, resting, ball_form(0.25F));
    run_frames(&bench, 10);
    const body_state end = state_of(&bench, ball);
    const bool is_behind = end.position.x < position_of(&bench, paddle).x;
    return finish(&bench, is_behind ? 100 : percent_off(end.velocity.x, velocity.x));
}

float try_pile_shot(const engine *tested, dice *source) {
    enum { ROWS = 20 };
    rig bench = open_earth(tested);
    add_floor(&bench, at(0, 0), 100, 2);
    add_pyramid(&bench, at(0, 0), ROWS);
    run_frames(&bench, FRAME_RATE / 2);

    const int32_t row = roll_below(source, ROWS / 2);
    const carom_vec2 face = {-(float)(ROWS - row) / 2, (float)row + roll(source, 0.3F, 0.7F)};
    const carom_vec2 velocity = {200, 0};
    const body_spec shot = {.position = run_up(source, face, velocity), .velocity = velocity, .is_bullet = true};
    const engine_body ball = add_body(&bench, shot, ball_form(0.05F));
    run_frames(&bench, 5);
    return finish_passing(&bench, position_of(&bench, ball).x < face.x + 0.5F);
}
