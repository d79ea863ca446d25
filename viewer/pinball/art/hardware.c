// What stands on the playfield.
#include "viewer/pinball/art/paint.h"

#define WALL_HEIGHT (12 * MM)
#define SHADE 0x04031070U
#define KICK_SECONDS 0.3F

enum { RAILS = 2 + HANDS * TWIN_WALLS };

static track rail(int index) {
    if (index >= HANDS * TWIN_WALLS) return index % 2 ? layout.divider : layout.cabinet;
    return track_mirrored(layout.twin_walls[index / HANDS], side_of(index % HANDS));
}

static vec2 flipper_tip(carom_pose flipper) { return along(flipper.position, heading(flipper.angle), FLIPPER_LENGTH); }

static void fill_island(canvas *target, const island *outline, float inset, color fill) {
    canvas_convex(target, outline->corners, outline->count, outline->radius - inset, fill);
}

static void paint_shadows(const easel *art) {
    canvas *target = art->canvas;
    canvas_push(target, (carom_pose){shadow_offset(WALL_HEIGHT), 0}, 1);
    for (int i = 0; i < RAILS; i++) paint_track(target, rail(i), 3 * WALL_RADIUS, SHADE);
    for (int which = LEFT; which < HANDS; which++) {
        island sling = layout_sling(which);
        fill_island(target, &sling, -MM, SHADE);
        fill_island(target, &layout.islands[which], -MM, SHADE);
        carom_pose flipper = art->now.flippers[which];
        canvas_taper(target, flipper.position, FLIPPER_BASE_RADIUS, flipper_tip(flipper), FLIPPER_TIP_RADIUS, SHADE);
    }
    canvas_pop(target);
}

// Each coat goes on all of them before the next, so that they merge where they meet.
static void paint_rails(canvas *target) {
    const float widths[] = {2.4F * WALL_RADIUS, 1.7F * WALL_RADIUS, 0.7F * WALL_RADIUS};
    const color coats[] = {INK, DUSK, STEEL};
    for (int coat = 0; coat < 3; coat++) {
        for (int i = 0; i < RAILS; i++) paint_track(target, rail(i), widths[coat], coats[coat]);
        paint_track(target, layout.hood, widths[coat], coats[coat]);
    }
    paint_track(target, track_beside(layout.gate, 1.5F * MM), 2.6F * MM, color_fade(GOLD, 0.9F));
}

static void paint_screw(canvas *target, vec2 at, float radius) {
    canvas_circle(target, at, 1.25F * radius, color_fade(INK, 0.6F));
    canvas_radial(target, at, radius, along(at, xy(-0.3F, 0.4F), radius), COLOR_WHITE, DUSK);
}

static void paint_post(canvas *target, vec2 at) {
    canvas_shadow(target, plus(at, shadow_offset(WALL_HEIGHT)), 2 * POST_RADIUS, INK);
    canvas_circle(target, at, POST_RADIUS, CREAM);
    canvas_circle(target, at, 0.72F * POST_RADIUS, MAGENTA);
    paint_screw(target, at, 0.3F * POST_RADIUS);
}

// The plastic over an island, with a smaller copy of its outline printed on it.
static void paint_plastic(canvas *target, const island *outline, float inset, color top, color bottom) {
    vec2 middle = xy(0, 0), inner[MOST_CORNERS];
    float low = INFINITY, high = -INFINITY;
    for (int i = 0; i < outline->count; i++) {
        middle = along(middle, outline->corners[i], 1 / (float)outline->count);
        low = least(low, outline->corners[i].y);
        high = most(high, outline->corners[i].y);
    }
    canvas_begin_gradient(target, xy(0, high), xy(0, low), bottom);
    fill_island(target, outline, inset, top);
    canvas_end_gradient(target);
    for (int i = 0; i < outline->count; i++) inner[i] = between(middle, outline->corners[i], 0.55F);
    canvas_convex(target, inner, outline->count, MM, color_fade(INDIGO, 0.55F));
    canvas_stroke(target, inner, outline->count, true, 1.2F * MM, color_fade(CREAM, 0.7F));
}

static void paint_sling(const easel *art, int which) {
    canvas *target = art->canvas;
    island sling = layout_sling(which);
    float kick = show_flash(art->lights, feature_in_row(FEATURE_LEFT_SLING, which), KICK_SECONDS);
    vec2 middle = between(sling.corners[0], sling.corners[1], 0.5F);
    vec2 outward = times(leftward(unit(minus(sling.corners[0], sling.corners[1]))), side_of(which));
    const vec2 stretched[] = {sling.corners[0], along(middle, outward, 9 * MM * kick * kick), sling.corners[1],
                              sling.corners[2]};
    canvas_set_border(target, 0.8F * MM, INK);
    canvas_convex(target, stretched, 4, sling.radius + 0.8F * MM, CREAM);
    canvas_set_border(target, 0, 0);
    fill_island(target, &sling, 2.4F * MM, INK);
    paint_plastic(target, &sling, 3.2F * MM, color_mix(AQUA, CREAM, kick), color_mix(0x2B3FB8FFU, AQUA, kick));
    for (int i = 0; i < sling.count; i++) paint_screw(target, sling.corners[i], 2.2F * MM);
    if (kick > 0) canvas_glow(target, middle, 110 * MM, color_fade(AQUA, 0.7F * kick));
}

// The wedge behind the bend that turns a ball from the orbit toward the flipper.
static void paint_wedge(canvas *target, int which) {
    vec2 outline[MOST_TRACK_POINTS + 1];
    track bend = track_mirrored(layout.twin_walls[WALL_ORBIT_OUTER], side_of(which));
    track back = track_mirrored(layout.twin_walls[WALL_WEDGE], side_of(which));
    int count = trace_track(&bend, outline);
    outline[count++] = track_point(&back, track_length(&back), 0);
    canvas_begin_gradient(target, outline[0], outline[count - 1], ORANGE);
    canvas_polygon(target, outline, count, MAGENTA);
    canvas_end_gradient(target);
}

// Each bumper's cap is a banded planet.
static void paint_bumper(const easel *art, int index) {
    static const color lands[BUMPERS] = {AQUA, EMBER, GOLD}, nights[BUMPERS] = {0x1B3C9EFFU, 0x7A1450FFU, 0xB8442AFFU};
    canvas *target = art->canvas;
    vec2 at = layout.bumpers[index];
    float kick = show_flash(art->lights, feature_in_row(FEATURE_BUMPER_1, index), KICK_SECONDS);
    float radius = BUMPER_RADIUS * (0.86F - 0.1F * kick);
    canvas_glow(target, at, 2.8F * BUMPER_RADIUS, color_fade(lands[index], art->game->cabinet.powered ? 0.4F : 0.1F));
    canvas_shadow(target, plus(at, shadow_offset(2 * WALL_HEIGHT)), 1.7F * BUMPER_RADIUS, INK);
    canvas_circle(target, at, BUMPER_RADIUS + 0.6F * MM, INK);
    canvas_ring(target, at, BUMPER_RADIUS - MM, 2 * MM, color_mix(CREAM, lands[index], 0.3F));
    canvas_push(target, (carom_pose){at, 0.45F - 0.4F * (float)index}, radius);
    canvas_radial(target, xy(0, 0), 1, xy(-0.25F, 0.5F), color_mix(lands[index], CREAM, 0.35F + kick),
                  color_mix(nights[index], lands[index], 0.15F + kick));
    for (int band = -1; band <= 1; band++) {
        float height = 0.42F * (float)band - 0.12F, half = asinf(0.86F * sqrtf(1 - height * height) / 3);
        canvas_arc(target, xy(0, height + 2.92F), 3, -PI / 2 - half, 2 * half, band ? 0.1F : 0.2F,
                   color_fade(nights[index], 0.45F));
    }
    canvas_pop(target);
    if (kick == 0) return;
    canvas_ring(target, at, BUMPER_RADIUS * (2.1F - kick), 3 * MM * kick, color_fade(CREAM, kick));
    canvas_glow(target, at, 5 * BUMPER_RADIUS, color_fade(lands[index], 0.9F * kick));
}

static void paint_targets(const easel *art) {
    const machine *cabinet = &art->game->cabinet;
    for (int i = 0; i < TARGETS; i++) {
        track face = track_beside(layout_target(i), 1.5F * MM);
        paint_track(art->canvas, face, 7.5F * MM, INK);
        if (!carom_body_enabled(cabinet->world, cabinet->parts.targets[i])) continue;
        paint_track(art->canvas, face, 5.5F * MM, ORANGE);
        paint_track(art->canvas, face, 2 * MM, CREAM);
    }
}

static void paint_flipper(canvas *target, carom_pose pose) {
    vec2 base = pose.position, tip = flipper_tip(pose);
    const float insets[] = {-0.9F * MM, 0, 2.8F * MM};
    const color coats[] = {INK, EMBER, CREAM};
    for (int i = 0; i < 3; i++)
        canvas_taper(target, base, FLIPPER_BASE_RADIUS - insets[i], tip, FLIPPER_TIP_RADIUS - insets[i], coats[i]);
    canvas_taper(target, between(base, tip, 0.2F), 1.8F * MM, between(base, tip, 0.88F), 0.6F * MM, ORANGE);
    paint_screw(target, base, 3.6F * MM);
}

static void paint_flap(canvas *target, carom_pose pose) {
    vec2 tip = along(pose.position, heading(pose.angle), FLAP_LENGTH);
    canvas_capsule(target, pose.position, tip, FLAP_RADIUS + 0.8F * MM, INK);
    canvas_capsule(target, pose.position, tip, FLAP_RADIUS, GOLD);
    paint_screw(target, pose.position, 3.5F * MM);
}

// Seen from above, the plate's depth swells and shrinks as it turns.
static void paint_spinner(canvas *target, float angle) {
    vec2 at = twin(layout.twin_orbit_lane, LEFT);
    float facing = cosf(angle);
    canvas_line(target, plus(at, mm(-28, 0)), plus(at, mm(28, 0)), 1.6F * MM, STEEL);
    canvas_set_border(target, 1.2F * MM, CREAM);
    canvas_box(target, box_around(at, 36 * MM, (4 + 18 * fabsf(facing)) * MM), 2 * MM,
               color_mix(INDIGO, facing > 0 ? 0x2B3FB8FFU : MAGENTA, fabsf(facing)));
    canvas_set_border(target, 0, 0);
    const vec2 chevron[] = {plus(at, mm(-9, -4 * facing)), plus(at, mm(0, 5 * facing)), plus(at, mm(9, -4 * facing))};
    canvas_stroke(target, chevron, 3, false, 3 * MM, GOLD);
}

void paint_hardware(const easel *art) {
    canvas *target = art->canvas;
    paint_shadows(art);
    for (int which = LEFT; which < HANDS; which++) paint_wedge(target, which);
    paint_rails(target);
    for (int which = LEFT; which < HANDS; which++) {
        fill_island(target, &layout.islands[which], -0.6F * MM, INK);
        fill_island(target, &layout.islands[which], 0.4F * MM, STEEL);
        paint_plastic(target, &layout.islands[which], 2.2F * MM, MAGENTA, ORANGE);
        for (int i = 0; i < TWIN_POSTS; i++) paint_post(target, twin(layout.twin_posts[i], which));
        paint_sling(art, which);
        paint_flipper(target, art->now.flippers[which]);
    }
    for (int i = 0; i < BUMPERS; i++) paint_bumper(art, i);
    paint_targets(art);
    paint_flap(target, art->now.flap);
    paint_spinner(target, art->now.spinner);
}

static void paint_plunger(canvas *target, vec2 tip) {
    enum { COILS = 17 };
    vec2 base = xy(tip.x, 22 * MM), collar = plus(tip, mm(0, -14)), spring[COILS];
    canvas_line(target, base, collar, 6 * MM, DUSK);
    for (int i = 0; i < COILS; i++)
        spring[i] = plus(between(base, collar, (float)i / (COILS - 1)), mm(i % 2 ? 9 : -9, 0));
    for (int i = 1; i < COILS; i++) canvas_capsule(target, spring[i - 1], spring[i], MM, i % 2 ? STEEL : DUSK);
    canvas_box(target, box_around(collar, 24 * MM, 5 * MM), MM, STEEL);
    canvas_box(target, box_around(plus(tip, mm(0, -6)), 18 * MM, 12 * MM), 3 * MM, EMBER);
    canvas_box(target, box_around(plus(base, mm(0, -6)), 30 * MM, 14 * MM), MM, INDIGO);
}

void paint_apron(const easel *art) {
    canvas *target = art->canvas;
    const track *slope = &layout.twin_walls[WALL_APRON];
    vec2 low = slope->start.position, high = track_point(slope, track_length(slope), 0), foot = xy(high.x, 0);
    const vec2 outline[] = {twin(foot, LEFT), twin(high, LEFT), twin(low, LEFT), low, high, foot};
    paint_plunger(target, art->now.plunger.position);
    canvas_begin_gradient(target, high, foot, SPACE);
    canvas_polygon(target, outline, 6, 0x34287CFFU);
    canvas_end_gradient(target);
    track front = track_between(layout.bounds.min, layout.cabinet.start.position);
    // It covers the ends of the rails' shadows.
    paint_track(target, track_beside(front, -7 * MM), 16 * MM, INDIGO);
    paint_track(target, front, 1.7F * WALL_RADIUS, DUSK);
    for (int i = 0; i < STRIPES; i++) {
        vec2 stripe[4];
        for (int k = 0; k < 4; k++) stripe[k] = plus(outline[k + 1], mm(0, -6.5F * (float)i));
        canvas_stroke(target, stripe, 4, false, 4.5F * MM, stripe_color(i));
    }
    paint_label(target, mm(-168, 44), 15 * MM, LILAC, "CAROM");
    for (int i = 0; i < BALLS_PER_GAME; i++) {
        bool to_come = art->rules->phase != PHASE_OVER && BALLS_PER_GAME - i >= art->rules->ball;
        paint_lamp(target, mm(144 + 24 * (float)i, 44), 7 * MM, GOLD, (float)to_come, "");
    }
}
