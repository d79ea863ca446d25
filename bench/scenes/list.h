// Every scene, by the file that holds it.
#pragma once
#include "bench/scene.h"

extern const scene pyramid_scene, pyramids_scene;                              // stacks.c
extern const scene tumbler_scene, rollback_scene, small_scene, sleepers_scene; // drums.c
extern const scene basin_scene, rubble_scene, compound_scene, pusher_scene;    // piles.c
extern const scene net_scene;                                                  // net.c
extern const scene ragdolls_scene, turnover_scene;                             // ragdolls.c
extern const scene swarm_scene, sizes_scene, smash_scene;                      // weightless.c
extern const scene pachinko_scene, bullets_scene, rays_scene;                  // obstacles.c
extern const scene pinball_rig_scene;                                          // pinball.c
extern const scene mills_scene, puppets_scene, maze_scene;                     // scattered.c
