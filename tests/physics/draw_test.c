#include "base/math.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"
#include <carom/carom.h>
#include <string.h>

#define DT (1.0F / 60)
#define ORIGIN ((vec2){0, 0})

typedef enum figure_kind { LINE, POINT, CIRCLE, CAPSULE, POLYGON, ARC } figure_kind;

typedef struct figure {
    figure_kind kind;
    vec2 a, b;       // a line's or a capsule's ends; a polygon's bounds; otherwise the centre, twice
    float values[4]; // radii; an arc's numbers; a polygon's radius and area
    carom_pen pen;
} figure;

enum { MOST_FIGURES = 4096 };

static figure figures[MOST_FIGURES];
static int figure_count;

static void keep(void *context, figure drawn) {
    REQUIRE(context == figures && figure_count < MOST_FIGURES, "a wrong context, or too many figures");
    figures[figure_count++] = drawn;
}

static void on_line(void *context, vec2 a, vec2 b, const carom_pen *pen) {
    keep(context, (figure){LINE, a, b, {0}, *pen});
}

static void on_point(void *context, vec2 at, float size, const carom_pen *pen) {
    keep(context, (figure){POINT, at, at, {size}, *pen});
}

static void on_circle(void *context, vec2 center, float radius, vec2 axis, const carom_pen *pen) {
    keep(context, (figure){CIRCLE, center, center, {radius, axis.x, axis.y}, *pen});
}

static void on_capsule(void *context, vec2 a, float radius_a, vec2 b, float radius_b, const carom_pen *pen) {
    keep(context, (figure){CAPSULE, a, b, {radius_a, radius_b}, *pen});
}

static void on_polygon(void *context, const vec2 *points, int32_t count, float radius, const carom_pen *pen) {
    aabb bounds = {points[0], points[0]};
    float area = 0;
    for (int32_t i = 1; i < count; i++) {
        bounds = aabb_union(bounds, (aabb){points[i], points[i]});
        area += cross(sub(points[i - 1], points[0]), sub(points[i], points[0])) / 2;
    }
    keep(context, (figure){POLYGON, bounds.min, bounds.max, {radius, area}, *pen});
}

static void on_arc(void *context, vec2 center, float radius, float start, float sweep, float thickness,
                   const carom_pen *pen) {
    keep(context, (figure){ARC, center, center, {radius, start, sweep, thickness}, *pen});
}

static carom_draw_def recorder(uint32_t layers) {
    carom_draw_def def = carom_draw_defaults();
    def.layers = layers;
    def.context = figures;
    def.line = on_line;
    def.point = on_point;
    def.circle = on_circle;
    def.capsule = on_capsule;
    def.polygon = on_polygon;
    def.arc = on_arc;
    return def;
}

static int draw(const carom_world *world, carom_draw_def def) {
    figure_count = 0;
    ck_assert_int_eq(carom_world_draw(world, &def), CAROM_OK);
    return figure_count;
}

static const figure *figure_of(carom_body body, figure_kind kind) {
    for (int i = 0; i < figure_count; i++)
        if (figures[i].pen.side.body.id == body.id && figures[i].kind == kind) return &figures[i];
    ck_abort_msg("the body has no figure of kind %d", kind);
    return figures;
}

static carom_body add_body(carom_world *world, carom_body_type type, vec2 at, float angle, carom_geometry geometry) {
    carom_body_def def = carom_body_defaults();
    def.type = type;
    def.position = at;
    def.angle = angle;
    carom_body body = carom_body_create(world, &def);
    carom_shape_create(world, body, geometry, NULL);
    return body;
}

static carom_body add_crate(carom_world *world, float x, float y) {
    return add_body(world, CAROM_DYNAMIC, (vec2){x, y}, 0, carom_box(ORIGIN, 1, 1));
}

static carom_world *world_with_floor(void) {
    carom_world *world = carom_world_create(NULL);
    carom_shape_create(world, carom_world_ground(world), carom_box((vec2){0, -1}, 40, 2), NULL);
    return world;
}

static void run(carom_world *world, int steps) {
    for (int i = 0; i < steps; i++) carom_world_step(world, DT);
}

#define REQUIRE_AT(point, x, y, tolerance) REQUIRE_NEAR(length(sub(point, (vec2){x, y})), 0, tolerance)

START_TEST(each_kind_of_shape_is_drawn_where_its_body_puts_it) {
    carom_world *world = carom_world_create(NULL);
    const vec2 at = {10, 20}, right = {2, 0};
    carom_body ball = add_body(world, CAROM_DYNAMIC, at, PI / 2, carom_circle(right, 0.5F));
    carom_body slab = add_body(world, CAROM_STATIC, at, PI / 2, carom_rounded(carom_box(right, 2, 1), 0.25F));
    carom_body bat = add_body(world, CAROM_STATIC, at, PI / 2, carom_tapered_capsule(ORIGIN, 0.5F, right, 0.25F));
    carom_body bend = add_body(world, CAROM_STATIC, at, PI / 2, carom_arc(right, 3, 0.5F, 1, 0.2F));
    ck_assert_int_eq(draw(world, recorder(CAROM_DRAW_SHAPES)), 4);

    REQUIRE_AT(figure_of(ball, CIRCLE)->a, 10, 22, 1e-5);
    REQUIRE_NEAR(figure_of(ball, CIRCLE)->values[2], 1, 1e-6);
    const figure *drawn = figure_of(slab, POLYGON);
    REQUIRE_AT(drawn->a, 9.5F, 21, 1e-5);
    REQUIRE_AT(drawn->b, 10.5F, 23, 1e-5);
    ck_assert(drawn->values[0] == 0.25F && drawn->values[1] > 0);
    drawn = figure_of(bat, CAPSULE);
    REQUIRE_AT(drawn->values[0] > drawn->values[1] ? drawn->b : drawn->a, 10, 22, 1e-5);
    drawn = figure_of(bend, ARC);
    REQUIRE_AT(drawn->a, 10, 22, 1e-5);
    const float expected[] = {3, 0.5F + PI / 2, 1, 0.2F};
    for (int i = 0; i < 4; i++) REQUIRE_NEAR(drawn->values[i], expected[i], 1e-5);
    carom_world_destroy(world);
}
END_TEST

static float drawn_area(carom_geometry geometry, carom_draw_def def) {
    carom_world *world = carom_world_create(NULL);
    carom_shape_create(world, carom_world_ground(world), geometry, NULL);
    float area = 0;
    for (int i = draw(world, def) - 1; i >= 0; i--)
        area += figures[i].kind == POLYGON ? figures[i].values[1] : cross(figures[i].a, figures[i].b) / 2;
    carom_world_destroy(world);
    return area;
}

START_TEST(polygons_cover_a_shape_of_many_parts_or_points_exactly_once) {
    carom_draw_def def = recorder(CAROM_DRAW_SHAPES);
    vec2 round[300];
    for (int i = 0; i < 300; i++) round[i] = rotate(crm_rotation(2 * PI * (float)i / 300), (vec2){100, 0});
    REQUIRE_NEAR(drawn_area(carom_polygon(round, 300), def), 150 * 1e4 * sinf(2 * PI / 300), 1);
    const uint8_t tiles[] = {CAROM_TILE_SOLID, CAROM_TILE_EMPTY, CAROM_TILE_SLOPE_MIN_X_MIN_Y, CAROM_TILE_SOLID};
    REQUIRE_NEAR(drawn_area(carom_tile_map(ORIGIN, (vec2){2, 1}, tiles, 2, 2), def), 5, 1e-4);
    def.view = (aabb){{0, 0}, {4, 4}};
    REQUIRE_NEAR(drawn_area(carom_half_plane((vec2){1, 1}, (vec2){1, 1}), def), 2, 1e-4);
}
END_TEST

START_TEST(with_only_a_line_callback_every_shape_is_traced_round) {
    carom_draw_def def = carom_draw_defaults();
    def.context = figures;
    def.line = on_line;
    // The chords of a traced circle leave out 0.64% of it.
    REQUIRE_NEAR(drawn_area(carom_circle(ORIGIN, 1), def), PI, 0.03);
    REQUIRE_NEAR(drawn_area(carom_capsule(ORIGIN, (vec2){3, 4}, 1), def), PI + 10, 0.03);
    REQUIRE_NEAR(drawn_area(carom_rounded(carom_box(ORIGIN, 2, 3), 1), def), 6 + 10 + PI, 0.03);
    REQUIRE_NEAR(drawn_area(carom_tapered_capsule(ORIGIN, 1, (vec2){1, 0}, 0.5F), def),
                 PI * 2 / 3 + PI / 12 + 0.75 * sqrt(3), 0.03);
}
END_TEST

START_TEST(shapes_are_coloured_by_list_and_disabled_ones_left_out) {
    carom_world *world = world_with_floor();
    carom_body sleeper = add_crate(world, 0, 0.5F);
    run(world, 120);
    carom_body faller = add_crate(world, 5, 9);
    carom_body mover = add_body(world, CAROM_KINEMATIC, (vec2){-5, 9}, 0, carom_box(ORIGIN, 1, 1));
    carom_body_set_enabled(world, add_crate(world, 9, 9), false);
    ck_assert_int_eq(draw(world, recorder(CAROM_DRAW_SHAPES)), 4);
    ck_assert_uint_eq(figure_of(sleeper, POLYGON)->pen.color, CAROM_COLOR_ASLEEP);
    ck_assert_uint_eq(figure_of(faller, POLYGON)->pen.color, CAROM_COLOR_DYNAMIC);
    ck_assert_uint_eq(figure_of(mover, POLYGON)->pen.color, CAROM_COLOR_KINEMATIC);
    ck_assert_uint_eq(figure_of(carom_world_ground(world), POLYGON)->pen.color, CAROM_COLOR_STATIC);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_view_gets_all_that_is_in_it_once_and_little_else) {
    enum { COUNT = 400 };
    carom_world *world = carom_world_create(NULL);
    random_source random = {7};
    carom_body bodies[COUNT];
    for (int i = 0; i < COUNT; i++) {
        float x = random_between(&random, -50, 50);
        float y = random_between(&random, -50, 50);
        bodies[i] = add_body(world, (carom_body_type)(i % 3), (vec2){x, y}, 0, carom_circle(ORIGIN, 0.5F));
    }
    run(world, 2);
    carom_draw_def def = recorder(CAROM_DRAW_SHAPES);
    def.view = (aabb){{-20, -5}, {10, 30}};
    ck_assert_int_gt(draw(world, def), 20);
    for (int i = 0; i < COUNT; i++) {
        vec2 at = carom_body_position(world, bodies[i]);
        int times = 0;
        for (int k = 0; k < figure_count; k++) times += figures[k].pen.side.body.id == bodies[i].id;
        ck_assert_int_ge(times, aabb_contains(aabb_grow(def.view, 0.3F), (aabb){at, at}));
        ck_assert_int_le(times, aabb_contains(aabb_grow(def.view, 2), (aabb){at, at}));
    }
    carom_world_destroy(world);
}
END_TEST

START_TEST(contacts_show_the_weight_that_they_bear_awake_or_asleep) {
    carom_world *world = world_with_floor();
    carom_body lower = add_crate(world, 0, 0.5F);
    add_crate(world, 0, 1.5F);
    for (int round = 0; round < 2; round++) {
        run(world, round ? 200 : 20);
        ck_assert(carom_body_asleep(world, lower) == round);
        float forces[2] = {0, 0};
        for (int i = draw(world, recorder(CAROM_DRAW_CONTACTS)) - 1; i >= 0; i--) {
            if (figures[i].kind != POINT) continue;
            bool is_upper = figures[i].a.y > 0.5F;
            REQUIRE_NEAR(figures[i].a.y, is_upper, 0.01);
            REQUIRE_NEAR(fabsf(figures[i].a.x), 0.5, 0.01);
            forces[is_upper] += figures[i].pen.value;
        }
        REQUIRE_NEAR(forces[0], 2 * 9.81, 0.2);
        REQUIRE_NEAR(forces[1], 9.81, 0.1);
    }
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_joint_shows_its_anchors_and_its_load_until_it_is_disabled) {
    carom_world *world = carom_world_create(NULL);
    carom_distance_def rod = carom_distance_defaults();
    rod.body_b = add_crate(world, 3, 2);
    rod.anchor_a = (vec2){3, 6};
    rod.anchor_b = (vec2){3, 2};
    carom_joint joint = carom_distance_create(world, &rod);
    run(world, 20);
    draw(world, recorder(CAROM_DRAW_JOINTS));
    const figure *mark = figure_of(carom_world_ground(world), POINT);
    REQUIRE_AT(mark->a, 3, 6, 1e-5);
    REQUIRE_AT(figures[figure_count - 1].a, 3, 2, 0.01);
    REQUIRE_NEAR(mark->pen.value, 9.81, 0.1);
    ck_assert_uint_eq(mark->pen.joint.id, joint.id);
    carom_joint_set_enabled(world, joint, false);
    ck_assert_int_eq(draw(world, recorder(CAROM_DRAW_JOINTS)), 0);
    carom_world_destroy(world);
}
END_TEST

START_TEST(bodies_that_touch_share_an_island_s_colour) {
    carom_world *world = world_with_floor();
    carom_body lower = add_crate(world, 0, 0.5F), upper = add_crate(world, 0, 1.5F), apart = add_crate(world, 5, 0.5F);
    run(world, 3);
    ck_assert_int_eq(draw(world, recorder(CAROM_DRAW_ISLANDS)), 3);
    ck_assert_uint_eq(figure_of(lower, POLYGON)->pen.color, figure_of(upper, POLYGON)->pen.color);
    ck_assert_uint_ne(figure_of(lower, POLYGON)->pen.color, figure_of(apart, POLYGON)->pen.color);
    carom_world_destroy(world);
}
END_TEST

START_TEST(bounds_hold_their_shapes_and_cells_suit_their_sizes) {
    carom_world *world = carom_world_create(NULL);
    carom_body pebble = add_body(world, CAROM_STATIC, (vec2){3, 3}, 0, carom_circle(ORIGIN, 0.1F));
    for (int i = 1; i <= 300; i++) {
        add_body(world, CAROM_STATIC, (vec2){3 + 0.3F * (float)i, 3}, 0, carom_circle(ORIGIN, 0.1F));
        add_body(world, CAROM_STATIC, (vec2){150 * (float)i, 500}, 0, carom_circle(ORIGIN, 50));
    }
    ck_assert_int_eq(draw(world, recorder(CAROM_DRAW_BOUNDS)), 601);
    const figure *box = figure_of(pebble, POLYGON);
    ck_assert(aabb_contains((aabb){box->a, box->b}, (aabb){{2.9F, 2.9F}, {3.1F, 3.1F}}));
    float least = FLT_MAX, most = 0;
    for (int i = draw(world, recorder(CAROM_DRAW_CELLS)) - 1; i >= 0; i--) {
        least = min_float(least, figures[i].pen.value);
        most = max_float(most, figures[i].pen.value);
    }
    ck_assert(least < 5 && most > 20);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_bounce_within_a_step_shows_as_a_bent_path_and_in_slow_motion) {
    carom_world_def weightless = carom_world_defaults();
    weightless.gravity = ORIGIN;
    carom_world *world = carom_world_create(&weightless);
    carom_shape_def rubber = carom_shape_defaults();
    rubber.restitution = 1;
    rubber.friction = 0;
    carom_shape_create(world, carom_world_ground(world), carom_box((vec2){0, -1}, 40, 2), &rubber);
    // It covers (4, -4) in a step, and meets the floor a quarter of the way.
    carom_body ball = add_body(world, CAROM_DYNAMIC, (vec2){0, 1.5F}, 0, carom_circle(ORIGIN, 0.5F));
    carom_body_set_velocity(world, ball, (vec2){240, -240});
    run(world, 1);

    draw(world, recorder(CAROM_DRAW_IMPACTS));
    REQUIRE_AT(figure_of(ball, LINE)->a, 0, 1.5F, 0.01);
    REQUIRE_AT(figure_of(ball, POINT)->a, 1, 0.5F, 0.01);
    carom_draw_def def = recorder(CAROM_DRAW_SHAPES);
    for (int eighths = 0; eighths <= 8; eighths++) {
        def.step_fraction = (float)eighths / 8;
        draw(world, def);
        float x = 4 * def.step_fraction;
        REQUIRE_AT(figure_of(ball, CIRCLE)->a, x, 0.5F + fabsf(x - 1), 0.01);
    }
    carom_world_destroy(world);
}
END_TEST

START_TEST(drawing_between_edits_neither_allocates_nor_changes_the_world) {
    carom_world *world = world_with_floor();
    carom_draw_def def = recorder(2 * CAROM_DRAW_IMPACTS - 1);
    def.step_fraction = 0.5F;
    random_source random = {3};
    carom_body bodies[12] = {{0}};
    for (int round = 0; round < 300; round++) {
        carom_body *body = &bodies[random_below(&random, 12)];
        if (round % 2) run(world, 1);
        if (body->id) carom_body_destroy(world, *body);
        *body = round % 5 ? add_crate(world, random_between(&random, -4, 4), 1) : (carom_body){0};
        if (body->id) carom_body_set_velocity(world, *body, (vec2){0, -60});
        uint64_t hash = carom_world_hash(world), allocations = carom_world_stats(world).allocations;
        for (int i = draw(world, def) - 1; i >= 0; i--)
            REQUIRE(figures[i].pen.layer == CAROM_DRAW_CELLS || carom_body_exists(world, figures[i].pen.side.body),
                    "layer %d drew a body that is gone", figures[i].pen.layer);
        REQUIRE(carom_world_hash(world) == hash && carom_world_stats(world).allocations == allocations, "it changed");
    }
    carom_world_destroy(world);
}
END_TEST

static void keep_message(void *context, carom_status status, const char *message) {
    (void)status;
    strncpy(context, message, 255);
}

START_TEST(a_bad_definition_is_named_and_draws_nothing) {
    char message[256] = "";
    carom_world_def quiet = carom_world_defaults();
    quiet.on_error = keep_message;
    quiet.error_context = message;
    carom_world *world = carom_world_create(&quiet);
    add_crate(world, 0, 0);
    carom_draw_def defs[5];
    for (int i = 0; i < 5; i++) defs[i] = recorder(CAROM_DRAW_SHAPES);
    defs[0].size = 0;
    defs[1].layers = 1 << 20;
    defs[2].view = (aabb){{1, 0}, {0, 1}};
    defs[3].view.min.y = NAN;
    defs[4].step_fraction = 1.5F;
    const char *const culprits[] = {"carom_draw_defaults", "layers", "view.max.x", "view.min", "step_fraction"};
    figure_count = 0;
    for (int i = 0; i < 5; i++) {
        ck_assert_int_eq(carom_world_draw(world, &defs[i]), CAROM_ERROR_ARGUMENT);
        REQUIRE(strstr(message, culprits[i]), "%s", message);
    }
    ck_assert_int_eq(figure_count, 0);
    ck_assert_int_eq(carom_world_draw(world, NULL), CAROM_OK);
    carom_world_destroy(world);
}
END_TEST

TEST_PROGRAM(each_kind_of_shape_is_drawn_where_its_body_puts_it,
             polygons_cover_a_shape_of_many_parts_or_points_exactly_once,
             with_only_a_line_callback_every_shape_is_traced_round,
             shapes_are_coloured_by_list_and_disabled_ones_left_out, a_view_gets_all_that_is_in_it_once_and_little_else,
             contacts_show_the_weight_that_they_bear_awake_or_asleep,
             a_joint_shows_its_anchors_and_its_load_until_it_is_disabled, bodies_that_touch_share_an_island_s_colour,
             bounds_hold_their_shapes_and_cells_suit_their_sizes,
             a_bounce_within_a_step_shows_as_a_bent_path_and_in_slow_motion,
             drawing_between_edits_neither_allocates_nor_changes_the_world, a_bad_definition_is_named_and_draws_nothing)
