#include "tests/safety/host.h"

#include "base/float_mode.h"
#include "tests/safety/ensure.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Fresh memory is filled with one of these in turn, so that reading it unset parts two runs of one game.
static const uint8_t LITTER[] = {0xFF, 0x00, 0x7F, 0x3D, 0xC1};
enum { MOST_LITTER = 1 << 16 };

static void *allocate(void *context, size_t size, size_t alignment) {
    host *game = context;
    uint64_t request = game->requests++;
    if (request >= game->fail_from && request < game->fail_until) return NULL;
    void *memory = aligned_alloc(alignment, size);
    ENSURE(memory);
    memset(memory, LITTER[request % sizeof LITTER], size < MOST_LITTER ? size : MOST_LITTER);
    game->bytes += size;
    if (game->bytes > game->most_bytes) game->most_bytes = game->bytes;
    return memory;
}

static void release(void *context, void *memory, size_t size) {
    host *game = context;
    ENSURE(memory && size <= game->bytes);
    game->bytes -= size;
    free(memory);
}

static void note_error(void *context, carom_status status, const char *message) {
    host *game = context;
    ENSURE(status != CAROM_OK && strncmp(message, "carom_", 6) == 0);
    game->errors++;
    game->memory_errors += status == CAROM_ERROR_MEMORY;
    game->status = status;
    snprintf(game->message, sizeof game->message, "%s", message);
}

// Callbacks may read the world, in whatever state they find it.
static void look_around(host *game, const carom_side *side) {
    if (game->meddle) game->meddle(game->meddle_data);
    ENSURE(carom_shape_body(game->world, side->shape).id == side->body.id);
    carom_contact contact;
    carom_body_contacts(game->world, side->body, &contact, 1);
    carom_world_cast_ray(game->world, (carom_vec2){-5, 1}, (carom_vec2){10, -3}, NULL, NULL);
}

static bool filter_pair(void *context, const carom_side *a, const carom_side *b) {
    look_around(context, a);
    return (a->shape.id + b->shape.id) % 3 != 0;
}

static bool pre_solve(void *context, const carom_contact *contact, carom_mix *mix) {
    look_around(context, &contact->b);
    uint64_t whim = (contact->a.shape.id + contact->b.shape.id) % 5;
    if (whim == 1) mix->restitution = 0.8F;
    if (whim == 2) mix->conveyor_speed = 2;
    if (whim == 3) mix->friction = mix->kick_speed = mix->conveyor_speed = NAN;
    return whim != 4;
}

carom_world_def hosted_world_def(host *game) {
    carom_world_def def = carom_world_defaults();
    def.allocator = (carom_allocator){allocate, release, game};
    def.on_error = note_error;
    def.filter_pair = filter_pair;
    def.pre_solve = pre_solve;
    def.error_context = def.callback_context = game;
    return def;
}

static void note_figure(void *context, carom_vec2 at, float size, const carom_pen *pen) {
    host *game = context;
    ENSURE(pen->layer && !isnan(at.x) && !isnan(at.y) && !isnan(size));
    game->figures++;
    if (game->meddle) game->meddle(game->meddle_data);
}

static void draw_line(void *context, carom_vec2 a, carom_vec2 b, const carom_pen *pen) {
    note_figure(context, a, b.x + b.y, pen);
}

static void draw_circle(void *context, carom_vec2 center, float radius, carom_vec2 axis, const carom_pen *pen) {
    note_figure(context, center, radius + axis.x, pen);
}

static void draw_capsule(void *context, carom_vec2 a, float radius_a, carom_vec2 b, float radius_b,
                         const carom_pen *pen) {
    note_figure(context, a, radius_a + radius_b + b.x, pen);
}

static void draw_polygon(void *context, const carom_vec2 *points, int32_t count, float radius, const carom_pen *pen) {
    ENSURE(count >= 3);
    note_figure(context, points[count - 1], radius, pen);
}

static void draw_arc(void *context, carom_vec2 center, float radius, float start_angle, float sweep, float thickness,
                     const carom_pen *pen) {
    note_figure(context, center, radius + start_angle + sweep + thickness, pen);
}

carom_draw_def hosted_draw_def(host *game, bool only_lines) {
    carom_draw_def def = carom_draw_defaults();
    def.context = game;
    def.line = draw_line;
    if (only_lines) return def;
    def.point = note_figure;
    def.circle = draw_circle;
    def.capsule = draw_capsule;
    def.polygon = draw_polygon;
    def.arc = draw_arc;
    return def;
}

#if defined(__SSE2__)
static uint64_t mode_bits(const host *game) {
    enum { ROUNDING_SHIFT = 13, FLUSH_AND_DENORMALS_ARE_ZERO = 0x8040 };
    return DEFAULT_FLOAT_MODE | game->float_mode % 4 << ROUNDING_SHIFT |
           game->float_mode / 4 * FLUSH_AND_DENORMALS_ARE_ZERO;
}
#elif defined(__aarch64__)
static uint64_t mode_bits(const host *game) { return (uint64_t)game->float_mode << 22; }
#else
static uint64_t mode_bits(const host *game) { return game->float_mode ? FE_UPWARD : FE_TONEAREST; }
#endif

void enter_host_mode(const host *game) {
    if (game->float_mode) write_float_mode(mode_bits(game));
}

// On x86 the mode's register also records each result that was rounded, and each subnormal operand.
void leave_host_mode(const host *game) {
    if (!game->float_mode) return;
    uint64_t found = read_float_mode();
    write_float_mode(DEFAULT_FLOAT_MODE);
    ENSURE(found == mode_bits(game));
}
