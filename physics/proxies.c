#include "physics/proxies.h"

#include "physics/bodies.h"
#include "physics/pairs.h"
#include "physics/seams.h"

// The grid pairs no two proxies with the same tag. A negative group shuts out more than a body does.
#define TAG_GROUP 0x80000000U
// No group is numbered zero, so that tag is free for the parts of buried bodies.
#define TAG_BURIED TAG_GROUP

bool crm_reserve_proxies(carom_world *world, bool is_static, uint32_t extra) {
    world_state *state = &world->state;
    heap *memory = &world->memory;
    if (is_static) return crm_hash_reserve(&state->static_hash, memory, state->tally.static_parts + extra);
    uint32_t total = state->tally.moving_parts + extra;
    return crm_grid_reserve(&state->grid, memory, total) && array_reserve_tight(memory, &state->proxies, total) &&
           (!world->def.allow_sleep || crm_hash_reserve(&state->sleeper_hash, memory, total));
}

aabb crm_proxy_box(const carom_world *world, const part *subject) {
    const world_state *state = &world->state;
    if (subject->place == PLACE_AWAKE) return state->grid.boxes.items[subject->proxy];
    return crm_hash_box(subject->place == PLACE_STATIC ? &state->static_hash : &state->sleeper_hash, subject->proxy);
}

static bool query_movers(const carom_world *world, aabb box, box_visitor *visit, void *context) {
    const spatial_hash *sleepers = &world->state.sleeper_hash;
    return (!sleepers->count || crm_hash_query(sleepers, box, visit, context)) &&
           crm_grid_query(&world->state.grid, box, visit, context);
}

bool crm_query_parts(const carom_world *world, aabb box, box_visitor *visit, void *context) {
    return crm_hash_query(&world->state.static_hash, box, visit, context) && query_movers(world, box, visit, context);
}

static uint32_t tag_of(const carom_world *world, const part *subject) {
    const shape_traits *traits = traits_at(world, subject->traits);
    bool grouped = traits->group < 0 && traits->group > -TAG_NEVER_CAPPED;
    bool capped = body_at(world, subject->body)->type == CAROM_DYNAMIC && !(traits->flags & SHAPE_SENSOR);
    if (capped && (world->state.movers.items[subject->row].flags & MOVER_BURIED)) return TAG_BURIED;
    return (grouped ? TAG_GROUP | (uint32_t)-traits->group : subject->body) | (capped ? 0U : TAG_NEVER_CAPPED);
}

static proxy_bounds bounds_of(const carom_world *world, const part *subject) {
    placed_piece core = {piece_of(world, subject), {{0, 0}, NO_ROTATION}};
    core.piece.radius = 0;
    aabb box = crm_piece_bounds(&core);
    return (proxy_bounds){add(subject->center, lerp(box.min, box.max, 0.5F)), scale(sub(box.max, box.min), 0.5F),
                          subject->radius,
                          subject->row | (traits_at(world, subject->traits)->restitution > 0 ? PROXY_BOUNCY : 0U)};
}

// The box of a part that has just appeared where it is. Two boxes overlap whenever their parts are near.
static aabb fresh_box(const carom_world *world, const part *subject) {
    body_pose pose = pose_of(world, subject->body);
    return aabb_grow(crm_part_bounds(world, subject, &pose), world->scale.near / 2);
}

static void note_static_change(world_state *state) { state->tally.static_revision = ++state->statics.clock; }

static void enter_grid(carom_world *world, uint32_t index, aabb box, bool in_bulk) {
    part *subject = edit_part(world, index);
    subject->place = PLACE_AWAKE;
    subject->proxy = (in_bulk ? crm_grid_append : crm_grid_add)(&world->state.grid, box, index, tag_of(world, subject));
    array_push(&world->state.proxies, bounds_of(world, subject));
}

static void insert(carom_world *world, uint32_t index, part_place place, aabb box) {
    if (place == PLACE_AWAKE) {
        enter_grid(world, index, box, false);
        return;
    }
    world_state *state = &world->state;
    part *subject = edit_part(world, index);
    subject->place = (unsigned char)(place & 3);
    subject->proxy = crm_hash_insert(place == PLACE_STATIC ? &state->static_hash : &state->sleeper_hash, box, index);
    if (place == PLACE_STATIC) note_static_change(state);
}

static void withdraw(carom_world *world, uint32_t index) {
    world_state *state = &world->state;
    part *subject = edit_part(world, index);
    uint32_t proxy = subject->proxy;
    if (subject->place == PLACE_AWAKE) {
        crm_grid_remove(&state->grid, proxy);
        state->proxies.items[proxy] = state->proxies.items[--state->proxies.count];
        if (proxy < state->proxies.count) edit_part(world, state->grid.labels.items[proxy].id)->proxy = proxy;
    } else {
        crm_hash_remove(subject->place == PLACE_STATIC ? &state->static_hash : &state->sleeper_hash, proxy);
        if (subject->place == PLACE_STATIC) note_static_change(state);
    }
    subject->place = PLACE_NOWHERE;
}

// Has the next step look for the pairs of a mover.
static void seek_pairs_for(carom_world *world, const part *subject) {
    world->state.movers.items[subject->row].flags |= MOVER_UNPAIRED;
    world->state.tally.has_unpaired = true;
    crm_wake_later(world, subject->body);
}

typedef struct part_edit {
    carom_world *world;
    uint32_t index;
    aabb box; // its new one
} part_edit;

static bool seek_if_affected(void *context, uint32_t other) {
    const part_edit *edit = context;
    if (crm_parts_may_pair(edit->world, edit->index, other)) seek_pairs_for(edit->world, part_at(edit->world, other));
    return true;
}

// Only awake parts look for pairs, so a static part has its neighbours do it.
static void seek_pairs(carom_world *world, uint32_t index) {
    const part *subject = part_at(world, index);
    part_edit edit = {world, index, crm_proxy_box(world, subject)};
    if (subject->place == PLACE_STATIC)
        query_movers(world, edit.box, seek_if_affected, &edit);
    else
        seek_pairs_for(world, subject);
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
    if (world->state.pairs.items[pair].flags & PAIR_SOLID) wake_other_side(world, pair, other);
    crm_remove_pair(world, pair);
}

static void leave_hashes(carom_world *world, uint32_t index) {
    if (part_at(world, index)->place == PLACE_NOWHERE) return;
    doubt_seams(world, index);
    crm_visit_pairs_of(world, index, end_pair, world);
    withdraw(world, index);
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
    insert(world, index, place, fresh_box(world, subject));
    seek_pairs(world, index);
    crm_mark_seams(world, index);
}

void crm_part_fall_asleep(carom_world *world, uint32_t index) {
    if (part_at(world, index)->place != PLACE_AWAKE) return;
    const aabb box = crm_proxy_box(world, part_at(world, index));
    withdraw(world, index);
    insert(world, index, PLACE_ASLEEP, box);
}

void crm_part_wake(carom_world *world, uint32_t index, bool in_bulk) {
    if (part_at(world, index)->place != PLACE_ASLEEP) return;
    const aabb box = crm_proxy_box(world, part_at(world, index));
    withdraw(world, index);
    enter_grid(world, index, box, in_bulk);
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

void crm_retag_part(carom_world *world, uint32_t index) {
    const part *subject = part_at(world, index);
    if (subject->place == PLACE_AWAKE) retag_proxy(&world->state.grid, subject->proxy, tag_of(world, subject));
}

void crm_part_rejudge(carom_world *world, uint32_t index) {
    const part *subject = part_at(world, index);
    if (subject->place == PLACE_NOWHERE) return;
    part_edit edit = {world, index, crm_proxy_box(world, subject)};
    doubt_seams(world, index);
    crm_visit_pairs_of(world, index, rejudge_pair, &edit);
    if (subject->place == PLACE_AWAKE) { // its tag may have changed
        withdraw(world, index);
        insert(world, index, PLACE_AWAKE, edit.box);
    }
    seek_pairs(world, index);
}

static void disturb_pair(void *context, uint32_t pair, uint32_t other) {
    const part_edit *edit = context;
    part_pair *disturbed = &edit->world->state.pairs.items[pair];
    disturbed->flags |= PAIR_STALE;
    if (disturbed->flags & PAIR_SOLID) wake_other_side(edit->world, pair, other);
    if (!aabb_overlaps(edit->box, crm_proxy_box(edit->world, part_at(edit->world, other))))
        crm_remove_pair(edit->world, pair);
}

void crm_part_moved(carom_world *world, uint32_t index) {
    const part *subject = part_at(world, index);
    part_place place = (part_place)subject->place;
    if (place == PLACE_NOWHERE) return;
    part_edit edit = {world, index, fresh_box(world, subject)};
    doubt_seams(world, index);
    crm_visit_pairs_of(world, index, disturb_pair, &edit);
    withdraw(world, index);
    insert(world, index, place, edit.box);
    seek_pairs(world, index);
    crm_mark_seams(world, index);
}

// Rounded outward, so that boxes which overlapped still do and their pairs can still be found.
static aabb shifted_box(aabb box, dvec2 origin) {
    aabb min = aabb_at((aabb){{0, 0}, {0, 0}}, displace((dvec2){-origin.x, -origin.y}, box.min));
    aabb max = aabb_at((aabb){{0, 0}, {0, 0}}, displace((dvec2){-origin.x, -origin.y}, box.max));
    return aabb_union(min, max);
}

void crm_shift_proxies(carom_world *world, dvec2 origin) {
    for (uint32_t body = 0; body < world->state.bodies.count; body++) {
        if (!slot_in_use(&world->state.bodies, body)) continue;
        FOR_EACH_PART(world, body, index) {
            const part *subject = part_at(world, index);
            part_place place = (part_place)subject->place;
            if (place == PLACE_NOWHERE) continue;
            // A half-plane's box stays at the bounds of the world.
            aabb box = subject->kind == PIECE_PLANE ? fresh_box(world, subject)
                                                    : shifted_box(crm_proxy_box(world, subject), origin);
            withdraw(world, index);
            insert(world, index, place, box);
        }
    }
    world->state.tally.must_rebuild = true;
}
