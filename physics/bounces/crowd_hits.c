#include "physics/bounces/crowd_hits.h"

#include "physics/bodies/bodies.h"
#include "physics/contacts/admission.h"
#include "physics/contacts/contact_rules.h"
#include "physics/events/events.h"
#include "physics/harvest.h"
#include "physics/impacts/impact_rules.h"
#include "solver/bounce.h"

// A rebound may have been this many times faster than it is by the end of the step.
#define REBOUND_HEADROOM 1.5F

float crm_fastest_point(const world_state *state, uint32_t index) {
    const float speed = closing_of(state, index, 0);
    return state->pairs.items[index].point_count == 2 ? max_float(speed, closing_of(state, index, 1)) : speed;
}

static dvec2 center_of_a(const world_state *state, const part_pair *pair) {
    return state->poses.items[center_row_a(pair)].center;
}

static part_hit hit_of(const world_state *state, uint32_t index, vec2 anchor, float speed, float impulse) {
    const part_pair *pair = &state->pairs.items[index];
    const vec2 point = narrow(displace(center_of_a(state, pair), anchor));
    return (part_hit){pair->a, pair->b, point, state->contacts.items[index].normal, speed, impulse, true};
}

bool crm_bounce_pair(step *now, uint32_t index, mixing *memo) {
    carom_world *world = now->world;
    world_state *state = &world->state;
    const part_pair *pair = &state->pairs.items[index];
    const contact_constraint *contact = &state->contacts.items[index];
    body_row *a = &state->velocities.items[pair->row_a];
    body_row *b = &state->velocities.items[pair->row_b];
    vec2 anchor = {0, 0};
    float speed = 0;
    float count = 0;
    for (uint32_t point = 0; point < pair->point_count; point++) {
        float closing = closing_speed(contact, point, *a, *b);
        if (closing <= 0 || !bounces_in_place(now, contact->points[point].separation, closing)) continue;
        anchor = add(anchor, contact->points[point].anchor);
        speed += closing;
        count++;
    }
    if (speed <= count * world->scale.slop) return false;
    if (count == 2) {
        anchor = scale(anchor, 0.5F);
        speed *= 0.5F;
    }
    carom_mix mix = *recall_mix(world, memo, part_at(world, pair->a)->traits, part_at(world, pair->b)->traits);
    mix.restitution = fabsf(contact->restitution);
    if (!contact_kicks(contact)) mix.kick_speed = 0;
    body_row inverse_a = state->inverse_masses.items[pair->row_a];
    body_row inverse_b = state->inverse_masses.items[pair->row_b];
    vec2 anchor_b = sub(anchor, contact->offset);
    float inverse = inverse_mass_along(inverse_a, contact->normal, anchor) +
                    inverse_mass_along(inverse_b, contact->normal, anchor_b);
    const vec2 across = {dot(anchor, contact->normal), dot(anchor_b, contact->normal)};
    if (speed <= bounce_speed_of(world, &mix) || is_at_dead_centre(inverse_a, inverse_b, inverse, across, pair->gap) ||
        !(inverse >
          LOCKED_RESPONSE * (inverse_a.linear.x + inverse_b.linear.x + inverse_a.linear.y + inverse_b.linear.y)))
        return false;

    float impulse = (speed + crm_parting_speed(&mix, world->scale.bounce_speed, speed)) / inverse;
    if (row_is_dynamic(world, pair->row_a)) apply_impulse(a, inverse_a, scale(contact->normal, -impulse), anchor);
    if (row_is_dynamic(world, pair->row_b)) apply_impulse(b, inverse_b, scale(contact->normal, impulse), anchor_b);
    if (pair->flags & PAIR_REPORTS)
        secure(now, crm_begin_touch(world, index, narrow(displace(center_of_a(state, pair), anchor)), contact->normal));
    if (pair->flags & PAIR_REPORTS_HITS)
        secure(now, crm_report_hit(world, hit_of(state, index, anchor, speed, impulse), event_moment(world)));
    return true;
}

// The solver starts to push a point in the sub-step before it lands, which may be the last of a step.
static bool is_braking(const contact_point *point) { return point->separation > 0 && point->normal_force > 0; }

static float turning_speed_of(const step *now, uint32_t index, uint32_t point) {
    const world_state *state = &now->world->state;
    const part_pair *pair = &state->pairs.items[index];
    const contact_constraint *contact = &state->contacts.items[index];
    if (contact->points[point].separation > now->world->scale.slop) return 0;
    const vec2 anchor = contact->points[point].anchor;
    const turning_side a = {state->velocities.items[pair->row_a], state->inverse_masses.items[pair->row_a].spare,
                            dot(anchor, contact->normal)};
    const turning_side b = {state->velocities.items[pair->row_b], state->inverse_masses.items[pair->row_b].spare,
                            dot(sub(anchor, contact->offset), contact->normal)};
    return closing_by_turning(a, b, contact->normal, now->dt);
}

// A point that is braking has had its hit.
static pair_note note_of(const step *now, uint32_t index) {
    const world_state *state = &now->world->state;
    pair_note note = {index, 0, 0};
    for (uint32_t point = 0; point < state->pairs.items[index].point_count; point++) {
        const float speed = closing_of(state, index, point);
        if (speed > note.speed && !is_braking(&state->contacts.items[index].points[point]) &&
            speed > turning_speed_of(now, index, point))
            note = (pair_note){index, point, speed};
    }
    return note;
}

void crm_note_hits(step *now) {
    carom_world *world = now->world;
    step_scratch *scratch = now->scratch;
    scratch->hits.count = 0;
    if (!now->solid_hit.value || !crm_mark_closing(now, PAIR_REPORTS_HITS, NULL)) return;
    for (uint32_t first = 0; first < scratch->contact_count; first += MARKS_TO_A_WORD) {
        for (uint32_t bits = scratch->marks.items[first / MARKS_TO_A_WORD]; bits; bits &= bits - 1) {
            const pair_note note = note_of(now, edge_index(scratch->edges.items[first + lowest_bit(bits)]));
            if (note.speed > world->scale.bounce_speed) secure(now, array_append(&world->memory, &scratch->hits, note));
        }
    }
}

// The speed that a hit took from a noted point, or zero if there was none. There was if the point is no farther off
// than rebounding would have taken it, and the solver has stopped it or the next step would not notice. One that was
// due to land may be stopped a little short.
static float speed_lost(const step *now, pair_note note) {
    const world_state *state = &now->world->state;
    const contact_point *point = &state->contacts.items[note.pair].points[note.point];
    const float last_speed = closing_of(state, note.pair, note.point);
    const float parting = max_float(-last_speed, 0);
    if (is_braking(point)) return note.speed + parting;
    const float since = max_float(now->dt - max_float(state->pairs.items[note.pair].gap, 0) / note.speed, 0);
    if (point->separation >
        (since > 0 ? now->world->scale.slop : now->world->scale.touch) + REBOUND_HEADROOM * parting * since)
        return 0;
    if (last_speed <= now->world->scale.bounce_speed) return note.speed + parting;
    return last_speed < note.speed / 2 ? note.speed - last_speed : 0;
}

// Leaves the notes' places in the keys, with those of two shapes near each other so that their hits can be merged.
static bool order_by_shapes(step *now) {
    step_scratch *scratch = now->scratch;
    if (!secure(now, array_reserve(&now->world->memory, &scratch->keys, scratch->hits.count))) return false;
    for (uint32_t i = 0; i < scratch->hits.count; i++) {
        const part_pair *pair = &now->world->state.pairs.items[scratch->hits.items[i].pair];
        scratch->keys.items[i] =
            (uint64_t)(part_at(now->world, pair->a)->shape + part_at(now->world, pair->b)->shape) << 32 | i;
    }
    return sort_keys(now, scratch->hits.count);
}

// A pair's force at the end of the step is no measure of the blow, so the impulse is the one that takes that much speed
// from the two bodies alone.
void crm_report_solved_hits(step *now) {
    const world_state *state = &now->world->state;
    const uint32_t moment = event_moment(now->world);
    if (!now->scratch->hits.count || !order_by_shapes(now)) return;
    for (uint32_t i = 0; i < now->scratch->hits.count; i++) {
        pair_note note = now->scratch->hits.items[(uint32_t)now->scratch->keys.items[i]];
        const part_pair *pair = &state->pairs.items[note.pair];
        const contact_constraint *contact = &state->contacts.items[note.pair];
        const float lost = speed_lost(now, note);
        if (lost == 0) continue;
        uint32_t nearest = nearest_point(pair, contact);
        vec2 anchor = pair->point_count == 2 && contact->points[!nearest].separation <= now->world->scale.slop
                          ? lerp(contact->points[0].anchor, contact->points[1].anchor, 0.5F)
                          : contact->points[nearest].anchor;
        float inverse =
            inverse_mass_along(state->inverse_masses.items[pair->row_a], contact->normal, anchor) +
            inverse_mass_along(state->inverse_masses.items[pair->row_b], contact->normal, sub(anchor, contact->offset));
        vec2 moved = state->motions.items[center_row_a(pair)].linear;
        const part_hit hit = hit_of(state, note.pair, sub(anchor, moved), note.speed, inverse > 0 ? lost / inverse : 0);
        secure(now, crm_begin_touch(now->world, note.pair, hit.point, hit.normal));
        secure(now, crm_report_hit(now->world, hit, moment));
    }
}
