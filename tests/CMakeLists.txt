find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS */*_test.cpp support/*.cpp)
add_executable(fedq_tests ${sources})
fedq_own_target(fedq_tests)
target_compile_options(fedq_tests PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(fedq_tests PRIVATE FEDQ_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_include_directories(fedq_tests PRIVATE . ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(fedq_tests PRIVATE fedq::testing nlohmann_json::nlohmann_json GTest::gtest_main)
gtest_discover_tests(fedq_tests DISCOVERY_TIMEOUT 60)

foreach(example IN ITEMS simulate own_claim own_order own_bonus own_learner own_aggregator own_learner_test)
  fedq_own_target(${example})
endforeach()

# Every object file of both libraries must be fit for a shared object.
add_library(fedq_shared_object MODULE core/shared_object.cpp)
fedq_own_target(fedq_shared_object)
target_link_libraries(fedq_shared_object PRIVATE fedq_catalogue)
set_target_properties(fedq_shared_object PROPERTIES LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,fedq_catalogue,fedq")
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")  # a sanitizer's runtime comes with the program that loads it
  target_link_options(fedq_shared_object PRIVATE LINKER:--no-undefined)
endif()

# Linked with libFuzzer by .ci/full. Every other build only compiles it, so that it cannot go stale.
add_library(fedq_fuzz_readers OBJECT fuzz/readers.cpp)
fedq_own_target(fedq_fuzz_readers)
target_link_libraries(fedq_fuzz_readers PUBLIC fedq_catalogue)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fedq_fuzz)
  target_link_libraries(fedq_fuzz PRIVATE fedq_fuzz_readers -fsanitize=fuzzer)
endif()

# The first Python on the path need not be the one that has the packages.
function(has_test_packages result candidate)
  execute_process(COMMAND ${candidate} -c "import jsonschema, numpy, pytest" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(Python_EXECUTABLE python3 VALIDATOR has_test_packages REQUIRED)

file(GLOB scripts CONFIGURE_DEPENDS program/test_*.py ../docs/examples/test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME program.${name} COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${script})
  set_tests_properties(program.${name} PROPERTIES COST 100 ENVIRONMENT FEDQ_BUILD_DIR=${PROJECT_BINARY_DIR}
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR})
endforeach()

if(FEDQ_PYTHON)
  file(GLOB scripts CONFIGURE_DEPENDS python/test_*.py)
  foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    add_test(NAME python.${name} COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${script})
    set_tests_properties(python.${name} PROPERTIES COST 100 ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python
      ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR})
  endforeach()
endif()

foreach(way IN ITEMS installed fetched)
  add_test(NAME package.${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/run ${way} ${PROJECT_BINARY_DIR})
  set_tests_properties(package.${way} PROPERTIES COST 200 PROCESSORS 2)
endforeach()
