#include "viewer/pinball/balls.h"
#include "viewer/pinball/materials.h"

// Per second: the playfield rubs away spin about the upright axis.
#define SPIN_DAMPING 1.0F

void balls_build(carom_world *world, pinball balls[BALLS]) {
    const carom_mix ball_on_ball = {.friction = 0.1F, .restitution = 0.4F};
    carom_world_set_mix(world, STUFF_BALL, STUFF_BALL, &ball_on_ball);
    carom_shape_def steel = made_of(STUFF_BALL, FEATURE_BALL);
    carom_body_def def = carom_body_defaults();
    def.enabled = false;
    def.angular_damping = SPIN_DAMPING;
    for (int i = 0; i < BALLS; i++) {
        def.user_data++;
        carom_body body = carom_body_create(world, &def);
        balls[i] = (pinball){.body = body,
                             .shape = carom_shape_create(world, body, carom_circle(xy(0, 0), BALL_RADIUS), &steel)};
        carom_body_set_mass(world, body, BALL_MASS, 0.4F * BALL_MASS * BALL_RADIUS * BALL_RADIUS, xy(0, 0));
    }
}

void ball_set_place(carom_world *world, pinball *ball, ball_place place) {
    ball->place = place;
    carom_body_set_enabled(world, ball->body, ball_is_rolling(ball));
    uint64_t category = ball_is_raised(ball) ? BALL_ON_RAMP : BALL_ON_PLAYFIELD;
    if (place == ON_RAMP_FOOT) category |= BALL_ON_PLAYFIELD;
    uint64_t walls = ball_is_raised(ball) ? ON_RAMP : ON_PLAYFIELD;
    carom_shape_set_filter(world, ball->shape, (carom_filter){category, category | walls, 0});
}

void ball_serve(carom_world *world, pinball *ball, vec2 position) {
    carom_body_set_position(world, ball->body, position);
    carom_body_set_velocity(world, ball->body, xy(0, 0));
    carom_body_set_angular_velocity(world, ball->body, 0);
    ball->orbit_start = -(double)INFINITY;
    ball_set_place(world, ball, ON_FIELD);
}

bool balls_cover(const carom_world *world, carom_geometry geometry) {
    carom_query_filter filter = carom_query_defaults();
    filter.mask = BALL_ON_PLAYFIELD;
    carom_shape found;
    return carom_world_overlap_shape(world, geometry, &filter, &found, 1) > 0;
}
