#include "tests/safety/calls.h"

#include "base/compiler.h"

#include <string.h>

// These wrap the calls that hand out or take back memory, or that return nothing.

static bool discard_world(carom_world *world) {
    carom_world_destroy(world);
    return world;
}

static bool discard_snapshot(carom_snapshot *snapshot) {
    carom_snapshot_destroy(snapshot);
    return snapshot;
}

// Without arithmetic, since it runs in the host's floating-point mode.
static bool is_zero(float value) { return memcmp(&value, &(float){0}, sizeof value) == 0; }

// Three like bodies, set apart.
static carom_status create_row(carom_world *world, int32_t count, carom_body_def def, const carom_geometry *geometry,
                               const carom_shape_def *shape_def, carom_body *bodies) {
    carom_body_def defs[BULK] = {def, def, def};
    defs[1].position.x = -def.position.y;
    defs[2].position.y = def.position.x;
    return carom_bodies_create(world, count, defs, sizeof def, geometry, 0, shape_def, 0, bodies, sizeof *bodies);
}

// A character needs a few moves before it stands on anything.
static carom_status walk(carom_world *world, carom_character *character, carom_vec2 motion, float dt) {
    carom_status status = carom_character_move(world, character, motion, dt);
    bool alone = character && !character->body.id && is_zero(character->push_force) && is_zero(character->weight);
    for (int i = 0; i < 3 && alone && !status; i++) status = carom_character_move(world, character, motion, dt);
    return status;
}

// clang-format off
#define W a->world
#define B a->world, a->body
#define S a->world, a->shape
#define J a->world, a->joint
#define AXIS (carom_axis)a->axis
#define FIRST(pointer) (a->omit_first ? NULL : (pointer))
#define SECOND(pointer) (a->omit_second ? NULL : (pointer))
#define BUFFER(member) FIRST(a->out.member), a->capacity
#define BODIES a->count, FIRST(a->bodies), sizeof(carom_body)

// A row is a role, a weight, a name and an expression. With CALL, the name begins the expression.
#define CALL(X, role, weight, name, ...) X(role, weight, name, name __VA_ARGS__)
#define GEOMETRY(X, name, ...) X(CREATES, 1, name, carom_shape_create(B, name(__VA_ARGS__), NULL).id)
#define JOINT(X, kind) CALL(X, CREATES, 3, carom_##kind##_create, (W, FIRST(&a->kind##_def)).id)
#define DEF_INIT(X, kind, type) X(ANSWERS, 0, carom_##kind##_def_init, \
    (carom_##kind##_def_init(FIRST((type *)&a->out), sizeof(type)), (uint32_t)a->out.steps))

#define WORLD_SAMPLES(X) \
    CALL(X, ANSWERS, 0, carom_version, ()) \
    CALL(X, ANSWERS, 0, carom_simd_supported, ((carom_simd)a->axis)) \
    X(READS, 0, carom_world_create, discard_world(carom_world_create(&a->world_def))) \
    X(COPIES, 1, carom_world_clone, discard_world(carom_world_clone(W))) \
    X(READS, 0, carom_snapshot_create, discard_snapshot(carom_snapshot_create(W))) \
    CALL(X, ANSWERS, 0, carom_snapshot_size, (a->snapshot)) \
    CALL(X, COPIES, 0, carom_world_save, (W, a->snapshot) == CAROM_OK) \
    CALL(X, CHANGES, 0, carom_world_restore, (W, a->snapshot)) \
    CALL(X, CHANGES, 1, carom_world_reserve, (W, a->total, a->total, a->capacity, a->count)) \
    CALL(X, CHANGES, 120, carom_world_step, (W, a->dt)) \
    CALL(X, CHANGES, 20, carom_world_advance, (W, a->share, &a->out.steps)) \
    CALL(X, READS, 1, carom_world_step_fraction, (W)) \
    CALL(X, READS, 1, carom_world_time, (W)) \
    CALL(X, READS, 1, carom_world_ground, (W).id) \
    CALL(X, READS, 1, carom_world_gravity, (W).y) \
    CALL(X, CHANGES, 1, carom_world_set_gravity, (W, a->point)) \
    CALL(X, CHANGES, 1, carom_world_shift_origin, (W, a->precise)) \
    CALL(X, READS, 1, carom_world_hash, (W)) \
    CALL(X, READS, 1, carom_world_stats, (W).awake_bodies) \
    CALL(X, READS, 1, carom_world_profile, (W, BUFFER(phases))) \
    CALL(X, READS, 1, carom_world_events, (W).count) \
    CALL(X, READS, 2, carom_world_moved_bodies, (W, BUFFER(bodies))) \
    CALL(X, CHANGES, 3, carom_world_set_mix, \
         (W, (uint32_t)a->material, (uint32_t)a->other_material, a->material == 2 ? NULL : &a->mix)) \
    CALL(X, READS, 4, carom_world_draw, (W, &a->draw_def) == CAROM_OK) \
    CALL(X, CREATES, 3, carom_field_create, (W, &a->field_def).id) \
    CALL(X, CHANGES, 3, carom_field_destroy, (W, a->field)) \
    CALL(X, ANSWERS, 1, carom_field_exists, (W, a->field)) \
    CALL(X, CHANGES, 2, carom_field_set, (W, a->field, &a->field_def)) \
    CALL(X, CHANGES, 2, carom_world_explode, (W, &a->explosion_def)) \
    X(CHANGES, 6, carom_character_move, walk(W, FIRST(&a->character), a->direction, a->dt))

#define BODY_SAMPLES(X) \
    CALL(X, CREATES, 4, carom_body_create, (W, &a->body_def).id) \
    CALL(X, CHANGES, 14, carom_body_destroy, (B)) \
    CALL(X, ANSWERS, 1, carom_body_exists, (B)) \
    CALL(X, READS, 1, carom_body_type_of, (B)) \
    CALL(X, CHANGES, 6, carom_body_set_type, (B, (carom_body_type)a->type)) \
    CALL(X, READS, 1, carom_body_enabled, (B)) \
    CALL(X, CHANGES, 6, carom_body_set_enabled, (B, a->flag)) \
    CALL(X, READS, 1, carom_body_asleep, (B)) \
    CALL(X, CHANGES, 16, carom_body_set_asleep, (B, a->flag)) \
    CALL(X, READS, 1, carom_body_flags, (B)) \
    CALL(X, CHANGES, 3, carom_body_set_flags, (B, a->body_flags)) \
    CALL(X, READS, 1, carom_body_user_data, (B)) \
    CALL(X, CHANGES, 1, carom_body_set_user_data, (B, 7)) \
    CALL(X, READS, 1, carom_body_position, (B).x) \
    CALL(X, CHANGES, 4, carom_body_set_position, (B, a->point)) \
    CALL(X, READS, 1, carom_body_precise_position, (B).y) \
    CALL(X, CHANGES, 2, carom_body_set_precise_position, (B, a->precise)) \
    CALL(X, READS, 1, carom_body_angle, (B)) \
    CALL(X, CHANGES, 2, carom_body_set_angle, (B, a->angle)) \
    CALL(X, READS, 1, carom_body_pose, (B).angle) \
    CALL(X, CHANGES, 3, carom_body_set_pose, (B, a->pose)) \
    CALL(X, READS, 1, carom_body_interpolated_pose, (B).position.x) \
    CALL(X, CHANGES, 6, carom_body_move_to, (B, a->pose, a->share)) \
    CALL(X, READS, 1, carom_body_world_point, (B, a->point).x) \
    CALL(X, READS, 1, carom_body_local_point, (B, a->point).x) \
    CALL(X, READS, 1, carom_body_world_vector, (B, a->vector).x) \
    CALL(X, READS, 1, carom_body_local_vector, (B, a->vector).x) \
    CALL(X, READS, 1, carom_body_velocity, (B).y) \
    CALL(X, CHANGES, 3, carom_body_set_velocity, (B, a->vector)) \
    CALL(X, READS, 1, carom_body_angular_velocity, (B)) \
    CALL(X, CHANGES, 2, carom_body_set_angular_velocity, (B, a->angle)) \
    CALL(X, READS, 1, carom_body_velocity_at, (B, a->point).x) \
    CALL(X, READS, 1, carom_body_kinetic_energy, (B)) \
    CALL(X, READS, 1, carom_body_damping, (B, AXIS)) \
    CALL(X, CHANGES, 2, carom_body_set_damping, (B, AXIS, a->amount)) \
    CALL(X, READS, 1, carom_body_gravity_scale, (B)) \
    CALL(X, CHANGES, 1, carom_body_set_gravity_scale, (B, a->number)) \
    CALL(X, CHANGES, 1, carom_body_apply_force, (B, a->vector)) \
    CALL(X, CHANGES, 1, carom_body_apply_force_at, (B, a->vector, a->point)) \
    CALL(X, CHANGES, 1, carom_body_apply_local_force, (B, a->vector, a->point)) \
    CALL(X, CHANGES, 1, carom_body_apply_torque, (B, a->number)) \
    CALL(X, CHANGES, 1, carom_body_apply_impulse, (B, a->vector)) \
    CALL(X, CHANGES, 1, carom_body_apply_impulse_at, (B, a->direction, a->point)) \
    CALL(X, CHANGES, 1, carom_body_apply_angular_impulse, (B, a->number)) \
    CALL(X, READS, 1, carom_body_mass, (B)) \
    CALL(X, READS, 1, carom_body_inertia, (B)) \
    CALL(X, READS, 1, carom_body_local_center, (B).x) \
    CALL(X, CHANGES, 2, carom_body_set_mass, (B, a->size, a->other_size, a->direction)) \
    CALL(X, CHANGES, 1, carom_body_reset_mass, (B)) \
    CALL(X, READS, 3, carom_body_contacts, (B, BUFFER(contacts))) \
    CALL(X, READS, 1, carom_body_shapes, (B, BUFFER(shapes))) \
    CALL(X, READS, 1, carom_body_joints, (B, BUFFER(joints))) \
    X(CHANGES, 8, carom_bodies_create, \
      create_row(W, a->count, a->body_def, &a->geometry, &a->shape_def, FIRST(a->out.bodies))) \
    CALL(X, CHANGES, 2, carom_bodies_set_enabled, (W, BODIES, a->flag)) \
    CALL(X, READS, 1, carom_bodies_poses, (W, BODIES, SECOND(a->out.poses), sizeof(carom_pose)) == CAROM_OK) \
    CALL(X, READS, 1, carom_bodies_interpolated_poses, \
         (W, BODIES, SECOND(a->out.poses), sizeof(carom_pose)) == CAROM_OK) \
    CALL(X, READS, 1, carom_bodies_velocities, \
         (W, BODIES, SECOND(a->out.velocities), sizeof(carom_velocity)) == CAROM_OK) \
    CALL(X, CHANGES, 2, carom_bodies_set_velocities, (W, BODIES, SECOND(a->velocities), sizeof(carom_velocity))) \
    CALL(X, CHANGES, 1, carom_bodies_apply_forces, (W, BODIES, SECOND(a->forces), sizeof(carom_force)))

#define SHAPE_SAMPLES(X) \
    CALL(X, CREATES, 16, carom_shape_create, (B, a->geometry, &a->shape_def).id) \
    CALL(X, CHANGES, 10, carom_shape_destroy, (S)) \
    CALL(X, ANSWERS, 1, carom_shape_exists, (S)) \
    CALL(X, READS, 1, carom_shape_body, (S).id) \
    CALL(X, READS, 1, carom_shape_bounds, (S).max.x) \
    CALL(X, READS, 1, carom_shape_is_sensor, (S)) \
    CALL(X, READS, 1, carom_shape_area, (S)) \
    CALL(X, READS, 1, carom_shape_part_count, (S)) \
    CALL(X, READS, 3, carom_shape_part, (S, a->part, BUFFER(points)).kind) \
    CALL(X, CHANGES, 8, carom_shape_set_geometry, (S, a->geometry)) \
    CALL(X, READS, 1, carom_shape_tile, (S, a->column, a->row)) \
    CALL(X, CHANGES, 12, carom_shape_set_tile, (S, a->column, a->row, (carom_tile)a->tile)) \
    CALL(X, READS, 1, carom_shape_density, (S)) \
    CALL(X, CHANGES, 2, carom_shape_set_density, (S, a->amount)) \
    CALL(X, READS, 1, carom_shape_friction, (S)) \
    CALL(X, CHANGES, 1, carom_shape_set_friction, (S, a->amount)) \
    CALL(X, READS, 1, carom_shape_restitution, (S)) \
    CALL(X, CHANGES, 2, carom_shape_set_restitution, (S, a->share)) \
    CALL(X, READS, 1, carom_shape_filter, (S).category) \
    CALL(X, CHANGES, 3, carom_shape_set_filter, (S, a->filter)) \
    CALL(X, READS, 1, carom_shape_surface, (S).kick_speed) \
    CALL(X, CHANGES, 3, carom_shape_set_surface, (S, a->surface)) \
    CALL(X, READS, 1, carom_shape_flags, (S)) \
    CALL(X, CHANGES, 5, carom_shape_set_flags, (S, a->shape_flags)) \
    CALL(X, CHANGES, 2, carom_shape_refilter, (S)) \
    CALL(X, READS, 1, carom_shape_user_data, (S)) \
    CALL(X, CHANGES, 1, carom_shape_set_user_data, (S, 7)) \
    CALL(X, READS, 3, carom_shape_overlaps, (S, BUFFER(shapes))) \
    GEOMETRY(X, carom_circle, a->point, a->size) \
    GEOMETRY(X, carom_capsule, a->point, a->other_point, a->share) \
    GEOMETRY(X, carom_tapered_capsule, a->point, a->size, a->other_point, a->share) \
    GEOMETRY(X, carom_box, a->point, a->size, a->other_size) \
    GEOMETRY(X, carom_polygon, FIRST(a->corners), a->count + 1) \
    GEOMETRY(X, carom_polygon_with_holes, FIRST(a->corners), SECOND(&(int32_t){4}), a->count - 2 * (a->count > 0)) \
    GEOMETRY(X, carom_chain, FIRST(a->corners), a->count + 1, a->flag) \
    GEOMETRY(X, carom_arc, a->point, a->size, a->number, a->angle, a->other_size) \
    GEOMETRY(X, carom_tile_map, a->point, (carom_vec2){a->size, a->other_size}, NULL, a->capacity, a->count) \
    GEOMETRY(X, carom_half_plane, a->point, a->direction) \
    GEOMETRY(X, carom_rounded, carom_box(a->point, 1, 1), a->share) \
    GEOMETRY(X, carom_placed, a->geometry, a->pose)

#define JOINT_SAMPLES(X) \
    JOINT(X, hinge) JOINT(X, distance) JOINT(X, slider) JOINT(X, wheel) JOINT(X, weld) JOINT(X, drive) JOINT(X, gear) \
    JOINT(X, ratchet) JOINT(X, pulley) JOINT(X, exclusion) \
    CALL(X, CHANGES, 8, carom_joint_destroy, (J)) \
    CALL(X, ANSWERS, 1, carom_joint_exists, (J)) \
    CALL(X, READS, 1, carom_joint_kind_of, (J)) \
    CALL(X, READS, 1, carom_joint_body_a, (J).id) \
    CALL(X, READS, 1, carom_joint_body_b, (J).id) \
    CALL(X, READS, 1, carom_joint_user_data, (J)) \
    CALL(X, CHANGES, 1, carom_joint_set_user_data, (J, 7)) \
    CALL(X, READS, 1, carom_joint_enabled, (J)) \
    CALL(X, CHANGES, 4, carom_joint_set_enabled, (J, a->flag)) \
    CALL(X, READS, 1, carom_joint_collide_connected, (J)) \
    CALL(X, CHANGES, 4, carom_joint_set_collide_connected, (J, a->flag)) \
    CALL(X, READS, 1, carom_joint_limit, (J, AXIS).upper) \
    CALL(X, CHANGES, 2, carom_joint_set_limit, (J, AXIS, a->limit)) \
    CALL(X, READS, 1, carom_joint_motor, (J, AXIS).max_force) \
    CALL(X, CHANGES, 2, carom_joint_set_motor, (J, AXIS, a->motor)) \
    CALL(X, READS, 1, carom_joint_spring, (J, AXIS).hertz) \
    CALL(X, CHANGES, 2, carom_joint_set_spring, (J, AXIS, a->spring)) \
    CALL(X, READS, 1, carom_joint_drive, (J).max_force) \
    CALL(X, CHANGES, 2, carom_joint_set_drive, (J, a->drive)) \
    CALL(X, READS, 1, carom_joint_target, (J).angle) \
    CALL(X, CHANGES, 2, carom_joint_set_target, (J, a->pose)) \
    CALL(X, READS, 1, carom_joint_position, (J, AXIS)) \
    CALL(X, READS, 1, carom_joint_speed, (J, AXIS)) \
    CALL(X, READS, 1, carom_joint_frame_a, (J).position.x) \
    CALL(X, READS, 1, carom_joint_frame_b, (J).angle) \
    CALL(X, CHANGES, 2, carom_joint_set_frames, (J, a->pose, a->other_pose)) \
    CALL(X, READS, 1, carom_joint_force, (J).y) \
    CALL(X, READS, 1, carom_joint_torque, (J)) \
    CALL(X, READS, 1, carom_joint_break_threshold, (J, AXIS)) \
    CALL(X, CHANGES, 2, carom_joint_set_break_threshold, (J, AXIS, a->amount))

#define QUERY_SAMPLES(X) \
    CALL(X, READS, 1, carom_world_cast_ray, (W, a->point, a->vector, &a->query, a->out.hits)) \
    CALL(X, READS, 1, carom_world_cast_ray_any, (W, a->point, a->vector, &a->query, a->out.hits)) \
    CALL(X, READS, 2, carom_world_cast_ray_all, (W, a->point, a->vector, &a->query, BUFFER(hits))) \
    CALL(X, READS, 1, carom_world_cast_rays, \
         (W, a->count, FIRST(a->rays), sizeof(carom_ray), &a->query, SECOND(a->out.hits), sizeof(carom_hit))) \
    CALL(X, READS, 3, carom_world_cast_shape, (W, a->geometry, a->vector, &a->query, a->out.hits)) \
    CALL(X, READS, 2, carom_world_cast_shape_all, (W, a->geometry, a->vector, &a->query, BUFFER(hits))) \
    CALL(X, READS, 1, carom_world_overlap_point, (W, a->point, &a->query, BUFFER(shapes))) \
    CALL(X, READS, 1, carom_world_overlap_box, (W, a->box, &a->query, BUFFER(shapes))) \
    CALL(X, READS, 3, carom_world_overlap_shape, (W, a->geometry, &a->query, BUFFER(shapes))) \
    CALL(X, READS, 1, carom_world_nearest, (W, a->point, a->amount, &a->query, &a->out.nearest)) \
    CALL(X, READS, 3, carom_shape_distance, (S, a->other_shape).distance) \
    CALL(X, READS, 1, carom_world_bodies, (W, BUFFER(bodies)))

#define TOOL_SAMPLES(X) \
    CALL(X, ANSWERS, 1, carom_convex_hull, (FIRST(a->corners), a->count + 1)) \
    CALL(X, ANSWERS, 1, carom_simplify_outline, (FIRST(a->corners), a->count + 1, a->flag, a->share)) \
    CALL(X, ANSWERS, 1, carom_trace_bitmap, \
         (a->bitmap, a->threshold, BUFFER(points), SECOND(a->room.ring_sizes), 2).points) \
    CALL(X, ANSWERS, 1, carom_fit_bezier, (SECOND(a->corners), a->share, a->other_size, BUFFER(geometries))) \
    DEF_INIT(X, world, carom_world_def) DEF_INIT(X, body, carom_body_def) DEF_INIT(X, shape, carom_shape_def) \
    DEF_INIT(X, field, carom_field_def) DEF_INIT(X, explosion, carom_explosion_def) \
    DEF_INIT(X, query, carom_query_filter) DEF_INIT(X, draw, carom_draw_def) DEF_INIT(X, character, carom_character) \
    DEF_INIT(X, hinge, carom_hinge_def) DEF_INIT(X, distance, carom_distance_def) \
    DEF_INIT(X, slider, carom_slider_def) DEF_INIT(X, wheel, carom_wheel_def) DEF_INIT(X, weld, carom_weld_def) \
    DEF_INIT(X, drive, carom_drive_def) DEF_INIT(X, gear, carom_gear_def) DEF_INIT(X, ratchet, carom_ratchet_def) \
    DEF_INIT(X, pulley, carom_pulley_def) DEF_INIT(X, exclusion, carom_exclusion_def)

#define SAMPLES(X) WORLD_SAMPLES(X) BODY_SAMPLES(X) SHAPE_SAMPLES(X) JOINT_SAMPLES(X) QUERY_SAMPLES(X) TOOL_SAMPLES(X)

#define TEXT_OF(...) #__VA_ARGS__
#define DEFINE(role, weight, name, ...) static double call_##name(arguments *a) { \
    enter_host_mode(a->game); \
    volatile __typeof__(__VA_ARGS__) result = (__VA_ARGS__); \
    leave_host_mode(a->game); \
    return (double)result; }
#define LIST(role, weight, name, ...) {#name, role, weight, call_##name, TEXT_OF(__VA_ARGS__), {0}},
// clang-format on

SAMPLES(DEFINE)

api_table api_samples(void) {
    static api_sample samples[] = {SAMPLES(LIST)};
    static api_table table = {samples, 0, 0};
    for (; table.count < COUNT_OF(samples); table.count++) {
        samples[table.count].fields = fields_named_in(samples[table.count].text);
        table.total_weight += samples[table.count].weight;
    }
    return table;
}

const api_sample *sample_named(const char *name) {
    api_table table = api_samples();
    for (uint32_t i = 0; i < table.count; i++)
        if (strcmp(table.items[i].name, name) == 0) return &table.items[i];
    return NULL;
}
