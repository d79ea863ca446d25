#include "viewer/window.h"
#include "viewer/events.h"
#include "viewer/picture.h"

// Seconds.
#define DISPLAY_MARGIN 0.003 // how long before the display wants it a picture should be ready
#define TITLE_INTERVAL 0.1   // between changes of the title, which are slow on some desktops
#define TIMER_GRAIN 0.001    // SDL waits in whole milliseconds
#define LONGEST_WAIT 1.0     // when nothing moves

typedef struct window {
    SDL_Window *frame;
    SDL_Renderer *renderer;
    canvas *canvas;
    viewer *app;
    double caught_up;  // when the scene last was
    double next_start; // of the next picture
    double usual_work; // seconds from the start of a picture to its being ready
    double title_time;
    bool stale; // something has happened since the last picture
    bool full_screen;
} window;

static bool complain(const char *about) {
    fprintf(stderr, "carom-viewer: %s: %s\n", about, SDL_GetError());
    return false;
}

// With no display SDL falls back on a driver that shows nothing, where the user could not even quit.
static bool start_video(void) {
    SDL_SetHint("SDL_WINDOWS_DPI_SCALING", "1");
    bool started = SDL_Init(SDL_INIT_VIDEO) == 0;
    const char *driver = started ? SDL_GetCurrentVideoDriver() : "dummy";
    bool is_blind = SDL_strcmp(driver, "offscreen") == 0 || SDL_strcmp(driver, "dummy") == 0;
    if (!is_blind || (started && SDL_getenv("SDL_VIDEODRIVER"))) return true;
    fputs("carom-viewer: there is no display; --headless runs without one\n", stderr);
    return false;
}

static bool open_window(window *shown, const options *chosen) {
    SDL_Rect room = {0, 0, chosen->width, chosen->height};
    SDL_GetDisplayUsableBounds(0, &room);
    SDL_SetHint(SDL_HINT_RENDER_BATCHING, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    shown->frame =
        SDL_CreateWindow("Carom", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, SDL_min(chosen->width, room.w),
                         SDL_min(chosen->height, room.h), SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!shown->frame) return complain("cannot open a window");
    SDL_SetWindowMinimumSize(shown->frame, 320, 320);
    SDL_StopTextInput();
    shown->renderer = SDL_CreateRenderer(shown->frame, -1, SDL_RENDERER_PRESENTVSYNC);
    if (!shown->renderer) shown->renderer = SDL_CreateRenderer(shown->frame, -1, 0);
    if (shown->renderer) shown->canvas = canvas_create(shown->renderer);
    return shown->canvas || complain("cannot draw");
}

static void close_window(window *shown) {
    viewer_destroy(shown->app);
    canvas_destroy(shown->canvas);
    if (shown->renderer) SDL_DestroyRenderer(shown->renderer);
    if (shown->frame) SDL_DestroyWindow(shown->frame);
    SDL_Quit();
}

static void handle(window *shown, const SDL_Event *event) {
    if (event->type == SDL_CONTROLLERDEVICEADDED) SDL_GameControllerOpen(event->cdevice.which);
    if (event->type == SDL_CONTROLLERDEVICEREMOVED)
        SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event->cdevice.which));
    bool was_running = viewer_is_running(shown->app);
    double age = (double)(SDL_GetTicks() - event->common.timestamp) / 1000;
    events_handle(shown->app, event, (float)fmax(viewer_clock() - age - shown->caught_up, 0));
    // Time that passed while it stood still, or while a scene opened, is not owed.
    if (!was_running || shown->app->playing.now.frame == 0) shown->caught_up = viewer_clock();
    shown->stale = true;
}

static bool is_hidden(const window *shown) { return SDL_GetWindowFlags(shown->frame) & SDL_WINDOW_MINIMIZED; }

// SDL stamps an event when it collects it. Waiting here for events, rather than for the display in SDL_RenderPresent,
// is what gives a key its own time within the frame.
static void wait_for_turn(window *shown) {
    SDL_Event event;
    for (;;) {
        while (SDL_PollEvent(&event)) handle(shown, &event);
        bool idle = is_hidden(shown) || (!viewer_is_running(shown->app) && !shown->stale);
        double wait = idle ? LONGEST_WAIT : shown->next_start - viewer_clock();
        if (wait <= 0 || shown->app->quitting) return;
        if (SDL_WaitEventTimeout(&event, (int)ceil(wait / TIMER_GRAIN))) handle(shown, &event);
    }
}

static double display_period(const window *shown) {
    SDL_DisplayMode mode;
    bool known = SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(shown->frame), &mode) == 0;
    return 1.0 / (known && mode.refresh_rate > 0 ? mode.refresh_rate : FRAME_RATE);
}

static void update_frame(window *shown) {
    if (shown->full_screen != shown->app->full_screen) {
        shown->full_screen = shown->app->full_screen;
        SDL_SetWindowFullscreen(shown->frame, shown->full_screen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    }
    char title[256];
    viewer_title(shown->app, title, sizeof title);
    bool too_soon = viewer_is_running(shown->app) && viewer_clock() < shown->title_time + TITLE_INTERVAL;
    if (too_soon || SDL_strcmp(title, SDL_GetWindowTitle(shown->frame)) == 0) return;
    SDL_SetWindowTitle(shown->frame, title);
    shown->title_time = viewer_clock();
}

static bool draw(window *shown) {
    int width = 0, height = 0, points = 0;
    SDL_GetRendererOutputSize(shown->renderer, &width, &height);
    SDL_GetWindowSize(shown->frame, &points, NULL);
    float density = (float)SDL_max(width, 1) / (float)SDL_max(points, 1);
    return picture_draw(shown->app, shown->canvas, width, height, density) || complain("cannot draw");
}

static bool show_picture(window *shown) {
    double start = viewer_clock();
    viewer_catch_up(shown->app, (float)(start - shown->caught_up));
    shown->caught_up = start;
    double drawing = viewer_clock();
    if (!draw(shown)) return false;
    double ready = viewer_clock();
    viewer_note_render(shown->app, ready - drawing);
    SDL_RenderPresent(shown->renderer);
    double presented = viewer_clock();
    update_frame(shown);
    shown->stale = false;

    // Just in time for the display's next turn; but no sooner than a period on, for a window with no vertical sync.
    double period = display_period(shown);
    shown->usual_work = fmax(ready - start, 0.9 * shown->usual_work);
    double in_time = presented + period - shown->usual_work - DISPLAY_MARGIN;
    shown->next_start = fmax(start + period - TIMER_GRAIN, fmin(in_time, start + period + TIMER_GRAIN));
    return true;
}

static bool play(window *shown, const options *chosen) {
    shown->caught_up = shown->next_start = viewer_clock();
    while (!viewer_is_done(shown->app)) {
        if (!show_picture(shown)) return false;
        wait_for_turn(shown);
    }
    if (chosen->frames >= 0) viewer_report(shown->app, stdout);
    shown->app->settled = true;
    return !chosen->screenshot || (draw(shown) && picture_save(shown->canvas, chosen->screenshot));
}

bool window_run(const catalog *scenes, const options *chosen) {
    window shown = {0};
    if (start_video() && open_window(&shown, chosen)) {
        // It works without either.
        SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
        if (!chosen->mute) speaker_start_audio();
        shown.app = viewer_create(scenes, chosen);
    }
    bool succeeded = shown.app && play(&shown, chosen);
    close_window(&shown);
    return succeeded;
}
