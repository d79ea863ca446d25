#include "viewer/scene.h"

static void add_phases(physics_cost *cost, const carom_world *world) {
    carom_phase phases[MOST_PHASES];
    int32_t count = carom_world_profile(world, phases, MOST_PHASES);
    cost->phase_count = count < MOST_PHASES ? count : MOST_PHASES;
    for (int32_t i = 0; i < cost->phase_count; i++)
        cost->phases[i] = (carom_phase){.name = phases[i].name, .seconds = cost->phases[i].seconds + phases[i].seconds};
}

void scene_step(scene_frame *frame, float seconds) {
    double start = frame->clock ? frame->clock() : 0;
    carom_world_step(frame->world, seconds);
    if (!frame->clock) return;
    frame->cost.seconds += frame->clock() - start;
    if (seconds > 0) add_phases(&frame->cost, frame->world);
}

bool scene_pressed(const scene_frame *frame, scene_action action) {
    for (int32_t i = 0; i < frame->input_count; i++)
        if (frame->inputs[i].action == action && frame->inputs[i].pressed) return true;
    return false;
}

float scene_axis(const scene_frame *frame, scene_action negative, scene_action positive) {
    return (float)frame->held[positive] - (float)frame->held[negative];
}

void scene_cue(scene_frame *frame, sound_cue cue) {
    if (frame->cue_count < MOST_CUES) frame->cues[frame->cue_count++] = cue;
}
