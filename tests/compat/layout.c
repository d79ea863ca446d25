// The layout of every public struct and the value of every constant, as released. This file has only to compile.
#include <carom/carom.h>

// The figures are those of 64-bit platforms, which all agree.
#define ON_64_BITS(condition) _Static_assert(sizeof(void *) != 8 || (condition), #condition)
#define MEMBER(type, member, offset) ON_64_BITS(offsetof(type, member) == (offset))
#define FIXED(type, size) ON_64_BITS(sizeof(type) == (size))
#define ENUM(type) _Static_assert(sizeof(type) == 4, #type)
#define VALUE(name, value) _Static_assert((name) == (value), #name)

// A definition may grow, so it must not end in padding on any platform: an old program passes those bytes, and they
// would be read as the next member to be appended. When one is appended, name the new last member here.
#define DEFINITION(type, last)                                                                                         \
    _Static_assert(offsetof(type, last) + sizeof((type){0}.last) == sizeof(type), #type " ends in padding")

DEFINITION(carom_body_def, reserved);
MEMBER(carom_body_def, type, 4);
MEMBER(carom_body_def, position, 8);
MEMBER(carom_body_def, angle, 16);
MEMBER(carom_body_def, velocity, 20);
MEMBER(carom_body_def, angular_velocity, 28);
MEMBER(carom_body_def, user_data, 32);
MEMBER(carom_body_def, linear_damping, 40);
MEMBER(carom_body_def, angular_damping, 44);
MEMBER(carom_body_def, gravity_scale, 48);
MEMBER(carom_body_def, flags, 52);
MEMBER(carom_body_def, enabled, 56);
MEMBER(carom_body_def, reserved, 57);

FIXED(carom_velocity, 12);
MEMBER(carom_velocity, angular, 8);

FIXED(carom_force, 12);
MEMBER(carom_force, torque, 8);

FIXED(carom_ray, 16);
MEMBER(carom_ray, delta, 8);

FIXED(carom_footing, 88);
MEMBER(carom_footing, part, 8);
MEMBER(carom_footing, body, 16);
MEMBER(carom_footing, point, 24);
MEMBER(carom_footing, normal, 32);
MEMBER(carom_footing, velocity, 40);
MEMBER(carom_footing, body_data, 48);
MEMBER(carom_footing, shape_data, 56);
MEMBER(carom_footing, category, 64);
MEMBER(carom_footing, reserved, 72);

DEFINITION(carom_character, memory);
MEMBER(carom_character, geometry, 8);
MEMBER(carom_character, position, 112);
MEMBER(carom_character, up, 128);
MEMBER(carom_character, max_slope, 136);
MEMBER(carom_character, step_height, 140);
MEMBER(carom_character, snap_distance, 144);
MEMBER(carom_character, push_force, 148);
MEMBER(carom_character, weight, 152);
MEMBER(carom_character, group, 156);
MEMBER(carom_character, mask, 160);
MEMBER(carom_character, category, 168);
MEMBER(carom_character, body, 176);
MEMBER(carom_character, drop_through, 184);
MEMBER(carom_character, grounded, 185);
MEMBER(carom_character, on_wall, 186);
MEMBER(carom_character, on_ceiling, 187);
MEMBER(carom_character, squeezed, 188);
MEMBER(carom_character, moved, 192);
MEMBER(carom_character, ground, 200);
MEMBER(carom_character, wall, 288);
MEMBER(carom_character, memory, 376);

FIXED(carom_pen, 88);
MEMBER(carom_pen, color, 4);
MEMBER(carom_pen, opacity, 8);
MEMBER(carom_pen, value, 12);
MEMBER(carom_pen, side, 16);
MEMBER(carom_pen, joint, 64);
MEMBER(carom_pen, reserved, 72);

DEFINITION(carom_draw_def, arc);
MEMBER(carom_draw_def, layers, 4);
MEMBER(carom_draw_def, view, 8);
MEMBER(carom_draw_def, step_fraction, 24);
MEMBER(carom_draw_def, context, 32);
MEMBER(carom_draw_def, line, 40);
MEMBER(carom_draw_def, point, 48);
MEMBER(carom_draw_def, circle, 56);
MEMBER(carom_draw_def, capsule, 64);
MEMBER(carom_draw_def, polygon, 72);
MEMBER(carom_draw_def, arc, 80);

FIXED(carom_side, 48);
MEMBER(carom_side, shape, 8);
MEMBER(carom_side, body_data, 16);
MEMBER(carom_side, shape_data, 24);
MEMBER(carom_side, category, 32);
MEMBER(carom_side, part, 40);
MEMBER(carom_side, reserved, 44);

FIXED(carom_event, 160);
MEMBER(carom_event, a, 8);
MEMBER(carom_event, b, 56);
MEMBER(carom_event, joint, 104);
MEMBER(carom_event, joint_data, 112);
MEMBER(carom_event, point, 120);
MEMBER(carom_event, normal, 128);
MEMBER(carom_event, speed, 136);
MEMBER(carom_event, impulse, 140);
MEMBER(carom_event, reserved, 144);

FIXED(carom_events, 16);
MEMBER(carom_events, count, 8);

FIXED(carom_contact, 152);
MEMBER(carom_contact, b, 48);
MEMBER(carom_contact, normal, 96);
MEMBER(carom_contact, point_count, 104);
MEMBER(carom_contact, points, 108);
MEMBER(carom_contact, separation, 124);
MEMBER(carom_contact, normal_force, 128);
MEMBER(carom_contact, friction_force, 132);
MEMBER(carom_contact, reserved, 136);

FIXED(carom_mix, 48);
MEMBER(carom_mix, restitution, 4);
MEMBER(carom_mix, restitution_falloff, 8);
MEMBER(carom_mix, rolling_resistance, 12);
MEMBER(carom_mix, conveyor_speed, 16);
MEMBER(carom_mix, kick_speed, 20);
MEMBER(carom_mix, kick_threshold, 24);
MEMBER(carom_mix, reserved, 28);

DEFINITION(carom_field_def, fluid_density);
MEMBER(carom_field_def, region, 8);
MEMBER(carom_field_def, mask, 112);
MEMBER(carom_field_def, gravity, 120);
MEMBER(carom_field_def, replaces_gravity, 128);
MEMBER(carom_field_def, pull_center, 132);
MEMBER(carom_field_def, pull, 140);
MEMBER(carom_field_def, pull_radius, 144);
MEMBER(carom_field_def, steady_pull, 148);
MEMBER(carom_field_def, flow, 152);
MEMBER(carom_field_def, drag, 160);
MEMBER(carom_field_def, angular_drag, 164);
MEMBER(carom_field_def, form_drag, 168);
MEMBER(carom_field_def, fluid_density, 172);

DEFINITION(carom_explosion_def, shields);
MEMBER(carom_explosion_def, center, 4);
MEMBER(carom_explosion_def, radius, 12);
MEMBER(carom_explosion_def, impulse, 16);
MEMBER(carom_explosion_def, mask, 24);
MEMBER(carom_explosion_def, shields, 32);

FIXED(carom_geometry, 104);
MEMBER(carom_geometry, offset, 4);
MEMBER(carom_geometry, angle, 12);
MEMBER(carom_geometry, radius, 16);
MEMBER(carom_geometry, values, 20);
MEMBER(carom_geometry, count, 48);
MEMBER(carom_geometry, ring_count, 52);
MEMBER(carom_geometry, points, 56);
MEMBER(carom_geometry, ring_sizes, 64);
MEMBER(carom_geometry, tiles, 72);
MEMBER(carom_geometry, reserved, 80);

FIXED(carom_limit, 12);
MEMBER(carom_limit, lower, 4);
MEMBER(carom_limit, upper, 8);

FIXED(carom_motor, 12);
MEMBER(carom_motor, speed, 4);
MEMBER(carom_motor, max_force, 8);

FIXED(carom_spring, 16);
MEMBER(carom_spring, hertz, 4);
MEMBER(carom_spring, damping_ratio, 8);
MEMBER(carom_spring, target, 12);

FIXED(carom_drive, 20);
MEMBER(carom_drive, angular_velocity, 8);
MEMBER(carom_drive, max_force, 12);
MEMBER(carom_drive, max_torque, 16);

DEFINITION(carom_hinge_def, user_data);
MEMBER(carom_hinge_def, body_a, 8);
MEMBER(carom_hinge_def, body_b, 16);
MEMBER(carom_hinge_def, collide_connected, 24);
MEMBER(carom_hinge_def, anchor, 28);
MEMBER(carom_hinge_def, initial_angle, 36);
MEMBER(carom_hinge_def, limit, 40);
MEMBER(carom_hinge_def, motor, 52);
MEMBER(carom_hinge_def, spring, 64);
MEMBER(carom_hinge_def, break_force, 80);
MEMBER(carom_hinge_def, break_torque, 84);
MEMBER(carom_hinge_def, user_data, 88);

DEFINITION(carom_distance_def, user_data);
MEMBER(carom_distance_def, body_a, 8);
MEMBER(carom_distance_def, body_b, 16);
MEMBER(carom_distance_def, collide_connected, 24);
MEMBER(carom_distance_def, anchor_a, 28);
MEMBER(carom_distance_def, anchor_b, 36);
MEMBER(carom_distance_def, limit, 44);
MEMBER(carom_distance_def, motor, 56);
MEMBER(carom_distance_def, spring, 68);
MEMBER(carom_distance_def, break_force, 84);
MEMBER(carom_distance_def, break_torque, 88);
MEMBER(carom_distance_def, user_data, 96);

DEFINITION(carom_slider_def, user_data);
MEMBER(carom_slider_def, body_a, 8);
MEMBER(carom_slider_def, body_b, 16);
MEMBER(carom_slider_def, collide_connected, 24);
MEMBER(carom_slider_def, anchor, 28);
MEMBER(carom_slider_def, axis, 36);
MEMBER(carom_slider_def, limit, 44);
MEMBER(carom_slider_def, motor, 56);
MEMBER(carom_slider_def, spring, 68);
MEMBER(carom_slider_def, break_force, 84);
MEMBER(carom_slider_def, break_torque, 88);
MEMBER(carom_slider_def, user_data, 96);

DEFINITION(carom_wheel_def, user_data);
MEMBER(carom_wheel_def, body_a, 8);
MEMBER(carom_wheel_def, body_b, 16);
MEMBER(carom_wheel_def, collide_connected, 24);
MEMBER(carom_wheel_def, anchor, 28);
MEMBER(carom_wheel_def, axis, 36);
MEMBER(carom_wheel_def, limit, 44);
MEMBER(carom_wheel_def, motor, 56);
MEMBER(carom_wheel_def, spring, 68);
MEMBER(carom_wheel_def, break_force, 84);
MEMBER(carom_wheel_def, break_torque, 88);
MEMBER(carom_wheel_def, user_data, 96);

DEFINITION(carom_weld_def, user_data);
MEMBER(carom_weld_def, body_a, 8);
MEMBER(carom_weld_def, body_b, 16);
MEMBER(carom_weld_def, collide_connected, 24);
MEMBER(carom_weld_def, anchor, 28);
MEMBER(carom_weld_def, linear_spring, 36);
MEMBER(carom_weld_def, angular_spring, 52);
MEMBER(carom_weld_def, break_force, 68);
MEMBER(carom_weld_def, break_torque, 72);
MEMBER(carom_weld_def, user_data, 80);

DEFINITION(carom_drive_def, user_data);
MEMBER(carom_drive_def, body_a, 8);
MEMBER(carom_drive_def, body_b, 16);
MEMBER(carom_drive_def, collide_connected, 24);
MEMBER(carom_drive_def, anchor, 28);
MEMBER(carom_drive_def, drive, 36);
MEMBER(carom_drive_def, linear_spring, 56);
MEMBER(carom_drive_def, angular_spring, 72);
MEMBER(carom_drive_def, break_force, 88);
MEMBER(carom_drive_def, break_torque, 92);
MEMBER(carom_drive_def, user_data, 96);

DEFINITION(carom_gear_def, user_data);
MEMBER(carom_gear_def, body_a, 8);
MEMBER(carom_gear_def, body_b, 16);
MEMBER(carom_gear_def, collide_connected, 24);
MEMBER(carom_gear_def, ratio, 28);
MEMBER(carom_gear_def, limit, 32);
MEMBER(carom_gear_def, motor, 44);
MEMBER(carom_gear_def, spring, 56);
MEMBER(carom_gear_def, break_force, 72);
MEMBER(carom_gear_def, break_torque, 76);
MEMBER(carom_gear_def, user_data, 80);

DEFINITION(carom_ratchet_def, user_data);
MEMBER(carom_ratchet_def, body_a, 8);
MEMBER(carom_ratchet_def, body_b, 16);
MEMBER(carom_ratchet_def, collide_connected, 24);
MEMBER(carom_ratchet_def, pitch, 28);
MEMBER(carom_ratchet_def, clockwise, 32);
MEMBER(carom_ratchet_def, motor, 36);
MEMBER(carom_ratchet_def, spring, 48);
MEMBER(carom_ratchet_def, break_force, 64);
MEMBER(carom_ratchet_def, break_torque, 68);
MEMBER(carom_ratchet_def, user_data, 72);

DEFINITION(carom_pulley_def, user_data);
MEMBER(carom_pulley_def, body_a, 8);
MEMBER(carom_pulley_def, body_b, 16);
MEMBER(carom_pulley_def, collide_connected, 24);
MEMBER(carom_pulley_def, anchor_a, 28);
MEMBER(carom_pulley_def, anchor_b, 36);
MEMBER(carom_pulley_def, pulley_a, 44);
MEMBER(carom_pulley_def, pulley_b, 52);
MEMBER(carom_pulley_def, ratio, 60);
MEMBER(carom_pulley_def, limit, 64);
MEMBER(carom_pulley_def, motor, 76);
MEMBER(carom_pulley_def, spring, 88);
MEMBER(carom_pulley_def, break_force, 104);
MEMBER(carom_pulley_def, break_torque, 108);
MEMBER(carom_pulley_def, user_data, 112);

DEFINITION(carom_exclusion_def, user_data);
MEMBER(carom_exclusion_def, body_a, 8);
MEMBER(carom_exclusion_def, body_b, 16);
MEMBER(carom_exclusion_def, user_data, 24);

FIXED(carom_bitmap, 24);
MEMBER(carom_bitmap, width, 8);
MEMBER(carom_bitmap, height, 12);
MEMBER(carom_bitmap, pixel_stride, 16);
MEMBER(carom_bitmap, row_stride, 20);

FIXED(carom_ring_counts, 8);
MEMBER(carom_ring_counts, rings, 4);

DEFINITION(carom_query_filter, only_shape);
MEMBER(carom_query_filter, mask, 8);
MEMBER(carom_query_filter, ignore_body, 16);
MEMBER(carom_query_filter, include_sensors, 24);
MEMBER(carom_query_filter, skip_overlapping, 25);
MEMBER(carom_query_filter, reserved, 26);
MEMBER(carom_query_filter, group, 28);
MEMBER(carom_query_filter, category, 32);
MEMBER(carom_query_filter, only_shape, 40);

FIXED(carom_hit, 88);
MEMBER(carom_hit, part, 8);
MEMBER(carom_hit, body, 16);
MEMBER(carom_hit, point, 24);
MEMBER(carom_hit, normal, 32);
MEMBER(carom_hit, fraction, 40);
MEMBER(carom_hit, overlapped, 44);
MEMBER(carom_hit, body_data, 48);
MEMBER(carom_hit, shape_data, 56);
MEMBER(carom_hit, category, 64);
MEMBER(carom_hit, reserved, 72);

FIXED(carom_proximity, 88);
MEMBER(carom_proximity, part, 8);
MEMBER(carom_proximity, body, 16);
MEMBER(carom_proximity, point, 24);
MEMBER(carom_proximity, normal, 32);
MEMBER(carom_proximity, distance, 40);
MEMBER(carom_proximity, body_data, 48);
MEMBER(carom_proximity, shape_data, 56);
MEMBER(carom_proximity, category, 64);
MEMBER(carom_proximity, reserved, 72);

FIXED(carom_filter, 24);
MEMBER(carom_filter, mask, 8);
MEMBER(carom_filter, group, 16);

FIXED(carom_surface, 48);
MEMBER(carom_surface, conveyor_speed, 4);
MEMBER(carom_surface, restitution_falloff, 8);
MEMBER(carom_surface, kick_speed, 12);
MEMBER(carom_surface, kick_threshold, 16);
MEMBER(carom_surface, one_way, 20);
MEMBER(carom_surface, material, 28);
MEMBER(carom_surface, reserved, 32);

DEFINITION(carom_shape_def, reserved);
MEMBER(carom_shape_def, density, 4);
MEMBER(carom_shape_def, friction, 8);
MEMBER(carom_shape_def, restitution, 12);
MEMBER(carom_shape_def, filter, 16);
MEMBER(carom_shape_def, is_sensor, 40);
MEMBER(carom_shape_def, user_data, 48);
MEMBER(carom_shape_def, surface, 56);
MEMBER(carom_shape_def, flags, 104);
MEMBER(carom_shape_def, reserved, 108);

FIXED(carom_vec2, 8);
MEMBER(carom_vec2, y, 4);

FIXED(carom_dvec2, 16);
MEMBER(carom_dvec2, y, 8);

FIXED(carom_aabb, 16);
MEMBER(carom_aabb, max, 8);

FIXED(carom_pose, 12);
MEMBER(carom_pose, angle, 8);
FIXED(carom_body, 8);
FIXED(carom_shape, 8);
FIXED(carom_joint, 8);
FIXED(carom_field, 8);

FIXED(carom_allocator, 24);
MEMBER(carom_allocator, release, 8);
MEMBER(carom_allocator, context, 16);

DEFINITION(carom_world_def, clock_context);
MEMBER(carom_world_def, gravity, 4);
MEMBER(carom_world_def, length_unit, 12);
MEMBER(carom_world_def, thread_count, 16);
MEMBER(carom_world_def, simd, 20);
MEMBER(carom_world_def, allow_sleep, 24);
MEMBER(carom_world_def, bounce_threshold, 28);
MEMBER(carom_world_def, allocator, 32);
MEMBER(carom_world_def, on_error, 56);
MEMBER(carom_world_def, error_context, 64);
MEMBER(carom_world_def, fixed_step, 72);
MEMBER(carom_world_def, max_steps, 76);
MEMBER(carom_world_def, filter_pair, 80);
MEMBER(carom_world_def, pre_solve, 88);
MEMBER(carom_world_def, callback_context, 96);
MEMBER(carom_world_def, run_jobs, 104);
MEMBER(carom_world_def, job_context, 112);
MEMBER(carom_world_def, clock, 120);
MEMBER(carom_world_def, clock_context, 128);

FIXED(carom_stats, 144);
MEMBER(carom_stats, sleeping_bodies, 4);
MEMBER(carom_stats, kinematic_bodies, 8);
MEMBER(carom_stats, static_bodies, 12);
MEMBER(carom_stats, disabled_bodies, 16);
MEMBER(carom_stats, shapes, 20);
MEMBER(carom_stats, joints, 24);
MEMBER(carom_stats, pairs, 28);
MEMBER(carom_stats, contacts, 32);
MEMBER(carom_stats, islands, 36);
MEMBER(carom_stats, impacts, 40);
MEMBER(carom_stats, held_bodies, 44);
MEMBER(carom_stats, simd, 48);
MEMBER(carom_stats, thread_count, 52);
MEMBER(carom_stats, work, 56);
MEMBER(carom_stats, bytes, 64);
MEMBER(carom_stats, allocations, 72);
MEMBER(carom_stats, reserved, 80);

FIXED(carom_phase, 32);
MEMBER(carom_phase, seconds, 8);
MEMBER(carom_phase, parallel_seconds, 16);
MEMBER(carom_phase, reserved, 24);

ENUM(carom_body_type);
VALUE(CAROM_STATIC, 0);
VALUE(CAROM_KINEMATIC, 1);
VALUE(CAROM_DYNAMIC, 2);

ENUM(carom_body_flag);
VALUE(CAROM_LOCK_X, 1);
VALUE(CAROM_LOCK_Y, 2);
VALUE(CAROM_LOCK_ROTATION, 4);
VALUE(CAROM_NEVER_SLEEP, 8);
VALUE(CAROM_REPORT_SLEEP, 16);

ENUM(carom_draw_layer);
VALUE(CAROM_DRAW_SHAPES, 1);
VALUE(CAROM_DRAW_ISLANDS, 2);
VALUE(CAROM_DRAW_CELLS, 4);
VALUE(CAROM_DRAW_BOUNDS, 8);
VALUE(CAROM_DRAW_JOINTS, 16);
VALUE(CAROM_DRAW_CONTACTS, 32);
VALUE(CAROM_DRAW_IMPACTS, 64);

ENUM(carom_draw_color);
VALUE(CAROM_COLOR_DYNAMIC, 0xFFB454);
VALUE(CAROM_COLOR_ASLEEP, 0x7C83D9);
VALUE(CAROM_COLOR_KINEMATIC, 0x3DD6C6);
VALUE(CAROM_COLOR_STATIC, 0x6B7C99);

ENUM(carom_event_type);
VALUE(CAROM_CONTACT_BEGIN, 1);
VALUE(CAROM_CONTACT_END, 2);
VALUE(CAROM_HIT, 3);
VALUE(CAROM_SENSOR_BEGIN, 4);
VALUE(CAROM_SENSOR_END, 5);
VALUE(CAROM_BODY_SLEEP, 6);
VALUE(CAROM_BODY_WAKE, 7);
VALUE(CAROM_BODY_LOST, 8);
VALUE(CAROM_JOINT_BREAK, 9);

ENUM(carom_geometry_kind);
VALUE(CAROM_CIRCLE, 1);
VALUE(CAROM_CAPSULE, 2);
VALUE(CAROM_BOX, 3);
VALUE(CAROM_POLYGON, 4);
VALUE(CAROM_CHAIN, 5);
VALUE(CAROM_LOOP, 6);
VALUE(CAROM_TAPERED_CAPSULE, 7);
VALUE(CAROM_ARC, 8);
VALUE(CAROM_TILE_MAP, 9);
VALUE(CAROM_HALF_PLANE, 10);

ENUM(carom_tile);
VALUE(CAROM_TILE_EMPTY, 0);
VALUE(CAROM_TILE_SOLID, 1);
VALUE(CAROM_TILE_SLOPE_MIN_X_MIN_Y, 2);
VALUE(CAROM_TILE_SLOPE_MAX_X_MIN_Y, 3);
VALUE(CAROM_TILE_SLOPE_MAX_X_MAX_Y, 4);
VALUE(CAROM_TILE_SLOPE_MIN_X_MAX_Y, 5);

ENUM(carom_joint_kind);
VALUE(CAROM_HINGE, 0);
VALUE(CAROM_DISTANCE, 1);
VALUE(CAROM_SLIDER, 2);
VALUE(CAROM_WHEEL, 3);
VALUE(CAROM_WELD, 4);
VALUE(CAROM_DRIVE, 5);
VALUE(CAROM_GEAR, 6);
VALUE(CAROM_RATCHET, 7);
VALUE(CAROM_PULLEY, 8);
VALUE(CAROM_EXCLUSION, 9);

ENUM(carom_shape_flag);
VALUE(CAROM_REPORT_CONTACTS, 1);
VALUE(CAROM_REPORT_HITS, 2);
VALUE(CAROM_CALL_FILTER, 4);
VALUE(CAROM_CALL_PRE_SOLVE, 8);

ENUM(carom_axis);
VALUE(CAROM_LINEAR, 0);
VALUE(CAROM_ANGULAR, 1);

ENUM(carom_status);
VALUE(CAROM_OK, 0);
VALUE(CAROM_ERROR_ARGUMENT, 1);
VALUE(CAROM_ERROR_HANDLE, 2);
VALUE(CAROM_ERROR_GEOMETRY, 3);
VALUE(CAROM_ERROR_MEMORY, 4);
VALUE(CAROM_ERROR_LIMIT, 5);
VALUE(CAROM_ERROR_BUSY, 6);

ENUM(carom_simd);
VALUE(CAROM_SIMD_AUTO, 0);
VALUE(CAROM_SIMD_SCALAR, 1);
VALUE(CAROM_SIMD_SSE2, 2);
VALUE(CAROM_SIMD_AVX2, 3);
VALUE(CAROM_SIMD_NEON, 4);
VALUE(CAROM_SIMD_WASM, 5);
VALUE(CAROM_SIMD_AVX512, 6);
