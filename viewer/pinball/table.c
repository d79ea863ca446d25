#include "viewer/pinball/table.h"

#define EARTH_GRAVITY 9.81F
#define ROLLING_SHARE (5.0F / 7)
#define ROLLOVER_RADIUS (4 * MM)
// How far a slingshot's kicking stretch stands out from the band that it is part of.
#define SLING_BULGE (0.3F * MM)

vec2 table_gravity(void) { return xy(0, -ROLLING_SHARE * EARTH_GRAVITY * sinf(TABLE_SLOPE)); }

static carom_shape fix(carom_world *world, carom_geometry geometry, carom_shape_def def) {
    return carom_shape_create(world, carom_world_ground(world), geometry, &def);
}

static void fix_track(carom_world *world, track line, carom_shape_def def) {
    for (int i = 0; i < track_leg_count(&line); i++) fix(world, track_leg_geometry(&line, i, WALL_RADIUS), def);
}

static void fix_island(carom_world *world, const island *outline, carom_shape_def def) {
    fix(world, carom_rounded(carom_polygon(outline->corners, outline->count), outline->radius), def);
}

static carom_shape_def on_layers(carom_shape_def def, uint64_t layers) {
    def.filter = (carom_filter){layers, BALL_ON_PLAYFIELD | BALL_ON_RAMP, 0};
    return def;
}

static carom_shape_def sensor(uint64_t which) {
    carom_shape_def def = made_of(STUFF_STEEL, FEATURE_WALL);
    def.user_data = which;
    def.is_sensor = true;
    return def;
}

static void build_walls(carom_world *world) {
    carom_shape_def steel = made_of(STUFF_STEEL, FEATURE_WALL);
    fix_track(world, layout.cabinet, steel);
    fix_track(world, layout.divider, steel);
    fix_track(world, layout.hood, made_of(STUFF_FELT, FEATURE_WALL));
    fix_track(world, track_between(layout.bounds.min, layout.cabinet.start.position),
              made_of(STUFF_FELT, FEATURE_WALL));
    for (int which = LEFT; which < HANDS; which++) {
        for (int i = 0; i < TWIN_WALLS; i++)
            fix_track(world, track_mirrored(layout.twin_walls[i], side_of(which)), steel);
        for (int i = 0; i < TWIN_POSTS; i++)
            fix(world, carom_circle(twin(layout.twin_posts[i], which), POST_RADIUS),
                made_of(STUFF_POST_RUBBER, FEATURE_RUBBER));
        fix_island(world, &layout.islands[which], made_of(STUFF_PLASTIC, FEATURE_WALL));
    }
    // A launched ball passes through the gate from behind, and one in orbit runs along its face.
    steel.surface.one_way = leftward(heading(track_pose(&layout.gate, track_length(&layout.gate) / 2).angle));
    fix_track(world, layout.gate, steel);
}

static void build_switches(carom_world *world) {
    for (int which = LEFT; which < HANDS; which++) {
        fix(world, carom_circle(twin(layout.twin_inlane, which), ROLLOVER_RADIUS),
            sensor(feature_in_row(FEATURE_LEFT_INLANE, which)));
        fix(world, carom_circle(twin(layout.twin_outlane, which), ROLLOVER_RADIUS),
            sensor(feature_in_row(FEATURE_LEFT_OUTLANE, which)));
        fix(world, carom_circle(twin(layout.twin_orbit_lane, which), ROLLOVER_RADIUS),
            sensor(which == LEFT ? SWITCH_LEFT_ORBIT : SWITCH_RIGHT_ORBIT));
    }
    for (int i = 0; i < TOP_LANES; i++)
        fix(world, carom_circle(layout.top_lanes[i], ROLLOVER_RADIUS), sensor(feature_in_row(FEATURE_LANE_1, i)));
    fix(world, carom_circle(layout.saucer, ROLLOVER_RADIUS / 2), sensor(FEATURE_SAUCER));
    fix(world, carom_circle(track_point(&layout.gate, 0, -WALL_RADIUS - BALL_RADIUS), ROLLOVER_RADIUS),
        sensor(FEATURE_GATE));
    vec2 drain = xy(layout.divider.start.position.x - BALL_RADIUS, layout.drain_height);
    fix(world, carom_capsule(twin(drain, LEFT), drain, ROLLOVER_RADIUS), sensor(FEATURE_DRAIN));
}

static carom_shape build_sling(carom_world *world, int which) {
    island sling = layout_sling(which);
    fix_island(world, &sling, made_of(STUFF_POST_RUBBER, FEATURE_RUBBER));
    vec2 top = sling.corners[0], bottom = sling.corners[1];
    return fix(world,
               carom_capsule(between(top, bottom, 0.15F), between(top, bottom, 0.85F), POST_RADIUS + SLING_BULGE),
               made_of(STUFF_SLING, feature_in_row(FEATURE_LEFT_SLING, which)));
}

static carom_body build_target(carom_world *world, int index) {
    carom_body_def def = carom_body_defaults();
    def.type = CAROM_STATIC;
    carom_body body = carom_body_create(world, &def);
    track face = layout_target(index);
    carom_shape_def plastic = made_of(STUFF_PLASTIC, feature_in_row(FEATURE_TARGET_1, index));
    carom_shape_create(world, body, track_leg_geometry(&face, 0, TARGET_RADIUS), &plastic);
    return body;
}

// The foot of the ramp is on both layers, so it does not matter where along it a ball's filter changes.
static void build_ramp_foot(carom_world *world) {
    const track *ramp = &layout.ramp;
    float foot = ramp->legs[0].length;
    carom_shape_def steel = made_of(STUFF_STEEL, FEATURE_WALL);
    for (int which = LEFT; which < HANDS; which++)
        fix_track(world, layout_ramp_funnel(which), on_layers(steel, ON_PLAYFIELD | ON_RAMP));
    fix(world, carom_capsule(track_point(ramp, 0.3F * foot, 0), track_point(ramp, 0.7F * foot, 0), 12 * MM),
        on_layers(sensor(FEATURE_RAMP_ENTRY), ON_PLAYFIELD | ON_RAMP));

    // Keeps balls on the playfield from rolling in under it.
    steel.surface.one_way = heading(ramp->start.angle);
    fix_track(world, track_between(track_point(ramp, foot, RAMP_HALF_WIDTH), track_point(ramp, foot, -RAMP_HALF_WIDTH)),
              steel);

    carom_field_def climb = carom_field_defaults();
    climb.region = carom_placed(carom_box(xy(foot / 2, 0), foot, 3 * RAMP_HALF_WIDTH), ramp->start);
    climb.mask = BALL_ON_RAMP;
    climb.gravity = times(heading(ramp->start.angle), -ROLLING_SHARE * EARTH_GRAVITY * RAMP_RISE / foot);
    carom_field_create(world, &climb);
}

static void build_ramp(carom_world *world) {
    build_ramp_foot(world);
    for (int which = LEFT; which < HANDS; which++)
        fix_track(world, layout_ramp_rail(which), on_layers(made_of(STUFF_PLASTIC, FEATURE_WALL), ON_RAMP));
    carom_shape_def stop = on_layers(made_of(STUFF_FELT, FEATURE_WALL), ON_RAMP);
    stop.user_data = SWITCH_RAMP_END;
    stop.flags = CAROM_REPORT_HITS | CAROM_REPORT_CONTACTS;
    float end = track_length(&layout.ramp);
    fix_track(world,
              track_between(track_point(&layout.ramp, end, RAMP_HALF_WIDTH),
                            track_point(&layout.ramp, end, -RAMP_HALF_WIDTH)),
              stop);
}

table table_build(carom_world *world) {
    table parts;
    build_walls(world);
    build_switches(world);
    build_ramp(world);
    for (int which = LEFT; which < HANDS; which++) parts.slings[which] = build_sling(world, which);
    for (int i = 0; i < BUMPERS; i++)
        parts.bumpers[i] = fix(world, carom_circle(layout.bumpers[i], BUMPER_RADIUS),
                               made_of(STUFF_BUMPER, feature_in_row(FEATURE_BUMPER_1, i)));
    for (int i = 0; i < TARGETS; i++) parts.targets[i] = build_target(world, i);
    return parts;
}

static void power_kicker(carom_world *world, carom_shape shape, stuff kind, bool on) {
    carom_surface surface = made_of(kind, FEATURE_WALL).surface;
    if (!on) surface.kick_speed = 0;
    carom_shape_set_surface(world, shape, surface);
}

void table_set_power(const table *parts, carom_world *world, bool on) {
    for (int which = LEFT; which < HANDS; which++) power_kicker(world, parts->slings[which], STUFF_SLING, on);
    for (int i = 0; i < BUMPERS; i++) power_kicker(world, parts->bumpers[i], STUFF_BUMPER, on);
}
