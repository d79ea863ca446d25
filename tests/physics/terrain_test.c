// Deep, solid ground under a finely cut surface.
#include "narrowphase/convex.h"
#include "physics/seams/seams.h"
#include "tests/physics/paving.h"
#include "tests/support/outlines.h"

enum { SURFACE_POINTS = 1001, POINTS = SURFACE_POINTS + 2 };

#define EDGE 0.1F
#define BOTTOM (-20.0F)

static carom_vec2 points[POINTS];

// It has a crest at x = 0, and troughs 2 pi to either side.
static float height_at(float x, float amplitude) { return amplitude * (cosf(x / 2) - 1); }

static carom_geometry hills(float amplitude) {
    for (int i = 0; i < SURFACE_POINTS; i++) {
        const float x = EDGE * ((float)i - (SURFACE_POINTS - 1) / 2.0F);
        points[i] = xy(x, height_at(x, amplitude));
    }
    points[SURFACE_POINTS] = xy(points[SURFACE_POINTS - 1].x, BOTTOM);
    points[SURFACE_POINTS + 1] = xy(points[0].x, BOTTOM);
    return carom_polygon(points, POINTS);
}

static carom_world *open_with_ground(float gravity, carom_geometry ground) {
    carom_world *world = open_yard(gravity);
    const carom_shape_def def = slippery();
    carom_shape_create(world, carom_world_ground(world), ground, &def);
    return world;
}

START_TEST(no_part_under_a_fine_valley_is_a_long_sliver) {
    carom_world *world = open_with_ground(0, hills(2));
    for (uint32_t i = 0; i < shape_at(world, 0)->part_count; i++) {
        const part *subject = part_at(world, i);
        const float extent = crm_part_extent(world, subject);
        REQUIRE(extent < 2 || subject->thickness > EDGE, "part %u reaches %g", i, (double)extent);
    }
    carom_world_destroy(world);
}
END_TEST

START_TEST(points_and_rays_find_the_ground_where_its_outline_is) {
    random_source random = {1};
    carom_world *world = open_with_ground(0, hills(2));
    for (int trial = 0; trial < 3000; trial++) {
        carom_vec2 point = {random_between(&random, -49, 49), 0};
        point.y = trial % 2 ? random_between(&random, BOTTOM - 1, 1)
                            : height_at(point.x, 2) + random_between(&random, -1, 0.2F);
        if (line_distance(points, POINTS, true, point) > 1e-3)
            ck_assert_int_eq(carom_world_overlap_point(world, point, NULL, NULL, 0),
                             rings_contain(points, (int32_t[]){POINTS}, 1, point));
        carom_hit hit;
        ck_assert(carom_world_cast_ray(world, xy(point.x, 1), xy(0, -10), NULL, &hit));
        REQUIRE_NEAR(line_distance(points, POINTS, true, hit.point), 0, 5e-4);
        ck_assert(hit.normal.y > 0.7F); // the steepest slope is 1
    }
    carom_world_destroy(world);
}
END_TEST

START_TEST(ground_that_comes_loose_weighs_what_its_outline_holds) {
    carom_world *world = open_yard(0);
    const carom_body body = add_prop(world, CAROM_STATIC, xy(0, 0), hills(2), NULL).body;
    carom_body_set_type(world, body, CAROM_DYNAMIC);
    const double area = fabs(outline_area(points, POINTS));
    REQUIRE_NEAR(carom_body_mass(world, body), area, 1e-4 * area);

    // By Steiner's formula, which holds while the radius is under that of every hollow.
    const float radius = 0.5F;
    const carom_body rounded = add_prop(world, CAROM_STATIC, xy(0, 100), carom_rounded(hills(2), radius), NULL).body;
    carom_body_set_type(world, rounded, CAROM_DYNAMIC);
    double perimeter = 0;
    for (int i = 0; i < POINTS; i++) perimeter += (double)length(sub(points[(i + 1) % POINTS], points[i]));
    const double grown = area + perimeter * (double)radius + acos(-1) * (double)(radius * radius);
    REQUIRE_NEAR(carom_body_mass(world, rounded), grown, 1e-4 * grown);
    carom_world_destroy(world);
}
END_TEST

static double energy_of(const carom_world *world, carom_body body) {
    const float spin = carom_body_angular_velocity(world, body);
    const float turning = carom_body_inertia(world, body) / carom_body_mass(world, body) * spin * spin;
    return (double)((length_squared(carom_body_velocity(world, body)) + turning) / 2 +
                    10 * carom_body_position(world, body).y);
}

// A bend of b radians takes b^2 of the kinetic energy, and those of one valley come to about 1%. A ghost takes most.
START_TEST(a_slider_keeps_its_energy_through_a_valley) {
    for (rider_kind rider = BOX; rider < UPRIGHT_CAPSULE; rider++)
        for (int way = -1; way <= 1; way += 2) {
            carom_world *world = open_with_ground(10, hills(0.5F));
            const carom_body body = add_rider(world, rider, 0.4F, xy(0, 0), 0);
            carom_body_set_velocity(world, body, xy(3 * (float)way, 0));
            const double energy = energy_of(world, body), most_kinetic = 3.0 * 3 / 2 + 10;
            for (int tick = 0; tick < 600 && fabsf(carom_body_position(world, body).x) < 12; tick++) {
                run_ticks(world, 1);
                REQUIRE_NEAR(energy_of(world, body), energy, 0.03 * most_kinetic);
            }
            ck_assert(fabsf(carom_body_position(world, body).x) >= 12);
            carom_world_destroy(world);
        }
}
END_TEST

START_TEST(a_body_that_is_put_in_the_ground_comes_out_on_top) {
    random_source random = {2};
    const carom_geometry forms[] = {carom_circle(xy(0, 0), 0.2F), carom_box(xy(0, 0), 0.6F, 0.4F),
                                    carom_box(xy(0, 0), 0.6F, 2), carom_box(xy(0, 0), 3, 0.4F)};
    for (uint32_t trial = 0; trial < 30 * COUNT_OF(forms); trial++) {
        carom_world *world = open_with_ground(10, hills(0.5F));
        carom_vec2 at = {random_between(&random, -30, 30), 0};
        at.y = height_at(at.x, 0.5F) - random_between(&random, 0, 3);
        const prop buried = add_prop(world, CAROM_DYNAMIC, at, forms[trial % COUNT_OF(forms)], NULL);
        run_ticks(world, 180);
        at = carom_body_position(world, buried.body);
        // Every form is at least 0.2 from its middle to its skin.
        REQUIRE(at.y > height_at(at.x, 0.5F) + 0.19F, "trial %u is at (%g, %g)", trial, (double)at.x, (double)at.y);
        carom_world_destroy(world);
    }
}
END_TEST

// Two wedges that meet along a slanted cut, with the first one's top from (0, 0) to (1, 0).
static bool top_is_marked_beside(carom_vec2 second_top_start) {
    const carom_vec2 first[] = {{1, 0}, {0, 0}, {0, -1}}, second[] = {second_top_start, {0, -1}, {2, -1}, {2, 0.1F}};
    carom_world *world = open_with_ground(0, carom_polygon(first, 3));
    carom_shape_create(world, carom_world_ground(world), carom_polygon(second, 4), NULL);
    const part *subject = part_at(world, 0);
    const convex hull = {piece_of(world, subject).vertices, 3, {0, 0}};
    const bool is_marked = subject->flags & covered_flag(convex_face_toward(&hull, xy(0, 1)));
    carom_world_destroy(world);
    return is_marked;
}

START_TEST(a_neighbour_that_lies_under_a_face_and_rises_past_its_end_does_not_cover_it) {
    ck_assert(!top_is_marked_beside(xy(1, 0)));
    ck_assert(top_is_marked_beside(xy(0.95F, 0.01F)));
}
END_TEST

TEST_PROGRAM(no_part_under_a_fine_valley_is_a_long_sliver, points_and_rays_find_the_ground_where_its_outline_is,
             ground_that_comes_loose_weighs_what_its_outline_holds, a_slider_keeps_its_energy_through_a_valley,
             a_body_that_is_put_in_the_ground_comes_out_on_top,
             a_neighbour_that_lies_under_a_face_and_rises_past_its_end_does_not_cover_it)
