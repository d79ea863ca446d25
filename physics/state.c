#include "physics/state.h"

#include "base/stamps.h"

void crm_state_init(world_state *state, uint32_t author) {
    *state = (world_state){0};
#define MAKE_STORE(type, name) state->name = crm_store_make(sizeof(type), author);
#define MAKE_INTERN(type, name) state->name = crm_intern_make(sizeof(type), author);
    STATE_STORES(MAKE_STORE)
    STATE_INTERNS(MAKE_INTERN)
    state->static_hash.clock = state->sleeper_hash.clock = crm_first_stamp(author);
}

void crm_state_use(world_state *state, instruction_set isa, float unit) {
    state->grid.isa = state->static_hash.isa = state->sleeper_hash.isa = state->field_hash.isa = isa;
    state->static_hash.search_size = unit;
}

void crm_state_release(world_state *state, heap *memory) {
#define RELEASE_STORE(type, name) crm_store_release(&state->name, memory);
#define RELEASE_INTERN(type, name) crm_intern_release(&state->name, memory);
#define RELEASE_ARRAY(type, name) array_release(memory, &state->name);
#define RELEASE_MAP(name) crm_map_release(&state->name, memory);
    STATE_STORES(RELEASE_STORE)
    STATE_INTERNS(RELEASE_INTERN)
    STATE_ARRAYS(RELEASE_ARRAY)
    STATE_MAPS(RELEASE_MAP)
    crm_hash_release(&state->static_hash, memory);
    crm_hash_release(&state->sleeper_hash, memory);
    crm_hash_release(&state->field_hash, memory);
    crm_grid_release(&state->grid, memory);
}

bool crm_state_reserve_copy(world_state *to, heap *memory, const world_state *from) {
#define RESERVE_STORE(type, name) crm_store_reserve_copy(&to->name, memory, &from->name) &&
#define RESERVE_INTERN(type, name) crm_intern_reserve_copy(&to->name, memory, &from->name) &&
#define RESERVE_ARRAY(type, name) crm_array_match(memory, &to->name, &from->name, sizeof(type)) &&
#define RESERVE_MAP(name) crm_map_reserve_copy(&to->name, memory, &from->name) &&
    return STATE_STORES(RESERVE_STORE) STATE_INTERNS(RESERVE_INTERN) STATE_ARRAYS(RESERVE_ARRAY) STATE_MAPS(RESERVE_MAP)
               crm_hash_reserve_copy(&to->static_hash, memory, &from->static_hash) &&
           crm_hash_reserve_copy(&to->sleeper_hash, memory, &from->sleeper_hash) &&
           crm_hash_reserve_copy(&to->field_hash, memory, &from->field_hash) &&
           crm_grid_reserve_copy(&to->grid, memory, &from->grid);
}

void crm_state_copy(world_state *to, const world_state *from) {
#define COPY_STORE(type, name) crm_store_copy(&to->name, &from->name);
#define COPY_INTERN(type, name) crm_intern_copy(&to->name, &from->name);
#define COPY_ARRAY(type, name) array_copy(&to->name, &from->name);
#define COPY_MAP(name) crm_map_copy(&to->name, &from->name);
    STATE_STORES(COPY_STORE)
    STATE_INTERNS(COPY_INTERN)
    STATE_ARRAYS(COPY_ARRAY)
    STATE_MAPS(COPY_MAP)
    crm_hash_copy(&to->static_hash, &from->static_hash);
    crm_hash_copy(&to->sleeper_hash, &from->sleeper_hash);
    crm_hash_copy(&to->field_hash, &from->field_hash);
    crm_grid_copy(&to->grid, &from->grid);
    to->tally = from->tally;
}

size_t crm_state_size(const world_state *state) {
    size_t size = sizeof state->tally + crm_hash_size(&state->static_hash) + crm_hash_size(&state->sleeper_hash) +
                  crm_hash_size(&state->field_hash) + crm_grid_size(&state->grid);
#define ADD_STORE(type, name) size += store_size(&state->name);
#define ADD_INTERN(type, name) size += store_size(&state->name.records) + map_size(&state->name.by_digest);
#define ADD_ARRAY(type, name) size += state->name.count * sizeof(type);
#define ADD_MAP(name) size += map_size(&state->name);
    STATE_STORES(ADD_STORE)
    STATE_INTERNS(ADD_INTERN)
    STATE_ARRAYS(ADD_ARRAY)
    STATE_MAPS(ADD_MAP)
    return size;
}
