#include "base/compiler.h"
#include "tests/narrowphase/trials.h"

#include <string.h>

static const float MARGIN = 0.02F;
static const float TOLERANCE = 0.0005F;

static manifold collide(const specimen *a, const specimen *b) {
    piece_pair pair = pair_of(a, b, MARGIN, TOLERANCE);
    return crm_collide(&pair);
}

static void check_well_formed(const trial *test, const manifold *contact, float margin) {
    EXPECT_NEAR(test, length(contact->normal), 1, 1e-6);
    EXPECT(test, contact->count <= 2 && (contact->count == 0) == (contact->gap > margin));
    if (contact->count == 0) return;
    const manifold_point *first = &contact->points[0];
    const manifold_point *last = &contact->points[contact->count - 1];
    EXPECT(test, isfinite(first->point.x + first->point.y + last->point.x + last->point.y));
    EXPECT(test, isfinite(first->separation + last->separation));
    EXPECT(test, min_float(first->separation, last->separation) == contact->gap);
    EXPECT(test, contact->count == 1 || first->id != last->id);
}

// Half the separation either way from a point is the surface of each piece, or just within a rounded one.
static void check_points(const trial *test, const manifold *contact, double slack) {
    for (uint32_t i = 0; i < contact->count; i++) {
        const manifold_point *at = &contact->points[i];
        if (at->separation != contact->gap) continue;
        vec2 half = scale(contact->normal, 0.5F * at->separation);
        EXPECT_NEAR(test, true_point_distance(&test->a, widen(sub(at->point, half))), 0, slack);
        EXPECT_NEAR(test, true_point_distance(&test->b, widen(add(at->point, half))), 0, slack);
    }
}

static void check_manifold(trial *test) {
    if (test->number & 1) bring_to(test, test->size * random_between(test->random, -0.01F, 0.03F));
    float margin = random_below(test->random, 3) ? MARGIN * test->size : FLT_MAX;
    piece_pair pair = pair_of(&test->a, &test->b, margin, TOLERANCE * test->size);
    double expected = true_distance(&test->a, &test->b);
    bool exact = (test->a.kind != PIECE_ARC && test->b.kind != PIECE_ARC) || expected > test->noise;
    float gap = INFINITY;
    for (pair.lobe = 0; pair.lobe < lobe_count(test->a.kind, test->b.kind); pair.lobe++) {
        manifold contact = crm_collide(&pair);
        check_well_formed(test, &contact, margin);
        if (exact && (double)contact.gap < expected + test->noise)
            check_points(test, &contact, test->noise + (double)pair.tolerance);
        gap = min_float(gap, contact.gap);
    }
    EXPECT(test, (double)gap <= fmax(expected, exact ? expected : 0) + 2 * test->noise);
    if (exact && gap <= margin) EXPECT_NEAR(test, gap, expected, test->noise);
}

START_TEST(the_gap_is_the_true_distance_and_the_points_lie_between_the_surfaces) {
    for_every_pair(check_manifold, 150, false);
}
END_TEST

static specimen on_lattice(random_source *random, specimen_form form, float size) {
    static const rotation QUARTERS[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    specimen shape = form == FORM_BOX       ? box_specimen(size, 0.5F * size, 0)
                     : form == FORM_ROUNDED ? box_specimen(size, size, 0.25F * size)
                     : form == FORM_SEGMENT ? capsule_specimen(size, 0)
                     : form == FORM_CAPSULE ? capsule_specimen(size, 0.5F * size)
                                            : random_specimen(random, form, size);
    shape.at.position.x = 0.5F * size * (float)random_below(random, 6);
    shape.at.position.y = 0.5F * size * (float)random_below(random, 3);
    shape.at.rotation = QUARTERS[random_below(random, 4)];
    return shape;
}

// Shared corners, common lines and coincident centres, either exact or as rounding leaves them when turned.
static void check_lattice(trial *test) {
    test->a = on_lattice(test->random, (specimen_form)(test->number % FORM_COUNT), test->size);
    test->b = on_lattice(test->random, (specimen_form)(test->number / FORM_COUNT % FORM_COUNT), test->size);
    rotation turn = random_below(test->random, 2) ? NO_ROTATION : turned_by((double)test->number);
    test->a.at = (transform){rotate(turn, test->a.at.position), compose(turn, test->a.at.rotation)};
    test->b.at = (transform){rotate(turn, test->b.at.position), compose(turn, test->b.at.rotation)};
    test->noise *= 2;
    test->number *= 2;
    check_manifold(test);
}

START_TEST(that_holds_where_features_coincide) { for_every_pair(check_lattice, 150, false); }
END_TEST

static void check_point_like(trial *test) {
    float radius = test->number & 1 ? 0 : 0.25F * test->size;
    specimen dot_like = test->number & 2 ? circle_specimen(radius) : capsule_specimen(0, radius);
    dot_like.at = test->number & 4 ? test->a.at : test->b.at;
    piece_pair pair = pair_of(&test->a, &dot_like, FLT_MAX, 0);
    double expected = true_point_distance(&test->a, widen(dot_like.at.position)) - (double)radius;
    float gap = INFINITY;
    for (pair.lobe = 0; pair.lobe < 2; pair.lobe++) {
        manifold contact = crm_collide(&pair);
        check_well_formed(test, &contact, FLT_MAX);
        gap = min_float(gap, contact.gap);
    }
    EXPECT_NEAR(test, gap, expected, test->noise);
}

START_TEST(a_capsule_of_no_length_is_a_circle_and_a_circle_of_no_radius_a_point) {
    for_every_pair(check_point_like, 100, true);
}
END_TEST

enum { BATCH = 37 };

static const piece_kind KINDS_OF_CLASS[PAIR_OTHER][2] = {{PIECE_CIRCLE, PIECE_CIRCLE}, {PIECE_BOX, PIECE_CIRCLE},
                                                         {PIECE_BOX, PIECE_BOX},       {PIECE_POLYGON, PIECE_CIRCLE},
                                                         {PIECE_POLYGON, PIECE_BOX},   {PIECE_POLYGON, PIECE_POLYGON}};

static specimen_form form_of_kind(random_source *random, piece_kind kind, bool rectangles) {
    if (kind == PIECE_CIRCLE) return FORM_CIRCLE;
    if (rectangles) return FORM_BOX;
    return (specimen_form)(FORM_SEGMENT + random_below(random, kind == PIECE_BOX ? 3 : 6));
}

static void fill_batch(random_source *random, pair_class group, specimen shapes[][2], piece_pair *pairs) {
    bool rectangles = random_below(random, 4) == 0;
    float spread = random_below(random, 4) == 0 ? 5 : 1;
    for (uint32_t i = 0; i < BATCH; i++) {
        for (uint32_t side = 0; side < 2; side++) {
            specimen_form form = form_of_kind(random, KINDS_OF_CLASS[group][side], rectangles);
            shapes[i][side] = i % 3 ? random_specimen(random, form, 1) : on_lattice(random, form, 1);
            shapes[i][side].kind = KINDS_OF_CLASS[group][side];
            shapes[i][side].at.position.x *= spread;
        }
        pairs[i] = pair_of(&shapes[i][0], &shapes[i][1], i % 7 ? MARGIN : FLT_MAX, i % 5 ? TOLERANCE : 0);
    }
}

START_TEST(every_build_gives_the_same_bits_in_any_batch) {
    static specimen shapes[BATCH][2];
    random_source random = {1};
    for (uint32_t round = 0; round < 3000; round++) {
        pair_class group = (pair_class)(round % PAIR_OTHER);
        piece_pair pairs[BATCH];
        fill_batch(&random, group, shapes, pairs);
        uint32_t first = random_below(&random, BATCH + 1);
        for (instruction_set set = ISA_SCALAR; set < ISA_COUNT; set++) {
            if (!crm_cpu_supports(set)) continue;
            manifold results[BATCH];
            PICK_KERNELS(crm_manifold_kernels, set)->collide(group, pairs + first, BATCH - first, results + first);
            for (uint32_t i = first; i < BATCH; i++) {
                manifold alone = crm_collide(&pairs[i]);
                REQUIRE(memcmp(&alone, &results[i], sizeof alone) == 0, "set %d, round %u, pair %u", set, round, i);
            }
        }
    }
}
END_TEST

static specimen jittered(random_source *random, specimen shape, float y, float amount) {
    vec2 shift = random_xy(random, amount);
    return moved_to(shape, shift.x, y + shift.y, random_between(random, -amount, amount));
}

static void require_steady_stack(specimen lower, specimen upper, float height, float jitter) {
    random_source random = {2};
    specimen b = moved_to(upper, 0, height, 0);
    manifold first = collide(&lower, &b);
    for (int step = 0; step < 3000; step++) {
        specimen a = jittered(&random, lower, 0, jitter);
        b = jittered(&random, upper, height, jitter);
        manifold contact = collide(&a, &b);
        REQUIRE(contact.count == 2, "one point at step %d", step);
        REQUIRE_NEAR(contact.normal.x, 0, 2 * jitter);
        for (uint32_t i = 0; i < 2; i++) {
            REQUIRE(contact.points[i].id == first.points[i].id, "id %u changed at step %d", i, step);
            REQUIRE_NEAR(contact.points[i].point.x, first.points[i].point.x, 3 * jitter);
        }
    }
}

START_TEST(aligned_boxes_keep_their_points_and_ids_whichever_face_is_the_reference) {
    static const float JITTERS[] = {1e-7F, 1e-5F, 1e-4F, 3e-3F};
    specimen sharp = box_specimen(0.5F, 0.5F, 0);
    specimen rounded = box_specimen(0.4F, 0.4F, 0.1F);
    specimen capsule = capsule_specimen(0.5F, 0.5F);
    for (uint32_t i = 0; i < COUNT_OF(JITTERS); i++) {
        require_steady_stack(sharp, sharp, 1, JITTERS[i]);
        require_steady_stack(sharp, sharp, 0.995F, JITTERS[i]);
        require_steady_stack(sharp, sharp, 1.005F, JITTERS[i]);
        require_steady_stack(rounded, rounded, 1, JITTERS[i]);
        require_steady_stack(sharp, capsule, 1, JITTERS[i]);
        require_steady_stack(box_specimen(5, 0.5F, 0), sharp, 0.99F, JITTERS[i] / 2);
    }
}
END_TEST

START_TEST(the_first_pieces_face_wins_a_near_tie) {
    random_source random = {3};
    specimen a = box_specimen(0.5F, 0.5F, 0);
    for (int step = 0; step < 1000; step++) {
        specimen b = jittered(&random, a, 0.999F, 1e-4F);
        manifold contact = collide(&a, &b);
        REQUIRE(contact.normal.x == 0 && contact.normal.y == 1, "b's face at step %d", step);
    }
}
END_TEST

START_TEST(an_upright_capsule_keeps_its_one_point) {
    specimen floor = box_specimen(5, 0.5F, 0);
    specimen shapes[] = {capsule_specimen(0.5F, 0.25F), taper_specimen((vec2){-0.5F, 0}, 0.25F, (vec2){0.5F, 0}, 0.2F)};
    for (uint32_t i = 0; i < COUNT_OF(shapes); i++) {
        specimen left = moved_to(shapes[i], 0, 1.25F, PI / 2 + 1e-4F);
        specimen right = moved_to(shapes[i], 0, 1.25F, PI / 2 - 1e-4F);
        ck_assert(collide(&floor, &left).count == 1 && collide(&floor, &right).count == 1);
        ck_assert(collide(&floor, &left).points[0].id == collide(&floor, &right).points[0].id);
        ck_assert(collide(&left, &floor).points[0].id == collide(&right, &floor).points[0].id);
    }
}
END_TEST

START_TEST(a_tilted_box_has_both_ends_of_its_face_even_beyond_the_margin) {
    specimen floor = box_specimen(5, 0.5F, 0);
    specimen box = moved_to(box_specimen(0.5F, 0.5F, 0), 0, 0.5F + 0.5F * (sinf(0.2F) + cosf(0.2F)), 0.2F);
    manifold contact = collide(&floor, &box);
    ck_assert(contact.count == 2);
    REQUIRE_NEAR(contact.gap, 0, 1e-6);
    REQUIRE_NEAR(contact.points[0].separation + contact.points[1].separation, sin(0.2), 1e-6);
}
END_TEST

START_TEST(a_taper_on_its_flank_rests_on_both_circles) {
    specimen floor = moved_to(box_specimen(5, 0.5F, 0), 0, -0.5F, 0);
    specimen taper = moved_to(taper_specimen((vec2){0, 0}, 0.3F, (vec2){1, 0}, 0.1F), 0, 0.3F, -asinf(0.2F));
    manifold contact = collide(&floor, &taper);
    ck_assert(contact.count == 2);
    REQUIRE_NEAR(contact.normal.y, 1, 1e-6);
    REQUIRE_NEAR(fabsf(contact.points[0].separation) + fabsf(contact.points[1].separation), 0, 1e-6);
    REQUIRE_NEAR(min_float(contact.points[0].point.x, contact.points[1].point.x), 0, 1e-6);
    REQUIRE_NEAR(max_float(contact.points[0].point.x, contact.points[1].point.x), sqrt(0.96), 1e-6);
}
END_TEST

START_TEST(corners_meet_along_the_line_between_them) {
    specimen a = box_specimen(0.5F, 0.5F, 0.1F);
    specimen b = moved_to(a, 1.12F, 1.16F, 0);
    manifold contact = collide(&a, &b);
    ck_assert(contact.count == 1);
    REQUIRE_NEAR(contact.gap, 0, 1e-6);
    REQUIRE_NEAR(contact.normal.x, 0.6, 1e-6);
    REQUIRE_NEAR(contact.normal.y, 0.8, 1e-6);
}
END_TEST

static void collide_lobes(const specimen *a, const specimen *b, manifold lobes[2]) {
    piece_pair pair = pair_of(a, b, MARGIN, TOLERANCE);
    lobes[0] = crm_collide(&pair);
    pair.lobe = 1;
    lobes[1] = crm_collide(&pair);
}

START_TEST(each_lobe_stays_with_one_corner_of_a_box_that_slides_inside_an_arc) {
    specimen bowl = arc_specimen(5, 0, 5, 0);
    random_source random = {4};
    uint32_t ids[2] = {0};
    for (int step = 0; step < 400; step++) {
        float angle = 0.7F + 0.009F * (float)step;
        float out = 3 + random_between(&random, -0.005F, 0.005F);
        specimen box = moved_to(box_specimen(1, 3, 0), out * cosf(angle), out * sinf(angle),
                                angle + random_between(&random, -0.001F, 0.001F));
        manifold lobes[2];
        collide_lobes(&bowl, &box, lobes);
        for (uint32_t i = 0; i < 2; i++) {
            double corner_angle = (double)angle + (i ? 1 : -1) * atan2(3, 4);
            if (step == 0) ids[i] = lobes[i].points[0].id;
            REQUIRE(lobes[i].count == 1 && lobes[i].points[0].id == ids[i], "lobe %u at step %d", i, step);
            REQUIRE_NEAR(lobes[i].normal.x, -cos(corner_angle), 0.002);
            REQUIRE_NEAR(lobes[i].normal.y, -sin(corner_angle), 0.002);
        }
    }
}
END_TEST

START_TEST(a_plank_across_an_arcs_mouth_rests_on_both_ends) {
    specimen bowl = arc_specimen(1, PI + 0.5F, PI - 1, 0);
    specimen planks[] = {box_specimen(3, 0.1F, 0), capsule_specimen(3, 0.1F), capsule_specimen(3, 0)};
    for (uint32_t i = 0; i < COUNT_OF(planks); i++) {
        specimen plank = moved_to(planks[i], 0.3F, -sinf(0.5F) + (i < 2 ? 0.1F : 0) - 0.004F, 0);
        manifold lobes[2];
        collide_lobes(&bowl, &plank, lobes);
        for (uint32_t lobe = 0; lobe < 2; lobe++) {
            REQUIRE_NEAR(lobes[lobe].gap, -0.004, 1e-6);
            REQUIRE_NEAR(lobes[lobe].normal.y, 1, 1e-6);
            REQUIRE_NEAR(lobes[lobe].points[0].point.x, lobe ? cos(0.5) : -cos(0.5), 1e-6);
        }
    }
}
END_TEST

START_TEST(a_box_on_the_back_of_an_arc_has_one_contact) {
    specimen hill = arc_specimen(2, 0.5F, 2, 0);
    specimen box = moved_to(box_specimen(0.5F, 0.5F, 0), 0.2F, 2.495F, 0);
    manifold lobes[2];
    collide_lobes(&hill, &box, lobes);
    ck_assert(lobes[0].count == 1 && lobes[1].count == 0 && lobes[1].gap > MARGIN);
    REQUIRE_NEAR(lobes[0].gap, -0.005, 1e-6);
    REQUIRE_NEAR(lobes[0].points[0].point.x, 0, 1e-6);
}
END_TEST

START_TEST(polygons_of_ten_thousand_corners_collide_like_circles) {
    enum { CORNERS = 10000 };
    static piece_vertex vertices[CORNERS];
    for (uint32_t i = 0; i < CORNERS; i++) {
        rotation toward = turned_by(6.283185307179586 * i / CORNERS);
        vertices[i].point = (vec2){toward.c, toward.s};
    }
    crm_polygon_normals(vertices, CORNERS);
    piece disc = {vertices, CORNERS, 0, PIECE_POLYGON};
    random_source random = {5};
    for (int round = 0; round < 100; round++) {
        vec2 offset = random_xy(&random, 2);
        piece_pair pair = {{disc, {{0, 0}, NO_ROTATION}}, {disc, {offset, turned_by(round)}}, FLT_MAX, 0, 0, false};
        manifold contact = crm_collide(&pair);
        REQUIRE_NEAR(contact.gap, length(offset) - 2, 1e-5);
        REQUIRE_NEAR(dot(contact.normal, offset), length(offset), 1e-5);
    }
}
END_TEST

TEST_PROGRAM(the_gap_is_the_true_distance_and_the_points_lie_between_the_surfaces, that_holds_where_features_coincide,
             a_capsule_of_no_length_is_a_circle_and_a_circle_of_no_radius_a_point,
             every_build_gives_the_same_bits_in_any_batch,
             aligned_boxes_keep_their_points_and_ids_whichever_face_is_the_reference,
             the_first_pieces_face_wins_a_near_tie, an_upright_capsule_keeps_its_one_point,
             a_tilted_box_has_both_ends_of_its_face_even_beyond_the_margin, a_taper_on_its_flank_rests_on_both_circles,
             corners_meet_along_the_line_between_them,
             each_lobe_stays_with_one_corner_of_a_box_that_slides_inside_an_arc,
             a_plank_across_an_arcs_mouth_rests_on_both_ends, a_box_on_the_back_of_an_arc_has_one_contact,
             polygons_of_ten_thousand_corners_collide_like_circles)
