file(GLOB catalogue_sources CONFIGURE_DEPENDS catalogue/*.cpp experiments/*.cpp)
add_library(fedq_catalogue STATIC ${catalogue_sources})
add_library(fedq::catalogue ALIAS fedq_catalogue)
set_target_properties(fedq_catalogue PROPERTIES EXPORT_NAME catalogue)
fedq_own_target(fedq_catalogue)
target_include_directories(fedq_catalogue PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE .)
target_link_libraries(fedq_catalogue PUBLIC fedq)

find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

file(GLOB presentation_sources CONFIGURE_DEPENDS figures/*.cpp reports/*.cpp)
add_library(fedq_presentation STATIC ${presentation_sources})
fedq_own_target(fedq_presentation)
target_include_directories(fedq_presentation PUBLIC .)
target_link_libraries(fedq_presentation PUBLIC fedq_catalogue nlohmann_json::nlohmann_json)

file(GLOB program_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(fedq_program ${program_sources})
add_executable(fedq::program ALIAS fedq_program)
set_target_properties(fedq_program PROPERTIES
  OUTPUT_NAME fedq EXPORT_NAME program RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
fedq_own_target(fedq_program)
target_compile_definitions(fedq_program PRIVATE FEDQ_VERSION="${PROJECT_VERSION}")
target_include_directories(fedq_program PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(fedq_program PRIVATE fedq_presentation CLI11::CLI11)

# Nothing here is on a hot path, and the first build is the first thing that a user waits for.
foreach(target IN ITEMS fedq_presentation fedq_program)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
