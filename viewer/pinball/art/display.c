// Cards beside the table, or a strip under it when there is no room for them.
#include "viewer/pinball/art/paint.h"
#include <string.h>

// A card is laid out in units of its own, and scaled to the room that it has.
#define CARD_WIDTH 340.0F
#define CARD_MARGIN 24.0F
#define CARD_RIGHT (CARD_WIDTH - CARD_MARGIN)
#define COLUMN_HEIGHT 620.0F
#define GUTTER 36.0F
#define LEAST_SCALE 0.6F
#define HEADLINE_SECONDS 2.5F
#define STRIP_HEIGHT 34.0F // points, with its margins

typedef struct message {
    const char *title, *detail;
    color ink;
} message;

static const message headlines[FEATURE_COUNT] = {
    [FEATURE_ORBIT] = {"ORBIT", "All the way round", AQUA},
    [FEATURE_RAMP] = {"COMET", "Each one is worth more", AQUA},
    [FEATURE_SKILL_SHOT] = {"SKILL SHOT", "Straight into the lit lane", GOLD},
    [FEATURE_MULTIPLIER] = {"SUN COMPLETE", "Everything scores more", GOLD},
    [FEATURE_BANK] = {"LOCK IS LIT", "Shoot the black hole", MAGENTA},
    [FEATURE_LOCK] = {"BALL LOCKED", "One more for multiball", MAGENTA},
    [FEATURE_MULTIBALL] = {"MULTIBALL", "Comet and orbit score jackpots", MAGENTA},
    [FEATURE_JACKPOT] = {"JACKPOT", "Shoot it again", GOLD},
    [FEATURE_BALL_SAVE] = {"BALL SAVED", "Here it comes", AQUA},
    [FEATURE_WARNING] = {"DANGER", "Another nudge will tilt", EMBER},
    [FEATURE_TILT] = {"TILT", "Too much nudging", EMBER},
    [FEATURE_BALL_LOST] = {"BALL LOST", "The next is on its way", LILAC},
    [FEATURE_GAME_OVER] = {"GAME OVER", "Press Enter to play again", EMBER},
};

static message current_message(const pinball_game *game) {
    const rules *state = &game->rules;
    if (state->phase == PHASE_OVER) return headlines[FEATURE_GAME_OVER];
    if (state->tilted) return headlines[FEATURE_TILT];
    feature latest = game->lights.headline;
    // The lock waits until a multiball is over.
    bool misleading = latest == FEATURE_BANK && state->multiball;
    if (!misleading && show_flash(&game->lights, latest, HEADLINE_SECONDS) > 0) return headlines[latest];
    if (state->multiball) return headlines[FEATURE_MULTIBALL];
    if (machine_has_ball_on_plunger(&game->cabinet) && !game->cabinet.launch_itself)
        return (message){"LAUNCH", "Hold Space, then let go", AQUA};
    if (state->lock_lit) return headlines[FEATURE_BANK];
    return (message){"SPELL I-O-N", "Drop the targets to light the lock", ORANGE};
}

static void card(canvas *target, float top, float height) {
    canvas_set_border(target, 1, color_fade(DUSK, 0.55F));
    canvas_box(target, box_at(xy(0, top), CARD_WIDTH, height), 14, color_fade(SPACE, 0.92F));
    canvas_set_border(target, 0, 0);
}

static void caption(canvas *target, vec2 at, const char *text) {
    canvas_text(target, at, (text_style){11, color_mix(DUSK, LILAC, 0.6F), FACE_BOLD, ALIGN_LEFT, 0.15F}, text);
}

static void print_score(canvas *target, vec2 at, text_style style, float room, int64_t score) {
    char text[SCORE_TEXT];
    write_score(text, score);
    style.size *= least(room / canvas_text_width(target, style, text), 1);
    canvas_text(target, at, style, text);
}

static void draw_title(canvas *target) {
    text_style style = {41, CREAM, FACE_BOLD, ALIGN_CENTER, 0.13F};
    canvas_text(target, xy(CARD_WIDTH / 2, 18), style, "PERIHELION");
    for (int i = 0; i < STRIPES; i++)
        canvas_box(target, box_at(xy(0, 48 + 8 * (float)i), CARD_WIDTH, 5 - (float)i), 2, stripe_color(i));
}

static void draw_score_card(canvas *target, const rules *state) {
    const float top = 96, second = 112, third = 230;
    card(target, top, 190);
    caption(target, xy(CARD_MARGIN, top + 28), "SCORE");
    print_score(target, xy(CARD_MARGIN, top + 70), (text_style){50, GOLD, FACE_BOLD, ALIGN_LEFT, 0},
                CARD_RIGHT - CARD_MARGIN, state->score);
    canvas_line(target, xy(CARD_MARGIN, top + 110), xy(CARD_RIGHT, top + 110), 1, color_fade(DUSK, 0.4F));
    text_style figure = {20, CREAM, FACE_BOLD, ALIGN_LEFT, 0};
    caption(target, xy(CARD_MARGIN, top + 133), "BALL");
    canvas_print(target, xy(CARD_MARGIN, top + 159), figure, "%d of %d", state->ball, BALLS_PER_GAME);
    caption(target, xy(second, top + 133), "MULTIPLIER");
    canvas_print(target, xy(second, top + 159), figure, "%d×", state->multiplier);
    caption(target, xy(third, top + 133), "BEST");
    print_score(target, xy(third, top + 159), figure, CARD_RIGHT - third, state->best_score);
}

static void draw_message_card(canvas *target, const pinball_game *game) {
    const float top = 302;
    message said = current_message(game);
    card(target, top, 104);
    canvas_box(target, box_at(xy(0, top), CARD_WIDTH, 104), 14,
               color_fade(said.ink, 0.1F + 0.35F * show_flash(&game->lights, game->lights.headline, 0.6F)));
    canvas_text(target, xy(CARD_WIDTH / 2, top + 39), (text_style){28, said.ink, FACE_BOLD, ALIGN_CENTER, 0.1F},
                said.title);
    canvas_text(target, xy(CARD_WIDTH / 2, top + 74), (text_style){15, CREAM, FACE_PLAIN, ALIGN_CENTER, 0},
                said.detail);
}

static void draw_keys_card(canvas *target) {
    static const struct {
        const char *meaning, *keys[3];
    } rows[] = {{"Left flipper", {"Z", "Shift"}},
                {"Right flipper", {"/", "Shift"}},
                {"Plunger (hold)", {"Space"}},
                {"Nudge", {"→", "↑", "←"}},
                {"New game", {"Enter"}}};
    const float top = 422;
    const text_style key = {13, CREAM, FACE_BOLD, ALIGN_CENTER, 0};
    card(target, top, COLUMN_HEIGHT - top);
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        vec2 pen = xy(CARD_RIGHT, top + 33 + 33 * (float)i);
        canvas_text(target, xy(CARD_MARGIN, pen.y), (text_style){15, STEEL, FACE_PLAIN, ALIGN_LEFT, 0},
                    rows[i].meaning);
        for (int k = 0; k < 3 && rows[i].keys[k]; k++) {
            float width = most(canvas_text_width(target, key, rows[i].keys[k]) + 16, 27);
            vec2 middle = xy(pen.x - width / 2, pen.y);
            canvas_box(target, box_around(plus(middle, xy(0, 1)), width, 26), 6, DUSK);
            canvas_box(target, box_around(minus(middle, xy(0, 0.5F)), width - 2, 22), 5, INDIGO);
            canvas_text(target, middle, key, rows[i].keys[k]);
            pen.x -= width + 6;
        }
    }
}

// A rule, with a lamp for each step toward it.
typedef struct goal {
    const char *name, *how, *prize;
    const char *steps; // a letter for each lamp
    unsigned done;     // a bit for each
    color ink;
} goal;

static void draw_goal(canvas *target, float top, const goal *aim) {
    card(target, top, 111);
    canvas_text(target, xy(CARD_MARGIN, top + 31), (text_style){16, aim->ink, FACE_BOLD, ALIGN_LEFT, 0.12F}, aim->name);
    text_style plain = {14, STEEL, FACE_PLAIN, ALIGN_LEFT, 0};
    canvas_text(target, xy(CARD_MARGIN, top + 63), plain, aim->how);
    canvas_text(target, xy(CARD_MARGIN, top + 84), plain, aim->prize);
    int count = (int)strlen(aim->steps);
    for (int i = 0; i < count; i++) {
        const char letter[] = {aim->steps[i], 0};
        paint_lamp(target, xy(CARD_RIGHT - 11 - 29 * (float)(count - 1 - i), top + 31), 11, aim->ink,
                   (float)(aim->done >> i & 1), letter);
    }
}

static unsigned first_bits(int count) { return (1U << count) - 1; }

static void draw_goals(canvas *target, const rules *state) {
    unsigned locks = first_bits(state->multiball ? LOCKS_FOR_MULTIBALL : state->locks);
    const goal goals[] = {
        {"SUN LANES", "Light all three to raise the multiplier.", "The flippers move the lit lanes.", "SUN",
         state->lanes, GOLD},
        {"ION TARGETS", "Knock down the bank", "to light the lock.", "ION", state->targets, ORANGE},
        {"BLACK HOLE", "Lock two balls while it is lit", "to start multiball.", "12", locks, MAGENTA},
        {"COMET RAMP", "From the left flipper: 2,500,", "and more each time.", "1234", first_bits(state->comets), AQUA},
        {"MULTIBALL", "The comet and the orbit", "each score a 25,000 jackpot.", "123",
         state->multiball ? first_bits(state->live_balls) : 0, LILAC},
    };
    for (size_t i = 0; i < sizeof goals / sizeof *goals; i++) draw_goal(target, 127.25F * (float)i, &goals[i]);
}

static void draw_strip(canvas *target, const pinball_game *game, carom_aabb area) {
    float width = least(box_size(area).x - 16, 460);
    carom_aabb strip = box_around(xy(box_center(area).x, area.max.y - STRIP_HEIGHT / 2), width, STRIP_HEIGHT - 4);
    float middle = box_center(strip).y;
    message said = current_message(game);
    canvas_box(target, strip, 10, color_fade(INK, 0.88F));
    print_score(target, xy(strip.min.x + 14, middle), (text_style){20, GOLD, FACE_BOLD, ALIGN_LEFT, 0}, width / 4,
                game->rules.score);
    paint_label(target, box_center(strip), 13, said.ink, said.title);
    canvas_print(target, xy(strip.max.x - 14, middle), (text_style){13, CREAM, FACE_BOLD, ALIGN_RIGHT, 0},
                 "Ball %d   %d×", game->rules.ball, game->rules.multiplier);
}

static float card_scale(float margin, float height) {
    return least(margin / (CARD_WIDTH + 2 * GUTTER), height / (COLUMN_HEIGHT + 4 * GUTTER));
}

static bool needs_strip(vec2 room) {
    vec2 frame = box_size(pinball_scene.frame);
    float margin = (room.x - room.y * frame.x / frame.y) / 2;
    return card_scale(margin, room.y) < LEAST_SCALE;
}

carom_aabb art_table_area(carom_aabb area) {
    if (needs_strip(box_size(area))) area.max.y -= STRIP_HEIGHT;
    return area;
}

void art_draw_display(const pinball_game *game, const scene_view *view) {
    canvas *target = view->canvas;
    canvas_use_world(target);
    float left = canvas_to_screen(target, pinball_scene.frame.min).x,
          right = canvas_to_screen(target, pinball_scene.frame.max).x;
    canvas_use_screen(target);
    vec2 room = box_size(view->area);
    float scale = card_scale(least(left - view->area.min.x, view->area.max.x - right), room.y);
    // A pan or a zoom can crowd the cards out of any window.
    if (needs_strip(room) || scale < LEAST_SCALE) {
        draw_strip(target, game, view->area);
        return;
    }
    float top = box_center(view->area).y - scale * COLUMN_HEIGHT / 2;
    canvas_push(target, (carom_pose){xy(left - scale * (CARD_WIDTH + GUTTER), top), 0}, scale);
    draw_title(target);
    draw_score_card(target, &game->rules);
    draw_message_card(target, game);
    draw_keys_card(target);
    canvas_pop(target);
    canvas_push(target, (carom_pose){xy(right + scale * GUTTER, top), 0}, scale);
    draw_goals(target, &game->rules);
    canvas_pop(target);
}
