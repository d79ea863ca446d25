// The default definition of each kind of joint.
#include "physics/checks.h"

#define UNBREAKABLE .break_force = CAROM_UNLIMITED, .break_torque = CAROM_UNLIMITED

void carom_hinge_def_init(carom_hinge_def *def, size_t size) {
    static const carom_hinge_def defaults = {.size = sizeof defaults, UNBREAKABLE};
    crm_write_def(def, size, &defaults, sizeof defaults);
}

void carom_distance_def_init(carom_distance_def *def, size_t size) {
    static const carom_distance_def defaults = {.size = sizeof defaults, .collide_connected = true, UNBREAKABLE};
    crm_write_def(def, size, &defaults, sizeof defaults);
}

void carom_slider_def_init(carom_slider_def *def, size_t size) {
    static const carom_slider_def defaults = {.size = sizeof defaults, .axis = {1, 0}, UNBREAKABLE};
    crm_write_def(def, size, &defaults, sizeof defaults);
}

void carom_wheel_def_init(carom_wheel_def *def, size_t size) {
    static const carom_wheel_def defaults = {
        .size = sizeof defaults, .axis = {0, 1}, .spring = {true, 4, 0.7F, 0}, UNBREAKABLE};
    crm_write_def(def, size, &defaults, sizeof defaults);
}

void carom_weld_def_init(carom_weld_def *def, size_t size) {
    static const carom_weld_def defaults = {.size = sizeof defaults, UNBREAKABLE};
    crm_write_def(def, size, &defaults, sizeof defaults);
}

void carom_drive_def_init(carom_drive_def *def, size_t size) {
    static const carom_drive_def defaults = {.size = sizeof defaults, .collide_connected = true, UNBREAKABLE};
    crm_write_def(def, size, &defaults, sizeof defaults);
}

void carom_gear_def_init(carom_gear_def *def, size_t size) {
    static const carom_gear_def defaults = {.size = sizeof defaults, .ratio = 1, UNBREAKABLE};
    crm_write_def(def, size, &defaults, sizeof defaults);
}

void carom_ratchet_def_init(carom_ratchet_def *def, size_t size) {
    static const carom_ratchet_def defaults = {.size = sizeof defaults, UNBREAKABLE};
    crm_write_def(def, size, &defaults, sizeof defaults);
}

void carom_pulley_def_init(carom_pulley_def *def, size_t size) {
    static const carom_pulley_def defaults = {
        .size = sizeof defaults, .collide_connected = true, .ratio = 1, UNBREAKABLE};
    crm_write_def(def, size, &defaults, sizeof defaults);
}

void carom_exclusion_def_init(carom_exclusion_def *def, size_t size) {
    static const carom_exclusion_def defaults = {.size = sizeof defaults};
    crm_write_def(def, size, &defaults, sizeof defaults);
}
