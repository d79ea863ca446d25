#include "base/stamps.h"

#include "base/map.h"

#include <string.h>

// Each author counts from its own scattered place among the 2^64 stamps. Equal shares would be too few for a search
// that clones its world millions of times, or too small for a world that runs for days.
uint64_t crm_first_stamp(uint32_t author) { return mix_bits((uint64_t)author + 1); }

void crm_copy_pages(stamped_pages to, stamped_pages from, size_t page_size) {
    for (size_t page = 0, start = 0; start < from.size; page++, start += page_size) {
        if (start < to.size && to.stamps[page] == from.stamps[page]) continue;
        const size_t left = from.size - start;
        memcpy((char *)to.items + start, (const char *)from.items + start, left < page_size ? left : page_size);
        to.stamps[page] = from.stamps[page];
    }
}
