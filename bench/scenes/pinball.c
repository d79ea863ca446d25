// A closed table at real size. Scale sets more tables beside the first.
#include "bench/scenes/list.h"

#include "bench/memory.h"
#include "bench/table_parts.h"

#include <stdlib.h>

// The origin of a table is half-way between its flippers' pivots. Under them is a pit, which catches drained balls.
#define HALF_WIDTH 0.257F
#define PIVOT_OFFSET 0.095F
#define PIT_DEPTH 0.14F
#define ARCH_HEIGHT (1.1F - PIT_DEPTH - HALF_WIDTH) // of its centre
#define TABLE_SPACING 0.6F

enum { ARCH_EDGES = 32, PEGS = 24, BALLS = 3, FLIP_PERIOD = 40, FLIP_FRAMES = 10 };

static engine_body add_walls(const rig *bench, carom_vec2 origin) {
    enum { SIDE_CORNERS = 3, CORNERS = ARCH_EDGES + 1 + 2 * SIDE_CORNERS };
    const carom_vec2 left_side[SIDE_CORNERS] = {
        {-PIVOT_OFFSET, -PIT_DEPTH}, {-PIVOT_OFFSET, FLIPPER_RADIUS + 0.002F}, {-HALF_WIDTH, 0.11F}};
    carom_vec2 outline[CORNERS];
    for (int32_t i = 0; i < SIDE_CORNERS; i++) {
        outline[i] = left_side[i];
        outline[CORNERS - 1 - i] = at(-left_side[i].x, left_side[i].y);
    }
    for (int32_t i = 0; i <= ARCH_EDGES; i++) {
        outline[SIDE_CORNERS + i] =
            plus(at(0, ARCH_HEIGHT), polar(HALF_WIDTH, HALF_TURN * (1 - (float)i / ARCH_EDGES)));
    }
    return add_static(bench, origin, loop_form(outline, CORNERS));
}

static void add_table(play *played, carom_vec2 origin, flipper *pair) {
    const rig *bench = &played->rig;
    const engine_body table = add_walls(bench, origin);
    for (int32_t i = 0; i < PEGS; i++) {
        const float stagger = i / 6 % 2 ? 0.0175F : -0.0175F;
        add_shape(bench, table, circle_form(grid_place(i, 6, 0.07F, at(stagger, 0.45F)), 0.006F));
    }
    pair[0] = add_flipper(bench, table, plus(origin, at(-PIVOT_OFFSET, 0)), 1);
    pair[1] = add_flipper(bench, table, plus(origin, at(PIVOT_OFFSET, 0)), -1);
    for (int32_t i = 0; i < BALLS; i++) {
        const body_spec spec = {.position = plus(origin, grid_place(i, BALLS, 0.1F, at(0, 0.8F))),
                                .velocity = roll_vector(&played->dice, 1)};
        watch(played, add_pinball(bench, spec));
    }
}

static carom_vec2 table_origin(int32_t table) { return at(TABLE_SPACING * (float)table, 0); }

static void build_pinball(play *played) {
    const int32_t tables = scale_bodies(played, 1, 1);
    played->body_count = tables * (BALLS + 2);
    played->rig.material = (material){.density = 1, .friction = 0.1F, .restitution = 0.5F};
    flipper *flippers = must_have(calloc(2 * (size_t)tables, sizeof(flipper)));
    played->props = flippers;
    for (int32_t i = 0; i < tables; i++) add_table(played, table_origin(i), flippers + 2 * (size_t)i);
}

static carom_vec2 place_on_table(const play *played, int32_t ball) {
    return minus(position_of(&played->rig, played->watched[ball].body), table_origin(ball / BALLS));
}

// A ball in the pit is shot up the right-hand wall, as by a plunger. The balls take turns, so that none is put on top
// of another.
static void serve_drained_balls(play *played, int32_t frame) {
    for (int32_t i = frame % BALLS; i < played->watched_count; i += BALLS) {
        const carom_vec2 place = place_on_table(played, i);
        if (place.y > -PIT_DEPTH / 2 || place.y < -PIT_DEPTH || fabsf(place.x) > PIVOT_OFFSET) continue;
        const carom_vec2 lane = plus(table_origin(i / BALLS), at(HALF_WIDTH - 1.1F * BALL_RADIUS, 0.2F));
        dice source = seeded_dice(played->options.seed, (uint64_t)frame);
        played->rig.engine->set_position(played->rig.world, played->watched[i].body, lane);
        set_velocity(&played->rig, played->watched[i].body, at(0, roll(&source, 2, 3.4F)));
    }
}

static void play_pinball(play *played, int32_t frame) {
    const flipper *flippers = played->props;
    for (int32_t i = 0; i < played->watched_count / BALLS * 2; i++) {
        const int32_t phase = (frame + i * FLIP_PERIOD / 2) % FLIP_PERIOD;
        if (phase == 0) raise_flipper(&played->rig, flippers[i], 40);
        if (phase == FLIP_FRAMES) release_flipper(&played->rig, flippers[i]);
    }
    serve_drained_balls(played, frame);
}

// A ball that leaves the table falls for ever.
static double count_fallen(const play *played) {
    int32_t kept = 0;
    for (int32_t i = 0; i < played->watched_count; i++) {
        const carom_vec2 place = place_on_table(played, i);
        kept += fabsf(place.x) < HALF_WIDTH && place.y > -PIT_DEPTH && place.y < ARCH_HEIGHT + HALF_WIDTH;
    }
    return played->watched_count - kept;
}

static const quality_figure balls_lost = {"balls lost", LOWER_IS_BETTER, count_fallen};

const scene pinball_rig_scene = {
    .name = "pinball",
    .summary = "A closed real-size table with three balls; the peers take 16 steps a frame to keep them",
    .frame = {{-0.3F, -0.18F}, {0.3F, 1}},
    .world = {.gravity = {0, -TABLE_GRAVITY}, .length_unit = TABLE_UNIT, .hash = {0.04F, 100}},
    .timed_frames = 3600,
    .peer_steps = 16,
    .build = build_pinball,
    .script = play_pinball,
    .quality = &balls_lost,
};
