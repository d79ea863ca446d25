#include "tests/safety/audit.h"

#include "base/digest.h"
#include "physics/events/events.h"
#include "physics/queries/probe.h"
#include "physics/shapes/geometry_cutter.h"
#include "tests/safety/ensure.h"

#include <carom/query.h>

static void enter_event(ledger *book, const carom_event *event) {
    bool begins = event->type == CAROM_CONTACT_BEGIN || event->type == CAROM_SENSOR_BEGIN;
    if (!begins && event->type != CAROM_CONTACT_END && event->type != CAROM_SENSOR_END) return;
    uint64_t key =
        digest_bits(digest_bits(mix_bits(event->type + (uint64_t)begins), event->a.shape.id), event->b.shape.id);
    uint32_t place = 0;
    while (place < book->count && book->open[place] != key) place++;
    ENSURE(begins == (place == book->count) && place < LEDGER_ROOM);
    book->open[place] = begins ? key : book->open[book->count - 1];
    book->count = begins ? book->count + 1 : book->count - 1;
}

uint64_t audit_events(ledger *book, const carom_world *world) {
    carom_events events = carom_world_events(world);
    uint64_t digest = 0;
    for (const carom_event *event = events.items; events.count-- > 0; event++) {
        enter_event(book, event);
        ENSURE(isfinite(event->point.x + event->point.y + event->normal.x + event->normal.y + event->speed +
                        event->impulse));
        digest = digest_bits(digest_bits(digest_bits(digest, event->type), event->a.body.id), event->b.shape.id);
        digest = digest_float(digest_vec2(digest, event->point), event->impulse);
        book->total_events++;
    }
    ENSURE(world->state.pending_events.count || book->count == world->state.touches.count);
    return digest;
}

// Results this close to a query's edge could fall either way.
#define BORDERLINE 1e-3F
// A part's bounds are floats, and those of a part that reaches farther than this may be off by BORDERLINE.
#define BLURRED_REACH 4000.0F

typedef struct brute_answers {
    float fraction, distance;
    int32_t fewest_overlaps, most_overlaps;
    bool blurred;
} brute_answers;

static void try_shape(const carom_world *world, uint32_t shape, vec2 point, vec2 delta, float radius,
                      brute_answers *answers) {
    const shape_record *record = shape_at(world, shape);
    probe tester = point_probe(widen(point));
    float nearest = FLT_MAX;
    float crack = 0;
    for (uint32_t i = 0; i < record->part_count; i++) {
        const part *target = part_at(world, record->first_part + i);
        if (target->kind == PIECE_NONE || part_is_sensor(world, target)) continue;
        if (!traits_at(world, target->traits)->category) continue;
        float reach = target->kind == PIECE_PLANE ? 0 : crm_part_extent(world, target);
        reach += length(target->center) + length(pose_of(world, target->body).local_center);
        answers->blurred |= reach > BLURRED_REACH;
        probe_result result;
        if (crm_probe_cast(world, &tester, delta, 1, target, &result))
            answers->fraction = min_float(answers->fraction, result.fraction);
        crack = max_float(crack, crack_near(world, target, tester.origin));
        if (crm_probe_distance(world, &tester, target, radius + 1 + crack, &result))
            nearest = min_float(nearest, result.distance);
    }
    answers->distance = min_float(answers->distance, nearest);
    answers->fewest_overlaps += nearest < radius - BORDERLINE;
    answers->most_overlaps += nearest < radius + crack + BORDERLINE;
}

void audit_queries(const carom_world *world, choices *source) {
    // Numbers that are not round, since a ray that grazes a corner could fall either way.
    random_source random = {choose(source, 65536)};
    float numbers[5];
    for (uint32_t i = 0; i < COUNT_OF(numbers); i++) numbers[i] = random_between(&random, -5, 5);
    vec2 point = {numbers[0], numbers[1]};
    vec2 delta = {2 * numbers[2], 2 * numbers[3]};
    float radius = max_float(0.01F + fabsf(numbers[4]) / 2, LEAST_SIZE * world->scale.unit); // or it is refused

    brute_answers answers = {FLT_MAX, FLT_MAX, 0, 0, false};
    for (uint32_t shape = 0; shape < world->state.shapes.count; shape++)
        if (slot_in_use(&world->state.shapes, shape) && body_at(world, shape_at(world, shape)->body)->enabled)
            try_shape(world, shape, point, delta, radius, &answers);
    if (answers.blurred) return;

    carom_hit hit;
    bool hits = carom_world_cast_ray(world, point, delta, NULL, &hit);
    ENSURE(hits == (answers.fraction <= 1) && (!hits || fabsf(hit.fraction - answers.fraction) < BORDERLINE));
    ENSURE(carom_world_cast_ray_any(world, point, delta, NULL, NULL) == hits);
    int32_t overlaps = carom_world_overlap_shape(world, carom_circle(point, radius), NULL, NULL, 0);
    ENSURE(overlaps >= answers.fewest_overlaps && overlaps <= answers.most_overlaps);
    carom_proximity nearest;
    if (!carom_world_nearest(world, point, radius, NULL, &nearest))
        ENSURE(!answers.fewest_overlaps);
    else if (answers.distance > BORDERLINE)
        ENSURE(fabsf(nearest.distance - answers.distance) < BORDERLINE);
    else
        ENSURE(nearest.distance < 2 * BORDERLINE);
}
