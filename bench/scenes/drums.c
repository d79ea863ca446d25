// Bodies in a turning pen, so that contacts never stop changing.
#include "bench/scenes/list.h"

static void build_tumbler(play *played) {
    const float spacing = 0.4F;
    const int32_t count = scale_bodies(played, 2025, 1);
    const float width = spacing * (float)grid_side(count) + 1;
    played->pen = add_pen(&played->rig, at(0, 0), at(width, width), 0.44F);
    for (int32_t i = 0; i < count; i++) {
        watch(played,
              add_dynamic(&played->rig, square_place(i, count, spacing), loose_form(played, square_form(0.25F))));
    }
}

#define TUMBLER .frame = {{-15, -15}, {15, 15}}, .world = {.gravity = {0, -GRAVITY}, .hash = {0.6F, 10000}}

const scene tumbler_scene = {
    .name = "tumbler",
    .summary = "2,025 small boxes in a turning pen",
    TUMBLER,
    .timed_frames = 600,
    .ignores_seed = true,
    .build = build_tumbler,
    .quality = &bodies_lost,
};

static double snapshot_mebibytes(const play *played) {
    return (double)played->rig.engine->save(played->rig.world) / (1024 * 1024);
}

static const quality_figure snapshot_size = {"MiB a snapshot", LOWER_IS_BETTER, snapshot_mebibytes};

const scene rollback_scene = {
    .name = "rollback",
    .summary = "The tumbler saved, stepped and restored; the step is not timed",
    TUMBLER,
    .warm_up_frames = 120,
    .timed_frames = 200,
    .rolls_back = true,
    .ignores_seed = true,
    .build = build_tumbler,
    .quality = &snapshot_size,
};

static void build_small(play *played) {
    const float spacing = 0.7F;
    const int32_t count = scale_bodies(played, 100, 2);
    const float width = spacing * (float)grid_side(count) + 1;
    played->pen = add_pen(&played->rig, at(0, 0), at(width, width), 0.6F);
    for (int32_t i = 0; i < count; i++) {
        const form shape = loose_form(played, i % 2 ? ball_form(0.25F) : square_form(0.5F));
        watch(played, add_dynamic(&played->rig, square_place(i, count, spacing), shape));
    }
}

const scene small_scene = {
    .name = "small",
    .summary = "100 boxes and circles in a turning pen: the size of most games",
    .frame = {{-7.5F, -7.5F}, {7.5F, 7.5F}},
    .world = {.gravity = {0, -GRAVITY}, .hash = {1.5F, 500}},
    .timed_frames = 6000,
    .ignores_seed = true,
    .build = build_small,
    .quality = &bodies_lost,
};

enum { AWAKE_BOXES = 200, SHELF_BOXES = 500 };

static void build_sleepers(play *played) {
    const rig *bench = &played->rig;
    played->pen = add_pen(bench, at(0, 0), at(8, 8), 0.6F);
    for (int32_t i = 0; i < AWAKE_BOXES; i++) {
        watch(played, add_dynamic(bench, square_place(i, AWAKE_BOXES, 0.5F), loose_form(played, square_form(0.4F))));
    }

    const float spacing = 2;
    const int32_t count = scale_bodies(played, 100000, 1);
    for (int32_t i = 0; i < count; i++) {
        const carom_vec2 place = grid_place(i, SHELF_BOXES, spacing, at(0, 10));
        if (i % SHELF_BOXES == 0) add_floor(bench, at(0, place.y - 0.5F), spacing * SHELF_BOXES, 0.4F);
        watch(played, add_dynamic(bench, place, square_form(1)));
    }
}

static double count_lost_or_woken(const play *played) {
    int32_t faults = 0;
    for (int32_t i = 0; i < played->watched_count; i++) {
        const engine_body body = played->watched[i].body;
        faults += i < AWAKE_BOXES ? !pen_holds(&played->rig, played->pen, body) : state_of(&played->rig, body).is_awake;
    }
    return faults;
}

static const quality_figure lost_or_woken = {"bodies lost or woken", LOWER_IS_BETTER, count_lost_or_woken};

const scene sleepers_scene = {
    .name = "sleepers",
    .summary = "100,000 boxes asleep on shelves, and 200 awake in a turning pen",
    .frame = {{-30, -8}, {30, 30}},
    .world = {.gravity = {0, -GRAVITY}, .sleeping = true, .hash = {4, 10000}},
    .warm_up_frames = 60,
    .timed_frames = 600,
    .ignores_seed = true,
    .build = build_sleepers,
    .quality = &lost_or_woken,
};
