// Every scene that the viewer can show: the game, the demos and then the bench's.
#pragma once
#include "viewer/scene.h"

typedef enum scene_group { GROUP_GAMES, GROUP_BENCH } scene_group;

enum { CATALOG_CAPACITY = 64 };

typedef struct catalog_entry {
    scene_type type;
    scene_group group;
    char name[32]; // what the type's name points to, when it is not the scene's own
} catalog_entry;

// It points into itself, so it must not be copied. The first scene is the default.
typedef struct catalog {
    catalog_entry entries[CATALOG_CAPACITY];
    int32_t count;
} catalog;

void catalog_fill(catalog *scenes);
// The index of the scene with this name, or -1.
int32_t catalog_find(const catalog *scenes, const char *name);
