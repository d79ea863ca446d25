// Bad input to the joint API gets one error that names it, and changes nothing.
#include "tests/physics/joint_rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct fixture {
    carom_world *world;
    carom_body a, b;
    carom_joint joints[KIND_COUNT];
    uint64_t hash;
    int errors;
    carom_status status;
    char message[256];
    int allocations_left; // negative for no end
} fixture;

static const float bad_numbers[] = {NAN, INFINITY, -INFINITY};
enum { BAD_NUMBER_COUNT = sizeof bad_numbers / sizeof *bad_numbers };

static void note_error(void *context, carom_status status, const char *message) {
    fixture *test = context;
    test->errors++;
    test->status = status;
    snprintf(test->message, sizeof test->message, "%s", message);
}

// Keeps the C library's pointer just before the aligned block.
static void *allocate(void *context, size_t size, size_t alignment) {
    fixture *test = context;
    if (test->allocations_left == 0) return NULL;
    test->allocations_left -= test->allocations_left > 0;
    char *block = malloc(size + alignment + sizeof block);
    char *aligned = block + sizeof block + (alignment - (uintptr_t)(block + sizeof block) % alignment) % alignment;
    memcpy(aligned - sizeof block, &block, sizeof block);
    return aligned;
}

static void release(void *context, void *memory, size_t size) {
    (void)context;
    (void)size;
    void *block;
    memcpy(&block, (char *)memory - sizeof block, sizeof block);
    free(block);
}

static void open_fixture(fixture *test) {
    *test = (fixture){.allocations_left = -1};
    carom_world_def def = joint_world_def(GRAVITY);
    def.on_error = note_error;
    def.error_context = test;
    def.allocator = (carom_allocator){allocate, release, test};
    test->world = carom_world_create(&def);
    test->a = add_crate(test->world, (vec2){0, 0});
    test->b = add_crate(test->world, (vec2){2, 0});
    for (int kind = 0; kind < KIND_COUNT; kind++)
        test->joints[kind] = add_joint(test->world, (carom_joint_kind)kind, test->a, test->b);
    test->hash = carom_world_hash(test->world);
}

static void require_refusal(fixture *test, bool refused, carom_status status, const char *word, int line) {
    REQUIRE(refused && test->errors == 1 && test->status == status, "line %d: %d errors, the last \"%s\"", line,
            test->errors, test->message);
    REQUIRE(strstr(test->message, word) && !strncmp(test->message, "carom_", 6), "line %d: \"%s\" lacks \"%s\"", line,
            test->message, word);
    REQUIRE(carom_world_hash(test->world) == test->hash, "line %d changed the world", line);
    test->errors = 0;
}

// For a call that returns a status, and for one that returns zero on failure.
#define REFUSED(call, status, word) require_refusal(&test, (call) == (status), status, word, __LINE__)
#define GIVES_ZERO(call, status, word) require_refusal(&test, (call) == 0, status, word, __LINE__)

// A definition of a kind between the fixture's bodies is refused once `edit` has been made to it.
#define BAD_DEF(name, edit, status, word)                                                                              \
    do {                                                                                                               \
        carom_##name##_def def = carom_##name##_defaults();                                                            \
        def.body_a = test.a;                                                                                           \
        def.body_b = test.b;                                                                                           \
        def.edit;                                                                                                      \
        GIVES_ZERO(carom_##name##_create(test.world, &def).id, status, word);                                          \
    } while (0)
#define BAD_VALUE(name, edit, word) BAD_DEF(name, edit, CAROM_ERROR_ARGUMENT, word)

#define BAD_ENDS(name)                                                                                                 \
    GIVES_ZERO(carom_##name##_create(test.world, NULL).id, CAROM_ERROR_ARGUMENT, "def");                               \
    BAD_VALUE(name, size = 0, "carom_" #name "_defaults");                                                             \
    BAD_VALUE(name, body_b = test.a, "same body");                                                                     \
    BAD_DEF(name, body_a.id = test.joints[0].id, CAROM_ERROR_HANDLE, "body_a");                                        \
    BAD_DEF(name, body_b.id = 0, CAROM_ERROR_HANDLE, "body_b")

START_TEST(every_kind_needs_a_definition_and_two_bodies) {
    fixture test;
    open_fixture(&test);
    BAD_ENDS(hinge);
    BAD_ENDS(distance);
    BAD_ENDS(slider);
    BAD_ENDS(wheel);
    BAD_ENDS(weld);
    BAD_ENDS(drive);
    BAD_ENDS(gear);
    BAD_ENDS(ratchet);
    BAD_ENDS(pulley);
    BAD_ENDS(exclusion);
    BAD_DEF(exclusion, body_a.id = 0, CAROM_ERROR_HANDLE, "body_a");
    carom_world_destroy(test.world);
}
END_TEST

START_TEST(a_definition_with_a_wild_number_is_refused) {
    fixture test;
    open_fixture(&test);
    for (int i = 0; i < BAD_NUMBER_COUNT; i++) {
        float bad = bad_numbers[i];
        BAD_VALUE(hinge, anchor.x = bad, "anchor");
        BAD_VALUE(hinge, initial_angle = bad, "initial_angle");
        BAD_VALUE(hinge, limit.lower = bad, "limit.lower");
        BAD_VALUE(hinge, break_force = bad, "break_force");
        BAD_VALUE(distance, anchor_a.y = bad, "anchor_a");
        BAD_VALUE(distance, anchor_b.x = bad, "anchor_b");
        BAD_VALUE(distance, limit.upper = bad, "limit.upper");
        BAD_VALUE(slider, axis.y = bad, "axis");
        BAD_VALUE(slider, motor.speed = bad, "motor.speed");
        BAD_VALUE(wheel, motor.max_force = bad, "motor.max_force");
        BAD_VALUE(wheel, spring.hertz = bad, "spring.hertz");
        BAD_VALUE(weld, linear_spring.damping_ratio = bad, "spring.damping_ratio");
        BAD_VALUE(weld, angular_spring.target = bad, "spring.target");
        BAD_VALUE(drive, drive.velocity.x = bad, "drive.velocity");
        BAD_VALUE(drive, drive.angular_velocity = bad, "drive.angular_velocity");
        BAD_VALUE(gear, ratio = bad, "ratio");
        BAD_VALUE(gear, limit.upper = bad, "limit.upper");
        BAD_VALUE(ratchet, pitch = bad, "pitch");
        BAD_VALUE(ratchet, break_torque = bad, "break_torque");
        BAD_VALUE(pulley, pulley_a.x = bad, "pulley_a");
        BAD_VALUE(pulley, pulley_b.y = bad, "pulley_b");
        BAD_VALUE(pulley, ratio = bad, "ratio");
    }
    carom_world_destroy(test.world);
}
END_TEST

START_TEST(a_definition_with_a_number_out_of_range_is_refused) {
    fixture test;
    open_fixture(&test);
    BAD_VALUE(hinge, limit.lower = 1, "limit.upper");
    BAD_VALUE(hinge, motor.max_force = -1, "motor.max_force");
    BAD_VALUE(hinge, spring.hertz = -1, "spring.hertz");
    BAD_VALUE(hinge, spring.damping_ratio = -1, "spring.damping_ratio");
    BAD_VALUE(hinge, break_force = -1, "break_force");
    BAD_VALUE(distance, limit.lower = -1, "limit.lower");
    BAD_VALUE(distance, spring.target = -1, "spring.target");
    BAD_VALUE(slider, axis.x = 0, "axis");
    BAD_VALUE(weld, linear_spring.target = 1, "spring.target");
    BAD_VALUE(drive, drive.max_force = -1, "drive.max_force");
    BAD_VALUE(drive, drive.max_torque = -1, "drive.max_torque");
    BAD_VALUE(gear, ratio = 0, "ratio");
    BAD_VALUE(ratchet, pitch = -1, "pitch");
    BAD_VALUE(pulley, ratio = -1, "ratio");
    BAD_DEF(hinge, anchor.x = 1e30F, CAROM_ERROR_LIMIT, "anchor");
    BAD_DEF(hinge, motor.speed = 1e30F, CAROM_ERROR_LIMIT, "motor.speed");
    carom_world_destroy(test.world);
}
END_TEST

START_TEST(a_setter_refuses_a_wild_number) {
    fixture test;
    open_fixture(&test);
    carom_world *world = test.world;
    carom_joint wheel = test.joints[CAROM_WHEEL];
    carom_joint drive = test.joints[CAROM_DRIVE];
    const carom_status status = CAROM_ERROR_ARGUMENT;
    for (int i = 0; i < BAD_NUMBER_COUNT; i++) {
        float bad = bad_numbers[i];
        REFUSED(carom_joint_set_limit(world, wheel, CAROM_LINEAR, (carom_limit){true, 0, bad}), status, "limit.upper");
        REFUSED(carom_joint_set_motor(world, wheel, CAROM_ANGULAR, (carom_motor){true, bad, 1}), status, "motor.speed");
        REFUSED(carom_joint_set_spring(world, wheel, CAROM_LINEAR, (carom_spring){true, 1, 1, bad}), status,
                "spring.target");
        REFUSED(carom_joint_set_drive(world, drive, (carom_drive){.max_force = bad}), status, "drive.max_force");
        REFUSED(carom_joint_set_target(world, drive, (carom_pose){.angle = bad}), status, "target");
        REFUSED(carom_joint_set_frames(world, wheel, (carom_pose){.angle = bad}, (carom_pose){0}), status, "frame_a");
        REFUSED(carom_joint_set_frames(world, wheel, (carom_pose){0}, (carom_pose){{bad, 0}, 0}), status, "frame_b");
        REFUSED(carom_joint_set_break_threshold(world, wheel, CAROM_LINEAR, bad), status, "threshold");
    }
    GIVES_ZERO(carom_body_joints(world, test.a, NULL, 3), status, "joints");
    GIVES_ZERO(carom_body_joints(world, test.a, &wheel, -1), status, "capacity");
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_joint_refuses_what_its_kind_does_not_take) {
    fixture test;
    open_fixture(&test);
    carom_world *world = test.world;
    const carom_joint *joints = test.joints;
    const carom_status status = CAROM_ERROR_ARGUMENT;
    GIVES_ZERO(carom_joint_motor(world, joints[CAROM_HINGE], CAROM_LINEAR).enabled, status, "no linear motor");
    GIVES_ZERO(carom_joint_limit(world, joints[CAROM_SLIDER], CAROM_ANGULAR).enabled, status, "no angular limit");
    GIVES_ZERO(carom_joint_spring(world, joints[CAROM_EXCLUSION], CAROM_LINEAR).enabled, status, "no linear spring");
    REFUSED(carom_joint_set_limit(world, joints[CAROM_RATCHET], CAROM_ANGULAR, (carom_limit){0}), status, "a ratchet");
    REFUSED(carom_joint_set_motor(world, joints[CAROM_DRIVE], CAROM_ANGULAR, (carom_motor){0}), status, "a drive");
    REFUSED(carom_joint_set_spring(world, joints[CAROM_PULLEY], CAROM_ANGULAR, (carom_spring){0}), status, "a pulley");
    REFUSED(carom_joint_set_drive(world, joints[CAROM_WELD], (carom_drive){0}), status, "must be a drive");
    REFUSED(carom_joint_set_target(world, joints[CAROM_GEAR], (carom_pose){0}), status, "must be a drive");
    GIVES_ZERO(carom_joint_position(world, joints[0], (carom_axis)2), status, "axis");
    GIVES_ZERO(carom_joint_motor(world, joints[0], (carom_axis)-1).enabled, status, "axis");
    REFUSED(carom_joint_set_break_threshold(world, joints[0], (carom_axis)7, 1), status, "axis");
    carom_world_destroy(world);
}
END_TEST

START_TEST(every_call_refuses_a_stale_null_or_foreign_handle) {
    fixture test;
    open_fixture(&test);
    carom_world *world = test.world;
    carom_joint_destroy(world, test.joints[CAROM_DRIVE]);
    add_joint(world, CAROM_DRIVE, test.a, test.b);
    test.hash = carom_world_hash(world);
    const carom_joint handles[] = {test.joints[CAROM_DRIVE], {0}, {test.a.id}, {UINT64_MAX}};
    const carom_status status = CAROM_ERROR_HANDLE;
    for (size_t i = 0; i < sizeof handles / sizeof *handles; i++) {
        carom_joint joint = handles[i];
        ck_assert(!carom_joint_exists(world, joint) && !carom_joint_exists(NULL, joint));
        REFUSED(carom_joint_destroy(world, joint), status, "carom_joint_destroy");
        REFUSED(carom_joint_set_user_data(world, joint, 1), status, "carom_joint_set_user_data");
        REFUSED(carom_joint_set_enabled(world, joint, false), status, "carom_joint_set_enabled");
        REFUSED(carom_joint_set_limit(world, joint, CAROM_LINEAR, (carom_limit){0}), status, "carom_joint_set_limit");
        REFUSED(carom_joint_set_motor(world, joint, CAROM_LINEAR, (carom_motor){0}), status, "carom_joint_set_motor");
        REFUSED(carom_joint_set_spring(world, joint, CAROM_LINEAR, (carom_spring){0}), status,
                "carom_joint_set_spring");
        REFUSED(carom_joint_set_drive(world, joint, (carom_drive){0}), status, "carom_joint_set_drive");
        REFUSED(carom_joint_set_target(world, joint, (carom_pose){0}), status, "carom_joint_set_target");
        REFUSED(carom_joint_set_frames(world, joint, (carom_pose){0}, (carom_pose){0}), status,
                "carom_joint_set_frames");
        REFUSED(carom_joint_set_break_threshold(world, joint, CAROM_LINEAR, 1), status, "set_break_threshold");
        GIVES_ZERO(carom_joint_kind_of(world, joint), status, "carom_joint_kind_of");
        GIVES_ZERO(carom_joint_body_a(world, joint).id, status, "carom_joint_body_a");
        GIVES_ZERO(carom_joint_body_b(world, joint).id, status, "carom_joint_body_b");
        GIVES_ZERO(carom_joint_user_data(world, joint), status, "carom_joint_user_data");
        GIVES_ZERO(carom_joint_enabled(world, joint), status, "carom_joint_enabled");
        GIVES_ZERO(carom_joint_limit(world, joint, CAROM_LINEAR).upper, status, "carom_joint_limit");
        GIVES_ZERO(carom_joint_motor(world, joint, CAROM_LINEAR).speed, status, "carom_joint_motor");
        GIVES_ZERO(carom_joint_spring(world, joint, CAROM_LINEAR).hertz, status, "carom_joint_spring");
        GIVES_ZERO(carom_joint_drive(world, joint).max_force, status, "carom_joint_drive");
        GIVES_ZERO(carom_joint_target(world, joint).position.x, status, "carom_joint_target");
        GIVES_ZERO(carom_joint_position(world, joint, CAROM_LINEAR), status, "carom_joint_position");
        GIVES_ZERO(carom_joint_speed(world, joint, CAROM_LINEAR), status, "carom_joint_speed");
        GIVES_ZERO(carom_joint_frame_a(world, joint).position.x, status, "carom_joint_frame_a");
        GIVES_ZERO(carom_joint_frame_b(world, joint).position.x, status, "carom_joint_frame_b");
        GIVES_ZERO(carom_joint_force(world, joint).y, status, "carom_joint_force");
        GIVES_ZERO(carom_joint_torque(world, joint), status, "carom_joint_torque");
        GIVES_ZERO(carom_joint_break_threshold(world, joint, CAROM_LINEAR), status, "carom_joint_break_threshold");
    }
    GIVES_ZERO(carom_body_joints(world, (carom_body){0}, NULL, 0), status, "carom_body_joints");
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_null_world_is_refused) {
    carom_pulley_def def = carom_pulley_defaults();
    ck_assert_uint_eq(carom_pulley_create(NULL, &def).id, 0);
    ck_assert_int_eq(carom_joint_set_motor(NULL, (carom_joint){1}, CAROM_LINEAR, (carom_motor){0}),
                     CAROM_ERROR_ARGUMENT);
    ck_assert_float_eq(carom_joint_position(NULL, (carom_joint){1}, CAROM_LINEAR), 0);
}
END_TEST

START_TEST(a_joint_that_cannot_get_its_memory_changes_nothing) {
    fixture test;
    open_fixture(&test);
    int failures = 0;
    for (int made = 0, allowed = 0; made < 300;) {
        test.hash = carom_world_hash(test.world);
        test.allocations_left = allowed;
        bool refused = !add_joint(test.world, CAROM_HINGE, test.a, test.b).id;
        if (refused) require_refusal(&test, true, CAROM_ERROR_MEMORY, "carom_hinge_create", __LINE__);
        failures += refused;
        made += !refused;
        allowed = refused ? allowed + 1 : 0;
    }
    ck_assert_int_gt(failures, 3);
    ck_assert_int_eq(carom_body_joints(test.world, test.a, NULL, 0), KIND_COUNT + 300);
    carom_world_destroy(test.world);
}
END_TEST

TEST_PROGRAM(every_kind_needs_a_definition_and_two_bodies, a_definition_with_a_wild_number_is_refused,
             a_definition_with_a_number_out_of_range_is_refused, a_setter_refuses_a_wild_number,
             a_joint_refuses_what_its_kind_does_not_take, every_call_refuses_a_stale_null_or_foreign_handle,
             a_null_world_is_refused, a_joint_that_cannot_get_its_memory_changes_nothing)
