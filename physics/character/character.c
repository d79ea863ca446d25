// The character controller. A move carries the character with its ground, frees it from what has run into it, and then
// either walks it along the ground or flies it through the air. Last, it pushes what it has met and sends its body
// after it.
#include "physics/bodies/bodies.h"
#include "physics/character/character_resistance.h"
#include "physics/character/character_walk.h"
#include "physics/joints/joints.h"

#include <string.h>

// In radians. A steeper floor could not be told from a wall.
#define STEEPEST_SLOPE 1.5F
// A cosine, so that a slope of exactly `max_slope` is walkable in spite of rounding.
#define SLOPE_TOLERANCE 1e-4F

// Radians a second.
#define SLIPPING_SPIN 10.0F

// The most by which a push grows to move what lies beyond the body that is pushed. That body gets it all if the rest
// gives way.
#define MOST_EFFORT 10.0F

// Length units. A body that is this near to its character stays still, so that it and what it touches may sleep.
#define ARRIVED 1e-6F

// What one move tells the next, in carom_character::memory.
typedef struct character_memory {
    dvec2 position; // where it left the character
    // Tagged by `trapdoor.id`, since a character that is falling through a trapdoor stands on nothing.
    union {
        dvec2 anchor;      // if that is 0: the point that it stood on
        vec2 local_normal; // otherwise: the trapdoor's, in the frame of its body
    };
    vec2 local_anchor;    // the point that it stood on or dropped through, in the frame of that body
    carom_body trapdoor;  // the body that it is falling through, or none
    double time;          // the world's
    uint32_t shift_count; // the world's
    uint32_t has_moved;
} character_memory;

_Static_assert(sizeof(character_memory) == sizeof((carom_character){0}.memory), "it is copied there");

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

static body_pose sensed_pose(const walker *self, const part *subject) {
    body_pose pose = pose_of(self->senses.world, subject->body);
    pose.center = displace(pose.center, crm_sensed_lead(&self->senses, subject));
    return pose;
}

// Of a part's velocity, what the next step has yet to bring. Another character has done its walking already, and only
// drifts with its own ground.
static vec2 drift_of(const carom_world *world, const part *subject, vec2 velocity) {
    return follows_a_character(world, subject) ? world->state.details.items[subject->row].drift : velocity;
}

// Nothing keeps it to a course, as one joint keeps a lift or a seesaw.
static bool is_loose(const carom_world *world, const part *subject) {
    return row_is_dynamic(world, subject->row) &&
           (!body_has_joint(world, subject->body) || crm_is_link(world, subject->body));
}

// A character has no inertia. If it kept up with a ball that its weight shoots out, the two would speed up for ever.
static bool slips_away(const walker *self, const part *ground) {
    const carom_world *world = self->senses.world;
    return is_loose(world, ground) && fabsf(world->state.velocities.items[ground->row].angular) > SLIPPING_SPIN;
}

// A platform that the game puts a little further on at each step carries it, but not one that is sent elsewhere.
static bool has_leapt(const walker *self, const part *ground, vec2 carried) {
    const float speed =
        length(self->settings->ground.velocity) + length(crm_part_velocity(self->senses.world, ground, self->position));
    const float travel = length(crm_part_travel(&self->senses, ground, self->position));
    return length(carried) > max_float(speed * self->senses.dt, travel) + extent_of(self->senses.shell.bounds);
}

static void ride(walker *self, const part *ground, const character_memory *memory) {
    const carom_world *world = self->senses.world;
    vec2 carried = difference(self->ground.point, memory->anchor);
    vec2 conveyed = scale(conveyor_velocity(world, ground, self->settings->ground.normal), self->senses.dt);
    if (!is_within(carried, MOST_LENGTH) || !is_within(conveyed, MOST_LENGTH) || slips_away(self, ground) ||
        has_leapt(self, ground, carried))
        return;
    // Another character has kept clear of this one, and so need not be passed through.
    if (!follows_a_character(world, ground)) self->senses.carrier = ground->body;
    const float rise = dot(drift_of(world, ground, crm_part_velocity(world, ground, self->position)), self->up);
    self->senses.lift = scale(self->up, max_float(rise, 0) * self->senses.dt);
    self->senses.carried = carried;
    crm_shove_walker(self, carried);
    self->senses.carrier = NO_INDEX;
    crm_shove_walker(self, conveyed);
}

static vec2 local_point(const body_pose *pose, dvec2 point) {
    return add(pose->local_center, unrotate(pose->rotation, difference(point, pose->center)));
}

static void remember_ground(const walker *self, character_memory *memory) {
    const body_pose pose = sensed_pose(self, part_at(self->senses.world, self->ground.part));
    memory->local_anchor = local_point(&pose, self->ground.point);
    memory->anchor = pose_point(&pose, memory->local_anchor); // rounded alike, so that still ground carries it nowhere
}

static void remember_trapdoor(const carom_world *world, const trapdoor *door, character_memory *memory) {
    const body_pose pose = pose_of(world, door->body);
    memory->trapdoor = body_handle(world, door->body);
    memory->local_anchor = local_point(&pose, door->point);
    memory->local_normal = unrotate(pose.rotation, door->normal);
}

static void remember(const walker *self, carom_character *character) {
    const carom_world *world = self->senses.world;
    character_memory memory = {.position = self->position,
                               .time = world->state.tally.time,
                               .shift_count = world->state.tally.shift_count,
                               .has_moved = true};
    if (self->grounded)
        remember_ground(self, &memory);
    else if (self->senses.trapdoor.body != NO_INDEX)
        remember_trapdoor(world, &self->senses.trapdoor, &memory);
    memcpy(character->memory, &memory, sizeof memory);
}

// False if the character is new or has been teleported. One that has only followed a shift of the origin has not.
static bool recall(const carom_world *world, const carom_character *character, character_memory *memory) {
    const world_tally *tally = &world->state.tally;
    memcpy(memory, character->memory, sizeof *memory);
    if (memory->shift_count + 1 == tally->shift_count) {
        memory->position = dvec_sub(memory->position, tally->last_shift);
        if (!memory->trapdoor.id) memory->anchor = dvec_sub(memory->anchor, tally->last_shift);
    }
    return memory->has_moved && memory->position.x == character->position.x &&
           memory->position.y == character->position.y;
}

static trapdoor recall_trapdoor(const carom_world *world, const character_memory *memory) {
    const uint32_t body = handle_index(&world->state.bodies, HANDLE_BODY, memory->trapdoor.id);
    if (body == NO_INDEX) return (trapdoor){.body = NO_INDEX};
    const body_pose pose = pose_of(world, body);
    return (trapdoor){body, pose_point(&pose, memory->local_anchor), rotate(pose.rotation, memory->local_normal)};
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

// The speed that a unit impulse along `way` gives the point that was met. Zero unless its body is dynamic.
static float yielding_of(const carom_world *world, const obstacle *met, vec2 way) {
    const uint32_t row = part_at(world, met->part)->row;
    if (!row_is_dynamic(world, row)) return 0;
    const vec2 arm = difference(met->point, world->state.poses.items[row].center);
    return inverse_mass_along(world->state.inverse_masses.items[row], way, arm);
}

static void press_on(carom_world *world, const obstacle *met, vec2 force) {
    const uint32_t body = part_at(world, met->part)->body;
    crm_add_force(world, body, force, cross(difference(met->point, pose_of(world, body).center), force));
}

// With the force that would bring the wall up to the character's speed over its ground in one step, and most of what
// the wall passes on, if it has that much. The ground takes the reaction, or a cart could be driven from within, ever
// faster.
static void push_wall(carom_world *world, const walker *self, vec2 motion, vec2 ground_velocity) {
    const part *wall = part_at(world, self->wall.part);
    const part *ground = self->grounded ? part_at(world, self->ground.part) : NULL;
    const bool is_braced = ground && !slips_away(self, ground);
    const float dt = self->senses.dt;
    const vec2 way = negate(self->wall.normal);
    float yielding = yielding_of(world, &self->wall, way);
    if (yielding <= 0 || (ground && ground->body == wall->body)) return;
    float lag = dot(motion, way) / dt - dot(crm_part_velocity(world, wall, self->wall.point), way);
    if (is_braced) {
        lag += dot(ground_velocity, way);
        yielding += yielding_of(world, &self->ground, way);
    }
    if (lag <= 0) return;
    const float most = self->settings->push_force;
    const float alone = min_float(lag / (yielding * dt), most);
    const resistance beyond = crm_resistance_beyond(world, wall->body, way);
    const float passed_on = (1 - 1 / MOST_EFFORT) * beyond.force;
    const float whole = min_float(alone + passed_on, min_float(MOST_EFFORT * alone, most));
    press_on(world, &self->wall, scale(way, alone));
    // Not where it touches, since so much at that point would rock a light crate up the face that it leans on.
    crm_add_force(world, wall->body, scale(way, whole - alone), (whole - alone) * beyond.arm);
    if (is_braced) press_on(world, &self->ground, scale(way, -whole));
}

// The part that it stands on if that is loose, or else NULL.
static const part *loose_ground(const walker *self) {
    const part *ground = self->grounded ? part_at(self->senses.world, self->ground.part) : NULL;
    return ground && is_loose(self->senses.world, ground) ? ground : NULL;
}

// How fast its ground will carry it through the next step. Loose ground may be stopped at any moment, so it is not
// followed down.
static vec2 foreseen_drift(const walker *self, vec2 ground_velocity) {
    const carom_world *world = self->senses.world;
    if (!self->grounded || slips_away(self, part_at(world, self->ground.part))) return (vec2){0, 0};
    const vec2 drift = drift_of(world, part_at(world, self->ground.part), ground_velocity);
    const vec2 normal = self->ground.normal;
    return loose_ground(self) ? add_scaled(drift, normal, max_float(-dot(drift, normal), 0)) : drift;
}

// Whether its body would kick something on a straight way from `from`. Ground that rolls comes up to rub on it, and
// would be dragged along ever faster.
static bool would_kick(const walker *self, dvec2 from) {
    const character_senses *senses = &self->senses;
    const part *ground = loose_ground(self);
    const float spin = ground ? senses->world->state.velocities.items[ground->row].angular : 0;
    return fabsf(spin) * senses->dt * extent_of(senses->shell.bounds) > senses->skin ||
           crm_sense_loose_body(senses, from, self->position);
}

static double within_range(double coordinate) {
    return fmin(fmax(coordinate, -(double)MOST_LENGTH), (double)MOST_LENGTH);
}

// Nothing resists a kinematic body, so it must not meet what the character has kept clear of.
static void send_body(carom_world *world, const walker *self, const carom_character *character) {
    const float dt = self->senses.dt;
    const vec2 drift = foreseen_drift(self, character->ground.velocity);
    if (would_kick(self, carom_body_precise_position(world, character->body)))
        carom_body_set_precise_position(world, character->body, self->position);
    const uint32_t body = self->senses.filter.ignored_body;
    const dvec2 ahead = displace(self->position, scale(drift, dt));
    const dvec2 place = {within_range(ahead.x), within_range(ahead.y)};
    vec2 shift = difference(place, pose_of(world, body).center);
    if (length(shift) < ARRIVED * world->scale.unit) shift = (vec2){0, 0};
    // The character has moved already, so a body that cannot keep up is put there.
    if (length(shift) < MOST_SPEED * world->scale.unit * dt / 2) {
        crm_move_for(world, body, (body_row){{shift.x / dt, shift.y / dt}, 0, 0}, dt);
        world->state.tally.longest_lead =
            max_float(world->state.tally.longest_lead, length(add_scaled(shift, drift, -dt)));
    } else {
        carom_body_set_precise_position(world, character->body, place);
    }
    const uint32_t row = mover_row(world, body);
    world->state.movers.items[row].flags |= MOVER_FOLLOWS;
    world->state.details.items[row].drift = drift;
}

// What the world has done to it since its last move. Returns the ground that it was left on, or NULL.
static const part *catch_up(walker *self, const character_memory *memory) {
    character_senses *senses = &self->senses;
    const part *ground = old_ground(self);
    senses->age = max_float((float)(senses->world->state.tally.time - memory->time), 0);
    senses->trapdoor = recall_trapdoor(senses->world, memory);
    if (ground) {
        const body_pose pose = sensed_pose(self, ground);
        senses->underfoot = ground->shape;
        self->ground.point = pose_point(&pose, memory->local_anchor);
        ride(self, ground, memory);
    }
    if (senses->age > 0) crm_keep_walker_ahead(self, (last_move){memory->position, ground ? ground->body : NO_INDEX});
    return ground;
}

// Returns the motion, with enough of a fall to take the character into its ground.
static vec2 open_trapdoor(walker *self, const part *ground, const character_memory *memory, vec2 motion) {
    const body_pose pose = pose_of(self->senses.world, ground->body);
    self->senses.trapdoor =
        (trapdoor){ground->body, pose_point(&pose, memory->local_anchor), self->settings->ground.normal};
    const float reach = FOOT_REACH * self->senses.skin;
    return add_scaled(motion, self->up, -max_float(dot(motion, self->up) + reach, 0));
}

static void move_character(carom_world *world, walker *self, carom_character *character, vec2 motion) {
    character_memory memory;
    const bool teleported = !recall(world, character, &memory);
    if (teleported && character->body.id) carom_body_set_precise_position(world, character->body, self->position);
    const part *ground = teleported ? NULL : catch_up(self, &memory);
    crm_free_walker(self);
    self->senses.lift = (vec2){0, 0};

    dvec2 start = self->position;
    self->senses.dropping = character->drop_through;
    if (ground && character->drop_through && part_is_one_way(world, ground))
        motion = open_trapdoor(self, ground, &memory, motion);
    if (dot(motion, self->up) > 0) self->senses.trapdoor.body = NO_INDEX;
    crm_move_walker(self, motion, ground != NULL);

    remember(self, character);
    character->position = self->position;
    character->moved = difference(self->position, start);
    character->drop_through = false;
    character->grounded = self->grounded;
    character->on_wall = self->on_wall;
    character->on_ceiling = self->on_ceiling;
    character->squeezed = self->squeezed;
    character->ground = self->grounded ? footing_on(world, &self->ground, self->ground_face) : (carom_footing){0};
    character->wall = self->on_wall ? footing_on(world, &self->wall, self->wall.normal) : (carom_footing){0};

    if (self->on_wall && character->push_force > 0) push_wall(world, self, motion, character->ground.velocity);
    if (self->grounded && character->weight > 0) press_on(world, &self->ground, scale(self->up, -character->weight));
    if (character->body.id) send_body(world, self, character);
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
                               .step_height = character->step_height,
                               .dt = dt,
                               .filter = solid_filter(character->mask, body),
                               .age = dt,
                               .carrier = NO_INDEX,
                               .underfoot = NO_INDEX,
                               .trapdoor = {.body = NO_INDEX}};
    senses.filter.category = character->category;
    senses.filter.group = character->group;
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
