// Calls over strided arrays. Those that change the world make two passes: one to check every item, and one to act.
// Items are copied in and out as bytes, since a stride may leave them unaligned.
#include "physics/bodies/bodies.h"
#include "physics/bodies/lists.h"
#include "physics/pairs/proxies.h"
#include "physics/queries/queries.h"
#include "physics/shapes/shape_traits.h"
#include "physics/shapes/shapes.h"
#include <carom/bulk.h>
#include <string.h>

typedef struct input {
    const void *first;
    size_t stride;
} input;

// NULL for an array that is left out.
static const void *item_of(input array, int32_t index) {
    return array.first ? (const char *)array.first + (size_t)index * array.stride : NULL;
}

static void read_item(void *item, size_t size, input array, int32_t index) {
    memcpy(item, (const char *)array.first + (size_t)index * array.stride, size);
}

static void write_item(void *first, size_t stride, int32_t index, const void *item, size_t size) {
    memcpy((char *)first + (size_t)index * stride, item, size);
}

static void check_input(api_call *call, const char *name, const void *first, int32_t count) {
    crm_check_choice(call, "count", count, 0, INT32_MAX);
    if (count > 0) crm_check_pointer(call, name, first);
}

static void check_output(api_call *call, const char *name, const void *first, size_t stride, size_t size,
                         int32_t count) {
    check_input(call, name, first, count);
    if (count > 1 && stride < size)
        crm_fail(call, CAROM_ERROR_ARGUMENT, "the stride of %s is %lu; it must be at least %lu", name,
                 (unsigned long)stride, (unsigned long)size);
}

static uint64_t id_at(input bodies, int32_t index) {
    carom_body body;
    read_item(&body, sizeof body, bodies, index);
    return body.id;
}

// For a handle that has been checked.
static uint32_t known_body(input bodies, int32_t index) {
    return (uint32_t)id_at(bodies, index) & (STORE_MOST_ITEMS - 1);
}

static void name_item(api_call *call, int32_t index) { call->item = (uint32_t)index + 1; }

static inline uint32_t check_body_at(api_call *call, input bodies, int32_t index) {
    uint32_t body = handle_index(&call->world->state.bodies, HANDLE_BODY, id_at(bodies, index));
    name_item(call, index);
    if (body == NO_INDEX) crm_fail_handle(call, "body", id_at(bodies, index));
    return body;
}

// Creation

typedef struct blueprints {
    input defs, geometries, shape_defs;
} blueprints;

static carom_body_def body_def_at(api_call *call, const blueprints *plans, int32_t index) {
    carom_body_def def = carom_body_defaults();
    name_item(call, index);
    crm_read_def(call, &def, sizeof def, item_of(plans->defs, index), "carom_body_defaults");
    return def;
}

// Returns how many of the bodies are not static.
static uint32_t check_blueprints(api_call *call, carom_world *world, const blueprints *plans, int32_t count) {
    uint32_t movers = 0;
    uint32_t types_seen = 0;
    for (int32_t i = 0; i < count && !call->status; i++) {
        carom_body_def def = body_def_at(call, plans, i);
        crm_check_body_def(call, &def);
        movers += def.type != CAROM_STATIC;
        if (call->status || !plans->geometries.first) continue;
        shape_traits traits;
        if (i == 0 || plans->shape_defs.stride) crm_read_shape_def(call, item_of(plans->shape_defs, i), &traits);
        if (!plans->geometries.stride && (types_seen >> def.type & 1)) continue;
        types_seen |= 1U << def.type;
        carom_geometry geometry;
        read_item(&geometry, sizeof geometry, plans->geometries, i);
        crm_check_geometry_for(call, world, def.type, &geometry);
    }
    return movers;
}

// Disabled, so that it disturbs nothing until all have been made. NO_INDEX if even the body could not be.
static uint32_t make_idle_body(api_call *call, carom_world *world, const blueprints *plans, int32_t index) {
    carom_body_def def = body_def_at(call, plans, index);
    def.enabled = false;
    uint32_t body = crm_make_body(world, &def);
    if (body == NO_INDEX) crm_fail_memory(call);
    if (body == NO_INDEX || !plans->geometries.first) return body;
    carom_geometry geometry;
    read_item(&geometry, sizeof geometry, plans->geometries, index);
    crm_make_shape(call, world, body, &geometry, item_of(plans->shape_defs, index));
    return body;
}

carom_status carom_bodies_create(carom_world *world, int32_t count, const carom_body_def *defs, size_t def_stride,
                                 const carom_geometry *geometries, size_t geometry_stride,
                                 const carom_shape_def *shape_defs, size_t shape_def_stride, carom_body *bodies,
                                 size_t body_stride) {
    IN_DEFAULT_MODE(carom_status, carom_bodies_create, world, count, defs, def_stride, geometries, geometry_stride,
                    shape_defs, shape_def_stride, bodies, body_stride);
    api_call call = CHANGE_CALL(world);
    check_output(&call, "bodies", bodies, body_stride, sizeof *bodies, count);
    blueprints plans = {{defs, def_stride}, {geometries, geometry_stride}, {shape_defs, shape_def_stride}};
    uint32_t movers = check_blueprints(&call, world, &plans, count);
    if (call.status) return call.status;
    if (!crm_reserve_movers(world, mover_count(world) + movers) ||
        (geometries && !crm_reserve_proxies(world, false, movers)))
        crm_fail_memory(&call);
    for (int32_t i = 0; i < count; i++) {
        uint32_t body = call.status ? NO_INDEX : make_idle_body(&call, world, &plans, i);
        carom_body handle = body == NO_INDEX ? (carom_body){0} : body_handle(world, body);
        write_item(bodies, body_stride, i, &handle, sizeof handle);
    }
    input made = {bodies, body_stride};
    for (int32_t i = 0; i < count && !call.status; i++)
        crm_set_enabled(world, known_body(made, i), body_def_at(&call, &plans, i).enabled);
    // Last first, so that the free lists are left in the order in which they were found.
    for (int32_t i = count - 1; i >= 0 && call.status; i--) {
        if (id_at(made, i)) carom_body_destroy(world, (carom_body){id_at(made, i)});
        write_item(bodies, body_stride, i, &(carom_body){0}, sizeof *bodies);
    }
    return call.status;
}

carom_status carom_bodies_set_enabled(carom_world *world, int32_t count, const carom_body *bodies, size_t body_stride,
                                      bool enabled) {
    IN_DEFAULT_MODE(carom_status, carom_bodies_set_enabled, world, count, bodies, body_stride, enabled);
    api_call call = CHANGE_CALL(world);
    check_input(&call, "bodies", bodies, count);
    input handles = {bodies, body_stride};
    for (int32_t i = 0; i < count && !call.status; i++) {
        uint32_t body = check_body_at(&call, handles, i);
        if (!enabled) crm_check_not_ground(&call, body);
    }
    for (int32_t i = 0; i < count && !call.status; i++) crm_set_enabled(world, known_body(handles, i), enabled);
    return call.status;
}

// Reading

// What a read gives: a pose or a velocity.
typedef struct reading {
    vec2 linear;
    float angular;
} reading;

_Static_assert(sizeof(reading) == sizeof(carom_pose) && sizeof(reading) == sizeof(carom_velocity), "they are copied");

static reading read_pose(const carom_world *world, uint32_t body) {
    body_pose pose = pose_of(world, body);
    carom_pose shown = public_pose(&pose);
    return (reading){shown.position, shown.angle};
}

static reading read_interpolated_pose(const carom_world *world, uint32_t body) {
    carom_pose shown = crm_interpolated_pose(world, body);
    return (reading){shown.position, shown.angle};
}

static reading read_velocity(const carom_world *world, uint32_t body) {
    body_row velocity = world->state.velocities.items[mover_row(world, body)];
    return (reading){velocity.linear, velocity.angular};
}

FORCE_INLINE carom_status read_each(api_call call, int32_t count, input bodies, const char *name, void *first,
                                    size_t stride, reading (*read)(const carom_world *world, uint32_t body)) {
    check_input(&call, "bodies", bodies.first, count);
    check_output(&call, name, first, stride, sizeof(reading), count);
    if (call.status) return call.status;
    for (int32_t i = 0; i < count; i++) {
        uint32_t body = check_body_at(&call, bodies, i);
        reading value = body == NO_INDEX ? (reading){{0, 0}, 0} : read(call.world, body);
        write_item(first, stride, i, &value, sizeof value);
    }
    return call.status;
}

carom_status carom_bodies_poses(const carom_world *world, int32_t count, const carom_body *bodies, size_t body_stride,
                                carom_pose *poses, size_t pose_stride) {
    IN_DEFAULT_MODE(carom_status, carom_bodies_poses, world, count, bodies, body_stride, poses, pose_stride);
    return read_each(READ_CALL(world), count, (input){bodies, body_stride}, "poses", poses, pose_stride, read_pose);
}

carom_status carom_bodies_interpolated_poses(const carom_world *world, int32_t count, const carom_body *bodies,
                                             size_t body_stride, carom_pose *poses, size_t pose_stride) {
    IN_DEFAULT_MODE(carom_status, carom_bodies_interpolated_poses, world, count, bodies, body_stride, poses,
                    pose_stride);
    return read_each(READ_CALL(world), count, (input){bodies, body_stride}, "poses", poses, pose_stride,
                     read_interpolated_pose);
}

carom_status carom_bodies_velocities(const carom_world *world, int32_t count, const carom_body *bodies,
                                     size_t body_stride, carom_velocity *velocities, size_t velocity_stride) {
    return read_each(READ_CALL(world), count, (input){bodies, body_stride}, "velocities", velocities, velocity_stride,
                     read_velocity);
}

// Writing

_Static_assert(sizeof(reading) == sizeof(carom_force), "it is copied");

// A velocity or a force.
static body_row row_at(input values, int32_t index) {
    reading value;
    read_item(&value, sizeof value, values, index);
    return (body_row){value.linear, value.angular, 0};
}

carom_status carom_bodies_set_velocities(carom_world *world, int32_t count, const carom_body *bodies,
                                         size_t body_stride, const carom_velocity *velocities, size_t velocity_stride) {
    IN_DEFAULT_MODE(carom_status, carom_bodies_set_velocities, world, count, bodies, body_stride, velocities,
                    velocity_stride);
    api_call call = CHANGE_CALL(world);
    check_input(&call, "bodies", bodies, count);
    check_input(&call, "velocities", velocities, count);
    input handles = {bodies, body_stride};
    input values = {velocities, velocity_stride};
    for (int32_t i = 0; i < count && !call.status; i++) {
        uint32_t body = check_body_at(&call, handles, i);
        body_row velocity = row_at(values, i);
        if (!call.status && velocity_in_range(world, velocity) && body_at(world, body)->type != CAROM_STATIC) continue;
        crm_check_vector(&call, "velocity", velocity.linear);
        crm_check_number(&call, "angular velocity", velocity.angular);
        crm_check_velocity(&call, body, velocity);
    }
    for (int32_t i = 0; i < count && !call.status; i++)
        crm_set_velocity(world, known_body(handles, i), row_at(values, i));
    return call.status;
}

carom_status carom_bodies_apply_forces(carom_world *world, int32_t count, const carom_body *bodies, size_t body_stride,
                                       const carom_force *forces, size_t force_stride) {
    IN_DEFAULT_MODE(carom_status, carom_bodies_apply_forces, world, count, bodies, body_stride, forces, force_stride);
    api_call call = CHANGE_CALL(world);
    check_input(&call, "bodies", bodies, count);
    check_input(&call, "forces", forces, count);
    input handles = {bodies, body_stride};
    input values = {forces, force_stride};
    for (int32_t i = 0; i < count && !call.status; i++) {
        check_body_at(&call, handles, i);
        body_row force = row_at(values, i);
        if (is_within(force.linear, MOST_MAGNITUDE) && fabsf(force.angular) <= MOST_MAGNITUDE) continue;
        crm_check_vector(&call, "force", force.linear);
        crm_check_number(&call, "torque", force.angular);
    }
    for (int32_t i = 0; i < count && !call.status; i++) {
        body_row force = row_at(values, i);
        crm_add_force(world, known_body(handles, i), force.linear, force.angular);
    }
    return call.status;
}

// Rays

// Casts `count` rays from `first` on, which fit a bundle. Returns how many hit.
static int32_t cast_bundle(api_call *call, input rays, int32_t first, int32_t count, const part_filter *filter,
                           carom_hit *hits, size_t hit_stride) {
    carom_ray valid[MOST_BUNDLED_RAYS];
    int32_t items[MOST_BUNDLED_RAYS];
    uint32_t valid_count = 0;
    for (int32_t i = first; i < first + count; i++) {
        carom_ray *ray = &valid[valid_count];
        read_item(ray, sizeof *ray, rays, i);
        name_item(call, i);
        if (check_ray(call, ray->origin, ray->delta))
            items[valid_count++] = i;
        else
            write_item(hits, hit_stride, i, &(carom_hit){0}, sizeof *hits);
    }
    carom_hit found[MOST_BUNDLED_RAYS];
    uint32_t total = crm_closest_ray_hits(call->world, valid, valid_count, filter, found);
    for (uint32_t i = 0; i < valid_count; i++) write_item(hits, hit_stride, items[i], &found[i], sizeof *hits);
    return (int32_t)total;
}

int32_t carom_world_cast_rays(const carom_world *world, int32_t count, const carom_ray *rays, size_t ray_stride,
                              const carom_query_filter *filter, carom_hit *hits, size_t hit_stride) {
    IN_DEFAULT_MODE(int32_t, carom_world_cast_rays, world, count, rays, ray_stride, filter, hits, hit_stride);
    api_call call = READ_CALL(world);
    check_input(&call, "rays", rays, count);
    check_output(&call, "hits", hits, hit_stride, sizeof *hits, count);
    part_filter checked = read_filter(&call, filter);
    if (call.status) return 0;
    int32_t total = 0;
    for (int32_t first = 0, length; first < count; first += length) {
        length = (int32_t)min_index((uint32_t)(count - first), MOST_BUNDLED_RAYS);
        total += cast_bundle(&call, (input){rays, ray_stride}, first, length, &checked, hits, hit_stride);
    }
    return total;
}
