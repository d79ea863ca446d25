#include "physics/impacts/askew.h"

#include "physics/impacts/whereabouts.h"
#include "physics/islands/islands.h"
#include "physics/pairs/pairs.h"
#include "physics/seams/seams.h"

// In touching distances: the most that one end of a side hangs back, in a body that rests on soft contacts.
#define ASKEW 10.0F

// The separations at the two ends of a side.
typedef struct side_ends {
    float nearer, farther;
} side_ends;

// A seam cuts a side in two, and each manifold has only its own share. Judged by that, a body would pivot on the seam.
static side_ends ends_of_whole_side(const placed_piece *own, vec2 up, manifold_point known) {
    const vec2 local_up = unrotate(own->at.rotation, up);
    side_ends ends = {FLT_MAX, FLT_MAX};
    for (uint32_t i = 0; i < own->piece.count; i++) {
        const float height = dot(own->piece.vertices[i].point, local_up);
        ends.farther = min_float(ends.farther, max_float(ends.nearer, height));
        ends.nearer = min_float(ends.nearer, height);
    }
    const float origin = dot(sub(own->at.position, known.point), up) + known.separation / 2 - own->piece.radius;
    return (side_ends){origin + ends.nearer, origin + ends.farther};
}

static side_ends ends_of_side(const carom_world *world, const part_pair *pair, const body_pose *const poses[2],
                              dvec2 about, const manifold *found) {
    const bool is_b = row_is_dynamic(world, pair->row_b);
    const part *own = part_at(world, is_b ? pair->b : pair->a), *level = part_at(world, is_b ? pair->a : pair->b);
    if (!is_polygon((piece_kind)own->kind) || !(level->flags & PART_ABUTS) || joins_dynamic_bodies(world, pair))
        return (side_ends){found->gap, found->points[!nearest_of(found)].separation};
    const placed_piece placed = place_piece(world, own, poses[is_b], about);
    const side_ends whole = ends_of_whole_side(&placed, is_b ? found->normal : negate(found->normal), found->points[0]);
    return (side_ends){min_float(whole.nearer, found->gap), whole.farther};
}

// A side that is on the level already may be rocking, and one that bounces freely must do as in a lone bounce.
void crm_square_up(const step *now, const part_pair *pair, const body_pose *const poses[2], dvec2 about,
                   manifold *found) {
    if (found->count != 2) return;
    const float touch = now->world->scale.touch;
    const uint32_t flags = flags_of_row(now, pair->row_a) | flags_of_row(now, pair->row_b);
    const bool is_grounded = (pair->flags & PAIR_SOLID) && !joins_dynamic_bodies(now->world, pair);
    const bool bounces_freely = (pair->flags & PAIR_BOUNCY) && !(flags & MOVER_CONSTRAINED) &&
                                !began_asleep(now, pair->row_a) && !began_asleep(now, pair->row_b);
    if (is_grounded || bounces_freely) return;
    const side_ends ends = ends_of_side(now->world, pair, poses, about, found);
    if (ends.nearer > touch || ends.farther > ASKEW * touch) return;
    found->gap = min_float(found->gap, touch);
    for (uint32_t i = 0; i < 2; i++) found->points[i].separation = min_float(found->points[i].separation, touch);
}
