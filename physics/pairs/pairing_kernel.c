// Finding the pairs whose boxes have parted.
#include "broadphase/lanes.h"
#include "physics/pairs/pairing.h"

// Where the boxes of the parts in one place are. Choosing from a table leaves no branch to mispredict.
typedef struct box_list {
    const char *first;
    size_t stride;
} box_list;

FORCE_INLINE const void *box_of(const box_list *lists, const part *subject) {
    return lists[subject->place].first + subject->proxy * lists[subject->place].stride;
}

static uint32_t find_parted(const carom_world *world, const part_pair *pairs, uint32_t count) {
    const world_state *state = &world->state;
    const box_list lists[] = {[PLACE_STATIC] = {(const char *)state->static_hash.entries.items, sizeof(hash_entry)},
                              [PLACE_ASLEEP] = {(const char *)state->sleeper_hash.entries.items, sizeof(hash_entry)},
                              [PLACE_AWAKE] = {(const char *)state->grid.boxes.items, sizeof(aabb)}};
    const void *a[PAIRS_TO_A_WORD];
    const void *b[PAIRS_TO_A_WORD];
    for (uint32_t i = 0; i < count; i++) {
        a[i] = box_of(lists, part_at(world, pairs[i].a));
        b[i] = box_of(lists, part_at(world, pairs[i].b));
    }
    for (uint32_t i = count; i % LANES; i++) a[i] = b[i] = a[0];
    uint32_t overlapping = 0;
    for (uint32_t i = 0; i < count; i += LANES)
        overlapping |= overlapping_lanes(box_of_rows(wide_gather(a + i, 0)), box_of_rows(wide_gather(b + i, 0))) << i;
    return ~overlapping & first_bits(count);
}

const pairing_kernels KERNEL(crm_pairing_kernels) = {find_parted};
