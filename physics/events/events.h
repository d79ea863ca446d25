// Making events. They gather in `pending_events`, and the end of a step or an advance hands them to the game.
//
// An edit between steps must not fail for want of room for an event, so `pending_events` always has room for an end to
// every begin, and for a wake of every body that reports sleep.
#pragma once
#include "physics/world.h"

// Makes room for `extra` events beyond those promised above.
bool crm_reserve_events(carom_world *world, uint32_t extra);
// At the start of a step: makes room ahead of need in a world with about this many pairs, if it makes events at all.
bool crm_ready_events(carom_world *world, uint32_t pairs);
// False when memory runs out, and then the events wait for the next call.
bool crm_publish_events(carom_world *world);
// A zeroed event of that type, within reserved room.
carom_event *crm_push_event(carom_world *world, carom_event_type type);

static inline bool have_same_shapes(const carom_event *one, const carom_event *other) {
    return one->a.shape.id == other->a.shape.id && one->b.shape.id == other->b.shape.id;
}

// A pair's key in `touches`.
static inline uint64_t touch_key(const carom_world *world, const part_pair *pair) {
    return unordered_key(part_at(world, pair->a)->shape, part_at(world, pair->b)->shape);
}

// Counts a pair toward a begin between its shapes, with the event if it is their first. Does nothing if the pair has
// PAIR_BEGUN or lacks PAIR_REPORTS. The normal is from its a to its b. False when memory runs out.
bool crm_begin_touch(carom_world *world, uint32_t pair, vec2 point, vec2 normal);
// The reverse, for a pair with PAIR_BEGUN.
void crm_end_touch(carom_world *world, uint32_t pair);

typedef struct part_hit {
    uint32_t a, b;
    vec2 point, normal;
    float speed, impulse;
    bool is_alone; // its impulse is what these two parts would take if no others met
} part_hit;

// Marks the start of some hits that are simultaneous, or of the events of one edit.
static inline uint32_t event_moment(const carom_world *world) { return world->state.pending_events.count; }
// Those of one moment, between two shapes and along one way, make one event. False when memory runs out.
bool crm_report_hit(carom_world *world, part_hit hit, uint32_t moment);
// Whether another event is a hit of the same two shapes that faces the same way.
bool crm_is_same_blow(const carom_event *hit, const carom_event *other);
// The harder gives its point. `is_alone` is as in part_hit.
void crm_merge_hits(carom_event *whole, const carom_event *more, bool is_alone);
// A sleep, a wake or a loss, within reserved room.
void crm_report_body(carom_world *world, carom_event_type type, uint32_t body);
