// The world, and how to reach its records. Reading one gives a const pointer; writing goes through an `edit_`
// function, which tells snapshots that its page has changed.
#pragma once
#include "base/handle.h"
#include "base/pool.h"
#include "physics/state.h"
#include "physics/tolerances.h"
#include <carom/world.h>

typedef enum handle_kind { HANDLE_BODY = 1, HANDLE_SHAPE, HANDLE_JOINT, HANDLE_FIELD } handle_kind;

typedef enum step_phase {
    PHASE_CONTACTS,
    PHASE_ISLANDS,
    PHASE_SOLVE,
    PHASE_PAIRS,
    PHASE_IMPACTS,
    PHASE_EVENTS,
    PHASE_SLEEP,
    PHASE_COUNT
} step_phase;

typedef struct step_scratch step_scratch;
typedef struct world_family world_family;

enum { GROUND_BODY = 0, MISTAKE_COUNTERS = 128 };

struct carom_world {
    world_state state;

    // None of the rest can affect a result but through the definition.
    carom_world_def def;
    world_scale scale;
    instruction_set isa, isa_for_few; // the second is for work that would leave much of a wider vector empty
    heap memory;
    task_pool *pool;
    step_scratch *scratch;
    world_family *family;
    shared_counter *mistakes; // MISTAKE_COUNTERS of them; a pointer, since calls on a const world report errors too
    shared_counter *refusals; // of calls from a callback, that are being reported
    shared_counter *drawings; // under way, each of which may be in a callback
    index_array waking;       // bodies for crm_wake_pending, with room for every mover if any may sleep
    bool busy;                // within a step, and so within a callback
    double phase_seconds[PHASE_COUNT], parallel_seconds[PHASE_COUNT];
};

static inline const body_record *body_at(const carom_world *world, uint32_t body) {
    return (const body_record *)world->state.bodies.items + body;
}
static inline const static_body *static_at(const carom_world *world, uint32_t row) {
    return (const static_body *)world->state.statics.items + row;
}
static inline const shape_record *shape_at(const carom_world *world, uint32_t shape) {
    return (const shape_record *)world->state.shapes.items + shape;
}
static inline const part *part_at(const carom_world *world, uint32_t index) {
    return (const part *)world->state.parts.items + index;
}
static inline const joint_record *joint_at(const carom_world *world, uint32_t joint) {
    return (const joint_record *)world->state.joints.items + joint;
}
static inline const body_settings *settings_at(const carom_world *world, uint32_t settings) {
    return intern_value(&world->state.settings, settings, sizeof(body_settings));
}
static inline const shape_traits *traits_at(const carom_world *world, uint32_t traits) {
    return intern_value(&world->state.traits, traits, sizeof(shape_traits));
}

static inline bool part_is_sensor(const carom_world *world, const part *subject) {
    return traits_at(world, subject->traits)->flags & SHAPE_SENSOR;
}

static inline bool is_one_way(const shape_traits *traits) { return !same_vec2(traits->surface.one_way, (vec2){0, 0}); }

static inline bool part_is_one_way(const carom_world *world, const part *subject) {
    return is_one_way(traits_at(world, subject->traits));
}

static inline bool body_has_joint(const carom_world *world, uint32_t body) {
    return body_at(world, body)->first_joint != NO_INDEX;
}

static inline body_record *edit_body(carom_world *world, uint32_t body) {
    return store_edit(&world->state.bodies, body);
}
static inline static_body *edit_static(carom_world *world, uint32_t row) {
    return store_edit(&world->state.statics, row);
}
static inline shape_record *edit_shape(carom_world *world, uint32_t shape) {
    return store_edit(&world->state.shapes, shape);
}
static inline part *edit_part(carom_world *world, uint32_t index) { return store_edit(&world->state.parts, index); }
static inline joint_record *edit_joint(carom_world *world, uint32_t joint) {
    return store_edit(&world->state.joints, joint);
}

static inline carom_body body_handle(const carom_world *world, uint32_t body) {
    return (carom_body){handle_id(HANDLE_BODY, body, body_at(world, body)->generation)};
}
static inline carom_shape shape_handle(const carom_world *world, uint32_t shape) {
    return (carom_shape){handle_id(HANDLE_SHAPE, shape, shape_at(world, shape)->generation)};
}
static inline carom_joint joint_handle(const carom_world *world, uint32_t joint) {
    return (carom_joint){handle_id(HANDLE_JOINT, joint, joint_at(world, joint)->generation)};
}

// A range of rows.
typedef struct row_range {
    uint32_t begin, end;
} row_range;

static inline row_range rows_of(const carom_world *world, mover_list first, mover_list last) {
    return (row_range){world->state.tally.list_starts[first], world->state.tally.list_starts[last + 1]};
}
static inline row_range awake_rows(const carom_world *world) {
    return rows_of(world, LIST_KINEMATIC_AWAKE, LIST_DYNAMIC_AWAKE);
}
static inline uint32_t row_count(row_range range) { return range.end - range.begin; }
static inline bool range_has(row_range range, uint32_t row) { return row - range.begin < row_count(range); }
static inline bool row_is_awake(const carom_world *world, uint32_t row) { return range_has(awake_rows(world), row); }
// True only of an enabled body.
static inline bool row_is_dynamic(const carom_world *world, uint32_t row) {
    return range_has(rows_of(world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_ASLEEP), row);
}
static inline bool row_is_sleeper(const carom_world *world, uint32_t row) {
    return range_has(rows_of(world, LIST_DYNAMIC_ASLEEP, LIST_DYNAMIC_ASLEEP), row);
}
// A body's row among the movers, which for a static one is STILL_ROW.
static inline uint32_t mover_row(const carom_world *world, uint32_t body) {
    const body_record *record = body_at(world, body);
    return record->type == CAROM_STATIC ? STILL_ROW : record->row;
}

static inline uint32_t body_in_row(const carom_world *world, uint32_t row) {
    return world->state.details.items[row].body;
}

// Whether one side of a pair is static.
static inline bool is_with_level(const part_pair *pair) { return pair->row_a == STILL_ROW || pair->row_b == STILL_ROW; }

// The row whose centre stands for each side of a pair. A static side borrows the other's, which keeps anchors short.
static inline uint32_t center_row_a(const part_pair *pair) {
    return pair->row_a != STILL_ROW ? pair->row_a : pair->row_b;
}
static inline uint32_t center_row_b(const part_pair *pair) {
    return pair->row_b != STILL_ROW ? pair->row_b : pair->row_a;
}

// The pose of a body of any type.
static inline body_pose pose_of(const carom_world *world, uint32_t body) {
    const body_record *record = body_at(world, body);
    if (record->type != CAROM_STATIC) return world->state.poses.items[record->row];
    const static_body *fixed = static_at(world, record->row);
    return (body_pose){fixed->position, fixed->angle, fixed->rotation, {0, 0}};
}

// A point of a body's frame, in world space.
static inline dvec2 pose_point(const body_pose *pose, vec2 local) {
    double x = (double)local.x - (double)pose->local_center.x;
    double y = (double)local.y - (double)pose->local_center.y;
    double c = pose->rotation.c;
    double s = pose->rotation.s;
    return (dvec2){pose->center.x + (c * x - s * y), pose->center.y + (s * x + c * y)};
}

// Gives a pose another centre of mass, and leaves its frame where it is.
static inline void move_center(body_pose *pose, vec2 local_center) {
    pose->center = pose_point(pose, local_center);
    pose->local_center = local_center;
}

// The velocity of the point at `arm` from the centre of mass.
static inline vec2 velocity_at(body_row velocity, vec2 arm) {
    return add_scaled(velocity.linear, turn_left(arm), velocity.angular);
}

// Walks the index of each part of a body, empty tiles included. A `break` leaves only the current shape.
#define FOR_EACH_PART(world, body, index)                                                                              \
    for (uint32_t shape_ = body_at(world, body)->first_shape; shape_ != NO_INDEX;                                      \
         shape_ = shape_at(world, shape_)->next)                                                                       \
        for (uint32_t(index) = shape_at(world, shape_)->first_part,                                                    \
            end_ = (index) + shape_at(world, shape_)->part_count;                                                      \
             (index) < end_; (index)++)
