#include "viewer/speaker.h"

// About 11 ms: a flipper's click still feels at one with the key.
enum { BUFFER_SAMPLES = 512 };

typedef void alsa_error_handler(const char *file, int line, const char *function, int error, const char *format, ...);

static void ignore_alsa_error(const char *file, int line, const char *function, int error, const char *format, ...) {
    (void)file, (void)line, (void)function, (void)error, (void)format;
}

// With no sound card, ALSA prints eight lines at each try. It is looked up rather than linked, since SDL may not use
// it, and stays loaded so that it keeps the handler.
static void quieten_alsa(void) {
    void *library = SDL_LoadObject("libasound.so.2");
    void *address = library ? SDL_LoadFunction(library, "snd_lib_error_set_handler") : NULL;
    int (*set_handler)(alsa_error_handler *);
    SDL_memcpy((void *)&set_handler, (const void *)&address, sizeof set_handler); // ISO C has no cast for this
    if (address) set_handler(ignore_alsa_error);
}

void speaker_start_audio(void) {
    quieten_alsa();
    SDL_InitSubSystem(SDL_INIT_AUDIO);
}

static void fill(void *context, Uint8 *stream, int bytes) {
    const speaker *output = context;
    output->sound.render(output->synthesiser, (float *)stream, bytes / (int)(2 * sizeof(float)));
}

void speaker_open(speaker *output, scene_sound sound) {
    if (!sound.play || !sound.render || !SDL_WasInit(SDL_INIT_AUDIO)) return;
    *output = (speaker){.sound = sound, .synthesiser = SDL_calloc(1, sound.state_size + 1)};
    SDL_AudioSpec wanted = {.freq = SOUND_RATE,
                            .format = AUDIO_F32SYS,
                            .channels = 2,
                            .samples = BUFFER_SAMPLES,
                            .callback = fill,
                            .userdata = output};
    if (output->synthesiser) output->device = SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0);
    if (output->device) SDL_PauseAudioDevice(output->device, 0);
}

void speaker_close(speaker *output) {
    if (output->device) SDL_CloseAudioDevice(output->device);
    SDL_free(output->synthesiser);
    *output = (speaker){0};
}

void speaker_play(const speaker *output, const scene_frame *frame) {
    if (!output->device || frame->cue_count == 0) return;
    SDL_LockAudioDevice(output->device);
    for (int32_t i = 0; i < frame->cue_count; i++) output->sound.play(output->synthesiser, frame->cues[i]);
    SDL_UnlockAudioDevice(output->device);
}
