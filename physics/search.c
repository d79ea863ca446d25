// Finding pairs, once a step, after the solve. Each awake part's box is made to hold the path that it has just taken,
// so the same pairs serve this step's impacts and the next step's contacts. Boxes have room to spare, and while few
// parts outgrow theirs only those are looked at; otherwise the grid is rebuilt and searched whole.
#include "physics/search.h"

#include "physics/clumps.h"
#include "physics/harvest.h"
#include "physics/pairs.h"
#include "physics/proxies.h"

// Looking at one part costs about this many times its share of a rebuild.
enum { SINGLE_COST = 14, PROXIES_TO_A_TASK = 1024 };

FORCE_INLINE path_end last_path(const step *now, uint32_t row) {
    const world_state *state = &now->world->state;
    return (path_end){&state->poses.items[row], state->motions.items[row], state->velocities.items[row].linear,
                      now->dt};
}

FORCE_INLINE aabb renewed_box(const step *now, uint32_t proxy) {
    const proxy_bounds *bounds = &now->world->state.proxies.items[proxy];
    return roomy_box(bounds, last_path(now, bounds->row), box_margin(now->world), now->dt);
}

static void sift_pairs(void *context, const id_pair *found, uint32_t count) {
    key_harvest *harvest = context;
    const carom_world *world = harvest->now->world;
    part_pair *pairs = world->state.pairs.items;
    uint64_t fresh[KEYS_TO_A_BATCH];
    uint32_t fresh_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (is_thinned_out(world, found[i].a, found[i].b)) continue;
        uint32_t index = pair_between(world, found[i].a, found[i].b, false);
        if (index != NO_INDEX) {
            pairs[index].flags |= PAIR_SEEN;
            if (!(pairs[index].flags & PAIR_ARC)) continue;
            index = pair_between(world, found[i].a, found[i].b, true);
            if (index != NO_INDEX) pairs[index].flags |= PAIR_SEEN;
        } else if (crm_parts_may_pair(world, found[i].a, found[i].b)) {
            fresh[fresh_count++] = unordered_key(found[i].a, found[i].b);
            if (fresh_count < KEYS_TO_A_BATCH) continue;
            hand_in(harvest, fresh, fresh_count);
            fresh_count = 0;
        }
    }
    if (fresh_count) hand_in(harvest, fresh, fresh_count);
}

static void end_unseen_pairs(carom_world *world) {
    for (uint32_t index = world->state.tally.awake_pairs; index-- > 0;) {
        part_pair *pair = &world->state.pairs.items[index];
        if (pair->flags & PAIR_SEEN)
            pair->flags &= (uint16_t)~PAIR_SEEN;
        else
            crm_remove_pair(world, index);
    }
}

static void rebuild_and_search(step *now) {
    carom_world *world = now->world;
    world_state *state = &world->state;
    key_array *keys = &now->scratch->keys;
    enum { OTHERS = 2 };
    const spatial_hash *const others[OTHERS] = {&state->static_hash, &state->sleeper_hash};
    crm_grid_rebuild(&state->grid, world->pool);
    state->tally.regrown_proxies = 0;
    keys->count = 0;
    key_harvest harvest;
    bool complete;
    do {
        harvest = (key_harvest){now, {0}, keys->capacity};
        complete = crm_grid_find_pairs(&state->grid, others, OTHERS, world->pool, sift_pairs, &harvest);
    } while (harvest.count.value > harvest.capacity &&
             secure(now, array_reserve(&world->memory, keys, harvest.count.value)));
    end_unseen_pairs(world);

    uint32_t count = harvest.count.value;
    bool added = count <= harvest.capacity && sort_keys(now, count) &&
                 secure(now, crm_reserve_pairs(world, state->pairs.count + count));
    for (uint32_t i = 0; i < count && added; i++)
        added = secure(now, crm_add_pair(world, (uint32_t)(keys->items[i] >> 32), (uint32_t)keys->items[i]));
    state->tally.crowd_capped = !complete || state->tally.has_buried;
    state->tally.must_rebuild = !added;
}

typedef struct part_search {
    step *now;
    uint32_t index;
} part_search;

static bool pair_up(void *context, uint32_t other) {
    const part_search *search = context;
    carom_world *world = search->now->world;
    if (other == search->index || pair_between(world, search->index, other, false) != NO_INDEX ||
        !crm_parts_may_pair(world, search->index, other))
        return true;
    return secure(search->now, crm_add_pair(world, search->index, other));
}

static void search_around(step *now, uint32_t index) {
    carom_world *world = now->world;
    part_search search = {now, index};
    if (!crm_query_parts(world, crm_proxy_box(world, part_at(world, index)), pair_up, &search))
        world->state.tally.must_rebuild = true;
}

// How many more parts may be looked at singly before a rebuild is the cheaper.
static uint32_t singles_left(const world_state *state) {
    uint32_t most = state->grid.count / SINGLE_COST;
    if (state->tally.must_rebuild || state->tally.crowd_capped || state->tally.regrown_proxies >= most) return 0;
    return most - state->tally.regrown_proxies;
}

void crm_pair_new_parts(step *now) {
    carom_world *world = now->world;
    world_state *state = &world->state;
    if (!state->tally.has_unpaired && !state->tally.must_rebuild) return;
    row_range rows = awake_rows(world);
    uint32_t count = 0;
    for (uint32_t row = rows.begin; row < rows.end; row++)
        count += (state->movers.items[row].flags & MOVER_UNPAIRED) != 0;
    bool singly = count <= singles_left(state) && !state->tally.must_rebuild;
    // Pairs that come faster than this are of bodies in a heap, which only the grid's own search keeps bounded.
    uint32_t most_pairs = state->pairs.count + 32 * (state->grid.count + 64);
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        mover *own = &state->movers.items[row];
        if (!(own->flags & MOVER_UNPAIRED)) continue;
        own->flags &= (uint16_t) ~(MOVER_UNPAIRED | MOVER_RECENTRED);
        singly = singly && state->pairs.count < most_pairs;
        if (!singly) continue;
        FOR_EACH_PART(world, own->body, index) {
            if (part_at(world, index)->place == PLACE_AWAKE) search_around(now, index);
        }
    }
    state->tally.has_unpaired = false;
    if (!singly) rebuild_and_search(now);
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
        rebuild_and_search(now);
        return;
    }
    state->tally.regrown_proxies += count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t proxy = (uint32_t)outgrown->items[i];
        uint32_t index = state->grid.ids.items[proxy];
        crm_move_proxy(world, index, renewed_box(now, proxy));
        search_around(now, index);
    }
}
