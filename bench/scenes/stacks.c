// Boxes that should stay where they were put.
#include "bench/scenes/list.h"

static double worst_drift(const play *played) {
    double worst = 0;
    for (int32_t i = 0; i < played->watched_count; i++) {
        const watched_body top = played->watched[i];
        const double drift = (double)distance_between(position_of(&played->rig, top.body), top.start);
        if (isnan(drift) || drift > worst) worst = drift;
    }
    return worst;
}

static const quality_figure top_box_drift = {"m of drift at the top", LOWER_IS_BETTER, worst_drift};

static void build_pyramid(play *played) {
    const int32_t rows = (int32_t)round((sqrt(1 + 8.0 * scale_bodies(played, 5050, 3)) - 1) / 2);
    played->body_count = rows * (rows + 1) / 2;
    add_floor(&played->rig, at(0, 0), 2 * (float)rows, 2);
    watch(played, add_pyramid(&played->rig, at(0, 0), rows));
}

const scene pyramid_scene = {
    .name = "pyramid",
    .summary = "One pyramid of 5,050 boxes in 100 rows",
    .frame = {{-60, -4}, {60, 104}},
    .world = {.gravity = {0, -GRAVITY}, .hash = {4, 20000}},
    .timed_frames = 300,
    .ignores_seed = true,
    .build = build_pyramid,
    .quality = &top_box_drift,
};

static void build_pyramids(play *played) {
    enum { ROWS = 10, PYRAMID_BOXES = 55 };
    const float spacing = 11;
    const int32_t count = scale_bodies(played, 400, 1);
    const int32_t columns = grid_side(count);
    const float reach = spacing * (float)columns / 2;
    played->body_count = count * PYRAMID_BOXES;
    for (int32_t i = 0; i < count; i++) {
        const carom_vec2 base = grid_place(i, columns, spacing, at(0, 0));
        if (i % columns == 0) add_static(&played->rig, at(0, base.y), capsule_form(at(-reach, 0), at(reach, 0), 0));
        watch(played, add_pyramid(&played->rig, base, ROWS));
    }
}

const scene pyramids_scene = {
    .name = "pyramids",
    .summary = "400 pyramids of 10 rows, on 20 long segments",
    .frame = {{-115, -5}, {115, 225}},
    .world = {.gravity = {0, -GRAVITY}, .hash = {4, 30000}},
    .timed_frames = 100,
    .ignores_seed = true,
    .build = build_pyramids,
    .quality = &top_box_drift,
};
