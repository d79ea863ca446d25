/// @file
/// Creating a world, stepping it and watching what it costs.
#ifndef CAROM_WORLD_H
#define CAROM_WORLD_H

#include <carom/event.h>
#include <carom/types.h>

/// Which vector instructions a world uses. Results are the same, to the bit, for all of them.
typedef enum carom_simd {
    CAROM_SIMD_AUTO = 0, ///< The fastest that this processor has for each job.
    CAROM_SIMD_SCALAR = 1,
    CAROM_SIMD_SSE2 = 2,
    CAROM_SIMD_AVX2 = 3,
    CAROM_SIMD_NEON = 4,
    CAROM_SIMD_WASM = 5,
    CAROM_SIMD_AVX512 = 6 ///< From Intel's Ice Lake and AMD's Zen 4 on. #CAROM_SIMD_AUTO takes it from Zen 5 on.
} carom_simd;

/// Whether this build, on this processor, can use `simd`. Threads: any.
CAROM_API bool carom_simd_supported(carom_simd simd);

/// How to make a world. Start from carom_world_defaults().
typedef struct carom_world_def {
    uint32_t size;      ///< Set by carom_world_defaults().
    carom_vec2 gravity; ///< (0, -9.81), in lengths a second squared.
    /// 1, and from 1e-5 to 1e5. The size of a typical moving body, which scales every tolerance but not gravity: 0.03
    /// for pinball in metres, 32 for pixels.
    float length_unit;
    int32_t thread_count;      ///< 1, and from 1 to 64. The caller's thread is one of them.
    carom_simd simd;           ///< #CAROM_SIMD_AUTO. One that is not supported is an error.
    bool allow_sleep;          ///< true. Bodies that come to rest cost nothing until something disturbs them.
    float bounce_threshold;    ///< 0.5, in length units a second: slower impacts do not bounce or make hit events.
    carom_allocator allocator; ///< The C library's.
    /// NULL, which prints to stderr, and a mistake that repeats ever more rarely. Told of every failed call, in a
    /// message that is valid until it returns. It should not call Carom. Shared calls may report from several threads
    /// at once.
    void (*on_error)(void *context, carom_status status, const char *message);
    void *error_context; ///< Passed to `on_error`.

    float fixed_step;  ///< 1/60, and from 1e-6 to 1. The step of carom_world_advance(), in seconds.
    int32_t max_steps; ///< 4, and from 1 to 1,000. The most steps that one carom_world_advance() takes.

    /// NULL. Decides whether two shapes may collide, when they come near, their filters agree and either has
    /// #CAROM_CALL_FILTER. Its answer stands until carom_shape_refilter(), though it may be asked again at any time.
    /// It runs on the stepping thread, or within a call that edits the world, and may read the world but not change it.
    bool (*filter_pair)(void *context, const carom_side *a, const carom_side *b);
    /// NULL. May edit a contact's material before it is solved, or return false to let the shapes pass for now. Called
    /// when either has #CAROM_CALL_PRE_SOLVE, once a step or more. The contact's forces are zero, and an edit that is
    /// out of range is ignored. It runs on the stepping thread, and may read the world but not change it.
    bool (*pre_solve)(void *context, const carom_contact *contact, carom_mix *mix);
    void *callback_context; ///< Passed to `filter_pair` and `pre_solve`.

    /// NULL. The game's job system, in place of threads of the world's own when `thread_count` is above 1. It must call
    /// `job(data, i)` for each `i` below `count`, on any threads and in any order, and return when all have returned.
    /// One of the jobs becomes the stepping thread.
    void (*run_jobs)(void *context, void (*job)(void *data, int32_t index), void *data, int32_t count);
    void *job_context; ///< Passed to `run_jobs`.

    /// NULL. A monotonic clock in seconds, which turns on carom_world_profile(). It is read on the stepping thread, and
    /// never affects results.
    double (*clock)(void *context);
    void *clock_context; ///< Passed to `clock`.
} carom_world_def;

/// Fills the first `size` bytes of a definition with the defaults. For bindings; C callers use carom_world_defaults().
/// Threads: any.
CAROM_API void carom_world_def_init(carom_world_def *def, size_t size);

/// The default definition. Threads: any.
static inline carom_world_def carom_world_defaults(void) {
    carom_world_def def;
    carom_world_def_init(&def, sizeof def);
    return def;
}

/// Makes a world, or returns NULL and reports why. A NULL definition means the defaults. Threads: any.
CAROM_API carom_world *carom_world_create(const carom_world_def *def);

/// Frees a world and all that is in it. NULL does nothing. Threads: exclusive.
CAROM_API void carom_world_destroy(carom_world *world);

/// Sizes the world for these totals, so that a game within them need not allocate. `pairs` counts shapes that are near
/// each other: about five for each shape in a pile. The counts are for bodies that move, and their shapes. They allow
/// for up to 1,024 new combinations of material and filter, and as many of a body's damping, flags and given mass.
/// Threads: exclusive.
CAROM_API carom_status carom_world_reserve(carom_world *world, int32_t bodies, int32_t shapes, int32_t joints,
                                           int32_t pairs);

/// Moves the world on by `dt` seconds, from 0, which only empties the events, to 10. Steps need not be even, and a long
/// one is split. Forces last for one call, or wait for the next if `dt` is 0. After #CAROM_ERROR_MEMORY the world is
/// whole and can step again, but may have moved without its impacts. Threads: exclusive.
CAROM_API carom_status carom_world_step(carom_world *world, float dt);

/// The game loop: takes as many steps of `fixed_step` as `elapsed` seconds of real time pay for, up to `max_steps`, and
/// drops any time beyond that, so a slow frame cannot cause a slower one. Events cover all of its steps, and forces
/// last for this call. Draw with carom_body_interpolated_pose(). `steps`, which may be NULL, gets the number taken.
/// Threads: exclusive.
CAROM_API carom_status carom_world_advance(carom_world *world, float elapsed, int32_t *steps);

/// How far through the last step carom_body_interpolated_pose() shows bodies, from 0 to 1: the time that an advance has
/// left over, as a share of `fixed_step`, or 1 after carom_world_step(). Blend a camera or other state of the game's
/// own by it, and give it to carom_draw_def::step_fraction. Threads: shared.
CAROM_API float carom_world_step_fraction(const carom_world *world);

/// Seconds simulated so far. Threads: shared.
CAROM_API double carom_world_time(const carom_world *world);

/// A static body that every world has, at the origin. It cannot be destroyed, disabled, moved or given another type.
/// Threads: shared.
CAROM_API carom_body carom_world_ground(const carom_world *world);

/// In lengths a second squared. Threads: shared.
CAROM_API carom_vec2 carom_world_gravity(const carom_world *world);

/// In lengths a second squared, and within 1e7 length units. A change wakes every dynamic body. Threads: exclusive.
CAROM_API carom_status carom_world_set_gravity(carom_world *world, carom_vec2 gravity);

/// Makes `origin` the new (0, 0): everything moves by minus that. So does the ground, and with it the frame in which
/// its shapes and its joints' frames are given. Those are floats, so after a shift of over 1e4 length units, anchor new
/// joints to a static body nearby, and not to the world. Takes time in proportion to the whole world, and wakes
/// nothing. An error if it would put a body out of range. Threads: exclusive.
CAROM_API carom_status carom_world_shift_origin(carom_world *world, carom_dvec2 origin);

/// A digest of the simulated state, for desync checks. It is the same on every platform, and leaves out user data
/// and the time that carom_world_advance() has left over. Threads: shared.
CAROM_API uint64_t carom_world_hash(const carom_world *world);

/// What a world holds, and what its last step did. How a step's work is counted may differ between releases.
typedef struct carom_stats {
    int32_t awake_bodies;     ///< Enabled dynamic bodies that are awake.
    int32_t sleeping_bodies;  ///< Enabled dynamic bodies that are asleep.
    int32_t kinematic_bodies; ///< Enabled ones.
    int32_t static_bodies;    ///< Enabled ones, the ground included.
    int32_t disabled_bodies;  ///< Of any type.
    int32_t shapes;           ///< On all bodies.
    int32_t joints;           ///< Enabled or not.
    int32_t pairs;            ///< Pieces of shapes that are near each other, with one of them awake.
    int32_t contacts;         ///< Those pairs that the last step solved.
    int32_t islands;          ///< Sets of bodies that it solved together.
    int32_t impacts;          ///< Moments within it that were worked out one by one.
    int32_t held_bodies;      ///< Bodies that it stopped short, to keep its work bounded.
    carom_simd simd;          ///< The widest in use.
    int32_t thread_count;     ///< In use, which is fewer than asked if some would not start.
    uint64_t work;            ///< A count that grows with the cost of the last step, and is the same on any machine.
    uint64_t bytes;           ///< Held from the allocator.
    uint64_t allocations;     ///< Made since the world was created.
    uint64_t reserved[8];     ///< Zero.
} carom_stats;

/// Its counts, in constant time. Threads: shared.
CAROM_API carom_stats carom_world_stats(const carom_world *world);

/// One phase of a step. Names and their number may differ between releases.
typedef struct carom_phase {
    const char *name;        ///< Valid for as long as the library is loaded.
    double seconds;          ///< Zero when the world has no `clock`.
    double parallel_seconds; ///< The part of them in loops that threads shared. Zero on one thread.
    uint64_t reserved[1];    ///< Zero.
} carom_phase;

/// The time that the last step, or all the steps of the last advance, spent in each phase. Threads: shared.
CAROM_API int32_t carom_world_profile(const carom_world *world, carom_phase *phases, int32_t capacity);

#endif
