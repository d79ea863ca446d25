// Joints. Wheel joints give a car its suspension and its motor. Two bridges are planks on hinges with a break force:
// the first bears the car, and the second does not.
#include "viewer/demos/demos.h"
#include "viewer/demos/scenery.h"

#define ROAD_LENGTH 160.0F
#define BRIDGE_SPAN 12.0F
#define WHEEL_RADIUS 0.45F
#define TOP_SPIN 24.0F // radians a second
#define MOTOR_TORQUE 330.0F

enum { ROAD_POINTS = 321, BRIDGES = 2, PLANKS = 12 };

static const float bridge_middles[BRIDGES] = {36, 84};
static const float bridge_strengths[BRIDGES] = {150000, 9000}; // newtons, at the middle
static const vec2 hull[] = {{-1.6F, -0.25F}, {1.6F, -0.25F}, {1.65F, 0.1F},  {0.7F, 0.3F},
                            {0.2F, 0.8F},    {-0.9F, 0.8F},  {-1.25F, 0.3F}, {-1.65F, 0.25F}};

typedef struct game {
    vec2 road[ROAD_POINTS + 2]; // and two corners, to draw it filled
    carom_body car, wheels[2];
    carom_joint axles[2], pins[BRIDGES][PLANKS + 1];
    vec2 before, now; // where the car was at each end of the last frame
    float direction, farthest;
    int32_t broken[BRIDGES];
    flashes snaps;
} game;

// Hills that flatten near each bridge, a gully beneath it, and a rise at each end.
static float road_height(float x) {
    float gap = least(fabsf(x - bridge_middles[0]), fabsf(x - bridge_middles[1]));
    float hills = (1.1F * sinf(0.25F * x) + 0.25F * sinf(0.8F * x)) * clamp((gap - BRIDGE_SPAN / 2 - 1) / 9, 0, 1);
    float gully = gap < BRIDGE_SPAN / 2 ? -2.6F * cosf(gap * PI / BRIDGE_SPAN) : 0;
    float past_end = most(fabsf(x - ROAD_LENGTH / 2) - ROAD_LENGTH / 2 + 5, 0);
    return hills + gully + 0.5F * past_end * past_end;
}

static carom_body add_body(carom_world *world, vec2 at, carom_geometry geometry, float density, color tint) {
    carom_body_def def = carom_body_defaults();
    def.position = at;
    carom_body body = carom_body_create(world, &def);
    carom_shape_def shape = carom_shape_defaults();
    shape.density = density;
    shape.friction = 1.2F;
    shape.user_data = tint;
    carom_shape_create(world, body, geometry, &shape);
    return body;
}

static void add_bridge(game *play, carom_world *world, int bridge) {
    const float pitch = BRIDGE_SPAN / PLANKS;
    carom_hinge_def pin = carom_hinge_defaults();
    pin.user_data = (uint64_t)bridge;
    pin.body_b = carom_world_ground(world);
    for (int i = 0; i <= PLANKS; i++) {
        // It hangs in a curve: a straight one would have to be infinitely taut.
        float from = 2 * (float)i / PLANKS - 1, to = from + 2.0F / PLANKS;
        pin.anchor = xy(bridge_middles[bridge] + from * BRIDGE_SPAN / 2, -0.1F - 0.7F * (1 - from * from));
        vec2 reach = xy(pitch, 0.7F * (to * to - from * from));
        pin.break_force = bridge_strengths[bridge] * (1 + 12 * from * from);
        pin.body_a = pin.body_b;
        pin.body_b = i < PLANKS ? add_body(world, pin.anchor, carom_capsule(xy(0, 0), reach, 0.1F), 40, COLOR_AMBER)
                                : carom_world_ground(world);
        play->pins[bridge][i] = carom_hinge_create(world, &pin);
    }
}

static void add_car(game *play, carom_world *world, vec2 at) {
    play->car = add_body(world, at, carom_polygon(hull, sizeof hull / sizeof *hull), 80, 0);
    for (int i = 0; i < 2; i++) {
        carom_wheel_def axle = carom_wheel_defaults();
        axle.anchor = plus(at, xy(i ? 1.1F : -1.1F, -0.5F));
        axle.body_a = play->car;
        axle.body_b = play->wheels[i] = add_body(world, axle.anchor, carom_circle(xy(0, 0), WHEEL_RADIUS), 40, 0);
        axle.spring.hertz = 5;
        axle.limit = (carom_limit){true, -0.15F, 0.25F};
        play->axles[i] = carom_wheel_create(world, &axle);
    }
    play->before = play->now = at;
    play->direction = 1;
}

static carom_world *open_road(void *state, const scene_options *options) {
    game *play = state;
    carom_world *world = carom_world_create(&options->world);
    if (!world) return NULL;
    for (int i = 0; i < ROAD_POINTS; i++) {
        float x = ROAD_LENGTH * (float)i / (ROAD_POINTS - 1);
        play->road[i] = xy(x, road_height(x));
    }
    play->road[ROAD_POINTS] = xy(ROAD_LENGTH, -40);
    play->road[ROAD_POINTS + 1] = xy(0, -40);
    carom_shape_def tarmac = carom_shape_defaults();
    tarmac.friction = 1.2F;
    carom_shape_create(world, carom_world_ground(world), carom_chain(play->road, ROAD_POINTS, false), &tarmac);
    for (int i = 0; i < BRIDGES; i++) add_bridge(play, world, i);
    add_car(play, world, xy(17.5F, road_height(17.5F) + 1.1F));
    return world;
}

// Lifts the car onto its wheels, a little further on and clear of any wreckage. Its parts move together, so the joints
// stay as they were.
static void tow_car(const game *play, carom_world *world) {
    float x = clamp(play->now.x + 5 * play->direction, 8, ROAD_LENGTH - 8);
    vec2 at = xy(x, most(road_height(x), 0) + 1.6F);
    for (int i = 0; i < 2; i++) {
        vec2 hub = carom_body_local_point(world, play->car, carom_body_position(world, play->wheels[i]));
        carom_body_set_position(world, play->wheels[i], plus(at, hub));
    }
    carom_body_set_pose(world, play->car, (carom_pose){at, 0});
}

static void advance(void *state, scene_frame *frame) {
    game *play = state;
    carom_world *world = frame->world;
    float throttle = scene_axis(frame, ACTION_LEFT, ACTION_RIGHT);
    bool wants_tow = scene_pressed(frame, ACTION_START);
    if (frame->autoplay) {
        if (fabsf(play->now.x - ROAD_LENGTH / 2) > ROAD_LENGTH / 2 - 16) play->direction = play->now.x < 16 ? 1 : -1;
        throttle = 0.75F * play->direction;
        wants_tow = frame->number % 120 == 119 && length(carom_body_velocity(world, play->car)) < 1.5F;
    }
    if (throttle != 0) play->direction = throttle > 0 ? 1 : -1;
    if (wants_tow) tow_car(play, world);

    // A motor at no speed is a brake, or with little torque, the friction of coasting.
    bool braking = frame->held[ACTION_PRIMARY];
    float torque = braking || throttle != 0 ? MOTOR_TORQUE : MOTOR_TORQUE / 10;
    carom_motor motor = {true, braking ? 0 : -throttle * TOP_SPIN, torque};
    for (int i = 0; i < 2; i++) carom_joint_set_motor(world, play->axles[i], CAROM_ANGULAR, motor);

    play->before = carom_body_position(world, play->car);
    scene_step(frame, FRAME_SECONDS);
    play->now = carom_body_position(world, play->car);
    play->farthest = most(play->farthest, play->now.x);

    flashes_age(&play->snaps);
    carom_events events = carom_world_events(world);
    for (int32_t i = 0; i < events.count; i++) {
        const carom_event *event = &events.items[i];
        if (event->type != CAROM_JOINT_BREAK) continue;
        play->broken[event->joint_data]++;
        vec2 anchor = carom_joint_frame_b(world, event->joint).position;
        flashes_add(&play->snaps, carom_body_world_point(world, event->b.body, anchor), 1.5F, COLOR_CORAL);
    }
}

static vec2 focus(const void *state, float fraction) {
    const game *play = state;
    vec2 at = between(play->before, play->now, fraction);
    return xy(clamp(at.x + 2, 15, ROAD_LENGTH - 15), 2 + at.y / 2);
}

// Each pin turns from green to red as it nears its break force.
static void draw_pins(const game *play, const scene_view *view, int bridge) {
    for (int i = 0; i <= PLANKS; i++) {
        carom_joint pin = play->pins[bridge][i];
        if (!carom_joint_enabled(view->world, pin)) continue;
        float load =
            length(carom_joint_force(view->world, pin)) / carom_joint_break_threshold(view->world, pin, CAROM_LINEAR);
        carom_pose plank = pose_in_view(view, carom_joint_body_b(view->world, pin));
        vec2 at = plus(plank.position, turned(carom_joint_frame_b(view->world, pin).position, heading(plank.angle)));
        canvas_glow(view->canvas, at, 0.7F, color_fade(COLOR_CORAL, load * load));
        canvas_circle(view->canvas, at, 0.12F, color_mix(COLOR_LIME, COLOR_CORAL, load));
    }
}

static void draw(const void *state, const scene_view *view) {
    static const vec2 window[] = {{0.5F, 0.32F}, {0.13F, 0.68F}, {-0.82F, 0.68F}, {-1.05F, 0.32F}};
    const game *play = state;
    canvas *target = view->canvas;
    draw_sky(view);
    canvas_polygon(target, play->road, ROAD_POINTS + 2, COLOR_RAISED);
    canvas_stroke(target, play->road, ROAD_POINTS, false, 0.08F, COLOR_SLATE);

    canvas_push(target, pose_in_view(view, play->car), 1);
    canvas_polygon(target, hull, sizeof hull / sizeof *hull, COLOR_TEAL);
    canvas_convex(target, window, 4, 0, COLOR_NIGHT);
    canvas_glow(target, xy(1.6F, 0.02F), 0.5F, COLOR_AMBER);
    canvas_pop(target);
    for (int i = 0; i < 2; i++) draw_wheel(target, pose_in_view(view, play->wheels[i]), WHEEL_RADIUS);
    scene_draw_shapes(view);
    for (int i = 0; i < BRIDGES; i++) draw_pins(play, view, i);
    flashes_draw(&play->snaps, target);
}

static void draw_display(const void *state, const scene_view *view) {
    const game *play = state;
    draw_count(view, 0, "KM/H", (int32_t)(3.6F * length(carom_body_velocity(view->world, play->car))));
    draw_count(view, 1, "PINS BROKEN", play->broken[0] + play->broken[1]);
}

static void report(const void *state, FILE *output) {
    const game *play = state;
    fprintf(output, "farthest: %.1f\nstrong_pins_broken: %d\nweak_pins_broken: %d\n", play->farthest, play->broken[0],
            play->broken[1]);
}

const scene_type car_scene = {
    .name = "car",
    .summary = "Wheel joints, and a bridge that breaks",
    .help = {{"← →", "Drive"}, {"Space", "Brake"}, {"Enter", "Tow"}},
    .state_size = sizeof(game),
    .frame = {{0, 0}, {28, 16}},
    .ignores_seed = true,
    .open = open_road,
    .advance = advance,
    .focus = focus,
    .draw = draw,
    .draw_display = draw_display,
    .report = report,
};
