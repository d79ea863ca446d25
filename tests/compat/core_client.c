// A program of release 1.0 that keeps to the core: worlds, bodies, shapes, a hinge, a ray and snapshots.
#include "client.h"

typedef struct ledger {
    size_t bytes;
    carom_status last_error;
} ledger;

// The block's own address is kept just before the aligned one.
static void *allocate(void *context, size_t size, size_t alignment) {
    char *block = malloc(size + alignment + sizeof(void *));
    if (!block) return NULL;
    char *start = block + sizeof(void *);
    start += (alignment - (uintptr_t)start % alignment) % alignment;
    ((void **)(void *)start)[-1] = block;
    ((ledger *)context)->bytes += size;
    return start;
}

static void release(void *context, void *memory, size_t size) {
    ((ledger *)context)->bytes -= size;
    free(((void **)memory)[-1]);
}

static void note_error(void *context, carom_status status, const char *message) {
    EXPECT(message[0] != 0);
    ((ledger *)context)->last_error = status;
}

static void the_defaults_are_as_released(void) {
    carom_world_def world = carom_world_defaults();
    EXPECT(world.size == sizeof world && world.gravity.x == 0 && within(1e-6F, world.gravity.y, -9.81F));
    EXPECT(world.length_unit == 1 && world.thread_count == 1 && world.simd == CAROM_SIMD_AUTO);
    EXPECT(world.allow_sleep && world.bounce_threshold == 0.5F);
    carom_body_def body = carom_body_defaults();
    EXPECT(body.type == CAROM_DYNAMIC && body.angle == 0 && body.velocity.x == 0 && body.angular_velocity == 0);
    carom_shape_def shape = carom_shape_defaults();
    EXPECT(shape.density == 1 && within(1e-6F, shape.friction, 0.6F) && shape.restitution == 0 && !shape.is_sensor);
    EXPECT(shape.filter.category == 1 && shape.filter.mask == UINT64_MAX && shape.filter.group == 0);
    carom_hinge_def hinge = carom_hinge_defaults();
    EXPECT(!hinge.body_a.id && !hinge.collide_connected && hinge.initial_angle == 0);
    EXPECT(!hinge.limit.enabled && !hinge.motor.enabled && body.user_data == 0 && shape.user_data == 0);
    carom_query_filter query = carom_query_defaults();
    EXPECT(query.mask == UINT64_MAX && !query.ignore_body.id && !query.include_sensors && !query.skip_overlapping);
}

static void a_ball_lands_and_a_ray_finds_it(carom_world *world) {
    const carom_vec2 floor[] = {{-9, 0}, {0, 0}, {9, 0}};
    carom_shape_create(world, carom_world_ground(world), carom_chain(floor, 3, false), NULL);
    carom_body ball = add_ball(world, -4, 3);
    play(world, 120);
    EXPECT(within(0.01F, carom_body_position(world, ball).y, 0.5F));
    carom_hit hit;
    EXPECT(carom_world_cast_ray(world, (carom_vec2){-4, 2}, (carom_vec2){0, -4}, NULL, &hit));
    EXPECT(hit.body.id == ball.id && within(0.01F, hit.fraction, 0.25F) && within(0.01F, hit.point.y, 1));
    SUCCEEDS(carom_body_set_enabled(world, ball, false));
    EXPECT(carom_world_cast_ray(world, (carom_vec2){4, 2}, (carom_vec2){0, -4}, NULL, &hit));
    EXPECT(hit.shape.id != 0 && hit.part == 1 && within(1e-4F, hit.normal.y, 1));
}

static void mass_comes_from_the_shapes(carom_world *world) {
    const carom_vec2 corner[] = {{0, 0}, {0, 2}, {1, 2}, {1, 1}, {2, 1}, {2, 0}};
    carom_body body = carom_body_create(world, NULL);
    carom_shape_create(world, body, carom_box((carom_vec2){-5, 0}, 2, 3), NULL);
    EXPECT(within(1e-4F, carom_body_mass(world, body), 6) && within(1e-4F, carom_body_inertia(world, body), 6.5F));
    carom_shape_create(world, body, carom_polygon(corner, 6), NULL);
    EXPECT(within(1e-4F, carom_body_mass(world, body), 9));
    SUCCEEDS(carom_body_destroy(world, body));
    EXPECT(!carom_body_exists(world, body) && carom_body_destroy(world, body) == CAROM_ERROR_HANDLE);
}

static void a_motor_turns_a_hinge_to_its_limit(carom_world *world) {
    carom_body arm = carom_body_create(world, NULL);
    carom_shape_create(world, arm, carom_capsule((carom_vec2){0, 0}, (carom_vec2){1, 0}, 0.1F), NULL);
    SUCCEEDS(carom_body_set_position(world, arm, (carom_vec2){0, 5}));
    carom_hinge_def def = carom_hinge_defaults();
    def.body_b = arm;
    def.anchor = (carom_vec2){0, 5};
    def.limit = (carom_limit){true, -0.5F, 1};
    carom_joint hinge = carom_hinge_create(world, &def);
    SUCCEEDS(carom_joint_set_motor(world, hinge, CAROM_ANGULAR, (carom_motor){true, 2, 10}));
    EXPECT(carom_joint_motor(world, hinge, CAROM_ANGULAR).max_force == 10);
    play(world, 15);
    EXPECT(within(0.05F, carom_body_angular_velocity(world, arm), 2));
    play(world, 60);
    EXPECT(within(0.02F, carom_body_angle(world, arm), 1));
}

static void a_restore_replays_the_same_bits(carom_world *world) {
    carom_body ball = add_ball(world, 3, 2);
    SUCCEEDS(carom_body_set_velocity(world, ball, (carom_vec2){1, 0}));
    SUCCEEDS(carom_body_set_angular_velocity(world, ball, 3));
    carom_snapshot *snapshot = carom_snapshot_create(world);
    SUCCEEDS(carom_world_save(world, snapshot));
    play(world, 60);
    uint64_t hash = carom_world_hash(world);
    SUCCEEDS(carom_world_restore(world, snapshot));
    EXPECT(carom_snapshot_size(snapshot) > 0 && carom_body_velocity(world, ball).x == 1);
    play(world, 60);
    EXPECT(carom_world_hash(world) == hash);
    carom_snapshot_destroy(snapshot);
}

int main(void) {
    ledger books = {0, CAROM_OK};
    carom_world_def def = carom_world_defaults();
    def.allocator = (carom_allocator){allocate, release, &books};
    def.on_error = note_error;
    def.error_context = &books;
    carom_world *world = carom_world_create(&def);

    the_defaults_are_as_released();
    a_ball_lands_and_a_ray_finds_it(world);
    a_motor_turns_a_hinge_to_its_limit(world);
    a_restore_replays_the_same_bits(world);
    EXPECT(books.last_error == CAROM_OK);
    mass_comes_from_the_shapes(world);
    EXPECT(books.last_error == CAROM_ERROR_HANDLE && books.bytes > 0);

    carom_world_destroy(world);
    EXPECT(books.bytes == 0);
    return 0;
}
