// Small fast bodies on a real-size pinball table, without gravity.
#include "bench/cases/list.h"
#include "bench/table_parts.h"

static rig open_table(const engine *tested) { return open_rig(tested, (world_spec){.length_unit = TABLE_UNIT}); }

static body_spec aim_at(dice *source, carom_vec2 target, carom_vec2 velocity) {
    return (body_spec){
        .position = run_up(source, target, velocity), .velocity = velocity, .is_bullet = true, .spins_fast = true};
}

float try_wall(const engine *tested, dice *source) {
    rig bench = open_table(tested);
    add_static(&bench, at(0, 0), box_form(at(0, 0), 0.002F, 20));
    const form shapes[] = {ball_form(BALL_RADIUS), square_form(2 * BALL_RADIUS),
                           capsule_form(at(-0.01F, 0), at(0.01F, 0), 0.008F)};
    const float speed = roll(source, 1, 25);
    body_spec shot = aim_at(source, at(-0.02F, 0), polar(speed, roll(source, -75, 75) * DEGREE));
    shot.spin = roll(source, -50, 50);
    const engine_body body = add_body(&bench, shot, shapes[roll_below(source, 3)]);
    run_frames(&bench, 15);
    return finish_passing(&bench, position_of(&bench, body).x < 0);
}

float try_head_on(const engine *tested, dice *source) {
    rig bench = open_table(tested);
    bench.material.restitution = 0.4F;
    const float lead = FRAME_TIME * roll(source, 2, 3);
    engine_body balls[2];
    for (int32_t i = 0; i < 2; i++) {
        const float side = i == 0 ? -1 : 1;
        const float speed = roll(source, 1, 10);
        const body_spec shot = {
            .position = {side * (BALL_RADIUS + speed * lead), 0}, .velocity = {-side * speed, 0}, .is_bullet = true};
        balls[i] = add_pinball(&bench, shot);
    }
    run_frames(&bench, 10);
    return finish_passing(&bench, position_of(&bench, balls[0]).x < position_of(&bench, balls[1]).x);
}

// Where a point that has gone `travel` from the middle is, between mirrors at `reach` on either side.
static float reflect(float travel, float reach) {
    const float phase = fabsf(remainderf(travel + reach, 4 * reach));
    return phase - reach;
}

float try_bank_shot(const engine *tested, dice *source) {
    rig bench = open_table(tested);
    bench.material = (material){.density = 1, .restitution = 1};
    const carom_vec2 size = {0.5F, 1};
    add_pen(&bench, at(0, 0), size, 0);
    const carom_vec2 start = roll_vector(source, 0.2F);
    const carom_vec2 velocity = polar(6, roll(source, 10, 80) * DEGREE);
    const engine_body ball =
        add_pinball(&bench, (body_spec){.position = start, .velocity = velocity, .is_bullet = true});
    run_frames(&bench, FRAME_RATE);
    const carom_vec2 right = {reflect(start.x + velocity.x, size.x / 2 - BALL_RADIUS),
                              reflect(start.y + velocity.y, size.y / 2 - BALL_RADIUS)};
    return finish(&bench, 1000 * distance_between(position_of(&bench, ball), right));
}

float try_graze(const engine *tested, dice *source) {
    const float peg_radius = 0.005F;
    rig bench = open_table(tested);
    add_static(&bench, at(0, 0), ball_form(peg_radius));
    const float heading = roll(source, -HALF_TURN, HALF_TURN);
    const carom_vec2 closest = turned(at(0, peg_radius + BALL_RADIUS + roll(source, 0.0005F, 0.003F)), heading);
    const carom_vec2 velocity = polar(roll(source, 1, 10), heading);
    const engine_body ball = add_pinball(&bench, aim_at(source, closest, velocity));
    run_frames(&bench, 6);
    return finish_passing(&bench, distance_between(state_of(&bench, ball).velocity, velocity) < 1e-4F);
}

float try_wedge(const engine *tested, dice *source) {
    const float half_angle = 5 * DEGREE;
    rig bench = open_table(tested);
    bench.material = (material){.density = 1, .friction = 0.1F, .restitution = 0.3F};
    add_static(&bench, at(0, 0), capsule_form(at(0, 0), polar(20, half_angle), 0.001F));
    add_static(&bench, at(0, 0), capsule_form(at(0, 0), polar(20, -half_angle), 0.001F));
    const carom_vec2 velocity = {-roll(source, 1, 25), 0};
    const engine_body ball = add_pinball(&bench, aim_at(source, at(0.3F, roll(source, -0.01F, 0.01F)), velocity));
    run_frames(&bench, FRAME_RATE / 2);
    const carom_vec2 end = position_of(&bench, ball);
    return finish_passing(&bench, fabsf(end.y) < end.x * tanf(half_angle));
}

// The press stops 2 mm short of the static wall, so the ball has nowhere right to be; but not behind that wall.
float try_squeeze(const engine *tested, dice *source) {
    const float thickness = 0.01F;
    rig bench = open_table(tested);
    add_static(&bench, at(0, 0), box_form(at(thickness / 2, 0), thickness, 4));
    const engine_body ball = add_pinball(&bench, (body_spec){.position = {-BALL_RADIUS, 0}, .is_bullet = true});
    const int32_t frames = 3 + roll_below(source, 20);
    const float travel = 0.1F;
    const body_spec spec = {.kind = KINEMATIC_BODY,
                            .position = {-travel - 0.002F, 0},
                            .velocity = {travel * FRAME_RATE / (float)frames, 0}};
    const engine_body press = add_body(&bench, spec, box_form(at(-0.025F, 0), 0.05F, 0.2F));
    run_frames(&bench, frames);
    set_velocity(&bench, press, at(0, 0));
    run_frames(&bench, 15);
    return finish_passing(&bench, position_of(&bench, ball).x < thickness);
}

float try_fast_sensor(const engine *tested, dice *source) {
    rig bench = open_table(tested);
    bench.material.is_sensor = true;
    add_static(&bench, at(0, 0), box_form(at(0, 0), 0.001F, 0.1F));
    bench.material.is_sensor = false;
    add_pinball(&bench, aim_at(source, at(0, 0), at(roll(source, 10, 25), 0)));
    int32_t entries = 0;
    for (int32_t frame = 0; frame < 6; frame++) {
        run_frames(&bench, 1);
        entries += tested->sensor_entries(bench.world);
    }
    return finish_passing(&bench, entries == 1);
}
