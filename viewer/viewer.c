#include "viewer/viewer.h"
#include <inttypes.h>

#define ZOOM_PER_NOTCH 1.2F

enum { MOST_FRAMES_AT_ONCE = 4, MOST_SLOWDOWN = 64 };

double viewer_clock(void) { return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency(); }

static double world_clock(void *context) {
    (void)context;
    return viewer_clock();
}

static void close_scene(viewer *app) {
    speaker_close(&app->output);
    history_clear(&app->past);
    player_close(&app->playing);
}

static void open_scene(viewer *app, int32_t index) {
    const catalog_entry *entry = &app->scenes->entries[index];
    options *chosen = &app->chosen;
    scene_options settings = {
        .seed = chosen->seed, .autoplay = chosen->autoplay, .scale = chosen->scale, .world = carom_world_defaults()};
    settings.clock = viewer_clock;
    settings.world.clock = world_clock;
    settings.world.thread_count = chosen->threads;
    player opened;
    if (!player_open(&opened, &entry->type, settings)) {
        fprintf(stderr, "carom-viewer: the scene '%s' would not open\n", entry->type.name);
        app->failed = true;
        return;
    }
    close_scene(app);
    app->playing = opened;
    if (!chosen->mute) speaker_open(&app->output, entry->type.sound);
    if (index != chosen->scene) camera_reset(&app->lens);
    // A bench scene is there for its timings.
    if (!chosen->has_overlays && !chosen->headless)
        chosen->overlays = entry->group == GROUP_BENCH ? 1U << OVERLAY_PLOT : 0;
    chosen->scene = index;
    app->hand = (grip){0};
    app->selected = (carom_body){0};
    app->sheet = SHEET_NONE;
    app->paused = app->has_mouse = false;
    app->settled = true;
    app->owed = 0;
    app->timing_count = 0;
    app->impacts.count = 0;
    controls_forget(&app->hands);
}

viewer *viewer_create(const catalog *scenes, const options *chosen) {
    viewer *app = SDL_calloc(1, sizeof *app);
    if (!app) {
        fputs("carom-viewer: out of memory\n", stderr);
        return NULL;
    }
    app->scenes = scenes;
    app->chosen = *chosen;
    app->slowdown = 1;
    app->past.budget = chosen->headless ? 0 : (size_t)chosen->history_megabytes << 20;
    open_scene(app, chosen->scene);
    if (app->failed) {
        viewer_destroy(app);
        return NULL;
    }
    app->lens.zoom = chosen->zoom;
    return app;
}

void viewer_destroy(viewer *app) {
    if (!app) return;
    close_scene(app);
    SDL_free(app);
}

// Time

bool viewer_is_running(const viewer *app) { return !app->paused && app->sheet == SHEET_NONE; }

bool viewer_is_done(const viewer *app) {
    return app->quitting || (app->chosen.frames >= 0 && app->frames_run >= app->chosen.frames);
}

void viewer_advance(viewer *app) {
    player *playing = &app->playing;
    scene_frame frame = {.autoplay = app->chosen.autoplay, .has_pointer = app->has_mouse};
    if (app->has_mouse) frame.pointer = app->hand.target = camera_to_world(&app->lens, app->mouse);
    controls_take(&app->hands, playing, &frame);
    if (app->past.budget) history_record(&app->past, playing);
    grip_apply(&app->hand, playing->world, box_size(playing->type->frame).y / app->lens.zoom);

    double start = viewer_clock();
    player_advance(playing, &frame);
    double seconds = viewer_clock() - start;
    app->timings[app->timing_count++ % TIMING_FRAMES] = (timing){frame.cost, seconds - frame.cost.seconds, 0};
    app->physics_seconds += frame.cost.seconds;
    app->frames_run++;
    if (overlay_is_on(app->chosen.overlays, OVERLAY_IMPACTS)) trails_record(&app->impacts, playing);
    if (!app->chosen.mute) speaker_play(&app->output, &frame);
}

void viewer_catch_up(viewer *app, float elapsed) {
    if (!viewer_is_running(app)) {
        controls_forget(&app->hands);
        return;
    }
    app->owed += elapsed / (float)app->slowdown;
    double start = viewer_clock();
    for (int i = 0; app->owed >= FRAME_SECONDS && !viewer_is_done(app); i++) {
        // A scene that cannot keep up runs slowly, rather than make each picture later than the last.
        if (i == MOST_FRAMES_AT_ONCE || viewer_clock() - start > FRAME_SECONDS / 2) {
            controls_hurry(&app->hands, app->owed);
            app->owed = 0;
            app->settled = true;
            return;
        }
        viewer_advance(app);
        app->owed -= FRAME_SECONDS;
        app->settled = false;
    }
}

float viewer_fraction(const viewer *app) { return app->settled ? 1 : clamp(app->owed / FRAME_SECONDS, 0, 1); }

void viewer_note_render(viewer *app, double seconds) {
    if (!viewer_is_running(app) || app->timing_count == 0) return;
    app->render_seconds += seconds;
    // When several frames ran for one picture, the picture's time goes to the last of them.
    app->timings[(app->timing_count - 1) % TIMING_FRAMES].render = seconds;
}

// Commands

static void set_paused(viewer *app, bool paused) {
    app->paused = paused;
    app->settled = true;
    app->owed = 0;
}

static void scrub(viewer *app, int32_t frame) {
    set_paused(app, true);
    if (history_seek(&app->past, &app->playing, frame)) grip_release(&app->hand);
}

// Through the kept frames while there are any, so that stepping to and fro changes nothing.
static void step(viewer *app) {
    set_paused(app, true);
    int32_t next = app->playing.now.frame + 1;
    if (history_beside(&app->past, &app->playing, true) == next)
        scrub(app, next);
    else
        viewer_advance(app);
}

static void toggle_sheet(viewer *app, sheet which) {
    app->sheet = app->sheet == which ? SHEET_NONE : which;
    app->menu_choice = app->chosen.scene;
}

static void escape(viewer *app) {
    if (app->sheet != SHEET_NONE)
        app->sheet = SHEET_NONE;
    else
        app->quitting = true;
}

void viewer_command(viewer *app, command order) {
    options *chosen = &app->chosen;
    int32_t scene_count = app->scenes->count;
    switch (order.kind) {
    case COMMAND_NONE: break;
    case COMMAND_QUIT: app->quitting = true; break;
    case COMMAND_ESCAPE: escape(app); break;
    case COMMAND_MENU: toggle_sheet(app, SHEET_MENU); break;
    case COMMAND_HELP: toggle_sheet(app, SHEET_HELP); break;
    case COMMAND_OPEN: open_scene(app, order.value); break;
    case COMMAND_NEIGHBOUR: open_scene(app, (chosen->scene + order.value + scene_count) % scene_count); break;
    case COMMAND_RESTART: open_scene(app, chosen->scene); break;
    case COMMAND_PAUSE: set_paused(app, !app->paused); break;
    case COMMAND_STEP: step(app); break;
    case COMMAND_STEP_BACK: scrub(app, history_beside(&app->past, &app->playing, false)); break;
    case COMMAND_SKIP: scrub(app, app->playing.now.frame + order.value); break;
    case COMMAND_SCRUB: scrub(app, order.value); break;
    case COMMAND_SLOW: app->slowdown = app->slowdown < MOST_SLOWDOWN ? app->slowdown * 4 : 1; break;
    case COMMAND_AUTOPLAY: chosen->autoplay = !chosen->autoplay; break;
    case COMMAND_OVERLAY:
        chosen->overlays ^= 1U << order.value;
        chosen->has_overlays = true;
        break;
    case COMMAND_ZOOM:
        camera_zoom(&app->lens, app->has_mouse ? app->mouse : app->lens.seen.anchor,
                    powf(ZOOM_PER_NOTCH, (float)order.value));
        break;
    case COMMAND_FIT: camera_reset(&app->lens); break;
    case COMMAND_MUTE: chosen->mute = !chosen->mute; break;
    case COMMAND_FULL_SCREEN: app->full_screen = !app->full_screen; break;
    }
}

// Words

static void append(char *text, size_t size, const char *part) {
    if (!*part) return;
    SDL_strlcat(text, " | ", size);
    SDL_strlcat(text, part, size);
}

void viewer_title(const viewer *app, char *text, size_t size) {
    const player *playing = &app->playing;
    char part[128] = "";
    SDL_snprintf(text, size, "Carom | %s", playing->type->name);
    if (playing->type->status) playing->type->status(playing->state, part, sizeof part);
    append(text, size, part);
    SDL_snprintf(part, sizeof part, "paused at frame %d", playing->now.frame);
    if (app->paused) append(text, size, part);
    SDL_snprintf(part, sizeof part, "1/%d speed", app->slowdown);
    if (app->slowdown > 1) append(text, size, part);
    if (app->sheet != SHEET_NONE) append(text, size, app->sheet == SHEET_MENU ? "scenes" : "keys");
    if (!carom_body_exists(playing->world, app->selected)) return;
    vec2 at = carom_body_position(playing->world, app->selected);
    SDL_snprintf(part, sizeof part, "%s at %.2f, %.2f", app->hand.body.id ? "dragging" : "body", at.x, at.y);
    append(text, size, part);
}

void viewer_report(const viewer *app, FILE *output) {
    const player *playing = &app->playing;
    fprintf(output, "scene: %s\nframes: %" PRId64 "\n", playing->type->name, app->frames_run);
    if (playing->type->report) playing->type->report(playing->state, output);
    fprintf(output, "world_hash: %016" PRIx64 "\n", carom_world_hash(playing->world));
    fprintf(output, "physics_ms: %.3f\n", app->physics_seconds * 1000);
    if (!app->chosen.headless) fprintf(output, "render_ms: %.3f\n", app->render_seconds * 1000);
}
