// Things that move or are cast through a large static level.
#include "bench/scenes/list.h"

#include "bench/memory.h"

#include <stdlib.h>

// Scale adds rows of pegs at the bottom, out of the balls' reach.
static void build_pachinko(play *played) {
    enum { PEG_COLUMNS = 300, BALL_COLUMNS = 250, BALLS = 2000 };
    const float spacing = 1.5F;
    played->rig.material = (material){.density = 1, .friction = 0.1F, .restitution = 0.5F};
    const int32_t pegs = scale_bodies(played, 100000, 1);
    for (int32_t i = 0; i < pegs; i++) {
        const float stagger = i / PEG_COLUMNS % 2 ? spacing / 2 : 0;
        const carom_vec2 place = grid_place(i, PEG_COLUMNS, spacing, at(stagger, 0));
        add_static(&played->rig, at(place.x, -place.y), ball_form(0.1F));
    }
    for (int32_t i = 0; i < BALLS; i++) {
        const carom_vec2 place = plus(grid_place(i, BALL_COLUMNS, spacing, at(0, 1)), roll_vector(&played->dice, 0.4F));
        watch(played, add_dynamic(&played->rig, place, loose_form(played, ball_form(0.3F))));
    }
}

static double measure_fall(const play *played) {
    double sum = 0;
    for (int32_t i = 0; i < played->watched_count; i++) {
        sum += (double)(played->watched[i].start.y - position_of(&played->rig, played->watched[i].body).y);
    }
    return sum / played->watched_count;
}

static const quality_figure mean_fall = {"m of mean fall", SHOULD_AGREE, measure_fall};

const scene pachinko_scene = {
    .name = "pachinko",
    .summary = "2,000 balls falling through 100,000 static pegs",
    .frame = {{-45, -40}, {45, 14}},
    .world = {.gravity = {0, -GRAVITY}, .sleeping = true, .hash = {1.5F, 100000}},
    .timed_frames = 600,
    .build = build_pachinko,
    .quality = &mean_fall,
};

// The pool is fired a volley at a time, in turn.
enum { VOLLEYS = 30 };
#define OBSTACLE_SPACING 6.0F

static int32_t obstacle_side(const play *played) { return (int32_t)fmax(2, round(20 * sqrt(played->options.scale))); }

static void build_bullets(play *played) {
    const rig *bench = &played->rig;
    const int32_t side = obstacle_side(played);
    const float width = OBSTACLE_SPACING * (float)side;
    played->rig.material.restitution = 0.5F;
    played->pen = add_pen(bench, at(0, 0), at(width, width), 0);
    for (int32_t i = 0; i < side * side; i++) {
        const body_spec spec = {.kind = STATIC_BODY,
                                .position = square_place(i, side * side, OBSTACLE_SPACING),
                                .angle = roll(&played->dice, 0, HALF_TURN)};
        add_body(bench, spec, loose_form(played, square_form(roll(&played->dice, 1, 2))));
    }

    played->rig.material.group = 1;
    played->body_count = VOLLEYS * scale_bodies(played, 6000 / VOLLEYS, 1);
    for (int32_t i = 0; i < played->body_count; i++) {
        const engine_body bullet = add_dynamic(bench, at(0, 0), loose_form(played, ball_form(0.1F)));
        watch(played, bullet);
        bench->engine->set_enabled(bench->world, bullet, false);
    }
}

static void fire_volley(play *played, int32_t frame) {
    const rig *bench = &played->rig;
    const int32_t size = played->watched_count / VOLLEYS;
    const int32_t first_spent = (frame + 1) % VOLLEYS * size;
    for (int32_t i = 0; i < size; i++) {
        bench->engine->set_enabled(bench->world, played->watched[first_spent + i].body, false);
    }

    // Bullets start in the open, around the points where four obstacles' plots meet.
    const int32_t side = obstacle_side(played) - 1;
    const carom_vec2 base = {0, -OBSTACLE_SPACING * (float)(side - 1) / 2};
    const int32_t first_fired = frame % VOLLEYS * size;
    dice source = seeded_dice(played->options.seed, (uint64_t)frame);
    for (int32_t i = 0; i < size; i++) {
        const engine_body bullet = played->watched[first_fired + i].body;
        const carom_vec2 crossing = grid_place(roll_below(&source, side * side), side, OBSTACLE_SPACING, base);
        bench->engine->set_position(bench->world, bullet, plus(crossing, roll_vector(&source, 1.5F)));
        bench->engine->set_enabled(bench->world, bullet, true);
        set_velocity(bench, bullet, polar(60, roll(&source, -HALF_TURN, HALF_TURN)));
    }
}

const scene bullets_scene = {
    .name = "bullets",
    .summary = "A pool of 6,000 bullets, 200 of them recycled and fired at 60 m/s in every step",
    .frame = {{-63, -63}, {63, 63}},
    .world = {.hash = {2, 30000}},
    .warm_up_frames = VOLLEYS,
    .timed_frames = 300,
    .build = build_bullets,
    .script = fire_volley,
    .quality = &bodies_lost,
};

// Rays are drawn ahead, so that drawing them is not timed.
enum { RAYS_A_FRAME = 10000, RAY_BATCHES = 8 };

static void build_rays(play *played) {
    const float spacing = 4;
    const int32_t count = scale_bodies(played, 40000, 1);
    for (int32_t i = 0; i < count; i++) {
        const float size = roll(&played->dice, 0.4F, 1.6F);
        const carom_vec2 place = plus(square_place(i, count, spacing), roll_vector(&played->dice, 1));
        add_static(&played->rig, place, loose_form(played, i % 2 ? ball_form(size / 2) : square_form(size)));
    }

    carom_ray *rays = must_have(calloc((size_t)RAYS_A_FRAME * RAY_BATCHES, sizeof(carom_ray)));
    for (int32_t i = 0; i < RAYS_A_FRAME * RAY_BATCHES; i++) {
        rays[i].origin = roll_vector(&played->dice, spacing * (float)grid_side(count) / 2);
        rays[i].delta = roll_vector(&played->dice, 40);
    }
    played->props = rays;
}

static const carom_ray *batch_of(const play *played, int32_t frame, int32_t *count) {
    *count = RAYS_A_FRAME;
    return (const carom_ray *)played->props + (size_t)(frame % RAY_BATCHES) * RAYS_A_FRAME;
}

static void cast_batch(play *played, int32_t frame) {
    int32_t count = 0;
    const carom_ray *batch = batch_of(played, frame, &count);
    played->tally += played->rig.engine->cast_rays(played->rig.world, batch, count);
    played->reference += count;
}

static double share_of_hits(const play *played) { return played->tally / played->reference; }

static const quality_figure rays_that_hit = {"of the rays hit", SHOULD_AGREE, share_of_hits};

const scene rays_scene = {
    .name = "rays",
    .summary = "10,000 closest-hit rays a step, among 40,000 static boxes and circles",
    .frame = {{-60, -40}, {60, 40}},
    .world = {.hash = {4, 60000}},
    .timed_frames = 60,
    .build = build_rays,
    .script = cast_batch,
    .rays = batch_of,
    .quality = &rays_that_hit,
};
