// Telling when a kinematic body is closing in on a huddle, or has left it no way out.
#include "physics/impacts/huddle.h"

#include "physics/impacts/impact_rules.h"
#include "solver/collision_contacts.h"

#include <string.h>

// A solve that leaves the first share of a speed of approach has found no way out. One that leaves the second would
// find none in several more.
#define UNRESOLVED 0.1F
#define HOPELESS 0.75F

static bool has_several(uint64_t seats) { return seats & (seats - 1); }

// A bit for the seat of the side that cannot move.
static uint64_t fixed_side(const huddle *group, const collision_contact *contact) {
    return UINT64_C(1) << (group->seats[contact->a].role == ROLE_FIXED ? contact->a : contact->b);
}

void crm_count_pumps(const step *now, const huddle *group) {
    const collision *problem = &group->problem;
    body_row surfaces[COLLISION_BODIES];
    for (uint32_t i = 0; i < problem->body_count; i++)
        surfaces[i] = group->seats[i].role == ROLE_FIXED ? problem->velocities[i] : ZERO_ROW;
    bool has_bounced = false;
    float impulse = 0;
    float work = 0;
    for (const collision_contact *contact = problem->contacts; contact < problem->contacts + problem->contact_count;
         contact++) {
        has_bounced |= contact->bounced;
        impulse += contact->hit_impulse;
        work -= contact->hit_impulse * crm_opening_speed(contact, 0, surfaces);
    }
    if (!has_bounced || !(fabsf(work) > impulse * now->world->scale.slop)) return;
    for (uint32_t i = 0; i < problem->body_count; i++) {
        if (group->seats[i].role != ROLE_MEMBER) continue;
        uint8_t *pumps = &actor_in(now, &group->seats[i])->pumps;
        if (work > 0 && *pumps < MOST_PUMPS) ++*pumps;
        if (work < 0 && *pumps > 0) --*pumps;
    }
}

// Whatever has the last word in a solve is satisfied, so a jam shows as a kinematic body that is still closing while
// the level, or another such body, has pushed.
jam_state crm_find_jam(const step *now, const huddle *group) {
    const collision *problem = &group->problem;
    uint64_t pushing = 0;
    uint64_t pressing = 0;
    float fastest = 0; // approach, at any contact: a body that keeps up with a press closes only on the level
    float left = 0;
    for (uint32_t i = 0; i < problem->contact_count && problem->contact_count > 1; i++) {
        const collision_contact *contact = &problem->contacts[i];
        if (contact->rank != RANK_BETWEEN_BODIES && contact->hit_impulse > 0) pushing |= fixed_side(group, contact);
        fastest = max_float(fastest, contact->hit_speed);
        const float least = max_float(UNRESOLVED * contact->hit_speed, now->world->scale.slop);
        const float closing =
            contact->rank == RANK_KINEMATIC ? crm_closing_speed(problem, contact, problem->velocities) : 0;
        if (closing <= least) continue;
        pressing |= fixed_side(group, contact);
        left = max_float(left, closing);
    }
    if (!pushing || !pressing || !has_several(pushing | pressing)) return NO_JAM;
    return left > HOPELESS * fastest ? CRUSHED : JAMMED;
}

uint32_t crm_find_overrunner(const huddle *group, uint32_t member, const body_row *paths) {
    const collision *problem = &group->problem;
    body_row standing[COLLISION_BODIES];
    memcpy(standing, paths, problem->body_count * sizeof *paths);
    standing[member] = ZERO_ROW;
    uint64_t kinematic = 0;
    bool is_blocked = false;
    bool is_closing = false;
    for (uint32_t i = 0; i < problem->contact_count; i++) {
        const collision_contact *contact = &problem->contacts[i];
        if (contact->a != member && contact->b != member) continue;
        is_blocked |= contact->rank == RANK_STATIC && pressure_of(contact) > 0;
        if (contact->rank != RANK_KINEMATIC) continue;
        kinematic |= fixed_side(group, contact);
        const float approach = crm_closing_speed(problem, contact, standing);
        is_closing |= approach > 0 && crm_closing_speed(problem, contact, paths) > HOPELESS * approach;
    }
    // Between two kinematic bodies it has no side to keep.
    return is_blocked && is_closing && !has_several(kinematic) ? group->seats[lowest_bit64(kinematic)].body : NO_INDEX;
}
