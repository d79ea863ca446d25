#include "viewer/events.h"
#include "viewer/panels/panels.h"

// Points. A click this near a body picks it.
#define PICK_SLACK 5.0F

typedef struct shortcut {
    SDL_Keycode key;
    command action;
    bool repeats;
} shortcut;

static command command_of_key(const SDL_KeyboardEvent *press) {
    static const shortcut shortcuts[] = {
        {SDLK_q, {COMMAND_QUIT, 0}, false},
        {SDLK_ESCAPE, {COMMAND_ESCAPE, 0}, false},
        {SDLK_TAB, {COMMAND_MENU, 0}, false},
        {SDLK_h, {COMMAND_HELP, 0}, false},
        {SDLK_F1, {COMMAND_HELP, 0}, false},
        {SDLK_PAGEUP, {COMMAND_NEIGHBOUR, -1}, false},
        {SDLK_PAGEDOWN, {COMMAND_NEIGHBOUR, 1}, false},
        {SDLK_r, {COMMAND_RESTART, 0}, false},
        {SDLK_p, {COMMAND_PAUSE, 0}, false},
        {SDLK_PERIOD, {COMMAND_STEP, 0}, true},
        {SDLK_COMMA, {COMMAND_STEP_BACK, 0}, true},
        {SDLK_LEFTBRACKET, {COMMAND_SKIP, -FRAME_RATE / 2}, true},
        {SDLK_RIGHTBRACKET, {COMMAND_SKIP, FRAME_RATE / 2}, true},
        {SDLK_t, {COMMAND_SLOW, 0}, false},
        {SDLK_o, {COMMAND_AUTOPLAY, 0}, false},
        {SDLK_EQUALS, {COMMAND_ZOOM, 1}, true},
        {SDLK_PLUS, {COMMAND_ZOOM, 1}, true},
        {SDLK_MINUS, {COMMAND_ZOOM, -1}, true},
        {SDLK_f, {COMMAND_FIT, 0}, false},
        {SDLK_n, {COMMAND_MUTE, 0}, false},
        {SDLK_F11, {COMMAND_FULL_SCREEN, 0}, false},
    };
    // By place, since on some layouts the digits need Shift.
    int32_t digit = (int32_t)press->keysym.scancode - SDL_SCANCODE_1;
    if (digit >= 0 && digit < OVERLAY_COUNT && !press->repeat) return (command){COMMAND_OVERLAY, digit};
    for (size_t i = 0; i < SDL_arraysize(shortcuts); i++)
        if (shortcuts[i].key == press->keysym.sym && (shortcuts[i].repeats || !press->repeat))
            return shortcuts[i].action;
    return (command){COMMAND_NONE, 0};
}

// The key that a controller's button stands for in the viewer's own controls.
static SDL_Keycode key_of_button(Uint8 button) {
    switch (button) {
    case SDL_CONTROLLER_BUTTON_BACK: return SDLK_TAB;
    case SDL_CONTROLLER_BUTTON_Y: return SDLK_p;
    case SDL_CONTROLLER_BUTTON_A: return SDLK_RETURN;
    case SDL_CONTROLLER_BUTTON_DPAD_UP: return SDLK_UP;
    case SDL_CONTROLLER_BUTTON_DPAD_DOWN: return SDLK_DOWN;
    case SDL_CONTROLLER_BUTTON_DPAD_LEFT: return SDLK_LEFT;
    case SDL_CONTROLLER_BUTTON_DPAD_RIGHT: return SDLK_RIGHT;
    default: return SDLK_UNKNOWN;
    }
}

static void move_in_menu(viewer *app, SDL_Keycode key) {
    int32_t count = app->scenes->count;
    int32_t down = (key == SDLK_DOWN) - (key == SDLK_UP), right = (key == SDLK_RIGHT) - (key == SDLK_LEFT);
    app->menu_choice = (app->menu_choice + down + count) % count;
    app->menu_choice = SDL_clamp(app->menu_choice + right * menu_rows(app), 0, count - 1);
    if (key == SDLK_RETURN || key == SDLK_SPACE) viewer_command(app, (command){COMMAND_OPEN, app->menu_choice});
}

static void press_key(viewer *app, const SDL_KeyboardEvent *press) {
    if (app->sheet == SHEET_MENU) move_in_menu(app, press->keysym.sym);
    viewer_command(app, command_of_key(press));
}

static const hot_spot *hot_spot_under_mouse(const viewer *app) {
    for (int32_t i = app->hot_spot_count - 1; i >= 0; i--)
        if (box_has(app->hot_spots[i].box, app->mouse)) return &app->hot_spots[i];
    return NULL;
}

static void move_mouse(viewer *app, int x, int y) {
    vec2 to = xy((float)x, (float)y);
    if (app->mouse_job == MOUSE_PANS) camera_drag(&app->lens, minus(to, app->mouse));
    app->mouse = to;
    app->has_mouse = true;
    if (app->mouse_job == MOUSE_SCRUBS) viewer_command(app, (command){COMMAND_SCRUB, timeline_frame_at(app, to.x)});
    const hot_spot *spot = hot_spot_under_mouse(app);
    if (spot && spot->action.kind == COMMAND_OPEN) app->menu_choice = spot->action.value;
}

static void press_in_world(viewer *app) {
    const carom_world *world = app->playing.world;
    vec2 point = camera_to_world(&app->lens, app->mouse);
    app->selected = grip_pick(world, point, PICK_SLACK / app->lens.seen.zoom);
    app->mouse_job = grip_take(&app->hand, world, app->selected, point) ? MOUSE_DRAGS : MOUSE_PANS;
}

static void release_mouse(viewer *app) {
    app->mouse_job = MOUSE_IDLE;
    grip_release(&app->hand);
}

static void press_mouse(viewer *app, const SDL_MouseButtonEvent *press) {
    release_mouse(app);
    move_mouse(app, press->x, press->y);
    const hot_spot *spot = hot_spot_under_mouse(app);
    if (press->button != SDL_BUTTON_LEFT) {
        app->mouse_job = MOUSE_PANS;
    } else if (!spot) {
        press_in_world(app);
    } else if (spot->action.kind == COMMAND_SCRUB) {
        app->mouse_job = MOUSE_SCRUBS;
        move_mouse(app, press->x, press->y);
    } else {
        viewer_command(app, spot->action);
    }
}

void events_handle(viewer *app, const SDL_Event *event, float late) {
    // A press that works a sheet is not the scene's, but a release must never be lost.
    bool is_press = event->type == SDL_KEYDOWN || event->type == SDL_CONTROLLERBUTTONDOWN;
    if (!is_press || app->sheet == SHEET_NONE)
        controls_handle(&app->hands, event, app->owed + late / (float)app->slowdown);

    switch (event->type) {
    case SDL_QUIT: app->quitting = true; break;
    case SDL_KEYDOWN: press_key(app, &event->key); break;
    case SDL_CONTROLLERBUTTONDOWN:
        press_key(app, &(SDL_KeyboardEvent){.keysym.sym = key_of_button(event->cbutton.button)});
        break;
    case SDL_MOUSEMOTION: move_mouse(app, event->motion.x, event->motion.y); break;
    case SDL_MOUSEBUTTONDOWN: press_mouse(app, &event->button); break;
    case SDL_MOUSEBUTTONUP: release_mouse(app); break;
    case SDL_MOUSEWHEEL: viewer_command(app, (command){COMMAND_ZOOM, event->wheel.y}); break;
    default: break;
    }
}
