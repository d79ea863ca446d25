// Checking what the game passes in. A public function opens an `api_call`, runs its checks, and returns if any failed:
//
//     IN_DEFAULT_MODE(carom_status, carom_body_set_radius, world, body, radius);
//     api_call call = CHANGE_CALL(world);
//     uint32_t index = crm_check_body(&call, "body", body);
//     crm_check_positive(&call, "radius", radius);
//     if (call.status) return call.status;
//
// Only the first failure is reported, and the checks after it do nothing, so they are safe with a NULL world.
#pragma once
#include "base/float_mode.h"
#include "physics/world.h"

typedef struct api_call {
    const carom_world *world;
    const char *function;
    carom_status status;
    uint32_t item; // in a bulk call, one more than the index of the item in hand
} api_call;

// Records a failure and tells `on_error` "function: message". Returns the call's status.
carom_status crm_fail(api_call *call, carom_status status, const char *format, ...) PRINTF_LIKE(3, 4);
carom_status crm_fail_memory(api_call *call);

// A copy may be made while other threads draw, but not of the state in the middle of a step.
typedef enum world_access { ACCESS_READ, ACCESS_COPY, ACCESS_CHANGE } world_access;

// Reports a world that is NULL or busy.
carom_status crm_refuse_call(const carom_world *world, const char *function);

// The result is built in place, since copying a struct that was just written stalls the processor.
static inline api_call open_call(const carom_world *world, const char *function, world_access access) {
    bool refused =
        !world || (access != ACCESS_READ && world->busy) || (access == ACCESS_CHANGE && world->drawings->value);
    return (api_call){world, function, UNLIKELY(refused) ? crm_refuse_call(world, function) : CAROM_OK, 0};
}
#define READ_CALL(world) open_call(world, __func__, ACCESS_READ)
#define COPY_CALL(world) open_call(world, __func__, ACCESS_COPY)
#define CHANGE_CALL(world) open_call(world, __func__, ACCESS_CHANGE)

// These return the record's index, or NO_INDEX when the call has failed.
uint32_t crm_check_body(api_call *call, const char *name, carom_body body);
uint32_t crm_check_shape(api_call *call, const char *name, carom_shape shape);
uint32_t crm_check_joint(api_call *call, const char *name, carom_joint joint);
void crm_fail_handle(api_call *call, const char *name, uint64_t id);

// Numbers are finite and within MOST_MAGNITUDE; coordinates and angles within MOST_LENGTH.
void crm_check_number(api_call *call, const char *name, float value);
void crm_check_positive(api_call *call, const char *name, float value);
void crm_check_not_negative(api_call *call, const char *name, float value);
void crm_check_between(api_call *call, const char *name, double value, double low, double high);
void crm_check_vector(api_call *call, const char *name, vec2 value);
void crm_check_point(api_call *call, const char *name, dvec2 value);
// `name` is that of what has the angle.
void crm_check_angle(api_call *call, const char *name, float angle);
void crm_check_pose(api_call *call, const char *name, carom_pose pose);
// An enum or another whole number, from `low` to `high`.
void crm_check_choice(api_call *call, const char *name, int64_t value, int64_t low, int64_t high);
void crm_check_flags(api_call *call, const char *name, uint32_t value, uint32_t known);
void crm_check_pointer(api_call *call, const char *name, const void *pointer);
// A caller's buffer, which may be NULL when its capacity is zero.
void crm_check_buffer(api_call *call, const char *name, const void *buffer, int32_t capacity);

// Lays the caller's definition, which may be NULL, over `def`, which holds the defaults. One from a later release is
// refused. `defaults` names the function that an uninitialised one should have come from.
void crm_read_def(api_call *call, void *def, size_t size, const void *given, const char *defaults);
// The body of every carom_x_def_init.
void crm_write_def(void *def, size_t size, const void *defaults, size_t defaults_size);
