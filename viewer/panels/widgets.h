// The parts that panels are made of. All sizes are in points, and a `y` is the middle of a line.
#pragma once
#include "viewer/panels/panels.h"

#define BAR_HEIGHT 38.0F
#define GAP 12.0F // between panels, and within their edges
#define LINE_HEIGHT 19.0F
#define TIMELINE_HEIGHT 64.0F
#define PLOT_WIDTH 272.0F

#define BODY_TEXT ((text_style){.size = 12, .ink = COLOR_TEXT})
#define QUIET_TEXT ((text_style){.size = 12, .ink = COLOR_MUTED})
#define NUMBER_TEXT ((text_style){.size = 12, .ink = COLOR_TEXT, .face = FACE_MONO, .align = ALIGN_RIGHT})
#define HEADING_TEXT ((text_style){.size = 10, .ink = COLOR_MUTED, .face = FACE_BOLD, .spacing = 0.12F})

typedef struct easel {
    viewer *app;
    canvas *canvas;
    vec2 size;
} easel;

// Returns whether the mouse is over it.
bool add_hot_spot(const easel *screen, carom_aabb box, command action);

// It keeps clicks from the world beneath.
void draw_panel(const easel *screen, carom_aabb box);

// Each word as a key, from `at` rightward. Both return the width.
float draw_keys(const easel *screen, vec2 at, const char *keys, color lit);
float keys_width(const easel *screen, const char *keys);

// Keys with what they do. One with an action can be clicked.
typedef struct hint {
    const char *keys, *label;
    command action;
    color lit; // 0 when it is off
} hint;

float hint_width(const easel *screen, hint shown);
float draw_hint(const easel *screen, vec2 at, hint shown);
// A row of hints that ends at `end`, with only their keys if they would otherwise start before `least_x`. Returns the x
// at which it starts.
float draw_hints_to(const easel *screen, vec2 end, float least_x, const hint *hints, int32_t count);

// Lines of a label and a value, one under another. Those that would pass the panel's foot are left out.
typedef struct table {
    const easel *screen;
    float left, right, bottom, y;
    float line_height;
} table;

// A table within a panel.
table open_table(const easel *screen, carom_aabb box);
// Narrows a table to its left half, and returns the right.
table table_split(table *rows);
void table_heading(table *rows, const char *left, const char *right);
// With a swatch unless that is 0.
void table_row(table *rows, color swatch, const char *label, SDL_PRINTF_FORMAT_STRING const char *format, ...)
    SDL_PRINTF_VARARG_FUNC(4);

// The panels themselves.
void draw_bars(const easel *screen);
void draw_timeline(const easel *screen, carom_aabb area);
void draw_plot(const easel *screen, vec2 corner, float room); // of height
void draw_inspector(const easel *screen, vec2 corner);
float legend_height(const easel *screen, float width);
void draw_legend(const easel *screen, vec2 corner, float width);
void draw_menu(const easel *screen);
void draw_help(const easel *screen);
