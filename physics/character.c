// The character controller. A move carries the character with its ground, frees it from what has run into it, and then
// either walks it along the ground or flies it through the air.
#include "physics/character_senses.h"
#include <carom/character.h>
#include <string.h>

enum {
    MOST_SLIDES = 8,    // surfaces met in one flight or push
    MOST_STRIDES = 32,  // changes of slope and steps in one walk
    MOST_INTRUDERS = 6, // pushes to get free
};

// In radians. A steeper floor could not be told from a wall.
#define STEEPEST_SLOPE 1.5F
// A cosine, so that a slope of exactly `max_slope` is walkable in spite of rounding.
#define SLOPE_TOLERANCE 1e-4F
// In skins. Ground this near is underfoot, and a step or a drop goes at least this far.
#define FOOT_REACH 2.0F

// What one move tells the next, in carom_character::memory.
typedef struct character_memory {
    dvec2 position;     // where it left the character
    dvec2 anchor;       // the point that it stood on
    dvec2 local_anchor; // the same, in the frame of the ground's body
    double has_moved;
} character_memory;

typedef struct walker {
    character_senses senses;
    const carom_character *settings;
    dvec2 position;
    vec2 up;
    float least_rise; // the cosine of the steepest walkable slope
    bool grounded, on_wall, on_ceiling, squeezed;
    obstacle ground, wall;
    vec2 ground_face; // the ground's normal, or on a corner that of the ledge
} walker;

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

// Motion that is not the character's own.
static void shove(walker *self, vec2 motion) {
    vec2 previous = {0, 0};
    obstacle found;
    for (uint32_t i = 0; i < MOST_SLIDES && advance(self, &motion, &found); i++) {
        motion = along_surface(motion, found.normal);
        if (dot(motion, previous) < 0) return;
        previous = found.normal;
    }
}

static void get_free(walker *self) {
    obstacle found;
    for (uint32_t i = 0; crm_sense_intruder(&self->senses, self->position, self->up, self->least_rise, &found); i++) {
        if (i == MOST_INTRUDERS) {
            self->squeezed = found.distance < -self->senses.skin;
            return;
        }
        // Straight up from a slope, or it would creep down.
        vec2 way = is_walkable(self, found.normal) ? scale(self->up, 1 / dot(found.normal, self->up)) : found.normal;
        shove(self, scale(way, -found.distance));
    }
}

static void stand_on(walker *self, const obstacle *found, vec2 face) {
    self->grounded = true;
    self->ground = *found;
    self->ground_face = face;
}

// Comes down onto ground within `reach`, if there is any. A round foot meets the corner of a step at a steep angle, so
// with `on_corners` it is the top of the step that must be walkable.
static bool settle(walker *self, float reach, bool on_corners) {
    self->grounded = false;
    obstacle found;
    if (!crm_sense_ahead(&self->senses, self->position, negate(self->up), reach, &found)) return false;
    vec2 face = found.normal;
    if (!is_walkable(self, face) && !(on_corners && crm_sense_ledge(&self->senses, &found, self->up, &face)))
        return false;
    if (!is_walkable(self, face)) return false;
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

static void travel(walker *self, vec2 motion, bool was_grounded) {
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
    walk(self, sideways);
    if (!settle(self, snap, true)) fly(self, scale(self->up, -fall));
}

static vec2 conveyor_velocity(const carom_world *world, const part *subject, vec2 normal) {
    return scale(turn_right(normal), traits_at(world, subject->traits)->surface.conveyor_speed);
}

// A part of the shape that it stood on after its last move, or NULL if that is gone.
static const part *old_ground(const walker *self) {
    const carom_world *world = self->senses.world;
    uint32_t shape = handle_index(&world->state.shapes, HANDLE_SHAPE, self->settings->ground.shape.id);
    if (!self->settings->grounded || shape == NO_INDEX || !body_at(world, shape_at(world, shape)->body)->enabled)
        return NULL;
    return part_at(world, shape_at(world, shape)->first_part);
}

static void ride(walker *self, const part *ground, const character_memory *memory) {
    const carom_world *world = self->senses.world;
    body_pose pose = pose_of(world, ground->body);
    vec2 carried = difference(pose_point(&pose, narrow(memory->local_anchor)), memory->anchor);
    vec2 conveyed = scale(conveyor_velocity(world, ground, self->settings->ground.normal), self->senses.dt);
    if (!is_within(carried, MOST_LENGTH) || !is_within(conveyed, MOST_LENGTH)) return;
    self->senses.carrier = ground->body;
    shove(self, carried);
    self->senses.carrier = NO_INDEX;
    shove(self, conveyed);
}

static character_memory remember(const walker *self) {
    character_memory memory = {.position = self->position, .has_moved = 1};
    if (!self->grounded) return memory;
    body_pose pose = pose_of(self->senses.world, part_at(self->senses.world, self->ground.part)->body);
    vec2 local = add(pose.local_center, unrotate(pose.rotation, difference(self->ground.point, pose.center)));
    memory.local_anchor = widen(local);
    memory.anchor = pose_point(&pose, local); // rounded alike, so that still ground carries it nowhere
    return memory;
}

static carom_footing footing_on(const carom_world *world, const obstacle *found, vec2 normal) {
    const part *subject = part_at(world, found->part);
    vec2 velocity = add(crm_part_velocity(world, subject, found->point), conveyor_velocity(world, subject, normal));
    carom_side side = crm_side_of_part(world, found->part);
    return (carom_footing){.shape = side.shape,
                           .part = side.part,
                           .body = side.body,
                           .point = narrow(found->point),
                           .normal = normal,
                           .velocity = velocity,
                           .body_data = side.body_data,
                           .shape_data = side.shape_data,
                           .category = side.category};
}

// With the force that would bring the wall up to the character's speed in one step, if it has that much.
static void push_wall(carom_world *world, const walker *self, vec2 motion) {
    const part *subject = part_at(world, self->wall.part);
    if (!row_is_dynamic(world, subject->row)) return;
    float dt = self->senses.dt;
    vec2 way = negate(self->wall.normal);
    body_row inverse = world->state.inverse_masses.items[subject->row];
    float lever = cross(difference(self->wall.point, world->state.poses.items[subject->row].center), way);
    float yielding =
        inverse.linear.x * square(way.x) + inverse.linear.y * square(way.y) + inverse.angular * square(lever);
    float lag = dot(motion, way) / dt - dot(crm_part_velocity(world, subject, self->wall.point), way);
    if (lag <= 0 || yielding <= 0) return;
    float force = min_float(lag / (yielding * dt), self->settings->push_force);
    carom_body_apply_force_at(world, body_handle(world, subject->body), scale(way, force), narrow(self->wall.point));
}

static void send_body(carom_world *world, const carom_character *character, float dt) {
    dvec2 target = displace(character->position, scale(character->ground.velocity, dt));
    vec2 place = narrow(target);
    place = (vec2){clamp_float(place.x, -MOST_LENGTH, MOST_LENGTH), clamp_float(place.y, -MOST_LENGTH, MOST_LENGTH)};
    vec2 shift = difference(widen(place), carom_body_precise_position(world, character->body));
    // The character has moved already, so a body that cannot keep up is put there.
    if (length(shift) < MOST_SPEED * world->scale.unit * dt / 2)
        carom_body_move_to(world, character->body, (carom_pose){place, carom_body_angle(world, character->body)}, dt);
    else
        carom_body_set_position(world, character->body, place);
}

static void move_character(carom_world *world, walker *self, carom_character *character, vec2 motion) {
    character_memory memory;
    memcpy(&memory, character->memory, sizeof memory);
    bool teleported =
        memory.has_moved != 1 || memory.position.x != self->position.x || memory.position.y != self->position.y;
    if (teleported && character->body.id) carom_body_set_precise_position(world, character->body, self->position);
    const part *ground = teleported ? NULL : old_ground(self);
    if (ground) ride(self, ground, &memory);
    get_free(self);

    dvec2 start = self->position;
    self->senses.dropping = character->drop_through;
    if (ground && character->drop_through && part_is_one_way(world, ground)) {
        float reach = FOOT_REACH * self->senses.skin;
        motion = add_scaled(motion, self->up, -max_float(dot(motion, self->up) + reach, 0));
    }
    travel(self, motion, ground != NULL);

    memory = remember(self);
    memcpy(character->memory, &memory, sizeof memory);
    character->position = self->position;
    character->moved = difference(self->position, start);
    character->drop_through = false;
    character->grounded = self->grounded;
    character->on_wall = self->on_wall;
    character->on_ceiling = self->on_ceiling;
    character->squeezed = self->squeezed;
    character->ground = self->grounded ? footing_on(world, &self->ground, self->ground_face) : (carom_footing){0};
    character->wall = self->on_wall ? footing_on(world, &self->wall, self->wall.normal) : (carom_footing){0};

    if (self->on_wall && character->push_force > 0) push_wall(world, self, motion);
    if (self->grounded && character->weight > 0)
        carom_body_apply_force_at(world, character->ground.body, scale(self->up, -character->weight),
                                  character->ground.point);
    if (character->body.id) send_body(world, character, self->senses.dt);
}

static carom_character default_character(void) {
    return (carom_character){.size = sizeof(carom_character),
                             .geometry = carom_capsule((vec2){0, -0.5F}, (vec2){0, 0.5F}, 0.25F),
                             .up = {0, 1},
                             .max_slope = 0.8727F,
                             .step_height = 0.3F,
                             .snap_distance = 0.3F,
                             .mask = UINT64_MAX};
}

void carom_character_def_init(carom_character *def, size_t size) {
    carom_character defaults = default_character();
    crm_write_def(def, size, &defaults, sizeof defaults);
}

// Returns the index of its body, or NO_INDEX.
static uint32_t check_character(api_call *call, const carom_character *character) {
    crm_check_point(call, "position", character->position);
    crm_check_vector(call, "up", character->up);
    crm_check_positive(call, "the length of up", length(character->up));
    crm_check_between(call, "max_slope", character->max_slope, 0, STEEPEST_SLOPE);
    crm_check_between(call, "step_height", character->step_height, 0, MOST_LENGTH);
    crm_check_between(call, "snap_distance", character->snap_distance, 0, MOST_LENGTH);
    crm_check_not_negative(call, "push_force", character->push_force);
    crm_check_not_negative(call, "weight", character->weight);
    uint32_t body = character->body.id ? crm_check_body(call, "body", character->body) : NO_INDEX;
    if (body != NO_INDEX && body_at(call->world, body)->type != CAROM_KINEMATIC)
        crm_fail(call, CAROM_ERROR_ARGUMENT, "body is not kinematic");
    return body;
}

static walker make_walker(const carom_world *world, const carom_character *character, const piece_list *pieces,
                          uint32_t body, float dt) {
    float skin = CHARACTER_SKIN * world->scale.unit;
    piece shell = listed_piece(pieces, 0);
    shell.radius += 0.5F * skin;
    character_senses senses = {.world = world,
                               .shell = piece_probe(shell, character->position, NO_ROTATION),
                               .offset = pieces->pieces[0].center,
                               .skin = skin,
                               .dt = dt,
                               .filter = {character->mask, body, false, false},
                               .carrier = NO_INDEX};
    return (walker){.senses = senses,
                    .settings = character,
                    .position = character->position,
                    .up = normalize_or(character->up, (vec2){0, 1}),
                    .least_rise = crm_rotation(character->max_slope).c - SLOPE_TOLERANCE};
}

carom_status carom_character_move(carom_world *world, carom_character *character, carom_vec2 motion, float dt) {
    IN_DEFAULT_MODE(carom_status, carom_character_move, world, character, motion, dt);
    api_call call = CHANGE_CALL(world);
    carom_character own = default_character();
    crm_check_pointer(&call, "character", character);
    crm_read_def(&call, &own, sizeof own, character, "carom_character_defaults");
    uint32_t body = check_character(&call, &own);
    crm_check_point(&call, "motion", widen(motion));
    crm_check_point(&call, "position + motion", displace(own.position, motion));
    crm_check_positive(&call, "dt", dt);
    if (call.status) return call.status;
    crm_check_between(&call, "motion / dt", length(motion) / dt, 0, MOST_SPEED * world->scale.unit);
    piece_list pieces;
    if (crm_cut_probes(&call, &own.geometry, &world->memory, &pieces) &&
        (pieces.count != 1 || pieces.pieces[0].kind > PIECE_POLYGON))
        crm_fail(&call, CAROM_ERROR_GEOMETRY, "geometry is not a circle, a capsule, a box or a convex polygon");
    if (!call.status) {
        walker self = make_walker(world, &own, &pieces, body, dt);
        move_character(world, &self, &own, motion);
        own.size = character->size;
        memcpy(character, &own, own.size);
    }
    release_pieces(&pieces);
    return call.status;
}
