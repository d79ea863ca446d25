#include "base/float_mode.h"
#include "tests/base/simd_probe.h"
#include "tests/support/suite.h"

#include <float.h>

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

static void require_of_every_build(const char *(*check)(const simd_probe *probe)) {
    for (instruction_set set = 0; set < ISA_COUNT; set++) {
        const char *fault = crm_cpu_supports(set) ? check(PICK_KERNELS(probe, set)) : NULL;
        REQUIRE(!fault, "%s is wrong in instruction set %d", fault, set);
    }
}

START_TEST(every_operation_matches_plain_c_on_awkward_values) { require_of_every_build(check_simd_arithmetic); }
END_TEST

START_TEST(gathers_and_scatters_touch_exactly_their_rows) { require_of_every_build(check_simd_rows); }
END_TEST

START_TEST(a_turn_is_as_precise_as_its_angle) { require_of_every_build(check_simd_turns); }
END_TEST

START_TEST(the_instruction_sets_that_are_picked_suit_the_processor) {
    ck_assert(crm_cpu_supports(ISA_SCALAR) && crm_cpu_supports(crm_cpu_widest()));
    uint32_t widest = PICK_KERNELS(probe, crm_cpu_widest())->lanes;
    for (instruction_set set = 0; set < ISA_COUNT; set++)
        if (crm_cpu_supports(set)) ck_assert_uint_le(PICK_KERNELS(probe, set)->lanes, widest);
    ck_assert(crm_cpu_fastest() == crm_cpu_widest() ||
              (crm_cpu_widest() == ISA_AVX512 && crm_cpu_fastest() == ISA_AVX2));
#if defined(CRM_X86_KERNELS)
    ck_assert(crm_cpu_supports(ISA_AVX2) == (__builtin_cpu_supports("avx2") != 0));
    ck_assert(crm_cpu_supports(ISA_AVX512) == (__builtin_cpu_supports("avx512vbmi2") != 0));
    ck_assert(crm_cpu_fastest() != ISA_AVX512 || __builtin_cpu_is("amd"));
#endif
}
END_TEST

static bool keeps_subnormals(void) {
    volatile float smallest = FLT_MIN;
    volatile float half = smallest / 2;
    return half != 0;
}

START_TEST(flush_to_zero_is_off_inside_and_put_back_afterwards) {
#if defined(__SSE2__)
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#endif
    bool host_keeps = keeps_subnormals();
    uint64_t host_mode = crm_float_mode_enter();
    ck_assert(keeps_subnormals());
    crm_float_mode_leave(host_mode);
    ck_assert(keeps_subnormals() == host_keeps);
}
END_TEST

TEST_PROGRAM(every_operation_matches_plain_c_on_awkward_values, gathers_and_scatters_touch_exactly_their_rows,
             a_turn_is_as_precise_as_its_angle, the_instruction_sets_that_are_picked_suit_the_processor,
             flush_to_zero_is_off_inside_and_put_back_afterwards)
