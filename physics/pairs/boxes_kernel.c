// A box is a row here: its lower corner in x and y, and its upper one in z and w.
#include "base/claim.h"
#include "base/simd.h"
#include "physics/pairs/boxes.h"

// The most room ahead of a part, as a share of its half size.
#define MOST_ROOM_AHEAD 0.5F

// A box's spare room: all round, as such a share, and ahead, in steps.
typedef struct box_room {
    float around, steps_ahead;
} box_room;

// Even a snug box reaches a step ahead, so that a crowd has a contact ready for what is about to land.
static const box_room ROOMS[] = {[BOXES_ROOMY] = {0.06F, 2}, [BOXES_SNUG] = {0, 1}};

// A proxy_bounds and a path_end.
typedef struct wide_path {
    wide_vec2 offset, half_size; // from the centre of mass, in the body's frame
    wide radius;
    wide_vec2 center, rotation, motion, velocity;
    wide swing, duration;
    wide_mask bouncy;
} wide_path;

// What a call reads of the step, in a copy that its stores cannot alias.
typedef struct box_job {
    const proxy_bounds *proxies;
    const aabb *boxes;
    const body_pose *poses;
    const body_row *motions, *velocities;
    float dt, margin;
    uint32_t prefetched_proxies; // how many there are; none while they are likely to be cached
    uint32_t row_count;
    uint32_t claim_limit; // of the boxes that it writes
} box_job;

FORCE_INLINE box_job open_job(const step *now) {
    const world_state *state = &now->world->state;
    return (box_job){state->proxies.items,       state->grid.boxes.items,
                     state->poses.items,         state->motions.items,
                     state->velocities.items,    now->dt,
                     now->world->scale.near / 2, is_uncached(&state->grid) ? state->grid.count : 0,
                     state->poses.count,         0};
}

// Along one axis, from the part's middle and half size at the end of the path. A parabola strays from its chord by a
// quarter of what its last velocity would have overshot.
FORCE_INLINE void span(const wide_path *path, wide center, wide middle, wide half, wide motion, wide velocity,
                       wide *low, wide *high) {
    wide bulge = wide_abs(wide_sub_product(motion, velocity, path->duration));
    half = wide_add_product(half, wide_splat(0.25F), bulge);
    half = wide_add_product(half, wide_splat(2 * FLT_EPSILON), wide_abs(center)); // for the rounding to floats
    *low = wide_add(center, wide_sub(wide_sub(middle, half), wide_max(motion, wide_zero())));
    *high = wide_add(center, wide_sub(wide_add(middle, half), wide_min(motion, wide_zero())));
}

FORCE_INLINE wide_row swept_box(const wide_path *path, wide margin) {
    wide_vec2 middle = wide2_rotate(path->rotation, path->offset);
    wide c = wide_abs(path->rotation.x);
    wide s = wide_abs(path->rotation.y);
    wide skin = wide_add(wide_add(path->radius, margin), path->swing);
    wide_vec2 half = {wide_add(wide2_dot((wide_vec2){c, s}, path->half_size), skin),
                      wide_add(wide2_dot((wide_vec2){s, c}, path->half_size), skin)};
    wide_row box;
    span(path, path->center.x, middle.x, half.x, path->motion.x, path->velocity.x, &box.x, &box.z);
    span(path, path->center.y, middle.y, half.y, path->motion.y, path->velocity.y, &box.y, &box.w);
    return box;
}

FORCE_INLINE wide_row box_with_room(const box_job *job, const wide_path *path, box_room room) {
    wide size = wide_add(wide_min(path->half_size.x, path->half_size.y), path->radius);
    wide_row box = swept_box(path, wide_add_product(wide_splat(job->margin), wide_splat(room.around), size));
    wide most = wide_mul(wide_splat(MOST_ROOM_AHEAD), size);
    wide_vec2 ahead = wide2_scale(path->velocity, wide_splat(room.steps_ahead * job->dt));
    // A lone bounce is played before the search, so its pair must be there a step ahead.
    wide_vec2 least = wide2_scale(path->velocity, wide_keep(path->bouncy, wide_splat(job->dt)));
    ahead = (wide_vec2){wide_cap(ahead.x, wide_max(most, wide_abs(least.x))),
                        wide_cap(ahead.y, wide_max(most, wide_abs(least.y)))};
    return (wide_row){wide_add(box.x, wide_min(ahead.x, wide_zero())), wide_add(box.y, wide_min(ahead.y, wide_zero())),
                      wide_add(box.z, wide_max(ahead.x, wide_zero())), wide_add(box.w, wide_max(ahead.y, wide_zero()))};
}

FORCE_INLINE wide_path last_path(const box_job *job, const proxy_bounds *proxies, const uint32_t *places) {
    uint32_t rows[LANES];
    UNROLL for (uint32_t lane = 0; lane < LANES; lane++) rows[lane] = row_of_proxy(&proxies[places[lane]]);
    wide_row core = WIDE_GATHER(proxies, offsetof(proxy_bounds, center), places);
    wide_row tail = WIDE_GATHER(proxies, offsetof(proxy_bounds, half_size), places);
    wide_row frame = WIDE_GATHER(job->poses, offsetof(body_pose, rotation), rows);
    wide_row motion = WIDE_GATHER(job->motions, 0, rows);
    wide_row velocity = WIDE_GATHER(job->velocities, 0, rows);
    return (wide_path){{wide_sub(core.x, frame.z), wide_sub(core.y, frame.w)},
                       {core.z, core.w},
                       tail.z,
                       wide_gather_rounded(job->poses, sizeof(body_pose), rows),
                       {frame.x, frame.y},
                       {motion.x, motion.y},
                       {velocity.x, velocity.y},
                       motion.w,
                       wide_splat(job->dt),
                       wide_has_bits(tail.w, PROXY_BOUNCY)};
}

// Rows mostly follow each other as their proxies do.
FORCE_INLINE void prefetch_paths(const box_job *job, uint32_t first) {
    if (first + 2 * CLAIMED_AHEAD + LANES > job->prefetched_proxies) return;
    PREFETCH_ITEMS(job->proxies + first + 2 * CLAIMED_AHEAD, LANES);
    PREFETCH_ITEMS(job->boxes + first + CLAIMED_AHEAD, LANES);
    const uint32_t row = row_of_proxy(&job->proxies[first + CLAIMED_AHEAD]);
    if (row + LANES > job->row_count) return;
    PREFETCH_ITEMS(job->poses + row, LANES);
    PREFETCH_ITEMS(job->motions + row, LANES);
    PREFETCH_ITEMS(job->velocities + row, LANES);
}

FORCE_INLINE void check_block(const box_job *job, uint64_t **outgrown, uint32_t first, uint32_t count) {
    uint32_t places[LANES];
    fill_lanes(places, count);
    prefetch_paths(job, first);
    wide_path path = last_path(job, job->proxies + first, places);
    wide_row swept = swept_box(&path, wide_splat(job->margin));
    wide_row box = WIDE_GATHER(job->boxes + first, 0, places);
    wide_mask held = mask_and(mask_and(wide_less_equal(box.x, swept.x), wide_less_equal(box.y, swept.y)),
                              mask_and(wide_less_equal(swept.z, box.z), wide_less_equal(swept.w, box.w)));
    for (uint32_t bits = first_lanes(count) & ~mask_bits(held); bits; bits &= bits - 1)
        *(*outgrown)++ = first + lowest_bit(bits);
}

static uint32_t find_outgrown(const step *now, uint32_t begin, uint32_t end, uint64_t *outgrown) {
    box_job job = open_job(now);
    uint64_t *next = outgrown;
    FOR_EACH_BLOCK(begin, end, check_block, &job, &next);
    return (uint32_t)(next - outgrown);
}

FORCE_INLINE void renew_block(const box_job *job, box_room room, aabb *boxes, uint32_t begin, uint32_t first,
                              uint32_t count) {
    uint32_t places[LANES];
    fill_lanes(places, count);
    prefetch_paths(job, first);
    if (first + CLAIMED_AHEAD + LANES <= job->claim_limit) CLAIM_ITEMS(boxes + (first - begin) + CLAIMED_AHEAD, LANES);
    wide_path path = last_path(job, job->proxies + first, places);
    WIDE_SCATTER(boxes + (first - begin), 0, places, box_with_room(job, &path, room));
}

static void renew(const step *now, uint32_t begin, uint32_t end, box_fit fit, aabb *boxes) {
    box_job job = open_job(now);
    job.claim_limit = prefetch_limit(now->world, end);
    CLAIM_ITEMS(boxes, min_index(job.claim_limit ? end - begin : 0, CLAIMED_AHEAD));
    FOR_EACH_BLOCK(begin, end, renew_block, &job, ROOMS[fit], boxes, begin);
}

const box_kernels KERNEL(crm_box_kernels) = {find_outgrown, renew};

#if LANES == 1
static wide_vec2 as_wide(vec2 a) { return (wide_vec2){a.x, a.y}; }
static aabb as_box(wide_row box) { return (aabb){{box.x, box.y}, {box.z, box.w}}; }

FORCE_INLINE wide_path path_of(const proxy_bounds *bounds, const path_end *path) {
    return (wide_path){as_wide(sub(bounds->center, path->local_center)),
                       as_wide(bounds->half_size),
                       bounds->radius,
                       as_wide(narrow(path->center)),
                       {path->rotation.c, path->rotation.s},
                       as_wide(path->motion.linear),
                       as_wide(path->velocity),
                       path->motion.spare,
                       path->duration,
                       bounds->owner & PROXY_BOUNCY};
}

aabb crm_swept_box(const step *now, const proxy_bounds *bounds, const path_end *path) {
    wide_path own = path_of(bounds, path);
    return as_box(swept_box(&own, open_job(now).margin));
}

aabb crm_roomy_box(const step *now, const proxy_bounds *bounds, const path_end *path) {
    box_job job = open_job(now);
    wide_path own = path_of(bounds, path);
    return as_box(box_with_room(&job, &own, ROOMS[BOXES_ROOMY]));
}
#endif
