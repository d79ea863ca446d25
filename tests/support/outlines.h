// Seeded outlines, and brute-force answers about them.
#pragma once
#include "tests/support/random.h"
#include <carom/types.h>

// Anticlockwise round `center`, at random distances from `inner` to `outer`. It never crosses itself.
void star_outline(random_source *random, carom_vec2 center, float inner, float outer, carom_vec2 *points,
                  int32_t count);
// Positive when anticlockwise.
double outline_area(const carom_vec2 *points, int32_t count);
// By the even-odd rule.
bool rings_contain(const carom_vec2 *points, const int32_t *sizes, int32_t ring_count, carom_vec2 point);
double segment_distance(carom_vec2 a, carom_vec2 b, carom_vec2 point);
double line_distance(const carom_vec2 *points, int32_t count, bool closed, carom_vec2 point);
