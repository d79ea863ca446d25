// Where everything is on the table, in metres. The line x = 0 runs up between the flippers.
#pragma once
#include "viewer/pinball/track.h"

#define MM 0.001F
#define DEGREE (PI / 180)
// A point in millimetres, as an initialiser.
#define AT(x, y)                                                                                                       \
    { (float)(x)*MM, (float)(y)*MM }

#define TABLE_SLOPE (6.5F * DEGREE)
#define BALL_RADIUS (13.5F * MM)
#define WALL_RADIUS (3 * MM)
#define POST_RADIUS (6 * MM)
#define BUMPER_RADIUS (23 * MM)
#define TARGET_RADIUS (1.25F * MM)
#define FLAP_LENGTH (51 * MM) // any longer, and it could prop a ball against the second lane guide
#define FLAP_RADIUS (1.5F * MM)
#define RAMP_RISE (40 * MM)
#define RAMP_HALF_WIDTH (19 * MM)

#define FLIPPER_LENGTH (70 * MM)
#define FLIPPER_BASE_RADIUS (11.6F * MM)
#define FLIPPER_TIP_RADIUS (7 * MM)
#define FLIPPER_DROOP (30 * DEGREE)
#define FLIPPER_STROKE (52 * DEGREE)
#define PLUNGER_PULL (41 * MM)

typedef enum hand { LEFT, RIGHT, HANDS } hand;
enum { BUMPERS = 3, TARGETS = 3, TOP_LANES = 3, TWIN_WALLS = 7, TWIN_POSTS = 3, MOST_CORNERS = 5 };

// What the x of a twin is multiplied by.
static inline float side_of(int which) { return which == LEFT ? -1.0F : 1.0F; }
static inline vec2 twin(vec2 point, int which) { return xy(point.x * side_of(which), point.y); }

typedef struct island {
    int32_t count;
    vec2 corners[MOST_CORNERS]; // convex
    float radius;
} island;

// Twins are given for the right, and reflected for the left.
typedef struct table_layout {
    carom_aabb bounds;
    track cabinet; // up the launch lane, over the arch and down the left
    track divider; // between the launch lane and the playfield
    track gate;    // goes on from the divider
    track hood;    // behind the saucer
    track ramp;    // its middle; the first leg is the foot, which climbs
    track twin_walls[TWIN_WALLS];
    vec2 twin_posts[TWIN_POSTS];
    island twin_sling; // it kicks between the first two corners
    island islands[HANDS];
    vec2 twin_pivot, twin_inlane, twin_outlane, twin_orbit_lane;
    vec2 bumpers[BUMPERS], top_lanes[TOP_LANES];
    vec2 bank[2]; // the ends of the row of drop targets
    vec2 saucer, plunger_tip;
    carom_pose flap;
    float drain_height;
} table_layout;

extern const table_layout layout;

// The walls of twin_walls that are more than a plain rail in the picture.
enum { WALL_INLANE, WALL_APRON, WALL_ORBIT_OUTER, WALL_ORBIT_INNER, WALL_WEDGE };

island layout_sling(int which);
track layout_target(int index);
// The funnel at the foot of the ramp, from its mouth.
track layout_ramp_funnel(int which);
// The rest of the ramp's side.
track layout_ramp_rail(int which);
// Where a ball drops from the end of the ramp.
vec2 layout_ramp_hole(void);
