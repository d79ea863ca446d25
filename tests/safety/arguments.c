#include "tests/safety/arguments.h"

#include "physics/world.h"
#include "tests/safety/ensure.h"

#include <ctype.h>
#include <string.h>

typedef enum field_kind {
    NUMBER,  // a finite float
    SIZE,    // one that is not negative either
    PRECISE, // a finite double
    CHOICE,  // an enum or an index
    COUNT,   // an int32_t that is not negative
    BITS,    // flags
    ANY_INT, // these three cannot be wrong
    ANY_MASK,
    ANY_BOOL,
    OMISSION, // a bool that is wrong when true
    POINTER,  // set already, and not NULL
    DEF_SIZE,
    BODY,
    BODY_OR_NULL,
    ANY_BODY, // cannot be wrong
    SHAPE,
    SHAPE_OR_NULL,
    JOINT,
    FIELD,
    GEOMETRY,
    REGION, // a geometry that may be zeroed
} field_kind;

struct argument_field {
    const char *name;
    size_t offset;
    field_kind kind;
    uint32_t odds; // it leaves its default one time in this many
    float low, high;
};

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are paths to members
#define RANGE(path, kind, odds, low, high) {#path, offsetof(arguments, path), kind, odds, (float)(low), (float)(high)}
#define PLAIN(path, kind, odds) RANGE(path, kind, odds, 0, 0)
#define VECTOR(path, odds, most) RANGE(path.x, NUMBER, odds, -(most), most), RANGE(path.y, NUMBER, odds, -(most), most)
#define POSE(path) VECTOR(path.position, 1, 4), RANGE(path.angle, NUMBER, 2, -4, 4)
#define FILTER(path, odds) PLAIN(path.category, ANY_MASK, odds), PLAIN(path.mask, ANY_MASK, odds), \
    RANGE(path.group, ANY_INT, odds, -2, 2)
#define RUBBING(path, odds) RANGE(path.rolling_resistance, SIZE, odds, 0, 0.4), \
    RANGE(path.conveyor_speed, NUMBER, odds, -2, 2), RANGE(path.restitution_falloff, SIZE, odds, 0, 1), \
    RANGE(path.kick_speed, SIZE, odds, 0, 4), RANGE(path.kick_threshold, SIZE, odds, 0, 2)
#define SURFACE(path, odds) RUBBING(path, odds), VECTOR(path.one_way, odds, 1), RANGE(path.material, ANY_INT, 3, 0, 2)
#define LIMIT(path) PLAIN(path.enabled, ANY_BOOL, 2), RANGE(path.lower, NUMBER, 2, -1, 0), \
    RANGE(path.upper, NUMBER, 2, 0, 2)
#define MOTOR(path) PLAIN(path.enabled, ANY_BOOL, 2), RANGE(path.speed, NUMBER, 2, -4, 4), \
    RANGE(path.max_force, SIZE, 1, 0, 80)
#define SPRING(path) PLAIN(path.enabled, ANY_BOOL, 2), RANGE(path.hertz, SIZE, 1, 0, 8), \
    RANGE(path.damping_ratio, SIZE, 1, 0, 2), RANGE(path.target, NUMBER, 6, 0, 2)
#define DRIVE(path) VECTOR(path.velocity, 2, 2), RANGE(path.angular_velocity, NUMBER, 2, -2, 2), \
    RANGE(path.max_force, SIZE, 1, 0, 80), RANGE(path.max_torque, SIZE, 1, 0, 80)
#define JOINT_DEF(def) PLAIN(def.size, DEF_SIZE, 1), PLAIN(def.body_a, BODY_OR_NULL, 1), PLAIN(def.body_b, BODY, 1), \
    PLAIN(def.collide_connected, ANY_BOOL, 2), RANGE(def.break_force, SIZE, 5, 0, 80), \
    RANGE(def.break_torque, SIZE, 5, 0, 80)
#define AXIS_DEF(def) JOINT_DEF(def), LIMIT(def.limit), MOTOR(def.motor), SPRING(def.spring)
#define BULK_ITEM(i) PLAIN(bodies[i], BODY, 1), VECTOR(velocities[i].linear, 2, 8), \
    RANGE(velocities[i].angular, NUMBER, 2, -8, 8), VECTOR(forces[i].linear, 2, 40), \
    RANGE(forces[i].torque, NUMBER, 2, -8, 8), VECTOR(rays[i].origin, 1, 4), VECTOR(rays[i].delta, 1, 8)
// NOLINTEND(bugprone-macro-parentheses)

static const argument_field FIELDS[] = {
    PLAIN(world, POINTER, 1), PLAIN(snapshot, POINTER, 1),
    PLAIN(body, BODY, 1), PLAIN(shape, SHAPE, 1), PLAIN(other_shape, SHAPE, 1), PLAIN(joint, JOINT, 1),
    PLAIN(field, FIELD, 1),
    PLAIN(omit_first, OMISSION, 1), PLAIN(omit_second, OMISSION, 1),
    PLAIN(flag, ANY_BOOL, 1), RANGE(type, CHOICE, 1, 0, 2), RANGE(axis, CHOICE, 1, 0, 1), RANGE(tile, CHOICE, 1, 0, 5),
    RANGE(column, CHOICE, 1, 0, 5), RANGE(row, CHOICE, 1, 0, 4), RANGE(capacity, COUNT, 1, 1, BUFFER_ITEMS),
    RANGE(part, CHOICE, 2, 0, 9),
    RANGE(count, COUNT, 1, BULK, BULK), RANGE(total, COUNT, 1, 0, 200), RANGE(material, ANY_INT, 1, 0, 2),
    RANGE(other_material, ANY_INT, 1, 0, 2), RANGE(body_flags, BITS, 1, 0, 31), RANGE(shape_flags, BITS, 1, 0, 15),
    RANGE(dt, SIZE, 1, 0, 0.04), RANGE(number, NUMBER, 1, -2, 2), RANGE(amount, SIZE, 1, 0, 4),
    RANGE(share, SIZE, 1, 0, 1), RANGE(size, SIZE, 1, 0.1, 2), RANGE(other_size, SIZE, 1, 0.1, 0.2),
    RANGE(angle, NUMBER, 1, -4, 4), VECTOR(point, 1, 4), VECTOR(other_point, 1, 4), VECTOR(vector, 1, 40),
    VECTOR(direction, 1, 1), RANGE(precise.x, PRECISE, 1, -2, 2), RANGE(precise.y, PRECISE, 1, -2, 2),
    POSE(pose), POSE(other_pose), RANGE(box.min.x, NUMBER, 1, -4, 0), RANGE(box.min.y, NUMBER, 1, -4, 0),
    RANGE(box.max.x, NUMBER, 1, 0, 4), RANGE(box.max.y, NUMBER, 1, 0, 4), PLAIN(geometry, GEOMETRY, 1),
    FILTER(filter, 2), SURFACE(surface, 3), RANGE(mix.friction, SIZE, 1, 0, 1), RANGE(mix.restitution, SIZE, 2, 0, 1),
    RUBBING(mix, 3), LIMIT(limit), MOTOR(motor), SPRING(spring), DRIVE(drive),

    PLAIN(world_def.size, DEF_SIZE, 1), VECTOR(world_def.gravity, 4, 10), RANGE(world_def.length_unit, SIZE, 4, 0.03, 8),
    RANGE(world_def.thread_count, CHOICE, 1, 1, 1), RANGE(world_def.simd, CHOICE, 2, 0, 1),
    PLAIN(world_def.allow_sleep, ANY_BOOL, 4), RANGE(world_def.bounce_threshold, SIZE, 4, 0, 2),
    RANGE(world_def.fixed_step, SIZE, 4, 0.002, 0.05), RANGE(world_def.max_steps, COUNT, 4, 1, 8),

    PLAIN(body_def.size, DEF_SIZE, 1), RANGE(body_def.type, CHOICE, 2, 0, 2), VECTOR(body_def.position, 1, 4),
    RANGE(body_def.angle, NUMBER, 2, -4, 4), VECTOR(body_def.velocity, 4, 60),
    RANGE(body_def.angular_velocity, NUMBER, 4, -40, 40), RANGE(body_def.linear_damping, SIZE, 3, 0, 8),
    RANGE(body_def.angular_damping, SIZE, 3, 0, 8), RANGE(body_def.gravity_scale, NUMBER, 6, -2, 2),
    RANGE(body_def.flags, BITS, 3, 0, 31), PLAIN(body_def.enabled, ANY_BOOL, 8),

    PLAIN(shape_def.size, DEF_SIZE, 1), RANGE(shape_def.density, SIZE, 3, 0, 20),
    RANGE(shape_def.friction, SIZE, 3, 0, 2), RANGE(shape_def.restitution, SIZE, 3, 0, 1), FILTER(shape_def.filter, 12),
    PLAIN(shape_def.is_sensor, ANY_BOOL, 4), SURFACE(shape_def.surface, 12), RANGE(shape_def.flags, BITS, 2, 0, 15),

    PLAIN(field_def.size, DEF_SIZE, 1), PLAIN(field_def.region, REGION, 2), PLAIN(field_def.mask, ANY_MASK, 8),
    VECTOR(field_def.gravity, 4, 10), PLAIN(field_def.replaces_gravity, ANY_BOOL, 3),
    VECTOR(field_def.pull_center, 2, 4), RANGE(field_def.pull, NUMBER, 4, -8, 8),
    RANGE(field_def.pull_radius, SIZE, 2, 0.1, 2), PLAIN(field_def.steady_pull, ANY_BOOL, 2),
    VECTOR(field_def.flow, 4, 4), RANGE(field_def.drag, SIZE, 3, 0, 4), RANGE(field_def.angular_drag, SIZE, 3, 0, 4),
    RANGE(field_def.form_drag, SIZE, 3, 0, 2), RANGE(field_def.fluid_density, SIZE, 3, 0, 2),

    PLAIN(explosion_def.size, DEF_SIZE, 1), VECTOR(explosion_def.center, 1, 4),
    RANGE(explosion_def.radius, SIZE, 1, 0.1, 8), RANGE(explosion_def.impulse, NUMBER, 1, -20, 20),
    PLAIN(explosion_def.mask, ANY_MASK, 4), PLAIN(explosion_def.shields, ANY_MASK, 2),

    PLAIN(query.size, DEF_SIZE, 1), PLAIN(query.mask, ANY_MASK, 4), PLAIN(query.ignore_body, ANY_BODY, 4),
    PLAIN(query.include_sensors, ANY_BOOL, 1), PLAIN(query.skip_overlapping, ANY_BOOL, 2),
    RANGE(query.group, ANY_INT, 4, -2, 2), PLAIN(query.category, ANY_MASK, 4), PLAIN(query.only_shape, SHAPE_OR_NULL, 6),

    PLAIN(draw_def.size, DEF_SIZE, 1), RANGE(draw_def.layers, BITS, 1, 0, 127),
    RANGE(draw_def.step_fraction, SIZE, 2, 0, 1),

    PLAIN(character.size, DEF_SIZE, 1), PLAIN(character.geometry, GEOMETRY, 3),
    RANGE(character.position.x, PRECISE, 1, -4, 4), RANGE(character.position.y, PRECISE, 1, -4, 4),
    VECTOR(character.up, 6, 1), RANGE(character.max_slope, SIZE, 4, 0, 1.5), RANGE(character.step_height, SIZE, 4, 0, 1),
    RANGE(character.snap_distance, SIZE, 4, 0, 1), RANGE(character.push_force, SIZE, 2, 0, 80),
    RANGE(character.weight, SIZE, 2, 0, 80), PLAIN(character.body, BODY_OR_NULL, 6),
    PLAIN(character.drop_through, ANY_BOOL, 4), RANGE(character.group, ANY_INT, 6, -2, 2),
    PLAIN(character.mask, ANY_MASK, 8), PLAIN(character.category, ANY_MASK, 6),

    AXIS_DEF(hinge_def), VECTOR(hinge_def.anchor, 1, 4), RANGE(hinge_def.initial_angle, NUMBER, 4, -8, 8),
    AXIS_DEF(distance_def), VECTOR(distance_def.anchor_a, 1, 4), VECTOR(distance_def.anchor_b, 1, 4),
    AXIS_DEF(slider_def), VECTOR(slider_def.anchor, 1, 4), VECTOR(slider_def.axis, 2, 1),
    AXIS_DEF(wheel_def), VECTOR(wheel_def.anchor, 1, 4), VECTOR(wheel_def.axis, 2, 1),
    JOINT_DEF(weld_def), VECTOR(weld_def.anchor, 1, 4), SPRING(weld_def.linear_spring), SPRING(weld_def.angular_spring),
    JOINT_DEF(drive_def), VECTOR(drive_def.anchor, 1, 4), DRIVE(drive_def.drive), SPRING(drive_def.linear_spring),
    SPRING(drive_def.angular_spring),
    AXIS_DEF(gear_def), RANGE(gear_def.ratio, NUMBER, 1, -3, 3),
    JOINT_DEF(ratchet_def), RANGE(ratchet_def.pitch, SIZE, 2, 0, 1), PLAIN(ratchet_def.clockwise, ANY_BOOL, 1),
    MOTOR(ratchet_def.motor), SPRING(ratchet_def.spring),
    AXIS_DEF(pulley_def), VECTOR(pulley_def.anchor_a, 1, 4), VECTOR(pulley_def.anchor_b, 1, 4),
    VECTOR(pulley_def.pulley_a, 1, 4), VECTOR(pulley_def.pulley_b, 1, 4), RANGE(pulley_def.ratio, SIZE, 2, 0.2, 3),
    PLAIN(exclusion_def.size, DEF_SIZE, 1), PLAIN(exclusion_def.body_a, BODY, 1), PLAIN(exclusion_def.body_b, BODY, 1),

    BULK_ITEM(0), BULK_ITEM(1), BULK_ITEM(2),
    VECTOR(corners[0], 1, 4), VECTOR(corners[1], 1, 4), VECTOR(corners[2], 1, 4), VECTOR(corners[3], 1, 4),
    PLAIN(bitmap.pixels, POINTER, 1), RANGE(bitmap.width, COUNT, 1, 1, 4), RANGE(bitmap.height, COUNT, 1, 1, 4),
    RANGE(threshold, CHOICE, 1, 1, 255),
};
// clang-format on

static bool names(const char *text, const argument_field *field) {
    size_t length = strcspn(field->name, ".[");
    for (const char *use = strstr(text, "a->"); use; use = strstr(use + 1, "a->")) {
        const char *member = use + strlen("a->");
        if (strncmp(member, field->name, length) == 0 && !isalpha(member[length]) && member[length] != '_') return true;
    }
    return false;
}

field_list fields_named_in(const char *text) {
    field_list list = {0};
    for (const argument_field *field = FIELDS; field < FIELDS + COUNT_OF(FIELDS); field++) {
        if (!names(text, field)) continue;
        ENSURE(list.count < MOST_FIELDS);
        list.items[list.count++] = field;
    }
    return list;
}

const char *field_name(const argument_field *field) { return field->name; }

#define PUT(type, ...) memcpy((char *)a + field->offset, &(type){__VA_ARGS__}, sizeof(type))

static handle_kind handle_kind_of(field_kind kind) {
    if (kind == SHAPE || kind == SHAPE_OR_NULL) return HANDLE_SHAPE;
    return kind == JOINT ? HANDLE_JOINT : kind == FIELD ? HANDLE_FIELD : HANDLE_BODY;
}

static const store *records_of(const carom_world *world, handle_kind kind) {
    const world_state *state = &world->state;
    const store *const stores[] = {&state->bodies, &state->shapes, &state->joints, &state->fields};
    return stores[kind - HANDLE_BODY];
}

// One that is in use, or the null handle if none is.
static uint64_t choose_handle(const carom_world *world, handle_kind kind, choices *source) {
    const store *records = records_of(world, kind);
    uint32_t first = choose(source, 256);
    for (uint32_t i = 0; i < records->count; i++) {
        uint32_t index = (first + i) % records->count;
        if (slot_in_use(records, index)) return handle_id(kind, index, slot_generation(records, index));
    }
    return 0;
}

static void choose_field(arguments *a, const argument_field *field, choices *source) {
    switch (field->kind) {
    case NUMBER:
    case SIZE: PUT(float, choose_number(source, field->low, field->high)); break;
    case PRECISE: PUT(double, (double)choose_number(source, field->low, field->high)); break;
    case CHOICE:
    case COUNT:
    case BITS:
    case ANY_INT:
        PUT(int32_t, (int32_t)field->low + (int32_t)choose(source, (uint32_t)(field->high - field->low) + 1));
        break;
    case ANY_MASK: PUT(uint64_t, choose(source, 4)); break;
    case ANY_BOOL: PUT(bool, one_in(source, 2)); break;
    case OMISSION:
    case POINTER:
    case DEF_SIZE: break;
    case GEOMETRY:
    case REGION: {
        carom_geometry geometry = choose_geometry(source, &a->room);
        memcpy((char *)a + field->offset, &geometry, sizeof geometry);
        break;
    }
    default: PUT(uint64_t, a->world ? choose_handle(a->world, handle_kind_of(field->kind), source) : 0);
    }
}

void choose_arguments(arguments *a, host *game, const field_list *fields, choices *source) {
    static const uint8_t pixels[] = {255, 255, 255, 0, 255, 0, 255, 90, 200, 255, 0, 255, 0, 30, 255, 255};
    *a = (arguments){.world = game->world,
                     .game = game,
                     .snapshot = game->snapshot,
                     .filter = carom_shape_defaults().filter,
                     .world_def = hosted_world_def(game),
                     .body_def = carom_body_defaults(),
                     .shape_def = carom_shape_defaults(),
                     .field_def = carom_field_defaults(),
                     .explosion_def = carom_explosion_defaults(),
                     .query = carom_query_defaults(),
                     .draw_def = hosted_draw_def(game, source->left % 2),
                     .character = carom_character_defaults(),
                     .hinge_def = carom_hinge_defaults(),
                     .distance_def = carom_distance_defaults(),
                     .slider_def = carom_slider_defaults(),
                     .wheel_def = carom_wheel_defaults(),
                     .weld_def = carom_weld_defaults(),
                     .drive_def = carom_drive_defaults(),
                     .gear_def = carom_gear_defaults(),
                     .ratchet_def = carom_ratchet_defaults(),
                     .pulley_def = carom_pulley_defaults(),
                     .exclusion_def = carom_exclusion_defaults(),
                     .bitmap = {pixels, 4, 4, 1, 4}};
    for (uint32_t i = 0; i < fields->count; i++)
        if (one_in(source, fields->items[i]->odds)) choose_field(a, fields->items[i], source);
}

// Flaws

static const float BAD_NUMBERS[] = {NAN, INFINITY, -INFINITY, -1};
static const int32_t BAD_INTEGERS[] = {-1, INT32_MIN, 1000, INT32_MAX};
static const uint32_t BAD_SIZES[] = {0, 0xCDCDCDCD, 4096};
typedef enum handle_flaw { STALE, UNISSUED, FAR_OUT, OF_ANOTHER_KIND, ALL_BITS, NULL_HANDLE } handle_flaw;

uint32_t flaw_count(const argument_field *field) {
    switch (field->kind) {
    case NUMBER:
    case PRECISE: return COUNT_OF(BAD_NUMBERS) - 1;
    case SIZE: return COUNT_OF(BAD_NUMBERS);
    case CHOICE: return COUNT_OF(BAD_INTEGERS);
    case COUNT:
    case BITS: return 2;
    case OMISSION:
    case POINTER: return 1;
    case DEF_SIZE: return COUNT_OF(BAD_SIZES);
    case BODY_OR_NULL:
    case SHAPE_OR_NULL: return NULL_HANDLE;
    case BODY:
    case SHAPE:
    case JOINT:
    case FIELD: return NULL_HANDLE + 1;
    case GEOMETRY: return GEOMETRY_FLAWS;
    case REGION: return GEOMETRY_FLAWS - 1; // all but the first, which is zeroed
    default: return 0;
    }
}

// That of a record that has been destroyed, or failing that a made-up one.
static uint64_t stale_handle(const store *records, handle_kind kind) {
    for (uint32_t index = 0; index < records->count; index++) {
        uint32_t generation = slot_generation(records, index);
        if (generation >= 2) return handle_id(kind, index, generation - 1 - generation % 2);
    }
    return 1;
}

static uint64_t flawed_handle(const carom_world *world, handle_kind kind, handle_flaw flaw) {
    const store *records = records_of(world, kind);
    switch (flaw) {
    case STALE: return stale_handle(records, kind);
    case UNISSUED: return handle_id(kind, 0, (records->count ? slot_generation(records, 0) | 1 : 0) + 2);
    case FAR_OUT: return handle_id(kind, STORE_MOST_ITEMS - 1, 1);
    case OF_ANOTHER_KIND: return handle_id(kind == HANDLE_BODY ? HANDLE_SHAPE : HANDLE_BODY, 0, 1);
    case ALL_BITS: return UINT64_MAX;
    default: return 0;
    }
}

void spoil(arguments *a, const argument_field *field, uint32_t flaw) {
    switch (field->kind) {
    case NUMBER:
    case SIZE: PUT(float, BAD_NUMBERS[flaw]); break;
    case PRECISE: PUT(double, (double)BAD_NUMBERS[flaw]); break;
    case CHOICE:
    case COUNT:
    case BITS: PUT(int32_t, BAD_INTEGERS[flaw]); break;
    case OMISSION: PUT(bool, true); break;
    case POINTER: PUT(void *, NULL); break;
    case DEF_SIZE: PUT(uint32_t, BAD_SIZES[flaw]); break;
    case GEOMETRY:
    case REGION: {
        carom_geometry geometry = flawed_geometry(flaw + (field->kind == REGION), &a->room);
        memcpy((char *)a + field->offset, &geometry, sizeof geometry);
        break;
    }
    default: PUT(uint64_t, flawed_handle(a->world, handle_kind_of(field->kind), (handle_flaw)flaw));
    }
}
