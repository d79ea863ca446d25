// The clear ramp, over everything else.
#include "viewer/pinball/art/paint.h"

static void paint_foot(canvas *target) {
    track left = layout_ramp_funnel(LEFT), right = layout_ramp_funnel(RIGHT);
    const vec2 corners[] = {left.start.position, right.start.position, layout_ramp_rail(RIGHT).start.position,
                            layout_ramp_rail(LEFT).start.position};
    canvas_begin_gradient(target, layout.ramp.start.position, between(corners[2], corners[3], 0.5F),
                          color_fade(AQUA, 0.22F));
    canvas_convex(target, corners, 4, 0, color_fade(AQUA, 0.5F));
    canvas_end_gradient(target);
    canvas_line(target, corners[0], corners[1], 5 * MM, color_fade(STEEL, 0.8F));
}

static void paint_floor(canvas *target) {
    track left = layout_ramp_rail(LEFT), right = layout_ramp_rail(RIGHT);
    canvas_push(target, (carom_pose){shadow_offset(RAMP_RISE / 2), 0}, 1);
    paint_between(target, left, right, color_fade(INK, 0.25F));
    canvas_pop(target);
    paint_between(target, left, right, color_fade(AQUA, 0.22F));
}

// They light up behind a ball, as a comet's tail.
static void paint_chevrons(const easel *art) {
    enum { CHEVRONS = 22 };
    const vec2 chevron[] = {mm(-4, 8), mm(3, 0), mm(-4, -8)};
    for (int i = 0; i < CHEVRONS; i++) {
        carom_pose pose = track_pose(&layout.ramp, track_length(&layout.ramp) * ((float)i + 0.6F) / (CHEVRONS + 1));
        float glow = 0;
        for (int age = 0; age < TRAIL_FRAMES; age++) {
            const still *then = &art->lights->stills[age];
            for (int k = 0; k < BALLS; k++)
                if (then->places[k] >= ON_RAMP_FOOT)
                    glow = most(glow, 1 - distance(then->balls[k].position, pose.position) / (70 * MM));
        }
        float wave = powf(show_pulse(art->lights, 0.8F, (float)i / 11), 6);
        canvas_push(art->canvas, pose, 1);
        canvas_stroke(art->canvas, chevron, 3, false, 2.2F * MM,
                      color_fade(color_mix(AQUA, CREAM, glow), 0.3F + 0.4F * wave + glow));
        if (glow > 0) canvas_glow(art->canvas, xy(0, 0), 50 * MM, color_fade(AQUA, 0.5F * glow));
        canvas_pop(art->canvas);
    }
}

void paint_ramp(const easel *art) {
    canvas *target = art->canvas;
    paint_floor(target);
    paint_foot(target);
    paint_chevrons(art);
    canvas_ring(target, layout_ramp_hole(), BALL_RADIUS, 1.2F * MM, color_fade(CREAM, 0.7F));
    vec2 ends[HANDS];
    for (int which = LEFT; which < HANDS; which++) {
        track side = layout_ramp_rail(which), funnel = layout_ramp_funnel(which);
        paint_track(target, side, 2 * WALL_RADIUS, color_fade(AQUA, 0.45F));
        paint_track(target, funnel, 2 * WALL_RADIUS, color_mix(AQUA, INDIGO, 0.3F));
        paint_track(target, side, 1.6F * MM, color_mix(AQUA, COLOR_WHITE, 0.7F));
        paint_track(target, funnel, 1.6F * MM, color_mix(AQUA, COLOR_WHITE, 0.7F));
        ends[which] = track_point(&side, track_length(&side), 0);
    }
    canvas_capsule(target, ends[LEFT], ends[RIGHT], WALL_RADIUS, AQUA);
}
