#include "tests/safety/validator.h"

#include "physics/bodies/bodies.h"
#include "physics/events/events.h"
#include "physics/joints/joints.h"
#include "physics/pairs/proxies.h"
#include "physics/seams/passages.h"
#include "physics/shapes/parts.h"
#include "physics/split_steps.h"
#include "tests/safety/ensure.h"

#include <stdlib.h>

// Up to this many parts, every one is tried against every other.
enum { BRUTE_FORCE_PARTS = 400 };

static bool finite_vec2(vec2 value) { return isfinite(value.x) && isfinite(value.y); }
static bool finite_row(body_row row) { return finite_vec2(row.linear) && isfinite(row.angular); }

static bool in_list(const carom_world *world, uint32_t row, mover_list first, mover_list last) {
    return range_has(rows_of(world, first, last), row);
}

static uint32_t count_in_use(const store *records) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < records->count; i++) count += slot_in_use(records, i);
    return count;
}

static void check_sizes(const carom_world *world) {
    const world_state *state = &world->state;
#define CHECK_STORE(type, name)                                                                                        \
    ENSURE(state->name.used <= state->name.count && state->name.count <= state->name.capacity);
#define CHECK_ARRAY(type, name) ENSURE(state->name.count <= state->name.capacity);
#define CHECK_MAP(name) ENSURE(!state->name.count || state->name.count < state->name.size);
#define CHECK_ROWS(type, name) ENSURE(state->name.count == state->tally.list_starts[LIST_COUNT]);
    STATE_STORES(CHECK_STORE)
    STATE_ARRAYS(CHECK_ARRAY)
    STATE_MAPS(CHECK_MAP)
    STATE_MOVER_ARRAYS(CHECK_ROWS)
    ENSURE(state->tally.list_starts[0] == STILL_ROW + 1);
    for (uint32_t list = 0; list < LIST_COUNT; list++)
        ENSURE(state->tally.list_starts[list] <= state->tally.list_starts[list + 1]);
    ENSURE(count_in_use(&state->bodies) == state->bodies.used && count_in_use(&state->shapes) == state->shapes.used);
    ENSURE(count_in_use(&state->joints) == state->joints.used && count_in_use(&state->fields) == state->fields.used);
    ENSURE(state->bodies.used == state->tally.static_count + state->movers.count - 1);
    ENSURE(state->mixes.count == state->mix_keys.count && state->mixes.count == state->mix_index.count);
    for (uint32_t i = 0; i < state->mixes.count; i++) ENSURE(map_get(&state->mix_index, state->mix_keys.items[i]) == i);
    ENSURE(crm_hash_count(&state->field_hash) == state->fields.used);
    ENSURE(!world->busy && !world->waking.count);
}

// Enabling, waking, moving and destroying never allocate, so their room must be there already.
static void check_room(const carom_world *world) {
    const world_state *state = &world->state;
    const world_tally *tally = &state->tally;
    ENSURE(!world->def.allow_sleep || world->waking.capacity >= state->movers.count - 1);
    ENSURE(state->grid.capacity >= tally->moving_parts && state->proxies.capacity >= tally->moving_parts);
    ENSURE(state->static_hash.entries.capacity >= tally->static_parts);
    ENSURE(!world->def.allow_sleep || state->sleeper_hash.entries.capacity >= tally->moving_parts);
    uint32_t owed = state->touches.count;
    row_range sleepers = rows_of(world, LIST_DYNAMIC_ASLEEP, LIST_DYNAMIC_ASLEEP);
    for (uint32_t row = sleepers.begin; row < sleepers.end; row++)
        owed += (settings_at(world, state->movers.items[row].settings)->flags & CAROM_REPORT_SLEEP) != 0;
    ENSURE(state->pending_events.count + owed <= state->pending_events.capacity);
}

// Bodies

static void check_mover(const carom_world *world, uint32_t body) {
    const world_state *state = &world->state;
    const body_record *record = body_at(world, body);
    uint32_t row = record->row;
    ENSURE(row != STILL_ROW && row < state->movers.count);
    const mover *own = &state->movers.items[row];
    const mover_detail *detail = &state->details.items[row];
    ENSURE(detail->body == body && own->settings == record->settings);
    ENSURE(record->enabled != in_list(world, row, LIST_DISABLED, LIST_DISABLED));
    ENSURE(!record->enabled || row_is_dynamic(world, row) == (record->type == CAROM_DYNAMIC));
    ENSURE(finite_row(state->velocities.items[row]) && finite_row(state->motions.items[row]));
    ENSURE(finite_row(state->inverse_masses.items[row]) && isfinite(state->inverse_masses.items[row].spare));
    ENSURE(isfinite(detail->mass) && isfinite(detail->inertia) && isfinite(own->timer) && isfinite(own->stress));
    ENSURE((detail->mass > 0 && detail->inertia > 0) == (record->type == CAROM_DYNAMIC));
    ENSURE(!(own->flags & (MOVER_WAKING | MOVER_FIELDED)));
    ENSURE(!(own->flags & MOVER_UNPAIRED) || (state->tally.has_unpaired && row_is_awake(world, row)));
    ENSURE(!(own->flags & MOVER_PUSHED) || row_is_awake(world, row));
    if (record->enabled && !row_is_awake(world, row)) ENSURE(is_still(state->velocities.items[row]));
}

static void check_bodies(const carom_world *world) {
    const world_state *state = &world->state;
    uint32_t reporters = 0;
    for (uint32_t body = 0; body < state->bodies.count; body++) {
        if (!slot_in_use(&state->bodies, body)) continue;
        const body_record *record = body_at(world, body);
        if (record->type == CAROM_STATIC) {
            ENSURE(record->row < state->tally.static_count && static_at(world, record->row)->body == body);
            ENSURE(record->enabled == (record->row < state->tally.enabled_statics));
        } else {
            check_mover(world, body);
        }
        body_pose pose = pose_of(world, body);
        ENSURE(isfinite(pose.center.x) && isfinite(pose.center.y) && isfinite(pose.angle));
        ENSURE(finite_vec2(pose.local_center) && fabsf(square(pose.rotation.c) + square(pose.rotation.s) - 1) < 1e-3F);
        reporters += (settings_of(world, body).flags & CAROM_REPORT_SLEEP) != 0;
    }
    ENSURE(reporters == state->tally.sleep_reporters);
    for (uint32_t i = 0; i < state->shown_motions.count; i++) {
        const uint32_t body = state->shown_motions.items[i].body;
        ENSURE(body == NO_INDEX ||
               (slot_in_use(&state->bodies, body) && body_at(world, body)->shown_hint == (uint16_t)i));
    }
    ENSURE(is_still(state->velocities.items[STILL_ROW]) && is_still(state->motions.items[STILL_ROW]));
    ENSURE(is_still(state->inverse_masses.items[STILL_ROW]));
}

// A body that says it is listed is so once, and there is room for every other that has a motion.
static void check_moved(const carom_world *world) {
    const world_state *state = &world->state;
    uint32_t listed = 0;
    uint32_t marked = 0;
    uint32_t owed = 0;
    for (uint32_t i = 0; i < state->moved.count; i++) listed += body_at(world, state->moved.items[i])->has_moved;
    for (uint32_t body = 0; body < state->bodies.count; body++) {
        if (body_at(world, body)->has_moved)
            marked++;
        else if (slot_in_use(&state->bodies, body))
            owed += !is_still(crm_whole_motion(world, body));
    }
    ENSURE(listed == marked && state->moved.count + owed <= state->moved.capacity);
}

static uint32_t leader_of(const carom_world *world, uint32_t body) {
    for (uint32_t hops = 0;; hops++) {
        ENSURE(hops < world->state.movers.count && body < world->state.bodies.count);
        ENSURE(slot_in_use(&world->state.bodies, body) && row_is_sleeper(world, mover_row(world, body)));
        const uint32_t next = world->state.movers.items[mover_row(world, body)].leader;
        if (next == body) return body;
        body = next;
    }
}

// Sleepers form rings when each is the next of exactly one. Each ring has one leader, which is in it.
static void check_rings(const carom_world *world) {
    row_range rows = rows_of(world, LIST_DYNAMIC_ASLEEP, LIST_DYNAMIC_ASLEEP);
    bool *followed = calloc(rows.end, sizeof *followed);
    ENSURE(followed);
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        uint32_t next = world->state.details.items[row].next_sleeper;
        ENSURE(next < world->state.bodies.count && slot_in_use(&world->state.bodies, next));
        uint32_t next_row = mover_row(world, next);
        ENSURE(row_is_sleeper(world, next_row) && !followed[next_row]);
        followed[next_row] = true;
    }
    free(followed);
    uint32_t led = 0;
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        const uint32_t body = body_in_row(world, row);
        if (leader_of(world, body) != body) continue;
        uint32_t member = body;
        do {
            member = world->state.details.items[mover_row(world, member)].next_sleeper;
            ENSURE(leader_of(world, member) == body);
            led++;
        } while (member != body);
    }
    ENSURE(led == row_count(rows));
}

// Shapes and parts

static bool differs(void *context, uint32_t index) { return index != *(const uint32_t *)context; }

static aabb tight_box(const carom_world *world, const part *subject) {
    body_pose pose = pose_of(world, subject->body);
    return crm_part_bounds(world, subject, &pose);
}

// What rounding may cost the sides of a box, which are sums of numbers as large as the body's place and its reach.
static float rounding_of(const carom_world *world, const part *subject, aabb box) {
    body_pose pose = pose_of(world, subject->body);
    vec2 far = {max_float(-box.min.x, box.max.x), max_float(-box.min.y, box.max.y)};
    return 1e-6F * (length(far) + length(subject->center) + length(pose.local_center));
}

static void check_proxy(const carom_world *world, uint32_t index) {
    const world_state *state = &world->state;
    const part *subject = part_at(world, index);
    if (subject->place == PLACE_AWAKE) {
        ENSURE(subject->proxy < state->grid.count && state->grid.labels.items[subject->proxy].id == index);
        ENSURE(row_of_proxy(&state->proxies.items[subject->proxy]) == subject->row);
    } else {
        const spatial_hash *hash = subject->place == PLACE_STATIC ? &state->static_hash : &state->sleeper_hash;
        ENSURE(subject->proxy < hash->entries.count && hash->entries.items[subject->proxy].id == index);
    }
    ENSURE(subject->place != PLACE_STATIC ||
           !(traits_at(world, subject->traits)->category & ~world->state.tally.static_categories));
    aabb box = crm_proxy_box(world, subject);
    ENSURE(finite_vec2(box.min) && finite_vec2(box.max) && box.min.x <= box.max.x && box.min.y <= box.max.y);
    aabb tight = tight_box(world, subject);
    ENSURE(aabb_contains(aabb_grow(box, rounding_of(world, subject, tight)), tight));
    bool found = !crm_query_parts(world, box, differs, &index);
    ENSURE(found);
}

static part_place expected_place(const carom_world *world, const part *subject) {
    if (!body_at(world, subject->body)->enabled || subject->kind == PIECE_NONE) return PLACE_NOWHERE;
    if (subject->row == STILL_ROW) return PLACE_STATIC;
    return row_is_awake(world, subject->row) ? PLACE_AWAKE : PLACE_ASLEEP;
}

typedef struct census {
    uint32_t shapes, parts, static_parts, moving_parts, static_sensors;
    uint32_t by_place[PLACE_AWAKE + 1];
    uint32_t placed_count, placed[BRUTE_FORCE_PARTS];
} census;

static void check_shape(const carom_world *world, uint32_t shape, census *seen) {
    const shape_record *record = shape_at(world, shape);
    ENSURE(record->part_count && record->first_part + record->part_count <= world->state.parts.count);
    for (uint32_t index = record->first_part; index < record->first_part + record->part_count; index++) {
        const part *subject = part_at(world, index);
        ENSURE(subject->shape == shape && subject->body == record->body);
        ENSURE(subject->row == mover_row(world, record->body));
        ENSURE(subject->traits == part_at(world, record->first_part)->traits);
        ENSURE(subject->first_vertex + subject->vertex_count <= world->state.vertices.count);
        ENSURE(subject->place == expected_place(world, subject));
        ENSURE(finite_vec2(subject->center) && isfinite(subject->radius) && isfinite(subject->thickness));
        if (subject->kind != PIECE_NONE) ++*(subject->row == STILL_ROW ? &seen->static_parts : &seen->moving_parts);
        seen->by_place[subject->place]++;
        seen->static_sensors += subject->place == PLACE_STATIC && part_is_sensor(world, subject);
        if (subject->place == PLACE_NOWHERE) continue;
        check_proxy(world, index);
        if (seen->placed_count < BRUTE_FORCE_PARTS) seen->placed[seen->placed_count++] = index;
    }
    seen->parts += record->part_count;
}

static void check_shapes(const carom_world *world, census *seen) {
    const world_state *state = &world->state;
    for (uint32_t body = 0; body < state->bodies.count; body++) {
        if (!slot_in_use(&state->bodies, body)) continue;
        for (uint32_t previous = NO_INDEX, shape = body_at(world, body)->first_shape; shape != NO_INDEX;
             previous = shape, shape = shape_at(world, shape)->next) {
            ENSURE(shape < state->shapes.count && slot_in_use(&state->shapes, shape));
            ENSURE(shape_at(world, shape)->body == body && shape_at(world, shape)->previous == previous);
            seen->shapes++;
            check_shape(world, shape, seen);
        }
    }
    ENSURE(seen->shapes == state->shapes.used && seen->parts == state->parts.used);
    ENSURE(seen->static_parts == state->tally.static_parts && seen->moving_parts == state->tally.moving_parts);
    ENSURE(seen->by_place[PLACE_STATIC] == crm_hash_count(&state->static_hash));
    ENSURE(seen->static_sensors == state->tally.static_sensors);
    ENSURE(seen->by_place[PLACE_ASLEEP] == crm_hash_count(&state->sleeper_hash));
    ENSURE(seen->by_place[PLACE_AWAKE] == state->grid.count && state->grid.count == state->proxies.count);
    ENSURE(state->shapes.used || !(state->vertices.used | state->traits.records.used));
}

// Pairs

static void check_pair(const carom_world *world, uint32_t index) {
    const world_state *state = &world->state;
    const part_pair *pair = &state->pairs.items[index];
    ENSURE(pair->a < state->parts.count && pair->b < state->parts.count);
    const part *a = part_at(world, pair->a);
    const part *b = part_at(world, pair->b);
    ENSURE(a->place != PLACE_NOWHERE && b->place != PLACE_NOWHERE && a->kind >= b->kind);
    ENSURE(pair_between(world, pair->a, pair->b, pair->flags & PAIR_SECOND_LOBE) == index);
    ENSURE(!(pair->flags & PAIR_SECOND_LOBE) || pair_between(world, pair->a, pair->b, false) != NO_INDEX);
    ENSURE(crm_parts_may_pair(world, pair->a, pair->b));
    ENSURE(aabb_overlaps(crm_proxy_box(world, a), crm_proxy_box(world, b)));
    bool awake = index < state->tally.awake_pairs;
    ENSURE(awake || (a->place != PLACE_AWAKE && b->place != PLACE_AWAKE));
    ENSURE(!awake || state->tally.rows_changed || (pair->row_a == a->row && pair->row_b == b->row));
    ENSURE(!(pair->flags & PAIR_SEEN) && pair->point_count <= 2 && !isnan(pair->gap));
    if (!(pair->flags & PAIR_SOLID)) return;
    const contact_constraint *contact = &state->contacts.items[index];
    ENSURE(!(pair->flags & (PAIR_SENSOR | PAIR_VETOED)));
    ENSURE(finite_vec2(contact->normal) && isfinite(contact->friction_force) && isfinite(contact->rolling_torque));
    ENSURE(isfinite(contact->points[0].normal_force) && isfinite(contact->points[1].normal_force));
}

static int compare_keys(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

// The map holds just these keys, each with the number of times that it comes. Frees the keys.
static void check_counting_map(const index_map *map, uint64_t *keys, uint32_t count) {
    qsort(keys, count, sizeof *keys, compare_keys);
    uint32_t distinct = 0;
    for (uint32_t begin = 0, end = 0; begin < count; begin = end, distinct++) {
        while (end < count && keys[end] == keys[begin]) end++;
        ENSURE(map_get(map, keys[begin]) == end - begin);
    }
    ENSURE(distinct == map->count);
    free(keys);
}

static uint64_t *room_for_keys(uint32_t count) {
    uint64_t *keys = malloc(((size_t)count + 1) * sizeof *keys);
    ENSURE(keys);
    return keys;
}

static void check_pairs(const carom_world *world) {
    const world_state *state = &world->state;
    ENSURE(state->pairs.count == state->contacts.count && state->pairs.count == state->pair_index.count);
    ENSURE(state->tally.awake_pairs <= state->pairs.count);
    uint64_t *begun = room_for_keys(state->pairs.count);
    uint32_t begun_count = 0;
    uint32_t reporting = 0;
    uint32_t passages = 0;
    for (uint32_t index = 0; index < state->pairs.count; index++) {
        const part_pair *pair = &state->pairs.items[index];
        check_pair(world, index);
        reporting += (pair->flags & (PAIR_REPORTS | PAIR_BEGUN)) != 0;
        passages += !(pair->flags & PAIR_SECOND_LOBE) && passage_between(world, pair->a, pair->b);
        if (pair->flags & PAIR_BEGUN) begun[begun_count++] = touch_key(world, pair);
    }
    ENSURE(reporting == state->tally.reporting_pairs && passages == state->passages.count);
    check_counting_map(&state->touches, begun, begun_count);
}

static bool awaits_search(const carom_world *world, const part *subject) {
    const placed_sensors *placed = &world->state.tally.placed;
    for (uint32_t i = 0; i < placed->count; i++)
        if (part_at(world, placed->parts[i]) == subject) return true;
    return world->state.movers.items[subject->row].flags & MOVER_UNPAIRED;
}

static void check_no_pair_is_missing(const carom_world *world, const census *seen) {
    if (world->state.tally.must_rebuild || world->state.tally.crowd_capped) return;
    aabb boxes[BRUTE_FORCE_PARTS];
    for (uint32_t i = 0; i < seen->placed_count; i++) {
        const part *a = part_at(world, seen->placed[i]);
        boxes[i] = tight_box(world, a);
        boxes[i] = aabb_grow(boxes[i], world->scale.near / 4 - rounding_of(world, a, boxes[i]));
        for (uint32_t j = 0; j < i; j++) {
            if (!aabb_overlaps(boxes[i], boxes[j])) continue;
            const part *b = part_at(world, seen->placed[j]);
            if (awaits_search(world, a) || awaits_search(world, b)) continue;
            if (crm_parts_may_pair(world, seen->placed[i], seen->placed[j]))
                ENSURE(pair_between(world, seen->placed[i], seen->placed[j], false) != NO_INDEX);
        }
    }
}

// Joints

static void check_joint(const carom_world *world, uint32_t row) {
    const world_state *state = &world->state;
    joint_link link = state->joint_links.items[row];
    ENSURE(link.joint < state->joints.count && slot_in_use(&state->joints, link.joint));
    const joint_record *record = joint_at(world, link.joint);
    ENSURE(record->row == row && record->bodies[0] == link.body_a && record->bodies[1] == link.body_b);
    ENSURE(link.body_a != link.body_b);
    ENSURE(slot_in_use(&state->bodies, link.body_a) && slot_in_use(&state->bodies, link.body_b));
    uint32_t row_a = mover_row(world, link.body_a);
    uint32_t row_b = mover_row(world, link.body_b);
    bool holds = record->enabled && record->kind != CAROM_EXCLUSION && body_at(world, link.body_a)->enabled &&
                 body_at(world, link.body_b)->enabled;
    bool solved = in_list(world, row_a, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_AWAKE) ||
                  in_list(world, row_b, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_AWAKE);
    ENSURE(joint_is_active(world, link.joint) == (holds && solved));
    ENSURE(!holds || !solved || !(row_is_sleeper(world, row_a) || row_is_sleeper(world, row_b)));
    const joint_constraint *constraint = &state->joint_constraints.items[row];
    ENSURE(finite_vec2(constraint->force) && isfinite(constraint->torque) && isfinite(constraint->reference_angle));
}

static uint32_t count_joint_ends(const carom_world *world, uint32_t body) {
    uint32_t count = 0;
    for (uint32_t previous = NO_INDEX, joint = body_at(world, body)->first_joint; joint != NO_INDEX;
         previous = joint, joint = next_joint_of(world, body, joint), count++) {
        ENSURE(joint < world->state.joints.count && slot_in_use(&world->state.joints, joint));
        const joint_record *record = joint_at(world, joint);
        bool side = record->bodies[1] == body;
        ENSURE(record->bodies[side] == body && record->previous[side] == previous);
    }
    return count;
}

static void check_joints(const carom_world *world) {
    const world_state *state = &world->state;
    uint32_t count = state->joints.used;
    ENSURE(state->joint_links.count == count && state->joint_constraints.count == count);
    ENSURE(state->tally.active_joints <= count);
    uint64_t *excluded = room_for_keys(count);
    uint32_t excluded_count = 0;
    uint32_t breakable = 0;
    for (uint32_t row = 0; row < count; row++) {
        check_joint(world, row);
        const joint_record *record = joint_at(world, state->joint_links.items[row].joint);
        breakable += (state->joint_constraints.items[row].features & FEATURE_BREAKABLE) != 0;
        if (record->enabled && record->excludes)
            excluded[excluded_count++] = unordered_key(record->bodies[0], record->bodies[1]);
    }
    ENSURE(breakable == state->tally.breakable_joints);
    check_counting_map(&state->exclusions, excluded, excluded_count);
    uint32_t ends = 0;
    for (uint32_t body = 0; body < state->bodies.count; body++)
        if (slot_in_use(&state->bodies, body)) ends += count_joint_ends(world, body);
    ENSURE(ends == 2 * count);
}

void validate_world(const carom_world *world) {
    census seen = {0};
    check_sizes(world);
    check_bodies(world);
    check_moved(world);
    check_rings(world);
    check_room(world);
    check_shapes(world, &seen);
    check_pairs(world);
    check_no_pair_is_missing(world, &seen);
    check_joints(world);
}
