// Every sound is a few decaying tones and bursts of noise, made as it is needed.
#pragma once
#include "viewer/pinball/features.h"
#include "viewer/scene.h"

enum { MOST_VOICES = 32 };

typedef struct voice {
    int32_t delay;      // samples until it starts
    float level, decay; // it is free once the level is zero
    float attack;       // rises to 1, so that it starts without a click
    float phase, step;  // in cycles, and cycles a sample
    float glide;        // the step is multiplied by this at each sample
    float noise, hiss;  // the share that is noise, and the state of its filter
    float left, right;
} voice;

// Zeroed, it is silent.
typedef struct synthesiser {
    voice voices[MOST_VOICES];
    uint32_t random;
} synthesiser;

// A hit is louder and higher the harder it is, and comes from its side of the table.
sound_cue sound_of(happening event, float time);
void synthesiser_play(synthesiser *synth, sound_cue cue);
// Writes `count` pairs of left and right samples.
void synthesiser_render(synthesiser *synth, float *samples, int32_t count);
