// The state that shapes and text are drawn with.
#include "viewer/canvas/batch.h"

void canvas_set_projection(canvas *target, projection seen) { target->seen = seen; }

void canvas_use_world(canvas *target) {
    float scale = target->seen.zoom * target->density;
    vec2 anchor = times(target->seen.anchor, target->density);
    target->current = (space){target->seen.center, anchor, {scale, 0}, {0, -scale}, scale};
    target->depth = 0;
}

void canvas_use_screen(canvas *target) {
    float scale = target->density;
    target->current = (space){{0, 0}, {0, 0}, {scale, 0}, {0, scale}, scale};
    target->depth = 0;
}

void canvas_push(canvas *target, carom_pose pose, float scale) {
    space outer = target->current;
    if (target->depth < FRAME_DEPTH) target->pushed[target->depth] = outer;
    target->depth++;
    vec2 turn = times(heading(pose.angle), scale);
    target->current = (space){.offset = to_pixels(target, pose.position),
                              .x_axis = along(times(outer.x_axis, turn.x), outer.y_axis, turn.y),
                              .y_axis = along(times(outer.y_axis, turn.x), outer.x_axis, -turn.y),
                              .scale = outer.scale * scale};
}

void canvas_pop(canvas *target) {
    if (target->depth > 0 && --target->depth < FRAME_DEPTH) target->current = target->pushed[target->depth];
}

vec2 canvas_size(const canvas *target) { return times(target->pixels, 1 / target->density); }

float canvas_point(const canvas *target) { return target->density / target->current.scale; }

carom_aabb canvas_view(const canvas *target) {
    projection seen = target->seen;
    vec2 size = canvas_size(target);
    vec2 corner = along(seen.center, xy(-seen.anchor.x, seen.anchor.y - size.y), 1 / seen.zoom);
    return box_at(corner, size.x / seen.zoom, size.y / seen.zoom);
}

vec2 canvas_to_screen(const canvas *target, vec2 point) { return times(to_pixels(target, point), 1 / target->density); }

void canvas_set_additive(canvas *target, bool additive) { target->additive = additive; }

void canvas_begin_gradient(canvas *target, vec2 from, vec2 to, color end) {
    vec2 start = to_pixels(target, from);
    vec2 run = minus(to_pixels(target, to), start);
    target->gradient = (gradient){true, start, times(run, 1 / most(dot(run, run), 1e-6F)), end};
}

void canvas_end_gradient(canvas *target) { target->gradient.on = false; }

void canvas_set_border(canvas *target, float width, color border) {
    target->border_width = width * target->current.scale;
    target->border = border;
}
