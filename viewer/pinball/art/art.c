// The layers in order, with the room round the table and the balls between them.
#include "viewer/pinball/art/paint.h"

#define AWARD_SECONDS 1.1F

static void paint_room(canvas *target) {
    carom_aabb view = canvas_view(target);
    canvas_begin_gradient(target, view.max, xy(view.max.x, view.min.y), 0x1A0F30FFU);
    canvas_box(target, box_grown(view, canvas_point(target)), 0, INK);
    canvas_end_gradient(target);
    paint_stars(target, box_around(box_center(layout.bounds), 2.6F, 1.4F), 420, 1.9F * MM);
    for (int i = 0; i < 6; i++)
        canvas_ring(target, mm(0, 268), (430 + 150 * (float)i) * MM, 1.2F * MM,
                    color_fade(DUSK, 0.24F - 0.03F * (float)i));
}

static void paint_cabinet(canvas *target) {
    carom_aabb box = box_grown(layout.bounds, 18 * MM);

    canvas_set_border(target, 2.5F * MM, DUSK);
    canvas_box(target, box, 26 * MM, INDIGO);
    canvas_set_border(target, 0, 0);
    // The apron's stripes again, round the corners of the arch.

    for (int i = 0; i < STRIPES; i++) {
        float out = (15 + 11 * (float)i) * MM, spare = (15 + 6.5F * (float)i) * DEGREE;
        canvas_arc(target, mm(0, 861), 242 * MM + out, PI / 2 + spare, PI / 2 - 2 * spare, 6 * MM, stripe_color(i));
        spare += 2 * DEGREE;
        canvas_arc(target, mm(75, 900), 203 * MM + out, spare, PI / 2 - 2 * spare, 6 * MM, stripe_color(i));
    }
}

static void paint_trail(const easel *art, int index, color light) {
    vec2 head = art->now.balls[index].position;
    canvas_set_additive(art->canvas, true);
    for (int age = 1; age < TRAIL_FRAMES; age++) {
        vec2 tail = art->lights->stills[age].balls[index].position;
        float strength = 1 - (float)age / TRAIL_FRAMES;
        canvas_begin_gradient(art->canvas, head, tail, color_fade(light, 0.4F * (strength - 1.0F / TRAIL_FRAMES)));
        canvas_line(art->canvas, head, tail, 1.3F * BALL_RADIUS, color_fade(light, 0.4F * strength));
        canvas_end_gradient(art->canvas);
        head = tail;
    }
    canvas_set_additive(art->canvas, false);
}

static void paint_balls(const easel *art, bool raised) {
    for (int i = 0; i < BALLS; i++) {
        ball_place place = art->now.places[i];
        carom_pose pose = art->now.balls[i];
        if (place < IN_SAUCER || raised != (place >= ON_RAMP_FOOT)) continue;
        // A ball on the ramp is nearer the eye, and one in the saucer farther.
        float height = place >= ON_RAMP_RUN ? 3.5F * BALL_RADIUS : BALL_RADIUS;
        float size = place == IN_SAUCER ? 0.88F : 0.96F + 0.04F * height / BALL_RADIUS;
        canvas_shadow(art->canvas, plus(pose.position, shadow_offset(height)), 1.7F * BALL_RADIUS + 0.2F * height,
                      color_fade(INK, raised ? 0.6F : 0.9F));
        paint_trail(art, i, raised ? AQUA : LILAC);
        paint_ball(art->canvas, pose, size * BALL_RADIUS);
    }
}

static void paint_awards(const easel *art) {
    for (int i = 0; i < MOST_AWARDS; i++) {
        const award *won = &art->lights->awards[i];
        float progress = won->age / AWARD_SECONDS, opacity = least(3 * (1 - progress), 1);
        if (opacity <= 0) continue;
        vec2 at = xy(clamp(won->point.x, -185 * MM, 185 * MM), won->point.y + (25 + 30 * sqrtf(progress)) * MM);
        text_style style = {18 * MM, color_fade(CREAM, opacity), FACE_BOLD, ALIGN_CENTER, 0};
        char text[SCORE_TEXT];
        write_score(text, won->points);
        float width = canvas_text_width(art->canvas, style, text) + 16 * MM;
        canvas_box(art->canvas, box_around(at, width, 24 * MM), 12 * MM, color_fade(INK, 0.7F * opacity));
        canvas_text(art->canvas, at, style, text);
    }
}

static void paint_banner(canvas *target, const char *title, const char *hint) {
    vec2 middle = mm(0, 560);
    canvas_set_border(target, 2 * MM, MAGENTA);
    canvas_box(target, box_around(middle, 380 * MM, 130 * MM), 16 * MM, color_fade(INK, 0.9F));
    canvas_set_border(target, 0, 0);
    paint_label(target, plus(middle, mm(0, 18)), 42 * MM, GOLD, title);
    paint_label(target, plus(middle, mm(0, -32)), 17 * MM, CREAM, hint);
}

void art_draw_table(const pinball_game *game, const scene_view *view) {
    const easel art = {view->canvas, game, &game->rules, &game->lights, show_moment(&game->lights, view->fraction)};
    paint_room(art.canvas);
    canvas_push(art.canvas, (carom_pose){art.now.sway, 0}, 1);
    paint_cabinet(art.canvas);
    paint_playfield(&art);
    paint_inserts(&art);
    paint_hardware(&art);
    paint_balls(&art, false);
    paint_apron(&art);
    paint_ramp(&art);
    paint_balls(&art, true);
    paint_awards(&art);
    canvas_pop(art.canvas);
    if (game->rules.phase == PHASE_OVER)
        paint_banner(art.canvas, "GAME OVER", "ENTER PLAYS AGAIN");
    else if (game->rules.tilted)
        paint_banner(art.canvas, "TILT", "NO POWER FOR THIS BALL");
}
