// Deciding which pairs touch: for begin and end events, and for the game's questions between steps.
#include "physics/events/touches.h"

#include "narrowphase/distance.h"
#include "physics/bodies/paths.h"
#include "physics/checks.h"
#include "physics/contacts/admission.h"
#include "physics/contacts/contact_rules.h"
#include "physics/contacts/one_way.h"
#include "physics/events/events.h"
#include "physics/motion/tangles.h"
#include "physics/pairs/pair_walks.h"
#include "physics/queries/shape_sieve.h"
#include "physics/seams/seams.h"
#include "physics/shapes/shapes.h"

// How often a sweep through a sensor is resumed after its work runs out. Only a graze needs more.
enum { MOST_SENSOR_SWEEPS = 8 };

static bool meet_now(const carom_world *world, const part_pair *pair, float reach, part_meeting *meeting) {
    body_pose pose_a = pose_of_part(world, part_at(world, pair->a));
    body_pose pose_b = pose_of_part(world, part_at(world, pair->b));
    return crm_parts_meet(world, pair->a, &pose_a, pair->b, &pose_b, reach, meeting);
}

static const body_row *motion_of(const carom_world *world, uint32_t row) {
    return &world->state.motions.items[row_is_awake(world, row) ? row : STILL_ROW];
}

// How far a pair's surfaces moved against each other in the step, at most.
static float travel_of(const carom_world *world, const part_pair *pair) {
    const body_row *a = motion_of(world, pair->row_a);
    const body_row *b = motion_of(world, pair->row_b);
    return length(sub(b->linear, a->linear)) + a->spare + b->spare;
}

// Solid pairs

// A pair that has come to a one-way surface since it was last judged touches only if the next step will stop it.
static bool will_pass(const carom_world *world, part_pair pair, const manifold *found, bool is_buried) {
    if ((pair.flags & (PAIR_ONE_WAY | PAIR_SOLID)) != PAIR_ONE_WAY) return false;
    const body_pose pose_a = pose_of_part(world, part_at(world, pair.a));
    const body_pose pose_b = pose_of_part(world, part_at(world, pair.b));
    return crm_passes_one_way(world, &pair, (const body_pose *const[]){&pose_a, &pose_b}, found, is_buried);
}

// Whether the game's pre-solve has yet to judge a pair. One that it has let land is solid, or has spent its manifold.
static bool awaits_pre_solve(const part_pair *pair) {
    return (pair->flags & (PAIR_PRE_SOLVE | PAIR_SOLID)) == PAIR_PRE_SOLVE && pair->drift != MANIFOLD_SPENT &&
           pair->drift != PRESUMED_SOLID;
}

// Where a solid pair whose parts are within `reach` meets within the slop, leaving out buried edges. False if nowhere.
static bool measure_within(const carom_world *world, const part_pair *pair, float reach, carom_contact *contact) {
    part_meeting meeting;
    if (!meet_now(world, pair, reach, &meeting)) return false;
    meeting.pieces.margin = reach;
    meeting.pieces.lobe = (pair->flags & PAIR_SECOND_LOBE) != 0;
    manifold found = crm_collide(&meeting.pieces);
    const bool is_buried = found.count && is_at_a_seam(world, pair) && crm_bury_seams(world, &meeting, &found);
    if (found.count && will_pass(world, *pair, &found, is_buried)) return false;
    *contact = (carom_contact){.normal = found.normal, .separation = FLT_MAX};
    for (uint32_t i = 0; i < found.count; i++) {
        if (found.points[i].separation > world->scale.slop) continue;
        contact->points[contact->point_count++] = narrow(displace(meeting.about, found.points[i].point));
        contact->separation = min_float(contact->separation, found.points[i].separation);
    }
    return contact->point_count > 0;
}

// Where the solver had a point at the start of the step. The pair's rows are up to date.
static vec2 solved_point(const carom_world *world, const part_pair *pair, const contact_point *point) {
    const uint32_t row = center_row_a(pair); // what the anchor is measured from
    return narrow(displace(world->state.poses.items[row].center, sub(point->anchor, motion_of(world, row)->linear)));
}

// Whether the solver pushed on a pair within the slop, and it is still as the solver left it.
static bool rests_as_solved(const carom_world *world, uint32_t index, const part_pair *pair) {
    if (!(normal_force_of(world, index) > 0) || (pair->flags & PAIR_STALE) ||
        travel_of(world, pair) > world->scale.touch)
        return false;
    const contact_constraint *solved = &world->state.contacts.items[index];
    return solved->points[nearest_point(pair, solved)].separation <= world->scale.slop;
}

// A pair at rest keeps its manifold, and at a seam a new one might leave the load to the neighbour.
static bool recall_contact(const carom_world *world, uint32_t index, const part_pair *pair, carom_contact *contact) {
    if (!rests_as_solved(world, index, pair)) return false;
    const contact_constraint *solved = &world->state.contacts.items[index];
    *contact = (carom_contact){.normal = solved->normal, .separation = FLT_MAX};
    for (const contact_point *point = solved->points; point < solved->points + pair->point_count; point++) {
        if (point->separation > world->scale.slop) continue;
        contact->points[contact->point_count++] = solved_point(world, pair, point);
        contact->separation = min_float(contact->separation, point->separation);
    }
    return true;
}

// The solver carries a face on past its seam, so a part may bear a body that is some way beyond its corner. That is a
// touch for as long as the solver has it, or it would begin and end at every step and its force would go unlisted.
static bool measure_contact(const carom_world *world, uint32_t index, carom_contact *contact) {
    part_pair pair = world->state.pairs.items[index];
    refresh_rows_of(world, &pair); // which may have changed since the step
    if (measure_within(world, &pair, world->scale.slop, contact)) return true;
    return is_at_a_seam(world, &pair) && ((pair.flags & PAIR_BEGUN) || normal_force_of(world, index) > 0) &&
           (measure_within(world, &pair, world->scale.near + 2 * travel_of(world, &pair), contact) ||
            recall_contact(world, index, &pair, contact));
}

// For a pair within the slop. Shapes that already touch keep the wider distance as the contact passes to another part.
static bool counts_as_touching(const carom_world *world, uint32_t index, const carom_contact *contact) {
    const part_pair *pair = &world->state.pairs.items[index];
    return (contact->separation <= world->scale.touch && !awaits_pre_solve(pair)) ||
           normal_force_of(world, index) > 0 || map_get(&world->state.touches, touch_key(world, pair)) != NO_INDEX;
}

// For a pair that the solver pushed on and that has since parted.
static bool begin_where_solved(carom_world *world, uint32_t index) {
    const contact_constraint *solved = &world->state.contacts.items[index];
    const part_pair *pair = &world->state.pairs.items[index];
    return crm_begin_touch(world, index, solved_point(world, pair, solved->points), solved->normal);
}

// The pair is a copy, so that reporting changes no motion. One that the game puts to sleep is presumed solid, so only a
// step asks.
static bool pre_solve_agrees(carom_world *world, part_pair pair, const carom_contact *contact) {
    manifold shown = {.normal = contact->normal, .gap = contact->separation, .count = (uint32_t)contact->point_count};
    for (uint32_t i = 0; i < shown.count; i++) shown.points[i].point = contact->points[i];
    carom_mix mix = crm_mix_traits(world, part_at(world, pair.a)->traits, part_at(world, pair.b)->traits);
    return crm_pre_solve(world, &pair, (dvec2){0, 0}, &shown, &mix);
}

static bool try_contact_begin(carom_world *world, uint32_t index) {
    const part_pair *pair = &world->state.pairs.items[index];
    bool pressed = normal_force_of(world, index) > 0;
    if (!pressed && !(pair->flags & PAIR_STALE) && pair->gap - travel_of(world, pair) > world->scale.slop) return true;
    carom_contact contact;
    if (!measure_contact(world, index, &contact)) return !pressed || begin_where_solved(world, index);
    if (!counts_as_touching(world, index, &contact) &&
        !(contact.separation <= world->scale.touch && pre_solve_agrees(world, *pair, &contact)))
        return true;
    vec2 point = lerp(contact.points[0], contact.points[contact.point_count - 1], 0.5F);
    return crm_begin_touch(world, index, point, contact.normal);
}

// Only a pair with points had an exact gap. That has since been lowered by its drift, which may as well have raised it.
// A contact beside a seam can be buried without moving away.
bool crm_surely_touches(const carom_world *world, uint32_t index) {
    const part_pair *pair = &world->state.pairs.items[index];
    if ((pair->flags & (PAIR_SOLID | PAIR_STALE)) != PAIR_SOLID || !pair->point_count) return false;
    if ((pair->flags & PAIR_AWKWARD) && is_at_a_seam(world, pair)) return rests_as_solved(world, index, pair);
    return pair->gap + 2 * pair->drift + travel_of(world, pair) <= world->scale.slop;
}

static bool contact_has_parted(const carom_world *world, uint32_t index) {
    carom_contact contact;
    return !crm_surely_touches(world, index) && !measure_contact(world, index, &contact);
}

// Sensors. A pair's gap is as of the end of the step: a lower bound while it is outside, and an upper one while inside.

static float sensor_gap(const carom_world *world, const part_pair *pair, const body_pose *pose_a,
                        const body_pose *pose_b) {
    float reach = world->scale.unit;
    part_meeting meeting;
    if (!crm_parts_meet(world, pair->a, pose_a, pair->b, pose_b, reach, &meeting)) return reach;
    return min_float(crm_distance(&meeting.pieces.a, &meeting.pieces.b).distance, reach);
}

static void refresh_sensor_gap(const carom_world *world, part_pair *pair) {
    body_pose pose_a = pose_of_part(world, part_at(world, pair->a));
    body_pose pose_b = pose_of_part(world, part_at(world, pair->b));
    pair->gap = sensor_gap(world, pair, &pose_a, &pose_b);
    pair->flags &= (uint16_t)~PAIR_STALE;
}

// How far a body's path strayed from the straight line between its ends, at most.
static float detour_of(const carom_world *world, uint32_t row, float dt) {
    if (!row_is_awake(world, row)) return 0;
    if (world->state.movers.items[row].flags & MOVER_HAS_LEGS) return MOST_LENGTH;
    // A parabola bows by a dt^2 / 8, and its last velocity would have covered a dt^2 / 2 more than it did.
    return 0.25F *
           length(add_scaled(world->state.motions.items[row].linear, world->state.velocities.items[row].linear, -dt));
}

typedef struct part_path {
    const path_leg *leg, *end;
    path_leg plain;
} part_path;

static void open_path(const carom_world *world, uint32_t index, float dt, part_path *path) {
    const part *subject = part_at(world, index);
    uint32_t count;
    path->leg = crm_legs_of(world, subject->row, &count);
    if (!count) {
        count = 1;
        path->plain = crm_plain_leg(world, subject->body, dt);
        path->leg = &path->plain;
    }
    path->end = path->leg + count;
}

// The sweep aims below zero, so that a shape which stops just short of the sensor has not entered it.
static bool legs_cross(const carom_world *world, const part_pair *pair, const path_leg *a, const path_leg *b) {
    float from = max_float(a->start, b->start);
    float to = min_float(a->start + a->duration, b->start + b->duration);
    for (uint32_t i = 0; i < MOST_SENSOR_SWEEPS && from < to; i++) {
        sweep_result result = crm_sweep_parts(world, pair->a, a, pair->b, b, from, to, -world->scale.touch);
        if (result.outcome != SWEEP_UNDECIDED) return result.outcome == SWEEP_HIT;
        from = result.time;
    }
    return false;
}

// Whether a pair that ends the step apart overlapped within it. One that an edit has touched may have begun it inside.
static bool crossed_in_step(const carom_world *world, const part_pair *pair, bool edited, float dt) {
    part_path a;
    part_path b;
    open_path(world, pair->a, dt, &a);
    open_path(world, pair->b, dt, &b);
    if (edited && a.leg != a.end && b.leg != b.end) {
        body_pose start_a = crm_leg_pose(world, a.leg, a.leg->start);
        body_pose start_b = crm_leg_pose(world, b.leg, b.leg->start);
        if (sensor_gap(world, pair, &start_a, &start_b) < -world->scale.touch) return true;
    }
    while (a.leg != a.end && b.leg != b.end) {
        if (legs_cross(world, pair, a.leg, b.leg)) return true;
        if (a.leg->start + a.leg->duration < b.leg->start + b.leg->duration)
            a.leg++;
        else
            b.leg++;
    }
    return false;
}

static bool try_sensor_begin(carom_world *world, uint32_t index, float dt) {
    part_pair *pair = &world->state.pairs.items[index];
    if (pair->flags & PAIR_SECOND_LOBE) return true;
    bool edited = pair->flags & PAIR_STALE;
    float travel = travel_of(world, pair);
    float detour = detour_of(world, pair->row_a, dt) + detour_of(world, pair->row_b, dt);
    if (!edited && pair->gap > travel + detour) {
        pair->gap -= travel;
        return true;
    }
    refresh_sensor_gap(world, pair);
    bool entered = pair->gap <= 0 || (pair->gap < travel + detour && crossed_in_step(world, pair, edited, dt));
    return !entered || crm_begin_touch(world, index, (vec2){0, 0}, (vec2){0, 0});
}

static bool sensor_has_parted(const carom_world *world, part_pair *pair) {
    pair->gap += travel_of(world, pair);
    if ((pair->flags & PAIR_STALE) || pair->gap > world->scale.touch) refresh_sensor_gap(world, pair);
    return pair->gap > world->scale.touch;
}

// False when memory runs out.
FORCE_INLINE bool begin_if_touching(carom_world *world, uint32_t index, float dt) {
    const part_pair *pair = &world->state.pairs.items[index];
    const uint32_t flags = pair->flags;
    if ((flags & (PAIR_REPORTS | PAIR_BEGUN)) != PAIR_REPORTS || is_let_through(pair)) return true;
    return flags & PAIR_SENSOR ? try_sensor_begin(world, index, dt) : try_contact_begin(world, index);
}

FORCE_INLINE void end_if_parted(carom_world *world, uint32_t index) {
    part_pair *pair = &world->state.pairs.items[index];
    if (!(pair->flags & PAIR_BEGUN)) return;
    if (is_let_through(pair) ||
        (pair->flags & PAIR_SENSOR ? sensor_has_parted(world, pair) : contact_has_parted(world, index)))
        crm_end_touch(world, index);
}

static void try_begin(step *now, uint32_t index) { secure(now, begin_if_touching(now->world, index, now->dt)); }

static void try_end(step *now, uint32_t index) { end_if_parted(now->world, index); }

void crm_begin_sleeping_touch(carom_world *world, uint32_t index) {
    refresh_rows_of(world, &world->state.pairs.items[index]);
    begin_if_touching(world, index, 0);
}

void crm_end_sleeping_touch(carom_world *world, uint32_t index) { end_if_parted(world, index); }

typedef void touch_test(step *now, uint32_t index);

typedef struct placed_walk {
    step *now;
    touch_test *visit;
} placed_walk;

static void visit_if_asleep(void *context, uint32_t index, uint32_t other) {
    (void)other;
    const placed_walk *walk = context;
    const carom_world *world = walk->now->world;
    if (index < world->state.tally.awake_pairs) return;
    refresh_rows_of(world, &world->state.pairs.items[index]);
    walk->visit(walk->now, index);
}

// Without room for marks it visits every awake pair, since an end needs no memory and must not be missed.
static void visit_doubtful(step *now, bool has_marks, touch_test *visit) {
    const uint32_t count = now->world->state.tally.awake_pairs;
    for (uint32_t first = 0; first < count; first += MARKS_TO_A_WORD) {
        uint32_t bits = has_marks ? now->scratch->marks.items[first / MARKS_TO_A_WORD] : UINT32_MAX;
        for (; bits && first + lowest_bit(bits) < count; bits &= bits - 1) visit(now, first + lowest_bit(bits));
    }
    crm_visit_placed_pairs(now->world, visit_if_asleep, &(placed_walk){now, visit});
}

// All begins come before any end, so that shapes which touch by one part after another make no events.
void crm_update_touches(step *now) {
    world_tally *tally = &now->world->state.tally;
    crm_refresh_pair_rows(now->world);
    if (tally->reporting_pairs) {
        const bool has_marks = crm_mark_changing_touches(now);
        visit_doubtful(now, has_marks, try_begin);
        visit_doubtful(now, has_marks, try_end);
    }
    if (!now->failed) tally->placed.count = 0;
}

// The game's questions

typedef struct contact_listing {
    const carom_world *world;
    carom_contact *contacts;
    int32_t capacity, count;
} contact_listing;

static void list_contact(void *context, uint32_t index, uint32_t other) {
    contact_listing *listing = context;
    const carom_world *world = listing->world;
    const part_pair *pair = &world->state.pairs.items[index];
    carom_contact contact;
    if ((pair->flags & PAIR_SENSOR) || is_let_through(pair)) return;
    if (!measure_contact(world, index, &contact) || !counts_as_touching(world, index, &contact)) return;
    if (listing->count++ >= listing->capacity) return;
    contact.a = crm_side_of_part(world, near_side_of(world, index, other));
    contact.b = crm_side_of_part(world, other);
    // Seen from the other side both the normal and the force are reversed, so the force's components are the same.
    if (pair->a == other) contact.normal = negate(contact.normal);
    contact.normal_force = normal_force_of(world, index);
    contact.friction_force = contact.normal_force > 0 ? world->state.contacts.items[index].friction_force : 0;
    listing->contacts[listing->count - 1] = contact;
}

int32_t carom_body_contacts(const carom_world *world, carom_body body, carom_contact *contacts, int32_t capacity) {
    IN_DEFAULT_MODE(int32_t, carom_body_contacts, world, body, contacts, capacity);
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    crm_check_buffer(&call, "contacts", contacts, capacity);
    if (call.status) return 0;
    contact_listing listing = {world, contacts, capacity, 0};
    crm_visit_pairs_in(world, parts_of_body(index), list_contact, &listing);
    return listing.count;
}

static void list_visitor(void *context, uint32_t index, uint32_t other) {
    shape_listing *listing = context;
    const carom_world *world = listing->world;
    uint32_t shape = part_at(world, other)->shape;
    if ((world->state.pairs.items[index].flags & PAIR_BEGUN) && sieve_wants(&listing->sieve, world, shape))
        list_shape(listing, shape);
}

int32_t carom_shape_overlaps(const carom_world *world, carom_shape sensor, carom_shape *shapes, int32_t capacity) {
    IN_DEFAULT_MODE(int32_t, carom_shape_overlaps, world, sensor, shapes, capacity);
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_shape(&call, "sensor", sensor);
    crm_check_buffer(&call, "shapes", shapes, capacity);
    if (call.status) return 0;
    const shape_record *record = shape_at(world, index);
    if (!part_is_sensor(world, part_at(world, record->first_part))) {
        crm_fail(&call, CAROM_ERROR_ARGUMENT, "sensor is a solid shape; see carom_body_contacts");
        return 0;
    }
    shape_listing listing;
    open_listing(&listing, world, shapes, capacity, record->part_count > 1);
    do crm_visit_pairs_in(world, parts_of_shape(world, index), list_visitor, &listing);
    while (next_sieve_pass(&listing.sieve));
    return listing.count;
}
