// A smooth line of straights and circular bends, from which both a wall and its picture are made.
#pragma once
#include "viewer/vector.h"
#include <carom/geometry.h>

enum { MOST_LEGS = 5 };

typedef struct leg {
    float length;
    float turn; // anticlockwise; zero for a straight
} leg;

// Its legs end at the first that has no length.
typedef struct track {
    carom_pose start;
    leg legs[MOST_LEGS];
} track;

int track_leg_count(const track *line);
float track_length(const track *line);
carom_pose track_pose(const track *line, float travelled);
// The point `offset` to the left of the line.
vec2 track_point(const track *line, float travelled, float offset);

track track_between(vec2 from, vec2 to);
// Reflected in x = 0 when `side` is -1, and unchanged when it is 1.
track track_mirrored(track line, float side);
// The parallel line `offset` to the left.
track track_beside(track line, float offset);
track track_without_first_leg(track line);

// A capsule or a true arc.
carom_geometry track_leg_geometry(const track *line, int index, float radius);
