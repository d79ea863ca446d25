// Definitions of joints at a point, with the defaults otherwise.
#pragma once
#include <carom/carom.h>

static inline carom_hinge_def hinge_at(carom_body a, carom_body b, carom_vec2 anchor) {
    carom_hinge_def def = carom_hinge_defaults();
    def.body_a = a;
    def.body_b = b;
    def.anchor = anchor;
    return def;
}

static inline carom_weld_def weld_at(carom_body a, carom_body b, carom_vec2 anchor) {
    carom_weld_def def = carom_weld_defaults();
    def.body_a = a;
    def.body_b = b;
    def.anchor = anchor;
    return def;
}

static inline carom_joint add_hinge(carom_world *world, carom_body a, carom_body b, carom_vec2 anchor) {
    const carom_hinge_def def = hinge_at(a, b, anchor);
    return carom_hinge_create(world, &def);
}

static inline carom_joint add_weld(carom_world *world, carom_body a, carom_body b, carom_vec2 anchor) {
    const carom_weld_def def = weld_at(a, b, anchor);
    return carom_weld_create(world, &def);
}
