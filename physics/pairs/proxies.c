#include "physics/pairs/proxies.h"

#include "physics/bodies/bodies.h"
#include "physics/shapes/parts.h"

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

bool crm_query_movers(const carom_world *world, aabb box, box_visitor *visit, void *context) {
    const spatial_hash *sleepers = &world->state.sleeper_hash;
    return (!sleepers->count || crm_hash_query(sleepers, box, visit, context)) &&
           crm_grid_query(&world->state.grid, box, visit, context);
}

bool crm_query_parts(const carom_world *world, aabb box, box_visitor *visit, void *context) {
    return crm_hash_query(&world->state.static_hash, box, visit, context) &&
           crm_query_movers(world, box, visit, context);
}

bool crm_query_partners(const carom_world *world, uint32_t index, box_visitor *visit, void *context) {
    const part *subject = part_at(world, index);
    const aabb box = crm_proxy_box(world, subject);
    if (subject->place == PLACE_STATIC || shuns_the_level(world, subject))
        return crm_query_movers(world, box, visit, context);
    return crm_query_parts(world, box, visit, context);
}

static uint32_t tag_of(const carom_world *world, const part *subject) {
    const shape_traits *traits = traits_at(world, subject->traits);
    bool grouped = traits->group < 0 && traits->group > -TAG_NEVER_CAPPED;
    bool is_solid = !(traits->flags & SHAPE_SENSOR);
    bool capped = is_solid && body_at(world, subject->body)->type == CAROM_DYNAMIC;
    if (is_solid && !capped) return TAG_KINEMATIC;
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

aabb crm_fresh_box(const carom_world *world, const part *subject) {
    body_pose pose = pose_of(world, subject->body);
    return aabb_grow(crm_part_bounds(world, subject, &pose), world->scale.near / 2);
}

static spatial_hash *hash_for(world_state *state, part_place place) {
    return place == PLACE_STATIC ? &state->static_hash : &state->sleeper_hash;
}

static void note_category(carom_world *world, const part *subject) {
    if (subject->place == PLACE_STATIC)
        world->state.tally.static_categories |= traits_at(world, subject->traits)->category;
}

static void enter_grid(carom_world *world, uint32_t index, aabb box, bool in_bulk) {
    part *subject = edit_part(world, index);
    subject->place = PLACE_AWAKE;
    subject->proxy = (in_bulk ? crm_grid_append : crm_grid_add)(&world->state.grid, box, index, tag_of(world, subject));
    array_push(&world->state.proxies, bounds_of(world, subject));
}

void crm_insert_proxy(carom_world *world, uint32_t index, part_place place, aabb box) {
    if (place == PLACE_AWAKE) {
        enter_grid(world, index, box, false);
        return;
    }
    world_state *state = &world->state;
    part *subject = edit_part(world, index);
    subject->place = (unsigned char)(place & 3);
    subject->proxy = crm_hash_insert(hash_for(state, place), box, index);
    state->tally.static_sensors += place == PLACE_STATIC && part_is_sensor(world, subject);
    note_category(world, subject);
}

void crm_withdraw_proxy(carom_world *world, uint32_t index) {
    world_state *state = &world->state;
    part *subject = edit_part(world, index);
    uint32_t proxy = subject->proxy;
    if (subject->place == PLACE_AWAKE) {
        crm_grid_remove(&state->grid, proxy);
        state->proxies.items[proxy] = state->proxies.items[--state->proxies.count];
        if (proxy < state->proxies.count) edit_part(world, state->grid.labels.items[proxy].id)->proxy = proxy;
    } else {
        crm_hash_remove(hash_for(state, (part_place)subject->place), proxy);
        state->tally.static_sensors -= subject->place == PLACE_STATIC && part_is_sensor(world, subject);
        if (subject->place == PLACE_STATIC && !state->static_hash.count) state->tally.static_categories = 0;
    }
    subject->place = PLACE_NOWHERE;
}

void crm_move_proxy(carom_world *world, uint32_t index, aabb box) {
    world_state *state = &world->state;
    const part *subject = part_at(world, index);
    if (subject->place == PLACE_AWAKE) {
        crm_grid_move(&state->grid, subject->proxy, box);
        return;
    }
    const uint32_t entry = crm_hash_move(hash_for(state, (part_place)subject->place), subject->proxy, box);
    if (entry != subject->proxy) edit_part(world, index)->proxy = entry;
}

void crm_part_fall_asleep(carom_world *world, uint32_t index) {
    if (part_at(world, index)->place != PLACE_AWAKE) return;
    const aabb box = crm_proxy_box(world, part_at(world, index));
    crm_withdraw_proxy(world, index);
    crm_insert_proxy(world, index, PLACE_ASLEEP, box);
}

void crm_part_wake(carom_world *world, uint32_t index, bool in_bulk) {
    if (part_at(world, index)->place != PLACE_ASLEEP) return;
    const aabb box = crm_proxy_box(world, part_at(world, index));
    crm_withdraw_proxy(world, index);
    enter_grid(world, index, box, in_bulk);
}

void crm_retag_part(carom_world *world, uint32_t index) {
    const part *subject = part_at(world, index);
    if (subject->place == PLACE_AWAKE) retag_proxy(&world->state.grid, subject->proxy, tag_of(world, subject));
    note_category(world, subject);
}

void crm_refresh_bounds(carom_world *world, uint32_t index) {
    const part *subject = part_at(world, index);
    if (subject->place == PLACE_AWAKE) world->state.proxies.items[subject->proxy] = bounds_of(world, subject);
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
            if (subject->place == PLACE_NOWHERE) continue;
            // A half-plane's box stays at the bounds of the world.
            aabb box = subject->kind == PIECE_PLANE ? crm_fresh_box(world, subject)
                                                    : shifted_box(crm_proxy_box(world, subject), origin);
            crm_move_proxy(world, index, box);
        }
    }
    world->state.tally.must_rebuild = true;
}
