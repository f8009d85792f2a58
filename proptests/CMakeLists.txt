include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS *.cpp support/*.cpp)
add_executable(fedq_proptests ${sources})
fedq_own_target(fedq_proptests)
target_compile_options(fedq_proptests PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(fedq_proptests PRIVATE fedq::testing TBB::tbb)
gtest_discover_tests(fedq_proptests DISCOVERY_TIMEOUT 60)

# RapidCheck itself would let both of these pass.
foreach(setting IN ITEMS max_sucess=5 max_success=0)
  add_test(NAME Settings.Refuse.${setting} COMMAND fedq_proptests --gtest_filter=Catalogue.*)
  set_tests_properties(Settings.Refuse.${setting} PROPERTIES
    ENVIRONMENT RC_PARAMS=${setting} PASS_REGULAR_EXPRESSION "RC_PARAMS: cannot use ${setting}")
endforeach()
