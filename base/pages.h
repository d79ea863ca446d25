// Advice to the system about memory. It changes no contents, and the system may ignore it.
#pragma once
#include <stddef.h>

// Asks for huge pages within a large block. Reads that jump about in one then miss the processor's table of pages far
// less often.
void crm_prefer_huge_pages(void *block, size_t size);
