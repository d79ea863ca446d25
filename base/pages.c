#define _GNU_SOURCE // for madvise under strict C11
#include "base/pages.h"

#if defined(__linux__)
#include <errno.h>
#include <stdint.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 1 << 21 };

// Only whole pages are named, since the rest of the first and the last is someone else's.
void crm_prefer_huge_pages(void *block, size_t size) {
    if (size < 2 * (size_t)HUGE_PAGE) return;
    const size_t lead = (HUGE_PAGE - (uintptr_t)block % HUGE_PAGE) % HUGE_PAGE;
    const int error = errno;
    (void)madvise((char *)block + lead, (size - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    errno = error;
}

#else

void crm_prefer_huge_pages(void *block, size_t size) { (void)block, (void)size; }

#endif
