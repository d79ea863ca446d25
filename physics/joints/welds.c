#include "physics/joints/welds.h"

#include "physics/contacts/contact_rules.h"
#include "physics/joints/joint_edits.h"
#include "physics/motion/tangles.h"
#include "physics/pairs/pairs.h"

// Pairs are looked over in the step after a weld has changed, and every so many steps for shapes that have.
enum { STEPS_TO_A_REVIEW = 16, WELDS_CHANGED = STEPS_TO_A_REVIEW + 1 };

enum { MOST_LINKS = 32, MOST_JOINTS_SEEN = 256 };

// A body that a search has reached, by a weld from an earlier link's.
typedef struct weld_link {
    uint32_t body, joint, earlier;
} weld_link;

typedef struct weld_search {
    uint32_t count;
    weld_link links[MOST_LINKS + 1];
} weld_search;

static bool is_rigid_weld(const carom_world *world, uint32_t joint) {
    if (joint_at(world, joint)->kind != CAROM_WELD || !joint_is_active(world, joint)) return false;
    const joint_constraint *constraint = constraint_of(world, joint);
    return constraint->kind == JOINT_HINGE && (constraint->features & FEATURE_LIMIT);
}

static bool has_reached(const weld_search *search, uint32_t body) {
    for (uint32_t i = 0; i < search->count; i++)
        if (search->links[i].body == body) return true;
    return false;
}

// Breadth first. If it finds `goal`, that is the last link.
static bool follow_welds(const carom_world *world, uint32_t start, uint32_t goal, weld_search *search) {
    if (!body_has_joint(world, goal)) return false;
    search->links[0] = (weld_link){start, NO_INDEX, NO_INDEX};
    search->count = 1;
    uint32_t seen = 0;
    for (uint32_t i = 0; i < search->count; i++) {
        const uint32_t body = search->links[i].body;
        for (uint32_t joint = body_at(world, body)->first_joint; joint != NO_INDEX && seen < MOST_JOINTS_SEEN;
             joint = next_joint_of(world, body, joint), seen++) {
            if (!is_rigid_weld(world, joint)) continue;
            const uint32_t partner = partner_of(world, joint, body);
            if (partner != goal && (search->count == MOST_LINKS || has_reached(search, partner))) continue;
            search->links[search->count++] = (weld_link){partner, joint, i};
            if (partner == goal) return true;
        }
    }
    return false;
}

bool crm_are_welded(const carom_world *world, uint32_t body, uint32_t other) {
    weld_search search;
    return follow_welds(world, body, other, &search);
}

// Where a weld that is not strained holds the partner of `body`, with that at `pose`.
static body_pose pose_across(const carom_world *world, uint32_t joint, uint32_t body, const body_pose *pose) {
    const joint_constraint *weld = constraint_of(world, joint);
    const bool is_b = side_of(world, joint, body);
    body_pose partner = pose_of(world, partner_of(world, joint, body));
    partner.angle = is_b ? pose->angle - weld->reference_angle : pose->angle + weld->reference_angle;
    partner.rotation = crm_rotation(crm_wrap_angle(partner.angle));
    const vec2 arm = rotate(partner.rotation, sub(is_b ? weld->anchor_a : weld->anchor_b, partner.local_center));
    partner.center = displace(pose_point(pose, is_b ? weld->anchor_b : weld->anchor_a), negate(arm));
    return partner;
}

// It goes by where the welds would have them, since a load may bend a frame until its parts meet.
static bool is_held_overlapping(const carom_world *world, const part_pair *pair) {
    const uint32_t a = part_at(world, pair->a)->body;
    const uint32_t b = part_at(world, pair->b)->body;
    weld_search search;
    if (!follow_welds(world, a, b, &search)) return false;
    const body_pose pose_b = pose_of(world, b);
    body_pose pose_a = pose_b;
    for (const weld_link *link = &search.links[search.count - 1]; link != search.links;
         link = &search.links[link->earlier])
        pose_a = pose_across(world, link->joint, link->body, &pose_a);
    manifold found;
    crm_collide_pair(world, pair, &pose_a, &pose_b, 0, &found);
    return found.count && found.gap < -world->scale.touch;
}

void crm_note_weld_change(carom_world *world, uint32_t joint) {
    if (joint_at(world, joint)->kind == CAROM_WELD) world->state.tally.weld_timer = WELDS_CHANGED;
}

void crm_note_welds_of(carom_world *world, uint32_t body) {
    for (uint32_t joint = body_at(world, body)->first_joint; joint != NO_INDEX;
         joint = next_joint_of(world, body, joint))
        crm_note_weld_change(world, joint);
}

static bool may_tangle(const carom_world *world, const part_pair *pair) {
    return ((pair->flags & PAIR_STALE) || pair->gap < 0) &&
           !(pair->flags & (PAIR_SENSOR | PAIR_VETOED | PAIR_ONE_WAY | PAIR_PRE_SOLVE)) &&
           joins_dynamic_bodies(world, pair);
}

// A change may have freed any tangle. One that had some other cause jams again, and is found again.
void crm_review_welds(step *now) {
    carom_world *world = now->world;
    world_tally *tally = &world->state.tally;
    const bool has_changed = tally->weld_timer == WELDS_CHANGED;
    if (!tally->weld_timer || (!has_changed && --tally->weld_timer)) return;
    tally->weld_timer = STEPS_TO_A_REVIEW;
    crm_refresh_pair_rows(world);
    for (part_pair *pair = world->state.pairs.items; pair < world->state.pairs.items + tally->awake_pairs; pair++) {
        const bool is_in_doubt = is_tangled(pair) ? has_changed && is_let_through(pair) : may_tangle(world, pair);
        if (is_in_doubt && is_held_overlapping(world, pair) != is_tangled(pair))
            pair->flags = (uint16_t)((pair->flags ^ PAIR_PASSING) | PAIR_STALE);
    }
}
