// The vector kernels behind crm_refresh_contacts.
#pragma once
#include "physics/contacts/refresh.h"

typedef struct refresh_kernels {
    // It may fill its last vector with repeats, for which the list has room.
    void (*refresh)(const step *now, pair_class kind, pair_list *list, contact_tally *tally);
    // Takes margins in the same way, but only replaces each by the pair's least separation, or by FLT_MAX if it has no
    // point.
    void (*measure)(const step *now, pair_class kind, pair_list *list);
} refresh_kernels;

// Neither knows of one-way surfaces or pre-solve. The first takes pairs by class_of_whole_parts, and the second those
// with a huge part, by class_in_window.
DECLARE_KERNELS(refresh_kernels, crm_refresh_kernels);
DECLARE_KERNELS(refresh_kernels, crm_window_kernels);

// Admits one pair, whose manifold's frame has its origin at `about`. `mix` is the game's edit of its material, or NULL.
void crm_admit(const step *now, uint32_t index, const manifold *found, dvec2 about, const carom_mix *mix,
               contact_tally *tally);

static inline const refresh_kernels *refresh_kernels_for(const step *now, uint32_t count) {
    return PICK_KERNELS(crm_refresh_kernels, isa_for(now, count));
}

static inline const refresh_kernels *window_kernels_for(const step *now, uint32_t count) {
    return PICK_KERNELS(crm_window_kernels, isa_for(now, count));
}
