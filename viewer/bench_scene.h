// A scene of the bench as a scene of the viewer.
#pragma once
#include "bench/stage.h"
#include "viewer/scene.h"

// Goes before the name of a bench scene that a game has too.
#define BENCH_PREFIX "bench-"

// `name` is the stage's own, with or without the prefix. It must last as long as the type.
scene_type bench_scene_type(stage_info info, const char *name);
