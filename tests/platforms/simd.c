// The checks of tests/base/simd_test.c, for platforms that have no test framework.
#include "base/float_mode.h"
#include "tests/base/simd_probe.h"

#include <stdio.h>
#include <stdlib.h>

int main(void) {
    (void)crm_float_mode_enter(); // linking with -ffast-math turns on flush-to-zero
    for (instruction_set set = 0; set < ISA_COUNT; set++) {
        if (!crm_cpu_supports(set)) continue;
        const char *fault = check_simd_arithmetic(PICK_KERNELS(probe, set));
        if (!fault) fault = check_simd_rows(PICK_KERNELS(probe, set));
        if (!fault) fault = check_simd_turns(PICK_KERNELS(probe, set));
        if (fault) {
            fprintf(stderr, "%s is wrong in instruction set %d\n", fault, (int)set);
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}
