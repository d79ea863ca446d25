// Takes a batch of bodies through its fields. A body's shapes are measured only where its box leaves a doubt, or the
// field acts by shape.
#include "physics/fields/field_batch.h"
#include "physics/islands/islands.h"

// Testing a batch against this many fields costs about as much as a search of their hash for each member.
enum { MOST_SHARED_FIELDS = 48 };

typedef struct batch_job {
    step *now;
    const field_kernels *kernels;
    field_batch batch;
    aabb bounds;                // of all the members
    uint64_t common_categories; // of all the members
    member_set sought;          // those for which the hash is being searched
    member_set posed, sized;    // those that have their entry in `bodies`, and in `wholes`
    member_set pushed, surfacing;
    posed_body bodies[BATCH_MEMBERS];
    patch wholes[BATCH_MEMBERS];
    field_report report;
} batch_job;

static member_set only(uint32_t member) { return 1U << member; }

// Enrolling

// What can be told of a body's solid shapes without their geometry.
typedef struct body_survey {
    aabb box;
    uint64_t common_categories;
} body_survey;

static body_survey survey_body(const carom_world *world, uint32_t body) {
    body_survey survey = {NO_BOX, UINT64_MAX};
    for (uint32_t index = body_at(world, body)->first_shape; index != NO_INDEX; index = shape_at(world, index)->next) {
        const shape_record *shape = shape_at(world, index);
        const part *parts = part_at(world, shape->first_part);
        if (part_is_sensor(world, parts)) continue;
        survey.common_categories &= traits_at(world, parts->traits)->category;
        for (uint32_t i = 0; i < shape->part_count; i++)
            survey.box = aabb_union(survey.box, world->state.grid.boxes.items[parts[i].proxy]);
    }
    return survey;
}

// Leaves out a body that has nothing solid, or is beyond all the fields.
static void enrol(batch_job *job, uint32_t row) {
    field_batch *batch = &job->batch;
    const carom_world *world = batch->world;
    const world_state *state = &world->state;
    const body_survey survey = survey_body(world, body_in_row(world, row));
    const aabb box = aabb_grow(survey.box, stray_of(state, row, batch->dt));
    if (!aabb_overlaps(box, state->tally.field_bounds)) return;
    const dvec2 center =
        displace(state->poses.items[row].center, scale(state->velocities.items[row].linear, 0.5F * batch->dt));
    const uint32_t member = batch->count++;
    batch->rows[member] = row;
    batch->center_x[member] = center.x;
    batch->center_y[member] = center.y;
    batch->boxes[member] = box;
    batch->common_categories[member] = survey.common_categories;
    const body_settings *settings = settings_at(world, state->movers.items[row].settings);
    batch->gravity_scale[member] = settings->gravity_scale;
    batch->linear_damping[member] = settings->linear_damping;
    batch->angular_damping[member] = settings->angular_damping;
    job->bounds = aabb_union(job->bounds, box);
    job->common_categories &= survey.common_categories;
}

static void fill_batch(batch_job *job, const uint32_t *rows, uint32_t count) {
    job->batch.count = 0;
    job->bounds = NO_BOX;
    job->common_categories = UINT64_MAX;
    job->posed = job->sized = job->pushed = job->surfacing = 0;
    memset(&job->batch.sums, 0, sizeof job->batch.sums);
    for (uint32_t i = 0; i < count; i++) enrol(job, rows[i]);
    // A spare lane must not read a row that another thread is writing.
    for (uint32_t spare = job->batch.count; spare < BATCH_MEMBERS; spare++) job->batch.rows[spare] = rows[0];
    job->report.work += count;
}

// Measuring

// A member, halfway through the step.
static const posed_body *body_of(batch_job *job, uint32_t member) {
    posed_body *body = &job->bodies[member];
    if (job->posed & only(member)) return body;
    job->posed |= only(member);
    const field_batch *batch = &job->batch;
    const world_state *state = &batch->world->state;
    const uint32_t row = batch->rows[member];
    *body = (posed_body){batch->world, body_in_row(batch->world, row), state->poses.items[row]};
    body->pose.center = (dvec2){batch->center_x[member], batch->center_y[member]};
    body->pose.rotation =
        advance_rotation(body->pose.rotation, 0.5F * batch->dt * state->velocities.items[row].angular);
    return body;
}

static patch whole_of(batch_job *job, uint32_t member) {
    if (!(job->sized & only(member))) job->wholes[member] = crm_whole_body(body_of(job, member));
    job->sized |= only(member);
    return job->wholes[member];
}

// The deceleration of form drag, over the square of the speed through the flow.
static float form_drag_of(batch_job *job, uint32_t member, const field_effect *effect) {
    const world_state *state = &job->batch.world->state;
    const uint32_t row = job->batch.rows[member];
    const vec2 direction = normalize_or(sub(state->velocities.items[row].linear, effect->flow), (vec2){1, 0});
    const float width = crm_body_width(body_of(job, member), effect->mask, direction);
    return min_float(effect->form_drag * width / state->details.items[row].mass, MOST_MAGNITUDE);
}

static void note_cover(batch_job *job, uint32_t member, const field_effect *effect, patch covered) {
    if (covered.area == 0) return;
    field_cover *cover = &job->batch.cover;
    const float share = covered.area / whole_of(job, member).area;
    cover->covered |= only(member);
    cover->measured |= only(member);
    cover->columns.share[member] = share;
    cover->columns.area[member] = covered.area;
    cover->columns.moment.x[member] = covered.moment.x;
    cover->columns.moment.y[member] = covered.moment.y;
    if (effect->form_drag > 0) cover->columns.form_drag[member] = form_drag_of(job, member, effect) * share;
}

static void measure_cover(batch_job *job, uint32_t member, const field_record *field) {
    const body_coverage found = crm_body_coverage(body_of(job, member), field);
    job->report.work += found.parts;
    note_cover(job, member, &field->effect, found.covered);
    field_cover *cover = &job->batch.cover;
    if (found.breaks_surface && field->effect.fluid_density > 0) cover->surfacing |= cover->covered & only(member);
}

// Those of some members that surely feel a mask with all their solid shapes.
static member_set feeling_wholly(const batch_job *job, member_set members, uint64_t mask) {
    if (job->common_categories & mask) return members;
    member_set feeling = 0;
    FOR_EACH_MEMBER(members, member) {
        if (job->batch.common_categories[member] & mask) feeling |= only(member);
    }
    return feeling;
}

static bool add_field(void *context, uint32_t index) {
    batch_job *job = context;
    const field_record *field = field_at(job->batch.world, index);
    const placement placed = field->piece_count ? job->kernels->place(&job->batch, job->sought, field)
                                                : (placement){job->sought, job->sought};
    const member_set whole = feeling_wholly(job, placed.inside, field->effect.mask);
    field_cover *cover = &job->batch.cover;
    cover->covered = cover->measured = cover->surfacing = 0;
    if (acts_by_shape(&field->effect)) {
        FOR_EACH_MEMBER(whole, member) note_cover(job, member, &field->effect, whole_of(job, member));
    } else {
        cover->covered = whole;
    }
    FOR_EACH_MEMBER(placed.near & ~whole, member) measure_cover(job, member, field);
    if (cover->covered) job->kernels->add(&job->batch, field);
    job->pushed |= cover->covered;
    job->surfacing |= cover->surfacing;
    job->report.work += count_bits(whole);
    return true;
}

// Searching

typedef struct field_list {
    uint32_t count;
    uint32_t fields[MOST_SHARED_FIELDS];
} field_list;

static bool list_field(void *context, uint32_t index) {
    field_list *list = context;
    if (list->count == MOST_SHARED_FIELDS) return false;
    list->fields[list->count++] = index;
    return true;
}

static void add_fields(batch_job *job) {
    const spatial_hash *hash = &job->batch.world->state.field_hash;
    field_list shared = {0};
    if (crm_hash_query(hash, job->bounds, list_field, &shared)) {
        job->sought = UINT32_MAX >> (BATCH_MEMBERS - job->batch.count);
        for (uint32_t i = 0; i < shared.count; i++) add_field(job, shared.fields[i]);
        return;
    }
    for (uint32_t member = 0; member < job->batch.count; member++) {
        job->sought = only(member);
        crm_hash_query(hash, job->batch.boxes[member], add_field, job);
    }
}

// Pushing

// A body that answers its fields in part acts as if it were heavier. Its contacts and joints must find it so too, or a
// light parachute or raft would bear only that part of its load.
static void add_mass(batch_job *job, uint32_t row, mobility share) {
    step_scratch *scratch = job->now->scratch;
    if (island_of_row(scratch, row) == NO_INDEX || (share.linear == 1 && share.angular == 1)) return;
    job->report.adds_mass = true;
    scratch->mobilities.items[scratch->solver_row_of.items[row]] =
        (mobility){max_float(share.linear, LEAST_MOBILITY), max_float(share.angular, LEAST_MOBILITY)};
}

static void note_drag(const batch_job *job, uint32_t member) {
    const field_batch *batch = &job->batch;
    const float linear_rate = batch->pushes.linear_rate[member], angular_rate = batch->pushes.angular_rate[member];
    const float drag = batch->sums.drag[member], form_drag = batch->sums.form_drag[member];
    if (!(linear_rate + angular_rate + form_drag > 0)) return;
    world_state *state = &job->now->world->state;
    const uint32_t row = batch->rows[member];
    const body_row velocity = state->velocities.items[row];
    // Form drag is nothing only on a body that goes with the flow.
    const vec2 flow = drag >= FLT_MIN ? scale((vec2){batch->sums.flow.x[member], batch->sums.flow.y[member]}, 1 / drag)
                                      : velocity.linear;
    state->movers.items[row].flags |= MOVER_FIELDED;
    job->now->scratch->drags.items[row] = (drag_note){velocity, linear_rate, angular_rate, form_drag, flow};
}

static void push_members(batch_job *job) {
    world_state *state = &job->now->world->state;
    field_batch *batch = &job->batch;
    const field_pushes *pushes = &batch->pushes;
    FOR_EACH_MEMBER(job->surfacing, member) batch->waterline[member] = crm_body_length(body_of(job, member));
    job->kernels->push(batch, job->pushed);
    FOR_EACH_MEMBER(job->pushed, member) {
        const uint32_t row = batch->rows[member];
        state->details.items[row].force = (vec2){pushes->force.x[member], pushes->force.y[member]};
        state->details.items[row].torque = pushes->torque[member];
        state->movers.items[row].flags |= MOVER_PUSHED;
        note_drag(job, member);
        add_mass(job, row, (mobility){pushes->linear_mobility[member], pushes->angular_mobility[member]});
    }
}

field_report crm_push_by_fields(step *now, const uint32_t *rows, uint32_t count) {
    batch_job job = {.now = now,
                     .kernels = PICK_KERNELS(crm_field_kernels, isa_for(now, count)),
                     .batch = {.world = now->world, .dt = now->dt}};
    for (uint32_t first = 0; first < count; first += BATCH_MEMBERS) {
        fill_batch(&job, rows + first, min_index(count - first, BATCH_MEMBERS));
        if (job.batch.count == 0) continue;
        add_fields(&job);
        push_members(&job);
    }
    return job.report;
}
