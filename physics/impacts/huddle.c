// Gathering a huddle.
#include "physics/impacts/huddle.h"

#include "physics/contacts/contact_rules.h"
#include "physics/contacts/one_way.h"
#include "physics/impacts/askew.h"
#include "physics/impacts/huddle_touches.h"
#include "physics/impacts/impact_rules.h"
#include "physics/impacts/whereabouts.h"
#include "physics/islands/islands.h"
#include "physics/joints/joints.h"
#include "physics/motion/tangles.h"
#include "physics/pairs/boxes.h"
#include "physics/pairs/pairs.h"
#include "physics/pairs/proxies.h"
#include "physics/shapes/shapes.h"

// The last seats and contacts are kept for the level, which must never be missed.
enum { SEATS_FOR_THE_LEVEL = 8, CONTACTS_FOR_THE_LEVEL = 24 };

static uint32_t seat_of(const huddle *group, uint32_t body) {
    for (uint32_t i = 0; i < group->problem.body_count; i++)
        if (group->seats[i].body == body) return i;
    return NO_INDEX;
}

// Seats a body, as a member if it is `invited` and there is room. NO_INDEX when there is none at all.
static uint32_t take_seat(step *now, huddle *group, uint32_t body, const body_pose *pose, bool invited) {
    const world_state *state = &now->world->state;
    collision *problem = &group->problem;
    if (problem->body_count == COLLISION_BODIES) return NO_INDEX;
    uint32_t index = problem->body_count++;
    seat *place = &group->seats[index];
    *place = (seat){body, NO_INDEX, ROLE_FIXED, *pose};
    problem->velocities[index] = problem->inverse_masses[index] = ZERO_ROW;
    uint32_t row = mover_row(now->world, body);
    if (!row_is_dynamic(now->world, row) || (state->movers.items[row].flags & MOVER_LOST)) {
        problem->velocities[index] = state->velocities.items[row];
        return index;
    }
    const actor *subject = crm_actor_for(now, body);
    if (!subject) return index;
    if (subject->held && !group->holding) {
        problem->velocities[index].linear = subject->leg.velocity;
        return index;
    }
    place->actor = (uint32_t)(subject - now->scratch->actors.items);
    place->role = invited && group->member_count < MOST_MEMBERS ? ROLE_MEMBER : ROLE_YIELDING;
    group->member_count += place->role == ROLE_MEMBER;
    problem->velocities[index] = actor_velocity(subject, group->time);
    problem->inverse_masses[index] = felt_inverse_mass(now, subject->row);
    return index;
}

// Whether a member earlier than `member` has dealt with all that it shares with the others.
static bool came_before(const huddle *group, uint32_t index, uint32_t member) {
    return index < member && group->seats[index].role == ROLE_MEMBER;
}

static void gather_joints(step *now, huddle *group, uint32_t member) {
    carom_world *world = now->world;
    collision *problem = &group->problem;
    uint32_t body = group->seats[member].body;
    if (body_has_joint(world, body) && (flags_of_row(now, mover_row(world, body)) & MOVER_ERRATIC))
        problem->is_ringing = true;
    for (uint32_t joint = body_at(world, body)->first_joint; joint != NO_INDEX;
         joint = next_joint_of(world, body, joint)) {
        if (!joint_is_active(world, joint) || problem->joint_count == COLLISION_JOINTS) continue;
        bool is_a = world->state.joint_links.items[joint_at(world, joint)->row].body_a == body;
        uint32_t other_body = partner_of(world, joint, body);
        if (world->state.movers.items[mover_row(world, other_body)].flags & MOVER_LOST) continue;
        uint32_t other = seat_of(group, other_body);
        if (other != NO_INDEX && came_before(group, other, member)) continue;
        if (other == NO_INDEX) {
            body_pose pose = pose_at(now, other_body, mover_row(world, other_body), group->time);
            other = take_seat(now, group, other_body, &pose, true);
        }
        if (other == NO_INDEX) continue;
        uint32_t a = is_a ? member : other;
        uint32_t b = is_a ? other : member;
        // Waking more bodies later only adds to the active joints, and so does not move this one.
        joint_constraint *constraint = &world->state.joint_constraints.items[joint_at(world, joint)->row];
        problem->joints[problem->joint_count++] =
            (joint_job){constraint, &group->seats[a].pose, &group->seats[b].pose, a, b};
    }
}

static void set_material(const carom_world *world, const part_pair *pair, const carom_mix *mix,
                         collision_contact *contact) {
    contact->mix = *mix;
    contact->rolling_arm = mix->rolling_resistance > 0 ? crm_rolling_arm(world, pair, mix) : 0;
    contact->bounce_speed = bounce_speed_of(world, mix);
}

// Friction acts between the points that touch.
static void set_points(const huddle *group, const manifold *found, dvec2 about, collision_contact *contact) {
    vec2 center_a = difference(group->seats[contact->a].pose.center, about);
    vec2 center_b = difference(group->seats[contact->b].pose.center, about);
    const manifold_point *points = found->points;
    vec2 middle = touches_twice(found, group->problem.touch) ? lerp(points[0].point, points[1].point, 0.5F)
                                                             : points[nearest_of(found)].point;
    contact->normal = found->normal;
    contact->point_count = found->count;
    for (uint32_t i = 0; i < found->count; i++) {
        vec2 point = found->points[i].point;
        contact->points[i] = (collision_point){.arm_a = cross(sub(point, center_a), found->normal),
                                               .arm_b = cross(sub(point, center_b), found->normal),
                                               .separation = found->points[i].separation};
    }
    contact->tangent_arm_a = cross(sub(middle, center_a), turn_right(found->normal));
    contact->tangent_arm_b = cross(sub(middle, center_b), turn_right(found->normal));
}

static void ignore_grazing(const step *now, const huddle *group, uint32_t member, contact_source *source,
                           collision_contact *contact) {
    float slope = source->bend > 0 ? GRAZING_AN_ARC : actor_in(now, &group->seats[member])->leaning ? GRAZING : 0;
    const body_row *velocities = group->problem.velocities;
    float slide = fabsf(cross(sub(velocities[contact->b].linear, velocities[contact->a].linear), contact->normal));
    source->grazing_speed = slope * slide;
    contact->bounce_speed = max_float(contact->bounce_speed, source->grazing_speed);
}

static float turning_speed_of(const step *now, const huddle *group, const part_pair *pair,
                              const collision_contact *contact) {
    const body_row *velocities = group->problem.velocities;
    const body_row *masses = now->world->state.inverse_masses.items;
    const float reach_a = masses[part_at(now->world, pair->a)->row].spare;
    const float reach_b = masses[part_at(now->world, pair->b)->row].spare;
    return closing_by_turning((turning_side){velocities[contact->a], reach_a, contact->tangent_arm_a},
                              (turning_side){velocities[contact->b], reach_b, contact->tangent_arm_b}, contact->normal,
                              now->dt);
}

// Whether the pair's surfaces push, by its one-way rule and the game's pre-solve.
static bool pushes(carom_world *world, part_pair *pair, const body_pose *const poses[2], const pair_measure *measure,
                   const manifold *found, carom_mix *mix) {
    if ((pair->flags & PAIR_ONE_WAY) && crm_passes_one_way(world, pair, poses, found, measure->is_buried)) return false;
    if (!found->count || slips_past(pair, found)) return false;
    *mix = crm_mix_traits(world, part_at(world, pair->a)->traits, part_at(world, pair->b)->traits);
    return !(pair->flags & PAIR_PRE_SOLVE) || crm_pre_solve(world, pair, measure->about, found, mix);
}

// Most neighbours are still well apart along the axis that they began the step with, and need no manifold.
static bool is_plainly_apart(const carom_world *world, const part_pair *pair, const body_pose *const poses[2]) {
    return pair->pair_class != PAIR_CIRCLES && crm_gap_along(world, pair, poses, pair->axis) > world->scale.slop;
}

// A member's pair, as it stands at the moment of the huddle.
typedef struct encounter {
    uint32_t pair;
    uint32_t member, other; // seats
    uint32_t other_body;
    bool is_a; // the member
    manifold found;
    pair_measure measure;
    carom_mix mix;
} encounter;

static bool has_room_for(const carom_world *world, const huddle *group, uint32_t body) {
    if (body_at(world, body)->type != CAROM_DYNAMIC) return true;
    return !group->holding && group->problem.body_count < COLLISION_BODIES - SEATS_FOR_THE_LEVEL &&
           group->problem.contact_count < COLLISION_CONTACTS - CONTACTS_FOR_THE_LEVEL;
}

// NO_INDEX when there is no room. An arc needs its own body's, since its middle is found from the pose.
static uint32_t seat_other(step *now, huddle *group, const encounter *met, const body_pose *pose) {
    const carom_world *world = now->world;
    const bool may_share = !(world->state.pairs.items[met->pair].flags & PAIR_ARC);
    for (uint32_t i = 0; may_share && i < group->problem.body_count; i++)
        if (seat_serves(world, &group->seats[i], met->other_body)) return i;
    const bool is_invited =
        !is_crowded(now, mover_row(world, met->other_body)) && !actor_in(now, &group->seats[met->member])->crowded;
    return take_seat(now, group, met->other_body, pose, is_invited);
}

static part_touch touch_of(const carom_world *world, const encounter *met) {
    const manifold *found = &met->found;
    part_touch made = {
        .pair = met->pair, .gap = found->gap, .bare_gap = met->measure.bare_gap, .normal = found->normal};
    const manifold_point *nearest = &found->points[nearest_of(found)];
    made.point = narrow(displace(met->measure.about, nearest->point));
    made.is_buried = found->gap < nearest->separation - world->scale.slop / 2;
    return made;
}

static void add_contact(step *now, huddle *group, const encounter *met) {
    const carom_world *world = now->world;
    const part_pair *pair = &world->state.pairs.items[met->pair];
    const carom_body_type type = (carom_body_type)body_at(world, met->other_body)->type;
    group->meets_crowd |= is_crowded(now, mover_row(world, met->other_body));
    group->problem.is_driven |= type == CAROM_KINEMATIC;
    collision_contact contact = {.a = met->is_a ? met->member : met->other, .b = met->is_a ? met->other : met->member};
    contact.rank = type == CAROM_STATIC ? RANK_STATIC : type == CAROM_KINEMATIC ? RANK_KINEMATIC : RANK_BETWEEN_BODIES;
    set_points(group, &met->found, met->measure.about, &contact);
    set_material(world, pair, &met->mix, &contact);
    contact_source source = {.touch_count = 1, .pair = met->pair, .bare_gap = met->measure.bare_gap};
    if (pair->flags & PAIR_ARC) crm_find_bend(world, group, &contact, &source);
    ignore_grazing(now, group, met->member, &source, &contact);
    if ((pair->flags & PAIR_REPORTS_HITS) && actor_in(now, &group->seats[met->member])->leaning &&
        ((pair->flags & PAIR_SOLID) || pair->drift == MANIFOLD_SPENT))
        source.turning_speed = turning_speed_of(now, group, pair, &contact);
    crm_add_touch(now, group, touch_of(world, met), &contact, &source);
}

// Measures the pair, and returns whether it touches.
static bool is_touching(const step *now, part_pair *pair, const body_pose *const poses[2], encounter *met) {
    const carom_world *world = now->world;
    if (is_plainly_apart(world, pair, poses)) {
        pair->flags &= (uint16_t)~PAIR_PASSING;
        return false;
    }
    met->measure = crm_collide_pair(world, pair, poses[0], poses[1], world->scale.slop, &met->found);
    if (is_tangled(pair)) crm_ease_tangle(world, pair, &met->found);
    if (met->found.gap > world->scale.slop) pair->flags &= (uint16_t)~PAIR_PASSING;
    crm_square_up(now, pair, poses, met->measure.about, &met->found);
    return !(met->found.gap > world->scale.touch);
}

static void gather_pair(step *now, huddle *group, uint32_t member, uint32_t index, uint32_t other_body) {
    carom_world *world = now->world;
    part_pair *pair = &world->state.pairs.items[index];
    const uint32_t other = seat_of(group, other_body);
    if ((pair->flags & (PAIR_SENSOR | PAIR_VETOED)) || (other != NO_INDEX && came_before(group, other, member)) ||
        !has_room_for(world, group, other_body))
        return;
    refresh_rows_of(world, pair); // since waking a body moves other sleepers
    encounter met;
    met.pair = index;
    met.member = member;
    met.other_body = other_body;
    const body_pose other_pose = other == NO_INDEX ? pose_at(now, other_body, mover_row(world, other_body), group->time)
                                                   : group->seats[other].pose;
    met.is_a = part_at(world, pair->a)->body != other_body;
    const body_pose *poses[2] = {met.is_a ? &group->seats[member].pose : &other_pose,
                                 met.is_a ? &other_pose : &group->seats[member].pose};
    if (!is_touching(now, pair, poses, &met)) return;
    const bool is_pushing = pushes(world, pair, poses, &met.measure, &met.found, &met.mix);
    if (actor_in(now, &group->seats[member])->pumps == MOST_PUMPS) met.mix.restitution = 0;
    met.other = is_pushing && other == NO_INDEX ? seat_other(now, group, &met, &other_pose) : other;
    if (is_pushing && met.other != NO_INDEX)
        add_contact(now, group, &met);
    else
        crm_add_idle_touch(now, group, index, met.found.gap, met.measure.bare_gap);
}

static void gather_touches(step *now, huddle *group, uint32_t member, uint32_t index) {
    const carom_world *world = now->world;
    const part *own = part_at(world, index);
    if (own->place != PLACE_AWAKE) return;
    const body_pose *pose = &group->seats[member].pose;
    const path_end here = {pose->center, pose->rotation, pose->local_center, ZERO_ROW, {0, 0}, 0};
    const aabb box = crm_swept_box(now, &world->state.proxies.items[own->proxy], &here);
    const neighbour_list neighbours = crm_neighbours_in(now, index, box);
    for (const paired_part *next = neighbours.begin; next < neighbours.end; next++) {
        const part *other = part_at(world, next->part);
        if (!aabb_overlaps(box, crm_proxy_box(world, other))) continue;
        gather_pair(now, group, member, next->pair, other->body);
        if (lobe_count(own->kind, other->kind) == 1) continue;
        const uint32_t second = pair_between(world, index, next->part, true);
        if (second != NO_INDEX) gather_pair(now, group, member, second, other->body);
    }
}

static void open_huddle(step *now, uint32_t body, float time, bool holding, huddle *group) {
    const carom_world *world = now->world;
    collision *problem = &group->problem;
    group->time = time;
    group->member_count = problem->solves = 0;
    group->holding = holding;
    group->jam = NO_JAM;
    group->meets_crowd = group->has_bend = problem->simple = problem->is_driven = problem->is_ringing = false;
    problem->body_count = problem->contact_count = problem->joint_count = 0;
    group->touches = &now->scratch->touches;
    group->touches->count = 0;
    problem->joint_batches = now->scratch->batches.items;
    problem->touch = world->scale.touch;
    problem->restitution_speed = world->scale.bounce_speed;
    body_pose pose = crm_mover_pose_at(now, mover_row(world, body), time);
    take_seat(now, group, body, &pose, true);
}

static bool flies_free(const step *now, uint32_t row) {
    const actor *subject = actor_of_row(now, row);
    return !(flags_of_row(now, row) & (MOVER_JOINTED | MOVER_CROWDED)) && !began_asleep(now, row) &&
           (subject ? !subject->leaning && !subject->crowded && !subject->held
                    : !(flags_of_row(now, row) & MOVER_CONSTRAINED));
}

bool crm_gather_lone_bounce(step *now, const actor *subject, float time, huddle *group) {
    const carom_world *world = now->world;
    const uint32_t index = subject->caller;
    if (index == NO_INDEX) return false;
    const part_pair *pair = &world->state.pairs.items[index];
    const part *a = part_at(world, pair->a);
    const part *b = part_at(world, pair->b);
    if ((pair->flags & (PAIR_BOUNCY | PAIR_ARC | PAIR_ONE_WAY | PAIR_PRE_SOLVE)) != PAIR_BOUNCY ||
        !flies_free(now, a->row) || !flies_free(now, b->row) || moves_several_parts(world, pair))
        return false;
    const uint32_t other = a->row == subject->row ? b->body : a->body;
    open_huddle(now, subject->leg.body, time, false, group);
    gather_pair(now, group, 0, index, other);
    const collision_contact *contact = group->problem.contacts;
    if (now->failed || !group->problem.contact_count) return false;
    // A face may be landing on several parts at once.
    const bool is_flat = contact->point_count == 2 &&
                         max_float(contact->points[0].separation, contact->points[1].separation) <= world->scale.touch;
    const rotation turns[2] = {group->seats[contact->a].pose.rotation, group->seats[contact->b].pose.rotation};
    return !is_flat && !crm_lands_flat_at_a_seam(world, pair, turns, contact->normal) &&
           crm_closing_speed(&group->problem, contact, group->problem.velocities) > contact->bounce_speed;
}

bool crm_gather_huddle(step *now, uint32_t body, float time, bool holding, huddle *group) {
    const carom_world *world = now->world;
    const collision *problem = &group->problem;
    open_huddle(now, body, time, holding, group);
    for (uint32_t member = 0; member < problem->body_count; member++) {
        if (group->seats[member].role != ROLE_MEMBER) continue;
        uint32_t own = group->seats[member].body;
        if (!(world->state.movers.items[body_at(world, own)->row].flags & MOVER_CROWDED))
            gather_joints(now, group, member);
        FOR_EACH_PART(world, own, index) gather_touches(now, group, member, index);
    }
    return !now->failed;
}
