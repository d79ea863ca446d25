// Crowds without gravity, where finding pairs is most of the work.
#include "bench/scenes/list.h"

#include "bench/memory.h"

#include <stdlib.h>

static double total_energy(const play *played) {
    double sum = 0;
    for (int32_t i = 0; i < played->watched_count; i++) {
        sum += (double)kinetic_energy(&played->rig, played->watched[i].body);
    }
    return sum;
}

static double share_of_energy(const play *played) { return total_energy(played) / played->reference; }

static const quality_figure energy_kept = {"of the energy kept", HIGHER_IS_BETTER, share_of_energy};

// The numbers below `count`, in random order. The caller frees them.
static int32_t *shuffled(dice *source, int32_t count) {
    int32_t *order = must_have(calloc((size_t)count, sizeof(int32_t)));
    for (int32_t i = 0; i < count; i++) {
        const int32_t other = roll_below(source, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

static void build_swarm(play *played) {
    const float spacing = 2;
    const int32_t count = scale_bodies(played, 50000, 1);
    const float width = spacing * (float)grid_side(count);
    played->rig.material = (material){.density = 1, .restitution = 1};
    played->pen = add_pen(&played->rig, at(0, 0), at(width, width), 0);
    int32_t *order = shuffled(&played->dice, count);
    for (int32_t i = 0; i < count; i++) {
        body_spec spec = {.position = plus(square_place(order[i], count, spacing), roll_vector(&played->dice, 0.7F))};
        spec.velocity = roll_vector(&played->dice, 5);
        watch(played, add_body(&played->rig, spec, loose_form(played, ball_form(0.25F))));
    }
    free(order);
    played->reference = total_energy(played);
}

const scene swarm_scene = {
    .name = "swarm",
    .summary = "50,000 elastic circles flying about a pen, created in scrambled order",
    .frame = {{-228, -228}, {228, 228}},
    .world = {.hash = {4, 60000}},
    .timed_frames = 60,
    .build = build_swarm,
    .quality = &energy_kept,
};

// The field of `sizes` is a grid of plots. The clump has the first, and each big box the middle of another.
#define PLOT_SIZE 125.0F
#define CLUMP_SPACING 0.12F

typedef struct plots {
    int32_t count;
    float *taken; // the width of what stands in the middle of each
} plots;

static void add_clump_and_boxes(play *played, plots field, int32_t grains, int32_t boxes) {
    const carom_vec2 clump = square_place(0, field.count, PLOT_SIZE);
    field.taken[0] = CLUMP_SPACING * (float)grid_side(grains);
    for (int32_t i = 0; i < grains; i++) {
        const body_spec spec = {.position = plus(clump, square_place(i, grains, CLUMP_SPACING)),
                                .velocity = roll_vector(&played->dice, 0.1F)};
        watch(played, add_body(&played->rig, spec, loose_form(played, ball_form(0.025F))));
    }
    for (int32_t plot = 1; plot <= boxes; plot++) {
        field.taken[plot] = roll(&played->dice, 10, 50);
        const body_spec spec = {.position = square_place(plot, field.count, PLOT_SIZE),
                                .velocity = roll_vector(&played->dice, 2)};
        watch(played, add_body(&played->rig, spec, square_form(field.taken[plot])));
    }
}

static void scatter_circles(play *played, plots field, int32_t count) {
    const float max_radius = 2;
    while (count > 0) {
        const int32_t plot = roll_below(&played->dice, field.count);
        const carom_vec2 offset = roll_vector(&played->dice, PLOT_SIZE / 2);
        if (fmaxf(fabsf(offset.x), fabsf(offset.y)) < field.taken[plot] / 2 + max_radius) continue;
        body_spec spec = {.position = plus(square_place(plot, field.count, PLOT_SIZE), offset)};
        const float speed = roll(&played->dice, 0, 9);
        spec.velocity = polar(speed, roll(&played->dice, -HALF_TURN, HALF_TURN));
        watch(played,
              add_body(&played->rig, spec, loose_form(played, ball_form(roll(&played->dice, 0.3F, max_radius)))));
        count--;
    }
}

static void build_sizes(play *played) {
    const int32_t boxes = scale_bodies(played, 50, 1);
    const int32_t circles = scale_bodies(played, 5000, 1);
    const int32_t grains = scale_bodies(played, 10000, 1);
    played->body_count = boxes + circles + grains;

    const int32_t side = grid_side(boxes + 1);
    const plots field = {side * side, must_have(calloc((size_t)side * (size_t)side, sizeof(float)))};
    const float floor_height = -PLOT_SIZE * (float)side / 2 - 2;
    played->reference = (double)floor_height;
    add_floor(&played->rig, at(0, floor_height), fmaxf(10000, -3 * floor_height), 2);
    add_clump_and_boxes(played, field, grains, boxes);
    scatter_circles(played, field, circles);
    free(field.taken);
}

static double count_under_floor(const play *played) {
    int32_t above = 0;
    for (int32_t i = 0; i < played->watched_count; i++) {
        above += (double)position_of(&played->rig, played->watched[i].body).y > played->reference;
    }
    return played->watched_count - above;
}

static const quality_figure lost_under_floor = {"bodies lost", LOWER_IS_BETTER, count_under_floor};

const scene sizes_scene = {
    .name = "sizes",
    .summary = "15,050 bodies from 5 cm to 50 m, over a square kilometre with a 10 km floor",
    .frame = {{-520, -520}, {520, 520}},
    .world = {.hash = {1, 100000}},
    .timed_frames = 200,
    .build = build_sizes,
    .quality = &lost_under_floor,
};

enum { FRAMES_TO_SLEEP = 45 };
#define BLOCK_SPEED 30.0F

// The block is the first watched body.
static void build_smash(play *played) {
    const float spacing = 0.51F;
    const int32_t count = scale_bodies(played, 6400, 16);
    const float width = spacing * (float)grid_side(count);
    const float block_size = fmaxf(1, width / 5);
    played->rig.material.density = 8;
    const engine_body block = add_dynamic(&played->rig, at(-width / 2 - block_size, 0), square_form(block_size));
    watch(played, block);
    played->reference = (double)(state_of(&played->rig, block).mass * BLOCK_SPEED);

    played->rig.material.density = 1;
    for (int32_t i = 0; i < count; i++) {
        watch(played,
              add_dynamic(&played->rig, square_place(i, count, spacing), loose_form(played, square_form(0.5F))));
    }
}

static void throw_block(play *played, int32_t frame) {
    if (frame == FRAMES_TO_SLEEP) set_velocity(&played->rig, played->watched[0].body, at(BLOCK_SPEED, 0));
}

static double share_of_momentum(const play *played) {
    double sum = 0;
    for (int32_t i = 0; i < played->watched_count; i++) {
        const body_state state = state_of(&played->rig, played->watched[i].body);
        sum += (double)(state.mass * state.velocity.x);
    }
    return sum / played->reference;
}

static const quality_figure momentum_kept = {"of the momentum kept", SHOULD_AGREE, share_of_momentum};

const scene smash_scene = {
    .name = "smash",
    .summary = "A heavy block at 30 m/s goes through 6,400 sleeping boxes",
    .frame = {{-40, -35}, {65, 35}},
    .world = {.sleeping = true, .hash = {1, 30000}},
    .warm_up_frames = FRAMES_TO_SLEEP,
    .timed_frames = 240,
    .ignores_seed = true,
    .build = build_smash,
    .script = throw_block,
    .quality = &momentum_kept,
};
