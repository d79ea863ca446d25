// Pools. Every bullet and drone is made at the start, disabled; play only enables and disables them, which never
// allocates. A bullet crosses three times a wall's width in a step, and needs no flag to be stopped by it.
#include "viewer/demos/demos.h"
#include "viewer/demos/scenery.h"

#define HALF_WIDTH 16.0F
#define HALF_HEIGHT 9.5F
#define BULLET_SPEED 45.0F

enum { BULLETS = 96, DRONES = 32, CRATES = 10, BULLET_FRAMES = 45, DRONE_ARMOUR = 3 };

// Collision categories. A body's user data is its place in its pool.
enum { WALL = 1, SHIP = 2, BULLET = 4, DRONE = 8 };

typedef struct game {
    carom_body ship, bullets[BULLETS], drones[DRONES];
    int32_t fuses[BULLETS]; // frames left
    int32_t armour[DRONES]; // 0 while it is in the pool
    int32_t shots, kills, spawned;
    vec2 aim;
    uint64_t dice;
    flashes sparks;
} game;

// From -1 to 1.
static float roll(game *play) {
    play->dice = play->dice * 6364136223846793005U + 1442695040888963407U;
    return (float)(play->dice >> 40) / (1 << 23) - 1;
}

static carom_body add_body(carom_world *world, const carom_body_def *def, carom_geometry geometry, uint64_t category,
                           color tint) {
    carom_shape_def shape = carom_shape_defaults();
    shape.filter.category = category;
    shape.user_data = tint;
    if (category == BULLET) {
        shape.filter.mask = WALL | DRONE;
        shape.restitution = 0.6F;
        shape.flags = CAROM_REPORT_HITS;
    }
    carom_body body = def ? carom_body_create(world, def) : carom_world_ground(world);
    carom_shape_create(world, body, geometry, &shape);
    return body;
}

static carom_world *open_arena(void *state, const scene_options *options) {
    game *play = state;
    play->dice = options->seed;
    play->aim = xy(1, 0);
    carom_world_def world_def = options->world;
    world_def.gravity = xy(0, 0);
    carom_world *world = carom_world_create(&world_def);
    if (!world) return NULL;

    const vec2 rim[] = {
        {-HALF_WIDTH, -HALF_HEIGHT}, {HALF_WIDTH, -HALF_HEIGHT}, {HALF_WIDTH, HALF_HEIGHT}, {-HALF_WIDTH, HALF_HEIGHT}};
    add_body(world, NULL, carom_chain(rim, 4, true), WALL, COLOR_MUTED);
    for (int i = 0; i < 4; i++)
        add_body(world, NULL, carom_arc(xy(0, 0), 6.5F, PI / 2 * (float)i + 0.5F, PI / 2 - 1, 0.25F), WALL,
                 COLOR_MUTED);

    // Seen from above, damping is the friction of the floor.
    carom_body_def def = carom_body_defaults();
    def.linear_damping = def.angular_damping = 4;
    play->ship = add_body(world, &def, carom_circle(xy(0, 0), 0.55F), SHIP, 0);
    for (int i = 0; i < CRATES; i++) {
        vec2 bearing = heading(2 * PI * (float)i / CRATES);
        def.position = xy(11.5F * bearing.x, 8 * bearing.y);
        def.angle = roll(play);
        add_body(world, &def, carom_rounded(carom_box(xy(0, 0), 1, 1), 0.1F), WALL, COLOR_VIOLET);
    }
    def.enabled = false;
    const vec2 dart[] = {{0.6F, 0}, {-0.1F, 0.45F}, {-0.4F, 0}, {-0.1F, -0.45F}};
    for (def.user_data = 0; def.user_data < DRONES; def.user_data++)
        play->drones[def.user_data] = add_body(world, &def, carom_polygon(dart, 4), DRONE, COLOR_CORAL);
    def.linear_damping = 0;
    for (def.user_data = 0; def.user_data < BULLETS; def.user_data++)
        play->bullets[def.user_data] = add_body(world, &def, carom_circle(xy(0, 0), 0.08F), BULLET, 0);

    carom_world_reserve(world, BULLETS + DRONES + CRATES + 1, BULLETS + DRONES + CRATES + 1, 0, 1024);
    return world;
}

static void take_from_pool(carom_world *world, carom_body body, vec2 at, vec2 velocity) {
    carom_body_set_position(world, body, at);
    carom_body_set_velocity(world, body, velocity);
    carom_body_set_enabled(world, body, true);
}

// Lets one in now and then, and sends them all after the ship. Returns the way to the nearest.
static vec2 run_drones(game *play, carom_world *world, int32_t frame, vec2 ship) {
    int32_t next = play->spawned % DRONES;
    if (frame % 12 == 0 && play->armour[next] == 0) {
        float side = roll(play) < 0 ? -1 : 1;
        take_from_pool(world, play->drones[next], xy(side * (HALF_WIDTH - 1), roll(play) * (HALF_HEIGHT - 1)),
                       xy(0, 0));
        play->armour[next] = DRONE_ARMOUR;
    }
    play->spawned += frame % 12 == 0;

    vec2 nearest = times(play->aim, 4 * HALF_WIDTH);
    for (int i = 0; i < DRONES; i++) {
        if (play->armour[i] == 0) continue;
        carom_pose pose = carom_body_pose(world, play->drones[i]);
        vec2 to_ship = minus(ship, pose.position);
        carom_body_apply_force(world, play->drones[i], times(unit(to_ship), 6));
        carom_body_apply_torque(world, play->drones[i], cross(heading(pose.angle), unit(to_ship)));
        if (length(to_ship) < length(nearest)) nearest = times(to_ship, -1);
    }
    return nearest;
}

static void run_gun(game *play, carom_world *world, vec2 ship, bool firing) {
    for (int i = 0; i < BULLETS; i++)
        if (play->fuses[i] > 0 && --play->fuses[i] == 0) carom_body_set_enabled(world, play->bullets[i], false);
    if (!firing) return;
    int32_t next = play->shots++ % BULLETS;
    vec2 direction = turned(play->aim, heading(0.06F * roll(play)));
    take_from_pool(world, play->bullets[next], along(ship, direction, 0.4F), times(direction, BULLET_SPEED));
    play->fuses[next] = BULLET_FRAMES;
}

static void read_hit(game *play, carom_world *world, const carom_event *hit) {
    bool a_is_bullet = hit->a.category == BULLET;
    const carom_side *bullet = a_is_bullet ? &hit->a : &hit->b, *victim = a_is_bullet ? &hit->b : &hit->a;
    flashes_add(&play->sparks, hit->point, 0.35F, COLOR_AMBER);
    if (victim->category != DRONE || play->armour[victim->body_data] == 0) return;
    carom_body_set_enabled(world, bullet->body, false);
    play->fuses[bullet->body_data] = 0;
    if (--play->armour[victim->body_data] > 0) return;
    carom_body_set_enabled(world, victim->body, false);
    flashes_add(&play->sparks, carom_body_position(world, victim->body), 1.8F, COLOR_CORAL);
    play->kills++;
}

static void advance(void *state, scene_frame *frame) {
    game *play = state;
    carom_world *world = frame->world;
    vec2 ship = carom_body_position(world, play->ship);
    vec2 nearest = run_drones(play, world, frame->number, ship);
    vec2 push = xy(scene_axis(frame, ACTION_LEFT, ACTION_RIGHT), scene_axis(frame, ACTION_DOWN, ACTION_UP));
    if (frame->autoplay) push = minus(times(heading(0.015F * (float)frame->number), 3.5F), ship);
    if (length(push) > 0.5F) carom_body_apply_force(world, play->ship, times(unit(push), 32));
    play->aim = unit(frame->has_pointer && !frame->autoplay ? minus(frame->pointer, ship) : nearest);
    run_gun(play, world, ship, frame->number % 2 == 0 && (frame->autoplay || frame->held[ACTION_PRIMARY]));

    scene_step(frame, FRAME_SECONDS);
    flashes_age(&play->sparks);
    carom_events events = carom_world_events(world);
    for (int32_t i = 0; i < events.count; i++)
        if (events.items[i].type == CAROM_HIT) read_hit(play, world, &events.items[i]);
}

static void draw(const void *state, const scene_view *view) {
    static const vec2 arrow[] = {{0.75F, 0}, {-0.4F, 0.42F}, {-0.18F, 0}, {-0.4F, -0.42F}};
    const game *play = state;
    canvas *target = view->canvas;
    canvas_box(target, box_around(xy(0, 0), 2 * HALF_WIDTH, 2 * HALF_HEIGHT), 0, COLOR_PANEL);
    canvas_glow(target, xy(0, 0), HALF_HEIGHT, color_fade(COLOR_BLUE, 0.1F));
    scene_draw_shapes(view);
    for (int i = 0; i < BULLETS; i++) {
        if (play->fuses[i] == 0) continue;
        vec2 at = pose_in_view(view, play->bullets[i]).position;
        vec2 tail = along(at, carom_body_velocity(view->world, play->bullets[i]), -0.01F);
        color tint = color_fade(COLOR_AMBER, (float)play->fuses[i] / 15);
        canvas_glow(target, at, 0.5F, color_fade(tint, 0.5F));
        canvas_taper(target, tail, 0.01F, at, 0.08F, tint);
    }
    flashes_draw(&play->sparks, target);
    vec2 ship = pose_in_view(view, play->ship).position;
    canvas_glow(target, ship, 1.6F, color_fade(COLOR_TEAL, 0.3F));
    canvas_push(target, (carom_pose){ship, angle_of(play->aim)}, 1);
    canvas_polygon(target, arrow, 4, COLOR_TEAL);
    canvas_pop(target);
}

static void draw_display(const void *state, const scene_view *view) {
    const game *play = state;
    draw_count(view, 0, "DRONES DOWN", play->kills);
    draw_count(view, 1, "SHOTS", play->shots);
    draw_count(view, 2, "IN THE POOLS", carom_world_stats(view->world).disabled_bodies);
}

static void report(const void *state, FILE *output) {
    const game *play = state;
    fprintf(output, "shots: %d\nkills: %d\n", play->shots, play->kills);
}

const scene_type shooter_scene = {
    .name = "shooter",
    .summary = "Fast bullets from a pool",
    .help = {{"W A S D", "Move"}, {"Mouse", "Aim"}, {"Space", "Fire"}},
    .state_size = sizeof(game),
    .frame = {{-HALF_WIDTH - 0.7F, -HALF_HEIGHT - 0.7F}, {HALF_WIDTH + 0.7F, HALF_HEIGHT + 0.7F}},
    .open = open_arena,
    .advance = advance,
    .draw = draw,
    .draw_display = draw_display,
    .clear_area = area_under_figures,
    .report = report,
};
