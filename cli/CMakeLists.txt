find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(fedq_program ${sources})
add_executable(fedq::program ALIAS fedq_program)
set_target_properties(fedq_program PROPERTIES
  OUTPUT_NAME fedq EXPORT_NAME program RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
fedq_own_target(fedq_program)

target_link_libraries(fedq_program PRIVATE fedq_catalogue CLI11::CLI11 nlohmann_json::nlohmann_json)
# Nothing here is on a hot path, and the first build is the first thing that a user waits for.
target_compile_options(fedq_program PRIVATE $<$<CONFIG:Release>:-O1>)
