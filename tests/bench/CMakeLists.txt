if(NOT TARGET carom-bench)
  return()
endif()

carom_add_test(bench_scenes_test scenes_test.c LIBRARIES carom-scenes)
carom_add_test(bench_statistics_test statistics_test.c ${PROJECT_SOURCE_DIR}/bench/statistics.c LIBRARIES carom-scenes)

if(CMAKE_CROSSCOMPILING)
  return()
endif()

carom_add_test(bench_arguments_test arguments_test.c)
target_compile_definitions(bench_arguments_test PRIVATE _POSIX_C_SOURCE=200809L BENCH_PROGRAM="$<TARGET_FILE:carom-bench>")
add_dependencies(bench_arguments_test carom-bench)

# CMake has a JSON parser, and C has none.
add_test(NAME bench_reports_test
         COMMAND ${CMAKE_COMMAND} -DBENCH=$<TARGET_FILE:carom-bench> -DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/charts
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/reports_test.cmake)
