#include "viewer/pinball/layout.h"

// In millimetres and degrees.
#define FROM(x, y, degrees)                                                                                            \
    { AT(x, y), (float)(degrees)*DEGREE }
#define STRAIGHT(length)                                                                                               \
    { (float)(length)*MM, 0 }
#define TURN_LEFT(radius, degrees)                                                                                     \
    { (float)((radius) * (degrees)) * MM *DEGREE, (float)(degrees)*DEGREE }
#define TURN_RIGHT(radius, degrees)                                                                                    \
    { (float)((radius) * (degrees)) * MM *DEGREE, (float)-(degrees)*DEGREE }

#define MOUTH_HALF_WIDTH (30 * MM)
#define TARGET_GAP (2 * MM)

const table_layout layout = {
    .bounds = {AT(-242, 0), AT(278, 1103)},
    .cabinet = {FROM(278, 0, 90), {STRAIGHT(900), TURN_LEFT(203, 90), STRAIGHT(75), TURN_LEFT(242, 90), STRAIGHT(861)}},
    .divider = {FROM(242, 0, 90), {STRAIGHT(861), TURN_LEFT(242, 47)}},
    .gate = {FROM(165.0436, 1037.9876, 137), {TURN_LEFT(242, 43)}},
    .hood = {FROM(-6.5, 646.5, 90), {TURN_LEFT(21, 180)}},
    .ramp = {FROM(82, 490, 72), {STRAIGHT(115), TURN_LEFT(152.5, 198), STRAIGHT(337)}},
    .twin_walls =
        {
            [WALL_INLANE] = {FROM(90.8, 160.7, 35), {STRAIGHT(107.3), TURN_LEFT(50, 55), STRAIGHT(82)}},
            [WALL_APRON] = {FROM(38, 52, 29), {STRAIGHT(233)}},
            [WALL_ORBIT_OUTER] = {FROM(242, 700, -90), {TURN_RIGHT(453, 21)}},
            [WALL_ORBIT_INNER] = {FROM(186, 650, 90), {STRAIGHT(211), TURN_LEFT(186, 70.2)}},
            [WALL_WEDGE] = {FROM(211.9, 537.7, -67.5), {STRAIGHT(78.6)}},
            {FROM(63, 1000, 90), {STRAIGHT(36)}},
            {FROM(21, 1000, 90), {STRAIGHT(32)}},
        },
    .twin_posts = {AT(202, 349), AT(98, 856), AT(124, 944)},
    .twin_sling = {3, {AT(157, 345), AT(110, 232), AT(157, 265)}, POST_RADIUS},
    .islands = {{5, {AT(-186, 650), AT(-170, 626), AT(-100, 653), AT(-100, 668), AT(-186, 770)}, WALL_RADIUS},
                {3, {AT(186, 650), AT(186, 800), AT(152, 712)}, WALL_RADIUS}},
    .twin_pivot = AT(91, 150), // any closer, and the tips could pinch a ball between them
    .twin_inlane = AT(180, 278),
    .twin_outlane = AT(221, 278),
    .twin_orbit_lane = AT(214, 770),
    .bumpers = {AT(-50, 936), AT(50, 936), AT(0, 856)},
    .top_lanes = {AT(-42, 1010), AT(0, 1010), AT(42, 1010)},
    .bank = {AT(-167, 618), AT(-97, 645)},
    .saucer = AT(-27.5, 646.5),
    .flap = FROM(-77, 1094, -75),
    .plunger_tip = AT(260, 110),
    .drain_height = 14 * MM,
};

island layout_sling(int which) {
    island sling = layout.twin_sling;
    for (int i = 0; i < sling.count; i++) sling.corners[i] = twin(sling.corners[i], which);
    return sling;
}

track layout_target(int index) {
    vec2 from = between(layout.bank[0], layout.bank[1], (float)index / TARGETS);
    vec2 to = between(layout.bank[0], layout.bank[1], (float)(index + 1) / TARGETS);
    vec2 inset = times(unit(minus(to, from)), TARGET_GAP);
    return track_between(plus(from, inset), minus(to, inset));
}

track layout_ramp_funnel(int which) {
    return track_between(track_point(&layout.ramp, 0, -side_of(which) * MOUTH_HALF_WIDTH),
                         layout_ramp_rail(which).start.position);
}

track layout_ramp_rail(int which) {
    return track_beside(track_without_first_leg(layout.ramp), -side_of(which) * RAMP_HALF_WIDTH);
}

vec2 layout_ramp_hole(void) {
    return track_point(&layout.ramp, track_length(&layout.ramp) - WALL_RADIUS - BALL_RADIUS, 0);
}
