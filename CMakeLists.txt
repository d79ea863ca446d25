cmake_minimum_required(VERSION 3.21)

file(STRINGS include/carom/version.h version REGEX "^#define CAROM_VERSION_(MAJOR|MINOR|PATCH) ")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version . version)
project(carom VERSION ${version} DESCRIPTION "A fast, deterministic 2D rigid-body physics engine" LANGUAGES C)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/carom/version.h)

option(CAROM_BUILD_TESTS "Build the tests (needs Check)" ${PROJECT_IS_TOP_LEVEL})
option(CAROM_BUILD_PROGRAMS "Build carom-bench and carom-viewer (the viewer needs SDL2)" ${PROJECT_IS_TOP_LEVEL})
option(CAROM_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(CAROM_SIMD "Build the vector kernels as well as the scalar ones" ON)
option(CAROM_WERROR "Treat warnings as errors" OFF)
option(CAROM_COVERAGE "Count the lines of the library that run (needs Clang)" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

# These hold for this directory and those below it, so a parent project keeps its own.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)

include(cmake/flags.cmake)
include(cmake/kernels.cmake)
include(cmake/library.cmake)

if(CAROM_BUILD_PROGRAMS)
  add_subdirectory(bench)
  add_subdirectory(viewer)
endif()

if(CAROM_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(CAROM_INSTALL)
  include(cmake/install.cmake)
endif()
