// Tolerances and limits. Lengths are in length units, and a world keeps them multiplied out in its `scale`.
#pragma once

// Surfaces this close count as touching. Small enough that bouncing here costs a drop of one unit under 0.3%.
#define TOUCH_DISTANCE 0.0004F
// An overlap that nobody sees.
#define SLOP 0.005F
// Slow pairs this close are solved as contacts, so that they land without sinking in.
#define NEAR_DISTANCE 0.02F
// A pair that is thinner than this, from a piece's middle to its skin, could be pressed through by the usual give.
#define THIN 0.03F
// A piece with a longer side than this is cut down to the part near the other piece before they are tested, since a
// float's rounding at its far end would be a tenth of TOUCH_DISTANCE.
#define HUGE_EXTENT 256.0F
// A part farther than this from its body's centre is placed in doubles, since a float's rounding there is a hundredth
// of TOUCH_DISTANCE.
#define LONGEST_ARM 32.0F

// The largest coordinate or size, in any unit. Squares of squares of it still fit a float.
#define MOST_LENGTH 1e9F
// The largest speed, spin, force, mass or other number that the API takes.
#define MOST_MAGNITUDE 1e18F
// The largest speed, in length units a second, and spin, in radians a second. A body that passes them is lost.
#define MOST_SPEED 1e7F
#define MOST_SPIN 1e6F

typedef struct world_scale {
    float unit, touch, slop, near;
    float bounce_speed; // lengths a second
} world_scale;
