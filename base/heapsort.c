#include "base/heapsort.h"

#include <string.h>

typedef struct item {
    char bytes[8];
} item;

static void exchange(item *a, item *b) {
    item held;
    memcpy(&held, a, sizeof held);
    memmove(a, b, sizeof held);
    memcpy(b, &held, sizeof held);
}

static void sift_down(item *items, uint32_t parent, uint32_t count, item_order *precedes) {
    while (parent < count / 2) {
        uint32_t child = 2 * parent + 1;
        if (child + 1 < count && precedes(&items[child], &items[child + 1])) child++;
        if (!precedes(&items[parent], &items[child])) return;
        exchange(&items[parent], &items[child]);
        parent = child;
    }
}

void crm_heapsort(void *items, uint32_t count, item_order *precedes) {
    item *first = items;
    for (uint32_t parent = count / 2; parent--;) sift_down(first, parent, count, precedes);
    for (uint32_t end = count; end-- > 1;) {
        exchange(first, first + end);
        sift_down(first, 0, end, precedes);
    }
}
