#include "narrowphase/ray.h"

#include "narrowphase/arc.h"
#include "narrowphase/distance.h"

// Relative to the coordinates. A face is this much longer to a ray, so that none slips between two that share a corner.
static const float SEAM_SLACK = 4 * FLT_EPSILON;

// Clips the ray to the planes of the faces (Cyrus and Beck). They enclose the shape and leave only a tip over each
// rounded corner, in which a ray meets that corner's circle or nothing.
bool crm_ray_enters_convex(const ray *line, const convex *shape, clearance *hit) {
    if (shape->count == 1) return ray_enters_circle(line, shape->vertices[0].point, shape->radii[0], hit);
    float entry = -1;
    float exit = line->length;
    uint32_t face = 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        float height = face_height(shape, i, line->origin);
        float descent = -dot(shape->vertices[i].normal, line->direction);
        if (height > 0 && descent <= 0) return false;
        if (descent == 0) continue;
        float distance = height / descent;
        if (descent < 0) exit = min_float(distance, exit);
        if (descent > 0 && height >= 0 && distance > entry) {
            entry = distance;
            face = i;
        }
    }
    if (entry > line->length) return false;
    *hit = (clearance){shape->vertices[face].normal, entry};
    if (shape->count > 2 && shape->radii[0] == 0) return entry >= 0 && entry <= exit;

    if (entry < 0) face = convex_face_under(shape, line->origin);
    uint32_t next = convex_next(shape, face);
    float overhang = face_overhang(shape, face, add_scaled(line->origin, line->direction, max_float(entry, 0)));
    uint32_t corner = overhang > 0 ? next : face;
    vec2 center = shape->vertices[corner].point;
    float size = entry + fabsf(center.x) + fabsf(center.y);
    if (entry >= 0 && fabsf(overhang) <= SEAM_SLACK * size) return true;
    return overhang != 0 && ray_enters_circle(line, center, convex_radius(shape, corner), hit);
}

// One of an arc's two curved faces. A ray meets the outer one on its way in and the inner one on its way out.
static bool ray_meets_curve(const ray *line, const arc *curve, bool outer, clearance *hit) {
    float radius = outer ? curve->radius + curve->rounding : curve->radius - curve->rounding;
    chord inside;
    if (radius <= 0 || !circle_chord(line, (vec2){0, 0}, radius, &inside)) return false;
    if (outer) {
        *hit = (clearance){inside.normal, inside.entry};
    } else {
        float along = dot(inside.normal, line->direction);
        *hit = (clearance){sub(scale(line->direction, 2 * along), inside.normal), inside.exit};
    }
    // Rounding error can put the face just behind a ray that starts on it.
    float behind = SEAM_SLACK * radius;
    if (hit->distance < -behind || hit->distance > line->length) return false;
    hit->distance = max_float(hit->distance, 0);
    vec2 direction = outer ? hit->normal : negate(hit->normal);
    vec2 nearer_end = arc_end_direction(curve, arc_nearer_end(curve, direction));
    return arc_spans(curve, direction) || length_squared(sub(direction, nearer_end)) <= square(SEAM_SLACK);
}

static bool ray_enters_arc(ray line, const arc *curve, clearance *hit) {
    bool found = false;
    for (uint32_t part = 0; part < (arc_is_ring(curve) ? 2U : 4U); part++) {
        clearance candidate;
        if (part < 2 ? ray_meets_curve(&line, curve, part == 0, &candidate)
                     : ray_enters_circle(&line, arc_end(curve, part - 2), curve->rounding, &candidate)) {
            *hit = candidate;
            line.length = candidate.distance;
            found = true;
        }
    }
    return found;
}

static bool ray_enters_plane(const ray *line, const piece *plane, float height, clearance *hit) {
    float descent = -dot(plane->vertices[0].normal, line->direction);
    if (descent <= 0) return false;
    *hit = (clearance){plane->vertices[0].normal, height / descent};
    return hit->distance <= line->length;
}

static bool ray_enters(const ray *line, const piece *shape, float height, clearance *hit) {
    if (shape->kind == PIECE_PLANE) return ray_enters_plane(line, shape, height, hit);
    if (shape->kind == PIECE_ARC) {
        arc curve = arc_of(shape);
        return ray_enters_arc(*line, &curve, hit);
    }
    piece_vertex room[2];
    convex hull = convex_of(shape, room);
    return crm_ray_enters_convex(line, &hull, hit);
}

bool crm_cast_ray(const placed_piece *target, vec2 origin, vec2 delta, float max_fraction, cast_hit *hit) {
    closest_points start = crm_point_distance(target, origin);
    if (start.distance < 0) {
        *hit = (cast_hit){origin, start.normal, 0, true};
        return true;
    }
    travel way = travel_of(delta, max_fraction);
    if (way.length == 0 || way.length < start.distance * (1 - SEAM_SLACK)) return false;
    ray line = {to_local(target->at, origin), unrotate(target->at.rotation, way.direction), way.length};
    clearance found;
    if (!ray_enters(&line, &target->piece, start.distance, &found)) return false;
    *hit = (cast_hit){add_scaled(origin, way.direction, found.distance), rotate(target->at.rotation, found.normal),
                      fraction_of(&way, found.distance, max_fraction), false};
    return true;
}
