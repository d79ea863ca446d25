#include "tests/mechanics/rig.h"

static void fail_on_error(void *context, carom_status status, const char *message) {
    (void)context;
    ck_abort_msg("error %d: %s", (int)status, message);
}

carom_world_def rig_defaults(void) {
    carom_world_def def = carom_world_defaults();
    def.gravity = vec(0, -GRAVITY);
    def.allow_sleep = false;
    def.on_error = fail_on_error;
    return def;
}

carom_world *make_world(float gravity, float length_unit) {
    carom_world_def def = rig_defaults();
    def.gravity = vec(0, -gravity);
    def.length_unit = length_unit;
    return carom_world_create(&def);
}

carom_world *make_sleepy_world(void) {
    carom_world_def def = rig_defaults();
    def.allow_sleep = true;
    return carom_world_create(&def);
}

carom_shape_def material(float friction, float restitution) {
    carom_shape_def def = carom_shape_defaults();
    def.friction = friction;
    def.restitution = restitution;
    return def;
}

carom_body add_body(carom_world *world, carom_body_type type, carom_vec2 position, float angle, carom_geometry geometry,
                    carom_shape_def surface) {
    carom_body_def def = carom_body_defaults();
    def.type = type;
    def.position = position;
    def.angle = angle;
    carom_body body = carom_body_create(world, &def);
    carom_shape_create(world, body, geometry, &surface);
    return body;
}

carom_body add_dynamic(carom_world *world, carom_vec2 position, carom_vec2 velocity, carom_geometry geometry,
                       carom_shape_def surface) {
    carom_body body = add_body(world, CAROM_DYNAMIC, position, 0, geometry, surface);
    carom_body_set_velocity(world, body, velocity);
    return body;
}

carom_shape add_fixed(carom_world *world, carom_geometry geometry, carom_shape_def surface) {
    return carom_shape_create(world, carom_world_ground(world), geometry, &surface);
}

carom_shape add_floor(carom_world *world, carom_shape_def surface) {
    return add_fixed(world, carom_box(vec(0, -1), 200, 2), surface);
}

void add_pen(carom_world *world, carom_body body, float width, float height, float thickness, carom_shape_def surface) {
    for (int side = -1; side <= 1; side += 2) {
        float x = (float)side * (width + thickness) / 2;
        float y = (float)side * (height + thickness) / 2;
        carom_shape_create(world, body, carom_box(vec(x, 0), thickness, height + 2 * thickness), &surface);
        carom_shape_create(world, body, carom_box(vec(0, y), width + 2 * thickness, thickness), &surface);
    }
}

int add_pyramid(carom_world *world, carom_vec2 base, int rows, float size, carom_body *bodies) {
    int count = 0;
    for (int row = 0; row < rows; row++) {
        for (int i = 0; i < rows - row; i++, count++) {
            carom_vec2 place = vec((float)i - (float)(rows - row - 1) / 2, (float)row + 0.5F);
            carom_body body =
                add_body(world, CAROM_DYNAMIC, plus(base, times(place, size)), 0, block(size, size), plain());
            if (bodies) bodies[count] = body;
        }
    }
    return count;
}

void hinge_midway(carom_world *world, carom_body a, carom_body b, carom_limit stops) {
    carom_hinge_def hinge =
        hinge_at(a, b, times(plus(carom_body_position(world, a), carom_body_position(world, b)), 0.5F));
    hinge.limit = stops;
    carom_hinge_create(world, &hinge);
}

void run(carom_world *world, int steps) {
    for (int i = 0; i < steps; i++) carom_world_step(world, DT);
}

double energy_of(const carom_world *world, const carom_body *bodies, int count) {
    double energy = 0;
    for (int i = 0; i < count; i++) {
        carom_vec2 center = carom_body_world_point(world, bodies[i], carom_body_local_center(world, bodies[i]));
        energy += (double)carom_body_kinetic_energy(world, bodies[i]) -
                  (double)(carom_body_mass(world, bodies[i]) * inner(carom_world_gravity(world), center));
    }
    return energy;
}

bool keeps_energy_under(carom_world *world, const carom_body *bodies, int count, double factor, int steps) {
    const double most = factor * energy_of(world, bodies, count);
    for (int i = 0; i < steps; i++) {
        run(world, 1);
        if (!(energy_of(world, bodies, count) < most)) return false;
    }
    return true;
}

carom_geometry random_geometry(random_source *random, float size, carom_vec2 points[8]) {
    float half = size / 2;
    float slim = random_between(random, 0.15F, 0.6F) * half;
    switch (random_below(random, 5)) {
    case 0: return disc(half);
    case 1: return block(2 * sqrtf(half * half - slim * slim), 2 * slim);
    case 2: return carom_capsule(vec(slim - half, 0), vec(half - slim, 0), slim);
    case 3: return carom_tapered_capsule(vec(slim - half, 0), slim, vec(half - slim / 2, 0), slim / 2);
    default: break;
    }
    int count = 3 + (int)random_below(random, 6);
    for (int i = 0; i < count; i++) points[i] = polar(half, TURN * (float)i / (float)count);
    return carom_polygon(points, count);
}

static void add_hanging_chain(carom_world *world, carom_vec2 top, int links) {
    carom_hinge_def hinge = carom_hinge_defaults();
    for (int i = 0; i < links; i++) {
        hinge.anchor = plus(top, vec(0.5F * (float)i, 0));
        hinge.body_b = add_dynamic(world, plus(hinge.anchor, vec(0.25F, 0)), vec(0, 0), block(0.5F, 0.1F), plain());
        hinge.limit = (carom_limit){i % 2 == 1, -0.5F, 0.5F};
        hinge.motor = (carom_motor){i % 3 == 0, 1, 0.05F};
        carom_hinge_create(world, &hinge);
        hinge.body_a = hinge.body_b;
    }
}

void build_busy_scene(carom_world *world, uint64_t seed, int count) {
    random_source random = {seed};
    int columns = (int)sqrtf((float)count) + 1;
    float width = 0.7F * (float)columns + 4;
    add_pen(world, carom_world_ground(world), width, width, 1, plain());
    add_fixed(world, carom_arc(vec(0, 0), width / 2 - 0.2F, 0.1F, 1.2F, 0.05F), plain());
    carom_body paddle = add_body(world, CAROM_KINEMATIC, vec(0, 1 - width / 2), 0, block(1.6F, 0.2F), plain());
    carom_body_set_angular_velocity(world, paddle, 3);
    add_hanging_chain(world, vec(-width / 2 + 0.3F, width / 2 - 0.5F), 3);
    add_hanging_chain(world, vec(-2, width / 2 - 1), 9);
    for (int i = 0; i < count; i++) {
        carom_vec2 points[8];
        carom_geometry geometry = random_geometry(&random, 0.6F, points);
        int row = i / columns;
        carom_vec2 place = vec(2.3F + 0.7F * (float)(i % columns) - width / 2, 2.3F + 0.7F * (float)row - width / 2);
        carom_vec2 velocity = polar(i % 16 ? 1 : 60, random_between(&random, 0, TURN));
        carom_shape_def surface = material(0.4F, i % 5 ? 0 : 0.6F);
        surface.flags = i % 7 ? 0 : CAROM_REPORT_CONTACTS | CAROM_REPORT_HITS;
        surface.user_data = (uint64_t)i;
        add_dynamic(world, place, velocity, geometry, surface);
    }
}
