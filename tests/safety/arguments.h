// Every argument that a call of the API can take. A table of their fields says how to choose a sound value for each,
// and every way in which it can be wrong.
#pragma once
#include "tests/safety/host.h"
#include "tests/safety/specimens.h"

enum { BULK = 3, BUFFER_ITEMS = 8, MOST_FIELDS = 64 };

typedef struct arguments {
    carom_world *world;
    host *game;
    carom_snapshot *snapshot;
    carom_body body;
    carom_shape shape, other_shape;
    carom_joint joint;
    carom_field field;
    bool omit_first, omit_second; // pass NULL for a pointer that is needed

    bool flag;
    int32_t type, axis, tile, column, row, part, capacity, count, total, material, other_material;
    uint32_t body_flags, shape_flags;
    float dt, number, amount, share, size, other_size, angle;
    carom_vec2 point, other_point, vector, direction;
    carom_dvec2 precise;
    carom_pose pose, other_pose;
    carom_aabb box;
    carom_geometry geometry;
    carom_filter filter;
    carom_surface surface;
    carom_mix mix;
    carom_limit limit;
    carom_motor motor;
    carom_spring spring;
    carom_drive drive;

    carom_world_def world_def;
    carom_body_def body_def;
    carom_shape_def shape_def;
    carom_field_def field_def;
    carom_explosion_def explosion_def;
    carom_query_filter query;
    carom_draw_def draw_def;
    carom_character character;
    carom_hinge_def hinge_def;
    carom_distance_def distance_def;
    carom_slider_def slider_def;
    carom_wheel_def wheel_def;
    carom_weld_def weld_def;
    carom_drive_def drive_def;
    carom_gear_def gear_def;
    carom_ratchet_def ratchet_def;
    carom_pulley_def pulley_def;
    carom_exclusion_def exclusion_def;

    carom_body bodies[BULK];
    carom_velocity velocities[BULK];
    carom_force forces[BULK];
    carom_ray rays[BULK];
    carom_vec2 corners[4];
    carom_bitmap bitmap;
    int32_t threshold;

    specimen_room room;
    union {
        carom_body bodies[BUFFER_ITEMS];
        carom_shape shapes[BUFFER_ITEMS];
        carom_joint joints[BUFFER_ITEMS];
        carom_hit hits[BUFFER_ITEMS];
        carom_contact contacts[BUFFER_ITEMS];
        carom_phase phases[BUFFER_ITEMS];
        carom_pose poses[BUFFER_ITEMS];
        carom_velocity velocities[BUFFER_ITEMS];
        carom_geometry geometries[BUFFER_ITEMS];
        carom_vec2 points[BUFFER_ITEMS];
        carom_proximity nearest;
        int32_t steps;
    } out;
} arguments;

typedef struct argument_field argument_field;

// The fields of the members that a call's text names, as `a->member`.
typedef struct field_list {
    uint32_t count;
    const argument_field *items[MOST_FIELDS];
} field_list;

field_list fields_named_in(const char *text);
const char *field_name(const argument_field *field);

// Gives the definitions their defaults, and the listed fields values that are usually sound.
void choose_arguments(arguments *a, host *game, const field_list *fields, choices *source);

// How many ways there are to get a field wrong, and one of them.
uint32_t flaw_count(const argument_field *field);
void spoil(arguments *a, const argument_field *field, uint32_t flaw);
