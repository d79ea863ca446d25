// Small games on the public API. Each is one file that teaches one thing.
#pragma once
#include "viewer/scene.h"

extern const scene_type platformer_scene, car_scene, shooter_scene, rewind_scene;
