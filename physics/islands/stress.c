// An island's stress is the square of the stiffness that would keep its give within what is allowed. It follows the
// lasting load: a blow is over before any stiffness could answer it, and no stiffness relieves a jam.
#include "physics/islands/islands.h"
#include "physics/motion/burden.h"
#include "physics/motion/tangles.h"

// Length units that a small island's typical constraint may give. A tower of twenty buckles at about twice this.
#define ALLOWED_GIVE 0.0015F
// An island with more constraints than this is allowed more give in proportion: stiffening it costs more, and shows
// less.
#define SMALL_ISLAND 24.0F
// Seconds over which stress fades once its cause is gone. A chain that swings has the same load again and again.
#define MEMORY 0.3F
#define SWINGING_MEMORY 3.0F
// Seconds of blows that it takes to raise stress e times.
#define PATIENCE 0.1F
// The most that a moving kinematic body can bring on loose ones. It bears a load of about a hundred gravities.
#define JAMMED_STRESS 16.0F
// Loads to expect, in gravities: for each multiple of the lightest body's mass or each body on a support, and for each
// joint of a span.
#define LOAD_OF_A_RATIO 4.0F
#define LOAD_OF_A_JOINT 6.0F

// The contacts of a THIN pair may give less in proportion, down to this thickness in length units.
#define THINNEST 0.001F

bool crm_sum_loads(const step *now, const solver_group *solved, uint32_t lanes) {
    const part_pair *pairs = now->world->state.pairs.items;
    const float unit = now->world->scale.unit;
    bool may_jam = false;
    for (row_range i = lanes_in(&solved->contacts, lanes); i.begin < i.end; i.begin++) {
        const graph_edge edge = solved->contacts.lanes[i.begin];
        if (edge.tag == NO_INDEX) continue;
        island_condition *sums = condition_at(now->scratch, edge);
        const float squared = square(solved->contacts.loads[i.begin]);
        const part_pair *pair = &pairs[edge_index(edge)];
        const float thickness = pair->thickness;
        const uint32_t overlap = overlap_of(now->world, pair);
        if (overlap) {
            sums->overlaps |= (uint8_t)overlap;
            sums->is_prised |= crm_must_be_prised(now->world, pair, overlap);
            may_jam = true;
        }
        if (sums->may_hide_a_jam && squared > square(LEAST_JAM_LOAD * unit)) sums->is_strained = may_jam = true;
        sums->load_squares[FAMILY_CONTACTS] += squared;
        if (thickness < THIN * unit)
            sums->thin_squares += squared * (square(THIN * unit / max_float(thickness, THINNEST * unit)) - 1);
    }
    for (row_range i = lanes_in(&solved->joints, lanes); i.begin < i.end; i.begin++) {
        const graph_edge edge = solved->joints.lanes[i.begin];
        if (edge.tag != NO_INDEX)
            condition_at(now->scratch, edge)->load_squares[FAMILY_JOINTS] +=
                square(JOINT_GIVE * solved->joints.loads[i.begin]);
    }
    return may_jam;
}

// At stiffness 1, in a small island.
static float allowed_load(const carom_world *world) {
    return square(2 * PI * CONTACT_HERTZ) * ALLOWED_GIVE * world->scale.unit;
}

float crm_stress_of_joint(const carom_world *world, float load) { return JOINT_GIVE * load / allowed_load(world); }

static float stress_under(const carom_world *world, const island *subject, float load) {
    const float *squares = subject->now.load_squares;
    if (subject->now.thin_squares > 0)
        load *= sqrtf(1 + subject->now.thin_squares / (squares[FAMILY_CONTACTS] + squares[FAMILY_JOINTS]));
    const float size = max_float((float)constraint_count(subject) * (1 / SMALL_ISLAND), 1);
    return min_float(load / (allowed_load(world) * size), square(stiffness_of(STIFFEST_LEVEL)));
}

float crm_foreseen_stress(const carom_world *world, const island *subject) {
    float ratio = subject->now.heaviest / subject->now.lightest;
    float span = subject->is_hung ? LOAD_OF_A_JOINT * (float)subject->joint_count : 0;
    float gravities = is_linkage(subject) ? span + LOAD_OF_A_RATIO * JOINT_GIVE * ratio : LOAD_OF_A_RATIO * (ratio - 1);
    // A stack that has just been built would sink before its load showed, and spring up when it was stiffened.
    if (!subject->joint_count && !subject->now.has_veteran && subject->now.stress == 0)
        gravities += LOAD_OF_A_RATIO * ((float)subject->body_count / (float)max_index(subject->anchor_count, 1) - 1);
    return stress_under(world, subject, gravities * length(world->state.tally.gravity));
}

// The load that there would be if the largest change in a body's speed had all come within one sub-step.
static float load_of_a_blow(const step_scratch *scratch, const island *subject) {
    float change = 0;
    for (uint32_t row = subject->first_row; row < subject->first_row + subject->body_count; row++) {
        const body_row first = scratch->start_velocities.items[row];
        const body_row last = scratch->velocities.items[row];
        const float swing = fabsf(last.angular - first.angular) * scratch->inverse_masses.items[row].spare;
        change = max_float(change, length(sub(last.linear, first.linear)) + swing);
    }
    return change * SUBSTEP_HERTZ * stiffness_of(subject->level);
}

// How high stress may go in one step. A load is answered at once if weight explains it, or if no blow could; but a heap
// that churns is never without blows.
static float ceiling_of(const step *now, const island *subject, float load) {
    const float foreseen = crm_foreseen_stress(now->world, subject);
    float ceiling = max_float(subject->now.stress, 1) * (1 + now->dt / PATIENCE);
    if (!is_heap(subject)) {
        const float steady = stress_under(now->world, subject, load - load_of_a_blow(now->scratch, subject));
        ceiling = max_float(ceiling, max_float(foreseen, steady));
    }
    const bool may_be_jammed = subject->now.restless && !subject->joint_count;
    return may_be_jammed ? min_float(ceiling, max_float(foreseen, JAMMED_STRESS)) : ceiling;
}

float crm_next_stress(const step *now, const island *subject, uint32_t substeps) {
    if (!may_stiffen(subject)) return 0;
    const float *squares = subject->now.load_squares;
    const float load = sqrtf((squares[FAMILY_CONTACTS] + squares[FAMILY_JOINTS]) / (float)constraint_count(subject));
    float stress = stress_under(now->world, subject, load);
    // With one constraint and nothing moving, no earlier load will come back of itself.
    if (constraint_count(subject) == 1 && !subject->now.has_moved) return stress;
    const bool swings = is_linkage(subject) && subject->is_hung;
    const bool may_be_a_blow = subject->contact_count || !swings;
    if (stress > 1 && may_be_a_blow) stress = min_float(stress, ceiling_of(now, subject, load));
    if (stress > 1 && squares[FAMILY_CONTACTS] > squares[FAMILY_JOINTS]) {
        // A jam's load grows with its stiffness, and the shaking seems to explain some. So the worse, the less it
        // counts.
        const burden borne = crm_burden_of(now, subject, substeps);
        const float most = LEVERAGE * (borne.sum + borne.driven) / subject->now.lightest;
        if (load > most) stress = min_float(stress, stress_under(now->world, subject, most * (most / load)));
    }
    return max_float(stress, subject->now.stress / (1 + now->dt * (swings ? 1 / SWINGING_MEMORY : 1 / MEMORY)));
}
