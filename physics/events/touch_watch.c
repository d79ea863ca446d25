// Finding the few reporting pairs whose touch may have begun or ended in a step. Most leave by a bound on their motion,
// and most of the rest once they have been measured a vector at a time.
#include "physics/contacts/contact_rules.h"
#include "physics/contacts/refresh_kernel.h"
#include "physics/events/touches.h"

enum { PAIRS_TO_A_TASK = 16 * MARKS_TO_A_WORD };

// Such a pair is measured by rules that the kernels do not know.
enum { PAIR_UNUSUAL = PAIR_SENSOR | PAIR_PASSING | PAIR_VETOED };

// The kernels measure in another frame, and may take another face where two are this many touching distances apart.
#define DOUBT 2.0F

static void mark_pair(const step *now, uint32_t index) {
    now->scratch->marks.items[index / MARKS_TO_A_WORD] |= 1U << index % MARKS_TO_A_WORD;
}

static bool is_whole_shape(const carom_world *world, uint32_t index) {
    return shape_at(world, part_at(world, index)->shape)->part_count == 1;
}

static bool may_have_changed(const carom_world *world, uint32_t index, float separation) {
    const part_pair *pair = &world->state.pairs.items[index];
    const float doubt = DOUBT * world->scale.touch;
    if (pair->flags & PAIR_BEGUN) return separation > world->scale.slop - doubt;
    if (separation <= world->scale.touch + doubt || normal_force_of(world, index) > 0) return true;
    return separation <= world->scale.slop + doubt &&
           !(is_whole_shape(world, pair->a) && is_whole_shape(world, pair->b));
}

static void add_to_measure(const carom_world *world, pair_list *list, uint32_t index) {
    list->lengths[list->count] = world->scale.slop + DOUBT * world->scale.touch;
    list->indices[list->count++] = index;
}

// Measures all the classes that have a kernel, and empties their lists.
static void measure_classes(const step *now, pair_list classes[PAIR_OTHER], bool in_windows) {
    for (uint32_t kind = 0; kind < PAIR_OTHER; kind++) {
        pair_list *own = &classes[kind];
        if (!own->count) continue;
        (in_windows ? window_kernels_for : refresh_kernels_for)(now, own->count)->measure(now, (pair_class)kind, own);
        for (uint32_t i = 0; i < own->count; i++)
            if (may_have_changed(now->world, own->indices[i], own->lengths[i])) mark_pair(now, own->indices[i]);
        own->count = 0;
    }
}

static void measure_listed(const step *now, const pair_list *list) {
    const carom_world *world = now->world;
    pair_list classes[PAIR_OTHER + 1];
    for (uint32_t kind = 0; kind <= PAIR_OTHER; kind++) classes[kind].count = 0;
    for (const uint32_t *index = list->indices; index < list->indices + list->count; index++) {
        const part_pair *pair = &world->state.pairs.items[*index];
        if (pair->flags & PAIR_UNUSUAL)
            mark_pair(now, *index);
        else if (!(pair->flags & PAIR_AWKWARD))
            add_to_measure(world, &classes[pair->pair_class], *index);
        else if (!(pair->flags & PAIR_BEGUN) || !crm_surely_touches(world, *index))
            add_to_measure(world, &classes[class_of_whole_parts(world, pair)], *index);
    }
    measure_classes(now, classes, false);
    const pair_list *others = &classes[PAIR_OTHER];
    for (const uint32_t *index = others->indices; index < others->indices + others->count; index++) {
        const pair_class kind = class_in_window(world, &world->state.pairs.items[*index]);
        if (kind == PAIR_OTHER)
            mark_pair(now, *index);
        else
            add_to_measure(world, &classes[kind], *index);
    }
    measure_classes(now, classes, true);
}

static void watch_pairs(step *now, void *context, uint32_t begin, uint32_t end) {
    (void)context;
    for (uint32_t i = begin; i < end; i += MARKS_TO_A_WORD) now->scratch->marks.items[i / MARKS_TO_A_WORD] = 0;
    while (begin < end) {
        pair_list list;
        list.count = 0;
        begin = gap_kernels_of(now)->watch(now, begin, end, &list);
        if (list.count) measure_listed(now, &list);
    }
}

bool crm_mark_changing_touches(step *now) {
    const uint32_t count = now->world->state.tally.awake_pairs;
    if (!reserve_marks(now, count)) return false;
    crm_split_work((task_split){now, 0, count, PAIRS_TO_A_TASK, watch_pairs, NULL});
    return true;
}
