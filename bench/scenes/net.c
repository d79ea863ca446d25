// Joints alone: a hanging net with no contacts.
#include "bench/scenes/list.h"

static void join(const play *played, int32_t first, int32_t second) {
    const watched_body a = played->watched[first];
    const watched_body b = played->watched[second];
    add_hinge(&played->rig, (hinge_spec){.a = a.body, .b = b.body, .anchor = times(plus(a.start, b.start), 0.5F)});
}

static void build_net(play *played) {
    const int32_t side = grid_side(scale_bodies(played, 10000, 4));
    played->body_count = side * side;
    played->rig.material.group = 1;
    for (int32_t row = 0; row < side; row++) {
        for (int32_t column = 0; column < side; column++) {
            const int32_t offset = column - side / 2;
            const bool is_held = row == 0 && offset >= -3 && offset <= 3;
            const body_spec spec = {.kind = is_held ? STATIC_BODY : DYNAMIC_BODY,
                                    .position = {(float)offset, (float)-row}};
            watch(played, add_body(&played->rig, spec, ball_form(0.4F)));

            const int32_t index = row * side + column;
            const bool both_held = is_held && offset > -3;
            if (column > 0 && !both_held) join(played, index - 1, index);
            if (row > 0) join(played, index - side, index);
        }
    }
}

static double gap_between(const play *played, int32_t first, int32_t second) {
    const watched_body a = played->watched[first];
    const watched_body b = played->watched[second];
    const carom_vec2 arm = times(minus(b.start, a.start), 0.5F);
    return (double)distance_between(world_point(&played->rig, a.body, arm),
                                    world_point(&played->rig, b.body, times(arm, -1)));
}

static double mean_gap(const play *played) {
    const int32_t side = grid_side(played->watched_count);
    double sum = 0;
    for (int32_t i = 0; i < played->watched_count; i++) {
        if (i % side > 0) sum += gap_between(played, i - 1, i);
        if (i >= side) sum += gap_between(played, i - side, i);
    }
    return 1000 * sum / (2 * side * (side - 1));
}

static const quality_figure joint_gap = {"mm of mean joint gap", LOWER_IS_BETTER, mean_gap};

const scene net_scene = {
    .name = "net",
    .summary = "100 x 100 circles hinged to their neighbours, hung from the top middle",
    .frame = {{-75, -135}, {75, 5}},
    .world = {.gravity = {0, -GRAVITY}, .hash = {4, 50000}},
    .timed_frames = 200,
    .ignores_seed = true,
    .build = build_net,
    .quality = &joint_gap,
};
