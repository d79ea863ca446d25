// Keeping parts in the hash that suits their body. Room is reserved when a part is made, for wherever it may go, so
// enabling, waking and moving never allocate.
#pragma once
#include "physics/world.h"

// The grid pairs no two proxies with the same tag. A negative group shuts out more than a body does.
#define TAG_GROUP 0x80000000U
// No group is numbered zero, so those tags are free for the parts of buried bodies, and the solid ones of kinematic
// ones.
#define TAG_BURIED TAG_GROUP
#define TAG_KINEMATIC (TAG_GROUP | TAG_NEVER_CAPPED)

// Whether a part that moves may pair with none of the level's, however many it passes over.
static inline bool shuns_the_level(const carom_world *world, const part *subject) {
    return !world->state.tally.static_sensors && subject->row < world->state.tally.list_starts[LIST_DYNAMIC_AWAKE] &&
           !part_is_sensor(world, subject);
}

// Makes room for `extra` more parts on static, or on other, bodies than the tally has.
bool crm_reserve_proxies(carom_world *world, bool is_static, uint32_t extra);

// The box of a part that has just appeared where it is. Two boxes overlap whenever their parts are near.
aabb crm_fresh_box(const carom_world *world, const part *subject);
// These leave its pairs to the caller.
void crm_insert_proxy(carom_world *world, uint32_t index, part_place place, aabb box);
void crm_withdraw_proxy(carom_world *world, uint32_t index);
void crm_move_proxy(carom_world *world, uint32_t index, aabb box);

// After a change to what decides which others it pairs with, and which queries find it.
void crm_retag_part(carom_world *world, uint32_t index);
// After a change to its geometry, or to whether it is bouncy.
void crm_refresh_bounds(carom_world *world, uint32_t index);
// These move it between the grid and the sleepers' hash, and leave its pairs to the caller. After waking parts
// `in_bulk`, the grid must be rebuilt.
void crm_part_fall_asleep(carom_world *world, uint32_t index);
void crm_part_wake(carom_world *world, uint32_t index, bool in_bulk);
// The box that a hash holds for a part.
aabb crm_proxy_box(const carom_world *world, const part *subject);
// Visits the index of each enabled part whose box overlaps `box`. False if the visitor stopped it.
bool crm_query_parts(const carom_world *world, aabb box, box_visitor *visit, void *context);
// The same without the static ones.
bool crm_query_movers(const carom_world *world, aabb box, box_visitor *visit, void *context);
// The same with an enabled part's own box, for those that it could pair with: a static part's are never static.
bool crm_query_partners(const carom_world *world, uint32_t index, box_visitor *visit, void *context);

// After every body has moved by minus `origin`.
void crm_shift_proxies(carom_world *world, dvec2 origin);
