// The order in which the pairs of a crowd bounce, all before the solve. In a small crowd, such as a rack of balls, it
// is the order in which their tiny gaps would close: any fixed one would send every blow the same way. In a heap nobody
// can tell, and a few rounds through the list cost far less. The solver stops whatever is still closing.
#include "physics/bounces/crowd_hits.h"
#include "physics/contacts/admission.h"
#include "physics/events/echoes.h"
#include "physics/events/events.h"
#include "physics/harvest.h"
#include "physics/impacts/impact_rules.h"
#include "physics/islands/islands.h"

// Contacts: the most in a small crowd. It may have so many bounces for each.
enum { LARGEST_SMALL_CROWD = 256, BOUNCES_TO_A_CONTACT = 16 };

// In touching distances: the gap that surfaces in contact are taken to have, so that the faster meet first.
#define LEAST_GAP 0.05F

// In a heap, a bounce passes along a touching row in one round if the pairs are in order, and a pair or two a round if
// not. With fewer rounds than these, a deep pit of elastic balls packs tight and goes dead. A small world can afford
// more: as many as make this number of visits to pairs.
enum { FEWEST_ROUNDS = 8, MOST_ROUNDS = 64, VISITS_FOR_MORE_ROUNDS = 4096 };

// Small crowds

typedef struct blow_queue {
    step *now;
    uint32_t room;     // in the scratch's `queue`, whose keys are a moment and an edge
    uint32_t *firsts;  // by row: a side of an edge, which is twice its index and one more for b
    uint32_t *follows; // by side: the next on the same body
    uint8_t *pumps;    // by edge: its bounces, if it is with a kinematic body that moves
} blow_queue;

static island *island_of_edge(const step_scratch *scratch, graph_edge edge) {
    return island_with(scratch, range_has(scratch->island_rows, edge.a) ? edge.a : edge.b);
}

static bool is_in_a_heap(const step_scratch *scratch, graph_edge edge) {
    return island_of_edge(scratch, edge)->contact_count > LARGEST_SMALL_CROWD;
}

static void queue_if_closing(const blow_queue *blows, uint32_t edge, float moment) {
    const carom_world *world = blows->now->world;
    key_array *queue = &blows->now->scratch->queue;
    const uint32_t index = edge_index(blows->now->scratch->edges.items[edge]);
    const part_pair *pair = &world->state.pairs.items[index];
    const contact_constraint *contact = &world->state.contacts.items[index];
    if (!(pair->flags & PAIR_BOUNCY) || queue->count == blows->room) return;
    const float speed = crm_fastest_point(&world->state, index);
    if (!(speed > (contact_kicks(contact) ? world->scale.slop : world->scale.bounce_speed))) return;
    const float gap =
        max_float(contact->points[nearest_point(pair, contact)].separation, 0) + LEAST_GAP * world->scale.touch;
    crm_queue_push(queue, (uint64_t)bits_of_time(moment + gap / speed) << 32 | edge);
}

// Queues the marked contacts of small crowds. Returns whether any other is marked, which is in a heap.
static bool queue_first_blows(const blow_queue *blows) {
    const step_scratch *scratch = blows->now->scratch;
    bool has_heap = false;
    for (uint32_t first = 0; first < scratch->contact_count; first += MARKS_TO_A_WORD) {
        for (uint32_t bits = scratch->marks.items[first / MARKS_TO_A_WORD]; bits; bits &= bits - 1) {
            const uint32_t edge = first + lowest_bit(bits);
            if (is_in_a_heap(scratch, scratch->edges.items[edge]))
                has_heap = true;
            else
                queue_if_closing(blows, edge, 0);
        }
    }
    return has_heap;
}

// The level passes nothing on, so all of it shares a list that is never read.
static void link_side(const blow_queue *blows, uint32_t side, uint32_t row) {
    uint32_t *first = &blows->firsts[range_has(blows->now->scratch->island_rows, row) ? row : STILL_ROW];
    blows->follows[side] = *first;
    *first = side;
}

static void link_edges(const blow_queue *blows) {
    const step_scratch *scratch = blows->now->scratch;
    blows->firsts[STILL_ROW] = NO_INDEX;
    for (uint32_t i = 0; i < scratch->constrained.count; i++) blows->firsts[scratch->constrained.items[i]] = NO_INDEX;
    for (uint32_t i = 0; i < scratch->contact_count; i++) {
        link_side(blows, 2 * i, scratch->edges.items[i].a);
        link_side(blows, 2 * i + 1, scratch->edges.items[i].b);
        blows->pumps[i] = 0;
    }
}

static void pass_on(const blow_queue *blows, uint32_t row, float moment) {
    if (!range_has(blows->now->scratch->island_rows, row)) return;
    for (uint32_t side = blows->firsts[row]; side != NO_INDEX; side = blows->follows[side])
        queue_if_closing(blows, side / 2, moment);
}

static bool can_pump(const carom_world *world, uint32_t row) {
    return !row_is_dynamic(world, row) && !is_still(world->state.velocities.items[row]);
}

static void bounce_in_order(const blow_queue *blows) {
    step_scratch *scratch = blows->now->scratch;
    mixing memo = NO_MIX;
    link_edges(blows);
    while (scratch->queue.count) {
        const uint64_t key = crm_queue_pop(&scratch->queue);
        const graph_edge edge = scratch->edges.items[(uint32_t)key];
        island *crowd = island_of_edge(scratch, edge);
        uint8_t *pumps = &blows->pumps[(uint32_t)key];
        if (crowd->now.bounces == BOUNCES_TO_A_CONTACT * crowd->contact_count || *pumps == MOST_PUMPS ||
            !crm_bounce_pair(blows->now, edge_index(edge), &memo))
            continue;
        crowd->now.bounces++;
        if (can_pump(blows->now->world, edge.a) || can_pump(blows->now->world, edge.b)) ++*pumps;
        const float moment = float_of_bits((uint32_t)(key >> 32));
        pass_on(blows, edge.a, moment);
        pass_on(blows, edge.b, moment);
    }
}

// Heaps

// Returns whether any bounced.
static bool bounce_word(step *now, const closing_watch *watches, uint32_t word, bool backward, mixing *memo) {
    const closing_kernels *kernels = closing_kernels_of(now);
    const body_row *velocities = now->world->state.velocities.items;
    const graph_edge *edges = now->scratch->edges.items + (size_t)word * MARKS_TO_A_WORD;
    bool bounced = false;
    for (uint32_t bits = kernels->find(&watches[word], velocities, UINT32_MAX); bits;) {
        const uint32_t place = backward ? highest_bit(bits) : lowest_bit(bits);
        const uint32_t ahead = backward ? (1U << place) - 1 : ~1U << place;
        bits &= ahead;
        if (!is_in_a_heap(now->scratch, edges[place]) || !crm_bounce_pair(now, edge_index(edges[place]), memo))
            continue;
        bounced = true;
        const uint32_t struck = kernels->find_neighbours(&watches[word], place, ahead);
        if (struck) bits = (bits & ~struck) | kernels->find(&watches[word], velocities, struck);
    }
    return bounced;
}

static void bounce_in_rounds(step *now, const closing_watch *watches, uint32_t words) {
    const uint32_t pairs = now->world->state.tally.awake_pairs;
    const uint32_t rounds = min_index(max_index(VISITS_FOR_MORE_ROUNDS / (pairs + 1), FEWEST_ROUNDS), MOST_ROUNDS);
    mixing memo = NO_MIX;
    bool bounced = true;
    for (uint32_t round = 0; round < rounds && bounced; round++) {
        const bool backward = round % 2;
        bounced = false;
        for (uint32_t i = 0; i < words; i++)
            bounced |= bounce_word(now, watches, backward ? words - 1 - i : i, backward, &memo);
    }
}

void crm_bounce_crowds(step *now) {
    step_scratch *scratch = now->scratch;
    heap *memory = &now->world->memory;
    const uint32_t count = scratch->contact_count;
    const uint32_t words = (count + MARKS_TO_A_WORD - 1) / MARKS_TO_A_WORD;
    if (!now->solid_bounce.value ||
        !secure(now, array_reserve(memory, &scratch->batches, (uint64_t)words * sizeof(closing_watch))))
        return;
    closing_watch *watches = (void *)scratch->batches.items; // which the solver has yet to fill
    if (!crm_mark_closing(now, PAIR_BOUNCY, watches) ||
        !secure(now, array_reserve(memory, &scratch->queue, 2 * count) &&
                         array_reserve(memory, &scratch->spare_keys, count) &&
                         array_reserve(memory, &scratch->keys, count)))
        return;
    const blow_queue blows = {now, 2 * count, scratch->actor_of.items, (void *)scratch->spare_keys.items,
                              (void *)scratch->keys.items};
    const uint32_t moment = event_moment(now->world);
    scratch->queue.count = 0;
    const bool has_heap = queue_first_blows(&blows);
    if (scratch->queue.count) bounce_in_order(&blows);
    if (has_heap) bounce_in_rounds(now, watches, words);
    crm_merge_rattles(now, moment);
}
