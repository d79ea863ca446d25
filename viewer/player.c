#include "viewer/player.h"
#include <stdlib.h>
#include <string.h>

bool player_open(player *playing, const scene_type *type, scene_options options) {
    options.name = type->name;
    *playing = (player){.type = type, .state = calloc(1, type->state_size + 1), .clock = options.clock};
    if (playing->state) playing->world = type->open(playing->state, &options);
    if (playing->world) return true;
    player_close(playing);
    return false;
}

void player_close(player *playing) {
    if (playing->world && playing->type->close)
        playing->type->close(playing->state);
    else
        carom_world_destroy(playing->world);
    free(playing->state);
    *playing = (player){0};
}

void player_advance(player *playing, scene_frame *frame) {
    frame->world = playing->world;
    frame->number = playing->now.frame++;
    for (int32_t i = 0; i < frame->input_count; i++)
        playing->now.held[frame->inputs[i].action] = frame->inputs[i].pressed;
    memcpy(frame->held, playing->now.held, sizeof frame->held);
    frame->clock = playing->clock;
    playing->type->advance(playing->state, frame);
}

carom_aabb player_view(const player *playing, float fraction) {
    const scene_type *type = playing->type;
    if (!type->focus) return type->frame;
    vec2 size = box_size(type->frame);
    return box_around(type->focus(playing->state, fraction), size.x, size.y);
}
