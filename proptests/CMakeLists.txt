include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(fedq_proptests ${sources})
fedq_own_target(fedq_proptests)
target_compile_options(fedq_proptests PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(fedq_proptests PRIVATE fedq::testing GTest::gtest_main)
gtest_discover_tests(fedq_proptests DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
