#include "viewer/canvas/path.h"

// Pixels. Below this radius the atlas's disc looks the same as a polygon, for a tenth of the triangles.
#define SPRITE_RADIUS 3.5F
// Pixels. Below this side the atlas's square would be squeezed until its edges were hard.
#define LEAST_SPRITE_SIDE 2.5F
#define UNSEEN 0.1F // pixels
// Pixels. A smaller disc would flicker between pixel centres, so it is drawn this large and fainter.
#define LEAST_RADIUS 0.8F

static void square_sprite(canvas *target, SDL_Rect patch, vec2 center, float half, SDL_Color tint) {
    if (in_view(target, center, center, half))
        batch_sprite(target, patch, minus(center, xy(half, half)), xy(2 * half, 0), xy(0, 2 * half), tint);
}

// False when it is out of view.
static bool trace_circle(canvas *target, vec2 center, float radius, float reach) {
    vec2 middle = to_pixels(target, center);
    radius *= target->current.scale;
    if (!in_view(target, middle, middle, radius + reach)) return false;
    path_begin(target);
    path_arc(target, middle, xy(radius, 0), 2 * PI);
    return true;
}

void canvas_circle(canvas *target, vec2 center, float radius, color fill) {
    float pixels = radius * target->current.scale;
    if (pixels >= SPRITE_RADIUS) {
        if (trace_circle(target, center, radius, 0)) path_fill_convex(target, fill);
        return;
    }
    if (target->border_width > 0) fill = color_mix(fill, target->border, 0.5F);
    if (pixels < LEAST_RADIUS) fill = color_fade(fill, pixels / LEAST_RADIUS);
    float half = most(pixels, LEAST_RADIUS) * (float)DISC_PATCH.w / (2 * DISC_RADIUS);
    square_sprite(target, DISC_PATCH, to_pixels(target, center), half, premultiplied(fill, target->additive));
}

void canvas_taper(canvas *target, vec2 a, float radius_a, vec2 b, float radius_b, color fill) {
    float span = distance(a, b), scale = target->current.scale;
    if (span <= fabsf(radius_a - radius_b)) {
        canvas_circle(target, radius_a > radius_b ? a : b, most(radius_a, radius_b), fill);
        return;
    }
    vec2 from = to_pixels(target, a), to = to_pixels(target, b);
    if (!in_view(target, from, to, most(radius_a, radius_b) * scale)) return;
    // The straight sides leave each circle at this angle from the axis.
    float lean = acosf((radius_a - radius_b) / span);
    vec2 axis = unit(minus(to, from));
    path_begin(target);
    path_arc(target, to, times(turned(axis, heading(-lean)), radius_b * scale), 2 * lean);
    path_arc(target, from, times(turned(axis, heading(lean)), radius_a * scale), 2 * (PI - lean));
    path_fill_convex(target, fill);
}

void canvas_capsule(canvas *target, vec2 a, vec2 b, float radius, color fill) {
    canvas_taper(target, a, radius, b, radius, fill);
}

// False, with nothing drawn, unless the corners make a parallelogram that is small enough.
static bool fill_as_sprite(canvas *target, const vec2 corners[4], color fill) {
    vec2 corner = to_pixels(target, corners[0]);
    vec2 across = minus(to_pixels(target, corners[1]), corner), down = minus(to_pixels(target, corners[3]), corner);
    vec2 error = minus(to_pixels(target, corners[2]), plus(corner, plus(across, down)));
    float longest = most(dot(across, across), dot(down, down)), shortest = least(dot(across, across), dot(down, down));
    if (longest > 4 * SPRITE_RADIUS * SPRITE_RADIUS || shortest < LEAST_SPRITE_SIDE * LEAST_SPRITE_SIDE ||
        length(error) > UNSEEN)
        return false;
    float margin = 1 / (float)(SQUARE_PATCH.w - 2);
    if (in_view(target, corner, corner, 5 * SPRITE_RADIUS))
        batch_sprite(target, SQUARE_PATCH, along(corner, plus(across, down), -margin), times(across, 1 + 2 * margin),
                     times(down, 1 + 2 * margin), premultiplied(fill, target->additive));
    return true;
}

void canvas_convex(canvas *target, const vec2 *points, int32_t count, float radius, color fill) {
    bool is_plain = radius == 0 && target->border_width == 0 && !target->gradient.on;
    if (count == 4 && is_plain && fill_as_sprite(target, points, fill)) return;
    path_from(target, points, count);
    if (radius > 0) path_round(target, radius * target->current.scale);
    path_fill_convex(target, fill);
}

void canvas_box(canvas *target, carom_aabb box, float corner_radius, color fill) {
    vec2 size = box_size(box);
    corner_radius = least(corner_radius, least(size.x, size.y) / 2);
    box = box_grown(box, -corner_radius);
    const vec2 corners[] = {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
    canvas_convex(target, corners, 4, corner_radius, fill);
}

void canvas_polygon(canvas *target, const vec2 *points, int32_t count, color fill) {
    path_from(target, points, count);
    path_fill_concave(target, fill);
}

void canvas_line(canvas *target, vec2 a, vec2 b, float width, color ink) {
    const vec2 ends[] = {a, b};
    path_from(target, ends, 2);
    path_stroke(target, width * target->current.scale, ENDS_SQUARE, ink);
}

void canvas_stroke(canvas *target, const vec2 *points, int32_t count, bool closed, float width, color ink) {
    path_from(target, points, count);
    path_stroke(target, width * target->current.scale, closed ? ENDS_JOINED : ENDS_ROUND, ink);
}

void canvas_ring(canvas *target, vec2 center, float radius, float width, color ink) {
    width *= target->current.scale;
    if (trace_circle(target, center, radius, width)) path_stroke(target, width, ENDS_JOINED, ink);
}

void canvas_arc(canvas *target, vec2 center, float radius, float start, float sweep, float width, color ink) {
    const space *current = &target->current;
    vec2 arm = times(heading(start), radius);
    bool mirrored = cross(current->x_axis, current->y_axis) < 0;
    path_begin(target);
    path_arc(target, to_pixels(target, center), along(times(current->x_axis, arm.x), current->y_axis, arm.y),
             mirrored ? -sweep : sweep);
    path_stroke(target, width * current->scale, ENDS_ROUND, ink);
}

void canvas_radial(canvas *target, vec2 center, float radius, vec2 focus, color inner, color outer) {
    if (trace_circle(target, center, radius, 0)) path_fill_radial(target, to_pixels(target, focus), inner, outer);
}

void canvas_glow(canvas *target, vec2 center, float radius, color light) {
    square_sprite(target, SPOT_PATCH, to_pixels(target, center), radius * target->current.scale,
                  premultiplied(light, true));
}

void canvas_shadow(canvas *target, vec2 center, float radius, color shade) {
    square_sprite(target, SPOT_PATCH, to_pixels(target, center), radius * target->current.scale,
                  premultiplied(shade, false));
}
