// Measuring a whole body for a field.
#include "physics/fields/fields.h"
#include "physics/shapes/shapes.h"

static placed_piece place_part(const posed_body *body, uint32_t index) {
    return place_piece(body->world, part_at(body->world, index), &body->pose, body->pose.center);
}

static void add_patch(patch *sum, coverage more) {
    sum->area += more.area;
    sum->moment = add_scaled(sum->moment, more.center, more.area);
}

static patch join_patches(patch a, patch b) { return (patch){a.area + b.area, add(a.moment, b.moment)}; }

// Where a shape's parts overlap, that counts for each.
static patch all_parts(const posed_body *body, const shape_record *shape) {
    patch sum = {0, {0, 0}};
    for (uint32_t own = shape->first_part; own < shape->first_part + shape->part_count; own++) {
        const placed_piece placed = place_part(body, own);
        add_patch(&sum, crm_whole_piece(body->world, &placed));
    }
    return sum;
}

// The parts of a rounded shape overlap, and its mass counts that once. This takes as large a share of the overlap out
// of what is covered as that is of the parts, so a shape that is all covered has its own area and centroid.
static patch without_overlap(const posed_body *body, uint32_t index, patch covered) {
    const piece_mass overlap = crm_shape_overlap(body->world, index);
    if (overlap.area == 0 || covered.area == 0) return covered;
    const patch parts = all_parts(body, shape_at(body->world, index));
    const float kept = max_float(1 - overlap.area / parts.area, 0);
    const vec2 center = rotate(body->pose.rotation, sub(overlap.center, body->pose.local_center));
    const vec2 off_center = add_scaled(center, parts.moment, -1 / parts.area);
    return (patch){kept * covered.area,
                   add_scaled(scale(covered.moment, kept), off_center, -overlap.area * (covered.area / parts.area))};
}

patch crm_whole_body(const posed_body *body) {
    const carom_world *world = body->world;
    patch sum = {0, {0, 0}};
    for (uint32_t index = body_at(world, body->index)->first_shape; index != NO_INDEX;
         index = shape_at(world, index)->next) {
        const shape_record *shape = shape_at(world, index);
        if (part_is_sensor(world, part_at(world, shape->first_part))) continue;
        const patch parts = all_parts(body, shape);
        sum = join_patches(sum, shape->part_count > 1 ? without_overlap(body, index, parts) : parts);
    }
    return sum;
}

static void cover_shape(const posed_body *body, const field_record *field, uint32_t index, body_coverage *found) {
    const shape_record *shape = shape_at(body->world, index);
    if (!part_feels(body->world, part_at(body->world, shape->first_part), field->effect.mask)) return;
    patch parts = {0, {0, 0}};
    for (uint32_t own = shape->first_part; own < shape->first_part + shape->part_count; own++) {
        const placed_piece placed = place_part(body, own);
        const coverage covered = crm_field_coverage(body->world, field, &placed, body->pose.center);
        add_patch(&parts, covered);
        found->breaks_surface |= !covered.whole;
    }
    found->covered = join_patches(found->covered, shape->part_count > 1 ? without_overlap(body, index, parts) : parts);
    found->parts += shape->part_count;
}

body_coverage crm_body_coverage(const posed_body *body, const field_record *field) {
    body_coverage found = {0};
    for (uint32_t index = body_at(body->world, body->index)->first_shape; index != NO_INDEX;
         index = shape_at(body->world, index)->next)
        cover_shape(body, field, index, &found);
    return found;
}

float crm_body_width(const posed_body *body, uint64_t mask, vec2 direction) {
    shadow cast = NO_SHADOW;
    FOR_EACH_PART(body->world, body->index, index) {
        const part *subject = part_at(body->world, index);
        if (part_feels(body->world, subject, mask)) add_shadow(body->world, subject, &body->pose, direction, &cast);
    }
    return cast.high - cast.low;
}

float crm_body_length(const posed_body *body) {
    aabb bounds = NO_BOX;
    FOR_EACH_PART(body->world, body->index, index) {
        if (part_is_sensor(body->world, part_at(body->world, index))) continue;
        const placed_piece placed = place_part(body, index);
        bounds = aabb_union(bounds, crm_piece_bounds(&placed));
    }
    return max_float(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y);
}
