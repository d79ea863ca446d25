#include "physics/contacts/closing.h"
#include "physics/contacts/closing_lanes.h"
#include "physics/record_lanes.h"

typedef struct watch_job {
    const step *now;
    const graph_edge *edges;
    uint32_t flag;
    closing_watch *watch;
} watch_job;

// As bounces_in_place.
FORCE_INLINE wide speed_to_land(const step *now, wide separation) {
    const wide reached = wide_keep(wide_greater(separation, wide_splat(now->world->scale.slop)),
                                   wide_mul(separation, wide_splat(1 / now->dt)));
    return wide_select(wide_greater(separation, wide_splat(now->world->scale.near)), wide_splat(INFINITY), reached);
}

FORCE_INLINE void watch_block(const watch_job *job, uint32_t first, uint32_t count) {
    const world_state *state = &job->now->world->state;
    const contact_constraint *contacts = state->contacts.items;
    closing_watch *watch = job->watch;
    uint32_t indices[LANES];
    UNROLL for (uint32_t lane = 0; lane < LANES; lane++) {
        const graph_edge edge = job->edges[first + min_index(lane, count - 1)];
        indices[lane] = edge_index(edge);
        watch->a[first + lane] = edge.a * (uint32_t)sizeof(body_row);
        watch->b[first + lane] = edge.b * (uint32_t)sizeof(body_row);
    }
    const wide states = WIDE_GATHER(state->pairs.items, ROW_UP_TO(part_pair, flags), indices).w;
    const wide_mask wanted = wide_has_bits(states, pair_state(job->flag, 0));
    if (!mask_any(wanted)) return;
    const wide_row head = WIDE_GATHER(contacts, offsetof(contact_constraint, normal), indices);
    const wide_row tail = WIDE_GATHER(contacts, offsetof(contact_constraint, offset), indices);
    const wide restitution = WIDE_GATHER(contacts, offsetof(contact_constraint, conveyor_speed), indices).y;
    const wide least = least_bounce_speed(&job->now->world->scale, restitution);
    const wide_vec2 normal = {head.x, head.y};
    wide_store(watch->normal_x + first, normal.x);
    wide_store(watch->normal_y + first, normal.y);
    UNROLL for (size_t i = 0; i < 2; i++) {
        watched_points *points = &watch->points[i];
        const wide_mask present = i ? mask_and(wanted, wide_has_bits(states, pair_state(0, 2))) : wanted;
        if (!mask_any(present)) return;
        points->present |= (mask_bits(present) & first_lanes(count)) << first;
        const wide_row point =
            WIDE_GATHER(contacts, offsetof(contact_constraint, points) + i * sizeof(contact_point), indices);
        const wide_vec2 anchor = {point.x, point.y};
        wide_store(points->arm_a + first, wide2_cross(anchor, normal));
        wide_store(points->arm_b + first, wide2_cross(wide2_sub(anchor, (wide_vec2){tail.x, tail.y}), normal));
        wide_store(points->least_speed + first,
                   job->flag == PAIR_BOUNCY ? wide_max(least, speed_to_land(job->now, point.z)) : least);
    }
}

static void watch(const step *now, const graph_edge *edges, uint32_t count, uint32_t flag, closing_watch *into) {
    const watch_job job = {now, edges, flag, into};
    into->points[0].present = into->points[1].present = 0;
    FOR_EACH_BLOCK(0, count, watch_block, &job);
}

static uint32_t find(const closing_watch *watched, const body_row *velocities, uint32_t among) {
    uint32_t found = 0;
    for (uint32_t left = among & watched->points[0].present; left;) {
        const uint32_t first = lowest_bit(left) / LANES * LANES;
        left &= ~(first_lanes(LANES) << first);
        const wide_row a = wide_gather_at(velocities, watched->a + first);
        const wide_row b = wide_gather_at(velocities, watched->b + first);
        const wide_vec2 normal = {wide_load(watched->normal_x + first), wide_load(watched->normal_y + first)};
        const wide of_centers = wide2_dot((wide_vec2){wide_sub(a.x, b.x), wide_sub(a.y, b.y)}, normal);
        UNROLL for (size_t i = 0; i < 2; i++) {
            const watched_points *points = &watched->points[i];
            const uint32_t present = points->present >> first & first_lanes(LANES);
            if (!present) break;
            const wide speed = wide_sub_product(wide_add_product(of_centers, a.z, wide_load(points->arm_a + first)),
                                                b.z, wide_load(points->arm_b + first));
            found |= (mask_bits(wide_greater(speed, wide_load(points->least_speed + first))) & present) << first;
        }
    }
    return found & among;
}

FORCE_INLINE wide_mask differs(wide offsets, uint32_t offset) {
    return wide_differs_bits(offsets, wide_splat_bits(offset));
}

static uint32_t find_neighbours(const closing_watch *watched, uint32_t place, uint32_t among) {
    const uint32_t own_a = watched->a[place], own_b = watched->b[place];
    uint32_t strangers = 0;
    UNROLL for (uint32_t first = 0; first < MARKS_TO_A_WORD; first += LANES) {
        const wide a = wide_load(watched->a + first), b = wide_load(watched->b + first);
        strangers |= mask_bits(mask_and(mask_and(differs(a, own_a), differs(a, own_b)),
                                        mask_and(differs(b, own_a), differs(b, own_b))))
                     << first;
    }
    return among & watched->points[0].present & ~strangers;
}

const closing_kernels KERNEL(crm_closing_kernels) = {watch, find, find_neighbours};
