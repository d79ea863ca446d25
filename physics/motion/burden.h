// What an island's constraints have held up, stopped or driven in this step. In a jam they only push against each
// other, which adds nothing to it.
#pragma once
#include "physics/step.h"

// The most by which levers and wedges are taken to multiply a force. Any more load on contacts is a jam.
#define LEVERAGE 8.0F

// Forces.
typedef struct burden {
    float sum, most; // of those that each body has felt
    float net;       // that the island has had from outside
    float driven;    // by motors and springs
} burden;

// For an island that has just been solved.
burden crm_burden_of(const step *now, const island *subject, uint32_t substeps);
