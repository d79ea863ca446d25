#include "viewer/pinball/art/paint.h"
#include <inttypes.h>

// A bend of the table's size is then within a tenth of a millimetre of its chords.
#define CHORD_ANGLE (3 * DEGREE)

void write_score(char text[SCORE_TEXT], int64_t score) {
    char digits[SCORE_TEXT];
    int count = snprintf(digits, sizeof digits, "%" PRId64, score);
    for (int i = 0; i < count; i++) {
        if (i > 0 && (count - i) % 3 == 0) *text++ = ',';
        *text++ = digits[i];
    }
    *text = 0;
}

int trace_track(const track *line, vec2 points[MOST_TRACK_POINTS]) {
    int count = 0;
    float travelled = 0;
    points[count++] = line->start.position;
    for (int i = 0; i < track_leg_count(line); i++) {
        leg part = line->legs[i];
        int chords = 1 + (int)(fabsf(part.turn) / CHORD_ANGLE);
        for (int k = 1; k <= chords && count < MOST_TRACK_POINTS; k++)
            points[count++] = track_point(line, travelled + part.length * (float)k / (float)chords, 0);
        travelled += part.length;
    }
    return count;
}

void paint_track(canvas *target, track line, float width, color ink) {
    vec2 points[MOST_TRACK_POINTS];
    int count = trace_track(&line, points);
    canvas_stroke(target, points, count, false, width, ink);
}

void paint_between(canvas *target, track one, track other, color fill) {
    vec2 outline[2 * MOST_TRACK_POINTS], back[MOST_TRACK_POINTS];
    int count = trace_track(&one, outline);
    for (int i = trace_track(&other, back); i > 0; i--) outline[count++] = back[i - 1];
    canvas_polygon(target, outline, count, fill);
}

void paint_label(canvas *target, vec2 at, float size, color ink, const char *text) {
    canvas_text(target, at, (text_style){size, ink, FACE_BOLD, ALIGN_CENTER, 0.1F}, text);
}

static float scatter(uint32_t *random) {
    *random = *random * 747796405U + 2891336453U;
    return (float)((*random ^ *random >> 15) * 277803737U >> 8) / (1 << 24);
}

void paint_stars(canvas *target, carom_aabb box, int count, float size) {
    uint32_t random = 1;
    for (int i = 0; i < count; i++) {
        vec2 at = box.min;
        at.x += scatter(&random) * box_size(box).x;
        at.y += scatter(&random) * box_size(box).y;
        float magnitude = powf(scatter(&random), 3);
        canvas_circle(target, at, size * (0.4F + 0.6F * magnitude),
                      color_fade(i % 3 ? LILAC : CREAM, 0.25F + 0.55F * magnitude));
    }
}

void paint_ball(canvas *target, carom_pose pose, float radius) {
    vec2 center = pose.position, toward_light = xy(-0.33F * radius, 0.42F * radius);
    canvas_circle(target, center, 1.06F * radius, color_fade(INK, 0.8F));
    canvas_circle(target, center, radius, 0xE4E8FAFFU);
    // Steel mirrors the dark room in its middle, and the lit playfield round its rim.
    canvas_radial(target, along(center, toward_light, -0.08F), 0.9F * radius, plus(center, toward_light), COLOR_WHITE,
                  0x555B92FFU);
    canvas_glow(target, along(center, xy(0.3F, -0.55F), radius), 0.6F * radius, color_fade(EMBER, 0.75F));
    // A scuff shows its spin.
    canvas_shadow(target, along(center, heading(pose.angle), 0.55F * radius), 0.3F * radius, color_fade(INDIGO, 0.4F));
    canvas_glow(target, plus(center, toward_light), 0.65F * radius, COLOR_WHITE);
}

color lens_color(color light, float brightness) {
    return color_mix(color_mix(0x2A1150FFU, light, 0.14F), light, brightness);
}

void paint_lamp(canvas *target, vec2 center, float radius, color light, float brightness, const char *text) {
    canvas_circle(target, center, 1.16F * radius, color_fade(INK, 0.85F));
    if (brightness > 0) canvas_glow(target, center, 3 * radius, color_fade(light, 0.5F * brightness));
    canvas_set_border(target, 0.1F * radius, color_mix(lens_color(light, 0.6F), CREAM, brightness));
    canvas_circle(target, center, radius, lens_color(light, brightness));
    canvas_set_border(target, 0, 0);
    if (!*text) return;
    text_style style = {radius, brightness > 0.4F ? INK : lens_color(light, 0.75F), FACE_BOLD, ALIGN_CENTER, 0};
    style.size *= least(1.25F, 1.55F * radius / most(canvas_text_width(target, style, text), radius));
    canvas_text(target, center, style, text);
}
