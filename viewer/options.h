// The command line.
#pragma once
#include "viewer/catalog.h"

typedef struct options {
    int32_t scene;  // in the catalog
    int32_t frames; // to run before leaving, or -1 to go on until the user quits
    uint64_t seed;
    double scale;
    int32_t threads;
    int32_t history_megabytes;
    const char *screenshot; // or NULL
    uint32_t overlays;
    int width, height; // in points
    float density;     // of a headless picture
    float zoom;
    vec2 center;
    bool has_center, has_overlays;
    bool list, help, version, headless, autoplay, mute;
} options;

// False, having said why on `errors`, when the arguments are wrong. An option that would do nothing gets a warning
// there.
bool options_parse(options *parsed, const catalog *scenes, int count, char *const *arguments, FILE *errors);
void options_print_help(FILE *output);
