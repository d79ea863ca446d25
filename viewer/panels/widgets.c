#include "viewer/panels/widgets.h"
#include <string.h>

#define KEY_HEIGHT 20.0F
#define KEY_GAP 3.0F
#define HINT_PADDING 7.0F
#define KEY_TEXT ((text_style){.size = 11, .ink = COLOR_TEXT, .face = FACE_BOLD, .align = ALIGN_CENTER})

bool add_hot_spot(const easel *screen, carom_aabb box, command action) {
    viewer *app = screen->app;
    box = (carom_aabb){canvas_to_screen(screen->canvas, box.min), canvas_to_screen(screen->canvas, box.max)};
    if (app->hot_spot_count < MOST_HOT_SPOTS) app->hot_spots[app->hot_spot_count++] = (hot_spot){box, action};
    return app->has_mouse && box_has(box, app->mouse);
}

void draw_panel(const easel *screen, carom_aabb box) {
    add_hot_spot(screen, box, (command){COMMAND_NONE, 0});
    canvas_set_border(screen->canvas, 1, COLOR_EDGE);
    canvas_box(screen->canvas, box, 8, COLOR_PANEL);
    canvas_set_border(screen->canvas, 0, 0);
}

static void draw_key(const easel *screen, vec2 at, float width, const char *word, color lit) {
    canvas_set_border(screen->canvas, 1, lit ? lit : COLOR_EDGE);
    canvas_box(screen->canvas, box_at(xy(at.x, at.y - KEY_HEIGHT / 2), width, KEY_HEIGHT), 4, lit ? lit : COLOR_RAISED);
    canvas_set_border(screen->canvas, 0, 0);
    text_style style = KEY_TEXT;
    if (lit) style.ink = COLOR_NIGHT;
    canvas_text(screen->canvas, xy(at.x + width / 2, at.y), style, word);
}

static float run_keys(const easel *screen, const vec2 *at, const char *keys, color lit) {
    float x = 0;
    while (*keys) {
        char word[24];
        size_t size = strcspn(keys, " ");
        SDL_strlcpy(word, keys, SDL_min(size + 1, sizeof word));
        keys += size + (keys[size] == ' ');
        float width = most(roundf(canvas_text_width(screen->canvas, KEY_TEXT, word)) + 10, KEY_HEIGHT);
        if (at) draw_key(screen, xy(roundf(at->x + x), at->y), width, word, lit);
        x += width + KEY_GAP;
    }
    return x - KEY_GAP;
}

float draw_keys(const easel *screen, vec2 at, const char *keys, color lit) { return run_keys(screen, &at, keys, lit); }
float keys_width(const easel *screen, const char *keys) { return run_keys(screen, NULL, keys, 0); }

float hint_width(const easel *screen, hint shown) {
    if (!shown.label) return keys_width(screen, shown.keys) + 2 * KEY_GAP;
    return keys_width(screen, shown.keys) + canvas_text_width(screen->canvas, BODY_TEXT, shown.label) +
           3 * HINT_PADDING;
}

float draw_hint(const easel *screen, vec2 at, hint shown) {
    float width = hint_width(screen, shown);
    carom_aabb box = box_at(xy(at.x, at.y - 14), width, 28);
    bool clickable = shown.action.kind != COMMAND_NONE;
    if (clickable && add_hot_spot(screen, box, shown.action) && screen->app->sheet == SHEET_NONE)
        canvas_box(screen->canvas, box, 6, color_fade(COLOR_EDGE, 0.6F));
    at.x += shown.label ? HINT_PADDING : KEY_GAP;
    at.x += draw_keys(screen, at, shown.keys, shown.lit) + HINT_PADDING;
    if (shown.label) canvas_text(screen->canvas, at, shown.lit || !clickable ? BODY_TEXT : QUIET_TEXT, shown.label);
    return width;
}

float draw_hints_to(const easel *screen, vec2 end, float least_x, const hint *hints, int32_t count) {
    float width = 0;
    for (int32_t i = 0; i < count; i++) width += hint_width(screen, hints[i]);
    bool is_cramped = end.x - width < least_x;
    for (int32_t i = count - 1; i >= 0; i--) {
        hint shown = hints[i];
        if (is_cramped) shown.label = NULL;
        if (end.x - hint_width(screen, shown) < least_x) break;
        end.x -= hint_width(screen, shown);
        draw_hint(screen, end, shown);
    }
    return end.x;
}

table open_table(const easel *screen, carom_aabb box) {
    draw_panel(screen, box);
    return (table){screen, box.min.x + GAP, box.max.x - GAP, box.max.y - GAP, box.min.y + GAP + 7, LINE_HEIGHT};
}

table table_split(table *rows) {
    table beside = *rows;
    float middle = roundf((rows->left + rows->right) / 2);
    rows->right = middle - GAP / 2;
    beside.left = middle + GAP / 2;
    return beside;
}

void table_heading(table *rows, const char *left, const char *right) {
    if (rows->y + rows->line_height > rows->bottom) return;
    text_style style = HEADING_TEXT;
    canvas_text(rows->screen->canvas, xy(rows->left, rows->y), style, left);
    style.align = ALIGN_RIGHT;
    canvas_text(rows->screen->canvas, xy(rows->right, rows->y), style, right);
    rows->y += rows->line_height;
}

void table_row(table *rows, color swatch, const char *label, const char *format, ...) {
    if (rows->y > rows->bottom) return;
    canvas *target = rows->screen->canvas;
    char value[64];
    va_list arguments;
    va_start(arguments, format);
    SDL_vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    if (swatch) canvas_box(target, box_around(xy(rows->left + 4, rows->y), 8, 8), 2, swatch);
    canvas_text(target, xy(rows->left + (swatch ? 16.0F : 0.0F), rows->y), QUIET_TEXT, label);
    canvas_text(target, xy(rows->right, rows->y), NUMBER_TEXT, value);
    rows->y += rows->line_height;
}
