// What the bench asks of a physics engine. Scenes and cases are written once against this, and each adapter in
// engines/ answers it the way a game on that engine would.
#pragma once
#include <carom/bulk.h>
#include <carom/world.h>

typedef struct engine_body {
    uint64_t id;
} engine_body;

typedef union engine_joint {
    uint64_t id;
    void *pointer;
} engine_joint;

// The two numbers that Chipmunk's spatial hash needs to be told.
typedef struct hash_tuning {
    float cell_size;
    int32_t cell_count;
} hash_tuning;

enum { MAX_THREADS = 32 }; // as many as Box2D takes

typedef struct world_spec {
    carom_vec2 gravity;
    float length_unit;
    bool sleeping;
    double (*profile_clock)(void); // in seconds; NULL unless phases are wanted
    int32_t thread_count;
    hash_tuning hash;
} world_spec;

typedef enum body_kind { DYNAMIC_BODY = 0, KINEMATIC_BODY, STATIC_BODY } body_kind;

typedef struct body_spec {
    body_kind kind;
    carom_vec2 position;
    float angle;
    carom_vec2 velocity;
    float spin;
    bool is_bullet;  // a hint for engines that must be told which bodies to sweep against moving ones
    bool spins_fast; // a hint for engines that cap spin
} body_spec;

typedef enum form_kind { CIRCLE_FORM, CAPSULE_FORM, BOX_FORM, POLYGON_FORM, LOOP_FORM } form_kind;

enum { MAX_POLYGON_CORNERS = 8 };

typedef struct form {
    form_kind kind;
    carom_vec2 a;             // the centre of a circle or box; one end of a capsule
    carom_vec2 b;             // the full size of a box; the other end of a capsule
    float radius;             // a capsule of radius 0 is a segment
    const carom_vec2 *points; // a convex polygon runs anticlockwise; a loop runs clockwise and holds bodies in
    int32_t count;
} form;

// Engines mix restitution in different ways, so shapes that meet must have the same one.
typedef struct material {
    float density, friction, restitution;
    int32_t group; // shapes that share a group above 0 do not collide
    bool is_sensor;
} material;

// Angles are those of `b` relative to `a`, from the pose at creation. The two bodies do not collide.
typedef struct hinge_spec {
    engine_body a, b;
    carom_vec2 anchor;
    float lower, upper; // no limit if they are equal
    float speed;
    float max_torque; // no motor if it is 0
} hinge_spec;

typedef struct body_state {
    carom_vec2 position;
    float angle;
    carom_vec2 velocity;
    float spin;
    float mass, inertia;
    bool is_awake;
} body_state;

typedef struct engine {
    const char *name;
    bool is_peer;
    const char *(*describe_build)(void);

    void *(*open)(const world_spec *spec);
    // Returns the most bytes that the world held, or 0 if that cannot be measured.
    size_t (*close)(void *world);
    void (*step)(void *world, float dt);

    engine_body (*add_body)(void *world, const body_spec *spec);
    void (*add_shape)(void *world, engine_body body, const form *shape, const material *surface);
    engine_joint (*add_hinge)(void *world, const hinge_spec *spec);
    void (*remove_body)(void *world, engine_body body);

    void (*set_enabled)(void *world, engine_body body, bool enabled);
    void (*set_position)(void *world, engine_body body, carom_vec2 position);
    void (*set_velocity)(void *world, engine_body body, carom_vec2 velocity);
    void (*set_motor)(void *world, engine_joint hinge, float speed, float max_torque);

    carom_vec2 (*position)(void *world, engine_body body);
    body_state (*inspect)(void *world, engine_body body);
    // Finds each ray's closest hit, and returns how many rays had one.
    int32_t (*cast_rays)(void *world, const carom_ray *rays, int32_t count);
    // How many shapes entered a sensor in the last step.
    int32_t (*sensor_entries)(void *world);

    // The rest are NULL where an engine has no such thing.
    void (*optimize_level)(void *world); // what a game would call once its level is loaded
    size_t (*save)(void *world);         // returns the size of the snapshot
    void (*restore)(void *world);
    uint64_t (*allocation_count)(void *world);
    int32_t (*phases)(void *world, carom_phase *times, int32_t capacity); // of the last step
} engine;

// Every adapter gives the functions that all engines have these names.
#define ENGINE_FUNCTIONS                                                                                               \
    .describe_build = describe_build, .close = close_world, .step = step, .add_body = add_body,                        \
    .add_shape = add_shape, .add_hinge = add_hinge, .remove_body = remove_body, .set_enabled = set_enabled,            \
    .set_position = set_position, .set_velocity = set_velocity, .set_motor = set_motor, .position = position,          \
    .inspect = inspect, .cast_rays = cast_rays, .sensor_entries = sensor_entries

extern const engine engine_carom;
extern const engine engine_box2d;
extern const engine engine_chipmunk_tree;
extern const engine engine_chipmunk_hash;

// The Carom world inside what engine_carom opened.
carom_world *unwrap_carom_world(void *world);
