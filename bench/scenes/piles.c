// Deep heaps of loose bodies.
#include "bench/scenes/list.h"

// A grid keeps its proportions at every scale.
static int32_t scale_columns(const play *played, int32_t columns) {
    return (int32_t)fmax(4, round(columns * sqrt(played->options.scale)));
}

static void build_basin(play *played) {
    const float spacing = 0.66F;
    const int32_t count = scale_bodies(played, 10000, 1);
    const int32_t columns = scale_columns(played, 150);
    const float width = spacing * (float)columns + 1;
    played->pen = add_pen(&played->rig, at(0, width / 2), at(width, width), 0);
    for (int32_t i = 0; i < count; i++) {
        // Circles that are exactly in line would stand in columns.
        const carom_vec2 place = plus(grid_place(i, columns, spacing, at(0, 0.5F)), roll_vector(&played->dice, 0.02F));
        watch(played, add_dynamic(&played->rig, place, loose_form(played, ball_form(roll(&played->dice, 0.2F, 0.3F)))));
    }
}

const scene basin_scene = {
    .name = "basin",
    .summary = "10,000 circles settling in a pen",
    .frame = {{-53, -3}, {53, 50}},
    .world = {.gravity = {0, -GRAVITY}, .hash = {1, 50000}},
    .timed_frames = 300,
    .build = build_basin,
    .quality = &bodies_lost,
};

static void build_rubble(play *played) {
    enum { EDGES = 180 };
    const int32_t count = scale_bodies(played, 3600, 1);
    const float size = fmaxf(0.25F, (float)grid_side(count) / 60);
    const float radius = 40 * size;
    played->reference = (double)radius;

    carom_vec2 ring[EDGES];
    for (int32_t i = 0; i < EDGES; i++) ring[i] = polar(radius, -2 * HALF_TURN * (float)i / EDGES);
    add_static(&played->rig, at(0, 0), loop_form(ring, EDGES));

    // The paddle's tips clear the ring by 2 m at every scale.
    const body_spec paddle = {.kind = KINEMATIC_BODY, .position = {0, -24 * size}, .spin = 1.5F};
    add_body(&played->rig, paddle, box_form(at(0, 0), 32 * size - 4, 1));
    for (int32_t i = 0; i < count; i++) add_junk(played, plus(square_place(i, count, JUNK_SPACING), at(0, 3 * size)));
}

static double count_outside_ring(const play *played) {
    int32_t inside = 0;
    for (int32_t i = 0; i < played->watched_count; i++) {
        inside += (double)magnitude(position_of(&played->rig, played->watched[i].body)) < played->reference;
    }
    return played->watched_count - inside;
}

static const quality_figure lost_from_ring = {"bodies lost", LOWER_IS_BETTER, count_outside_ring};

const scene rubble_scene = {
    .name = "rubble",
    .summary = "3,600 circles, capsules and polygons in a ring, stirred by a paddle",
    .frame = {{-42, -42}, {42, 42}},
    .world = {.gravity = {0, -GRAVITY}, .hash = {1.5F, 4000}},
    .timed_frames = 400,
    .build = build_rubble,
    .quality = &lost_from_ring,
};

static void build_compound(play *played) {
    enum { KINDS = 4, PARTS = 3 };
    const form bench_seat = box_form(at(0, 0.25F), 1.1F, 0.2F);
    const form kinds[KINDS][PARTS] = {
        {bench_seat, box_form(at(-0.45F, -0.1F), 0.2F, 0.5F), box_form(at(0.45F, -0.1F), 0.2F, 0.5F)},
        {box_form(at(0, 0), 0.6F, 0.2F), circle_form(at(-0.4F, 0), 0.25F), circle_form(at(0.4F, 0), 0.25F)},
        {capsule_form(at(0, -0.5F), at(0, 0.2F), 0.1F), box_form(at(0, 0.35F), 0.6F, 0.3F),
         circle_form(at(0.3F, 0.35F), 0.18F)},
        {capsule_form(at(0, 0), at(0, 0.5F), 0.12F), capsule_form(at(0, 0), at(-0.43F, -0.25F), 0.12F),
         capsule_form(at(0, 0), at(0.43F, -0.25F), 0.12F)},
    };
    const float spacing = 1.4F;
    const int32_t count = scale_bodies(played, 2000, 1);
    const int32_t columns = scale_columns(played, 70);
    const float width = spacing * (float)columns + 2;
    played->pen = add_pen(&played->rig, at(0, width / 2), at(width, width), 0);
    for (int32_t i = 0; i < count; i++) {
        const form *parts = kinds[roll_below(&played->dice, KINDS)];
        const body_spec spec = {.position = grid_place(i, columns, spacing, at(0, 1)),
                                .angle = roll(&played->dice, -HALF_TURN, HALF_TURN)};
        const engine_body body = add_body(&played->rig, spec, parts[0]);
        for (int32_t part = 1; part < PARTS; part++) add_shape(&played->rig, body, parts[part]);
        watch(played, body);
    }
}

const scene compound_scene = {
    .name = "compound",
    .summary = "2,000 stools, dumbbells, hammers and jacks of three shapes each, dropped in a pen",
    .frame = {{-53, -3}, {53, 45}},
    .world = {.gravity = {0, -GRAVITY}, .hash = {1, 10000}},
    .timed_frames = 300,
    .build = build_compound,
    .quality = &bodies_lost,
};

#define BLADE_HEIGHT 4.0F

// The blade is the first watched body.
static void build_pusher(play *played) {
    const int32_t count = scale_bodies(played, 4000, 1);
    const int32_t columns = scale_columns(played, 150);
    const float width = JUNK_SPACING * (float)columns + 8;
    played->pen = add_pen(&played->rig, at(0, width / 2), at(width, width), 0);
    // It reaches into the floor, so that nothing wedges beneath it.
    const form blade = box_form(at(0, BLADE_HEIGHT / 2 - 0.25F), 2, BLADE_HEIGHT + 0.5F);
    watch(played, add_body(&played->rig, (body_spec){.kind = KINEMATIC_BODY}, blade));
    for (int32_t i = 0; i < count; i++) add_junk(played, grid_place(i, columns, JUNK_SPACING, at(0, BLADE_HEIGHT + 1)));
}

// To and fro at up to 8 m/s, and never further than a quarter of the pen from its middle.
static void drive_pusher(play *played, int32_t frame) {
    const float frequency = 0.5F; // rad/s
    const float reach = fminf(16, played->pen.size.x / 4);
    const float speed = reach * frequency * cosf(frequency * FRAME_TIME * (float)frame);
    set_velocity(&played->rig, played->watched[0].body, at(speed, 0));
}

const scene pusher_scene = {
    .name = "pusher",
    .summary = "A kinematic blade ploughs to and fro under 4,000 pieces of junk",
    .frame = {{-66, -3}, {66, 32}},
    .world = {.gravity = {0, -GRAVITY}, .hash = {3, 6000}},
    .timed_frames = 500,
    .build = build_pusher,
    .script = drive_pusher,
    .quality = &bodies_lost,
};
