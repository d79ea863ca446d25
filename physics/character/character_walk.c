#include "physics/character/character_walk.h"

#include "physics/character/character_ledges.h"

enum {
    MOST_SLIDES = 8,    // surfaces met in one flight or push
    MOST_STRIDES = 32,  // changes of slope and steps in one walk
    MOST_INTRUDERS = 6, // pushes to get free
    HALVINGS = 6,       // of a walk, to find where a curve becomes too steep
};

// Multiples of an intruder's depth: a push that frees less has met a wall head on, and none slides farther.
#define LEAST_GAIN 1e-3F
#define FARTHEST_SLIDE 2.0F

// Length units a second.
#define EASING_SPEED 3.0F

static bool is_walkable(const walker *self, vec2 normal) { return dot(normal, self->up) >= self->least_rise; }
static vec2 along_surface(vec2 motion, vec2 normal) { return add_scaled(motion, normal, -dot(motion, normal)); }

// Goes as far as it can, and leaves in `motion` what it could not do. True if something stopped it.
static bool advance(walker *self, vec2 *motion, obstacle *found) {
    float distance = length(*motion);
    vec2 direction = normalize_or(*motion, (vec2){0, 0});
    if (same_vec2(direction, (vec2){0, 0})) return false;
    bool stopped = crm_sense_ahead(&self->senses, self->position, direction, distance, found);
    vec2 done = stopped ? scale(direction, max_float(found->distance, 0)) : *motion;
    self->position = displace(self->position, done);
    *motion = sub(*motion, done);
    return stopped;
}

static void stand_on(walker *self, const obstacle *found, vec2 face) {
    self->grounded = true;
    self->ground = *found;
    self->ground_face = face;
}

// A foot meets a step at a steep angle if the foot or the step is round, or the step leans back. Gives the normal that
// the step counts as having.
static bool is_on_a_step(const walker *self, const obstacle *steep, vec2 *face) {
    if (crm_sense_ledge(&self->senses, steep, self->up, face) && is_walkable(self, *face)) return true;
    *face = self->up;
    return crm_sense_riser(&self->senses, steep, self->up, self->least_rise);
}

// Comes down onto ground within `reach`, if there is any. With `on_corners` that may be the edge of a step.
static bool settle(walker *self, float reach, bool on_corners) {
    self->grounded = false;
    obstacle found;
    if (!crm_sense_ahead(&self->senses, self->position, negate(self->up), reach, &found)) return false;
    vec2 face = found.normal;
    if (!is_walkable(self, face) && !(on_corners && is_on_a_step(self, &found, &face))) return false;
    self->position = displace(self->position, scale(self->up, -max_float(found.distance, 0)));
    stand_on(self, &found, face);
    return true;
}

static void note_barrier(walker *self, const obstacle *found) {
    if (is_walkable(self, negate(found->normal))) {
        self->on_ceiling = true;
    } else {
        self->on_wall = true;
        self->wall = *found;
    }
}

// Up, across and down again. `distance` is signed, and shrinks by what is covered.
static bool step_up(walker *self, float *distance) {
    float height = self->settings->step_height;
    float reach = FOOT_REACH * self->senses.skin;
    if (height == 0) return false;
    walker trial = *self;
    obstacle found;
    vec2 rise = scale(self->up, height + self->senses.skin);
    advance(&trial, &rise, &found);
    float risen = dot(difference(trial.position, self->position), self->up);
    // No farther than its own width at once, so as not to step over what it should step onto.
    float stride = clamp_float(fabsf(*distance), reach, max_float(extent_of(self->senses.shell.bounds), reach));
    vec2 across = scale(turn_right(self->up), *distance > 0 ? stride : -stride);
    advance(&trial, &across, &found);
    float covered = stride - length(across);
    if (covered < 0.5F * reach || !settle(&trial, risen + reach, true)) return false;
    if (dot(difference(trial.ground.point, self->ground.point), self->up) > height + self->senses.skin) return false;
    *self = trial;
    *distance = *distance > 0 ? max_float(*distance - covered, 0) : min_float(*distance + covered, 0);
    return true;
}

// What carries or pushes a character along the ground takes it up the steps that it could walk up.
static bool is_shoved_up(walker *self, const obstacle *met, vec2 *motion) {
    const vec2 right = turn_right(self->up);
    const dvec2 start = self->position;
    float distance = dot(*motion, right);
    if (self->senses.underfoot == NO_INDEX || is_walkable(self, met->normal) ||
        distance * dot(met->normal, right) >= 0 || !step_up(self, &distance))
        return false;
    self->grounded = false; // its own motion decides that
    const float rise = dot(sub(*motion, difference(self->position, start)), self->up);
    *motion = add_scaled(scale(right, distance), self->up, max_float(rise, 0));
    return true;
}

void crm_shove_walker(walker *self, vec2 motion) {
    vec2 previous = {0, 0};
    obstacle found;
    for (uint32_t i = 0; i < MOST_SLIDES && advance(self, &motion, &found); i++) {
        if (is_shoved_up(self, &found, &motion)) continue;
        motion = along_surface(motion, found.normal);
        if (dot(motion, previous) < 0) return;
        previous = found.normal;
    }
}

// A push that meets a surface slides along it and falls short. In a wedge, going on that way still leads out.
static void push_clear(walker *self, const obstacle *intruder) {
    const dvec2 start = self->position;
    const vec2 normal = intruder->normal;
    const float depth = -intruder->distance;
    // Straight up from a slope, or it would creep down.
    crm_shove_walker(self,
                     is_walkable(self, normal) ? scale(self->up, depth / dot(normal, self->up)) : scale(normal, depth));
    const vec2 slid = difference(self->position, start);
    const float gained = dot(slid, normal);
    if (!(gained > LEAST_GAIN * depth && gained < depth - self->senses.world->scale.touch)) return;
    crm_shove_walker(self, scale(slid, min_float(depth / gained, FARTHEST_SLIDE * depth / length(slid)) - 1));
}

void crm_keep_walker_ahead(walker *self, last_move last) {
    overtaker found;
    if (!crm_sense_overtaker(&self->senses, last, self->position, &found)) return;
    obstacle contact = found.contact;
    const dvec2 clear = displace(self->position, add_scaled(found.earlier_push, contact.normal, -contact.distance));
    self->senses.carrier = part_at(self->senses.world, contact.part)->body;
    crm_shove_walker(self, found.earlier_push);
    // A push falls short where the ground turns uphill on the way.
    for (uint32_t i = 0; i < MOST_INTRUDERS; i++) {
        contact.distance = dot(difference(self->position, clear), contact.normal);
        if (contact.distance > -self->senses.world->scale.touch) break;
        push_clear(self, &contact);
    }
    self->senses.carrier = NO_INDEX;
    self->squeezed = dot(difference(self->position, clear), contact.normal) < -self->senses.skin;
}

// A dynamic body may have come deep into it from the side, and be underfoot only now. True if it is left in one.
static bool eases_out_of(walker *self, obstacle *intruder) {
    const carom_world *world = self->senses.world;
    const part *subject = part_at(world, intruder->part);
    if (!row_is_dynamic(world, subject->row)) return false;
    const float rising = max_float(dot(crm_part_velocity(world, subject, intruder->point), intruder->normal), 0);
    const float most = (rising + EASING_SPEED * world->scale.unit) * self->senses.dt;
    if (-intruder->distance <= most) return false;
    intruder->distance = -most;
    return true;
}

void crm_free_walker(walker *self) {
    obstacle found;
    float least_rise = self->least_rise;
    for (uint32_t i = 0; crm_sense_intruder(&self->senses, self->position, self->up, least_rise, &found); i++) {
        if (i == MOST_INTRUDERS) {
            self->squeezed = found.distance < -self->senses.skin;
            return;
        }
        if (eases_out_of(self, &found)) least_rise = INFINITY;
        push_clear(self, &found);
    }
}

// Along the ground, at the same speed whatever its slope. A positive distance is to the right of up.
static void walk(walker *self, float distance) {
    for (uint32_t i = 0; i < MOST_STRIDES; i++) {
        vec2 way = turn_right(self->ground.normal);
        vec2 motion = scale(way, distance);
        obstacle found;
        bool stopped = advance(self, &motion, &found);
        self->ground.point = displace(self->ground.point, sub(scale(way, distance), motion));
        if (!stopped) return;
        distance = dot(motion, way);
        if (is_walkable(self, found.normal)) {
            stand_on(self, &found, found.normal);
        } else if (!step_up(self, &distance)) {
            note_barrier(self, &found);
            return;
        }
    }
}

// Walks, and comes down on the ground if it can. True if it has instead climbed onto a slope that is too `steep`.
static bool climbs_too_far(walker *self, float distance, obstacle *steep) {
    const dvec2 start = self->position;
    const float reach = FOOT_REACH * self->senses.skin;
    walk(self, distance);
    return !settle(self, reach + self->settings->snap_distance, true) &&
           dot(difference(self->position, start), self->up) > 0 &&
           crm_sense_ahead(&self->senses, self->position, negate(self->up), reach, steep) &&
           dot(steep->normal, turn_right(self->up)) * distance < 0;
}

// A hollow curve becomes too steep without ever standing in the way. Were the character to walk on there, it would
// slide back and do so again.
static void walk_within_slope(walker *self, float distance) {
    const walker start = *self;
    obstacle steep;
    if (!climbs_too_far(self, distance, &steep)) return;
    walker farthest = start;
    float covered = 0;
    for (uint32_t i = 0; i < HALVINGS; i++) {
        distance /= 2;
        walker trial = start;
        obstacle ignored;
        if (climbs_too_far(&trial, covered + distance, &ignored)) continue;
        covered += distance;
        farthest = trial;
    }
    if (!farthest.grounded) return; // there is a gap before the slope
    *self = farthest;
    note_barrier(self, &steep);
}

// What is left of a motion in the air after it meets a surface. Pushing against a steep slope neither climbs it nor
// stops a slide down it.
static vec2 deflect(const walker *self, vec2 motion, vec2 normal) {
    vec2 slid = along_surface(motion, normal);
    float asked = dot(motion, self->up);
    vec2 vertical = scale(self->up, asked);
    if (is_walkable(self, normal) || dot(normal, self->up) <= 0 || dot(sub(motion, vertical), normal) >= 0) return slid;
    if (asked <= 0) return along_surface(vertical, normal);
    float rise = dot(slid, self->up);
    return rise > asked ? scale(slid, asked / rise) : slid;
}

// Returns the sideways distance that is left if it lands.
static float fly(walker *self, vec2 motion) {
    bool falling = dot(motion, self->up) <= 0;
    vec2 previous = {0, 0};
    obstacle found;
    for (uint32_t i = 0; i < MOST_SLIDES && advance(self, &motion, &found); i++) {
        if (falling && is_walkable(self, found.normal)) {
            stand_on(self, &found, found.normal);
            return dot(motion, turn_right(self->up));
        }
        if (!is_walkable(self, found.normal)) note_barrier(self, &found);
        motion = deflect(self, motion, found.normal);
        if (dot(motion, previous) < 0) {
            // Wedged between two steep slopes, it must be able to jump out.
            if (falling && cross(self->up, previous) * cross(self->up, found.normal) < 0)
                stand_on(self, &found, self->up);
            break;
        }
        previous = found.normal;
    }
    return 0;
}

void crm_move_walker(walker *self, vec2 motion, bool was_grounded) {
    float reach = FOOT_REACH * self->senses.skin;
    float snap = reach + self->settings->snap_distance;
    float fall = -dot(motion, self->up);
    float sideways = dot(motion, turn_right(self->up));
    if (fall < 0) {
        fly(self, motion);
        return;
    }
    if (!settle(self, was_grounded ? snap : reach, was_grounded)) {
        sideways = fly(self, motion);
        if (!self->grounded) settle(self, reach, false);
        fall = 0;
    }
    if (!self->grounded || sideways == 0) return;
    walk_within_slope(self, sideways);
    if (!self->grounded) fly(self, scale(self->up, -fall));
}
