#include "physics/closing.h"

enum { CONTACTS_TO_A_TASK = 32 * MARKS_TO_A_WORD };

typedef struct closing_search {
    uint32_t flag;
    shared_flag found;
} closing_search;

static void find_closing(step *now, void *context, uint32_t begin, uint32_t end) {
    closing_search *search = context;
    const step_scratch *scratch = now->scratch;
    const closing_kernels *kernels = PICK_KERNELS(crm_closing_kernels, isa_for_bodies(now));
    for (; begin < end; begin += MARKS_TO_A_WORD) {
        uint32_t bits = kernels->find(now->world, scratch->edges.items + begin, min_index(end - begin, MARKS_TO_A_WORD),
                                      search->flag);
        scratch->marks.items[begin / MARKS_TO_A_WORD] = bits;
        if (bits) raise_flag(&search->found);
    }
}

bool crm_mark_closing(step *now, uint32_t flag) {
    step_scratch *scratch = now->scratch;
    closing_search search = {flag, {0}};
    if (now->failed || !reserve_marks(now, scratch->contact_count)) return false;
    crm_split_work((task_split){now, 0, scratch->contact_count, CONTACTS_TO_A_TASK, find_closing, &search});
    return search.found.value;
}
