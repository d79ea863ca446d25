// A probe is a point or a piece in world space, to be tested against parts. The tests are precise however far out it
// is, and however huge either of the two.
#pragma once
#include "narrowphase/distance.h"
#include "physics/shapes/geometry.h"
#include "physics/shapes/parts.h"

typedef struct probe {
    piece piece; // PIECE_NONE for a point; never a plane
    dvec2 origin;
    rotation rotation;
    aabb bounds; // about `origin`
} probe;

// Length units. The game may have worked out a place near the origin from one this far off, and rounded it as coarsely.
#define USUAL_COORDINATE 128.0F

// How far a part may be from one that was meant to be flush with it at a point, since the game placed them in floats.
static inline float crack_near(const carom_world *world, const part *target, dvec2 point) {
    if (!(target->flags & PART_ABUTS)) return 0;
    const float size = (float)(fabs(point.x) + fabs(point.y)) + USUAL_COORDINATE * world->scale.unit;
    return min_float(FLT_EPSILON * size, world->scale.touch / 4);
}

// Casts a ray from (0, 0), moved sideways toward the piece by the width of a crack.
bool crm_cast_beside_crack(const placed_piece *placed, float crack, vec2 delta, float max_fraction, cast_hit *hit);

// A ray at a part that is placed about the ray's origin. One that runs down a crack between two parts hits them.
FORCE_INLINE bool cast_ray_at(const carom_world *world, const part *target, const placed_piece *placed, dvec2 origin,
                              vec2 delta, float max_fraction, cast_hit *hit) {
    return crm_cast_ray(placed, (vec2){0, 0}, delta, max_fraction, hit) ||
           ((target->flags & PART_ABUTS) &&
            crm_cast_beside_crack(placed, crack_near(world, target, displace(origin, placed->at.position)), delta,
                                  max_fraction, hit));
}

static inline probe point_probe(dvec2 point) { return (probe){.origin = point, .rotation = NO_ROTATION}; }

static inline probe piece_probe(piece shape, dvec2 origin, rotation turned) {
    return (probe){shape, origin, turned, crm_piece_bounds(&(placed_piece){shape, {{0, 0}, turned}})};
}

static inline probe listed_probe(const piece_list *list, uint32_t index) {
    return piece_probe(listed_piece(list, index), widen(list->pieces[index].center), NO_ROTATION);
}

static inline probe part_probe(const carom_world *world, const part *subject, const body_pose *pose) {
    return piece_probe(piece_of(world, subject), pose_point(pose, subject->center), pose->rotation);
}

// In world space, with all that lies within `reach` of it.
static inline aabb probe_box(const probe *tester, float reach) {
    return aabb_at(aabb_grow(tester->bounds, reach), tester->origin);
}

// The farthest that a box reaches from (0, 0).
static inline float extent_of(aabb box) {
    return length((vec2){max_float(-box.min.x, box.max.x), max_float(-box.min.y, box.max.y)});
}

// Where a probe meets a part, or comes nearest to it.
typedef struct probe_result {
    dvec2 point;    // on the part
    vec2 normal;    // out of the part
    float distance; // of crm_probe_distance
    float fraction; // of crm_probe_cast
    bool overlapped;
} probe_result;

static inline probe_result cast_result(const cast_hit *hit, dvec2 about) {
    return (probe_result){displace(about, hit->point), hit->normal, 0, hit->fraction, hit->overlapped};
}

// False when they are more than `reach` apart.
bool crm_probe_distance(const carom_world *world, const probe *tester, const part *target, float reach,
                        probe_result *result);
// The same without the result, for a reach that is not negative.
bool crm_probe_reaches(const carom_world *world, const probe *tester, const part *target, float reach);
// As crm_cast_ray or crm_cast_piece, within the world's `touch`.
bool crm_probe_cast(const carom_world *world, const probe *tester, vec2 delta, float max_fraction, const part *target,
                    probe_result *result);

// Visits the enabled parts whose boxes a moving probe crosses, as crm_hash_cast does.
void crm_cast_through_parts(const carom_world *world, const probe *tester, vec2 delta, float max_fraction,
                            cast_visitor *visit, void *context);
// The same without the static ones.
void crm_cast_through_movers(const carom_world *world, const probe *tester, vec2 delta, float max_fraction,
                             cast_visitor *visit, void *context);

// As crm_cut_geometry, but refuses tile maps and half-planes.
bool crm_cut_probes(api_call *call, const carom_geometry *geometry, heap *memory, piece_list *list);
