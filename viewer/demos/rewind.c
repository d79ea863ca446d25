// Snapshots. The world is saved into a ring before every step, and running time backward is restoring them in turn.
// Cannonballs that were made since a save vanish with the restore: there is nothing for the game to undo.
#include "viewer/demos/demos.h"
#include "viewer/demos/scenery.h"
#include <stdlib.h>

#define CANNON ((vec2){-13, 1})

enum { RING_SIZE = 6 * FRAME_RATE, STOREYS = 7, REWIND_SPEED = 2 };

typedef struct save {
    carom_snapshot *snapshot;
    int32_t tick; // that it holds, or -1
} save;

typedef struct game {
    carom_world *world;
    save *ring;
    int32_t tick; // steps into the timeline
    bool rewinding;
    float elevation;
    int32_t shots, restores;
} game;

static void add_body(carom_world *world, vec2 at, vec2 velocity, carom_geometry geometry, float density, color tint) {
    carom_body_def def = carom_body_defaults();
    def.position = at;
    def.velocity = velocity;
    carom_shape_def shape = carom_shape_defaults();
    shape.density = density;
    shape.surface.rolling_resistance = 0.05F;
    shape.user_data = tint;
    carom_shape_create(world, carom_body_create(world, &def), geometry, &shape);
}

// Storeys of posts and lintels, each a bay narrower than the one beneath.
static void add_temple(carom_world *world, float middle) {
    for (int storey = 0; storey < STOREYS; storey++) {
        int bays = STOREYS - storey;
        float floor = 1.6F * (float)storey;
        color tint = color_mix(COLOR_BLUE, COLOR_PINK, (float)storey / (STOREYS - 1));
        for (int bay = 0; bay < bays; bay++) {
            float x = middle + 2 * ((float)bay - (float)(bays - 1) / 2);
            for (int side = -1; side <= 1; side += 2)
                add_body(world, xy(x + 0.65F * (float)side, floor + 0.65F), xy(0, 0), carom_box(xy(0, 0), 0.3F, 1.3F),
                         1, tint);
            add_body(world, xy(x, floor + 1.45F), xy(0, 0), carom_box(xy(0, 0), 1.9F, 0.3F), 1, tint);
        }
    }
}

static void close_range(void *state) {
    game *play = state;
    for (int i = 0; play->ring && i < RING_SIZE; i++) carom_snapshot_destroy(play->ring[i].snapshot);
    free(play->ring);
    carom_world_destroy(play->world);
}

static carom_world *open_range(void *state, const scene_options *options) {
    game *play = state;
    play->elevation = 0.35F;
    play->world = carom_world_create(&options->world);
    play->ring = calloc(RING_SIZE, sizeof(save));
    if (!play->world || !play->ring) {
        close_range(play);
        return NULL;
    }
    for (int i = 0; i < RING_SIZE; i++) play->ring[i] = (save){carom_snapshot_create(play->world), -1};
    carom_shape_create(play->world, carom_world_ground(play->world), carom_half_plane(xy(0, 0), xy(0, 1)), NULL);
    add_temple(play->world, 2);
    return play->world;
}

static bool can_go_back(const game *play) {
    return play->tick > 0 && play->ring[(play->tick - 1) % RING_SIZE].tick == play->tick - 1;
}

static void go_back(game *play) {
    int32_t from = play->tick;
    while (from - play->tick < REWIND_SPEED && can_go_back(play)) play->tick--;
    if (play->tick == from) return;
    carom_world_restore(play->world, play->ring[play->tick % RING_SIZE].snapshot);
    play->restores++;
}

static void go_on(game *play, scene_frame *frame, bool firing) {
    save *slot = &play->ring[play->tick % RING_SIZE];
    slot->tick = carom_world_save(play->world, slot->snapshot) == CAROM_OK ? play->tick : -1;
    if (firing) {
        vec2 aim = heading(play->elevation);
        add_body(play->world, along(CANNON, aim, 1.5F), times(aim, 24), carom_circle(xy(0, 0), 0.5F), 8, COLOR_AMBER);
        play->shots++;
    }
    scene_step(frame, FRAME_SECONDS);
    play->tick++;
}

static void advance(void *state, scene_frame *frame) {
    game *play = state;
    bool firing = scene_pressed(frame, ACTION_PRIMARY);
    if (frame->autoplay) {
        // Fires, watches for four seconds, takes it all back, and tries another angle.
        play->rewinding = can_go_back(play) && (play->rewinding || play->tick >= 4 * FRAME_RATE);
        firing = play->tick == FRAME_RATE / 2;
        if (play->tick == 0) play->elevation = 0.2F + 0.1F * (float)(play->shots % 4);
    } else {
        play->rewinding = frame->held[ACTION_LEFT] || frame->held[ACTION_LEFT_HAND];
        play->elevation = clamp(play->elevation + 0.01F * scene_axis(frame, ACTION_DOWN, ACTION_UP), 0, 1.3F);
    }
    if (play->rewinding)
        go_back(play);
    else
        go_on(play, frame, firing);
}

static void draw(const void *state, const scene_view *view) {
    const game *play = state;
    canvas *target = view->canvas;
    draw_sky(view);
    carom_aabb ground = box_grown(canvas_view(target), 1);
    ground.max.y = 0;
    if (ground.min.y < 0) canvas_box(target, ground, 0, COLOR_RAISED);
    canvas_line(target, xy(ground.min.x, -0.03F), xy(ground.max.x, -0.03F), 0.06F, COLOR_SLATE);

    scene_view shown = *view;
    if (play->rewinding) shown.fraction = 1;
    scene_draw_shapes(&shown);
    canvas_push(target, (carom_pose){CANNON, play->elevation}, 1);
    canvas_taper(target, xy(-0.2F, 0), 0.7F, xy(1.5F, 0), 0.55F, COLOR_SLATE);
    canvas_box(target, box_at(xy(1.6F, -0.65F), 0.5F, 1.3F), 0.1F, COLOR_MUTED);
    canvas_pop(target);
    draw_wheel(target, (carom_pose){{CANNON.x, 0.65F}, 0}, 0.65F);
}

static void draw_display(const void *state, const scene_view *view) {
    const game *play = state;
    char clock[16];
    snprintf(clock, sizeof clock, "%.2f", carom_world_time(view->world));
    draw_figure(view, 0, "WORLD TIME", clock);
    if (!play->rewinding) return;
    canvas_box(view->canvas, view->area, 0, color_fade(COLOR_TEAL, 0.07F));
    canvas_text(view->canvas, xy(box_center(view->area).x, view->area.min.y + 50),
                (text_style){20, COLOR_TEAL, FACE_BOLD, ALIGN_CENTER, 0.15F}, "◀◀ REWINDING");
}

static void report(const void *state, FILE *output) {
    const game *play = state;
    fprintf(output, "shots: %d\nrestores: %d\nworld_time: %.3f\n", play->shots, play->restores,
            carom_world_time(play->world));
}

const scene_type rewind_scene = {
    .name = "rewind",
    .summary = "A ring of snapshots runs time backward",
    .help = {{"Space", "Fire"}, {"↑ ↓", "Aim"}, {"←", "Hold to rewind"}},
    .state_size = sizeof(game),
    .frame = {{-16, -2}, {16, 16}},
    .ignores_seed = true,
    .open = open_range,
    .close = close_range,
    .advance = advance,
    .draw = draw,
    .draw_display = draw_display,
    .report = report,
};
