#include "tests/broadphase/reference.h"

#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

aabb box_around(vec2 centre, vec2 half_extent) { return (aabb){sub(centre, half_extent), add(centre, half_extent)}; }

static vec2 random_vec2(random_source *random, float low, float high) {
    return random_point(random, (vec2){low, low}, (vec2){high, high});
}

aabb random_box(random_source *random, layout kind) {
    vec2 at = random_vec2(random, -1, 1);
    vec2 half = random_vec2(random, 0.5F, 1);
    uint32_t choice = random_below(random, 100);
    switch (kind) {
    case LAYOUT_PILE: return box_around(scale(at, 15), scale(half, choice ? 0.4F : 1.5F));
    case LAYOUT_GAS: return box_around(add_scaled((vec2){-900, -400}, at, 100), scale(half, 0.6F));
    case LAYOUT_MIXED:
        return box_around(scale(at, 200), scale(half, random_magnitude(random, 0.005F, choice ? 10 : 1e4F)));
    case LAYOUT_CLUMPS:
        return box_around(add_scaled(scale((vec2){3e3F, -5e3F}, (float)(choice % 3)), at, 0.3F), scale(half, 0.01F));
    case LAYOUT_THIN:
        return box_around(scale(at, 300), choice % 2 ? (vec2){80 * half.x, 0.01F} : (vec2){0, 80 * half.y});
    case LAYOUT_FAR:
        return box_around(add_scaled((vec2){choice % 2 ? 1e9F : -1e9F, -1e9F}, at, 3e3F), scale(half, (float)choice));
    case LAYOUT_LATTICE: {
        vec2 corner = {floorf(at.x * 30), floorf(at.y * 30)};
        return (aabb){corner, add(corner, (vec2){(float)(choice % 2), (float)(choice % 3)})};
    }
    case LAYOUT_OUTLINE: {
        const rotation spoke = crm_rotation(PI * at.x);
        const float radius = choice < 2 ? 90 * at.y : 60 + 20 * crm_rotation(5 * PI * at.x).s;
        return box_around(scale((vec2){spoke.c, spoke.s}, radius), scale(half, 0.1F));
    }
    case LAYOUT_ISLANDS: {
        const rotation spoke = crm_rotation(PI * at.x);
        const float radius = choice % 4 ? 20 : 1;
        const vec2 center = {(float)(choice % 7) * 900, (float)(choice % 7 * 3 % 7) * -700};
        return box_around(add_scaled(center, (vec2){spoke.c, spoke.s}, radius), scale(half, radius * radius / 800));
    }
    default:
        half.x = random_magnitude(random, 1e-5F, 50);
        half.y = random_magnitude(random, 1e-5F, 50);
        return box_around(scale(at, 200), half);
    }
}

typedef struct visits {
    uint8_t counts[MOST_IDS];
    uint32_t total, limit;
    uint64_t digest;
    // For a cast that keeps its closest hit.
    const reference *expected;
    box_cast cast;
} visits;

static bool note_visit(void *context, uint32_t id) {
    visits *seen = context;
    REQUIRE(id < MOST_IDS && seen->counts[id]++ == 0, "id %u was visited twice", id);
    seen->digest = seen->digest * 1000003 + id;
    return ++seen->total != seen->limit;
}

static bool run_query(subject tested, aabb box, visits *seen) {
    return tested.hash ? crm_hash_query(tested.hash, box, note_visit, seen)
                       : crm_grid_query(tested.grid, box, note_visit, seen);
}

static uint64_t check_query(subject tested, const reference *expected, aabb box) {
    visits seen = {0};
    REQUIRE(run_query(tested, box, &seen), "a query that was not stopped said it was");
    for (uint32_t id = 0; id < MOST_IDS; id++)
        REQUIRE(seen.counts[id] == (expected->present[id] && aabb_overlaps(expected->boxes[id], box)),
                "a query visited id %u %d times", id, seen.counts[id]);
    visits some = {.limit = (seen.total + 1) / 2};
    if (seen.total) REQUIRE(!run_query(tested, box, &some) && some.total == some.limit, "a query did not stop");
    return seen.digest;
}

// By slabs: the fraction at which the cast meets the box grown by `margin`, or infinity.
static double entry_fraction(box_cast cast, aabb box, double margin) {
    const float origin[2] = {cast.origin.x, cast.origin.y};
    const float delta[2] = {cast.delta.x, cast.delta.y};
    const float half[2] = {cast.half_extent.x, cast.half_extent.y};
    const float sides[2][2] = {{box.min.x, box.max.x}, {box.min.y, box.max.y}};
    double enter = 0;
    double leave = cast.max_fraction;
    for (int axis = 0; axis < 2; axis++) {
        double low = (double)sides[axis][0] - half[axis] - margin - origin[axis];
        double high = (double)sides[axis][1] + half[axis] + margin - origin[axis];
        if (delta[axis] == 0) {
            if (low > 0 || high < 0) return INFINITY;
            continue;
        }
        enter = fmax(enter, fmin(low / delta[axis], high / delta[axis]));
        leave = fmin(leave, fmax(low / delta[axis], high / delta[axis]));
    }
    return enter <= leave ? enter : INFINITY;
}

// Casts work in floats, on a box's distance from the origin of the path.
static double rounding_of(box_cast cast, aabb box) {
    vec2 reach = add(cast.half_extent, sub(box.max, box.min));
    return 8 * FLT_EPSILON * (length(cast.origin) + length(box.min) + length(reach));
}

static float pass_through(void *context, uint32_t id) {
    return note_visit(context, id) ? ((const visits *)context)->cast.max_fraction : -1;
}

static float keep_closest(void *context, uint32_t id) {
    visits *seen = context;
    note_visit(seen, id);
    seen->cast.max_fraction =
        fminf(seen->cast.max_fraction, (float)entry_fraction(seen->cast, seen->expected->boxes[id], 0));
    return seen->cast.max_fraction;
}

static float run_cast(subject tested, cast_visitor *visit, visits *seen) {
    box_cast cast = seen->cast;
    if (tested.hash)
        crm_hash_cast(tested.hash, &cast, visit, seen);
    else
        crm_grid_cast(tested.grid, &cast, visit, seen);
    return cast.max_fraction;
}

static uint64_t check_cast(subject tested, const reference *expected, box_cast cast) {
    visits seen = {.cast = cast};
    REQUIRE(run_cast(tested, pass_through, &seen) == cast.max_fraction, "a cast shortened itself");
    double closest = cast.max_fraction;
    for (uint32_t id = 0; id < MOST_IDS; id++) {
        double fraction = expected->present[id] ? entry_fraction(cast, expected->boxes[id], 0) : INFINITY;
        closest = fmin(closest, fraction);
        if (seen.counts[id])
            REQUIRE(expected->present[id] &&
                        isfinite(entry_fraction(cast, expected->boxes[id], rounding_of(cast, expected->boxes[id]))),
                    "a cast visited id %u, which is off its path", id);
        else
            REQUIRE(isinf(fraction), "a cast missed id %u", id);
    }
    visits some = {.cast = cast, .limit = (seen.total + 1) / 2};
    if (seen.total)
        REQUIRE(run_cast(tested, pass_through, &some) < 0 && some.total == some.limit, "a cast did not stop");
    visits nearest = {.cast = cast, .expected = expected};
    REQUIRE(run_cast(tested, keep_closest, &nearest) == (float)closest, "a cast missed its closest box");
    return seen.digest + nearest.digest;
}

static aabb random_query(random_source *random, layout kind) {
    aabb box = random_box(random, kind);
    switch (random_below(random, 8)) {
    case 0: return aabb_union(box, random_box(random, kind));
    case 1: return (aabb){{-1e30F, box.min.y}, {1e30F, box.max.y}};
    case 2: return aabb_grow(box, random_magnitude(random, 1e-2F, 1e30F));
    case 3: return (aabb){box.max, box.max};
    default: return box;
    }
}

static box_cast random_cast(random_source *random, layout kind) {
    aabb box = random_box(random, kind);
    box_cast cast = {.origin = box.min, .delta = sub(random_box(random, kind).max, box.min), .max_fraction = 1};
    if (random_below(random, 3) == 0) cast.half_extent = sub(box.max, box.min);
    switch (random_below(random, 10)) {
    case 0: cast.delta.x = 0; break;
    case 1: cast.delta.y = 0; break;
    case 2: cast.delta = (vec2){0, 0}; break;
    case 3: cast.delta = scale(random_vec2(random, -1, 1), 1e30F); break;
    case 4: cast.max_fraction = random_between(random, 0, 2); break;
    case 5: cast.delta = scale(cast.delta, 0x1p-5F); break;
    case 6:
        cast.origin = add_scaled(cast.origin, cast.delta, -2);
        cast.max_fraction = 5;
        break;
    default: break;
    }
    return cast;
}

uint64_t check_searches(subject tested, const reference *expected, random_source *random, layout kind) {
    uint64_t digest = check_query(tested, expected, random_query(random, kind));
    return digest * 31 + check_cast(tested, expected, random_cast(random, kind));
}

void check_instruction_sets(uint64_t (*run)(layout kind, instruction_set isa)) {
    for (layout kind = 0; kind < LAYOUT_COUNT; kind++) {
        uint64_t digest = run(kind, ISA_SCALAR);
        for (instruction_set isa = ISA_SCALAR + 1; isa < ISA_COUNT; isa++)
            if (crm_cpu_supports(isa)) REQUIRE(run(kind, isa) == digest, "set %d visits in another order", isa);
    }
}

typedef struct bundle_check {
    const reference *expected;
    box_cast rays[MOST_BUNDLED_RAYS];
} bundle_check;

static void keep_closest_crossings(void *context, const ray_crossing *crossings, uint32_t count) {
    bundle_check *check = context;
    for (const ray_crossing *crossing = crossings; crossing < crossings + count; crossing++) {
        REQUIRE(check->expected->present[crossing->id], "id %u is not in the hash", crossing->id);
        box_cast *ray = &check->rays[crossing->ray];
        float fraction = (float)entry_fraction(*ray, check->expected->boxes[crossing->id], 0);
        REQUIRE(crossing->fraction <= fraction, "a ray entered id %u sooner than it was said to", crossing->id);
        // Most boxes let a ray through, so that it has far to go.
        if (crossing->id % 4 == 0) ray->max_fraction = fminf(ray->max_fraction, fraction);
    }
}

void check_bundle(const spatial_hash *hash, const reference *expected, random_source *random, layout kind) {
    bundle_check check = {.expected = expected};
    uint32_t count = random_below(random, MOST_BUNDLED_RAYS + 1);
    double closest[MOST_BUNDLED_RAYS];
    for (uint32_t i = 0; i < count; i++) {
        check.rays[i] = random_cast(random, kind);
        check.rays[i].half_extent = (vec2){0, 0};
        closest[i] = check.rays[i].max_fraction;
        for (uint32_t id = 0; id < MOST_IDS; id += 4)
            if (expected->present[id])
                closest[i] = fmin(closest[i], entry_fraction(check.rays[i], expected->boxes[id], 0));
    }
    crm_hash_cast_bundle(hash, &(ray_bundle){check.rays, count, keep_closest_crossings, &check});
    for (uint32_t i = 0; i < count; i++)
        REQUIRE(check.rays[i].max_fraction == (float)closest[i], "ray %u missed its closest box", i);
}

static void collect_pairs(void *context, const id_pair *pairs, uint32_t count) {
    pair_list *list = context;
    uint32_t first = crm_counter_add(&list->count, count);
    if (first + count <= list->capacity) memcpy(list->pairs + first, pairs, count * sizeof *pairs);
}

static int compare_pairs(const void *first, const void *second) {
    const id_pair *p = first;
    const id_pair *q = second;
    return p->a != q->a ? (p->a > q->a) - (p->a < q->a) : (p->b > q->b) - (p->b < q->b);
}

pair_list sorted_new_pairs(const moving_grid *grid, const spatial_hash *other, const aabb *earlier, task_pool *pool,
                           uint32_t capacity) {
    pair_list list = {.pairs = malloc((capacity + 1) * sizeof(id_pair)), .capacity = capacity};
    list.complete = crm_grid_find_pairs(
        grid, &(pair_request){&other, other != NULL, earlier, collect_pairs, NULL, &list, NULL, 0}, pool);
    REQUIRE(list.count.value <= capacity, "%u pairs are more than %u", list.count.value, capacity);
    for (id_pair *pair = list.pairs; pair < list.pairs + list.count.value; pair++) {
        REQUIRE(!other || pair->a < MOST_IDS, "the proxy of a pair is not first");
        *pair = (id_pair){min_index(pair->a, pair->b), max_index(pair->a, pair->b)};
    }
    qsort(list.pairs, list.count.value, sizeof(id_pair), compare_pairs);
    return list;
}

pair_list sorted_pairs(const moving_grid *grid, const spatial_hash *other, task_pool *pool, uint32_t capacity) {
    return sorted_new_pairs(grid, other, NULL, pool, capacity);
}

static void expect_pair(const pair_list *list, uint32_t *next, uint32_t a, uint32_t b) {
    REQUIRE(*next < list->count.value && list->pairs[*next].a == a && list->pairs[*next].b == b,
            "the next pair should be %u and %u", a, b);
    ++*next;
}

void check_pairs(const moving_grid *grid, const reference *moving, const spatial_hash *other, const reference *fixed,
                 task_pool *pool) {
    pair_list list = sorted_pairs(grid, other, pool, 1000000);
    REQUIRE(list.complete, "the crowd cap dropped a pair");
    uint32_t next = 0;
    for (uint32_t a = 0; a < MOST_IDS; a++) {
        if (!moving->present[a]) continue;
        for (uint32_t b = a + 1; b < MOST_IDS; b++)
            if (moving->present[b] & aabb_overlaps(moving->boxes[a], moving->boxes[b]) &&
                moving->tags[a] != moving->tags[b])
                expect_pair(&list, &next, a, b);
        for (uint32_t b = 0; other && b < MOST_IDS; b++)
            if (fixed->present[b] & aabb_overlaps(moving->boxes[a], fixed->boxes[b]))
                expect_pair(&list, &next, a, MOST_IDS + b);
    }
    REQUIRE(next == list.count.value, "%u pairs too many", list.count.value - next);
    free(list.pairs);
}
