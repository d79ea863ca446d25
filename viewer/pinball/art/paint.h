// The table's palette, and the strokes that its parts share.
#pragma once
#include "viewer/pinball/art/art.h"

#define INK 0x080718FFU
#define SPACE 0x100F33FFU
#define INDIGO 0x241C5CFFU
#define PLUM 0x4A1D62FFU
#define DUSK 0x6B64B0FFU
#define LILAC 0xB79CFFFFU
#define MAGENTA 0xE83F8CFFU
#define EMBER 0xFF6A4DFFU
#define ORANGE 0xFF9A3DFFU
#define GOLD 0xFFCF5CFFU
#define CREAM 0xFFF3DCFFU
#define AQUA 0x45E6DCFFU
#define STEEL 0xC3CBEBFFU

// What the layers of one picture need.
typedef struct easel {
    canvas *canvas;
    const pinball_game *game;
    const rules *rules;
    const show *lights;
    still now;
} easel;

enum { MOST_TRACK_POINTS = 160, SCORE_TEXT = 32, STRIPES = 3 };

static inline vec2 mm(float x, float y) { return xy(x * MM, y * MM); }
static inline color stripe_color(int index) { return (const color[STRIPES]){GOLD, ORANGE, MAGENTA}[index]; }
// Light comes from the top left, so this is where the shadow of something this high falls.
static inline vec2 shadow_offset(float height) { return xy(0.35F * height, -0.5F * height); }

// With commas between the thousands.
void write_score(char text[SCORE_TEXT], int64_t score);
// Returns how many points it wrote.
int trace_track(const track *line, vec2 points[MOST_TRACK_POINTS]);
void paint_track(canvas *target, track line, float width, color ink);
// Fills the strip between two lines that run the same way.
void paint_between(canvas *target, track one, track other, color fill);
void paint_label(canvas *target, vec2 at, float size, color ink, const char *text);
// The same stars at each call, scattered over the box.
void paint_stars(canvas *target, carom_aabb box, int count, float size);
void paint_ball(canvas *target, carom_pose pose, float radius);
// A round lamp, from dark at a brightness of 0 to lit at 1.
void paint_lamp(canvas *target, vec2 center, float radius, color light, float brightness, const char *text);
// The colour of a lamp's lens.
color lens_color(color light, float brightness);

// The layers, from the bottom.
void paint_playfield(const easel *art);
void paint_inserts(const easel *art);
void paint_hardware(const easel *art);
void paint_apron(const easel *art);
void paint_ramp(const easel *art);
