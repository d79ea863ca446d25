#include "narrowphase/decompose.h"
#include "narrowphase/ring.h"
#include "tests/support/outlines.h"
#include "tests/support/suite.h"
#include <carom/outline.h>

#include <string.h>

enum { MOST_POINTS = 20000, MOST_RINGS = 2000, PROBES = 60 };

static vec2 points[MOST_POINTS];
static int32_t sizes[MOST_RINGS];

typedef struct split_summary {
    split_outcome outcome;
    uint32_t parts, reflex_corners, junctions;
    double area;
} split_summary;

// How many parts hold a point. Checks on the way that each is strictly convex, and adds up their area.
static uint32_t parts_holding(const convex_parts *parts, vec2 point, double *area) {
    uint32_t holding = 0;
    *area = 0;
    const dvec2 *corners = parts->corners;
    for (uint32_t part = 0; part < parts->part_count; corners += parts->sizes[part++]) {
        uint32_t count = parts->sizes[part];
        REQUIRE(count >= 3 && count <= MOST_CORNERS, "a part has %u corners", count);
        bool holds = true;
        for (uint32_t i = 0; i < count; i++) {
            dvec2 edge = dvec_sub(corners[(i + 1) % count], corners[i]);
            REQUIRE(dvec_cross(edge, dvec_sub(corners[(i + 2) % count], corners[i])) > 0, "a part is not convex");
            holds = holds && dvec_cross(edge, dvec_sub(widen(point), corners[i])) > 0;
            *area += dvec_cross(dvec_sub(corners[i], corners[0]), edge) / 2;
        }
        holding += holds;
    }
    return holding;
}

// Splits the rings in `points`, and checks that the parts cover what the rings do, once.
static split_summary split_to_depth(random_source *random, int32_t ring_count, float least_depth) {
    static vec2 tidy[MOST_POINTS];
    static uint32_t tidy_sizes[MOST_RINGS];
    ring_set rings = {tidy, tidy_sizes, 0, 0};
    split_summary summary = {.outcome = SPLIT_DONE};
    const vec2 *given = points;
    for (int32_t ring = 0; ring < ring_count; given += sizes[ring++]) {
        vec2 *copy = memcpy(tidy + rings.point_count, given, (size_t)sizes[ring] * sizeof *given);
        uint32_t size = crm_tidy_ring(copy, (uint32_t)sizes[ring], 0);
        if (size < 3) continue;
        if (crm_ring_area(copy, size) < 0) crm_reverse_points(copy, size);
        for (uint32_t i = 0; i < size; i++)
            summary.reflex_corners += turn_of(copy[i], copy[(i + 1) % size], copy[(i + 2) % size]) < 0;
        rings.point_count += tidy_sizes[rings.ring_count++] = size;
    }
    if (!rings.ring_count) return summary;
    heap memory = crm_heap_make((carom_allocator){0});
    arena scratch;
    arena_open(&scratch, &memory);
    convex_parts parts;
    summary.outcome = crm_split_rings(&rings, least_depth, &scratch, &parts);
    summary.parts = parts.part_count;
    summary.junctions = parts.junction_count;
    aabb bounds = crm_points_bounds(tidy, rings.point_count);
    for (uint32_t i = 0; i < PROBES && summary.outcome == SPLIT_DONE; i++) {
        vec2 probe = {random_between(random, bounds.min.x, bounds.max.x), 0};
        probe.y = random_between(random, bounds.min.y, bounds.max.y);
        REQUIRE(parts_holding(&parts, probe, &summary.area) == rings_contain(points, sizes, ring_count, probe),
                "wrong at (%g, %g)", (double)probe.x, (double)probe.y);
    }
    crm_arena_close(&scratch);
    REQUIRE(memory.bytes == 0, "the arena kept memory");
    return summary;
}

// The same with no points inside, having checked that such points change neither the verdict nor the area.
static split_summary split_and_check(random_source *random, int32_t ring_count) {
    random_source probes = *random;
    const split_summary deep = split_to_depth(&probes, ring_count, 0.01F);
    const split_summary summary = split_to_depth(random, ring_count, 0);
    REQUIRE(deep.outcome == summary.outcome && summary.junctions == 0, "the outcomes differ");
    REQUIRE_NEAR(deep.area, summary.area, 1e-9 * (1 + summary.area));
    return summary;
}

static split_summary require_area(random_source *random, int32_t ring_count, double area) {
    split_summary summary = split_and_check(random, ring_count);
    REQUIRE(summary.outcome == SPLIT_DONE, "the outline was refused");
    REQUIRE_NEAR(summary.area, area, 1e-5 * area);
    return summary;
}

START_TEST(stars_split_into_at_most_two_parts_for_each_reflex_corner) {
    random_source random = {1};
    for (int32_t trial = 0; trial < 300; trial++) {
        sizes[0] = 4 + (int32_t)random_below(&random, 60);
        star_outline(&random, (vec2){-3, 7}, random_between(&random, 0.1F, 1), 1, points, sizes[0]);
        split_summary summary = require_area(&random, 1, outline_area(points, sizes[0]));
        REQUIRE(summary.parts <= 2 * summary.reflex_corners + 1, "%u parts", summary.parts);
    }
}
END_TEST

START_TEST(holes_are_left_empty) {
    random_source random = {2};
    for (int32_t trial = 0; trial < 100; trial++) {
        int32_t used = sizes[0] = 30;
        star_outline(&random, (vec2){0, 0}, 6, 9, points, used);
        double area = outline_area(points, used);
        for (int32_t hole = 0; hole < 9; hole++) {
            int32_t row = hole / 3, size = sizes[hole + 1] = 4 + (int32_t)random_below(&random, 8);
            star_outline(&random, (vec2){(float)(hole % 3 - 1) * 2, (float)(row - 1) * 2}, 0.2F, 0.99F, points + used,
                         size);
            area -= outline_area(points + used, size);
            used += size;
        }
        require_area(&random, 10, area);
    }
}
END_TEST

START_TEST(traced_noise_with_islands_in_its_holes_splits_exactly) {
    random_source random = {3};
    uint8_t pixels[40 * 40];
    for (int32_t trial = 0; trial < 20; trial++) {
        for (size_t i = 0; i < sizeof pixels; i++)
            pixels[i] = (uint8_t)(trial % 2 ? random_below(&random, 256) : 255 * random_below(&random, 2));
        carom_ring_counts counts =
            carom_trace_bitmap((carom_bitmap){pixels, 40, 40, 1, 40}, 128, points, MOST_POINTS, sizes, MOST_RINGS);
        double area = 0;
        for (int32_t ring = 0, first = 0; ring < counts.rings; first += sizes[ring++])
            area += outline_area(points + first, sizes[ring]);
        require_area(&random, counts.rings, area);
    }
}
END_TEST

START_TEST(rings_may_touch_at_a_point_and_along_a_slit) {
    random_source random = {4};
    const vec2 keyhole[] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 2}, {1, 2}, {2, 3}, {3, 2}, {2, 1}, {1, 2}, {0, 2}};
    memcpy(points, keyhole, sizeof keyhole);
    sizes[0] = 11;
    require_area(&random, 1, 14);
    const vec2 hole_on_an_edge[] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {2, 0}, {3, 1}, {1, 1}};
    memcpy(points, hole_on_an_edge, sizeof hole_on_an_edge);
    sizes[0] = 4;
    sizes[1] = 3;
    require_area(&random, 2, 15);
}
END_TEST

static bool edges_cross(int32_t count) {
    for (int32_t i = 0; i < count; i++)
        for (int32_t j = 0; j < i; j++) {
            vec2 a = points[i], b = points[(i + 1) % count], c = points[j], d = points[j + 1];
            if (turn_of(a, b, c) * turn_of(a, b, d) < 0 && turn_of(c, d, a) * turn_of(c, d, b) < 0) return true;
        }
    return false;
}

START_TEST(an_outline_is_refused_exactly_when_two_edges_cross) {
    random_source random = {5};
    for (int32_t trial = 0; trial < 3000; trial++) {
        sizes[0] = 4 + trial % 4;
        for (int32_t i = 0; i < sizes[0]; i++) {
            points[i].x = random_between(&random, -1, 1);
            points[i].y = random_between(&random, -1, 1);
        }
        REQUIRE((split_and_check(&random, 1).outcome == SPLIT_CROSSED) == edges_cross(sizes[0]), "trial %d", trial);
    }
}
END_TEST

START_TEST(scribbles_on_a_coarse_grid_are_refused_or_split_rightly) {
    random_source random = {6};
    uint32_t accepted = 0;
    for (int32_t trial = 0; trial < 10000; trial++) {
        sizes[0] = 4 + trial % 7;
        for (int32_t i = 0; i < sizes[0]; i++) {
            points[i].x = (float)random_below(&random, 4);
            points[i].y = (float)random_below(&random, 4);
        }
        split_summary summary = split_and_check(&random, 1);
        if (summary.outcome != SPLIT_DONE) continue;
        accepted++;
        REQUIRE_NEAR(summary.area, fabs(outline_area(points, sizes[0])), 1e-9);
    }
    ck_assert_uint_gt(accepted, 1000);
}
END_TEST

// Beside a finely drawn island a scribble's lines are long ones, which go into the mesh before most points.
START_TEST(a_fine_island_changes_nothing_for_the_rings_beside_it) {
    random_source random = {8};
    for (int32_t trial = 0; trial < 500; trial++) {
        sizes[0] = 4 + trial % 3;
        for (int32_t i = 0; i < sizes[0]; i++) {
            points[i].x = 100 * (float)random_below(&random, 3);
            points[i].y = 100 * (float)random_below(&random, 3);
        }
        split_summary alone = split_and_check(&random, 1);
        sizes[1] = 300;
        star_outline(&random, (vec2){-5, -5}, 1, 1.5F, points + sizes[0], sizes[1]);
        split_summary together = split_and_check(&random, 2);
        if (alone.outcome != SPLIT_DONE) continue;
        REQUIRE(together.outcome == SPLIT_DONE, "trial %d was refused", trial);
        REQUIRE_NEAR(together.area, alone.area + fabs(outline_area(points + sizes[0], sizes[1])), 1e-2);
    }
}
END_TEST

START_TEST(a_hole_may_touch_a_long_edge) {
    random_source random = {9};
    const vec2 outline[] = {{0, 0}, {1024, 0}, {1024, 1024}, {0, 1024}};
    memcpy(points, outline, sizeof outline);
    sizes[0] = 4;
    for (int32_t hole = 1; hole <= 100; hole++) {
        vec2 *corners = points + 1 + 3 * hole;
        corners[0] = (vec2){4 * (float)hole, 0};
        corners[1] = add(corners[0], (vec2){1, 1});
        corners[2] = add(corners[0], (vec2){-1, 1});
        sizes[hole] = 3;
    }
    REQUIRE_NEAR(require_area(&random, 101, 1024 * 1024 - 100).area, 1024 * 1024 - 100, 1e-6);
}
END_TEST

START_TEST(outlines_of_ten_thousand_points_split) {
    random_source random = {7};
    int32_t count = sizes[0] = 10000;
    for (int32_t kind = 0; kind < 4; kind++) {
        star_outline(&random, (vec2){0, 0}, kind == 0 ? 10 : 100, 100, points, count);
        for (int32_t i = 0; kind == 2 && i < count; i++) { // a spiral band
            float turn = 0.02F * (float)(i < count / 2 ? i : count - 1 - i),
                  radius = turn + (i < count / 2 ? 5.F : 2.F);
            points[i] = (vec2){radius * cosf(turn), radius * sinf(turn)};
        }
        for (int32_t i = 0; kind == 3 && i < count; i++) { // a comb
            int32_t tooth = i / 2;
            points[i] = i < count - 2 ? (vec2){(float)tooth, (i + 1) % 4 < 2 ? 1 : 500}
                                      : (vec2){i == count - 2 ? (float)tooth : 0, 0};
        }
        require_area(&random, 1, fabs(outline_area(points, count)));
    }
}
END_TEST

START_TEST(rough_fine_outlines_round_a_cave_are_covered_once_with_points_inside) {
    random_source random = {10};
    for (int32_t trial = 0; trial < 60; trial++) {
        sizes[0] = 300 + (int32_t)random_below(&random, 900);
        sizes[1] = 3 + (int32_t)random_below(&random, 300);
        star_outline(&random, (vec2){0, 0}, 20 - random_between(&random, 0.001F, 0.1F), 20, points, sizes[0]);
        star_outline(&random, (vec2){random_between(&random, 0, 14.8F), 0}, 4.99F, 5, points + sizes[0], sizes[1]);
        const double area = outline_area(points, sizes[0]) - outline_area(points + sizes[0], sizes[1]);
        const split_summary summary = split_to_depth(&random, 2, random_between(&random, 0.01F, 1));
        REQUIRE(summary.outcome == SPLIT_DONE && summary.junctions > 0, "trial %d", trial);
        REQUIRE_NEAR(summary.area, area, 1e-5 * area);
    }
}
END_TEST

TEST_PROGRAM(stars_split_into_at_most_two_parts_for_each_reflex_corner, holes_are_left_empty,
             traced_noise_with_islands_in_its_holes_splits_exactly, rings_may_touch_at_a_point_and_along_a_slit,
             an_outline_is_refused_exactly_when_two_edges_cross,
             scribbles_on_a_coarse_grid_are_refused_or_split_rightly,
             a_fine_island_changes_nothing_for_the_rings_beside_it, a_hole_may_touch_a_long_edge,
             outlines_of_ten_thousand_points_split,
             rough_fine_outlines_round_a_cave_are_covered_once_with_points_inside)
