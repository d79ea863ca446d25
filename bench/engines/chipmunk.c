// Chipmunk2D 7, with 10 iterations and a slop of 5 mm, once with its tree and once with its spatial hash.
#include "bench/engine.h"
#include "bench/memory.h"

#include <chipmunk/chipmunk.h>
#include <chipmunk/chipmunk_structs.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef BENCH_HAS_MALLINFO2
#include <malloc.h>
#endif

enum { ITERATIONS = 10, SENSOR_TYPE = 1 };
#define SLOP 0.005        // length units
#define TIME_TO_SLEEP 0.5 // seconds, as in the other engines

// Chipmunk leaves its objects to the caller. A body's shapes are linked through their user data, because a disabled
// body is out of the space and has none attached.
typedef struct body_slot {
    cpBody *body; // NULL while the slot is free
    cpShape *first_shape;
    size_t next_free;
} body_slot;

typedef struct chipmunk_world {
    cpSpace *space;
    body_slot *slots;
    size_t slot_count, slot_capacity;
    size_t first_free; // SIZE_MAX if there is none
    int32_t sensor_entries;
} chipmunk_world;

static cpVect to_chipmunk(carom_vec2 v) { return cpv((cpFloat)v.x, (cpFloat)v.y); }
static carom_vec2 from_chipmunk(cpVect v) { return (carom_vec2){(float)v.x, (float)v.y}; }
static cpSpace *space_of(void *world) { return ((chipmunk_world *)world)->space; }
static body_slot *slot_of(void *world, engine_body body) { return &((chipmunk_world *)world)->slots[body.id]; }
static cpBody *body_of(void *world, engine_body body) { return slot_of(world, body)->body; }

// A build with assertions announces itself on standard output when the first space is made. Catching that both tells
// which build this is and keeps the report clean.
static const char *listen_for_banner(void) {
    FILE *trap = tmpfile();
    if (!trap) return "assertions unknown";
    fflush(stdout);
    const int output = dup(STDOUT_FILENO);
    dup2(fileno(trap), STDOUT_FILENO);
    cpSpaceFree(cpSpaceNew());
    fflush(stdout);
    dup2(output, STDOUT_FILENO);
    close(output);
    const bool spoke = lseek(fileno(trap), 0, SEEK_END) > 0;
    fclose(trap);
    return spoke ? "assertions ON (slower than a release build)" : "assertions off";
}

static const char *describe_build(void) {
    static char text[128];
    if (text[0]) return text;
    snprintf(text, sizeof text, "%s, %s, %d iterations, one thread", cpVersionString, listen_for_banner(), ITERATIONS);
    return text;
}

static void *open_with_tree(const world_spec *spec) {
    describe_build();
    chipmunk_world *world = must_have(calloc(1, sizeof(chipmunk_world)));
    world->first_free = SIZE_MAX;
    world->space = cpSpaceNew();
    cpSpaceSetGravity(world->space, to_chipmunk(spec->gravity));
    cpSpaceSetIterations(world->space, ITERATIONS);
    cpSpaceSetCollisionSlop(world->space, SLOP * (cpFloat)spec->length_unit);
    if (spec->sleeping) {
        cpSpaceSetSleepTimeThreshold(world->space, TIME_TO_SLEEP);
        // By default this comes from gravity, and without gravity nothing would sleep.
        if (cpveql(cpSpaceGetGravity(world->space), cpvzero)) cpSpaceSetIdleSpeedThreshold(world->space, 10 * SLOP);
    }
    return world;
}

static void *open_with_hash(const world_spec *spec) {
    void *world = open_with_tree(spec);
    cpSpaceUseSpatialHash(space_of(world), (cpFloat)spec->hash.cell_size, spec->hash.cell_count);
    return world;
}

static void free_slot(body_slot *slot) {
    for (cpShape *shape = slot->first_shape; shape;) {
        cpShape *next = cpShapeGetUserData(shape);
        cpShapeFree(shape);
        shape = next;
    }
    cpBodyFree(slot->body);
    *slot = (body_slot){0};
}

static void link_constraint(cpBody *body, cpConstraint *constraint, void *list) {
    if (cpConstraintGetBodyB(constraint) != body) return;
    cpConstraint **first = list;
    cpConstraintSetUserData(constraint, *first);
    *first = constraint;
}

static size_t heap_in_use(void) {
#ifdef BENCH_HAS_MALLINFO2
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
#else
    return 0;
#endif
}

// Chipmunk has no allocator hook. Its pools never shrink, so what the C heap gets back here stands for the peak,
// with the heap's own headers included.
static size_t close_world(void *opened) {
    chipmunk_world *world = opened;
    const size_t held = heap_in_use();
    cpConstraint *constraint = NULL;
    for (size_t i = 0; i < world->slot_count; i++) {
        cpBody *body = world->slots[i].body;
        if (!body) continue;
        cpBodyActivate(body); // freeing the space leaks the contacts of some sleepers
        cpBodyEachConstraint(body, link_constraint, &constraint);
    }
    cpSpaceFree(world->space);
    while (constraint) {
        cpConstraint *next = cpConstraintGetUserData(constraint);
        cpConstraintFree(constraint);
        constraint = next;
    }
    for (size_t i = 0; i < world->slot_count; i++) free_slot(&world->slots[i]);
    const size_t left = heap_in_use();
    free(world->slots);
    free(world);
    return held > left ? held - left : 0;
}

static void step(void *opened, float dt) {
    chipmunk_world *world = opened;
    world->sensor_entries = 0;
    cpSpaceStep(world->space, (cpFloat)dt);
}

static size_t take_slot(chipmunk_world *world) {
    const size_t index = world->first_free;
    if (index != SIZE_MAX) {
        world->first_free = world->slots[index].next_free;
        return index;
    }
    world->slots = with_room(world->slots, &world->slot_capacity, world->slot_count + 1, sizeof(body_slot));
    return world->slot_count++;
}

static engine_body add_body(void *opened, const body_spec *spec) {
    chipmunk_world *world = opened;
    cpBody *body = cpBodyNew(0, 0);
    if (spec->kind == STATIC_BODY) cpBodySetType(body, CP_BODY_TYPE_STATIC);
    if (spec->kind == KINEMATIC_BODY) cpBodySetType(body, CP_BODY_TYPE_KINEMATIC);
    cpBodySetAngle(body, (cpFloat)spec->angle);
    cpBodySetPosition(body, to_chipmunk(spec->position));
    cpBodySetVelocity(body, to_chipmunk(spec->velocity));
    cpBodySetAngularVelocity(body, (cpFloat)spec->spin);
    const size_t index = take_slot(world);
    world->slots[index] = (body_slot){.body = cpSpaceAddBody(world->space, body)};
    return (engine_body){index};
}

static cpBool count_entry(cpArbiter *arbiter, cpSpace *space, void *world) {
    (void)arbiter;
    (void)space;
    ((chipmunk_world *)world)->sensor_entries++;
    return cpTrue;
}

static void attach(void *world, engine_body owner, cpShape *shape, const material *surface) {
    // Chipmunk multiplies the two shapes' values, so their square roots give the same pair as in the other engines.
    cpShapeSetFriction(shape, cpfsqrt((cpFloat)surface->friction));
    cpShapeSetElasticity(shape, cpfsqrt((cpFloat)surface->restitution));
    cpShapeSetFilter(shape, cpShapeFilterNew((cpGroup)surface->group, CP_ALL_CATEGORIES, CP_ALL_CATEGORIES));
    if (surface->is_sensor) {
        cpShapeSetSensor(shape, cpTrue);
        cpShapeSetCollisionType(shape, SENSOR_TYPE);
        cpCollisionHandler *handler = cpSpaceAddWildcardHandler(space_of(world), SENSOR_TYPE);
        handler->beginFunc = count_entry;
        handler->userData = world;
    }
    body_slot *slot = slot_of(world, owner);
    cpShapeSetUserData(shape, slot->first_shape);
    slot->first_shape = cpSpaceAddShape(space_of(world), shape);
    if (cpBodyGetType(slot->body) == CP_BODY_TYPE_DYNAMIC) cpShapeSetDensity(shape, (cpFloat)surface->density);
}

static cpShape *make_convex(cpBody *body, const form *shape) {
    const cpVect a = to_chipmunk(shape->a);
    const cpVect b = to_chipmunk(shape->b);
    if (shape->kind == CIRCLE_FORM) return cpCircleShapeNew(body, (cpFloat)shape->radius, a);
    if (shape->kind == CAPSULE_FORM) return cpSegmentShapeNew(body, a, b, (cpFloat)shape->radius);
    if (shape->kind == BOX_FORM) return cpBoxShapeNew2(body, cpBBNewForExtents(a, b.x / 2, b.y / 2), 0);
    cpVect corners[MAX_POLYGON_CORNERS];
    for (int32_t i = 0; i < shape->count; i++) corners[i] = to_chipmunk(shape->points[i]);
    return cpPolyShapeNewRaw(body, shape->count, corners, 0);
}

static cpVect loop_point(const form *loop, int32_t index) { return to_chipmunk(loop->points[index % loop->count]); }

static void add_shape(void *world, engine_body owner, const form *shape, const material *surface) {
    cpBody *body = body_of(world, owner);
    if (shape->kind != LOOP_FORM) {
        attach(world, owner, make_convex(body, shape), surface);
        return;
    }
    for (int32_t i = 0; i < shape->count; i++) {
        cpShape *edge = cpSegmentShapeNew(body, loop_point(shape, i + 1), loop_point(shape, i + 2), 0);
        cpSegmentShapeSetNeighbors(edge, loop_point(shape, i), loop_point(shape, i + 3));
        attach(world, owner, edge, surface);
    }
}

static void set_motor(void *world, engine_joint hinge, float speed, float max_torque) {
    (void)world;
    cpSimpleMotorSetRate(hinge.pointer, (cpFloat)-speed); // its rate is that of `a` relative to `b`
    cpConstraintSetMaxForce(hinge.pointer, (cpFloat)max_torque);
}

// A hinge is up to three constraints, and its handle is the motor's. The limit comes last so that it has the last word.
static engine_joint add_hinge(void *world, const hinge_spec *spec) {
    cpSpace *space = space_of(world);
    cpBody *a = body_of(world, spec->a);
    cpBody *b = body_of(world, spec->b);
    engine_joint motor = {.pointer = NULL};
    if (spec->max_torque > 0) {
        motor.pointer = cpSpaceAddConstraint(space, cpSimpleMotorNew(a, b, 0));
        set_motor(world, motor, spec->speed, spec->max_torque);
    }
    cpConstraintSetCollideBodies(cpSpaceAddConstraint(space, cpPivotJointNew(a, b, to_chipmunk(spec->anchor))),
                                 cpFalse);
    if (spec->lower < spec->upper) {
        const cpFloat rest = cpBodyGetAngle(b) - cpBodyGetAngle(a);
        cpSpaceAddConstraint(space,
                             cpRotaryLimitJointNew(a, b, rest + (cpFloat)spec->lower, rest + (cpFloat)spec->upper));
    }
    return motor;
}

static void set_enabled(void *world, engine_body body, bool enabled) {
    cpSpace *space = space_of(world);
    const body_slot *slot = slot_of(world, body);
    if ((cpBodyGetSpace(slot->body) != NULL) == enabled) return;
    if (enabled) cpSpaceAddBody(space, slot->body);
    for (cpShape *shape = slot->first_shape; shape; shape = cpShapeGetUserData(shape)) {
        if (enabled) {
            cpSpaceAddShape(space, shape);
        } else {
            cpSpaceRemoveShape(space, shape);
        }
    }
    if (!enabled) cpSpaceRemoveBody(space, slot->body);
}

static void remove_constraint(cpBody *body, cpConstraint *constraint, void *space) {
    (void)body;
    cpSpaceRemoveConstraint(space, constraint);
    cpConstraintFree(constraint);
}

static void remove_body(void *opened, engine_body body) {
    chipmunk_world *world = opened;
    body_slot *slot = slot_of(world, body);
    cpBodyEachConstraint(slot->body, remove_constraint, world->space);
    set_enabled(world, body, false);
    free_slot(slot);
    slot->next_free = world->first_free;
    world->first_free = (size_t)body.id;
}

static void set_position(void *world, engine_body body, carom_vec2 position) {
    cpBodySetPosition(body_of(world, body), to_chipmunk(position));
}

static void set_velocity(void *world, engine_body body, carom_vec2 velocity) {
    cpBodySetVelocity(body_of(world, body), to_chipmunk(velocity));
}

static carom_vec2 position(void *world, engine_body body) {
    return from_chipmunk(cpBodyGetPosition(body_of(world, body)));
}

static body_state inspect(void *world, engine_body handle) {
    const cpBody *body = body_of(world, handle);
    return (body_state){.position = position(world, handle),
                        .angle = (float)cpvtoangle(cpBodyGetRotation(body)),
                        .velocity = from_chipmunk(cpBodyGetVelocity(body)),
                        .spin = (float)cpBodyGetAngularVelocity(body),
                        .mass = (float)cpBodyGetMass(body),
                        .inertia = (float)cpBodyGetMoment(body),
                        .is_awake = !cpBodyIsSleeping(body)};
}

static int32_t cast_rays(void *world, const carom_ray *rays, int32_t count) {
    int32_t hits = 0;
    for (int32_t i = 0; i < count; i++) {
        const cpVect start = to_chipmunk(rays[i].origin);
        const cpVect end = cpvadd(start, to_chipmunk(rays[i].delta));
        cpSegmentQueryInfo hit;
        hits += cpSpaceSegmentQueryFirst(space_of(world), start, end, 0, CP_SHAPE_FILTER_ALL, &hit) != NULL;
    }
    return hits;
}

static int32_t sensor_entries(void *world) { return ((chipmunk_world *)world)->sensor_entries; }

// Shapes added row by row leave the tree lopsided.
static void balance_static_tree(void *world) { cpBBTreeOptimize(space_of(world)->staticShapes); }

const engine engine_chipmunk_tree = {.name = "chipmunk-tree",
                                     .is_peer = true,
                                     ENGINE_FUNCTIONS,
                                     .open = open_with_tree,
                                     .optimize_level = balance_static_tree};

const engine engine_chipmunk_hash = {
    .name = "chipmunk-hash", .is_peer = true, ENGINE_FUNCTIONS, .open = open_with_hash};
