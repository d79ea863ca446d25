// The menu of scenes and the list of keys, which cover the scene and hold it still.
#include "viewer/panels/widgets.h"

#define SHEET_MARGIN 28.0F
#define MENU_COLUMN 176.0F
#define MENU_ROW 34.0F
#define HELP_COLUMN 330.0F
#define HELP_ROW 27.0F

enum { HELP_ROWS = 8 };

// A sheet is laid out at its full size, about (0, 0) at the top left of its content, and shrunk to fit the window.
static void open_sheet(const easel *screen, vec2 content) {
    carom_aabb whole = box_grown((carom_aabb){{0, 0}, screen->size}, 1);
    add_hot_spot(screen, whole, (command){COMMAND_ESCAPE, 0});
    canvas_box(screen->canvas, whole, 0, color_fade(COLOR_NIGHT, 0.75F));
    float margin = 2 * (SHEET_MARGIN + GAP);
    float fit = least(least(screen->size.x / (content.x + margin), screen->size.y / (content.y + margin)), 1);
    vec2 corner = times(along(screen->size, content, -fit), 0.5F);
    canvas_push(screen->canvas, (carom_pose){{roundf(corner.x), roundf(corner.y)}, 0}, fit);
    draw_panel(screen, box_grown((carom_aabb){{0, 0}, content}, SHEET_MARGIN));
}

// The games fill the first column.
int32_t menu_rows(const viewer *app) {
    int32_t rows = 1;
    while (rows < app->scenes->count && app->scenes->entries[rows].group == GROUP_GAMES) rows++;
    return rows;
}

static void draw_menu_entry(const easel *screen, vec2 corner, int32_t index) {
    const viewer *app = screen->app;
    const catalog_entry *entry = &app->scenes->entries[index];
    carom_aabb box = box_at(corner, MENU_COLUMN - GAP, MENU_ROW - 4);
    bool is_game = entry->group == GROUP_GAMES, is_choice = index == app->menu_choice;
    add_hot_spot(screen, box, (command){COMMAND_OPEN, index});
    canvas_box(screen->canvas, box, 6, is_choice ? COLOR_AMBER : color_fade(COLOR_RAISED, is_game ? 1 : 0.5F));
    text_style style = {
        .size = 13, .ink = is_choice ? COLOR_NIGHT : COLOR_TEXT, .face = is_game ? FACE_BOLD : FACE_PLAIN};
    float y = box_center(box).y;
    canvas_text(screen->canvas, xy(corner.x + GAP, y), style, entry->type.name);
    if (index == app->chosen.scene)
        canvas_circle(screen->canvas, xy(box.max.x - GAP, y), 3, is_choice ? COLOR_NIGHT : COLOR_AMBER);
}

void draw_menu(const easel *screen) {
    const viewer *app = screen->app;
    const catalog *scenes = app->scenes;
    int32_t rows = menu_rows(app);
    int32_t columns = (scenes->count + rows - 1) / rows;
    vec2 content = xy((float)columns * MENU_COLUMN - GAP, (float)rows * MENU_ROW + 62);
    open_sheet(screen, content);
    for (int32_t i = 0; i < scenes->count; i++) {
        int32_t column = i / rows;
        vec2 corner = xy((float)column * MENU_COLUMN, 22 + (float)(i % rows) * MENU_ROW);
        if (i == 0 || i == rows) canvas_text(screen->canvas, xy(corner.x, 4), HEADING_TEXT, i == 0 ? "PLAY" : "BENCH");
        draw_menu_entry(screen, corner, i);
    }
    vec2 at = xy(0, content.y - 10);
    at.x += canvas_text(screen->canvas, at, BODY_TEXT, scenes->entries[app->menu_choice].type.summary);
    const hint hints[] = {{"Enter", "Open", {COMMAND_OPEN, app->menu_choice}, 0},
                          {"Esc", "Close", {COMMAND_ESCAPE, 0}, 0}};
    draw_hints_to(screen, xy(content.x, at.y), at.x, hints, 2);
    canvas_pop(screen->canvas);
}

static void draw_help_column(const easel *screen, int place, const char *heading, const scene_help help[HELP_ROWS]) {
    int row = place / 2;
    vec2 at = xy((float)(place % 2) * HELP_COLUMN, 4 + (float)row * 7.5F * HELP_ROW);
    canvas_text(screen->canvas, at, HEADING_TEXT, heading);
    for (int i = 0; i < HELP_ROWS && help[i].keys; i++) {
        at.y = roundf(at.y + HELP_ROW);
        float width = draw_keys(screen, at, help[i].keys, 0);
        canvas_text(screen->canvas, xy(at.x + most(width + GAP, 112), at.y), BODY_TEXT, help[i].meaning);
    }
}

void draw_help(const easel *screen) {
    static const scene_help time[HELP_ROWS] = {
        {"P", "Pause, and show the timeline"},
        {", .", "A frame back, or on"},
        {"[ ]", "Half a second back, or on"},
        {"T", "Slow motion"},
        {"R", "Restart"},
        {"O", "Let a game play itself"},
    };
    static const scene_help view[HELP_ROWS] = {
        {"Click", "Read a body's state"},
        {"Drag", "Move a body, or pan"},
        {"Right-drag", "Pan"},
        {"Wheel + -", "Zoom"},
        {"F", "Fit the scene"},
        {"1…8", "Overlays"},
    };
    static const scene_help program[HELP_ROWS] = {
        {"Tab", "Scenes"},        {"PgUp PgDn", "Previous or next scene"},
        {"N", "Sound off or on"}, {"F11", "Full screen"},
        {"H", "These keys"},      {"Esc Q", "Quit"},
    };
    const scene_help *own = screen->app->playing.type->help;
    open_sheet(screen, xy(2 * HELP_COLUMN, (own[6].keys ? 16.0F : 14.0F) * HELP_ROW));
    draw_help_column(screen, 0, "TIME", time);
    draw_help_column(screen, 1, "VIEW", view);
    draw_help_column(screen, 2, "PROGRAM", program);
    if (own[0].keys) draw_help_column(screen, 3, "THIS SCENE", own);
    canvas_pop(screen->canvas);
}
