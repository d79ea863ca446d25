// Carom, on its default settings.
#include "bench/engine.h"
#include "bench/memory.h"

#include <carom/carom.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct hosted_world {
    carom_world *world;
    carom_snapshot *snapshot; // NULL until the first save
    size_t live_bytes, peak_bytes;
    uint64_t allocations;
    double (*clock)(void);
} hosted_world;

static void *allocate(void *context, size_t size, size_t alignment) {
    hosted_world *host = context;
    host->allocations++;
    host->live_bytes += size;
    if (host->live_bytes > host->peak_bytes) host->peak_bytes = host->live_bytes;
    return must_have(allocate_aligned(size, alignment));
}

static void release(void *context, void *memory, size_t size) {
    ((hosted_world *)context)->live_bytes -= size;
    release_aligned(memory);
}

static double read_clock(void *context) { return ((hosted_world *)context)->clock(); }

carom_world *unwrap_carom_world(void *world) { return ((hosted_world *)world)->world; }
static carom_body body_of(engine_body body) { return (carom_body){body.id}; }

static const char *describe_build(void) {
    static const char *const widths[] = {[CAROM_SIMD_SCALAR] = "scalar",
                                         [CAROM_SIMD_SSE2] = "SSE2",
                                         [CAROM_SIMD_AVX2] = "AVX2",
                                         [CAROM_SIMD_NEON] = "NEON",
                                         [CAROM_SIMD_WASM] = "WebAssembly SIMD",
                                         [CAROM_SIMD_AVX512] = "AVX-512"};
    static char text[128];
    carom_world *world = must_have(carom_world_create(NULL));
    const size_t simd = (size_t)carom_world_stats(world).simd;
    carom_world_destroy(world);
    const int version = carom_version();
    snprintf(text, sizeof text, "%d.%d.%d, %s, %s, default settings", version / 1000000, version / 1000 % 1000,
             version % 1000, BENCH_CAROM_BUILD, simd < sizeof widths / sizeof(const char *) ? widths[simd] : "SIMD");
    return text;
}

static void *open_world(const world_spec *spec) {
    hosted_world *host = must_have(calloc(1, sizeof(hosted_world)));
    carom_world_def def = carom_world_defaults();
    def.gravity = spec->gravity;
    def.length_unit = spec->length_unit;
    def.allow_sleep = spec->sleeping;
    def.thread_count = spec->thread_count;
    def.allocator = (carom_allocator){allocate, release, host};
    host->clock = spec->profile_clock;
    def.clock = host->clock ? read_clock : NULL;
    def.clock_context = host;
    host->world = must_have(carom_world_create(&def));
    return host;
}

static size_t close_world(void *world) {
    hosted_world *host = world;
    carom_snapshot_destroy(host->snapshot);
    carom_world_destroy(host->world);
    const size_t peak_bytes = host->peak_bytes;
    free(host);
    return peak_bytes;
}

static void step(void *world, float dt) { carom_world_step(unwrap_carom_world(world), dt); }

static engine_body add_body(void *world, const body_spec *spec) {
    static const carom_body_type types[] = {
        [DYNAMIC_BODY] = CAROM_DYNAMIC, [KINEMATIC_BODY] = CAROM_KINEMATIC, [STATIC_BODY] = CAROM_STATIC};
    carom_body_def def = carom_body_defaults();
    def.type = types[spec->kind];
    def.position = spec->position;
    def.angle = spec->angle;
    def.velocity = spec->velocity;
    def.angular_velocity = spec->spin;
    return (engine_body){carom_body_create(unwrap_carom_world(world), &def).id};
}

static carom_geometry geometry_of(const form *shape) {
    switch (shape->kind) {
    case CIRCLE_FORM: return carom_circle(shape->a, shape->radius);
    case CAPSULE_FORM: return carom_capsule(shape->a, shape->b, shape->radius);
    case BOX_FORM: return carom_box(shape->a, shape->b.x, shape->b.y);
    case POLYGON_FORM: return carom_polygon(shape->points, shape->count);
    default: return carom_chain(shape->points, shape->count, true);
    }
}

static void add_shape(void *world, engine_body body, const form *shape, const material *surface) {
    carom_shape_def def = carom_shape_defaults();
    def.density = surface->density;
    def.friction = surface->friction;
    def.restitution = surface->restitution;
    def.filter.group = -surface->group;
    def.is_sensor = surface->is_sensor;
    carom_shape_create(unwrap_carom_world(world), body_of(body), geometry_of(shape), &def);
}

static engine_joint add_hinge(void *world, const hinge_spec *spec) {
    carom_hinge_def def = carom_hinge_defaults();
    def.body_a = body_of(spec->a);
    def.body_b = body_of(spec->b);
    def.anchor = spec->anchor;
    def.limit = (carom_limit){spec->lower < spec->upper, spec->lower, spec->upper};
    def.motor = (carom_motor){spec->max_torque > 0, spec->speed, spec->max_torque};
    return (engine_joint){.id = carom_hinge_create(unwrap_carom_world(world), &def).id};
}

static void remove_body(void *world, engine_body body) { carom_body_destroy(unwrap_carom_world(world), body_of(body)); }

static void set_enabled(void *world, engine_body body, bool enabled) {
    carom_body_set_enabled(unwrap_carom_world(world), body_of(body), enabled);
}

static void set_position(void *world, engine_body body, carom_vec2 position) {
    carom_body_set_position(unwrap_carom_world(world), body_of(body), position);
}

static void set_velocity(void *world, engine_body body, carom_vec2 velocity) {
    carom_body_set_velocity(unwrap_carom_world(world), body_of(body), velocity);
}

static void set_motor(void *world, engine_joint hinge, float speed, float max_torque) {
    const carom_motor motor = {true, speed, max_torque};
    carom_joint_set_motor(unwrap_carom_world(world), (carom_joint){hinge.id}, CAROM_ANGULAR, motor);
}

static carom_vec2 position(void *world, engine_body body) {
    return carom_body_position(unwrap_carom_world(world), body_of(body));
}

static body_state inspect(void *host, engine_body handle) {
    const carom_world *world = unwrap_carom_world(host);
    const carom_body body = body_of(handle);
    return (body_state){.position = carom_body_position(world, body),
                        .angle = carom_body_angle(world, body),
                        .velocity = carom_body_velocity(world, body),
                        .spin = carom_body_angular_velocity(world, body),
                        .mass = carom_body_mass(world, body),
                        .inertia = carom_body_inertia(world, body),
                        .is_awake = !carom_body_asleep(world, body)};
}

static int32_t cast_rays(void *world, const carom_ray *rays, int32_t count) {
    enum { BATCH = 256 };
    carom_hit hits[BATCH];
    int32_t hit_count = 0;
    for (int32_t first = 0; first < count; first += BATCH) {
        const int32_t size = count - first < BATCH ? count - first : BATCH;
        hit_count += carom_world_cast_rays(unwrap_carom_world(world), size, rays + first, sizeof(carom_ray), NULL, hits,
                                           sizeof(carom_hit));
    }
    return hit_count;
}

static int32_t sensor_entries(void *world) {
    const carom_events events = carom_world_events(unwrap_carom_world(world));
    int32_t entries = 0;
    for (int32_t i = 0; i < events.count; i++) entries += events.items[i].type == CAROM_SENSOR_BEGIN;
    return entries;
}

static size_t save(void *world) {
    hosted_world *host = world;
    if (!host->snapshot) host->snapshot = must_have(carom_snapshot_create(host->world));
    carom_world_save(host->world, host->snapshot);
    return carom_snapshot_size(host->snapshot);
}

static void restore(void *world) {
    const hosted_world *host = world;
    carom_world_restore(host->world, host->snapshot);
}

static uint64_t allocation_count(void *world) { return ((hosted_world *)world)->allocations; }

static int32_t phases(void *world, carom_phase *times, int32_t capacity) {
    return carom_world_profile(unwrap_carom_world(world), times, capacity);
}

const engine engine_carom = {
    .name = "carom",
    ENGINE_FUNCTIONS,
    .open = open_world,
    .save = save,
    .restore = restore,
    .allocation_count = allocation_count,
    .phases = phases,
};
