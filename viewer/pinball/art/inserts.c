// The lamps that are set into the playfield, and what lights each.
#include "viewer/pinball/art/paint.h"

#define BLINK_HERTZ 2.5F

// Lamps are dark after a tilt, and roll in waves between games.
static float lamp(const easel *art, vec2 at, float brightness) {
    if (art->rules->phase == PHASE_OVER) return powf(show_pulse(art->lights, 0.6F, 1.5F * at.y), 3);
    return art->rules->tilted ? 0 : least(brightness, 1);
}

static float blink(const easel *art, bool on) {
    return on ? 0.35F + 0.65F * show_pulse(art->lights, BLINK_HERTZ, 0) : 0;
}

static float flash(const easel *art, feature which) { return show_flash(art->lights, which, 0.8F); }

static void round_insert(const easel *art, vec2 at, float radius, color light, float brightness, const char *text) {
    paint_lamp(art->canvas, at, radius, light, lamp(art, at, brightness), text);
}

static void word_insert(const easel *art, vec2 at, color light, float brightness, const char *word) {
    canvas *target = art->canvas;
    brightness = lamp(art, at, brightness);
    canvas_glow(target, at, 60 * MM, color_fade(light, 0.45F * brightness));
    canvas_set_border(target, 1.2F * MM, color_mix(lens_color(light, 0.5F), CREAM, brightness));
    canvas_box(target, box_around(at, 56 * MM, 20 * MM), 10 * MM, lens_color(light, brightness));
    canvas_set_border(target, 0, 0);
    paint_label(target, at, 12 * MM, brightness > 0.4F ? INK : lens_color(light, 0.6F), word);
}

// It points along `angle`, with its name behind it.
static void arrow_insert(const easel *art, vec2 at, float angle, color light, float brightness, const char *name) {
    canvas *target = art->canvas;
    const vec2 corners[] = {mm(0, 20), mm(-10, -10), mm(10, -10)};
    brightness = lamp(art, at, brightness);
    canvas_push(target, (carom_pose){at, angle - PI / 2}, 1);
    canvas_glow(target, xy(0, 0), 52 * MM, color_fade(light, 0.7F * brightness));
    canvas_convex(target, corners, 3, 4 * MM, color_fade(INK, 0.85F));
    canvas_set_border(target, 1.2F * MM, color_mix(lens_color(light, 0.5F), CREAM, brightness));
    canvas_convex(target, corners, 3, 2.2F * MM, lens_color(light, brightness));
    canvas_set_border(target, 0, 0);
    paint_label(target, mm(0, -24), 11 * MM, color_mix(light, CREAM, 0.5F), name);
    canvas_pop(target);
}

static void paint_shots(const easel *art) {
    const rules *game = art->rules;
    float jackpot = blink(art, game->multiball), idle = 0.55F;
    color prize = game->multiball ? GOLD : AQUA;
    arrow_insert(art, mm(-128, 462), 120 * DEGREE, prize, idle + jackpot + flash(art, FEATURE_ORBIT), "ORBIT");
    arrow_insert(art, mm(69, 450), 72 * DEGREE, prize, idle + jackpot + flash(art, FEATURE_RAMP_ENTRY), "COMET");
    arrow_insert(art, mm(152, 502), 60 * DEGREE, ORANGE, idle + flash(art, FEATURE_RIGHT_LANE), "SUN");
    arrow_insert(art, mm(-22, 545), 93 * DEGREE, MAGENTA,
                 blink(art, game->lock_lit && !game->multiball) + flash(art, FEATURE_SAUCER), "LOCK");
    for (int i = 0; i < LOCKS_FOR_MULTIBALL; i++)
        round_insert(art, mm(-20 + 1.3F * (float)i, 497 - 24 * (float)i), 8 * MM, MAGENTA,
                     (float)(game->locks > i) + jackpot, "");
}

static void paint_letters(const easel *art) {
    static const char *const lanes[TOP_LANES] = {"S", "U", "N"}, *const targets[TARGETS] = {"I", "O", "N"};
    const rules *game = art->rules;
    for (int i = 0; i < TOP_LANES; i++) {
        float lit = (float)(game->lanes >> i & 1) + flash(art, FEATURE_MULTIPLIER);
        round_insert(art, layout.top_lanes[i], 12 * MM, GOLD, most(lit, blink(art, game->skill_lane == i)), lanes[i]);
    }
    for (int i = 0; i < TARGETS; i++) {
        track face = layout_target(i);
        round_insert(art, plus(track_point(&face, track_length(&face) / 2, -24 * MM), mm(8, 0)), 10 * MM, ORANGE,
                     (float)(game->targets >> i & 1) + flash(art, FEATURE_BANK), targets[i]);
    }
}

static void paint_lower_lamps(const easel *art) {
    static const char *const multipliers[MOST_MULTIPLIER - 1] = {"2×", "3×", "4×", "5×"};
    const rules *game = art->rules;
    for (int i = 0; i < MOST_MULTIPLIER - 1; i++) {
        vec2 at = along(mm(0, 268), heading((112.5F - 15 * (float)i) * DEGREE), 126 * MM);
        round_insert(art, at, 12 * MM, GOLD, (float)(game->multiplier >= i + 2), multipliers[i]);
    }
    bool ending = game->save_left > 0 && game->save_left < 3;
    float save = ending ? blink(art, true) : (float)(game->save_waiting || game->save_left > 0);
    word_insert(art, mm(0, 160), AQUA, save + flash(art, FEATURE_BALL_SAVE), "SAVE");
    for (int which = LEFT; which < HANDS; which++) {
        round_insert(art, twin(layout.twin_inlane, which), 7 * MM, AQUA,
                     0.3F + flash(art, feature_in_row(FEATURE_LEFT_INLANE, which)), "");
        round_insert(art, twin(layout.twin_outlane, which), 7 * MM, EMBER,
                     0.3F + flash(art, feature_in_row(FEATURE_LEFT_OUTLANE, which)), "");
    }
}

// Small lamps that run along a lane in the direction of play.
static void paint_chasers(const easel *art, track lane, int count, color light, float brightness) {
    for (int i = 0; i < count; i++) {
        vec2 at = track_point(&lane, track_length(&lane) * ((float)i + 0.5F) / (float)count, 0);
        float wave = powf(show_pulse(art->lights, 1.2F, (float)i / 6), 3);
        round_insert(art, at, 3.4F * MM, light, brightness * (0.15F + 0.85F * wave), "");
    }
}

void paint_inserts(const easel *art) {
    paint_shots(art);
    paint_letters(art);
    paint_lower_lamps(art);
    track orbit = track_beside(layout.twin_walls[WALL_ORBIT_INNER], -28 * MM);
    float spinning = show_flash(art->lights, FEATURE_SPINNER, 1) + (float)art->rules->multiball;
    paint_chasers(art, track_mirrored(orbit, side_of(LEFT)), 11, AQUA, 0.6F + spinning);
    paint_chasers(art, orbit, 11, GOLD, 0.6F + spinning);
    track launch = track_between(plus(layout.plunger_tip, mm(0, 70)), xy(layout.plunger_tip.x, 900 * MM));
    paint_chasers(art, launch, 14, EMBER, machine_has_ball_on_plunger(&art->game->cabinet) ? 1 : 0);
}
