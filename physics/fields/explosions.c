// Explosions: one impulse for each shape in reach.
#include "physics/bodies/bodies.h"
#include "physics/fields/fields.h"
#include "physics/queries/queries.h"
#include "physics/queries/shape_sieve.h"
#include <carom/field.h>

static const carom_explosion_def default_explosion = {
    .size = sizeof(carom_explosion_def), .radius = 1, .impulse = 1, .mask = UINT64_MAX};

void carom_explosion_def_init(carom_explosion_def *def, size_t size) {
    crm_write_def(def, size, &default_explosion, sizeof default_explosion);
}

typedef struct blast {
    carom_world *world;
    api_call *call;
    carom_explosion_def def;
    probe center;
    shape_sieve sieve;
} blast;

static bool is_in_reach(const carom_world *world, const part *subject, const void *context) {
    const blast *source = context;
    probe_result nearest;
    return part_feels(world, subject, source->def.mask) &&
           crm_probe_distance(world, &source->center, subject, source->def.radius, &nearest);
}

static probe_result nearest_point_of(const blast *source, const shape_record *shape) {
    probe_result nearest = {.distance = source->def.radius};
    for (uint32_t i = shape->first_part; i < shape->first_part + shape->part_count; i++) {
        probe_result result;
        if (crm_probe_distance(source->world, &source->center, part_at(source->world, i), nearest.distance, &result))
            nearest = result;
    }
    return nearest;
}

// As seen from the blast, and no farther to either side of its nearest point than the blast reaches at that distance.
static float width_across(const blast *source, const shape_record *shape, const body_pose *pose, vec2 direction,
                          const probe_result *nearest) {
    shadow cast = NO_SHADOW;
    for (uint32_t i = 0; i < shape->part_count; i++)
        add_shadow(source->world, part_at(source->world, shape->first_part + i), pose, direction, &cast);
    const float middle = cross(direction, difference(nearest->point, pose->center));
    const float reach = sqrtf(max_float(square(source->def.radius) - square(max_float(nearest->distance, 0)), 0));
    return max_float(min_float(cast.high, middle + reach) - max_float(cast.low, middle - reach), 0);
}

// A blast on a shield's own surface, as of a rocket against a wall, still reaches what is in front of it. It also
// reaches what rests on that surface, though the line there grazes it: so a shield must stop a ray on each side.
static bool is_sheltered(const blast *source, uint32_t body, vec2 direction, float distance) {
    const world_scale *sizes = &source->world->scale;
    if (!source->def.shields || distance <= 2 * sizes->near) return false;
    part_filter filter = solid_filter(source->def.shields, body);
    vec2 start = add_scaled(source->def.center, direction, sizes->near);
    vec2 way = scale(direction, distance - 2 * sizes->near);
    vec2 aside = scale(turn_left(direction), sizes->slop);
    return crm_closest_ray_hit(source->world, add(start, aside), way, &filter, NULL) &&
           crm_closest_ray_hit(source->world, sub(start, aside), way, &filter, NULL);
}

// The point of a hit is as often just under a surface as just over it, and either is on it. But a face of one part may
// lie against another, deep in the shape.
static bool is_inside(const blast *source, uint32_t shape, const probe_result *nearest) {
    const world_scale *sizes = &source->world->scale;
    if (nearest->distance > sizes->touch) return false;
    probe beyond = point_probe(displace(nearest->point, scale(nearest->normal, sizes->slop)));
    return nearest->distance < -sizes->near || crm_probe_overlaps_shape(source->world, &beyond, shape);
}

// What a blast would do to a shape.
typedef struct blow {
    vec2 direction;
    float distance;
    body_row velocity; // of its body, afterwards
} blow;

// False if the part is not one to push, or its shape has been dealt with.
static bool find_blow(blast *source, const part *subject, blow *found) {
    const carom_world *world = source->world;
    if (!row_is_dynamic(world, subject->row) || !sieve_wants(&source->sieve, world, subject->shape) ||
        !is_in_reach(world, subject, source))
        return false;
    sieve_add(&source->sieve, world, subject->shape);
    const shape_record *shape = shape_at(world, subject->shape);
    body_pose pose = pose_of(world, subject->body);
    probe_result nearest = nearest_point_of(source, shape);
    vec2 direction = negate(nearest.normal);
    if (is_inside(source, subject->shape, &nearest)) {
        direction = normalize_or(difference(pose.center, source->center.origin), (vec2){0, 0});
        nearest = (probe_result){.point = pose.center};
    }
    if (same_vec2(direction, (vec2){0, 0})) return false;
    float strength = source->def.impulse * (1 - max_float(nearest.distance, 0) / source->def.radius);
    *found = (blow){direction, nearest.distance, world->state.velocities.items[subject->row]};
    apply_impulse(&found->velocity, world->state.inverse_masses.items[subject->row],
                  scale(direction, strength * width_across(source, shape, &pose, direction, &nearest)),
                  difference(nearest.point, pose.center));
    return true;
}

static bool check_shape(void *context, uint32_t index) {
    blast *source = context;
    const part *subject = part_at(source->world, index);
    blow found;
    if (find_blow(source, subject, &found) && !velocity_in_range(source->world, found.velocity) &&
        !is_sheltered(source, subject->body, found.direction, found.distance))
        crm_check_speed(source->call, found.velocity);
    return !source->call->status;
}

static bool push_shape(void *context, uint32_t index) {
    blast *source = context;
    const part *subject = part_at(source->world, index);
    blow found;
    if (find_blow(source, subject, &found) && !is_sheltered(source, subject->body, found.direction, found.distance))
        source->world->state.velocities.items[subject->row] = found.velocity;
    return true;
}

static void visit_shapes(blast *source, aabb box, bool (*visit)(void *context, uint32_t index)) {
    open_sieve(&source->sieve, false);
    do {
        crm_grid_query(&source->world->state.grid, box, visit, source);
        crm_hash_query(&source->world->state.sleeper_hash, box, visit, source);
    } while (next_sieve_pass(&source->sieve));
}

carom_status carom_world_explode(carom_world *world, const carom_explosion_def *def) {
    IN_DEFAULT_MODE(carom_status, carom_world_explode, world, def);
    api_call call = CHANGE_CALL(world);
    blast source = {.world = world, .call = &call, .def = default_explosion};
    crm_read_def(&call, &source.def, sizeof source.def, def, "carom_explosion_defaults");
    crm_check_point(&call, "center", widen(source.def.center));
    crm_check_positive(&call, "radius", source.def.radius);
    crm_check_between(&call, "radius", source.def.radius, 0, MOST_LENGTH);
    crm_check_number(&call, "impulse", source.def.impulse);
    if (call.status || source.def.impulse == 0) return call.status;
    source.center = point_probe(widen(source.def.center));
    aabb box = probe_box(&source.center, source.def.radius);
    visit_shapes(&source, box, check_shape);
    if (call.status) return call.status;
    crm_wake_parts(world, box, is_in_reach, &source);
    visit_shapes(&source, box, push_shape);
    return CAROM_OK;
}
