// This file is also compiled with -ffast-math, so its own arithmetic is all exact: every number that it computes with
// is a small multiple of 1/256. Each random draw is a statement of its own, since argument order differs by compiler.
#include "tests/platforms/scenes.h"
#include "tests/support/joints.h"

#define ORIGIN ((carom_vec2){0, 0})

static carom_vec2 at(float x, float y) { return (carom_vec2){x, y}; }

static float jitter(scene_run *run, int reach) {
    return (float)((int)random_below(&run->random, (uint32_t)(512 * reach + 1)) - 256 * reach) / 256;
}

static carom_body add_body(scene_run *run, carom_body_type type, carom_vec2 position, carom_geometry geometry,
                           const carom_shape_def *material) {
    carom_body_def def = carom_body_defaults();
    def.type = type;
    def.position = position;
    carom_body body = carom_body_create(run->world, &def);
    carom_shape_create(run->world, body, geometry, material);
    return body;
}

static carom_shape add_wall(scene_run *run, carom_geometry geometry, const carom_shape_def *material) {
    return carom_shape_create(run->world, carom_world_ground(run->world), geometry, material);
}

static void toss(scene_run *run, carom_body body, int speed) {
    float x = jitter(run, speed);
    float y = jitter(run, speed);
    carom_body_set_velocity(run->world, body, at(x, y));
    carom_body_set_angular_velocity(run->world, body, jitter(run, speed));
}

// Each kind of shape that a dynamic body can have, in turn, within a unit square.
static carom_geometry loose_shape(int index) {
    static const carom_vec2 seven_sides[] = {{0.4F, 0},        {0.25F, 0.31F},   {-0.09F, 0.39F}, {-0.36F, 0.17F},
                                             {-0.36F, -0.17F}, {-0.09F, -0.39F}, {0.25F, -0.31F}};
    static const carom_vec2 elbow[] = {{-0.4F, -0.4F}, {0.4F, -0.4F}, {0.4F, -0.1F},
                                       {-0.1F, -0.1F}, {-0.1F, 0.4F}, {-0.4F, 0.4F}};
    static const carom_vec2 frame[] = {{-0.4F, -0.4F}, {0.4F, -0.4F}, {0.4F, 0.4F}, {-0.4F, 0.4F},
                                       {-0.2F, -0.2F}, {0, 0.2F},     {0.2F, -0.2F}};
    static const int32_t frame_rings[] = {4, 3};
    switch (index % 9) {
    case 0: return carom_circle(ORIGIN, 0.35F);
    case 1: return carom_box(ORIGIN, 0.7F, 0.6F);
    case 2: return carom_capsule(at(-0.25F, 0), at(0.25F, 0), 0.2F);
    case 3: return carom_polygon(seven_sides, 7);
    case 4: return carom_placed(carom_rounded(carom_box(ORIGIN, 0.5F, 0.3F), 0.1F), (carom_pose){{0.05F, 0}, 0.7F});
    case 5: return carom_tapered_capsule(at(-0.2F, 0), 0.25F, at(0.3F, 0), 0.1F);
    case 6: return carom_polygon(elbow, 6);
    case 7: return carom_polygon_with_holes(frame, frame_rings, 2);
    default: return carom_chain(elbow, 6, true);
    }
}

static void drop_shapes(scene_run *run, carom_vec2 corner, int columns, int rows) {
    carom_shape_def material = carom_shape_defaults();
    material.flags = CAROM_REPORT_CONTACTS | CAROM_REPORT_HITS;
    for (int i = 0; i < columns * rows; i++) {
        int column = i % columns, row = i / columns;
        material.restitution = (float)(i % 4) / 8;
        material.density = (float)(1 + i % 5);
        material.surface.rolling_resistance = (float)(i % 2) / 16;
        carom_vec2 position = at(corner.x + 1.25F * (float)column, corner.y + 1.25F * (float)row);
        toss(run, add_body(run, CAROM_DYNAMIC, position, loose_shape(i), &material), 2);
    }
}

// One island large enough to be split among threads, and many small ones.
static void build_pile(scene_run *run) {
    enum { ROWS = 50, STACKS = 150 };
    add_wall(run, carom_box(at(0, -1), 1000, 2), NULL);
    for (int row = 0; row < ROWS; row++)
        for (int i = 0; i < ROWS - row; i++)
            add_body(run, CAROM_DYNAMIC, at((float)(2 * i + row) / 2, (float)row + 0.5F), carom_box(ORIGIN, 1, 1),
                     NULL);
    for (int stack = 0; stack < STACKS; stack++)
        for (int i = 0; i < 3; i++)
            add_body(run, CAROM_DYNAMIC, at((float)(-4 - 2 * stack), (float)i + 0.5F), loose_shape(stack % 4), NULL);
    carom_shape_def heavy = carom_shape_defaults();
    heavy.density = 100;
    carom_body ball = add_body(run, CAROM_DYNAMIC, at(50, 14), carom_circle(ORIGIN, 2), &heavy);
    carom_body_set_velocity(run->world, ball, at(-40, -20));
}

// A hollow that is cut so finely that the ground under it gets points inside.
static void add_hollow(scene_run *run, carom_vec2 bottom) {
    enum { EDGES = 96 };
    carom_vec2 outline[EDGES + 3] = {[EDGES + 1] = {bottom.x + 3, bottom.y - 3}, {bottom.x - 3, bottom.y - 3}};
    for (int i = 0; i <= EDGES; i++) {
        const float x = 0.0625F * (float)i - 3;
        outline[i] = at(bottom.x + x, bottom.y + 0.125F * x * x);
    }
    add_wall(run, carom_polygon(outline, EDGES + 3), NULL);
}

static void build_shapes(scene_run *run) {
    static const carom_vec2 hills[] = {{-12, 4}, {-10, 1}, {-8, 1.3F}, {-7, 0.6F}, {-5, 2}};
    static const uint8_t tiles[] = {1, 1, 1, 1, 1, 1, 2, 0, 3, 2, 0, 3, 0, 5, 0, 0, 4, 0};
    add_wall(run, carom_half_plane(ORIGIN, at(0.02F, 1)), NULL);
    add_wall(run, carom_chain(hills, 5, false), NULL);
    add_hollow(run, at(-8, 2.5F));
    add_wall(run, carom_arc(at(-2, 4), 2.5F, 3.3F, 2.8F, 0.1F), NULL);
    run->tiles = add_wall(run, carom_tile_map(at(1, 0), at(1, 1), tiles, 6, 3), NULL);

    carom_shape_def special = carom_shape_defaults();
    special.surface.conveyor_speed = 2;
    special.surface.one_way = at(0, 1);
    add_wall(run, carom_capsule(at(8, 3), at(11, 3), 0), &special);
    special = carom_shape_defaults();
    special.is_sensor = true;
    add_wall(run, carom_box(at(0, 3), 20, 1), &special);

    run->actor = add_body(run, CAROM_KINEMATIC, at(13, 2), carom_box(ORIGIN, 3, 0.3F), NULL);
    carom_body_set_angular_velocity(run->world, run->actor, 1.5F);
    drop_shapes(run, at(-11, 5), 20, 4);
}

static void observe_queries(scene_run *run) {
    carom_vec2 origin = at(jitter(run, 12), 7);
    carom_vec2 delta = at(jitter(run, 6), -10);
    carom_hit hits[2];
    carom_world_cast_ray(run->world, origin, delta, NULL, &hits[0]);
    carom_geometry probe = carom_placed(loose_shape((int)random_below(&run->random, 6)), (carom_pose){origin, 0.4F});
    carom_world_cast_shape(run->world, probe, delta, NULL, &hits[1]);
    for (int i = 0; i < 2; i++) {
        OBSERVE(run, hits[i].shape);
        OBSERVE(run, hits[i].normal);
        OBSERVE(run, hits[i].fraction);
    }
    carom_proximity nearest;
    carom_world_nearest(run->world, origin, 20, NULL, &nearest);
    OBSERVE(run, nearest.distance);
    carom_shape shapes[8] = {{0}};
    carom_world_overlap_shape(run->world, carom_circle(origin, 5), NULL, shapes, 8);
    OBSERVE(run, shapes);
}

static void play_shapes(scene_run *run, int step) {
    if (step == 80) carom_shape_set_tile(run->world, run->tiles, 2, 1, CAROM_TILE_EMPTY);
    if (step == 100) carom_body_set_type(run->world, run->actor, CAROM_DYNAMIC);
    if (step == 110 || step == 120) carom_body_set_asleep(run->world, run->actor, step == 110);
    if (step == 130) carom_body_destroy(run->world, run->actor);
    observe_queries(run);
}

// Two bodies side by side, and the settings that this copy of a joint between them has.
typedef struct joint_site {
    carom_body a, b;
    carom_vec2 at_a, at_b;
    carom_limit limit;
    carom_motor motor;
    carom_spring spring;
} joint_site;

#define START_JOINT(kind, site)                                                                                        \
    carom_##kind##_def def = carom_##kind##_defaults();                                                                \
    def.body_a = (site)->a;                                                                                            \
    def.body_b = (site)->b
#define ADD_CONTROLS(site) (def.limit = (site)->limit, def.motor = (site)->motor, def.spring = (site)->spring)

static carom_joint join_hinge(carom_world *world, const joint_site *site) {
    START_JOINT(hinge, site);
    ADD_CONTROLS(site);
    def.anchor = site->at_a;
    return carom_hinge_create(world, &def);
}

static carom_joint join_distance(carom_world *world, const joint_site *site) {
    START_JOINT(distance, site);
    ADD_CONTROLS(site);
    def.anchor_a = site->at_a;
    def.anchor_b = site->at_b;
    return carom_distance_create(world, &def);
}

static carom_joint join_slider(carom_world *world, const joint_site *site) {
    START_JOINT(slider, site);
    ADD_CONTROLS(site);
    def.anchor = site->at_b;
    def.axis = at(3, 1);
    return carom_slider_create(world, &def);
}

static carom_joint join_wheel(carom_world *world, const joint_site *site) {
    START_JOINT(wheel, site);
    ADD_CONTROLS(site);
    def.anchor = site->at_b;
    return carom_wheel_create(world, &def);
}

static carom_joint join_weld(carom_world *world, const joint_site *site) {
    START_JOINT(weld, site);
    def.anchor = site->at_a;
    def.angular_spring = site->spring;
    def.linear_spring = (carom_spring){site->motor.enabled, 5, 0.5F, 0};
    if (site->limit.enabled) def.break_force = 6;
    return carom_weld_create(world, &def);
}

static carom_joint join_drive(carom_world *world, const joint_site *site) {
    START_JOINT(drive, site);
    def.anchor = site->at_b;
    def.drive = (carom_drive){{0.3F, 0.1F}, 1, 20, 2};
    def.angular_spring = site->spring;
    def.linear_spring = (carom_spring){site->motor.enabled, 3, 0.7F, 0};
    return carom_drive_create(world, &def);
}

static carom_joint join_gear(carom_world *world, const joint_site *site) {
    START_JOINT(gear, site);
    ADD_CONTROLS(site);
    def.ratio = -1.7F;
    add_hinge(world, (carom_body){0}, site->b, site->at_b);
    return carom_gear_create(world, &def);
}

static carom_joint join_ratchet(carom_world *world, const joint_site *site) {
    START_JOINT(ratchet, site);
    def.pitch = site->limit.enabled ? 0.3F : 0;
    def.clockwise = site->motor.enabled;
    add_hinge(world, site->a, site->b, site->at_a);
    return carom_ratchet_create(world, &def);
}

static carom_joint join_pulley(carom_world *world, const joint_site *site) {
    START_JOINT(pulley, site);
    ADD_CONTROLS(site);
    def.anchor_a = site->at_a;
    def.anchor_b = site->at_b;
    def.pulley_a = at(site->at_a.x, site->at_a.y + 0.5F);
    def.pulley_b = at(site->at_b.x, site->at_b.y + 0.5F);
    def.ratio = 1.3F;
    return carom_pulley_create(world, &def);
}

static carom_joint join_exclusion(carom_world *world, const joint_site *site) {
    START_JOINT(exclusion, site);
    return carom_exclusion_create(world, &def);
}

// A chain with a heavy end, which asks for extra sub-steps.
static void hang_chain(scene_run *run, carom_vec2 top) {
    enum { LINKS = 20 };
    carom_body above = {0};
    carom_shape_def material = carom_shape_defaults();
    for (int i = 0; i < LINKS; i++) {
        material.density = i == LINKS - 1 ? 300 : 1;
        carom_vec2 end = at(top.x + (float)i, top.y);
        carom_body link = add_body(run, CAROM_DYNAMIC, end, carom_capsule(ORIGIN, at(1, 0), 0.1F), &material);
        run->joint = add_hinge(run->world, above, link, end);
        above = link;
    }
}

// Each kind with every mix of limit, motor and spring, in a number that leaves every SIMD width a partial batch.
static void build_joints(scene_run *run) {
    static carom_joint (*const kinds[])(carom_world *, const joint_site *) = {
        join_hinge, join_distance, join_slider,  join_wheel,  join_weld,
        join_drive, join_gear,     join_ratchet, join_pulley, join_exclusion};
    enum { COPIES = 11 };
    add_wall(run, carom_box(at(0, -3), 200, 2), NULL);
    for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++) {
        for (int copy = 0; copy < COPIES; copy++) {
            joint_site site = {.at_a = {(float)(5 * copy), (float)(4 * kind)},
                               .at_b = {(float)(5 * copy + 1), (float)(4 * kind)},
                               .limit = {(copy & 1) != 0, 0, 1.2F},
                               .motor = {(copy & 2) != 0, 0.7F, 3},
                               .spring = {(copy & 4) != 0, 2, 0.3F, 0.8F}};
            site.a = add_body(run, CAROM_DYNAMIC, site.at_a, loose_shape(copy % 4), NULL);
            site.b = add_body(run, CAROM_DYNAMIC, site.at_b, loose_shape(1 + copy % 5), NULL);
            add_hinge(run->world, (carom_body){0}, site.a, at(site.at_a.x - 0.25F, site.at_a.y));
            kinds[kind](run->world, &site);
            toss(run, site.b, 3);
        }
    }
    hang_chain(run, at(-30, 15));
    hang_chain(run, at(-29.5F, 15.05F)); // tangled in the first
}

static void play_joints(scene_run *run, int step) {
    if (step == 100) carom_joint_set_enabled(run->world, run->joint, false);
    carom_vec2 force = carom_joint_force(run->world, run->joint);
    float angle = carom_joint_position(run->world, run->joint, CAROM_ANGULAR);
    OBSERVE(run, force);
    OBSERVE(run, angle);
}

// A closed table with a flipper, a bumper, a curved rail, a row of touching balls and bullets of every shape.
static void build_impacts(scene_run *run) {
    static const carom_vec2 cabinet[] = {{-10, 0}, {10, 0}, {10, 20}, {-10, 20}};
    carom_shape_def bouncy = carom_shape_defaults();
    bouncy.restitution = 0.9F;
    bouncy.friction = 0.1F;
    bouncy.surface.restitution_falloff = 0.002F;
    bouncy.flags = CAROM_REPORT_HITS;
    add_wall(run, carom_chain(cabinet, 4, true), NULL);
    add_wall(run, carom_arc(at(0, 12), 7, 0, 3.14159F, 0), NULL);
    carom_body rider = add_body(run, CAROM_DYNAMIC, at(6.75F, 12), carom_circle(ORIGIN, 0.25F), NULL);
    carom_body_set_velocity(run->world, rider, at(0, 90));

    for (int i = 0; i < 6; i++) {
        carom_body ball =
            add_body(run, CAROM_DYNAMIC, at(i ? (float)i : -3, 0.5F), carom_circle(ORIGIN, 0.5F), &bouncy);
        if (i == 0) carom_body_set_velocity(run->world, ball, at(60, 0));
    }
    for (int i = 0; i < 14; i++) {
        carom_geometry bullet = i % 2 ? carom_circle(ORIGIN, 0.1F) : loose_shape(i / 2);
        toss(run, add_body(run, CAROM_DYNAMIC, at(1.25F * (float)(i - 7), 10), bullet, &bouncy), 100);
    }
    carom_geometry blade = carom_tapered_capsule(ORIGIN, 0.4F, at(3, 0), 0.2F);
    run->actor = add_body(run, CAROM_DYNAMIC, at(-8, 4), blade, NULL);
    run->joint = add_hinge(run->world, (carom_body){0}, run->actor, at(-8, 4));
    carom_joint_set_limit(run->world, run->joint, CAROM_ANGULAR, (carom_limit){true, -0.5F, 0.6F});
    add_body(run, CAROM_DYNAMIC, at(-6, 4.75F), carom_circle(ORIGIN, 0.3F), NULL);
    carom_body_set_angular_velocity(run->world, add_body(run, CAROM_KINEMATIC, at(6, 5), blade, NULL), 25);

    bouncy.surface.kick_speed = 10;
    add_wall(run, carom_circle(at(0, 6), 1), &bouncy);
}

static void play_impacts(scene_run *run, int step) {
    carom_joint_set_motor(run->world, run->joint, CAROM_ANGULAR, (carom_motor){true, step % 20 < 10 ? 40 : -20, 5000});
}

// Enough balls in free flight for threads to share their lone bounces, of which the replay takes over a part.
static void build_gas(scene_run *run) {
    enum { SIDE = 24 };
    static const carom_vec2 pen[] = {{-1, -1}, {SIDE, -1}, {SIDE, SIDE}, {-1, SIDE}};
    carom_shape_def material = carom_shape_defaults();
    material.restitution = 0.9F;
    material.surface.restitution_falloff = 0.01F;
    material.flags = CAROM_REPORT_CONTACTS | CAROM_REPORT_HITS;
    add_wall(run, carom_chain(pen, 4, true), &material);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int row = i / SIDE;
        material.density = (float)(1 + i % 3);
        material.surface.conveyor_speed = (float)(i % 7 == 0);
        carom_vec2 position = at((float)(i % SIDE), (float)row);
        toss(run, add_body(run, CAROM_DYNAMIC, position, carom_circle(ORIGIN, 0.4F), &material), 6);
    }
}

static void build_fields(scene_run *run) {
    add_wall(run, carom_half_plane(at(0, -6), at(0, 1)), NULL);
    carom_field_def water = carom_field_defaults();
    water.region = carom_half_plane(ORIGIN, at(0.1F, 1));
    water.fluid_density = 3.5F;
    water.drag = 0.7F;
    water.angular_drag = 0.4F;
    carom_field_create(run->world, &water);
    carom_field_def wind = carom_field_defaults();
    wind.region = carom_box(at(-5, 3), 8, 5);
    wind.flow = at(9, 2);
    wind.form_drag = 0.3F;
    carom_field_create(run->world, &wind);
    carom_field_def planet = carom_field_defaults();
    planet.region = carom_circle(at(6, 5), 4);
    planet.replaces_gravity = true;
    planet.pull_center = at(6, 5);
    planet.pull = 30;
    carom_field_create(run->world, &planet);
    drop_shapes(run, at(-8, 1), 13, 4);

    // Its speed decays through the subnormal numbers, which a flush-to-zero host must not disturb.
    run->actor = add_body(run, CAROM_DYNAMIC, at(0, 100), carom_circle(ORIGIN, 1), NULL);
    toss(run, run->actor, 5);
    carom_body_set_flags(run->world, run->actor, CAROM_NEVER_SLEEP);
    carom_body_set_gravity_scale(run->world, run->actor, 0);
    carom_body_set_damping(run->world, run->actor, CAROM_LINEAR, 70);
    carom_body_set_damping(run->world, run->actor, CAROM_ANGULAR, 90);
}

static void play_fields(scene_run *run, int step) {
    if (step == 60) {
        carom_explosion_def blast = carom_explosion_defaults();
        blast.radius = 7;
        blast.impulse = 12;
        carom_world_explode(run->world, &blast);
    }
    if (step == 90) carom_world_shift_origin(run->world, (carom_dvec2){-10000.3, 2000.7});
    // A game's edits between steps run in its own floating-point mode unless the library sees to it.
    carom_body_apply_impulse(run->world, run->actor, ORIGIN);
    if (step == 110) carom_body_set_velocity(run->world, run->actor, ORIGIN);
}

// A walk over a slope, a ledge, a crate and a moving platform.
static void build_character(scene_run *run) {
    static const carom_vec2 path[] = {{-3, 0},   {2, 0}, {4, 0.9F}, {5, 0.9F}, {5, 1.1F},
                                      {7, 1.1F}, {8, 0}, {16, 0},   {16, 5}};
    add_wall(run, carom_chain(path, 9, false), NULL);
    add_body(run, CAROM_DYNAMIC, at(13, 0.5F), carom_box(ORIGIN, 1, 1), NULL);
    run->actor = add_body(run, CAROM_KINEMATIC, at(9, 0.125F), carom_box(ORIGIN, 2, 0.2F), NULL);
    carom_body_set_velocity(run->world, run->actor, at(0.3F, 0.1F));
    carom_body_set_angular_velocity(run->world, run->actor, 0.03F);

    run->character = carom_character_defaults();
    run->character.position = (carom_dvec2){0, 1};
    run->character.push_force = 40;
    run->character.weight = 10;
    run->character.body = add_body(run, CAROM_KINEMATIC, at(0, 1), carom_circle(ORIGIN, 0.2F), NULL);
}

static void play_character(scene_run *run, int step) {
    bool jumping = step >= 40 && step < 45;
    carom_character_move(run->world, &run->character, at(0.1F, jumping ? 0.15F : -0.1F), STEP_SECONDS);
    OBSERVE(run, run->character.position);
    OBSERVE(run, run->character.ground.normal);
}

// A wall that a trembling bob does not keep awake, and a bouncy heap that is too large to bounce in order.
static void build_heaps(scene_run *run) {
    enum { BRICKS = 16, BALLS = 192, ACROSS = 16 };
    add_wall(run, carom_box(at(0, -1), 60, 2), NULL);
    carom_slider_def rail = carom_slider_defaults();
    for (int i = 0; i < BRICKS; i++)
        rail.body_a = add_body(run, CAROM_DYNAMIC, at((float)(-4 - i), 0.5F), carom_box(ORIGIN, 1, 1), NULL);
    rail.anchor = at(-3 - BRICKS, 1.25F);
    rail.body_b = add_body(run, CAROM_DYNAMIC, rail.anchor, carom_box(ORIGIN, 0.25F, 0.25F), NULL);
    rail.spring = (carom_spring){.enabled = true, .hertz = 2};
    carom_slider_create(run->world, &rail);
    carom_body_set_velocity(run->world, rail.body_b, at(0.1F, 0));

    carom_shape_def rubber = carom_shape_defaults();
    rubber.restitution = 0.5F;
    add_wall(run, carom_box(at(-1, 8), 1, 16), NULL);
    add_wall(run, carom_box(at(ACROSS, 8), 1, 16), NULL);
    for (int i = 0; i < BALLS; i++) {
        const int row = i / ACROSS;
        toss(run,
             add_body(run, CAROM_DYNAMIC, at((float)(i % ACROSS), (float)row + 0.5F), carom_circle(ORIGIN, 0.5F),
                      &rubber),
             1);
    }
}

const platform_scene SCENES[SCENE_COUNT] = {
    {"pile", 20, build_pile, NULL},
    {"shapes", MOST_STEPS, build_shapes, play_shapes},
    {"joints", 120, build_joints, play_joints},
    {"impacts", 60, build_impacts, play_impacts},
    {"heaps", 110, build_heaps, NULL},
    {"gas", 10, build_gas, NULL},
    {"fields", 120, build_fields, play_fields},
    {"character", MOST_STEPS, build_character, play_character},
};
