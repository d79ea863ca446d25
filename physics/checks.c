#include "physics/checks.h"

#include "base/digest.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_SIZE = 320, ALWAYS_PRINTED = 4 };

// How often the world has had this mistake. Messages that differ only in their numbers are the same one. Two mistakes
// seldom share both of their counters, as in Cormode and Muthukrishnan's count-min sketch.
static uint32_t count_mistake(const carom_world *world, const char *message) {
    uint64_t words = 0;
    for (const char *letter = message; *letter; letter++)
        if (*letter >= 'A') words = digest_bits(words, (uint64_t)*letter);
    const uint32_t half = MISTAKE_COUNTERS / 2;
    const uint32_t first = crm_counter_add(&world->mistakes[words % half], 1);
    return min_index(first, crm_counter_add(&world->mistakes[half + words / half % half], 1)) + 1;
}

// A mistake in a game loop repeats at every frame, so after the first few times only each power of two is printed.
static void print_error(const carom_world *world, const char *message) {
    uint32_t nth = world && world->mistakes ? count_mistake(world, message) : 1;
    if (nth <= ALWAYS_PRINTED)
        (void)fprintf(stderr, "%s\n", message);
    else if (!(nth & (nth - 1)))
        (void)fprintf(stderr, "%s (%" PRIu32 " times; most are no longer printed)\n", message, nth);
}

carom_status crm_fail(api_call *call, carom_status status, const char *format, ...) {
    if (call->status) return call->status;
    call->status = status;
    char message[MESSAGE_SIZE];
    size_t used = (size_t)snprintf(message, sizeof message, "%.80s: ", call->function);
    if (call->item)
        used += (size_t)snprintf(message + used, sizeof message - used, "item %" PRIu32 ": ", call->item - 1);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message + used, sizeof message - used, format, arguments);
    va_end(arguments);
    if (call->world && call->world->def.on_error)
        call->world->def.on_error(call->world->def.error_context, status, message);
    else
        print_error(call->world, message);
    return status;
}

carom_status crm_fail_memory(api_call *call) { return crm_fail(call, CAROM_ERROR_MEMORY, "out of memory"); }

carom_status crm_refuse_call(const carom_world *world, const char *function) {
    api_call call = {.world = world, .function = function};
    if (!world) return crm_fail(&call, CAROM_ERROR_ARGUMENT, "world is NULL");
    // An `on_error` that answers by changing the world would otherwise be called without end.
    if (crm_counter_add(world->refusals, 1) == 0)
        crm_fail(&call, CAROM_ERROR_BUSY, "the world cannot be changed from inside a callback");
    crm_counter_add(world->refusals, UINT32_MAX);
    return CAROM_ERROR_BUSY;
}

void crm_fail_handle(api_call *call, const char *name, uint64_t id) {
    if (!id)
        crm_fail(call, CAROM_ERROR_HANDLE, "%s is the null handle", name);
    else
        crm_fail(call, CAROM_ERROR_HANDLE, "%s is %" PRIu64 ", which was destroyed or is not of this world", name, id);
}

static uint32_t check_handle(api_call *call, const char *name, const store *records, handle_kind kind, uint64_t id) {
    uint32_t index = handle_index(records, kind, id);
    if (index == NO_INDEX) crm_fail_handle(call, name, id);
    return index;
}

uint32_t crm_check_body(api_call *call, const char *name, carom_body body) {
    return call->status ? NO_INDEX : check_handle(call, name, &call->world->state.bodies, HANDLE_BODY, body.id);
}

uint32_t crm_check_shape(api_call *call, const char *name, carom_shape shape) {
    return call->status ? NO_INDEX : check_handle(call, name, &call->world->state.shapes, HANDLE_SHAPE, shape.id);
}

uint32_t crm_check_joint(api_call *call, const char *name, carom_joint joint) {
    return call->status ? NO_INDEX : check_handle(call, name, &call->world->state.joints, HANDLE_JOINT, joint.id);
}

// A finite number that is too large is past a limit; any other is plainly wrong.
static carom_status status_of_excess(double size) { return size <= DBL_MAX ? CAROM_ERROR_LIMIT : CAROM_ERROR_ARGUMENT; }

void crm_check_number(api_call *call, const char *name, float value) {
    if (fabsf(value) <= MOST_MAGNITUDE) return;
    crm_fail(call, status_of_excess(fabs((double)value)), "%s is %g; it must be finite and within %g", name,
             (double)value, (double)MOST_MAGNITUDE);
}

void crm_check_positive(api_call *call, const char *name, float value) {
    if (value <= 0) crm_fail(call, CAROM_ERROR_ARGUMENT, "%s is %g; it must be positive", name, (double)value);
    crm_check_number(call, name, value);
}

void crm_check_not_negative(api_call *call, const char *name, float value) {
    if (value < 0) crm_fail(call, CAROM_ERROR_ARGUMENT, "%s is %g; it must not be negative", name, (double)value);
    crm_check_number(call, name, value);
}

void crm_check_between(api_call *call, const char *name, double value, double low, double high) {
    if (value >= low && value <= high) return;
    crm_fail(call, CAROM_ERROR_ARGUMENT, "%s is %g; it must be from %g to %g", name, value, low, high);
}

static void check_components(api_call *call, const char *name, dvec2 value, double most) {
    if (fabs(value.x) <= most && fabs(value.y) <= most) return;
    crm_fail(call, status_of_excess(fabs(value.x) + fabs(value.y)), "%s is (%g, %g); it must be finite and within %g",
             name, value.x, value.y, most);
}

void crm_check_vector(api_call *call, const char *name, vec2 value) {
    check_components(call, name, widen(value), (double)MOST_MAGNITUDE);
}

void crm_check_point(api_call *call, const char *name, dvec2 value) {
    check_components(call, name, value, (double)MOST_LENGTH);
}

void crm_check_angle(api_call *call, const char *name, float angle) {
    if (fabsf(angle) <= MOST_LENGTH) return;
    crm_fail(call, status_of_excess(fabs((double)angle)), "the angle of %s is %g; it must be finite and within %g",
             name, (double)angle, (double)MOST_LENGTH);
}

void crm_check_pose(api_call *call, const char *name, carom_pose pose) {
    crm_check_point(call, name, widen(pose.position));
    crm_check_angle(call, name, pose.angle);
}

void crm_check_choice(api_call *call, const char *name, int64_t value, int64_t low, int64_t high) {
    if (value >= low && value <= high) return;
    crm_fail(call, CAROM_ERROR_ARGUMENT, "%s is %" PRId64 "; it must be from %" PRId64 " to %" PRId64, name, value, low,
             high);
}

void crm_check_flags(api_call *call, const char *name, uint32_t value, uint32_t known) {
    if (!(value & ~known)) return;
    crm_fail(call, CAROM_ERROR_ARGUMENT, "%s has the unknown bits 0x%" PRIx32, name, value & ~known);
}

void crm_check_pointer(api_call *call, const char *name, const void *pointer) {
    if (!pointer) crm_fail(call, CAROM_ERROR_ARGUMENT, "%s is NULL", name);
}

void crm_check_buffer(api_call *call, const char *name, const void *buffer, int32_t capacity) {
    if (capacity < 0)
        crm_fail(call, CAROM_ERROR_ARGUMENT, "the capacity of %s is %" PRId32 "; it must not be negative", name,
                 capacity);
    if (capacity > 0) crm_check_pointer(call, name, buffer);
}

void crm_read_def(api_call *call, void *def, size_t size, const void *given, const char *defaults) {
    if (call->status || !given) return;
    uint32_t given_size;
    memcpy(&given_size, given, sizeof given_size);
    if (given_size <= sizeof given_size || given_size > size || given_size % sizeof given_size) {
        crm_fail(call, CAROM_ERROR_ARGUMENT, "the definition's size is %" PRIu32 "; start from %s()%s", given_size,
                 defaults, given_size > size ? ", with headers no newer than the library" : "");
        return;
    }
    memcpy(def, given, given_size);
}

void crm_write_def(void *def, size_t size, const void *defaults, size_t defaults_size) {
    uint32_t stated_size = (uint32_t)size;
    if (!def || size < sizeof stated_size || size > UINT16_MAX) return;
    memset(def, 0, size);
    memcpy(def, defaults, size < defaults_size ? size : defaults_size);
    memcpy(def, &stated_size, sizeof stated_size);
}
