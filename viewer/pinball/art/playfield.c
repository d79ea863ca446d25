// What is printed on the playfield: a sunrise under a black hole.
#include "viewer/pinball/art/paint.h"

#define SUN mm(0, 268)
#define SUN_RADIUS (104 * MM)

static void paint_board(canvas *target) {
    vec2 outline[MOST_TRACK_POINTS];
    int count = trace_track(&layout.cabinet, outline);
    canvas_begin_gradient(target, layout.bounds.max, xy(layout.bounds.max.x, layout.bounds.min.y), PLUM);
    canvas_convex(target, outline, count, 0, SPACE);
    canvas_end_gradient(target);
    canvas_glow(target, mm(0, 900), 230 * MM, color_fade(0x2F5BFFFFU, 0.34F));
    canvas_glow(target, mm(0, 330), 240 * MM, color_fade(MAGENTA, 0.42F));
    paint_stars(target, (carom_aabb){mm(-235, 380), mm(235, 960)}, 170, 1.5F * MM);
}

static void paint_rays(canvas *target) {
    enum { RAYS = 13 };
    for (int i = 0; i < RAYS; i++) {
        float angle = PI / 2 + ((float)i - (RAYS - 1) / 2.0F) * 14 * DEGREE, spread = 3.2F * DEGREE;
        float reach = least(330 * MM, 232 * MM / (fabsf(cosf(angle)) + spread));
        const vec2 ray[] = {SUN, along(SUN, heading(angle - spread), reach),
                            along(SUN, heading(angle + spread), reach)};
        canvas_begin_gradient(target, SUN, along(SUN, heading(angle), reach), color_fade(MAGENTA, 0));
        canvas_convex(target, ray, 3, 0, color_fade(EMBER, 0.45F));
        canvas_end_gradient(target);
    }
}

// The part of the sun between two heights, which are in radii from its centre.
static void paint_sun_band(canvas *target, float low, float high) {
    enum { STEPS = 20, POINTS = 2 * STEPS + 2 };
    vec2 outline[POINTS];
    for (int i = 0; i <= STEPS; i++) {
        vec2 rim = times(heading(asinf(low) + (asinf(high) - asinf(low)) * (float)i / STEPS), SUN_RADIUS);
        outline[i] = plus(SUN, rim);
        outline[POINTS - 1 - i] = plus(SUN, twin(rim, LEFT));
    }
    canvas_convex(target, outline, POINTS, 0, GOLD);
}

static void paint_sun(canvas *target) {
    static const float bands[][2] = {{0.1F, 1},        {-0.12F, 0.05F},  {-0.31F, -0.17F},
                                     {-0.49F, -0.38F}, {-0.66F, -0.58F}, {-0.82F, -0.77F}};
    paint_rays(target);
    canvas_circle(target, SUN, SUN_RADIUS - MM, color_mix(PLUM, MAGENTA, 0.08F));
    canvas_begin_gradient(target, plus(SUN, xy(0, SUN_RADIUS)), minus(SUN, xy(0, 0.82F * SUN_RADIUS)), MAGENTA);
    for (size_t i = 0; i < sizeof bands / sizeof *bands; i++) paint_sun_band(target, bands[i][0], bands[i][1]);
    canvas_end_gradient(target);
    canvas_text(target, plus(SUN, mm(0, 32)), (text_style){23 * MM, INDIGO, FACE_BOLD, ALIGN_CENTER, 0.06F},
                "PERIHELION");
}

// Matter circles it faster the nearer it is.
static void paint_black_hole(const easel *art) {
    enum { RINGS = 7 };
    canvas *target = art->canvas;
    float excitement = art->rules->multiball ? 1 : show_flash(art->lights, FEATURE_SAUCER, 1.5F);
    canvas_glow(target, layout.saucer, 135 * MM, color_fade(0x7A3DFFFFU, 0.55F + 0.45F * excitement));
    for (int i = 0; i < RINGS; i++) {
        float depth = (float)i / (RINGS - 1), radius = (32 + 52 * depth) * MM;
        float angle = 2 * PI * show_cycle(art->lights, 0.2F / (1 + 4 * depth)) + 2.4F * (float)i;
        color ink =
            color_fade(color_mix(color_mix(GOLD, MAGENTA, 2.5F * depth), LILAC, 2 * depth - 1), 0.9F - 0.7F * depth);
        for (int half = 0; half < 2; half++)
            canvas_arc(target, layout.saucer, radius, angle + PI * (float)half, 2.3F, (3.6F - 2.2F * depth) * MM, ink);
    }
    canvas_shadow(target, layout.saucer, 44 * MM, INK);
    canvas_circle(target, layout.saucer, 17 * MM, COLOR_BLACK);
    canvas_ring(target, layout.saucer, 17 * MM, 1.2F * MM, color_fade(GOLD, 0.8F));
}

static void paint_launch_lane(canvas *target) {
    track outer = layout.cabinet;
    outer.legs[3] = (leg){0};
    track inner = layout.divider;
    inner.legs[2] = layout.gate.legs[0];
    paint_between(target, outer, inner, color_fade(INK, 0.55F));
}

static void paint_orbits(canvas *target) {
    for (int which = LEFT; which < HANDS; which++) {
        track lane = track_mirrored(track_beside(layout.twin_walls[WALL_ORBIT_INNER], -28 * MM), side_of(which));
        for (int edge = -1; edge <= 1; edge += 2)
            paint_track(target, track_beside(lane, 11 * MM * (float)edge), 0.9F * MM, color_fade(DUSK, 0.45F));
    }

    vec2 system = between(between(layout.bumpers[0], layout.bumpers[1], 0.5F), layout.bumpers[2], 1 / 3.0F);
    for (int i = 0; i < 3; i++)
        canvas_ring(target, system, (56 + 28 * (float)i) * MM, 0.9F * MM, color_fade(AQUA, 0.3F - 0.09F * (float)i));
}

void paint_playfield(const easel *art) {
    paint_board(art->canvas);
    paint_launch_lane(art->canvas);
    paint_orbits(art->canvas);
    paint_sun(art->canvas);
    paint_black_hole(art);
}
