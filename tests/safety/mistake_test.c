// Every function of the API, with every argument wrong in every way, one at a time.
#define _POSIX_C_SOURCE 200809L
#include "base/compiler.h"
#include "tests/safety/calls.h"
#include "tests/safety/fairground.h"
#include "tests/safety/validator.h"
#include "tests/support/suite.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static host game;
static FILE *printed; // what would have gone to stderr
static uint32_t lapses;

static void open_scene(void) {
    open_fairground(&game);
    game.snapshot = carom_snapshot_create(game.world);
    ck_assert(carom_world_save(game.world, game.snapshot) == CAROM_OK);
    printed = tmpfile();
    ck_assert(printed);
    lapses = 0;
}

static void close_scene(void) {
    validate_world(game.world);
    carom_world_destroy(game.world);
    carom_snapshot_destroy(game.snapshot);
    fclose(printed);
    ck_assert_uint_eq(game.bytes, 0);
    ck_assert_uint_eq(lapses, 0);
}

static void choose_by_seed(arguments *a, const api_sample *sample, uint64_t seed) {
    choose_arguments(a, &game, &sample->fields, &(choices){.random = {seed}, .left = 10000});
}

// A seed for arguments that the call accepts, so that a refusal can only be of what is then spoiled.
static uint64_t sound_seed(const api_sample *sample) {
    for (uint64_t seed = 0;; seed++) {
        REQUIRE(seed < 5000, "%s accepts nothing: %s", sample->name, game.message);
        arguments a;
        choose_by_seed(&a, sample, seed);
        game.errors = 0;
        double result = sample->make(&a);
        if (game.errors && sample->role != CHANGES) continue;
        ck_assert(carom_world_restore(game.world, game.snapshot) == CAROM_OK);
        bool idle = (sample->role == ANSWERS && result == 0) || (strstr(sample->name, "set_mix") && a.material == 2);
        if (!game.errors && !idle) return seed;
    }
}

// Sends stderr to `printed`, and returns where it went before.
static int divert_stderr(void) {
    int console = dup(STDERR_FILENO);
    dup2(fileno(printed), STDERR_FILENO);
    return console;
}

static void restore_stderr(int console) {
    dup2(console, STDERR_FILENO);
    close(console);
}

// With no world, or no definition to name a handler, an error is printed.
static double make_quietly(const api_sample *sample, arguments *a, bool *was_printed) {
    off_t before = lseek(fileno(printed), 0, SEEK_END);
    int console = divert_stderr();
    double result = sample->make(a);
    restore_stderr(console);
    *was_printed = lseek(fileno(printed), 0, SEEK_END) > before;
    return result;
}

// These read the items that are sound, whatever the others are.
static bool answers_in_part(const api_sample *sample, const argument_field *field) {
    return strcmp(sample->name, "carom_world_cast_rays") == 0 && strncmp(field_name(field), "rays", 4) == 0;
}

static const char *try_mistake(const api_sample *sample, uint64_t seed, const argument_field *field, uint32_t flaw) {
    arguments a;
    choose_by_seed(&a, sample, seed);
    spoil(&a, field, flaw);
    game.errors = 0;
    bool unheard = strcmp(field_name(field), "world") == 0 || strcmp(field_name(field), "world_def.size") == 0;
    bool was_printed = false;
    double result = unheard ? make_quietly(sample, &a, &was_printed) : sample->make(&a);
    if (game.errors + was_printed != (sample->role != ANSWERS)) return "was not reported exactly once";
    if (sample->role == CHANGES)
        return result == (double)(unheard ? CAROM_ERROR_ARGUMENT : game.status) ? NULL : "passed";
    return result == 0 || answers_in_part(sample, field) ? NULL : "had a result";
}

START_TEST(every_bad_argument_is_reported_and_changes_nothing) {
    open_scene();
    uint64_t hash = carom_world_hash(game.world);
    api_table table = api_samples();
    uint32_t tried = 0;
    for (const api_sample *sample = table.items; sample < table.items + table.count; sample++) {
        uint64_t seed = sound_seed(sample);
        for (uint32_t i = 0; i < sample->fields.count; i++) {
            const argument_field *field = sample->fields.items[i];
            for (uint32_t flaw = 0; flaw < flaw_count(field); flaw++, tried++) {
                const char *lapse = try_mistake(sample, seed, field, flaw);
                if (carom_world_hash(game.world) != hash) lapse = "changed the world";
                if (!lapse) continue;
                printf("%s: flaw %u of %s %s\n", sample->name, flaw, field_name(field), lapse);
                lapses++;
                carom_world_restore(game.world, game.snapshot);
            }
        }
    }
    printf("%u mistakes in %u functions\n", tried, table.count);
    close_scene();
}
END_TEST

typedef struct meddling {
    uint64_t seeds[400];
    call_role last_refused; // the roles up to this one
    uint32_t visits;
} meddling;

static void call_everything(void *data) {
    meddling *plan = data;
    if (plan->visits++) return;
    api_table table = api_samples();
    uint64_t hash = carom_world_hash(game.world);
    for (uint32_t i = 0; i < table.count; i++) {
        arguments a;
        choose_by_seed(&a, &table.items[i], plan->seeds[i]);
        game.errors = 0;
        table.items[i].make(&a);
        bool refused = game.errors == 1 && game.status == CAROM_ERROR_BUSY;
        REQUIRE(refused == (table.items[i].role <= plan->last_refused), "%s: %s", table.items[i].name, game.message);
    }
    carom_world_destroy(game.world);
    ck_assert(game.status == CAROM_ERROR_BUSY && carom_world_hash(game.world) == hash);
}

static void meddle_within(void (*action)(void), call_role last_refused) {
    open_scene();
    meddling plan = {.last_refused = last_refused};
    api_table table = api_samples();
    ck_assert(table.count <= COUNT_OF(plan.seeds));
    for (uint32_t i = 0; i < table.count; i++) plan.seeds[i] = sound_seed(&table.items[i]);
    game.meddle = call_everything;
    game.meddle_data = &plan;
    action();
    game.meddle = NULL;
    ck_assert(plan.visits > 0);
    close_scene();
}

static void take_a_step(void) { ck_assert(carom_world_step(game.world, 1.0F / 60) == CAROM_OK); }

static void have_every_pair_judged(void) {
    carom_shape shapes[256];
    int32_t count = carom_world_overlap_box(game.world, (carom_aabb){{-5, -5}, {5, 0}}, NULL, shapes, 256);
    for (int32_t i = 0; i < count; i++) carom_shape_set_flags(game.world, shapes[i], CAROM_CALL_FILTER);
}

static void draw(void) {
    carom_draw_def def = hosted_draw_def(&game, false);
    ck_assert(carom_world_draw(game.world, &def) == CAROM_OK);
}

START_TEST(a_step_s_callback_may_read_but_not_change) { meddle_within(take_a_step, COPIES); }
END_TEST

START_TEST(nor_may_a_filter_that_an_edit_calls) { meddle_within(have_every_pair_judged, COPIES); }
END_TEST

START_TEST(nor_may_a_drawing_callback) { meddle_within(draw, CREATES); }
END_TEST

#define REQUIRE_REFUSED(call, expected)                                                                                \
    do {                                                                                                               \
        uint64_t hash = carom_world_hash(game.world);                                                                  \
        game.errors = 0;                                                                                               \
        (void)(call);                                                                                                  \
        ck_assert_msg(game.errors == 1 && game.status == (expected), "%s", #call);                                     \
        ck_assert(carom_world_hash(game.world) == hash);                                                               \
    } while (0)

START_TEST(calls_that_make_no_sense_are_refused) {
    open_scene();
    carom_world *world = game.world;
    carom_body body = carom_body_create(world, NULL);
    carom_hinge_def hinge = carom_hinge_defaults();
    hinge.body_a = hinge.body_b = body;
    REQUIRE_REFUSED(carom_hinge_create(world, &hinge), CAROM_ERROR_ARGUMENT);
    hinge.body_a = (carom_body){0};
    const carom_joint pin = carom_hinge_create(world, &hinge);
    REQUIRE_REFUSED(carom_joint_set_collide_connected(world, pin, false), CAROM_ERROR_ARGUMENT);
    carom_exclusion_def apart = carom_exclusion_defaults();
    apart.body_a = carom_world_ground(world);
    apart.body_b = body;
    const carom_joint exclusion = carom_exclusion_create(world, &apart);
    REQUIRE_REFUSED(carom_joint_set_collide_connected(world, exclusion, true), CAROM_ERROR_ARGUMENT);
    ck_assert(carom_body_destroy(world, body) == CAROM_OK);
    REQUIRE_REFUSED(carom_body_destroy(world, body), CAROM_ERROR_HANDLE);
    REQUIRE_REFUSED(carom_body_destroy(world, carom_world_ground(world)), CAROM_ERROR_ARGUMENT);
    REQUIRE_REFUSED(carom_world_step(world, 11), CAROM_ERROR_LIMIT);
    REQUIRE_REFUSED(carom_world_reserve(world, INT32_MAX, 0, 0, 0), CAROM_ERROR_ARGUMENT);

    carom_world *other = carom_world_create(NULL);
    carom_snapshot *foreign = carom_snapshot_create(other);
    carom_snapshot *empty = carom_snapshot_create(world);
    ck_assert(carom_world_save(other, foreign) == CAROM_OK);
    REQUIRE_REFUSED(carom_world_restore(world, foreign), CAROM_ERROR_ARGUMENT);
    REQUIRE_REFUSED(carom_world_save(world, foreign), CAROM_ERROR_ARGUMENT);
    REQUIRE_REFUSED(carom_world_restore(world, empty), CAROM_ERROR_ARGUMENT);
    carom_world_destroy(other);
    carom_snapshot_destroy(foreign);
    carom_snapshot_destroy(empty);

    carom_world_def def = hosted_world_def(&game);
    def.allocator.release = NULL;
    REQUIRE_REFUSED(carom_world_create(&def), CAROM_ERROR_ARGUMENT);
    close_scene();
}
END_TEST

START_TEST(a_mistake_in_every_frame_is_seldom_printed_and_hides_no_other) {
    printed = tmpfile();
    int console = divert_stderr();
    carom_world *world = carom_world_create(NULL);
    for (int frame = 0; frame < 1000; frame++) carom_world_step(world, -1 - (float)frame);
    carom_body_position(world, (carom_body){0});
    carom_world_destroy(world);
    restore_stderr(console);

    rewind(printed);
    char line[400];
    int lines = 0;
    while (fgets(line, sizeof line, printed)) lines++;
    fclose(printed);
    ck_assert_int_eq(lines, 4 + 7 + 1); // the first four, the 8th to the 512th, and the other mistake
    ck_assert_msg(strstr(line, "carom_body_position"), "the last line is %s", line);
}
END_TEST

START_TEST(a_step_of_zero_and_destroying_null_do_nothing) {
    open_scene();
    uint64_t hash = carom_world_hash(game.world);
    game.errors = 0;
    ck_assert(carom_world_step(game.world, 0) == CAROM_OK);
    carom_world_destroy(NULL);
    carom_snapshot_destroy(NULL);
    ck_assert(!game.errors && carom_world_hash(game.world) == hash);
    close_scene();
}
END_TEST

// The two destroyers return nothing and take only a pointer; the tests above give them NULL.
static uint32_t check_header(const char *path) {
    FILE *header = fopen(path, "r");
    ck_assert(header);
    uint32_t count = 0;
    for (char line[256]; fgets(line, sizeof line, header);) {
        if (strncmp(line, "CAROM_API ", 10) != 0) continue;
        char *end = strchr(line, '(');
        ck_assert_msg(end, "cannot find the name in %s", line);
        *end = 0;
        const char *name = strrchr(line, ' ') + 1;
        name += *name == '*';
        count++;
        if (strcmp(name, "carom_world_destroy") == 0 || strcmp(name, "carom_snapshot_destroy") == 0) continue;
        ck_assert_msg(sample_named(name), "%s needs a row in tests/safety/calls.c", name);
    }
    fclose(header);
    return count;
}

START_TEST(every_exported_function_is_in_the_table) {
    char pattern[1024];
    int root_length = (int)(sizeof __FILE__ - sizeof "tests/safety/mistake_test.c");
    snprintf(pattern, sizeof pattern, "%.*sinclude/carom/*.h", root_length, __FILE__);
    glob_t headers;
    ck_assert_msg(glob(pattern, 0, NULL, &headers) == 0, "nothing matches %s", pattern);
    uint32_t declared = 0;
    for (size_t i = 0; i < headers.gl_pathc; i++) declared += check_header(headers.gl_pathv[i]);
    globfree(&headers);
    ck_assert_uint_eq(declared, api_samples().count + 2);
}
END_TEST

TEST_PROGRAM(every_bad_argument_is_reported_and_changes_nothing, a_step_s_callback_may_read_but_not_change,
             nor_may_a_filter_that_an_edit_calls, nor_may_a_drawing_callback, calls_that_make_no_sense_are_refused,
             a_mistake_in_every_frame_is_seldom_printed_and_hides_no_other,
             a_step_of_zero_and_destroying_null_do_nothing, every_exported_function_is_in_the_table)
