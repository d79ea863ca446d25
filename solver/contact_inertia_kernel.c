#include "solver/contact_batch.h"
#include "solver/contact_inertia.h"

static void take_inertias(void *batches, uint32_t count, solver_rows rows) {
    for (contact_batch *batch = batches; count--; batch++) {
        const wide_sides inverse = gather_sides(rows.inverse_masses, batch);
        batch->inverse_a.angular = inverse.a.z;
        batch->inverse_b.angular = inverse.b.z;
    }
}

const contact_inertia_kernels KERNEL(crm_contact_inertia_kernels) = {take_inertias};
