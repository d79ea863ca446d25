#include "viewer/pinball/sound.h"
#include <string.h>

#define SILENCE 2e-4F
#define ATTACK_SECONDS 0.001F
#define LOUDEST_HIT 2.5F // metres a second
#define HALF_WIDTH 0.4F  // metres from the middle at which a sound would be in one ear only

typedef struct recipe {
    float level;
    float hertz;
    float seconds; // for a note to fall to a third
    float noise;   // from a pure tone at 0
    float glide;   // octaves a second
    float beat;    // seconds between notes
    // Each note after the first, in semitones above it, up to the first zero.
    int8_t tune[5];
} recipe;

#define KNOCK(level, hertz, seconds, noise)                                                                            \
    {                                                                                                                  \
        level, hertz, seconds, noise, -12, 0, { 0 }                                                                    \
    }
#define SWEEP(level, hertz, seconds, glide)                                                                            \
    {                                                                                                                  \
        level, hertz, seconds, 0.1F, glide, 0, { 0 }                                                                   \
    }
#define BELL(hertz)                                                                                                    \
    {                                                                                                                  \
        0.16F, hertz, 0.16F, 0, 0, 0, { 19 }                                                                           \
    }
#define POP(hertz)                                                                                                     \
    {                                                                                                                  \
        0.24F, hertz, 0.07F, 0.3F, -1, 0, { -24 }                                                                      \
    }
#define TUNE(hertz, beat, ...)                                                                                         \
    {                                                                                                                  \
        0.18F, hertz, 0.16F, 0, 0, beat, { __VA_ARGS__ }                                                               \
    }

// The pitches are of one pentatonic scale, so that whatever sounds together agrees.
static const recipe recipes[FEATURE_COUNT] = {
    [FEATURE_WALL] = KNOCK(0.3F, 1500, 0.007F, 0.6F),
    [FEATURE_RUBBER] = KNOCK(0.4F, 240, 0.02F, 0.2F),
    [FEATURE_BALL] = KNOCK(0.5F, 3600, 0.006F, 0.15F),
    [FEATURE_PLUNGER] = KNOCK(0.5F, 170, 0.05F, 0.5F),
    [FEATURE_GATE] = SWEEP(0.12F, 330, 0.12F, 4),
    [FEATURE_FLAP] = KNOCK(0.25F, 2400, 0.012F, 0.3F),
    [FEATURE_LEFT_FLIPPER] = KNOCK(0.3F, 200, 0.015F, 0.2F),
    [FEATURE_RIGHT_FLIPPER] = KNOCK(0.3F, 200, 0.015F, 0.2F),
    [FEATURE_LEFT_INLANE] = BELL(392),
    [FEATURE_RIGHT_INLANE] = BELL(440),
    [FEATURE_LEFT_OUTLANE] = SWEEP(0.2F, 440, 0.2F, -2.5F),
    [FEATURE_RIGHT_OUTLANE] = SWEEP(0.2F, 440, 0.2F, -2.5F),
    [FEATURE_LEFT_SLING] = KNOCK(0.5F, 330, 0.03F, 0.45F),
    [FEATURE_RIGHT_SLING] = KNOCK(0.5F, 294, 0.03F, 0.45F),
    [FEATURE_BUMPER_1] = POP(523),
    [FEATURE_BUMPER_2] = POP(659),
    [FEATURE_BUMPER_3] = POP(784),
    [FEATURE_TARGET_1] = POP(262),
    [FEATURE_TARGET_2] = POP(294),
    [FEATURE_TARGET_3] = POP(330),
    [FEATURE_LANE_1] = BELL(784),
    [FEATURE_LANE_2] = BELL(880),
    [FEATURE_LANE_3] = BELL(1047),
    [FEATURE_SPINNER] = KNOCK(0.12F, 1319, 0.012F, 0.2F),
    [FEATURE_RIGHT_LANE] = SWEEP(0.12F, 392, 0.1F, 4),
    [FEATURE_ORBIT] = TUNE(392, 0.06F, 5, 12),
    [FEATURE_RAMP_ENTRY] = SWEEP(0.14F, 220, 0.22F, 2.5F),
    [FEATURE_RAMP] = TUNE(523, 0.06F, 4, 7),
    [FEATURE_SAUCER] = SWEEP(0.35F, 330, 0.22F, -3),
    [FEATURE_KICKOUT] = KNOCK(0.5F, 150, 0.04F, 0.4F),
    [FEATURE_SERVE] = KNOCK(0.25F, 200, 0.03F, 0.6F),
    [FEATURE_DRAIN] = KNOCK(0.35F, 110, 0.07F, 0.4F),
    [FEATURE_LEFT_COIL] = KNOCK(0.45F, 140, 0.022F, 0.5F),
    [FEATURE_RIGHT_COIL] = KNOCK(0.45F, 150, 0.022F, 0.5F),
    [FEATURE_NUDGE] = KNOCK(0.55F, 90, 0.05F, 0.3F),
    [FEATURE_SKILL_SHOT] = TUNE(523, 0.06F, 7, 12, 19),
    [FEATURE_MULTIPLIER] = TUNE(659, 0.07F, 3, 5, 8),
    [FEATURE_BANK] = TUNE(330, 0.08F, 3, 8, 12),
    [FEATURE_LOCK] = TUNE(262, 0.13F, 7, 12),
    [FEATURE_MULTIBALL] = TUNE(262, 0.11F, 4, 7, 12, 16, 24),
    [FEATURE_JACKPOT] = TUNE(784, 0.07F, 5, 9, 12, 9, 17),
    [FEATURE_BALL_SAVE] = TUNE(392, 0.09F, -3, 5),
    [FEATURE_WARNING] = TUNE(220, 0.02F, 1),
    [FEATURE_TILT] = SWEEP(0.4F, 196, 0.5F, -1),
    [FEATURE_BALL_LOST] = TUNE(392, 0.15F, -3, -7),
    [FEATURE_GAME_OVER] = TUNE(440, 0.22F, -2, -5, -9, -12),
};

// A coil's kick sounds the same however it was set off.
static bool is_passive(feature which) {
    return which <= FEATURE_BALL || which == FEATURE_FLAP || place_in_row(which, FEATURE_LEFT_FLIPPER, 2) >= 0;
}

sound_cue sound_of(happening event, float time) {
    float force = is_passive(event.feature) ? least(event.speed / LOUDEST_HIT, 1) : 1;
    return (sound_cue){(int32_t)event.feature, force, 0.8F + 0.2F * force, clamp(event.point.x / HALF_WIDTH, -1, 1),
                       time};
}

static voice *quietest_voice(synthesiser *synth) {
    voice *quietest = synth->voices;
    for (int i = 1; i < MOST_VOICES; i++)
        if (synth->voices[i].level < quietest->level) quietest = &synth->voices[i];
    return quietest;
}

static void start_note(synthesiser *synth, const recipe *sound, sound_cue cue, int index) {
    float semitones = index > 0 ? (float)sound->tune[index - 1] : 0;
    *quietest_voice(synth) = (voice){.delay = (int32_t)((cue.time + (float)index * sound->beat) * SOUND_RATE),
                                     .level = sound->level * cue.volume,
                                     .decay = expf(-1 / (sound->seconds * SOUND_RATE)),
                                     .step = sound->hertz * cue.pitch * exp2f(semitones / 12) / SOUND_RATE,
                                     .glide = exp2f(sound->glide / SOUND_RATE),
                                     .noise = sound->noise,
                                     .left = sqrtf((1 - cue.pan) / 2),
                                     .right = sqrtf((1 + cue.pan) / 2)};
}

void synthesiser_play(synthesiser *synth, sound_cue cue) {
    if (cue.kind < 0 || cue.kind >= FEATURE_COUNT) return;
    const recipe *sound = &recipes[cue.kind];
    start_note(synth, sound, cue, 0);
    for (int i = 0; i < (int)sizeof sound->tune && sound->tune[i] != 0; i++) start_note(synth, sound, cue, i + 1);
}

static float next_sample(voice *note, uint32_t *random) {
    *random = *random * 1664525U + 1013904223U;
    note->hiss += 0.35F * ((float)(*random >> 8) / (1 << 23) - 1 - note->hiss);
    note->phase += note->step;
    note->phase -= floorf(note->phase);
    note->step *= note->glide;
    note->attack = least(note->attack + 1 / (ATTACK_SECONDS * SOUND_RATE), 1);
    note->level = note->level > SILENCE ? note->level * note->decay : 0;
    float tone = sinf(2 * PI * note->phase);
    return note->level * note->attack * (tone + note->noise * (2 * note->hiss - tone));
}

void synthesiser_render(synthesiser *synth, float *samples, int32_t count) {
    memset(samples, 0, 2 * (size_t)count * sizeof *samples);
    for (voice *note = synth->voices; note < synth->voices + MOST_VOICES; note++) {
        int32_t first = note->delay < count ? note->delay : count;
        note->delay -= first;
        for (int32_t i = first; i < count && note->level > 0; i++) {
            float sample = next_sample(note, &synth->random);
            samples[2 * i] += sample * note->left;
            samples[2 * i + 1] += sample * note->right;
        }
    }
    // Many sounds at once are squeezed rather than clipped.
    for (int32_t i = 0; i < 2 * count; i++) samples[i] /= sqrtf(1 + samples[i] * samples[i]);
}
