// The bar along the top, with the scene and the overlays; the one along the foot, with the keys; and the timeline.
#include "viewer/panels/widgets.h"

#define TIMELINE_WIDTH 720.0F

static void draw_bar(const easel *screen, float top, float edge) {
    carom_aabb box = box_at(xy(-1, top), screen->size.x + 2, BAR_HEIGHT);
    add_hot_spot(screen, box, (command){COMMAND_NONE, 0});
    canvas_box(screen->canvas, box, 0, COLOR_PANEL);
    canvas_line(screen->canvas, xy(0, edge), xy(screen->size.x, edge), 1, COLOR_RAISED);
}

// A ball coming off a cushion.
static void draw_mark(canvas *target, vec2 at) {
    const vec2 path[] = {{at.x - 9, at.y - 5}, {at.x - 2, at.y + 7}, {at.x + 3, at.y - 1}};
    canvas_stroke(target, path, 3, false, 2, COLOR_TEAL);
    canvas_circle(target, xy(at.x + 6, at.y - 5), 4, COLOR_AMBER);
}

static void draw_top_bar(const easel *screen) {
    static const char *const digits[OVERLAY_COUNT] = {"1", "2", "3", "4", "5", "6", "7", "8"};
    const viewer *app = screen->app;
    const scene_type *type = app->playing.type;
    draw_bar(screen, 0, BAR_HEIGHT - 0.5F);
    vec2 at = xy(2 * GAP, BAR_HEIGHT / 2);
    draw_mark(screen->canvas, at);
    at.x += 2 * GAP;
    at.x += canvas_text(screen->canvas, at, (text_style){.size = 14, .ink = COLOR_TEXT, .face = FACE_BOLD}, type->name);
    add_hot_spot(screen, (carom_aabb){{0, 0}, {at.x, BAR_HEIGHT}}, (command){COMMAND_MENU, 0});
    at.x += GAP;

    hint hints[OVERLAY_COUNT];
    for (int32_t i = 0; i < OVERLAY_COUNT; i++) {
        overlay_info info = overlay_describe((overlay)i);
        color lit = overlay_is_on(app->chosen.overlays, (overlay)i) ? info.tint : 0;
        hints[i] = (hint){digits[i], info.name, {COMMAND_OVERLAY, i}, lit};
    }
    float end = draw_hints_to(screen, xy(screen->size.x - GAP / 2, at.y), at.x, hints, OVERLAY_COUNT);
    if (at.x + canvas_text_width(screen->canvas, QUIET_TEXT, type->summary) < end)
        canvas_text(screen->canvas, xy(at.x, at.y + 1), QUIET_TEXT, type->summary);
}

static void draw_foot_bar(const easel *screen) {
    static const scene_help mouse_help[] = {{"Drag", "Move a body, or pan"}, {"Wheel", "Zoom"}, {NULL, NULL}};
    const viewer *app = screen->app;
    const scene_type *type = app->playing.type;
    float top = screen->size.y - BAR_HEIGHT;
    draw_bar(screen, top, top + 0.5F);

    char speed[16] = "Slow";
    if (app->slowdown > 1) SDL_snprintf(speed, sizeof speed, "1/%d speed", app->slowdown);
    const hint hints[] = {
        {"O", "Autoplay", {COMMAND_AUTOPLAY, 0}, app->chosen.autoplay ? COLOR_AMBER : 0},
        {"T", speed, {COMMAND_SLOW, 0}, app->slowdown > 1 ? COLOR_AMBER : 0},
        {"P", "Pause", {COMMAND_PAUSE, 0}, app->paused ? COLOR_AMBER : 0},
        {"R", "Restart", {COMMAND_RESTART, 0}, 0},
        {"Tab", "Scenes", {COMMAND_MENU, 0}, 0},
        {"H", "Keys", {COMMAND_HELP, 0}, 0},
    };
    bool is_game = type->help[0].keys != NULL;
    const scene_help *help = is_game ? type->help : mouse_help;
    vec2 at = xy(GAP / 2, top + BAR_HEIGHT / 2);
    for (size_t i = 0; i < SDL_arraysize(type->help) && help[i].keys; i++) {
        hint shown = {help[i].keys, help[i].meaning, {COMMAND_NONE, 0}, 0};
        // The key that shows all the others always has its place.
        if (at.x + hint_width(screen, shown) > screen->size.x - BAR_HEIGHT) break;
        at.x += draw_hint(screen, at, shown);
    }
    draw_hints_to(screen, xy(screen->size.x - GAP / 2, at.y), at.x, hints + !is_game,
                  (int32_t)SDL_arraysize(hints) - !is_game);
}

void draw_bars(const easel *screen) {
    draw_top_bar(screen);
    draw_foot_bar(screen);
}

int32_t timeline_frame_at(const viewer *app, float x) {
    int32_t oldest = history_oldest(&app->past, &app->playing), newest = history_newest(&app->past, &app->playing);
    float share = clamp((x - app->timeline.min.x) / box_size(app->timeline).x, 0, 1);
    return oldest + (int32_t)lroundf(share * (float)(newest - oldest));
}

void draw_timeline(const easel *screen, carom_aabb area) {
    viewer *app = screen->app;
    canvas *target = screen->canvas;
    vec2 middle = xy(roundf(box_center(area).x), area.max.y - TIMELINE_HEIGHT / 2);
    carom_aabb box = box_around(middle, least(TIMELINE_WIDTH, box_size(area).x), TIMELINE_HEIGHT);
    draw_panel(screen, box);

    int32_t frame = app->playing.now.frame;
    int32_t oldest = history_oldest(&app->past, &app->playing), newest = history_newest(&app->past, &app->playing);
    vec2 from = xy(box.min.x + 1.5F * GAP, box.max.y - 16), to = xy(box.max.x - 1.5F * GAP, from.y);
    vec2 knob = between(from, to, newest > oldest ? (float)(frame - oldest) / (float)(newest - oldest) : 1);
    app->timeline = (carom_aabb){from, to};
    add_hot_spot(screen, box_grown(app->timeline, GAP), (command){COMMAND_SCRUB, 0});
    canvas_capsule(target, from, to, 2, COLOR_EDGE);
    canvas_capsule(target, from, knob, 2, color_fade(COLOR_AMBER, 0.7F));
    canvas_circle(target, knob, 7, COLOR_AMBER);

    vec2 at = xy(from.x, box.min.y + 21);
    at.x += GAP + canvas_print(target, at, (text_style){.size = 12, .ink = COLOR_TEXT, .face = FACE_MONO_BOLD},
                               "frame %d", frame);
    at.x += canvas_print(target, at, QUIET_TEXT, "%.2f of %.2f s back", (double)(newest - frame) / FRAME_RATE,
                         (double)(newest - oldest) / FRAME_RATE);
    const hint hints[] = {
        {"[", "Rewind", {COMMAND_SKIP, -FRAME_RATE / 2}, 0},
        {",", "Back", {COMMAND_STEP_BACK, 0}, 0},
        {".", "Step", {COMMAND_STEP, 0}, 0},
        {"]", "Forward", {COMMAND_SKIP, FRAME_RATE / 2}, 0},
        {"P", "Play", {COMMAND_PAUSE, 0}, 0},
    };
    draw_hints_to(screen, xy(box.max.x - GAP, at.y), at.x, hints, (int32_t)SDL_arraysize(hints));
}
