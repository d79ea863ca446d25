# Every C sample of the README and of docs/, as one program.
if(NOT Python3_FOUND)
  return()
endif()

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(OUTPUT samples.c DEPENDS extract.py ${pages} VERBATIM
                   COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/extract.py samples.c ${pages})

add_executable(manual_samples runner.c samples.c)
set_target_properties(manual_samples PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_include_directories(manual_samples PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(manual_samples PRIVATE carom::carom)
carom_strict_warnings(manual_samples)
if(NOT MSVC)
  # A sample may make a `world` of its own, and may stop before it uses all that it made.
  target_compile_options(manual_samples PRIVATE -Wno-shadow -Wno-unused-variable)
endif()
add_test(NAME manual_samples COMMAND manual_samples)
