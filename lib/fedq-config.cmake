include("${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/fedq-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/testing.cmake")
