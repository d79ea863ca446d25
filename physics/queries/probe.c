#include "physics/queries/probe.h"

// A huge piece is tried through ever wider windows, so that the rounding is in proportion to the answer.
#define FIRST_WINDOW 4.0F // length units
#define WINDOW_GROWTH 16.0F
// Nothing in a world is farther than this from anything else.
#define WIDEST_WINDOW (8 * MOST_LENGTH)

// A part and a probe in one frame. It points into itself, so it must not be copied.
typedef struct probe_meeting {
    dvec2 about;
    placed_piece target, tester;
    piece_window window;
} probe_meeting;

static bool needs_window(const carom_world *world, const probe *tester, const part *target) {
    return (target->flags & PART_HUGE) || extent_of(tester->bounds) > 0.5F * HUGE_EXTENT * world->scale.unit;
}

static void meet_whole(const carom_world *world, const probe *tester, const part *target, probe_meeting *meeting) {
    body_pose pose = pose_of(world, target->body);
    meeting->about = tester->origin;
    meeting->tester = (placed_piece){tester->piece, {{0, 0}, tester->rotation}};
    meeting->target = place_piece(world, target, &pose, tester->origin);
}

// Cuts the larger of the two down to what lies within `reach` of the smaller. False when nothing does.
static bool meet_in_window(const carom_world *world, const probe *tester, const part *target, float reach,
                           probe_meeting *meeting) {
    body_pose pose = pose_of(world, target->body);
    probe other = {piece_of(world, target), pose_point(&pose, target->center), pose.rotation, {{0, 0}, {0, 0}}};
    bool cut_target = target->kind == PIECE_PLANE || tester->piece.kind == PIECE_NONE;
    if (!cut_target) {
        other = part_probe(world, target, &pose);
        cut_target = extent_of(other.bounds) > extent_of(tester->bounds);
    }
    const probe *small = cut_target ? tester : &other;
    const probe *large = cut_target ? &other : tester;
    meeting->about = small->origin;
    *(cut_target ? &meeting->tester : &meeting->target) = (placed_piece){small->piece, {{0, 0}, small->rotation}};
    dvec2 offset = {large->origin.x - small->origin.x, large->origin.y - small->origin.y};
    // Twice the reach, so that a cut edge is never mistaken for a real one.
    const float half_width = extent_of(small->bounds) + 2 * reach;
    if (!crm_piece_window(&large->piece, offset, large->rotation, half_width, &meeting->window)) return false;
    *(cut_target ? &meeting->target : &meeting->tester) = meeting->window.placed;
    return true;
}

static probe_result measure(const probe_meeting *meeting) {
    closest_points closest = meeting->tester.piece.kind == PIECE_NONE
                                 ? crm_point_distance(&meeting->target, meeting->tester.at.position)
                                 : crm_distance(&meeting->target, &meeting->tester);
    return (probe_result){displace(meeting->about, closest.on_a), closest.normal, closest.distance, 0,
                          closest.distance < 0};
}

bool crm_probe_distance(const carom_world *world, const probe *tester, const part *target, float reach,
                        probe_result *result) {
    probe_meeting meeting;
    if (!needs_window(world, tester, target)) {
        meet_whole(world, tester, target, &meeting);
        *result = measure(&meeting);
        return result->distance <= reach;
    }
    float window = FIRST_WINDOW * world->scale.unit;
    while (true) {
        bool widest = window >= WIDEST_WINDOW;
        bool met = meet_in_window(world, tester, target, window, &meeting);
        if (met) *result = measure(&meeting);
        if (met && (widest || fabsf(result->distance) <= window)) return result->distance <= reach;
        if (widest || (window >= reach && !(met && result->overlapped))) return false;
        window *= WINDOW_GROWTH;
    }
}

bool crm_probe_reaches(const carom_world *world, const probe *tester, const part *target, float reach) {
    if (tester->piece.kind == PIECE_NONE || needs_window(world, tester, target))
        return crm_probe_distance(world, tester, target, reach, &(probe_result){.distance = 0});
    probe_meeting meeting;
    meet_whole(world, tester, target, &meeting);
    return crm_lie_within(&meeting.target, &meeting.tester, reach, world->scale.touch);
}

bool crm_cast_beside_crack(const placed_piece *placed, float crack, vec2 delta, float max_fraction, cast_hit *hit) {
    const float longest = max_float(fabsf(delta.x), fabsf(delta.y)); // its square might not fit a float
    const vec2 aside = scale(turn_left(delta), 1 / max_float(longest, FLT_MIN));
    return crm_cast_ray(placed, scale(aside, copysignf(crack, dot(aside, placed->at.position))), delta, max_fraction,
                        hit);
}

static bool cast_in(const carom_world *world, const part *target, const probe_meeting *meeting, vec2 delta,
                    float max_fraction, probe_result *result) {
    cast_hit hit;
    bool found =
        meeting->tester.piece.kind == PIECE_NONE
            ? cast_ray_at(world, target, &meeting->target, meeting->about, delta, max_fraction, &hit)
            : crm_cast_piece(&meeting->target, &meeting->tester, delta, max_fraction, world->scale.touch, &hit);
    if (found) *result = cast_result(&hit, meeting->about);
    return found;
}

bool crm_probe_cast(const carom_world *world, const probe *tester, vec2 delta, float max_fraction, const part *target,
                    probe_result *result) {
    probe_meeting meeting;
    if (!needs_window(world, tester, target)) {
        meet_whole(world, tester, target, &meeting);
        return cast_in(world, target, &meeting, delta, max_fraction, result);
    }
    float span = fabsf(delta.x) + fabsf(delta.y); // its square might not fit a float
    float window = FIRST_WINDOW * world->scale.unit;
    while (true) {
        bool whole = span * max_fraction <= window;
        if (meet_in_window(world, tester, target, window, &meeting) &&
            cast_in(world, target, &meeting, delta, whole ? max_fraction : window / span, result))
            return true;
        if (whole || window >= WIDEST_WINDOW) return false;
        window *= WINDOW_GROWTH;
    }
}

FORCE_INLINE box_cast cast_of(const carom_world *world, const probe *tester, vec2 delta, float max_fraction) {
    if (tester->piece.kind == PIECE_NONE) return (box_cast){narrow(tester->origin), delta, {0, 0}, max_fraction};
    const aabb box = probe_box(tester, world->scale.touch);
    const vec2 middle = lerp(box.min, box.max, 0.5F);
    const vec2 half_extent = {max_float(box.max.x - middle.x, middle.x - box.min.x),
                              max_float(box.max.y - middle.y, middle.y - box.min.y)};
    return (box_cast){middle, delta, half_extent, max_fraction};
}

FORCE_INLINE void cast_through_movers(const world_state *state, box_cast *cast, cast_visitor *visit, void *context) {
    crm_hash_cast(&state->sleeper_hash, cast, visit, context);
    crm_grid_cast(&state->grid, cast, visit, context);
}

void crm_cast_through_parts(const carom_world *world, const probe *tester, vec2 delta, float max_fraction,
                            cast_visitor *visit, void *context) {
    box_cast cast = cast_of(world, tester, delta, max_fraction);
    crm_hash_cast(&world->state.static_hash, &cast, visit, context);
    cast_through_movers(&world->state, &cast, visit, context);
}

void crm_cast_through_movers(const carom_world *world, const probe *tester, vec2 delta, float max_fraction,
                             cast_visitor *visit, void *context) {
    box_cast cast = cast_of(world, tester, delta, max_fraction);
    cast_through_movers(&world->state, &cast, visit, context);
}

bool crm_cut_probes(api_call *call, const carom_geometry *geometry, heap *memory, piece_list *list) {
    if (!call->status && (geometry->kind == CAROM_TILE_MAP || geometry->kind == CAROM_HALF_PLANE))
        crm_fail(call, CAROM_ERROR_GEOMETRY, "geometry is a tile map or a half-plane, which only a shape can be");
    return crm_cut_geometry(call, geometry, memory, list);
}
