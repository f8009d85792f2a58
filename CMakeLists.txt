cmake_minimum_required(VERSION 3.25)
project(fedq VERSION 0.1.0 DESCRIPTION "The exact reference for federated Q-learning" LANGUAGES CXX)

option(FEDQ_TESTS "Build the tests and the benchmark" ${PROJECT_IS_TOP_LEVEL})
get_property(type CACHE FEDQ_PYTHON PROPERTY TYPE)
if(type STREQUAL "FILEPATH")  # an older build tree has the tests' interpreter under this name
  unset(FEDQ_PYTHON CACHE)
endif()
option(FEDQ_PYTHON "Build the Python package" OFF)
option(FEDQ_STRICT "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

include(GNUInstallDirs)
include(lib/dependencies.cmake)

# Flags for our own targets. None of them reaches a consumer.
function(fedq_own_target target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
    $<$<BOOL:${FEDQ_STRICT}>:-Werror>
    -fPIC -fno-semantic-interposition  # so that the libraries link into a shared object, at no cost in speed
    -ffp-contract=off -fno-math-errno)  # fused multiply-adds would make a seed's path depend on the processor
  # The lint, coverage and sanitizer builds set CMAKE_UNITY_BUILD, and so read the heavy headers once per folder.
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    if(source MATCHES "/([a-z_]+)/[a-z_]+.cpp$")
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${CMAKE_MATCH_1})
    endif()
  endforeach()
  if(NOT target MATCHES "^fedq(_python)?$")  # these two have their own
    target_precompile_headers(${target} REUSE_FROM fedq)
  endif()
endfunction()

add_subdirectory(lib)
add_subdirectory(bounds)
add_subdirectory(cli)
include(lib/testing.cmake)

include(lib/package.cmake)

if(FEDQ_PYTHON)
  add_subdirectory(python)
endif()

if(FEDQ_TESTS)
  enable_testing()
  add_subdirectory(docs/examples)
  add_subdirectory(tests/bench)
  add_subdirectory(tests)
  add_subdirectory(proptests)
endif()
