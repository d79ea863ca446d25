#include "bench/scene.h"

#include "bench/memory.h"
#include "bench/scenes/list.h"

#include <stdlib.h>
#include <string.h>

static const scene *const scenes[] = {
    &pyramid_scene,  &pyramids_scene, &tumbler_scene,     &basin_scene,    &rubble_scene,   &net_scene,
    &ragdolls_scene, &pachinko_scene, &swarm_scene,       &sizes_scene,    &sleepers_scene, &bullets_scene,
    &rays_scene,     &small_scene,    &pinball_rig_scene, &rollback_scene, &compound_scene, &smash_scene,
    &pusher_scene,   &turnover_scene, &mills_scene,       &puppets_scene,  &maze_scene,
};

const char *const shape_mix_names[SHAPE_MIX_COUNT] = {"own", "circles", "boxes", "capsules", "polygons", "mixed"};

int32_t scene_count(void) { return (int32_t)(sizeof scenes / sizeof(const scene *)); }
const scene *scene_at(int32_t index) { return scenes[index]; }

int32_t scene_index(const char *name) {
    for (int32_t i = 0; i < scene_count(); i++) {
        if (strcmp(scenes[i]->name, name) == 0) return i;
    }
    return -1;
}

play open_play(const scene *recipe, const engine *chosen, play_options options) {
    world_spec spec = recipe->world;
    spec.thread_count = options.thread_count;
    spec.profile_clock = options.profile_clock;
    spec.hash.cell_count = (int32_t)fmax(100, spec.hash.cell_count * options.scale);

    play played = {.scene = recipe, .options = options, .dice = seeded_dice(options.seed, UINT64_MAX)};
    played.shape_dice = seeded_dice(options.seed, UINT64_MAX - 1);
    played.rig = open_rig(chosen, spec);
    recipe->build(&played);
    if (chosen->optimize_level) chosen->optimize_level(played.rig.world);
    for (int32_t frame = -recipe->warm_up_frames; frame < 0; frame++) {
        script_play(&played, frame);
        step_play(&played);
    }
    return played;
}

void script_play(play *played, int32_t frame) {
    if (played->scene->script) played->scene->script(played, played->scene->warm_up_frames + frame);
}

void step_play(const play *played) {
    const engine *chosen = played->rig.engine;
    const int32_t steps = chosen->is_peer && played->scene->peer_steps > 0 ? played->scene->peer_steps : 1;
    for (int32_t i = 0; i < steps; i++) chosen->step(played->rig.world, FRAME_TIME / (float)steps);
}

size_t close_play(play *played) {
    free(played->watched);
    free(played->props);
    return close_rig(&played->rig);
}

int32_t scale_bodies(play *played, int32_t count, int32_t minimum) {
    played->body_count = (int32_t)fmax(minimum, round(count * played->options.scale));
    return played->body_count;
}

int32_t grid_side(int32_t count) { return (int32_t)ceil(sqrt(count)); }

carom_vec2 grid_place(int32_t index, int32_t columns, float spacing, carom_vec2 base) {
    const int32_t row = index / columns;
    return plus(base, times(at((float)(index % columns) - (float)(columns - 1) / 2, (float)row), spacing));
}

carom_vec2 square_place(int32_t index, int32_t count, float spacing) {
    const int32_t side = grid_side(count);
    return grid_place(index, side, spacing, at(0, -spacing * (float)(side - 1) / 2));
}

form round_form(play *played, shape_mix kind, float radius, int32_t corners) {
    if (kind == CIRCLES) return ball_form(radius);
    if (kind == BOXES) return square_form(sqrtf(2) * radius);
    if (kind == CAPSULES) return capsule_form(at(-radius / 2, 0), at(radius / 2, 0), radius / 2);
    for (int32_t i = 0; i < corners; i++) played->corners[i] = polar(radius, 2 * HALF_TURN * (float)i / (float)corners);
    return (form){.kind = POLYGON_FORM, .points = played->corners, .count = corners};
}

form loose_form(play *played, form own) {
    shape_mix kind = played->options.shapes;
    if (kind == OWN_SHAPES || (kind == BOXES && own.kind == BOX_FORM)) return own;
    if (kind == MIXED_SHAPES) kind = (shape_mix)(CIRCLES + roll_below(&played->shape_dice, MIXED_SHAPES - CIRCLES));
    const int32_t corners = 3 + roll_below(&played->shape_dice, 4);
    return round_form(played, kind, own.kind == BOX_FORM ? own.b.x / 2 : own.radius, corners);
}

void add_junk(play *played, carom_vec2 place) {
    static const shape_mix kinds[] = {CIRCLES, CAPSULES, POLYGONS};
    const float radius = roll(&played->dice, 0.35F, 0.39F);
    const int32_t kind = roll_below(&played->dice, 3);
    const body_spec spec = {.position = place, .angle = roll(&played->dice, -HALF_TURN, HALF_TURN)};
    const int32_t corners = kinds[kind] == POLYGONS ? 3 + roll_below(&played->dice, 6) : 0;
    const form shape = played->options.shapes == OWN_SHAPES ? round_form(played, kinds[kind], radius, corners)
                                                            : loose_form(played, ball_form(radius));
    watch(played, add_body(&played->rig, spec, shape));
}

void watch(play *played, engine_body body) {
    played->watched =
        with_room(played->watched, &played->watched_capacity, (size_t)played->watched_count + 1, sizeof(watched_body));
    played->watched[played->watched_count++] = (watched_body){body, position_of(&played->rig, body)};
}

double count_lost(const play *played) {
    int32_t lost = 0;
    for (int32_t i = 0; i < played->watched_count; i++) {
        lost += !pen_holds(&played->rig, played->pen, played->watched[i].body);
    }
    return lost;
}

const quality_figure bodies_lost = {"bodies lost", LOWER_IS_BETTER, count_lost};
