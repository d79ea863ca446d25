// A program of release 1.0 that uses what lies round the core: events, fields, joints, a character and bulk calls.
#include "client.h"

static void a_sensor_reports_a_ball_that_falls_through_it(carom_world *world) {
    carom_shape_def def = carom_shape_defaults();
    def.is_sensor = true;
    def.user_data = 7;
    carom_shape_create(world, carom_world_ground(world), carom_box((carom_vec2){0, -2}, 4, 1), &def);
    carom_body ball = add_ball(world, 0, 0);
    int seen = 0;
    for (int frame = 0; frame < 90; frame++) {
        SUCCEEDS(carom_world_advance(world, 1.0F / 60, NULL));
        carom_events events = carom_world_events(world);
        for (const carom_event *event = events.items; event < events.items + events.count; event++) {
            EXPECT(event->type == (seen++ ? CAROM_SENSOR_END : CAROM_SENSOR_BEGIN));
            EXPECT(event->a.shape_data == 7 && event->b.body.id == ball.id);
        }
    }
    EXPECT(seen == 2);
}

static void a_ball_floats_half_under_water_twice_as_dense(carom_world *world) {
    carom_field_def water = carom_field_defaults();
    water.region = carom_half_plane((carom_vec2){0, 0}, (carom_vec2){0, 1});
    water.fluid_density = 2;
    water.drag = 6;
    EXPECT(carom_field_exists(world, carom_field_create(world, &water)));
    carom_body ball = add_ball(world, 0, 1);
    play(world, 300);
    EXPECT(within(0.02F, carom_body_position(world, ball).y, 0));
}

static void a_rod_bears_a_weight_until_it_breaks(carom_world *world) {
    carom_distance_def def = carom_distance_defaults();
    def.body_b = add_ball(world, 0, -2);
    def.anchor_b = (carom_vec2){0, -2};
    carom_joint rod = carom_distance_create(world, &def);
    play(world, 60);
    float weight = 9.81F * carom_body_mass(world, def.body_b);
    EXPECT(within(0.1F, carom_joint_force(world, rod).y, weight));
    EXPECT(within(0.01F, carom_joint_position(world, rod, CAROM_LINEAR), 2));
    SUCCEEDS(carom_joint_set_break_threshold(world, rod, CAROM_LINEAR, weight / 2));
    play(world, 1);
    EXPECT(carom_world_events(world).count == 1 && carom_world_events(world).items->joint.id == rod.id);
    EXPECT(carom_joint_kind_of(world, rod) == CAROM_DISTANCE && !carom_joint_enabled(world, rod));
}

static void a_character_walks_over_tiles_up_to_a_wall(carom_world *world) {
    const uint8_t tiles[] = {1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    carom_geometry level = carom_tile_map((carom_vec2){0, -1}, (carom_vec2){1, 1}, tiles, 4, 3);
    carom_shape_create(world, carom_world_ground(world), level, NULL);
    carom_character hero = carom_character_defaults();
    hero.position = (carom_dvec2){0.5, 1};
    for (int frame = 0; frame < 60; frame++)
        SUCCEEDS(carom_character_move(world, &hero, (carom_vec2){0.1F, -0.1F}, 1.0F / 60));
    EXPECT(hero.grounded && hero.on_wall && within(0.02F, (float)hero.position.x, 2.75F));
}

static void bulk_calls_stride_over_the_games_own_structs(carom_world *world) {
    struct {
        carom_body_def def;
        carom_body body;
        carom_pose pose;
    } things[2] = {{.def = carom_body_defaults()}, {.def = carom_body_defaults()}};
    things[1].def.position.x = 3;
    carom_geometry disc = carom_circle((carom_vec2){0, 0}, 0.5F);
    size_t stride = sizeof *things;
    SUCCEEDS(carom_bodies_create(world, 2, &things->def, stride, &disc, 0, NULL, 0, &things->body, stride));
    play(world, 60);
    SUCCEEDS(carom_bodies_poses(world, 2, &things->body, stride, &things->pose, stride));
    EXPECT(things[1].pose.position.x == 3 && within(0.01F, things[1].pose.position.y, -9.81F / 2));
    EXPECT(carom_world_overlap_point(world, things[0].pose.position, NULL, NULL, 0) == 1);
}

// As if it were built before the definition had its later members.
static void a_short_definition_takes_the_defaults_for_what_it_lacks(carom_world *world) {
    carom_body_def def;
    carom_body_def_init(&def, offsetof(carom_body_def, linear_damping));
    def.user_data = 5;
    def.gravity_scale = 9;
    def.enabled = false;
    carom_body body = carom_body_create(world, &def);
    EXPECT(carom_body_user_data(world, body) == 5);
    EXPECT(carom_body_gravity_scale(world, body) == 1 && carom_body_enabled(world, body));
}

int main(void) {
    void (*const scenes[])(carom_world *) = {
        a_sensor_reports_a_ball_that_falls_through_it, a_ball_floats_half_under_water_twice_as_dense,
        a_rod_bears_a_weight_until_it_breaks,          a_character_walks_over_tiles_up_to_a_wall,
        bulk_calls_stride_over_the_games_own_structs,  a_short_definition_takes_the_defaults_for_what_it_lacks};
    EXPECT(carom_version() >= CAROM_VERSION);
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        carom_world *world = carom_world_create(NULL);
        scenes[i](world);
        carom_world_destroy(world);
    }
    return 0;
}
