#include "tests/safety/driver.h"

#include "base/digest.h"
#include "physics/world.h"
#include "tests/safety/audit.h"
#include "tests/safety/calls.h"
#include "tests/safety/ensure.h"
#include "tests/safety/validator.h"
#include "tests/support/scribble.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Past this many parts, pairs or legs of paths a game only takes things away, so that each call stays quick.
enum { MOST_PARTS = 200, MOST_PAIRS = 120, MOST_LEGS = 100, LONGEST_ROUND = 24, OPENING_CALLS = 4 };

typedef struct player {
    host game;
    ledger book, saved_book;
    bool tracing, scribbles;
    game_summary *summary;
} player;

static const api_sample *choose_sample(const player *self, choices *source) {
    const world_state *state = &self->game.world->state;
    bool jammed = state->legs.count > MOST_LEGS && one_in(source, 2);
    if (jammed || state->parts.used > MOST_PARTS || state->pairs.count > MOST_PAIRS)
        return sample_named("carom_shape_destroy");
    api_table table = api_samples();
    const api_sample *sample = table.items;
    for (uint32_t ticket = choose(source, table.total_weight); ticket >= sample->weight; sample++)
        ticket -= sample->weight;
    return sample;
}

// A NULL world has no handler, and would print.
static void spoil_any(arguments *a, const field_list *fields, choices *source) {
    if (!fields->count) return;
    const argument_field *field = fields->items[choose(source, fields->count)];
    if (flaw_count(field) && strcmp(field_name(field), "world") != 0)
        spoil(a, field, choose(source, flaw_count(field)));
}

// Stops the bodies in mid-air, and returns the seconds that it then takes to fall asleep.
static float lull(carom_world *world) {
    carom_body bodies[MOST_PARTS];
    int32_t count = carom_world_bodies(world, bodies, MOST_PARTS);
    for (int32_t i = 0; i < count && i < MOST_PARTS; i++) {
        carom_body_set_gravity_scale(world, bodies[i], 0);
        carom_bodies_set_velocities(world, 1, &bodies[i], 0, &(carom_velocity){{0, 0}, 0}, 0);
    }
    return 0.55F;
}

static void note_step(player *self) {
    carom_stats stats = carom_world_stats(self->game.world);
    game_summary *summary = self->summary;
    summary->most_contacts = max_index(summary->most_contacts, (uint32_t)stats.contacts);
    summary->most_sleepers = max_index(summary->most_sleepers, (uint32_t)stats.sleeping_bodies);
    summary->most_impacts = max_index(summary->most_impacts, (uint32_t)stats.impacts);
}

// Returns a digest of all that the call did.
static uint64_t play_call(player *self, choices *source) {
    host *game = &self->game;
    const api_sample *sample = choose_sample(self, source);
    bool steps = strcmp(sample->name, "carom_world_step") == 0 || strcmp(sample->name, "carom_world_advance") == 0;
    arguments a;
    choose_arguments(&a, game, &sample->fields, source);
    if (steps && a.dt <= 10) a.dt = min_float(a.dt, 0.05F);
    if (steps && one_in(source, 10) && game->world->state.pairs.count < MOST_PAIRS / 3) a.dt += lull(game->world);
    if (one_in(source, 12)) spoil_any(&a, &sample->fields, source);
    if (self->tracing) printf("%s\n", sample->name);

    if (steps && self->scribbles) scribble_on_spare_memory(game->world, self->summary->calls);
    uint64_t before = carom_world_hash(game->world);
    game->errors = 0;
    double result = sample->make(&a);
    if (self->tracing && game->errors) printf("    %s\n", game->message);
    validate_world(game->world);
    uint64_t after = carom_world_hash(game->world);
    bool stepped = steps && (result == CAROM_OK || result == CAROM_ERROR_MEMORY);
    // A bulk creation that runs out of memory leaves no body behind, but has used up handles and woken sleepers.
    bool undone = game->status == CAROM_ERROR_MEMORY && strcmp(sample->name, "carom_bodies_create") == 0;
    ENSURE(!isnan(result));
    ENSURE(after == before || stepped || undone || (!game->errors && sample->role <= CREATES));
    ENSURE(sample->role != CHANGES || result == CAROM_OK || result == (double)game->status);

    self->summary->calls++;
    self->summary->refusals += game->errors != 0;
    self->summary->starved_calls += game->errors && game->status == CAROM_ERROR_MEMORY;
    if (stepped) note_step(self);
    if (one_in(source, 4)) audit_queries(game->world, source);
    return digest_bits(digest_number(after, result), stepped ? audit_events(&self->book, game->world) : 0);
}

typedef struct round_record {
    choices start, end;
    uint32_t length;
    uint64_t digests[LONGEST_ROUND];
} round_record;

static round_record play_round(player *self, choices start, uint32_t length) {
    round_record record = {start, start, length, {0}};
    for (uint32_t i = 0; i < length; i++) record.digests[i] = play_call(self, &record.end);
    return record;
}

static void replay_round(player *self, const round_record *record, const char *manner) {
    if (self->tracing) printf("again, %s:\n", manner);
    choices source = record->start;
    for (uint32_t i = 0; i < record->length; i++) ENSURE(play_call(self, &source) == record->digests[i]);
    if (self->tracing) printf("onward:\n");
}

static void save(player *self) {
    ENSURE(carom_world_save(self->game.world, self->game.snapshot) == CAROM_OK);
    self->saved_book = self->book;
}

static void restore(player *self) {
    ENSURE(carom_world_restore(self->game.world, self->game.snapshot) == CAROM_OK);
    validate_world(self->game.world);
    self->book = self->saved_book;
}

// Gives the player a clone of its world, and returns the original.
static carom_world *take_clone(player *self) {
    carom_world *original = self->game.world;
    self->game.world = carom_world_clone(original);
    ENSURE(self->game.world && carom_world_hash(self->game.world) == carom_world_hash(original));
    validate_world(self->game.world);
    return original;
}

// A clone, whose working memory is yet to grow, plays while some allocations fail.
static void play_starved(player *self, choices *source, uint32_t length) {
    ledger book = self->book;
    carom_world *original = take_clone(self);
    uint32_t granted = choose(source, 64);
    starve(&self->game, granted, 1 + choose(source, 4) * 4);
    *source = play_round(self, *source, length).end;
    starve(&self->game, 0, 0);
    carom_world_destroy(self->game.world);
    self->game.world = original;
    self->book = book;
}

typedef enum round_kind { PLAIN, RESTORED, CLONED, STARVED, ROLLED_BACK, ROUND_KINDS } round_kind;

static void take_turn(player *first, player *twin, choices *source) {
    round_kind kind = (round_kind)(choose(source, 2 * ROUND_KINDS - 1) % ROUND_KINDS);
    uint32_t length = 1 + choose(source, LONGEST_ROUND);
    if (kind == STARVED) {
        play_starved(first, source, length);
        return;
    }
    if (kind == ROLLED_BACK || kind == RESTORED) {
        (kind == RESTORED ? save : restore)(first);
        (kind == RESTORED ? save : restore)(twin);
    }
    ledger book = first->book;
    carom_world *original = kind == CLONED ? take_clone(first) : NULL;
    round_record record = play_round(first, *source, length);
    *source = record.end;
    replay_round(twin, &record, "on the twin");
    if (kind == RESTORED) {
        restore(first);
        replay_round(first, &record, "after a restore");
    } else if (original) {
        carom_world *clone = first->game.world;
        first->game.world = original;
        first->book = book;
        replay_round(first, &record, "on the original");
        carom_world_destroy(original);
        first->game.world = clone;
    }
}

// False if the definition was refused.
static bool open_player(player *self, choices *source, carom_simd simd, int32_t threads) {
    arguments a;
    choose_arguments(&a, &self->game, &sample_named("carom_world_create")->fields, source);
    a.world_def.simd = carom_simd_supported(simd) ? simd : CAROM_SIMD_SCALAR;
    a.world_def.thread_count = threads;
    a.world_def.fixed_step = min_float(a.world_def.fixed_step, 0.1F);
    carom_world *world = self->game.world = carom_world_create(&a.world_def);
    if (!world) return false;
    self->game.snapshot = carom_snapshot_create(world);
    self->tracing = getenv("CAROM_TRACE");
    // A trough, so that bodies meet and come to rest.
    static const carom_vec2 trough[] = {{-6, 30}, {-6, -4}, {6, -4}, {6, 30}};
    carom_shape_create(world, carom_world_ground(world), carom_chain(trough, 4, false), NULL);
    const api_sample *populate = sample_named("carom_bodies_create");
    choices opening = {.random = {choose(source, 256)}, .left = SIZE_MAX};
    for (int i = 0; i < OPENING_CALLS; i++) {
        choose_arguments(&a, &self->game, &populate->fields, &opening);
        populate->make(&a);
    }
    save(self);
    return true;
}

// Every begin gets its end when its shapes go.
static void close_player(player *self) {
    carom_world *world = self->game.world;
    if (!world) return;
    for (carom_body body; carom_world_bodies(world, &body, 1);) ENSURE(carom_body_destroy(world, body) == CAROM_OK);
    ENSURE(carom_world_step(world, 0.01F) == CAROM_OK);
    validate_world(world);
    audit_events(&self->book, world);
    ENSURE(self->book.count == 0);
    self->summary->events += self->book.total_events;
    carom_world_destroy(world);
    carom_snapshot_destroy(self->game.snapshot);
    ENSURE(self->game.bytes == 0);
}

void play_game(choices source, int32_t twin_threads, game_summary *summary) {
    player first = {.summary = summary};
    player twin = {.summary = summary, .scribbles = true, .game.float_mode = (uint32_t)(source.left % FLOAT_MODES)};
    // Left to choose, a world this small would never use the widest vectors.
    const carom_simd vector =
        source.left % 2 && carom_simd_supported(CAROM_SIMD_AVX512) ? CAROM_SIMD_AVX512 : CAROM_SIMD_SSE2;
    carom_simd twin_simd = one_in(&source, 2) ? vector : CAROM_SIMD_SCALAR;
    choices twin_source = source;
    if (open_player(&first, &source, CAROM_SIMD_AUTO, 1) && open_player(&twin, &twin_source, twin_simd, twin_threads))
        while (source.left) take_turn(&first, &twin, &source);
    close_player(&first);
    close_player(&twin);
}
