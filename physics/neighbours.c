#include "physics/neighbours.h"

#include "physics/clumps.h"
#include "physics/pairs.h"
#include "physics/proxies.h"

// While the grid is leaving pairs out, a part with this many neighbours may be one whose pairs it left.
enum { NEIGHBOURS_OF_A_CLUMP = 24 };

typedef struct neighbour_search {
    step *now;
    uint32_t index;
} neighbour_search;

static neighbourhood *place_for(const step *now, uint32_t index) {
    return &now->scratch->neighbourhoods[index % NEIGHBOURHOODS];
}

void crm_forget_neighbours(step *now) {
    now->scratch->neighbours.count = 0;
    for (uint32_t i = 0; i < NEIGHBOURHOODS; i++) place_for(now, i)->part = NO_INDEX;
}

static bool note_neighbour(void *context, uint32_t other) {
    const neighbour_search *search = context;
    step *now = search->now;
    carom_world *world = now->world;
    if (other == search->index) return true;
    now->neighbours_seen++;
    const bool buried = part_is_buried(world, search->index) || part_is_buried(world, other);
    if (buried && row_is_dynamic(world, part_at(world, other)->row)) return true;
    const paired_part found = {other, pair_between(world, search->index, other, false)};
    return secure(now, array_append(&world->memory, &now->scratch->neighbours, found));
}

static void search_box(step *now, uint32_t index) {
    const carom_world *world = now->world;
    const aabb box = crm_proxy_box(world, part_at(world, index));
    const row_range kinematic = rows_of(world, LIST_KINEMATIC_ASLEEP, LIST_KINEMATIC_AWAKE);
    neighbour_search search = {now, index};
    if (!row_count(kinematic) && part_is_buried(world, index))
        crm_hash_query(&world->state.static_hash, box, note_neighbour, &search);
    else
        crm_query_parts(world, box, note_neighbour, &search);
}

// NO_INDEX if they may have none.
static uint32_t make_pair(step *now, uint32_t index, uint32_t other, bool in_clump) {
    carom_world *world = now->world;
    if ((in_clump && row_is_dynamic(world, part_at(world, other)->row)) || !crm_parts_may_pair(world, index, other) ||
        !secure(now, crm_add_pair(world, index, other, &NO_VERDICT)))
        return NO_INDEX;
    if (place_for(now, other)->part == other) place_for(now, other)->part = NO_INDEX;
    return pair_between(world, index, other, false);
}

static neighbour_list find_neighbours(step *now, uint32_t index, bool makes_pairs) {
    step_scratch *scratch = now->scratch;
    if (scratch->neighbours.count >= KEPT_NEIGHBOURS) crm_forget_neighbours(now);
    const uint32_t first = scratch->neighbours.count;
    search_box(now, index);
    const uint32_t found = scratch->neighbours.count - first;
    const bool in_clump = now->world->state.tally.crowd_capped && found >= NEIGHBOURS_OF_A_CLUMP;
    paired_part *list = scratch->neighbours.items + first;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < found; i++) {
        list[kept] = list[i];
        if (makes_pairs && list[kept].pair == NO_INDEX)
            list[kept].pair = make_pair(now, index, list[kept].part, in_clump);
        kept += is_index(list[kept].pair);
    }
    scratch->neighbours.count = first + kept;
    *place_for(now, index) = (neighbourhood){index, first, kept};
    return (neighbour_list){list, list + kept};
}

neighbour_list crm_neighbours_of(step *now, uint32_t index) {
    const neighbourhood *own = place_for(now, index);
    if (own->part != index) return find_neighbours(now, index, false);
    const paired_part *list = now->scratch->neighbours.items + own->first;
    now->neighbours_seen += own->count;
    return (neighbour_list){list, list + own->count};
}

neighbour_list crm_outgrow_box(step *now, uint32_t index, aabb box) {
    world_state *state = &now->world->state;
    crm_grid_move(&state->grid, part_at(now->world, index)->proxy, box);
    state->tally.regrown_proxies++;
    return find_neighbours(now, index, true);
}
