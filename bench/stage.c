#include "bench/stage.h"

#include "bench/memory.h"
#include "bench/scene.h"

#include <stdlib.h>

enum { MAX_WORLD_THREADS = 64 }; // Carom's own limit, since a stage has no peers

struct stage {
    play play;
};

int32_t stage_count(void) { return scene_count(); }
int32_t stage_find(const char *name) { return scene_index(name); }

stage_info stage_describe(int32_t index) {
    const scene *recipe = scene_at(index);
    return (stage_info){recipe->name, recipe->summary, recipe->frame, recipe->ignores_seed};
}

stage *stage_open(int32_t index, const stage_options *options) {
    const stage_options chosen = options ? *options : (stage_options){1, 1, 1, NULL};
    const bool scale_fits = chosen.scale >= MIN_SCALE && chosen.scale <= MAX_SCALE;
    const bool threads_fit = chosen.thread_count >= 1 && chosen.thread_count <= MAX_WORLD_THREADS;
    if (index < 0 || index >= scene_count() || !scale_fits || !threads_fit) return NULL;

    stage *opened = must_have(malloc(sizeof(stage)));
    const play_options settings = {chosen.scale, chosen.seed, chosen.thread_count, chosen.clock, OWN_SHAPES};
    opened->play = open_play(scene_at(index), &engine_carom, settings);
    return opened;
}

carom_world *stage_world(const stage *opened) { return unwrap_carom_world(opened->play.rig.world); }
void stage_script(stage *opened, int32_t frame) { script_play(&opened->play, frame); }

const carom_ray *stage_rays(const stage *opened, int32_t frame, int32_t *count) {
    const scene *recipe = opened->play.scene;
    *count = 0;
    return recipe->rays ? recipe->rays(&opened->play, recipe->warm_up_frames + frame, count) : NULL;
}

void stage_close(stage *opened) {
    if (!opened) return;
    close_play(&opened->play);
    free(opened);
}
