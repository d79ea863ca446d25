// Many small islands, as in most games, where Carom replays each landing and stiffens each loaded joint.
#include "bench/scenes/list.h"

static void add_mill(const play *played, carom_vec2 place, float spin) {
    const engine_body sails = add_dynamic(&played->rig, place, box_form(at(0, 0), 4.5F, 0.3F));
    add_shape(&played->rig, sails, box_form(at(0, 0), 0.3F, 4.5F));
    add_hinge(&played->rig,
              (hinge_spec){.a = played->pen.body, .b = sails, .anchor = place, .speed = spin, .max_torque = 2000});
}

static void build_mills(play *played) {
    enum { TIERS = 6, JUNK_TO_A_COLUMN = 80, JUNK_ACROSS_A_COLUMN = 7 };
    const float spacing = 6;
    const int32_t count = scale_bodies(played, 800, 1);
    const int32_t columns = (count + JUNK_TO_A_COLUMN - 1) / JUNK_TO_A_COLUMN;
    played->pen = add_pen(&played->rig, at(0, 30), at(spacing * (float)columns + 2, 60), 0);
    for (int32_t i = 0; i < TIERS * columns; i++)
        add_mill(played, grid_place(i, columns, spacing, at(0, spacing)), i % 2 ? 2 : -2);
    for (int32_t i = 0; i < count; i++)
        add_junk(played, grid_place(i, JUNK_ACROSS_A_COLUMN * columns, JUNK_SPACING, at(0, 42)));
}

const scene mills_scene = {
    .name = "mills",
    .summary = "800 pieces of junk pour through 60 motor-driven mills",
    .frame = {{-33, -3}, {33, 55}},
    .world = {.gravity = {0, -GRAVITY}, .hash = {3, 4000}},
    .timed_frames = 500,
    .build = build_mills,
    .quality = &bodies_lost,
};

enum { PUPPET_PARTS = 6 };

static void add_puppet(play *played, carom_vec2 place) {
    const rig *bench = &played->rig;
    body_spec spec = {.position = place, .velocity = roll_vector(&played->dice, 6)};
    const engine_body trunk = add_body(bench, spec, capsule_form(at(0, -0.3F), at(0, 0.3F), 0.15F));
    watch(played, trunk);
    for (int32_t i = 0; i < 4; i++) {
        const carom_vec2 socket = plus(place, at(i % 2 ? 0.15F : -0.15F, i < 2 ? 0.3F : -0.35F));
        spec.position = plus(socket, at(i % 2 ? 0.35F : -0.35F, 0));
        const engine_body limb = add_body(bench, spec, capsule_form(at(-0.3F, 0), at(0.3F, 0), 0.07F));
        add_hinge(bench,
                  (hinge_spec){.a = trunk, .b = limb, .anchor = socket, .lower = -1, .upper = 1, .max_torque = 0.02F});
    }
    spec.position = plus(place, at(0, 0.62F));
    const engine_body head = add_body(bench, spec, ball_form(0.15F));
    add_hinge(bench,
              (hinge_spec){.a = trunk, .b = head, .anchor = plus(place, at(0, 0.45F)), .lower = -0.5F, .upper = 0.5F});
}

static void build_puppets(play *played) {
    enum { ROWS = 4 };
    const float spacing = 5;
    const int32_t count = scale_bodies(played, 1200, PUPPET_PARTS) / PUPPET_PARTS;
    const int32_t columns = (count + ROWS - 1) / ROWS;
    played->body_count = count * PUPPET_PARTS;
    played->pen = add_pen(&played->rig, at(0, 15), at(spacing * (float)columns + 2, 30), 0);
    for (int32_t i = 0; i < count; i++)
        add_puppet(played, plus(grid_place(i, columns, spacing, at(0, 4)), roll_vector(&played->dice, 1.5F)));
}

const scene puppets_scene = {
    .name = "puppets",
    .summary = "200 ragdolls of six parts are thrown across a wide floor",
    .frame = {{-40, -3}, {40, 30}},
    .world = {.gravity = {0, -GRAVITY}, .hash = {3, 4000}},
    .timed_frames = 300,
    .build = build_puppets,
    .quality = &bodies_lost,
};

// Each room has three walkers, and two walls of tiles, one of them with a door.
static void build_maze(play *played) {
    enum { WALKERS_TO_A_ROOM = 3, ROOM_TILES = 5 };
    const int32_t count = scale_bodies(played, 900, 1);
    const int32_t rooms = (count + WALKERS_TO_A_ROOM - 1) / WALKERS_TO_A_ROOM;
    const float width = (float)(ROOM_TILES * grid_side(rooms));
    played->rig.material.friction = 0;
    played->pen = add_pen(&played->rig, at(0, 0), at(width, width), 0);
    for (int32_t room = 0; room < rooms; room++) {
        const carom_vec2 corner = plus(square_place(room, rooms, ROOM_TILES), at(-2, -2));
        const int32_t door = 1 + roll_below(&played->dice, 2 * (ROOM_TILES - 1));
        for (int32_t i = 0; i < 2 * ROOM_TILES - 1; i++) {
            const carom_vec2 along = i < ROOM_TILES ? at((float)i, 0) : at(0, (float)(i - ROOM_TILES + 1));
            if (i != door) add_static(&played->rig, plus(corner, along), square_form(1));
        }
    }
    for (int32_t i = 0; i < count; i++) {
        const float offset = (float)(i % WALKERS_TO_A_ROOM) - 0.5F;
        const carom_vec2 place = plus(square_place(i / WALKERS_TO_A_ROOM, rooms, ROOM_TILES), at(offset, offset));
        watch(played,
              add_dynamic(&played->rig, place, loose_form(played, i % 2 ? ball_form(0.4F) : square_form(0.6F))));
    }
}

// Each walker keeps a heading for two thirds of a second, whatever is in its way.
static void steer_walkers(play *played, int32_t frame) {
    enum { FRAMES_TO_A_HEADING = 40 };
    for (int32_t i = 0; i < played->watched_count; i++) {
        dice heading = seeded_dice(played->options.seed + (uint64_t)i, (uint64_t)((frame + i) / FRAMES_TO_A_HEADING));
        set_velocity(&played->rig, played->watched[i].body, roll_vector(&heading, 5));
    }
}

const scene maze_scene = {
    .name = "maze",
    .summary = "900 walkers, whose velocities are set at every step, in a maze of separate tiles",
    .frame = {{-47, -47}, {47, 47}},
    .world = {.hash = {3, 4000}},
    .timed_frames = 400,
    .build = build_maze,
    .script = steer_walkers,
    .quality = &bodies_lost,
};
