// A motor-driven flipper and a ball, at real size.
#include "bench/cases/list.h"
#include "bench/table_parts.h"

enum { FINE_STEPS = 67 }; // a frame, which makes 4,020 Hz

typedef struct shot {
    float flipper_speed;
    body_spec ball;
} shot;

typedef struct outcome {
    carom_vec2 velocity;
    bool is_ahead;   // the ball is on the side of the flipper where it began
    float overshoot; // radians past the stop
} outcome;

// A resting, slow or fast ball, that meets the outer half of the flipper early in its swing.
static shot draw_shot(dice *source) {
    static const float top_speeds[] = {0, 1, 5};
    const float speed = top_speeds[roll_below(source, 3)];
    shot drawn = {.flipper_speed = roll(source, 30, 60), .ball = {.is_bullet = true}};
    const float approach = roll(source, speed / 3, speed);
    const float along = roll(source, 0.03F, 0.06F);
    const float gap = roll(source, 0.001F, 0.015F);
    const float height = FLIPPER_RADIUS + BALL_RADIUS + gap + approach * FRAME_TIME * roll(source, 0, 1);
    drawn.ball.position = turned(at(along, height), -FLIPPER_DROOP);
    drawn.ball.velocity = turned(at(0, -approach), -FLIPPER_DROOP);
    return drawn;
}

static flipper set_up_flipper(rig *bench) {
    bench->material = (material){.density = 1, .friction = 0.3F, .restitution = 0.4F};
    // The lane that feeds the flipper, in line with its top at rest.
    const carom_vec2 end = turned(at(0, FLIPPER_RADIUS), -FLIPPER_DROOP);
    const form lane = capsule_form(plus(end, polar(-0.15F, -FLIPPER_DROOP)), end, 0);
    return add_flipper(bench, add_static(bench, at(0, 0), lane), at(0, 0), 1);
}

static outcome play_shot(const engine *tested, shot drawn, int32_t steps_a_frame) {
    rig bench = open_rig(tested, (world_spec){.length_unit = TABLE_UNIT});
    const flipper bat = set_up_flipper(&bench);
    const engine_body ball = add_pinball(&bench, drawn.ball);
    raise_flipper(&bench, bat, drawn.flipper_speed);
    outcome result = {0};
    for (int32_t i = 0; i < 10 * steps_a_frame; i++) {
        tested->step(bench.world, FRAME_TIME / (float)steps_a_frame);
        result.overshoot = fmaxf(result.overshoot, state_of(&bench, bat.body).angle + FLIPPER_DROOP - FLIPPER_STROKE);
    }
    result.velocity = state_of(&bench, ball).velocity;
    result.is_ahead = local_point(&bench, bat.body, position_of(&bench, ball)).y > 0;
    close_rig(&bench);
    return result;
}

float try_flipper(const engine *tested, dice *source) {
    return play_shot(tested, draw_shot(source), 1).is_ahead ? 0 : 1;
}
float try_flipper_stop(const engine *tested, dice *source) {
    return play_shot(tested, draw_shot(source), 1).overshoot / DEGREE;
}

float try_flipper_exit(const engine *tested, dice *source) {
    const shot drawn = draw_shot(source);
    const float speed = magnitude(play_shot(tested, drawn, 1).velocity);
    return percent_off(speed, magnitude(play_shot(tested, drawn, FINE_STEPS).velocity));
}

float try_flipper_aim(const engine *tested, dice *source) {
    const shot drawn = draw_shot(source);
    const carom_vec2 coarse = play_shot(tested, drawn, 1).velocity;
    const carom_vec2 fine = play_shot(tested, drawn, FINE_STEPS).velocity;
    return fabsf(remainderf(atan2f(coarse.y, coarse.x) - atan2f(fine.y, fine.x), 2 * HALF_TURN)) / DEGREE;
}

float try_cradled_ball(const engine *tested, dice *source) {
    rig bench = open_rig(tested, (world_spec){.gravity = {0, -TABLE_GRAVITY}, .length_unit = TABLE_UNIT});
    raise_flipper(&bench, set_up_flipper(&bench), 40);
    run_frames(&bench, FRAME_RATE / 2);
    const carom_vec2 over_the_crook = plus(at(0.005F, 0.035F), roll_vector(source, 0.004F));
    const engine_body ball = add_pinball(&bench, (body_spec){.position = over_the_crook, .is_bullet = true});
    run_frames(&bench, 8 * FRAME_RATE);
    const carom_vec2 rest = position_of(&bench, ball);
    float furthest = 0;
    for (int32_t frame = 0; frame < 2 * FRAME_RATE; frame++) {
        run_frames(&bench, 1);
        furthest = fmaxf(furthest, distance_between(position_of(&bench, ball), rest));
    }
    return finish(&bench, 1000 * furthest);
}
