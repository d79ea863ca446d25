# The library: `carom`, static or shared as BUILD_SHARED_LIBS says.

# A WebAssembly module has threads only when all of it is compiled for them.
if(EMSCRIPTEN AND NOT CMAKE_C_FLAGS MATCHES "-pthread")
  option(CAROM_THREADS "Build the thread pool" OFF)
else()
  option(CAROM_THREADS "Build the thread pool" ON)
endif()

set(system_libraries "")
if(NOT WIN32)
  list(APPEND system_libraries -lm)
  if(CAROM_THREADS)
    find_package(Threads REQUIRED)
    list(APPEND system_libraries ${CMAKE_THREAD_LIBS_INIT})
  endif()
endif()

set(patterns base broadphase narrowphase solver physics)
list(TRANSFORM patterns APPEND /*.c)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
carom_compile(carom_objects objects parts ${sources})

set_target_properties(${parts} PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
foreach(part IN LISTS parts)
  target_compile_definitions(${part} PRIVATE $<$<BOOL:${BUILD_SHARED_LIBS}>:CAROM_BUILDING_SHARED>
                             $<$<NOT:$<BOOL:${CAROM_THREADS}>>:CRM_NO_THREADS>)
  # Lets one public function inline another although the code is position independent.
  target_compile_options(${part} PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  if(CAROM_COVERAGE)
    target_compile_options(${part} PRIVATE -fprofile-instr-generate=${PROJECT_BINARY_DIR}/coverage/%p-%m.profraw
                           -fcoverage-mapping)
  endif()
endforeach()
if(CAROM_COVERAGE)
  list(APPEND system_libraries -fprofile-instr-generate)
endif()

add_library(carom ${objects})
add_library(carom::carom ALIAS carom)
target_include_directories(carom PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(carom PRIVATE ${system_libraries})
set_target_properties(carom PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# The same objects with their internals in reach, for the tests.
add_library(carom_internals INTERFACE)
target_include_directories(carom_internals INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(carom_internals INTERFACE ${CAROM_KERNEL_FAMILY})
if(BUILD_SHARED_LIBS)
  add_library(carom_static STATIC EXCLUDE_FROM_ALL ${objects})
  target_include_directories(carom_static PUBLIC ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(carom_internals INTERFACE carom_static ${system_libraries})
else()
  target_link_libraries(carom_internals INTERFACE carom)
endif()
