// Small worlds for the tests of queries, events, fields and characters.
#pragma once
#include "tests/support/random.h"
#include "tests/support/suite.h"
#include <carom/carom.h>
#include <math.h>
#include <stdio.h>

#define TICK (1.0F / 60)

static inline carom_vec2 xy(float x, float y) { return (carom_vec2){x, y}; }

// The errors that a test expects. Without one, any error fails the test.
typedef struct error_log {
    int count;
    carom_status last;
    char message[320];
} error_log;

static inline void log_error(void *context, carom_status status, const char *message) {
    error_log *log = context;
    if (!log) {
        ck_abort_msg("%s", message);
        return;
    }
    log->count++;
    log->last = status;
    snprintf(log->message, sizeof log->message, "%s", message);
}

static inline carom_world_def yard_def(float gravity, error_log *log) {
    carom_world_def def = carom_world_defaults();
    def.gravity = xy(0, -gravity);
    def.on_error = log_error;
    def.error_context = log;
    return def;
}

static inline carom_world *open_yard(float gravity) {
    carom_world_def def = yard_def(gravity, NULL);
    return carom_world_create(&def);
}

static inline carom_body bare_body(carom_world *world, carom_body_type type, carom_vec2 position) {
    carom_body_def def = carom_body_defaults();
    def.type = type;
    def.position = position;
    return carom_body_create(world, &def);
}

// A body with one shape.
typedef struct prop {
    carom_body body;
    carom_shape shape;
} prop;

static inline prop add_prop(carom_world *world, carom_body_type type, carom_vec2 position, carom_geometry geometry,
                            const carom_shape_def *def) {
    carom_body body = bare_body(world, type, position);
    return (prop){body, carom_shape_create(world, body, geometry, def)};
}

static inline prop add_ball(carom_world *world, carom_vec2 position, float radius, const carom_shape_def *def) {
    return add_prop(world, CAROM_DYNAMIC, position, carom_circle(xy(0, 0), radius), def);
}

static inline prop add_block(carom_world *world, carom_body_type type, carom_vec2 position, float width, float height,
                             const carom_shape_def *def) {
    return add_prop(world, type, position, carom_box(xy(0, 0), width, height), def);
}

// Its top is at y = 0.
static inline prop add_floor(carom_world *world) { return add_block(world, CAROM_STATIC, xy(0, -1), 200, 2, NULL); }

static inline void run_ticks(carom_world *world, int count) {
    for (int i = 0; i < count; i++) carom_world_step(world, TICK);
}

// Events by type.
typedef struct event_tally {
    int of[CAROM_JOINT_BREAK + 1];
} event_tally;

static inline void tally_events(const carom_world *world, event_tally *tally) {
    carom_events events = carom_world_events(world);
    for (int32_t i = 0; i < events.count; i++) tally->of[events.items[i].type]++;
}

static inline event_tally tally_ticks(carom_world *world, int count) {
    event_tally tally = {{0}};
    for (int i = 0; i < count; i++) {
        carom_world_step(world, TICK);
        tally_events(world, &tally);
    }
    return tally;
}
