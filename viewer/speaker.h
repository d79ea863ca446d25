// Plays a scene's synthesiser on the audio device. With no device it does nothing.
#pragma once
#include "viewer/scene.h"
#include <SDL.h>

// Zeroed, it is closed.
typedef struct speaker {
    SDL_AudioDeviceID device;
    scene_sound sound;
    void *synthesiser;
} speaker;

// Starts SDL's audio, for the whole program. Without it, or with no device, every speaker is silent.
void speaker_start_audio(void);

// It must stay where it is until it is closed.
void speaker_open(speaker *output, scene_sound sound);
void speaker_close(speaker *output);
void speaker_play(const speaker *output, const scene_frame *frame);
