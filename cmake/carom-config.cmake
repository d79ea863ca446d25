include("${CMAKE_CURRENT_LIST_DIR}/carom-targets.cmake")
