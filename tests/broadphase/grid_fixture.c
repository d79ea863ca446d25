#include "tests/broadphase/grid_fixture.h"

#include "tests/support/suite.h"

void start_grid(grid_fixture *f, uint64_t seed, instruction_set isa) {
    *f = (grid_fixture){.memory = crm_heap_make((carom_allocator){0}), .grid.isa = isa, .random = {seed}};
}

void finish_grid(grid_fixture *f) {
    crm_grid_release(&f->grid, &f->memory);
    REQUIRE(f->memory.bytes == 0, "memory leaked");
}

static void add_id(grid_fixture *f, uint32_t id, aabb box, uint32_t tag) {
    REQUIRE(crm_grid_reserve(&f->grid, &f->memory, f->grid.count + 1), "out of memory");
    uint32_t proxy = crm_grid_add(&f->grid, box, id, tag);
    REQUIRE(proxy == f->grid.count - 1, "a new proxy is not the last");
    if (id >= MOST_IDS) return;
    f->expected.handles[id] = proxy;
    f->expected.boxes[id] = box;
    f->expected.tags[id] = tag;
    f->expected.present[id] = true;
}

void add_box(grid_fixture *f, aabb box, uint32_t tag) { add_id(f, f->grid.count, box, tag); }

static void edit_id(grid_fixture *f, uint32_t id, aabb box, bool wanted) {
    reference *expected = &f->expected;
    uint32_t proxy = expected->handles[id];
    if (!expected->present[id]) {
        if (wanted) add_id(f, id, box, id % 7 ? id : 0);
    } else if (wanted) {
        expected->boxes[id] = box;
        crm_grid_move(&f->grid, proxy, box);
    } else {
        REQUIRE(f->grid.labels.items[proxy].id == id, "a proxy has the wrong id");
        expected->handles[f->grid.labels.items[f->grid.count - 1].id] = proxy;
        expected->present[id] = false;
        crm_grid_remove(&f->grid, proxy);
    }
}

uint64_t churn_grid(grid_fixture *f, layout kind, uint32_t ids, uint32_t fill) {
    uint64_t digest = 0;
    for (uint32_t edit = 0; edit < 3 * ids; edit++) {
        uint32_t id = random_below(&f->random, ids);
        aabb box = random_box(&f->random, kind);
        edit_id(f, id, box, random_below(&f->random, 100) < fill);
        if (edit % (1 + ids / 10) != 0) continue;
        if (random_below(&f->random, 8) == 0) crm_grid_rebuild(&f->grid, NULL);
        digest = digest * 31 + check_searches((subject){.grid = &f->grid}, &f->expected, &f->random, kind);
    }
    return digest;
}
