// Sorting in place, in n log n time and in the same order on every platform, for items of eight bytes.
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef bool item_order(const void *earlier, const void *later);

void crm_heapsort(void *items, uint32_t count, item_order *precedes);
