# A game's own project, which gets Carom in the way that its options say. See .ci/packaging.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

if(CAROM_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(carom GIT_REPOSITORY ${CAROM_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(carom)
elseif(CAROM_CHECKOUT)
  add_subdirectory(${CAROM_CHECKOUT} carom)
else()
  find_package(carom 1.0 REQUIRED)
endif()

add_executable(game game.c)
target_link_libraries(game PRIVATE carom::carom)
