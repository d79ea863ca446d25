// What all queries share.
#pragma once
#include "physics/events/events.h"
#include "physics/queries/probe.h"
#include <carom/bulk.h>
#include <carom/query.h>

// The longest that a ray may be on each axis.
#define MOST_RAY_LENGTH 1e30F

// A carom_query_filter that has been checked.
typedef struct part_filter {
    uint64_t mask, category;
    int32_t group;
    uint32_t ignored_body, only_shape; // or NO_INDEX
    bool include_sensors, skip_overlapping;
} part_filter;

// Takes the solid shapes of these categories, but for those of one body.
static inline part_filter solid_filter(uint64_t mask, uint32_t ignored_body) {
    return (part_filter){.mask = mask, .ignored_body = ignored_body, .only_shape = NO_INDEX};
}

// The caller's filter is not NULL.
part_filter crm_read_filter(api_call *call, const carom_query_filter *given);

static inline part_filter read_filter(api_call *call, const carom_query_filter *given) {
    return given ? crm_read_filter(call, given) : solid_filter(UINT64_MAX, NO_INDEX);
}

static inline bool filter_takes(const carom_world *world, const part_filter *filter, const part *subject) {
    const shape_traits *traits = traits_at(world, subject->traits);
    if (subject->body == filter->ignored_body || (!filter->include_sensors && part_is_sensor(world, subject)) ||
        (filter->only_shape != NO_INDEX && subject->shape != filter->only_shape))
        return false;
    if (filter->group && filter->group == traits->group) return filter->group > 0;
    return (traits->category & filter->mask) && (!filter->category || (traits->mask & filter->category));
}

// False when its mask shuts out every static part, as that of a search for enemies may.
static inline bool may_take_the_level(const carom_world *world, const part_filter *filter) {
    return filter->group > 0 || (filter->mask & world->state.tally.static_categories);
}

// False of a NaN.
static inline bool is_within(vec2 value, float limit) { return fabsf(value.x) <= limit && fabsf(value.y) <= limit; }

// Whether this ray is valid, even if the call has already failed.
static inline bool check_ray(api_call *call, vec2 origin, vec2 delta) {
    if (is_within(origin, MOST_LENGTH) && is_within(delta, MOST_RAY_LENGTH)) return true;
    crm_check_point(call, "origin", widen(origin));
    crm_check_between(call, "delta.x", delta.x, -MOST_RAY_LENGTH, MOST_RAY_LENGTH);
    crm_check_between(call, "delta.y", delta.y, -MOST_RAY_LENGTH, MOST_RAY_LENGTH);
    return false;
}

// The closest hit of a valid ray. `hit` may be NULL, and a miss zeroes it.
bool crm_closest_ray_hit(const carom_world *world, vec2 origin, vec2 delta, const part_filter *filter, carom_hit *hit);
// The same for up to MOST_BUNDLED_RAYS. Returns how many hit.
uint32_t crm_closest_ray_hits(const carom_world *world, const carom_ray *rays, uint32_t count,
                              const part_filter *filter, carom_hit *hits);

// Whether any of a shape's parts overlaps the probe. The shape is enabled.
bool crm_probe_overlaps_shape(const carom_world *world, const probe *tester, uint32_t shape);
