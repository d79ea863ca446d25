#include "physics/shapes/part_edits.h"

#include "physics/bodies/bodies.h"
#include "physics/pairs/pair_walks.h"
#include "physics/pairs/proxies.h"
#include "physics/seams/seams.h"

// Has the next step look for the pairs of a mover.
static void seek_pairs_for(carom_world *world, const part *subject) {
    world->state.movers.items[subject->row].flags |= MOVER_UNPAIRED;
    world->state.tally.has_unpaired = true;
    crm_wake_later(world, subject->body);
}

typedef struct part_edit {
    carom_world *world;
    uint32_t index;
} part_edit;

static bool seek_if_affected(void *context, uint32_t other) {
    const part_edit *edit = context;
    if (crm_parts_may_pair(edit->world, edit->index, other)) seek_pairs_for(edit->world, part_at(edit->world, other));
    return true;
}

static bool is_unaffected(void *context, uint32_t other) {
    const part_edit *edit = context;
    return !crm_parts_may_pair(edit->world, edit->index, other);
}

// False if there is no room.
static bool list_sensor(part_edit *edit) {
    placed_sensors *placed = &edit->world->state.tally.placed;
    if (crm_query_partners(edit->world, edit->index, is_unaffected, edit)) return true;
    for (uint32_t i = 0; i < placed->count; i++)
        if (placed->parts[i] == edit->index) return true;
    if (placed->count == COUNT_OF(placed->parts)) return false;
    placed->parts[placed->count++] = edit->index;
    return true;
}

// Only awake parts look for pairs, so a static part has its neighbours do it.
static void seek_pairs(carom_world *world, uint32_t index) {
    const part *subject = part_at(world, index);
    part_edit edit = {world, index};
    if (subject->place != PLACE_STATIC)
        seek_pairs_for(world, subject);
    else if (!part_is_sensor(world, subject) || !list_sensor(&edit))
        crm_query_partners(world, index, seek_if_affected, &edit);
    crm_wake_pending(world);
}

static void wake_other_side(carom_world *world, uint32_t pair, uint32_t other) {
    if (!(world->state.pairs.items[pair].flags & (PAIR_SENSOR | PAIR_VETOED)))
        crm_wake_later(world, part_at(world, other)->body);
}

static void mark_stale(void *context, uint32_t pair, uint32_t other) {
    (void)other;
    ((carom_world *)context)->state.pairs.items[pair].flags |= PAIR_STALE;
}

static void doubt_visitor(void *context, uint32_t pair, uint32_t other) {
    carom_world *world = context;
    // The level visits nothing, and its pairs may be very many.
    if (row_is_dynamic(world, part_at(world, other)->row) && (world->state.pairs.items[pair].flags & PAIR_SOLID))
        crm_visit_pairs_of(world, other, mark_stale, world);
}

// A body that lies on a part may have a contact with the next that holds only while this one carries the surface on.
static void doubt_seams(carom_world *world, uint32_t index) {
    if (part_at(world, index)->flags & PART_ABUTS) crm_visit_pairs_of(world, index, doubt_visitor, world);
}

static void end_pair(void *context, uint32_t pair, uint32_t other) {
    carom_world *world = context;
    if (may_bear_load(&world->state.pairs.items[pair])) wake_other_side(world, pair, other);
    crm_remove_pair(world, pair);
}

static void leave_hashes(carom_world *world, uint32_t index) {
    if (part_at(world, index)->place == PLACE_NOWHERE) return;
    doubt_seams(world, index);
    crm_visit_pairs_of(world, index, end_pair, world);
    crm_withdraw_proxy(world, index);
    crm_wake_pending(world);
}

static part_place place_for(const carom_world *world, const part *subject) {
    const body_record *record = body_at(world, subject->body);
    if (!record->enabled || subject->kind == PIECE_NONE) return PLACE_NOWHERE;
    if (record->type == CAROM_STATIC) return PLACE_STATIC;
    return row_is_awake(world, record->row) ? PLACE_AWAKE : PLACE_ASLEEP;
}

void crm_part_follow_body(carom_world *world, uint32_t index) {
    const part *subject = part_at(world, index);
    const part_place place = place_for(world, subject);
    if (place == PLACE_NOWHERE) {
        leave_hashes(world, index);
        return;
    }
    crm_insert_proxy(world, index, place, crm_fresh_box(world, subject));
    seek_pairs(world, index);
    crm_mark_seams(world, index);
}

static uint32_t *tally_for(carom_world *world, const part *subject) {
    world_tally *tally = &world->state.tally;
    return body_at(world, subject->body)->type == CAROM_STATIC ? &tally->static_parts : &tally->moving_parts;
}

void crm_part_enter(carom_world *world, uint32_t index) {
    part *subject = edit_part(world, index);
    subject->place = PLACE_NOWHERE;
    subject->row = mover_row(world, subject->body);
    if (subject->kind == PIECE_NONE) return;
    ++*tally_for(world, subject);
    crm_part_follow_body(world, index);
}

void crm_part_leave(carom_world *world, uint32_t index) {
    const part *subject = part_at(world, index);
    if (subject->kind == PIECE_NONE) return;
    --*tally_for(world, subject);
    leave_hashes(world, index);
}

static void rejudge_pair(void *context, uint32_t pair, uint32_t other) {
    const part_edit *edit = context;
    wake_other_side(edit->world, pair, other);
    if (crm_parts_may_pair(edit->world, edit->index, other))
        crm_judge_pair(edit->world, pair);
    else
        crm_remove_pair(edit->world, pair);
}

void crm_part_rejudge(carom_world *world, uint32_t index) {
    const part *subject = part_at(world, index);
    if (subject->place == PLACE_NOWHERE) return;
    part_edit edit = {world, index};
    doubt_seams(world, index);
    crm_visit_pairs_of(world, index, rejudge_pair, &edit);
    crm_retag_part(world, index);
    crm_refresh_bounds(world, index);
    seek_pairs(world, index);
}

// A veto stands until the game has it asked afresh.
static void remix_pair(void *context, uint32_t pair, uint32_t other) {
    carom_world *world = context;
    if (world->state.pairs.items[pair].flags & PAIR_VETOED) return;
    wake_other_side(world, pair, other);
    crm_judge_pair(world, pair);
}

void crm_shape_remix(carom_world *world, uint32_t shape) {
    const part_set parts = parts_of_shape(world, shape);
    crm_wake_body(world, parts.body);
    if (body_at(world, parts.body)->type != CAROM_STATIC)
        FOR_EACH_PART_IN(world, parts, index) crm_refresh_bounds(world, index);
    crm_visit_pairs_in(world, parts, remix_pair, world);
    crm_wake_pending(world);
}

static void shake_pair(void *context, uint32_t pair, uint32_t other) {
    carom_world *world = context;
    mark_stale(world, pair, other);
    if (may_bear_load(&world->state.pairs.items[pair])) wake_other_side(world, pair, other);
}

void crm_body_recentred(carom_world *world, uint32_t body) {
    mover *own = &world->state.movers.items[body_at(world, body)->row];
    if (own->flags & MOVER_RECENTRED) return;
    own->flags |= MOVER_RECENTRED;
    world->state.tally.has_unpaired = true;
    crm_visit_pairs_in(world, parts_of_body(body), shake_pair, world);
    crm_wake_pending(world);
}

static void disturb_pair(void *context, uint32_t pair, uint32_t other) {
    carom_world *world = context;
    const part *moved = part_at(world, near_side_of(world, pair, other));
    if (moved->flags & PART_ABUTS) doubt_visitor(world, pair, other);
    shake_pair(world, pair, other);
    if (!aabb_overlaps(crm_fresh_box(world, moved), crm_proxy_box(world, part_at(world, other))))
        crm_remove_pair(world, pair);
}

static void move_parts(carom_world *world, part_set parts, void (*mark_seams)(carom_world *, uint32_t)) {
    crm_visit_pairs_in(world, parts, disturb_pair, world);
    FOR_EACH_PART_IN(world, parts, index) {
        const part *subject = part_at(world, index);
        if (subject->place == PLACE_NOWHERE) continue;
        crm_move_proxy(world, index, crm_fresh_box(world, subject));
        seek_pairs(world, index);
        mark_seams(world, index);
    }
}

void crm_shape_changed(carom_world *world, uint32_t shape) {
    const part_set parts = parts_of_shape(world, shape);
    move_parts(world, parts, crm_mark_seams);
    FOR_EACH_PART_IN(world, parts, index) crm_part_rejudge(world, index);
}

void crm_body_moved(carom_world *world, uint32_t body) { move_parts(world, parts_of_body(body), crm_mark_outer_seams); }

static void wake_if_presumed(void *context, uint32_t pair, uint32_t other) {
    carom_world *world = context;
    if (world->state.pairs.items[pair].drift == PRESUMED_SOLID) wake_other_side(world, pair, other);
}

void crm_body_set_off(carom_world *world, uint32_t body) {
    if (!row_count(rows_of(world, LIST_DYNAMIC_ASLEEP, LIST_DYNAMIC_ASLEEP))) return;
    crm_visit_pairs_in(world, parts_of_body(body), wake_if_presumed, world);
    crm_wake_pending(world);
}
