#include "tests/narrowphase/specimen.h"

static const double TURN = 6.283185307179586;

specimen circle_specimen(float radius) {
    return (specimen){.kind = PIECE_CIRCLE, .count = 1, .radii = {radius}, .at = {{0, 0}, NO_ROTATION}};
}

specimen polygon_specimen(const vec2 *corners, uint32_t count, float radius) {
    specimen shape = {.kind = PIECE_POLYGON, .count = count, .at = {{0, 0}, NO_ROTATION}};
    for (uint32_t i = 0; i < count; i++) {
        shape.corners[i] = shape.vertices[i].point = corners[i];
        shape.radii[i] = radius;
    }
    crm_polygon_normals(shape.vertices, count);
    return shape;
}

static specimen as_box(specimen shape) {
    shape.kind = PIECE_BOX;
    return shape;
}

specimen box_specimen(float half_width, float half_height, float radius) {
    const vec2 corners[] = {
        {-half_width, -half_height}, {half_width, -half_height}, {half_width, half_height}, {-half_width, half_height}};
    return as_box(polygon_specimen(corners, 4, radius));
}

specimen capsule_specimen(float half_length, float radius) {
    return as_box(polygon_specimen((const vec2[]){{-half_length, 0}, {half_length, 0}}, 2, radius));
}

specimen taper_specimen(vec2 a, float radius_a, vec2 b, float radius_b) {
    specimen shape = {
        .kind = PIECE_TAPER, .count = 2, .corners = {a, b}, .radii = {radius_a, radius_b}, .at = {{0, 0}, NO_ROTATION}};
    crm_taper_records(shape.vertices, a, radius_a, b, radius_b);
    return shape;
}

specimen arc_specimen(float radius, float start_angle, float sweep, float rounding) {
    specimen shape = {.kind = PIECE_ARC,
                      .count = 2,
                      .radii = {rounding},
                      .arc_radius = radius,
                      .start_angle = start_angle,
                      .sweep = sweep,
                      .at = {{0, 0}, NO_ROTATION}};
    crm_arc_records(shape.vertices, radius, start_angle, sweep);
    return shape;
}

rotation turned_by(double angle) { return (rotation){(float)cos(angle), (float)sin(angle)}; }

specimen moved_to(specimen shape, float x, float y, float angle) {
    shape.at = (transform){{x, y}, turned_by((double)angle)};
    return shape;
}

// Corners on an ellipse, unevenly spaced.
static specimen random_polygon(random_source *random, uint32_t count, float size, float radius) {
    vec2 corners[MOST_CORNERS];
    float height = size * random_between(random, 0.05F, 1);
    for (uint32_t i = 0; i < count; i++) {
        rotation toward = turned_by(TURN * ((double)i + (double)random_between(random, 0, 0.8F)) / count);
        corners[i] = (vec2){size * toward.c, height * toward.s};
    }
    return polygon_specimen(corners, count, radius);
}

// Askew in its own frame, and off its origin if it is a capsule. Now and then it is taken for a plain polygon.
static specimen random_box(random_source *random, specimen upright, float size) {
    transform within = {{0, 0}, turned_by((double)random_between(random, -PI, PI))};
    if (upright.count == 2) within.position = random_xy(random, 0.25F * size);
    for (uint32_t i = 0; i < upright.count; i++) {
        upright.corners[i] = to_parent(within, upright.corners[i]);
        upright.vertices[i] = (piece_vertex){upright.corners[i], rotate(within.rotation, upright.vertices[i].normal)};
    }
    if (random_below(random, 5) == 0) upright.kind = PIECE_POLYGON;
    return upright;
}

static specimen random_form(random_source *random, specimen_form form, float size) {
    float major = size * random_between(random, 0.3F, 1);
    float minor = size * random_between(random, 0.02F, 0.5F);
    float share = random_between(random, -0.95F, 0.95F);
    uint32_t pick = random_below(random, 6);
    switch (form) {
    case FORM_CIRCLE: return circle_specimen(minor);
    case FORM_SEGMENT: return random_box(random, capsule_specimen(major, 0), size);
    case FORM_CAPSULE: return random_box(random, capsule_specimen(major, minor), size);
    case FORM_BOX: return random_box(random, box_specimen(major, minor, pick == 0 ? minor : 0), size);
    case FORM_POLYGON: return random_polygon(random, 3 + pick, major, 0);
    case FORM_ROUNDED: return random_polygon(random, 3 + pick, major, minor);
    case FORM_MANY_SIDED: return random_polygon(random, 9 + 7 * pick, major, share > 0 ? minor : 0);
    case FORM_TAPER:
        return taper_specimen((vec2){-0.25F * major, minor}, minor + major * max_float(share, 0),
                              (vec2){0.75F * major, minor}, minor + major * max_float(-share, 0));
    default:
        return arc_specimen(2 * major, random_between(random, -7, 7), pick == 0 ? 2 * PI : PI * (1 + share),
                            pick & 1 ? 0 : 0.3F * minor);
    }
}

specimen random_specimen(random_source *random, specimen_form form, float size) {
    specimen shape = random_form(random, form, size);
    vec2 position = random_xy(random, size);
    return moved_to(shape, position.x, position.y, random_between(random, -PI, PI));
}

placed_piece placed(const specimen *shape) {
    bool circle = shape->kind == PIECE_CIRCLE;
    return (placed_piece){{circle ? NULL : shape->vertices, circle ? 0 : shape->count,
                           shape->kind == PIECE_TAPER ? 0 : shape->radii[0], shape->kind},
                          shape->at};
}

piece_pair pair_of(const specimen *a, const specimen *b, float margin, float tolerance) {
    return (piece_pair){placed(a), placed(b), margin, tolerance, 0, false};
}

static dvec2 in_frame(const specimen *shape, dvec2 local) {
    double c = (double)shape->at.rotation.c;
    double s = (double)shape->at.rotation.s;
    return displace((dvec2){c * local.x - s * local.y, s * local.x + c * local.y}, shape->at.position);
}

static dvec2 corner_at(const specimen *shape, uint32_t index) { return in_frame(shape, widen(shape->corners[index])); }

static dvec2 arc_point(const specimen *shape, double share) {
    double angle = (double)shape->start_angle + share * (double)shape->sweep;
    return in_frame(shape, (dvec2){(double)shape->arc_radius * cos(angle), (double)shape->arc_radius * sin(angle)});
}

static double span_between(dvec2 a, dvec2 b) { return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)); }

typedef struct probe {
    const specimen *a, *b;
    dvec2 point;
} probe;

typedef double objective(const probe *with, double share);

// Golden-section search.
static double refined(objective *function, const probe *with, double low, double high) {
    const double ratio = 0.3819660112501051;
    double best = low + ratio * (high - low);
    double least = function(with, best);
    for (int round = 0; round < 36; round++) {
        bool upper = high - best > best - low;
        double trial = best + ratio * ((upper ? high : low) - best);
        double value = function(with, trial);
        if (value < least) {
            *(upper ? &low : &high) = best;
            best = trial;
            least = value;
        } else {
            *(upper ? &high : &low) = trial;
        }
    }
    return least;
}

// The least value over [0, 1]: samples, with every dip between them refined.
static double least_of(objective *function, const probe *with, int samples) {
    double least = DBL_MAX;
    double before = DBL_MAX;
    double here = function(with, 0);
    for (int i = 0; i <= samples; i++) {
        double after = i < samples ? function(with, (i + 1.0) / samples) : DBL_MAX;
        if (here < before && here <= after) {
            double dip = refined(function, with, fmax((i - 1.0) / samples, 0), fmin((i + 1.0) / samples, 1));
            least = fmin(least, fmin(here, dip));
        }
        before = here;
        here = after;
    }
    return least;
}

// A taper is the union of the circles between its two.
static double taper_circle_distance(const probe *with, double share) {
    dvec2 a = corner_at(with->a, 0);
    dvec2 b = corner_at(with->a, 1);
    return span_between(with->point, (dvec2){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)}) -
           ((1 - share) * (double)with->a->radii[0] + share * (double)with->a->radii[1]);
}

static double arc_point_distance(const specimen *shape, dvec2 point) {
    dvec2 center = widen(shape->at.position);
    double heading = atan2((double)shape->at.rotation.s, (double)shape->at.rotation.c) + (double)shape->start_angle;
    double angle = fmod(atan2(point.y - center.y, point.x - center.x) - heading + 4 * TURN, TURN);
    if (angle <= (double)shape->sweep) return fabs(span_between(point, center) - (double)shape->arc_radius);
    return fmin(span_between(point, arc_point(shape, 0)), span_between(point, arc_point(shape, 1)));
}

double true_point_distance(const specimen *shape, dvec2 point) {
    if (shape->kind == PIECE_TAPER) return least_of(taper_circle_distance, &(probe){shape, NULL, point}, 1);
    if (shape->kind == PIECE_ARC) return arc_point_distance(shape, point) - (double)shape->radii[0];
    double nearest = DBL_MAX;
    bool inside = shape->count > 2;
    for (uint32_t i = 0; i < shape->count; i++) {
        dvec2 a = corner_at(shape, i);
        dvec2 b = corner_at(shape, (i + 1) % shape->count);
        dvec2 edge = {b.x - a.x, b.y - a.y};
        double share =
            ((point.x - a.x) * edge.x + (point.y - a.y) * edge.y) / (edge.x * edge.x + edge.y * edge.y + DBL_MIN);
        share = share < 0 ? 0 : share > 1 ? 1 : share;
        double span = span_between(point, (dvec2){a.x + share * edge.x, a.y + share * edge.y});
        nearest = span < nearest ? span : nearest;
        inside = inside && edge.x * (point.y - a.y) > edge.y * (point.x - a.x);
    }
    return (inside ? -nearest : nearest) - (double)shape->radii[0];
}

static double arc_depth(const probe *with, double share) {
    dvec2 point = arc_point(with->a, share);
    return -(point.x * with->point.x + point.y * with->point.y);
}

double true_extent(const specimen *shape, dvec2 direction) {
    if (shape->kind == PIECE_ARC) {
        return (double)shape->radii[0] - least_of(arc_depth, &(probe){shape, NULL, direction}, 16);
    }
    double extent = -DBL_MAX;
    for (uint32_t i = 0; i < shape->count; i++) {
        dvec2 corner = corner_at(shape, i);
        double reach = corner.x * direction.x + corner.y * direction.y + (double)shape->radii[i];
        extent = reach > extent ? reach : extent;
    }
    return extent;
}

double true_separation(const specimen *a, const specimen *b, dvec2 direction) {
    return -true_extent(b, (dvec2){-direction.x, -direction.y}) - true_extent(a, direction);
}

static double overlap_along(const probe *with, double share) {
    return -true_separation(with->a, with->b, (dvec2){cos(TURN * share), sin(TURN * share)});
}

static double distance_from_arc(const probe *with, double share) {
    return true_point_distance(with->b, arc_point(with->a, share)) - (double)with->a->radii[0];
}

// Samples alone can step over the narrow peak at a face's normal.
static double separation_at_faces(const specimen *a, const specimen *b) {
    double widest = -DBL_MAX;
    for (uint32_t i = 0; is_polygon(a->kind) && i < a->count; i++) {
        dvec2 from = corner_at(a, i);
        dvec2 to = corner_at(a, (i + 1) % a->count);
        double span = span_between(from, to);
        widest = fmax(widest, true_separation(a, b, (dvec2){(to.y - from.y) / span, (from.x - to.x) / span}));
    }
    return widest;
}

// Samples along the arc, and the corners, whose dips can be closer together than the samples are.
static double arc_distance(const specimen *curve, const specimen *other) {
    double least = least_of(distance_from_arc, &(probe){curve, other, {0, 0}}, 200);
    for (uint32_t i = 0; is_polygon(other->kind) && i < other->count; i++) {
        least = fmin(least, true_point_distance(curve, corner_at(other, i)) - (double)other->radii[i]);
    }
    return least;
}

double true_distance(const specimen *a, const specimen *b) {
    if (a->kind == PIECE_ARC) return arc_distance(a, b);
    if (b->kind == PIECE_ARC) return arc_distance(b, a);
    double at_faces = fmax(separation_at_faces(a, b), separation_at_faces(b, a));
    return fmax(-least_of(overlap_along, &(probe){a, b, {0, 0}}, 360), at_faces);
}
