#include "physics/events/echoes.h"

#include "physics/events/events.h"
#include "physics/harvest.h"

// The type of an event that has been taken back.
#define NO_EVENT ((carom_event_type)0)

// Sorts the places of the pending events from `first` on into the keys, in runs that each hold all those of two shapes
// in their order. Others may chance to share a run. Returns how many, which is none when memory runs out.
static uint32_t sort_into_runs(step *now, uint32_t first) {
    const world_state *state = &now->world->state;
    key_array *keys = &now->scratch->keys;
    const uint32_t count = state->pending_events.count - first;
    if (!secure(now, array_reserve(&now->world->memory, keys, count))) return 0;
    for (uint32_t i = 0; i < count; i++) {
        const carom_event *event = &state->pending_events.items[first + i];
        keys->items[i] = mix_bits(mix_bits(event->a.shape.id) + event->b.shape.id) << 32 | (first + i);
    }
    return sort_keys(now, count) ? count : 0;
}

static bool share_a_run(const step *now, uint32_t place, uint32_t other) {
    return now->scratch->keys.items[place] >> 32 == now->scratch->keys.items[other] >> 32;
}

static carom_event *sorted_event(const step *now, uint32_t place) {
    return &now->world->state.pending_events.items[(uint32_t)now->scratch->keys.items[place]];
}

static void close_ranks(world_state *state, uint32_t first) {
    carom_event *events = state->pending_events.items;
    uint32_t kept = first;
    for (uint32_t i = first; i < state->pending_events.count; i++)
        if (events[i].type != NO_EVENT) events[kept++] = events[i];
    state->pending_events.count = kept;
}

void crm_merge_rattles(step *now, uint32_t moment) {
    if (event_moment(now->world) - moment < 2) return;
    const uint32_t count = sort_into_runs(now, moment);
    for (uint32_t i = 0; i < count; i++) {
        carom_event *whole = sorted_event(now, i);
        if (whole->type != CAROM_HIT) continue;
        for (uint32_t later = i + 1; later < count && share_a_run(now, i, later); later++) {
            carom_event *more = sorted_event(now, later);
            if (!crm_is_same_blow(whole, more)) continue;
            crm_merge_hits(whole, more, false);
            more->type = NO_EVENT;
        }
    }
    close_ranks(&now->world->state, moment);
}

// Ends in doubt are marked in the first of their reserved words.

void crm_doubt_ends(carom_world *world, uint32_t moment) {
    world_state *state = &world->state;
    for (uint32_t i = moment; i < state->pending_events.count; i++) {
        carom_event *event = &state->pending_events.items[i];
        if (event->type != CAROM_CONTACT_END && event->type != CAROM_SENSOR_END) continue;
        event->reserved[0] = 1;
        state->tally.has_doubtful_ends = true;
    }
}

void crm_confirm_ends(carom_world *world) {
    world_state *state = &world->state;
    if (!state->tally.has_doubtful_ends) return;
    state->tally.has_doubtful_ends = false;
    for (uint32_t i = 0; i < state->pending_events.count; i++) state->pending_events.items[i].reserved[0] = 0;
}

// What follows an end between the same two shapes is a begin, or a hit if they no longer report contacts.
static carom_event *begin_after(const step *now, uint32_t place, uint32_t count) {
    for (uint32_t later = place + 1; later < count && share_a_run(now, place, later); later++) {
        carom_event *next = sorted_event(now, later);
        if (have_same_shapes(sorted_event(now, place), next)) return next->type == CAROM_HIT ? NULL : next;
    }
    return NULL;
}

void crm_resume_touches(step *now) {
    if (!now->world->state.tally.has_doubtful_ends) return;
    const uint32_t count = sort_into_runs(now, 0);
    for (uint32_t i = 0; i < count; i++) {
        carom_event *end = sorted_event(now, i);
        carom_event *begin = end->reserved[0] ? begin_after(now, i, count) : NULL;
        if (begin) end->type = begin->type = NO_EVENT;
    }
    close_ranks(&now->world->state, 0);
    crm_confirm_ends(now->world);
}
