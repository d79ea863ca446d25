// Finding pairs, once a step, after the solve. Each awake part's box is made to hold the path that it has just taken,
// so the same pairs serve this step's impacts and the next step's contacts. Boxes have room to spare, and while few
// parts outgrow theirs only those are looked at; otherwise the grid is rebuilt and searched whole.
#include "physics/search.h"

#include "physics/harvest.h"
#include "physics/pairing.h"
#include "physics/proxies.h"

enum { PROXIES_TO_A_TASK = 1024 };

FORCE_INLINE path_end last_path(const step *now, uint32_t row) {
    const world_state *state = &now->world->state;
    return (path_end){&state->poses.items[row], state->motions.items[row], state->velocities.items[row].linear,
                      now->dt};
}

FORCE_INLINE aabb renewed_box(const step *now, uint32_t proxy) {
    const proxy_bounds *bounds = &now->world->state.proxies.items[proxy];
    return roomy_box(bounds, last_path(now, bounds->row), box_margin(now->world), now->dt);
}

// Whether a part's path has left its box. One that barely moves is looked at only when it has used up its slack.
FORCE_INLINE bool has_outgrown(const step *now, uint32_t proxy) {
    const world_state *state = &now->world->state;
    proxy_bounds *bounds = &state->proxies.items[proxy];
    body_row motion = state->motions.items[bounds->row];
    vec2 velocity = state->velocities.items[bounds->row].linear;
    float travel = max_float(fabsf(motion.linear.x), fabsf(motion.linear.y)) + motion.spare;
    bounds->slack -= travel;
    if (bounds->slack > travel + (fabsf(velocity.x) + fabsf(velocity.y)) * now->dt) return false;
    aabb box = state->grid.boxes.items[proxy];
    aabb swept = swept_box(bounds, last_path(now, bounds->row), box_margin(now->world));
    vec2 low = sub(swept.min, box.min);
    vec2 high = sub(box.max, swept.max);
    bounds->slack = min_float(min_float(low.x, low.y), min_float(high.x, high.y));
    return !(bounds->slack >= 0);
}

static void find_outgrown(step *now, void *context, uint32_t begin, uint32_t end) {
    uint64_t found[KEYS_TO_A_BATCH] = {0};
    uint32_t count = 0;
    if (!hand_in(context, found, 0)) return;
    for (uint32_t proxy = begin; proxy < end; proxy++) {
        found[count] = proxy;
        count += has_outgrown(now, proxy);
        if (count < KEYS_TO_A_BATCH) continue;
        if (!hand_in(context, found, count)) return;
        count = 0;
    }
    hand_in(context, found, count);
}

static void renew_boxes(step *now, void *context, uint32_t begin, uint32_t end) {
    (void)context;
    world_state *state = &now->world->state;
    for (uint32_t proxy = begin; proxy < end; proxy++) {
        state->grid.boxes.items[proxy] = renewed_box(now, proxy);
        state->proxies.items[proxy].slack = 0;
    }
}

void crm_find_pairs(step *now) {
    carom_world *world = now->world;
    world_state *state = &world->state;
    key_array *outgrown = &now->scratch->keys;
    key_harvest harvest = {now, {0}, singles_left(state)};
    world->last_step.work += state->grid.count;
    outgrown->count = 0;
    bool singly = !state->tally.must_rebuild && !state->tally.crowd_capped &&
                  secure(now, array_reserve(&world->memory, outgrown, harvest.capacity));
    if (singly) crm_split_work((task_split){now, 0, state->grid.count, PROXIES_TO_A_TASK, find_outgrown, &harvest});
    uint32_t count = harvest.count.value;
    if (!singly || count > harvest.capacity || !sort_keys(now, count)) {
        crm_split_work((task_split){now, 0, state->grid.count, PROXIES_TO_A_TASK, renew_boxes, NULL});
        crm_pair_all_parts(now);
        return;
    }
    state->tally.regrown_proxies += count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t proxy = (uint32_t)outgrown->items[i];
        uint32_t index = state->grid.ids.items[proxy];
        crm_move_proxy(world, index, renewed_box(now, proxy));
        crm_pair_part(now, index);
    }
}
