#include "tests/viewer/session.h"
#include "viewer/events.h"
#include "viewer/picture.h"
#include <string.h>

const catalog *all_scenes(void) {
    static catalog scenes;
    if (scenes.count == 0) catalog_fill(&scenes);
    return &scenes;
}

static void read_back(FILE *file, char *text, size_t size) {
    rewind(file);
    text[fread(text, 1, size - 1, file)] = '\0';
    fclose(file);
}

bool parse_arguments(const char *arguments, options *parsed, char *complaint, size_t size) {
    static char line[256];
    snprintf(line, sizeof line, "carom-viewer %s", arguments);
    char *words[32];
    int count = 0;
    for (char *word = strtok(line, " "); word && count < 32; word = strtok(NULL, " ")) words[count++] = word;
    FILE *errors = tmpfile();
    ck_assert_ptr_nonnull(errors);
    bool accepted = options_parse(parsed, all_scenes(), count, words, errors);
    read_back(errors, complaint, size);
    return accepted;
}

viewer *open_viewer(const char *arguments) {
    options parsed;
    char complaint[256];
    REQUIRE(parse_arguments(arguments, &parsed, complaint, sizeof complaint), "%s", complaint);
    viewer *app = viewer_create(all_scenes(), &parsed);
    ck_assert_ptr_nonnull(app);
    return app;
}

void play_frames(viewer *app, int32_t count) {
    for (int32_t i = 0; i < count; i++) viewer_advance(app);
}

void lay_out(viewer *app) {
    canvas *target = canvas_create(NULL);
    REQUIRE(target && picture_draw(app, target, app->chosen.width / 4, app->chosen.height / 4, 0.25F), "%s",
            SDL_GetError());
    canvas_destroy(target);
}

void set_key(viewer *app, SDL_Keycode key, bool down) {
    events_handle(app, &(SDL_Event){.key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP, .keysym.sym = key}}, 0);
}

void tap_key(viewer *app, SDL_Keycode key) {
    set_key(app, key, true);
    set_key(app, key, false);
}

void move_mouse(viewer *app, vec2 at) {
    SDL_MouseMotionEvent motion = {.type = SDL_MOUSEMOTION, .x = (int)lroundf(at.x), .y = (int)lroundf(at.y)};
    events_handle(app, &(SDL_Event){.motion = motion}, 0);
}

void set_button(viewer *app, Uint8 button, bool down) {
    SDL_MouseButtonEvent press = {.type = down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP,
                                  .button = button,
                                  .x = (int)app->mouse.x,
                                  .y = (int)app->mouse.y};
    events_handle(app, &(SDL_Event){.button = press}, 0);
}

vec2 on_screen(const viewer *app, vec2 in_world) {
    projection seen = app->lens.seen;
    return along(seen.anchor, xy(in_world.x - seen.center.x, seen.center.y - in_world.y), seen.zoom);
}

double reported(const viewer *app, const char *name) {
    char text[4096], label[64];
    FILE *output = tmpfile();
    ck_assert_ptr_nonnull(output);
    viewer_report(app, output);
    read_back(output, text, sizeof text);
    snprintf(label, sizeof label, "\n%s: ", name);
    const char *line = strstr(text, label);
    REQUIRE(line, "no '%s' in:\n%s", name, text);
    return line ? SDL_strtod(line + strlen(label), NULL) : 0;
}
