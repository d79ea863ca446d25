// A character on a tile map. The game owns the velocity and the feel of a jump; carom_character_move does the walls,
// slopes, one-way ledges, the ferry and the pushing of crates.
#include "viewer/demos/demos.h"
#include "viewer/demos/scenery.h"

#define GRAVITY 32.0F
#define RUN_SPEED 7.0F
#define JUMP_SPEED 13.5F
#define START ((carom_dvec2){3, 4})

enum { COLUMNS = 64, ROWS = 12, MOST_COINS = 24 };

// # is solid, and < and > are slopes. - is a ledge, = the ferry, x a crate and o a coin.
static const char level[ROWS][COLUMNS + 1] = {
    "#                                                              #",
    "#                                                              #",
    "#                         o o                                  #",
    "#                        -----                         o       #",
    "#                    o                                ---      #",
    "#             o     ---                    o                 o #",
    "#            <###>            o                    x       <####",
    "#      x  o <#####>      o   ###                  xx  o  <######",
    "#      x   <#######>         #####  o      =    ################",
    "######################   ##############         ################",
    "######################   ##############         ################",
    "######################   ##############         ################",
};

typedef struct game {
    carom_character hero;
    vec2 velocity, before; // `before` is where the last frame started
    float facing;
    carom_body ferry;
    vec2 ferry_home;
    vec2 coins[MOST_COINS];
    bool taken[MOST_COINS];
    int32_t coin_count, score, jumps, falls;
    flashes sparkles;
} game;

static carom_body add_body(carom_world *world, carom_body_type type, vec2 at, carom_geometry geometry,
                           const carom_shape_def *shape) {
    carom_body_def def = carom_body_defaults();
    def.type = type;
    def.position = at;
    carom_body body = carom_body_create(world, &def);
    carom_shape_create(world, body, geometry, shape);
    return body;
}

static void add_prop(game *play, carom_world *world, char sign, vec2 at) {
    carom_shape_def shape = carom_shape_defaults();
    if (sign == 'x') {
        shape.user_data = COLOR_CORAL;
        add_body(world, CAROM_DYNAMIC, at, carom_rounded(carom_box(xy(0, 0), 0.8F, 0.8F), 0.08F), &shape);
    } else if (sign == '-') {
        shape.user_data = COLOR_VIOLET;
        shape.surface.one_way = xy(0, 1);
        add_body(world, CAROM_STATIC, at, carom_box(xy(0, 0.4F), 1, 0.2F), &shape);
    } else if (sign == '=') {
        shape.user_data = COLOR_BLUE;
        play->ferry_home = at;
        play->ferry = add_body(world, CAROM_KINEMATIC, at, carom_box(xy(0, -0.2F), 3, 0.4F), &shape);
    } else if (sign == 'o') {
        shape.is_sensor = true;
        play->coins[play->coin_count] = at;
        carom_body coin = add_body(world, CAROM_STATIC, at, carom_circle(xy(0, 0), 0.4F), &shape);
        carom_body_set_user_data(world, coin, (uint64_t)play->coin_count++);
    }
}

static carom_tile tile_of(char sign) {
    if (sign == '<') return CAROM_TILE_SLOPE_MAX_X_MIN_Y;
    if (sign == '>') return CAROM_TILE_SLOPE_MIN_X_MIN_Y;
    return sign == '#' ? CAROM_TILE_SOLID : CAROM_TILE_EMPTY;
}

static carom_world *open_level(void *state, const scene_options *options) {
    game *play = state;
    carom_world_def def = options->world;
    def.gravity = xy(0, -GRAVITY);
    carom_world *world = carom_world_create(&def);
    if (!world) return NULL;

    uint8_t tiles[ROWS * COLUMNS];
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++) {
            char sign = level[ROWS - 1 - row][column];
            tiles[row * COLUMNS + column] = (uint8_t)tile_of(sign);
            add_prop(play, world, sign, xy((float)column + 0.5F, (float)row + 0.5F));
        }
    carom_shape_def shape = carom_shape_defaults();
    shape.user_data = COLOR_SLATE;
    carom_shape_create(world, carom_world_ground(world), carom_tile_map(xy(0, 0), xy(1, 1), tiles, COLUMNS, ROWS),
                       &shape);

    play->hero = carom_character_defaults();
    play->hero.geometry = carom_capsule(xy(0, -0.3F), xy(0, 0.3F), 0.35F);
    play->hero.position = START;
    play->hero.push_force = 80;
    play->before = xy((float)START.x, (float)START.y);
    // The body lets coins and falling crates meet the character.
    play->hero.body = add_body(world, CAROM_KINEMATIC, play->before, play->hero.geometry, NULL);
    play->facing = 1;
    return world;
}

static vec2 hero_position(const game *play) { return xy((float)play->hero.position.x, (float)play->hero.position.y); }

typedef struct intent {
    float run;
    bool jump, keep_rising, drop;
} intent;

static bool has_ground(const game *play, const carom_world *world, float ahead) {
    carom_query_filter filter = carom_query_defaults();
    filter.ignore_body = play->hero.body;
    vec2 from = plus(hero_position(play), xy(ahead * play->facing, 0));
    return carom_world_cast_ray_any(world, from, xy(0, -ROWS), &filter, NULL);
}

// Runs from end to end, jumps at walls, and at a gap waits until there is something to land on.
static intent think(game *play, const carom_world *world) {
    float x = hero_position(play).x;
    if (x > COLUMNS - 2.5F || x < 2) play->facing = x < 2 ? 1 : -1;
    bool at_edge = has_ground(play, world, 0) && !has_ground(play, world, 1);
    bool leap = at_edge && play->hero.grounded && has_ground(play, world, 4) && has_ground(play, world, 5.5F);
    bool wait = at_edge && !leap && play->velocity.y <= 0;
    return (intent){wait ? 0 : play->facing, leap || play->hero.on_wall, true, false};
}

static void move_hero(game *play, carom_world *world, intent wish) {
    carom_character *hero = &play->hero;
    vec2 *velocity = &play->velocity;
    velocity->x += (wish.run * RUN_SPEED - velocity->x) * (hero->grounded ? 0.35F : 0.2F);
    if (wish.run != 0) play->facing = wish.run;
    if (wish.jump && hero->grounded) {
        *velocity = plus(xy(velocity->x, JUMP_SPEED), hero->ground.velocity);
        play->jumps++;
    }
    // Letting go early makes a lower jump.
    velocity->y -= GRAVITY * FRAME_SECONDS * (velocity->y > 0 && !wish.keep_rising ? 3.0F : 1.0F);

    hero->drop_through = wish.drop;
    carom_character_move(world, hero, times(*velocity, FRAME_SECONDS), FRAME_SECONDS);
    if (hero->grounded || (hero->on_ceiling && velocity->y > 0)) velocity->y = 0;
}

static void advance(void *state, scene_frame *frame) {
    game *play = state;
    carom_world *world = frame->world;
    if (play->hero.position.y < -6) {
        play->hero.position = START;
        play->velocity = xy(0, 0);
        play->falls++;
    }
    play->before = hero_position(play);

    vec2 berth = along(play->ferry_home, xy(2.5F, 0), sinf(0.8F * FRAME_SECONDS * (float)frame->number));
    carom_body_move_to(world, play->ferry, (carom_pose){berth, 0}, FRAME_SECONDS);
    intent wish = {scene_axis(frame, ACTION_LEFT, ACTION_RIGHT),
                   scene_pressed(frame, ACTION_PRIMARY) || scene_pressed(frame, ACTION_UP),
                   frame->held[ACTION_PRIMARY] || frame->held[ACTION_UP], frame->held[ACTION_DOWN]};
    move_hero(play, world, frame->autoplay ? think(play, world) : wish);
    scene_step(frame, FRAME_SECONDS);

    flashes_age(&play->sparkles);
    carom_events events = carom_world_events(world);
    for (int32_t i = 0; i < events.count; i++) {
        const carom_event *event = &events.items[i];
        if (event->type != CAROM_SENSOR_BEGIN || event->b.body.id != play->hero.body.id) continue;
        carom_body_destroy(world, event->a.body);
        play->taken[event->a.body_data] = true;
        play->score++;
        flashes_add(&play->sparkles, play->coins[event->a.body_data], 1.2F, COLOR_AMBER);
    }
}

static vec2 focus(const void *state, float fraction) {
    const game *play = state;
    return xy(clamp(between(play->before, hero_position(play), fraction).x, 13, COLUMNS - 13), 8);
}

static void draw(const void *state, const scene_view *view) {
    const game *play = state;
    canvas *target = view->canvas;
    draw_sky(view);
    scene_draw_shapes(view);
    for (int32_t i = 0; i < play->coin_count; i++) {
        if (play->taken[i]) continue;
        canvas_glow(target, play->coins[i], 0.9F, color_fade(COLOR_AMBER, 0.35F));
        canvas_radial(target, play->coins[i], 0.24F, plus(play->coins[i], xy(-0.07F, 0.07F)), 0xFFF3D6FFU, COLOR_AMBER);
    }
    flashes_draw(&play->sparkles, target);
    canvas_push(target, (carom_pose){between(play->before, hero_position(play), view->fraction), 0}, 1);
    canvas_capsule(target, xy(0, -0.3F), xy(0, 0.3F), 0.35F, COLOR_TEAL);
    canvas_capsule(target, xy(0, 0.3F), xy(0.2F * play->facing, 0.3F), 0.1F, COLOR_NIGHT);
    canvas_pop(target);
}

static void draw_display(const void *state, const scene_view *view) {
    const game *play = state;
    draw_count(view, 0, "COINS LEFT", play->coin_count - play->score);
}

static void report(const void *state, FILE *output) {
    const game *play = state;
    fprintf(output, "coins: %d\njumps: %d\nfalls: %d\nx: %.2f\ny: %.2f\n", play->score, play->jumps, play->falls,
            play->hero.position.x, play->hero.position.y);
}

const scene_type platformer_scene = {
    .name = "platformer",
    .summary = "A character controller on a tile map",
    .help = {{"← →", "Run"}, {"Space", "Jump"}, {"↓", "Drop through a ledge"}},
    .state_size = sizeof(game),
    .frame = {{0, 0}, {26, 16}},
    .ignores_seed = true,
    .open = open_level,
    .advance = advance,
    .focus = focus,
    .draw = draw,
    .draw_display = draw_display,
    .report = report,
};
