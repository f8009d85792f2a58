cmake_minimum_required(VERSION 3.25)
project(fedq_examples LANGUAGES CXX)

if(FEDQ_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(fedq GIT_REPOSITORY ${FEDQ_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(fedq)
elseif(NOT TARGET fedq::fedq)
  find_package(fedq 0.1 REQUIRED)
endif()

add_executable(simulate simulate.cpp)
target_link_libraries(simulate PRIVATE fedq::fedq)

add_executable(own_claim own_claim.cpp)
target_link_libraries(own_claim PRIVATE fedq::fedq)

add_executable(own_order own_order.cpp)
target_link_libraries(own_order PRIVATE fedq::fedq)

add_executable(own_bonus own_bonus.cpp)
target_link_libraries(own_bonus PRIVATE fedq::catalogue)

add_executable(own_learner own_learner.cpp)
target_link_libraries(own_learner PRIVATE fedq::catalogue)

add_executable(own_aggregator own_aggregator.cpp)
target_link_libraries(own_aggregator PRIVATE fedq::catalogue)

find_package(GTest CONFIG REQUIRED)
add_executable(own_learner_test own_learner_test.cpp)
target_link_libraries(own_learner_test PRIVATE fedq::testing GTest::gtest_main)

enable_testing()
foreach(example IN ITEMS simulate own_claim own_order own_bonus own_learner own_aggregator own_learner_test)
  add_test(NAME example.${example} COMMAND ${example})
endforeach()
set_tests_properties(example.own_learner_test PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
