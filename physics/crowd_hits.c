// Hits among the pairs that the main solve takes: their bounces and their events.
#include "physics/admission.h"
#include "physics/bodies.h"
#include "physics/contact_rules.h"
#include "physics/events.h"
#include "physics/shapes.h"
#include "solver/bounce.h"

// A bounce passes along a touching row in one round if the pairs are in order, and a pair a round if not. A small
// world can afford more rounds: as many as make this number of visits to pairs.
enum { FEWEST_ROUNDS = 6, MOST_ROUNDS = 64, VISITS_FOR_MORE_ROUNDS = 4096 };

static float fastest_point(const world_state *state, uint32_t index) {
    const part_pair *pair = &state->pairs.items[index];
    body_row a = state->velocities.items[pair->row_a];
    body_row b = state->velocities.items[pair->row_b];
    float speed = closing_speed(&state->contacts.items[index], 0, a, b);
    return pair->point_count == 2 ? max_float(speed, closing_speed(&state->contacts.items[index], 1, a, b)) : speed;
}

static float inverse_mass_along(body_row inverse_mass, vec2 normal, vec2 arm) {
    return inverse_mass.linear.x * square(normal.x) + inverse_mass.linear.y * square(normal.y) +
           inverse_mass.angular * square(cross(arm, normal));
}

static void report_hit(step *now, const part_pair *pair, dvec2 center_a, vec2 anchor, vec2 normal, float speed,
                       float impulse) {
    vec2 point = narrow(displace(center_a, anchor));
    secure(now, crm_report_hit(now->world, pair->a, pair->b, point, normal, speed, impulse));
}

static dvec2 center_of_a(const world_state *state, const part_pair *pair) {
    return state->poses.items[center_row_a(pair)].center;
}

// A collision of two bodies alone, which can never gain energy. It acts between the points that are touching and
// closing.
static bool bounce_pair(step *now, uint32_t index, mixing *memo) {
    carom_world *world = now->world;
    world_state *state = &world->state;
    const part_pair *pair = &state->pairs.items[index];
    const contact_constraint *contact = &state->contacts.items[index];
    body_row *a = &state->velocities.items[pair->row_a];
    body_row *b = &state->velocities.items[pair->row_b];
    if (!contact_kicks(contact) && fastest_point(state, index) <= world->scale.bounce_speed) return false;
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
    anchor = scale(anchor, 1 / count);
    speed /= count;
    carom_mix mix = *recall_mix(world, memo, part_at(world, pair->a)->traits, part_at(world, pair->b)->traits);
    mix.restitution = fabsf(contact->restitution);
    if (!contact_kicks(contact)) mix.kick_speed = 0;
    body_row inverse_a = state->inverse_masses.items[pair->row_a];
    body_row inverse_b = state->inverse_masses.items[pair->row_b];
    vec2 anchor_b = sub(anchor, contact->offset);
    float inverse = inverse_mass_along(inverse_a, contact->normal, anchor) +
                    inverse_mass_along(inverse_b, contact->normal, anchor_b);
    if (speed <= bounce_speed_of(world, &mix) ||
        !(inverse >
          LOCKED_RESPONSE * (inverse_a.linear.x + inverse_b.linear.x + inverse_a.linear.y + inverse_b.linear.y)))
        return false;

    float impulse = (speed + crm_parting_speed(&mix, world->scale.bounce_speed, speed)) / inverse;
    if (row_is_dynamic(world, pair->row_a)) apply_impulse(a, inverse_a, scale(contact->normal, -impulse), anchor);
    if (row_is_dynamic(world, pair->row_b)) apply_impulse(b, inverse_b, scale(contact->normal, impulse), anchor_b);
    if (pair->flags & PAIR_REPORTS_HITS)
        report_hit(now, pair, center_of_a(state, pair), anchor, contact->normal, speed, impulse);
    if (pair->flags & PAIR_REPORTS)
        secure(now, crm_begin_touch(world, index, narrow(displace(center_of_a(state, pair), anchor)), contact->normal));
    return true;
}

// A pair is looked at again only if a bounce has since changed one of its bodies. Rounds count from one.
FORCE_INLINE bool bounce_round(step *now, uint8_t round, bool is_first, uint8_t *last_bounces, mixing *memo) {
    const step_scratch *scratch = now->scratch;
    const part_pair *pairs = now->world->state.pairs.items;
    const graph_edge *edges = scratch->edges.items;
    const uint32_t *closing = scratch->marks.items;
    const uint32_t count = scratch->contact_count;
    const uint32_t first_row = scratch->island_rows.begin;
    const uint32_t anchor = row_count(scratch->island_rows);
    const uint32_t since = max_index(round - 1U, 1);
    const uint32_t stride = round % 2 ? 1 : NO_INDEX; // forward or back
    bool bounced = false;
    for (uint32_t i = round % 2 ? 0 : count - 1; i < count; i += stride) {
        const graph_edge *edge = &edges[i];
        uint8_t *a = &last_bounces[min_index(edge->a - first_row, anchor)];
        uint8_t *b = &last_bounces[min_index(edge->b - first_row, anchor)];
        bool is_closing = is_first && closing[i / MARKS_TO_A_WORD] >> i % MARKS_TO_A_WORD & 1;
        if (!either_of(is_closing, max_index(*a, *b) >= since) || !(pairs[edge_index(*edge)].flags & PAIR_BOUNCY) ||
            !bounce_pair(now, edge_index(*edge), memo))
            continue;
        *a = *b = round;
        last_bounces[anchor] = 0;
        bounced = true;
    }
    return bounced;
}

void crm_bounce_crowds(step *now) {
    const step_scratch *scratch = now->scratch;
    if (!now->solid_bounce.value || !crm_mark_closing(now, PAIR_BOUNCY)) return;
    // By row from the first dynamic one, with one more that stands for all the rest.
    uint8_t *last_bounces = (uint8_t *)scratch->actor_of.items;
    for (uint32_t i = 0; i < scratch->constrained.count; i++)
        last_bounces[scratch->constrained.items[i] - scratch->island_rows.begin] = 0;
    last_bounces[row_count(scratch->island_rows)] = 0;
    uint32_t pairs = now->world->state.tally.awake_pairs;
    uint32_t rounds = min_index(max_index(VISITS_FOR_MORE_ROUNDS / (pairs + 1), FEWEST_ROUNDS), MOST_ROUNDS);
    mixing memo = NO_MIX;
    bool bounced = bounce_round(now, 1, true, last_bounces, &memo);
    for (uint8_t round = 2; round <= rounds && bounced; round++)
        bounced = bounce_round(now, round, false, last_bounces, &memo);
}

void crm_note_hits(step *now) {
    carom_world *world = now->world;
    step_scratch *scratch = now->scratch;
    scratch->hits.count = 0;
    if (!now->solid_hit.value || !crm_mark_closing(now, PAIR_REPORTS_HITS)) return;
    for (uint32_t first = 0; first < scratch->contact_count; first += MARKS_TO_A_WORD) {
        for (uint32_t bits = scratch->marks.items[first / MARKS_TO_A_WORD]; bits; bits &= bits - 1) {
            uint32_t index = edge_index(scratch->edges.items[first + lowest_bit(bits)]);
            float speed = fastest_point(&world->state, index);
            if (speed > world->scale.bounce_speed)
                secure(now, array_append(&world->memory, &scratch->hits, (pair_note){index, speed}));
        }
    }
}

// A pair that was closing fast has hit if the solver has stopped it. Its force at the end of the step is no measure of
// the blow, so the impulse is the one that takes that much speed from the two bodies alone.
void crm_report_solved_hits(step *now) {
    const world_state *state = &now->world->state;
    for (uint32_t i = 0; i < now->scratch->hits.count; i++) {
        pair_note note = now->scratch->hits.items[i];
        const part_pair *pair = &state->pairs.items[note.pair];
        const contact_constraint *contact = &state->contacts.items[note.pair];
        uint32_t nearest = nearest_point(pair, contact);
        float lost = note.speed - fastest_point(state, note.pair);
        if (contact->points[nearest].separation > now->world->scale.touch || lost < note.speed / 2) continue;
        vec2 anchor = pair->point_count == 2 && contact->points[!nearest].separation <= now->world->scale.slop
                          ? lerp(contact->points[0].anchor, contact->points[1].anchor, 0.5F)
                          : contact->points[nearest].anchor;
        float inverse =
            inverse_mass_along(state->inverse_masses.items[pair->row_a], contact->normal, anchor) +
            inverse_mass_along(state->inverse_masses.items[pair->row_b], contact->normal, sub(anchor, contact->offset));
        vec2 moved = state->motions.items[center_row_a(pair)].linear;
        report_hit(now, pair, center_of_a(state, pair), sub(anchor, moved), contact->normal, note.speed,
                   inverse > 0 ? lost / inverse : 0);
    }
}
