#include "physics/contacts/closing.h"

enum { CONTACTS_TO_A_TASK = 32 * MARKS_TO_A_WORD };

typedef struct closing_search {
    uint32_t flag;
    closing_watch *kept;
    shared_flag found;
} closing_search;

static void find_closing(step *now, void *context, uint32_t begin, uint32_t end) {
    closing_search *search = context;
    const step_scratch *scratch = now->scratch;
    const closing_kernels *kernels = closing_kernels_of(now);
    for (; begin < end; begin += MARKS_TO_A_WORD) {
        closing_watch passing;
        closing_watch *watch = search->kept ? &search->kept[begin / MARKS_TO_A_WORD] : &passing;
        kernels->watch(now, scratch->edges.items + begin, min_index(end - begin, MARKS_TO_A_WORD), search->flag, watch);
        const uint32_t bits = kernels->find(watch, now->world->state.velocities.items, UINT32_MAX);
        scratch->marks.items[begin / MARKS_TO_A_WORD] = bits;
        if (bits) raise_flag(&search->found);
    }
}

bool crm_mark_closing(step *now, uint32_t flag, closing_watch *kept) {
    step_scratch *scratch = now->scratch;
    closing_search search = {flag, kept, {0}};
    if (now->failed || !reserve_marks(now, scratch->contact_count)) return false;
    crm_split_work((task_split){now, 0, scratch->contact_count, CONTACTS_TO_A_TASK, find_closing, &search});
    return search.found.value;
}
