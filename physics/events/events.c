#include "physics/events/events.h"
#include "physics/checks.h"
#include "physics/shapes/parts.h"
#include <string.h>

// Events are large, so beyond this many their arrays grow only as they fill.
enum { MOST_AHEAD = 1024 };

// Events: the farthest back that a hit looks for the rest of its blow.
enum { WIDEST_BLOW = 64 };
// A cosine.
#define SAME_WAY 0.9F

bool crm_reserve_events(carom_world *world, uint32_t extra) {
    world_state *state = &world->state;
    uint64_t total =
        (uint64_t)state->pending_events.count + state->touches.count + state->tally.sleep_reporters + extra;
    return array_reserve(&world->memory, &state->pending_events, total);
}

bool crm_ready_events(carom_world *world, uint32_t pairs) {
    world_state *state = &world->state;
    uint32_t count = min_index(pairs / 2, MOST_AHEAD);
    return !state->tally.makes_events ||
           (array_reserve_tight(&world->memory, &state->pending_events, count) &&
            array_reserve_tight(&world->memory, &state->events, state->pending_events.capacity) &&
            crm_map_reserve(&state->touches, &world->memory, count / 2));
}

// A copy, not a swap: the promised room must stay where edits can use it, and they must not move what the game reads.
bool crm_publish_events(carom_world *world) {
    world_state *state = &world->state;
    state->events.count = 0;
    if (state->pending_events.count == 0) return true;
    if (!array_reserve_tight(&world->memory, &state->events, state->pending_events.capacity)) return false;
    array_copy(&state->events, &state->pending_events);
    state->pending_events.count = 0;
    return true;
}

carom_event *crm_push_event(carom_world *world, carom_event_type type) {
    carom_event *event = &world->state.pending_events.items[world->state.pending_events.count++];
    memset(event, 0, sizeof *event);
    event->type = type;
    return event;
}

// A sensor comes first, and otherwise the order is fixed by the shapes, so that all their events agree on it.
static bool comes_first(const carom_world *world, const part *a, const part *b) {
    if (part_is_sensor(world, a) != part_is_sensor(world, b)) return part_is_sensor(world, a);
    return a->shape < b->shape;
}

static carom_event *push_meeting(carom_world *world, carom_event_type type, uint32_t a, uint32_t b, vec2 point,
                                 vec2 normal) {
    bool in_order = comes_first(world, part_at(world, a), part_at(world, b));
    carom_event *event = crm_push_event(world, type);
    event->a = crm_side_of_part(world, in_order ? a : b);
    event->b = crm_side_of_part(world, in_order ? b : a);
    event->point = point;
    event->normal = in_order ? normal : sub((vec2){0, 0}, normal);
    return event;
}

bool crm_begin_touch(carom_world *world, uint32_t pair, vec2 point, vec2 normal) {
    part_pair *subject = &world->state.pairs.items[pair];
    if ((subject->flags & (PAIR_BEGUN | PAIR_REPORTS)) != PAIR_REPORTS) return true;
    index_map *touches = &world->state.touches;
    uint64_t key = touch_key(world, subject);
    uint32_t count = map_get(touches, key);
    if (count == NO_INDEX) {
        // One event for the begin, and one kept for its end.
        if (!crm_reserve_events(world, 2) || !crm_map_reserve(touches, &world->memory, touches->count + 1))
            return false;
        carom_event_type type = subject->flags & PAIR_SENSOR ? CAROM_SENSOR_BEGIN : CAROM_CONTACT_BEGIN;
        push_meeting(world, type, subject->a, subject->b, point, normal);
        count = 0;
    }
    map_set(touches, key, count + 1);
    subject->flags |= PAIR_BEGUN;
    return true;
}

void crm_end_touch(carom_world *world, uint32_t pair) {
    part_pair *subject = &world->state.pairs.items[pair];
    if (!(subject->flags & PAIR_BEGUN)) return;
    subject->flags &= (uint16_t)~PAIR_BEGUN;
    index_map *touches = &world->state.touches;
    uint64_t key = touch_key(world, subject);
    uint32_t count = map_get(touches, key);
    if (count > 1) {
        map_set(touches, key, count - 1);
        return;
    }
    crm_map_remove(touches, key);
    carom_event_type type = subject->flags & PAIR_SENSOR ? CAROM_SENSOR_END : CAROM_CONTACT_END;
    push_meeting(world, type, subject->a, subject->b, (vec2){0, 0}, (vec2){0, 0});
}

static bool has_several_parts(const carom_world *world, uint32_t index) {
    return shape_at(world, part_at(world, index)->shape)->part_count > 1;
}

bool crm_is_same_blow(const carom_event *hit, const carom_event *other) {
    return other->type == CAROM_HIT && have_same_shapes(hit, other) && dot(other->normal, hit->normal) > SAME_WAY;
}

// An earlier hit of that blow, or NULL.
static carom_event *same_blow(carom_event *hit, uint32_t earlier_count) {
    for (carom_event *other = hit - min_index(earlier_count, WIDEST_BLOW); other < hit; other++)
        if (crm_is_same_blow(hit, other)) return other;
    return NULL;
}

void crm_merge_hits(carom_event *whole, const carom_event *more, bool is_alone) {
    const float impulse = is_alone ? max_float(whole->impulse, more->impulse) : whole->impulse + more->impulse;
    const float speed = max_float(whole->speed, more->speed);
    if (more->impulse > whole->impulse) *whole = *more;
    whole->speed = speed;
    whole->impulse = impulse;
}

bool crm_report_hit(carom_world *world, part_hit hit, uint32_t moment) {
    // An impact that has overflowed is undone, and its body is reported as lost.
    if (!isfinite(hit.speed + hit.impulse)) return true;
    if (!crm_reserve_events(world, 1)) return false;
    const uint32_t earlier_count = event_moment(world) - moment;
    carom_event *event = push_meeting(world, CAROM_HIT, hit.a, hit.b, hit.point, hit.normal);
    event->speed = hit.speed;
    event->impulse = hit.impulse;
    const bool has_parts = has_several_parts(world, hit.a) || has_several_parts(world, hit.b);
    carom_event *whole = has_parts ? same_blow(event, earlier_count) : NULL;
    if (!whole) return true;
    crm_merge_hits(whole, event, hit.is_alone);
    world->state.pending_events.count--;
    return true;
}

void crm_report_body(carom_world *world, carom_event_type type, uint32_t body) {
    carom_side side = crm_side_of_body(world, body);
    crm_push_event(world, type)->a = side;
}

carom_events carom_world_events(const carom_world *world) {
    static const carom_event none = {0}; // so that `items + count` is defined
    if (READ_CALL(world).status || !world->state.events.count) return (carom_events){&none, 0};
    return (carom_events){world->state.events.items, (int32_t)world->state.events.count};
}
