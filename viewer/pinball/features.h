// All that can happen on the table. The machine reports the first kinds, and the rules announce the rest.
#pragma once
#include "viewer/vector.h"

// Those of a row are in order, and the left comes before the right.
typedef enum feature {
    FEATURE_WALL,
    FEATURE_RUBBER,
    FEATURE_BALL,
    FEATURE_PLUNGER,
    FEATURE_GATE,
    FEATURE_FLAP,
    FEATURE_LEFT_FLIPPER,
    FEATURE_RIGHT_FLIPPER,
    FEATURE_LEFT_INLANE,
    FEATURE_RIGHT_INLANE,
    FEATURE_LEFT_OUTLANE,
    FEATURE_RIGHT_OUTLANE,
    FEATURE_LEFT_SLING,
    FEATURE_RIGHT_SLING,
    FEATURE_BUMPER_1,
    FEATURE_BUMPER_2,
    FEATURE_BUMPER_3,
    FEATURE_TARGET_1,
    FEATURE_TARGET_2,
    FEATURE_TARGET_3,
    FEATURE_LANE_1,
    FEATURE_LANE_2,
    FEATURE_LANE_3,
    FEATURE_SPINNER,
    FEATURE_RIGHT_LANE,
    FEATURE_ORBIT,
    FEATURE_RAMP_ENTRY,
    FEATURE_RAMP,
    FEATURE_SAUCER,
    FEATURE_KICKOUT,
    FEATURE_SERVE,
    FEATURE_DRAIN,
    FEATURE_LEFT_COIL,
    FEATURE_RIGHT_COIL,
    FEATURE_NUDGE,

    FEATURE_SKILL_SHOT,
    FEATURE_MULTIPLIER,
    FEATURE_BANK,
    FEATURE_LOCK,
    FEATURE_MULTIBALL,
    FEATURE_JACKPOT,
    FEATURE_BALL_SAVE,
    FEATURE_WARNING,
    FEATURE_TILT,
    FEATURE_BALL_LOST,
    FEATURE_GAME_OVER,
    FEATURE_COUNT
} feature;

static inline feature feature_in_row(feature first, int index) { return (feature)((int)first + index); }

// Its place in the row that starts at `first`, or -1.
static inline int place_in_row(feature which, feature first, int count) {
    int index = (int)which - (int)first;
    return index >= 0 && index < count ? index : -1;
}

typedef struct happening {
    feature feature;
    vec2 point;
    float speed; // of a hit, in metres a second
} happening;

// Several times what three balls do in a step.
enum { MOST_HAPPENINGS = 64 };

typedef struct happenings {
    happening items[MOST_HAPPENINGS];
    int count;
} happenings;

static inline void happen(happenings *news, feature which, vec2 point, float speed) {
    if (news->count < MOST_HAPPENINGS) news->items[news->count++] = (happening){which, point, speed};
}
