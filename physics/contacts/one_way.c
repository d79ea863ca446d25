#include "physics/contacts/one_way.h"

#include "physics/contacts/contact_rules.h"
#include "physics/impacts/impact_rules.h"
#include "physics/pairs/pairs.h"
#include "physics/pairs/proxies.h"
#include "physics/seams/passages.h"

static bool faces_away(const carom_world *world, uint32_t index, const body_pose *pose, vec2 outward) {
    const part *subject = part_at(world, index);
    return part_is_one_way(world, subject) &&
           dot(rotate(pose->rotation, traits_at(world, subject->traits)->surface.one_way), outward) < ONE_WAY_COSINE;
}

static bool is_on_the_wrong_side(const carom_world *world, const part_pair *pair, const body_pose *const poses[2],
                                 const manifold *contact) {
    return contact->count && (faces_away(world, pair->a, poses[0], contact->normal) ||
                              faces_away(world, pair->b, poses[1], negate(contact->normal)));
}

// Whether a part is too deep to have just landed. Across a seam, one that is well below the surface has been passing
// through the neighbour.
static bool is_within(const carom_world *world, float gap, float thickness, bool is_buried) {
    return gap < -max_float(is_buried ? 0 : thickness / 2, world->scale.near);
}

// A search for a part of a body that is already within a platform.
typedef struct crossing_search {
    const carom_world *world;
    uint32_t platform, visitor; // parts
    const body_pose *platform_pose, *visitor_pose;
    bool is_buried; // the contact that asks has come across a seam
} crossing_search;

static bool belongs_to_the_platform(const crossing_search *search, uint32_t index) {
    const carom_world *world = search->world;
    const part *platform = part_at(world, search->platform);
    const part *other = part_at(world, index);
    if (other->body != platform->body && (other->place != PLACE_STATIC || platform->place != PLACE_STATIC))
        return false;
    return part_is_one_way(world, other) && !part_is_sensor(world, other) &&
           aabb_overlaps(aabb_grow(crm_proxy_box(world, platform), world->scale.slop), crm_proxy_box(world, other));
}

static bool is_not_crossing(void *context, uint32_t index) {
    const crossing_search *search = context;
    const carom_world *world = search->world;
    if (!belongs_to_the_platform(search, index) || !crm_parts_may_pair(world, index, search->visitor)) return true;
    const part *slab = part_at(world, index);
    const part *visitor = part_at(world, search->visitor);
    const body_pose slab_pose = slab->place == PLACE_STATIC ? pose_of(world, slab->body) : *search->platform_pose;
    const bool slab_is_a = slab->kind >= visitor->kind;
    const part_pair pair = {
        .a = slab_is_a ? index : search->visitor, .b = slab_is_a ? search->visitor : index, .pair_class = PAIR_OTHER};
    const body_pose *const poses[2] = {slab_is_a ? &slab_pose : search->visitor_pose,
                                       slab_is_a ? search->visitor_pose : &slab_pose};
    manifold contact;
    crm_collide_pair(world, &pair, poses[0], poses[1], world->scale.slop, &contact);
    return !is_within(world, contact.gap, visitor->thickness, search->is_buried) &&
           !is_on_the_wrong_side(world, &pair, poses, &contact);
}

static bool is_no_passage(void *context, uint32_t index) {
    const crossing_search *search = context;
    return passage_between(search->world, index, search->visitor) != PASSAGE_BY_CONTACT ||
           !belongs_to_the_platform(search, index);
}

// Whether a neighbour of one part is letting the other through.
static bool comes_through_a_neighbour(const carom_world *world, const part_pair *pair) {
    const bool is_a = part_is_one_way(world, part_at(world, pair->a));
    crossing_search search = {
        .world = world, .platform = is_a ? pair->a : pair->b, .visitor = is_a ? pair->b : pair->a};
    return !crm_query_parts(world, crm_proxy_box(world, part_at(world, search.visitor)), is_no_passage, &search);
}

// A body passes as a whole. Otherwise its head would land while its feet were still below.
static bool is_body_crossing(crossing_search search) {
    const carom_world *world = search.world;
    const uint32_t met = search.visitor;
    if (!part_is_one_way(world, part_at(world, search.platform)) || !row_is_dynamic(world, part_at(world, met)->row))
        return false;
    FOR_EACH_PART(world, part_at(world, met)->body, index) {
        const part *other = part_at(world, index);
        if ((index == met && !search.is_buried) || other->place == PLACE_NOWHERE || part_is_sensor(world, other))
            continue;
        search.visitor = index;
        if (!crm_query_parts(world, crm_proxy_box(world, other), is_not_crossing, &search)) return true;
    }
    return false;
}

// For a pair that has neither landed nor begun to pass. A landing may sink before it is seen, in a crowd or under a
// blow from one.
static bool begins_within(const carom_world *world, const part_pair *pair, const body_pose *const poses[2], float gap,
                          bool is_buried) {
    const mover *movers = world->state.movers.items;
    const uint32_t flags = movers[part_at(world, pair->a)->row].flags | movers[part_at(world, pair->b)->row].flags;
    if (flags & MOVER_CROWDED) return gap < -DEEPEST_SHARE * pair->thickness - world->scale.near;
    if (is_buried && gap < -world->scale.near && comes_through_a_neighbour(world, pair)) return true;
    is_buried &= (flags & (MOVER_CONSTRAINED | MOVER_JOINTED)) != MOVER_CONSTRAINED;
    return is_within(world, gap, pair->thickness, is_buried) ||
           is_body_crossing((crossing_search){world, pair->a, pair->b, poses[0], poses[1], is_buried}) ||
           is_body_crossing((crossing_search){world, pair->b, pair->a, poses[1], poses[0], is_buried});
}

bool crm_passes_one_way(const carom_world *world, part_pair *pair, const body_pose *const poses[2],
                        const manifold *contact, bool is_buried) {
    if (!contact->count && !is_buried) return false;
    bool passing = is_on_the_wrong_side(world, pair, poses, contact);
    if (contact->gap > world->scale.near) return passing;
    // What is on its way through stays so until it is out, whichever way the normal points meanwhile.
    passing |= (pair->flags & PAIR_PASSING) && contact->gap < -world->scale.touch;
    if (!passing && !(pair->flags & PAIR_SOLID)) passing = begins_within(world, pair, poses, contact->gap, is_buried);
    pair->flags = (uint16_t)(passing ? pair->flags | PAIR_PASSING : pair->flags & ~PAIR_PASSING);
    return passing;
}
