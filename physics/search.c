// Finding pairs, once a step, after the solve. Each awake part's box is made to hold the path that it has just taken,
// so the same pairs serve this step's impacts and the next step's contacts. Boxes have room to spare, and while few
// parts outgrow theirs only those are looked at; otherwise the grid is rebuilt and searched whole.
#include "physics/boxes.h"
#include "physics/harvest.h"
#include "physics/pairing.h"
#include "physics/proxies.h"

enum { PROXIES_TO_A_TASK = 1024 };

static const box_kernels *kernels_of(const step *now) { return PICK_KERNELS(crm_box_kernels, now->world->isa); }

static void find_outgrown(step *now, void *context, uint32_t begin, uint32_t end) {
    uint64_t found[PROXIES_TO_A_CALL];
    for (; begin < end && !has_overflowed(context); begin += PROXIES_TO_A_CALL) {
        uint32_t count = kernels_of(now)->find_outgrown(now, begin, min_index(begin + PROXIES_TO_A_CALL, end), found);
        if (count) hand_in(context, found, count);
    }
}

static void renew_boxes(step *now, void *context, uint32_t begin, uint32_t end) {
    aabb *earlier = context;
    aabb *boxes = now->world->state.grid.boxes.items;
    if (earlier) memcpy(earlier + begin, boxes + begin, (end - begin) * sizeof *boxes);
    kernels_of(now)->renew(now, begin, end, boxes + begin);
}

void crm_find_pairs(step *now) {
    carom_world *world = now->world;
    world_state *state = &world->state;
    key_array *outgrown = &now->scratch->keys;
    key_harvest harvest = {now, {0}, singles_left(state, MOVED_PART_COST)};
    world->last_step.work += state->grid.count;
    outgrown->count = 0;
    bool singly = !state->tally.must_rebuild && !state->tally.crowd_capped &&
                  secure(now, array_reserve(&world->memory, outgrown, harvest.capacity));
    if (singly) crm_split_work((task_split){now, 0, state->grid.count, PROXIES_TO_A_TASK, find_outgrown, &harvest});
    uint32_t count = harvest.count.value;
    if (!singly || count > harvest.capacity || !sort_keys(now, count)) {
        aabb *earlier = crm_room_for_earlier_boxes(now);
        crm_split_work((task_split){now, 0, state->grid.count, PROXIES_TO_A_TASK, renew_boxes, earlier});
        crm_pair_all_parts(now, earlier);
        return;
    }
    state->tally.regrown_proxies += count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t proxy = (uint32_t)outgrown->items[i];
        uint32_t index = state->grid.ids.items[proxy];
        aabb box;
        crm_box_kernels_scalar.renew(now, proxy, proxy + 1, &box);
        crm_move_proxy(world, index, box);
        crm_pair_part(now, index);
    }
}
