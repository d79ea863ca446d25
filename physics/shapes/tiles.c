#include "physics/shapes/tiles.h"

#include "physics/pairs/proxies.h"
#include "physics/shapes/geometry_cutter.h"
#include "physics/shapes/part_edits.h"
#include "physics/shapes/shapes.h"

enum {
    BOX_VERTICES = 4,
    SLOPE_VERTICES = 3,
    SLOPE_KINDS = 4,
    SHARED_VERTICES = BOX_VERTICES + SLOPE_KINDS * SLOPE_VERTICES
};

static piece_kind tile_piece_kind(uint32_t tile) {
    return tile == CAROM_TILE_EMPTY ? PIECE_NONE : tile == CAROM_TILE_SOLID ? PIECE_BOX : PIECE_POLYGON;
}

static uint16_t tile_vertex_count(uint32_t tile) {
    return tile == CAROM_TILE_EMPTY ? 0 : tile == CAROM_TILE_SOLID ? BOX_VERTICES : SLOPE_VERTICES;
}

// Among the shared vertices.
static uint32_t tile_first_vertex(uint32_t tile) {
    return tile <= CAROM_TILE_SOLID ? 0 : BOX_VERTICES + SLOPE_VERTICES * (tile - CAROM_TILE_SLOPE_MIN_X_MIN_Y);
}

static carom_tile tile_of(const part *head, const part *tile) {
    if (tile->kind == PIECE_NONE) return CAROM_TILE_EMPTY;
    uint32_t first = tile->first_vertex - head->first_vertex;
    if (first == 0) return CAROM_TILE_SOLID;
    return (carom_tile)(CAROM_TILE_SLOPE_MIN_X_MIN_Y + (first - BOX_VERTICES) / SLOPE_VERTICES);
}

static void fill_shared_vertices(piece_vertex vertices[SHARED_VERTICES], vec2 size, rotation turn) {
    crm_box_vertices(vertices, size, turn);
    for (uint32_t corner = 0; corner < SLOPE_KINDS; corner++) {
        piece_vertex *slope = vertices + tile_first_vertex(CAROM_TILE_SLOPE_MIN_X_MIN_Y + corner);
        for (uint32_t i = 0; i < SLOPE_VERTICES; i++) slope[i] = vertices[(corner + i + 3) % BOX_VERTICES];
        slope[2].normal = normalize_or(turn_right(sub(slope[0].point, slope[2].point)), slope[2].normal);
    }
}

// Returns how many tiles are not empty.
static uint32_t check_tile_map(cutter *cut) {
    const carom_geometry *map = cut->geometry;
    crm_cut_check_size(cut, "tile_size.x", map->values[0]);
    crm_cut_check_size(cut, "tile_size.y", map->values[1]);
    crm_check_choice(cut->call, "columns", map->count, 1, INT32_MAX);
    crm_check_choice(cut->call, "rows", map->ring_count, 1, INT32_MAX);
    if (!cut->call->status && (int64_t)map->count * map->ring_count > MOST_TILES)
        crm_fail(cut->call, CAROM_ERROR_LIMIT, "the map has %d by %d tiles; the limit is %d in all", map->count,
                 map->ring_count, MOST_TILES);
    crm_check_point(cut->call, "the map's size",
                    (dvec2){(double)map->values[0] * map->count, (double)map->values[1] * map->ring_count});
    uint32_t filled = 0;
    for (int32_t i = 0; !cut->call->status && map->tiles && i < map->count * map->ring_count; i++) {
        if (map->tiles[i] > CAROM_TILE_SLOPE_MIN_X_MAX_Y)
            crm_fail(cut->call, CAROM_ERROR_ARGUMENT, "tiles[%d] is %d; it must be a carom_tile", i, map->tiles[i]);
        filled += map->tiles[i] != CAROM_TILE_EMPTY;
    }
    return filled;
}

static dvec2 tile_center(const carom_geometry *map, uint32_t index) {
    uint32_t columns = (uint32_t)map->count, row = index / columns;
    return (dvec2){(index % columns + 0.5) * (double)map->values[0], (row + 0.5) * (double)map->values[1]};
}

// Rounding the tiles' centres to floats would leave cracks, down which a ray could cross the whole map. So each tile is
// larger by as much as any centre is moved.
static vec2 closed_tile_size(const cutter *cut, uint32_t total) {
    double moved = 0; // squared
    for (uint32_t i = 0; i < total; i++) {
        dvec2 center = cutter_place(cut, tile_center(cut->geometry, i));
        dvec2 error = dvec_sub(widen(narrow(center)), center);
        if (dvec_dot(error, error) > moved) moved = dvec_dot(error, error);
    }
    vec2 size = {cut->geometry->values[0], cut->geometry->values[1]};
    float growth = 2 * (float)sqrt(moved);
    return moved > 0 ? add_scaled((vec2){growth, growth}, size, 1 + 2 * FLT_EPSILON) : size;
}

void crm_cut_tile_map(cutter *cut) {
    const carom_geometry *map = cut->geometry;
    uint32_t filled = check_tile_map(cut);
    uint32_t columns = (uint32_t)map->count, total = columns * (uint32_t)map->ring_count;
    if (!crm_cut_reserve(cut, cut->site ? total + 1 : filled, SHARED_VERTICES)) return;
    fill_shared_vertices(cut->list->vertices, closed_tile_size(cut, total), cut->turn);
    if (cut->site) crm_cut_add(cut, PIECE_NONE, (dvec2){0, 0}, SHARED_VERTICES, columns);
    cut->list->vertex_count = SHARED_VERTICES;
    for (uint32_t i = 0; i < total; i++) {
        uint32_t tile = map->tiles ? map->tiles[i] : CAROM_TILE_EMPTY;
        if (tile == CAROM_TILE_EMPTY && !cut->site) continue;
        cut_piece *added = crm_cut_add(cut, tile_piece_kind(tile), tile_center(map, i), 0, i);
        added->first_vertex = tile_first_vertex(tile);
        added->vertex_count = tile_vertex_count(tile);
    }
}

// Returns the tile's part, and sets `head`.
static uint32_t check_tile(api_call *call, carom_shape shape, int32_t column, int32_t row, const part **head) {
    uint32_t index = crm_check_shape(call, "shape", shape);
    if (call->status) return NO_INDEX;
    if (!is_tile_map(call->world, index)) {
        crm_fail(call, CAROM_ERROR_ARGUMENT, "shape is not a tile map");
        return NO_INDEX;
    }
    const shape_record *record = shape_at(call->world, index);
    *head = part_at(call->world, record->first_part);
    int32_t columns = (*head)->number, rows = (int32_t)(record->part_count - 1) / columns;
    crm_check_choice(call, "column", column, 0, columns - 1);
    crm_check_choice(call, "row", row, 0, rows - 1);
    return call->status ? NO_INDEX : record->first_part + 1 + (uint32_t)(row * columns + column);
}

carom_tile carom_shape_tile(const carom_world *world, carom_shape shape, int32_t column, int32_t row) {
    api_call call = READ_CALL(world);
    const part *head;
    uint32_t index = check_tile(&call, shape, column, row, &head);
    return index == NO_INDEX ? CAROM_TILE_EMPTY : tile_of(head, part_at(world, index));
}

// All that crm_update_mass would do for a kinematic body, without going through every tile.
static void extend_reach(carom_world *world, const part *tile) {
    piece shape = piece_of(world, tile);
    float *reach = &world->state.inverse_masses.items[tile->row].spare;
    *reach = max_float(crm_piece_reach(&shape, negate(tile->center)), *reach);
}

carom_status carom_shape_set_tile(carom_world *world, carom_shape shape, int32_t column, int32_t row, carom_tile tile) {
    IN_DEFAULT_MODE(carom_status, carom_shape_set_tile, world, shape, column, row, tile);
    api_call call = CHANGE_CALL(world);
    const part *head;
    crm_check_choice(&call, "tile", (int32_t)tile, CAROM_TILE_EMPTY, CAROM_TILE_SLOPE_MIN_X_MAX_Y);
    uint32_t index = check_tile(&call, shape, column, row, &head);
    if (index == NO_INDEX || tile_of(head, part_at(world, index)) == tile) return call.status;
    bool is_static = body_at(world, head->body)->type == CAROM_STATIC;
    if (!crm_reserve_proxies(world, is_static, part_at(world, index)->kind == PIECE_NONE))
        return crm_fail_memory(&call);
    crm_part_leave(world, index);
    part *changed = edit_part(world, index);
    changed->kind = (uint8_t)tile_piece_kind(tile);
    changed->first_vertex = head->first_vertex + tile_first_vertex(tile);
    changed->vertex_count = tile_vertex_count(tile);
    changed->flags = 0;
    crm_measure_part(world, changed);
    crm_part_enter(world, index);
    if (!is_static && tile != CAROM_TILE_EMPTY) extend_reach(world, changed);
    return CAROM_OK;
}
