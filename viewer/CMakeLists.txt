# carom-viewer, and carom-viewing: all of it but `main`, for the tests.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  # SDL_RenderGeometry came with 2.0.18.
  pkg_check_modules(VIEWER_SDL QUIET IMPORTED_TARGET GLOBAL sdl2>=2.0.18 SDL2_ttf>=2.0.18 SDL2_image)
endif()
if(NOT VIEWER_SDL_FOUND)
  message(STATUS "SDL2, SDL2_ttf and SDL2_image were not all found, so carom-viewer will not be built")
  return()
endif()

find_path(CAROM_FONT_DIR DejaVuSans.ttf
          PATHS /usr/share/fonts /usr/local/share/fonts $ENV{HOME}/Library/Fonts /Library/Fonts $ENV{WINDIR}/Fonts
          PATH_SUFFIXES truetype/dejavu dejavu TTF truetype DOC "The folder of the DejaVu fonts")
set(font_folder ${CAROM_FONT_DIR})
if(NOT font_folder)
  message(STATUS "The DejaVu fonts were not found; carom-viewer will need CAROM_FONT_DIR set when it runs")
  set(font_folder /usr/share/fonts/truetype/dejavu)
elseif(NOT EXISTS "${font_folder}/DejaVuSans.ttf")
  message(WARNING "CAROM_FONT_DIR is '${font_folder}', which has no DejaVuSans.ttf")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(carom-viewing STATIC EXCLUDE_FROM_ALL ${sources})
target_compile_definitions(carom-viewing PRIVATE VIEWER_FONT_DIR="${font_folder}")
target_link_libraries(carom-viewing PUBLIC carom-scenes PkgConfig::VIEWER_SDL)

add_executable(carom-viewer main.c)
target_link_libraries(carom-viewer PRIVATE carom-viewing)

foreach(target carom-viewing carom-viewer)
  carom_strict_warnings(${target})
  carom_exact_floats(${target})
endforeach()
