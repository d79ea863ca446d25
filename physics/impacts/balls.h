// Sweeping balls, and the circles around other shapes, a vector at a time, which settles most of those that the screen
// lists.
#pragma once
#include "physics/contacts/gaps.h"

// Where a ball first touches another, or the level.
typedef struct ball_meeting {
    float time; // seconds into the step, or negative if that is not known
    float gap;
    vec2 normal;
} ball_meeting;

typedef struct ball_kernels {
    // Drops from a list the pairs that surely stayed apart, and gives them a gap that says so. The rest change
    // order. `meetings` may be NULL, or gets one for each pair that is left; they hold for bodies with no lone bounce.
    void (*sweep)(const step *now, pair_list *list, ball_meeting *meetings);
} ball_kernels;

DECLARE_KERNELS(ball_kernels, crm_ball_kernels);

// Lists the pairs between `begin` and `end` that may have met, and returns where it stopped for want of room.
static inline uint32_t list_suspects(const step *now, uint32_t begin, uint32_t end, pair_list *list,
                                     ball_meeting *meetings) {
    list->count = 0;
    begin = gap_kernels_of(now)->screen(now, begin, end, list);
    if (list->count) PICK_KERNELS(crm_ball_kernels, isa_for_bodies(now))->sweep(now, list, meetings);
    return begin;
}
