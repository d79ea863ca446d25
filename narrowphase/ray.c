#include "narrowphase/ray.h"

#include "narrowphase/arc.h"
#include "narrowphase/distance.h"

// Relative to the coordinates. A ray that passes this near a corner hits, so none slips between two pieces.
static const float SEAM_SLACK = 4 * FLT_EPSILON;

// Where a ray has come behind the planes of all of a shape's faces (Cyrus and Beck).
typedef struct plane_entry {
    float distance; // not positive when it starts there
    uint32_t face;
} plane_entry;

static float slack_of(const ray *line, const convex *shape) {
    vec2 first = shape->vertices[0].point;
    return SEAM_SLACK * (fabsf(first.x) + fabsf(first.y) + fabsf(line->origin.x) + fabsf(line->origin.y));
}

// False when the ray certainly misses.
FORCE_INLINE bool enter_planes(const ray *line, const convex *shape, plane_entry *entry) {
    float leftmost = -FLT_MAX;
    float rightmost = FLT_MAX;
    float latest = -FLT_MAX;
    uint32_t face = 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        vec2 offset = sub(shape->vertices[i].point, line->origin);
        float radius = convex_radius(shape, i);
        float aside = cross(line->direction, offset);
        leftmost = max_float(aside + radius, leftmost);
        rightmost = min_float(aside - radius, rightmost);
        // A face that the ray does not approach gives a huge distance, of the sign of the ray's height above it.
        vec2 normal = shape->vertices[i].normal;
        float distance = (dot(normal, offset) + radius) / min_float(dot(normal, line->direction), -FLT_MIN);
        face = distance > latest ? i : face;
        latest = max_float(distance, latest);
    }
    *entry = (plane_entry){latest, face};
    return min_float(leftmost, -rightmost) >= -slack_of(line, shape) && latest <= line->length;
}

// The planes enclose the shape and leave only a tip over each rounded corner, in which a ray meets that corner's circle
// or nothing.
FORCE_INLINE bool enter_surface(const ray *line, const convex *shape, plane_entry entry, clearance *hit) {
    bool outside = entry.distance > 0;
    if (!outside) entry = (plane_entry){0, convex_face_under(shape, line->origin)};
    *hit = (clearance){shape->vertices[entry.face].normal, entry.distance};
    bool approaches = dot(hit->normal, line->direction) < 0;
    if (outside && !approaches) return false;

    float overhang = face_overhang(shape, entry.face, add_scaled(line->origin, line->direction, entry.distance));
    if (overhang == 0) return approaches;
    uint32_t corner = overhang > 0 ? convex_next(shape, entry.face) : entry.face;
    vec2 point = shape->vertices[corner].point;
    if (!outside || convex_radius(shape, corner) > 0)
        return ray_enters_circle(line, point, convex_radius(shape, corner), hit);

    // At a sharp corner the overhang is rounding error, which a ray that skims the face can make as long as it likes.
    vec2 offset = sub(point, line->origin);
    if (fabsf(cross(line->direction, offset)) <= 2 * slack_of(line, shape))
        hit->distance = dot(line->direction, offset);
    return hit->distance >= 0 && hit->distance <= line->length;
}

bool crm_ray_enters_convex(const ray *line, const convex *shape, clearance *hit) {
    plane_entry entry;
    return enter_planes(line, shape, &entry) && enter_surface(line, shape, entry, hit);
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
    return arc_nearly_spans(curve, outer ? hit->normal : negate(hit->normal), SEAM_SLACK);
}

static bool ray_enters_arc(ray line, const piece *shape, clearance *hit) {
    arc curve = arc_of(shape);
    bool found = false;
    for (uint32_t part = 0; part < (arc_is_ring(&curve) ? 2U : 4U); part++) {
        clearance candidate;
        if (part < 2 ? ray_meets_curve(&line, &curve, part == 0, &candidate)
                     : ray_enters_circle(&line, arc_end(&curve, part - 2), curve.rounding, &candidate)) {
            *hit = candidate;
            line.length = candidate.distance;
            found = true;
        }
    }
    return found;
}

static bool ray_enters_plane(const ray *line, const piece *plane, clearance *hit) {
    const piece_vertex *edge = plane->vertices;
    float descent = -dot(edge->normal, line->direction);
    if (descent <= 0) return false;
    *hit = (clearance){edge->normal, (dot(edge->normal, sub(line->origin, edge->point)) - plane->radius) / descent};
    return hit->distance <= line->length;
}

static bool starts_inside(const placed_piece *target, vec2 origin, cast_hit *hit) {
    closest_points start = crm_point_distance(target, origin);
    if (start.distance >= 0) return false;
    *hit = (cast_hit){origin, start.normal, 0, true};
    return true;
}

// Doubles hold the square of any delta, so a miss needs no root or division.
static bool cast_at_circle(const placed_piece *target, vec2 origin, vec2 delta, float max_fraction, cast_hit *hit) {
    vec2 offset = sub(origin, target->at.position);
    float radius = target->piece.radius;
    if (length_squared(offset) < square(radius) && starts_inside(target, origin, hit)) return true;
    dvec2 from = widen(offset);
    dvec2 way = widen(delta);
    double squared = way.x * way.x + way.y * way.y;
    double toward = -(from.x * way.x + from.y * way.y);
    double aside = way.x * from.y - way.y * from.x;
    double discriminant = (double)radius * (double)radius * squared - aside * aside;
    if (discriminant < 0 || toward <= 0) return false;
    double root = sqrt(discriminant);
    double fraction = toward > root ? (toward - root) / squared : 0;
    if (fraction > (double)max_fraction) return false;
    vec2 outward = narrow((dvec2){from.x + way.x * fraction, from.y + way.y * fraction});
    vec2 normal = normalize_or(outward, normalize_or(offset, (vec2){0, 1}));
    *hit = (cast_hit){add(target->at.position, outward), normal, (float)fraction, false};
    return true;
}

bool crm_cast_ray(const placed_piece *target, vec2 origin, vec2 delta, float max_fraction, cast_hit *hit) {
    const piece *shape = &target->piece;
    if (shape->kind == PIECE_CIRCLE) return cast_at_circle(target, origin, delta, max_fraction, hit);
    travel way = travel_of(delta, max_fraction);
    if (way.length == 0) return starts_inside(target, origin, hit);
    ray line = {to_local(target->at, origin), unrotate(target->at.rotation, way.direction), way.length};
    clearance found = {0};
    if (shape->kind <= PIECE_TAPER) {
        piece_vertex room[2];
        convex hull = convex_of(shape, room);
        plane_entry entry;
        if (!enter_planes(&line, &hull, &entry)) return false;
        if (entry.distance <= 0 && starts_inside(target, origin, hit)) return true;
        if (!enter_surface(&line, &hull, entry, &found)) return false;
    } else if (starts_inside(target, origin, hit)) {
        return true;
    } else if (!(shape->kind == PIECE_ARC ? ray_enters_arc(line, shape, &found)
                                          : ray_enters_plane(&line, shape, &found))) {
        return false;
    }
    *hit = (cast_hit){add_scaled(origin, way.direction, found.distance), rotate(target->at.rotation, found.normal),
                      fraction_of(&way, found.distance, max_fraction), false};
    return true;
}
