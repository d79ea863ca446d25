// The few points that admission looks at one by one, since their materials decide whether they bounce, or their
// shapes whether they meet.
#include "physics/contacts/admission.h"

#include "physics/contacts/contact_rules.h"
#include "physics/contacts/misses.h"
#include "physics/contacts/rolling.h"
#include "physics/motion/motion.h"
#include "physics/motion/tangles.h"
#include "physics/shapes/shapes.h"

// Length units a second. A faster blow would pull soft joints apart, or rebound from soft contacts, so even without a
// bounce it is replayed.
#define JARRING_SPEED 4.0F

// A ratio of masses.
#define UNEVEN_MASSES 2.5F

static bool is_resting(const carom_world *world, uint32_t row) {
    return length_squared(world->state.velocities.items[row].linear) < square(RESTING_SPEED * world->scale.unit);
}

// Whether one side is not dynamic, is at rest, or is far the heavier. A soft contact's rebound shows most in such a
// pair.
static bool is_hard_landing(const carom_world *world, const part_pair *pair) {
    if (!joins_dynamic_bodies(world, pair)) return true;
    if (is_resting(world, pair->row_a) || is_resting(world, pair->row_b)) return true;
    float a = world->state.details.items[pair->row_a].mass;
    float b = world->state.details.items[pair->row_b].mass;
    return max_float(a, b) > UNEVEN_MASSES * min_float(a, b);
}

static void drop_point(part_pair *pair, contact_constraint *contact, uint32_t point) {
    if (point == 0) {
        contact->points[0] = contact->points[1];
        contact->ids[0] = contact->ids[1];
    }
    contact->points[1] = (contact_point){{0, 0}, 0, 0};
    pair->point_count--;
    pair->drift = MANIFOLD_SPENT;
    pair->flags &= (uint16_t)(pair->point_count ? ~PAIR_SETTLED : ~(PAIR_SETTLED | PAIR_SOLID));
    if (!pair->point_count) pair->axis = axis_from_contact(pair, pair->axis);
}

void crm_drop_near_miss(const step *now, uint32_t index, bool may_graze) {
    part_pair *pair = &now->world->state.pairs.items[index];
    if (!(may_graze && crm_only_grazes(now->world, index)) && !crm_passes_by(now, pair)) return;
    while (pair->point_count) drop_point(pair, &now->world->state.contacts.items[index], pair->point_count - 1U);
}

// The speed of approach above which a pair bounces. `given` is the game's edit of the material, or NULL.
static float bouncing_speed(const carom_world *world, const part_pair *pair, const carom_mix *given) {
    if (!(pair->flags & PAIR_BOUNCY)) return INFINITY;
    const carom_mix mix =
        given ? *given : crm_mix_traits(world, part_at(world, pair->a)->traits, part_at(world, pair->b)->traits);
    return bounce_speed_of(world, &mix);
}

// The one above which a point is left to the replay though it does not.
static float jarring_speed(const carom_world *world, const part_pair *pair, bool in_mechanism, bool is_landing) {
    if (!is_landing && !in_mechanism) return INFINITY;
    // Soft joints give back more of a landing than soft contacts do.
    const bool would_show = is_landing && (in_mechanism || is_hard_landing(world, pair));
    return (would_show ? ARRIVING_SPEED : JARRING_SPEED) * world->scale.unit;
}

// Gravity along a way, if the body is falling freely. One with contacts is if they took nothing from its last step.
static float fall_along(const carom_world *world, uint32_t row, vec2 way) {
    const world_state *state = &world->state;
    if (!row_is_dynamic(world, row) || row_is_sleeper(world, row)) return 0;
    const mover *own = &state->movers.items[row];
    const float gravity = settings_at(world, own->settings)->gravity_scale * dot(state->tally.gravity, way);
    if (!(own->flags & MOVER_CONSTRAINED)) return gravity;
    const float dt = state->tally.last_dt;
    const float bend = dot(sub(scale(state->velocities.items[row].linear, dt), state->motions.items[row].linear), way);
    const float free_bend = gravity * square(dt) / 2;
    return fabsf(bend - free_bend) < fabsf(free_bend) / 3 ? gravity : 0;
}

// How fast a point that is closing at `speed` will be when it lands, if a body is falling freely toward the other.
static float arrival_speed(const carom_world *world, const part_pair *pair, float speed) {
    if (!(pair->gap > 2 * world->scale.touch)) return speed;
    const float fall = fall_along(world, pair->row_a, pair->axis) - fall_along(world, pair->row_b, pair->axis);
    return fall > 0 ? sqrtf(square(speed) + 2 * fall * pair->gap) : speed;
}

// A bit for each point that is landing, and not being pressed. A pair that has met may still have one that bore
// nothing: between bodies that stood a hair apart, or at the end of a side that is swinging down about its other end.
static uint32_t landing_points(const carom_world *world, const part_pair *pair, const contact_constraint *contact,
                               pair_company company, const float speeds[2]) {
    enum { BOTH = 3 };
    if (company.any_crowded) return 0;
    const bool was_idle = company.was_solid && contact_force(contact) == 0;
    if (!company.has_met || (was_idle && !is_with_level(pair))) return BOTH;
    const uint32_t faster = speeds[1] > speeds[0];
    const bool swings = pair->point_count == 2 && speeds[faster] - speeds[!faster] > ARRIVING_SPEED * world->scale.unit;
    return swings && contact->points[faster].normal_force == 0 ? 1U << faster : 0;
}

void crm_drop_bouncing_points(const step *now, uint32_t index, pair_company company, const carom_mix *mix,
                              contact_tally *tally) {
    const carom_world *world = now->world;
    part_pair *pair = &world->state.pairs.items[index];
    contact_constraint *contact = &world->state.contacts.items[index];
    if (is_tangled(pair)) return; // the replay would not take them
    float speeds[2] = {0, 0};
    for (uint32_t point = 0; point < pair->point_count; point++)
        speeds[point] = closing_of(&world->state, index, point);
    const uint32_t landing = landing_points(world, pair, contact, company, speeds);
    const float bouncing = bouncing_speed(world, pair, mix);
    for (uint32_t point = pair->point_count; point-- > 0;) {
        const float speed = arrival_speed(world, pair, speeds[point]);
        if (speed <= world->scale.slop) continue;
        if (speed <= min_float(bouncing, jarring_speed(world, pair, company.in_mechanism, landing >> point & 1)))
            continue;
        if (company.all_crowded && bounces_in_place(now, contact->points[point].separation, speed)) {
            tally->has_bounce = true;
            continue;
        }
        drop_point(pair, contact, point);
        tally->has_drop = true;
    }
}
