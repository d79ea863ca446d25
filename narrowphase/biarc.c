// Fits a stretch of a Bezier curve with a biarc: two arcs that match its ends and their tangents, and share a tangent
// between them. A stretch that strays too far from its biarc is halved.
#include "base/float_mode.h"
#include "narrowphase/ring.h"
#include <carom/outline.h>

enum { FINEST_STRETCHES = 256, SAMPLES = 24 };

// In radians. An arc that turns less has so distant a centre that floats would place it worse than its chord.
#define LEAST_SWEEP 1e-3F
// The share of the tolerance that samples may use; the rest is for what lies between them.
#define SAMPLED_SHARE 0.9
// In the curve's parameter: how far along to look for a direction where the curve stands still.
#define NUDGE 1e-6

// An arc or, with no curvature, a straight line.
typedef struct bend {
    dvec2 from, to;
    dvec2 normal;     // at `from`, to the left
    double curvature; // positive to the left
    float sweep;
} bend;

typedef struct biarc {
    bend halves[2];
    dvec2 joint_tangent;
} biarc;

typedef struct curve {
    dvec2 control[4];
    float thickness;
} curve;

static dvec2 unit(dvec2 a) {
    double size = dvec_length(a);
    return size > 0 ? dvec_scale(a, 1 / size) : a;
}

// De Casteljau's construction. `heading` is along the tangent.
static dvec2 point_at(const curve *path, double t, dvec2 *heading) {
    dvec2 middle = dvec_lerp(path->control[1], path->control[2], t);
    dvec2 a = dvec_lerp(dvec_lerp(path->control[0], path->control[1], t), middle, t);
    dvec2 b = dvec_lerp(middle, dvec_lerp(path->control[2], path->control[3], t), t);
    *heading = dvec_sub(b, a);
    return dvec_lerp(a, b, t);
}

static dvec2 end_of_stretch(const curve *path, double t, double inward, dvec2 *tangent) {
    dvec2 point = point_at(path, t, tangent);
    if (tangent->x == 0 && tangent->y == 0) point_at(path, t + inward * NUDGE, tangent);
    *tangent = unit(*tangent);
    return point;
}

static bend straight_bend(dvec2 from, dvec2 to) {
    dvec2 along = unit(dvec_sub(to, from));
    return (bend){from, to, {-along.y, along.x}, 0, 0};
}

static bend bend_to(const curve *path, dvec2 from, dvec2 tangent, dvec2 to) {
    dvec2 chord = dvec_sub(to, from);
    float sweep = 2 * crm_atan2((float)dvec_cross(tangent, chord), (float)dvec_dot(tangent, chord));
    if (fabsf(sweep) < LEAST_SWEEP || fabsf(sweep) > PI) return straight_bend(from, to);
    double curvature = 2 * dvec_cross(tangent, chord) / dvec_dot(chord, chord);
    // A turn tighter than the thickness has no inside, and is no arc.
    if (fabs(curvature) * (double)path->thickness >= 2) return straight_bend(from, to);
    return (bend){from, to, {-tangent.y, tangent.x}, curvature, sweep};
}

// Of all the biarcs, the one whose four tangent legs are equal.
static biarc fit_stretch(const curve *path, double begin, double end) {
    dvec2 leaving, arriving;
    dvec2 from = end_of_stretch(path, begin, 1, &leaving), to = end_of_stretch(path, end, -1, &arriving);
    dvec2 chord = dvec_sub(to, from), change = dvec_sub(leaving, arriving);
    double ahead = dvec_dot(chord, leaving) + dvec_dot(chord, arriving);
    double divisor = ahead + sqrt(ahead * ahead + dvec_dot(change, change) * dvec_dot(chord, chord));
    double leg = ahead > 0 ? dvec_dot(chord, chord) / divisor : 0;
    dvec2 near = dvec_add_scaled(from, leaving, leg), far = dvec_add_scaled(to, arriving, -leg);
    dvec2 joint = dvec_lerp(near, far, 0.5), tangent = unit(dvec_sub(far, near));
    return (biarc){{bend_to(path, from, leaving, joint), bend_to(path, joint, tangent, to)}, tangent};
}

static double distance_to_bend(const bend *arc, dvec2 point) {
    dvec2 offset = dvec_sub(point, arc->from), chord = dvec_sub(arc->to, arc->from);
    if (dvec_dot(offset, chord) <= 0) return dvec_length(offset);
    if (dvec_dot(offset, chord) >= dvec_dot(chord, chord)) return dvec_length(dvec_sub(offset, chord));
    // The distance to a circle, in a form that holds as the curvature goes to zero.
    return fabs(arc->curvature * dvec_dot(offset, offset) - 2 * dvec_dot(offset, arc->normal)) /
           (1 + dvec_length(dvec_add_scaled(arc->normal, offset, -arc->curvature)));
}

static bool follows(const curve *path, const biarc *fit, double begin, double end, float tolerance) {
    for (int32_t i = 1; i < SAMPLES; i++) {
        dvec2 heading;
        dvec2 point = point_at(path, begin + (end - begin) * i / SAMPLES, &heading);
        bool second = dvec_dot(dvec_sub(point, fit->halves[1].from), fit->joint_tangent) > 0;
        if (distance_to_bend(&fit->halves[second], point) > SAMPLED_SHARE * (double)tolerance) return false;
    }
    return true;
}

static carom_geometry geometry_of(const bend *arc, float thickness) {
    if (arc->curvature == 0) return carom_capsule(narrow(arc->from), narrow(arc->to), thickness / 2);
    vec2 center = narrow(dvec_add_scaled(arc->from, arc->normal, 1 / arc->curvature));
    vec2 spoke = difference(arc->from, widen(center));
    return carom_arc(center, length(spoke), crm_atan2(spoke.y, spoke.x), arc->sweep, thickness);
}

// Returns the new total.
static int32_t write_biarc(biarc fit, float thickness, carom_geometry *geometries, int32_t capacity, int32_t total) {
    bend *halves = fit.halves;
    bool is_one_line = halves[0].curvature == 0 && halves[1].curvature == 0 &&
                       dvec_length(dvec_sub(halves[0].normal, halves[1].normal)) < (double)LEAST_SWEEP / 2;
    if (is_one_line) halves[0].to = halves[1].from = halves[1].to;
    for (int32_t i = 0; i < 2; i++) {
        if (same_vec2(narrow(halves[i].from), narrow(halves[i].to))) continue;
        if (total < capacity) geometries[total] = geometry_of(&halves[i], thickness);
        total++;
    }
    return total;
}

int32_t carom_fit_bezier(const carom_vec2 control[4], float thickness, float tolerance, carom_geometry *geometries,
                         int32_t capacity) {
    IN_DEFAULT_MODE(int32_t, carom_fit_bezier, control, thickness, tolerance, geometries, capacity);
    if (!crm_points_are_usable(control, 4) || !(thickness >= 0 && thickness <= MOST_COORDINATE) ||
        !(tolerance > 0 && tolerance <= FLT_MAX) || capacity < 0 || (capacity && !geometries))
        return 0;
    const curve path = {{widen(control[0]), widen(control[1]), widen(control[2]), widen(control[3])}, thickness};
    int32_t total = 0;
    for (uint32_t done = 0, span = FINEST_STRETCHES; done < FINEST_STRETCHES;) {
        double begin = (double)done / FINEST_STRETCHES, end = (double)(done + span) / FINEST_STRETCHES;
        biarc fit = fit_stretch(&path, begin, end);
        if (span > 1 && !follows(&path, &fit, begin, end, tolerance)) {
            span /= 2;
            continue;
        }
        total = write_biarc(fit, thickness, geometries, capacity, total);
        done += span;
        span = FINEST_STRETCHES - done;
    }
    return total;
}
