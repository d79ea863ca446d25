// What the client programs share. Like a game, they see only the installed headers.
#ifndef CLIENT_H
#define CLIENT_H

#include <carom/carom.h>
#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define SUCCEEDS(call) EXPECT((call) == CAROM_OK)

static inline void expect(bool holds, const char *text, int line) {
    if (holds) return;
    fprintf(stderr, "line %d: %s does not hold\n", line, text);
    exit(EXIT_FAILURE);
}

static inline bool within(float tolerance, float actual, float expected) {
    return actual >= expected - tolerance && actual <= expected + tolerance;
}

static inline void play(carom_world *world, int frames) {
    for (int frame = 0; frame < frames; frame++) SUCCEEDS(carom_world_step(world, 1.0F / 60));
}

// A disc one length across, of the default material.
static inline carom_body add_ball(carom_world *world, float x, float y) {
    carom_body_def def = carom_body_defaults();
    def.position = (carom_vec2){x, y};
    carom_body ball = carom_body_create(world, &def);
    EXPECT(carom_shape_create(world, ball, carom_circle((carom_vec2){0, 0}, 0.5F), NULL).id != 0);
    return ball;
}

#endif
