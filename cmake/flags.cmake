# Compiler flags. All are private to a target, so none reaches a game that links Carom.
include(CheckCSourceCompiles)

# Asks the compiler rather than CMAKE_SYSTEM_PROCESSOR, which is wrong for Emscripten and for universal macOS builds.
function(carom_detect result condition)
  set(CMAKE_REQUIRED_QUIET ON)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  check_c_source_compiles("#if !(${condition})\n#error\n#endif\nint detected;" ${result})
endfunction()

carom_detect(CAROM_FOR_X86 "defined(__x86_64__) || defined(__i386__) || defined(_M_X64) || defined(_M_IX86)")
carom_detect(CAROM_FOR_AARCH64 "defined(__aarch64__) || defined(_M_ARM64)")

# Gives a target the project's warnings.
function(carom_strict_warnings target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 $<$<BOOL:${CAROM_WERROR}>:/WX>)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes
                           -Wmissing-prototypes -Wvla $<$<BOOL:${CAROM_WERROR}>:-Werror>)
  endif()
endfunction()

# Makes a target round every operation as IEEE 754 says, whatever flags come before these.
function(carom_exact_floats target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /fp:precise $<$<C_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
    return()
  endif()
  # The order matters: the first flag resets the others.
  target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math)
  # GCC 12, when it pairs up x and y in a vector, drops the rounding from (double)(float)x.
  target_compile_options(${target} PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
  if(CAROM_FOR_X86)
    # GCC's vectoriser can fuse a multiply and an add in spite of -ffp-contract=off, given -march=native.
    target_compile_options(${target} PRIVATE -msse2 -mfpmath=sse -mno-fma -mno-fma4 -mno-avx512f)
  endif()
endfunction()
