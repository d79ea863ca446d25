// A white figure on black lights as much of the picture as geometry says that it covers.
#include "tests/support/suite.h"
#include "viewer/canvas/surface.h"

enum { SIDE = 200 };

static canvas *begin(float density) {
    canvas *target = canvas_create(NULL);
    REQUIRE(target && canvas_begin(target, SIDE, SIDE, density, COLOR_BLACK), "%s", SDL_GetError());
    return target;
}

typedef struct light {
    double area; // in pixels
    vec2 center;
    int brightest, partly_lit;
} light;

// Measures the picture and starts another.
static light measure(canvas *target, float density) {
    canvas_end(target);
    SDL_Surface *image = canvas_read(target);
    light seen = {0};
    double x_sum = 0, y_sum = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            int red = ((const uint8_t *)image->pixels)[y * image->pitch + 4 * x];
            seen.area += red / 255.0;
            x_sum += (x + 0.5) * red / 255;
            y_sum += (y + 0.5) * red / 255;
            seen.brightest = SDL_max(seen.brightest, red);
            seen.partly_lit += red > 0 && red < 255;
        }
    if (seen.area > 0) seen.center = xy((float)(x_sum / seen.area), (float)(y_sum / seen.area));
    SDL_FreeSurface(image);
    canvas_begin(target, SIDE, SIDE, density, COLOR_BLACK);
    return seen;
}

// Chords and feathering lose up to 1.5%.
#define REQUIRE_AREA(target, expected) REQUIRE_NEAR(measure(target, 1).area, expected, 0.015 * (expected))

START_TEST(filled_shapes_cover_their_area) {
    canvas *target = begin(1);
    canvas_circle(target, xy(100.3F, 90), 40, COLOR_WHITE);
    REQUIRE_AREA(target, PI * 40 * 40);
    canvas_capsule(target, xy(50, 50), xy(110, 130), 20, COLOR_WHITE);
    REQUIRE_AREA(target, PI * 20 * 20 + 100 * 40);
    canvas_box(target, box_at(xy(20, 30), 120, 60), 15, COLOR_WHITE);
    REQUIRE_AREA(target, 120 * 60 - (4 - PI) * 15 * 15);
    canvas_box(target, box_at(xy(20.3F, 30.6F), 4, 4), 0, COLOR_WHITE);
    REQUIRE_AREA(target, 4 * 4);
    const vec2 triangle[] = {{50, 50}, {50, 110}, {130, 50}};
    canvas_convex(target, triangle, 3, 10, COLOR_WHITE);
    REQUIRE_AREA(target, 60 * 80 / 2.0 + 240 * 10 + PI * 10 * 10);
    // Two sectors, and two trapezia along sides that lean at 60 degrees.
    canvas_taper(target, xy(60, 100), 40, xy(120, 100), 10, COLOR_WHITE);
    REQUIRE_AREA(target, PI * 40 * 40 * 2 / 3 + PI * 10 * 10 / 3 + 50 * 30 * sqrt(3));
    canvas_destroy(target);
}
END_TEST

START_TEST(a_concave_outline_is_covered_once_in_either_winding) {
    vec2 comb[] = {{20, 20},  {180, 20}, {180, 180}, {140, 180}, {140, 60}, {120, 60}, {120, 180},
                   {80, 180}, {80, 60},  {60, 60},   {60, 180},  {20, 180}, {20, 100}};
    canvas *target = begin(1);
    for (int turn = 0; turn < 2; turn++) {
        canvas_polygon(target, comb, SDL_arraysize(comb), 0xFFFFFF80U);
        light seen = measure(target, 1);
        REQUIRE_NEAR(seen.area, (160 * 160 - 2 * 20 * 120) * 128 / 255.0, 150);
        ck_assert_int_le(seen.brightest, 129);
        for (size_t i = 0; i < SDL_arraysize(comb); i++) comb[i].x = SIDE - comb[i].x;
    }
    canvas_destroy(target);
}
END_TEST

START_TEST(strokes_cover_their_length_times_their_width) {
    canvas *target = begin(1);
    canvas_line(target, xy(20, 30), xy(140, 190), 0.5F, COLOR_WHITE);
    REQUIRE_AREA(target, 200 * 0.5);
    const vec2 hairpin[] = {{20, 20}, {180, 25}, {20, 30}, {180, 35}};
    canvas_set_additive(target, true);
    canvas_stroke(target, hairpin, 4, false, 1, 0x808080FFU);
    canvas_set_additive(target, false);
    REQUIRE_AREA(target, 3 * 160 * 0.5);
    canvas_ring(target, xy(100, 100), 60, 6, COLOR_WHITE);
    REQUIRE_AREA(target, 2 * PI * 60 * 6);
    canvas_arc(target, xy(100, 100), 60, 1, 2, 12, COLOR_WHITE);
    REQUIRE_AREA(target, 2 * 60 * 12 + PI * 6 * 6);
    canvas_destroy(target);
}
END_TEST

START_TEST(edges_are_smooth_and_follow_a_fraction_of_a_pixel) {
    canvas *target = begin(1);
    for (int size = 2; size < 40; size *= 4) {
        canvas_circle(target, xy(100.25F, 80.6F), (float)size, COLOR_WHITE);
        light seen = measure(target, 1);
        REQUIRE_NEAR(distance(seen.center, xy(100.25F, 80.6F)), 0, 0.06);
        ck_assert_int_ge(seen.partly_lit, 5 * size);
    }
    canvas_destroy(target);
}
END_TEST

START_TEST(the_world_is_seen_with_y_up_through_the_camera_and_the_density) {
    canvas *target = begin(2);
    canvas_set_projection(target, (projection){.center = {1000, 2000}, .anchor = {50, 50}, .zoom = 10});
    canvas_use_world(target);
    canvas_push(target, (carom_pose){{1001, 2000}, PI / 2}, 2);
    canvas_circle(target, xy(1, 0), 0.5F, COLOR_WHITE);
    canvas_pop(target);
    carom_aabb view = canvas_view(target);
    REQUIRE_NEAR(distance(view.min, xy(995, 1995)) + distance(view.max, xy(1005, 2005)), 0, 1e-3);
    light seen = measure(target, 2);
    REQUIRE_NEAR(distance(seen.center, xy(120, 60)), 0, 0.1);
    REQUIRE_NEAR(seen.area, PI * 20 * 20, 20);
    canvas_destroy(target);
}
END_TEST

START_TEST(additive_light_sums_across_many_batches) {
    canvas *target = begin(1);
    canvas_set_additive(target, true);
    for (int pass = 0; pass < 3; pass++)
        for (int y = 0; y < SIDE; y += 2)
            for (int x = 0; x < SIDE; x += 2) canvas_box(target, box_at(xy((float)x, (float)y), 2, 2), 0, 0x404040FFU);
    REQUIRE_AREA(target, SIDE * SIDE * 3 * 0x40 / 255.0);
    canvas_destroy(target);
}
END_TEST

START_TEST(text_is_centred_and_the_same_after_the_atlas_has_overflowed) {
    canvas *target = begin(1);
    text_style style = {.size = 30, .ink = COLOR_WHITE, .align = ALIGN_CENTER};
    canvas_text(target, xy(100, 100), style, "HOH");
    light first = measure(target, 1);
    REQUIRE_NEAR(distance(first.center, xy(100, 100)), 0, 1.5);
    for (int size = 140; size < 170; size++)
        canvas_text(target, xy(0, -500), (text_style){.size = (float)size, .ink = COLOR_WHITE}, "ABCDEFG ←→ é\xC3");
    canvas_text(target, xy(100, 100), style, "HOH");
    REQUIRE_NEAR(measure(target, 1).area, first.area, 0.5);
    canvas_destroy(target);
}
END_TEST

START_TEST(figures_without_area_or_far_away_light_nothing) {
    canvas *target = begin(1);
    const vec2 same[] = {{50, 50}, {50, 50}, {50, 50}};
    canvas_polygon(target, same, 3, COLOR_WHITE);
    canvas_convex(target, same, 0, 5, COLOR_WHITE);
    canvas_stroke(target, same, 3, true, 4, COLOR_WHITE);
    canvas_circle(target, same[0], 0, COLOR_WHITE);
    canvas_circle(target, xy(1e30F, 0), 10, COLOR_WHITE);
    canvas_capsule(target, xy(NAN, NAN), xy(NAN, 0), 10, COLOR_WHITE);
    REQUIRE_NEAR(measure(target, 1).area, 0, 0);
    canvas_destroy(target);
}
END_TEST

TEST_PROGRAM(filled_shapes_cover_their_area, a_concave_outline_is_covered_once_in_either_winding,
             strokes_cover_their_length_times_their_width, edges_are_smooth_and_follow_a_fraction_of_a_pixel,
             the_world_is_seen_with_y_up_through_the_camera_and_the_density, additive_light_sums_across_many_batches,
             text_is_centred_and_the_same_after_the_atlas_has_overflowed,
             figures_without_area_or_far_away_light_nothing)
