// The layers of carom_world_draw.
#include "physics/bodies/paths.h"
#include "physics/bodies/shown_motions.h"
#include "physics/checks.h"
#include "physics/islands/islands.h"
#include "physics/pairs/proxies.h"
#include "physics/queries/draw_figures.h"
#include "physics/split_steps.h"
#include <carom/joint.h>

enum {
    ALL_LAYERS = 2 * CAROM_DRAW_IMPACTS - 1,
    BOUNDS_COLOR = 0xF47AC3,
    JOINT_COLOR = 0xA3DC62,
    PATH_COLOR = 0x7FE3FF,
    BATCH_PARTS = 64,
    LEG_LINES = 4, // a leg is a short stretch of a parabola
};

// What only helps to place a figure is fainter than the figure.
#define SENSOR_OPACITY 0.3F
#define CELL_OPACITY 0.6F
#define BOUNDS_OPACITY 0.7F
#define JOINT_ARM_OPACITY 0.5F

// Length units a second squared: about a body's own weight, which a contact's force is drawn relative to.
#define USUAL_GRAVITY 10.0F

// Neighbours differ clearly.
static uint32_t distinct_color(uint32_t number) {
    static const uint32_t colors[] = {0x5AA2FF, 0xFFB454, 0x3DD6C6, 0xF47AC3, 0xA3DC62, 0xA78BFA,
                                      0xFF6B6B, 0x7FE3FF, 0xF2E06B, 0x4FC27A, 0xD98F5F};
    return colors[number % COUNT_OF(colors)];
}

static body_pose earlier_pose(const drawing *sheet, uint32_t body, uint32_t row) {
    const carom_world *world = sheet->world;
    float dt = world->state.tally.last_dt;
    if (last_step_was_split(world) || crm_has_shown_motion(world, body))
        return crm_blended_pose(world, body, sheet->def.step_fraction);
    if (dt == 0 || !row_is_awake(world, row)) return pose_of(world, body);

    float time = sheet->def.step_fraction * dt;
    uint32_t count;
    const path_leg *legs = crm_legs_of(world, row, &count);
    while (count > 1 && legs[count - 1].start > time) count--;
    path_leg leg = count ? legs[count - 1] : crm_plain_leg(world, body, dt);
    return crm_leg_pose(world, &leg, clamp_float(time, leg.start, leg.start + leg.duration));
}

// Where a body was at the drawing's moment of the last step.
FORCE_INLINE body_pose shown_pose(const drawing *sheet, uint32_t body) {
    const carom_world *world = sheet->world;
    uint32_t row = mover_row(world, body);
    bool is_present = sheet->def.step_fraction == 1 || (row == STILL_ROW && !world->state.shown_motions.count);
    return is_present ? pose_of(world, body) : earlier_pose(sheet, body, row);
}

static bool is_in_view(const drawing *sheet, const vec2 *points, uint32_t count) {
    aabb bounds = {points[0], points[0]};
    for (uint32_t i = 1; i < count; i++) bounds = aabb_union(bounds, (aabb){points[i], points[i]});
    return aabb_overlaps(sheet->def.view, bounds);
}

// Cells

// Each hash has levels of its own, and so starts at its own place among the colours.
typedef struct hash_drawing {
    drawing *sheet;
    uint32_t first_color;
} hash_drawing;

enum { AWAKE_FIRST_COLOR = 0, ASLEEP_FIRST_COLOR = 4, STATIC_FIRST_COLOR = 7 };

static void draw_cell(void *context, aabb cell, uint32_t level) {
    const hash_drawing *hash = context;
    take_pen(hash->sheet, distinct_color(hash->first_color + level), CELL_OPACITY, (carom_side){0});
    hash->sheet->pen.value = cell.max.x - cell.min.x;
    crm_draw_box(hash->sheet, cell);
}

static void draw_cells(drawing *sheet) {
    const world_state *state = &sheet->world->state;
    crm_hash_cells(&state->static_hash, sheet->def.view, draw_cell, &(hash_drawing){sheet, STATIC_FIRST_COLOR});
    crm_hash_cells(&state->sleeper_hash, sheet->def.view, draw_cell, &(hash_drawing){sheet, ASLEEP_FIRST_COLOR});
    crm_grid_cells(&state->grid, sheet->def.view, draw_cell, &(hash_drawing){sheet, AWAKE_FIRST_COLOR});
}

// Parts

static void draw_part_in(drawing *sheet, uint32_t index, uint32_t color) {
    const part *subject = part_at(sheet->world, index);
    take_pen(sheet, color, part_is_sensor(sheet->world, subject) ? SENSOR_OPACITY : 1,
             crm_side_of_part(sheet->world, index));
    body_pose pose = shown_pose(sheet, subject->body);
    crm_draw_part(sheet, subject, &pose);
}

static uint32_t list_color(const carom_world *world, uint32_t row) {
    if (row == STILL_ROW) return CAROM_COLOR_STATIC;
    if (!row_is_dynamic(world, row)) return CAROM_COLOR_KINEMATIC;
    return row_is_awake(world, row) ? CAROM_COLOR_DYNAMIC : CAROM_COLOR_ASLEEP;
}

static uint32_t row_of_part(const carom_world *world, uint32_t index) { return part_at(world, index)->row; }

static void draw_shape(drawing *sheet, uint32_t index) {
    draw_part_in(sheet, index, list_color(sheet->world, row_of_part(sheet->world, index)));
}

static void draw_islander(drawing *sheet, uint32_t index) {
    uint32_t row = row_of_part(sheet->world, index);
    uint32_t number = row == STILL_ROW ? NO_INDEX : crm_island_of(sheet->world, row);
    if (number != NO_INDEX) draw_part_in(sheet, index, distinct_color(number));
}

static void draw_proxy(drawing *sheet, uint32_t index) {
    const part *subject = part_at(sheet->world, index);
    if (subject->kind == PIECE_PLANE) return;
    take_pen(sheet, BOUNDS_COLOR, BOUNDS_OPACITY, crm_side_of_part(sheet->world, index));
    crm_draw_box(sheet, crm_proxy_box(sheet->world, subject));
}

// A hash gives parts in order of place, which is no order in memory. Fetching the records of many at once overlaps
// the waits for them.
typedef struct part_batch {
    drawing *sheet;
    void (*draw)(drawing *sheet, uint32_t index);
    uint32_t indices[BATCH_PARTS];
    uint32_t count;
} part_batch;

static void draw_batch(part_batch *batch) {
    const carom_world *world = batch->sheet->world;
    const world_state *state = &world->state;
    for (uint32_t i = 0; i < batch->count; i++) {
        const part *subject = part_at(world, batch->indices[i]);
        PREFETCH(body_at(world, subject->body));
        PREFETCH(shape_at(world, subject->shape));
        PREFETCH(&state->poses.items[subject->row]);
        if (batch->sheet->def.step_fraction == 1) continue;
        PREFETCH(&state->movers.items[subject->row].flags);
        PREFETCH(&state->motions.items[subject->row]);
        PREFETCH(&state->velocities.items[subject->row]);
    }
    for (uint32_t i = 0; i < batch->count; i++) batch->draw(batch->sheet, batch->indices[i]);
    batch->count = 0;
}

static bool gather_part(void *context, uint32_t index) {
    part_batch *batch = context;
    PREFETCH(part_at(batch->sheet->world, index));
    batch->indices[batch->count++] = index;
    if (batch->count == BATCH_PARTS) draw_batch(batch);
    return true;
}

static void draw_parts_in_view(drawing *sheet, void (*draw)(drawing *sheet, uint32_t index)) {
    part_batch batch = {.sheet = sheet, .draw = draw};
    const world_state *state = &sheet->world->state;
    // A part's box holds only the last piece of a split step.
    const float lag = sheet->def.step_fraction < 1 ? state->tally.whole_early_range : 0;
    crm_hash_query(&state->static_hash, sheet->def.view, gather_part, &batch);
    crm_query_movers(sheet->world, aabb_grow(sheet->def.view, lag), gather_part, &batch);
    draw_batch(&batch);
}

static void draw_shapes(drawing *sheet) { draw_parts_in_view(sheet, draw_shape); }
static void draw_islands(drawing *sheet) { draw_parts_in_view(sheet, draw_islander); }
static void draw_bounds(drawing *sheet) { draw_parts_in_view(sheet, draw_proxy); }

// Joints

// One end of a joint, in world space.
typedef struct joint_end {
    vec2 anchor;
    vec2 center; // of the body, or the anchor again for a static one, whose origin may be anywhere
} joint_end;

FORCE_INLINE joint_end end_of(const drawing *sheet, uint32_t body, vec2 local_anchor) {
    body_pose pose = shown_pose(sheet, body);
    vec2 anchor = narrow(pose_point(&pose, local_anchor));
    return (joint_end){anchor, mover_row(sheet->world, body) == STILL_ROW ? anchor : narrow(pose.center)};
}

static bool is_shown(const carom_world *world, joint_link link) {
    const joint_record *record = joint_at(world, link.joint);
    return record->enabled && record->kind != CAROM_EXCLUSION && body_at(world, link.body_a)->enabled &&
           body_at(world, link.body_b)->enabled;
}

// The view is tested first, since that needs no look at the joint's record.
static void draw_joint(drawing *sheet, joint_link link, const joint_constraint *constraint) {
    const carom_world *world = sheet->world;
    joint_end a = end_of(sheet, link.body_a, constraint->anchor_a);
    joint_end b = end_of(sheet, link.body_b, constraint->anchor_b);
    bool is_pulley = constraint->kind == JOINT_PULLEY;
    vec2 over_a = is_pulley ? narrow(constraint->pulleys[0]) : a.anchor;
    vec2 over_b = is_pulley ? narrow(constraint->pulleys[1]) : b.anchor;
    const vec2 route[] = {a.center, a.anchor, over_a, over_b, b.anchor, b.center};
    if (!is_in_view(sheet, route, COUNT_OF(route)) || !is_shown(world, link)) return;

    carom_joint joint = joint_handle(world, link.joint);
    take_pen(sheet, JOINT_COLOR, JOINT_ARM_OPACITY, crm_side_of_body(world, link.body_a));
    sheet->pen.joint = joint;
    sheet->pen.value = length(carom_joint_force(world, joint));
    crm_draw_line(sheet, a.center, a.anchor);
    crm_draw_line(sheet, b.center, b.anchor);
    sheet->pen.opacity = 1;
    for (uint32_t i = 1; i < 4; i++) crm_draw_line(sheet, route[i], route[i + 1]);
    crm_draw_point(sheet, a.anchor);
    if (length(sub(a.anchor, b.anchor)) > world->scale.slop) crm_draw_point(sheet, b.anchor);
}

static void draw_joints(drawing *sheet) {
    const world_state *state = &sheet->world->state;
    for (uint32_t i = 0; i < state->joint_links.count; i++)
        draw_joint(sheet, state->joint_links.items[i], &state->joint_constraints.items[i]);
}

// Contacts

// The force on a scale of 0 to 1 that suits bodies of any mass. A body's own weight is 0.2, and 16 times it 0.5.
static float load_of(const carom_world *world, const part_pair *pair, float force) {
    float mass_a = world->state.details.items[row_of_part(world, pair->a)].mass;
    float mass_b = world->state.details.items[row_of_part(world, pair->b)].mass;
    float mass = mass_a > 0 && mass_b > 0 ? min_float(mass_a, mass_b) : max_float(mass_a, mass_b);
    float root = sqrtf(max_float(force, 0) / max_float(mass * USUAL_GRAVITY * world->scale.unit, FLT_MIN));
    return 1 - 4 / (root + 4);
}

static uint32_t load_color(float load) {
    static const uint32_t heat[] = {0x5AA2FF, 0x3DD6C6, 0xA3DC62, 0xF2E06B, 0xFFB454, 0xFF6B6B, 0xFF8FD8, 0xFFFFFF};
    const size_t steps = COUNT_OF(heat);
    return heat[(uint32_t)clamp_float(load * (float)steps, 0, (float)(steps - 1))];
}

static void draw_contact(drawing *sheet, const part_pair *pair, const contact_constraint *contact) {
    const carom_world *world = sheet->world;
    // Anchors are from the first side that can move.
    uint32_t moving = row_of_part(world, pair->a) != STILL_ROW ? pair->a : pair->b;
    dvec2 center = shown_pose(sheet, part_at(world, moving)->body).center;
    for (uint32_t i = 0; i < pair->point_count; i++) {
        contact_point touch = contact->points[i];
        vec2 point = narrow(displace(center, touch.anchor));
        bool touches = touch.normal_force > 0 || touch.separation <= world->scale.slop;
        if (!touches || !is_in_view(sheet, &point, 1)) continue;
        float load = load_of(world, pair, touch.normal_force);
        vec2 half = scale(contact->normal, 1.5F * load * max_float(pair->thickness, world->scale.near));
        take_pen(sheet, load_color(load), min_float(0.5F + load * load * 1.2F, 1), crm_side_of_part(world, pair->a));
        sheet->pen.value = touch.normal_force;
        crm_draw_line(sheet, sub(point, half), add(point, half));
        crm_draw_point(sheet, point);
    }
}

static void draw_contacts(drawing *sheet) {
    const world_state *state = &sheet->world->state;
    for (uint32_t i = 0; i < state->pairs.count; i++)
        if (state->pairs.items[i].flags & PAIR_SOLID)
            draw_contact(sheet, &state->pairs.items[i], &state->contacts.items[i]);
}

// Impacts

static void draw_leg(drawing *sheet, const path_leg *leg, bool is_bend) {
    const carom_world *world = sheet->world;
    vec2 points[LEG_LINES + 1];
    for (uint32_t i = 0; i <= LEG_LINES; i++)
        points[i] = narrow(crm_leg_pose(world, leg, leg->start + leg->duration * (float)i / LEG_LINES).center);
    if (!is_in_view(sheet, points, LEG_LINES + 1)) return;
    take_pen(sheet, PATH_COLOR, 1, crm_side_of_body(world, leg->body));
    sheet->pen.value = length(leg->velocity);
    for (uint32_t i = 0; i < LEG_LINES; i++) crm_draw_line(sheet, points[i], points[i + 1]);
    if (is_bend) crm_draw_point(sheet, points[0]);
}

static void draw_impacts(drawing *sheet) {
    const carom_world *world = sheet->world;
    row_range rows = awake_rows(world);
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        uint32_t count;
        const path_leg *legs = crm_legs_of(world, row, &count);
        for (uint32_t i = 0; i < count; i++) draw_leg(sheet, &legs[i], i > 0);
    }
}

// The interface

void carom_draw_def_init(carom_draw_def *def, size_t size) {
    const carom_draw_def defaults = {.size = sizeof defaults,
                                     .layers = CAROM_DRAW_SHAPES | CAROM_DRAW_JOINTS,
                                     .view = {{-MOST_LENGTH, -MOST_LENGTH}, {MOST_LENGTH, MOST_LENGTH}},
                                     .step_fraction = 1};
    crm_write_def(def, size, &defaults, sizeof defaults);
}

static void check_drawing(api_call *call, const carom_draw_def *def) {
    crm_check_flags(call, "layers", def->layers, ALL_LAYERS);
    crm_check_point(call, "view.min", widen(def->view.min));
    crm_check_between(call, "view.max.x", def->view.max.x, def->view.min.x, MOST_LENGTH);
    crm_check_between(call, "view.max.y", def->view.max.y, def->view.min.y, MOST_LENGTH);
    crm_check_between(call, "step_fraction", def->step_fraction, 0, 1);
}

carom_status carom_world_draw(const carom_world *world, const carom_draw_def *def) {
    IN_DEFAULT_MODE(carom_status, carom_world_draw, world, def);
    // In the order of their bits.
    static void (*const layers[])(drawing *) = {draw_shapes, draw_islands,  draw_cells,  draw_bounds,
                                                draw_joints, draw_contacts, draw_impacts};
    api_call call = READ_CALL(world);
    drawing sheet = {.world = world, .def = carom_draw_defaults()};
    crm_read_def(&call, &sheet.def, sizeof sheet.def, def, "carom_draw_defaults");
    check_drawing(&call, &sheet.def);
    if (call.status) return call.status;

    crm_counter_add(world->drawings, 1);
    for (uint32_t i = 0; i < COUNT_OF(layers); i++) {
        sheet.pen.layer = (carom_draw_layer)(1U << i);
        if (sheet.def.layers & (1U << i)) layers[i](&sheet);
    }
    crm_counter_add(world->drawings, UINT32_MAX);
    return CAROM_OK;
}
