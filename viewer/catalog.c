#include "viewer/catalog.h"
#include "bench/stage.h"
#include "viewer/demos/demos.h"
#include "viewer/pinball/game.h"
#include <string.h>

// Given to a bench scene that has the name of a game.
#define BENCH_PREFIX "bench-"

static carom_world *open_stage(void *state, const scene_options *options) {
    const char *name = options->name;
    if (strncmp(name, BENCH_PREFIX, strlen(BENCH_PREFIX)) == 0) name += strlen(BENCH_PREFIX);
    stage_options chosen = {options->scale, options->seed, options->world.thread_count, options->clock};
    stage **opened = state;
    *opened = stage_open(stage_find(name), &chosen);
    return *opened ? stage_world(*opened) : NULL;
}

static void close_stage(void *state) { stage_close(*(stage **)state); }

static void advance_stage(void *state, scene_frame *frame) {
    stage_script(*(stage **)state, frame->number);
    scene_step(frame, FRAME_SECONDS);
}

static void add_stage(catalog *scenes, stage_info info) {
    bool taken = catalog_find(scenes, info.name) >= 0;
    catalog_entry *entry = &scenes->entries[scenes->count++];
    snprintf(entry->name, sizeof entry->name, "%s%s", taken ? BENCH_PREFIX : "", info.name);
    entry->group = GROUP_BENCH;
    entry->type = (scene_type){.name = entry->name,
                               .summary = info.summary,
                               .state_size = sizeof(stage *),
                               .frame = info.frame,
                               .open = open_stage,
                               .close = close_stage,
                               .advance = advance_stage};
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
