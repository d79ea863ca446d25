// Jointed figures with limits and joint friction, which also collide.
#include "bench/scenes/list.h"

typedef struct bone {
    carom_vec2 from, to; // it hinges on its parent at `from`
    float radius;
    int32_t parent;
    float lower, upper;
} bone;

enum { BONES = 10 };

// A figure 1.8 m tall, seen from the front, with its hips at the origin.
static const bone skeleton[BONES] = {
    {{0, 0.05F}, {0, 0.45F}, 0.14F, 0, 0, 0},                 // trunk
    {{0, 0.62F}, {0, 0.74F}, 0.11F, 0, -0.5F, 0.5F},          // head
    {{-0.18F, 0.5F}, {-0.32F, 0.22F}, 0.06F, 0, -2.0F, 0.6F}, // left arm
    {{-0.32F, 0.22F}, {-0.42F, -0.06F}, 0.05F, 2, -0.2F, 2.2F},
    {{0.18F, 0.5F}, {0.32F, 0.22F}, 0.06F, 0, -0.6F, 2.0F}, // right arm
    {{0.32F, 0.22F}, {0.42F, -0.06F}, 0.05F, 4, -2.2F, 0.2F},
    {{-0.08F, -0.05F}, {-0.14F, -0.47F}, 0.08F, 0, -1.2F, 0.4F}, // left leg
    {{-0.14F, -0.47F}, {-0.16F, -0.88F}, 0.07F, 6, -0.1F, 2.0F},
    {{0.08F, -0.05F}, {0.14F, -0.47F}, 0.08F, 0, -0.4F, 1.2F}, // right leg
    {{0.14F, -0.47F}, {0.16F, -0.88F}, 0.07F, 8, -2.0F, 0.1F},
};

#define JOINT_FRICTION 0.02F // N·m: a fifth of what would hold an arm out
#define FIGURE_SPACING 1.6F
#define PEN_HEIGHT 40.0F

// Figure `number` becomes the watched bodies from number * BONES on, whatever was there before a rewind.
static void add_ragdoll(play *played, int32_t number, carom_vec2 hips, float fall_speed) {
    dice source = seeded_dice(played->options.seed, (uint64_t)number);
    const float lean = roll(&source, -0.3F, 0.3F);
    played->rig.material.group = number + 1;
    played->watched_count = number * BONES;
    engine_body bodies[BONES];
    for (int32_t i = 0; i < BONES; i++) {
        const bone part = skeleton[i];
        const carom_vec2 half = times(minus(part.to, part.from), 0.5F);
        const body_spec spec = {
            .position = plus(hips, turned(plus(part.from, half), lean)), .angle = lean, .velocity = {0, -fall_speed}};
        bodies[i] = add_body(&played->rig, spec, capsule_form(times(half, -1), half, part.radius));
        watch(played, bodies[i]);
        if (i == 0) continue;
        add_hinge(&played->rig, (hinge_spec){.a = bodies[part.parent],
                                             .b = bodies[i],
                                             .anchor = plus(hips, turned(part.from, lean)),
                                             .lower = part.lower,
                                             .upper = part.upper,
                                             .max_torque = JOINT_FRICTION});
    }
}

// Scale makes the pen wider, and leaves the depth of the heap alone.
static int32_t column_count(const play *played) { return (int32_t)fmax(1, ceil(60 * played->options.scale)); }

static void add_ragdoll_pen(play *played) {
    const float width = FIGURE_SPACING * (float)column_count(played) + 4;
    played->pen = add_pen(&played->rig, at(0, PEN_HEIGHT / 2), at(width, PEN_HEIGHT), 0);
}

static void build_ragdolls(play *played) {
    const int32_t count = scale_bodies(played, 600, 1);
    played->body_count = count * BONES;
    add_ragdoll_pen(played);
    for (int32_t i = 0; i < count; i++) {
        const carom_vec2 place = grid_place(i, column_count(played), FIGURE_SPACING, at(0, 1));
        add_ragdoll(played, i, at(place.x, 1.5F * place.y), 0);
    }
}

const scene ragdolls_scene = {
    .name = "ragdolls",
    .summary = "600 ragdolls of 10 capsules, dropped in a pen",
    .frame = {{-53, -3}, {53, 28}},
    .world = {.gravity = {0, -GRAVITY}, .hash = {0.6F, 30000}},
    .timed_frames = 300,
    .build = build_ragdolls,
    .quality = &bodies_lost,
};

enum { LIFETIME = 200 }; // frames

static void build_turnover(play *played) {
    played->body_count = scale_bodies(played, 400, 1) * BONES;
    add_ragdoll_pen(played);
}

static int32_t born_before(const play *played, int32_t frame) {
    return frame <= 0 ? 0 : (int32_t)((int64_t)frame * (played->body_count / BONES) / LIFETIME);
}

static void replace_ragdolls(play *played, int32_t frame) {
    const int32_t last_to_go = born_before(played, frame + 1 - LIFETIME);
    for (int32_t i = born_before(played, frame - LIFETIME) * BONES; i < last_to_go * BONES; i++) {
        played->rig.engine->remove_body(played->rig.world, played->watched[i].body);
    }
    const int32_t columns = column_count(played);
    for (int32_t i = born_before(played, frame); i < born_before(played, frame + 1); i++) {
        add_ragdoll(played, i, grid_place(i % columns, columns, FIGURE_SPACING, at(0, 12)), 4);
    }
}

static double count_living_lost(const play *played) {
    play living = *played;
    living.watched += played->watched_count - played->body_count;
    living.watched_count = played->body_count;
    return count_lost(&living);
}

static const quality_figure living_lost = {"bodies lost", LOWER_IS_BETTER, count_living_lost};

const scene turnover_scene = {
    .name = "turnover",
    .summary = "400 ragdolls, two of them destroyed and two created in every step",
    .frame = {{-53, -3}, {53, 18}},
    .world = {.gravity = {0, -GRAVITY}, .hash = {0.6F, 6000}},
    .warm_up_frames = LIFETIME,
    .timed_frames = 300,
    .build = build_turnover,
    .script = replace_ragdolls,
    .quality = &living_lost,
};
