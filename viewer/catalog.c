#include "viewer/catalog.h"
#include "viewer/bench_scene.h"
#include "viewer/demos/demos.h"
#include "viewer/pinball/game.h"
#include <string.h>

static void add_stage(catalog *scenes, stage_info info) {
    bool taken = catalog_find(scenes, info.name) >= 0;
    catalog_entry *entry = &scenes->entries[scenes->count++];
    snprintf(entry->name, sizeof entry->name, "%s%s", taken ? BENCH_PREFIX : "", info.name);
    entry->group = GROUP_BENCH;
    entry->type = bench_scene_type(info, entry->name);
}

void catalog_fill(catalog *scenes) {
    const scene_type *const games[] = {&pinball_scene, &platformer_scene, &car_scene, &shooter_scene, &rewind_scene};
    scenes->count = 0;
    for (size_t i = 0; i < sizeof games / sizeof(const scene_type *); i++)
        scenes->entries[scenes->count++] = (catalog_entry){.type = *games[i], .group = GROUP_GAMES};
    for (int32_t i = 0; i < stage_count() && scenes->count < CATALOG_CAPACITY; i++)
        add_stage(scenes, stage_describe(i));
}

int32_t catalog_find(const catalog *scenes, const char *name) {
    for (int32_t i = 0; i < scenes->count; i++)
        if (strcmp(scenes->entries[i].type.name, name) == 0) return i;
    return -1;
}
