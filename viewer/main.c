#include "viewer/picture.h"
#include "viewer/window.h"
#include <stdlib.h>

enum { EXIT_USAGE = 2 };

static void list_scenes(const catalog *scenes) {
    for (int32_t i = 0; i < scenes->count; i++)
        printf("%-14s %s\n", scenes->entries[i].type.name, scenes->entries[i].type.summary);
}

static bool take_screenshot(viewer *app, const options *chosen) {
    canvas *target = canvas_create(NULL);
    int width = (int)lroundf((float)chosen->width * chosen->density);
    int height = (int)lroundf((float)chosen->height * chosen->density);
    bool drawn = target && picture_draw(app, target, width, height, chosen->density);
    if (!drawn) fprintf(stderr, "carom-viewer: cannot draw: %s\n", SDL_GetError());
    bool saved = drawn && picture_save(target, chosen->screenshot);
    canvas_destroy(target);
    return saved;
}

static bool run_headless(const catalog *scenes, const options *chosen) {
    viewer *app = viewer_create(scenes, chosen);
    if (!app) return false;
    while (!viewer_is_done(app)) viewer_advance(app);
    viewer_report(app, stdout);
    bool succeeded = !chosen->screenshot || take_screenshot(app, chosen);
    viewer_destroy(app);
    SDL_Quit();
    return succeeded;
}

int main(int count, char **arguments) {
    static catalog scenes;
    catalog_fill(&scenes);
    options chosen;
    if (!options_parse(&chosen, &scenes, count, arguments, stderr)) return EXIT_USAGE;

    if (chosen.help)
        options_print_help(stdout);
    else if (chosen.version)
        printf("carom-viewer %d.%d.%d\n", CAROM_VERSION_MAJOR, CAROM_VERSION_MINOR, CAROM_VERSION_PATCH);
    else if (chosen.list)
        list_scenes(&scenes);
    else if (!(chosen.headless ? run_headless(&scenes, &chosen) : window_run(&scenes, &chosen)))
        return EXIT_FAILURE;
    return EXIT_SUCCESS;
}
