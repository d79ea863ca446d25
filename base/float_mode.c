#include "base/float_mode.h"

#include <float.h>

// Evaluation methods 1 and 2 keep excess precision, as the x87 unit does.
#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2
#error "Carom needs exact IEEE 754 arithmetic: compile it without fast-math, and on 32-bit x86 with SSE2."
#endif

// Writing the mode stalls the processor, so a host that is in the default one is left alone.
uint64_t crm_float_mode_enter(void) {
    uint64_t host_mode = read_float_mode();
    if (!is_default_float_mode(host_mode)) write_float_mode(DEFAULT_FLOAT_MODE);
    return host_mode;
}

void crm_float_mode_leave(uint64_t host_mode) {
    if (!is_default_float_mode(host_mode)) write_float_mode(host_mode);
}
