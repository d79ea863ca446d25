#include "physics/pairs/clumps.h"

#include "physics/events/events.h"
#include "physics/impacts/impact_rules.h"
#include "physics/motion/motion.h"
#include "physics/pairs/pairs.h"
#include "physics/pairs/proxies.h"

#include <string.h>

enum {
    // A pile has about four pairs to a part. Below this many nothing is looked at.
    SUSPICIOUS_PAIRS = 8,
    // A part that is deep in this many others buries its body.
    BURYING_OVERLAPS = 8,
    // A body stays buried while this many others have their centres in it, or just one if it is on its way out. Only
    // all their pairs together can lift a clump that is weighed down, while one that is flying apart needs few.
    CRUSHING_NEIGHBOURS = 3,
    // Each round pairs a part with the next in its cell. The rounds' grids are offset, which ties the cells together.
    SAMPLING_ROUNDS = 3,
    STEPS_TO_A_SAMPLE = 8,
    NEWCOMERS_TO_A_TASK = 1024,
};

// Length units a second. Pushes add up along a chain of overlaps, and would burst a clump like a bomb.
#define EMERGING_SPEED 12.0F
// Length units a second, above which a buried body is on its way out.
#define LEAVING_SPEED 3.0F
// Seconds that bodies put on one spot take to scatter over the room that they need.
#define SCATTERING_TIME 1.0F
// The widest cell of the sample, in half widths of its parts: most of those that share one overlap.
#define SAMPLING_CELL 3.0F

static bool is_buried(const mover *own) { return own->flags & MOVER_BURIED; }

static void set_buried(carom_world *world, uint32_t row, bool buried) {
    mover *own = &world->state.movers.items[row];
    world->state.tally.has_buried |= buried;
    world->state.tally.crowd_capped |= buried;
    if (buried) own->timer = 0;
    if (buried == is_buried(own)) return;
    own->flags ^= MOVER_BURIED;
    FOR_EACH_PART(world, body_in_row(world, row), index) crm_retag_part(world, index);
}

static dvec2 center_of(const carom_world *world, const part *subject) {
    return pose_point(&world->state.poses.items[subject->row], subject->center);
}

static float half_width_of(const carom_world *world, const part *subject) {
    const proxy_bounds *bounds = &world->state.proxies.items[subject->proxy];
    return max_float(bounds->half_size.x, bounds->half_size.y) + bounds->radius;
}

// Parts by cell. A key holds a hash of the cell, then a lot that shuffles the parts of one cell, and then the part.

enum { LOT_SHIFT = HANDLE_INDEX_BITS, CELL_SHIFT = 40 };

static uint32_t part_of_key(uint64_t key) { return (uint32_t)key & ((1U << LOT_SHIFT) - 1); }

// Bits that look random, and that change every few steps.
static uint64_t draw_lots(const carom_world *world, uint32_t round) {
    return mix_bits(mix_bits(world->state.tally.step_count / STEPS_TO_A_SAMPLE) + round + 1);
}

// From 0 up to 1, by the low 16 bits.
static float share_from(uint64_t lots) { return (float)(lots & UINT16_MAX) / (UINT16_MAX + 1); }

// The same bits for all that round to one whole number, since the sum has no room for a fraction.
static uint64_t rounded_bits(double value) {
    const double sum = value + 0x1.8p52;
    uint64_t bits;
    memcpy(&bits, &sum, sizeof bits);
    return bits;
}

// A hash of a part's cell, which is the largest power of two within `width`, on a grid that `lots` shift.
FORCE_INLINE uint64_t cell_of(const carom_world *world, uint32_t index, float width, uint64_t lots) {
    enum { FRACTION_BITS = FLT_MANT_DIG - 1, EXPONENT_BIAS = FLT_MAX_EXP - 1 };
    uint32_t exponent = bits_of_float(max_float(width, world->scale.near)) >> FRACTION_BITS;
    double cells_to_a_length = (double)float_of_bits((2 * EXPONENT_BIAS - exponent) << FRACTION_BITS);
    dvec2 center = center_of(world, part_at(world, index));
    uint64_t column = rounded_bits(center.x * cells_to_a_length + (double)share_from(lots));
    uint64_t row = rounded_bits(center.y * cells_to_a_length + (double)share_from(lots >> 16));
    return mix_bits((column + ((uint64_t)exponent << 32)) * 0x9E3779B97F4A7C15U + row) >> CELL_SHIFT;
}

static uint64_t key_of(const carom_world *world, uint32_t index, float width, uint64_t lots) {
    uint64_t lot = mix_bits(lots + index) >> (64 - CELL_SHIFT + LOT_SHIFT);
    return cell_of(world, index, width, lots) << CELL_SHIFT | lot << LOT_SHIFT | index;
}

static bool reserve_keys(step *now, key_array *keys, uint32_t count) {
    heap *memory = &now->world->memory;
    keys->count = 0;
    return secure(now, array_reserve(memory, keys, count) && array_reserve(memory, &now->scratch->spare_keys, count));
}

// Newcomers

// Contacts cannot choose a direction for bodies that coincide exactly, and would push them all along one line.
static void scatter(carom_world *world, uint32_t index, uint32_t company) {
    const part *subject = part_at(world, index);
    float room = sqrtf((float)company * subject->thickness * half_width_of(world, subject));
    float fastest = min_float(room / SCATTERING_TIME, EMERGING_SPEED * world->scale.unit);
    uint64_t lots = draw_lots(world, SAMPLING_ROUNDS + index);
    vec2 kick = rotate(crm_rotation(2 * PI * share_from(lots)), (vec2){fastest * sqrtf(share_from(lots >> 16)), 0});
    vec2 *velocity = &world->state.velocities.items[subject->row].linear;
    *velocity = add(*velocity, unlocked((body_row){kick, 0, 0}, settings_of(world, subject->body).flags).linear);
}

// Those that collide with neither of the next two, such as sparks that ignore each other, are left alone.
static void bury_cell(carom_world *world, const uint64_t *keys, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = part_of_key(keys[i]);
        if (!crm_parts_may_pair(world, index, part_of_key(keys[(i + 1) % count])) &&
            !crm_parts_may_pair(world, index, part_of_key(keys[(i + 2) % count])))
            continue;
        set_buried(world, part_at(world, index)->row, true);
        scatter(world, index, count);
    }
}

// A body is judged by its newest shape. NO_INDEX unless that is solid, and the body dynamic and not yet buried.
static uint32_t part_to_judge(const carom_world *world, uint32_t row) {
    const mover *own = &world->state.movers.items[row];
    uint32_t shape = body_at(world, body_in_row(world, row))->first_shape;
    if (!row_is_dynamic(world, row) || is_buried(own) || shape == NO_INDEX) return NO_INDEX;
    uint32_t index = shape_at(world, shape)->first_part;
    return part_is_sensor(world, part_at(world, index)) ? NO_INDEX : index;
}

// Parts in a cell no wider than their thickness are all deep in one another. Cells share the bytes of a tally, which
// has one for each newcomer and a last for those that are not judged. Keys for them all would take eight times the
// room.
static void place_newcomers(step *now, void *context, uint32_t begin, uint32_t end) {
    const carom_world *world = now->world;
    const index_array *rows = context;
    const uint64_t lots = draw_lots(world, 0);
    uint32_t *places = now->scratch->parents.items;
    for (uint32_t i = begin; i < end; i++) {
        uint32_t index = part_to_judge(world, rows->items[i]);
        places[i] = rows->count;
        if (index == NO_INDEX) continue;
        uint64_t cell = cell_of(world, index, part_at(world, index)->thickness, lots);
        places[i] = (uint32_t)(cell * rows->count >> (64 - CELL_SHIFT));
    }
}

// Lists those that may be in a full cell.
static bool list_crowded_newcomers(step *now, index_array rows, uint8_t *tally) {
    carom_world *world = now->world;
    const uint32_t *places = now->scratch->parents.items;
    forget_plan(now->scratch); // whose room that is
    crm_split_work((task_split){now, 0, rows.count, NEWCOMERS_TO_A_TASK, place_newcomers, &rows});
    memset(tally, 0, (size_t)rows.count + 1);
    for (uint32_t i = 0; i < rows.count; i++)
        tally[places[i]] = (uint8_t)min_index(tally[places[i]] + 1U, BURYING_OVERLAPS + 1);
    tally[rows.count] = 0;
    for (uint32_t i = 0; i < rows.count; i++) {
        if (tally[places[i]] <= BURYING_OVERLAPS) continue;
        uint32_t index = part_to_judge(world, rows.items[i]);
        uint64_t key = key_of(world, index, part_at(world, index)->thickness, draw_lots(world, 0));
        if (!array_append(&world->memory, &now->scratch->keys, key)) return false;
    }
    return true;
}

void crm_bury_newcomers(step *now, index_array rows) {
    heap *memory = &now->world->memory;
    key_array *keys = &now->scratch->keys;
    keys->count = 0;
    if (rows.count <= BURYING_OVERLAPS ||
        !secure(now, array_reserve_tight(memory, &now->scratch->spare_keys, rows.count / sizeof(uint64_t) + 1) &&
                         list_crowded_newcomers(now, rows, (uint8_t *)now->scratch->spare_keys.items)))
        return;
    if (!secure(now, array_reserve(memory, &now->scratch->spare_keys, keys->count))) return;
    crm_sort_keys(keys->items, now->scratch->spare_keys.items, keys->count);
    for (uint32_t begin = 0, end = 0; begin < keys->count; begin = end) {
        while (end < keys->count && keys->items[end] >> CELL_SHIFT == keys->items[begin] >> CELL_SHIFT) end++;
        if (end - begin > BURYING_OVERLAPS) bury_cell(now->world, keys->items + begin, end - begin);
    }
}

// The sample

static void list_buried_parts(const carom_world *world, uint64_t lots, key_array *keys) {
    for (uint32_t proxy = 0; proxy < world->state.grid.count; proxy++) {
        uint32_t index = world->state.grid.labels.items[proxy].id;
        const part *subject = part_at(world, index);
        if (part_is_buried(world, index) && !part_is_sensor(world, subject))
            array_push(keys, key_of(world, index, SAMPLING_CELL * half_width_of(world, subject), lots));
    }
}

void crm_sample_clumps(step *now, pair_sink *sink, void *context) {
    const carom_world *world = now->world;
    key_array *keys = &now->scratch->queue;
    for (uint32_t round = 0; round < SAMPLING_ROUNDS && world->state.tally.has_buried; round++) {
        if (!reserve_keys(now, keys, world->state.grid.count)) return;
        list_buried_parts(world, draw_lots(world, round), keys);
        crm_sort_keys(keys->items, now->scratch->spare_keys.items, keys->count);
        for (uint32_t i = 1; i < keys->count; i++) {
            id_pair pair = {part_of_key(keys->items[i - 1]), part_of_key(keys->items[i])};
            aabb box = crm_proxy_box(world, part_at(world, pair.a));
            if (aabb_overlaps(box, crm_proxy_box(world, part_at(world, pair.b)))) sink(context, &pair, 1);
        }
    }
}

// Burying and letting go

static bool is_deep(const carom_world *world, const part_pair *pair) {
    return (pair->flags & PAIR_SOLID) && pair->gap < -max_float(DEEPEST_SHARE * pair->thickness, world->scale.near) &&
           joins_dynamic_bodies(world, pair);
}

static void count_deep_overlaps(const carom_world *world, uint64_t *by_proxy) {
    const world_state *state = &world->state;
    for (uint32_t proxy = 0; proxy < state->grid.count; proxy++) by_proxy[proxy] = 0;
    for (uint32_t index = 0; index < state->tally.awake_pairs; index++) {
        const part_pair *pair = &state->pairs.items[index];
        if (!is_deep(world, pair)) continue;
        const part *sides[] = {part_at(world, pair->a), part_at(world, pair->b)};
        for (size_t i = 0; i < 2; i++)
            if (sides[i]->place == PLACE_AWAKE) by_proxy[sides[i]->proxy]++;
    }
}

typedef struct crush_query {
    const carom_world *world;
    uint32_t index;
    dvec2 center;
    float radius;
    uint32_t wanted;
} crush_query;

static bool count_crushing(void *context, uint32_t other) {
    crush_query *query = context;
    const carom_world *world = query->world;
    const part *neighbour = part_at(world, other);
    query->wanted -= length_squared(difference(center_of(world, neighbour), query->center)) < square(query->radius) &&
                     is_buried(&world->state.movers.items[neighbour->row]) && !part_is_sensor(world, neighbour) &&
                     crm_parts_may_pair(world, query->index, other);
    return query->wanted > 0;
}

// The sample can miss by chance, and a body let go in the thick of a clump would get hundreds of pairs at once, so the
// grid is asked. Long parts may rest side by side within their width, so that counts only if one is deep or moving.
static bool is_crushed(const carom_world *world, uint32_t index, bool has_deep_pair) {
    const part *subject = part_at(world, index);
    bool leaving = length(world->state.velocities.items[subject->row].linear) > LEAVING_SPEED * world->scale.unit;
    crush_query query = {world, index, center_of(world, subject),
                         has_deep_pair || leaving ? half_width_of(world, subject) : subject->thickness,
                         leaving ? 1 : CRUSHING_NEIGHBOURS};
    return !crm_grid_query(&world->state.grid, aabb_at((aabb){{0, 0}, {0, 0}}, query.center), count_crushing, &query);
}

static bool should_be_buried(const carom_world *world, uint32_t row, const uint64_t *deep_by_proxy) {
    const mover *own = &world->state.movers.items[row];
    // Each is tried once on each sample, and they take turns, so that few pairs come at once.
    if (is_buried(own) && (body_in_row(world, row) + world->state.tally.step_count) % STEPS_TO_A_SAMPLE != 0)
        return true;
    FOR_EACH_PART(world, body_in_row(world, row), index) {
        const part *subject = part_at(world, index);
        if (subject->place != PLACE_AWAKE || part_is_sensor(world, subject)) continue;
        uint64_t deep = deep_by_proxy[subject->proxy];
        if (deep >= BURYING_OVERLAPS || (is_buried(own) && is_crushed(world, index, deep > 0))) return true;
    }
    return false;
}

void crm_find_clumps(step *now) {
    carom_world *world = now->world;
    world_state *state = &world->state;
    world_tally *tally = &state->tally;
    key_array *counts = &now->scratch->keys;
    if (!tally->has_buried && !tally->crowd_capped && tally->awake_pairs <= SUSPICIOUS_PAIRS * state->grid.count)
        return;
    counts->count = 0;
    if (!secure(now, array_reserve(&world->memory, counts, state->grid.count))) return;
    count_deep_overlaps(world, counts->items);
    tally->has_buried = false;
    row_range rows = rows_of(world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_AWAKE);
    for (uint32_t row = rows.begin; row < rows.end; row++)
        set_buried(world, row, should_be_buried(world, row, counts->items));
}

// Calming

static bool holds_buried(const step *now, const island *subject) {
    const uint32_t *rows = now->scratch->mover_rows.items + subject->first_row;
    for (uint32_t i = 0; i < subject->body_count; i++)
        if (is_buried(&now->world->state.movers.items[rows[i]])) return true;
    return false;
}

static void calm_body(step *now, uint32_t solver_row) {
    carom_world *world = now->world;
    uint32_t row = now->scratch->mover_rows.items[solver_row];
    const body_settings *settings = settings_at(world, world->state.movers.items[row].settings);
    body_row first = now->scratch->start_velocities.items[solver_row];
    body_row acceleration = acceleration_of(world, row, settings);
    body_row *velocity = &world->state.velocities.items[row];
    float emerging = EMERGING_SPEED * world->scale.unit;
    float most = max_float(length(add_scaled(first.linear, acceleration.linear, now->dt)), emerging);
    if (length(velocity->linear) > most) velocity->linear = scale(velocity->linear, most / length(velocity->linear));
    float reach = world->state.inverse_masses.items[row].spare;
    if (fabsf(velocity->angular) * reach <= emerging) return;
    most = max_float(fabsf(first.angular + acceleration.angular * now->dt), emerging / reach);
    velocity->angular = clamp_float(velocity->angular, -most, most);
}

// Those at the rim are no longer buried, yet get the hardest pushes, so the whole island is calmed.
void crm_calm_clumps(step *now) {
    if (!now->world->state.tally.has_buried) return;
    for (uint32_t i = 0; i < now->scratch->islands.count; i++) {
        const island *own = &now->scratch->islands.items[i];
        if (!holds_buried(now, own)) continue;
        for (uint32_t row = own->first_row; row < own->first_row + own->body_count; row++) calm_body(now, row);
    }
}
