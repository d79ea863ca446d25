#include "physics/impacts/neighbours.h"

#include "physics/pairs/clumps.h"
#include "physics/pairs/pairs.h"
#include "physics/pairs/proxies.h"

// While the grid is leaving pairs out, a part with this many neighbours may be one whose pairs it left.
enum { NEIGHBOURS_OF_A_CLUMP = 24 };

// A search of a small box is quicker than going through a longer list.
enum { LONGEST_KEPT_LIST = 32 };

// A part's whole box is searched if it is at most this many times the area that is asked about.
#define ROOMIEST_BOX 4.0F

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

// Where the next list goes.
static uint32_t open_list(step *now) {
    if (now->scratch->neighbours.count >= KEPT_NEIGHBOURS) crm_forget_neighbours(now);
    return now->scratch->neighbours.count;
}

static bool are_left_out(const carom_world *world, uint32_t index, uint32_t other) {
    return (part_is_buried(world, index) || part_is_buried(world, other)) &&
           row_is_dynamic(world, part_at(world, other)->row);
}

static bool note_neighbour(void *context, uint32_t other) {
    const neighbour_search *search = context;
    step *now = search->now;
    carom_world *world = now->world;
    if (other == search->index) return true;
    now->neighbours_seen++;
    if (are_left_out(world, search->index, other)) return true;
    const paired_part found = {other, pair_between(world, search->index, other, false)};
    return secure(now, array_append(&world->memory, &now->scratch->neighbours, found));
}

static void search_box(step *now, uint32_t index, aabb box) {
    const carom_world *world = now->world;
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

// The last pair first. In a jam the last contact has its way, so a body would be batted to and fro if the order varied.
static void put_in_chain_order(paired_part *list, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        const paired_part next = list[i];
        uint32_t place = i;
        for (; place && list[place - 1].pair < next.pair; place--) list[place] = list[place - 1];
        list[place] = next;
    }
}

static neighbour_list find_neighbours(step *now, uint32_t index, aabb box, bool makes_pairs) {
    step_scratch *scratch = now->scratch;
    const uint32_t first = open_list(now);
    search_box(now, index, box);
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
    if (kept <= LONGEST_KEPT_LIST) put_in_chain_order(list, kept);
    scratch->neighbours.count = first;
    return (neighbour_list){list, list + kept};
}

// Lists all the pairs of a part. False if its chain is too long, or there is none.
static bool read_chain(step *now, uint32_t index, neighbour_list *list) {
    step_scratch *scratch = now->scratch;
    const uint32_t first = open_list(now);
    if (!crm_update_chains(now) ||
        !secure(now, array_reserve(&now->world->memory, &scratch->neighbours, first + LONGEST_KEPT_LIST)))
        return false;
    paired_part *found = scratch->neighbours.items + first;
    uint32_t count = 0;
    uint32_t length = 0;
    for (uint32_t link = first_link_of(&scratch->chains, index); link != NO_INDEX;
         link = scratch->chains.next.items[link]) {
        if (++length > LONGEST_KEPT_LIST) return false;
        const part_pair *pair = &now->world->state.pairs.items[link / 2];
        const uint32_t parts[2] = {pair->a, pair->b};
        found[count] = (paired_part){parts[!(link % 2)], link / 2};
        count += (parts[link % 2] == index) & !(pair->flags & PAIR_SECOND_LOBE) &
                 !are_left_out(now->world, index, found[count].part);
    }
    now->neighbours_seen += count;
    *list = (neighbour_list){found, found + count};
    return true;
}

// For the list of a part's whole box, which has just been found.
static neighbour_list remember(const step *now, uint32_t index, neighbour_list found) {
    const uint32_t count = (uint32_t)(found.end - found.begin);
    const bool is_short = count <= LONGEST_KEPT_LIST;
    *place_for(now, index) = (neighbourhood){is_short ? index : NO_INDEX, now->scratch->neighbours.count, count};
    if (is_short) now->scratch->neighbours.count += count;
    return found;
}

static float area_of(aabb box) { return (box.max.x - box.min.x) * (box.max.y - box.min.y); }

neighbour_list crm_neighbours_in(step *now, uint32_t index, aabb box) {
    const neighbourhood *own = place_for(now, index);
    if (own->part == index) {
        const paired_part *list = now->scratch->neighbours.items + own->first;
        now->neighbours_seen += own->count;
        return (neighbour_list){list, list + own->count};
    }
    neighbour_list chained;
    if (read_chain(now, index, &chained)) return remember(now, index, chained);
    const aabb whole = crm_proxy_box(now->world, part_at(now->world, index));
    if (area_of(whole) > ROOMIEST_BOX * area_of(box)) return find_neighbours(now, index, box, false);
    return remember(now, index, find_neighbours(now, index, whole, false));
}

neighbour_list crm_outgrow_box(step *now, uint32_t index, aabb box) {
    world_state *state = &now->world->state;
    crm_grid_move(&state->grid, part_at(now->world, index)->proxy, box);
    state->tally.regrown_proxies++;
    return remember(now, index, find_neighbours(now, index, box, true));
}
