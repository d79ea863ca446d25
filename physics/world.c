// A world's life and its settings.
#include "physics/bodies/bodies.h"
#include "physics/bodies/lists.h"
#include "physics/bodies/shown_motions.h"
#include "physics/family.h"
#include "physics/joints/joints.h"
#include "physics/pairs/pairs.h"
#include "physics/pairs/proxies.h"
#include "physics/split_steps.h"
#include "physics/step.h"
#include <carom/version.h>

enum { MOST_THREADS = 64, MOST_STEPS = 1000 };
// What carom_world_reserve allows for each shape: a box's.
enum { USUAL_VERTICES = 4 };
// And for the shapes' traits and the bodies' settings, which most share.
enum { MOST_RESERVED_VARIETIES = 1024 };

// Within these, the smallest tolerance squared is a normal float, and the largest speed is within MOST_MAGNITUDE.
#define LEAST_LENGTH_UNIT 1e-5F
#define MOST_LENGTH_UNIT 1e5F
// Seconds.
#define SHORTEST_FIXED_STEP 1e-6F

// The world and what it points to, in one block.
typedef struct world_block {
    carom_world world;
    step_scratch scratch;
    shared_counter refusals, drawings, mistakes[MISTAKE_COUNTERS];
} world_block;

int32_t carom_version(void) { return CAROM_VERSION; }

bool carom_simd_supported(carom_simd simd) {
    if (simd == CAROM_SIMD_AUTO) return true;
    return (uint32_t)simd <= ISA_COUNT && crm_cpu_supports((instruction_set)(simd - 1));
}

void carom_world_def_init(carom_world_def *def, size_t size) {
    carom_world_def defaults = {.gravity = {0, -9.81F},
                                .length_unit = 1,
                                .thread_count = 1,
                                .allow_sleep = true,
                                .bounce_threshold = 0.5F,
                                .fixed_step = 1.0F / 60,
                                .max_steps = 4};
    crm_write_def(def, size, &defaults, sizeof defaults);
}

static void check_gravity(api_call *call, vec2 gravity, float length_unit) {
    crm_check_vector(call, "gravity", gravity);
    if (max_float(fabsf(gravity.x), fabsf(gravity.y)) > MOST_SPEED * length_unit)
        crm_fail(call, CAROM_ERROR_LIMIT, "gravity is (%g, %g); it must be within %g", (double)gravity.x,
                 (double)gravity.y, (double)(MOST_SPEED * length_unit));
}

static void check_world_def(api_call *call, const carom_world_def *def) {
    crm_check_between(call, "length_unit", (double)def->length_unit, (double)LEAST_LENGTH_UNIT,
                      (double)MOST_LENGTH_UNIT);
    check_gravity(call, def->gravity, def->length_unit);
    crm_check_choice(call, "thread_count", def->thread_count, 1, MOST_THREADS);
    crm_check_choice(call, "simd", def->simd, CAROM_SIMD_AUTO, ISA_COUNT);
    if (!call->status && !carom_simd_supported(def->simd))
        crm_fail(call, CAROM_ERROR_ARGUMENT, "simd is %d, which this build or processor lacks", (int)def->simd);
    crm_check_not_negative(call, "bounce_threshold", def->bounce_threshold);
    crm_check_between(call, "fixed_step", (double)def->fixed_step, (double)SHORTEST_FIXED_STEP, 1);
    crm_check_choice(call, "max_steps", def->max_steps, 1, MOST_STEPS);
    if (!def->allocator.allocate != !def->allocator.release)
        crm_fail(call, CAROM_ERROR_ARGUMENT, "allocator has only one of its two functions");
}

void crm_leave_family(world_family *family, carom_allocator allocator) {
    heap memory = crm_heap_make(allocator);
    if (family && crm_counter_add(&family->members, UINT32_MAX) == 1) crm_heap_release(&memory, family, sizeof *family);
}

static world_family *join_family(world_family *family, heap *memory) {
    if (!family) {
        family = crm_heap_allocate(memory, sizeof *family);
        if (!family) return NULL;
        *family = (world_family){{0}, {0}};
    }
    crm_counter_add(&family->members, 1);
    return family;
}

static void free_world(carom_world *world) {
    crm_pool_destroy(world->pool, &world->memory);
    crm_release_scratch(world);
    crm_state_release(&world->state, &world->memory);
    array_release(&world->memory, &world->waking);
    crm_leave_family(world->family, world->def.allocator);
    heap memory = world->memory;
    crm_heap_release(&memory, world, sizeof(world_block));
}

carom_world *crm_make_world(const carom_world_def *def, world_family *family) {
    heap memory = crm_heap_make(def->allocator);
    world_block *block = crm_heap_allocate(&memory, sizeof *block);
    if (!block) return NULL;
    *block = (world_block){.world = {.def = *def, .memory = memory}};
    carom_world *world = &block->world;
    float unit = def->length_unit;
    world->scale = (world_scale){unit, TOUCH_DISTANCE * unit, SLOP * unit, NEAR_DISTANCE * unit,
                                 max_float(def->bounce_threshold, SLOP) * unit};
    world->isa = def->simd == CAROM_SIMD_AUTO ? crm_cpu_fastest() : (instruction_set)(def->simd - 1);
    world->isa_for_few = def->simd == CAROM_SIMD_AUTO && world->isa == ISA_AVX512 ? ISA_AVX2 : world->isa;
    world->scratch = &block->scratch;
    world->mistakes = block->mistakes;
    world->refusals = &block->refusals;
    world->drawings = &block->drawings;
    world->family = join_family(family, &world->memory);
    if (world->family) crm_state_init(&world->state, crm_counter_add(&world->family->authors, 1));
    crm_state_use(&world->state, world->isa, world->scale.unit);
    if (world->family && def->thread_count > 1)
        world->pool = crm_pool_create(&world->memory, (uint32_t)def->thread_count, def->run_jobs, def->job_context);
    crm_pool_set_clock(world->pool, def->clock, def->clock_context);
    if (world->family && (world->pool || def->thread_count == 1)) return world;
    free_world(world);
    return NULL;
}

static bool lay_ground(carom_world *world) {
    if (!crm_reserve_movers(world, 0)) return false;
    crm_start_lists(world);
    world->state.tally.gravity = world->def.gravity;
    carom_body_def ground = carom_body_defaults();
    ground.type = CAROM_STATIC;
    return crm_make_body(world, &ground) == GROUND_BODY;
}

carom_world *carom_world_create(const carom_world_def *def) {
    IN_DEFAULT_MODE(carom_world *, carom_world_create, def);
    // Errors go to the definition's handler, by way of a world that has nothing else.
    carom_world stand_in = {.def = carom_world_defaults()};
    api_call call = READ_CALL(&stand_in);
    crm_read_def(&call, &stand_in.def, sizeof stand_in.def, def, "carom_world_defaults");
    check_world_def(&call, &stand_in.def);
    if (call.status) return NULL;
    carom_world *world = crm_make_world(&stand_in.def, NULL);
    if (world && lay_ground(world)) return world;
    if (world) free_world(world);
    crm_fail_memory(&call);
    return NULL;
}

void carom_world_destroy(carom_world *world) {
    if (world && !CHANGE_CALL(world).status) free_world(world);
}

// How many more than `have` it takes to make `total`.
static uint32_t shortfall(int32_t total, uint32_t have) { return (uint32_t)total > have ? (uint32_t)total - have : 0; }

// An edit makes the new value before it drops the old.
static bool reserve_varieties(intern_table *table, heap *memory, int32_t users) {
    return crm_intern_reserve(table, memory, min_index((uint32_t)users, MOST_RESERVED_VARIETIES) + 1);
}

carom_status carom_world_reserve(carom_world *world, int32_t bodies, int32_t shapes, int32_t joints, int32_t pairs) {
    IN_DEFAULT_MODE(carom_status, carom_world_reserve, world, bodies, shapes, joints, pairs);
    api_call call = CHANGE_CALL(world);
    crm_check_choice(&call, "bodies", bodies, 0, STORE_MOST_ITEMS / 2);
    crm_check_choice(&call, "shapes", shapes, 0, STORE_MOST_ITEMS / 4);
    crm_check_choice(&call, "joints", joints, 0, STORE_MOST_ITEMS);
    crm_check_choice(&call, "pairs", pairs, 0, STORE_MOST_ITEMS);
    if (call.status) return call.status;
    world_state *state = &world->state;
    heap *memory = &world->memory;
    uint32_t more_parts = shortfall(shapes, state->tally.moving_parts);
    bool reserved = crm_store_reserve(&state->bodies, memory, shortfall(bodies, mover_count(world)), 1) &&
                    crm_reserve_movers(world, (uint32_t)bodies) && crm_reserve_early_motions(world, (uint32_t)bodies) &&
                    crm_reserve_shown_motions(world, (uint32_t)bodies) &&
                    crm_store_reserve(&state->shapes, memory, more_parts, 1) &&
                    crm_store_reserve(&state->parts, memory, more_parts, 1) &&
                    crm_store_reserve(&state->vertices, memory, more_parts, USUAL_VERTICES) &&
                    reserve_varieties(&state->traits, memory, shapes) &&
                    reserve_varieties(&state->settings, memory, bodies) &&
                    crm_map_reserve(&state->exclusions, memory, (uint32_t)joints) &&
                    crm_reserve_proxies(world, false, more_parts) && crm_reserve_joints(world, (uint32_t)joints) &&
                    crm_reserve_pairs(world, (uint32_t)pairs) &&
                    crm_reserve_scratch(world, (uint32_t)bodies + 1, (uint32_t)pairs, (uint32_t)joints) &&
                    crm_ready_scratch(world, (uint32_t)bodies + 1, (uint32_t)shapes, (uint32_t)joints);
    return reserved ? CAROM_OK : crm_fail_memory(&call);
}

float carom_world_step_fraction(const carom_world *world) {
    IN_DEFAULT_MODE(float, carom_world_step_fraction, world);
    if (READ_CALL(world).status) return 0;
    return world->state.tally.interpolating ? world->state.tally.spare_time / world->def.fixed_step : 1;
}

double carom_world_time(const carom_world *world) { return READ_CALL(world).status ? 0 : world->state.tally.time; }

carom_body carom_world_ground(const carom_world *world) {
    return READ_CALL(world).status ? (carom_body){0} : body_handle(world, GROUND_BODY);
}

carom_vec2 carom_world_gravity(const carom_world *world) {
    return READ_CALL(world).status ? (vec2){0, 0} : world->state.tally.gravity;
}

// The next step would start from them, and they would throw apart what no longer presses together.
static void forget_contact_forces(world_state *state) {
    for (uint32_t i = 0; i < state->contacts.count; i++) forget_contact_force(&state->contacts.items[i]);
}

carom_status carom_world_set_gravity(carom_world *world, carom_vec2 gravity) {
    IN_DEFAULT_MODE(carom_status, carom_world_set_gravity, world, gravity);
    api_call call = CHANGE_CALL(world);
    if (!call.status) check_gravity(&call, gravity, world->scale.unit);
    if (call.status || same_vec2(gravity, world->state.tally.gravity)) return call.status;
    if (dot(gravity, world->state.tally.gravity) <= 0) forget_contact_forces(&world->state);
    world->state.tally.gravity = gravity;
    row_range rows = rows_of(world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_ASLEEP);
    for (uint32_t row = rows.begin; row < rows.end; row++) crm_wake_body(world, body_in_row(world, row));
    return CAROM_OK;
}
