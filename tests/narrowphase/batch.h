// Exposes each build of the manifold kernels to the tests.
#pragma once
#include "base/cpu.h"
#include "narrowphase/manifold.h"

typedef struct batch_kernels {
    void (*collide)(pair_class kind, const piece_pair *pairs, uint32_t count, manifold *manifolds);
} batch_kernels;

DECLARE_KERNELS(batch_kernels, batch);
