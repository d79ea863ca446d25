// Copying only what has changed. Every write stamps its page with a number that is never used again, by its owner or by
// any that it is copied to or from, and a copy skips the pages whose stamps match.
#pragma once
#include <stddef.h>
#include <stdint.h>

// Where an author's stamps start from. It is never zero.
uint64_t crm_first_stamp(uint32_t author);

typedef struct stamped_pages {
    void *items;
    uint64_t *stamps;
    size_t size; // bytes in use
} stamped_pages;

// `to` has room for all of `from`.
void crm_copy_pages(stamped_pages to, stamped_pages from, size_t page_size);
