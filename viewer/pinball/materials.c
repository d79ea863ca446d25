#include "viewer/pinball/materials.h"

typedef struct finish {
    float friction, restitution;
    carom_surface surface;
} finish;

// A pair mixes friction by the geometric mean and takes the larger restitution, so the ball's friction is 1 and its
// restitution 0: each figure here is then that of a ball against the stuff.
#define AGAINST_BALL(friction) ((friction) * (friction))

static const finish finishes[] = {
    [STUFF_STEEL] = {AGAINST_BALL(0.06F), 0.25F, {.restitution_falloff = 0.3F}},
    [STUFF_PLASTIC] = {AGAINST_BALL(0.1F), 0.3F, {.restitution_falloff = 0}},
    [STUFF_FELT] = {AGAINST_BALL(0.3F), 0.05F, {.restitution_falloff = 0}},
    // 0.96 at 0.2 m/s, and 0.64 at 3 m/s.
    [STUFF_POST_RUBBER] = {AGAINST_BALL(0.5F), 0.995F, {.restitution_falloff = 0.185F}},
    [STUFF_FLIPPER_RUBBER] = {AGAINST_BALL(0.8F), 0.8F, {.restitution_falloff = 0.43F, .rolling_resistance = 0.05F}},
    [STUFF_SLING] = {AGAINST_BALL(0.4F), 0.4F, {.kick_speed = 0.95F, .kick_threshold = SLING_THRESHOLD}},
    [STUFF_BUMPER] = {AGAINST_BALL(0.1F), 0.3F, {.kick_speed = 0.95F}},
    [STUFF_BALL] = {1, 0, {.material = STUFF_BALL}},
};

carom_shape_def made_of(stuff kind, feature which) {
    carom_shape_def def = carom_shape_defaults();
    def.friction = finishes[kind].friction;
    def.restitution = finishes[kind].restitution;
    def.surface = finishes[kind].surface;
    def.filter = (carom_filter){ON_PLAYFIELD, BALL_ON_PLAYFIELD, 0};
    def.user_data = which;
    def.flags = CAROM_REPORT_HITS;
    return def;
}
