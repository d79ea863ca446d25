// Box2D 3.2, on its default settings and with the 4 sub-steps that its manual advises.
#include "bench/engine.h"
#include "bench/memory.h"

#include <box2d/box2d.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { SUB_STEPS = 4, IMAGE_ALIGNMENT = 64 };

typedef struct box2d_world {
    b2WorldId id;
    bool has_sensors;
    uint8_t *image;
    int image_size, image_capacity;
} box2d_world;

// Box2D has one allocator for the process and calls it from its workers. The bench opens one world at a time.
static atomic_size_t live_bytes, peak_bytes, allocations;

static void *allocate(size_t size, int alignment) {
    const size_t live = atomic_fetch_add(&live_bytes, size) + size;
    size_t peak = atomic_load(&peak_bytes);
    while (live > peak && !atomic_compare_exchange_weak(&peak_bytes, &peak, live)) {
    }
    atomic_fetch_add(&allocations, 1);
    return must_have(allocate_aligned(size, (size_t)alignment));
}

static void release(void *memory, size_t size) {
    atomic_fetch_sub(&live_bytes, size);
    release_aligned(memory);
}

static void log_to_stderr(const char *message) { fprintf(stderr, "Box2D: %s\n", message); }
static b2Vec2 to_box2d(carom_vec2 v) { return (b2Vec2){v.x, v.y}; }
static carom_vec2 from_box2d(b2Vec2 v) { return (carom_vec2){v.x, v.y}; }
static b2WorldId id_of(void *world) { return ((box2d_world *)world)->id; }

static const char *describe_build(void) {
    static char text[128];
    const b2Version version = b2GetVersion();
    snprintf(text, sizeof text, "%d.%d.%d, %s, %d sub-steps", version.major, version.minor, version.revision,
             BENCH_BOX2D_BUILD, SUB_STEPS);
    return text;
}

static void *open_world(const world_spec *spec) {
    atomic_store(&live_bytes, 0);
    atomic_store(&peak_bytes, 0);
    b2SetAllocator(allocate, release);
    b2SetLogFcn(log_to_stderr);
    b2SetLengthUnitsPerMeter(spec->length_unit);
    b2WorldDef def = b2DefaultWorldDef();
    def.gravity = to_box2d(spec->gravity);
    def.enableSleep = spec->sleeping;
    def.workerCount = spec->thread_count;
    // The speed cap shrinks with the length unit, and would then hold a pinball to 12 m/s.
    if (spec->length_unit < 1) def.maximumLinearSpeed /= spec->length_unit;

    box2d_world *world = must_have(calloc(1, sizeof(box2d_world)));
    world->id = b2CreateWorld(&def);
    return world;
}

static size_t close_world(void *opened) {
    box2d_world *world = opened;
    b2DestroyWorld(world->id);
    release(world->image, (size_t)world->image_capacity);
    free(world);
    return atomic_load(&peak_bytes);
}

static void step(void *world, float dt) { b2World_Step(id_of(world), dt, SUB_STEPS); }

static engine_body add_body(void *world, const body_spec *spec) {
    static const b2BodyType types[] = {
        [DYNAMIC_BODY] = b2_dynamicBody, [KINEMATIC_BODY] = b2_kinematicBody, [STATIC_BODY] = b2_staticBody};
    b2BodyDef def = b2DefaultBodyDef();
    def.type = types[spec->kind];
    def.position = to_box2d(spec->position);
    // b2MakeRot is an approximation, which would tilt a slope by a tenth of a degree.
    def.rotation = (b2Rot){cosf(spec->angle), sinf(spec->angle)};
    def.linearVelocity = to_box2d(spec->velocity);
    def.angularVelocity = spec->spin;
    def.isBullet = spec->is_bullet;
    def.allowFastRotation = spec->spins_fast;
    return (engine_body){b2StoreBodyId(b2CreateBody(id_of(world), &def))};
}

static b2Polygon make_polygon(const form *shape) {
    if (shape->kind == BOX_FORM) {
        return b2MakeOffsetBox(shape->b.x / 2, shape->b.y / 2, to_box2d(shape->a), b2Rot_identity);
    }
    b2Vec2 corners[MAX_POLYGON_CORNERS];
    for (int32_t i = 0; i < shape->count; i++) corners[i] = to_box2d(shape->points[i]);
    const b2Hull hull = b2ComputeHull(corners, shape->count);
    return b2MakePolygon(&hull, 0);
}

static void add_loop(b2BodyId body, const form *shape, const b2ShapeDef *surface) {
    b2Vec2 *points = must_have(calloc((size_t)shape->count, sizeof(b2Vec2)));
    for (int32_t i = 0; i < shape->count; i++) points[i] = to_box2d(shape->points[i]);
    b2ChainDef def = b2DefaultChainDef();
    def.points = points;
    def.count = shape->count;
    def.materials = &surface->material;
    def.materialCount = 1;
    def.isLoop = true;
    b2CreateChain(body, &def);
    free(points);
}

static void add_shape(void *opened, engine_body owner, const form *shape, const material *surface) {
    box2d_world *world = opened;
    world->has_sensors |= surface->is_sensor;
    const b2BodyId body = b2LoadBodyId(owner.id);
    b2ShapeDef def = b2DefaultShapeDef();
    def.density = surface->density;
    def.material.friction = surface->friction;
    def.material.restitution = surface->restitution;
    def.filter.groupIndex = -surface->group;
    def.isSensor = surface->is_sensor;
    def.enableSensorEvents = world->has_sensors;
    // Every level is built before the first step, so static shapes need not look for what they touch.
    def.invokeContactCreation = false;

    if (shape->kind == CIRCLE_FORM) {
        b2CreateCircleShape(body, &def, &(b2Circle){to_box2d(shape->a), shape->radius});
    } else if (shape->kind == CAPSULE_FORM && shape->radius == 0) {
        b2CreateSegmentShape(body, &def, &(b2Segment){to_box2d(shape->a), to_box2d(shape->b)});
    } else if (shape->kind == CAPSULE_FORM) {
        b2CreateCapsuleShape(body, &def, &(b2Capsule){to_box2d(shape->a), to_box2d(shape->b), shape->radius});
    } else if (shape->kind == LOOP_FORM) {
        add_loop(body, shape, &def);
    } else {
        const b2Polygon polygon = make_polygon(shape);
        b2CreatePolygonShape(body, &def, &polygon);
    }
}

static b2Transform local_frame(b2BodyId body, carom_vec2 anchor) {
    return b2InvMulTransforms(b2Body_GetTransform(body), (b2Transform){to_box2d(anchor), b2Rot_identity});
}

static engine_joint add_hinge(void *world, const hinge_spec *spec) {
    b2RevoluteJointDef def = b2DefaultRevoluteJointDef();
    def.base.bodyIdA = b2LoadBodyId(spec->a.id);
    def.base.bodyIdB = b2LoadBodyId(spec->b.id);
    def.base.localFrameA = local_frame(def.base.bodyIdA, spec->anchor);
    def.base.localFrameB = local_frame(def.base.bodyIdB, spec->anchor);
    def.enableLimit = spec->lower < spec->upper;
    def.lowerAngle = spec->lower;
    def.upperAngle = spec->upper;
    def.enableMotor = spec->max_torque > 0;
    def.motorSpeed = spec->speed;
    def.maxMotorTorque = spec->max_torque;
    return (engine_joint){.id = b2StoreJointId(b2CreateRevoluteJoint(id_of(world), &def))};
}

static void remove_body(void *world, engine_body body) {
    (void)world;
    b2DestroyBody(b2LoadBodyId(body.id));
}

static void set_enabled(void *world, engine_body body, bool enabled) {
    (void)world;
    (enabled ? b2Body_Enable : b2Body_Disable)(b2LoadBodyId(body.id));
}

static void set_position(void *world, engine_body body, carom_vec2 position) {
    (void)world;
    const b2BodyId id = b2LoadBodyId(body.id);
    b2Body_SetTransform(id, to_box2d(position), b2Body_GetRotation(id));
}

static void set_velocity(void *world, engine_body body, carom_vec2 velocity) {
    (void)world;
    b2Body_SetLinearVelocity(b2LoadBodyId(body.id), to_box2d(velocity));
}

static void set_motor(void *world, engine_joint hinge, float speed, float max_torque) {
    (void)world;
    b2RevoluteJoint_SetMotorSpeed(b2LoadJointId(hinge.id), speed);
    b2RevoluteJoint_SetMaxMotorTorque(b2LoadJointId(hinge.id), max_torque);
}

static carom_vec2 position(void *world, engine_body body) {
    (void)world;
    return from_box2d(b2Body_GetPosition(b2LoadBodyId(body.id)));
}

static body_state inspect(void *world, engine_body body) {
    const b2BodyId id = b2LoadBodyId(body.id);
    const b2Rot rotation = b2Body_GetRotation(id);
    return (body_state){.position = position(world, body),
                        .angle = atan2f(rotation.s, rotation.c),
                        .velocity = from_box2d(b2Body_GetLinearVelocity(id)),
                        .spin = b2Body_GetAngularVelocity(id),
                        .mass = b2Body_GetMass(id),
                        .inertia = b2Body_GetRotationalInertia(id),
                        .is_awake = b2Body_IsAwake(id)};
}

static int32_t cast_rays(void *world, const carom_ray *rays, int32_t count) {
    const b2QueryFilter filter = b2DefaultQueryFilter();
    int32_t hits = 0;
    for (int32_t i = 0; i < count; i++) {
        hits += b2World_CastRayClosest(id_of(world), to_box2d(rays[i].origin), to_box2d(rays[i].delta), filter).hit;
    }
    return hits;
}

static int32_t sensor_entries(void *world) { return b2World_GetSensorEvents(id_of(world)).beginCount; }
static void optimize_level(void *world) { b2World_RebuildStaticTree(id_of(world)); }

static size_t save(void *opened) {
    box2d_world *world = opened;
    world->image_size = b2World_Snapshot(world->id, world->image, world->image_capacity);
    if (world->image_size > world->image_capacity) {
        release(world->image, (size_t)world->image_capacity);
        world->image_capacity = world->image_size + world->image_size / 4;
        world->image = allocate((size_t)world->image_capacity, IMAGE_ALIGNMENT);
        world->image_size = b2World_Snapshot(world->id, world->image, world->image_capacity);
    }
    return (size_t)world->image_size;
}

static void restore(void *opened) {
    const box2d_world *world = opened;
    if (!b2World_Restore(world->id, world->image, world->image_size)) log_to_stderr("a snapshot was refused");
}

static uint64_t allocation_count(void *world) {
    (void)world;
    return atomic_load(&allocations);
}

const engine engine_box2d = {
    .name = "box2d",
    .is_peer = true,
    ENGINE_FUNCTIONS,
    .open = open_world,
    .optimize_level = optimize_level,
    .save = save,
    .restore = restore,
    .allocation_count = allocation_count,
};
