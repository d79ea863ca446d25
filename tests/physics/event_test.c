#include "tests/physics/yard.h"
#include <string.h>

static carom_shape_def with_flags(uint32_t flags) {
    carom_shape_def def = carom_shape_defaults();
    def.flags = flags;
    return def;
}

static prop add_sensor(carom_world *world, carom_vec2 position, carom_geometry geometry) {
    carom_shape_def def = carom_shape_defaults();
    def.is_sensor = true;
    return add_prop(world, CAROM_STATIC, position, geometry, &def);
}

static void part_by(carom_world *world, int way, prop target) {
    if (way == 0) carom_body_destroy(world, target.body);
    if (way == 1) carom_shape_destroy(world, target.shape);
    if (way == 2) carom_body_set_enabled(world, target.body, false);
    if (way == 3) carom_body_set_position(world, target.body, xy(500, 500));
    if (way == 4) carom_shape_set_filter(world, target.shape, (carom_filter){1, 0, 0});
    if (way == 5) carom_shape_set_geometry(world, target.shape, carom_circle(xy(0, 90), 1));
}

START_TEST(a_begin_gets_one_end_whatever_parts_the_shapes_and_sleep_gives_none) {
    for (int trial = 0; trial < 48; trial++) {
        bool sensing = trial & 1;
        bool sleeping = trial & 2;
        carom_event_type begin = sensing ? CAROM_SENSOR_BEGIN : CAROM_CONTACT_BEGIN;
        carom_world *world = open_yard(sensing ? 0 : 10);
        carom_shape_def reporting = with_flags(CAROM_REPORT_CONTACTS);
        prop other = sensing ? add_sensor(world, xy(0, 0), carom_box(xy(0, 0), 4, 4)) : add_floor(world);
        prop ball = add_ball(world, xy(0, 0.5F), 0.5F, &reporting);
        event_tally before = tally_ticks(world, sleeping ? 200 : 3);
        ck_assert(carom_body_asleep(world, ball.body) == sleeping);
        ck_assert(before.of[begin] == 1 && before.of[begin + 1] == 0);
        if (sensing) ck_assert_int_eq(carom_shape_overlaps(world, other.shape, NULL, 0), 1);

        part_by(world, trial / 8, trial & 4 ? ball : other);
        run_ticks(world, 1);
        carom_events events = carom_world_events(world);
        REQUIRE(events.count == 1 && events.items[0].type == begin + 1, "trial %d made %d events", trial, events.count);
        ck_assert(events.items[0].a.shape.id == other.shape.id && events.items[0].b.body.id == ball.body.id);
        event_tally after = tally_ticks(world, 10);
        ck_assert(after.of[begin] == 0 && after.of[begin + 1] == 0);
        carom_world_destroy(world);
    }
}

START_TEST(so_does_that_of_an_arc_in_a_half_plane) {
    for (int trial = 0; trial < 12; trial++) {
        carom_world *world = open_yard(0);
        const prop water = add_sensor(world, xy(0, 0), carom_half_plane(xy(0, 0), xy(0, 1)));
        const prop hoop = add_prop(world, CAROM_KINEMATIC, xy(0, 0), carom_arc(xy(0, 0), 1, 2, 3, 0.1F), NULL);
        ck_assert_int_eq(tally_ticks(world, 3).of[CAROM_SENSOR_BEGIN], 1);
        // A half-plane that is raised holds the arc all the more.
        part_by(world, trial / 2, trial % 2 && trial / 2 != 3 ? water : hoop);
        ck_assert_int_eq(tally_ticks(world, 3).of[CAROM_SENSOR_END], 1);
        ck_assert_int_eq(carom_world_stats(world).pairs, 0);
        carom_world_destroy(world);
    }
}

START_TEST(the_game_may_edit_the_world_while_it_reads_events) {
    error_log log = {0};
    carom_world_def def = yard_def(10, &log);
    carom_world *world = carom_world_create(&def);
    carom_shape_def reporting = with_flags(CAROM_REPORT_CONTACTS);
    add_floor(world);
    for (int i = 0; i < 10; i++) add_ball(world, xy(2 * (float)i, 1), 0.5F, &reporting);
    for (int i = 0; i < 60 && carom_world_events(world).count == 0; i++) run_ticks(world, 1);
    carom_events events = carom_world_events(world);
    ck_assert_int_eq(events.count, 10);
    for (int i = 0; i < 10; i++) {
        const carom_event *event = &events.items[i];
        ck_assert_int_eq(event->type, CAROM_CONTACT_BEGIN);
        REQUIRE_NEAR(event->point.y, 0, 0.01);
        REQUIRE_NEAR(event->normal.y, 1, 1e-5);
        ck_assert_int_eq(carom_body_destroy(world, event->b.body), CAROM_OK);
        ck_assert_int_eq(carom_body_destroy(world, event->b.body), CAROM_ERROR_HANDLE);
        carom_body_set_flags(world, add_ball(world, xy(2 * (float)i, 9), 0.5F, &reporting).body, CAROM_REPORT_SLEEP);
    }
    ck_assert(carom_world_events(world).items == events.items && log.count == 10);
    ck_assert_int_eq(carom_world_bodies(world, NULL, 0), 11);
    ck_assert_int_eq(tally_ticks(world, 1).of[CAROM_CONTACT_END], 10);
    carom_world_destroy(world);
}

START_TEST(a_begin_means_touching_and_not_merely_near) {
    carom_world *world = open_yard(0);
    carom_shape_def reporting = with_flags(CAROM_REPORT_CONTACTS);
    add_floor(world);
    carom_body ball = add_ball(world, xy(0, 0.503F), 0.5F, &reporting).body;
    carom_body_set_velocity(world, ball, xy(1, 0));
    ck_assert_int_eq(tally_ticks(world, 30).of[CAROM_CONTACT_BEGIN], 0);
    ck_assert_int_eq(carom_body_contacts(world, ball, NULL, 0), 0);
    carom_world_destroy(world);
}

START_TEST(rolling_along_a_chain_or_a_tile_map_makes_one_begin_and_no_end) {
    random_source random = {1};
    carom_vec2 points[65];
    uint8_t tiles[64];
    for (int i = 0; i <= 64; i++) points[i] = xy((float)i, 0);
    memset(tiles, CAROM_TILE_SOLID, sizeof tiles);
    for (int trial = 0; trial < 24; trial++) {
        carom_world *world = open_yard(10);
        carom_shape_def def = with_flags(CAROM_REPORT_CONTACTS);
        def.friction = 0;
        add_prop(world, CAROM_STATIC, xy(0, 0),
                 trial & 1 ? carom_chain(points, 65, false) : carom_tile_map(xy(0, -1), xy(1, 1), tiles, 64, 1), &def);
        carom_geometry slider = trial & 2 ? carom_circle(xy(0, 0), 0.3F) : carom_box(xy(0, 0), 0.6F, 0.6F);
        carom_body body = add_prop(world, CAROM_DYNAMIC, xy(1, 0.3F), slider, NULL).body;
        carom_body_set_velocity(world, body, xy(random_between(&random, 1, 20), 0));
        event_tally tally = tally_ticks(world, 170);
        REQUIRE(tally.of[CAROM_CONTACT_BEGIN] == 1 && tally.of[CAROM_CONTACT_END] == 0, "trial %d: %d begins", trial,
                tally.of[CAROM_CONTACT_BEGIN]);
        carom_world_destroy(world);
    }
}

START_TEST(a_bounce_makes_a_begin_a_hit_and_an_end_in_one_step) {
    carom_world *world = open_yard(0);
    carom_shape_def def = with_flags(CAROM_REPORT_CONTACTS | CAROM_REPORT_HITS);
    def.restitution = 0.5F;
    def.user_data = 7;
    add_floor(world);
    carom_body ball = add_ball(world, xy(3, 0.55F), 0.5F, &def).body;
    carom_body_set_velocity(world, ball, xy(0, -12));
    event_tally tally = tally_ticks(world, 1);
    ck_assert(tally.of[CAROM_CONTACT_BEGIN] == 1 && tally.of[CAROM_HIT] == 1 && tally.of[CAROM_CONTACT_END] == 1);
    const carom_event *hit = carom_world_events(world).items;
    while (hit->type != CAROM_HIT) hit++;
    ck_assert_uint_eq(hit->b.shape_data, 7);
    REQUIRE_NEAR(hit->point.x, 3, 1e-3);
    REQUIRE_NEAR(hit->normal.y, 1, 1e-5);
    REQUIRE_NEAR(hit->speed, 12, 0.01);
    REQUIRE_NEAR(hit->impulse, 18 * carom_body_mass(world, ball), 0.05);
    carom_world_destroy(world);
}

static carom_world *open_table(void) {
    carom_world_def def = yard_def(0, NULL);
    def.length_unit = 0.03F;
    return carom_world_create(&def);
}

START_TEST(a_fast_ball_that_crosses_a_thin_sensor_makes_one_begin_and_one_end) {
    random_source random = {2};
    const carom_vec2 zigzag[] = {{0, -9}, {0.001F, 0}, {0, 9}};
    const carom_geometry kinds[] = {carom_box(xy(0, 0), 0.001F, 4), carom_chain(zigzag, 3, false),
                                    carom_arc(xy(-3, 0), 3, -1, 2, 0.001F)};
    for (int trial = 0; trial < 600; trial++) {
        carom_world *world = open_table();
        prop sensor = add_sensor(world, xy(0, 0), kinds[trial % 3]);
        carom_body ball = add_ball(world, xy(random_between(&random, -0.5F, -0.02F), 0), 0.0135F, NULL).body;
        float speed = trial % 2 ? 20 : random_between(&random, 0.5F, 25);
        carom_vec2 velocity = xy(speed, speed * random_between(&random, -1, 1));
        if (trial % 5) {
            carom_body_set_velocity(world, ball, velocity);
        } else {
            carom_body_set_type(world, sensor.body, CAROM_KINEMATIC);
            carom_body_set_velocity(world, sensor.body, xy(-velocity.x, -velocity.y));
        }
        event_tally tally = tally_ticks(world, 80);
        REQUIRE(tally.of[CAROM_SENSOR_BEGIN] == 1 && tally.of[CAROM_SENSOR_END] == 1, "trial %d: %d begins and %d ends",
                trial, tally.of[CAROM_SENSOR_BEGIN], tally.of[CAROM_SENSOR_END]);
        carom_world_destroy(world);
    }
}

START_TEST(a_sensor_follows_the_path_of_a_bounce_and_ignores_a_near_miss) {
    random_source random = {3};
    for (int trial = 0; trial < 100; trial++) {
        carom_world *world = open_table();
        carom_shape_def elastic = carom_shape_defaults();
        elastic.restitution = 1;
        elastic.friction = 0;
        add_block(world, CAROM_STATIC, xy(0, -0.0635F), 2, 0.1F, NULL);
        // The ball's centre runs down to (0, 0) and up again, at 45 degrees.
        prop on_path = add_sensor(world, xy(0.04F, 0.04F), carom_circle(xy(0, 0), 0.002F));
        add_sensor(world, xy(0, 1.4142F * (0.0155F + random_between(&random, 0.0005F, 0.05F))),
                   carom_circle(xy(0, 0), 0.002F));
        float start = random_between(&random, 0.06F, 0.5F);
        carom_body_set_velocity(world, add_ball(world, xy(-start, start), 0.0135F, &elastic).body, xy(12, -12));
        int count = 0;
        for (int i = 0; i < 6; i++) {
            run_ticks(world, 1);
            carom_events events = carom_world_events(world);
            for (int32_t j = 0; j < events.count; j++)
                REQUIRE(events.items[j].a.shape.id == on_path.shape.id, "a ghost");
            count += events.count;
        }
        REQUIRE(count == 2, "trial %d made %d events", trial, count);
        carom_world_destroy(world);
    }
}

enum { SWARM = 24 };

static void require_sensor_to_match_a_query(carom_world *world, carom_shape sensor, const prop *balls,
                                            const bool *inside) {
    carom_shape listed[SWARM];
    int32_t count = carom_shape_overlaps(world, sensor, listed, SWARM);
    for (int i = 0; i < SWARM; i++) {
        int times = 0;
        for (int32_t j = 0; j < count; j++) times += listed[j].id == balls[i].shape.id;
        float distance = carom_shape_distance(world, sensor, balls[i].shape).distance;
        REQUIRE(times == inside[i] && (inside[i] ? distance < 1e-3F : distance > -1e-3F), "ball %d at %g", i, distance);
    }
}

START_TEST(sensor_events_alternate_and_agree_with_distances_without_allocating) {
    random_source random = {4};
    const carom_vec2 pen[] = {{-6, -6}, {6, -6}, {6, 6}, {-6, 6}};
    const carom_vec2 ell[] = {{0, 0}, {4, 0}, {4, 1}, {1, 1}, {1, 4}, {0, 4}};
    carom_world *world = open_yard(0);
    add_prop(world, CAROM_STATIC, xy(0, 0), carom_chain(pen, 4, true), NULL);
    prop sensor = add_sensor(world, xy(0, 0), carom_polygon(ell, 6));
    carom_body_set_type(world, sensor.body, CAROM_KINEMATIC);
    carom_body_set_angular_velocity(world, sensor.body, 1);
    prop balls[SWARM];
    bool inside[SWARM] = {false};
    for (uint32_t i = 0; i < SWARM; i++) {
        carom_shape_def def = carom_shape_defaults();
        def.user_data = i;
        def.restitution = 1;
        balls[i] = add_ball(world, random_xy(&random, 5), 0.3F, &def);
        carom_body_set_velocity(world, balls[i].body, random_xy(&random, 10));
    }
    carom_snapshot *snapshot = carom_snapshot_create(world);
    carom_world_save(world, snapshot);
    int total = 0;
    for (int step = 0; step < 600; step++) {
        run_ticks(world, 1);
        carom_events events = carom_world_events(world);
        for (const carom_event *event = events.items; event < events.items + events.count; event++, total++) {
            REQUIRE(inside[event->b.shape_data] == (event->type == CAROM_SENSOR_END), "two events of a kind in a row");
            inside[event->b.shape_data] = event->type == CAROM_SENSOR_BEGIN;
        }
        require_sensor_to_match_a_query(world, sensor.shape, balls, inside);
    }
    ck_assert_int_gt(total, 100);
    carom_world_restore(world, snapshot);
    uint64_t allocations = carom_world_stats(world).allocations;
    event_tally again = tally_ticks(world, 600);
    ck_assert_int_eq(again.of[CAROM_SENSOR_BEGIN] + again.of[CAROM_SENSOR_END], total);
    ck_assert_uint_eq(carom_world_stats(world).allocations, allocations);
    carom_snapshot_destroy(snapshot);
    carom_world_destroy(world);
}

START_TEST(a_body_that_asks_reports_its_sleep_and_its_waking) {
    carom_world *world = open_yard(10);
    add_floor(world);
    add_ball(world, xy(5, 0.5F), 0.5F, NULL);
    carom_body ball = add_ball(world, xy(0, 0.5F), 0.5F, NULL).body;
    carom_body_set_flags(world, ball, CAROM_REPORT_SLEEP);
    ck_assert_int_eq(tally_ticks(world, 120).of[CAROM_BODY_SLEEP], 1);
    carom_body_apply_impulse(world, ball, xy(0, 1));
    ck_assert_int_eq(tally_ticks(world, 1).of[CAROM_BODY_WAKE], 1);
    ck_assert_uint_eq(carom_world_events(world).items[0].a.body.id, ball.id);
    carom_world_destroy(world);
}

START_TEST(contacts_give_the_forces_that_hold_a_box_on_a_slope) {
    const double slope = 0.3;
    carom_world *world = open_yard(10);
    carom_body floor = add_prop(world, CAROM_STATIC, xy(0, 0), carom_box(xy(0, -1), 20, 2), NULL).body;
    carom_body_set_angle(world, floor, (float)slope);
    carom_body box =
        add_block(world, CAROM_DYNAMIC, carom_body_world_point(world, floor, xy(0, 0.5F)), 2, 1, NULL).body;
    carom_body_set_angle(world, box, (float)slope);
    for (int trial = 0; trial < 4; trial++) {
        run_ticks(world, trial < 2 ? 10 : 100);
        carom_body own = trial % 2 ? box : floor;
        carom_contact contact;
        ck_assert_int_eq(carom_body_contacts(world, own, &contact, 1), 1);
        ck_assert(contact.a.body.id == own.id && contact.point_count == 2);
        REQUIRE_NEAR(contact.normal.y, (trial % 2 ? -1 : 1) * cos(slope), 1e-3);
        REQUIRE_NEAR(contact.separation, 0, 0.005);
        REQUIRE_NEAR(contact.normal_force, 20 * cos(slope), 0.2);
        REQUIRE_NEAR(contact.friction_force, 20 * sin(slope), 0.2);
    }
    ck_assert(carom_body_asleep(world, box));
    carom_body_set_position(world, box, xy(0, 0.54F));
    ck_assert_int_eq(carom_body_contacts(world, box, NULL, 0), 0);
    carom_world_destroy(world);
}

START_TEST(an_empty_array_of_events_is_not_null) {
    carom_world *world = open_yard(10);
    ck_assert_ptr_nonnull(carom_world_events(world).items);
    run_ticks(world, 1);
    ck_assert(carom_world_events(world).count == 0 && carom_world_events(world).items);
    carom_world_destroy(world);
}
END_TEST

START_TEST(events_hits_and_footings_carry_a_shapes_category_and_user_data) {
    carom_world *world = open_yard(10);
    carom_shape_def def = with_flags(CAROM_REPORT_CONTACTS);
    def.filter.category = UINT64_C(1) << 40;
    def.user_data = 7;
    prop slab = add_block(world, CAROM_STATIC, xy(0, -1), 20, 2, &def);
    carom_body_set_user_data(world, slab.body, 9);
    carom_hit hit;
    carom_proximity nearest;
    carom_character hero = carom_character_defaults();
    hero.position = (carom_dvec2){0, 1};
    carom_world_cast_ray(world, xy(0, 1), xy(0, -2), NULL, &hit);
    carom_world_nearest(world, xy(0, 1), 2, NULL, &nearest);
    carom_character_move(world, &hero, xy(0, -1), TICK);
    ck_assert(hit.category == def.filter.category && hit.shape_data == 7 && hit.body_data == 9);
    ck_assert(nearest.category == def.filter.category && nearest.shape_data == 7 && nearest.body_data == 9);
    ck_assert(hero.ground.category == def.filter.category && hero.ground.shape_data == 7 && hero.ground.body_data == 9);

    add_ball(world, xy(5, 0.5F), 0.5F, NULL);
    run_ticks(world, 2);
    carom_body_destroy(world, slab.body);
    run_ticks(world, 1);
    const carom_event *end = carom_world_events(world).items;
    ck_assert(end->type == CAROM_CONTACT_END && end->a.category == def.filter.category && end->b.category == 1);
    ck_assert(end->a.shape_data == 7 && end->a.body_data == 9);
    carom_world_destroy(world);
}

static bool is_allowed(void *context, const carom_side *a, const carom_side *b) {
    (void)a;
    (void)b;
    return *(bool *)context;
}

static bool is_solid(void *context, const carom_contact *contact, carom_mix *mix) {
    (void)mix;
    return is_allowed(context, &contact->a, &contact->b);
}

START_TEST(refiltering_either_shape_asks_the_callbacks_afresh_about_sleepers) {
    for (int trial = 0; trial < 8; trial++) {
        bool solid = trial & 1;
        carom_world_def def = yard_def(solid ? 10 : 0, NULL);
        def.filter_pair = is_allowed;
        def.pre_solve = is_solid;
        def.callback_context = &solid;
        carom_world *world = carom_world_create(&def);
        prop floor = add_floor(world);
        carom_shape_def asking =
            with_flags(CAROM_REPORT_CONTACTS | (trial & 2 ? CAROM_CALL_FILTER : CAROM_CALL_PRE_SOLVE));
        prop ball = add_ball(world, xy(0, 0.499F), 0.5F, &asking);
        run_ticks(world, 120);
        ck_assert(carom_body_asleep(world, ball.body));
        solid = !solid;
        ck_assert(carom_shape_refilter(world, trial & 4 ? floor.shape : ball.shape) == CAROM_OK);
        event_tally tally = tally_ticks(world, 30);
        REQUIRE(tally.of[CAROM_CONTACT_BEGIN] == solid && tally.of[CAROM_CONTACT_END] == !solid, "trial %d", trial);
        REQUIRE_NEAR(carom_body_position(world, ball.body).y, solid ? 0.5 : 0.5 - 1.25, 2e-3);
        carom_world_destroy(world);
    }
}

// It slides over the seam between two blocks. Returns the events.
static event_tally slide_over_a_seam(carom_geometry geometry, float speed) {
    enum { MOST_CONTACTS = 2 };
    carom_world *world = open_yard(10);
    carom_shape_def slippery = with_flags(CAROM_REPORT_CONTACTS);
    slippery.friction = 0;
    for (int i = 0; i < 2; i++) add_block(world, CAROM_STATIC, xy(40 * (float)i - 20, -1), 40, 2, NULL);
    prop slider = add_prop(world, CAROM_DYNAMIC, xy(-1.5F - 0.2F * speed, 0.5F), geometry, &slippery);
    carom_body_set_velocity(world, slider.body, xy(speed, 0));
    event_tally events = {{0}};
    for (int i = 0; carom_body_position(world, slider.body).x < 1.5F + 0.2F * speed; i++) {
        const int ends_before = events.of[CAROM_CONTACT_END];
        run_ticks(world, 1);
        tally_events(world, &events);
        carom_contact contacts[MOST_CONTACTS];
        const int count = carom_body_contacts(world, slider.body, contacts, MOST_CONTACTS);
        REQUIRE(count == events.of[CAROM_CONTACT_BEGIN] - events.of[CAROM_CONTACT_END] && i < 4000, "step %d", i);
        float borne = 0;
        for (int k = 0; k < count; k++) borne += contacts[k].normal_force;
        // A block that it has just left may have borne it for the step, and is no longer listed.
        if (i > 10 && events.of[CAROM_CONTACT_END] == ends_before)
            REQUIRE_NEAR(borne / carom_body_mass(world, slider.body), 10, 0.5);
    }
    carom_world_destroy(world);
    return events;
}

START_TEST(crossing_a_seam_makes_one_begin_and_one_end_and_the_contacts_bear_the_whole_weight) {
    const carom_geometry sliders[] = {carom_circle(xy(0, 0), 0.5F), carom_box(xy(0, 0), 1, 1),
                                      carom_capsule(xy(-0.5F, 0), xy(0.5F, 0), 0.5F)};
    for (int trial = 0; trial < 90; trial++) {
        const int pace = trial / 3;
        const event_tally events = slide_over_a_seam(sliders[trial % 3], 0.06F * powf(1.2F, (float)pace));
        REQUIRE(events.of[CAROM_CONTACT_BEGIN] == 2 && events.of[CAROM_CONTACT_END] == 1, "trial %d: %d begins", trial,
                events.of[CAROM_CONTACT_BEGIN]);
    }
}

// The next block's corner is about as far from it as the solver looks.
START_TEST(a_ball_that_rests_beside_a_seam_is_borne_in_full) {
    enum { MOST_CONTACTS = 2 };
    random_source random = {9};
    for (int trial = 0; trial < 200; trial++) {
        carom_world *world = open_yard(10);
        for (int i = 0; i < 2; i++) add_block(world, CAROM_STATIC, xy(2 * (float)i - 1, -1), 2, 2, NULL);
        const float radius = random_between(&random, 0.15F, 0.6F);
        const float gap = random_between(&random, 0.0195F, 0.021F);
        const carom_body ball = add_ball(world, xy(sqrtf(gap * (2 * radius + gap)), radius + 0.1F), radius, NULL).body;
        run_ticks(world, 60);
        carom_contact contacts[MOST_CONTACTS];
        const int count = carom_body_contacts(world, ball, contacts, MOST_CONTACTS);
        float borne = 0;
        for (int i = 0; i < count; i++) borne += contacts[i].normal_force;
        REQUIRE_NEAR(borne / carom_body_mass(world, ball), 10, 0.5);
        carom_world_destroy(world);
    }
}
END_TEST

// Level ground from x = -20 to 20, with a round crater at x = 10 unless that has no corners.
static carom_geometry cratered_ground(int corners, carom_vec2 *points) {
    int count = 0;
    points[count++] = xy(-20, 0);
    points[count++] = xy(-20, -5);
    points[count++] = xy(20, -5);
    points[count++] = xy(20, 0);
    for (int i = 0; i < corners; i++) {
        const float angle = 3.14159265F * (float)i / (float)(corners - 1);
        points[count++] = xy(10 + 2 * cosf(angle), -2 * sinf(angle));
    }
    return carom_polygon(points, count);
}

START_TEST(a_crater_ends_the_contact_of_the_body_over_it_and_leaves_the_others_be) {
    const carom_shape_def reporting = with_flags(CAROM_REPORT_CONTACTS | CAROM_REPORT_HITS);
    for (int trial = 0; trial < 40; trial++) {
        random_source random = {(uint64_t)trial};
        carom_world *world = open_yard(10);
        carom_vec2 points[24];
        const carom_shape land = add_prop(world, CAROM_STATIC, xy(0, 0), cratered_ground(0, points), NULL).shape;
        add_ball(world, xy(random_between(&random, -18, -6), 0.5F), 0.5F, &reporting);
        add_block(world, CAROM_DYNAMIC, xy(random_between(&random, -4, 6), 0.5F), 1, 1, &reporting);
        const carom_body victim = add_ball(world, xy(10, 0.5F), 0.5F, &reporting).body;
        ck_assert_int_eq(tally_ticks(world, trial & 1 ? 100 : 5).of[CAROM_CONTACT_BEGIN], 3);

        carom_shape_set_geometry(world, land, cratered_ground(3 + (int)random_below(&random, 18), points));
        if (trial & 2) carom_world_advance(world, TICK / 4, NULL); // too short for a step
        run_ticks(world, 1);
        const carom_events events = carom_world_events(world);
        REQUIRE(events.count == 1, "trial %d made %d events", trial, events.count);
        ck_assert(events.items[0].type == CAROM_CONTACT_END && events.items[0].b.body.id == victim.id);
        ck_assert(events.items[0].reserved[0] == 0);
        carom_shape_destroy(world, land);
        ck_assert_int_eq(tally_ticks(world, 1).of[CAROM_CONTACT_END], 2);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_body_that_changes_type_stays_in_its_sensor_unless_both_are_static) {
    carom_world *world = open_yard(0);
    const carom_shape zone = add_sensor(world, xy(0, 0), carom_box(xy(0, 0), 4, 4)).shape;
    const carom_body crate = add_block(world, CAROM_DYNAMIC, xy(0, 0), 1, 1, NULL).body;
    ck_assert_int_eq(tally_ticks(world, 3).of[CAROM_SENSOR_BEGIN], 1);
    for (int i = 0; i < 4; i++) {
        carom_body_set_type(world, crate, i % 2 ? CAROM_DYNAMIC : CAROM_KINEMATIC);
        const event_tally events = tally_ticks(world, 40);
        ck_assert(events.of[CAROM_SENSOR_BEGIN] == 0 && events.of[CAROM_SENSOR_END] == 0);
        ck_assert_int_eq(carom_shape_overlaps(world, zone, NULL, 0), 1);
    }
    carom_body_set_type(world, crate, CAROM_STATIC);
    ck_assert_int_eq(tally_ticks(world, 1).of[CAROM_SENSOR_END], 1);
    carom_world_destroy(world);
}
END_TEST

TEST_PROGRAM(a_crater_ends_the_contact_of_the_body_over_it_and_leaves_the_others_be,
             a_body_that_changes_type_stays_in_its_sensor_unless_both_are_static,
             a_ball_that_rests_beside_a_seam_is_borne_in_full,
             crossing_a_seam_makes_one_begin_and_one_end_and_the_contacts_bear_the_whole_weight,
             refiltering_either_shape_asks_the_callbacks_afresh_about_sleepers,
             events_hits_and_footings_carry_a_shapes_category_and_user_data, an_empty_array_of_events_is_not_null,
             a_begin_gets_one_end_whatever_parts_the_shapes_and_sleep_gives_none,
             so_does_that_of_an_arc_in_a_half_plane, the_game_may_edit_the_world_while_it_reads_events,
             a_begin_means_touching_and_not_merely_near, rolling_along_a_chain_or_a_tile_map_makes_one_begin_and_no_end,
             a_bounce_makes_a_begin_a_hit_and_an_end_in_one_step,
             a_fast_ball_that_crosses_a_thin_sensor_makes_one_begin_and_one_end,
             a_sensor_follows_the_path_of_a_bounce_and_ignores_a_near_miss,
             sensor_events_alternate_and_agree_with_distances_without_allocating,
             a_body_that_asks_reports_its_sleep_and_its_waking, contacts_give_the_forces_that_hold_a_box_on_a_slope)
