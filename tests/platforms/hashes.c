// Runs each scene in every way that this platform offers, fails unless all agree, and prints a digest for .ci/platforms
// to compare with other platforms'. Given a scene's name, it prints that scene's digest after every step instead.
#include "tests/platforms/scenes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

enum { MOST_THREADS = 8, MOST_BODIES = 2000 };

typedef struct run_settings {
    carom_simd simd;
    int32_t threads;
    bool flush_to_zero;
} run_settings;

// For subnormal inputs as well as results, as audio code often sets it.
static void set_flush_to_zero(bool flush) {
#if defined(__SSE2__)
    const unsigned bits = 0x8040;
    _mm_setcsr(flush ? _mm_getcsr() | bits : _mm_getcsr() & ~bits);
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)flush << 24) : "memory");
#else
    (void)flush;
#endif
}

// A scene whose calls were refused would agree everywhere and show nothing.
static void stop_on_error(void *context, carom_status status, const char *message) {
    (void)context, (void)status;
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

// Poses and events are read through the API too, so that the comparison does not rest on the world's hash alone.
static void observe_world(scene_run *run) {
    uint64_t hash = carom_world_hash(run->world);
    OBSERVE(run, hash);
    carom_body bodies[MOST_BODIES];
    int32_t moved = carom_world_moved_bodies(run->world, bodies, MOST_BODIES);
    for (int32_t i = 0; i < moved && i < MOST_BODIES; i++) {
        carom_pose pose = carom_body_pose(run->world, bodies[i]);
        OBSERVE(run, pose);
    }
    carom_events events = carom_world_events(run->world);
    for (const carom_event *event = events.items; events.count-- > 0; event++) {
        OBSERVE(run, event->type);
        OBSERVE(run, event->a.shape);
        OBSERVE(run, event->b.shape);
        OBSERVE(run, event->point);
        OBSERVE(run, event->impulse);
    }
}

static void run_scene(const platform_scene *scene, run_settings settings, uint64_t digests[MOST_STEPS]) {
    set_flush_to_zero(settings.flush_to_zero);
    carom_world_def def = carom_world_defaults();
    def.simd = settings.simd;
    def.thread_count = settings.threads;
    def.on_error = stop_on_error;
    scene_run run = {.world = carom_world_create(&def)};
    scene->build(&run);
    for (int step = 0; step < scene->steps; step++) {
        if (scene->play) scene->play(&run, step);
        carom_world_step(run.world, STEP_SECONDS);
        observe_world(&run);
        digests[step] = run.digest;
    }
    carom_world_destroy(run.world);
}

static bool agrees(const platform_scene *scene, run_settings settings, const uint64_t expected[MOST_STEPS]) {
    uint64_t digests[MOST_STEPS] = {0};
    run_scene(scene, settings, digests);
    for (int step = 0; step < scene->steps; step++) {
        if (digests[step] == expected[step]) continue;
        fprintf(stderr, "%s differs from step %d with carom_simd %d, %d threads and flush-to-zero %s\n", scene->name,
                step, (int)settings.simd, (int)settings.threads, settings.flush_to_zero ? "on" : "off");
        return false;
    }
    return true;
}

static bool agrees_every_way(const platform_scene *scene, const uint64_t expected[MOST_STEPS]) {
    bool same = agrees(scene, (run_settings){CAROM_SIMD_AUTO, 1, true}, expected);
    carom_simd widths[CAROM_SIMD_AVX512] = {CAROM_SIMD_SCALAR};
    int width_count = 1;
    for (carom_simd simd = CAROM_SIMD_SSE2; simd <= CAROM_SIMD_AVX512; simd++) {
        if (!carom_simd_supported(simd)) continue;
        widths[width_count++] = simd;
        same &= agrees(scene, (run_settings){simd, 1, false}, expected);
    }
    // The thread counts take turns with the widths, as every pairing would be slow under an emulator.
    for (int32_t threads = 2; threads <= MOST_THREADS; threads++)
        same &=
            agrees(scene, (run_settings){widths[threads % width_count], threads, threads == MOST_THREADS}, expected);
    return same;
}

int main(int argument_count, char **arguments) {
    const char *traced = argument_count > 1 ? arguments[1] : NULL;
    bool passed = !traced;
    for (const platform_scene *scene = SCENES; scene < SCENES + SCENE_COUNT; scene++) {
        if (traced && strcmp(traced, scene->name) != 0) continue;
        uint64_t digests[MOST_STEPS] = {0};
        run_scene(scene, (run_settings){CAROM_SIMD_SCALAR, 1, false}, digests);
        for (int step = traced ? 0 : scene->steps - 1; step < scene->steps; step++)
            printf("%-10s step %3d %016" PRIx64 "\n", scene->name, step, digests[step]);
        passed = traced || (agrees_every_way(scene, digests) && passed);
    }
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
