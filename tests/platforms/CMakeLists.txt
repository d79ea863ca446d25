# The programs that .ci/platforms runs on every platform.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
if(EMSCRIPTEN)
  # Older Emscripten loaders cannot fetch their module under newer versions of Node unless they do it synchronously.
  add_link_options(-sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME -sWASM_ASYNC_COMPILATION=0)
endif()

carom_compile(platform_simd_objects objects parts simd.c ../base/simd_probe.c ../base/simd_probe_kernel.c)
add_executable(platform_simd EXCLUDE_FROM_ALL ${objects})
target_link_libraries(platform_simd PRIVATE carom_internals)
set_target_properties(${parts} PROPERTIES EXCLUDE_FROM_ALL ON)

# It stands for a game, so it gets the flags that the developer set and none of the library's protection from them.
add_executable(platform_hashes hashes.c scenes.c)
target_include_directories(platform_hashes PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(platform_hashes PRIVATE carom::carom)
carom_strict_warnings(platform_hashes)
add_test(NAME platform_hashes COMMAND platform_hashes)
set_tests_properties(platform_hashes PROPERTIES LABELS threads)
add_dependencies(thread_tests platform_hashes)
