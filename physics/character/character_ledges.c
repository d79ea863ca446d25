#include "physics/character/character_ledges.h"

static vec2 inward_at(const obstacle *steep, vec2 up) {
    return cross(up, steep->normal) > 0 ? turn_right(up) : turn_left(up);
}

// A short ray comes down just beyond the corner.
bool crm_sense_ledge(const character_senses *senses, const obstacle *corner, vec2 up, vec2 *normal) {
    const float height = LOOK_AHEAD * senses->skin;
    const dvec2 start = displace(corner->point, add_scaled(scale(inward_at(corner, up), senses->skin), up, height));
    obstacle top;
    if (!crm_sense_ray(senses, start, negate(up), 2 * height, &top)) return false;
    *normal = top.normal;
    return true;
}

// Goes along a ray, and stops a skin short of what it meets.
static dvec2 follow_ray(const character_senses *senses, dvec2 start, vec2 direction, float span) {
    obstacle found;
    if (crm_sense_ray(senses, start, direction, span, &found)) span = max_float(found.distance - senses->skin, 0);
    return displace(start, scale(direction, span));
}

// Rays run just above the tangent: down to a floor, and up to a step above that. The last comes down from a little
// farther in, and finds whether the surface is still rising steeply there.
bool crm_sense_riser(const character_senses *senses, const obstacle *steep, vec2 up, float least_rise) {
    const vec2 inward = inward_at(steep, up);
    const float sine = -dot(steep->normal, inward);
    const vec2 uphill = add_scaled(scale(up, sine), inward, dot(steep->normal, up));
    const dvec2 start = displace(steep->point, scale(up, senses->skin));
    const float span = (senses->step_height + senses->skin) / sine;
    obstacle found;
    if (!crm_sense_ray(senses, start, negate(uphill), span, &found) || dot(found.normal, up) < least_rise) return false;
    const dvec2 top = follow_ray(senses, start, uphill, span - found.distance);
    const dvec2 beyond = follow_ray(senses, top, inward, LOOK_AHEAD * senses->skin);
    return !crm_sense_ray(senses, beyond, negate(up), span, &found) || dot(found.normal, up) >= least_rise ||
           dot(found.normal, inward) > 0;
}
