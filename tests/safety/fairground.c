#include "tests/safety/fairground.h"

#include "base/compiler.h"
#include "tests/safety/specimens.h"
#include "tests/support/joints.h"

#include <stdlib.h>

static const carom_vec2 ZERO = {0, 0};

static carom_shape_def reporting(void) {
    carom_shape_def def = carom_shape_defaults();
    def.flags = CAROM_REPORT_CONTACTS | CAROM_REPORT_HITS;
    return def;
}

static carom_body add_body(carom_world *world, carom_body_type type, carom_vec2 position, carom_geometry geometry,
                           carom_shape_def shape) {
    carom_body_def def = carom_body_defaults();
    def.type = type;
    def.position = position;
    def.flags = CAROM_REPORT_SLEEP;
    carom_body body = carom_body_create(world, &def);
    carom_shape_create(world, body, geometry, &shape);
    return body;
}

static carom_body add_ball(carom_world *world, float x, float y) {
    return add_body(world, CAROM_DYNAMIC, (carom_vec2){x, y}, carom_circle(ZERO, 0.2F), reporting());
}

static void lay_level(carom_world *world) {
    static const uint8_t tiles[SPECIMEN_TILES] = {1, 1, 1, 1, 1, 1, 2, 0, 0, 0, 0, 3};
    carom_vec2 outline[400];
    carom_body ground = carom_world_ground(world);
    carom_shape_create(world, ground, carom_half_plane((carom_vec2){0, -4}, (carom_vec2){0, 1}), NULL);
    carom_shape_create(world, ground, carom_arc((carom_vec2){0, 3}, 1, 3.2F, 3, 0.1F), NULL);
    carom_shape map = carom_shape_create(
        world, ground, carom_tile_map((carom_vec2){-9, -4}, (carom_vec2){0.5F, 0.5F}, tiles, 6, 5), NULL);
    for (int32_t column = 0; column < 6; column++) carom_shape_set_tile(world, map, column, 4, CAROM_TILE_SOLID);
    fill_star(outline, COUNT_OF(outline), 20, 19.99F);
    carom_pose aside = {{60, 20}, 0};
    carom_shape_create(world, ground, carom_placed(carom_polygon(outline, 120), aside), NULL);
    carom_shape_create(world, ground, carom_placed(carom_chain(outline, 30, false), aside), NULL);
    carom_world_overlap_shape(world, carom_polygon(outline, COUNT_OF(outline)), NULL, NULL, 0);
    carom_world_cast_shape(world, carom_chain(outline, COUNT_OF(outline), true), (carom_vec2){1, 0}, NULL, NULL);
}

static void add_bodies(carom_world *world) {
    carom_vec2 outline[14];
    fill_star(outline, 10, 0.6F, 0.4F);
    fill_star(outline + 10, 4, 0.1F, 0.1F);
    const int32_t rings[] = {10, 4};
    const carom_geometry kinds[] = {
        carom_circle(ZERO, 0.4F),
        carom_capsule((carom_vec2){-0.3F, 0}, (carom_vec2){0.3F, 0}, 0.2F),
        carom_tapered_capsule((carom_vec2){-0.3F, 0}, 0.3F, (carom_vec2){0.3F, 0}, 0.1F),
        carom_rounded(carom_box(ZERO, 0.6F, 0.6F), 0.1F),
        carom_polygon_with_holes(outline, rings, 2),
        carom_chain(outline, 10, true),
    };
    for (uint32_t i = 0; i < COUNT_OF(kinds); i++) {
        carom_shape_def def = reporting();
        def.flags |= CAROM_CALL_FILTER | CAROM_CALL_PRE_SOLVE;
        def.surface.material = i % 2;
        add_body(world, CAROM_DYNAMIC, (carom_vec2){1.3F * (float)i - 4, -3.55F}, kinds[i], def);
    }
    carom_world_set_mix(world, 0, 1, &(carom_mix){.friction = 0.3F, .rolling_resistance = 0.1F});
    carom_shape_def sensor = carom_shape_defaults();
    sensor.is_sensor = true;
    carom_body gate = add_body(world, CAROM_KINEMATIC, (carom_vec2){-3, -3}, carom_box(ZERO, 2, 2), sensor);
    carom_body_move_to(world, gate, (carom_pose){{3, -3}, 1}, 0.5F);
    carom_shape_def ledge = carom_shape_defaults();
    ledge.surface.one_way = (carom_vec2){0, 1};
    add_body(world, CAROM_STATIC, (carom_vec2){3, 0}, carom_box(ZERO, 2, 0.2F), ledge);
    carom_body_set_velocity(world, add_ball(world, 3, -1), (carom_vec2){0, 6});
    add_ball(world, 0.3F, 2.4F);
    add_ball(world, 30, -3.8F);
}

#define JOIN(kind, x, ...)                                                                                             \
    do {                                                                                                               \
        carom_##kind##_def def = carom_##kind##_defaults();                                                            \
        def.body_a = add_ball(world, x, 5);                                                                            \
        def.body_b = add_ball(world, x, 6);                                                                            \
        __VA_ARGS__;                                                                                                   \
        carom_##kind##_create(world, &def);                                                                            \
    } while (0)

// Before any other joint has made room for what this one then needs.
static void join_and_exclude(carom_world *world) {
    const carom_body upper = add_ball(world, 6, 6);
    carom_hinge_def def = hinge_at(add_ball(world, 6, 5), upper, (carom_vec2){6, 5.5F});
    def.collide_connected = true;
    carom_joint_set_collide_connected(world, carom_hinge_create(world, &def), false);
}

static void add_joints(carom_world *world) {
    join_and_exclude(world);
    JOIN(hinge, -5, def.anchor = (carom_vec2){-5, 5.5F}, def.motor = (carom_motor){true, 2, 10});
    JOIN(distance, -4, def.anchor_a = (carom_vec2){-4, 5}, def.anchor_b = (carom_vec2){-4, 6});
    JOIN(slider, -3, def.anchor = (carom_vec2){-3, 6}, def.limit = (carom_limit){true, -1, 1});
    JOIN(wheel, -2, def.anchor = (carom_vec2){-2, 6});
    JOIN(weld, -1, def.body_a = (carom_body){0}, def.break_force = 0.1F);
    JOIN(drive, 1, def.anchor = (carom_vec2){1, 6}, def.drive.max_force = 5);
    JOIN(gear, 2, def.ratio = -2);
    JOIN(ratchet, 3, def.pitch = 0.3F);
    JOIN(pulley, 4, def.anchor_a = (carom_vec2){4, 5}, def.anchor_b = (carom_vec2){4, 6},
         def.pulley_a = def.pulley_b = (carom_vec2){4, 8});
    JOIN(exclusion, 5, def.user_data = 1);
}

static void add_fields(carom_world *world) {
    carom_field_def def = carom_field_defaults();
    def.drag = 0.1F;
    carom_field_create(world, &def);
    def.region = carom_circle((carom_vec2){0, 0}, 2);
    def.fluid_density = 2;
    carom_field pond = carom_field_create(world, &def);
    carom_vec2 outline[8];
    fill_star(outline, 8, 3, 2);
    def.region = carom_polygon(outline, 8);
    carom_field_set(world, pond, &def);
    carom_explosion_def blast = carom_explosion_defaults();
    blast.center = (carom_vec2){0, -3};
    blast.shields = 1;
    carom_world_explode(world, &blast);
}

static void add_crowd(carom_world *world) {
    enum { COUNT = 42 };
    carom_body_def defs[COUNT];
    carom_body bodies[COUNT];
    for (int32_t i = 0; i < COUNT; i++) {
        div_t place = div(i, 7);
        defs[i] = carom_body_defaults();
        defs[i].position = (carom_vec2){10 + 0.5F * (float)place.rem, -3.75F + 0.5F * (float)place.quot};
    }
    carom_geometry box = carom_box(ZERO, 0.5F, 0.5F);
    carom_shape_def shape = reporting();
    carom_bodies_create(world, COUNT, defs, sizeof *defs, &box, 0, &shape, 0, bodies, sizeof *bodies);
    carom_body_set_asleep(world, bodies[0], true);
    carom_body_set_asleep(world, bodies[1], false);
}

static void run_briefly(carom_world *world) {
    for (int i = 0; i < 3; i++) carom_world_step(world, 1.0F / 60);
}

static void stir(carom_world *world) {
    carom_shape_def bouncy = reporting();
    bouncy.restitution = 0.9F;
    carom_body bullet = add_body(world, CAROM_DYNAMIC, (carom_vec2){8, -3}, carom_circle(ZERO, 0.1F), bouncy);
    carom_body_set_velocity(world, bullet, (carom_vec2){150, 0});
    carom_body_apply_force(world, add_ball(world, 20, 0), (carom_vec2){1e18F, 0});
    carom_world_advance(world, 0.05F, NULL);
    carom_character hero = carom_character_defaults();
    hero.position = (carom_dvec2){-2, -3};
    hero.push_force = 10;
    carom_character_move(world, &hero, (carom_vec2){1, -1}, 1.0F / 60);
}

// Leaves a stale handle of every kind.
static void edit(carom_world *world) {
    carom_body body = add_ball(world, 0, 9);
    carom_shape shape = {0};
    carom_body_shapes(world, body, &shape, 1);
    carom_shape_set_geometry(world, shape, carom_box(ZERO, 1, 1));
    carom_shape_set_friction(world, shape, 0.1F);
    carom_body_set_mass(world, body, 2, 1, ZERO);
    carom_body_set_damping(world, body, CAROM_LINEAR, 1);
    carom_body_set_type(world, body, CAROM_STATIC);
    add_hinge(world, (carom_body){0}, body, (carom_vec2){0, 0});
    carom_body_destroy(world, body);
    carom_field_destroy(world, carom_field_create(world, NULL));
    carom_world_shift_origin(world, (carom_dvec2){0.1, 0});
}

static void let_some_sleep(carom_world *world) { carom_world_step(world, 0.5F); }

void build_fairground_stage(host *game, uint32_t stage) {
    static void (*const stages[FAIRGROUND_STAGES])(carom_world *) = {
        lay_level, add_bodies, add_joints, add_fields, let_some_sleep, add_crowd, run_briefly, edit, stir};
    stages[stage](game->world);
}

void open_fairground(host *game) {
    carom_world_def def = hosted_world_def(game);
    game->world = carom_world_create(&def);
    for (uint32_t stage = 0; stage < FAIRGROUND_STAGES; stage++) build_fairground_stage(game, stage);
}
