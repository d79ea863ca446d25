// A second, slow account of geometry, in double precision and with no code of the engine's: a figure is a set of thick
// strokes, some of which also bound a solid.
#pragma once
#include "tests/physics/yard.h"

enum { MOST_STROKES = 96, FIGURE_KINDS = 11, PROBE_KINDS = 9, DYNAMIC_KINDS = 8 };

typedef struct stroke {
    carom_dvec2 a, b;
    double radius;
    bool bounds_solid;
} stroke;

typedef struct figure {
    int count;
    stroke strokes[MOST_STROKES];
} figure;

// Geometry, what it borrows, and the same as a figure. It must not be copied.
typedef struct specimen {
    carom_geometry geometry;
    carom_vec2 points[8];
    uint8_t tiles[9];
    figure drawn;
} specimen;

// Kinds below DYNAMIC_KINDS suit any body, and those below PROBE_KINDS any query. Most are about 2 across.
void make_specimen(specimen *made, uint32_t kind, random_source *random);

figure stroke_figure(carom_dvec2 a, carom_dvec2 b);
void place_figure(figure *placed, const figure *local, carom_dvec2 position, double angle);
// The distance when they are apart, and when they overlap a negative number that is near zero only if they barely do.
double figure_distance(const figure *a, const figure *b);
