// Every query against brute force, on seeded worlds of every kind of shape that are edited between steps.
#include "tests/physics/figure.h"
#include <stdlib.h>

enum { EXHIBITS = 33, SEEDS = 6, ROUNDS = 5 };

// Covers a figure's strokes for an arc, and a float's rounding 10 km out.
static const double BLUR = 3e-3;

typedef struct exhibit {
    prop made;
    carom_body_type type;
    carom_filter filter;
    bool sensor;
    figure local, placed;
} exhibit;

typedef struct gallery {
    carom_world *world;
    random_source random;
    carom_vec2 middle;
    carom_query_filter filter;
    exhibit exhibits[EXHIBITS];
    int found; // so that a test cannot pass by finding nothing
} gallery;

static carom_dvec2 wide(carom_vec2 point) { return (carom_dvec2){point.x, point.y}; }

static carom_vec2 random_place(gallery *room) {
    carom_vec2 offset = random_xy(&room->random, 12);
    return xy(room->middle.x + offset.x, room->middle.y + offset.y);
}

static carom_pose random_pose(gallery *room) {
    carom_vec2 position = random_place(room);
    return (carom_pose){position, random_between(&room->random, -3, 3)};
}

static void make_exhibit(gallery *room, uint32_t index) {
    exhibit *item = &room->exhibits[index];
    uint32_t kind = index % FIGURE_KINDS;
    specimen sample;
    make_specimen(&sample, kind, &room->random);
    item->type = (carom_body_type)random_below(&room->random, kind < DYNAMIC_KINDS      ? 3
                                                              : kind < FIGURE_KINDS - 1 ? 2
                                                                                        : 1);
    item->local = sample.drawn;
    carom_shape_def def = carom_shape_defaults();
    def.filter.category = 1U << random_below(&room->random, 3);
    def.filter.mask = index % 2 ? 0 : def.filter.mask - (index & 2); // so that some stay where they overlap
    def.filter.group = (int32_t)(index % 5) - 2;
    item->filter = def.filter;
    def.is_sensor = item->sensor = random_below(&room->random, 6) == 0;
    def.user_data = index;
    item->made = add_prop(room->world, item->type, xy(0, 0), sample.geometry, &def);
    carom_body_set_pose(room->world, item->made.body, random_pose(room));
    if (item->type != CAROM_STATIC && random_below(&room->random, 2))
        carom_body_set_velocity(room->world, item->made.body, random_xy(&room->random, 3));
}

static void edit_and_step(gallery *room) {
    run_ticks(room->world, (int)random_below(&room->random, 25));
    for (uint32_t i = 0; i < EXHIBITS; i++) {
        carom_body body = room->exhibits[i].made.body;
        uint32_t edit = random_below(&room->random, 16);
        if (edit == 0) carom_body_set_pose(room->world, body, random_pose(room));
        if (edit == 1) carom_body_set_enabled(room->world, body, !carom_body_enabled(room->world, body));
        if (edit == 2) carom_body_destroy(room->world, body);
        if (edit == 2) make_exhibit(room, i);
    }
    for (exhibit *item = room->exhibits; item < room->exhibits + EXHIBITS; item++)
        place_figure(&item->placed, &item->local, carom_body_precise_position(room->world, item->made.body),
                     carom_body_angle(room->world, item->made.body));
}

static void choose_filter(gallery *room) {
    room->filter = carom_query_defaults();
    room->filter.mask = random_below(&room->random, 2) ? 7 : 1 + random_below(&room->random, 7);
    room->filter.include_sensors = random_below(&room->random, 2);
    room->filter.ignore_body = room->exhibits[random_below(&room->random, EXHIBITS)].made.body;
    if (random_below(&room->random, 4) == 0) room->filter.group = (int32_t)random_below(&room->random, 5) - 2;
    if (random_below(&room->random, 4) == 0) room->filter.category = random_below(&room->random, 4);
    if (random_below(&room->random, 8) == 0)
        room->filter.only_shape = room->exhibits[random_below(&room->random, EXHIBITS)].made.shape;
}

static void tour(void (*ask)(gallery *room), int questions) {
    gallery *room = calloc(1, sizeof *room);
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        room->world = open_yard(0);
        room->random = (random_source){seed};
        room->middle = seed % 3 == 2 ? xy(10000, -10000) : xy(0, 0);
        for (uint32_t i = 0; i < EXHIBITS; i++) make_exhibit(room, i);
        for (int round = 0; round < ROUNDS; round++) {
            edit_and_step(room);
            for (int i = 0; i < questions; i++) {
                choose_filter(room);
                ask(room);
            }
        }
        carom_world_destroy(room->world);
    }
    ck_assert_int_gt(room->found, SEEDS * ROUNDS * questions / 10);
    free(room);
}

// Huge for an exhibit that the filter leaves out.
static double distance_of(const gallery *room, uint64_t index, const figure *other) {
    const exhibit *item = &room->exhibits[index];
    const carom_query_filter *asked = &room->filter;
    bool agree =
        (item->filter.category & asked->mask) && (asked->category == 0 || (item->filter.mask & asked->category));
    if (asked->group != 0 && asked->group == item->filter.group) agree = asked->group > 0;
    bool considered = agree && carom_body_enabled(room->world, item->made.body) &&
                      (asked->include_sensors || !item->sensor) && item->made.body.id != asked->ignore_body.id &&
                      (asked->only_shape.id == 0 || asked->only_shape.id == item->made.shape.id);
    return considered ? figure_distance(&item->placed, other) : 1e30;
}

static double least_distance(const gallery *room, const figure *other) {
    double least = 1e30;
    for (uint64_t i = 0; i < EXHIBITS; i++) least = fmin(least, distance_of(room, i, other));
    return least;
}

static void require_overlaps(gallery *room, const figure *asked, const carom_shape *shapes, int32_t count) {
    int32_t known = 0;
    for (uint64_t i = 0; i < EXHIBITS; i++) {
        int listed = 0;
        for (int32_t j = 0; j < count; j++) listed += shapes[j].id == room->exhibits[i].made.shape.id;
        double distance = distance_of(room, i, asked);
        REQUIRE(listed ? listed == 1 && distance < BLUR : distance > -BLUR, "exhibit %d at %g is listed %d times",
                (int)i, distance, listed);
        known += listed;
    }
    REQUIRE(known == count, "an unknown shape is listed");
    room->found += count > 0;
}

static void require_on_surface(const gallery *room, uint64_t index, carom_vec2 point, carom_vec2 normal) {
    figure dot = stroke_figure(wide(point), wide(point));
    REQUIRE_NEAR(figure_distance(&room->exhibits[index].placed, &dot), 0, BLUR);
    REQUIRE_NEAR(hypotf(normal.x, normal.y), 1, 1e-4);
}

static void ask_point(gallery *room) {
    carom_body near = room->exhibits[random_below(&room->random, EXHIBITS)].made.body;
    carom_vec2 point = carom_body_world_point(room->world, near, random_xy(&room->random, 1.2F));
    carom_shape shapes[EXHIBITS];
    figure asked = stroke_figure(wide(point), wide(point));
    require_overlaps(room, &asked, shapes,
                     carom_world_overlap_point(room->world, point, &room->filter, shapes, EXHIBITS));
}

static void ask_box(gallery *room) {
    carom_vec2 low = random_place(room);
    carom_vec2 size = random_xy(&room->random, random_below(&room->random, 8) ? 5 : 5000);
    carom_vec2 high = xy(low.x + fabsf(size.x), low.y + (random_below(&room->random, 8) ? fabsf(size.y) : 0));
    carom_dvec2 corners[] = {{low.x, low.y}, {high.x, low.y}, {high.x, high.y}, {low.x, high.y}};
    figure asked = {.count = 4};
    for (int i = 0; i < 4; i++) asked.strokes[i] = (stroke){corners[i], corners[(i + 1) % 4], 0, true};
    carom_shape shapes[EXHIBITS];
    int32_t count = carom_world_overlap_box(room->world, (carom_aabb){low, high}, &room->filter, shapes, EXHIBITS);
    require_overlaps(room, &asked, shapes, count);
}

static void ask_shape(gallery *room) {
    specimen sample;
    make_specimen(&sample, random_below(&room->random, PROBE_KINDS), &room->random);
    carom_pose pose = random_pose(room);
    figure asked;
    place_figure(&asked, &sample.drawn, wide(pose.position), pose.angle);
    carom_shape shapes[EXHIBITS];
    carom_geometry geometry = carom_placed(sample.geometry, pose);
    require_overlaps(room, &asked, shapes,
                     carom_world_overlap_shape(room->world, geometry, &room->filter, shapes, EXHIBITS));
}

static figure ray_up_to(carom_vec2 origin, carom_vec2 delta, double fraction) {
    return stroke_figure(wide(origin), (carom_dvec2){origin.x + fraction * delta.x, origin.y + fraction * delta.y});
}

static void require_first_hit_on_its_shape(const gallery *room, carom_vec2 origin, carom_vec2 delta,
                                           const carom_hit *hit) {
    REQUIRE(hit->shape.id == room->exhibits[hit->shape_data].made.shape.id, "the user data is another shape's");
    figure before = ray_up_to(origin, delta, hit->fraction);
    double distance = distance_of(room, hit->shape_data, &before);
    REQUIRE(distance < BLUR && (hit->overlapped || distance > -BLUR), "up to its hit, the ray comes to %g", distance);
    if (hit->overlapped) return;
    require_on_surface(room, hit->shape_data, hit->point, hit->normal);
    REQUIRE_NEAR(hypot(hit->point.x - before.strokes[0].b.x, hit->point.y - before.strokes[0].b.y), 0, BLUR);
    REQUIRE(hit->normal.x * delta.x + hit->normal.y * delta.y <= 0, "the normal faces away from the ray");
}

static void ask_ray(gallery *room) {
    carom_vec2 origin = random_place(room);
    carom_vec2 delta = random_xy(&room->random, 25);
    carom_hit hits[EXHIBITS];
    carom_shape shapes[EXHIBITS];
    int32_t count = carom_world_cast_ray_all(room->world, origin, delta, &room->filter, hits, EXHIBITS);
    for (int32_t i = 0; i < count; i++) {
        shapes[i] = hits[i].shape;
        require_first_hit_on_its_shape(room, origin, delta, &hits[i]);
        REQUIRE(i == 0 || hits[i - 1].fraction <= hits[i].fraction, "the hits are out of order");
    }
    figure whole = ray_up_to(origin, delta, 1);
    require_overlaps(room, &whole, shapes, count);

    carom_hit few[2];
    REQUIRE(carom_world_cast_ray_all(room->world, origin, delta, &room->filter, few, 2) == count, "the total differs");
    for (int32_t i = 0; i < count && i < 2; i++)
        REQUIRE(few[i].shape.id == hits[i].shape.id, "a nearer hit was dropped");

    carom_hit hit;
    REQUIRE(carom_world_cast_ray_any(room->world, origin, delta, &room->filter, &hit) == (count > 0), "any differs");
    REQUIRE(carom_world_cast_ray(room->world, origin, delta, &room->filter, &hit) == (count > 0), "closest differs");
    if (count) REQUIRE_NEAR(hit.fraction, hits[0].fraction, 1e-5);

    int32_t outside = 0;
    while (outside < count && hits[outside].overlapped) outside++;
    room->filter.skip_overlapping = true;
    REQUIRE(carom_world_cast_ray(room->world, origin, delta, &room->filter, &hit) == (outside < count), "skip differs");
    if (outside < count) REQUIRE_NEAR(hit.fraction, hits[outside].fraction, 1e-5);
}

static void ask_shape_cast(gallery *room) {
    enum { SAMPLES = 6 };
    specimen sample;
    make_specimen(&sample, random_below(&room->random, PROBE_KINDS), &room->random);
    carom_pose pose = random_pose(room);
    carom_vec2 delta = random_xy(&room->random, 8);
    carom_hit hit;
    bool found = carom_world_cast_shape(room->world, carom_placed(sample.geometry, pose), delta, &room->filter, &hit);
    figure asked;
    for (int i = 0; i <= SAMPLES; i++) {
        double fraction = (found ? hit.fraction : 1.0) * i / SAMPLES;
        carom_dvec2 position = {pose.position.x + fraction * delta.x, pose.position.y + fraction * delta.y};
        place_figure(&asked, &sample.drawn, position, pose.angle);
        if (hit.overlapped) break;
        REQUIRE(least_distance(room, &asked) > -BLUR, "the cast passed into a shape");
    }
    if (!found) return;
    REQUIRE(distance_of(room, hit.shape_data, &asked) < BLUR, "the cast stopped short");
    if (hit.overlapped) return;
    require_on_surface(room, hit.shape_data, hit.point, hit.normal);
    room->found++;
}

// The list must be what casting at each shape in turn gives, and that is held to brute force above.
static void ask_all_shape_hits(gallery *room) {
    specimen sample;
    make_specimen(&sample, random_below(&room->random, PROBE_KINDS), &room->random);
    carom_geometry geometry = carom_placed(sample.geometry, random_pose(room));
    carom_vec2 delta = random_xy(&room->random, 16);
    room->filter.only_shape = (carom_shape){0};
    room->filter.skip_overlapping = random_below(&room->random, 2);
    carom_hit hits[EXHIBITS];
    carom_hit few[2];
    int32_t count = carom_world_cast_shape_all(room->world, geometry, delta, &room->filter, hits, EXHIBITS);
    REQUIRE(carom_world_cast_shape_all(room->world, geometry, delta, &room->filter, few, 2) == count, "totals differ");
    for (int32_t i = 0; i < count; i++) {
        REQUIRE(i == 0 || hits[i - 1].fraction <= hits[i].fraction, "the hits are out of order");
        REQUIRE(i >= 2 || few[i].shape.id == hits[i].shape.id, "a nearer hit was dropped");
    }
    int32_t expected = 0;
    for (uint32_t index = 0; index < EXHIBITS; index++) {
        room->filter.only_shape = room->exhibits[index].made.shape;
        carom_hit hit;
        if (!carom_world_cast_shape(room->world, geometry, delta, &room->filter, &hit)) continue;
        int32_t listed = 0;
        while (listed < count && hits[listed].shape_data != index) listed++;
        REQUIRE(listed < count && hits[listed].overlapped == hit.overlapped, "a hit is missing");
        REQUIRE_NEAR(hits[listed].fraction, hit.fraction, 1e-5);
        expected++;
    }
    REQUIRE(count == expected, "%d hits are listed, not %d", count, expected);
    room->found += count > 1;
}

static void ask_nearest(gallery *room) {
    carom_vec2 point = random_place(room);
    float reach = random_below(&room->random, 2) ? 1e30F : random_between(&room->random, 0, 3);
    figure asked = stroke_figure(wide(point), wide(point));
    double least = least_distance(room, &asked);
    carom_proximity nearest;
    if (!carom_world_nearest(room->world, point, reach, &room->filter, &nearest)) {
        REQUIRE(least > fmin(reach, 1e9) - BLUR, "a shape at %g was missed", least);
        return;
    }
    REQUIRE(nearest.distance <= reach, "it is out of reach");
    REQUIRE_NEAR(fmax(nearest.distance, 0), fmax(least, 0), BLUR);
    REQUIRE_NEAR(nearest.point.x + nearest.distance * nearest.normal.x, point.x, BLUR);
    REQUIRE_NEAR(nearest.point.y + nearest.distance * nearest.normal.y, point.y, BLUR);
    if (least > 0) require_on_surface(room, nearest.shape_data, nearest.point, nearest.normal);
    room->found++;
}

static void ask_distance(gallery *room) {
    uint32_t a = random_below(&room->random, EXHIBITS);
    uint32_t b = random_below(&room->random, EXHIBITS);
    if (a % FIGURE_KINDS == FIGURE_KINDS - 1 && b % FIGURE_KINDS == FIGURE_KINDS - 1) return; // two half-planes
    carom_proximity gap = carom_shape_distance(room->world, room->exhibits[a].made.shape, room->exhibits[b].made.shape);
    double expected = figure_distance(&room->exhibits[a].placed, &room->exhibits[b].placed);
    REQUIRE(gap.shape_data == a, "the result is about the wrong shape");
    REQUIRE_NEAR(fmax(gap.distance, 0), fmax(expected, 0), BLUR);
    if (gap.distance <= 0) return;
    require_on_surface(room, a, gap.point, gap.normal);
    carom_vec2 other = xy(gap.point.x + gap.distance * gap.normal.x, gap.point.y + gap.distance * gap.normal.y);
    require_on_surface(room, b, other, gap.normal);
    room->found++;
}

START_TEST(point_overlaps_match_brute_force) { tour(ask_point, 100); }
START_TEST(box_overlaps_match_brute_force) { tour(ask_box, 50); }
START_TEST(shape_overlaps_match_brute_force) { tour(ask_shape, 30); }
START_TEST(rays_match_brute_force) { tour(ask_ray, 100); }
START_TEST(shape_casts_match_brute_force) { tour(ask_shape_cast, 12); }
START_TEST(all_the_hits_of_a_shape_cast_are_those_on_each_shape_alone) { tour(ask_all_shape_hits, 30); }
START_TEST(nearest_shapes_match_brute_force) { tour(ask_nearest, 100); }
START_TEST(distances_between_shapes_match_brute_force) { tour(ask_distance, 100); }

TEST_PROGRAM(point_overlaps_match_brute_force, box_overlaps_match_brute_force, shape_overlaps_match_brute_force,
             rays_match_brute_force, shape_casts_match_brute_force,
             all_the_hits_of_a_shape_cast_are_those_on_each_shape_alone, nearest_shapes_match_brute_force,
             distances_between_shapes_match_brute_force)
