# What a release promises to programs that were built against it. Add to these files; never change what is in them.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_library(compat_layout OBJECT layout.c)
target_link_libraries(compat_layout PRIVATE carom::carom)

file(GLOB clients CONFIGURE_DEPENDS *_client.c)
foreach(client IN LISTS clients)
  cmake_path(GET client STEM name)
  add_executable(compat_${name} ${client})
  set_target_properties(compat_${name} PROPERTIES C_STANDARD 99)
  target_link_libraries(compat_${name} PRIVATE carom::carom)
  carom_strict_warnings(compat_${name})
  add_test(NAME compat_${name} COMMAND compat_${name})
endforeach()

if(Python3_FOUND)
  add_test(NAME compat_exports COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/exports.py)
endif()
