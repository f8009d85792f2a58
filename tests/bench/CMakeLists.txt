find_package(benchmark REQUIRED)

add_executable(fedq_bench bench.cpp)
fedq_own_target(fedq_bench)
set_target_properties(fedq_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(fedq_bench PRIVATE FEDQ_PROGRAM="$<TARGET_FILE:fedq_program>")
target_link_libraries(fedq_bench PRIVATE fedq_catalogue benchmark::benchmark)
add_dependencies(fedq_bench fedq_program)
