// The main solve takes pairs that touch, and near ones that close slowly. It treats each as a plane, which would eat
// the speed of a bounce and deflect a near miss, so a pair that is apart and fast or bouncy is left to the replay of
// impacts. Crowds are the exception: too many of their pairs close fast, and in them nobody can tell.
#include "physics/admission.h"

#include "physics/contact_rules.h"
#include "physics/motion.h"
#include "physics/shapes.h"

// Shares of a pair's thickness that it may slide before it lands, and still be taken for a plane.
#define SLIDE_ALONE 0.1F
#define SLIDE_IN_A_CROWD 1.0F
// A speed of approach may grow by this factor within a step.
#define APPROACH_HEADROOM 1.25F

// Length units a second. A faster blow would pull soft joints apart, so even without a bounce it is replayed.
#define JARRING_SPEED 4.0F
// Length units a second. A soft contact gives back about a hundredth of a blow, which shows if it is faster than this.
#define ARRIVING_SPEED 0.5F
// A ratio of masses.
#define UNEVEN_MASSES 2.5F

typedef struct pair_company {
    bool any_crowded, all_crowded; // of its dynamic bodies
    bool in_mechanism;             // one is jointed, outside a crowd
    bool arriving;                 // one has only now landed on the other, outside a crowd
} pair_company;

static pair_company company_of(const carom_world *world, const part_pair *pair) {
    uint32_t a = world->state.movers.items[pair->row_a].flags;
    uint32_t b = world->state.movers.items[pair->row_b].flags;
    uint32_t both = (row_is_dynamic(world, pair->row_a) ? a : b) & (row_is_dynamic(world, pair->row_b) ? b : a);
    return (pair_company){(a | b) & MOVER_CROWDED, both & MOVER_CROWDED,
                          ((a | b) & (MOVER_JOINTED | MOVER_CROWDED)) == MOVER_JOINTED, false};
}

static bool is_resting(const carom_world *world, uint32_t row) {
    return length_squared(world->state.velocities.items[row].linear) < square(RESTING_SPEED * world->scale.unit);
}

// Whether one side is the level, at rest, or far the heavier. A soft contact's rebound shows most in such a pair.
static bool is_hard_landing(const carom_world *world, const part_pair *pair) {
    if (!row_is_dynamic(world, pair->row_a) || !row_is_dynamic(world, pair->row_b))
        return pair->row_a == STILL_ROW || pair->row_b == STILL_ROW;
    if (is_resting(world, pair->row_a) || is_resting(world, pair->row_b)) return true;
    float a = world->state.movers.items[pair->row_a].mass;
    float b = world->state.movers.items[pair->row_b].mass;
    return max_float(a, b) > UNEVEN_MASSES * min_float(a, b);
}

// Of a pair that does not touch.
static bool may_be_a_plane(const step *now, const part_pair *pair, const contact_constraint *contact,
                           pair_company company) {
    const world_scale *scale = &now->world->scale;
    float gap = pair->gap;
    if (gap <= scale->near && company.all_crowded) return true;
    if (gap > scale->near && !company.any_crowded) return false;

    body_row a = now->world->state.velocities.items[pair->row_a];
    body_row b = now->world->state.velocities.items[pair->row_b];
    uint32_t nearest = nearest_point(pair, contact);
    vec2 anchor = contact->points[nearest].anchor;
    vec2 at_point = sub(velocity_at(a, anchor), velocity_at(b, sub(anchor, contact->offset)));
    float slide = fabsf(cross(at_point, contact->normal));
    float approach = dot(at_point, contact->normal);
    if (company.any_crowded && approach * now->dt * APPROACH_HEADROOM > gap)
        return slide * gap <= SLIDE_IN_A_CROWD * pair->thickness * approach;
    // A ball that rolls past has no speed at the point, but its centre has.
    slide = max_float(slide, fabsf(cross(sub(a.linear, b.linear), contact->normal)));
    return gap <= scale->near && slide * now->dt <= SLIDE_ALONE * pair->thickness;
}

static void drop_point(part_pair *pair, contact_constraint *contact, uint32_t point) {
    if (point == 0) {
        contact->points[0] = contact->points[1];
        contact->ids[0] = contact->ids[1];
    }
    contact->points[1] = (contact_point){{0, 0}, 0, 0};
    pair->point_count--;
}

// Leaves to the replay the points that are about to bounce, to land hard, or to jar a mechanism.
static void drop_bouncing_points(const step *now, part_pair *pair, contact_constraint *contact, pair_company company,
                                 const carom_mix *given, admission_tally *tally) {
    const carom_world *world = now->world;
    float threshold = -1;
    for (uint32_t point = pair->point_count; point-- > 0;) {
        float speed = closing_speed(contact, point, world->state.velocities.items[pair->row_a],
                                    world->state.velocities.items[pair->row_b]);
        if (speed <= world->scale.slop) continue;
        if (threshold < 0) {
            carom_mix mix =
                given ? *given
                      : crm_mix_traits(world, part_at(world, pair->a)->traits, part_at(world, pair->b)->traits);
            threshold = bounce_speed_of(world, &mix);
            if (company.in_mechanism)
                threshold = min_float(threshold, JARRING_SPEED * world->scale.unit);
            else if (company.arriving)
                threshold = min_float(threshold, ARRIVING_SPEED * world->scale.unit);
        }
        if (speed <= threshold) continue;
        if (company.all_crowded && bounces_in_place(now, contact->points[point].separation, speed))
            tally->has_bounce = true;
        else
            drop_point(pair, contact, point);
    }
}

// Takes the manifold's geometry, and keeps the force of each point that is still there.
static void take_manifold(part_pair *pair, contact_constraint *contact, const manifold *found, vec2 center_a) {
    float forces[2] = {0, 0};
    if (pair->point_count == 1 && found->count == 1) {
        forces[0] = contact->points[0].normal_force;
    } else {
        for (uint32_t i = 0; i < found->count; i++)
            for (uint32_t old = 0; old < pair->point_count; old++)
                if (contact->ids[old] == found->points[i].id) forces[i] = contact->points[old].normal_force;
    }
    if (!pair->point_count) contact->friction_force = contact->rolling_torque = 0;
    contact->normal = found->normal;
    contact->points[1] = (contact_point){{0, 0}, 0, 0};
    for (uint32_t i = 0; i < found->count; i++) {
        contact->points[i] =
            (contact_point){sub(found->points[i].point, center_a), found->points[i].separation, forces[i]};
        contact->ids[i] = found->points[i].id;
    }
}

static void take_contact(const step *now, part_pair *pair, contact_constraint *contact, const manifold *found,
                         dvec2 about) {
    const body_pose *poses = now->world->state.poses.items;
    vec2 center_a = difference(poses[center_row_a(pair)].center, about);
    vec2 center_b = difference(poses[center_row_b(pair)].center, about);
    contact->offset = sub(center_b, center_a);
    take_manifold(pair, contact, found, center_a);
}

void crm_admit(const step *now, uint32_t index, const manifold *found, dvec2 about, const carom_mix *mix,
               admission_tally *tally) {
    carom_world *world = now->world;
    part_pair *pair = &world->state.pairs.items[index];
    contact_constraint *contact = &world->state.contacts.items[index];
    bool was_solid = pair->flags & PAIR_SOLID;
    if (found->count) take_contact(now, pair, contact, found, about);
    take_gap(pair, found);
    if (!found->count) {
        // The gap of an empty lobe bounds nothing: the piece need only turn for that lobe to be its nearest.
        if ((pair->flags & PAIR_ARC) && part_at(world, pair->b)->kind != PIECE_CIRCLE) pair->flags |= PAIR_STALE;
        return;
    }
    pair->point_count = (uint8_t)found->count;
    pair_company company = company_of(world, pair);
    company.arriving = !was_solid && !company.any_crowded && is_hard_landing(world, pair);
    if (pair->gap > (was_solid ? world->scale.slop : 2 * world->scale.touch) &&
        !may_be_a_plane(now, pair, contact, company))
        pair->point_count = 0;
    else if ((pair->flags & PAIR_BOUNCY) || company.in_mechanism || company.arriving)
        drop_bouncing_points(now, pair, contact, company, mix, tally);
    if (!pair->point_count) return;
    bool settled = pair->point_count == found->count && company.all_crowded && !(pair->flags & PAIR_PRE_SOLVE);
    pair->flags |= settled ? PAIR_SOLID | PAIR_SETTLED : PAIR_SOLID;
    tally->has_sleeper |= (int)row_is_sleeper(world, pair->row_a) | row_is_sleeper(world, pair->row_b);
    tally->has_hit |= (pair->flags & PAIR_REPORTS_HITS) != 0;
}
