// Assertions that need no test framework, so that the fuzzer can use them too.
#pragma once

#define ENSURE(condition) ((condition) ? (void)0 : report_fault(#condition, __FILE__, __LINE__))

_Noreturn void report_fault(const char *condition, const char *file, int line);
