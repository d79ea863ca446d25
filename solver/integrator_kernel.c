// Every component of a row is treated alike, so the rows are taken as plain runs of floats. They come in twos.
#define AT_MOST_EIGHT_LANES
#include "base/simd.h"
#include "solver/integrator.h"

enum { ROW_FLOATS = sizeof(body_row) / sizeof(float) };

static void accelerate(const solver_rows *rows, const substep_forces *forces, uint32_t begin, uint32_t end,
                       bool first) {
    float *velocities = (float *)rows->velocities;
    float *unconstrained = (float *)rows->unconstrained;
    const float *gains = (const float *)forces->gains;
    const float *decays = (const float *)forces->decays;
    for (size_t i = (size_t)begin * ROW_FLOATS; i < (size_t)end * ROW_FLOATS; i += LANES) {
        wide before = wide_load(velocities + i);
        wide after = wide_add_product(wide_load(gains + i), before, wide_load(decays + i));
        wide_store(velocities + i, first ? after : wide_add(after, wide_sub(before, wide_load(unconstrained + i))));
        wide_store(unconstrained + i, after);
    }
}

static void move(const solver_rows *rows, uint32_t begin, uint32_t end, float h) {
    const float *velocities = (const float *)rows->velocities;
    float *motions = (float *)rows->motions;
    for (size_t i = (size_t)begin * ROW_FLOATS; i < (size_t)end * ROW_FLOATS; i += LANES)
        wide_store(motions + i, wide_add_product(wide_load(motions + i), wide_load(velocities + i), wide_splat(h)));
}

const integrator_kernels KERNEL(crm_integrator_kernels) = {accelerate, move};
